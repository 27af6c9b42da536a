//! The typed facts that the database bears out: the edits that make values of them, and those that a change outdates.

use base::diagnostic::Fix;
use base::mapped::{Mapped, line_around};
use base::source::Span;
use check::fact::{Agreement, Value};
use markdown::line_prefix;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Site;
use crate::book::Book;
use crate::config::BookKind;
use crate::context::Context;
use crate::page::{Page, regions};
use crate::routes::Route;

/// What the pages have typed that is true in `old`, and that is not in `new`, in order of place.
pub fn outdated(old: &Site, new: &Site) -> Vec<Agreement> {
    let all = |site: &Site| -> Vec<Agreement> {
        site.pages.par_iter().flat_map_iter(|page| agreements(&site.book, page)).collect()
    };
    let still_true: FxHashSet<_> = all(new).iter().map(|agreement| place(&agreement.span)).collect();
    let mut found = all(old);
    found.retain(|agreement| !still_true.contains(&place(&agreement.span)));
    found.sort_by_cached_key(|agreement| place(&agreement.span));
    found.dedup_by_key(|agreement| place(&agreement.span));
    found
}

/// The edits that turn typed figures into values and leave the built text as it is, in order of place.
pub fn adoptions(site: &Site) -> Vec<Fix> {
    let pages = site.book.routes.pages.par_iter().zip(&site.built);
    let mut edits: Vec<Fix> = pages.flat_map_iter(|(route, page)| edits_in(&site.book, route, page)).collect();
    edits.sort_by_cached_key(|edit| place(&edit.span));
    // A file that several pages include may be changed only if it means the same in each.
    let mut readers = FxHashMap::<&str, usize>::default();
    for (route, page) in site.book.routes.pages.iter().zip(&site.built) {
        for path in page.reads.iter().chain([&route.source]).collect::<FxHashSet<_>>() {
            *readers.entry(path).or_default() += 1;
        }
    }
    let is_agreed = |same: &&[Fix]| {
        same.len() >= readers[same[0].span.path()] && same.iter().all(|edit| edit.replacement == same[0].replacement)
    };
    edits.chunk_by(|a, b| place(&a.span) == place(&b.span)).filter(is_agreed).map(|same| same[0].clone()).collect()
}

fn place(span: &Span) -> (String, usize) {
    (span.path().to_owned(), span.range().start)
}

fn agreements(book: &Book, page: &Page) -> Vec<Agreement> {
    let mut found = book.facts().agreements(&page.passages);
    found.retain(|agreement| !page.regions.holds(&agreement.span));
    found
}

fn edits_in(book: &Book, route: &Route, page: &Page) -> Vec<Fix> {
    let found = agreements(book, page);
    let Some(source) = found.first().and_then(|_| book.read_page(route).ok()) else { return Vec::new() };
    // Any other generator would print a tag as it stands.
    let takes_tags =
        book.conventions.kind == BookKind::Native && book.conventions.is_template(&route.source, &page.front_matter);
    let own_cluster = Context::new(book, route, &page.front_matter, &mut Vec::new()).cluster;
    let edit = |Agreement { span, value, .. }: Agreement| {
        let value = value?;
        let span = if value.is_code { with_backticks(&span)? } else { span };
        let is_own =
            takes_tags && span.path() == route.source && own_cluster.is_some_and(|own| own.name == value.cluster);
        let prints_the_same = |expression: &String| {
            let tag = Mapped::generated(expression.as_str(), span.clone());
            regions::evaluate(book, route, &source, &tag).is_ok_and(|text| text == span.text())
        };
        let expression = expressions(&value, is_own)?.into_iter().find(prints_the_same)?;
        let replacement = match takes_tags {
            true => format!("{{{{ {expression} }}}}"),
            false => regions::around(span.text(), &expression).filter(|_| !starts_line(&span))?,
        };
        Some(Fix { span, replacement })
    };
    found.into_iter().filter_map(edit).collect()
}

/// The ways to write a value, the plainest first.
fn expressions(value: &Value, is_of_own_cluster: bool) -> Option<Vec<String>> {
    let root = if is_of_own_cluster { "cluster".to_owned() } else { format!("clusters{}", step(&value.cluster)?) };
    let path = root + &value.path.iter().map(|key| step(key)).collect::<Option<String>>()?;
    let styled = value.style.iter().map(|style| {
        let unit = style.unit.map(|unit| format!(", unit=\"{unit}\"")).unwrap_or_default();
        format!(
            "figure(value={path}, like=\"{}\"{unit}{})",
            style.pattern,
            if value.is_code { ", code=true" } else { "" }
        )
    });
    Some(std::iter::once(path.clone()).chain(styled).collect())
}

/// `.name`, or `["gpu-devel"]`.
fn step(key: &str) -> Option<String> {
    let is_made_of = |signs: &str| key.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c));
    match is_made_of("_") && key.starts_with(|c: char| c.is_ascii_alphabetic()) {
        true => Some(format!(".{key}")),
        false => is_made_of("_-.:+ ").then(|| format!("[\"{key}\"]")),
    }
}

fn with_backticks(span: &Span) -> Option<Span> {
    let (text, range) = (span.source().text(), span.range());
    let (before, after) = (text[..range.start].strip_suffix('`')?, text[range.end..].strip_prefix('`')?);
    (!before.ends_with('`') && !after.starts_with('`')).then(|| span.source().span(range.start - 1..range.end + 1))
}

/// A comment that starts a line, or a list's item, makes all of that line HTML.
fn starts_line(span: &Span) -> bool {
    let text = span.source().text();
    let before = &text[line_around(text, span.range().start).start..span.range().start];
    line_prefix(before).len() == before.len()
}
