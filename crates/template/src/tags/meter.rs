//! Counts the steps that a template takes, a page's or the theme's, and stops it at a limit. Tera has no limit of its own.

use base::diagnostic::Diagnostic;
use base::rules::template::TOO_LARGE;
use base::source::Span;
use tera::{Error, TeraResult, Value};

/// A large value costs a step for this many bytes or items, so that one which doubles in a loop is soon stopped.
pub(super) const SIZE_OF_STEP: usize = 32;
/// Printing or dropping a value that nests much deeper would use up the stack.
pub(crate) const MAX_DEPTH: usize = 100;

/// How much work one rendering may do, and how to explain that to an author.
#[derive(Debug)]
pub struct StepLimit {
    /// The most steps.
    pub steps: usize,
    /// What takes them, in the plural.
    pub subject: &'static str,
    /// What counts as one.
    pub counted: &'static str,
}

/// The steps of one rendering so far. Each way of charging fails once they pass the limit, which stops Tera.
#[derive(Debug, Clone, Copy)]
pub struct Meter {
    limit: &'static StepLimit,
    steps: usize,
}

impl Meter {
    /// One that has counted nothing.
    pub const fn new(limit: &'static StepLimit) -> Self {
        Self { limit, steps: 0 }
    }

    /// The steps so far.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Counts this many steps.
    pub fn charge(&mut self, steps: usize) -> TeraResult<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.has_run_out() { Err(Error::message("too many steps")) } else { Ok(()) }
    }

    /// Counts a loop over this value before it starts: one step, and one for each turn.
    pub fn charge_for_loop(&mut self, over: &Value) -> TeraResult<()> {
        self.charge(1 + length(over))
    }

    /// Counts setting a variable. A list shares its items, so one made of itself grows at no cost unless it is weighed.
    pub fn charge_for_variable(&mut self, value: &Value) -> TeraResult<()> {
        let size = value.as_str().map(str::len).or_else(|| whole_size(value, self.limit.steps));
        self.charge(size.map_or(usize::MAX, |size| 1 + size / SIZE_OF_STEP))
    }

    /// Whether the limit is what stopped Tera.
    pub fn has_run_out(&self) -> bool {
        self.steps > self.limit.steps
    }

    /// The error for having run out at this place.
    pub fn fault(&self, span: Span) -> Diagnostic {
        let StepLimit { steps, subject, counted } = self.limit;
        Diagnostic::new(&TOO_LARGE, span, format!("{subject} take more than {steps} steps"))
            .help(format!("each of these is a step: {counted}"))
    }
}

/// The bytes of a text, or the items of a list or map.
pub(super) fn length(value: &Value) -> usize {
    value.as_str().map(str::len).or(value.len()).unwrap_or(0)
}

/// The size of a value with all that it holds; `None` if that is more than `most`, or if it nests too deep.
fn whole_size(value: &Value, most: usize) -> Option<usize> {
    fn room_after(value: &Value, room: usize, depth: usize) -> Option<usize> {
        let inner = value.as_array().into_iter().flatten();
        let mut inner = inner.chain(value.as_map().into_iter().flat_map(|map| map.values()));
        let size = 1 + value.as_str().map_or(0, str::len) / SIZE_OF_STEP;
        inner.try_fold(room.checked_sub(size)?, |room, item| room_after(item, room, depth.checked_sub(1)?))
    }
    Some(most - room_after(value, most, MAX_DEPTH)?)
}
