//! Shows scheduler directives as options. Every grammar would take them for comments.

use std::ops::Range;

use super::painter::{write_span, write_text};

const KEYWORDS: [&str; 4] = ["#SBATCH", "#PBS", "#BSUB", "#SCRON"];

/// Where the keyword stands, when `line` is a directive.
pub(super) fn keyword(line: &str) -> Option<Range<usize>> {
    let text = line.trim_start_matches([' ', '\t']);
    let keyword = KEYWORDS.into_iter().find(|keyword| text.starts_with(keyword))?;
    let start = line.len() - text.len();
    text[keyword.len()..].chars().next().is_none_or(char::is_whitespace).then_some(start..start + keyword.len())
}

/// Writes a directive: its keyword, each option and value, and the comment after them.
pub(super) fn write(line: &str, keyword: Range<usize>, out: &mut String) {
    write_text(&line[..keyword.start], out);
    write_span("d", &line[keyword.clone()], out);
    let (mut options, comment) = line[keyword.end..].split_at(comment_start(&line[keyword.end..]));
    while let Some(space) = options.as_bytes().windows(2).position(|pair| matches!(pair, b" -" | b"\t-")) {
        let (before, option) = options.split_at(space + 1);
        let (name, rest) = option.split_at(option.find(['=', ' ', '\t', '\r', '\n']).unwrap_or(option.len()));
        write_text(before, out);
        write_span("o", name, out);
        options = rest;
    }
    write_text(options, out);
    let remark = comment.trim_end();
    write_span("c", remark, out);
    write_text(&comment[remark.len()..], out);
}

/// An unquoted `#` starts a comment, except in a placeholder such as `<#>`.
fn comment_start(text: &str) -> usize {
    let mut quote = None;
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (None, '#') if !matches!(previous, '<' | '\\') => return at,
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
        previous = character;
    }
    text.len()
}
