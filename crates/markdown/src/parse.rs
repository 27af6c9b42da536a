//! The passes that turn text into nodes, in order.

use base::diagnostic::Diagnostic;
use base::text::has;

use super::{
    Dialect, Document, Flavour, Item, Node, Prepared, attach, autolink, blocks, captions, code_labels, contents,
    elements, headings, lints,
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
    let addresses = dialect.extras.addresses;
    if has(text.text(), "://") || has(text.text(), "www.") || (addresses.links_mail && has(text.text(), "@")) {
        items = autolink::link_bare_addresses(items, addresses);
    }
    if dialect.extras.code_labels && (has(text.text(), "`#!") || has(text.text(), "`:::")) {
        code_labels::take_from_inline(&mut items);
    }
    if dialect.python.labels_indented_code {
        code_labels::take_from_indented(&mut items, diagnostics);
    }
    if has(text.text(), captions::OPENER) {
        items = captions::wrap(items);
    }
    let headings = headings::name(&mut items, dialect);
    let marker = &dialect.python.contents.marker;
    if dialect.flavour == Flavour::PythonMarkdown && !marker.is_empty() && has(text.text(), marker) {
        items = contents::insert(items, &headings, &dialect.python.contents, text);
    }
    Document { text, items, headings }
}

/// Reads blocks alone, for the expand phase to find code in text that still has its tags.
pub fn skim<'a>(prepared: &'a Prepared<'a>) -> Vec<Item<'a>> {
    blocks::read(prepared, &[], &Dialect::default(), &mut Vec::new())
}
