//! The model's verdicts beside the recorded ones. This needs no Slurm.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use slurm::{Admission, Detail, Duration, Finding, Job, Mode, Request, Size, Tres, Verdict, admit};

use crate::recording::{Answer, Recording};

/// How the model did on the scripts of one release.
#[derive(Debug, Default)]
pub(crate) struct Score {
    scripts: usize,
    agreed: usize,
    /// The scripts that Slurm started, and those of them that the model refuses.
    ran: usize,
    refused: usize,
    /// The scripts that the model accepts and Slurm did not start.
    passed: usize,
    /// Of the jobs that both start.
    same_terms: usize,
    same_size: usize,
    /// The scripts whose verdict lacked a fact about the cluster.
    uninformed: usize,
    pub differences: Vec<String>,
}

impl Score {
    /// The same verdict on 99.5% of the scripts, and at most 0.1% of those that run refused.
    pub(crate) fn meets_standard(&self) -> bool {
        self.agreed * 1000 >= self.scripts * 995 && self.refused * 1000 <= self.ran
    }

    fn add(&mut self, recording: &Recording, lists_jobs: bool) -> Result<()> {
        let cluster = recording.cluster()?;
        for (at, (script, real)) in recording.cases()?.into_iter().enumerate() {
            let request = Request::from_script(&script.script, &cluster, Mode::default());
            let ours = admit(&cluster, None, &request);
            let (is_same, has_run) = (ours.verdict == real.verdict, real.verdict == Verdict::Accepted);
            let job = ours.jobs.first().filter(|_| has_run);
            let [same_terms, same_size] = [has_same_terms, has_same_size].map(|test| job.map(|job| test(job, &real)));
            self.scripts += 1;
            self.agreed += usize::from(is_same);
            self.ran += usize::from(has_run);
            self.refused += usize::from(has_run && !is_same);
            self.passed += usize::from(ours.verdict == Verdict::Accepted && !is_same);
            self.same_terms += usize::from(same_terms == Some(true));
            self.same_size += usize::from(same_size == Some(true));
            self.uninformed += usize::from(ours.gaps != request.gaps);
            if !is_same || !has_same_words(&ours, &real) || lists_jobs && [same_terms, same_size].contains(&Some(false))
            {
                let lines: Vec<&str> = script.script.lines().filter(|line| !line.is_empty()).collect();
                let (script, ours) = (lines.join(" | ").replace("#SBATCH ", ""), describe(&ours));
                self.differences.push(format!("{recording}:{}: {script}\n  Slurm: {real}\n  model: {ours}", at + 1));
            }
        }
        Ok(())
    }
}

/// The scores of all the recordings under `paths`. With `lists_jobs`, jobs that differ count among the differences.
pub(crate) fn by_release(paths: &[PathBuf], lists_jobs: bool) -> Result<BTreeMap<String, Score>> {
    let mut scores = BTreeMap::<String, Score>::new();
    for path in paths {
        for recording in Recording::find(path)? {
            scores.entry(recording.release()).or_default().add(&recording, lists_jobs)?;
        }
    }
    Ok(scores)
}

/// In Markdown, as the manual has it.
pub(crate) fn table(scores: &BTreeMap<String, Score>) -> String {
    let head = "| Release | Same verdict | Refused wrongly | Passed wrongly | Same terms | Same size |\n\
        |---|--:|--:|--:|--:|--:|\n";
    let row = |(release, score): (&String, &Score)| {
        let Score { scripts, agreed, ran, refused, passed, same_terms, same_size, .. } = score;
        // Rounded down, so that a miss never shows as the standard.
        let share = (agreed * 10_000 / scripts.max(&1)) as f64 / 100.0;
        format!(
            "| {release} | {agreed} of {scripts}, {share:.2}% | {refused} of {ran} | {passed} | {same_terms} | {same_size} |\n"
        )
    };
    head.to_owned() + &scores.iter().map(row).collect::<String>()
}

fn describe(admission: &Admission) -> String {
    let jobs = admission.jobs.iter().map(|job| {
        let sizes = sizes(job).map(|(name, amount)| format!("{name}={amount}"));
        format!("{} {}", terms(job).map(|(_, value)| value.unwrap_or_default()).join(" "), sizes.join(","))
    });
    let details: Vec<String> = jobs.chain(admission.findings.iter().map(|finding| finding.message.clone())).collect();
    format!("{} {}", admission.verdict.name(), details.join("; "))
}

fn terms(job: &Job) -> [(&'static str, Option<String>); 4] {
    let Job { partition, account, qos, time, .. } = job.clone();
    [("Partition", partition), ("Account", account), ("QOS", qos), ("TimeLimit", time.map(Duration::to_slurm))]
}

fn sizes(job: &Job) -> [(&'static str, u64); 4] {
    let memory = job.memory().and_then(Size::mib).unwrap_or(0);
    [("cpu", job.cpus()), ("mem", memory), ("node", job.nodes()), ("gres/gpu", job.gpus())]
}

/// Whether Slurm passed on the words with which the model's submit filter refuses the job.
fn has_same_words(ours: &Admission, real: &Answer) -> bool {
    let is_quoted = |finding: &&Finding| finding.detail == Detail::FilterWords;
    ours.findings.first().filter(is_quoted).is_none_or(|finding| real.detail.contains(&finding.message))
}

/// Whether the job runs where, as whom and for as long as Slurm recorded.
fn has_same_terms(job: &Job, real: &Answer) -> bool {
    let recorded = real.job();
    terms(job).iter().all(|(field, value)| recorded.get(field).copied() == value.as_deref())
}

/// Whether it gets the nodes, CPUs, memory and GPUs that Slurm recorded, which also depends on the nodes Slurm chose.
fn has_same_size(job: &Job, real: &Answer) -> bool {
    let tres: Tres = real.job().get("TRES").and_then(|tres| tres.parse().ok()).unwrap_or_default();
    // Where memory is not allocated, Slurm's figure means nothing.
    let mut counted = sizes(job).into_iter().filter(|(name, _)| *name != "mem" || job.memory().is_some());
    counted.all(|(name, amount)| tres.get(name).unwrap_or(0) == amount)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(folder: &str) -> BTreeMap<String, Score> {
        by_release(&[PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(folder)], false).unwrap()
    }

    #[test]
    fn behind_a_submit_filter_the_verdicts_and_the_filters_words_are_slurms() {
        for filter in ["cedar", "mirror"] {
            let scores = scores(&format!("filters/{filter}"));
            assert!(scores.len() >= 3);
            scores.iter().for_each(|(release, score)| assert_eq!(score.differences.join("\n\n"), "", "{release}"));
        }
        for (release, score) in scores("filters/rewriter") {
            assert!(score.agreed * 100 >= score.scripts * 99 && score.refused == 0, "{release}: {score:?}");
        }
    }

    #[test]
    fn a_verdict_on_a_feature_is_slurms_or_is_said_to_be_in_doubt() {
        let recordings = Recording::find(&PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("features")).unwrap();
        assert!(recordings.len() >= 5);
        for recording in recordings {
            let (cluster, cases) = (recording.cluster().unwrap(), recording.cases().unwrap());
            let (mut in_doubt, mut differing) = (0, 0);
            for (script, real) in &cases {
                let ours = admit(&cluster, None, &Request::from_script(&script.script, &cluster, Mode::default()));
                let [runs, ran] = [ours.verdict, real.verdict].map(|verdict| verdict == Verdict::Accepted);
                let is_in_doubt = runs && !ours.gaps.is_empty();
                assert!(runs == ran || is_in_doubt, "{recording}: {}{real}\n{ours:?}", script.script);
                in_doubt += usize::from(is_in_doubt);
                differing += usize::from(ours.verdict != real.verdict && !is_in_doubt);
            }
            let counts = format!("{recording}: of {}, {in_doubt} are in doubt and {differing} differ", cases.len());
            println!("{counts}");
            assert!(in_doubt * 12 <= cases.len() && differing * 200 <= cases.len(), "{counts}");
        }
    }

    #[test]
    fn each_release_meets_the_standard_on_drawn_clusters_as_the_manual_says() {
        for folder in ["drawn", "drawn-earlier"] {
            let scores = scores(folder);
            let table = table(&scores);
            assert!(scores.len() == 5 && scores.values().all(Score::meets_standard), "{folder}:\n{table}");
            let is_stated = include_str!("../../../docs/admission.md").contains(&table);
            assert!(is_stated, "of {folder}, the manual should say:\n{table}");
        }
    }

    #[test]
    fn every_verdict_on_the_named_clusters_is_slurms() {
        let scores = scores("clusters");
        assert!(scores.len() >= 2);
        for (release, score) in scores {
            assert_eq!(score.differences.join("\n\n"), "", "{release}");
            assert!(score.scripts >= 2100 && score.same_size * 100 >= score.ran * 98, "{release}: {score:?}");
            assert_eq!((score.same_terms, score.uninformed), (score.ran, 0), "{release}");
        }
    }
}
