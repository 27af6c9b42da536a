//! The settings and posts of Material's blog plug-in, and the settings of the blogging and rss plug-ins.

use base::diagnostic::Diagnostic;
use base::files::{self, Files};
use base::yaml::{Name, Node};
use indexmap::{IndexMap, IndexSet};
use markdown::{SlugStyle, Slugs};
use template::FrontMatter;

use super::file::{File, is_false, is_true, items, read_yaml};
use super::{markdown::slug_style, restrictions};
use crate::holds::Restrictions;
use crate::news::{self, Blog, BlogPost, Detail, List, News, Post, Topics, date_format};
use crate::routes::{Route, Routes};

/// Adds the posts that are held back to `restrictions`.
pub(super) fn news(
    file: &File,
    files: &Files,
    routes: &Routes,
    restrictions: &mut Restrictions,
    diagnostics: &mut Vec<Diagnostic>,
) -> News {
    let mut news = News::default();
    for (name, options) in &file.plugins.0 {
        match name.text.as_str() {
            "blog" => {
                let shared = restrictions::shared_front_matter(file, files, routes, &mut Vec::new());
                let reader = Reader { options, files, routes, shared };
                news.blogs.push(reader.blog(name, restrictions, diagnostics));
            }
            "blogging" => {
                let named =
                    items(options.get("categories")).iter().filter_map(|own| Some((own.get("name")?.as_str()?, own)));
                news.on_call
                    .extend(named.chain([("", options)]).map(|(category, own)| on_call(category, own, routes, name)));
            }
            "rss" => {
                let names = ["created", "updated"].map(|kind| {
                    let own =
                        options.get("feeds_filenames").and_then(|names| names.get(&format!("rss_{kind}"))?.as_str());
                    own.map_or_else(|| Some(format!("feed_rss_{kind}.xml")), |own| files::join("", own))
                });
                news.feed_aliases.extend(names.into_iter().flatten());
            }
            _ => {}
        }
    }
    news
}

fn on_call(category: &str, options: &Node, routes: &Routes, plugin: &Name) -> List {
    let folders =
        news::texts(options.get("dirs")).into_iter().filter_map(|folder| files::join(&routes.folder, &folder));
    // A template of the site's own is not run. It may show all of a post, so all is shown.
    let is_whole = is_true(options.get("full_content")) || options.get("template").is_some();
    let mark = format!("{{{{ {} }}}}", format!("blog_content {category}").trim_end());
    List::of(mark, folders.collect(), if is_whole { Detail::Text } else { Detail::Summary }, plugin.span.clone())
}

struct Reader<'a> {
    options: &'a Node,
    files: &'a Files,
    routes: &'a Routes,
    /// The front matter that each folder gives its pages, outermost first.
    shared: Vec<(String, FrontMatter)>,
}

impl Reader<'_> {
    fn text<'t>(&'t self, key: &str, default: &'t str) -> &'t str {
        self.options.get(key).and_then(Node::as_str).unwrap_or(default)
    }

    fn number(&self, key: &str) -> Option<usize> {
        self.text(key, "").parse().ok()
    }

    fn folder(&self, key: &str, default: &str) -> String {
        let path = self.text(key, default).replace("{blog}", self.text("blog_dir", "blog"));
        self.inside(&self.routes.folder, &path)
    }

    /// No setting or front matter leads out of the content folder.
    fn inside(&self, folder: &str, path: &str) -> String {
        let joined =
            files::join(folder, path.trim_matches('/')).filter(|path| files::is_below(path, &self.routes.folder));
        joined.unwrap_or_else(|| format!("{folder}/{}", files::file_name(path).trim_start_matches('.')))
    }

    fn page(&self, path: &str) -> String {
        self.inside(&self.folder("blog_dir", "blog"), &format!("{}.md", path.trim_matches('/')))
    }

    fn slug(&self, kind: &str, text: &str) -> String {
        let style = self.options.get(&format!("{kind}_slugify")).map_or(SlugStyle::Literal { lower: true }, slug_style);
        let separator = self.text(&format!("{kind}_slugify_separator"), "-").parse().unwrap_or('-');
        markdown::slug(text, Slugs { style, separator })
    }

    /// `kind` is empty for the front page, whose settings the others take unless they have their own.
    fn per_page(&self, kind: &str) -> Option<usize> {
        let is_on = self.options.get(&format!("{kind}pagination")).or(self.options.get("pagination"));
        let size = self.number(&format!("{kind}pagination_per_page")).or(self.number("pagination_per_page"));
        Some(size.unwrap_or(10)).filter(|size| *size > 0 && !is_false(is_on))
    }

    fn blog(&self, plugin: &Name, restrictions: &mut Restrictions, diagnostics: &mut Vec<Diagnostic>) -> Blog {
        let post_folder = self.folder("post_dir", "{blog}/posts");
        let authors = Name { text: self.folder("authors_file", "{blog}/.authors.yml"), span: plugin.span.clone() };
        let authors = self.files.locate(&authors.text).ok().and_then(|_| read_yaml(self.files, &authors, diagnostics));
        let kinds = [("archive", "Archive"), ("categories", "Categories"), ("authors_profiles", "Authors")];
        let mut topics = kinds.map(|(kind, title)| Topics {
            title: Some(self.text(&format!("{kind}_name"), title))
                .filter(|own| !own.starts_with("blog."))
                .unwrap_or(title)
                .to_owned(),
            pages: IndexMap::new(),
            per_page: self.per_page(&format!("{kind}_")),
        });
        let mut posts = IndexMap::new();
        for route in self.routes.pages.iter().filter(|route| files::is_below(&route.source, &post_folder)) {
            let Ok(source) = self.files.read(&route.source) else { continue };
            let (front_matter, body) = FrontMatter::split(&source, true, &mut Vec::new());
            let mut post = self.post(route, &front_matter, body.text(), authors.as_ref(), &mut topics);
            let waits = is_true(self.options.get("draft_if_future_date"))
                && front_matter.tree.as_ref().is_none_or(|tree| tree.get("draft").is_none())
                && post.post.date.is_some_and(|date| date > jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()));
            if waits {
                restrictions.draft_folders.push(route.source.clone());
            }
            post.is_held = restrictions.hold_on_page(&route.source, &front_matter).is_some();
            posts.insert(route.source.clone(), post);
        }
        posts.sort_by(|_, a: &BlogPost, _, b| b.post.date.cmp(&a.post.date));
        let [archive, categories, _] = &mut topics;
        let newest_first = posts.values().flat_map(|post| &post.listed_on);
        archive.pages =
            newest_first.filter_map(|path| Some((path.clone(), archive.pages.get(path)?.clone()))).collect();
        categories.pages.sort_by(|_, a, _, b| a.cmp(b));
        Blog {
            folder: self.folder("blog_dir", "blog"),
            post_folder,
            posts,
            topics: topics.into(),
            per_page: self.per_page(""),
            page_path: self.text("pagination_url_format", "page/{page}").to_owned(),
            separator: self.text("post_excerpt_separator", news::SEPARATOR).to_owned(),
            span: plugin.span.clone(),
        }
    }

    /// Adds the pages that list the post to `topics`.
    fn post(
        &self,
        route: &Route,
        own: &FrontMatter,
        body: &str,
        authors: Option<&Node>,
        topics: &mut [Topics; 3],
    ) -> BlogPost {
        let above = self.shared.iter().filter(|(folder, _)| files::is_below(&route.source, folder));
        let layers =
            Vec::from_iter(above.map(|(_, shared)| shared).chain([own]).filter_map(|layer| layer.tree.as_ref()));
        let meta = |key: &str| layers.iter().rev().find_map(|layer| layer.get(key));
        // The meta plug-in adds lists together.
        let all = |key: &str| {
            Vec::from_iter(IndexSet::<String>::from_iter(layers.iter().flat_map(|layer| news::texts(layer.get(key)))))
        };
        let post = Post { categories: all("categories"), ..Post::read(&route.source, meta) };
        let date = |key: &str, default: &str| {
            post.date.map(|date| date_format::format(date, self.text(key, default))).unwrap_or_default()
        };
        let name = files::page_stem(files::file_name(&route.source)).unwrap_or_default();
        let heading = || body.trim_start().lines().next()?.strip_prefix("# ").map(str::to_owned);
        let title = own.title.clone().or_else(heading).unwrap_or_else(|| route.title());
        let slugs = Vec::from_iter(post.categories.iter().map(|category| self.slug("categories", category)));
        let path = (self.text("post_url_format", "{date}/{slug}"))
            .replace(
                "{categories}",
                &slugs[..slugs.len().min(self.number("post_url_max_categories").unwrap_or(1))].join("/"),
            )
            .replace("{date}", &date("post_url_date_format", "yyyy/MM/dd"))
            .replace("{file}", name)
            .replace(
                "{slug}",
                &meta("slug").and_then(Node::as_str).map_or_else(|| self.slug("post", &title), str::to_owned),
            );

        let mut listed_on = Vec::new();
        let mut list_on = |topics: &mut Topics, path: String, title: &str| {
            listed_on.push(self.page(&path));
            topics.pages.entry(self.page(&path)).or_insert_with(|| title.to_owned());
        };
        if !is_false(self.options.get("archive")) && post.date.is_some() {
            let path = self
                .text("archive_url_format", "archive/{date}")
                .replace("{date}", &date("archive_url_date_format", "yyyy"));
            list_on(&mut topics[0], path, &date("archive_date_format", "yyyy"));
        }
        for (category, slug) in post.categories.iter().zip(&slugs).filter(|_| !is_false(self.options.get("categories")))
        {
            list_on(
                &mut topics[1],
                self.text("categories_url_format", "category/{slug}").replace("{slug}", slug),
                category,
            );
        }
        let mut names = Vec::new();
        for id in all("authors") {
            let about = |key| authors?.get("authors")?.get(&id)?.get(key)?.as_str();
            let name = about("name").unwrap_or(&id);
            if is_true(self.options.get("authors_profiles")) {
                let path = self.text("authors_profiles_url_format", "author/{slug}");
                list_on(
                    &mut topics[2],
                    path.replace("{slug}", about("slug").unwrap_or(&id)).replace("{name}", name),
                    name,
                );
            }
            names.push(name.to_owned());
        }
        BlogPost { published_as: self.page(&path), post, authors: names, is_held: false, listed_on }
    }
}
