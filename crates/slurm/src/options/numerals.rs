//! Numbers as the C library reads them for Slurm: as many digits as a text starts with.

use crate::text::digits;

/// The signed number that a text starts with, and the rest of it.
pub(super) fn leading(text: &str) -> Option<(i64, &str)> {
    let signed = text.trim_start();
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let size = &unsigned[..unsigned.len() - rest.len()];
    let number = digits(size).and_then(|size| i64::try_from(size).ok()).unwrap_or(i64::MAX);
    (!size.is_empty()).then_some((if signed.starts_with('-') { -number } else { number }, rest))
}

/// The number that a text starts with, or else zero.
pub(super) fn leading_or_zero(text: &str) -> i64 {
    leading(text).map_or(0, |(number, _)| number)
}

/// A number with nothing after it. No text at all is zero.
pub(super) fn whole(text: &str) -> Option<i64> {
    text.is_empty().then_some(0).or_else(|| leading(text).filter(|(_, rest)| rest.is_empty()).map(|(number, _)| number))
}
