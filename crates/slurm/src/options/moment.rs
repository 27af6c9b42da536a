//! The dates and times of `--begin` and `--deadline`. No clock is at hand, so few of them can be compared.

use std::ops::RangeInclusive;

use super::{keywords::after, numerals::whole};
use crate::{Version, behaviour::Behaviour};

const HOURS: [(&str, i64); 5] = [("midnight", 0), (ELEVENSES, 11), ("noon", 12), ("fika", 15), ("teatime", 16)];
const ELEVENSES: &str = "elevenses";
const UNITS: [(&str, i64); 5] = [("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400), ("week", 604_800)];

/// A point in time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Moment {
    /// Seconds after the job is submitted.
    FromNow(i64),
    /// The year, month and day, then the second of that day.
    Dated([i64; 3], i64),
    /// One that the calendar decides, such as `noon`.
    Other,
}

impl Moment {
    /// Reads any run of days and times of day, as Slurm does. The last of each counts.
    pub(super) fn parse(text: &str, version: Version) -> Option<Self> {
        const EARLIEST_STAMP: i64 = 1_000_000;
        if let Some(stamp) = after(text, "uts") {
            return (whole(stamp)? >= EARLIEST_STAMP).then_some(Self::Other);
        }
        if let Some(offset) = after(text, "now") {
            let (seconds, rest) = from_now(offset)?;
            return if rest.trim().is_empty() {
                Some(Self::FromNow(seconds))
            } else {
                Self::dated(rest, version).and(Some(Self::Other))
            };
        }
        Self::dated(text, version)
    }

    fn dated(text: &str, version: Version) -> Option<Self> {
        let (mut scanner, mut day, mut second) = (Scanner(text), None, None);
        loop {
            scanner.0 = scanner.0.trim_start_matches([' ', '\t', '-', 'T']);
            let is_known = |word: &str| word != ELEVENSES || version.has(Behaviour::Elevenses);
            if scanner.0.is_empty() {
                break;
            } else if scanner.takes("today") || scanner.takes("tomorrow") {
                day = Some(None);
            } else if let Some((_, hour)) = HOURS.iter().find(|(word, _)| is_known(word) && scanner.takes(word)) {
                second = Some(hour * 3600);
            } else if scanner.0.bytes().skip(1).take(2).any(|byte| byte == b':') {
                second = Some(scanner.time()?);
            } else {
                day = Some(scanner.date()?);
            }
        }
        let dated = day.flatten().map(|day| Self::Dated(day, second.unwrap_or(0)));
        dated.or((day.is_some() || second.is_some()).then_some(Self::Other))
    }

    /// Whether it certainly comes before the other.
    pub(super) fn precedes(self, other: Self) -> bool {
        match (self, other) {
            (Self::FromNow(first), Self::FromNow(second)) => first < second,
            (Self::Dated(day, second), Self::Dated(other_day, other_second)) => {
                (day, second) < (other_day, other_second)
            }
            _ => false,
        }
    }
}

/// Reads what follows `now`, such as `+90minutes`, and gives the rest.
fn from_now(text: &str) -> Option<(i64, &str)> {
    let text = text.trim_start();
    let Some(amount) = text.strip_prefix(['+', '-']) else { return text.is_empty().then_some((0, text)) };
    let mut scanner = Scanner(amount.trim_start());
    let count = scanner.number(1..=usize::MAX, 0..=i64::MAX)?;
    scanner.0 = scanner.0.trim_start();
    let unit = if scanner.0.is_empty() { 1 } else { UNITS.iter().find(|(name, _)| scanner.takes(name))?.1 };
    scanner.takes("s");
    Some((count.saturating_mul(if text.starts_with('-') { -unit } else { unit }), scanner.0))
}

/// What is left to read.
struct Scanner<'a>(&'a str);

impl Scanner<'_> {
    fn takes(&mut self, word: &str) -> bool {
        after(self.0, word).map(|rest| self.0 = rest).is_some()
    }

    fn number(&mut self, digits: RangeInclusive<usize>, range: RangeInclusive<i64>) -> Option<i64> {
        let length = self.0.bytes().take(*digits.end()).take_while(u8::is_ascii_digit).count();
        let (number, rest) = self.0.split_at(length);
        self.0 = rest;
        whole(number).filter(|number| digits.contains(&length) && range.contains(number))
    }

    /// `H:MM[:SS]`, perhaps with `am` or `pm`, as the second of the day.
    fn time(&mut self) -> Option<i64> {
        let hour = self.number(1..=2, 0..=23).filter(|_| self.takes(":"))?;
        let minute = self.number(2..=2, 0..=59)?;
        let second = if self.takes(":") { self.number(2..=2, 0..=59)? } else { 0 };
        self.0 = self.0.trim_start();
        let half = [("am", 0), ("pm", 12)].into_iter().find(|(name, _)| self.takes(name));
        let hour = half.map_or(Some(hour), |(_, start)| (hour <= 12).then_some(start + hour % 12))?;
        Some(hour * 3600 + minute * 60 + second)
    }

    /// `YYYY-MM-DD`, or `MM/DD/YY` with any of dots, slashes or nothing between. Without its year it is no fixed day.
    fn date(&mut self) -> Option<Option<[i64; 3]>> {
        if let [_, _, _, _, b'-', _, _, b'-', ..] = self.0.as_bytes() {
            let year = self.number(4..=4, 0..=9999).filter(|_| self.takes("-"))?;
            let month = self.number(2..=2, 1..=12).filter(|_| self.takes("-"))?;
            return Some(Some([year, month, self.number(1..=2, 1..=31)?]));
        }
        let mut field = |range| self.number(1..=2, range).inspect(|_| _ = self.takes(".") || self.takes("/"));
        let (month, day) = (field(1..=12)?, field(1..=31)?);
        let year = if self.0.starts_with(|c: char| c.is_ascii_digit()) { self.number(2..=2, 0..=99)? } else { 0 };
        Some((year > 0).then_some([2000 + year, month, day]))
    }
}
