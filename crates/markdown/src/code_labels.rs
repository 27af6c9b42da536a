//! `` `#!python print(1)` `` is inline code in that language, and `:::python` labels indented code.

use base::diagnostic::Diagnostic;
use pulldown_cmark::Event;

use super::{Item, Marks, Node};

/// Moves each label out of the code, and into the class by which a block of that language is known.
pub(super) fn take_from_inline(items: &mut [Item<'_>]) {
    for item in items {
        if let Node::Markdown(Event::Code(code)) = &mut item.node
            && let Some((language, rest)) = split(code)
        {
            item.attributes.get_or_insert_default().set("class", &format!("language-{language}"));
            *code = rest.to_owned().into();
        }
    }
}

/// CodeHilite's first line holds what a fence's would: the language, and perhaps `hl_lines`.
pub(super) fn take_from_indented(items: &mut [Item<'_>], diagnostics: &mut Vec<Diagnostic>) {
    for item in items {
        if let Node::Code(block) = &mut item.node
            && !block.fenced
            && let Some((first, _)) = block.code.text().split_once('\n')
            && let Some(info) =
                first.strip_prefix("#!").or_else(|| Some(first.strip_prefix("::")?.trim_start_matches(':')))
            && is_label(info.split(' ').next().unwrap_or_default())
        {
            let (language, marks) =
                Marks::from_info(&block.code.slice(first.len() - info.len()..first.len()), diagnostics);
            block.code = block.code.slice(first.len() + 1..block.code.text().len());
            block.language = language;
            block.marks.extend(&marks);
        }
    }
}

fn split(code: &str) -> Option<(&str, &str)> {
    let (language, rest) = code.strip_prefix("#!").or_else(|| code.strip_prefix(":::"))?.split_once(' ')?;
    (is_label(language) && !rest.trim().is_empty()).then(|| (language, rest.trim_start()))
}

/// `#!/bin/bash -l` has no label.
fn is_label(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "_#.+-".contains(c))
}
