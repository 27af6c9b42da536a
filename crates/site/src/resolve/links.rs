//! Points each internal link and image at its published address, relative to the page, so that the site works under any prefix.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Severity};
use base::files;
use base::mapped::Mapped;
use base::source::Span;
use base::text::FAILED_TEXT;
use base::text::escape_html;
use markdown::{Document, Node, Part, html};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Tag};

use super::references::{self, Reference};
use crate::config::BookKind;
use crate::context::Context;
use crate::links::{AnchorLink, FileLink, missing_target, path_in_book};
use crate::routes::{self, Target, has_scheme};

/// How the ids start that Material for MkDocs gives lines of code, footnotes and its own dialogues. Such a link still finds its page.
const MATERIAL_IDS: [&str; 5] = ["__codelineno-", "__span-", "__consent", "fn:", "fnref:"];

/// The links of a page that can only be settled once every page is done.
#[derive(Debug, Default)]
pub struct Links {
    /// To a place inside a known page.
    pub to_anchors: Vec<AnchorLink>,
    /// To an id on any page.
    pub references: Vec<Reference>,
    /// To a file, which must turn out to be published.
    pub to_files: Vec<FileLink>,
    /// Whether each that has a path is simply the way to a file.
    pub are_plain: bool,
}

struct Resolver<'a> {
    page: &'a Context<'a>,
    links: Links,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// A destination as it stands in the page.
struct Destination<'a> {
    url: &'a str,
    span: Span,
    is_image: bool,
    /// In raw HTML a path is first read as a browser would read it.
    is_html: bool,
}

/// Rewrites the page's links, reports those that lead nowhere, and gives those whose anchors are still to be checked.
pub fn links(document: &mut Document<'_>, page: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) -> Links {
    let mut resolver = Resolver { page, links: Links { are_plain: true, ..Links::default() }, diagnostics };
    for item in &mut document.items {
        let (url, is_image) = match &mut item.node {
            Node::Markdown(Event::Start(Tag::Link { link_type: LinkType::Email, .. })) => continue,
            Node::Markdown(Event::Start(
                Tag::Link { link_type: LinkType::ReferenceUnknown | LinkType::CollapsedUnknown, dest_url, id, .. }
                | Tag::Image { link_type: LinkType::ReferenceUnknown | LinkType::CollapsedUnknown, dest_url, id, .. },
            )) => {
                let references = &mut resolver.links.references;
                *dest_url = references::stand_in(references.len()).into();
                let label = document.text.text()[item.range.clone()].rfind(&**id).map(|at| item.range.start + at);
                let span = document.text.span(label.map_or(item.range.clone(), |at| at..at + id.len()));
                references.push(Reference::new(id, span, page.book.conventions.dialect.slugs));
                continue;
            }
            Node::Markdown(Event::Start(Tag::Link { dest_url, .. })) => (dest_url, false),
            Node::Markdown(Event::Start(Tag::Image { dest_url, .. })) => (dest_url, true),
            Node::Html(html) => {
                resolver.html(html);
                continue;
            }
            Node::Table(table) => {
                let parts = table.rows.iter_mut().flatten().flat_map(|cell| &mut cell.lines).flatten();
                parts.for_each(|part| resolver.described(part));
                continue;
            }
            Node::Code(block) => {
                block.download = block.file.as_ref().and_then(|file| resolver.download(file, &block.span));
                continue;
            }
            _ => continue,
        };
        if is_internal(url) {
            let span = document.text.span(destination_in(document.text.text(), item.range.clone(), url));
            if let Some(address) = resolver.resolve(Destination { url, span, is_image, is_html: false }) {
                *url = address.into();
            }
        }
    }
    resolver.links
}

fn is_internal(url: &str) -> bool {
    !url.is_empty() && !has_scheme(url) && !url.contains(FAILED_TEXT)
}

/// The destination's own range, or the whole link's if it is written elsewhere or with escapes.
fn destination_in(text: &str, link: Range<usize>, url: &str) -> Range<usize> {
    let source = &text[link.clone()];
    let after = |open: usize| if source[open + 2..].starts_with(url) { Some(2) } else { source[open..].find(url) };
    let start = source.rfind("](").and_then(|open| Some(link.start + open + after(open)?));
    start.map_or(link, |start| start..start + url.len())
}

impl Resolver<'_> {
    fn html(&mut self, html: &mut Mapped) {
        let text = html.text();
        let mut rewritten = Mapped::empty(html.span(0..0));
        let mut copied = 0;
        for html::Attribute { element, name, value, range } in html::attributes(text) {
            let span = html.span(range.clone());
            let is_image = element == "img" || name == "srcset";
            let mut resolve = |url: &str| {
                let link = Destination { url, span: span.narrow_to(url), is_image, is_html: true };
                is_internal(url).then(|| self.resolve(link)).flatten().unwrap_or_else(|| url.to_owned())
            };
            let resolved = match (element.as_str(), name.as_str()) {
                // Browsers pass over line ends in an address, and spaces round it.
                (_, "href" | "src" | "poster") | ("object", "data") => {
                    resolve(&value.trim_ascii().replace(['\t', '\n'], ""))
                }
                // A `data:` address holds commas of its own.
                (_, "srcset") if !value.contains("data:") => {
                    let image = |image: &str| {
                        let url = image.split_whitespace().next().unwrap_or_default();
                        image.replacen(url, &resolve(url), 1)
                    };
                    value.split(',').map(image).collect::<Vec<_>>().join(",")
                }
                _ => continue,
            };
            if resolved != value {
                rewritten.push_slice(html, copied..range.start);
                rewritten.push_generated(&escape_html(&resolved), &span);
                copied = range.end;
            }
        }
        if copied > 0 {
            rewritten.push_slice(html, copied..text.len());
            *html = rewritten;
        }
    }

    /// A link in a description starts at the content folder, since any page may show it.
    fn described(&mut self, part: &mut Part) {
        let Some(markdown::Target { path, span }) = &mut part.target else { return };
        let (routes, own) = (&self.page.book.routes, self.page.route);
        let from_root = if path.starts_with(['/', '#', '?']) { path.clone() } else { format!("/{path}") };
        let link = Destination { url: &from_root, span: span.clone(), is_image: false, is_html: false };
        part.link = Some(self.resolve(link).unwrap_or_else(|| from_root.clone()));
        if !from_root.starts_with(path.as_str()) {
            *path = routes::relative(&own.source, &format!("{}{from_root}", routes.folder));
        }
    }

    /// The new destination; `None` leaves it as written.
    fn resolve(&mut self, link: Destination<'_>) -> Option<String> {
        let (routes, own) = (&self.page.book.routes, self.page.route);
        let (path, suffix) = link.url.split_at(link.url.find(['?', '#']).unwrap_or(link.url.len()));
        let path = percent_decode_str(path).decode_utf8_lossy();
        let target = if path.is_empty() { routes.at_source(&own.source) } else { self.find(&path, &link) };
        if !path.is_empty() {
            self.note_target(&path, target, &link);
        }
        let Some(target) = target else {
            if let Some(address) = self.redirected(&path) {
                return Some(address + suffix);
            }
            self.diagnostics.extend(self.fault(&path, link));
            return None;
        };
        // Browsers take `#`, `#top` and a text fragment without any id.
        let anchor = suffix.split_once('#').and_then(|(_, anchor)| anchor.split(":~:").next()).filter(|anchor| {
            !matches!(*anchor, "" | "top") && !MATERIAL_IDS.iter().any(|start| anchor.starts_with(start))
        });
        if let (Target::Page(index), Some(anchor)) = (target, anchor) {
            let anchor = percent_decode_str(anchor).decode_utf8_lossy().into_owned();
            self.links.to_anchors.push(AnchorLink {
                page: routes.pages[index].source.clone(),
                anchor,
                span: link.span,
            });
        }
        (!path.is_empty())
            .then(|| routes::encode(&routes::relative(&own.address, &routes.get(target).address)) + suffix)
    }

    fn note_target(&mut self, path: &str, target: Option<Target>, link: &Destination<'_>) {
        let file = target.map(|target| self.page.book.routes.get(target).source.clone());
        let is_plain =
            !link.is_html && file.is_some() && file == files::join(files::parent(&self.page.route.source), path);
        self.links.are_plain &= is_plain;
        self.links.to_files.extend(file.map(|file| FileLink { file, span: link.span.clone() }));
    }

    /// The way to a file that the page shows, if it lies in the content folder.
    fn download(&mut self, file: &str, span: &Span) -> Option<String> {
        let routes = &self.page.book.routes;
        let route = routes.get(routes.at_source(file)?);
        self.links.to_files.push(FileLink { file: route.source.clone(), span: span.clone() });
        Some(routes::relative(&self.page.route.url(), &route.url()))
    }

    /// What to say of a link that leads to nothing in the book.
    fn fault(&self, path: &str, link: Destination<'_>) -> Option<Diagnostic> {
        let (book, from) = (self.page.book, &self.page.route.source);
        let (kind, is_file) = (book.conventions.kind, link.is_image || path.ends_with(".md"));
        let wanted = path_in_book(&book.routes, from, path);
        // Another generator may fill in a tag, and gives a bare folder addresses of its own.
        let is_checked = match kind {
            BookKind::Native => true,
            BookKind::MkDocs => !path.contains("{{"),
            BookKind::Folder => {
                let is_own = !path.starts_with(['/', '@', '~']) && !path.contains(['{', '$', '*']);
                is_file && is_own && wanted.is_some() && !link.is_html
            }
        };
        let mut problem = is_checked.then(|| missing_target(&book.routes, from, path, link.span, link.is_image))?;
        // MkDocs lets a link lead to another part of the host.
        if let Some(from_root) = path.strip_prefix('/').filter(|_| kind == BookKind::MkDocs && !path.ends_with(".md")) {
            let top = format!("{}/{}", book.routes.folder, from_root.split('/').next().unwrap_or_default());
            if !book.routes.sources().any(|source| files::is_below(source, &top)) {
                problem.severity = Severity::Warning;
            }
        }
        Some(book.conventions.generated.soften(problem, &wanted.unwrap_or_default()))
    }

    /// The way to an old address that the site redirects.
    fn redirected(&self, path: &str) -> Option<String> {
        let (book, own) = (self.page.book, self.page.route);
        let beside = files::parent(own.source.strip_prefix(&book.routes.folder)?);
        let paths = match path.strip_prefix('/') {
            Some(from_root) => [files::join("", from_root), None],
            None => [files::join(beside, path), files::join(files::parent(&own.address), path)],
        };
        let addresses = paths
            .into_iter()
            .flatten()
            .flat_map(|path| [book.routes.page_address(&path), Some(format!("{path}/")), Some(path)]);
        let address =
            addresses.flatten().find(|address| book.links.redirects.contains_key(&routes::output_of(address)))?;
        Some(routes::encode(&routes::relative(&own.address, &address)))
    }

    fn find(&self, path: &str, link: &Destination<'_>) -> Option<Target> {
        let (routes, own) = (&self.page.book.routes, self.page.route);
        let source_from = |folder: &str, path: &str| routes.at_source(&files::join(folder, path)?);
        let address_from = |folder: &str, path: &str| routes.at_address(&files::join(folder, path)?);
        if let Some(from_root) = path.strip_prefix('/') {
            let unprefixed = path.strip_prefix(&self.page.book.config.url_prefix());
            return [Some(from_root), unprefixed]
                .into_iter()
                .flatten()
                .find_map(|path| source_from(&routes.folder, path).or_else(|| address_from("", path)));
        }
        // A link in an included file may start at the page or at that file.
        let by_source = || {
            let found =
                [&own.source, link.span.path()].into_iter().find_map(|file| source_from(files::parent(file), path));
            // A page of an included site links to the others as if it lay among them.
            let as_published = || files::join(&routes.folder, files::parent(&routes.content_path(&own.source)));
            found.or_else(|| source_from(&as_published()?, path))
        };
        // A browser takes no step above the root.
        let from_root = || address_from("", path.trim_start_matches("../"));
        let by_address = || match files::join(files::parent(&own.address), path) {
            Some(address) => routes.at_address(&address),
            None => from_root().filter(|_| self.page.book.conventions.kind == BookKind::MkDocs),
        };
        // Docusaurus also starts at the root of its content, which may be any folder above the page.
        let may_start_above = self.page.book.conventions.kind == BookKind::Folder && !path.starts_with('.');
        let mut above = files::folders_above(&own.source).rev().chain([""]).filter(|_| may_start_above);
        let found = if link.is_html { by_address().or_else(by_source) } else { by_source().or_else(by_address) };
        found.or_else(|| above.find_map(|folder| source_from(folder, path)))
    }
}
