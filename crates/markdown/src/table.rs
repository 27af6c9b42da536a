//! A generated table: rows worked out in Rust, for the theme to lay out.

use base::source::Span;
use base::text::{escape_markdown, inline_code};
use serde::Serialize;
use slurm::{Duration, Size};

/// Columns and rows, with the empty columns already dropped.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Table {
    /// The columns, left to right.
    pub columns: Vec<Column>,
    /// One cell per column in each row.
    pub rows: Vec<Vec<Cell>>,
}

/// A column's heading.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Column {
    /// Its name in `columns=[…]`.
    pub key: &'static str,
    /// What readers see.
    pub label: String,
    /// Whether it holds figures, which line up on the right.
    pub numeric: bool,
}

/// One cell. With no lines, the fact is unknown.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Cell {
    /// The lines of the cell, each a run of parts.
    pub lines: Vec<Vec<Part>>,
    /// What the cell sorts by, where its text would sort wrongly.
    pub sort: Option<u64>,
}

/// A run of plain text; it is never read as Markdown or HTML.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Part {
    /// The text.
    pub text: String,
    /// Whether it is something to type.
    pub code: bool,
    /// Whether it is stressed.
    pub emphasis: bool,
    /// Whether it is bold.
    pub strong: bool,
    /// What it links to: an `http`, `https` or `mailto` address, or the way to its `target` once that is resolved.
    pub link: Option<String>,
    /// The place in the book that it links to.
    #[serde(skip)]
    pub target: Option<Target>,
    /// The amount that the text states, so that it can be put into another unit.
    #[serde(skip)]
    pub quantity: Option<Quantity>,
}

/// A link from the database into the book.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    /// Its destination in Markdown: from the content folder as written, and from the page once it is resolved.
    pub path: String,
    /// Where it was written.
    pub span: Span,
}

/// An amount that has a unit.
#[allow(missing_docs, reason = "each is named after its type")]
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quantity {
    Size(Size),
    Time(Duration),
}

impl Quantity {
    /// As Slurm writes it.
    pub fn to_slurm(self) -> String {
        match self {
            Self::Size(size) => size.to_slurm(),
            Self::Time(time) => time.to_slurm(),
        }
    }
}

impl Part {
    /// Ordinary text.
    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    /// Something to type.
    pub fn code(text: impl ToString) -> Self {
        Self { code: true, ..Self::text(text) }
    }

    /// A size or a time, exactly.
    pub fn quantity(quantity: Quantity) -> Self {
        let text = match quantity {
            Quantity::Size(size) => size.to_string(),
            Quantity::Time(time) => time.to_string(),
        };
        Self { text, quantity: Some(quantity), ..Self::default() }
    }

    /// An amount of hardware, which is rounded.
    pub fn capacity(size: Size) -> Self {
        Self { text: size.rounded(), ..Self::quantity(Quantity::Size(size)) }
    }

    /// Names to type, with `separator` between them.
    pub fn codes(names: impl IntoIterator<Item = impl ToString>, separator: &str) -> Vec<Self> {
        let codes = names.into_iter().map(Self::code).filter(|part| !part.text.is_empty());
        codes.flat_map(|part| [Self::text(separator), part]).skip(1).collect()
    }

    pub(super) fn has_style_of(&self, other: &Self) -> bool {
        (self.code, self.emphasis, self.strong, self.destination())
            == (other.code, other.emphasis, other.strong, other.destination())
    }

    fn destination(&self) -> Option<&str> {
        self.target.as_ref().map(|target| target.path.as_str()).or(self.link.as_deref())
    }

    /// Its Markdown, without its link.
    fn to_markdown(&self) -> String {
        // A line end would end the row, and the spaces round a separator are part of it.
        let line = self.text.trim_matches('\n').replace(['\n', '\r'], " ");
        let inner = if self.code { &line } else { line.trim() };
        let text = if self.code { inline_code(inner) } else { escape_markdown(inner) };
        let marks = "*".repeat(usize::from(self.emphasis) + 2 * usize::from(self.strong));
        if text.is_empty() { line } else { line.replacen(inner, &format!("{marks}{text}{marks}"), 1) }
    }
}

fn line_to_markdown(line: &[Part]) -> String {
    let linked = |parts: &[Part]| {
        let text: String = parts.iter().map(Part::to_markdown).collect();
        let Some(link) = parts[0].destination() else { return text };
        let link = link.replace('\\', "%5C").replace('<', "%3C").replace('>', "%3E").replace('|', "%7C");
        format!("[{text}](<{}>)", link.replace(char::is_control, ""))
    };
    line.chunk_by(|a, b| a.destination() == b.destination()).map(linked).collect()
}

impl Cell {
    /// Lines of parts, without the empty ones.
    pub fn lines(lines: impl IntoIterator<Item = Vec<Part>>) -> Self {
        Self {
            lines: lines.into_iter().filter(|line| line.iter().any(|part| !part.text.is_empty())).collect(),
            sort: None,
        }
    }

    /// A line for each text; so an `Option` gives one line, or an unknown fact.
    pub fn text(texts: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::lines(texts.into_iter().map(|text| vec![Part::text(text)]))
    }

    /// Names to type, on one line.
    pub fn codes(names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::lines([Part::codes(names, ", ")])
    }

    /// A figure, which sorts by `amount`; a figure with no amount is unlimited.
    pub fn figure<T: ToString + Copy>(figure: Option<T>, amount: impl Fn(T) -> Option<u64>) -> Self {
        // The largest whole number that a browser holds exactly.
        const LAST: u64 = (1 << 53) - 1;
        Self { sort: figure.map(|figure| amount(figure).unwrap_or(LAST)), ..Self::text(figure) }
    }

    /// An amount of hardware.
    pub fn capacity(size: Option<Size>) -> Self {
        Self { sort: Self::figure(size, Size::bytes).sort, ..Self::lines(size.map(|size| vec![Part::capacity(size)])) }
    }

    /// A limit on a size, which is exact.
    pub fn size(size: Option<Size>) -> Self {
        let line = size.map(|size| vec![Part::quantity(Quantity::Size(size))]);
        Self { sort: Self::figure(size, Size::bytes).sort, ..Self::lines(line) }
    }

    /// A length of time.
    pub fn time(time: Option<Duration>) -> Self {
        let line = time.map(|time| vec![Part::quantity(Quantity::Time(time))]);
        Self { sort: Self::figure(time, Duration::seconds).sort, ..Self::lines(line) }
    }

    /// A whole number.
    pub fn number(number: Option<impl Into<u64>>) -> Self {
        Self::figure(number.map(Into::into), Some)
    }
}

impl Table {
    /// A pipe table in which every value stays text.
    pub fn to_markdown(&self) -> String {
        let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let cell = |cell: &Cell| {
            let lines = cell.lines.iter().map(|line| line_to_markdown(line));
            lines.collect::<Vec<_>>().join("<br>")
        };
        if self.columns.is_empty() {
            return String::new();
        }
        let head = row(self.columns.iter().map(|column| escape_markdown(&column.label)).collect());
        let rule =
            row(self.columns.iter().map(|column| if column.numeric { "--:" } else { "---" }.to_owned()).collect());
        [head, rule].into_iter().chain(self.rows.iter().map(|cells| row(cells.iter().map(cell).collect()))).collect()
    }
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser};

    use super::*;

    #[test]
    fn values_stay_text_in_markdown() {
        let hostile = "a|b `c` *d* _e_ [f](g) <script> &amp; {{ h }} ~~i~~ $j$ \\";
        let link = Part { link: Some("https://example.org/a|b>".into()), ..Part::text(hostile) };
        let cells = [Part::text(hostile), Part::code(hostile), link].map(|part| Cell::lines([vec![part]]));
        let column = Column { key: "a", label: String::new(), numeric: false };
        let markdown = Table { columns: vec![column; 3], rows: vec![cells.to_vec()] }.to_markdown();
        let text = |event| match event {
            Event::Text(text) | Event::Code(text) => text.to_string(),
            _ => String::new(),
        };
        assert_eq!(Parser::new_ext(&markdown, Options::all()).map(text).collect::<String>(), hostile.repeat(3));
    }
}
