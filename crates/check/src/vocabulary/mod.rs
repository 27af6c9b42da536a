//! Slurm's names beyond those of a request: the options and fields of its other commands, and its variables.

pub(crate) mod variables;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use slurm::{Takes, Version};

/// The commands that ask about jobs and nodes, or end jobs.
pub(crate) const TOOLS: &[&str] = &["sacct", "scancel", "sinfo", "squeue", "sstat"];

/// An option, a field or a variable.
pub(crate) struct Name {
    pub(crate) text: &'static str,
    pub(crate) takes: Takes,
    pub(crate) releases: RangeInclusive<Version>,
}

static LISTS: LazyLock<FxHashMap<(&str, &str), Vec<Name>>> = LazyLock::new(|| {
    let lines = include_str!("names.txt").lines().filter(|line| !line.starts_with('#'));
    let list = |line: &'static str| {
        let (title, names) = line.split_once(" =")?;
        Some((title.split_once(' ')?, names.split_ascii_whitespace().map(Name::read).collect()))
    };
    lines.filter_map(list).collect()
});

/// One list of `names.txt`, by the two words of its title.
pub(crate) fn list(owner: &'static str, kind: &'static str) -> &'static [Name] {
    LISTS.get(&(owner, kind)).map_or(&[], Vec::as_slice)
}

impl Name {
    fn read(entry: &'static str) -> Self {
        let (spelling, releases) = entry.split_once('@').unwrap_or((entry, "-"));
        let (first, last) = releases.split_once('-').unwrap_or_default();
        let release = |text: &str, open| if text.is_empty() { open } else { text.parse().unwrap_or(open) };
        let text = spelling.trim_end_matches(':');
        Self {
            text,
            takes: [Takes::Nothing, Takes::Value, Takes::OptionalValue][spelling.len() - text.len()],
            releases: release(first, Version::new(0, 0))..=release(last, Version::new(u8::MAX, 0)),
        }
    }

    /// An unknown release may be any, so it has every name.
    pub(crate) fn is_in(&self, version: Option<Version>) -> bool {
        version.is_none_or(|version| self.releases.contains(&version))
    }
}
