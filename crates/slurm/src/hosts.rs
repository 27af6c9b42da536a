//! Sets of host names, such as `gpu[01-04,07],rack[1-2]n[1-8]`, kept as ranges.

use std::{fmt, str::FromStr};

use crate::text::{ParseError, digits, serde_as_text};

/// The longest run of digits that counts as a number.
const MAX_DIGITS: usize = 18;
const MAX_NAME: usize = 255;
/// Only a name's last number is kept as a range, so the others are written out. This is how many ways they may combine.
const MAX_STEMS: u64 = 100_000;

/// A set of host names in a fixed order: by name, with numbers compared as numbers.
///
/// `FromStr` reads Slurm's bracket form, `Display` folds back into it, and `collect()` builds a set from names or sets.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HostList {
    /// Sorted; no two overlap or touch.
    runs: Vec<Run>,
}

/// Names that differ only in their last number, which always has `width` digits. Width 0 is a name with no number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Run {
    prefix: String,
    /// `None` for the usual lack of one, since glibc is very slow to compare empty strings on some processors.
    suffix: Option<String>,
    width: usize,
    first: u64,
    last: u64,
}

impl Run {
    fn of(name: &str) -> Self {
        let end = name.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
        let start = name[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let (prefix, suffix, width, first) = match digits(&name[start..end]).filter(|_| end - start <= MAX_DIGITS) {
            Some(number) => (&name[..start], &name[end..], end - start, number),
            None => (name, "", 0, 0),
        };
        Self { prefix: prefix.into(), suffix: (!suffix.is_empty()).then(|| suffix.into()), width, first, last: first }
    }

    fn family(&self) -> (&str, Option<&str>, usize) {
        (&self.prefix, self.suffix.as_deref(), self.width)
    }

    fn suffix(&self) -> &str {
        self.suffix.as_deref().unwrap_or_default()
    }

    fn number(&self, number: u64) -> String {
        if self.width == 0 { String::new() } else { format!("{number:0width$}", width = self.width) }
    }

    fn name(&self, number: u64) -> String {
        format!("{}{}{}", self.prefix, self.number(number), self.suffix())
    }
}

impl HostList {
    /// The most names that one list may hold.
    pub const MAX_HOSTS: u64 = 1_000_000;

    fn from_runs(mut runs: Vec<Run>) -> Self {
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let joins = next.family() == kept.family() && next.first <= kept.last + 1;
            if joins {
                kept.last = kept.last.max(next.last);
            }
            joins
        });
        Self { runs }
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.runs.iter().map(|run| (run.last - run.first + 1) as usize).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Whether `name` is one of them.
    pub fn contains(&self, name: &str) -> bool {
        self.overlapping(&Run::of(name)).next().is_some()
    }

    /// The names, in order.
    pub fn iter(&self) -> impl Iterator<Item = String> {
        self.runs.iter().flat_map(|run| (run.first..=run.last).map(|number| run.name(number)))
    }

    /// Each unbroken range, as a key that sorts like its first name, and its length.
    pub(crate) fn stretches(&self) -> impl Iterator<Item = (impl Ord + Copy, u64)> {
        self.runs.iter().map(|run| ((run.family(), run.first), run.last - run.first + 1))
    }

    /// The names that are in both lists.
    pub fn intersection(&self, other: &Self) -> Self {
        let (few, many) = if self.runs.len() <= other.runs.len() { (self, other) } else { (other, self) };
        let mut runs = Vec::new();
        for run in &few.runs {
            runs.extend(many.overlapping(run).map(|with| Run {
                first: run.first.max(with.first),
                last: run.last.min(with.last),
                ..run.clone()
            }));
        }
        Self { runs }
    }

    /// The names that are not in `other`.
    pub fn difference(&self, other: &Self) -> Self {
        let mut runs = Vec::new();
        for run in &self.runs {
            let mut first = run.first;
            for hole in other.overlapping(run) {
                if hole.first > first {
                    runs.push(Run { first, last: hole.first - 1, ..run.clone() });
                }
                first = hole.last + 1;
            }
            if first <= run.last {
                runs.push(Run { first, ..run.clone() });
            }
        }
        Self { runs }
    }

    fn overlapping<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = &'a Run> {
        let start = self.runs.partition_point(|own| (own.family(), own.last) < (run.family(), run.first));
        self.runs[start..].iter().take_while(|own| own.family() == run.family() && own.first <= run.last)
    }
}

impl<'a> FromIterator<&'a str> for HostList {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        Self::from_runs(names.into_iter().map(Run::of).collect())
    }
}

impl<'a> FromIterator<&'a HostList> for HostList {
    /// The union of the lists.
    fn from_iter<I: IntoIterator<Item = &'a HostList>>(lists: I) -> Self {
        Self::from_runs(lists.into_iter().flat_map(|list| list.runs.iter().cloned()).collect())
    }
}

/// One bracket group: the text before it, and its ranges as (first, last, least width).
type Group<'a> = (&'a str, Vec<(u64, u64, usize)>);

/// Splits one pattern into its bracket groups and the text after the last.
fn groups(pattern: &str) -> Result<(Vec<Group<'_>>, &str), &'static str> {
    let range = |text: &str| {
        let (low, high) = text.trim().split_once('-').unwrap_or((text.trim(), text.trim()));
        match (digits(low), digits(high)) {
            _ if low.len().max(high.len()) > MAX_DIGITS => Err("a number is too long"),
            (Some(first), Some(last)) if first <= last => Ok((first, last, low.len())),
            (Some(_), Some(_)) => Err("a range runs backwards"),
            _ => Err("brackets hold only numbers and ranges, such as [01-04,07]"),
        }
    };
    let (mut groups, mut rest) = (Vec::new(), pattern);
    while let Some((before, after)) = rest.split_once('[') {
        let (inside, after) = after.split_once(']').ok_or("a `[` is never closed")?;
        groups.push((before, inside.split(',').map(range).collect::<Result<_, _>>()?));
        rest = after;
    }
    let texts = || groups.iter().map(|(text, _): &Group| *text).chain([rest]);
    if texts().any(|text| text.contains(']')) {
        return Err("a `]` has no `[`");
    }
    let numbers: usize = groups.iter().filter_map(|(_, ranges)| ranges.iter().map(|range| range.2).max()).sum();
    if texts().map(str::len).sum::<usize>() + numbers > MAX_NAME {
        return Err("a name is over 255 characters long");
    }
    Ok((groups, rest))
}

fn expand(stem: &str, groups: &[Group], tail: &str, runs: &mut Vec<Run>) {
    let Some(((text, ranges), later)) = groups.split_first() else {
        return runs.push(Run::of(&format!("{stem}{tail}")));
    };
    let is_last_number = later.is_empty() && !tail.contains(|c: char| c.is_ascii_digit());
    for &(mut number, last, width) in ranges {
        while number <= last {
            let written = format!("{number:0width$}");
            expand(&format!("{stem}{text}{written}"), later, tail, runs);
            if let Some(run) = runs.last_mut().filter(|run| is_last_number && run.width > 0) {
                let end = last.min(10u64.pow(written.len() as u32) - 1);
                run.last += end - number;
                number = end;
            }
            number += 1;
        }
    }
}

impl FromStr for HostList {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text).map_err(|BadPattern { pattern, why }| {
            let shown: String = pattern.chars().take(60).collect();
            ParseError::new(format!("`{shown}` is not a host list: {why}"))
        })
    }
}

/// An item of a host list that cannot be read.
pub(crate) struct BadPattern<'a> {
    pattern: &'a str,
    pub why: &'static str,
}

impl HostList {
    pub(crate) fn read(text: &str) -> Result<Self, BadPattern<'_>> {
        let (mut runs, mut total, mut stems) = (Vec::new(), 0u64, 0);
        let mut inside = false;
        let patterns = text.split(|c: char| {
            inside = c == '[' || (inside && c != ']');
            (c == ',' || c.is_whitespace()) && !inside
        });
        for pattern in patterns.filter(|pattern| !pattern.is_empty()) {
            let refuse = |why| BadPattern { pattern, why };
            let (groups, tail) = groups(pattern).map_err(refuse)?;
            let size = |(_, ranges): &Group| ranges.iter().fold(0u64, |sum, r| sum.saturating_add(r.1 - r.0 + 1));
            total = total.saturating_add(groups.iter().map(size).fold(1, u64::saturating_mul));
            if total > Self::MAX_HOSTS {
                return Err(refuse("it names more than 1,000,000 hosts"));
            }
            let outer = groups.len().saturating_sub(usize::from(!tail.contains(|c: char| c.is_ascii_digit())));
            stems += groups[..outer].iter().map(size).product::<u64>() - 1;
            if stems > MAX_STEMS {
                return Err(refuse("the numbers before each name's last one combine in more than 100,000 ways"));
            }
            expand("", &groups, tail, &mut runs);
        }
        Ok(Self::from_runs(runs))
    }
}

impl fmt::Display for HostList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let same_text = |a: &Run, b: &Run| a.prefix == b.prefix && a.suffix == b.suffix && a.width > 0;
        // 9 and 10 differ in width, yet `9-10` covers both.
        let continues = |a: &Run, b: &Run| a.last + 1 == b.first && a.number(b.first).len() == b.width;
        let range = |runs: &[Run]| match (&runs[0], &runs[runs.len() - 1]) {
            (low, high) if low.first == high.last => low.number(low.first),
            (low, high) => format!("{}-{}", low.number(low.first), high.number(high.last)),
        };
        let pattern = |runs: &[Run]| match runs {
            [only] if only.first == only.last => only.name(only.first),
            _ => {
                let ranges: Vec<String> = runs.chunk_by(continues).map(range).collect();
                format!("{}[{}]{}", runs[0].prefix, ranges.join(","), runs[0].suffix())
            }
        };
        f.write_str(&self.runs.chunk_by(same_text).map(pattern).collect::<Vec<_>>().join(","))
    }
}

serde_as_text!(HostList, |hosts| hosts.to_string());

#[cfg(test)]
mod tests {
    use super::*;

    fn hosts(text: &str) -> HostList {
        text.parse().unwrap()
    }

    #[test]
    fn folds_what_it_reads() {
        for (text, folded, count) in [
            ("n[8-11],n12 head", "head,n[8-12]", 6),
            ("node[008-012,098-100]", "node[008-012,098-100]", 8),
            ("gpu0[1-3],gpu04,gpu4", "gpu[4,01-04]", 5),
            ("r[1-2]n[01-02]", "r1n[01-02],r2n[01-02]", 4),
            ("n[1-2]-ib0,n[1-2]-ib", "n[1-2]-ib,n1-ib0,n2-ib0", 4),
            ("", "", 0),
        ] {
            let list = hosts(text);
            assert_eq!((list.to_string().as_str(), list.len()), (folded, count));
            assert_eq!(hosts(folded), list);
            let names: Vec<String> = list.iter().collect();
            assert_eq!(names.iter().map(String::as_str).collect::<HostList>(), list);
        }
    }

    #[test]
    fn padding_is_part_of_the_name() {
        let list = hosts("n[08-12]");
        assert!(list.contains("n08") && list.contains("n12"));
        assert!(!list.contains("n8") && !list.contains("n012") && !list.contains("n13"));
    }

    #[test]
    fn set_operations() {
        let (a, b) = (hosts("n[1-20],x"), hosts("n[3-4,9-11,20-30],y"));
        assert_eq!(a.intersection(&b).to_string(), "n[3-4,9-11,20]");
        assert_eq!(a.difference(&b).to_string(), "n[1-2,5-8,12-19],x");
        assert_eq!([&a, &b].into_iter().collect::<HostList>().to_string(), "n[1-30],x,y");
    }

    #[test]
    fn refuses_bad_and_huge_lists() {
        for text in ["n[1-", "n1]", "n[3-1]", "n[a]", "n[]", "n[1-1000000000]", "a[1-9999]b[1-9999]c[1-9999]"] {
            assert!(text.parse::<HostList>().is_err(), "{text}");
        }
    }
}
