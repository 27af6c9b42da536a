//! The part of the navigation that one page shows. It is bounded, so that a page's size does not grow with the site.

use tera::Value;

use crate::Site;
use crate::navigation::Link;
use crate::theme::map;

/// A navigation of up to this many entries is on every page whole. A larger one shows only the branch that leads to the page.
const WHOLE_TREE: usize = 60;
/// A list longer than this shows only the entries round the reader's.
const LONGEST_LIST: usize = 80;

struct Sidebar<'a> {
    site: &'a Site,
    /// The page's entry and those that hold it, innermost first.
    trail: Vec<usize>,
}

/// The top-level items for the page at `entry`.
pub(super) fn items(site: &Site, entry: Option<usize>) -> Value {
    Sidebar { site, trail: site.navigation.trail(entry).collect() }.list(&site.navigation.top)
}

impl Sidebar<'_> {
    fn list(&self, entries: &[usize]) -> Value {
        let own = self.trail.iter().find_map(|entry| entries.binary_search(entry).ok()).unwrap_or(0);
        let end = (own.saturating_sub(LONGEST_LIST / 2) + LONGEST_LIST).min(entries.len());
        let start = end.saturating_sub(LONGEST_LIST);
        let earlier = (start > 0).then(|| self.item(entries[start - 1], Some(format!("{start} earlier…"))));
        let later = entries.get(end).map(|&next| self.item(next, Some(format!("{} more…", entries.len() - end))));
        let shown = entries[start..end].iter().map(|&entry| match self.trail.contains(&entry) {
            true => self.item(entry, None),
            false => self.site.entry_values[entry].sidebar_item.get_or_init(|| self.item(entry, None)).clone(),
        });
        earlier.into_iter().chain(shown).chain(later).collect::<Vec<_>>().into()
    }

    /// `label` makes it a link that stands for entries which are left out.
    fn item(&self, index: usize, label: Option<String>) -> Value {
        let (navigation, routes) = (&self.site.navigation, &self.site.routes);
        let entry = &navigation.entries[index];
        let active = self.trail.contains(&index);
        let unfolded = label.is_none() && (active || navigation.entries.len() <= WHOLE_TREE);
        let url = match &entry.link {
            Link::Page(page) => Some(routes.pages[*page].url()),
            Link::File(url) | Link::External(url) => Some(url.clone()),
            // With its children left out, a group must lead somewhere: to the first of them.
            Link::Group if !unfolded && !entry.children.is_empty() => {
                navigation.first_page(index..navigation.entries.len()).map(|(page, _)| routes.pages[page].url())
            }
            Link::Group | Link::Heading => None,
        };
        map([
            ("has_children", (label.is_none() && !entry.children.is_empty()).into()),
            ("title", label.map_or_else(|| entry.title.as_str().into(), Value::from)),
            ("url", url.into()),
            ("external", matches!(entry.link, Link::External(_)).into()),
            ("heading", (entry.link == Link::Heading).into()),
            ("current", (self.trail.first() == Some(&index)).into()),
            ("active", active.into()),
            (
                "children",
                if unfolded && !entry.children.is_empty() { self.list(&entry.children) } else { Value::none() },
            ),
        ])
    }
}
