//! The posts that the site publishes, for each set of folders that some page lists.

use std::cmp::Reverse;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::files;
use base::rules::markup::NO_DATE;
use base::source::Span;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::news::{List, News, Post};
use crate::page::Page;
use crate::routes::{Route, Routes};

/// Every feed of a site.
#[derive(Debug, Default)]
pub struct Feeds {
    /// By their folders.
    pub all: IndexMap<Vec<String>, Feed>,
    /// For each page that is a post, the index of its first feed and its place there.
    of_page: FxHashMap<usize, (usize, usize)>,
}

/// The posts of some folders.
#[derive(Debug)]
pub struct Feed {
    /// The address of its Atom file.
    pub address: String,
    /// The index of the page that lists the most of it.
    pub home: usize,
    /// Each post with the index of its page: the pinned ones, then the newest first, and last those with no date.
    pub posts: Vec<(usize, Post)>,
}

impl Feeds {
    /// `pages` is in the order of `routes`.
    pub fn gather(news: &News, routes: &Routes, pages: &[Arc<Page>], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut lists = Vec::from_iter(
            pages.iter().enumerate().flat_map(|(index, page)| page.lists.iter().map(move |list| (index, list))),
        );
        let narrowness = |list: &List| (list.topic.is_some(), list.skip, Reverse(list.limit.unwrap_or(usize::MAX)));
        lists.sort_by_key(|(_, list)| narrowness(list));
        let mut feeds = Self::default();
        for (home, list) in lists {
            if feeds.all.contains_key(&list.folders) {
                continue;
            }
            let mut posts =
                Vec::from_iter(list.folders.iter().flat_map(|folder| posts_in(folder, news, routes, pages)));
            posts.sort_by_key(|(page, post)| Reverse((post.is_pinned, post.date, *page)));
            posts.dedup_by_key(|(page, _)| *page);
            for (place, (page, post)) in posts.iter().enumerate() {
                feeds.of_page.entry(*page).or_insert((feeds.all.len(), place));
                diagnostics
                    .extend(post.date.is_none().then(|| no_date(&routes.pages[*page].source, &pages[*page], list)));
            }
            let blog = news.blogs.iter().find(|blog| list.folders.contains(&blog.post_folder));
            let folder = blog.map(|blog| &blog.folder).or(list.folders.first()).unwrap_or(&routes.folder);
            let address = files::below(&format!("{folder}/feed.xml"), &routes.folder).to_owned();
            feeds.all.insert(list.folders.clone(), Feed { address, home, posts });
        }
        feeds
    }

    /// The feed of the page with this index, and the page's place in it, if it is a post.
    pub fn of_post(&self, page: usize) -> Option<(&Feed, usize)> {
        self.of_page.get(&page).map(|(feed, place)| (&self.all[*feed], *place))
    }
}

/// A page with no date is no post if it lists news itself, or is its folder's front page.
fn posts_in(folder: &str, news: &News, routes: &Routes, pages: &[Arc<Page>]) -> Vec<(usize, Post)> {
    let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let first = routes.pages.partition_point(|route| route.source < start);
    let inside = routes.pages.iter().zip(pages).enumerate().skip(first);
    let post = |(index, (route, page)): (usize, (&Route, &Arc<Page>))| {
        let meta = |key: &str| page.front_matter.tree.as_ref()?.get(key);
        let post =
            news.blog_post(&route.source).map_or_else(|| Post::read(&route.source, meta), |(_, own)| own.post.clone());
        let opts_out = meta("exclude_from_blog").and_then(|flag| flag.as_bool()) == Some(true);
        let is_front = post.date.is_none() && (routes.is_index(route) || !page.lists.is_empty());
        (!opts_out && !is_front).then_some((index, post))
    };
    inside.take_while(|(_, (route, _))| route.source.starts_with(&start)).filter_map(post).collect()
}

fn no_date(path: &str, page: &Page, list: &List) -> Diagnostic {
    let stated = page.front_matter.tree.as_ref().and_then(|tree| tree.get("date"));
    let (span, message) = match stated {
        Some(date) => (date.span.clone(), "this is no date, so the page comes last in the news"),
        None => (Span::of_file(path), "this page has no date, so it comes last in the news"),
    };
    Diagnostic::new(&NO_DATE, span, message)
        .related(list.span.clone(), "it is listed here")
        .help("write `date: 2026-03-09` in its front matter")
}
