//! One attempt at a page: the programs of its files, and the answers to the calls that were written into them.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::template::UNKNOWN_VARIABLE;
use base::source::Span;
use base::text::{FAILED_TEXT, escape_html, escape_markdown};
use minijinja::Value;
use minijinja::value::Kwargs;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts;
use super::faults::{self, Failure};
use super::finish::Piece;
use super::names::Names;
use super::program::Program;
use super::values::Scope;
use crate::tags::lookup::{Path, Usage, failed, is_failed};
use crate::tags::print::{self, Unprintable};
use crate::tags::stitch;
use crate::{Argument, Call, Invocation, Signature};

/// A tag, by its file's name in the engine and its index in that file.
pub(super) type TagId = (String, usize);

pub(super) struct Run {
    pub(super) scope: Arc<Scope>,
    pub(super) directives: &'static [Signature],
    /// The tags that stopped earlier attempts.
    pub(super) failed: FxHashMap<TagId, Failure>,
    pub(super) programs: FxHashMap<String, Program>,
    pub(super) names: Names,
    /// The names whose `set` or `import` has failed, and why.
    pub(super) spoilt_names: FxHashMap<String, Diagnostic>,
    pub(super) sites: Sites,
    pub(super) pieces: Vec<Piece>,
    pub(super) reads: Vec<String>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The tags with a fault that is already reported, by their index in [`Sites::tags`].
    spoilt_tags: FxHashSet<usize>,
    /// The last path that led to an unknown fact.
    last_unknown: Option<usize>,
}

/// What the calls in the programs refer to, each by its index.
#[derive(Default)]
pub(super) struct Sites {
    pub(super) tags: Vec<TagSite>,
    pub(super) failures: Vec<Failure>,
    /// With the text that their ranges are in.
    pub(super) paths: Vec<(Path, Arc<Mapped>)>,
    pub(super) calls: Vec<CallSite>,
}

pub(super) struct TagSite {
    pub(super) span: Span,
    /// Its expression.
    pub(super) inner: Span,
    /// Whether what it prints is a fact, which is text and not Markdown.
    pub(super) prints_fact: bool,
    /// Whether it is meant to have no value at times.
    pub(super) may_be_undefined: bool,
    /// Whether it stands between `<` and `>`.
    pub(super) is_bracketed: bool,
}

pub(super) struct CallSite {
    pub(super) tag: usize,
    pub(super) directive: Signature,
    pub(super) span: Span,
    pub(super) arguments: Vec<(String, Span)>,
}

impl Run {
    pub(super) fn new(scope: &Arc<Scope>, directives: &'static [Signature], failed: FxHashMap<TagId, Failure>) -> Self {
        Self {
            scope: Arc::clone(scope),
            directives,
            failed,
            programs: FxHashMap::default(),
            names: Names::default(),
            spoilt_names: FxHashMap::default(),
            sites: Sites::default(),
            pieces: Vec::new(),
            reads: Vec::new(),
            diagnostics: Vec::new(),
            spoilt_tags: FxHashSet::default(),
            last_unknown: None,
        }
    }

    /// The token that stands for a piece.
    pub(super) fn add(&mut self, piece: Piece) -> String {
        self.pieces.push(piece);
        stitch::token(self.pieces.len() - 1)
    }

    /// A stand-in has been reached.
    pub(super) fn failure(&mut self, index: usize) -> Option<Value> {
        let failure = self.sites.failures.get_mut(index)?;
        self.diagnostics.extend(failure.problem.take());
        Some(failure.shown.as_str().into())
    }

    pub(super) fn print(&mut self, tag: usize, value: Value) -> Option<Value> {
        let site = self.sites.tags.get(tag)?;
        if self.spoilt_tags.contains(&tag) {
            return Some(FAILED_TEXT.into());
        }
        if value.is_undefined() && !site.may_be_undefined {
            self.report(tag, faults::no_value(&site.inner));
            return Some(FAILED_TEXT.into());
        }
        if !site.prints_fact || value.is_undefined() {
            return Some(value);
        }
        let text = match facts::text_of(&value) {
            Ok(text) => text,
            Err(why) => {
                self.unprintable(tag, why);
                return Some(FAILED_TEXT.into());
            }
        };
        let is_harmless = !site.is_bracketed && escape_markdown(&text) == text && escape_html(&text) == text;
        if value.is_safe() || is_harmless || stitch::has_tokens(&text) {
            return Some(text.into());
        }
        Some(self.add(Piece::Fact { text, is_bracketed: site.is_bracketed }).into())
    }

    /// Follows a path into the database. `keys` are the values in its square brackets.
    pub(super) fn path(&mut self, index: usize, root: &Value, keys: &[Value]) -> Option<Value> {
        let (path, text) = self.sites.paths.get(index)?;
        let (tag, usage, is_guard, stand_in) = (path.tag, path.usage, path.is_guard, path.stand_in());
        let found = match root.is_undefined() {
            true if matches!(usage, Usage::Tested | Usage::Defaulted) => Ok(tera::Value::none()),
            true => {
                let name = &text.text()[path.root.clone()];
                let message = format!("`{name}` has no value on this page");
                let problem = Diagnostic::new(&UNKNOWN_VARIABLE, text.span(path.root.clone()), message);
                Err(problem.help(self.scope.why_missing(name)))
            }
            false => path.follow(&facts::to_tera(root), keys.iter().map(facts::to_tera), text),
        };
        let value = found.unwrap_or_else(|problem| {
            self.report(tag, problem);
            failed()
        });
        if is_failed(&value) {
            self.spoilt_tags.insert(tag);
        }
        Some(match usage {
            _ if is_guard => (!value.is_none() && !is_failed(&value)).into(),
            _ if value.is_none() => {
                self.last_unknown = Some(index);
                facts::from_tera(&stand_in)
            }
            Usage::Truth => base::yaml::truth_of(&value).map_or_else(|| facts::from_tera(&value), Value::from),
            Usage::Text if value.is_map() => {
                print::plain(&value).map_or_else(|_| facts::from_tera(&value), Value::from)
            }
            _ => facts::from_tera(&value),
        })
    }

    /// Records a directive's call. `cluster` is that name's value where the call stands.
    pub(super) fn call(&mut self, index: usize, cluster: &Value, values: &Kwargs) -> Option<Value> {
        let site = self.sites.calls.get(index)?;
        if self.spoilt_tags.contains(&site.tag) {
            return Some(FAILED_TEXT.into());
        }
        let argument = |name: &str, value: &Value, span: &Span| Argument {
            name: name.to_owned(),
            value: facts::to_tera(value),
            span: span.clone(),
        };
        let given =
            site.arguments.iter().map(|(name, span)| argument(name, &values.peek(name).unwrap_or_default(), span));
        let mut arguments = Vec::from_iter(given);
        if facts::is_map(cluster) && !values.has("cluster") {
            arguments.push(argument("cluster", cluster, &site.span));
        }
        let call = Call { span: site.span.clone(), arguments };
        Some(self.add(Piece::Directive(Box::new(Invocation { offset: 0, directive: site.directive, call }))).into())
    }

    /// Whether a fault that is already known explains why the engine stopped at this tag. It is reported if so.
    pub(super) fn explains(&mut self, tag: usize) -> bool {
        if self.unknown_in(tag).is_some() {
            self.unprintable(tag, Some(Unprintable::Unknown));
        }
        self.spoilt_tags.contains(&tag)
    }

    fn unknown_in(&self, tag: usize) -> Option<Span> {
        let (path, text) = &self.sites.paths[self.last_unknown?];
        (path.tag == tag).then(|| text.span(path.range.clone()))
    }

    /// With no reason, the value is one whose fault is already reported.
    fn unprintable(&mut self, tag: usize, why: Option<Unprintable>) {
        if let Some(why) = why {
            self.report(tag, why.diagnostic(self.sites.tags[tag].span.clone(), self.unknown_in(tag)));
        }
    }

    fn report(&mut self, tag: usize, problem: Diagnostic) {
        if self.spoilt_tags.insert(tag) {
            self.diagnostics.push(problem);
        }
    }
}
