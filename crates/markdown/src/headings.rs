//! Heading ids, as Python-Markdown gives them, so that links into a guide survive a move from MkDocs.

use pulldown_cmark::{Event, Tag, TagEnd};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::decorate::{as_slugged, without_codes};
use super::{ContainerKind, Dialect, Heading, Item, Node, SlugStyle, Slugs, TabIds};

/// Gives every heading an id that nothing else on the page has, and then tabs, if the dialect names them.
pub(super) fn name(items: &mut [Item<'_>], dialect: &Dialect) -> Vec<Heading> {
    let chosen = items.iter().filter_map(|item| item.attributes.as_ref()?.get("id"));
    let mut ids = Ids { taken: chosen.map(str::to_owned).collect(), next_suffix: FxHashMap::default() };
    let mut headings = Vec::new();
    for index in 0..items.len() {
        let Node::Markdown(Event::Start(Tag::Heading { level, .. })) = items[index].node else { continue };
        let is_end = |item: &&Item<'_>| matches!(item.node, Node::Markdown(Event::End(TagEnd::Heading(_))));
        let text = plain_text(items[index..].iter().take_while(|item| !is_end(item)));
        let own_id = || ids.unique(slug(as_slugged(&text, &dialect.extras.icons).trim(), dialect.slugs));
        let attributes = items[index].attributes.get_or_insert_default();
        let id = attributes.get("id").map_or_else(own_id, str::to_owned);
        let text = without_codes(&text, &dialect.extras.icons).trim().to_owned();
        attributes.set("id", &id);
        headings.push(Heading { level: level as u8, id, text });
    }
    if dialect.tab_ids != TabIds::None {
        name_tabs(items, &headings, dialect.tab_ids, &mut ids);
    }
    headings
}

fn name_tabs(items: &mut [Item<'_>], headings: &[Heading], style: TabIds, ids: &mut Ids) {
    let (mut sets, mut headings, mut heading) = (0, headings.iter(), None);
    // For each set that is open, its number and its count of tabs.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for index in 0..items.len() {
        match (&items[index].node, open.last_mut()) {
            (Node::Markdown(Event::Start(Tag::Heading { .. })), _) => heading = headings.next(),
            (Node::OpenTabs, _) => {
                sets += 1;
                open.push((sets, 0));
            }
            (Node::CloseTabs, _) => _ = open.pop(),
            (Node::Open(container), Some((set, tabs))) if container.kind == ContainerKind::Tab => {
                *tabs += 1;
                let id = if let TabIds::Titled { slugs, under_heading } = style {
                    let title =
                        plain_text(items[index..].iter().take_while(|item| !matches!(item.node, Node::Body(_))));
                    let above = heading.filter(|_| under_heading).map(|heading| slug(&heading.text, slugs) + "-");
                    ids.unique(above.unwrap_or_default() + &slug(&title, slugs))
                } else {
                    format!("__tabbed_{set}_{tabs}")
                };
                items[index].attributes.get_or_insert_default().set("id", &id);
            }
            _ => {}
        }
    }
}

/// The words of inline items, without markup or images.
pub fn plain_text<'i, 'a: 'i>(items: impl IntoIterator<Item = &'i Item<'a>>) -> String {
    let mut text = String::new();
    let mut images = 0;
    for item in items {
        match &item.node {
            Node::Markdown(Event::Start(Tag::Image { .. })) => images += 1,
            Node::Markdown(Event::End(TagEnd::Image)) => images -= 1,
            Node::Markdown(Event::Text(words)) if images == 0 => {
                text.push_str(&without_codes(words, &FxHashMap::default()))
            }
            Node::Markdown(Event::Code(words) | Event::InlineMath(words)) if images == 0 => text.push_str(words),
            Node::Markdown(Event::SoftBreak | Event::HardBreak) => text.push(' '),
            _ => {}
        }
    }
    text.trim().to_owned()
}

/// Letters, digits, `_` and `-` stay, spaces become separators, and the rest goes.
pub fn slug(text: &str, Slugs { style, separator }: Slugs) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || c.is_whitespace() || "_-".contains(*c);
    let kept: String = match style {
        _ if text.is_ascii() => text.chars().filter(is_kept).collect(),
        SlugStyle::Ascii => text.nfkd().filter(char::is_ascii).filter(is_kept).collect(),
        SlugStyle::Unicode | SlugStyle::Literal { .. } => text.nfc().filter(is_kept).collect(),
    };
    if let SlugStyle::Literal { lower } = style {
        return if lower { kept.to_lowercase() } else { kept }.replace(' ', &separator.to_string());
    }
    let mut slug = String::with_capacity(kept.len());
    for c in kept.trim().chars() {
        if c != separator && !c.is_whitespace() {
            slug.extend(c.to_lowercase());
        } else if !slug.ends_with(separator) {
            slug.push(separator);
        }
    }
    slug
}

struct Ids {
    taken: FxHashSet<String>,
    /// Where counting resumes for each repeated id, so that a thousand like headings do not cost a million tries.
    next_suffix: FxHashMap<String, u64>,
}

impl Ids {
    /// `a`, then `a_1`, `a_2`; an id that already ends in a number counts on from it.
    fn unique(&mut self, id: String) -> String {
        if !id.is_empty() && self.taken.insert(id.clone()) {
            return id;
        }
        let numbered = id.rsplit_once('_').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
        let (stem, number) = numbered.unwrap_or((&id, 0));
        let suffix = self.next_suffix.entry(id.clone()).or_insert(number.into());
        loop {
            *suffix += 1;
            let candidate = format!("{stem}_{suffix}");
            if self.taken.insert(candidate.clone()) {
                return candidate;
            }
        }
    }
}
