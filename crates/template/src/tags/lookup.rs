//! Follows a path through the page's values, telling a misspelt name from a fact that is only unknown.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::template::UNKNOWN_VARIABLE;
use base::suggest;
use tera::Value;
use tera::value::{Key, ValueKind};

/// A variable and the keys after it.
pub(crate) struct Path {
    pub(crate) tag: usize,
    pub(crate) range: Range<usize>,
    pub(crate) root: Range<usize>,
    pub(crate) steps: Vec<Step>,
    pub(crate) usage: Usage,
    pub(crate) in_condition: bool,
    /// Whether it only asks if its fact is known, before a clause uses that.
    pub(crate) is_guard: bool,
}

/// `.key` or `[expression]`.
pub(crate) struct Step {
    pub(crate) range: Range<usize>,
    /// For `.key`, the key as the author may have meant it, dashes and all.
    pub(crate) word: Option<Range<usize>>,
    /// `?.key`
    pub(crate) optional: bool,
}

/// What the expression does with the value, which decides what stands in for an unknown one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Usage {
    /// The path is the whole expression.
    Whole,
    /// `is defined`
    Tested,
    /// `| default(…)`
    Defaulted,
    Text,
    /// Looped over, or searched with `in`.
    List,
    Map,
    /// `| length`
    Measured,
    /// Compared with `true` or `false`.
    Truth,
    Plain,
}

/// The value of something whose fault has been reported. Using it raises no further error.
pub fn failed() -> Value {
    Value::bytes(Vec::new())
}

pub(crate) fn is_failed(value: &Value) -> bool {
    value.kind() == ValueKind::Bytes
}

impl Path {
    /// Follows the steps from `root`; `keys` are the values in its square brackets. An unknown fact, and anything below one, is `none`.
    pub(crate) fn follow(
        &self,
        root: &Value,
        mut keys: impl Iterator<Item = Value>,
        text: &Mapped,
    ) -> Result<Value, Diagnostic> {
        let mut value = root;
        let mut parent = self.root.clone();
        for (index, step) in self.steps.iter().enumerate() {
            let key = match step.word {
                Some(_) => Value::from(&text.text()[step.range.clone()]),
                None => keys.next().unwrap_or_else(failed),
            };
            if let Some(spoilt) = [value, &key].into_iter().find(|value| value.is_none() || is_failed(value)) {
                return Ok(spoilt.clone());
            }
            let word = step.word.clone().filter(|word| word.end > step.range.end);
            if let Some(word) = word.filter(|word| child(value, &text.text()[word.clone()].into()).is_some()) {
                let (name, owner) = (&text.text()[word.clone()], &text.text()[parent]);
                let problem =
                    Diagnostic::new(&UNKNOWN_VARIABLE, text.span(word), format!("`{name}` cannot follow a dot"));
                return Err(problem.help(format!("write `{owner}[\"{name}\"]`")));
            }
            value = match child(value, &key) {
                Some(child) => child,
                None if self.may_be_absent(index, &key.to_string(), &keys_of(value)) => return Ok(Value::none()),
                None => return Err(missing(value, &key.to_string(), step, parent, text)),
            };
            parent.end = step.range.end + usize::from(step.word.is_none());
        }
        Ok(value.clone())
    }

    /// Whether the author has allowed for this name's absence. `default` does not excuse a plain slip.
    pub(crate) fn may_be_absent(&self, step: usize, name: &str, known: &[&str]) -> bool {
        self.usage == Usage::Tested
            || self.steps.iter().skip(step).take(2).any(|step| step.optional)
            || (self.usage == Usage::Defaulted && suggest::closest(name, known.iter().copied()).is_none())
    }

    /// What an unknown fact counts as here, so that a test on it is false and a loop over it is empty.
    pub(crate) fn stand_in(&self) -> Value {
        match self.usage {
            Usage::Tested | Usage::Defaulted => Value::undefined(),
            Usage::List | Usage::Map => tera::Map::new().into(),
            Usage::Text | Usage::Measured if self.in_condition => "".into(),
            _ => Value::none(),
        }
    }
}

pub(crate) fn child<'v>(parent: &'v Value, key: &Value) -> Option<&'v Value> {
    if let Some(items) = parent.as_array() {
        let index = key.as_i64().or_else(|| key.as_str()?.parse().ok())?;
        return items.get(usize::try_from(if index < 0 { items.len() as i64 + index } else { index }).ok()?);
    }
    let map = parent.as_map()?;
    let by_number = || map.get(&Key::I64(key.as_i64()?));
    by_number().or_else(|| map.get(&Key::from(super::print::plain(key).ok()?)))
}

pub(crate) fn keys_of(value: &Value) -> Vec<&str> {
    value.as_map().into_iter().flatten().filter_map(|(key, _)| key.as_str()).collect()
}

fn missing(parent: &Value, key: &str, step: &Step, owner: Range<usize>, text: &Mapped) -> Diagnostic {
    let owner = &text.text()[owner];
    let range = step.word.clone().unwrap_or(step.range.clone());
    let key = if step.word.is_some() { &text.text()[range.clone()] } else { key };
    let keys = keys_of(parent);
    let problem = Diagnostic::new(&UNKNOWN_VARIABLE, text.span(range), format!("`{owner}` has no `{key}`"));
    let help = match suggest::closest(key, keys.iter().copied()) {
        Some(close) if !close.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
            Some(format!("did you mean `{owner}[\"{close}\"]`?"))
        }
        _ if parent.is_map() => return problem.hint(key, keys),
        _ if parent.is_array() => {
            Some(format!("it is a list of {}", base::text::count(parent.len().unwrap_or(0), "item")))
        }
        _ => Some("it is a plain value, with nothing inside".to_owned()),
    };
    problem.help(help)
}
