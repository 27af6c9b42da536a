//! `gresbook build`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use base::diagnostic::{self, Diagnostic};
use base::rules::config::{INVALID, NO_PAGES};
use base::text::{count, first_few};
use site::book::Book;
use site::render::Purpose;
use site::{Site, write};

use super::output::{self, Summary};
use super::{Location, Outcome, baseline, forbid_doubtful_publication};

/// Check the book, then write its site. With any error, the last site stays as it was
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook build --out /var/www/guide")]
pub(super) struct Arguments {
    /// Where to write the site [default: book/ in the book's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Publish despite the findings that this file lists, and no others [default: gresbook-baseline.json in the book's folder]
    #[arg(long, value_name = "FILE")]
    baseline: Option<Option<PathBuf>>,
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let started = Instant::now();
    let mut site = Site::build(Arc::new(Book::load(location.files()?)), Purpose::Publish);
    let known = baseline::file(arguments.baseline.as_ref().and_then(Option::as_deref), site.book.files.root());
    if arguments.baseline.is_some() {
        let excused = baseline::excuse(&known, &mut site.diagnostics)?;
        site.diagnostics.extend(excused.into_iter().filter(|problem| problem.is_error() && bars_publication(problem)));
        diagnostic::tidy(&mut site.diagnostics);
    }
    forbid_doubtful_publication(&mut site.diagnostics);
    let folder = arguments.out.clone().unwrap_or_else(|| site.book.files.root().join(site::routes::OUTPUT));
    let written = if site.has_errors() { None } else { Some(write::publish(&site, &folder)) };
    if let None | Some(Err(write::Error::Layout(_))) = written {
        site.check_layout();
    }
    output::diagnostics(&site.diagnostics)?;
    output::left_out(&site);
    let summary = Summary::of(&site);
    output::coverage(&site);
    let advice = advice(&site, arguments.baseline.is_some(), &known, &folder);
    // Freeing every page takes longer than letting the process end.
    std::mem::forget(site);
    match written {
        Some(Ok(write::Written { replaced, unlisted_pages })) => {
            let here = std::env::current_dir().unwrap_or_default();
            let shown = folder.strip_prefix(here).unwrap_or(&folder).display();
            if replaced == write::Replaced::FileByFile {
                output::progress(format_args!(
                    "{shown} cannot be swapped whole, so its files were replaced one by one"
                ));
            }
            if !unlisted_pages.is_empty() {
                output::progress(format_args!(
                    "Kept {} in {shown} that its `.gresbook` does not list as gresbook's: {}",
                    count(unlisted_pages.len(), "page"),
                    first_few(&unlisted_pages)
                ));
            }
            output::progress(format_args!("Built {shown} in {:.2} s: {summary}", started.elapsed().as_secs_f64()));
            Ok(Outcome::Fine)
        }
        Some(Err(write::Error::Other(error))) => Err(error),
        None | Some(Err(write::Error::Layout(_))) => {
            output::progress(format_args!("Nothing was written: {summary}"));
            advice.into_iter().for_each(output::progress);
            Ok(Outcome::FoundErrors)
        }
    }
}

/// Whether a fault leaves in doubt what is hidden, held back or true. No baseline excuses one in a build.
fn bars_publication(problem: &Diagnostic) -> bool {
    problem.rule.is_named_by("data/*") || [&INVALID, &NO_PAGES].contains(&problem.rule)
}

/// How a book with errors can be published all the same. One that was published without a baseline is not told.
fn advice(site: &Site, uses_baseline: bool, baseline: &Path, folder: &Path) -> Option<&'static str> {
    let is_barred = site.diagnostics.iter().any(|problem| problem.is_error() && bars_publication(problem));
    if uses_baseline {
        is_barred.then_some(
            "No baseline excuses an error in the settings or the database, since they decide what is published",
        )
    } else if is_barred {
        None
    } else if baseline.exists() {
        Some("`gresbook build --baseline` publishes despite the faults that the book's baseline lists")
    } else {
        (!folder.join("index.html").exists()).then_some(
            "To publish now and mend these later, run `gresbook check --update-baseline`, then `gresbook build --baseline`",
        )
    }
}
