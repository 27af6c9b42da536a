//! File systems: where users keep their files, how many, and for how long.

use std::fmt;
use std::str::FromStr;

use base::read_as_text;
use serde::{Serialize, Serializer};
use slurm::{Count, Duration, ParseError, Size};

use super::{section, words};

section! {
    /// A place for users' files.
    pub struct Filesystem {
        /// Its name as readers see it. The default is its key.
        title: String,
        /// What it is for.
        description: String,
        /// Other names by which pages call it.
        aliases: Vec<String>,
        /// Where a user's files are, such as `/scratch/$USER`.
        path: String,
        /// The environment variable that holds that path, such as `SCRATCH`.
        variable: Variable,
        /// What it is built on, such as `Lustre` or `local NVMe`.
        technology: String,
        /// The size of the whole file system.
        capacity: Size,
        /// The most space that may be used.
        quota: Size,
        /// The most files, or inodes, that may be kept.
        max_files: Count,
        /// Whom `quota` and `max_files` are counted for.
        quota_per: QuotaHolder,
        /// The age at which a file is deleted.
        purge_after: Retention,
        /// What that age is counted from.
        purge_by: FileAge,
        /// Whether it is backed up.
        backup: bool,
        /// Whether users can restore files from snapshots.
        snapshots: bool,
    }
}

impl Filesystem {
    /// The quota exactly, in the largest unit that allows that: `2.5 TiB`, and not `2560 GiB`.
    pub fn quota_text(&self) -> Option<String> {
        let (quota, rounded) = self.quota.map(|quota| (quota, quota.rounded()))?;
        Some(if rounded.parse() == Ok(quota) { rounded } else { quota.to_string() })
    }
}

read_as_text! {
    Variable: "the name of a variable such as `SCRATCH`",
    Retention: "an age such as `30 days`, or `never`",
}

/// Whom a quota is counted for.
#[allow(missing_docs, reason = "each is its own word")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum QuotaHolder {
    User,
    Group,
    Project,
    Job,
}

words!(QuotaHolder { User = "user", Group = "group", Project = "project", Job = "job" });

/// What a file's age is counted from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileAge {
    /// When it was last read or written.
    Access,
    /// When it was last written.
    Modification,
    /// When it was made.
    Creation,
}

words!(FileAge { Access = "access", Modification = "modification", Creation = "creation" });

/// The name of an environment variable, without its `$`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Variable(String);

impl Variable {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Variable {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let name = text.strip_prefix('$').unwrap_or(text);
        let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
        if starts_well && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Ok(Self(name.to_owned()));
        }
        Err(ParseError::new(format!("`{text}` is not the name of a variable"))
            .help("write one name, such as `SCRATCH`; a folder goes under `path`"))
    }
}

/// How long files are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retention {
    /// Until they are this old. It is [`Duration::UNLIMITED`] where nothing is purged.
    Age(Duration),
    /// Until the job that wrote them ends.
    Job,
}

impl Retention {
    /// The age at which files go, where their age decides it.
    pub fn age(self) -> Option<Duration> {
        match self {
            Self::Age(age) => Some(age),
            Self::Job => None,
        }
    }
}

impl FromStr for Retention {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let age = match text.trim().to_ascii_lowercase().as_str() {
            "never" => Some(Duration::UNLIMITED),
            "job" | "the job" => return Ok(Self::Job),
            // Slurm would read `30` as minutes, which no purge means.
            text => text.parse().ok().filter(|_| text.contains(char::is_alphabetic)),
        };
        age.map(Self::Age).ok_or_else(|| {
            ParseError::new(format!("`{text}` is not an age"))
                .help("write it in hours, days or weeks, like `30 days`; or `never`, or `job` for the end of each job")
        })
    }
}

impl fmt::Display for Retention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Age(Duration::UNLIMITED) => f.write_str("never"),
            Self::Age(age) => age.fmt(f),
            Self::Job => f.write_str("the job"),
        }
    }
}

impl Serialize for Retention {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
