//! Blocks between fences, MyST's ```` ```{note} ```` and PyMdown's `/// note`, respelt as indented blocks and plain code.

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, lines};
use base::rules::markup::UNCLOSED_FENCE;

use super::Edits;
use crate::code::{closes, opening_fence};
use crate::lints::ADMONITION_TYPES;
use crate::{Flavour, captions};

/// Longer than any fence that the code inside is likely to show.
const CODE_FENCE: &str = "``````````";
/// Fences that are never closed pile up; past this depth they are text.
const MAX_DEPTH: usize = 32;

/// A directive's first line.
struct Opening<'a> {
    fence: &'a str,
    name: &'a str,
    argument: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Body {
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
        let is_option = takes_options && is_option(line, flavour);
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
            let closer = match block.body {
                Body::Code => CODE_FENCE,
                Body::Caption => &format!("{}\n", captions::CLOSER),
                Body::Indented | Body::Plain => "",
            };
            edits.replace(range, closer);
        } else if code_fence.is_some() || open.last().is_some_and(|block| block.body == Body::Code) {
            code_fence.take_if(|fence| closes(content, fence));
        } else if let Some(opening) = Opening::read(content, flavour).filter(|_| open.len() < MAX_DEPTH) {
            let (body, respelt) = opening.respelt();
            open.push(Open { fence: opening.fence, body, at: range.start });
            // A caption stands apart from an image or tag on the line above.
            let apart = (body == Body::Caption)
                .then(|| format!("\n{}{}", "    ".repeat(depth), &text.text()[start..range.start]));
            edits.replace(range, apart.unwrap_or_default() + &respelt);
            takes_options = true;
        } else if let Some(label) = label(content).filter(|_| flavour == Flavour::Myst) {
            edits.replace(range, format!("[](){{#{label}}}\n"));
        } else {
            code_fence = opening_fence(content);
        }
    }
    // The parser itself reports code that is left open.
    for Open { fence, at, .. } in open.into_iter().filter(|block| block.body != Body::Code) {
        let problem = Diagnostic::new(&UNCLOSED_FENCE, text.span(at..at + fence.len()), "this block is never closed");
        diagnostics.push(problem.help(format!("close it with {fence}")));
    }
    edits
}

impl<'a> Opening<'a> {
    fn read(line: &'a str, flavour: Flavour) -> Option<Self> {
        let symbols: &[char] = if flavour == Flavour::Myst { &['`', '~', ':'] } else { &['/'] };
        let symbol = line.chars().next().filter(|symbol| symbols.contains(symbol))?;
        let (fence, info) = line.split_at(line.len() - line.trim_start_matches(symbol).len());
        let info = info.trim();
        let (name, argument) = match symbol {
            '/' => info.split_once('|').unwrap_or((info, "")),
            ':' if !info.starts_with('{') => info.split_once(' ').unwrap_or((info, "")),
            _ => info.strip_prefix('{')?.split_once('}')?,
        };
        let name = name.trim();
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
        let is_known = flavour != Flavour::CommonMark || captions::is_caption(name);
        (fence.len() >= 3 && is_name && is_known).then_some(Self { fence, name, argument: argument.trim() })
    }

    fn respelt(&self) -> (Body, String) {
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

/// `:linenos:` in MyST; in PyMdown, an indented `type: tip`.
fn is_option(line: &str, flavour: Flavour) -> bool {
    let content = line.trim_start();
    let option =
        if flavour == Flavour::Myst { content.strip_prefix(':') } else { line.starts_with("    ").then_some(content) };
    option.and_then(|option| option.split_once(':')).is_some_and(|(name, value)| {
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c));
        is_name && (value.is_empty() || value.starts_with(' '))
    })
}

/// `(label)=`, which names the block after it.
fn label(line: &str) -> Option<&str> {
    line.trim_end().strip_prefix('(')?.strip_suffix(")=").filter(|label| !label.contains([' ', '{', '}']))
}
