//! Compiles a page into a [`Program`]: its tags, rewritten, and a token for each stretch of text.

use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, line_around};
use base::rules::template::{SYNTAX, TOO_LARGE};
use base::suggest;
use markdown::line_prefix;
use rustc_hash::FxHashSet;

use super::call::rewrite_call;
use super::expression::{Rewriter, dotted_name};
use super::lexer::{self, Kind, Token};
use super::program::Program;
use super::scanner::TagKind;
use super::stitch::{self, Piece};

/// The deepest that blocks may nest, which is Tera's own limit.
pub(crate) const MAX_DEPTH: usize = 40;
/// Tera nests each `elif` in the one before, with no limit but its stack.
pub const MAX_BRANCHES: usize = 100;

const STATEMENTS: &[&str] = &[
    "if",
    "elif",
    "else",
    "endif",
    "for",
    "endfor",
    "break",
    "continue",
    "set",
    "set_global",
    "endset",
    "filter",
    "endfilter",
    "component",
    "endcomponent",
    "include",
    "raw",
    "endraw",
];

/// A statement that waits for its end.
struct Open {
    tag: usize,
    /// The statement that closes it, as the author must write it.
    end: String,
    /// What to give Tera at that point.
    closing: String,
    has_else: bool,
    branches: usize,
    /// How far a component call is indented; its body sheds that much.
    indent: usize,
}

struct Compiler<'a> {
    program: Program,
    open: Vec<Open>,
    components: Vec<String>,
    /// The components that have a sound definition.
    defined: FxHashSet<String>,
    failed_tags: &'a FxHashSet<usize>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// Text before `page_start` holds component definitions. Tags in `failed_tags` are replaced by ones that do nothing.
/// `None` when the page passes the limits.
pub(super) fn compile(
    program: Program,
    page_start: usize,
    failed_tags: &FxHashSet<usize>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Program> {
    let (text, tags) = (Arc::clone(&program.text), program.tags.clone());
    let source = text.text();
    let tokens: Vec<Vec<Token<'_>>> = tags.iter().map(|tag| lexer::tokens(source, tag.inner.clone())).collect();
    let definitions = tokens.iter().filter(|tokens| tokens.first().is_some_and(|first| first.is("component")));
    let components =
        definitions.filter_map(|tokens| Some(dotted_name(&tokens[1..], source)?.text.to_owned())).collect();
    let mut compiler =
        Compiler { program, open: Vec::new(), components, defined: FxHashSet::default(), failed_tags, diagnostics };
    let mut copied = 0;
    for (index, extent) in super::spacing::extents(source, &tags).into_iter().enumerate() {
        compiler.literal(copied..extent.start, page_start);
        copied = copied.max(extent.end);
        compiler.tag(index, &tokens[index]);
        if let Some(message) = compiler.excess() {
            diagnostics.push(Diagnostic::new(&TOO_LARGE, text.span(tags[index].range.clone()), message));
            return None;
        }
    }
    compiler.literal(copied..source.len(), page_start);
    compiler.close_down_to(0);
    // Calls to a component whose definition has a fault give nothing, and no further error.
    for name in compiler.components {
        if compiler.defined.insert(name.clone()) {
            compiler.program.write(&format!("{{% component {name}(...rest) %}}{{% endcomponent %}}"), &(0..0));
        }
    }
    Some(compiler.program)
}

impl Compiler<'_> {
    fn excess(&self) -> Option<String> {
        if self.open.len() > MAX_DEPTH {
            return Some(format!("blocks of tags are nested more than {MAX_DEPTH} deep"));
        }
        let branches: usize = self.open.iter().map(|open| open.branches).sum();
        (branches > MAX_BRANCHES).then(|| format!("this follows more than {MAX_BRANCHES} `elif` tags"))
    }

    fn literal(&mut self, mut range: Range<usize>, page_start: usize) {
        if self.open.is_empty() {
            range.start = range.start.max(page_start);
        }
        if range.start < range.end {
            self.program.write(&stitch::token(self.program.pieces.len()), &range);
            let dedent = self.open.iter().map(|open| open.indent).max().unwrap_or(0);
            self.program.pieces.push(Piece::Text { range, dedent });
        }
    }

    fn tag(&mut self, index: usize, tokens: &[Token<'_>]) {
        self.program.tag_starts.push(self.program.source.text().len());
        match self.program.tags[index].kind {
            TagKind::Print => self.print(index, tokens),
            TagKind::Statement => self.statement(index, tokens),
            TagKind::Nothing => {}
        }
    }

    /// Writes a tag through `rewrite`, or `stand_in` if it has a fault. Says whether the tag itself was written.
    fn attempt(
        &mut self,
        tag: usize,
        tokens: &[Token<'_>],
        stand_in: &str,
        rewrite: impl FnOnce(&mut Rewriter<'_>),
    ) -> bool {
        let range = self.program.tags[tag].range.clone();
        let before = std::mem::replace(&mut self.program.source, Mapped::empty(self.program.text.span(range.clone())));
        let in_condition = tokens.first().is_some_and(|first| first.is("if") || first.is("elif"));
        let mut rewriter = Rewriter {
            program: &mut self.program,
            tag,
            in_condition,
            in_guard: false,
            components: &self.components,
            problems: Vec::new(),
        };
        let failed_before = self.failed_tags.contains(&tag);
        if !failed_before && rewriter.check_brackets(tokens) {
            rewrite(&mut rewriter);
        }
        let is_sound = !failed_before && rewriter.problems.is_empty();
        self.diagnostics.append(&mut rewriter.problems);
        let written = std::mem::replace(&mut self.program.source, before);
        match is_sound {
            true => self.program.source.push(&written),
            false => self.program.write(stand_in, &range),
        }
        is_sound
    }

    fn print(&mut self, tag: usize, tokens: &[Token<'_>]) {
        let range = self.program.tags[tag].range.clone();
        let is_call =
            tokens.get(1).is_some_and(|next| next.is("(")) && lexer::closing(tokens, 1) == Some(tokens.len() - 1);
        let directive = tokens.first().filter(|_| is_call).and_then(|name| self.program.directive(name.text));
        self.attempt(tag, tokens, &format!("{{{{ __failed() | __print(at={tag}) }}}}"), |rewriter| match directive {
            Some(directive) => rewrite_call(rewriter, directive, tokens),
            None => {
                rewriter.program.write("{{ (", &range);
                rewriter.rewrite(tokens);
                rewriter.program.write(&format!(") | __print(at={tag}) }}}}"), &range);
            }
        });
    }

    /// Writes `{% HEAD EXPRESSION %}`, where the first `head` tokens are copied as they are.
    fn simple(&mut self, tag: usize, tokens: &[Token<'_>], head: usize, stand_in: &str) -> bool {
        let range = self.program.tags[tag].range.clone();
        self.attempt(tag, tokens, stand_in, |rewriter| {
            rewriter.program.write("{%", &range);
            rewriter.copy(tokens, 0..head);
            rewriter.rewrite_as(&tokens[head..], rewriter.in_condition);
            rewriter.program.write(" %}", &range);
        })
    }

    fn statement(&mut self, tag: usize, tokens: &[Token<'_>]) {
        let text = Arc::clone(&self.program.text);
        let range = self.program.tags[tag].range.clone();
        let word = tokens.first().map_or("", |first| first.text);
        let name = tokens.get(1..).and_then(|rest| dotted_name(rest, text.text())).map_or("_", |name| name.text);
        let printed = format!("{{% filter __print(at={tag}) %}}");
        match word {
            "if" => {
                self.simple(tag, tokens, 1, "{% if false %}");
                self.begin(tag, "endif", "{% endif %}");
            }
            "elif" if self.may_branch(tag, word, &["endif"]) => _ = self.simple(tag, tokens, 1, "{% elif false %}"),
            "else" if self.may_branch(tag, word, &["endif", "endfor"]) => {
                _ = self.simple(tag, tokens, tokens.len(), "{% else %}")
            }
            "elif" | "else" => {}
            "for" => {
                self.simple(tag, tokens, 0, "{% for _ in [] %}");
                self.program.write("{{ \"\" | __counted }}", &range);
                self.begin(tag, "endfor", "{% endfor %}");
            }
            "break" | "continue" => _ = self.simple(tag, tokens, tokens.len(), ""),
            "set" | "set_global" => {
                self.program.declare(tokens.get(1..2).unwrap_or_default());
                let name = name.split('.').next().unwrap_or("_");
                if tokens.len() == 2 || tokens.get(2).is_some_and(|next| next.is("|")) {
                    self.simple(tag, tokens, 2, "{% set _ %}");
                    self.begin(tag, "endset", "{% endset %}");
                } else if self.simple(tag, tokens, tokens.len().min(3), &format!("{{% {word} {name} = __failed() %}}"))
                {
                    self.program.write(&format!("{{{{ {name} | __weighed }}}}"), &range);
                }
            }
            "filter" => {
                self.program.write(&printed, &range);
                self.attempt(tag, tokens, "{% filter safe %}", |rewriter| {
                    let pipe = Token { kind: Kind::Symbol, text: "|", range: range.start..range.start };
                    rewriter.program.write("{% filter __flattened |", &range);
                    rewriter.rewrite(&[&[pipe], &tokens[1..]].concat());
                    rewriter.program.write(" %}", &range);
                });
                self.begin(tag, "endfilter", "{% endfilter %}{% endfilter %}");
            }
            "component" => {
                self.program.declare(&tokens[1..]);
                let is_sound = self.simple(tag, tokens, tokens.len(), "{% if false %}");
                self.defined.extend(is_sound.then(|| name.to_owned()));
                self.program.write("{{ \"\" | __counted }}", &range);
                self.begin(tag, "endcomponent", if is_sound { "{% endcomponent %}" } else { "{% endif %}" });
            }
            "<" => {
                self.program.write(&printed, &range);
                let is_sound = self.simple(tag, tokens, 0, "");
                let closing = if is_sound { format!("{{% </{name}> %}}") } else { String::new() };
                let line = line_around(text.text(), range.start);
                self.begin(tag, &format!("</{name}>"), &(closing + "{% endfilter %}")).indent =
                    line_prefix(&text.text()[line]).len();
            }
            "</" => self.end(tag, &format!("</{name}>")),
            "endif" | "endfor" | "endset" | "endfilter" | "endcomponent" | "endraw" => self.end(tag, word),
            "include" => self.fault(tag, "an include needs its path in quotes, and nothing else".to_owned(), None),
            _ => self.fault(
                tag,
                format!("there is no statement `{word}`"),
                suggest::hint(word, STATEMENTS.iter().copied()),
            ),
        }
    }

    fn begin(&mut self, tag: usize, end: &str, closing: &str) -> &mut Open {
        self.open.push(Open {
            tag,
            end: end.to_owned(),
            closing: closing.to_owned(),
            has_else: false,
            branches: 0,
            indent: 0,
        });
        self.open.last_mut().expect("it was just pushed")
    }

    fn may_branch(&mut self, tag: usize, word: &str, ends: &[&str]) -> bool {
        match self.open.last_mut() {
            Some(open) if ends.contains(&open.end.as_str()) && !open.has_else => {
                (open.has_else, open.branches) = (word == "else", open.branches + usize::from(word == "elif"));
            }
            _ => {
                self.fault(tag, format!("this `{word}` belongs to no `if`"), None);
                return false;
            }
        }
        true
    }

    fn end(&mut self, tag: usize, end: &str) {
        let Some(depth) = self.open.iter().rposition(|open| open.end == end) else {
            return self.fault(tag, format!("this `{end}` has nothing to close"), None);
        };
        self.close_down_to(depth + 1);
        if let Some(open) = self.open.pop() {
            self.program.write(&open.closing, &self.program.tags[tag].range.clone());
        }
    }

    /// Reports and closes what the author left open.
    fn close_down_to(&mut self, depth: usize) {
        for open in self.open.split_off(depth).into_iter().rev() {
            self.fault(
                open.tag,
                "this block is never closed".to_owned(),
                Some(format!("end it with `{{% {} %}}`", open.end)),
            );
            self.program.write(&open.closing, &self.program.tags[open.tag].range.clone());
        }
    }

    fn fault(&mut self, tag: usize, message: String, help: Option<String>) {
        let span = self.program.text.span(self.program.tags[tag].range.clone());
        self.diagnostics.push(Diagnostic::new(&SYNTAX, span, message).help(help));
    }
}
