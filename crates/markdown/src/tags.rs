//! HTML tags as they stand in Markdown, where a `<` may as well be text.

/// The elements that Python-Markdown or CommonMark takes for blocks, in order.
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "address", "article", "aside", "blockquote", "body", "canvas", "caption", "center", "col", "colgroup", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6",
    "head", "header", "hgroup", "hr", "html", "iframe", "legend", "li", "link", "main", "map", "math", "menu", "nav",
    "noscript", "object", "ol", "p", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul", "video",
];
/// The blocks that hold running text, and no paragraphs.
const TEXT_BLOCKS: [&str; 15] =
    ["address", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "legend", "li", "p", "summary", "td", "th"];

/// An opening or closing tag.
#[derive(Clone, Copy)]
pub(crate) struct Tag<'a> {
    /// From `<` to `>`.
    pub(crate) text: &'a str,
    name: &'a str,
}

/// What an element holds, by its `markdown` attribute.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Html,
    Blocks,
    Spans,
}

impl<'a> Tag<'a> {
    /// The tag that `text` starts with.
    pub(crate) fn read(text: &'a str) -> Option<Self> {
        let name = name_in(text)?;
        let mut rest = &text[1..];
        loop {
            let (mark, after) = rest[rest.find(['<', '>', '='])?..].split_at(1);
            rest = match mark {
                "<" => return None,
                ">" => return Some(Self { text: &text[..text.len() - after.len()], name }),
                _ => {
                    let quoted = |quote| after.trim_start().strip_prefix(quote)?.split_once(quote);
                    quoted('"').or_else(|| quoted('\'')).map_or(after, |(_, rest)| rest)
                }
            };
        }
    }

    /// Each tag of a text, with its offset.
    pub(crate) fn all_in(text: &'a str) -> impl Iterator<Item = (usize, Self)> {
        let mut next = 0;
        memchr::memchr_iter(b'<', text.as_bytes()).filter_map(move |at| {
            let tag = (at >= next).then(|| Self::read(&text[at..]))??;
            next = at + tag.text.len();
            Some((at, tag))
        })
    }

    /// In lower case.
    pub(crate) fn name(&self) -> String {
        self.name.to_ascii_lowercase()
    }

    pub(crate) fn is_closer(&self) -> bool {
        self.text.starts_with("</")
    }

    pub(crate) fn is_block(&self) -> bool {
        is_block(self.name)
    }

    /// Whether it opens a block that a closing tag ends.
    pub(crate) fn opens_block(&self) -> bool {
        let is_void = self.text.ends_with("/>") || ["col", "hr", "link"].contains(&&*self.name());
        self.is_block() && !self.is_closer() && !is_void
    }

    pub(crate) fn content(&self) -> Content {
        match self.markdown_attribute().map(|(_, value)| value) {
            None | Some("0") => Content::Html,
            Some("block") => Content::Blocks,
            Some(value) if value == "span" || TEXT_BLOCKS.contains(&&*self.name()) => Content::Spans,
            Some(_) => Content::Blocks,
        }
    }

    /// Where it says `markdown`, `markdown="1"` or the like, with the space before that, and the value.
    pub(crate) fn markdown_attribute(&self) -> Option<(std::ops::Range<usize>, &'a str)> {
        let mut words = crate::words(&self.text[..self.text.len() - 1]);
        let word = self.text.contains("markdown").then(|| words.find(|word| word.name == "markdown"))??;
        Some((self.text[..word.range.start].trim_end().len()..word.range.end, word.value.unwrap_or_default()))
    }
}

/// Whether a line starts with a block's opening or closing tag, which may end on a later line.
pub(crate) fn starts_block(line: &str) -> bool {
    name_in(line).is_some_and(is_block)
}

/// What ends the comment, script or the like that `text` starts with. CommonMark keeps blank lines in these.
pub(crate) fn verbatim_until(text: &str) -> Option<&'static str> {
    if text.starts_with("<!--") {
        return Some("-->");
    }
    let name = name_in(text).filter(|_| !text.starts_with("</"))?;
    ["</pre>", "</script>", "</style>", "</textarea>"].into_iter().find(|closer| closer[2..closer.len() - 1] == *name)
}

fn is_block(name: &str) -> bool {
    BLOCKS.binary_search(&&*name.to_ascii_lowercase()).is_ok()
}

/// The name of the opening or closing tag that `text` starts with.
fn name_in(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('<')?;
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    let (name, after) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(rest.len()));
    let ends = after.is_empty() || after.starts_with([' ', '\t', '\n', '>', '/']);
    (ends && name.starts_with(|c: char| c.is_ascii_alphabetic())).then_some(name)
}
