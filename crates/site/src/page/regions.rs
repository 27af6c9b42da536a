//! Values and tables kept current inside ordinary Markdown, between `<!-- gresbook-begin: … -->` and `<!-- gresbook-end -->`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Fix};
use base::mapped::{Mapped, line_around};
use base::rules::template::{REGION, STALE_REGION};
use base::source::{Source, Span};
use base::suggest;
use base::text::{EMPTY_COMMENT, has};
use markdown::{Code, Prepared, continuation, line_prefix};
use rustc_hash::FxHashMap;

use crate::book::Book;
use crate::page::Page;
use crate::routes::Route;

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

/// The regions of a page, and of the files that it includes.
#[derive(Debug, Default)]
pub struct Regions {
    /// What each holds, by file, in order.
    contents: FxHashMap<String, Vec<Range<usize>>>,
    /// Each region that is out of date, with the text that it should hold as the fix, and any other fault.
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether a text is worth searching for regions.
pub(super) fn may_be_in(text: &str) -> bool {
    has(text, BEGIN) || has(text, END)
}

/// A region that holds `text`, unless the expression would end a comment or a table's cell.
pub(crate) fn around(text: &str, expression: &str) -> Option<String> {
    (!expression.contains("-->") && !expression.contains('|'))
        .then(|| format!("<!-- {BEGIN} {expression} -->{text}<!-- {END} -->"))
}

/// The Markdown that an expression gives on the page whose file is `source`.
pub(crate) fn evaluate(
    book: &Book,
    route: &Route,
    source: &Arc<Source>,
    expression: &Mapped,
) -> Result<String, Vec<Diagnostic>> {
    let origin = expression.span(0..expression.text().len());
    let mut tag = Mapped::generated("{{ ", origin.clone());
    tag.push(expression);
    tag.push_generated(" }}", &origin);
    let (markdown, problems) = Page::expand_alone(book, route, source, Some(tag));
    if problems.iter().any(Diagnostic::is_error) { Err(problems) } else { Ok(markdown.trim().to_owned()) }
}

impl Regions {
    /// Those of the page whose file is `source`, and of the Markdown among the files that it `reads`.
    pub fn of(book: &Book, route: &Route, source: &Arc<Source>, reads: &[String]) -> Self {
        let paths: BTreeSet<&String> = reads.iter().filter(|path| path.ends_with(".md")).collect();
        let included = paths.into_iter().filter_map(|path| book.files.read(path).ok());
        let mut regions = Self::default();
        for file in std::iter::once(Arc::clone(source)).chain(included).filter(|file| has(file.text(), "<!--")) {
            regions.add(&file, |expression| evaluate(book, route, source, expression));
        }
        regions
    }

    /// Whether a place is inside one, and so is not the author's to keep current.
    pub fn holds(&self, span: &Span) -> bool {
        let (contents, at) = (self.contents.get(span.path()).map_or(&[][..], Vec::as_slice), span.range().start);
        contents.get(contents.partition_point(|range| range.end <= at)).is_some_and(|range| range.contains(&at))
    }

    fn add(&mut self, source: &Arc<Source>, evaluate: impl Fn(&Mapped) -> Result<String, Vec<Diagnostic>>) {
        let (page, diagnostics) = (Mapped::of(source.whole()), &mut self.diagnostics);
        for region in find(&page, diagnostics) {
            self.contents.entry(source.path().to_owned()).or_default().push(region.begin.end..region.end);
            let origin = page.span(region.expression.clone());
            let Ok(markdown) =
                evaluate(&page.slice(region.expression.clone())).map_err(|problems| diagnostics.extend(problems))
            else {
                continue;
            };
            let content = page.span(region.begin.end..region.end);
            match region.fill(&markdown, source.text()) {
                Some(replacement) if replacement == content.text() => {}
                Some(replacement) if !may_have_written(content.text(), &replacement) => {
                    let problem =
                        Diagnostic::new(&REGION, origin, "this region holds text that gresbook did not write");
                    let help = "move that text out, or empty the region; look for a marker that is missing or misspelt";
                    diagnostics.push(problem.related(content, "this would be lost").help(help));
                }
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
    }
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

/// What a region is made of, whatever its figures and its number of rows.
#[derive(PartialEq)]
enum Piece {
    Table,
    Code,
    /// A line with a comment or with our name, as a damaged marker has.
    Marker,
    Text,
}

/// Whether a region's old content could have come from the expression that now gives `new`.
fn may_have_written(old: &str, new: &str) -> bool {
    let has_sentence = |text: &str| text.split_whitespace().any(|word| word.ends_with('.'));
    let loses_sentence = has_sentence(old) && !has_sentence(new);
    let (mut old, mut new) = (pieces(old), pieces(new));
    // Markdown that is kept in a data file may have any number of lines.
    if new.iter().filter(|piece| **piece == Piece::Text).count() > 1 {
        [&mut old, &mut new].into_iter().for_each(|pieces| pieces.dedup());
    }
    match (&old[..], &new[..]) {
        ([], _) => true,
        ([Piece::Text], [] | [Piece::Text]) => !loses_sentence,
        _ => old == new,
    }
}

fn pieces(content: &str) -> Vec<Piece> {
    let (mut pieces, mut fence, mut in_table) = (Vec::new(), None::<&str>, false);
    for line in content.lines().map(|line| line.trim_start_matches([' ', '\t', '>'])) {
        if let Some(open) = fence {
            fence = Some(open).filter(|open| !markdown::closes(line, open));
            continue;
        }
        fence = markdown::opening_fence(line);
        let was_in_table = std::mem::replace(&mut in_table, line.starts_with('|'));
        pieces.extend(match line {
            "" => None,
            _ if fence.is_some() => Some(Piece::Code),
            _ if in_table => (!was_in_table).then_some(Piece::Table),
            _ if line.replace(EMPTY_COMMENT, "").contains("<!--") || line.contains("gresbook") => Some(Piece::Marker),
            _ => Some(Piece::Text),
        });
    }
    pieces
}

/// The marker that a comment is a slip for, if any.
fn meant_marker(comment: &str) -> Option<&'static str> {
    let name = comment.split(':').next().unwrap_or_default().trim().to_lowercase();
    suggest::closest(&name, [BEGIN.trim_end_matches(':'), END]).map(|meant| if meant == END { END } else { BEGIN })
}

/// Markers in code are only shown, as in a page that explains them.
fn find(page: &Mapped, diagnostics: &mut Vec<Diagnostic>) -> Vec<Region> {
    let text = page.text();
    let prepared = Prepared::new(page);
    let code = Code::among(&markdown::skim(&prepared));

    let mut regions = Vec::new();
    let mut open: Option<Region> = None;
    let fault = |range: Range<usize>, message: String| Diagnostic::new(&REGION, page.span(range), message);
    let unpaired = |range, lacks: &str| fault(range, format!("this marker has no `<!-- {lacks} -->`"));
    for (start, _) in text.match_indices("<!--").filter(|(start, _)| !code.holds(*start)) {
        // Each comment is read only up to the next, so that a row of open ones is not read again and again.
        let rest = text[start + 4..].split("<!--").next().unwrap_or_default();
        let Some((inside, _)) = rest.split_once("-->") else { continue };
        let (comment, inside) = (start..start + inside.len() + "<!---->".len(), inside.trim_start());
        let inside_end = comment.end - "-->".len();
        if let Some(expression) = inside.strip_prefix(BEGIN).map(str::trim_start) {
            let expression = inside_end - expression.len()..inside_end - expression.len() + expression.trim_end().len();
            let lost = open.replace(Region { begin: comment, expression, end: 0 });
            diagnostics.extend(lost.map(|lost| unpaired(lost.begin, END)));
        } else if inside.trim_end() == END {
            match open.take() {
                Some(region) => regions.push(Region { end: start, ..region }),
                None => diagnostics.push(unpaired(comment, &format!("{BEGIN} …"))),
            }
        } else if let Some(meant) = meant_marker(inside) {
            diagnostics.push(fault(comment, "this marker is misspelt".to_owned()).help(format!("write `{meant}`")));
        }
    }
    diagnostics.extend(open.map(|lost| unpaired(lost.begin, END)));
    regions
}
