//! One page through the phases that need no other page: expand, parse, resolve, check and render.

mod examples;
mod missing;
pub mod regions;
mod tags;
mod text;

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules;
use base::source::{Source, Span};
use base::text::has;
use check::example::Example;
use check::fact::Passage;
use markdown::{Heading, Prepared};
use rustc_hash::FxHashSet;
use template::{Expanded, FrontMatter};

pub use self::examples::Standing;
use self::regions::Regions;
pub use self::tags::TagList;
use self::text::Text;
use crate::book::Book;
use crate::config::BookKind;
use crate::conventions::Conventions;
use crate::links::{AnchorLink, FileLink};
use crate::news::{self, List, News};
use crate::render::{self, Marked, Purpose, Rendered};
use crate::resolve::{self, Links, Reference};
use crate::routes::{self, Route};
use crate::search::PageText;
use crate::theme::DIAGRAM;

/// A finished page, short of its layout. It depends on the [`Book`] and on the files in `reads` alone.
#[derive(Debug, Default)]
pub struct Page {
    /// From its front matter, else its first top-level heading.
    pub title: Option<String>,
    /// What it says about itself.
    pub front_matter: FrontMatter,
    /// Its content.
    pub html: String,
    /// The block templates that it uses.
    pub blocks: Vec<&'static str>,
    /// The clusters whose facts its forms fetch.
    pub form_clusters: Vec<String>,
    /// Where its summary ends in `html`, if its author says.
    pub summary_end: Option<usize>,
    /// Its lists of news, in order.
    pub lists: Vec<List>,
    /// Its lists of pages by tag, in order.
    pub tag_lists: Vec<TagList>,
    /// Its content as Markdown, when it is built for readers.
    pub markdown: String,
    /// Its share of the search index, if it has one.
    pub search: Option<PageText>,
    /// Its headings, in order.
    pub headings: Vec<Heading>,
    /// Where each of those is written, unless it is built for readers.
    pub heading_places: Vec<Span>,
    /// Every id that a link can point at.
    pub anchors: FxHashSet<String>,
    /// Its links to other files of the book.
    pub links: Vec<FileLink>,
    /// Its links to anchors, which are checked once every page is done.
    pub anchor_links: Vec<AnchorLink>,
    /// Its references to ids on any page, which are settled then too.
    pub references: Vec<Reference>,
    /// Whether its site has parts of it that gresbook cannot make, and so perhaps more anchors.
    pub is_partial: bool,
    /// Its examples, in order.
    pub examples: Vec<Example>,
    /// Its passages that may hold typed facts.
    pub passages: Vec<Passage>,
    /// The parts of it that `expand` keeps current.
    pub regions: Regions,
    /// Whether a file that it includes may have some.
    has_markers: bool,
    /// The files that it asked for besides its own, found or not. A path that ends in `/` stands for the names in a folder.
    pub reads: Vec<String>,
    /// What else it rests on, so that watch mode can tell when it still holds.
    pub basis: Basis,
    /// Its faults, at their rules' own severities.
    pub diagnostics: Vec<Diagnostic>,
}

/// How a page depends on the parts of a [`Book`] that change often.
#[derive(Debug, Default)]
pub struct Basis {
    /// Whether the database can show in it, other than through the standing of its examples.
    pub shows_data: bool,
    /// The standing of each of its examples.
    pub standings: Vec<Standing>,
    /// What the database contradicts in its passages.
    pub fact_faults: Vec<Diagnostic>,
    /// Whether each link is simply a file's path, so that no other file could change its meaning.
    pub has_plain_links: bool,
}

impl Page {
    /// Builds the page at `route`.
    pub fn build(book: &Book, route: &Route, purpose: Purpose) -> Self {
        let source = match book.read_page(route) {
            Ok(source) => source,
            Err(problem) => return Self { diagnostics: vec![problem], ..Self::default() },
        };
        let mut page = Self::build_from(book, route, &source, purpose, Text::AsPublished);
        page.add_lists_of(&book.conventions.news, route);
        if page.has_markers || regions::may_be_in(source.text()) {
            page.regions = Regions::of(book, route, &source, &page.reads);
            page.diagnostics.extend_from_slice(&page.regions.diagnostics);
            page.basis.shows_data = true;
        }
        page.basis.fact_faults = book.facts().check(&page.passages);
        page.diagnostics
            .extend(page.basis.fact_faults.iter().filter(|problem| !page.regions.holds(&problem.span)).cloned());
        page
    }

    /// A page as plain Markdown for another generator, and its faults apart from those of links.
    /// With `part`, that text is expanded in the page's stead.
    pub fn expand_alone(
        book: &Book,
        route: &Route,
        source: &Arc<Source>,
        part: Option<Mapped>,
    ) -> (String, Vec<Diagnostic>) {
        use rules::link::{MISSING_IMAGE, MISSING_PAGE};
        let mut page =
            Self::build_from(book, route, source, Purpose::Publish, part.map_or(Text::AsTemplate, Text::Part));
        page.diagnostics.retain(|problem| ![&MISSING_PAGE, &MISSING_IMAGE].contains(&problem.rule));
        let needs_site = |list: &List| {
            Diagnostic::new(
                &rules::template::EVALUATION,
                list.span.clone(),
                "only `gresbook build` can make a list of news",
            )
        };
        page.diagnostics.extend(page.lists.iter().map(needs_site));
        (page.markdown, page.diagnostics)
    }

    fn build_from(book: &Book, route: &Route, source: &Arc<Source>, purpose: Purpose, text: Text) -> Self {
        let mut page = Self::default();
        let is_part = matches!(text, Text::Part(_));
        let is_for_export = !matches!(text, Text::AsPublished);
        let (context, Expanded { mut text, invocations }) = page.expand(book, route, source, text);
        let Conventions { dialect, appendix, abbreviations, .. } = &book.conventions;
        let mut markers: Vec<usize> = invocations.iter().map(|invocation| invocation.offset).collect();
        page.has_markers = !page.reads.is_empty() && regions::may_be_in(text.text());
        let written = is_for_export.then(|| (text.clone(), markers.clone()));
        if book.conventions.tags_page.as_ref() == Some(&route.source) && !is_part {
            tags::call_for_list(&mut text, &mut markers);
        }
        let own_abbreviations = markdown::adapt(&mut text, &mut markers, dialect, &mut page.diagnostics);
        if !is_part && let Some(appendix) = appendix {
            text.push(appendix);
        }
        let has_plugin_parts = book.conventions.kind == BookKind::MkDocs && has_plugin_parts(text.text());
        let separator = Some(book.conventions.news.separator(&route.source)).filter(|mark| has(text.text(), mark));
        let lists_tags = has_plugin_parts && has(text.text(), tags::OPENING);
        markdown::empty_comments(&mut text, &mut markers, &mut page.diagnostics);
        let prepared = Prepared::new(&text);
        let mut document = markdown::parse(&prepared, &markers, dialect, &mut page.diagnostics);

        page.lists = resolve::directives(&mut document, &invocations, &context, &mut page.reads, &mut page.diagnostics);
        page.is_partial = book.conventions.kind == BookKind::MkDocs
            && (has_plugin_parts || page.has_unseen_parts() || book.conventions.generated.names(&route.source));
        page.anchors = resolve::anchors(&document, &mut page.diagnostics);
        Links {
            to_anchors: page.anchor_links,
            references: page.references,
            to_files: page.links,
            are_plain: page.basis.has_plain_links,
        } = resolve::links(&mut document, &context, &mut page.diagnostics);
        markdown::annotate(&mut document.items);
        (page.examples, page.basis.standings) =
            examples::examples(&mut document, &context, &mut page.reads, &mut page.diagnostics);
        if !is_for_export {
            page.passages = book.facts().passages(&document, &route.source, context.named_cluster.as_ref());
        }
        // A test may carry the date on which it ran, for as long as the facts that it rests on are unchanged.
        page.basis.shows_data |=
            !invocations.is_empty() || page.examples.iter().any(|example| example.marks.has("test"));

        missing::link(&mut document);
        missing::link_players(&mut document);
        markdown::decorate(&mut document, dialect, [&own_abbreviations, abbreviations], &mut page.diagnostics);
        if purpose == Purpose::Publish {
            page.markdown = match &written {
                Some((text, own)) => render::markdown_source(&document, &markers, Marked { text, markers: own }),
                None => render::markdown_copy(&document, &markers),
            };
            let is_searched = book.config.theme.has_search() && !page.front_matter.hides_from_search();
            page.search = is_searched.then(|| PageText::of(&document, &page.front_matter));
        } else {
            page.heading_places = document.heading_places().collect();
        }
        separator.into_iter().for_each(|separator| news::mark_summary(&mut document, separator));
        if lists_tags {
            page.tag_lists = tags::mark_lists(&mut document);
        }
        page.headings = std::mem::take(&mut document.headings);
        let heading = page.headings.iter().find(|heading| heading.level == 1 && !heading.text.is_empty());
        page.title = page.front_matter.title.clone().or_else(|| heading.map(|heading| heading.text.clone()));
        Rendered { html: page.html, blocks: page.blocks, form_clusters: page.form_clusters } =
            render::content(document, &book.theme, purpose, &mut page.diagnostics);
        page.summary_end = separator.and_then(|_| news::take_summary(&mut page.html));
        if page.blocks.contains(&DIAGRAM) {
            let library = book.links.mermaid.as_deref().unwrap_or(book.theme.assets.mermaid_url());
            page.html += &format!("<div hidden data-mermaid=\"{}\"></div>\n", routes::relative(&route.url(), library));
        }

        page.html.extend(missing::notice(&page.html, || book.config.theme.edit_url_of(&routes::encode(&route.source))));
        if book.database.is_broken() {
            let follows_on = [&rules::template::UNKNOWN_FACT, &rules::template::EMPTY_TABLE];
            page.diagnostics.retain(|problem| !follows_on.contains(&problem.rule));
        }
        page
    }

    /// The lists that a plug-in would add.
    fn add_lists_of(&mut self, news: &News, route: &Route) {
        self.lists
            .extend(news.on_call.iter().filter(|list| has(&self.html, &format!("<p>{}</p>", list.mark))).cloned());
        if let Some(list) = news.lists.get(&route.source) {
            self.html += &list.mark;
            self.markdown.extend(["\n", &list.mark, "\n"]);
            self.lists.push(list.clone());
            // It changes as posts come and go.
            self.basis.has_plain_links = false;
        }
    }

    /// A macro or include that failed, or a layout of the site's own.
    fn has_unseen_parts(&self) -> bool {
        let rules = [&rules::template::MACRO, &rules::link::MISSING_INCLUDE];
        self.diagnostics.iter().any(|problem| rules.contains(&problem.rule))
            || self.front_matter.tree.as_ref().is_some_and(|tree| tree.get("template").is_some())
    }

    /// Its title, or else one made from its file's name.
    pub fn title_or_name(&self, route: &Route) -> String {
        self.title.clone().unwrap_or_else(|| route.title())
    }
}

/// Whether the text asks one of MkDocs' plug-ins to list or include something.
fn has_plugin_parts(text: &str) -> bool {
    ["\n::: ", tags::OPENING, "[TAGS]", "\n{!"].iter().any(|mark| text.contains(mark))
}
