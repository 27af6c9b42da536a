//! A description from the database as the parts of a cell. It may have code, emphasis and links; the rest stays as typed.

use base::source::Span;
use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::{Cell, Part, Target};

/// The schemes that are safe to link to.
const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

impl Cell {
    /// A line for each paragraph of each text. `place` says where a text was written, for faults in its links.
    pub fn described<'a>(texts: impl IntoIterator<Item = &'a String>, place: impl Fn() -> Option<Span>) -> Self {
        Self::lines(texts.into_iter().flat_map(|text| lines(text, &place)))
    }
}

fn lines(text: &str, place: &impl Fn() -> Option<Span>) -> Vec<Vec<Part>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    // The style in force, with those round it below.
    let mut styles = vec![Part::text("")];
    let mut events = Parser::new(text).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let style = styles.last().expect("the first style stays").clone();
        let styled = |text: &str| Part { text: text.to_owned(), ..style.clone() };
        match event {
            Event::Start(Tag::Paragraph) => {}
            Event::End(TagEnd::Paragraph) | Event::HardBreak => lines.push(std::mem::take(&mut line)),
            Event::Text(text) => line.push(styled(&text)),
            Event::SoftBreak => line.push(styled(" ")),
            Event::Code(text) => line.push(Part { code: true, ..styled(&text) }),
            Event::Start(Tag::Emphasis) => styles.push(Part { emphasis: true, ..style }),
            Event::Start(Tag::Strong) => styles.push(Part { strong: true, ..style }),
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                styles.push(Part { link: Some(format!("mailto:{dest_url}")), ..style });
            }
            Event::Start(Tag::Link { dest_url, .. }) if SCHEMES.iter().any(|scheme| dest_url.starts_with(scheme)) => {
                styles.push(Part { link: Some(dest_url.to_string()), ..style });
            }
            Event::Start(Tag::Link { dest_url, .. }) if is_path(&dest_url) => {
                let target =
                    place().map(|place| Target { path: dest_url.to_string(), span: place.narrow_to(&dest_url) });
                styles.push(Part { target, ..style });
            }
            Event::End(_) => _ = styles.pop(),
            // An image, a list, HTML or a link of another scheme.
            other => {
                let mut depth = usize::from(matches!(other, Event::Start(_)));
                let is_inline =
                    matches!(other, Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Image { .. }));
                while depth > 0 {
                    match events.next() {
                        Some((Event::Start(_), _)) => depth += 1,
                        Some((Event::End(_), _)) | None => depth -= 1,
                        Some(_) => {}
                    }
                }
                if is_inline {
                    line.push(styled(&text[range]));
                } else {
                    lines.extend(text[range].lines().map(|typed| vec![Part::text(typed)]));
                }
            }
        }
    }
    // Reference definitions alone give no event, and `[note]: text` may not be meant as one.
    if lines.is_empty() { vec![vec![Part::text(text)]] } else { lines.into_iter().map(joined).collect() }
}

/// Whether a destination can only be a place in the book.
fn is_path(url: &str) -> bool {
    let path = url.split(['#', '?']).next().unwrap_or_default();
    !url.is_empty() && !url.starts_with("//") && !path.contains([':', '\\'])
}

/// The parser cuts text at each character that might have been markup.
fn joined(mut line: Vec<Part>) -> Vec<Part> {
    line.dedup_by(|next, last| {
        let is_alike = !next.code && last.has_style_of(next);
        if is_alike {
            last.text += &next.text;
        }
        is_alike
    });
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Column, Table};

    fn written_out(text: &str) -> String {
        let cell = Cell::described([&text.to_owned()], || Some(Span::of_file("c.yaml")));
        let column = Column { key: "a", label: "A".into(), numeric: false };
        let table = Table { columns: vec![column], rows: vec![vec![cell]] }.to_markdown();
        table.lines().nth(2).unwrap().trim_matches(['|', ' ']).to_owned()
    }

    #[test]
    fn code_emphasis_and_links_are_kept() {
        for text in ["Use `-p a` *only* for **short** jobs", "See [the **rules**](<https://example.org/a>)."] {
            assert_eq!(written_out(text), text);
        }
        assert_eq!(written_out("One\nline\n\nand another"), "One line<br>and another");
    }

    #[test]
    fn anything_else_stays_as_typed() {
        for text in [
            "<script>a *b*</script>",
            "In /scratch/<user>, as $SCRATCH or a_b_c, 2 * 3 * 4",
            "[a](javascript:alert(1)) [b](JAVA&#83;CRIPT:c) [d](//example.org) <data:text/html,e>",
            "![a](https://example.org/a.png)",
            "# of cores",
            "1. *choice*",
            "[note]: full",
        ] {
            assert_eq!(Cell::described([&text.to_owned()], || None), Cell::text([text]));
        }
    }
}
