//! Slurm's release numbers.

use std::{fmt, str::FromStr};

use crate::text::{ParseError, digits, serde_as_text};

/// A major release such as 24.11. Behaviour changes only between these, so the patch level is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The year, without its century.
    pub year: u8,
    /// The month.
    pub month: u8,
}

impl Version {
    /// The newest release that is modelled, and the one assumed when a cluster's is unknown.
    pub const NEWEST: Self = Self::new(26, 5);

    /// The release of that year and month.
    pub const fn new(year: u8, month: u8) -> Self {
        Self { year, month }
    }

    /// Whether it is one of the later releases, in which a step has its job's `--cpus-per-task` again.
    pub fn steps_inherit_cpus(self) -> bool {
        self >= Self::new(23, 11)
    }
}

impl FromStr for Version {
    type Err = ParseError;

    /// Reads `24.11`, `24.11.5` and `23.02.7-1`.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parts = text.trim().split(['.', '-']).map(|part| u8::try_from(digits(part)?).ok());
        match (parts.next().flatten(), parts.next().flatten()) {
            (Some(year), Some(month)) => Ok(Self { year, month }),
            _ => {
                Err(ParseError::new(format!("`{text}` is not a Slurm version"))
                    .help("write it like `24.11` or `24.11.5`"))
            }
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.year, self.month)
    }
}

serde_as_text!(Version, |version| version.to_string());
