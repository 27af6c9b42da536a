//! Whole HTML files: a page inside the theme's layout, the 404 page and redirects.

use base::diagnostic::Diagnostic;
use base::history;
use tera::{Context, Value};

use super::{news, sidebar, tags};
use crate::Site;
use crate::links::ROOT;
use crate::navigation::Link;
use crate::routes::{self, has_scheme};
use crate::theme::{book_value, map};

/// It is part of the content, so that every theme shows it.
const DRAFT_NOTICE: &str = "<div class=\"admonition warning draft\">\n<p class=\"admonition-title\">Draft</p>\n\
    <p>Only the preview shows this page. It is not published.</p>\n</div>\n";

/// The page with this index, laid out by `page.html`.
pub(super) fn page(site: &Site, index: usize) -> Result<String, Diagnostic> {
    let (book, navigation) = (&site.book, &site.navigation);
    let (page, route) = (&site.pages[index], &site.routes.pages[index]);
    let entry = navigation.entry_of(index);
    let link = |index: usize| {
        let entry = &navigation.entries[index];
        let url = || if let Link::Page(page) = entry.link { Some(site.routes.pages[page].url()) } else { None };
        let value = || map([("title", entry.title.as_str().into()), ("url", url().into())]);
        site.entry_values[index].link.get_or_init(value).clone()
    };
    let link_to_page = |(page, _)| navigation.entry_of(page).map(link);
    let feed = news::feed_of(site, index);
    // A post or an archive that the navigation leaves out lies below the page that lists the news.
    let above = feed.filter(|_| entry.is_none()).and_then(|feed| navigation.entry_of(feed.home));
    let mut trail: Vec<Value> = navigation.trail(entry).skip(1).chain(navigation.trail(above)).map(link).collect();
    trail.reverse();
    let previous = entry.and_then(|entry| navigation.first_page((0..entry).rev()));
    let next = entry.and_then(|entry| navigation.first_page(entry + 1..navigation.entries.len()));
    let outline = page.headings.iter().filter(|heading| matches!(heading.level, 2 | 3) && !heading.text.is_empty());
    let outline = outline.filter(|_| !page.front_matter.hides("toc")).map(|heading| {
        map([
            ("level", heading.level.into()),
            ("id", heading.id.as_str().into()),
            ("title", heading.text.as_str().into()),
        ])
    });
    let changed = site.last_changed(index).map(|date| {
        let in_words = history::in_words(date).filter(|_| book.config.language().starts_with("en"));
        map([("date", date.into()), ("text", in_words.as_deref().unwrap_or(date).into())])
    });

    let (mut content, mut blocks) =
        (site.references.fill_in(&page.html, index, page, &site.routes), page.blocks.clone());
    news::fill_in(site, index, &mut content, &mut blocks)?;
    tags::fill_in(site, index, &mut content);
    let assets = |extension| {
        Value::from(blocks.iter().filter_map(|name| book.theme.assets.url(name, extension)).collect::<Vec<_>>())
    };
    let has_file = !book.conventions.news.made_pages.contains_key(&route.source);
    if site.publication.drafts.contains(&route.source) {
        content.to_mut().insert_str(0, DRAFT_NOTICE);
    }

    let mut context = shared_context(site, &routes::relative(&route.address, ""));
    context.insert_value("navigation", sidebar::items(site, entry));
    let page = map([
        ("title", site.title(index).into()),
        ("has_heading", page.headings.iter().any(|heading| heading.level == 1).into()),
        ("description", page.front_matter.description.clone().into()),
        ("meta", page.front_matter.tree.as_ref().map(|tree| tree.to_value()).into()),
        ("path", route.source.as_str().into()),
        ("url", route.url().into()),
        ("canonical_url", book.config.absolute_url(&route.url()).into()),
        ("markdown_url", site.routes.markdown_url(index).into()),
        ("edit_url", book.config.theme.edit_url_of(&routes::encode(&route.source)).filter(|_| has_file).into()),
        ("feed_url", feed.map(|feed| routes::encode(&feed.address)).into()),
        ("dateline", news::dateline(site, index)?.map(|html| Value::safe_string(&html)).into()),
        ("changed", changed.into()),
        ("content", Value::safe_string(&content)),
        ("styles", assets("css")),
        ("scripts", assets("js")),
        ("outline", outline.collect::<Vec<_>>().into()),
        ("trail", trail.into()),
        ("previous", previous.and_then(link_to_page).into()),
        ("next", next.and_then(link_to_page).into()),
    ]);
    context.insert_value("page", page);
    book.theme.render("page.html", &context)
}

/// What a server shows at an address that the site does not have.
pub(super) fn not_found(site: &Site) -> Result<String, Diagnostic> {
    let mut context = shared_context(site, &site.book.config.url_prefix());
    context.insert_value("stylesheet", Value::safe_string(&site.book.theme.assets.stylesheet()));
    site.book.theme.render("404.html", &context)
}

/// A file at the address `from` that sends readers on to `url`, which starts at the top of the site or with a scheme.
pub(super) fn redirect(site: &Site, from: &str, url: &str) -> Result<String, Diagnostic> {
    let mut context = Context::new();
    context.insert_value("book", book_value(&site.book.config));
    context.insert("url", &if has_scheme(url) { url.to_owned() } else { routes::relative(&routes::encode(from), url) });
    site.book.theme.render("redirect.html", &context)
}

/// `book`, `root` and `theme`.
fn shared_context(site: &Site, root: &str) -> Context {
    let (book, settings) = (&site.book, &site.book.config.theme);
    let html = |html: &Option<String>| Value::safe_string(&html.as_deref().unwrap_or_default().replace(ROOT, root));
    let icon = book.links.icon.clone().or_else(|| book.links.logo.clone());
    let notice = book.config.status.is_live().then(|| site.notice_script(root));
    let theme = map([
        ("stylesheet", book.theme.assets.url("theme", "css").into()),
        ("script", book.theme.assets.url("theme", "js").into()),
        ("logo", book.links.logo.clone().into()),
        ("icon", icon.or_else(|| book.theme.assets.url("icon", "svg")).into()),
        ("accent", settings.accent.map(|colour| colour.to_string()).into()),
        ("header", settings.header.map(|colour| colour.to_string()).into()),
        ("header_text", settings.header.map(|colour| colour.text_on_it().to_string()).into()),
        ("announcement", html(&book.links.announcement)),
        ("notice", Value::safe_string(&notice.unwrap_or_default())),
        ("head", html(&settings.head)),
        ("footer", html(&book.links.footer)),
        ("placeholders", settings.placeholder_words().join(" ").into()),
        ("material", book.config.material.as_ref().map(Value::from_serializable).into()),
        ("material_styles", book.theme.assets.url("material", "css").into()),
        ("material_script", book.theme.assets.url("material", "js").into()),
        ("search", settings.has_search().into()),
    ]);
    let mut context = Context::new();
    context.insert_value("book", book_value(&book.config));
    context.insert_value("root", root.into());
    context.insert_value("theme", theme);
    context
}
