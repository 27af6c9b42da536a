//! Tera in prose, with true positions.
//!
//! Tera has no source map, so it never sees the page's text. It gets a [`program`]: the page's [tags](find), with a numbered
//! token for each stretch between them, and with every name and printed value routed through the [`runtime`].
//! Its output is a row of tokens, from which [`stitch`] builds the page and its map.

pub(crate) mod call;
pub mod clauses;
pub(crate) mod compile;
mod expression;
pub mod filters;
mod find;
pub mod lexer;
pub(crate) mod lookup;
pub mod meter;
mod names;
pub(crate) mod path;
pub(crate) mod print;
mod program;
pub(crate) mod regions;
pub(crate) mod runtime;
pub mod scanner;
mod spacing;
pub(crate) mod stitch;

use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use rustc_hash::FxHashSet;

pub use self::compile::MAX_BRANCHES;
use self::find::Tag;
use self::program::Program;
use self::scanner::TagKind;
use crate::{Call, Signature};
pub use lookup::failed;
pub use runtime::sentence;

/// How many tags may fail before the rest of a page is left unchecked. Each costs one more run.
const MAX_FAILED_TAGS: usize = 100;
/// How many tags those runs may come to, so that a huge page gets fewer.
const MAX_RETRIED_TAGS: usize = 200_000;

/// The longest tag, which bounds the search for its end.
pub(crate) const MAX_TAG_BYTES: usize = 64 << 10;

/// Whether a page of this many tags is run once more, after this many of them have stopped it.
pub(crate) fn may_try_again(failed: usize, tags: usize) -> bool {
    failed < MAX_FAILED_TAGS && failed * tags <= MAX_RETRIED_TAGS
}

/// What a page's tags can use.
pub struct Environment<'a> {
    /// The author's component definitions, if the book has any.
    pub components: Option<&'a Mapped>,
    /// The directives that they can call.
    pub directives: &'static [Signature],
    /// The names that every tag can use.
    pub names: &'a [&'a str],
    /// The value of one of those names, asked for only if the page uses it. The error says why it has none.
    pub value: &'a dyn Fn(&str) -> Result<tera::Value, String>,
}

/// A page with no tags left.
#[derive(Debug)]
pub struct Expanded {
    /// Plain Markdown, with a marker where each directive stood.
    pub text: Mapped,
    /// The directives, in order.
    pub invocations: Vec<Invocation>,
}

/// A directive that waits for the resolve phase.
#[derive(Debug, Clone)]
pub struct Invocation {
    /// Where its marker starts in the text.
    pub offset: usize,
    /// Which directive.
    pub directive: Signature,
    /// Its arguments.
    pub call: Call,
}

/// Works out a page's tags. A tag that fails is reported and left out, and the rest still run.
pub fn expand(mut text: Mapped, environment: &Environment<'_>, diagnostics: &mut Vec<Diagnostic>) -> Expanded {
    let mut tags = find::tags(&text, diagnostics);
    if tags.is_empty() {
        return Expanded { text, invocations: Vec::new() };
    }
    let mut page_start = 0;
    if let Some(components) = environment.components.filter(|_| tags.iter().any(|tag| tag.may_call_component(&text))) {
        let page = std::mem::replace(&mut text, components.clone());
        page_start = text.text().len();
        text.push(&page);
        tags = find::tags(&text, diagnostics);
    }
    let (text, mut failed_tags) = (Arc::new(text), FxHashSet::default());
    while may_try_again(failed_tags.len(), tags.len()) {
        let Some(program) =
            compile::compile(Program::new(&text, &tags, environment.directives), page_start, &failed_tags, diagnostics)
        else {
            break;
        };
        match runtime::run(program, environment, diagnostics) {
            Ok(expanded) => return expanded,
            Err(Some(tag)) if failed_tags.insert(tag) => {}
            Err(_) => break,
        }
    }
    Expanded {
        text: Mapped::generated(base::text::FAILED_TEXT, text.span(page_start..page_start)),
        invocations: Vec::new(),
    }
}

/// Each `{% include "path" %}` outside code: the tag's range, and the path's.
pub(super) fn includes(text: &Mapped) -> Vec<(Range<usize>, Range<usize>)> {
    if !text.text().contains("{%") || !text.text().contains("include") {
        return Vec::new();
    }
    let path = |tag: Tag| match &lexer::tokens(text.text(), tag.inner.clone())[..] {
        [word, path] if tag.kind == TagKind::Statement && word.is("include") && path.kind == lexer::Kind::Text => {
            Some((tag.range, path.range.start + 1..path.range.end - 1))
        }
        _ => None,
    };
    find::tags(text, &mut Vec::new()).into_iter().filter_map(path).collect()
}

/// What a tag would print for a value, unless that is an error.
pub fn printed(value: &tera::Value) -> Option<String> {
    print::plain(value).ok()
}
