//! Lists of posts in pages, the line under a post's title, and feeds.

use std::borrow::Cow;

use base::diagnostic::Diagnostic;
use base::history;
use base::text::{escape_html, escape_markdown};
use serde::Serialize;

use super::excerpt::{self, Excerpt};
use crate::Site;
use crate::cross_links::Feed;
use crate::news::{Detail, List, Post, Topic};
use crate::routes::{self, Target};

/// The template of a list, and the name of the styles of both.
const LIST: &str = "news";
const POST_LINE: &str = "post";
/// How many posts a feed holds.
const FEED_LENGTH: usize = 50;

#[derive(Serialize)]
struct Link {
    title: String,
    url: Option<String>,
}

#[derive(Serialize)]
struct About {
    date: Option<String>,
    date_text: Option<String>,
    categories: Vec<Link>,
    authors: Vec<String>,
    is_pinned: bool,
}

/// The page that is being laid out.
struct Here<'a> {
    site: &'a Site,
    url: String,
}

/// Fills in a page's lists. Adds the names of the blocks that it then has.
pub(super) fn fill_in<'s>(
    site: &'s Site,
    index: usize,
    html: &mut Cow<'_, str>,
    blocks: &mut Vec<&'s str>,
) -> Result<(), Diagnostic> {
    let (page, post) = (&site.pages[index], site.feeds.of_post(index));
    if page.lists.is_empty() && post.is_none() {
        return Ok(());
    }
    let here = Here { site, url: site.routes.pages[index].url() };
    blocks.push(LIST);
    for list in &page.lists {
        blocks.extend(
            listed(site, list).filter(|_| list.detail != Detail::Title).flat_map(|(page, _)| &site.pages[*page].blocks),
        );
        let filled = here.list(list)?;
        let paragraph = format!("<p>{}</p>", list.mark);
        *html = html.replacen(if html.contains(&paragraph) { &paragraph } else { &list.mark }, &filled, 1).into();
    }
    let mut seen = rustc_hash::FxHashSet::default();
    blocks.retain(|name| seen.insert(*name));
    Ok(())
}

/// The line that dates a post. It is no part of the author's text, so the layout places it.
pub(super) fn dateline(site: &Site, index: usize) -> Result<Option<String>, Diagnostic> {
    let Some((feed, place)) = site.feeds.of_post(index) else { return Ok(None) };
    let here = Here { site, url: site.routes.pages[index].url() };
    let line = serde_json::json!({"about": here.about(index, &feed.posts[place].1), "list": here.link(feed.home)});
    site.book.theme.render_block(POST_LINE, &line).map(Some)
}

/// The feed that a page lists, or is a post of.
pub(super) fn feed_of(site: &Site, index: usize) -> Option<&Feed> {
    let listed = site.pages[index].lists.first().map(|list| &site.feeds.all[&list.folders]);
    listed.or_else(|| Some(site.feeds.of_post(index)?.0))
}

fn listed<'s>(site: &'s Site, list: &'s List) -> impl Iterator<Item = &'s (usize, Post)> {
    let is_about = |(page, post): &&(usize, Post)| match &list.topic {
        None => true,
        Some(Topic::Category(name)) => post.categories.iter().any(|own| own.eq_ignore_ascii_case(name)),
        Some(Topic::OfBlog(path)) => {
            let own = site.book.conventions.news.blog_post(&site.routes.pages[*page].source);
            own.is_some_and(|(_, own)| own.listed_on.contains(path))
        }
    };
    site.feeds.all[&list.folders].posts.iter().filter(is_about).skip(list.skip).take(list.limit.unwrap_or(usize::MAX))
}

impl Here<'_> {
    fn way_to(&self, url: &str) -> String {
        routes::relative(&self.url, url)
    }

    fn link(&self, page: usize) -> Link {
        Link { title: self.site.title(page), url: Some(self.way_to(&self.site.routes.pages[page].url())) }
    }

    fn url_of(&self, path: &str) -> Option<String> {
        let Target::Page(page) = self.site.routes.at_source(path)? else { return None };
        self.link(page).url
    }

    fn about(&self, page: usize, post: &Post) -> About {
        let book = &self.site.book;
        let in_blog = book.conventions.news.blog_post(&self.site.routes.pages[page].source);
        let category = |name: &String| {
            let is_its_page = |path: &&String| {
                in_blog.is_some_and(|(blog, _)| blog.topics.iter().any(|topics| topics.pages.get(*path) == Some(name)))
            };
            let path = in_blog.and_then(|(_, own)| own.listed_on.iter().find(is_its_page));
            Link { title: name.clone(), url: path.and_then(|path| self.url_of(path)) }
        };
        let date = post.date.map(|date| date.date().to_string());
        let in_words = date.as_deref().and_then(history::in_words).filter(|_| book.config.language().starts_with("en"));
        About {
            date_text: in_words.or(date.clone()),
            date,
            categories: post.categories.iter().map(category).collect(),
            authors: in_blog.map(|(_, own)| own.authors.clone()).unwrap_or_default(),
            is_pinned: post.is_pinned,
        }
    }

    fn list(&self, list: &List) -> Result<String, Diagnostic> {
        let site = self.site;
        let posts = listed(site, list).map(|(page, post)| {
            let Excerpt { title, html, is_cut } = excerpt::of(site, *page, list.detail, &|url| self.way_to(url));
            let url = self.link(*page).url;
            serde_json::json!({"title": title, "url": url, "html": html, "is_cut": is_cut, "about": self.about(*page, post)})
        });
        let news = &site.book.conventions.news;
        let blog = news.blogs.iter().find(|blog| blog.span == list.span);
        let topics =
            blog.iter().flat_map(|blog| &blog.topics).filter(|topics| !topics.pages.is_empty()).map(|topics| {
                let links =
                    topics.pages.iter().map(|(path, title)| Link { title: title.clone(), url: self.url_of(path) });
                serde_json::json!({"title": topics.title, "links": Vec::from_iter(links)})
            });
        let [newer, older] = list.neighbours.each_ref().map(|path| self.url_of(path.as_ref()?));
        let block = serde_json::json!({
            "posts": Vec::from_iter(posts),
            "is_brief": list.detail == Detail::Title,
            "topics": Vec::from_iter(topics),
            "newer": newer,
            "older": older,
            "feed": self.way_to(&routes::encode(&site.feeds.all[&list.folders].address)),
        });
        site.book.theme.render_block(LIST, &block)
    }
}

/// A page's Markdown, with its lists written in.
pub(super) fn markdown(site: &Site, index: usize) -> String {
    let (page, own) = (&site.pages[index], site.routes.markdown_url(index));
    page.lists.iter().fold(page.markdown.clone(), |text, list| {
        let lines = listed(site, list).map(|(page, post)| {
            let title = escape_markdown(&excerpt::of(site, *page, Detail::Title, &str::to_owned).title);
            let date = post.date.map(|date| format!("{}: ", date.date())).unwrap_or_default();
            format!("- {date}[{title}](<{}>)", routes::relative(&own, &site.routes.markdown_url(*page)))
        });
        text.replacen(&list.mark, &Vec::from_iter(lines).join("\n"), 1)
    })
}

/// The feed with this index as Atom, for the file at `path`. Without the site's URL, its links are relative.
pub(super) fn atom(site: &Site, index: usize, path: &str) -> String {
    let (config, feed) = (&site.book.config, &site.feeds.all[index]);
    let place = |url: &str| config.absolute_url(url).unwrap_or_else(|| routes::relative(&routes::encode(path), url));
    let book = config.book.title.as_deref().unwrap_or_default();
    let id =
        |url: &str| config.absolute_url(url).unwrap_or_else(|| format!("urn:gresbook:{}:{url}", routes::encode(book)));
    let text = |text: &str| escape_html(&text.replace(|c: char| c.is_control() && !c.is_whitespace(), ""));
    let head = |title: &str, page: usize, updated: jiff::Timestamp| {
        let url = site.routes.pages[page].url();
        let (title, link, id) = (text(title), text(&place(&url)), text(&id(&url)));
        format!("<title>{title}</title>\n<link href=\"{link}\"/>\n<id>{id}</id>\n<updated>{updated}</updated>\n")
    };
    let mut posts = Vec::from_iter(feed.posts.iter().filter_map(|(page, post)| Some((post.updated?, *page, post))));
    posts.sort_by_key(|(updated, ..)| std::cmp::Reverse(*updated));
    let mut xml =
        String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">\n");
    let latest = posts.first().map_or(jiff::Timestamp::UNIX_EPOCH, |(updated, ..)| *updated);
    xml += &head(&format!("{} - {book}", site.title(feed.home)), feed.home, latest);
    xml += &format!(
        "<link rel=\"self\" href=\"{}\"/>\n<author><name>{}</name></author>\n",
        text(&place(&routes::encode(path))),
        text(book)
    );
    for (updated, page, post) in posts.into_iter().take(FEED_LENGTH) {
        let Excerpt { title, html, .. } = excerpt::of(site, page, Detail::Text, &place);
        xml.extend(["<entry>\n", &head(&title, page, updated)]);
        xml.extend(post.categories.iter().map(|name| format!("<category term=\"{}\"/>\n", text(name))));
        xml.extend(["<summary type=\"html\">", &text(&html), "</summary>\n</entry>\n"]);
    }
    xml + "</feed>\n"
}
