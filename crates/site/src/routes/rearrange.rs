//! Routes whose addresses do not follow from their files' paths.

use base::diagnostic::Diagnostic;
use base::files::composed;

use super::{Route, Routes, Target, same_address};

impl Routes {
    /// The same routes, with the addresses that `moved` gives, and with more pages. Of two at one address, one is left out.
    pub(crate) fn rearranged(
        &self,
        moved: impl Fn(&Route) -> Option<String>,
        more: impl Iterator<Item = Route>,
    ) -> (Self, Vec<Diagnostic>) {
        let placed =
            |route: &Route| Route { address: moved(route).unwrap_or_else(|| route.address.clone()), ..route.clone() };
        let mut pages = Vec::from_iter(self.pages.iter().map(placed).chain(more));
        pages.sort_by(|a, b| a.source.cmp(&b.source));
        let mut routes = Self {
            folder: self.folder.clone(),
            summary: self.summary.clone(),
            layout: self.layout.clone(),
            ..Self::default()
        };
        let mut faults = Vec::new();
        let assets = self.assets.iter().map(|route| (placed(route), false));
        for (route, is_page) in pages.into_iter().map(|route| (route, true)).chain(assets) {
            let target = if is_page { Target::Page(routes.pages.len()) } else { Target::Asset(routes.assets.len()) };
            let holder = *routes.by_output.entry(composed(&route.output()).into_owned()).or_insert(target);
            routes.by_source.insert(composed(&route.source).into_owned(), holder);
            match target {
                _ if holder != target => faults.push(same_address(&route.source, &routes.get(holder).source)),
                Target::Page(_) => routes.pages.push(route),
                Target::Asset(_) => routes.assets.push(route),
            }
        }
        // Some files are known by a second path too.
        for (path, target) in &self.by_source {
            let own = routes.by_source[&*composed(&self.get(*target).source)];
            routes.by_source.entry(path.clone()).or_insert(own);
        }
        (routes, faults)
    }
}
