//! Splits highlighted code into lines, though a string or a session's output may run over several.

const CLOSER: &str = "</span>";

/// The HTML of each line, with its end. It closes every span that it opens.
pub fn split_lines(html: &str) -> Vec<String> {
    let mut open: Vec<&str> = Vec::new();
    let mut lines = Vec::new();
    for line in html.split_inclusive('\n') {
        let mut whole = open.concat() + line;
        // The code's own `<` is escaped, so each one here starts a span's tag.
        for (start, _) in line.match_indices('<') {
            match line[start..].split_inclusive('>').next() {
                Some(CLOSER) | None => _ = open.pop(),
                Some(tag) => open.push(tag),
            }
        }
        whole.push_str(&CLOSER.repeat(open.len()));
        lines.push(whole);
    }
    lines
}
