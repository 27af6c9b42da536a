//! LaTeX becomes MathML here, so readers load no script and no font.

use std::error::Error;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::markup::MATHS;
use pulldown_cmark::Event;
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, ParserError, RenderConfig, Storage, push_mathml};

use super::latex;
use crate::{Item, Node};

/// The longest formula, which also bounds how deep one can nest.
const MAX_BYTES: usize = 4000;

/// A formula that cannot be read is shown as code, with its dollars.
pub(super) fn typeset(items: &mut [Item<'_>], text: &Mapped, diagnostics: &mut Vec<Diagnostic>) {
    for item in items {
        let (latex, display_mode) = match &item.node {
            Node::Markdown(Event::InlineMath(latex)) => (&**latex, DisplayMode::Inline),
            Node::Markdown(Event::DisplayMath(latex)) => (&**latex, DisplayMode::Block),
            Node::Code(block) if block.language == "math" => (block.code.text(), DisplayMode::Block),
            _ => continue,
        };
        match mathml(latex, display_mode) {
            Ok(html) => item.node = Node::Markdown(Event::InlineHtml(html.into())),
            Err(reason) => {
                let problem = Diagnostic::new(&MATHS, text.span(item.range.clone()), "this formula cannot be typeset");
                diagnostics.push(problem.help(reason));
                if let Node::Markdown(_) = item.node {
                    let dollars = if display_mode == DisplayMode::Inline { "$" } else { "$$" };
                    item.node = Node::Markdown(Event::Code([dollars, latex, dollars].concat().into()));
                }
            }
        }
    }
}

fn mathml(latex: &str, display_mode: DisplayMode) -> Result<String, String> {
    // Definitions can call themselves without end.
    if latex.len() > MAX_BYTES || ["\\def", "\\let", "newcommand"].iter().any(|command| latex.contains(command)) {
        return Err(format!("it may have {MAX_BYTES} bytes, and cannot define commands"));
    }
    let (latex, storage) = (latex::respell(latex), Storage::new());
    let events: Result<Vec<_>, _> = Parser::new(&latex, &storage).collect();
    let events = events.map_err(|error| explain(&latex, &error))?;
    let mut html = String::new();
    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    push_mathml(&mut html, events.into_iter().map(Ok::<_, std::fmt::Error>), config)
        .map_err(|error| error.to_string())?;
    // The library leaves this one operator unescaped.
    Ok(html.replace("><</", ">&lt;</"))
}

/// The library does not say which command it does not know, so each is tried alone.
fn explain(latex: &str, error: &ParserError) -> String {
    let reason = |error: &ParserError| error.source().map(ToString::to_string).unwrap_or_default();
    let fault = |latex: &str| Parser::new(latex, &Storage::new()).find_map(Result::err).map(|error| reason(&error));
    let unknown = fault("\\nosuchcommand").filter(|unknown| *unknown == reason(error));
    match latex::commands(latex).find(|(_, command)| unknown.is_some() && fault(command) == unknown) {
        Some((_, command)) => format!("gresbook does not know the command `{command}`"),
        None => format!("{}; a dollar that is not maths is written `\\$`", reason(error)),
    }
}
