//! A parsed page: a flat list of nodes, each with its place.

use std::ops::Range;

use base::mapped::Mapped;
use base::source::Span;
use pulldown_cmark::{Event, Tag};

use super::{Attributes, CodeBlock, Container, ContainerKind, Form, Marks, Table};

/// What a directive leaves in the text: an HTML block of one line, so that it interrupts a paragraph and swallows nothing.
pub const DIRECTIVE_MARKER: &str = "<!--directive-->";

/// A parsed page.
#[derive(Debug)]
pub struct Document<'a> {
    /// The text that the items' ranges point into.
    pub text: &'a Mapped,
    /// The page in reading order.
    pub items: Vec<Item<'a>>,
    /// Every heading, with its id.
    pub headings: Vec<Heading>,
}

impl Document<'_> {
    /// Where each of its headings is written.
    pub fn heading_places(&self) -> impl Iterator<Item = Span> {
        let headings =
            self.items.iter().filter(|item| matches!(item.node, Node::Markdown(Event::Start(Tag::Heading { .. }))));
        headings.map(|item| self.text.span(item.range.clone()))
    }
}

/// One step through a page.
#[derive(Debug)]
pub struct Item<'a> {
    /// What it is.
    pub node: Node<'a>,
    /// Where it is in [`Document::text`].
    pub range: Range<usize>,
    /// The attribute list that the author attached to it.
    pub attributes: Option<Box<Attributes>>,
}

/// What an [`Item`] is.
#[derive(Debug)]
pub enum Node<'a> {
    /// Plain Markdown, apart from code blocks and raw HTML.
    Markdown(Event<'a>),
    /// Raw HTML, block or inline.
    Html(Box<Mapped>),
    /// A fenced or indented code block.
    Code(Box<CodeBlock>),
    /// `<!-- gresbook: … -->`, which speaks of the block after it.
    Marks(Marks),
    /// Opens a run of tabs.
    OpenTabs,
    /// Closes a run of tabs.
    CloseTabs,
    /// Opens an admonition, folding block or tab. Its title follows as inline Markdown, up to [`Node::Body`].
    Open(Box<Container>),
    /// Ends a container's title and starts its content.
    Body(ContainerKind),
    /// Closes a container.
    Close(ContainerKind),
    /// A call that the resolve phase replaces: its index among the page's calls.
    Directive(usize),
    /// A generated table.
    Table(Box<Table>),
    /// A block that works in the reader's browser.
    Form(Box<Form>),
}

impl<'a> Item<'a> {
    /// An item with no attribute list.
    pub fn new(node: Node<'a>, range: Range<usize>) -> Self {
        Self { node, range, attributes: None }
    }
}

/// A heading of a page.
#[derive(Debug, Clone, PartialEq)]
pub struct Heading {
    /// 1 to 6.
    pub level: u8,
    /// Its anchor.
    pub id: String,
    /// Its words, without markup.
    pub text: String,
}

/// Where a page has code, inline or in blocks.
pub struct Code(Vec<Range<usize>>);

impl Code {
    /// That of these items, which are in order.
    pub fn among(items: &[Item<'_>]) -> Self {
        let is_code = |item: &&Item<'_>| matches!(item.node, Node::Code(_) | Node::Markdown(Event::Code(_)));
        Self(items.iter().filter(is_code).map(|item| item.range.clone()).collect())
    }

    /// Whether this offset of the page lies in code.
    pub fn holds(&self, at: usize) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= at)).is_some_and(|range| range.contains(&at))
    }
}
