//! Links to anchors, which need every page.

use std::sync::Arc;

use base::diagnostic::{Diagnostic, Severity};
use base::rules::link::MISSING_ANCHOR;
use base::suggest;
use markdown::{Slugs, slug};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::BookKind;
use crate::links::AnchorLink;
use crate::page::Page;
use crate::routes::{Routes, Target};

/// The links whose anchors do not exist. `pages` is in the order of `routes`.
pub fn anchor_links<'a>(
    links: &'a [AnchorLink],
    pages: &'a [Arc<Page>],
    routes: &'a Routes,
    kind: BookKind,
) -> impl Iterator<Item = Diagnostic> + 'a {
    let (mut broken, mut spellings) = (0, FxHashMap::<usize, FxHashSet<Vec<u8>>>::default());
    links.iter().filter_map(move |link| {
        let Target::Page(index) = routes.at_source(&link.page)? else { return None };
        let target = &pages[index];
        if target.anchors.contains(&link.anchor) || target.is_partial {
            return None;
        }
        // A bare folder's generator makes ids in a way of its own, and may know them across pages.
        let is_unsure = kind == BookKind::Folder;
        let mut has_like = || {
            let all = spellings.entry(index).or_insert_with(|| target.anchors.iter().map(|id| letters(id)).collect());
            all.contains(&letters(&link.anchor))
        };
        if is_unsure && (has_like() || pages.iter().any(|page| page.anchors.contains(&link.anchor))) {
            return None;
        }
        let headings = target.headings.iter().map(|heading| heading.id.as_str());
        let message = format!("`{}` has no anchor `#{}`", link.page, link.anchor);
        let mut problem = Diagnostic::new(&MISSING_ANCHOR, link.span.clone(), message);
        broken += 1;
        if broken <= suggest::PER_PAGE {
            let meant = suggest::closest(&link.anchor, target.anchors.iter().map(String::as_str));
            let meant = meant.map(|meant| format!("#{meant}"));
            let help = meant.as_ref().map(|meant| format!("did you mean `{meant}`?"));
            let help = help.or_else(|| suggest::hint(&link.anchor, headings));
            problem = problem.help(help).suggest(&format!("#{}", link.anchor), meant);
        }
        if is_unsure {
            problem.severity = Severity::Warning;
        }
        Some(problem)
    })
}

/// Whether a link to one page fares as it would to the other. The order counts, since it decides what is suggested.
pub fn has_same_anchors(one: &Page, other: &Page) -> bool {
    one.is_partial == other.is_partial && one.anchors.iter().eq(&other.anchors) && one.headings == other.headings
}

/// What every generator keeps of a heading.
fn letters(id: &str) -> Vec<u8> {
    slug(id, Slugs::default()).bytes().filter(u8::is_ascii_alphabetic).collect()
}
