//! The values that `set` keeps. Authors fill lists with Python's `append`, and minijinja's lists never change.

use std::sync::{Arc, Mutex, MutexGuard};

use indexmap::IndexMap;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Error, ErrorKind, State, Value};

use super::facts::Fact;
use super::values::Yaml;
use crate::tags::meter::MAX_DEPTH;

#[derive(Debug)]
struct List(Mutex<Vec<Value>>);

#[derive(Debug)]
struct Map(Mutex<IndexMap<Value, Value>>);

/// A value as a variable holds it.
pub(super) fn kept(state: &State<'_, '_>, value: Value) -> Result<Value, Error> {
    weigh(state, &value)?;
    if let Some(items) = value.downcast_object_ref::<Vec<Value>>() {
        return Ok(Value::from_object(List(Mutex::new(items.clone()))));
    }
    let entries = value.downcast_object_ref::<IndexMap<Value, Value>>();
    Ok(entries.map_or_else(|| value.clone(), |entries| Value::from_object(Map(Mutex::new(entries.clone())))))
}

/// Charges for all that a value holds, and refuses one so deep that printing or dropping it would use up the stack.
pub(super) fn weigh(state: &State<'_, '_>, value: &Value) -> Result<(), Error> {
    fn at_depth(state: &State<'_, '_>, value: &Value, depth: usize) -> Result<(), Error> {
        let is_given = value.downcast_object_ref::<Yaml>().is_some() || value.downcast_object_ref::<Fact>().is_some();
        if is_given || !matches!(value.kind(), ValueKind::Seq | ValueKind::Map) {
            return Ok(());
        }
        if depth == MAX_DEPTH {
            return Err(Error::new(ErrorKind::InvalidOperation, format!("this nests more than {MAX_DEPTH} deep")));
        }
        value.try_iter()?.try_for_each(|item| {
            state.consume_fuel(1)?;
            if value.kind() == ValueKind::Map {
                at_depth(state, &value.get_item(&item)?, depth + 1)?;
            }
            at_depth(state, &item, depth + 1)
        })
    }
    at_depth(state, value, 0)
}

/// A copy that never changes, so that no list can come to hold itself.
fn frozen(value: &Value) -> Result<Value, Error> {
    let is_given = value.downcast_object_ref::<Yaml>().is_some() || value.downcast_object_ref::<Fact>().is_some();
    match value.kind() {
        _ if is_given || value.is_tuple() && value.try_iter()?.all(|item| item.as_object().is_none()) => {
            Ok(value.clone())
        }
        ValueKind::Seq | ValueKind::Iterable => value.try_iter()?.map(|item| frozen(&item)).collect(),
        ValueKind::Map => {
            let entries = value.try_iter()?.map(|key| Ok((frozen(&key)?, frozen(&value.get_item(&key)?)?)));
            Ok(Value::from_pairs(entries.collect::<Result<Vec<_>, Error>>()?))
        }
        _ => Ok(value.clone()),
    }
}

fn argument(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    weigh(state, value).and_then(|()| frozen(value))
}

fn lock<T>(content: &Mutex<T>) -> MutexGuard<'_, T> {
    content.lock().expect("only one thread runs a page")
}

impl Object for List {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        lock(&self.0).get(key.as_usize()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(lock(&self.0).len())
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        method: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let added = match (method, arguments) {
            ("append", [item]) => vec![argument(state, item)?],
            ("extend", [items]) => argument(state, items)?.try_iter()?.collect(),
            ("pop", []) => return Ok(lock(&self.0).pop().unwrap_or_default()),
            _ => return Err(ErrorKind::UnknownMethod.into()),
        };
        lock(&self.0).extend(added);
        Ok(Value::from(()))
    }
}

impl Object for Map {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let key = frozen(key).ok()?;
        lock(&self.0).get(&key).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(lock(&self.0).keys().cloned().collect())
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        method: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let ("update", [entries]) = (method, arguments) else { return Err(ErrorKind::UnknownMethod.into()) };
        let entries = argument(state, entries)?;
        for key in entries.try_iter()? {
            let value = entries.get_item(&key)?;
            lock(&self.0).insert(key, value);
        }
        Ok(Value::from(()))
    }
}
