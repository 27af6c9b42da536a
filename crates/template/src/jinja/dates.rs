//! Python's dates: those of YAML, `now()` and `git.date`.

use std::cmp::Ordering;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use base::history;
use jiff::civil::DateTime;
use minijinja::value::{DynObject, Object, ObjectRepr, from_args};
use minijinja::{Error, ErrorKind, State, Value};

#[derive(Debug)]
pub(super) struct Date {
    time: DateTime,
    text: String,
}

impl Date {
    pub(super) fn parse(text: &str) -> Option<Self> {
        Some(Self { time: history::parse_date(text)?, text: text.replacen('T', " ", 1) })
    }
}

/// In UTC.
pub(super) fn now() -> Value {
    let time = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now());
    Value::from_object(Date { time, text: time.strftime("%F %T").to_string() })
}

pub(super) fn git(book: &Path) -> Value {
    let Some(commit) = history::last_commit(book) else { return Value::from_pairs([("status", false)]) };
    Value::from_pairs([
        ("status", Value::from(true)),
        ("date", Date::parse(&commit.date).map(Value::from_object).into()),
        ("commit", commit.hash.into()),
        ("short_commit", commit.short_hash.into()),
        ("author", commit.author.into()),
    ])
}

impl Object for Date {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        Some(match key.as_str()? {
            "year" => self.time.year().into(),
            "month" => self.time.month().into(),
            "day" => self.time.day().into(),
            "hour" => self.time.hour().into(),
            "minute" => self.time.minute().into(),
            "second" => self.time.second().into(),
            _ => return None,
        })
    }

    fn call_method(self: &Arc<Self>, _: &mut State<'_, '_>, method: &str, arguments: &[Value]) -> Result<Value, Error> {
        match method {
            "strftime" => {
                let (format,): (&str,) = from_args(arguments)?;
                let text = jiff::fmt::strtime::format(format, self.time);
                text.map(Value::from).map_err(|error| Error::new(ErrorKind::UnknownMethod, error.to_string()))
            }
            "isoformat" => Ok(self.text.replacen(' ', "T", 1).into()),
            "date" => Ok(Date::parse(&self.time.date().to_string()).map(Value::from_object).into()),
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.time.cmp(&other.downcast_ref::<Self>()?.time))
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
