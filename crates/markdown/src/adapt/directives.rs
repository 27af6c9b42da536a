//! Blocks between fences, such as PyMdown's `/// note`, respelt as indented blocks and plain code. MyST's share the names.

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, lines};
use base::rules::markup::UNCLOSED_FENCE;
use base::source::Span;

use super::Edits;
use crate::code::{closes, opening_fence};
use crate::lints::ADMONITION_TYPES;
use crate::{Flavour, captions};

/// Longer than any fence that the code inside is likely to show.
const CODE_FENCE: &str = "``````````";
/// Fences that are never closed pile up; past this depth they are text.
pub(super) const MAX_DEPTH: usize = 32;

/// A directive's first line.
pub(super) struct Opening<'a> {
    pub(super) fence: &'a str,
    name: &'a str,
    argument: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    Code,
    /// Markdown in an admonition or tab.
    Indented,
    Caption,
    /// Markdown in a block that only lays it out.
    Plain,
}

struct Open<'a> {
    fence: &'a str,
    body: Body,
    at: usize,
}

pub(super) fn respell(text: &Mapped, flavour: Flavour, diagnostics: &mut Vec<Diagnostic>) -> Edits {
    let mut edits = Edits::default();
    let mut open: Vec<Open<'_>> = Vec::new();
    let mut code_fence: Option<&str> = None;
    let mut takes_options = false;
    for (start, line) in lines(text.text()) {
        let content = line.trim_start();
        let range = start + line.len() - content.len()..start + line.len();
        let is_option = takes_options && line.starts_with("    ") && option(content).is_some();
        takes_options = is_option;
        if is_option {
            edits.replace(start..text.text().len().min(range.end + 1), "");
            continue;
        }
        let closed = open.pop_if(|block| code_fence.is_none() && closes(content, block.fence));
        let depth = open.iter().filter(|block| block.body == Body::Indented).count();
        if depth > 0 && !content.is_empty() {
            edits.insert(start, "    ".repeat(depth));
        }
        if let Some(block) = closed {
            edits.replace(range, block.body.closer());
        } else if code_fence.is_some() || open.last().is_some_and(|block| block.body == Body::Code) {
            code_fence.take_if(|fence| closes(content, fence));
        } else if let Some(opening) = Opening::slashed(content, flavour).filter(|_| open.len() < MAX_DEPTH) {
            let below = text.text()[range.end..].lines().skip(1);
            let options = below.map_while(|line| option(line.strip_prefix("    ")?.trim_start()));
            let (body, respelt) = opening.respelt_with(&Vec::from_iter(options));
            open.push(Open { fence: opening.fence, body, at: range.start });
            // A caption stands apart from an image or tag on the line above.
            let apart = (body == Body::Caption)
                .then(|| format!("\n{}{}", "    ".repeat(depth), &text.text()[start..range.start]));
            edits.replace(range, apart.unwrap_or_default() + &respelt);
            takes_options = true;
        } else {
            code_fence = opening_fence(content);
        }
    }
    // The parser itself reports code that is left open.
    for Open { fence, at, .. } in open.into_iter().filter(|block| block.body != Body::Code) {
        diagnostics.push(unclosed(text.span(at..at + fence.len()), fence));
    }
    edits
}

pub(super) fn unclosed(opener: Span, fence: &str) -> Diagnostic {
    Diagnostic::new(&UNCLOSED_FENCE, opener, "this block is never closed").help(format!("close it with {fence}"))
}

impl Body {
    /// What stands for the closing fence.
    pub(super) fn closer(self) -> String {
        match self {
            Self::Code => CODE_FENCE.to_owned(),
            Self::Caption => format!("{}\n", captions::CLOSER),
            Self::Indented | Self::Plain => String::new(),
        }
    }
}

impl<'a> Opening<'a> {
    /// `/// name | argument`. Only Python-Markdown has other blocks than captions.
    fn slashed(line: &'a str, flavour: Flavour) -> Option<Self> {
        let (fence, info) = split_fence(line, &['/'])?;
        let (name, argument) = info.split_once('|').unwrap_or((info, ""));
        Self::new(fence, name, argument)
            .filter(|opening| flavour == Flavour::PythonMarkdown || captions::is_caption(opening.name))
    }

    /// ```` ```{name} argument ````, or Docusaurus' `:::name argument` and `:::name[argument]`.
    pub(super) fn myst(line: &'a str) -> Option<Self> {
        let (fence, info) = split_fence(line, &['`', '~', ':'])?;
        let (name, argument) = match info.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None if fence.starts_with(':') => info.split_at(info.find([' ', '[', '{']).unwrap_or(info.len())),
            None => return None,
        };
        let bracketed = argument.strip_prefix('[').and_then(|rest| rest.rsplit_once(']'));
        Self::new(fence, name, bracketed.map_or(argument, |(title, _)| title))
    }

    fn new(fence: &'a str, name: &'a str, argument: &'a str) -> Option<Self> {
        let name = name.trim();
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
        is_name.then_some(Self { fence, name, argument: argument.trim() })
    }

    /// The same as [`Opening::respelt`], under the options of PyMdown's blocks.
    fn respelt_with(&self, options: &[(&str, &str)]) -> (Body, String) {
        let unquoted = |value: &'_ str| value.trim_matches([' ', '"', '\'']).to_owned();
        let value = |name| options.iter().find(|(own, _)| *own == name).map(|(_, value)| unquoted(value));
        let flag =
            |name, sign| if value(name).is_some_and(|value| value.eq_ignore_ascii_case("true")) { sign } else { "" };
        let kind = value("type").filter(|kind| !kind.is_empty()).unwrap_or("note".to_owned());
        let title = |default| {
            if self.argument.is_empty() && value("type").is_some() {
                String::new()
            } else {
                format!(" \"{}\"", if self.argument.is_empty() { default } else { self.argument })
            }
        };
        match self.name {
            "tab" => (Body::Indented, format!("==={}{} \"{}\"", flag("new", "!"), flag("select", "+"), self.argument)),
            "details" => (Body::Indented, format!("???{} {kind}{}", flag("open", "+"), title("Details"))),
            "admonition" => (Body::Indented, format!("!!! {kind}{}", title(""))),
            name if captions::is_caption(name) => {
                let listed = value("attrs").unwrap_or_default();
                let id = listed.split(['{', ',', '}']).find_map(|entry| entry.trim().strip_prefix("id:")).map(unquoted);
                let id = id.or(value("id")).map(|id| format!(" #{id}")).unwrap_or_default();
                (Body::Caption, captions::opening(name, &format!("{}{id}", self.argument)))
            }
            _ => self.respelt(),
        }
    }

    pub(super) fn respelt(&self) -> (Body, String) {
        let Self { name, argument, .. } = *self;
        let title = if argument.is_empty() { String::new() } else { format!(" \"{argument}\"") };
        let language = argument.split(' ').next().unwrap_or_default();
        match name {
            "code-block" | "code" | "sourcecode" | "code-cell" | "code-tab" | "prompt" => {
                (Body::Code, format!("{CODE_FENCE}{language}"))
            }
            "literalinclude" | "parsed-literal" => (Body::Code, CODE_FENCE.to_owned()),
            "eval-rst" | "toctree" | "raw" | "math" | "mermaid" | "graphviz" | "csv-table" => {
                (Body::Code, format!("{CODE_FENCE}text nocheck"))
            }
            "tab" | "tab-item" | "group-tab" => (Body::Indented, format!("=== \"{argument}\"")),
            "details" | "dropdown" | "toggle" => (Body::Indented, format!("??? note{title}")),
            "admonition" => (Body::Indented, format!("!!! note{title}")),
            _ if captions::is_caption(name) => (Body::Caption, captions::opening(name, argument)),
            _ if ADMONITION_TYPES.contains(&name) => (Body::Indented, format!("!!! {name}{title}")),
            // Sphinx's extensions add directives of their own, and languages go in braces in R Markdown.
            "bash" | "sh" | "shell" | "console" | "python" | "r" => (Body::Code, format!("{CODE_FENCE}{name}")),
            _ => (Body::Plain, String::new()),
        }
    }
}

/// Three or more of one of these symbols, and the rest of the line.
fn split_fence<'a>(line: &'a str, symbols: &[char]) -> Option<(&'a str, &'a str)> {
    let symbol = line.chars().next().filter(|symbol| symbols.contains(symbol))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(symbol).len());
    (fence.len() >= 3).then(|| (fence, info.trim()))
}

/// The name and value in `type: tip`.
pub(super) fn option(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once(':')?;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    (is_name && (value.is_empty() || value.starts_with(' '))).then(|| (name, value.trim()))
}
