//! The files that make up a site. Each is made only when it is asked for.

mod excerpt;
mod layout;
mod listings;
mod news;
mod notice;
mod sidebar;
mod tags;

use std::collections::BTreeMap;

use base::diagnostic::{self, Diagnostic};
use base::files::is_below;
use rayon::prelude::*;

use crate::routes::{Output, Target};
use crate::theme::DIAGRAM;
use crate::{Site, directive, search};

/// What a file of the site holds.
pub enum Content {
    /// These bytes.
    Bytes(Vec<u8>),
    /// A copy of the file at this path in the book.
    Copy(String),
}

impl Site {
    /// Every file of the site, by its path below the output folder. The author's files win over generated ones.
    pub fn outputs(&self) -> BTreeMap<String, Output> {
        let mut outputs = self.outputs_but_search();
        for path in self.search().keys() {
            outputs.entry(path.clone()).or_insert(Output::Search);
        }
        outputs
    }

    /// The one of [`Site::outputs`] at this path. A page is found without listing the whole site or indexing it.
    pub fn output(&self, path: &str) -> Option<Output> {
        let content = self.routes.at_address(path).filter(|target| self.routes.get(*target).output() == path);
        let generated = || self.listed_outputs.get_or_init(|| self.outputs_but_search()).get(path).copied();
        let search = || (is_below(path, search::FOLDER) && self.search().contains_key(path)).then_some(Output::Search);
        content.map(Output::Content).or_else(generated).or_else(search)
    }

    /// [`Site::outputs`] without the cost of building the search index.
    pub fn outputs_but_search(&self) -> BTreeMap<String, Output> {
        let (book, routes) = (&self.book, &self.routes);
        let first_page = self.navigation.first_page(0..self.navigation.entries.len());
        let single = [
            first_page.map(|(page, _)| ("index.html", Output::Home(page))),
            Some(("404.html", Output::NotFound)),
            Some(("llms.txt", Output::LlmsTxt)),
            book.config.absolute_url("").map(|_| ("sitemap.xml", Output::Sitemap)),
        ];
        let redirects = book.links.redirects.keys().map(|path| (path.as_str(), Output::Redirect));
        let form_clusters = || self.pages.iter().flat_map(|page| &page.form_clusters);
        let runs_filter = form_clusters().filter_map(|name| Some(book.database.clusters.get(name)?.publishes_filter()));
        let needs_mermaid =
            book.links.mermaid.is_none() && self.pages.iter().any(|page| page.blocks.contains(&DIAGRAM));
        let theme = book.theme.assets.paths(runs_filter, needs_mermaid).map(|path| (path, Output::Theme));
        let markdown =
            (0..routes.pages.len()).map(|page| (routes.markdown_output(page).into(), Output::Markdown(page)));
        let aliases = book.conventions.news.feed_aliases.iter().filter(|_| !self.feeds.all.is_empty());
        let feeds = self.feeds.all.values().map(|feed| &feed.address).zip(0..).chain(aliases.map(|path| (path, 0)));
        let feeds = feeds.map(|(path, feed)| (path.as_str(), Output::Feed(feed)));
        let generated = single.into_iter().flatten().chain(feeds).chain(redirects).chain(theme);
        let targets = (0..routes.pages.len()).map(Target::Page).chain((0..routes.assets.len()).map(Target::Asset));
        let content = targets.map(|target| (routes.get(target).output(), Output::Content(target)));
        let facts = form_clusters().filter_map(|name| {
            Some((directive::facts_path(name), Output::Facts(book.database.clusters.get_index_of(name)?)))
        });
        generated.map(|(path, output)| (path.to_owned(), output)).chain(markdown).chain(facts).chain(content).collect()
    }

    /// Makes one of [`Site::outputs`]. Only a fault in the theme's templates can stop it.
    pub fn content(&self, path: &str, output: Output) -> Result<Content, Diagnostic> {
        let (book, routes) = (&self.book, &self.routes);
        Ok(match output {
            Output::Content(Target::Page(page)) => Content::Bytes(layout::page(self, page)?.into()),
            Output::Content(Target::Asset(asset)) => Content::Copy(routes.assets[asset].source.clone()),
            Output::Theme => Content::Bytes(book.theme.assets.files[path].to_vec()),
            Output::Markdown(page) => Content::Bytes(news::markdown(self, page).into()),
            Output::Feed(feed) => Content::Bytes(news::atom(self, feed, path).into()),
            Output::Home(page) => Content::Bytes(layout::redirect(self, path, &routes.pages[page].url())?.into()),
            Output::Redirect => Content::Bytes(layout::redirect(self, path, &book.links.redirects[path])?.into()),
            Output::NotFound => Content::Bytes(layout::not_found(self)?.into()),
            Output::Sitemap => Content::Bytes(listings::sitemap(self).into()),
            Output::LlmsTxt => Content::Bytes(listings::llms_txt(self).into()),
            Output::Facts(cluster) => Content::Bytes(directive::facts(&book.database.clusters[cluster])),
            Output::Search => Content::Bytes(self.search()[path].clone()),
        })
    }

    /// What stops the page with this index from being laid out.
    pub fn layout_fault(&self, page: usize) -> Option<Diagnostic> {
        /// The built-in templates fail only by writing too much, and add far less than that to a page of this size.
        const SMALL_PAGE: usize = 1 << 20;
        let own = &self.pages[page];
        let texts = [own.title.as_ref(), own.front_matter.description.as_ref(), Some(&own.html)];
        if !self.book.theme.has_own_templates && texts.into_iter().flatten().all(|text| text.len() < SMALL_PAGE) {
            return None;
        }
        layout::page(self, page).err()
    }

    /// Lays out every page and keeps only the faults, which writing the site would otherwise be the first to meet.
    pub fn check_layout(&mut self) {
        let faults: Vec<_> = (0..self.pages.len()).into_par_iter().filter_map(|page| self.layout_fault(page)).collect();
        let others = [layout::not_found(self), layout::redirect(self, "", "")];
        self.diagnostics.extend(faults.into_iter().chain(others.into_iter().filter_map(Result::err)));
        diagnostic::tidy(&mut self.diagnostics);
    }
}
