//! Respells what MathJax reads and pulldown-latex does not.

use std::ops::Range;

/// Commands, and those that mean the same.
const SYNONYMS: [(&str, &str); 7] = [
    ("\\mbox", "\\text"),
    ("\\hbox", "\\text"),
    ("\\textnormal", "\\text"),
    ("\\textup", "\\text"),
    ("\\bm", "\\boldsymbol"),
    ("\\nonumber", ""),
    ("\\notag", ""),
];

/// Each command that is a word, with its backslash.
pub(super) fn commands(latex: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut done = 0;
    memchr::memchr_iter(b'\\', latex.as_bytes()).filter_map(move |start| {
        let letters =
            latex.get(start + 1..).filter(|_| start >= done)?.bytes().take_while(u8::is_ascii_alphabetic).count();
        done = start + 1 + letters.max(1);
        (letters > 0).then(|| (start, &latex[start..done]))
    })
}

pub(super) fn respell(latex: &str) -> String {
    let (mut out, mut copied) = (String::with_capacity(latex.len()), 0);
    for (start, command) in commands(latex) {
        let Some(before) = latex.get(copied..start) else { continue };
        let end = start + command.len();
        let (replacement, end) = match (command, argument(latex, end)) {
            ("\\label", Some(label)) => (String::new(), label.end + 1),
            ("\\tag", Some(tag)) if latex[end..].starts_with('*') => {
                (format!("\\qquad\\text{{{}}}", &latex[tag.clone()]), tag.end + 1)
            }
            ("\\tag", Some(tag)) => (format!("\\qquad\\text{{({})}}", &latex[tag.clone()]), tag.end + 1),
            _ => match SYNONYMS.iter().find(|(name, _)| *name == command) {
                Some((_, known)) => ((*known).to_owned(), end),
                None => continue,
            },
        };
        out.extend([before, &replacement]);
        copied = end;
    }
    let mut latex = out + &latex[copied..];
    while let Some(with_fraction) = without_over(&latex) {
        latex = with_fraction;
    }
    latex
}

/// What the braces hold that follow a command which ends here.
fn argument(latex: &str, end: usize) -> Option<Range<usize>> {
    let start = latex.len() - latex[end..].trim_start_matches(['*', ' ']).strip_prefix('{')?.len();
    Some(start..start + edge(latex[start..].bytes(), b'{', b'}')?)
}

/// `{a \over b}` is `{\frac{a}{b}}`.
fn without_over(latex: &str) -> Option<String> {
    let (at, command) = commands(latex).find(|(_, command)| *command == "\\over")?;
    let (before, after) = (&latex[..at], &latex[at + command.len()..]);
    let (before, above) = before.split_at(edge(before.bytes().rev(), b'}', b'{').map_or(0, |length| at - length));
    let (below, after) = after.split_at(edge(after.bytes(), b'{', b'}').unwrap_or(after.len()));
    Some(format!("{before}\\frac{{{above} }}{{{below} }}{after}"))
}

/// How far it is to the brace that leaves the present group.
fn edge(mut bytes: impl Iterator<Item = u8>, enters: u8, leaves: u8) -> Option<usize> {
    let mut depth = 0;
    bytes.position(|byte| {
        depth += i32::from(byte == enters) - i32::from(byte == leaves);
        depth < 0
    })
}
