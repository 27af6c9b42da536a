//! Faults in the shell text of examples.

rules! {
    /// Bash would refuse the script: a quote, bracket or `if` is left open, or a word is out of place. In a block that
    /// is not a whole script, and so may hold output, only what is left open is reported, as a warning.
    SYNTAX = Error "shell/syntax";
    /// A space or a comment follows the `\` that was meant to continue a line. In a block that is not a whole script,
    /// it is a warning.
    CONTINUATION = Error "shell/continuation";
    /// No line ends a here-document, often because its closing word is indented.
    HERE_DOCUMENT = Warning "shell/here-document";
    /// An option of any command starts with a typographic dash, as in `–Format`.
    TYPOGRAPHIC_DASH = Error "shell/typographic-dash";
    /// An argument is put in curly quotes, which the shell passes on as text.
    TYPOGRAPHIC_QUOTE = Warning "shell/typographic-quote";
    /// A command holds a character that cannot be seen, such as a soft hyphen. It is a warning in running text, in a
    /// block that is not labelled as shell, and for a no-break space between words.
    INVISIBLE_CHARACTER = Error "shell/invisible-character";
    /// A script runs a common command without an argument that it must have, such as `srun` with no program.
    MISSING_ARGUMENT = Error "shell/missing-argument";
}
