//! A page's own HTML. Plain Markdown goes through pulldown-cmark's writer, and our nodes go to it as ready HTML.

use base::diagnostic::Diagnostic;
use base::text::push_escaped;
use markdown::html::without_comments;
use markdown::{Attributes, Checked, CodeBlock, Container, ContainerKind, Document, Form, Item, Node, Placeholder};
use pulldown_cmark::{Event, Tag, TagEnd, html};
use serde::Serialize;

use super::Purpose;
use crate::highlight;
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
    let events = std::iter::from_fn(|| {
        if waiting.is_some() {
            return waiting.take();
        }
        let Item { node, attributes, .. } = items.next()?;
        let html = match node {
            // Only the writer knows whether a cell is in the header.
            Node::Markdown(event @ Event::Start(Tag::TableCell)) => return Some(event),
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
            Node::Html(html) => without_comments(html.text()),
            Node::Code(block) => code(&block, purpose),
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
    let mut out = name.to_owned();
    for (name, value) in &attributes.0 {
        out.extend([" ", name, "=\""]);
        push_escaped(&mut out, value);
        out.push('"');
    }
    Event::InlineHtml((out + tail).into())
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

fn code(block: &CodeBlock, purpose: Purpose) -> String {
    let mut html = String::new();
    if purpose == Purpose::Check {
        return html;
    }
    let (title, download) = (block.marks.value("title"), &block.download);
    let Checked { mark, is_partial, ran, .. } = &block.checked;
    let notes = [mark.clone(), ran.clone()];
    let note = notes.into_iter().flatten().reduce(|checked, ran| format!("{checked}; {ran}"));
    let is_figure = title.is_some() || note.is_some();
    html.push_str(if is_figure { "<figure class=\"code\">\n" } else { "" });
    if let Some(title) = title {
        html.push_str("<figcaption>");
        if let Some(address) = download {
            html.push_str("<a download href=\"");
            push_escaped(&mut html, address);
            html.push_str("\">");
        }
        push_escaped(&mut html, title);
        html.push_str(if download.is_some() { "</a></figcaption>\n" } else { "</figcaption>\n" });
    }
    html.push_str("<pre><code");
    if !block.language.is_empty() {
        html.push_str(" class=\"language-");
        push_escaped(&mut html, &block.language);
        html.push('"');
    }
    push_placeholders(&mut html, block);
    html.push('>');
    let start = html.len();
    highlight::write_html(&block.language, block.code.text(), &mut html);
    if !block.annotations.is_empty() {
        let code = html.split_off(start);
        let mut annotations = block.annotations.iter().peekable();
        for (index, line) in code.split('\n').enumerate() {
            html.extend([if index > 0 { "\n" } else { "" }, line]);
            if let Some((_, number)) = annotations.next_if(|(line, _)| *line == index) {
                html += &format!("<span class=\"annotation\" data-number=\"{number}\"></span>");
            }
        }
    }
    html.push_str("</code></pre>\n");
    if let Some(note) = &note {
        html.push_str(if *is_partial { "<p class=\"checked in-part\">" } else { "<p class=\"checked\">" });
        push_escaped(&mut html, note);
        html.push_str("</p>\n");
    }
    html.push_str(if is_figure { "</figure>\n" } else { "" });
    html
}

/// Lists the placeholders as `start,end,name`, counting UTF-16 units of the code as a browser does.
fn push_placeholders(html: &mut String, block: &CodeBlock) {
    let (mut bytes, mut units) = (0, 0);
    let mut position = |offset: usize| {
        units += block.code.text()[std::mem::replace(&mut bytes, offset)..offset].encode_utf16().count();
        units
    };
    let entry = |Placeholder { range, name }: &Placeholder| {
        name.as_ref().map(|name| format!("{},{},{name}", position(range.start), position(range.end)))
    };
    let entries: Vec<String> = block.checked.placeholders.iter().filter_map(entry).collect();
    if !entries.is_empty() {
        html.extend([" data-placeholders=\"", &entries.join(" "), "\""]);
    }
}
