//! What changes only how a page looks, with a file for each feature.
//!
//! It comes after the checks, which read the text as its author wrote it.

mod abbreviations;
mod annotated;
mod emoji;
mod footnotes;
mod icons;
mod keys;
mod latex;
mod lines;
mod maths;
mod pairs;
mod prose;
mod symbols;
mod titles;

use base::diagnostic::Diagnostic;
use base::text::has;
use pulldown_cmark::{Event, Tag, TagEnd};
use rustc_hash::FxHashMap;

pub use self::abbreviations::Abbreviations;
pub(super) use self::icons::{as_slugged, without_codes};
pub use self::lines::Lines;
pub use self::symbols::Symbols;
use super::{Addresses, Dialect, Document, Flavour, Heading, Item, Node, plain_text};

/// Which of Material's extras a book has. The default is gresbook's own.
#[derive(Debug, Clone)]
pub struct Extras {
    /// Whether `==text==` is highlighted.
    pub highlights: bool,
    /// Whether `^^text^^` is underlined, and `^text^` raised.
    pub carets: bool,
    /// Whether `~text~` is lowered.
    pub tildes: bool,
    /// Whether `#!python` at the start of inline code is its language.
    pub code_labels: bool,
    /// Whether a code block has line numbers unless it says otherwise.
    pub line_numbers: bool,
    /// The language of a code block that names none.
    pub default_language: String,
    /// Whether every line of a paragraph ends where it does in the source.
    pub keeps_line_ends: bool,
    /// Which bare addresses are links, and how they are shown.
    pub addresses: Addresses,
    /// If code is titled with its language, the book's own words for the languages' names.
    pub language_titles: Option<FxHashMap<String, String>>,
    /// What is typed in ASCII and shown as a symbol.
    pub symbols: Symbols,
    /// The book's own icons: each name's SVG.
    pub icons: FxHashMap<String, String>,
}

impl Default for Extras {
    fn default() -> Self {
        Self {
            highlights: true,
            carets: true,
            tildes: true,
            code_labels: true,
            line_numbers: false,
            default_language: String::new(),
            keeps_line_ends: false,
            addresses: Addresses::default(),
            language_titles: None,
            symbols: Symbols::default(),
            icons: FxHashMap::default(),
        }
    }
}

/// Decorates a page. Of two meanings for one abbreviation, the earlier list's wins.
pub fn decorate(
    document: &mut Document<'_>,
    dialect: &Dialect,
    abbreviations: [&Abbreviations; 2],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (text, extras) = (document.text, &dialect.extras);
    let source = text.text();
    let items = &mut document.items;
    let undecorated = items.len();
    lines::read(items, extras.line_numbers, diagnostics);
    for item in items.iter_mut().filter(|_| extras.keeps_line_ends || !extras.default_language.is_empty()) {
        match &mut item.node {
            Node::Code(block) if block.language.is_empty() => block.language.clone_from(&extras.default_language),
            Node::Markdown(end @ Event::SoftBreak) if extras.keeps_line_ends => *end = Event::HardBreak,
            _ => {}
        }
    }
    if let Some(renamed) = &extras.language_titles {
        titles::name_languages(items, renamed);
    }
    icons::replace(items, text, &extras.icons, diagnostics);
    if has(source, "++") {
        prose::rewrite(items, keys::find);
    }
    pairs::replace(items, source, extras, dialect.flavour == Flavour::PythonMarkdown);
    if has(source, "annotate") {
        annotated::mark(items);
    }
    extras.symbols.replace(items);
    if has(source, "[^") || has(source, footnotes::MARKER) {
        footnotes::gather(items);
    }
    if items.len() != undecorated {
        document.headings = headings(items);
    }
    // After the headings are read, so that the contents show a formula as its LaTeX.
    maths::typeset(items, text, diagnostics);
    abbreviations::explain(document, abbreviations, diagnostics);
}

/// The headings as readers now meet them.
fn headings(items: &[Item<'_>]) -> Vec<Heading> {
    let heading = |(index, item): (usize, &Item<'_>)| {
        let Node::Markdown(Event::Start(Tag::Heading { level, .. })) = item.node else { return None };
        let is_inside = |item: &&Item<'_>| !matches!(item.node, Node::Markdown(Event::End(TagEnd::Heading(_))));
        let text = plain_text(items[index..].iter().take_while(is_inside));
        Some(Heading { level: level as u8, id: item.attributes.as_ref()?.get("id")?.to_owned(), text })
    };
    items.iter().enumerate().filter_map(heading).collect()
}
