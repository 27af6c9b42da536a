//! The names that a page's tags can use, and YAML as Python would read it.

use std::path::PathBuf;
use std::sync::Arc;

use base::yaml::{self, Kind, Node};
use indexmap::IndexMap;
use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};

use super::dates::{self, Date};
use super::names::OWN;
use super::{MacroPage, Macros, builtins, facts};
use crate::{Environment, Includes};

/// What the plug-in itself works out in Python.
const OF_PLUGIN: [&str; 11] = [
    "navigation",
    "files",
    "environment",
    "plugin",
    "macros",
    "filters",
    "filters_builtin",
    "macros_info",
    "context",
    "pretty",
    "relative_url",
];

/// The names that no tag has to set.
#[derive(Debug)]
pub(super) struct Scope {
    pub(super) macros: Arc<Macros>,
    meta: Option<Node>,
    page: Value,
    /// gresbook's names, each with its value or the reason that it has none.
    own: Vec<(&'static str, Result<Value, String>)>,
    root: PathBuf,
    /// Whether the site has the table-reader plug-in.
    pub(super) reads_tables: bool,
}

impl Scope {
    pub(super) fn new(macros: &Arc<Macros>, page: &MacroPage, own: &Environment<'_>, includes: &Includes<'_>) -> Self {
        let (root, reads_tables) = (includes.files.root().to_owned(), !includes.rules.table_folders.is_empty());
        let meta = page.meta.clone().filter(|meta| meta.as_map().is_some());
        let meta_value = meta.as_ref().map_or_else(|| Value::from_pairs([("", ""); 0]), from_yaml);
        let attributes = page.attributes.as_map().into_iter().flatten();
        let attributes = attributes.map(|(key, value)| (key.to_string(), plain(value)));
        let page = Value::from_pairs(attributes.chain([("meta".to_owned(), meta_value)]));
        let mut scope = Self { macros: Arc::clone(macros), meta, page, own: Vec::new(), root, reads_tables };
        let free = OWN.into_iter().filter(|name| own.names.contains(name) && scope.given(name).is_none());
        scope.own = free.map(|name| (name, (own.value)(name).map(|value| facts::from_tera(&value)))).collect();
        scope
    }

    fn given(&self, name: &str) -> Option<&Node> {
        self.meta.as_ref().and_then(|meta| meta.get(name)).or(self.macros.values.get(name))
    }

    pub(super) fn own_names(&self) -> Vec<&'static str> {
        self.own.iter().map(|(name, _)| *name).collect()
    }

    pub(super) fn why_missing(&self, name: &str) -> Option<String> {
        self.own.iter().find(|(own, _)| *own == name)?.1.clone().err()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let meta = self.meta.iter().filter_map(Node::as_map).flat_map(IndexMap::keys);
        meta.chain(self.macros.values.keys()).map(String::as_str).chain(self.own.iter().map(|(name, _)| *name))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        let is_own = self.own.iter().any(|(own, _)| *own == name);
        is_own || matches!(name, "page" | "git") || self.given(name).is_some() || builtins::has_function(name)
    }

    pub(super) fn is_pythons(&self, name: &str) -> bool {
        OF_PLUGIN.contains(&name) || self.macros.python_words.contains(name)
    }
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let name = key.as_str()?;
        match (name, self.given(name)) {
            ("page", _) => Some(self.page.clone()),
            (_, Some(node)) => Some(from_yaml(node)),
            ("git", _) => Some(self.macros.git.get_or_init(|| dates::git(&self.root)).clone()),
            _ => self.own.iter().find(|(own, _)| *own == name)?.1.clone().ok(),
        }
    }
}

/// A value of ours that is no fact.
fn plain(value: &tera::Value) -> Value {
    match value.as_map() {
        Some(map) => Value::from_pairs(map.iter().map(|(key, value)| (key.to_string(), plain(value)))),
        None if value.is_none() => Value::from(()),
        None => facts::from_tera(value),
    }
}

/// A list or map of a YAML file. Its items are made as they are asked for.
#[derive(Debug)]
pub(super) struct Yaml(pub(super) Node);

fn from_yaml(node: &Node) -> Value {
    match &node.kind {
        Kind::Null => Value::from(()),
        Kind::Scalar { text, plain: true } if node.tag.is_none() => {
            unquoted(text).unwrap_or_else(|| Arc::clone(text).into())
        }
        Kind::Scalar { text, .. } => Arc::clone(text).into(),
        Kind::List(_) | Kind::Map(_) => Value::from_object(Yaml(node.clone())),
    }
}

/// What YAML 1.1 makes of a text without quotes. Its octal numbers, and `12:00:00` as a number, are never what was meant.
fn unquoted(text: &str) -> Option<Value> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return yaml::truth_in(text).filter(|_| !text.contains('.')).map(Value::from);
    }
    let number = text.replace('_', "");
    let whole = number.parse::<i64>().ok().filter(|_| digits == "0" || !digits.starts_with('0'));
    let has_plain_exponent = digits.split_once(['e', 'E']).is_some_and(|(_, power)| !power.starts_with(['-', '+']));
    let fraction = || number.parse::<f64>().ok().filter(|_| text.contains('.') && !has_plain_exponent);
    whole.map(Value::from).or_else(|| fraction().map(Value::from)).or_else(|| Date::parse(text).map(Value::from_object))
}

impl Object for Yaml {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.0.as_map().is_some() { ObjectRepr::Map } else { ObjectRepr::Seq }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match self.0.as_list() {
            Some(items) => items.get(key.as_usize()?),
            None => key.as_str().map_or_else(|| self.0.get(&key.to_string()), |key| self.0.get(key)),
        }
        .map(from_yaml)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match self.0.as_map() {
            Some(entries) => Enumerator::Values(entries.keys().map(|key| key.as_str().into()).collect()),
            None => Enumerator::Seq(self.0.items().len()),
        }
    }
}

/// A value that its author wrote for pages, as Tera's. Its text is therefore Markdown.
pub fn as_markup(node: &Node) -> tera::Value {
    match &node.kind {
        Kind::List(items) => items.iter().map(as_markup).collect::<Vec<_>>().into(),
        Kind::Map(entries) => {
            entries.iter().map(|(key, entry)| (key.clone(), as_markup(&entry.value))).collect::<IndexMap<_, _>>().into()
        }
        _ => match node.to_value() {
            value if value.as_str().is_none_or(|text| yaml::truth_in(text).is_some()) => value,
            _ => tera::Value::safe_string(node.as_str().unwrap_or_default()),
        },
    }
}
