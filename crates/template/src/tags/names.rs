//! The filters, tests and functions that a page may name. Tera reports unknown ones without a place, so they are checked first.

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::template::UNKNOWN_DIRECTIVE;

use super::lexer::Token;

/// Filters that work on text: a quantity or a captured block is turned into text before it reaches them.
pub(super) const TEXT_FILTERS: &[&str] = &[
    "upper",
    "lower",
    "capitalize",
    "title",
    "trim",
    "trim_start",
    "trim_end",
    "replace",
    "truncate",
    "indent",
    "str",
    "split",
    "wordcount",
    "escape",
    "escape_html",
    "escape_xml",
    "newlines_to_br",
    "safe",
];

const OTHER_FILTERS: &[&str] = &[
    "code",
    "slurm",
    "quote",
    "list",
    "default",
    "pluralize",
    "int",
    "float",
    "length",
    "reverse",
    "abs",
    "round",
    "first",
    "last",
    "nth",
    "join",
    "sort",
    "unique",
    "get",
    "values",
    "keys",
    "pairs",
    "group_by",
];

pub(super) const TESTS: &[&str] = &[
    "string",
    "number",
    "map",
    "bool",
    "array",
    "integer",
    "float",
    "none",
    "iterable",
    "defined",
    "undefined",
    "odd",
    "even",
    "divisible_by",
    "starting_with",
    "ending_with",
    "containing",
];

pub(super) const FUNCTIONS: &[&str] = &["figure", "range", "throw"];

pub(super) const KEYWORDS: &[&str] =
    &["and", "or", "not", "is", "in", "if", "else", "for", "true", "True", "false", "False", "none", "None", "null"];

pub(super) fn filters() -> impl Iterator<Item = &'static str> + Clone {
    TEXT_FILTERS.iter().chain(OTHER_FILTERS).copied()
}

/// Fails unless `name` is among `known`.
pub(super) fn require<'a>(
    kind: &str,
    name: &Token<'_>,
    known: impl Iterator<Item = &'a str> + Clone,
    text: &Mapped,
) -> Result<(), Diagnostic> {
    if known.clone().any(|known| name.is(known)) {
        return Ok(());
    }
    let message = format!("there is no {kind} `{}`", name.text);
    Err(Diagnostic::new(&UNKNOWN_DIRECTIVE, text.span(name.range.clone()), message).hint(name.text, known))
}

#[cfg(test)]
mod tests {
    #[test]
    fn tera_has_every_name_that_is_allowed() {
        let mut tera = tera::Tera::new();
        super::super::filters::register(&mut tera);
        let filters = super::filters().map(|name| format!("{{{{ x | {name} }}}}"));
        let tests = super::TESTS.iter().map(|name| format!("{{{{ x is {name} }}}}"));
        let functions = super::FUNCTIONS.iter().map(|name| format!("{{{{ {name}() }}}}"));
        tera.add_raw_template("all", &filters.chain(tests).chain(functions).collect::<String>()).unwrap();
    }
}
