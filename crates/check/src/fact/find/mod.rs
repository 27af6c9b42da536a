//! Walks a resolved page, and keeps the passages that may hold a claim.

mod grid;
mod sieve;
mod words;

use std::ops::Range;
use std::sync::Arc;

use base::mapped::Mapped;
use base::source::Span;
use markdown::html::{self, Piece};
use markdown::{ContainerKind, Document, Item, Marks, Node, is_inline};
use pulldown_cmark::{Event, Tag, TagEnd};

use self::grid::OpenTable;
use self::sieve::may_claim;
use self::words::{push_piece, push_words, words_of};
use super::lexicon::{Lexicon, NameKind};
use super::listing;
use super::passage::{Passage, Shape};
use crate::example::Surroundings;

/// A shorter end after a full stop may follow an abbreviation, such as "e.g.".
const SHORTEST_LEAD: usize = 30;
/// More columns or rows than any cell spans.
const WIDEST_SPAN: usize = 64;

pub(super) fn passages(document: &Document<'_>, cluster: Option<&(String, Span)>, lexicon: &Lexicon) -> Vec<Passage> {
    let surroundings = Surroundings::new(cluster);
    let mut walk = Walk {
        document,
        lexicon,
        surroundings,
        found: Vec::new(),
        table: None,
        last: None,
        lists: Vec::new(),
        tabs: Vec::new(),
    };
    let mut run_start = 0;
    for (index, item) in document.items.iter().enumerate() {
        if is_words(item) {
            continue;
        }
        walk.words(run_start..index);
        run_start = index + 1;
        walk.surroundings.advance(&document.items[index..]);
        walk.block(&document.items[index..]);
    }
    walk.found
}

/// Whether an item is part of a run of text.
fn is_words(item: &Item<'_>) -> bool {
    match &item.node {
        Node::Markdown(Event::Start(tag)) => is_inline(tag.to_end()),
        Node::Markdown(Event::End(tag)) => is_inline(*tag),
        Node::Markdown(event) => !matches!(event, Event::Rule),
        Node::Html(markup) => !markup.text().ends_with('\n'),
        _ => false,
    }
}

struct Walk<'a> {
    document: &'a Document<'a>,
    lexicon: &'a Lexicon,
    surroundings: Surroundings,
    found: Vec<Passage>,
    table: Option<OpenTable>,
    /// The last run of text, if nothing but the start of a list or a table has come since.
    last: Option<Lead>,
    /// What leads up to each list that is open.
    lists: Vec<Option<Lead>>,
    /// For each run of tabs that is open, what each tab that is left is for, if the database lacks it. The present one is last.
    tabs: Vec<Vec<Option<NameKind>>>,
}

/// A run of items, and its words once they are needed.
#[derive(Clone)]
struct Lead(Range<usize>, Option<Arc<str>>);

impl Walk<'_> {
    fn words(&mut self, run: Range<usize>) {
        let items = &self.document.items[run.clone()];
        if let Some(table) = &mut self.table {
            return push_words(&mut table.text, items, self.document.text);
        }
        if items.is_empty() {
            return;
        }
        let shape = match run.start.checked_sub(1).map(|before| &self.document.items[before].node) {
            Some(Node::Markdown(Event::Start(Tag::Heading { .. })) | Node::Open(_)) => Shape::Heading,
            _ if self.lists.is_empty() => Shape::Paragraph,
            _ => Shape::Item,
        };
        self.last = (!matches!(shape, Shape::Heading)).then_some(Lead(run, None));
        if may_claim(items, self.lexicon) {
            let lead = self.lists.last_mut().and_then(|lead| Some(lead.as_mut()?.words(self.document)));
            self.keep(words_of(items, self.document.text), shape, lead, &Marks::default());
        }
    }

    /// Takes the first of `items`, which are all that the page has left.
    fn block(&mut self, items: &[Item<'_>]) {
        let item = &items[0];
        match &item.node {
            Node::OpenTabs => self.open_tabs(items),
            Node::Close(ContainerKind::Tab) => self.tabs.last_mut().into_iter().for_each(|tabs| _ = tabs.pop()),
            Node::CloseTabs => _ = self.tabs.pop(),
            // MyST writes a table as a list of lists.
            Node::Markdown(Event::Start(Tag::List(_))) if self.table.is_none() && starts_list_of_lists(items) => {
                self.open_table(item);
                self.with_table(|table| table.depth = 1);
            }
            Node::Markdown(event) if self.table.as_ref().is_some_and(|table| table.depth > 0) => {
                self.follow_list(event)
            }
            Node::Markdown(Event::Start(Tag::List(_))) => self.lists.push(self.last.take()),
            Node::Markdown(Event::End(TagEnd::List(_))) => (_, self.last) = (self.lists.pop(), None),
            Node::Markdown(Event::Start(Tag::Table(_))) => self.open_table(item),
            Node::Markdown(Event::End(TagEnd::Table)) => self.close_table(),
            Node::Markdown(Event::Start(Tag::TableHead | Tag::TableRow)) => self.with_table(OpenTable::start_row),
            Node::Markdown(Event::Start(Tag::TableCell)) => self.with_table(|table| table.start_cell(1, 1)),
            Node::Html(markup) => self.html(item, markup),
            Node::Code(block) if !block.is_generated => {
                for (text, shape) in listing::read(&block.code) {
                    let lead = self.last.as_mut().map(|lead| lead.words(self.document));
                    self.keep(text, shape, lead, &block.marks);
                }
            }
            _ => {}
        }
    }

    fn open_tabs(&mut self, items: &[Item<'_>]) {
        let titles = Vec::from_iter(tab_titles(items).map(|title| words_of(title, self.document.text)));
        let names = |title: &Mapped, kind| self.lexicon.has_name(title.text(), kind);
        let share = |kind| titles.iter().filter(|title| names(title, kind)).count() * 2;
        let kind = [NameKind::Cluster, NameKind::Partition].into_iter().find(|kind| share(*kind) >= titles.len());
        // "Eagle" may be another machine, where "All clusters" is not.
        let stranger = |title: &Mapped| kind.filter(|kind| !names(title, *kind) && !title.text().contains(' '));
        if kind == Some(NameKind::Partition) && share(NameKind::Partition) > titles.len() {
            let (text, grid) = listing::of_partitions(&titles);
            self.keep(text, Shape::Tabs(grid), None, &Marks::default());
        }
        self.tabs.push(titles.iter().rev().map(stranger).collect());
    }

    fn html(&mut self, item: &Item<'_>, markup: &Mapped) {
        if self.table.is_none() && !markup.text().contains("<table") {
            return self.html_paragraphs(markup);
        }
        for (piece, range) in html::pieces(markup.text()) {
            match &piece {
                Piece::Start(name, _) if name == "table" => self.open_table(item),
                Piece::End(name) if name == "table" => self.close_table(),
                Piece::Start(name, _) if name == "tr" => self.with_table(OpenTable::start_row),
                Piece::Start(name, attributes) if name == "td" || name == "th" => {
                    let span = |wanted: &str| {
                        let value = attributes
                            .iter()
                            .find(|(name, _)| name == wanted)
                            .and_then(|(_, value)| value.parse().ok());
                        value.unwrap_or(1).clamp(1, WIDEST_SPAN)
                    };
                    self.with_table(|table| table.start_cell(span("colspan"), span("rowspan")));
                }
                _ => self.with_table(|table| push_piece(&mut table.text, &piece, markup, range)),
            }
        }
    }

    fn html_paragraphs(&mut self, markup: &Mapped) {
        let mut open = None;
        for (piece, range) in html::pieces(markup.text()) {
            match &piece {
                Piece::Start(name, _) if name == "p" => open = Some(Mapped::empty(markup.span(range))),
                Piece::End(name) if name == "p" => {
                    if let Some(text) = open.take().filter(|text| sieve::has_digit(text.text())) {
                        self.keep(text, Shape::Paragraph, None, &Marks::default());
                    }
                }
                _ => open.iter_mut().for_each(|text| push_piece(text, &piece, markup, range.clone())),
            }
        }
    }

    fn follow_list(&mut self, event: &Event) {
        if self.table.as_mut().is_some_and(|table| !table.follow_list(event)) {
            self.close_table();
        }
    }

    fn with_table(&mut self, change: impl FnOnce(&mut OpenTable)) {
        self.table.as_mut().map(change);
    }

    fn open_table(&mut self, item: &Item<'_>) {
        self.table = Some(OpenTable::new(self.document.text.span(item.range.start..item.range.start)));
    }

    fn close_table(&mut self) {
        let Some((text, grid)) = self.table.take().map(OpenTable::finish) else { return };
        let lead = self.last.take().map(|mut lead| lead.words(self.document));
        self.keep(text, Shape::Table(grid), lead, &Marks::default());
    }

    fn keep(&mut self, text: Mapped, shape: Shape, lead: Option<Arc<str>>, written: &Marks) {
        let (marks, clues) = self.surroundings.describe(written);
        if !marks.has("nocheck") {
            let strange_tab = self.tabs.iter().find_map(|tabs| *tabs.last()?);
            self.found.push(Passage { text, shape, lead, clues, marks, strange_tab });
        }
    }
}

impl Lead {
    fn words(&mut self, document: &Document<'_>) -> Arc<str> {
        let words = || {
            let all = words_of(&document.items[self.0.clone()], document.text);
            // Only its last sentence is read.
            let end = all.text().trim_end().len();
            all.text()
                [all.text()[..end].rfind(". ").filter(|stop| end - stop > SHORTEST_LEAD).map_or(0, |stop| stop + 2)..]
                .into()
        };
        Arc::clone(self.1.get_or_insert_with(words))
    }
}

fn starts_list_of_lists(items: &[Item<'_>]) -> bool {
    matches!(items.get(2), Some(Item { node: Node::Markdown(Event::Start(Tag::List(_))), .. }))
}

/// The items of each title in the run of tabs that `items` start with.
fn tab_titles<'i, 'a>(items: &'i [Item<'a>]) -> impl Iterator<Item = &'i [Item<'a>]> {
    let depths = items.iter().scan(0, |depth, item| {
        *depth += i32::from(matches!(item.node, Node::OpenTabs)) - i32::from(matches!(item.node, Node::CloseTabs));
        (*depth > 0).then_some(*depth)
    });
    depths.enumerate().filter_map(|(at, depth)| {
        let is_own =
            depth == 1 && matches!(&items[at].node, Node::Open(container) if container.kind == ContainerKind::Tab);
        items[at + 1..].split(|item| !is_own || matches!(item.node, Node::Body(_))).next().filter(|_| is_own)
    })
}
