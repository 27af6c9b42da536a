//! `gresbook import`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use base::diagnostic::Diagnostic;
use base::text::count;
use check::fact::Agreement;
use import::{Import, Input, Log, Remote, modules, scheduler};
use site::book::Book;
use site::render::Purpose;
use site::{Site, typed_facts};

use super::{Location, Outcome, output};

/// Write a cluster's facts from Slurm or its module system, or report drift
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook import slurm --cluster birch --via \"ssh login\"")]
pub(super) struct Arguments {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Write data/clusters/NAME.slurm.yaml: nodes, partitions, QOS, accounts and settings
    #[command(after_help = "Examples:\n  gresbook import slurm --cluster birch --via \"ssh login\" --user alice\n  \
        gresbook import slurm --cluster birch --from /etc/slurm/slurm.conf\n  gresbook import slurm --cluster birch --check")]
    Slurm {
        #[command(flatten)]
        job: Job,
        /// Record this user's accounts and QOS as the typical reader's [default: keep the recorded reader]
        #[arg(long, value_name = "NAME")]
        user: Option<String>,
    },
    /// Write data/clusters/NAME.modules.yaml, from Lmod or Environment Modules
    #[command(after_help = "Examples:\n  gresbook import modules --cluster birch --via \"ssh login\"\n  \
        gresbook import modules --cluster birch --from spider.json --check")]
    Modules {
        #[command(flatten)]
        job: Job,
    },
}

#[derive(clap::Args)]
struct Job {
    #[command(flatten)]
    source: Source,
    /// Write nothing; list what has changed, the examples that it breaks and the places that still state it, and exit 1 if anything has
    #[arg(long)]
    check: bool,
    /// Take what the input lacks out of the file, though nothing shows that the input is whole
    #[arg(long)]
    accept_removals: bool,
}

/// Which cluster, and how to hear from it.
#[derive(clap::Args)]
pub(super) struct Source {
    /// The cluster's name in the book
    #[arg(long, value_name = "NAME")]
    pub(super) cluster: String,
    /// Read these saved files or folders, and do not ask the cluster
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "via")]
    from: Vec<PathBuf>,
    /// Put these words before each command, as in "ssh login"
    #[arg(long, value_name = "PREFIX")]
    via: Option<String>,
    /// How long each command may take [default: 20 for Slurm, 120 for modules]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
}

/// Seconds. Slurm's commands give up on a silent controller after 10; Lmod may walk thousands of files.
pub(super) const SLURM_TIMEOUT: u32 = 20;
const MODULES_TIMEOUT: u32 = 120;

impl Source {
    pub(super) fn input(&self, default_timeout: u32) -> anyhow::Result<Input> {
        if !self.from.is_empty() {
            return Ok(Input::Saved(self.from.clone()));
        }
        let timeout = Duration::from_secs(self.timeout.unwrap_or(default_timeout).into());
        Remote::new(self.via.as_deref(), timeout).map(Input::Live)
    }
}

/// Runs `work`, and prints its notes whether or not it succeeds.
pub(super) fn with_log<T>(work: impl FnOnce(&mut Log) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let mut log = Log::default();
    let result = work(&mut log);
    for note in &log.notes {
        output::progress(format_args!("note: {note}"));
    }
    result
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let (What::Slurm { job, .. } | What::Modules { job }) = &arguments.what;
    let open = |layer| Import::open(location.files()?, &job.source.cluster, layer);
    let import = with_log(|log| match &arguments.what {
        What::Slurm { user, .. } => {
            let mut import = open("slurm")?;
            scheduler::import(&job.source.input(SLURM_TIMEOUT)?, user.as_deref(), &mut import, log).map(|()| import)
        }
        What::Modules { .. } => {
            let mut import = open("modules")?;
            modules::import(&job.source.input(MODULES_TIMEOUT)?, &mut import.facts, log).map(|()| import)
        }
    })?;
    if !job.check && !job.accept_removals {
        import.ensure_nothing_is_lost()?;
    }
    let outcome = if job.check { check(&import)? } else { write(&import)? };
    let starts_cluster = import.is_first() && !job.check && matches!(arguments.what, What::Slurm { .. });
    if starts_cluster && let Some(path) = import.write_starter()? {
        output::progress(format_args!("Started {path}, for what Slurm does not know"));
    }
    output::diagnostics_aside(&import.hand_written_faults()?);
    Ok(outcome)
}

fn write(import: &Import) -> anyhow::Result<Outcome> {
    if import.write()? {
        for line in import.drift() {
            output::result(line)?;
        }
        output::progress(format_args!("Wrote {}: {}", import.path(), import.summary()));
    } else {
        output::progress(format_args!("{} is up to date", import.path()));
    }
    Ok(Outcome::Fine)
}

fn check(import: &Import) -> anyhow::Result<Outcome> {
    let (path, drift) = (import.path(), import.drift());
    if import.is_first() {
        output::result(format_args!("{path} does not exist yet; import without --check to write it"))?;
    } else if drift.is_empty() {
        output::progress(format_args!("{path} is up to date"));
        return Ok(Outcome::Fine);
    } else {
        output::result(drift.join("\n"))?;
        let build = |book| Site::build(Arc::new(book), Purpose::Check);
        let old = build(Book::load(import.files.clone()));
        let new = build(Book::load(import.files.clone()).with_database(import.database(&mut Vec::new())?));
        let broken = breakage(&old, &new);
        if !broken.is_empty() {
            output::result(format_args!("\nWith these changes the guide has {}:\n", count(broken.len(), "new error")))?;
            output::diagnostics(&broken)?;
        }
        let outdated = typed_facts::outdated(&old, &new);
        if !outdated.is_empty() {
            output::result(format_args!(
                "\nThe guide still states what has changed, in {}:\n",
                count(outdated.len(), "place")
            ))?;
        }
        for Agreement { span, what, .. } in outdated {
            output::result(format_args!("{span:?}: {what}"))?;
        }
        let flag = if import.ensure_nothing_is_lost().is_ok() { "" } else { ", and with --accept-removals," };
        output::progress(format_args!("{path} is out of date; import without --check{flag} to update it"));
    }
    Ok(Outcome::FoundErrors)
}

/// The errors that the pages have with the new facts, and have not with the old.
fn breakage(old: &Site, new: &Site) -> Vec<Diagnostic> {
    let is_in_pages = |fault: &&Diagnostic| fault.is_error() && !fault.span.path().starts_with("data/");
    let place = |fault: &Diagnostic| (fault.rule.code, fault.span.path().to_owned(), fault.span.range());
    let before: rustc_hash::FxHashSet<_> = old.diagnostics.iter().filter(is_in_pages).map(place).collect();
    new.diagnostics.iter().filter(is_in_pages).filter(|fault| !before.contains(&place(fault))).cloned().collect()
}
