//! Typed values from a tree. A fault is reported and skipped, so that one run finds them all.

use indexmap::IndexMap;

use super::{Entry, Kind, NO_BREAK_SPACE, Node};
use crate::diagnostic::Diagnostic;
use crate::rules::data::{BAD_VALUE, UNKNOWN_KEY};
use crate::source::Span;
use crate::suggest;

/// A type that can be read from YAML.
pub trait FromYaml: Sized {
    /// Reads as much as is right, and reports the rest. `None` comes with a diagnostic.
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self>;
}

/// A struct that [`record!`] declared.
pub trait Record: Default {
    /// The keys that it takes.
    fn keys() -> Vec<&'static str>;

    /// Reads one key's value, and says whether the key is its own.
    fn read_key(&mut self, key: &str, node: &Node, diagnostics: &mut Vec<Diagnostic>) -> bool;
}

/// Declares a struct that is read from a map. Every field is wrapped in `Option`, and other keys are errors.
///
/// `..name: Type` after the fields takes in another record's keys. `or function` reads a scalar as a short form.
#[macro_export]
macro_rules! record {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident $(or $short:path)? {
            $($(#[$about:meta])* $field:ident: $type:ty,)+
            $(..$(#[$base_about:meta])* $base:ident: $base_type:ty,)*
        }
    ) => {
        #[derive(Debug, Clone, Default, PartialEq)]
        $(#[$meta])*
        $visibility struct $name {
            $($(#[$about])* $visibility $field: Option<$type>,)+
            $($(#[$base_about])* $visibility $base: $base_type,)*
        }

        impl $crate::yaml::Record for $name {
            fn keys() -> Vec<&'static str> {
                [vec![$(stringify!($field)),+] $(, <$base_type as $crate::yaml::Record>::keys())*].concat()
            }

            fn read_key(
                &mut self,
                key: &str,
                node: &$crate::yaml::Node,
                diagnostics: &mut Vec<$crate::diagnostic::Diagnostic>,
            ) -> bool {
                match key {
                    $(stringify!($field) => self.$field = $crate::yaml::field(node, diagnostics),)+
                    _ => return false $(|| $crate::yaml::Record::read_key(&mut self.$base, key, node, diagnostics))*,
                }
                true
            }
        }

        impl $crate::yaml::FromYaml for $name {
            fn from_yaml(
                node: &$crate::yaml::Node,
                diagnostics: &mut Vec<$crate::diagnostic::Diagnostic>,
            ) -> Option<Self> {
                $(if node.as_str().is_some() {
                    return $short(node, diagnostics);
                })?
                Some($crate::yaml::read_record(node, diagnostics))
            }
        }
    };
}

/// Reads the keys that are right. Even a wrong value gives a record, so that its name does not dangle too.
pub fn read_record<T: Record>(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> T {
    let mut record = T::default();
    if !node.is_null() && node.as_map().is_none() {
        diagnostics.push(wrong_value(node, &format!("a map with keys such as `{}`", T::keys()[0])));
    }
    for (key, entry) in node.as_map().into_iter().flatten() {
        if !record.read_key(key, &entry.value, diagnostics) {
            diagnostics.push(unknown_key(key, entry, &T::keys()));
        }
    }
    record
}

/// Reads a value that may be left empty.
pub fn field<T: FromYaml>(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
    if node.is_null() { None } else { T::from_yaml(node, diagnostics) }
}

/// Reads a scalar with `parse`, whose error, if it has one, becomes the help.
pub fn parsed<T>(
    node: &Node,
    expected: &str,
    diagnostics: &mut Vec<Diagnostic>,
    parse: impl FnOnce(&str) -> Result<T, Option<String>>,
) -> Option<T> {
    let result = node.as_str().ok_or(None).and_then(parse);
    result.map_err(|help| diagnostics.push(wrong_value(node, expected).help(help))).ok()
}

/// "expected …, found …", at the value.
pub fn wrong_value(node: &Node, expected: &str) -> Diagnostic {
    const SHOWN: usize = 60;
    let found = match &node.kind {
        Kind::Null => "nothing".to_owned(),
        Kind::Scalar { text, .. } if text.len() > SHOWN || text.contains('\n') => "a long text".to_owned(),
        Kind::Scalar { text, .. } => format!("`{text}`"),
        Kind::List(_) => "a list".to_owned(),
        Kind::Map(_) => "a map".to_owned(),
    };
    Diagnostic::new(&BAD_VALUE, node.span.clone(), format!("expected {expected}, found {found}"))
}

/// An error at a key that is not among `known`.
pub fn unknown_key(key: &str, entry: &Entry, known: &[&str]) -> Diagnostic {
    let known = || known.iter().copied();
    let words = || key.split(['_', '-']).filter(|word| !["max", "min", "default", "per"].contains(word));
    let has_word = |known: &str| known.split('_').any(|own| words().any(|word| word.eq_ignore_ascii_case(own)));
    let help = match key.split_once([':', '=']) {
        _ if key.contains(NO_BREAK_SPACE.0) => Some(NO_BREAK_SPACE.1.to_owned()),
        Some((name, value)) if known().any(|key| key == name) => Some(format!("did you mean `{name}: {value}`?")),
        _ if suggest::closest(key, known()).is_some() => suggest::hint(key, known()),
        _ if known().any(has_word) => {
            Some(format!("did you mean `{}`?", known().filter(|key| has_word(key)).collect::<Vec<_>>().join("` or `")))
        }
        _ => Some(format!("the keys here are `{}`", known().collect::<Vec<_>>().join("`, `"))),
    };
    Diagnostic::new(&UNKNOWN_KEY, entry.key.clone(), format!("unknown key `{key}`"))
        .help(help)
        .suggest(key, suggest::closest(key, known()))
}

impl FromYaml for Node {
    fn from_yaml(node: &Node, _: &mut Vec<Diagnostic>) -> Option<Self> {
        Some(node.clone())
    }
}

impl FromYaml for String {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        parsed(node, "text", diagnostics, |text| Ok(text.to_owned()))
    }
}

impl FromYaml for bool {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        parsed(node, "`true` or `false`", diagnostics, |_| node.as_bool().ok_or(None))
    }
}

impl FromYaml for u32 {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        parsed(node, "a whole number", diagnostics, |text| {
            text.parse().map_err(|error: std::num::ParseIntError| match error.kind() {
                std::num::IntErrorKind::PosOverflow => Some(format!("the largest is {}", u32::MAX)),
                _ => None,
            })
        })
    }
}

impl FromYaml for f64 {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        parsed(node, "a number", diagnostics, |text| text.parse().ok().filter(|n: &f64| n.is_finite()).ok_or(None))
    }
}

/// One item may stand for a list of one.
impl<T: FromYaml> FromYaml for Vec<T> {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        if let Kind::Scalar { text, plain: true } = &node.kind
            && text.contains(',')
        {
            let items = text.split(',').map(str::trim).collect::<Vec<_>>().join(", ");
            diagnostics.push(wrong_value(node, "a list").help(format!("write `[{items}]`, or put one item in quotes")));
            return None;
        }
        let items = node.items();
        // All or nothing, so that an item's index always leads back to its place.
        let items: Vec<Option<T>> = items.iter().map(|item| T::from_yaml(item, diagnostics)).collect();
        items.into_iter().collect()
    }
}

impl<T: FromYaml> FromYaml for IndexMap<String, T> {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let Some(entries) = node.as_map() else {
            diagnostics.push(wrong_value(node, "a map of `name: value`"));
            return None;
        };
        let read = |(key, entry): (&String, &Entry)| Some((key.clone(), T::from_yaml(&entry.value, diagnostics)?));
        Some(entries.iter().filter_map(read).collect())
    }
}

/// A name that must exist elsewhere, and where it is written.
#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    /// The name.
    pub text: String,
    /// Its place.
    pub span: Span,
}

impl FromYaml for Name {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        Some(Self { text: String::from_yaml(node, diagnostics)?, span: node.span.clone() })
    }
}
