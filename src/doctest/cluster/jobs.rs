//! Runs examples as real jobs, side by side. Those that are no job script run on the login node, as a reader's would.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use slurm::Cluster;

use super::queue::{self, News, Row, Watch};
use super::{Connection, budget};
use crate::book::Book;
use crate::config;
use crate::doctest::program::Program;
use crate::doctest::verdict::{self, Run};
use crate::doctest::{Case, Cause, GUARD, MAX_OUTPUT_BYTES, Outcome, Progress, Runner, Sequence, case};
use crate::files::file_name;
use crate::text::{count, shell_word};

const GUARDED: [&str; 3] = ["sbatch", "scancel", "rm"];
/// The pause between polls grows from the first to the second while nothing ends.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(10)];
/// How many polls in a row may fail, as they do while a controller restarts.
const MAX_FAILED_POLLS: usize = 5;

/// What a run may ask of the cluster.
pub struct Limits {
    /// GPU-hours in all.
    pub budget: f64,
    /// Examples in the queue at once.
    pub jobs: usize,
    /// How long one may wait there.
    pub patience: Duration,
    /// Where to make the run's folder, which the nodes must share; by default the home folder.
    pub folder: Option<String>,
}

/// Runs `sbatch`.
pub struct Jobs<'a> {
    /// The book that the examples are from.
    pub book: &'a Book,
    /// The cluster.
    pub connection: &'a Connection,
    /// What may be asked of it.
    pub limits: Limits,
}

/// A sequence with its folder, and the case of it that is under way.
struct Lane<'a> {
    sequence: &'a [Case],
    folder: String,
    step: Option<Step<'a>>,
    /// The jobs of its earlier cases.
    earlier: HashSet<String>,
    /// Since when the user's limit on queued jobs has kept its next case out.
    refused: Option<Instant>,
}

struct Step<'a> {
    case: &'a Case,
    program: Program,
    folder: String,
    watch: Watch,
    started: Instant,
}

impl Runner for Jobs<'_> {
    fn announce(&self, sequences: &[Sequence]) -> Result<String> {
        let unknown = Cluster::default();
        let rules = self.book.database.find(&self.connection.name).map_or(&unknown, |cluster| &cluster.slurm);
        let budget = self.limits.budget;
        let hours = budget::gpu_hours(sequences, rules, budget)?;
        Ok(format!("on {}, with no sandbox, asking for {hours:.2} GPU-hours of a budget of {budget}", self.connection))
    }

    fn run(&self, sequences: &[Sequence], progress: &Progress) -> Result<()> {
        let parent = shell_word(self.limits.folder.as_deref().unwrap_or_default());
        let root = self.connection.ask(&format!("make_folder {parent}")).context("cannot make the run's folder")?;
        let root = root.trim_end();
        // It is removed with all that it holds, so no stray answer may pass for it.
        ensure!(file_name(root).starts_with(".gresbook-test."), "cannot make the run's folder");
        let before = stamps(self.book);
        let ran = self.drive(root, sequences, progress);
        // A second Ctrl-C also reaches the commands that cancel, so they get further tries.
        let clear = || self.connection.ask(&format!("stop {0} && {{ rm -rf {0} || true; }}", shell_word(root)));
        let cleared = clear().or_else(|_| clear()).or_else(|_| clear());
        let changed: BTreeSet<String> =
            before.symmetric_difference(&stamps(self.book)).map(|(path, _)| path.clone()).collect();
        for path in changed {
            (progress.on_news)(&format!("warning: {path} changed during the run; unless you did that, an example did"));
        }
        cleared.with_context(|| format!("jobs that work in {root} may be left in the queue"))?;
        if progress.is_interrupted() { Ok(()) } else { ran }
    }
}

/// The book's pages, data and settings, each with the time of its last change. Whatever may ask Slurm to start a
/// process can step out of any sandbox, so here a change can only be noticed.
fn stamps(book: &Book) -> BTreeSet<(String, Option<SystemTime>)> {
    let listed = [book.routes.folder.as_str(), "data"].into_iter().flat_map(|folder| book.files.list(folder).paths);
    let stamp = |path: String| {
        let time = book.files.root().join(&path).metadata().and_then(|file| file.modified()).ok();
        (path, time)
    };
    listed.chain([config::FILE.to_owned()]).map(stamp).collect()
}

impl Jobs<'_> {
    fn drive(&self, root: &str, sequences: &[Sequence], progress: &Progress) -> Result<()> {
        let lane = |(number, sequence)| Lane {
            sequence,
            folder: format!("{root}/{number}"),
            step: None,
            earlier: HashSet::new(),
            refused: None,
        };
        let mut lanes: Vec<Lane> = sequences.iter().map(Vec::as_slice).enumerate().map(lane).collect();
        let (mut pause, mut failed_polls, mut last_state) = (PAUSES[0], 0, String::new());
        loop {
            let mut busy = lanes.iter().filter(|lane| lane.step.is_some()).count();
            for lane in lanes.iter_mut().filter(|lane| lane.step.is_none()) {
                if busy < self.limits.jobs {
                    self.start(lane, progress)?;
                    busy += usize::from(lane.step.is_some() || lane.refused.is_some());
                }
            }
            lanes.retain(|lane| lane.sequence.iter().any(|case| case.outcome.get().is_none()));
            let wake = Instant::now() + pause;
            while !lanes.is_empty() && !progress.is_interrupted() && Instant::now() < wake {
                std::thread::sleep(Duration::from_millis(50));
            }
            if lanes.is_empty() || progress.is_interrupted() {
                return Ok(());
            }
            pause = (pause + pause / 5).min(PAUSES[1]);
            let said = self.connection.ask(&format!("poll {} {MAX_OUTPUT_BYTES}", shell_word(root)));
            failed_polls = if said.is_ok() { 0 } else { failed_polls + 1 };
            if (1..MAX_FAILED_POLLS).contains(&failed_polls) {
                continue;
            }
            let said = said?;
            let rows: Vec<Row> = said.lines().filter_map(Row::read).collect();
            for lane in &mut lanes {
                if self.follow(lane, &rows, progress)? {
                    pause = PAUSES[0];
                }
            }
            let steps = || lanes.iter().filter_map(|lane| lane.step.as_ref());
            let pending = steps().filter(|step| step.watch.waiting.is_some()).count();
            let running = count(steps().count() - pending, "example");
            let state = format!("Waiting: {running} running, {pending} pending");
            if steps().next().is_some() && state != last_state {
                (progress.on_news)(&state);
                last_state = state;
            }
        }
    }

    /// Hands a lane's next case to the cluster.
    fn start<'a>(&self, lane: &mut Lane<'a>, progress: &Progress) -> Result<()> {
        while let Some((case, program)) = progress.next(lane.sequence) {
            let mut components = case.submissions.iter().flat_map(|own| &own.request.components);
            if components
                .any(|own| own.get("clusters").is_some_and(|to| to.value.as_ref() != Some(&self.connection.name)))
            {
                progress
                    .end(case, Outcome::skipped("`--clusters` may send it where this run cannot follow or cancel it"));
                continue;
            }
            let folder = format!("{}/step-{}", lane.folder, case::position(case, lane.sequence));
            let is_job = case.batch().is_some();
            let commands = (!is_job).then(|| case.timeout.unwrap_or(self.limits.patience));
            let code = starter(case, &program, &lane.folder, &folder, commands);
            let refused = lane.refused.take();
            match self.connection.attempt(&code)? {
                Ok(said) => {
                    // A submit plug-in may print before or after the id.
                    let mut ids = said.lines().filter_map(|line| line.split(';').next()?.parse::<u32>().ok());
                    let watch = Watch::new(ids.next_back().map(|id| id.to_string()), commands);
                    ensure!(!is_job || !watch.open.is_empty(), "sbatch gave no job id, but: {said}");
                    lane.step = Some(Step { case, program, folder, watch, started: Instant::now() });
                    break;
                }
                Err(_) if progress.is_interrupted() => break,
                Err(complaint) if !["MaxSubmit", "GrpSubmit"].iter().any(|limit| complaint.contains(limit)) => {
                    progress.end(case, Outcome::failed(Cause::Rejected, format!("Slurm rejects it: {complaint}")));
                }
                Err(complaint) if refused.is_some_and(|since| since.elapsed() > self.limits.patience) => {
                    progress.end(case, queue::queued(&complaint, self.limits.patience));
                }
                Err(_) => {
                    lane.refused = refused.or(Some(Instant::now()));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Brings a lane up to date with a poll, and says whether its case has ended.
    fn follow(&self, lane: &mut Lane, rows: &[Row], progress: &Progress) -> Result<bool> {
        let Some(step) = &mut lane.step else { return Ok(false) };
        let inside = format!("{}/", lane.folder);
        let is_own = |row: &&Row| match row.is_job() {
            true => row.folder.starts_with(&inside) && !lane.earlier.contains(row.id),
            false => row.folder == step.folder,
        };
        let mut own: Vec<&Row> = rows.iter().filter(is_own).collect();
        // The queue forgets a job soon after it ends, and then only the accounts know how.
        let mut past = String::new();
        for id in step.watch.open.iter().filter(|id| own.iter().all(|row| row.id != *id)) {
            let said =
                self.connection.attempt(&format!("states {}", shell_word(id)))?.ok().filter(|said| !said.is_empty());
            let states = said.as_deref().unwrap_or(queue::FORGOTTEN).lines().filter_map(|line| line.split(' ').next());
            past.extend(states.map(|state| format!("{id}|{state}||\n")));
        }
        let past: Vec<Row> = past.lines().filter_map(Row::read).collect();
        own.extend(&past);
        let trouble = match step.watch.update(&own, step.case.timeout, self.limits.patience) {
            News::Busy => return Ok(false),
            News::Ended(trouble) => trouble,
            News::Stop(trouble) => {
                self.connection.ask(&format!("stop {}", shell_word(&lane.folder)))?;
                Some(trouble)
            }
        };
        let output = self.connection.ask(&format!("collect {} {}", shell_word(&step.folder), MAX_OUTPUT_BYTES + 1))?;
        let trouble = if output.len() > MAX_OUTPUT_BYTES { Some(Outcome::flooded()) } else { trouble };
        let outcome = verdict::judge(&step.program, Run { output, step: &step.folder, trouble });
        progress.end(step.case, Outcome { time: step.started.elapsed(), ..outcome });
        lane.earlier.extend(own.iter().map(|row| row.id.to_owned()));
        lane.step = None;
        Ok(true)
    }
}

/// The shell code that saves a case's files and starts it: as a job, or on the login node for as long as `commands`.
fn starter(case: &Case, program: &Program, lane: &str, step: &str, commands: Option<Duration>) -> String {
    let script = format!("{step}/script/{}", program.name);
    // Set in the script too, since `--export=NONE` and `bash -l` make a job's variables anew.
    let setup = format!("export HOME={0}/home PATH={0}/bin:\"$PATH\"", shell_word(lane));
    let mut files = vec![(script.clone(), program.script(&setup, commands.is_none() || case.submissions.is_empty()))];
    files.extend(GUARDED.map(|name| (format!("{lane}/bin/{name}"), GUARD.to_owned())));
    files.extend(program.files.iter().map(|file| (format!("{lane}/work/{}", file.path), file.text.clone())));
    let save = |(path, text): &(String, String)| format!("save {} {} &&\n", shell_word(path), shell_word(text));

    let (lane, step, script) = (shell_word(lane), shell_word(step), shell_word(&script));
    let start = match commands.map(|limit| limit.as_secs()) {
        None => format!("submit {lane} {step} {script}"),
        Some(limit) if program.shebang().is_some() => format!("launch {lane} {step} {limit} {script}"),
        Some(limit) => format!("launch {lane} {step} {limit} bash {script}"),
    };
    files.iter().map(save).chain([start]).collect()
}
