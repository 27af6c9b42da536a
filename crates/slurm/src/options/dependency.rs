//! The value of `--dependency`. The jobs that it names are taken to exist.

use super::{
    Array,
    keywords::{after, is_one_of},
    numerals::leading,
};
use crate::{Version, behaviour::Behaviour};

const KINDS: &str = "afterok afterany afternotok after aftercorr afterburstbuffer expand";

pub(super) fn is_dependency(text: &str, version: Version) -> bool {
    let is_strict = version.has(Behaviour::WholeDependencies);
    let mut rest = text;
    // These clear what was given before.
    if matches!(text, "" | "0") {
        return true;
    } else if is_strict && text.contains(',') && text.contains('?') {
        return false;
    }
    loop {
        let Some(left) = after_item(rest) else { return false };
        match left.strip_prefix([',', '?']) {
            Some(next) => rest = next,
            None => return left.is_empty() || !is_strict && after(rest, "singleton").is_none(),
        }
    }
}

/// What follows `singleton`, a bare job, or a kind with its jobs.
fn after_item(text: &str) -> Option<&str> {
    if let Some(rest) = after(text, "singleton") {
        return Some(after_state(rest));
    }
    let Some((kind, mut jobs)) = text.split_once(':') else { return after_job(text) };
    is_one_of(kind, KINDS).then_some(())?;
    loop {
        let rest = after_job(jobs)?;
        let rest = match rest.strip_prefix('+') {
            Some(delay) => leading(delay).filter(|(minutes, _)| *minutes > 0)?.1,
            None => rest,
        };
        match after_state(rest).strip_prefix(':') {
            Some(next) => jobs = next,
            None => return Some(after_state(rest)),
        }
    }
}

/// What follows `12`, `12_3`, `12_*` or `12_[1-3]`.
fn after_job(text: &str) -> Option<&str> {
    let (_, rest) = leading(text).filter(|(id, _)| *id != 0)?;
    let rest = match rest.strip_prefix('_') {
        Some(task) if task.starts_with('[') => task.split_once(']').filter(|(list, _)| Array::parse(list).is_some())?.1,
        Some(task) => task.strip_prefix('*').or(leading(task).map(|(_, rest)| rest))?,
        None => rest,
    };
    (rest.is_empty() || rest.starts_with([',', '?', ':', '+', '('])).then_some(rest)
}

/// Slurm reads back what it prints, as in `afterok:12(unfulfilled)`.
fn after_state(text: &str) -> &str {
    text.strip_prefix('(').and_then(|state| state.split_once(')')).map_or(text, |(_, rest)| rest)
}
