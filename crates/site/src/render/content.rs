//! A page's own HTML. Plain Markdown goes through pulldown-cmark's writer, and our nodes go to it as ready HTML.

use base::diagnostic::Diagnostic;
use markdown::html::without_comments;
use markdown::{Attributes, Container, ContainerKind, Document, Form, Item, Node};
use pulldown_cmark::{Event, Tag, TagEnd, html};
use serde::Serialize;

use super::{Purpose, code};
use crate::theme::{self, Theme};

/// A page's own HTML.
#[derive(Debug, Default)]
pub struct Rendered {
    /// The HTML.
    pub html: String,
    /// The block templates that it used. The page loads the theme's `assets/NAME.css` and `NAME.js` for each.
    pub blocks: Vec<&'static str>,
    /// The clusters whose facts its forms fetch.
    pub form_clusters: Vec<String>,
}

/// Lays out directives' results, and notes which templates did.
struct Blocks<'a> {
    theme: &'a Theme,
    used: Vec<&'static str>,
    form_clusters: Vec<String>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Blocks<'_> {
    fn note(&mut self, name: &'static str) {
        if !self.used.contains(&name) {
            self.used.push(name);
        }
    }

    fn form(&mut self, form: &Form) -> String {
        #[derive(Serialize)]
        struct Shown<'a> {
            #[serde(flatten)]
            form: &'a Form,
            module: Option<String>,
        }
        self.note(theme::FORMS);
        self.form_clusters.extend(form.facts.is_some().then(|| form.cluster.clone()));
        self.render(form.template, &Shown { form, module: self.theme.assets.module_url(form.runs_filter) })
    }

    fn render(&mut self, name: &'static str, block: &impl Serialize) -> String {
        self.note(name);
        self.theme.render_block(name, block).map_err(|problem| self.diagnostics.push(problem)).unwrap_or_default()
    }
}

/// Renders a resolved document.
pub fn content(document: Document<'_>, theme: &Theme, purpose: Purpose, diagnostics: &mut Vec<Diagnostic>) -> Rendered {
    let mut out = String::with_capacity(document.text.text().len() * 2);
    let mut items = document.items.into_iter();
    let mut blocks = Blocks { theme, used: Vec::new(), form_clusters: Vec::new(), diagnostics };
    // Whether the title being written is to be shown.
    let mut titled = true;
    // The second event of an item that gives two.
    let mut waiting = None;
    let mut cells = super::cells::Cells::default();
    let events = std::iter::from_fn(|| {
        if waiting.is_some() {
            return waiting.take();
        }
        let Item { node, attributes, .. } = items.next()?;
        if let Node::Markdown(event) = &node {
            cells.follow(event);
        }
        let html = match node {
            Node::Markdown(event @ Event::Start(Tag::TableCell)) => match attributes {
                Some(attributes) => cells.tag(*attributes),
                None => return Some(event),
            },
            // The wrapper is what scrolls when the table is too wide.
            Node::Markdown(event @ Event::Start(Tag::Table(_))) => {
                waiting = Some(markdown(event, attributes, &mut items));
                "<div class=\"table\">".to_owned()
            }
            Node::Markdown(event @ Event::End(TagEnd::Table)) => {
                waiting = Some(Event::InlineHtml("</div>\n".into()));
                return Some(event);
            }
            Node::Markdown(Event::TaskListMarker(done)) => {
                let state = if done { "checked=\"\" aria-label=\"Done\"" } else { "aria-label=\"To do\"" };
                format!("<input disabled=\"\" type=\"checkbox\" {state}/>\n")
            }
            Node::Markdown(event) => return Some(markdown(event, attributes, &mut items)),
            Node::Html(html) => {
                if html.text().contains("class=\"mermaid\"") {
                    blocks.note(theme::DIAGRAM);
                }
                without_comments(html.text())
            }
            Node::Code(block) => {
                if block.language == "mermaid" {
                    blocks.note(theme::DIAGRAM);
                }
                code::block(&block, attributes.as_deref(), purpose)
            }
            Node::Table(table) => blocks.render("table", &table),
            Node::Form(form) => blocks.form(&form),
            Node::OpenTabs => "<div class=\"tabs\">\n".to_owned(),
            Node::Open(container) => {
                titled = container.titled || container.kind != ContainerKind::Admonition;
                open(&container, titled, attributes.as_ref().and_then(|attributes| attributes.get("id")))
            }
            Node::Body(ContainerKind::Folding) => "</summary>\n".to_owned(),
            Node::Body(_) => if titled { "</p>\n" } else { "" }.to_owned(),
            Node::Close(ContainerKind::Folding) => "</details>\n".to_owned(),
            Node::Close(_) | Node::CloseTabs => "</div>\n".to_owned(),
            Node::Marks(_) | Node::Directive(_) => String::new(),
        };
        Some(Event::InlineHtml(html.into()))
    });
    html::push_html(&mut out, events);
    out.shrink_to_fit();
    Rendered { html: out, blocks: blocks.used, form_clusters: blocks.form_clusters }
}

/// pulldown-cmark writes no attribute lists, so an element that has one is written apart and the list put into its tag.
fn markdown<'a>(
    event: Event<'a>,
    attributes: Option<Box<Attributes>>,
    rest: &mut impl Iterator<Item = Item<'a>>,
) -> Event<'a> {
    let mut events = vec![];
    let mut images = usize::from(matches!(event, Event::Start(Tag::Image { .. })));
    let Some(attributes) = attributes else { return event };
    if let Event::Code(text) = &event
        && let Some(html) = code::inline(text, &attributes)
    {
        return Event::InlineHtml(html.into());
    }
    events.push(event);
    while images > 0
        && let Some(item) = rest.next()
    {
        let Node::Markdown(event) = item.node else { continue };
        images = images + usize::from(matches!(event, Event::Start(Tag::Image { .. })))
            - usize::from(event == Event::End(TagEnd::Image));
        events.push(event);
    }
    let mut element = String::new();
    html::push_html(&mut element, events.into_iter());
    // `[](){#id}` is an anchor, and no link.
    let element = element.replacen("<a href=\"\"", "<a", 1);
    let (name, tail) = element.split_at(element.find([' ', '>']).unwrap_or(0));
    Event::InlineHtml([name, &attributes.to_html(), tail].concat().into())
}

fn open(container: &Container, titled: bool, id: Option<&str>) -> String {
    let classes = container.classes.join(" ");
    match container.kind {
        ContainerKind::Admonition if titled => {
            format!("<div class=\"admonition {classes}\">\n<p class=\"admonition-title\">")
        }
        ContainerKind::Admonition => format!("<div class=\"admonition {classes}\">\n"),
        ContainerKind::Folding => {
            format!("<details class=\"admonition {classes}\"{}>\n<summary>", if container.open { " open" } else { "" })
        }
        ContainerKind::Tab => {
            let id = id.map(|id| format!(" id=\"{id}\"")).unwrap_or_default();
            format!("<div class=\"tab{}\"{id}>\n<p class=\"tab-title\">", if container.open { " selected" } else { "" })
        }
    }
}
