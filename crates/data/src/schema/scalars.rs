//! The schema's single values: how each is read, and what templates see of it.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use base::read_as_text;
use base::yaml::UNLIMITED;
use serde::{Serialize, Serializer};
use serde_json::json;
use slurm::{Count, Duration, Gres, HostList, ParseError, Price, Size};
use tera::Value;

use super::{Property, Rate, Retention, Shape, Variable};

read_as_text! {
    Release: "a version number such as `12.4`",
    Url: "an address",
}

macro_rules! scalars {
    ($($type:ty: $name:literal, $json:tt, $view:expr;)+) => {$(
        impl Property for $type {
            fn shape() -> Shape {
                Shape::Scalar($name.into(), json!($json))
            }

            fn view(&self) -> Value {
                let view: fn(&$type) -> Value = $view;
                view(self)
            }
        }
    )+};
}

scalars! {
    String: "text", {"type": ["string", "number"]}, |text| text.as_str().into();
    bool: "true or false", {"type": "boolean"}, |flag| (*flag).into();
    u32: "whole number", {"type": "integer", "minimum": 0}, |number| (*number).into();
    f64: "number", {"type": "number"}, |&n| if n.fract() == 0.0 && n.abs() < 1e15 { (n as i64).into() } else { n.into() };
    Count: "limit", {"anyOf": [{"type": "integer", "minimum": 0}, {"enum": ["unlimited", "UNLIMITED"]}]},
        |count| count.get().unwrap_or(UNLIMITED).into();
    Duration: "duration", {"type": ["string", "integer"]}, |time| quantity(time, "seconds", time.seconds(), time.to_slurm());
    Size: "size", {"type": ["string", "integer"]}, |size| quantity(size, "bytes", size.bytes(), size.to_slurm());
    HostList: "hosts", {"type": ["string", "array"], "items": {"type": "string"}}, |hosts| hosts.to_string().into();
    Gres: "GRES", {"type": "string"}, |gres| gres.to_string().into();
    Release: "version", {"type": ["string", "number"]}, |release| release.to_string().into();
    Url: "address", {"type": "string", "pattern": "^(https?://|mailto:)"}, |url| url.as_str().into();
    Rate: "number", {"type": "number", "minimum": 0}, |rate| rate.0.view();
    Price: "price", {"type": "string"}, |price| {
        indexmap::IndexMap::from([("text", Value::from(price.to_string())), ("amount", price.amount.view())]).into()
    };
    Variable: "variable", {"type": "string", "pattern": "^\\$?[A-Za-z_][A-Za-z0-9_]*$"}, |name| name.as_str().into();
    Retention: "age", {"type": "string"}, |kept| {
        let age = kept.age().unwrap_or_default();
        quantity(kept, "seconds", age.seconds(), age.to_slurm())
    };
}

fn quantity(text: impl ToString, unit: &'static str, amount: Option<u64>, slurm: String) -> Value {
    let fields =
        [("text", text.to_string().into()), (unit, amount.unwrap_or(UNLIMITED).into()), ("slurm", slurm.into())];
    indexmap::IndexMap::<_, Value>::from(fields).into()
}

/// Makes a [`Property`] of an enum whose values are words. Those of Slurm's enums are already stated.
macro_rules! words {
    ($type:ty { $($words:tt)+ }) => {
        base::read_as_words!($type { $($words)+ });
        words!($type);
    };
    ($type:ty) => {
        impl $crate::schema::Property for $type {
            fn shape() -> $crate::schema::Shape {
                let words = <Self as base::yaml::Worded>::words();
                $crate::schema::Shape::Scalar(format!("`{}`", words.join("`, `")), serde_json::json!({"enum": words}))
            }

            fn view(&self) -> tera::Value {
                base::yaml::Worded::word(self).into()
            }
        }
    };
}
pub(super) use words;

/// A version made of numbers and dots: of a driver, of CUDA, or a compute capability. It prints as it was written.
#[derive(Debug, Clone)]
pub struct Release {
    text: String,
    numbers: Vec<u32>,
}

impl Release {
    /// The numbers, most significant first. There is at least one.
    pub fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    /// The `major.minor` that a text such as `12.4.1-gcc` starts with.
    pub fn leading(text: &str) -> Option<Self> {
        let (major, rest) = text.split_once('.')?;
        format!("{major}.{}", rest.split(|c: char| !c.is_ascii_digit()).next()?).parse().ok()
    }

    /// Whether it is older than `other`, as far as both are given: driver `570` is not older than `570.26`.
    pub fn is_before(&self, other: &Self) -> bool {
        let shared = self.numbers.len().min(other.numbers.len());
        self.numbers[..shared] < other.numbers[..shared]
    }
}

impl FromStr for Release {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let numbers = text.split('.').map(str::parse).collect::<Result<_, _>>();
        let wrong = |_| {
            ParseError::new(format!("`{text}` is not a version number")).help("write it like `12.4` or `570.86.15`")
        };
        Ok(Self { text: text.to_owned(), numbers: numbers.map_err(wrong)? })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Release {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Self) -> bool {
        self.numbers == other.numbers
    }
}

impl Eq for Release {}

impl PartialOrd for Release {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Release {
    fn cmp(&self, other: &Self) -> Ordering {
        self.numbers.cmp(&other.numbers)
    }
}

/// An `http`, `https` or `mailto` address, which is safe to link to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Url(String);

impl Url {
    /// The address.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Url {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let has_scheme = ["https://", "http://", "mailto:"].iter().any(|scheme| text.starts_with(scheme));
        if has_scheme && !text.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Ok(Self(text.to_owned()));
        }
        Err(ParseError::new(format!("`{text}` is not an address"))
            .help("start it with `https://` or `mailto:`, and use no spaces"))
    }
}
