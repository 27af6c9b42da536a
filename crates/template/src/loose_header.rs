//! The `key: value` lines that MkDocs and its `meta` extension take off the top of a page, with or without `---`.

use std::ops::Range;

use base::mapped::lines;

/// The keys that make a header even of one line that reads like a sentence.
const KNOWN_KEYS: [&str; 8] = ["author", "date", "description", "draft", "level", "password", "template", "title"];

pub(crate) struct Header {
    /// Its lines of keys.
    pub(crate) keys: Range<usize>,
    /// Where the page's text starts.
    pub(crate) end: usize,
}

pub(crate) fn loose_header(text: &str) -> Option<Header> {
    let rest = text.trim_start_matches('\n');
    let after_rule = rest.strip_prefix("---").filter(|after| after.starts_with([' ', '\n']));
    let rest = after_rule.map_or(text, |after| after.trim_start_matches(' ').strip_prefix('\n').unwrap_or(after));
    let start = text.len() - rest.trim_start_matches(' ').len();
    let first = key(text[start..].lines().next()?)?;
    let mut own = lines(&text[start..]).take_while(|(_, line)| !line.trim().is_empty()).peekable();
    let (mut end, mut count) = (start, 0);
    while let Some((at, line)) = own.next_if(|(_, line)| key(line).is_some() || line.starts_with([' ', '\t'])) {
        (end, count) = (start + at + line.len(), count + usize::from(key(line).is_some()));
    }
    let closer = own.next().filter(|(_, line)| after_rule.is_some() && matches!(line.trim_end(), "---" | "..."));
    // MkDocs also swallows `Note: read this first`, which its author did not mean.
    let is_meant = count > 1 || first.starts_with(char::is_lowercase) || KNOWN_KEYS.contains(&&*first.to_lowercase());
    is_meant.then(|| Header { keys: start..end, end: closer.map_or(end, |(at, line)| start + at + line.len()) })
}

fn key(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let is_key = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    (is_key && !value.starts_with("//")).then_some(key)
}
