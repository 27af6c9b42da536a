//! Where Jinja2 and Python take more than minijinja does, or give something else.

use minijinja::value::{Kwargs, Rest, ValueKind, from_args};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};
use minijinja_contrib::{filters as contrib, pycompat};

use super::facts;

/// No text is padded to more than this.
const MAX_WIDTH: usize = 10_000;

pub(super) fn add_to(engine: &mut Environment<'static>) {
    minijinja_contrib::add_to_environment(engine);
    engine.set_unknown_method_callback(method);
    ["default", "d"].into_iter().for_each(|name| engine.add_filter(name, default));
    ["escape", "e"].into_iter().for_each(|name| engine.add_filter(name, |text: String| base::text::escape_html(&text)));
    engine.add_filter("center", |text: &str, width: Option<usize>| padded(text, "center", width.unwrap_or(80), ' '));
    engine.add_filter("filesizeformat", |state: &State<'_, '_>, size: &Value, binary: Option<bool>, named: Kwargs| {
        let size = f64::try_from(filters::float(state, size, None, Kwargs::from_iter::<[(&str, Value); 0]>([]))?)?;
        Ok(contrib::filesizeformat(size, binary.or(named.get("binary")?))) as Result<_, Error>
    });
    engine.add_filter("truncate", |state: &mut State<'_, '_>, text: &Value, by_place: Rest<Value>, named: Kwargs| {
        contrib::truncate(state, text, by_name(&["length", "killwords", "end", "leeway"], &by_place, &named))
    });
    engine.add_filter("wordwrap", |text: &Value, by_place: Rest<Value>, named: Kwargs| {
        contrib::wordwrap(text, by_name(&["width", "break_long_words", "wrapstring"], &by_place, &named))
    });
    engine.add_filter("round", round);
    engine.add_function("__percent", |state: &mut State<'_, '_>, format: Value, values: Value| {
        let values = if values.is_tuple() { values.try_iter()?.collect() } else { vec![values] };
        state.apply_filter("format", &[vec![format], values].concat())
    });
}

/// `value` is Tera's name for the first argument.
fn default(value: &Value, other: Option<Value>, takes_false: Option<bool>, named: Kwargs) -> Result<Value, Error> {
    let other = other.or(named.get("default_value")?).or(named.get("value")?).unwrap_or_else(|| "".into());
    let takes_false = takes_false.or(named.get("boolean")?) == Some(true);
    let is_missing = value.is_undefined() || facts::is_unknown(value) || (takes_false && !value.is_true());
    Ok(if is_missing { other } else { value.clone() })
}

/// Rounding up or down gives a fraction, even of a whole number.
fn round(value: Value, precision: Option<i32>, method: Option<&str>, named: Kwargs) -> Result<Value, Error> {
    let is_directed = method.or(named.peek::<Option<&str>>("method")?).is_some_and(|method| method != "common");
    let rounded = filters::round(value, precision, method, named)?;
    Ok(if is_directed { f64::try_from(rounded)?.into() } else { rounded })
}

fn by_name(names: &[&str], by_place: &[Value], named: &Kwargs) -> Kwargs {
    let given = names.iter().copied().zip(by_place.iter().cloned());
    given.chain(named.args().map(|name| (name, named.get(name).unwrap_or_default()))).collect()
}

fn method(state: &mut State<'_, '_>, value: &Value, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    match (value.as_str(), name, arguments) {
        (Some(text), "ljust" | "rjust" | "center", _) => {
            let (width, filler): (usize, Option<char>) = from_args(arguments)?;
            Ok(padded(text, name, width, filler.unwrap_or(' ')).into())
        }
        (Some(text), "zfill", [width]) => {
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
            let width = usize::try_from(width.clone())?.saturating_sub(sign.len());
            Ok(format!("{sign}{}", padded(digits, "rjust", width, '0')).into())
        }
        (Some(text), "removeprefix", [part]) => Ok(text.strip_prefix(&part.to_string()).unwrap_or(text).into()),
        (Some(text), "removesuffix", [part]) => Ok(text.strip_suffix(&part.to_string()).unwrap_or(text).into()),
        (Some(text), "rsplit", _) => {
            let (separator, most): (&str, Option<usize>) = from_args(arguments)?;
            let parts = Vec::from_iter(text.rsplitn(most.map_or(usize::MAX, |most| most.saturating_add(1)), separator));
            Ok(parts.into_iter().rev().collect())
        }
        (_, "index", [item]) if value.kind() == ValueKind::Seq => {
            state.consume_fuel(value.len().unwrap_or(0) as u64)?;
            let index = value.try_iter()?.position(|own| own == *item).map(Value::from);
            index.ok_or_else(|| Error::new(ErrorKind::InvalidOperation, "the list has no such item"))
        }
        _ => pycompat::unknown_method_callback(state, value, name, arguments),
    }
}

fn padded(text: &str, how: &str, width: usize, filler: char) -> String {
    let room = width.min(MAX_WIDTH).saturating_sub(text.chars().count());
    let before = match how {
        "ljust" => 0,
        "rjust" => room,
        _ => room / 2 + (room & width & 1),
    };
    let fill = |count| filler.to_string().repeat(count);
    fill(before) + text + &fill(room - before)
}
