//! The pages of MkDocs' macros plug-in, run as Jinja.
//!
//! minijinja does the work, and says where each part of its output came from. It is given a [`program`] for each file:
//! the file's text and [tags](scan), with a stand-in for each tag that cannot run. A tag that uses the database keeps
//! gresbook's own rules. What it gives becomes a token, which [`finish`] replaces once the page is whole.

mod blocks;
mod builtins;
mod dates;
mod engine;
mod expression;
mod facts;
mod faults;
mod finish;
mod mutable;
mod names;
mod program;
mod python;
mod run;
mod scan;
mod values;

use std::sync::{Arc, OnceLock};

use base::mapped::Mapped;
use base::source::Span;
use base::yaml::Node;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

pub use self::scan::Delimiters;
pub use self::values::as_markup;
use crate::tags::lexer;
use crate::{Environment, Expanded, Includes};

/// What a site's settings say of its macros.
#[derive(Debug, Default)]
pub struct Macros {
    /// How tags are written.
    pub delimiters: Delimiters,
    /// The names that the settings give to every page.
    pub values: IndexMap<String, Node>,
    /// Every word of the site's Python. A name that is among them, and has no other value, is taken to be Python's.
    pub python_words: FxHashSet<String>,
    /// Whether a name with no value is meant to print nothing.
    pub hides_undefined: bool,
    /// The value of `git`, which is asked for on first use.
    pub git: OnceLock<minijinja::Value>,
}

/// The page that is being expanded.
pub struct MacroPage {
    /// Its text after the front matter.
    pub body: Span,
    /// Its front matter, whose keys are names too.
    pub meta: Option<Node>,
    /// `page`, apart from `page.meta`.
    pub attributes: tera::Value,
}

impl Macros {
    /// Works out a page's tags and splices its includes. A tag that fails is reported, and the rest still run.
    pub fn expand(self: &Arc<Self>, page: &MacroPage, mut includes: Includes<'_>, own: &Environment<'_>) -> Expanded {
        let text = includes.splice_before_macros(page.body.clone(), &|text| self.uses_values(text, own));
        let (text, pieces) = match self.may_be_in(text.text()) {
            true => engine::render(self, text, page, &mut includes, own),
            false => (text, Vec::new()),
        };
        finish::finish(includes.splice_after_macros(text), &pieces, own, includes.diagnostics)
    }

    /// Whether a text, such as a title, may hold a tag.
    pub fn may_be_in(&self, text: &str) -> bool {
        self.delimiters.next_opener(text, 0).is_some()
    }

    /// MkDocs runs no tag of a snippet, so one is a template here only if it uses a name that the book gives.
    fn uses_values(&self, snippet: &Mapped, own: &Environment<'_>) -> bool {
        let is_given = |name: &str| own.names.contains(&name) || own.directives.iter().any(|own| own.name == name);
        scan::tags(snippet, &self.delimiters, &mut Vec::new()).into_iter().any(|tag| {
            let tokens = lexer::tokens(snippet.text(), tag.inner);
            names::Parts::of(tag.kind, &tokens).roots.iter().any(|&root| is_given(tokens[root].text))
        })
    }
}
