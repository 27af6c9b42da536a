//! The parts of a page that may claim something, as plain values that a page keeps.

use std::ops::Range;
use std::sync::Arc;

use base::mapped::Mapped;
use markdown::Marks;

use super::lexicon::NameKind;
use crate::example::Clue;

/// What stands on each side of code in a passage's text.
pub(super) const CODE: char = '\u{1}';
/// What stands on each side of emphasised words.
pub(super) const EMPHASIS: char = '\u{2}';

/// A paragraph, a heading, a table or a pasted listing, with what stands round it.
#[derive(Debug, Clone)]
pub struct Passage {
    /// Its words without markup. A line ends at a `<br>`.
    pub(super) text: Mapped,
    pub(super) shape: Shape,
    /// The words that lead up to it: the paragraph before a list or a table, or the item that holds a list.
    pub(super) lead: Option<Arc<str>>,
    /// The titles and headings above it, the nearest first, and any name for its cluster.
    pub(super) clues: Vec<Clue>,
    /// The marks of the blocks round it.
    pub(super) marks: Marks,
    /// Whether it is in a tab for a cluster or a partition that the database lacks, beside tabs for some that it has.
    pub(super) strange_tab: Option<NameKind>,
}

#[derive(Debug, Clone)]
pub(super) enum Shape {
    Paragraph,
    /// The text of a list's item.
    Item,
    /// A heading, or the title of a tab or a note.
    Heading,
    Table(Grid),
    /// The output of one of Slurm's commands, under headings that say what its fields mean.
    Listing(Grid),
    /// A line of options, as a table of defaults, which it is if its lead says so.
    Options(Grid),
    /// The titles of a run of tabs, as a column of partitions, which they may be.
    Tabs(Grid),
    /// The output of `module avail`.
    Modules,
}

/// Rows of cells, each a range of the text. The first row is the header.
pub(super) type Grid = Vec<Vec<Range<usize>>>;

impl Passage {
    pub(super) fn titles(&self) -> impl Iterator<Item = &str> {
        self.clues.iter().filter_map(|clue| if let Clue::Title(title) = clue { Some(&**title) } else { None })
    }
}
