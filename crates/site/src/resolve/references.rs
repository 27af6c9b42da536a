//! `[text][id]` with no definition on its page, which may lead to that id on any page.
//!
//! A page only notes its references. They are settled once every page is done, and written in at layout time.

use base::source::Span;
use markdown::{Slugs, slug};

/// What a reference's destination starts with until it is settled. Its index among the page's references follows.
pub(crate) const SCHEME: &str = "gresbook-reference:";

/// A link to an id on a page that is not yet known.
#[derive(Debug)]
pub struct Reference {
    /// The id as written, and as a heading of those words would have it.
    pub(crate) ids: [String; 2],
    /// Where it is written.
    pub span: Span,
}

/// The destination that stands in for a page's reference with this index.
pub(super) fn stand_in(index: usize) -> String {
    format!("{SCHEME}{index}")
}

impl Reference {
    pub(super) fn new(label: &str, span: Span, slugs: Slugs) -> Self {
        Self { ids: [label.trim_matches('`').to_owned(), slug(label, slugs)], span }
    }
}
