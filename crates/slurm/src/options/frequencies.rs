//! The values of `--cpu-freq`, `--gpu-freq` and `--acctg-freq`.

use super::{
    keywords::after,
    numerals::{leading, leading_or_zero, whole},
};
use crate::{Version, behaviour::Behaviour, text::digits};

/// Slurm reads only this much of each governor's name.
const GOVERNORS: [&str; 6] = ["co", "perf", "pow", USER_SPACE, "onde", "sche"];
const USER_SPACE: &str = "user";
/// Likewise, each with its place in a range. `highm1` comes after `high` there, although it is slower.
const LEVELS: [(&str, i64); 5] = [("lo", 1), ("med", 2), ("him1", 4), ("highm1", 4), ("hi", 3)];

/// A governor, a frequency, or `LOWEST-HIGHEST:GOVERNOR`.
pub(super) fn is_cpu_frequency(text: &str, version: Version) -> bool {
    let is_strict = version.has(Behaviour::UserSpaceTakesOneFrequency);
    let governor = |name: &str| GOVERNORS.into_iter().find(|start| after(name, start).is_some());
    let speed = |text: &str| {
        let level = LEVELS.iter().find(|(start, _)| after(text, start).is_some());
        let number = || if is_strict { whole(text) } else { Some(leading_or_zero(text)) };
        level.map(|(_, place)| i64::from(i32::MAX) + place).or_else(number).filter(|speed| *speed > 0)
    };
    let (speeds, named) = text.split_once(':').map_or((text, None), |(speeds, name)| (speeds, Some(governor(name))));
    match (speeds.split_once('-'), named) {
        (None, None) => governor(speeds).is_some() || speed(speeds).is_some(),
        (None, Some(named)) => is_strict && named == Some(USER_SPACE) && speed(speeds).is_some(),
        (Some((lowest, highest)), named) => {
            speed(lowest).is_some_and(|lowest| speed(highest) >= Some(lowest))
                && named.is_none_or(|named| named.is_some_and(|name| !is_strict || name != USER_SPACE))
        }
    }
}

pub(super) fn is_gpu_frequency(text: &str) -> bool {
    let is_speed = |speed: &str| digits(speed).is_some() || matches!(speed, "low" | "medium" | "high" | "highm1");
    let is_sound =
        |item: &str| matches!(item, "" | "verbose") || is_speed(item.strip_prefix("memory=").unwrap_or(item));
    !text.is_empty() && text.split(',').all(is_sound)
}

/// Seconds between samples, alone or for each kind of sample.
pub(super) fn is_sampling(text: &str) -> bool {
    let is_sound = |item: &str| {
        let seconds = |kind: &str| item.split_once(kind).map(|(_, seconds)| seconds);
        let mut named = ["task=", "energy=", "network=", "filesystem="].into_iter().filter_map(seconds);
        leading(item).is_some() || named.any(|seconds| leading(seconds).is_some())
    };
    text.to_ascii_lowercase().split(',').all(|item| item.is_empty() || is_sound(item))
}
