//! What a submit filter adds to a verdict, on a recording's scripts.

use std::{hint::black_box, path::PathBuf, time::Instant};

use anyhow::Result;
use slurm::{Cluster, Mode, Request, admit};

use crate::recording::{Recording, Script};

const ROUNDS: usize = 21;

/// Prints the mean time of a verdict with the filter and without, each the best of some rounds that take turns.
pub(crate) fn print(paths: &[PathBuf]) -> Result<()> {
    for path in paths {
        for recording in Recording::find(path)? {
            let scripts: Vec<Script> = recording.cases()?.into_iter().map(|(script, _)| script).collect();
            let filtered = recording.cluster()?;
            let mut plain = filtered.clone();
            plain.site.filter = None;
            let rounds = (0..ROUNDS).map(|_| [&plain, &filtered].map(|cluster| microseconds(cluster, &scripts)));
            let [without, with] = rounds.fold([f64::MAX; 2], |best, round| [0, 1].map(|at| best[at].min(round[at])));
            println!(
                "{recording}: {without:.1} µs without, {with:.1} µs with the filter, {:.1} µs more",
                with - without
            );
        }
    }
    Ok(())
}

fn microseconds(cluster: &Cluster, scripts: &[Script]) -> f64 {
    let start = Instant::now();
    for Script { script } in scripts {
        black_box(admit(cluster, None, &Request::from_script(script, cluster, Mode::default())));
    }
    start.elapsed().as_secs_f64() * 1e6 / scripts.len().max(1) as f64
}
