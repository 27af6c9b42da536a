//! Holds the advice for scripts that do not run against a real Slurm.

use std::path::Path;

use anyhow::{Result, ensure};
use slurm::{Admission, Cluster, Mode, Request, Verdict, admit, mend};

use crate::{
    draw,
    recording::{Script, imported},
    running::Lab,
};

const LABS: usize = 4;

pub(crate) fn check(folder: &Path, seed: u64, count: usize) -> Result<()> {
    let (lab, dumps) = (Lab::up(folder)?, tempfile::tempdir()?);
    lab.dump(dumps.path())?;
    let cluster = imported(folder, dumps.path())?;
    let refused = refused(&cluster, seed, count);
    let mut trials = Vec::new();
    for script in &refused {
        match mend(&cluster, None, script) {
            Some(mended) => trials.push((script, mended)),
            None => println!("{script}  is not mended\n"),
        }
    }
    let scripts = Vec::from_iter(trials.iter().map(|(_, mended)| Script { script: mended.clone() }));
    let mut wrong = 0;
    for ((script, mended), answer) in trials.iter().zip(lab.answers(&scripts, LABS)?) {
        if answer.verdict != Verdict::Accepted {
            wrong += 1;
            println!("{script}  became\n{mended}  Slurm: {answer}\n");
        }
    }
    let (all, mended) = (refused.len(), trials.len());
    println!("{}: {mended} of {all} scripts were mended; Slurm did not start {wrong}", folder.display());
    ensure!(mended > 0 && wrong == 0, "the advice does not hold");
    Ok(())
}

fn judge(cluster: &Cluster, script: &str) -> Admission {
    admit(cluster, None, &Request::from_script(script, cluster, Mode::default()))
}

/// Those of `count` drawn scripts that the model does not accept.
fn refused(cluster: &Cluster, seed: u64, count: usize) -> Vec<String> {
    let drawn = draw::scripts(cluster, seed, count).into_iter().map(|drawn| drawn.script);
    drawn.filter(|script| judge(cluster, script).verdict != Verdict::Accepted).collect()
}

#[cfg(test)]
mod tests {
    use slurm::Version;

    use super::*;

    #[test]
    fn drawn_scripts_are_mended_and_keep_their_gpus() {
        for (kind, draw) in draw::CLUSTERS {
            for seed in 1..=2 {
                let mut cluster = Cluster { version: Some(Version::new(22, 5)), ..draw(seed) };
                cluster.settings.best_fit = Some(true);
                let refused = refused(&cluster, seed, 60);
                assert!(refused.len() > 10, "{kind}-{seed}");
                for script in refused {
                    let mended = mend(&cluster, None, &script).unwrap_or_else(|| panic!("{kind}-{seed}: {script}"));
                    let Admission { verdict, jobs, .. } = judge(&cluster, &mended);
                    assert_eq!(verdict, Verdict::Accepted, "{kind}-{seed}: {mended}");
                    assert!(mended.ends_with("\ntrue\n"), "{mended}");
                    assert!(!script.contains("--gres=gpu") || jobs[0].gpus() > 0, "{script}became\n{mended}");
                }
            }
        }
    }
}
