//! Values and tables kept current inside ordinary Markdown, between `<!-- gresbook-begin: … -->` and `<!-- gresbook-end -->`.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::Event;

use crate::book::Book;
use crate::diagnostic::{Diagnostic, Fix};
use crate::mapped::{Mapped, line_around};
use crate::markdown::{self, Node, Prepared, continuation, line_prefix};
use crate::page::Page;
use crate::routes::Route;
use crate::rules::template::{REGION, STALE_REGION};
use crate::source::Source;

const BEGIN: &str = "gresbook-begin:";
const END: &str = "gresbook-end";

struct Region {
    /// The opening comment.
    begin: Range<usize>,
    /// The Tera expression in it.
    expression: Range<usize>,
    /// Where the closing comment starts.
    end: usize,
}

/// Reports each region of a page that is out of date, with the text that it should hold as the fix.
pub fn check(book: &Book, route: &Route, source: &Arc<Source>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if !source.text().contains("gresbook-") {
        return diagnostics;
    }
    let page = Mapped::of(source.whole());
    for region in find(&page, &mut diagnostics) {
        let origin = page.span(region.expression.clone());
        let mut tag = Mapped::generated("{{ ", origin.clone());
        tag.push_slice(&page, region.expression.clone());
        tag.push_generated(" }}", &origin);
        let (markdown, mut problems) = Page::expand_alone(book, route, Some(tag));
        if problems.iter().any(Diagnostic::is_error) {
            diagnostics.append(&mut problems);
            continue;
        }
        let content = page.span(region.begin.end..region.end);
        match region.fill(markdown.trim(), source.text()) {
            Some(replacement) if replacement == content.text() => {}
            Some(replacement) => {
                let problem = Diagnostic::new(&STALE_REGION, origin, "this region is out of date");
                let mut problem = problem.help("run `gresbook expand --write`");
                problem.fix = Some(Fix { span: content, replacement });
                diagnostics.push(problem);
            }
            None => diagnostics.push(Diagnostic::new(
                &REGION,
                origin,
                "this gives a block, so each marker needs a line of its own",
            )),
        }
    }
    diagnostics
}

impl Region {
    /// What goes between the markers; `None` if a block would land inside a line.
    fn fill(&self, markdown: &str, text: &str) -> Option<String> {
        let line = line_around(text, self.begin.start);
        if self.end <= line.end || !text[self.begin.end..line.end].trim().is_empty() {
            return (!markdown.contains('\n')).then(|| markdown.to_owned());
        }
        // Blank lines keep the block apart from the comments in every kind of Markdown.
        let indent = continuation(line_prefix(&text[line]));
        let lines = std::iter::once("").chain(markdown.lines()).chain([""]);
        let lines =
            lines.map(|line| if line.is_empty() { indent.trim_end().to_owned() } else { format!("{indent}{line}") });
        Some(format!("\n{}\n{indent}", lines.collect::<Vec<_>>().join("\n")))
    }
}

/// Markers in code are only shown, as in a page that explains them.
fn find(page: &Mapped, diagnostics: &mut Vec<Diagnostic>) -> Vec<Region> {
    let text = page.text();
    let prepared = Prepared::new(page);
    let items = markdown::skim(&prepared).into_iter();
    let is_code = |node: &Node<'_>| matches!(node, Node::Code(_) | Node::Markdown(Event::Code(_)));
    let code: Vec<Range<usize>> = items.filter(|item| is_code(&item.node)).map(|item| item.range).collect();
    let in_code =
        |at: usize| code.get(code.partition_point(|range| range.end <= at)).is_some_and(|range| range.contains(&at));

    let mut regions = Vec::new();
    let mut open: Option<Region> = None;
    let mut unpaired = |range: Range<usize>, lacks: &str| {
        diagnostics.push(Diagnostic::new(&REGION, page.span(range), format!("this marker has no `<!-- {lacks} -->`")));
    };
    for (start, _) in text.match_indices("<!--").filter(|(start, _)| !in_code(*start)) {
        let inside = text[start + 4..].trim_start();
        if !inside.starts_with("gresbook-") {
            continue;
        }
        let Some((inside, after)) = inside.split_once("-->") else { continue };
        let (comment, inside_end) = (start..text.len() - after.len(), text.len() - after.len() - "-->".len());
        if let Some(expression) = inside.strip_prefix(BEGIN).map(str::trim_start) {
            let expression = inside_end - expression.len()..inside_end - expression.len() + expression.trim_end().len();
            if let Some(lost) = open.replace(Region { begin: comment, expression, end: 0 }) {
                unpaired(lost.begin, END);
            }
        } else if inside.trim_end() == END {
            match open.take() {
                Some(region) => regions.push(Region { end: start, ..region }),
                None => unpaired(comment, &format!("{BEGIN} …")),
            }
        }
    }
    if let Some(lost) = open {
        unpaired(lost.begin, END);
    }
    regions
}
