//! Faults in values, directives and Tera tags.

rules! {
    /// A tag is not valid Tera or Jinja, or a block such as `{% if %}` is never closed.
    SYNTAX = Error "template/syntax";
    /// A variable, or a key of one, does not exist. It is an error even in a condition.
    UNKNOWN_VARIABLE = Error "template/unknown-variable";
    /// A page prints a fact that the database leaves out. Add the fact, or guard it with `{% if … %}`.
    UNKNOWN_FACT = Error "template/unknown-fact";
    /// There is no directive, function, filter, test or component of that name.
    UNKNOWN_DIRECTIVE = Error "template/unknown-directive";
    /// A directive is given an argument that it does not take.
    UNKNOWN_ARGUMENT = Error "template/unknown-argument";
    /// A directive's argument is missing, has the wrong type, or names something that the database lacks.
    BAD_ARGUMENT = Error "template/bad-argument";
    /// A directive that gives a table or a script shares its line with other text.
    NOT_ALONE = Error "template/not-alone";
    /// A table directive's filters leave no row.
    EMPTY_TABLE = Warning "template/empty-table";
    /// An expression cannot be worked out or printed, such as text added to a number.
    EVALUATION = Error "template/evaluation";
    /// A tag written for MkDocs' macros plug-in [needs Python or has no value](macros.md#tags-that-cannot-run), or an include
    /// comes from another site. `check` takes each for a placeholder and warns once for each name; `build` refuses them all.
    MACRO = Error "template/macro";
    /// The tags of a page or of the theme take too many steps or write too much text, or a page's abbreviations add too
    /// much. [Limits](limits.md) gives the figures.
    TOO_LARGE = Error "template/too-large";
    /// A marker of a [region](expand.md#regions) is misspelt or has no partner, or the region holds text that gresbook did
    /// not write. It is also an error if the markers round a table share a line with other text.
    REGION = Error "template/region";
    /// A [region](expand.md#regions) no longer holds what the database gives.
    STALE_REGION = Error "template/stale-region";
    /// Code holds `{{ cluster.`, which is published as typed, since code is literal.
    /// Mark the block `template`, or write `{{ value | code }}` for inline code.
    LITERAL_CODE = Warning "template/literal-code";
}
