//! Marks: the words after a fence's language, or in `<!-- gresbook: … -->` before a block.

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::markup::MARK;
use base::source::Span;
use base::suggest;

use super::attributes::words;

/// Marks that stand alone.
const FLAGS: &[&str] = &["template", "nocheck", "rejected", "test", "output"];
/// Marks that are written `name=value`.
const SETTINGS: &[&str] = &["cluster", "reader", "allow", "needs", "title", "files", "sequence", "timeout"];

/// A block's marks, in the order written.
#[derive(Debug, Clone, Default)]
pub struct Marks(pub Vec<Mark>);

/// `name` or `name=value`.
#[derive(Debug, Clone)]
pub struct Mark {
    /// The name.
    pub name: String,
    /// The value, without its quotes.
    pub value: Option<String>,
    /// The whole word.
    pub span: Span,
}

impl Marks {
    /// The first mark of this name.
    pub fn get(&self, name: &str) -> Option<&Mark> {
        self.0.iter().find(|mark| mark.name == name)
    }

    /// Whether there is a mark of this name.
    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The value of the first mark of this name.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.get(name)?.value.as_deref()
    }

    /// The words of every mark of this name, which commas may also part, each with its mark's place.
    pub fn words<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a str, &'a Span)> {
        let words =
            |mark: &'a Mark| mark.value.iter().flat_map(|all| all.split([',', ' '])).map(|one| (one, &mark.span));
        self.0.iter().filter(move |mark| mark.name == name).flat_map(words).filter(|(word, _)| !word.is_empty())
    }

    /// Adds other marks, which yield to those already here.
    pub fn extend(&mut self, other: &Marks) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Splits a fence's info string, in the forms `bash title="x"`, `bash {title="x"}` and `{.bash title="x"}`.
    pub(super) fn from_info(info: &Mapped, diagnostics: &mut Vec<Diagnostic>) -> (String, Self) {
        let mut marks = Self::read(info, 0..info.text().len());
        let mut language = String::new();
        if marks.0.first().is_some_and(|first| first.value.is_none() && !first.name.starts_with('#')) {
            language = marks.0.remove(0).name.trim_start_matches('.').to_owned();
        }
        // Other tools put their own words here, so only a near miss is a fault.
        diagnostics.extend(marks.0.iter().filter_map(|mark| mark.fault(false)));
        (language, marks)
    }

    /// Reads `<!-- gresbook: … -->`, if that is all that the HTML holds.
    pub(super) fn from_comment(html: &Mapped, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let comment = html.text().trim_end().strip_suffix("-->")?;
        let inner = comment.trim_start().strip_prefix("<!--")?.trim_start().strip_prefix("gresbook:")?;
        if inner.contains("-->") {
            return None;
        }
        let marks = Self::read(html, comment.len() - inner.len()..comment.len());
        diagnostics.extend(marks.0.iter().filter_map(|mark| mark.fault(true)));
        Some(marks)
    }

    fn read(text: &Mapped, range: std::ops::Range<usize>) -> Self {
        let marks = words(&text.text()[range.clone()]).map(|word| Mark {
            name: word.name.to_owned(),
            value: word.value.map(str::to_owned),
            span: text.span(range.start + word.range.start..range.start + word.range.end),
        });
        Self(marks.collect())
    }
}

/// A fence's info string as other generators read it. MkDocs takes a fence with a word that it does not know for text.
pub fn without_own_marks(info: &str) -> String {
    let (mut rest, mut copied) = (String::new(), 0);
    let is_own = |name: &str| FLAGS.contains(&name) || SETTINGS.contains(&name);
    for (index, word) in words(info).enumerate().filter(|(_, word)| is_own(word.name)) {
        let before = &info[copied..word.range.start];
        match (word.name, word.value) {
            (_, None) if index == 0 => continue,
            ("title", Some(title)) => rest.extend([before, &title_mark(title)]),
            _ => rest.push_str(before.trim_end_matches([' ', '\t', ','])),
        }
        copied = word.range.end;
    }
    rest.push_str(&info[copied..]);
    let unbraced = rest.trim_end().strip_suffix('}').and_then(|rest| rest.trim_end().strip_suffix('{'));
    unbraced.unwrap_or(&rest).trim_end().to_owned()
}

/// A block's title as its fence states it.
pub fn title_mark(title: &str) -> String {
    if title.contains('"') { format!("title='{}'", title.replace('\'', "’")) } else { format!("title=\"{title}\"") }
}

impl Mark {
    fn fault(&self, must_be_known: bool) -> Option<Diagnostic> {
        let name = self.name.as_str();
        let fault = |message| Diagnostic::new(&MARK, self.span.clone(), message);
        let known = || FLAGS.iter().chain(SETTINGS).copied();
        if FLAGS.contains(&name) {
            return self.value.is_some().then(|| fault(format!("the mark `{name}` takes no value")));
        }
        if SETTINGS.contains(&name) {
            return self.value.is_none().then(|| fault(format!("the mark `{name}` needs a value: `{name}=…`")));
        }
        let reported = must_be_known || (name != "text" && suggest::closest(name, known()).is_some());
        reported.then(|| fault(format!("there is no mark `{name}`")).hint(name, known()))
    }
}
