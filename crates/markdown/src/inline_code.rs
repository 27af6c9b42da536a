//! `` `#!python print(1)` `` is inline code in that language.

use pulldown_cmark::Event;

use super::{Item, Node};

/// Moves each label out of the code, and into the class by which a block of that language is known.
pub(super) fn take_labels(items: &mut [Item<'_>]) {
    for item in items {
        if let Node::Markdown(Event::Code(code)) = &mut item.node
            && let Some((language, rest)) = split(code)
        {
            item.attributes.get_or_insert_default().set("class", &format!("language-{language}"));
            *code = rest.to_owned().into();
        }
    }
}

/// `#!/bin/bash -l` has no label.
fn split(code: &str) -> Option<(&str, &str)> {
    let (language, rest) = code.strip_prefix("#!").or_else(|| code.strip_prefix(":::"))?.split_once(' ')?;
    let is_label = language.starts_with(|c: char| c.is_ascii_alphabetic())
        && language.chars().all(|c| c.is_ascii_alphanumeric() || "_#.+-".contains(c));
    (is_label && !rest.trim().is_empty()).then(|| (language, rest.trim_start()))
}
