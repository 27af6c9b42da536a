//! `gresbook adopt`

use std::path::PathBuf;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::text::count;
use site::render::Purpose;
use site::{Site, typed_facts};

use super::expand::route_of;
use super::{Location, Outcome, output, with_data_faults};

/// Turn typed figures that agree with the database into values, so that they follow it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gresbook adopt\n  gresbook adopt --write docs/partitions.md")]
pub(super) struct Arguments {
    /// Markdown files of the book, with the files that they include [default: every page]
    #[arg(value_name = "PAGE")]
    pages: Vec<PathBuf>,
    /// Make the edits, and do not just show them
    #[arg(long)]
    write: bool,
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let book = Arc::new(location.book_or_markdown()?);
    let faults = with_data_faults(&book, Vec::new());
    if faults.iter().any(Diagnostic::is_error) {
        output::diagnostics(&faults)?;
        return Ok(Outcome::FoundErrors);
    }
    anyhow::ensure!(
        !book.database.clusters.is_empty(),
        "there is no database; describe a cluster in `data/clusters/NAME.yaml`"
    );
    let named =
        arguments.pages.iter().map(|page| Ok(route_of(page, &book)?.source)).collect::<anyhow::Result<Vec<_>>>()?;
    let site = Site::build(Arc::clone(&book), Purpose::Check);
    let pages = book.routes.pages.iter().zip(&site.built).filter(|(route, _)| named.contains(&route.source));
    let wanted: Vec<&String> = pages.flat_map(|(_, page)| &page.reads).chain(&named).collect();
    let mut edits = typed_facts::adoptions(&site);
    edits.retain(|edit| named.is_empty() || wanted.iter().any(|path| *path == edit.span.path()));
    for edit in &edits {
        output::result(format_args!("{:?}: {} → {}", edit.span, edit.span.text(), edit.replacement))?;
    }
    let figures = count(edits.len(), "figure");
    if arguments.write {
        base::fix::apply(edits.iter(), &book.files)?;
        output::progress(format_args!("Adopted {figures}"));
    } else if edits.is_empty() {
        output::progress("There is no figure to adopt");
    } else {
        output::progress(format_args!("{figures} can follow the database; add --write to make these edits"));
    }
    Ok(Outcome::Fine)
}
