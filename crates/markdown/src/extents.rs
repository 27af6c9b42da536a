//! Finds, in the flat list of items, the whole block that stands before a given place.

use pulldown_cmark::Event;

use super::{Item, Node};

/// Raw elements that hold Markdown, and so come as several items.
const WRAPPERS: [&str; 2] = ["div", "figure"];

/// For each item, where the element that ends with it starts. An item that ends none, such as an opening one, has `None`.
pub(super) fn starts(items: &[Item<'_>]) -> Vec<Option<usize>> {
    let mut open: Vec<usize> = Vec::new();
    let is_raw = |index: &usize| matches!(items[*index].node, Node::Html(_));
    let start_of = |(index, item): (usize, &Item<'_>)| match &item.node {
        Node::Markdown(Event::Start(_)) | Node::Open(_) | Node::OpenTabs => {
            open.push(index);
            None
        }
        Node::Markdown(Event::End(_)) | Node::Close(_) | Node::CloseTabs => {
            std::iter::from_fn(|| open.pop()).find(|start| !is_raw(start))
        }
        Node::Html(html) => match depth_gained(html.text()) {
            0 => Some(index),
            gained @ 1.. => {
                open.extend(std::iter::repeat_n(index, gained.unsigned_abs()));
                None
            }
            lost => (lost..0).map(|_| open.pop_if(|start| is_raw(start))).last().flatten(),
        },
        Node::Body(_) => None,
        _ => Some(index),
    };
    items.iter().enumerate().map(start_of).collect()
}

fn depth_gained(html: &str) -> isize {
    let is_wrapper = |tag: &str| {
        WRAPPERS.iter().any(|name| tag.strip_prefix(name).is_some_and(|rest| rest.starts_with([' ', '>', '\n'])))
    };
    let step =
        |tag: &str| tag.strip_prefix('/').map_or(isize::from(is_wrapper(tag)), |tag| -isize::from(is_wrapper(tag)));
    html.split('<').skip(1).map(step).sum()
}
