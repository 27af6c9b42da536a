//! Random choices.

use fastrand::Rng;
use slurm::Size;

pub(super) fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub(super) fn chance(rng: &mut Rng, percent: u32) -> bool {
    rng.u32(..100) < percent
}

pub(super) fn maybe<T: Clone>(rng: &mut Rng, percent: u32, choices: &[T]) -> Option<T> {
    chance(rng, percent).then(|| pick(rng, choices))
}

pub(super) fn size(rng: &mut Rng, percent: u32, choices: &[u64]) -> Option<Size> {
    maybe(rng, percent, choices).map(Size::from_mib)
}

pub(super) fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).into()).collect()
}
