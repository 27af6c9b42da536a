//! The passes that turn text into nodes, in order.

use base::diagnostic::Diagnostic;
use base::text::has;

use super::{
    Dialect, Document, Flavour, Item, Node, Prepared, attach, autolink, blocks, captions, contents, elements, headings,
    inline_code, lints,
};

/// Parses a page. `directives` holds the offset of each directive's marker, in rising order.
pub fn parse<'a>(
    prepared: &'a Prepared<'a>,
    directives: &[usize],
    dialect: &Dialect,
    diagnostics: &mut Vec<Diagnostic>,
) -> Document<'a> {
    let text = prepared.text();
    let mut items = blocks::read(prepared, directives, dialect, diagnostics);
    if items.iter().any(|item| matches!(item.node, Node::Html(_))) {
        items = elements::mend(items, text);
    }
    lints::check(&items, text, dialect.flavour, diagnostics);
    if has(text.text(), "{") {
        items = attach::attributes(items, text.text(), dialect.flavour);
    }
    if has(text.text(), "://") || has(text.text(), "www.") {
        items = autolink::link_bare_addresses(items);
    }
    if dialect.extras.code_labels && (has(text.text(), "`#!") || has(text.text(), "`:::")) {
        inline_code::take_labels(&mut items);
    }
    if has(text.text(), captions::OPENER) {
        items = captions::wrap(items);
    }
    let headings = headings::name(&mut items, dialect);
    if dialect.flavour == Flavour::PythonMarkdown && has(text.text(), contents::MARKER) {
        items = contents::insert(items, &headings, &dialect.python.contents, text);
    }
    Document { text, items, headings }
}

/// Reads blocks alone, for the expand phase to find code in text that still has its tags.
pub fn skim<'a>(prepared: &'a Prepared<'a>) -> Vec<Item<'a>> {
    blocks::read(prepared, &[], &Dialect::default(), &mut Vec::new())
}
