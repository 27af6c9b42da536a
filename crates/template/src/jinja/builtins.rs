//! The engine as every page gets it: Jinja's filters, Python's methods, and gresbook's filters for facts.

use std::cmp::Ordering;
use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, ValueKind};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, Value};

use super::program::{COMMENT, PRINT, STATEMENT};
use super::{dates, facts, mutable, python};
use crate::tags::filters;
use crate::tags::runtime::LIMIT;

/// minijinja's measure of depth, in which a macro counts about five and an include ten.
const MAX_RECURSION: usize = 250;

type Accepts = fn(Ordering) -> bool;

/// The tests that compare, and the orders that each accepts.
const COMPARISONS: [(&[&str], Accepts); 6] = [
    (&["eq", "equalto", "=="], Ordering::is_eq),
    (&["ne", "!="], Ordering::is_ne),
    (&["lt", "lessthan", "<"], Ordering::is_lt),
    (&["le", "<="], Ordering::is_le),
    (&["gt", "greaterthan", ">"], Ordering::is_gt),
    (&["ge", ">="], Ordering::is_ge),
];

pub(super) static ENGINE: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut engine = Environment::new();
    let mut syntax = SyntaxConfig::builder();
    syntax.variable_delimiters(PRINT[0], PRINT[1]).block_delimiters(STATEMENT[0], STATEMENT[1]);
    engine.set_syntax(syntax.comment_delimiters(COMMENT[0], COMMENT[1]).build().expect("the delimiters differ"));
    engine.set_auto_escape_callback(|_| AutoEscape::None);
    // For the names in its messages.
    engine.set_debug(true);
    engine.set_fuel(Some(LIMIT.steps as u64));
    engine.set_recursion_limit(MAX_RECURSION);
    python::add_to(&mut engine);
    engine.remove_global("debug");
    engine.add_function("now", dates::now);
    engine.add_function("__kept", mutable::kept);
    add_for_facts(&mut engine);
    engine
});

pub(super) fn has_filter(name: &str) -> bool {
    ENGINE.empty_state().perform_test("filter", &[name.into()]).unwrap_or(false)
}

pub(super) fn has_function(name: &str) -> bool {
    ENGINE.globals().any(|(own, _)| own == name)
}

fn add_for_facts(engine: &mut Environment<'static>) {
    let answer = |result: tera::TeraResult<tera::Value>| {
        result
            .map(|value| facts::from_tera(&value))
            .map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
    };
    for (name, filter) in filters::OF_FACTS {
        engine.add_filter(name, move |value: &Value| answer(filter(&facts::to_tera(value))));
    }
    engine.add_filter("__list", move |value: &Value, arguments: Kwargs| {
        let (last, as_code) = (arguments.get("last")?, arguments.get("code")?);
        arguments.assert_all_used().and_then(|()| answer(filters::list(&facts::to_tera(value), last, as_code)))
    });
    engine.add_function("__pairs", |state: &mut State<'_, '_>, value: Value| match value.kind() {
        ValueKind::Map => state.apply_filter("items", &[value]),
        _ => Ok(value),
    });
    engine.add_function("__truth", |value: Value| {
        let says_no = value.is_safe() && value.as_str().and_then(base::yaml::truth_in) == Some(false);
        if says_no { false.into() } else { value }
    });
    engine.add_test("defined", |value: &Value| !value.is_undefined() && !facts::is_unknown(value));
    engine.add_test("undefined", |value: &Value| value.is_undefined() || facts::is_unknown(value));
    engine.add_test("none", |value: &Value| value.is_none() || facts::is_unknown(value));
    for (names, accepts) in COMPARISONS {
        let test = move |a: &Value, b: &Value| !facts::is_unknown(a) && !facts::is_unknown(b) && accepts(a.cmp(b));
        names.iter().for_each(|name| engine.add_test(*name, test));
    }
}
