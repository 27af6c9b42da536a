//! `<!-- material/tags -->`, where Material's tags plug-in lists pages. Such a list is filled in at layout time.

use base::mapped::Mapped;
use base::source::Source;
use base::yaml;
use markdown::{Document, Node};

use crate::news::texts;

/// How the comment starts.
pub(super) const OPENING: &str = "<!-- material/tags";

/// What older sites write instead, on the page that `tags_file` names.
const OLD_MARK: &str = "[TAGS]";

/// One list of pages by their tags.
#[derive(Debug)]
pub struct TagList {
    /// The only tags to list, unless it is empty.
    pub include: Vec<String>,
    /// A page with one of these is not listed.
    pub exclude: Vec<String>,
    /// Whether it lists only the pages in and below its own page's folder.
    pub is_scoped: bool,
}

impl TagList {
    /// What stands for each in the page's HTML.
    pub const MARK: &str = "\u{fdd0}tags";
}

/// The page that `tags_file` names has a list where it says, or else at its end.
pub(super) fn call_for_list(text: &mut Mapped, offsets: &mut [usize]) {
    let source = text.text();
    if source.contains(OPENING) {
        return;
    }
    let old = source.find(OLD_MARK).map_or(source.len()..source.len(), |at| at..at + OLD_MARK.len());
    let (comment, mut marked) = (format!("\n{OPENING} -->\n"), text.slice(0..old.start));
    marked.push(&Mapped::of(Source::new(text.span(0..0).path(), &comment).whole()));
    marked.push_slice(text, old.end..source.len());
    offsets.iter_mut().filter(|at| **at >= old.end).for_each(|at| *at += comment.len() - old.len());
    *text = marked;
}

/// Puts a mark in place of each such comment, whose words are by now only in the author's file.
pub(super) fn mark_lists(document: &mut Document<'_>) -> Vec<TagList> {
    let mut lists = Vec::new();
    for item in &mut document.items {
        let Node::Html(html) = &mut item.node else { continue };
        let span = document.text.span(item.range.clone());
        let Some((options, _)) = span.text().trim_start().strip_prefix(OPENING).and_then(|rest| rest.split_once("-->"))
        else {
            continue;
        };
        let options = yaml::parse_all(&Source::new(span.path(), options).whole(), &mut Vec::new());
        let option = |key| options.as_ref()?.get(key);
        let is_scoped = option("scope").and_then(yaml::Node::as_bool) == Some(true);
        lists.push(TagList { include: texts(option("include")), exclude: texts(option("exclude")), is_scoped });
        let mut marked = Mapped::generated(TagList::MARK, span);
        marked.push(html);
        **html = marked;
    }
    lists
}
