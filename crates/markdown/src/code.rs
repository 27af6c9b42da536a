//! Code blocks: their language, marks and text.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, line_around, lines};
use base::source::Span;
use pulldown_cmark::CodeBlockKind;

use super::{Lines, Marks, line_prefix, lints};

/// A block of code, written by the author or by a directive.
#[derive(Debug, Clone)]
pub struct CodeBlock {
    /// The fence's label as typed; empty if there is none.
    pub language: String,
    /// The words after the label, then those of a `<!-- gresbook: … -->` before it.
    pub marks: Marks,
    /// The code as readers see it, with the place of every byte.
    pub code: Mapped,
    /// The block's first line: its opening fence, or the directive.
    pub span: Span,
    /// False for an indented block.
    pub fenced: bool,
    /// For each annotation, its line, counted from 0, and its number.
    pub annotations: Vec<(usize, u16)>,
    /// Which lines have a number or stand out.
    pub lines: Lines,
    /// Whether a directive wrote its text.
    pub is_generated: bool,
    /// The file of the book that it shows whole.
    pub file: Option<String>,
    /// The address at which that file is published, from the page.
    pub download: Option<String>,
    /// What the check phase has learnt of it.
    pub checked: Checked,
}

/// What readers are told of an example.
#[derive(Debug, Clone, Default)]
pub struct Checked {
    /// What it has passed, in words.
    pub mark: Option<String>,
    /// Whether something was left unchecked.
    pub is_partial: bool,
    /// Where and when it was last tried on a cluster as it stands, in words.
    pub ran: Option<String>,
    /// What they fill in, as ranges of [`CodeBlock::code`].
    pub placeholders: Vec<Placeholder>,
    /// The cluster, and the start of the placeholder that stands for their account on it.
    pub account: Option<(String, usize)>,
}

/// Something that the reader replaces.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placeholder {
    /// Its place in the example's text.
    pub range: Range<usize>,
    /// What it stands for, in lower case with hyphens, such as `account`. An ellipsis has no name.
    pub name: Option<String>,
}

impl CodeBlock {
    /// A fenced block.
    pub fn new(language: &str, marks: Marks, code: Mapped, span: &Span) -> Self {
        let (language, span, checked) = (language.to_owned(), span.clone(), Checked::default());
        Self {
            language,
            marks,
            code,
            span,
            fenced: true,
            is_generated: false,
            file: None,
            download: None,
            checked,
            annotations: Vec::new(),
            lines: Lines::default(),
        }
    }

    pub(super) fn read(
        kind: &CodeBlockKind<'_>,
        code: Mapped,
        text: &Mapped,
        range: Range<usize>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let first_line = range.start..line_around(text.text(), range.start).end;
        let span = text.span(first_line.clone());
        let mut block = Self { fenced: kind.is_fenced(), ..Self::new("", Marks::default(), code, &span) };
        let opening = text.text()[first_line.clone()].trim_start();
        if let CodeBlockKind::Fenced(info) = kind
            && let Some(fence) = opening_fence(opening)
        {
            diagnostics.extend(block.unclosed(fence, &text.text()[range]));
            if info.contains([' ', '\t', '{', '=', ',']) {
                let info = text.slice(first_line.end - opening.len() + fence.len()..first_line.end);
                (block.language, block.marks) = Marks::from_info(&info, diagnostics);
            } else {
                block.language = info.to_string();
            }
        }
        block
    }

    /// A fence that is left open runs to the end of its container, or takes the next block's closing fence for its own.
    fn unclosed(&self, fence: &str, source: &str) -> Option<Diagnostic> {
        let problem = || lints::unclosed_fence(self.span.clone(), fence);
        let code = self.code.text();
        if code.contains(fence) {
            let opens_another =
                |line: &str| line.strip_prefix(fence).is_some_and(|info| info.starts_with(char::is_alphabetic));
            if let Some((at, line)) = lines(code).find(|(_, line)| opens_another(line) && !line.ends_with(fence)) {
                let next = self.code.span(at..at + line.len());
                return Some(problem().related(next, "so this is read as code"));
            }
        }
        let last = source.trim_end().rsplit_once('\n').map_or("", |(_, last)| &last[line_prefix(last).len()..]);
        (!closes(last, fence)).then(problem)
    }
}

/// The backticks or tildes that open a code fence on this line, which has no indentation.
pub fn opening_fence(line: &str) -> Option<&str> {
    let symbol = line.chars().next().filter(|symbol| matches!(symbol, '`' | '~'))?;
    let info = line.trim_start_matches(symbol);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !(symbol == '`' && info.contains('`'))).then_some(fence)
}

/// Whether this line, which has no indentation, closes `fence`.
pub fn closes(line: &str, fence: &str) -> bool {
    line.starts_with(fence) && line.trim_end().bytes().all(|byte| byte == fence.as_bytes()[0])
}
