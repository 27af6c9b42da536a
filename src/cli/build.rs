//! `gresbook build`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use base::text::{count, first_few};
use site::book::Book;
use site::render::Purpose;
use site::{Site, write};

use super::output::{self, Summary};
use super::{Location, Outcome, forbid_doubtful_publication};

/// Check the book, then write its site. With any error, the last site stays as it was
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook build --out /var/www/guide")]
pub(super) struct Arguments {
    /// Where to write the site [default: book/ in the book's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let started = Instant::now();
    let mut site = Site::build(Arc::new(Book::load(location.files()?)), Purpose::Publish);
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
            Ok(Outcome::FoundErrors)
        }
    }
}
