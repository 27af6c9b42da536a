//! Dates in the patterns of Unicode's CLDR, such as `yyyy/MM/dd`, which the blog plug-in's settings use.

use jiff::civil::DateTime;

/// Names are in English. A letter that is not known stays as it is.
pub(crate) fn format(date: DateTime, pattern: &str) -> String {
    let pattern = match pattern {
        "full" => "EEEE, MMMM d, y",
        "long" => "MMMM d, y",
        "medium" => "MMM d, y",
        "short" => "M/d/yy",
        other => other,
    };
    let mut text = String::new();
    for (index, part) in pattern.split('\'').enumerate() {
        let letters = Vec::from_iter(part.chars());
        for run in letters.chunk_by(|a, b| a == b) {
            let is_quoted = index % 2 == 1;
            match field(run[0], run.len()).filter(|_| !is_quoted) {
                Some(field) => text += &date.strftime(field).to_string(),
                None => text.extend(run),
            }
        }
    }
    text
}

fn field(letter: char, times: usize) -> Option<&'static str> {
    Some(match (letter, times) {
        ('y' | 'Y', 2) => "%y",
        ('y' | 'Y', _) => "%Y",
        ('M' | 'L', 1) => "%-m",
        ('M' | 'L', 2) => "%m",
        ('M' | 'L', 3) => "%b",
        ('M' | 'L', _) => "%B",
        ('d', 1) => "%-d",
        ('d', _) => "%d",
        ('E', 4..) => "%A",
        ('E', _) => "%a",
        ('H', _) => "%H",
        ('m', _) => "%M",
        _ => return None,
    })
}
