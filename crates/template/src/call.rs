//! One use of a directive in a page: its arguments, and where each stands.

use base::diagnostic::Diagnostic;
use base::rules::template::BAD_ARGUMENT;
use base::source::Span;
use tera::Value;

/// A directive as a page sees it.
#[derive(Debug, Clone, Copy)]
pub struct Signature {
    /// What a page calls it.
    pub name: &'static str,
    /// The names of its arguments.
    pub parameters: &'static [&'static str],
}

/// A directive's call. Its argument names are already known to be among the directive's own.
#[derive(Debug, Clone)]
pub struct Call {
    /// The whole call in the page.
    pub span: Span,
    /// The arguments, in the author's order.
    pub arguments: Vec<Argument>,
}

/// `name=value`, with the value worked out.
#[derive(Debug, Clone)]
pub struct Argument {
    /// The name.
    pub name: String,
    /// The value.
    pub value: Value,
    /// The value's expression in the page.
    pub span: Span,
}

impl Call {
    /// An argument's value, of any type.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.argument(name).map(|argument| &argument.value)
    }

    /// A text argument. A whole number, a quantity and anything with a `name` count as their text.
    pub fn text(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        self.typed(name, "text in quotes", as_text)
    }

    /// A list of texts; one text is a list of one.
    pub fn texts(&self, name: &str) -> Result<Option<Vec<String>>, Diagnostic> {
        self.typed(name, "text in quotes, or a list of texts", |value| match value.as_array() {
            Some(items) => items.iter().map(as_text).collect(),
            None => Some(vec![as_text(value)?]),
        })
    }

    /// A map from names to texts.
    pub fn texts_by_name(&self, name: &str) -> Result<Option<Vec<(String, String)>>, Diagnostic> {
        self.typed(name, "a map from names to texts", |value| {
            value.as_map()?.iter().map(|(key, text)| Some((key.as_str()?.to_owned(), as_text(text)?))).collect()
        })
    }

    /// A whole number that is not negative.
    pub fn count(&self, name: &str) -> Result<Option<u64>, Diagnostic> {
        self.typed(name, "a whole number", Value::as_u64)
    }

    /// `true` or `false`.
    pub fn flag(&self, name: &str) -> Result<Option<bool>, Diagnostic> {
        self.typed(name, "`true` or `false`", |value| value.as_bool().or_else(|| base::yaml::truth_of(value)))
    }

    /// Where an argument's value stands, or the whole call if it was not given.
    pub fn span_of(&self, name: &str) -> Span {
        self.argument(name).map_or(&self.span, |argument| &argument.span).clone()
    }

    /// An error at an argument's value.
    pub fn bad_argument(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&BAD_ARGUMENT, self.span_of(name), message)
    }

    fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    fn typed<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>, Diagnostic> {
        let wrong = |value: &Value| match value.is_none() {
            true => self.bad_argument(name, format!("`{name}` is given a fact that the database leaves out")),
            false => self.bad_argument(name, format!("`{name}` must be {expected}")),
        };
        self.value(name).map(|value| read(value).ok_or_else(|| wrong(value))).transpose()
    }
}

fn as_text(value: &Value) -> Option<String> {
    let value = value.get_from_path("text").or(value.get_from_path("name")).unwrap_or(value);
    value.as_str().map(str::to_owned).or_else(|| value.as_u64().map(|number| number.to_string()))
}
