//! A site's faults, as the preview shows them over a page.

use base::diagnostic::repeats::Repeats;
use base::diagnostic::{self, Diagnostic, report};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

/// The most problems that are shown over the page.
const SHOWN: usize = 50;

/// The faults of a site, and which of them are the latest.
#[derive(Default)]
pub(super) struct Problems {
    all: Vec<Diagnostic>,
    /// The [identities](identity) of those that came with the last change that brought any.
    latest: FxHashSet<Identity>,
    /// How many changes have brought any.
    arrivals: u64,
}

type Identity = (String, String, String);

/// What stays the same while the text round a problem is edited.
fn identity(problem: &Diagnostic) -> Identity {
    (problem.span.path().to_owned(), problem.span.text().to_owned(), problem.message.clone())
}

/// The problems that `before` does not have.
pub fn new_among<'a>(now: &'a [Diagnostic], before: &[Diagnostic]) -> impl Iterator<Item = &'a Diagnostic> + use<'a> {
    let (come, gone) = diagnostic::unlike_parts(now, before);
    let old: FxHashSet<_> = before[gone].iter().map(identity).collect();
    now[come].iter().filter(move |problem| !old.contains(&identity(problem)))
}

impl Problems {
    pub(super) fn at_start(all: &[Diagnostic]) -> Self {
        Self { all: all.to_vec(), ..Self::default() }
    }

    pub(super) fn followed_by(&self, all: &[Diagnostic]) -> Self {
        let new: FxHashSet<_> = new_among(all, &self.all).map(identity).collect();
        let arrivals = self.arrivals + u64::from(!new.is_empty());
        Self { all: all.to_vec(), latest: if new.is_empty() { self.latest.clone() } else { new }, arrivals }
    }

    /// What the page that is made from `own_files` shows: its own problems first, then the latest, then the errors.
    pub(super) fn for_page(&self, own_files: &[String]) -> Value {
        let is_latest = |problem: &Diagnostic| !self.latest.is_empty() && self.latest.contains(&identity(problem));
        let mut ordered = Vec::from_iter(&self.all);
        ordered.sort_by_cached_key(|problem| {
            (!own_files.iter().any(|file| file == problem.span.path()), !is_latest(problem), !problem.is_error())
        });
        let folded = Repeats::among(ordered);
        let errors = self.all.iter().filter(|problem| problem.is_error()).count();
        json!({
            "errors": errors,
            "warnings": self.all.len() - errors,
            "problems": Vec::from_iter(folded.iter().take(SHOWN).map(|repeats| report::plain(&report::folded(repeats)))),
            "unshown": folded.iter().skip(SHOWN).map(|repeats| 1 + repeats.others.len()).sum::<usize>(),
            "arrivals": self.arrivals,
            "hasLatest": self.all.iter().any(is_latest),
        })
    }
}
