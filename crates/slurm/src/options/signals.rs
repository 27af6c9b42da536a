//! The values that name signals.

use super::{
    keywords::after,
    numerals::{leading, whole},
};
use crate::{Command, Version, behaviour::Behaviour};

/// With their numbers on Linux.
#[rustfmt::skip]
const NAMES: &[(&str, i64)] = &[
    ("HUP", 1), ("INT", 2), ("QUIT", 3), ("ABRT", 6), ("KILL", 9), ("USR1", 10), ("USR2", 12), ("ALRM", 14), ("TERM", 15),
    ("CONT", 18), ("STOP", 19), ("TSTP", 20), ("TTIN", 21), ("TTOU", 22), ("URG", 23), ("XCPU", 24),
];
const LATER_NAMES: &[(&str, i64)] = &[("PIPE", 13), ("CHLD", 17)];
/// Those that `srun` can be told to ignore.
pub(super) const IGNORABLE: &str = "HUP INT QUIT TERM USR1 USR2";

/// The number of a signal that is given by that, or by name.
pub(super) fn number(text: &str, version: Version) -> Option<i64> {
    if let Some((number, rest)) = leading(text) {
        return (number != 0 && rest.trim().is_empty()).then_some(number);
    }
    let name = after(text.trim(), "SIG").unwrap_or(text.trim());
    let later = if version.has(Behaviour::PipeAndChildSignals) { LATER_NAMES } else { &[] };
    NAMES.iter().chain(later).find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, number)| *number)
}

pub(super) fn are_ignorable(list: &str, version: Version) -> bool {
    let is_ignorable = |signal| IGNORABLE.split(' ').any(|name| number(name, version) == number(signal, version));
    !list.is_empty() && list.split(',').filter(|signal| !signal.is_empty()).all(is_ignorable)
}

/// Reads `[R][B]:SIGNAL[@SECONDS]`.
pub(super) fn is_warning(text: &str, command: Command, version: Version) -> bool {
    let takes_b = command == Command::Sbatch || version.has(Behaviour::BatchSignalEverywhere);
    let flags: &[&str] = if takes_b { &["R", "B", "R", ":"] } else { &["R", ":"] };
    let text = flags.iter().fold(text, |text, flag| after(text, flag).unwrap_or(text));
    let (signal, seconds) = text.split_once('@').unwrap_or((text, ""));
    number(signal, version).is_some() && whole(seconds).is_some_and(|seconds| u16::try_from(seconds).is_ok())
}

/// Whether a value of `--signal` has the `R` that lets the job run into a reservation.
pub(super) fn overlaps_reservations(text: &str) -> bool {
    after(after(text, "B").unwrap_or(text), "R").is_some()
}
