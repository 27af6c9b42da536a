//! Turns pulldown-cmark's events into items: disguised list items become containers, and code and HTML become one node each.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::markup::TOO_DEEP;
use pulldown_cmark::{
    BlockQuoteKind, BrokenLink, CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset,
};

use super::containers::{OPTIONS, Opener};
use super::{
    Attributes, CodeBlock, Container, ContainerKind, DIRECTIVE_MARKER, Dialect, Item, Marks, Node, Prepared,
    line_prefix, lints,
};

/// The deepest that blocks may nest.
pub(super) const MAX_DEPTH: usize = 200;

type Events<'e, 'a> = dyn Iterator<Item = (Event<'a>, Range<usize>)> + 'e;

/// A block that is open.
enum Frame {
    /// A list as pulldown-cmark sees it, whose items may be real ones, containers or both.
    List {
        first: Option<u64>,
        run: Run,
    },
    /// A container. In a tight list its paragraphs have no events, so `paragraph` says that one was made up.
    Container {
        kind: ContainerKind,
        paragraph: bool,
    },
    Other,
}

/// What a list's latest items add up to.
#[derive(PartialEq, Clone, Copy)]
enum Run {
    Nothing,
    List,
    Tabs,
}

struct Reader<'a, 'd> {
    prepared: &'a Prepared<'a>,
    directives: &'d [usize],
    diagnostics: &'d mut Vec<Diagnostic>,
    items: Vec<Item<'a>>,
    open: Vec<Frame>,
}

pub(super) fn read<'a>(
    prepared: &'a Prepared<'a>,
    directives: &[usize],
    dialect: &Dialect,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Item<'a>> {
    let mut undefined = Vec::new();
    let on_broken_link = |link: BrokenLink<'a>| {
        if !lints::is_reference(&link, &prepared.disguised) {
            return None;
        }
        undefined.extend((!dialect.references).then(|| lints::undefined_reference(&link, prepared.text())));
        // The resolve phase knows such a link by its type.
        dialect.references.then(|| ("".into(), "".into()))
    };
    let options = if dialect.maths { OPTIONS | Options::ENABLE_MATH } else { OPTIONS };
    let parser = Parser::new_with_broken_link_callback(&prepared.disguised, options, Some(on_broken_link));
    // A list that is indented by a tab is said to start a few bytes early, perhaps inside a character of the line above.
    let edge = |offset| prepared.disguised.ceil_char_boundary(offset);
    let events = parser.into_offset_iter().map(|(event, range)| (event, edge(range.start)..edge(range.end)));
    let mut events = TextMergeWithOffset::new(events).peekable();
    let items = Vec::with_capacity(prepared.disguised.len() / 32);
    let mut reader = Reader { prepared, directives, diagnostics, items, open: Vec::new() };
    while let Some((event, range)) = events.next() {
        if reader.open.len() > MAX_DEPTH {
            let message = format!("blocks are nested more than {MAX_DEPTH} deep");
            reader.diagnostics.push(Diagnostic::new(&TOO_DEEP, prepared.text().span(range), message));
            return Vec::new();
        }
        let next = events.peek().filter(|_| event == Event::Start(Tag::Item));
        match next.and_then(|(next, range)| reader.opener_of(next, range.start)) {
            Some(opener) => reader.container(opener, range, &mut events),
            None => reader.event(event, range, &mut events),
        }
    }
    drop(events);
    reader.diagnostics.append(&mut undefined);
    reader.items
}

impl<'a> Reader<'a, '_> {
    fn event(&mut self, event: Event<'a>, range: Range<usize>, rest: &mut Events<'_, 'a>) {
        self.supply_paragraph(&event, &range);
        match event {
            Event::Start(Tag::List(first)) => self.open.push(Frame::List { first, run: Run::Nothing }),
            Event::End(TagEnd::List(_)) => {
                self.switch_run(Run::Nothing, &range);
                self.open.pop();
            }
            Event::Start(Tag::Item) => {
                self.switch_run(Run::List, &range);
                self.open.push(Frame::Other);
                self.push(Node::Markdown(event), range);
            }
            Event::Start(Tag::BlockQuote(Some(kind))) => self.alert(kind, range),
            Event::Start(Tag::CodeBlock(kind)) => self.code(&kind, range, rest),
            Event::Start(Tag::HtmlBlock) => self.html_block(range, rest),
            Event::InlineHtml(html) => {
                let mut text = Mapped::empty(self.prepared.text().span(range.clone()));
                self.copy(&mut text, &html, range.clone());
                self.html(text, range);
            }
            Event::Start(tag) => {
                if !is_inline(tag.to_end()) {
                    self.open.push(Frame::Other);
                }
                self.push(Node::Markdown(Event::Start(tag)), range);
            }
            Event::End(tag) if !is_inline(tag) => match self.open.pop() {
                Some(Frame::Container { kind, .. }) => self.push(Node::Close(kind), range),
                _ => self.push(Node::Markdown(event), range),
            },
            _ => self.push(Node::Markdown(event), range),
        }
    }

    fn push(&mut self, node: Node<'a>, range: Range<usize>) {
        self.items.push(Item::new(node, range));
    }

    fn supply_paragraph(&mut self, event: &Event<'a>, range: &Range<usize>) {
        let Some(Frame::Container { paragraph, .. }) = self.open.last_mut() else { return };
        let inline = match event {
            Event::Start(tag) => is_inline(tag.to_end()),
            Event::End(tag) => is_inline(*tag),
            _ => *event != Event::Rule,
        };
        if std::mem::replace(paragraph, inline) != inline {
            let edge = if inline { Event::Start(Tag::Paragraph) } else { Event::End(TagEnd::Paragraph) };
            self.push(Node::Markdown(edge), range.start..range.start);
        }
    }

    /// Closes the real list or run of tabs that the current list has open, and opens the next.
    fn switch_run(&mut self, next: Run, range: &Range<usize>) {
        let Some(Frame::List { first, run }) = self.open.last_mut() else { return };
        let (first, last) = (*first, std::mem::replace(run, next));
        if last == next {
            return;
        }
        match last {
            Run::List => self.push(Node::Markdown(Event::End(TagEnd::List(first.is_some()))), range.clone()),
            Run::Tabs => self.push(Node::CloseTabs, range.clone()),
            Run::Nothing => {}
        }
        match next {
            Run::List => {
                // After a container, the number that pulldown-cmark saw first is the disguise's.
                let digits = self.prepared.disguised[range.clone()].trim_start().split([')', '.']).next();
                let first = first.map(|first| digits.and_then(|digits| digits.parse().ok()).unwrap_or(first));
                self.push(Node::Markdown(Event::Start(Tag::List(first))), range.clone());
            }
            Run::Tabs => self.push(Node::OpenTabs, range.clone()),
            Run::Nothing => {}
        }
    }

    /// The opener whose disguised title is the first thing in a list item. After a tab, the item's own range is not exact.
    fn opener_of(&self, first: &Event<'a>, start: usize) -> Option<&'a Opener> {
        let openers = &self.prepared.openers;
        let found = openers.binary_search_by_key(&start, Opener::heading_start).ok()?;
        matches!(first, Event::Start(Tag::Heading { .. })).then(|| &openers[found])
    }

    fn container(&mut self, opener: &'a Opener, range: Range<usize>, rest: &mut Events<'_, 'a>) {
        let kind = opener.container.kind;
        if kind != ContainerKind::Tab || opener.starts_run {
            self.switch_run(Run::Nothing, &range);
        }
        if kind == ContainerKind::Tab {
            self.switch_run(Run::Tabs, &range);
        }
        self.diagnostics.extend(lints::container(opener, &range, self.prepared.text()));
        self.open_container(opener.container.clone(), opener.title.is_none(), opener.range.clone());
        for (event, range) in rest.skip(1).take_while(|(event, _)| !matches!(event, Event::End(TagEnd::Heading(_)))) {
            self.event(event, opener.true_range(range), &mut std::iter::empty());
        }
        self.start_body(kind, opener.range.clone());
    }

    fn alert(&mut self, kind: BlockQuoteKind, range: Range<usize>) {
        let classes = vec![format!("{kind:?}").to_lowercase()];
        let kind = ContainerKind::Admonition;
        self.open_container(Container { kind, classes, open: false, titled: true }, true, range.clone());
        self.start_body(kind, range);
    }

    fn open_container(&mut self, container: Container, title_from_type: bool, range: Range<usize>) {
        let title = container.classes.first().filter(|_| title_from_type).map(|class| base::text::capitalise(class));
        self.push(Node::Open(Box::new(container)), range.clone());
        if let Some(title) = title {
            self.push(Node::Markdown(Event::Text(title.into())), range);
        }
    }

    fn start_body(&mut self, kind: ContainerKind, range: Range<usize>) {
        self.push(Node::Body(kind), range);
        self.open.push(Frame::Container { kind, paragraph: false });
    }

    fn code(&mut self, kind: &CodeBlockKind<'a>, range: Range<usize>, rest: &mut Events<'_, 'a>) {
        let text = self.prepared.text();
        let mut code = Mapped::empty(text.span(range.clone()));
        for (event, range) in rest.take_while(|(event, _)| !matches!(event, Event::End(_))) {
            if let Event::Text(lines) = event {
                self.copy(&mut code, &lines, range);
            }
        }
        let mut block = CodeBlock::read(kind, code, text, range.clone(), self.diagnostics);
        if let Some(Item { node: Node::Marks(marks), .. }) = self.items.last() {
            block.marks.extend(marks);
        }
        let id = block.marks.0.iter().find_map(|mark| mark.name.strip_prefix('#').filter(|id| !id.is_empty()));
        let attributes = id.map(|id| Box::new(Attributes(vec![("id".to_owned(), id.to_owned())])));
        self.items.push(Item { node: Node::Code(Box::new(block)), range, attributes });
    }

    fn html_block(&mut self, whole: Range<usize>, rest: &mut Events<'_, 'a>) {
        let text = self.prepared.text();
        let mut html = Mapped::empty(text.span(whole.clone()));
        for (event, range) in rest.take_while(|(event, _)| !matches!(event, Event::End(_))) {
            let (Event::Html(line) | Event::Text(line)) = event else { continue };
            let marker = line.trim_end().strip_suffix(DIRECTIVE_MARKER).map(str::len);
            match marker.and_then(|indent| self.directives.binary_search(&(range.start + indent)).ok()) {
                Some(call) => {
                    let before = std::mem::replace(&mut html, Mapped::empty(text.span(range.clone())));
                    self.html(before, whole.clone());
                    self.push(Node::Directive(call), range);
                }
                None => self.copy(&mut html, &line, range),
            }
        }
        if !html.text().is_empty() && !html.text().ends_with('\n') {
            html.push_generated("\n", &text.span(whole.end..whole.end));
        }
        self.html(html, whole);
    }

    fn html(&mut self, html: Mapped, range: Range<usize>) {
        match Marks::from_comment(&html, self.diagnostics) {
            Some(marks) => self.push(Node::Marks(marks), range),
            None if html.text().trim().is_empty() => {}
            None => self.push(Node::Html(Box::new(html)), range),
        }
    }

    /// Appends an event's text with its places. The source may hold more than the text: each line's container prefix.
    fn copy(&self, target: &mut Mapped, content: &str, range: Range<usize>) {
        let text = self.prepared.text();
        let source = &self.prepared.text().text()[range.clone()];
        if source == content {
            return target.push_slice(text, range);
        }
        let mut source_lines = source.split_inclusive('\n');
        let mut end = range.start;
        for line in content.split_inclusive('\n') {
            let source_line = source_lines.next().unwrap_or_default();
            end += source_line.len();
            // Spaces that stand for part of a tab have no place of their own.
            let copied = if source_line.ends_with(line) { line } else { &line[line_prefix(line).len()..] };
            let copied = if source_line.ends_with(copied) { copied } else { "" };
            target.push_generated(&line[..line.len() - copied.len()], &text.span(end - source_line.len()..end));
            target.push_slice(text, end - copied.len()..end);
        }
    }
}

/// Whether a tag stands inside a paragraph, as against being a block.
pub fn is_inline(tag: TagEnd) -> bool {
    use TagEnd::{Emphasis, Image, Link, Strikethrough, Strong, Subscript, Superscript};
    matches!(tag, Emphasis | Strong | Strikethrough | Superscript | Subscript | Link | Image)
}
