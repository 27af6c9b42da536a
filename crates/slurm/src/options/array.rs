//! The indices of a job array.

use serde::Serialize;

use crate::text::digits;

/// No cluster allows an index above this.
const HIGHEST_INDEX: u64 = 4_000_000;
/// The longest value that Slurm takes.
const LONGEST: usize = 4096;

/// What `--array` asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Array {
    /// First, last and step.
    ranges: Vec<(u64, u64, u64)>,
    /// How many may run at once: the number after `%`.
    pub throttle: Option<u64>,
}

impl Array {
    /// Reads `0-15:3,20%4`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let range = |item: &str| {
            let item = item.split('%').next()?.trim_start_matches('[').replace(']', "");
            let Some((first, rest)) = item.split_once('-') else {
                return digits(&item).map(|only| (only, only, 1));
            };
            let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
            Some((digits(first)?, digits(last)?, digits(step)?))
                .filter(|(first, last, step)| first <= last && *step > 0)
        };
        let ranges: Vec<_> = text.split(',').filter(|item| !item.is_empty()).map(range).collect::<Option<_>>()?;
        let array = Self { ranges, throttle: text.split_once('%').and_then(|(_, throttle)| digits(throttle)) };
        let listed =
            array.ranges.iter().fold(0u64, |sum, (first, last, step)| sum.saturating_add((last - first) / step));
        (!array.ranges.is_empty() && text.len() <= LONGEST && array.last().max(listed) <= HIGHEST_INDEX)
            .then_some(array)
    }

    /// The highest index that is written, which a step may pass over.
    pub fn last(&self) -> u64 {
        self.ranges.iter().map(|(_, last, _)| *last).max().unwrap_or(0)
    }

    /// The indices in order, each once.
    pub fn indices(&self) -> impl Iterator<Item = u64> + use<> {
        let mut chosen = vec![false; self.last() as usize + 1];
        for &(first, last, step) in &self.ranges {
            for index in (first..=last).step_by(step.min(HIGHEST_INDEX + 1) as usize) {
                chosen[index as usize] = true;
            }
        }
        (0..).zip(chosen).filter_map(|(index, chosen)| chosen.then_some(index))
    }

    /// The index of its job of this number, counted from 1.
    pub(crate) fn index_of_job(&self, number: u64) -> Option<u64> {
        self.indices().nth(usize::try_from(number.checked_sub(1)?).ok()?)
    }

    /// The value of `--array` for its indices up to `highest`, if there are any.
    pub(crate) fn up_to(&self, highest: u64) -> Option<String> {
        let kept = self.ranges.iter().filter(|(first, ..)| *first <= highest);
        let ranges = Vec::from_iter(kept.map(|&(first, last, step)| match (last.min(highest), step) {
            (last, _) if last == first => first.to_string(),
            (last, 1) => format!("{first}-{last}"),
            (last, step) => format!("{first}-{last}:{step}"),
        }));
        let throttle = self.throttle.map(|most| format!("%{most}")).unwrap_or_default();
        (!ranges.is_empty()).then(|| ranges.join(",") + &throttle)
    }

    /// How many jobs it makes.
    pub fn jobs(&self) -> u64 {
        match self.ranges[..] {
            [(first, last, step)] => (last - first) / step + 1,
            _ => self.indices().count() as u64,
        }
    }
}
