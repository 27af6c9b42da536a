//! Holds generated requests, and the limits that a guide states, against a real Slurm.

use std::path::Path;

use anyhow::{Result, ensure};
use slurm::{Amount, Cluster, Duration, Plan, Verdict, Wish, limits, plan};

use crate::{draw, recording::imported, running::Lab};

const LABS: usize = 4;

pub(crate) fn check(folder: &Path) -> Result<()> {
    let (lab, dumps) = (Lab::up(folder)?, tempfile::tempdir()?);
    lab.dump(dumps.path())?;
    let trials = all_trials(&imported(folder, dumps.path())?);
    let scripts: Vec<_> = trials.iter().map(|(options, _)| draw::script(options)).collect();
    let mut wrong = 0;
    for ((options, should_start), answer) in trials.iter().zip(lab.answers(&scripts, LABS)?) {
        if (answer.verdict == Verdict::Accepted) != *should_start {
            wrong += 1;
            println!("{}\n  Slurm: {answer}", options.join(" "));
        }
    }
    println!("{}: {} plans and requests past the limits; {wrong} went the wrong way", folder.display(), trials.len());
    ensure!(!trials.is_empty() && wrong == 0, "the plans do not hold");
    Ok(())
}

/// The trials of every partition and GPU type.
fn all_trials(cluster: &Cluster) -> Vec<(Vec<String>, bool)> {
    let wishes = cluster.partitions.iter().flat_map(|partition| {
        let gpus = cluster.groups_in(&partition.name).flat_map(|(_, group)| group.gpus());
        let mut kinds: Vec<Option<String>> = gpus.map(|gpus| gpus.kind.clone()).chain([None]).collect();
        kinds.sort();
        kinds.dedup();
        kinds.into_iter().map(|gpu_type| Wish { partition: Some(partition.name.clone()), gpu_type, ..Wish::default() })
    });
    wishes.flat_map(|wish| trials(cluster, &wish)).collect()
}

/// The plan's options with one of them set anew.
fn with(plan: &Plan, drop: &[&str], add: String) -> Vec<String> {
    let kept = plan.options.iter().filter(|option| !drop.iter().any(|name| option.starts_with(name)));
    kept.cloned().chain([add]).collect()
}

/// Requests for a minute more and a GPU more than the largest plan, each with whether Slurm should start it.
fn trials(cluster: &Cluster, wish: &Wish) -> Vec<(Vec<String>, bool)> {
    let Ok(allowed) = limits(cluster, None, wish) else { return Vec::new() };
    let plan =
        |wish: Wish| plan(cluster, None, &wish).unwrap_or_else(|why| panic!("{wish:?} is within limits, yet {why:?}"));
    let mut trials = vec![(plan(wish.clone()).options, true)];
    if let Some(minutes) = allowed.time.and_then(|time| time.value.minutes()) {
        let longest = plan(Wish { time: Some(Amount::Max), ..wish.clone() });
        assert_eq!(longest.job.time, Some(Duration::from_minutes(minutes)), "{wish:?}");
        trials
            .extend([(with(&longest, &["--time"], format!("--time={}", minutes + 1)), false), (longest.options, true)]);
    }
    if let Some(gpus) = allowed.gpus.map(|gpus| gpus.value).filter(|gpus| *gpus > 0) {
        let largest = plan(Wish { gpus: Some(Amount::Max), ..wish.clone() });
        assert!(largest.job.gpus() >= gpus, "{wish:?}");
        let kind = wish.gpu_type.as_ref().map(|kind| format!("{kind}:")).unwrap_or_default();
        let sizes = ["--gres", "--gpus", "--nodes", "--ntasks", "--cpus-per-task", "--mem"];
        let more =
            [with(&largest, &sizes, format!("--gpus={kind}{}", gpus + 1)), vec!["--mem=100".into(), "-c1".into()]]
                .concat();
        trials.extend([(more, false), (largest.options, true)]);
    }
    trials
}

#[cfg(test)]
mod tests {
    use slurm::{Mode, Request, Version, admit};

    use super::*;

    #[test]
    fn admission_accepts_every_plan_and_nothing_past_the_limits() {
        for seed in 1..=4 {
            for (kind, draw) in draw::CLUSTERS {
                let version = Some(if seed % 2 == 0 { Version::new(22, 5) } else { Version::NEWEST });
                let mut cluster = Cluster { version, ..draw(seed) };
                cluster.settings.best_fit = Some(true);
                let trials = all_trials(&cluster);
                assert!(!trials.is_empty(), "{kind}-{seed}");
                for (options, should_start) in trials {
                    let request = Request::from_script(&draw::script(&options).script, &cluster, Mode::default());
                    let verdict = admit(&cluster, None, &request).verdict;
                    assert_eq!(verdict == Verdict::Accepted, should_start, "{kind}-{seed}: {options:?}");
                }
            }
        }
    }
}
