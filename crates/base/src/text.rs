//! Small helpers for text that people read.

use std::borrow::{Borrow, Cow};

/// It shows nothing, yet parts what stands on its two sides.
pub const EMPTY_COMMENT: &str = "<!---->";

/// "1 page", "2 pages".
pub fn count(number: usize, noun: &str) -> String {
    slurm::plural(number as u64, noun)
}

/// "a, b", or "a, b, c, d, e and 2 more".
pub fn first_few(names: &[impl Borrow<str>]) -> String {
    const SHOWN: usize = 5;
    match names.split_at_checked(SHOWN) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// [`str::contains`] for a whole page, where a vectorised search repays its setting up.
pub fn has(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// The text with its first letter in upper case.
pub fn capitalise(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What stands in a page for a value, macro or include that failed. Readers see it if the fault is excused.
pub const FAILED_TEXT: &str = "⟨missing⟩";

/// The text with `�` for each control character, apart from tabs and line ends, so that it cannot command a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_command = |c: char| c.is_control() && c != '\n' && c != '\t';
    if text.contains(is_command) { text.replace(is_command, "\u{fffd}").into() } else { text.into() }
}

/// Text as one word of a shell command.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    shlex::Quoter::new().allow_nul(true).quote(text).expect("only a NUL could be refused")
}

/// Appends text as HTML, safe in an element and in a quoted attribute.
pub fn push_escaped(html: &mut String, text: &str) {
    pulldown_cmark_escape::escape_html(pulldown_cmark_escape::FmtWriter(html), text).expect("a string takes any text");
}

/// [`push_escaped`] as a text of its own.
pub fn escape_html(text: &str) -> String {
    let mut html = String::new();
    push_escaped(&mut html, text);
    html
}

/// Text as Markdown that shows exactly those characters, on one line, wherever in prose or a table it is put.
pub fn escape_markdown(text: &str) -> String {
    let text = text.trim_matches(['\n', '\t', ' ']);
    // These start a block only at the start of a line; "1. " and "1) " start a list.
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let ends_word = |at: usize| text[at..].chars().next().is_none_or(char::is_whitespace);
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '{' | '}' | '$' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '#' => before.is_empty() || after.is_empty(),
            '-' | '+' => at == 0 && !after.trim_start_matches('-').starts_with(char::is_alphanumeric),
            '=' | '!' | '?' | ':' | '(' => at == 0,
            '.' | ')' => digits > 0 && at == digits && ends_word(at + 1),
            _ => false,
        };
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' if after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';') => {
                out.push_str("&amp;")
            }
            '\n' | '\r' | '\t' => out.push(' '),
            // `:smile:` and `++ctrl++` are found after escapes are read, but not across a comment.
            ':' | '+' if !before.ends_with(char::is_alphanumeric) && starts_decoration(&text[at..]) => {
                out.extend([if c == ':' { "&#58;" } else { "\\+" }, EMPTY_COMMENT])
            }
            // Python-Markdown would show a backslash before these.
            '~' | '$' | '=' | '?' | ':' if is_markup => out += &format!("&#{};", u32::from(c)),
            _ => out.extend(is_markup.then_some('\\').into_iter().chain([c])),
        }
    }
    out
}

fn starts_decoration(text: &str) -> bool {
    let after_name = |text: &str| {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-+".contains(c));
        rest.len() < text.len() && rest.starts_with(':')
    };
    text.strip_prefix(':').is_some_and(after_name) || text.starts_with("++")
}

/// Text as Markdown's inline code.
pub fn inline_code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    // Between backticks, a `|` would need an escape in a table and must not have one outside it.
    if text.contains(['|', '`']) || text.trim() != text || text.is_empty() {
        format!("<code>{}</code>", escape_markdown(&text))
    } else {
        format!("`{text}`")
    }
}
