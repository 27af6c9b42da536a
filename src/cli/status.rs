//! `gresbook status`

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use base::{files, suggest};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use data::schema::ClusterFile;
use data::{ClusterData, Database};
use import::scheduler::Identity;
use import::status::{self, Part, Snapshot, State, Wishes};
use site::book::Book;

use super::import::{SLURM_TIMEOUT, Source, with_log};
use super::{Location, Outcome, output};

/// Write a snapshot of free GPUs, the queue, past waits and coming maintenance
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook status --cluster birch --out /var/www/status/birch.json")]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The JSON file to replace
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where to keep the last week between runs [default: .FILE.state, beside the snapshot]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Leave these parts out, and do not ask Slurm for them
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = part())]
    skip: Vec<Part>,
}

fn part() -> impl TypedValueParser<Value = Part> {
    let named = |name: String| Part::ALL.into_iter().find(|part| part.name() == name).ok_or("no such part");
    PossibleValuesParser::new(Part::ALL.map(Part::name)).try_map(named)
}

pub(super) fn run(Arguments { source, out, state, skip }: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    // cron mails whatever a job prints.
    let is_watched = std::io::IsTerminal::is_terminal(&std::io::stderr());
    let write = |snapshot: &Snapshot| {
        let json = serde_json::to_string(snapshot)? + "\n";
        files::replace(out, json.as_bytes()).with_context(|| format!("cannot write {}", out.display()))
    };
    ensure!(state.as_ref() != Some(out), "--state and --out name the same file");
    let snapshot = with_log(|log| {
        let name = &source.cluster;
        let database = database(location, name)?;
        let source = status::Source::open(&source.input(SLURM_TIMEOUT)?, log)?;
        let records = &source.records;
        let known = database.find(name);
        let unknown = || Identity::new(name, &ClusterFile::default());
        known.map_or_else(unknown, Identity::of).ensure_matches(records)?;
        if known.is_none() && !database.clusters.is_empty() {
            let is_meant = |cluster: &&ClusterData| Identity::of(cluster).has_all_nodes_of(records);
            if let Some(meant) = database.clusters.values().find(is_meant) {
                bail!("the book has no cluster `{name}`, and the input's nodes are those of `{}`", meant.name);
            }
            log.note(format!("the book has no cluster `{name}`, so only the partitions that Slurm hides are left out"));
        }
        let partitions = known.and_then(|cluster| cluster.facts.partitions.as_ref());
        let mut snapshot = Snapshot::take(name, records, partitions, log)?;
        let state = State::load(state.clone().or_else(|| State::path_beside(out)), name, log);
        // A stream takes one snapshot. If this write fails, so does the last, which says why.
        let meanwhile = |snapshot: &Snapshot| _ = (!files::is_stream(out)).then(|| write(snapshot));
        snapshot.complete(&source, state, &Wishes { skipped: skip, is_watched, meanwhile: &meanwhile }, log);
        Ok(snapshot)
    })?;
    write(&snapshot)?;
    if is_watched {
        output::progress(format_args!("Wrote {}", out.display()));
    }
    Ok(Outcome::Fine)
}

/// The book's database, which may hide more of the partitions of the cluster `name` than Slurm does. There need be no book.
fn database(location: &Location, name: &str) -> anyhow::Result<Database> {
    if location.book.is_none() && Book::find(&std::env::current_dir()?).is_none() {
        return Ok(Database::default());
    }
    let mut faults = Vec::new();
    let database = Database::load(&location.files()?, &mut faults);
    let cluster = database.find(name);
    let own_files = format!("data/clusters/{}.", cluster.map_or(name, |cluster| &cluster.name));
    if let Some(fault) = faults.iter().find(|fault| fault.is_error() && fault.span.path().starts_with(&own_files)) {
        bail!("{:?}: {}; until that is mended, nothing tells which partitions are hidden", fault.span, fault.message);
    }
    // A slip would publish the partitions that only the book hides.
    if cluster.is_none()
        && let Some(meant) = suggest::closest(name, database.clusters.values().flat_map(ClusterData::names))
    {
        bail!("the book has no cluster `{name}`; did you mean `{meant}`?");
    }
    Ok(database)
}
