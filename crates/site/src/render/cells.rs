//! The attribute lists of a table's cells, such as `rowspan`, which pulldown-cmark's writer cannot take.

use markdown::Attributes;
use pulldown_cmark::{Alignment, Event, Tag, TagEnd};

/// Where in a table the writer is.
#[derive(Default)]
pub(super) struct Cells {
    alignments: Vec<Alignment>,
    is_header: bool,
    column: usize,
}

impl Cells {
    pub(super) fn follow(&mut self, event: &Event<'_>) {
        match event {
            Event::Start(Tag::Table(alignments)) => self.alignments.clone_from(alignments),
            Event::Start(tag @ (Tag::TableHead | Tag::TableRow)) => {
                (self.is_header, self.column) = (*tag == Tag::TableHead, 0)
            }
            Event::End(TagEnd::TableCell) => self.column += 1,
            _ => {}
        }
    }

    /// The opening tag of the present cell.
    pub(super) fn tag(&self, mut attributes: Attributes) -> String {
        let side = match self.alignments.get(self.column) {
            Some(Alignment::Left) => Some("left"),
            Some(Alignment::Center) => Some("center"),
            Some(Alignment::Right) => Some("right"),
            Some(Alignment::None) | None => None,
        };
        if let Some(side) = side.filter(|_| attributes.get("style").is_none()) {
            attributes.set("style", &format!("text-align: {side}"));
        }
        format!("<{}{}>", if self.is_header { "th" } else { "td" }, attributes.to_html())
    }
}
