//! A page's share of the index: its words, section by section.

use base::yaml;
use markdown::{Document, Item, Node, Table, html};
use pulldown_cmark::{CowStr, Event, Tag, TagEnd};
use template::FrontMatter;

/// The text that readers see on a page.
#[derive(Debug)]
pub struct PageText {
    /// The first is the top of the page, with the page's opening heading if it has one.
    pub(super) sections: Vec<Section>,
    /// What its front matter says that it is about.
    pub(super) about: String,
    /// The destination and the words of each link into the site.
    pub links: Vec<(String, String)>,
}

#[derive(Debug, Default, Hash)]
pub(super) struct Section {
    pub(super) id: String,
    pub(super) heading: String,
    /// What it goes on to explain: the titles of its blocks, and code or bold text that opens an item or paragraph.
    pub(super) leads: String,
    pub(super) prose: String,
    /// Tables and blocks of code, which name things that they do not explain.
    pub(super) listed: String,
}

impl PageText {
    /// Reads a resolved document.
    pub fn of(document: &Document<'_>, front_matter: &FrontMatter) -> Self {
        let mut sections = Vec::new();
        let mut section = Section::default();
        let mut headings = document.headings.iter().enumerate();
        let mut items = document.items.iter();
        let mut is_in_table = false;
        let (mut links, mut open_link) = (Vec::new(), None);
        while let Some(item) = items.next() {
            push_lead(&mut section.leads, &item.node, items.as_slice());
            let body = if is_in_table { &mut section.listed } else { &mut section.prose };
            match &item.node {
                Node::Markdown(Event::Start(Tag::Heading { .. })) => {
                    let Some((number, heading)) = headings.next() else { continue };
                    items.find(|item| matches!(item.node, Node::Markdown(Event::End(TagEnd::Heading(_)))));
                    if number > 0 || heading.level > 1 {
                        sections.push(std::mem::take(&mut section));
                    }
                    (section.id, section.heading) = (heading.id.clone(), heading.text.clone());
                }
                Node::Markdown(Event::Text(text) | Event::Code(text)) => body.push_str(text),
                Node::Markdown(
                    Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong),
                ) => {}
                Node::Markdown(Event::Start(Tag::Link { dest_url, .. })) => {
                    body.push(' ');
                    let is_inward = !dest_url.starts_with('#') && !dest_url.contains("//");
                    open_link = is_inward.then_some((dest_url, body.len()));
                }
                Node::Markdown(Event::End(TagEnd::Link)) => {
                    let words =
                        |(url, start): (&CowStr<'_>, usize)| Some((url.to_string(), body.get(start..)?.to_owned()));
                    links.extend(open_link.take().and_then(words));
                    body.push(' ');
                }
                Node::Markdown(event @ (Event::Start(Tag::Table(_)) | Event::End(TagEnd::Table))) => {
                    body.push(' ');
                    is_in_table = matches!(event, Event::Start(_));
                }
                Node::Html(html) if html.text().contains("<td") => html::push_text(&mut section.listed, html.text()),
                Node::Html(html) => html::push_text(body, html.text()),
                Node::Code(block) => {
                    section.listed.extend([" ", block.marks.value("title").unwrap_or_default(), " ", block.code.text()])
                }
                Node::Table(table) => push_table(&mut section.listed, table),
                Node::Form(form) => body.extend([" ", &form.about, " "]),
                _ => body.push(' '),
            }
        }
        sections.push(section);
        Self { sections, about: about(front_matter), links }
    }
}

/// Adds the lead that `opener` starts, if it starts one.
fn push_lead(leads: &mut String, opener: &Node<'_>, rest: &[Item<'_>]) {
    let is_end = |node: &Node<'_>| {
        matches!(node, Node::Body(_) | Node::Markdown(Event::End(TagEnd::Strong | TagEnd::DefinitionListTitle)))
    };
    let length = match (opener, rest.first().map(|item| &item.node)) {
        (Node::Markdown(Event::Start(Tag::Item | Tag::Paragraph)), Some(Node::Markdown(Event::Code(_)))) => 1,
        (Node::Markdown(Event::Start(Tag::Item | Tag::Paragraph)), Some(Node::Markdown(Event::Start(Tag::Strong))))
        | (Node::Open(_) | Node::Markdown(Event::Start(Tag::DefinitionListTitle)), _) => {
            rest.iter().position(|item| is_end(&item.node)).unwrap_or(0)
        }
        _ => return,
    };
    for item in &rest[..length] {
        if let Node::Markdown(Event::Text(text) | Event::Code(text)) = &item.node {
            leads.push_str(text);
        }
    }
    leads.push(' ');
}

fn about(front_matter: &FrontMatter) -> String {
    let values = ["tags", "keywords"].into_iter().filter_map(|key| front_matter.tree.as_ref()?.get(key));
    let words = values.flat_map(yaml::Node::items).filter_map(yaml::Node::as_str);
    Vec::from_iter(front_matter.description.as_deref().into_iter().chain(words)).join(" ")
}

fn push_table(body: &mut String, table: &Table) {
    table.columns.iter().for_each(|column| body.extend([" ", &column.label]));
    for line in table.rows.iter().flatten().flat_map(|cell| &cell.lines) {
        body.push(' ');
        body.extend(line.iter().map(|part| part.text.as_str()));
    }
    body.push(' ');
}
