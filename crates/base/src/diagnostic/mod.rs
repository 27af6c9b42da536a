//! Problems as data. Every phase adds to one list, and [`report`] shows it.

pub mod annotations;
pub mod baseline;
pub mod repeats;
pub mod report;

use std::ops::Range;
use std::sync::Arc;

use crate::rules::Rule;
pub use crate::rules::Severity;
use crate::source::Span;

/// One problem, at one place. Its copies share it, so it is cheap to return, to copy and to compare with them.
#[derive(Debug, Clone)]
pub struct Diagnostic(Arc<Details>);

/// What a [`Diagnostic`] holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Details {
    /// The rule that is broken.
    pub rule: &'static Rule,
    /// The rule's severity, unless the finding or the book changes it.
    pub severity: Severity,
    /// Where the author should look first.
    pub span: Span,
    /// What is wrong: lower case, with no full stop.
    pub message: String,
    /// The way out.
    pub help: Option<String>,
    /// Other places that explain it.
    pub related: Vec<(Span, String)>,
    /// A repair that is safe to apply unseen.
    pub fix: Option<Fix>,
    /// A likely repair, which an editor may offer.
    pub suggestion: Option<Fix>,
}

/// Text to put in place of a span.
#[derive(Debug, Clone, PartialEq)]
pub struct Fix {
    /// What to replace.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

/// A way out, or perhaps none.
pub trait Help {
    /// Its words.
    fn text(self) -> Option<String>;
}

impl Help for &str {
    fn text(self) -> Option<String> {
        Some(self.to_owned())
    }
}

impl Help for String {
    fn text(self) -> Option<String> {
        Some(self)
    }
}

impl Help for Option<String> {
    fn text(self) -> Option<String> {
        self
    }
}

impl Diagnostic {
    /// A finding with its rule's own severity.
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (rule.severity, message.into());
        let (help, related, fix, suggestion) = Default::default();
        Self(Arc::new(Details { rule, severity, span, message, help, related, fix, suggestion }))
    }

    /// Adds the way out, if there is one.
    pub fn help(mut self, help: impl Help) -> Self {
        self.help = help.text().or(self.help.take());
        self
    }

    /// Helps with a name that is none of the `known` ones, by the closest of those or else by a list.
    pub fn hint<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known = Vec::from_iter(known);
        match slurm::near::closest(name, known.iter().copied()) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")).suggest(name, Some(meant)),
            None => self.help(slurm::near::choices(&known)),
        }
    }

    /// Suggests what was `meant` in place of what is `written`, if that stands just once at its place.
    pub fn suggest(mut self, written: &str, meant: Option<impl Into<String>>) -> Self {
        if self.span.text().matches(written).count() == 1 {
            self.suggestion = meant.map(|meant| Fix { span: self.span.narrow_to(written), replacement: meant.into() });
        }
        self
    }

    /// Adds another place that explains it.
    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    /// Whether it stops the build.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || *self.0 == *other.0
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        Arc::make_mut(&mut self.0)
    }
}

/// Sorts by file and place, and drops repeats: a loop or a shared include meets one fault many times.
pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    fn key(d: &Diagnostic) -> (&str, usize, &str, &str) {
        (d.span.path(), d.span.range().start, d.rule.code, &d.message)
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)).then(b.severity.cmp(&a.severity)));
    diagnostics.dedup_by(|a, b| key(a) == key(b));
}

/// Where those of a file stand in a [tidy] list.
pub fn range_of(file: &str, diagnostics: &[Diagnostic]) -> Range<usize> {
    diagnostics.partition_point(|d| d.span.path() < file)..diagnostics.partition_point(|d| d.span.path() <= file)
}

/// The stretch of each list that is left without what both start and end with. After an edit, it is short.
pub fn unlike_parts(one: &[Diagnostic], other: &[Diagnostic]) -> (Range<usize>, Range<usize>) {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start..one.len() - end, start..other.len() - end)
}
