//! The database as Jinja sees it. Its values stay Tera's, so that they print as they do in gresbook's own pages.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Error, State, Value};
use tera::value::ValueKind as TeraKind;

use super::values::{Yaml, as_markup};
use crate::tags::lookup::{self, is_failed};
use crate::tags::print::{self, Unprintable};

/// What a fact with no text leaves in a text that is made of it, where printing will find it.
const HOLE: char = '\u{fdd1}';
/// How deep a value is copied. No fact nests as deep.
const MAX_DEPTH: usize = 100;

/// A list, a map, an unknown fact, or a value whose fault has been reported.
#[derive(Debug)]
pub(super) struct Fact(tera::Value);

pub(super) fn from_tera(value: &tera::Value) -> Value {
    match (value.kind(), value.as_str()) {
        (_, Some(text)) if value.is_safe() => Value::from_safe_string(text.to_owned()),
        (_, Some(text)) => text.into(),
        (TeraKind::Undefined, _) => Value::UNDEFINED,
        (TeraKind::Bool, _) => value.as_bool().into(),
        (TeraKind::F64, _) => value.as_f64().into(),
        _ => (value.as_i64().map(Value::from).or(value.as_u64().map(Value::from)))
            .unwrap_or_else(|| Value::from_object(Fact(value.clone()))),
    }
}

pub(super) fn to_tera(value: &Value) -> tera::Value {
    copied(value, MAX_DEPTH)
}

fn copied(value: &Value, depth: usize) -> tera::Value {
    if let Some(Fact(value)) = value.downcast_object_ref() {
        return value.clone();
    }
    if let Some(Yaml(node)) = value.downcast_object_ref() {
        return as_markup(node);
    }
    let items = || value.try_iter().into_iter().flatten().filter(|_| depth > 0);
    match value.kind() {
        ValueKind::Undefined | ValueKind::None => tera::Value::none(),
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number if !value.is_integer() => f64::try_from(value.clone()).unwrap_or_default().into(),
        ValueKind::Number => (u64::try_from(value.clone()).map(tera::Value::from))
            .unwrap_or_else(|_| value.as_i64().map_or_else(|| value.to_string().into(), tera::Value::from)),
        ValueKind::Seq | ValueKind::Iterable => items().map(|item| copied(&item, depth - 1)).collect::<Vec<_>>().into(),
        ValueKind::Map => {
            let entry = |key: Value| (key.to_string(), copied(&value.get_item(&key).unwrap_or_default(), depth - 1));
            items().map(entry).collect::<IndexMap<_, _>>().into()
        }
        _ if value.is_safe() => tera::Value::safe_string(&value.to_string()),
        _ => value.to_string().into(),
    }
}

pub(super) fn is_map(value: &Value) -> bool {
    value.downcast_object_ref().is_some_and(|Fact(value)| value.is_map())
}

pub(super) fn is_unknown(value: &Value) -> bool {
    value.downcast_object_ref().is_some_and(|Fact(value)| value.is_none() || is_failed(value))
}

/// The error is `None` for a value whose fault has been reported.
pub(super) fn text_of(value: &Value) -> Result<String, Option<Unprintable>> {
    let value = to_tera(value);
    if is_failed(&value) {
        return Err(None);
    }
    Some(print::plain(&value)?).filter(|text| !text.contains(HOLE)).ok_or(Some(Unprintable::Unknown))
}

impl Object for Fact {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        match self.0.kind() {
            TeraKind::Map => ObjectRepr::Map,
            TeraKind::Array => ObjectRepr::Seq,
            _ => ObjectRepr::Iterable,
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match self.0.kind() {
            TeraKind::Map | TeraKind::Array => lookup::child(&self.0, &to_tera(key)).map(from_tera),
            _ => Some(Value::from_dyn_object(Arc::clone(self))),
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match (self.0.as_map(), self.0.as_array()) {
            (Some(map), _) => Enumerator::Values(map.keys().map(|key| key.to_string().into()).collect()),
            (_, Some(items)) => Enumerator::Seq(items.len()),
            // It is empty in a loop, yet has no length to print.
            _ => Enumerator::Iter(Box::new(std::iter::from_fn(|| None))),
        }
    }

    fn is_true(self: &Arc<Self>) -> bool {
        !is_failed(&self.0) && self.0.len().is_some_and(|length| length > 0)
    }

    fn call_method(self: &Arc<Self>, _: &mut State<'_, '_>, _: &str, _: &[Value]) -> Result<Value, Error> {
        let value = Value::from_dyn_object(Arc::clone(self));
        if is_unknown(&value) { Ok(value) } else { Err(minijinja::ErrorKind::UnknownMethod.into()) }
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match print::plain(&self.0) {
            Ok(text) if !is_failed(&self.0) => f.write_str(&text),
            _ => write!(f, "{HOLE}"),
        }
    }
}
