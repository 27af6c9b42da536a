//! In Material for MkDocs a `rem` is 20 pixels, and a site's own styles count on that. Such a site gets the larger `rem`, so
//! the theme's lengths shrink to keep their size.

const SCALE: f32 = 0.8;

/// The stylesheet for a root font of 125%. The `rem` of a media query is always the browser's own.
pub(super) fn shrink(css: &str) -> String {
    let mut out = String::with_capacity(css.len());
    for part in css.split_inclusive(['{', ';']) {
        if part.contains("@media") {
            out.push_str(part);
            continue;
        }
        let mut copied = 0;
        for (end, unit) in part.match_indices("rem") {
            let before = part[..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            let is_length =
                !before.ends_with(char::is_alphabetic) && !part[end + unit.len()..].starts_with(char::is_alphanumeric);
            if let Some(length) = part[before.len()..end].parse::<f32>().ok().filter(|_| is_length) {
                out.extend([&part[copied..before.len()], &((length * SCALE * 1000.0).round() / 1000.0).to_string()]);
                copied = end;
            }
        }
        out.push_str(&part[copied..]);
    }
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lengths_shrink() {
        let css =
            "@media (width < 44rem) { .h1rem { margin: -1rem .5rem 1.25em; font: 0.85rem/1.5 a } } /* remember */";
        let shrunk =
            "@media (width < 44rem) { .h1rem { margin: -0.8rem 0.4rem 1.25em; font: 0.68rem/1.5 a } } /* remember */";
        assert_eq!(super::shrink(css), shrunk);
    }
}
