//! What goes into one run of a filter, apart from the job, and what comes of it.

use super::fields::{Field, Value};
use crate::{FilterLine, LuaRelease, Question};

/// Values that stand in for what nobody can know beforehand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Circumstances {
    /// Seconds since 1970.
    pub clock: i64,
    /// What `math.random()` gives.
    pub chance: f64,
    /// The variables that are set, where the database lists none. Each is `1`.
    pub variables: Vec<String>,
    /// `None` is the stated release, or else the oldest that loads the filter.
    pub lua: Option<LuaRelease>,
}

/// One run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    pub end: End,
    /// What it told the user, line by line.
    pub message: Option<String>,
    /// Where it last told them something, and where it last named an error.
    pub places: Vec<FilterLine>,
    /// The last value of each field that it set.
    pub writes: Vec<Write>,
    /// What it looked at, each once, the latest last.
    pub reads: Vec<Read>,
    /// How many instructions it took, which tells one path through the code from another.
    pub steps: u64,
}

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum End {
    #[default]
    Accepted,
    /// With the name of the error, or its number.
    Refused(String),
    /// Lua raised an error.
    Failed(String, FilterLine),
    /// It asked something that the database does not answer, so whatever it did next means nothing.
    Unanswered(Question),
    /// It cannot be loaded, or passed a limit.
    Broken(String, FilterLine),
}

/// Something that a filter looked at.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Read {
    Field(Field),
    /// One of the [`Circumstances`].
    Circumstance(Question),
}

/// A field that a filter set.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Write {
    pub field: Field,
    pub value: Value,
    pub at: FilterLine,
}
