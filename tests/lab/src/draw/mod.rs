//! Clusters and scripts, drawn from seeds.

mod awkward;
mod centre;
mod config;
mod dice;
mod everyday;
mod odd;
mod options;
mod spelling;

use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use slurm::Cluster;

use crate::recording::Script;

type DrawCluster = fn(u64) -> Cluster;

/// The kinds of cluster, by the names that their folders start with.
pub(crate) const CLUSTERS: [(&str, DrawCluster); 2] = [("centre", centre::cluster), ("odd", odd::cluster)];

const EVERYDAY_PERCENT: u32 = 70;

fn kind_and_seed(folder: &Path) -> Option<(DrawCluster, u64)> {
    let (kind, seed) = folder.file_name()?.to_str()?.split_once('-')?;
    Some((CLUSTERS.into_iter().find(|(name, _)| *name == kind)?.1, seed.parse().ok()?))
}

pub(crate) fn seed_of(folder: &Path) -> Option<u64> {
    kind_and_seed(folder).map(|(_, seed)| seed)
}

/// Writes the cluster that a folder's name stands for.
pub(crate) fn cluster(folder: &Path) -> Result<()> {
    let (draw, seed) = kind_and_seed(folder)
        .with_context(|| format!("{} does not exist, and is not named centre-SEED or odd-SEED", folder.display()))?;
    config::write(&draw(seed), folder)
}

pub(crate) fn scripts(cluster: &Cluster, seed: u64, count: usize) -> Vec<Script> {
    let rng = &mut Rng::with_seed(seed);
    let draw = |_| match dice::chance(rng, EVERYDAY_PERCENT) {
        true => {
            let options = everyday::options(rng, cluster);
            script(&spelling::vary(rng, &options))
        }
        false => script(&awkward::options(rng, cluster)),
    };
    (0..count).map(draw).collect()
}

/// A script with a directive for each option. One that starts with `#` is a whole line already.
pub(crate) fn script(options: &[String]) -> Script {
    let line = |option: &String| format!("{}{option}\n", if option.starts_with('#') { "" } else { "#SBATCH " });
    Script { script: format!("#!/bin/sh\n{}true\n", options.iter().map(line).collect::<String>()) }
}

#[cfg(test)]
mod tests {
    use slurm::{Mode, Request, admit};

    use super::*;

    #[test]
    fn drawn_scripts_reach_every_verdict() {
        for (kind, draw) in CLUSTERS {
            let mut verdicts = [0; 3];
            for seed in 1..=6 {
                let cluster = draw(seed);
                for script in scripts(&cluster, seed, 100) {
                    let request = Request::from_script(&script.script, &cluster, Mode::default());
                    verdicts[admit(&cluster, None, &request).verdict as usize] += 1;
                }
            }
            assert!(verdicts.iter().all(|count| *count > 10), "{kind}: {verdicts:?}");
        }
    }
}
