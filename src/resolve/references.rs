//! `[text][id]` with no definition on its page, which may lead to that id on any page.
//!
//! A page only notes its references. They are settled once every page is done, and written in at layout time.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::markdown::{Slugs, slug};
use crate::page::Page;
use crate::routes::{self, Routes};
use crate::rules::link::MISSING_ANCHOR;
use crate::source::Span;
use crate::suggest;

/// What a reference's destination starts with until it is settled. Its index among the page's references follows.
const SCHEME: &str = "gresbook-reference:";

/// A link to an id on a page that is not yet known.
#[derive(Debug)]
pub struct Reference {
    /// The id as written, and as a heading of those words would have it.
    ids: [String; 2],
    span: Span,
}

/// The page of each id that some page refers to.
#[derive(Debug, Default)]
pub struct References(FxHashMap<String, Option<usize>>);

/// The destination that stands in for a page's reference with this index.
pub(super) fn stand_in(index: usize) -> String {
    format!("{SCHEME}{index}")
}

impl Reference {
    pub(super) fn new(label: &str, span: Span, slugs: Slugs) -> Self {
        Self { ids: [label.trim_matches('`').to_owned(), slug(label, slugs)], span }
    }
}

impl References {
    /// Of several pages with one id, the first has it.
    pub fn settle(pages: &[Arc<Page>]) -> Self {
        let wanted = pages.iter().flat_map(|page| &page.references);
        let mut owners: FxHashMap<_, _> =
            wanted.flat_map(|reference| &reference.ids).map(|id| (id.clone(), None)).collect();
        if owners.is_empty() {
            return Self::default();
        }
        for (index, page) in pages.iter().enumerate() {
            for id in &page.anchors {
                if let Some(owner) = owners.get_mut(id) {
                    owner.get_or_insert(index);
                }
            }
        }
        Self(owners)
    }

    fn find<'r>(&self, reference: &'r Reference) -> Option<(usize, &'r str)> {
        reference.ids.iter().find_map(|id| Some((self.0[id]?, id.as_str())))
    }

    /// The references of `page` that lead nowhere.
    pub fn faults<'a>(&'a self, page: &'a Page, pages: &'a [Arc<Page>]) -> impl Iterator<Item = Diagnostic> + 'a {
        page.references.iter().filter(|reference| self.find(reference).is_none()).enumerate().map(
            |(earlier, Reference { ids: [id, _], span })| {
                let anchors = pages.iter().flat_map(|page| &page.anchors).map(String::as_str);
                let close = (earlier < suggest::PER_PAGE).then(|| suggest::closest(id, anchors)).flatten();
                let help = close.map_or_else(
                    || format!("put `[](){{#{id}}}` where it should lead"),
                    |close| format!("did you mean `{close}`?"),
                );
                Diagnostic::new(&MISSING_ANCHOR, span.clone(), format!("no page has the anchor `{id}`")).help(help)
            },
        )
    }

    /// The HTML of the page with this index, with its references written in.
    pub fn fill_in<'p>(&self, index: usize, page: &'p Page, routes: &Routes) -> Cow<'p, str> {
        if page.references.is_empty() {
            return Cow::Borrowed(&page.html);
        }
        let opening = format!("href=\"{SCHEME}");
        let mut parts = page.html.split(&opening);
        let mut html = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (number, rest) = part.split_at(part.find('"').unwrap_or(0));
            html.push_str("href=\"");
            let reference = number.parse().ok().and_then(|number: usize| page.references.get(number));
            if let Some((owner, id)) = reference.and_then(|reference| self.find(reference)) {
                if !page.anchors.contains(id) {
                    html +=
                        &routes::encode(&routes::relative(&routes.pages[index].address, &routes.pages[owner].address));
                }
                html.extend(["#", &routes::encode(id)]);
            }
            html.push_str(rest);
        }
        Cow::Owned(html)
    }
}
