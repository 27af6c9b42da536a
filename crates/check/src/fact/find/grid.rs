//! Gathers a table's cells, from Markdown or from HTML.

use std::ops::Range;

use base::mapped::Mapped;
use base::source::Span;
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::fact::passage::Grid;

pub(super) struct OpenTable {
    pub(super) text: Mapped,
    grid: Grid,
    /// How many lists are open, in a table that is written as a list of lists.
    pub(super) depth: usize,
    /// For each column, a cell from above that also fills so many more rows.
    spanning: Vec<(Range<usize>, usize)>,
    /// The open cell's start, and how many columns and rows it spans.
    cell: Option<(usize, usize, usize)>,
}

impl OpenTable {
    pub(super) fn new(origin: Span) -> Self {
        Self { text: Mapped::empty(origin), grid: Vec::new(), depth: 0, spanning: Vec::new(), cell: None }
    }

    pub(super) fn finish(mut self) -> (Mapped, Grid) {
        self.start_row();
        (self.text, self.grid)
    }

    /// Takes an event of a list of lists, and says whether that goes on.
    pub(super) fn follow_list(&mut self, event: &Event) -> bool {
        match (event, self.depth) {
            (Event::Start(Tag::List(_)), _) => self.depth += 1,
            (Event::End(TagEnd::List(_)), _) => self.depth -= 1,
            (Event::Start(Tag::Item), 1) => self.start_row(),
            (Event::Start(Tag::Item), 2) => self.start_cell(1, 1),
            _ => {}
        }
        self.depth > 0
    }

    pub(super) fn start_row(&mut self) {
        self.end_cell();
        self.take_spanning();
        self.grid.push(Vec::new());
    }

    pub(super) fn start_cell(&mut self, columns: usize, rows: usize) {
        self.end_cell();
        self.take_spanning();
        self.cell = Some((self.text.text().len(), columns, rows));
    }

    fn take_spanning(&mut self) {
        let Some(row) = self.grid.last_mut() else { return };
        while let Some((cell, left @ 1..)) = self.spanning.get_mut(row.len()) {
            row.push(cell.clone());
            *left -= 1;
        }
    }

    fn end_cell(&mut self) {
        let (Some((start, columns, rows)), Some(row)) = (self.cell.take(), self.grid.last_mut()) else { return };
        let cell = start..self.text.text().len();
        for _ in 0..columns {
            if rows > 1 {
                self.spanning.resize(self.spanning.len().max(row.len() + 1), (0..0, 0));
                self.spanning[row.len()] = (cell.clone(), rows - 1);
            }
            row.push(cell.clone());
        }
        // So that no word runs on into the next cell.
        self.text.push_generated(" ", &self.text.span(cell.end..cell.end));
    }
}
