//! Inside a lab: submits scripts as alice's batch jobs, one at a time to the idle cluster.
//!
//! A job is said never to run only once the controller's log shows that both schedulers have passed it over. No clock
//! decides, so a busy machine cannot change an answer.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Seek, SeekFrom},
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, Output},
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use slurm::Verdict;

use crate::recording::{Answer, JOB_FIELDS, read_scripts};

const ALICE: u32 = 2001;
const CONTROLLER_LOG: &str = "/run/lab/log/slurmctld.log";
const PAUSE: Duration = Duration::from_millis(50);
/// After this the lab is taken to be broken, and nothing is recorded.
const PATIENCE: Duration = Duration::from_secs(180);

pub(crate) fn all(scripts: &Path) -> Result<()> {
    administer("scontrol", &["setdebug", "debug"])?;
    let mut log = BufReader::new(File::open(CONTROLLER_LOG)?);
    for script in read_scripts(scripts)? {
        let script = script.script;
        println!("{}", submit(&script, &mut log).with_context(|| format!("while submitting:\n{script}"))?);
    }
    Ok(())
}

fn submit(script: &str, log: &mut BufReader<File>) -> Result<Answer> {
    fs::write("job.sh", script)?;
    log.seek(SeekFrom::End(0))?;
    let Output { status, stdout, stderr } =
        Command::new("sbatch").args(["--parsable", "job.sh"]).env("USER", "alice").uid(ALICE).gid(ALICE).output()?;
    if !status.success() {
        let detail = brief(&String::from_utf8_lossy(&stderr));
        ensure!(!detail.contains("Socket timed out"), "the controller did not answer");
        // A refused heterogeneous job can leave a component behind.
        if script.contains("hetjob") {
            clear()?;
        }
        return Ok(Answer { verdict: Verdict::Rejected, detail });
    }
    let job: u32 = String::from_utf8(stdout)?.trim().parse().context("sbatch gave no job")?;
    let has_started = watch_schedulers(log, job)?;
    // A scheduler holds its lock to the end of its pass, so this shows the result.
    let records = administer("scontrol", &["--oneliner", "show", "job", &job.to_string()])?;
    let field = |record, name| field(record, name).unwrap_or("-");
    let answer = match records.lines().find(|record| field(record, "NodeList") != "-") {
        // When one component of a heterogeneous job fails to start, Slurm requeues those that did.
        _ if records.lines().any(|record| field(record, "HetJobId") != "-" && field(record, "NodeList") == "-")
            && has_started =>
        {
            Answer { verdict: Verdict::NeverRuns, detail: "Requeued".into() }
        }
        None if !has_started => Answer { verdict: Verdict::NeverRuns, detail: field(&records, "Reason").into() },
        placed => {
            let record = placed.unwrap_or(&records);
            let value = |name| if name == "TRES" { allocated(record) } else { field(record, name).into() };
            Answer { verdict: Verdict::Accepted, detail: JOB_FIELDS.map(value).join(" ") }
        }
    };
    clear()?;
    Ok(answer)
}

fn clear() -> Result<()> {
    administer("scancel", &["--user=alice"])?;
    wait_until("the nodes to be idle", || {
        Ok(administer("sinfo", &["-aNho", "%t"])?.lines().all(|state| ["idle", "plnd"].contains(&state)))
    })
}

/// Whether the job starts. It has not if the main scheduler has begun two passes since it came, and backfill one.
/// Backfill skips its turn when nothing has changed, so several more passes stand in for it.
fn watch_schedulers(log: &mut BufReader<File>, job: u32) -> Result<bool> {
    let (mut line, mut is_queued, mut has_started, mut passes, mut backfills) = (String::new(), false, false, 0, 0);
    let id = format!("JobId={job}");
    wait_until("the schedulers", || {
        while log.read_line(&mut line)? > 0 && line.ends_with('\n') {
            let is_job = line.split([' ', '_', '+', '\n']).any(|word| word == id);
            is_queued |= is_job;
            has_started |= is_job && (line.contains("sched: Allocate ") || line.contains("_start_job: Started "));
            passes += u32::from(is_queued && line.contains("Running job scheduler"));
            backfills += u32::from(is_queued && line.contains("_attempt_backfill: beginning"));
            line.clear();
        }
        Ok(has_started || passes >= if backfills > 0 { 2 } else { 6 })
    })?;
    Ok(has_started)
}

fn wait_until(what: &str, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    loop {
        sleep(PAUSE.max(start.elapsed() / 10));
        if is_done()? {
            return Ok(());
        }
        ensure!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
    }
}

fn administer(program: &str, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program).args(arguments).output()?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn field<'a>(record: &'a str, name: &str) -> Option<&'a str> {
    let value = record.split_whitespace().find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    value.filter(|value| !["", "(null)"].contains(value))
}

/// The job's resources, under either of their names, less those that follow from the others.
fn allocated(record: &str) -> String {
    let all = field(record, "AllocTRES").or(field(record, "TRES")).unwrap_or("-");
    let kept = all.split(',').filter(|amount| !amount.starts_with("billing=") && !amount.starts_with("gres/gpu:"));
    kept.collect::<Vec<_>>().join(",")
}

/// sbatch's errors on one line, without the words that most of them share.
fn brief(errors: &str) -> String {
    let shared = ["sbatch: ", "error: ", "Batch job submission failed: "];
    let unique = |line| shared.iter().fold(line, |line: &str, words| line.trim_start_matches(words));
    let lines = errors.lines().map(unique).filter(|line| !line.starts_with("Job violates accounting/QOS policy"));
    lines.collect::<Vec<_>>().join("; ").replace('\r', "")
}
