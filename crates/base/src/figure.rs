//! Writes an amount in an author's own way, from a pattern such as `# hours`, `#,###` or `D-HH:MM:SS`.

use slurm::{Duration, Size};

/// The patterns that write a duration as a clock does.
pub const CLOCKS: [&str; 6] = ["D-HH:MM:SS", "HH:MM:SS", "H:MM:SS", "D-HH:MM", "D-HH", "MM:SS"];
const WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
/// The units that take an `s` after any number but 1.
const COUNTED_UNITS: [&str; 5] = ["second", "minute", "hour", "day", "week"];
/// More decimals than a pattern can usefully ask for.
const MOST_DECIMALS: usize = 6;

/// What a figure counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    /// Seconds.
    Time,
    /// Bytes.
    Size,
    /// Things.
    Count,
}

impl Dimension {
    /// How much one `unit` is. As everywhere in the database, `GB` is a power of 1024.
    fn scale(self, unit: &str) -> Option<f64> {
        let one = format!("1 {unit}");
        match (self, unit) {
            (Self::Count, "") => Some(1.0),
            (Self::Count, "k" | "K" | "thousand") => Some(1e3),
            (Self::Count, "m" | "M" | "million") => Some(1e6),
            (Self::Count, _) | (_, "") => None,
            (Self::Time, _) => Some(one.parse::<Duration>().ok()?.seconds()? as f64),
            (Self::Size, _) => Some(one.parse::<Size>().ok()?.bytes()? as f64),
        }
    }
}

/// Writes `amount` as `pattern` shows, counted in `unit` or else in the unit that ends the pattern.
pub fn write(amount: f64, dimension: Dimension, pattern: &str, unit: Option<&str>) -> Result<String, String> {
    if amount.is_infinite() {
        return Ok("unlimited".to_owned());
    }
    if CLOCKS.contains(&pattern) && dimension == Dimension::Time {
        return Ok(clock(amount as u64, pattern));
    }
    let form = ["#,###", "# ###", "#", "word", "Word"].into_iter().find(|form| pattern.starts_with(form));
    let form =
        form.ok_or_else(|| format!("`{pattern}` starts with none of `#`, `#,###`, `# ###`, `word` and `Word`"))?;
    let rest = &pattern[form.len()..];
    let ending = rest.strip_prefix(".0").map_or(rest, |rest| rest.trim_start_matches('0'));
    let decimals = (rest.len() - ending.len()).saturating_sub(1).min(MOST_DECIMALS);
    let unit = unit.unwrap_or(ending.trim_start_matches([' ', '\u{a0}', '-']));
    let scale = dimension.scale(unit).ok_or_else(|| match unit {
        "" => "this needs a unit, as in `# hours` or `# GiB`".to_owned(),
        _ => format!("this value cannot be counted in `{unit}`"),
    })?;
    let number = amount / scale;
    let word = WORDS.get(number as usize).filter(|_| number.fract() == 0.0);
    let written = match (form, word) {
        ("word", Some(word)) => (*word).to_owned(),
        ("Word", Some(word)) => crate::text::capitalise(word),
        ("#,###" | "# ###", _) => grouped(&digits(number, decimals), &form[1..2]),
        _ => digits(number, decimals),
    };
    let singular = ending.trim_end_matches('s');
    Ok(match singular.strip_prefix(' ').is_some_and(|unit| COUNTED_UNITS.contains(&unit)) {
        true => format!("{written}{singular}{}", if number == 1.0 { "" } else { "s" }),
        false => written + ending,
    })
}

/// Exact where three decimals do, and else cut to three digits, so that no limit is overstated.
fn digits(number: f64, least_decimals: usize) -> String {
    let is_exact = |decimals: &usize| {
        let shifted = number * 10f64.powi(*decimals as i32);
        (shifted - shifted.round()).abs() < 1e-6
    };
    let whole_digits = if number < 1.0 { 0 } else { number.log10() as usize + 1 };
    let exact = (0..=3).find(is_exact).filter(|decimals| *decimals == 0 || whole_digits < 4);
    let decimals = exact.unwrap_or(3usize.saturating_sub(whole_digits)).max(least_decimals);
    let shift = 10f64.powi(decimals as i32);
    format!("{:.decimals$}", (number * shift + 1e-6).floor() / shift)
}

fn grouped(digits: &str, separator: &str) -> String {
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(separator) + fraction
}

/// A pattern that is too short for the amount gives way to Slurm's whole form.
fn clock(seconds: u64, pattern: &str) -> String {
    let (days, hours, minutes, rest) = (seconds / 86_400, seconds / 3600, seconds / 60 % 60, seconds % 60);
    match pattern {
        "HH:MM:SS" => format!("{hours:02}:{minutes:02}:{rest:02}"),
        "H:MM:SS" => format!("{hours}:{minutes:02}:{rest:02}"),
        "MM:SS" if hours == 0 => format!("{minutes:02}:{rest:02}"),
        "D-HH:MM" if rest == 0 => format!("{days}-{:02}:{minutes:02}", hours % 24),
        "D-HH" if minutes + rest == 0 => format!("{days}-{:02}", hours % 24),
        _ => Duration::from_seconds(seconds).to_slurm(),
    }
}

#[cfg(test)]
mod tests {
    use super::Dimension::{Count, Size, Time};
    use super::write;

    const GIB: f64 = (1u64 << 30) as f64;

    #[test]
    fn keeps_the_authors_unit_and_form() {
        for (amount, dimension, pattern, text) in [
            (172_800.0, Time, "# hours", "48 hours"),
            (86_400.0, Time, "word days", "one day"),
            (129_600.0, Time, "word day", "1.5 days"),
            (5_184_000.0, Time, "#-day", "60-day"),
            (172_800.0, Time, "HH:MM:SS", "48:00:00"),
            (21_600.0, Time, "D-HH:MM:SS", "06:00:00"),
            (5400.0, Time, "D-HH", "01:30:00"),
            (1536.0 * GIB, Size, "#.00T", "1.50T"),
            (1.875 * GIB, Size, "# GB", "1.875 GB"),
            (191_000.0 / 1024.0 * GIB, Size, "#GiB", "186GiB"),
            (15e6, Count, "#,###", "15,000,000"),
            (15e6, Count, "# million", "15 million"),
            (4.0, Count, "Word", "Four"),
            (64.0, Count, "word", "64"),
            (f64::INFINITY, Time, "# hours", "unlimited"),
        ] {
            assert_eq!(write(amount, dimension, pattern, None).as_deref(), Ok(text));
        }
        assert_eq!(write(487.0 * GIB, Size, "#", Some("GiB")).as_deref(), Ok("487"));
    }

    #[test]
    fn refuses_a_unit_that_does_not_fit() {
        for (dimension, pattern) in [(Time, "# GB"), (Size, "#"), (Count, "# hours"), (Size, "HH:MM:SS"), (Time, "")] {
            assert!(write(60.0, dimension, pattern, None).is_err(), "{pattern}");
        }
    }
}
