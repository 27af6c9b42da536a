//! Asks Slurm whether it would take each whole request, and holds that against the offline verdict. No job is queued.

use std::time::Instant;

use anyhow::Result;
use base::text::shell_word;
use check::Ruling;
use check::shell::body_start;
use site::record::Answer;
use slurm::{Command, Finding, JobOption, OptionName as Opt, UNKNOWN, Verdict};

use super::Connection;
use crate::doctest::{Case, Cause, Outcome, Progress, Runner, Sequence, Status};

/// Options for a person at a terminal, which `--test-only` has no use for.
#[rustfmt::skip]
const INTERACTIVE: &[Opt] = &[
    Opt::Pty, Opt::X11, Opt::NoShell, Opt::Bell, Opt::NoBell, Opt::KillCommand, Opt::Immediate, Opt::Wait, Opt::WaitAllNodes,
    Opt::GetUserEnv,
];

/// Runs `sbatch --test-only`.
pub struct DryRun<'a>(pub &'a Connection);

impl Runner for DryRun<'_> {
    fn announce(&self, _: &[Sequence]) -> Result<String> {
        Ok(format!("on {}, with `sbatch --test-only`", self.0))
    }

    fn run(&self, sequences: &[Sequence], progress: &Progress) -> Result<()> {
        for case in sequences.iter().flatten().take_while(|_| !progress.is_interrupted()) {
            let started = Instant::now();
            let outcome = match &case.obstacle {
                Some(obstacle) => obstacle.clone(),
                None => self.worst(case)?,
            };
            progress.end(case, Outcome { time: started.elapsed(), ..outcome });
        }
        Ok(())
    }
}

impl DryRun<'_> {
    /// The first failure of a case's requests, or else its first skip, or else its first refusal.
    fn worst(&self, case: &Case) -> Result<Outcome> {
        let whole = case.submissions.iter().filter(|submission| submission.is_whole);
        let outcomes = whole.map(|submission| self.ask(case, submission)).collect::<Result<Vec<_>>>()?;
        let rank = |outcome: &Outcome| match outcome.status {
            Status::Failed(_) => 0,
            Status::Skipped => 1,
            Status::Passed if outcome.answer == Some(Answer::Rejected) => 2,
            Status::Passed => 3,
        };
        Ok(outcomes.into_iter().min_by_key(rank).unwrap_or_default())
    }

    fn ask(&self, case: &Case, submission: &Ruling) -> Result<Outcome> {
        let (text, request) = (case.example.text.text(), &submission.request);
        let options = || check::options(request);
        let is_script = case.batch().is_some_and(|batch| std::ptr::eq(batch, submission)) && text.starts_with("#!");
        let is_sound = !request.findings.iter().any(Finding::is_error);
        let command = if is_script && !text.contains("\n#!") {
            if let Some(skip) = case.unfilled(body_start(text)) {
                return Ok(skip);
            }
            format!("printf %s {} | clean sbatch --test-only", shell_word(text))
        } else if options()
            .any(|option| option.name != Opt::Wrap && option.value.iter().any(|own| own.contains(UNKNOWN)))
        {
            return Ok(case
                .unfilled(text.len())
                .unwrap_or_else(|| Outcome::skipped("an option's value comes from the shell")));
        } else if is_sound {
            from_options(submission)
        } else {
            return Ok(case.fault.as_ref().map_or_else(
                || Outcome::skipped("its options are wrong on purpose"),
                |fault| Outcome::failed(Cause::Check, &fault.message).at(fault.span.clone()),
            ));
        };
        let account = options().rfind(|option| option.name == Opt::Account).and_then(|option| option.value.as_deref());
        let is_invented = |name: &&str| submission.jobs.iter().all(|job| job.account.as_deref() != Some(name));
        let disagreement =
            |what: String| Outcome::failed(Cause::Disagreement, format!("Slurm disagrees with the database: {what}"));
        let reply = self.0.attempt(&command)?;
        let answer = Some(if reply.is_ok() { Answer::Accepted } else { Answer::Rejected });
        let outcome = match (reply, submission.verdict, &case.fault) {
            (Ok(_), Verdict::Accepted, _) => Outcome::default(),
            (Err(complaint), Verdict::Accepted, _) => match account.filter(is_invented) {
                Some(name) if complaint.contains("Invalid account") => {
                    Outcome::skipped(format!("the account `{name}` is a placeholder: give one with `--set account=…`"))
                }
                // It may show a rule that only the site's filter knows.
                _ if case.example.is_counter_example() && case.fault.is_none() => Outcome::default(),
                _ => disagreement(format!("it says \"{complaint}\", so the database lacks a rule or is out of date")),
            },
            (Ok(_), Verdict::Rejected, fault) => {
                let why = fault.as_ref().map(|fault| format!(" ({})", fault.message)).unwrap_or_default();
                disagreement(format!("it accepts what is rejected offline{why}"))
            }
            (Ok(_), _, None) => Outcome::skipped("it would wait for ever, which `--test-only` does not show"),
            (Ok(_), _, Some(fault)) => Outcome::failed(Cause::Check, &fault.message).at(fault.span.clone()),
            (Err(_), _, None) => Outcome::default(),
            (Err(complaint), _, Some(fault)) => {
                Outcome::failed(Cause::Rejected, format!("Slurm rejects it too: {complaint}")).at(fault.span.clone())
            }
        };
        Ok(Outcome { answer, ..outcome })
    }
}

/// The same request without its program. `salloc` has no `--test-only`, so `srun` asks for it: a site's filter tells a
/// batch job from the others by its script.
fn from_options(submission: &Ruling) -> String {
    let is_wanted = |option: &&JobOption| option.name != Opt::Wrap && !INTERACTIVE.contains(&option.name);
    let word = |option: &JobOption| match &option.value {
        Some(value) => format!("--{}={}", shell_word(option.long_name()), shell_word(value)),
        None => format!("--{}", shell_word(option.long_name())),
    };
    let components = submission.request.components.iter();
    let words: Vec<String> =
        components.map(|own| own.options.iter().filter(is_wanted).map(word).collect::<Vec<_>>().join(" ")).collect();
    match submission.request.command {
        Command::Srun | Command::Salloc => format!("clean srun --test-only {} true", words.join(" : ")),
        Command::Sbatch => format!("clean sbatch --test-only {} --wrap=true", words.join(" : ")),
    }
}
