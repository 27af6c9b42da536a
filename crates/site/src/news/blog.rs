//! A blog of Material for MkDocs: its posts' addresses, and the pages that list them.

use base::diagnostic::Diagnostic;
use base::files;
use base::source::Span;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Detail, List, MARK, News, Post, Topic};
use crate::routes::{Route, Routes};

/// One blog. Every path is a path in the book.
#[derive(Debug)]
pub struct Blog {
    /// Its own folder.
    pub folder: String,
    /// That of its posts.
    pub post_folder: String,
    /// Its posts, by their paths, in the order of its lists.
    pub posts: IndexMap<String, BlogPost>,
    /// Its archive, its categories and its authors.
    pub topics: Vec<Topics>,
    /// How many posts its front page lists.
    pub per_page: Option<usize>,
    /// Where the further pages of a list are, from the first, with `{page}` for the number.
    pub page_path: String,
    /// What ends a post's summary.
    pub separator: String,
    /// The plug-in's name in the settings.
    pub span: Span,
}

/// One post of a [`Blog`].
#[derive(Debug)]
pub struct BlogPost {
    /// Its date and categories.
    pub post: Post,
    /// It has the address of a page with this path.
    pub published_as: String,
    /// Its authors' names.
    pub authors: Vec<String>,
    /// Whether its front matter holds it back.
    pub is_held: bool,
    /// The paths of the pages of the topics that list it.
    pub listed_on: Vec<String>,
}

/// One way to group a blog's posts.
#[derive(Debug)]
pub struct Topics {
    /// Such as "Archive".
    pub title: String,
    /// The title of each group's page, by its path.
    pub pages: IndexMap<String, String>,
    /// How many posts each of those lists.
    pub per_page: Option<usize>,
}

impl Blog {
    /// The path of its front page.
    pub fn index(&self) -> String {
        files::join(&self.folder, "index.md").unwrap_or_default()
    }

    /// The lists of one topic, or of the whole blog, each with the path of its page.
    fn lists(&self, first: &str, topic: Option<Topic>, posts: usize, per_page: Option<usize>) -> Vec<(String, List)> {
        let path = |number: usize| {
            let own = self.page_path.replace("{page}", &(number + 1).to_string());
            let further = match first.strip_suffix("index.md") {
                Some(folder) => format!("{folder}{}/index.md", own.trim_matches('/')),
                None => format!("{}/{}.md", first.trim_end_matches(".md"), own.trim_matches('/')),
            };
            if number == 0 { first.to_owned() } else { files::join("", &further).unwrap_or(further) }
        };
        let count = per_page.map_or(1, |size| posts.div_ceil(size).max(1));
        let list = |number: usize| {
            let is_last = number + 1 == count;
            List {
                topic: topic.clone(),
                skip: number * per_page.unwrap_or(0),
                // The preview has drafts too, which the last page takes.
                limit: per_page.filter(|_| !is_last),
                neighbours: [number.checked_sub(1).map(path), (!is_last).then(|| path(number + 1))],
                ..List::of(MARK, vec![self.post_folder.clone()], Detail::Text, self.span.clone())
            }
        };
        (0..count).map(|number| (path(number), list(number))).collect()
    }
}

impl News {
    /// Moves each post to its address, and adds the pages that list the posts. One that is held back adds to no list.
    pub(crate) fn arrange(&mut self, routes: &mut Routes, is_held: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
        if self.blogs.is_empty() {
            return Vec::new();
        }
        for blog in &mut self.blogs {
            let mut sizes = FxHashMap::<&str, usize>::default();
            let shown = Vec::from_iter(
                blog.posts.iter().filter(|(path, post)| !post.is_held && !is_held(path)).map(|(_, post)| post),
            );
            shown.iter().flat_map(|post| &post.listed_on).for_each(|path| *sizes.entry(path).or_default() += 1);
            blog.topics.iter_mut().for_each(|topics| topics.pages.retain(|path, _| sizes.contains_key(path.as_str())));
            let mut lists = vec![("Blog", blog.lists(&blog.index(), None, shown.len(), blog.per_page))];
            for Topics { pages, per_page, .. } in &blog.topics {
                let of = |path: &String| {
                    blog.lists(path, Some(Topic::OfBlog(path.clone())), sizes[path.as_str()], *per_page)
                };
                lists.extend(pages.iter().map(|(path, title)| (title.as_str(), of(path))));
            }
            for (title, lists) in lists {
                for (number, (path, list)) in lists.into_iter().enumerate() {
                    let title = base::text::escape_markdown(title);
                    let text =
                        if number == 0 { format!("# {title}\n") } else { format!("# {title}, page {}\n", number + 1) };
                    self.made_pages.extend(routes.at_source(&path).is_none().then(|| (path.clone(), text)));
                    self.lists.insert(path, list);
                }
            }
        }
        let address_of = |path: &str| routes.page_address(files::below(path, &routes.folder));
        let moved = |route: &Route| match self.blog_post(&route.source) {
            Some((_, post)) => address_of(&post.published_as),
            None => {
                let blog = self.blogs.iter().find(|blog| files::is_below(&route.source, &blog.post_folder))?;
                let path = files::join(&blog.folder, files::below(&route.source, &blog.post_folder))?;
                address_of(&path).is_none().then(|| files::below(&path, &routes.folder).to_owned())
            }
        };
        let made =
            self.made_pages.keys().filter_map(|path| Some(Route { source: path.clone(), address: address_of(path)? }));
        let (arranged, faults) = routes.rearranged(moved, made);
        *routes = arranged;
        faults
    }
}
