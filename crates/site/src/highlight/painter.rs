//! Runs a grammar over code, and writes its scopes as flat spans with a few short classes.

use std::sync::LazyLock;

use pulldown_cmark_escape::escape_html_body_text;
use syntect::parsing::{BasicScopeStackOp, ParseState, Scope, ScopeStack};

use super::directive;
use super::grammar::Grammar;

/// The first prefix that fits a scope gives its class. An empty class is the plain colour.
const CLASSES: [(&str, &str); 28] = [
    ("string.unquoted.plain", ""),
    ("string", "s"),
    ("comment", "c"),
    ("keyword.operator", ""),
    ("keyword", "k"),
    ("constant.character.escape", "s"),
    ("constant", "n"),
    ("variable.parameter.option", "o"),
    ("variable.function", "f"),
    ("variable.language", "k"),
    ("variable.other.readwrite", "v"),
    ("entity.name.function", "f"),
    ("entity.other.attribute-name", "o"),
    ("entity.name", "t"),
    ("storage.type", "t"),
    ("storage", "k"),
    ("support.function", "f"),
    ("support.constant", "n"),
    ("support", "t"),
    ("meta.mapping.key", "t"),
    ("meta.interpolation", ""),
    ("markup.heading", "k"),
    ("markup.raw", "s"),
    ("markup.underline.link", "o"),
    ("markup.inserted", "inserted"),
    ("markup.deleted", "deleted"),
    ("meta.diff.range", "t"),
    ("meta.diff.header", "c"),
];

static SCOPES: LazyLock<[(Scope, &str); CLASSES.len()]> =
    LazyLock::new(|| CLASSES.map(|(prefix, class)| (Scope::new(prefix).expect("a valid scope"), class)));

/// Writes the pieces of one program in order.
pub(super) struct Painter {
    parser: Option<(Grammar, ParseState)>,
    scopes: ScopeStack,
    /// For each of `scopes`, the class of the innermost scope up to it that has one.
    classes: Vec<&'static str>,
}

impl Painter {
    /// Without a grammar, only scheduler directives are coloured.
    pub(super) fn new(grammar: Option<Grammar>) -> Self {
        let parser = grammar.map(|grammar| (grammar, ParseState::new(grammar.syntax)));
        Self { parser, scopes: ScopeStack::new(), classes: Vec::new() }
    }

    pub(super) fn write(&mut self, code: &str, out: &mut String) {
        let (mut written, mut at) = (0, 0);
        for line in code.split_inclusive('\n') {
            if let Some(keyword) = directive::keyword(line) {
                self.write_lines(&code[written..at], out);
                directive::write(line, keyword, out);
                written = at + line.len();
            }
            at += line.len();
        }
        self.write_lines(&code[written..], out);
    }

    fn write_lines(&mut self, lines: &str, out: &mut String) {
        match &self.parser {
            Some((grammar, _)) if !grammar.reads_blocks => {
                lines.split_inclusive('\n').for_each(|line| self.write_parsed(line, out));
            }
            _ if lines.is_empty() => {}
            _ => self.write_parsed(lines, out),
        }
    }

    fn write_parsed(&mut self, text: &str, out: &mut String) {
        let parsed = self.parser.as_mut().and_then(|(grammar, state)| state.parse_line(text, grammar.set).ok());
        let Some(changes) = parsed else {
            self.parser = None;
            return write_text(text, out);
        };
        // A span is written when the class changes, so neighbours of one class share it.
        let (mut start, mut class) = (0, self.class());
        for group in changes.chunk_by(|a, b| a.0 == b.0) {
            for (_, change) in group {
                // A grammar that misuses its stack only loses colour.
                let _ = self.scopes.apply_with_hook(change, |step, _| follow(step, &mut self.classes));
            }
            let (at, next) = (group[0].0.max(start), self.class());
            if next != class {
                write_span(class, &text[start..at], out);
                (start, class) = (at, next);
            }
        }
        write_span(class, &text[start..], out);
    }

    fn class(&self) -> &'static str {
        self.classes.last().copied().unwrap_or_default()
    }
}

fn follow(step: BasicScopeStackOp, classes: &mut Vec<&'static str>) {
    let BasicScopeStackOp::Push(scope) = step else { return classes.truncate(classes.len().saturating_sub(1)) };
    // Comparing the first word alone is cheaper, and rules most prefixes out.
    let first_word = scope.atom_at(0);
    let fits = |(prefix, _): &&(Scope, _)| prefix.atom_at(0) == first_word && prefix.is_prefix_of(scope);
    classes.push(SCOPES.iter().find(fits).map(|(_, class)| *class).or(classes.last().copied()).unwrap_or_default());
}

pub(super) fn write_span(class: &str, text: &str, out: &mut String) {
    if class.is_empty() || text.is_empty() {
        return write_text(text, out);
    }
    out.extend(["<span class=\"", class, "\">"]);
    write_text(text, out);
    out.push_str("</span>");
}

pub(super) fn write_text(text: &str, out: &mut String) {
    escape_html_body_text(out, text).expect("a String takes any text");
}
