//! Lists of the published pages by the `tags` in their front matter.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base::files;
use base::text::escape_html;
use markdown::{SlugStyle, Slugs};

use crate::Site;
use crate::news::texts;
use crate::page::TagList;
use crate::routes;

pub(super) fn fill_in(site: &Site, index: usize, html: &mut Cow<'_, str>) {
    for list in &site.pages[index].tag_lists {
        *html = html.replacen(TagList::MARK, &listed(site, index, list), 1).into();
    }
}

fn listed(site: &Site, index: usize, list: &TagList) -> String {
    let here = &site.routes.pages[index];
    let mut by_tag = BTreeMap::<String, Vec<(String, String)>>::new();
    for (number, (page, route)) in site.pages.iter().zip(&site.routes.pages).enumerate() {
        let tags = texts(page.front_matter.tree.as_ref().and_then(|tree| tree.get("tags")));
        let is_outside = list.is_scoped && !files::is_below(&route.source, files::parent(&here.source));
        if is_outside || tags.iter().any(|tag| list.exclude.contains(tag)) {
            continue;
        }
        for tag in tags.into_iter().filter(|tag| list.include.is_empty() || list.include.contains(tag)) {
            by_tag.entry(tag).or_default().push((site.title(number), routes::relative(&here.url(), &route.url())));
        }
    }
    let mut html = String::new();
    for (tag, mut links) in by_tag {
        let id = markdown::slug(&tag, Slugs { style: SlugStyle::Literal { lower: true }, separator: '-' });
        html += &format!("<h2 id=\"tag:{id}\">{}</h2>\n<ul>\n", escape_html(&tag));
        links.sort();
        html.extend(
            links
                .iter()
                .map(|(title, url)| format!("<li><a href=\"{}\">{}</a></li>\n", escape_html(url), escape_html(title))),
        );
        html += "</ul>\n";
    }
    html
}
