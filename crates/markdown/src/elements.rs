//! Keeps a page's raw HTML well formed, so that a slip in it reaches neither the blocks round it nor the layout.

use base::mapped::Mapped;
use pulldown_cmark::{Event, Tag as Markdown, TagEnd};
use rustc_hash::FxHashMap;

use super::tags::Tag;
use super::{Item, Node, html};

/// Before a tag or a fence, this keeps CommonMark from starting a block. It means nothing there, and is dropped.
pub(crate) const TEXT_MARKER: &str = "<wbr>";

/// Browsers close these by themselves.
const SELF_CLOSING: [&str; 14] =
    ["body", "colgroup", "dd", "dt", "head", "html", "li", "p", "tbody", "td", "tfoot", "th", "thead", "tr"];
/// Left open, these go on styling all that follows.
const STYLES: [&str; 13] = ["a", "b", "big", "code", "em", "font", "i", "pre", "s", "small", "strong", "tt", "u"];
/// Left open, these hide all that follows. In a guide they are then placeholders, as in `sbatch <script>`.
const HIDING: [&str; 7] = ["iframe", "script", "select", "style", "template", "textarea", "title"];
/// Elements that are never closed pile up; past this depth they are not followed.
const MAX_DEPTH: usize = 100;

/// The page or a container, and the elements that are open in it.
#[derive(Default)]
struct Scope {
    open: Vec<String>,
    /// Closing tags that stood inside it, for elements that were opened before it.
    deferred: Vec<String>,
}

struct Mender {
    scopes: Vec<Scope>,
    /// For each of [`HIDING`], the last item that closes it.
    last_closers: FxHashMap<String, usize>,
}

pub(super) fn mend<'a>(items: Vec<Item<'a>>, text: &Mapped) -> Vec<Item<'a>> {
    let mut mender = Mender { scopes: vec![Scope::default()], last_closers: last_closers(&items) };
    let generated = |html: String, at: usize| {
        let span = text.span(at..at);
        (!html.is_empty()).then(|| Item::new(Node::Html(Box::new(Mapped::generated(html, span))), at..at))
    };
    let mut out: Vec<Item<'a>> = Vec::with_capacity(items.len());
    let mut is_unwrapped = false;
    let mut items = items.into_iter().enumerate().peekable();
    while let Some((index, mut item)) = items.next() {
        let end = item.range.end;
        match &mut item.node {
            Node::Html(html) if html.text() == TEXT_MARKER && starts_block(out.last()) => {
                // A block cannot stand in a paragraph.
                let is_block = items.peek().is_some_and(|(_, next)| is_block_tag(next));
                let is_paragraph =
                    |item: &mut Item<'_>| matches!(item.node, Node::Markdown(Event::Start(Markdown::Paragraph)));
                is_unwrapped = is_block && out.pop_if(is_paragraph).is_some();
                continue;
            }
            Node::Markdown(Event::End(TagEnd::Paragraph)) if std::mem::take(&mut is_unwrapped) => {
                item.node = Node::Markdown(Event::SoftBreak);
            }
            Node::Html(html) => mender.follow(html, index),
            Node::Open(_) => mender.scopes.push(Scope::default()),
            Node::Close(_) => {
                let Scope { open, deferred } = mender.scopes.pop().unwrap_or_default();
                out.extend(generated(closers(open), end));
                out.push(item);
                out.extend(generated(deferred.iter().map(|name| mender.close(name).0).collect(), end));
                continue;
            }
            _ => {}
        }
        out.push(item);
    }
    out.extend(mender.scopes.pop().and_then(|page| generated(closers(page.open), text.text().len())));
    out
}

impl Mender {
    fn follow(&mut self, html: &mut Mapped, index: usize) {
        let (mut mended, mut copied) = (Mapped::empty(html.span(0..0)), 0);
        for (at, tag) in self.tags(html.text(), index) {
            let name = tag.name();
            let is_followed = (tag.is_block() || STYLES.contains(&&*name)) && !SELF_CLOSING.contains(&&*name);
            let change = if self.hides(&tag, index) {
                Some((0..1, "&lt;".to_owned()))
            } else if tag.is_closer() {
                let (closers, is_plain) = if is_followed { self.close(&name) } else { (String::new(), true) };
                (!is_plain && tag.is_block()).then_some((0..tag.text.len(), closers))
            } else {
                let opens = is_followed && (tag.opens_block() || !tag.is_block());
                let scope = self.scopes.last_mut().filter(|scope| opens && scope.open.len() < MAX_DEPTH);
                scope.into_iter().for_each(|scope| scope.open.push(name.clone()));
                tag.markdown_attribute().map(|(range, _)| (range, String::new()))
            };
            if let Some((range, replacement)) = change {
                mended.push_slice(html, copied..at + range.start);
                mended.push_generated(&replacement, &html.span(at + range.start..at + range.end));
                copied = at + range.end;
            }
        }
        if copied > 0 {
            mended.push_slice(html, copied..html.text().len());
            *html = mended;
        }
    }

    /// The tags that a browser will see, once those that would hide the rest are text.
    fn tags<'h>(&self, html: &'h str, index: usize) -> Vec<(usize, Tag<'h>)> {
        let (mut found, mut start) = (Vec::new(), 0);
        'again: loop {
            for range in html::tags(&html[start..]) {
                let at = start + range.start;
                let Some(tag) = Tag::read(&html[at..start + range.end]) else { continue };
                found.push((at, tag));
                if self.hides(&tag, index) && found.len() < MAX_DEPTH {
                    start += range.end;
                    continue 'again;
                }
            }
            return found;
        }
    }

    fn hides(&self, tag: &Tag<'_>, index: usize) -> bool {
        let name = tag.name();
        !tag.is_closer() && HIDING.contains(&&*name) && self.last_closers.get(&name).is_none_or(|last| *last < index)
    }

    /// The closing tags to write in place of this one, and whether that is just itself.
    fn close(&mut self, name: &str) -> (String, bool) {
        let Some((scope, outer)) = self.scopes.split_last_mut() else { return (String::new(), true) };
        let Some(depth) = scope.open.iter().rposition(|open| open == name) else {
            if outer.iter().any(|scope| scope.open.iter().any(|open| open == name)) {
                scope.deferred.push(name.to_owned());
            }
            return (String::new(), false);
        };
        let closed = scope.open.split_off(depth);
        let is_plain = closed.len() == 1;
        (closers(closed), is_plain)
    }
}

fn last_closers(items: &[Item<'_>]) -> FxHashMap<String, usize> {
    let mut last = FxHashMap::default();
    for (index, item) in items.iter().enumerate() {
        let Node::Html(html) = &item.node else { continue };
        let names = Tag::all_in(html.text()).filter(|(_, tag)| tag.is_closer()).map(|(_, tag)| tag.name());
        last.extend(names.filter(|name| HIDING.contains(&name.as_str())).map(|name| (name, index)));
    }
    last
}

fn closers(open: Vec<String>) -> String {
    open.iter().rev().map(|name| format!("</{name}>")).collect()
}

fn starts_block(before: Option<&Item<'_>>) -> bool {
    !before.is_some_and(|item| matches!(item.node, Node::Markdown(Event::Text(_) | Event::Code(_))))
}

fn is_block_tag(item: &Item<'_>) -> bool {
    matches!(&item.node, Node::Html(html) if super::tags::starts_block(html.text()))
}
