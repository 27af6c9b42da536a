//! A post as a list or a feed shows it.

use base::text::escape_html;
use markdown::html;

use crate::Site;
use crate::news::Detail;
use crate::routes::{self, has_scheme};

pub(super) struct Excerpt {
    pub(super) title: String,
    pub(super) html: String,
    /// Whether the post has more to it.
    pub(super) is_cut: bool,
}

/// `place` turns a URL from the top of the site into one that holds where the excerpt is shown.
pub(super) fn of(site: &Site, index: usize, detail: Detail, place: &dyn Fn(&str) -> String) -> Excerpt {
    let page = &site.pages[index];
    // A post may start with a lesser heading, which is then its title.
    let opening = page.headings.first().filter(|heading| heading.level == 1 || page.title.is_none());
    let opening = opening.filter(|heading| page.html.trim_start().starts_with(&format!("<h{}", heading.level)));
    let start = opening
        .and_then(|heading| page.html.find(&format!("</h{}>", heading.level)))
        .map_or(0, |at| at + "</h1>".len());
    let title = page.title.clone().or(opening.map(|heading| heading.text.clone())).unwrap_or_else(|| site.title(index));
    let whole = &page.html[start..];
    let described = page.front_matter.description.as_ref().map(|text| format!("<p>{}</p>", escape_html(text)));
    let paragraph = || whole.find("<p>").and_then(|at| whole.get(at..at + whole[at..].find("</p>")? + "</p>".len()));
    let part = match (detail, page.summary_end) {
        (Detail::Title, _) => "",
        (_, Some(end)) => page.html.get(start..end).unwrap_or_default(),
        (Detail::Summary, None) => described.as_deref().or_else(paragraph).unwrap_or_default(),
        (Detail::Text, None) => whole,
    };
    let mut html =
        moved(&site.references.fill_in(part, index, page, &site.routes), &site.routes.pages[index].url(), place);
    // The list gives each title a heading of the second level.
    if html.contains("<h1") || html.contains("<h2") {
        for level in (1..6).rev() {
            let lower = (level + 1).max(3);
            html = html
                .replace(&format!("<h{level}"), &format!("<h{lower}"))
                .replace(&format!("</h{level}"), &format!("</h{lower}"));
        }
    }
    page.lists.iter().for_each(|list| html = html.replace(&list.mark, ""));
    html = html.replace(crate::page::TagList::MARK, "");
    Excerpt { title, is_cut: detail != Detail::Title && part.trim() != whole.trim(), html }
}

/// HTML of the page at `url`, for another page. Its links still hold, and its headings' ids cannot meet another post's.
fn moved(text: &str, url: &str, place: &dyn Fn(&str) -> String) -> String {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for html::Attribute { element, name, value, range } in html::attributes(text) {
        let is_link = matches!(name.as_str(), "href" | "src" | "poster" | "data-mermaid") && element != "use";
        let new = match name.as_str() {
            "id" if !matches!(element.as_str(), "symbol" | "svg") => format!("{url}{value}"),
            _ if is_link && !has_scheme(&value) && !value.starts_with('/') => place(&followed(url, &value)),
            _ => continue,
        };
        out.extend([&text[copied..range.start], &escape_html(&new)]);
        copied = range.end;
    }
    out + &text[copied..]
}

/// Where a relative link leads from the page at `url`, from the top of the site.
fn followed(url: &str, link: &str) -> String {
    let (path, rest) = link.split_at(link.find(['#', '?']).unwrap_or(link.len()));
    let folder = &url[..url.rfind('/').unwrap_or(0)];
    match base::files::join(folder, path) {
        _ if path.is_empty() => format!("{url}{rest}"),
        Some(target) if path.ends_with('/') && !target.is_empty() => format!("{target}/{rest}"),
        Some(target) => target + rest,
        None => routes::relative("", &format!("{folder}/{link}")),
    }
}
