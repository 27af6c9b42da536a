//! A page's raw HTML as a browser reads it, so that its links and ids are checked, and its words found, like Markdown's.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

/// One `name="value"` of a start tag.
#[derive(Debug, PartialEq)]
pub struct Attribute {
    /// The element's name, in lower case.
    pub element: String,
    /// The attribute's name, in lower case.
    pub name: String,
    /// The value, with its entities read.
    pub value: String,
    /// Where the value stands, without its quotes.
    pub range: Range<usize>,
}

/// Every attribute that has a value.
pub fn attributes(html: &str) -> Vec<Attribute> {
    let (mut found, mut element, mut attribute) = (Vec::new(), String::new(), String::new());
    read(html, |event, range| match event {
        CallbackEvent::OpenStartTag { name } => element = text(name),
        CallbackEvent::AttributeName { name } => attribute = text(name),
        CallbackEvent::AttributeValue { value } => {
            found.push(Attribute { element: element.clone(), name: attribute.clone(), value: text(value), range })
        }
        _ => {}
    });
    found
}

/// Appends the text that readers see, with a space for each tag.
pub fn push_text(words: &mut String, html: &str) {
    let mut is_seen = true;
    read(html, |event, _| match event {
        CallbackEvent::OpenStartTag { name } => is_seen = !matches!(name, b"script" | b"style"),
        CallbackEvent::EndTag { .. } => is_seen = true,
        CallbackEvent::String { value } if is_seen => words.extend([" ", &text(value)]),
        _ => {}
    });
    words.push(' ');
}

/// A tag, or the text between two.
#[derive(Debug, PartialEq)]
pub enum Piece {
    /// A start tag's name and attributes.
    Start(String, Vec<(String, String)>),
    /// An end tag's name.
    End(String),
    /// Text, with its entities read.
    Text(String),
}

/// Every tag and text, with its place.
pub fn pieces(html: &str) -> Vec<(Piece, Range<usize>)> {
    let mut found = Vec::new();
    read(html, |event, range| match (event, found.last_mut()) {
        (CallbackEvent::OpenStartTag { name }, _) => found.push((Piece::Start(text(name), Vec::new()), range)),
        (CallbackEvent::AttributeName { name }, Some((Piece::Start(_, all), _))) => {
            all.push((text(name), String::new()))
        }
        (CallbackEvent::AttributeValue { value }, Some((Piece::Start(_, all), _))) => {
            all.last_mut().into_iter().for_each(|(_, own)| *own = text(value));
        }
        (CallbackEvent::EndTag { name }, _) => found.push((Piece::End(text(name)), range)),
        (CallbackEvent::String { value }, _) => found.push((Piece::Text(text(value)), range)),
        _ => {}
    });
    found
}

/// Where each `<!-- … -->` stands. One that is never closed runs to the end.
pub fn comments(html: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if html.contains("<!--") {
        read(html, |event, range| found.extend(matches!(event, CallbackEvent::Comment { .. }).then_some(range)));
    }
    // A browser also skips `<?php … ?>` and the like.
    found.retain(|range| html.get(range.clone()).is_some_and(|comment| comment.starts_with("<!--")));
    found
}

/// Where each opening and closing tag stands.
pub(crate) fn tags(html: &str) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    read(html, |event, range| match event {
        CallbackEvent::OpenStartTag { .. } => start = range.start,
        CallbackEvent::CloseStartTag { .. } => found.push(start..range.end),
        CallbackEvent::EndTag { .. } => found.push(range),
        _ => {}
    });
    found
}

/// The HTML without its comments.
pub fn without_comments(html: &str) -> String {
    let (mut rest, mut copied) = (String::with_capacity(html.len()), 0);
    for comment in comments(html) {
        rest.push_str(&html[copied..comment.start]);
        copied = comment.end;
    }
    rest + &html[copied..]
}

fn read(html: &str, mut visit: impl FnMut(CallbackEvent<'_>, Range<usize>)) {
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        visit(event, span.start..span.end);
        None::<std::convert::Infallible>
    });
    // So that what a script or style holds is text, and no tags.
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(html, emitter).finish();
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[cfg(test)]
mod tests {
    const HTML: &str = r#"<!-- <a href="no"> --><A hidden HREF = 'a"b' id=c>x < y &amp; z</a><script src="s">"<a id='no'>"</script><img alt="&lt;é>b&amp;" title="" src=&#233;a />"#;

    #[test]
    fn reads_each_style_of_quoting_and_skips_what_is_not_markup() {
        let found = super::attributes(HTML);
        let found: Vec<_> = found.iter().map(|a| (&*a.element, &*a.name, &*a.value, &HTML[a.range.clone()])).collect();
        let expected = [
            ("a", "href", "a\"b", "a\"b"),
            ("a", "id", "c", "c"),
            ("script", "src", "s", "s"),
            ("img", "alt", "<é>b&", "&lt;é>b&amp;"),
            ("img", "src", "éa", "&#233;a"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn comments_are_found_where_a_browser_finds_them() {
        let html = "a<!-- b --><i title='<!-- c -->'><!----><script>'<!-- d -->'</script><?e?>é<!-- f\n";
        assert_eq!(super::without_comments(html), "a<i title='<!-- c -->'><script>'<!-- d -->'</script><?e?>é");
    }

    #[test]
    fn text_leaves_out_comments_and_scripts() {
        let mut words = String::new();
        super::push_text(&mut words, HTML);
        assert_eq!(words.trim(), "x < y & z");
    }
}
