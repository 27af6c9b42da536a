//! Settles `[text][id]` against the ids of all pages.

use std::borrow::Cow;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::rules::link::MISSING_ANCHOR;
use base::suggest;
use rustc_hash::FxHashMap;

use crate::page::Page;
use crate::resolve::{Reference, SCHEME};
use crate::routes::{self, Routes};

/// The page of each id that some page refers to.
#[derive(Debug, Default)]
pub struct References(FxHashMap<String, Option<usize>>);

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

    /// Whether no page has a reference.
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether every id that a page refers to has been looked for.
    pub fn covers(&self, page: &Page) -> bool {
        page.references.iter().flat_map(|reference| &reference.ids).all(|id| self.0.contains_key(id))
    }

    /// The index of the page that a [covered](References::covers) reference leads to, and the id there.
    pub fn find<'r>(&self, reference: &'r Reference) -> Option<(usize, &'r str)> {
        reference.ids.iter().find_map(|id| Some((self.0[id]?, id.as_str())))
    }

    /// The index of the page that a link of `page` leads to, if the link is a reference.
    pub fn owner(&self, destination: &str, page: &Page) -> Option<usize> {
        let number: usize = destination.strip_prefix(SCHEME)?.parse().ok()?;
        Some(self.find(page.references.get(number)?)?.0)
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

    /// HTML of the page with this index, with its references written in.
    pub fn fill_in<'p>(&self, html: &'p str, index: usize, page: &Page, routes: &Routes) -> Cow<'p, str> {
        if page.references.is_empty() {
            return Cow::Borrowed(html);
        }
        let opening = format!("href=\"{SCHEME}");
        let mut parts = html.split(&opening);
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
