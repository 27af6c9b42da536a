//! The filters that gresbook adds to Tera's.

use base::figure::Dimension;
use base::files::MAX_TEXT_BYTES;
use base::yaml::UNLIMITED;
use tera::{Error, Kwargs, State, StringInput, Tera, TeraResult, Value};

use super::lookup::is_failed;
use super::print::{Unprintable, items, plain};

type Filter = fn(&Value) -> TeraResult<Value>;

/// The filters that take no argument.
pub(crate) const OF_FACTS: [(&str, Filter); 3] = [
    ("code", |value| {
        Ok(Value::safe_string(&each(value, |item| Ok(base::text::inline_code(&plain(item)?)))?.join(", ")))
    }),
    ("slurm", |value| Ok(each(value, |item| plain(item.get_from_path("slurm").unwrap_or(item)))?.join(",").into())),
    ("quote", |value| {
        shlex::try_join(each(value, plain)?.iter().map(String::as_str)).map(Value::from).map_err(Error::message)
    }),
];

pub(super) fn register(tera: &mut Tera) {
    for (name, filter) in OF_FACTS {
        tera.register_filter(name, move |value: &Value, _: Kwargs, _: &State<'_>| filter(value));
    }
    tera.register_filter("list", |value: &Value, arguments: Kwargs, _: &State<'_>| {
        list(value, arguments.get("last")?, arguments.get("code")?)
    });
    tera.register_function("figure", figure);
    register_limited(tera);
}

/// A value in the author's own unit and form. It is a function, since a filter's `|` would end a table's cell in a region.
fn figure(arguments: Kwargs, _: &State<'_>) -> TeraResult<Value> {
    let value = arguments.must_get::<&Value>("value")?;
    each(value, plain)?;
    let (dimension, amount) = match (value.get_from_path("seconds"), value.get_from_path("bytes")) {
        (Some(seconds), _) => (Dimension::Time, seconds),
        (_, Some(bytes)) => (Dimension::Size, bytes),
        _ => (Dimension::Count, value),
    };
    let amount = match amount.as_u64() {
        Some(UNLIMITED) => f64::INFINITY,
        Some(whole) => whole as f64,
        None => amount
            .as_f64()
            .filter(|amount| *amount >= 0.0)
            .ok_or_else(|| Error::message("`value` is no number, duration or size"))?,
    };
    let text = base::figure::write(amount, dimension, arguments.must_get("like")?, arguments.get("unit")?)
        .map_err(Error::message)?;
    Ok(if arguments.get("code")?.unwrap_or(false) {
        Value::safe_string(&base::text::inline_code(&text))
    } else {
        text.into()
    })
}

/// Replaces those of Tera's filters that have no limit on what they give.
pub fn register_limited(tera: &mut Tera) {
    // Tera's own would also show a quantity as a map.
    tera.register_filter("join", |value: &Value, arguments: Kwargs, _: &State<'_>| {
        let (items, separator) = (each(value, plain)?, arguments.get::<&str>("sep")?.unwrap_or_default());
        ensure_room(items.len(), separator).map(|()| items.join(separator))
    });
    tera.register_filter("replace", replace);
}

/// A filter that repeats one text for each part of another could fill the memory in one step.
fn ensure_room(copies: usize, text: &str) -> TeraResult<()> {
    match copies.saturating_mul(text.len()) as u64 {
        ..=MAX_TEXT_BYTES => Ok(()),
        _ => Err(Error::message(format!("this gives more than {} MiB of text", MAX_TEXT_BYTES >> 20))),
    }
}

fn replace(value: StringInput, arguments: Kwargs, state: &State<'_>) -> TeraResult<Value> {
    let (from, to) = (arguments.must_get::<&str>("from")?, arguments.must_get::<StringInput>("to")?);
    let replaced = |text: &str, to: &str| ensure_room(text.matches(from).count(), to).map(|()| text.replace(from, to));
    match value.is_safe() || to.is_safe() {
        true => Ok(Value::safe_string(&replaced(&value.rendered(state)?, &to.rendered(state)?)?)),
        false => replaced(value.as_str(), to.as_str()).map(Value::from),
    }
}

/// "a, b and c". `last="or"` changes the word, and `code=true` shows each item as code.
pub(crate) fn list(value: &Value, joiner: Option<&str>, as_code: Option<bool>) -> TeraResult<Value> {
    let mark_up = if as_code == Some(true) { base::text::inline_code } else { base::text::escape_markdown };
    let mut words = each(value, |item| Ok(mark_up(&plain(item)?)))?;
    let last = words.pop().unwrap_or_default();
    let joiner = joiner.unwrap_or("and");
    Ok(Value::safe_string(&if words.is_empty() { last } else { format!("{} {joiner} {last}", words.join(", ")) }))
}

fn each(value: &Value, text: impl Fn(&Value) -> Result<String, Unprintable>) -> TeraResult<Vec<String>> {
    if is_failed(value) {
        return Err(Error::message("its value has a fault"));
    }
    let texts = items(value, text).map_err(|reason| match reason {
        Unprintable::Unknown => Error::message("this is given a fact that the database leaves out"),
        Unprintable::Map(keys) => {
            Error::message(format!("this is given a map; choose from its keys: {}", keys.join(", ")))
        }
    })?;
    // Quoting a text again and again triples it each time.
    texts.iter().try_for_each(|text| ensure_room(1, text))?;
    Ok(texts)
}
