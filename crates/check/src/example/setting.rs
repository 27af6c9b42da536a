//! Gathers the words round an example, for `wording` to read.

use markdown::{Document, Item, Node};
use pulldown_cmark::{Event, Tag, TagEnd};
use slurm::{is_directive, is_foreign_directive};

use super::wording::{Setting, WrittenFor, speaks_of_failure};
use super::{Clue, Example};

/// The types of note that warn.
const WARNINGS: &[&str] = &["warning", "caution", "attention", "danger", "error", "failure", "fail", "bug"];
/// The most lines of a block that only illustrates a warning.
const SHORT: usize = 2;
/// The most blocks in a row that share their paragraphs.
const LONGEST_RUN: usize = 8;

/// The words round the example that is a page's item of this index.
pub(super) fn of_block<'a>(
    document: &'a Document<'_>,
    index: usize,
    example: &'a Example,
    notes: &Notes,
) -> Setting<'a> {
    let is_block = |item: &&Item| matches!(item.node, Node::Code(_));
    let (earlier, later) = (document.items[..index].iter().rev(), document.items[index + 1..].iter());
    let blocks_before = earlier.clone().take(LONGEST_RUN).take_while(is_block).count();
    let blocks_after = later.clone().take(LONGEST_RUN).take_while(is_block).count();
    let source = document.text.text();
    Setting {
        title: titles(example).next().unwrap_or_default(),
        before: nearest_text(earlier.skip(blocks_before), source),
        after: nearest_text(later.skip(blocks_after), source),
        is_first: blocks_before == 0,
        is_in_warning: notes.0.last() == Some(&Note::OfFailure) && example.text.text().trim().lines().count() <= SHORT,
    }
}

/// The titles and headings that an example stands under, the nearest first.
fn titles(example: &Example) -> impl Iterator<Item = &str> {
    example.clues.iter().filter_map(|clue| if let Clue::Title(title) = clue { Some(&**title) } else { None })
}

/// A script that is to be tested or has Slurm's directives too goes to `sbatch`, whatever is said of it.
pub(super) fn written_for(example: &Example, setting: &Setting) -> WrittenFor {
    let text = example.text.text();
    let is_for_sbatch = || example.is_test() || (text.starts_with("#!") && text.lines().any(is_directive));
    match text.lines().any(is_foreign_directive) && !is_for_sbatch() {
        true => WrittenFor::by(std::iter::once(setting.before).chain(titles(example))),
        false => WrittenFor::Slurm,
    }
}

/// The source of the paragraph that some items start with, or of the text of a tight list's item.
fn nearest_text<'a, 'i>(mut items: impl Iterator<Item = &'i Item<'i>> + Clone, source: &'a str) -> &'a str {
    let is_inline = |item: &&Item| match &item.node {
        Node::Markdown(Event::Start(tag)) => markdown::is_inline(tag.to_end()),
        Node::Markdown(Event::End(tag)) => markdown::is_inline(*tag),
        node => matches!(node, Node::Markdown(_)),
    };
    let is_paragraph =
        |item: &Item| matches!(item.node, Node::Markdown(Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph)));
    if items.clone().next().is_some_and(is_paragraph) {
        items.next();
    }
    let ranges = items.take_while(is_inline).map(|item| item.range.clone());
    let whole = ranges.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end));
    whole.and_then(|range| source.get(range)).unwrap_or_default()
}

/// The notes and tabs that the walk is in, the innermost last.
#[derive(Default)]
pub(super) struct Notes(Vec<Note>);

#[derive(Clone, Copy, PartialEq)]
enum Note {
    Other,
    Warning,
    /// A warning whose words so far speak of a failure.
    OfFailure,
}

impl Notes {
    pub(super) fn advance(&mut self, item: &Item<'_>) {
        match (&item.node, self.0.last_mut()) {
            (Node::Open(container), _) => {
                let warns = container.classes.first().is_some_and(|class| WARNINGS.contains(&&**class));
                self.0.push(if warns { Note::Warning } else { Note::Other });
            }
            (Node::Close(_), _) => _ = self.0.pop(),
            (Node::Markdown(Event::Text(text)), Some(note @ Note::Warning)) if speaks_of_failure(text) => {
                *note = Note::OfFailure;
            }
            _ => {}
        }
    }
}

/// The table that the walk is in, if any.
#[derive(Default)]
pub(super) struct Table<'a> {
    header: Vec<&'a str>,
    /// How many cells of the present row have begun.
    cells: usize,
    is_in_header: bool,
}

impl<'a> Table<'a> {
    pub(super) fn advance(&mut self, item: &Item<'_>, source: &'a str) {
        match &item.node {
            Node::Markdown(Event::Start(Tag::TableHead)) => self.is_in_header = true,
            Node::Markdown(Event::Start(Tag::TableRow)) => (self.is_in_header, self.cells) = (false, 0),
            Node::Markdown(Event::Start(Tag::TableCell)) => {
                self.cells += 1;
                self.header.extend(source.get(item.range.clone()).filter(|_| self.is_in_header));
            }
            Node::Markdown(Event::End(TagEnd::Table)) => *self = Self::default(),
            _ => {}
        }
    }

    /// The header's cells, and the present column.
    pub(super) fn place(&self) -> Option<(&[&'a str], usize)> {
        Some((&self.header, self.cells.checked_sub(1)?))
    }
}
