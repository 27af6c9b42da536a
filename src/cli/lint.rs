//! `gresbook lint`

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use base::diagnostic::{self, Diagnostic, report};
use base::source::Source;
use base::suggest;
use base::text::count;
use check::{Assumption, MAX_SCRIPT_BYTES};
use data::{ClusterData, Database};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use site::config::Config;
use slurm::Verdict;

use super::{Location, Outcome, output};

/// Give Slurm's verdict on job scripts, without Slurm
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook lint job.sh --cluster birch")]
pub(super) struct Arguments {
    /// The scripts; - is standard input
    #[arg(required = true, value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
    /// The cluster to judge them for [default: the book's own, or else any that would run them]
    #[arg(long, value_name = "NAME")]
    cluster: Option<String>,
    /// The kind of user who submits them [default: any that the cluster lists]
    #[arg(long, value_name = "NAME")]
    reader: Option<String>,
    /// How to show the verdicts
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// With source lines, for people
    #[default]
    Text,
    /// One JSON object, for programs
    Json,
}

#[derive(Serialize)]
struct Linted {
    file: String,
    cluster: Option<String>,
    verdict: Verdict,
    assumptions: Vec<Assumed>,
    #[serde(serialize_with = "as_reported")]
    diagnostics: Vec<Diagnostic>,
}

/// One thing that the verdict takes on trust.
#[derive(Serialize)]
struct Assumed {
    reason: String,
    line: usize,
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let (files, mut problems) = (location.files()?, Vec::new());
    let config = Config::load(&files, &mut problems);
    let database = Database::load(&files, &mut problems);
    problems.retain(Diagnostic::is_error);
    output::diagnostics_aside(&problems);
    ensure!(problems.is_empty(), "no verdict can be trusted until the book's settings and data are mended");
    let clusters = clusters(arguments, &config, &database)?;
    if clusters.is_empty() {
        output::progress("The book describes no cluster, so only the form of each option is checked");
    }
    let lint = |path: &PathBuf| {
        let file = path.to_string_lossy().into_owned();
        let text = read(path).with_context(|| format!("cannot read `{file}`"))?;
        let judgement = check::lint(&Source::new(&file, text), &database, &clusters, arguments.reader.as_deref());
        let verdict = judgement.verdict();
        let assumed = |assumption: &Assumption| Assumed {
            reason: assumption.reason.to_string(),
            line: assumption.span.position().line,
        };
        let assumptions = judgement.distinct_assumptions().into_iter().map(assumed).collect();
        let found = judgement.diagnostics.into_iter();
        let mut diagnostics = found.filter_map(|problem| config.apply_rules(&file, problem)).collect();
        diagnostic::tidy(&mut diagnostics);
        anyhow::Ok(Linted { file, cluster: judgement.cluster, verdict, assumptions, diagnostics })
    };
    let (scripts, unread): (Vec<_>, Vec<_>) = arguments.scripts.par_iter().map(lint).partition(Result::is_ok);
    let scripts: Vec<Linted> = scripts.into_iter().flatten().collect();
    match arguments.format {
        Format::Text if scripts.is_empty() => {}
        Format::Text => output::result(scripts.par_iter().map(Linted::text).collect::<Vec<_>>().join("\n"))?,
        Format::Json => output::json(&BTreeMap::from([("scripts", &scripts)]))?,
    }
    for error in unread.iter().filter_map(|result| result.as_ref().err()) {
        output::progress(format_args!("error: {error:#}"));
    }
    ensure!(unread.is_empty(), "{} could not be judged", count(unread.len(), "script"));
    let fails =
        |script: &Linted| script.verdict != Verdict::Accepted || script.diagnostics.iter().any(Diagnostic::is_error);
    let outcome = Outcome::failed_if(scripts.iter().any(fails));
    // Freeing what other threads made takes longer than letting the process end.
    std::mem::forget(scripts);
    Ok(outcome)
}

fn clusters<'a>(
    arguments: &Arguments,
    config: &Config,
    database: &'a Database,
) -> anyhow::Result<Vec<&'a ClusterData>> {
    let unknown = |what: &str, name: &str, known: Vec<&str>| {
        let hint = suggest::hint(name, known).map(|hint| format!("; {hint}")).unwrap_or_default();
        format!("there is no {what} `{name}`{hint}")
    };
    let mut clusters: Vec<&ClusterData> = database.clusters.values().collect();
    if let Some(name) = arguments.cluster.as_ref().or(config.book.cluster.as_ref().map(|name| &name.text)) {
        let names = database.clusters.keys().map(String::as_str).collect();
        clusters = vec![database.find(name).with_context(|| unknown("cluster", name, names))?];
    }
    if let Some(other) = clusters.first().filter(|_| !clusters.iter().any(|cluster| cluster.is_slurm())) {
        bail!("`{}` does not run Slurm", other.name);
    }
    if let Some(name) = &arguments.reader {
        let names = clusters.iter().flat_map(|cluster| &cluster.slurm.readers).map(|reader| &*reader.name).collect();
        clusters.retain(|cluster| cluster.slurm.reader(name).is_some());
        ensure!(!clusters.is_empty(), unknown("reader", name, names));
    }
    Ok(clusters)
}

/// A script as `sbatch` reads it: line ends and a byte-order mark stay, and it need not be UTF-8.
fn read(path: &Path) -> anyhow::Result<String> {
    let input: Box<dyn Read> = if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::with_capacity(2048);
    input.take(MAX_SCRIPT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_SCRIPT_BYTES, "it is larger than {} MiB", MAX_SCRIPT_BYTES >> 20);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Linted {
    fn text(&self) -> String {
        let verdict = match self.verdict {
            Verdict::Accepted => "accepted",
            Verdict::NeverRuns => "queued, but never runs",
            Verdict::Rejected => "rejected",
        };
        let place = self.cluster.as_ref().map(|name| format!(" on {name}")).unwrap_or_default();
        let findings: String = self.diagnostics.iter().map(|problem| report::text(problem) + "\n\n").collect();
        let doubt = if self.assumptions.is_empty() || self.verdict != Verdict::Accepted {
            ""
        } else {
            ", as far as it was checked"
        };
        let assumed = |Assumed { reason, line }: &Assumed| format!("\n  not checked, line {line}: {reason}");
        format!(
            "{findings}{}: {verdict}{place}{doubt}{}",
            self.file,
            String::from_iter(self.assumptions.iter().map(assumed))
        )
    }
}

fn as_reported<S: Serializer>(diagnostics: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    report::json(diagnostics).serialize(serializer)
}
