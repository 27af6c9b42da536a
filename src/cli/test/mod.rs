//! `gresbook test`

mod arguments;

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base::diagnostic::{self, Diagnostic};
use base::files;
use base::text::count;
use gresbook::doctest::cluster::{Connection, DryRun, Jobs, Limits};
use gresbook::doctest::local::{Isolation, Local, stand_in};
use gresbook::doctest::report::{self, Totals};
use gresbook::doctest::{self, Case, Progress, Runner, Selection, Sequence};
use serde_json::json;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use site::book::Book;
use site::record::Answer;
use site::render::Purpose;
use site::{Site, record};

pub(super) use self::arguments::Arguments;
use self::arguments::{Format, Place, Sandbox};
use super::{Location, Outcome, output};

/// Errors that can hide an example or change it. One's own faults are its test's, and links do not matter.
const GRAVE: [&str; 4] = ["config/*", "data/*", "template/*", "markup/*"];
const DEFAULT_BUDGET: f64 = 10.0;
const DEFAULT_QUEUED_JOBS: usize = 8;
const DEFAULT_PATIENCE: Duration = Duration::from_secs(30 * 60);

/// What `gresbook test` runs inside its examples
#[derive(clap::Args)]
pub(super) struct StandIn {
    name: String,
    #[arg(last = true)]
    words: Vec<String>,
}

pub(super) fn stand_in(StandIn { name, words }: &StandIn) -> Result<Outcome> {
    stand_in::run(name, words).map(Outcome::Status)
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> Result<Outcome> {
    let Arguments { runner: place, cluster: options, .. } = arguments;
    ensure!(
        *place != Place::Local || !options.record,
        "only a real cluster is recorded: add `--runner dry-run` or `--runner slurm`"
    );
    ensure!(
        *place != Place::Local || (options.via.is_none() && options.cluster.is_none()),
        "--via and --cluster reach a cluster: add `--runner dry-run` or `--runner slurm`"
    );
    let site = Site::build(Arc::new(Book::load(location.files()?)), Purpose::Check);
    let is_grave = |problem: &&Diagnostic| problem.is_error() && GRAVE.iter().any(|own| problem.rule.is_named_by(own));
    let faults: Vec<Diagnostic> = site.diagnostics.iter().filter(is_grave).cloned().collect();
    if !faults.is_empty() {
        return refuse(&faults, arguments.format);
    }

    let connection =
        if *place == Place::Local || arguments.list { None } else { Some(connect(arguments, &site.book)?) };
    let mut sequences = select(arguments, &site, connection.as_ref())?;
    let (mut isolation, mut ran) = (None, Ok(()));
    let interrupt = Arc::new(AtomicBool::new(false));
    if !arguments.list && !sequences.is_empty() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register(signal, Arc::clone(&interrupt))?;
        }
        let runner = runner(arguments, &site.book, connection.as_ref())?;
        isolation = runner.isolation();
        let total = count(sequences.iter().flatten().count(), "example");
        output::progress(format_args!("Testing {total} {}", runner.announce(&sequences)?));
        // What has passed is still shown and recorded if the run breaks off.
        ran = execute(&*runner, &sequences, &interrupt);
    }
    if arguments.bless {
        let updated = doctest::bless(&mut Vec::from_iter(sequences.iter_mut().flatten()), &site.book.files)?;
        output::progress(format_args!("Updated the output of {}", count(updated, "example")));
    }
    let cases: Vec<&Case> = sequences.iter().flatten().collect();
    // The results come first, so that a long run is not lost to a file that cannot be written.
    show(arguments, &cases, isolation)?;
    if options.record
        && let Some(connection) = &connection
    {
        doctest::record(place.attempt(), &site, &cases, &connection.name, &connection.today)?;
        output::progress(format_args!("Wrote {}", record::FILE));
    }
    if let Some(path) = &arguments.junit {
        let xml = report::junit(&cases, &place.name());
        files::replace(path, xml.as_bytes()).with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    ran?;
    ensure!(!interrupt.load(Ordering::Relaxed), "interrupted; all that this run started has been stopped");
    Ok(Outcome::failed_if(Totals::of(&cases).failed > 0))
}

fn refuse(faults: &[Diagnostic], format: Format) -> Result<Outcome> {
    match format {
        Format::Text => output::diagnostics(faults)?,
        Format::Json => {
            let diagnostics = diagnostic::report::json(faults);
            output::json(&json!({"tests": [], "diagnostics": diagnostics}))?;
        }
    }
    output::progress(format_args!("No example was run, since the book has {}", count(faults.len(), "error")));
    Ok(Outcome::FoundErrors)
}

fn connect(arguments: &Arguments, book: &Book) -> Result<Connection> {
    let options = &arguments.cluster;
    let connection = Connection::open(book, options.via.as_deref(), arguments.env.clone(), options.cluster.as_deref())?;
    if let (true, Some(own), name) = (options.record, &connection.other_name, &connection.name) {
        bail!("this cluster calls itself `{own}`; to record runs under the name `{name}`, add `--cluster {name}`");
    }
    Ok(connection)
}

fn select(arguments: &Arguments, site: &Site, connection: Option<&Connection>) -> Result<Vec<Sequence>> {
    let mut values = site.book.config.test.values.clone().unwrap_or_default();
    values.extend(arguments.set.iter().cloned());
    if let Some((name, _)) = values.iter().find(|(_, value)| value.contains(char::is_control)) {
        bail!("the value for `{name}` must be one line of text");
    }
    let selection = Selection {
        filter: arguments.filter.as_deref(),
        attempt: arguments.runner.attempt(),
        cluster: connection.map(|connection| connection.name.as_str()),
        values,
        timeout: arguments.timeout.map(|limit| limit.0),
    };
    let mut sequences = doctest::collect(site, &selection);
    match selection.filter {
        _ if !sequences.is_empty() => {}
        Some(filter) => bail!("no example matches `{filter}`; `--list` names them all"),
        None if arguments.runner == Place::DryRun => output::progress("No example is a whole request to Slurm"),
        None => output::progress("No example is marked `test`, as in ```bash test"),
    }
    if arguments.stale {
        let is_settled = |case: &Case| {
            let run = case.fingerprint.as_ref().and_then(|own| site.book.record.run_of(selection.attempt, own));
            run.is_some_and(|run| (run.answer == Some(Answer::Rejected)) == case.example.is_counter_example())
        };
        sequences.retain(|sequence| !sequence.iter().all(is_settled));
    }
    Ok(sequences)
}

fn runner<'a>(
    arguments: &Arguments,
    book: &'a Book,
    connection: Option<&'a Connection>,
) -> Result<Box<dyn Runner + 'a>> {
    let (options, settings) = (&arguments.cluster, &book.config.test);
    Ok(match connection {
        Some(connection) if arguments.runner == Place::DryRun => Box::new(DryRun(connection)),
        Some(connection) => {
            let limits = Limits {
                budget: options.budget.or(settings.budget).unwrap_or(DEFAULT_BUDGET),
                jobs: arguments.jobs.map_or(DEFAULT_QUEUED_JOBS, NonZero::get),
                patience: options.queue_timeout.or(settings.queue_timeout).map_or(DEFAULT_PATIENCE, |limit| limit.0),
                folder: options.folder.clone(),
                sandbox: !arguments.no_sandbox,
            };
            Box::new(Jobs { book, connection, limits })
        }
        None => {
            let choices: &[Isolation] = match (arguments.sandbox, arguments.no_sandbox) {
                (Some(Sandbox::Bubblewrap), _) => &[Isolation::Bubblewrap],
                (Some(Sandbox::Landlock), _) => &[Isolation::Landlock],
                (None, true) => &[Isolation::None],
                (None, false) => &[Isolation::Bubblewrap, Isolation::Landlock],
            };
            let jobs = arguments.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
            Box::new(Local::new(book, choices, &arguments.env, jobs)?)
        }
    })
}

/// Runs the sequences, with a line of progress for each case.
fn execute(runner: &dyn Runner, sequences: &[Sequence], interrupt: &AtomicBool) -> Result<()> {
    let (total, ended) = (sequences.iter().flatten().count(), AtomicUsize::new(0));
    let on_end = |case: &Case, outcome: &doctest::Outcome| {
        let (number, width) = (ended.fetch_add(1, Ordering::Relaxed) + 1, total.to_string().len());
        output::progress(format_args!("[{number:width$}/{total}] {}", report::line(case, outcome)));
    };
    let ran = runner.run(sequences, &Progress { interrupt, on_end: &on_end, on_news: &|news| output::progress(news) });
    for case in sequences.iter().flatten() {
        case.outcome.get_or_init(|| doctest::Outcome::skipped("the run was interrupted"));
    }
    ran
}

fn show(arguments: &Arguments, cases: &[&Case], isolation: Option<Isolation>) -> Result<()> {
    match arguments.format {
        Format::Json => {
            let tests = Vec::from_iter(cases.iter().map(|case| report::json(case, &arguments.runner.name())));
            output::json(&json!({"tests": tests, "sandbox": isolation, "summary": Totals::of(cases)}))
        }
        Format::Text if arguments.list => cases.iter().try_for_each(|case| output::result(&case.name)),
        Format::Text => output::result(report::text(cases)),
    }
}
