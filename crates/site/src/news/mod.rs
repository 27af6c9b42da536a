//! News: dated pages, and the lists of them that other pages show.
//!
//! A page only notes its [`List`]s, since it is built without the others. They are filled in when it is laid out, from the
//! pages that the site publishes.

mod blog;
pub(crate) mod date_format;
mod summary;

use base::files;
use base::history::parse_date;
use base::source::Span;
use base::yaml::Node;
use jiff::civil::DateTime;
use rustc_hash::FxHashMap;

pub use self::blog::{Blog, BlogPost, Topics};
pub use self::summary::{SEPARATOR, mark_summary, take_summary};

/// What stands for a list in a page, unless its author has typed a mark of a plug-in's.
pub const MARK: &str = "\u{fdd0}news";

/// What the settings say of news.
#[derive(Debug, Default)]
pub struct News {
    /// Those of Material's blog plug-in.
    pub blogs: Vec<Blog>,
    /// The lists of the blogging plug-in, which any page may call for by their marks.
    pub on_call: Vec<List>,
    /// The list that ends each page of a blog's own, by that page's path.
    pub lists: FxHashMap<String, List>,
    /// The text of those of them that have no file.
    pub made_pages: FxHashMap<String, String>,
    /// Further addresses for the first feed.
    pub feed_aliases: Vec<String>,
}

/// A place in a page where posts are listed.
#[derive(Debug, Clone)]
pub struct List {
    /// The text that stands for it in the page's HTML and Markdown.
    pub mark: String,
    /// The folders of the posts, by their paths in the book.
    pub folders: Vec<String>,
    /// Which of the posts it is about.
    pub topic: Option<Topic>,
    /// How many of those it passes over.
    pub skip: usize,
    /// How many it shows.
    pub limit: Option<usize>,
    /// How much of each.
    pub detail: Detail,
    /// The paths of the pages that list the newer and the older posts.
    pub neighbours: [Option<String>; 2],
    /// What asks for it.
    pub span: Span,
}

/// How much of a post a list shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    /// Its date and title.
    Title,
    /// Also what comes before `<!-- more -->`, or else its description or first paragraph.
    Summary,
    /// Also what comes before `<!-- more -->`, or else all of it.
    Text,
}

/// A part of the posts.
#[derive(Debug, Clone)]
pub enum Topic {
    /// Those with this among their `categories`.
    Category(String),
    /// Those that the blog lists on the page with this path.
    OfBlog(String),
}

/// What a page's front matter and name say of it as news.
#[derive(Debug, Clone)]
pub struct Post {
    /// As it is written, whatever its zone.
    pub date: Option<DateTime>,
    /// When it was last changed, as an instant. A date with no zone is taken for UTC.
    pub updated: Option<jiff::Timestamp>,
    /// Its categories' names.
    pub categories: Vec<String>,
    /// Whether it comes before all others.
    pub is_pinned: bool,
}

impl List {
    /// All the posts of these folders.
    pub fn of(mark: impl Into<String>, folders: Vec<String>, detail: Detail, span: Span) -> Self {
        Self { mark: mark.into(), folders, topic: None, skip: 0, limit: None, detail, neighbours: [None, None], span }
    }
}

impl Post {
    /// `meta` gives the value of a key of its front matter.
    pub fn read<'a>(path: &str, meta: impl Fn(&str) -> Option<&'a Node>) -> Self {
        let stated =
            |key| meta("date").or_else(|| meta("time")).and_then(|date| date.get(key).unwrap_or(date).as_str());
        let name = files::file_name(path);
        let in_name = || parse_date(name.get(..10)?).or_else(|| parse_date(&format!("{}-01", name.get(..7)?)));
        let date = stated("created").map_or_else(in_name, parse_date);
        let instant = |time: DateTime| jiff::tz::Offset::UTC.to_timestamp(time).ok();
        let updated = stated("updated")
            .or(stated("created"))
            .and_then(|text| text.parse().ok().or_else(|| instant(parse_date(text)?)));
        Self {
            date,
            updated: updated.or_else(|| instant(date?)),
            categories: texts(meta("categories")),
            is_pinned: meta("pin").and_then(Node::as_bool) == Some(true),
        }
    }
}

impl News {
    /// The blog that the page at this path is a post of, and that post.
    pub fn blog_post(&self, path: &str) -> Option<(&Blog, &BlogPost)> {
        self.blogs.iter().find_map(|blog| Some((blog, blog.posts.get(path)?)))
    }

    /// What ends the summary of the page at this path.
    pub fn separator(&self, path: &str) -> &str {
        self.blog_post(path).map_or(SEPARATOR, |(blog, _)| &blog.separator)
    }
}

/// The texts of a list, or the one text.
pub(crate) fn texts(node: Option<&Node>) -> Vec<String> {
    node.map_or(&[][..], Node::items).iter().filter_map(Node::as_str).map(str::to_owned).collect()
}
