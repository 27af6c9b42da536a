//! `gresbook check`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use base::diagnostic::{annotations, report};
use base::text::count;
use serde_json::json;
use site::Site;
use site::book::Book;
use site::publication::Audience;
use site::render::Purpose;

use super::output::{self, Summary};
use super::{Location, Outcome, baseline, explain};

const REPAIR_ROUNDS: usize = 5;

/// Run every check that `build` runs, and write no site
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook check --format json")]
pub(super) struct Arguments {
    /// How to show the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// First make the repairs that are safe, such as hyphens for a typographic dash
    #[arg(long)]
    fix: bool,
    /// Report only the findings that this file does not list [default: gresbook-baseline.json in the book's folder]
    #[arg(long, value_name = "FILE")]
    baseline: Option<Option<PathBuf>>,
    /// Write the present findings to the baseline file
    #[arg(long)]
    update_baseline: bool,
    /// For each example of these pages, or of all, say which cluster it is for, what was checked and what was assumed
    #[arg(long, value_name = "PAGE", num_args = 0..)]
    explain: Option<Vec<PathBuf>>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// With source lines, for people
    #[default]
    Text,
    /// One line for each finding, for editors and grep
    Short,
    /// One JSON object, for programs
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A Code Quality report for GitLab
    Gitlab,
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let book = Arc::new(location.book_or_markdown()?);
    let mut site = if arguments.fix { repaired(&book)? } else { checked(&book) };
    site.check_layout();
    let root = site.book.files.root().to_owned();
    if arguments.baseline.is_some() || arguments.update_baseline {
        let file = baseline::file(arguments.baseline.as_ref().and_then(Option::as_deref), &root);
        if arguments.update_baseline {
            baseline::write(&file, &site.diagnostics)?;
        }
        baseline::excuse(&file, &mut site.diagnostics)?;
    }
    // Only now, since `build` refuses each of them that the baseline lacks.
    check::excuse_macros(&mut site.diagnostics);
    let summary = Summary::of(&site);
    if let Some(pages) = &arguments.explain {
        ensure!(matches!(arguments.format, Format::Text | Format::Short), "`--explain` goes only with a text format");
        explain::print(&site, pages)?;
    }
    match arguments.format {
        Format::Text | Format::Short => {
            match arguments.format {
                Format::Short => output::diagnostic_lines(&site.diagnostics)?,
                _ => output::diagnostics(&site.diagnostics)?,
            }
            output::left_out(&site);
            output::coverage(&site);
            output::progress(format_args!("Checked {summary}"));
        }
        Format::Json => {
            let left_out = site.publication.left_out.iter();
            let left_out = Vec::from_iter(left_out.map(|(file, hold)| json!({"file": file, "reason": hold.label()})));
            let diagnostics = report::json(&site.diagnostics);
            let coverage = output::tally(&site);
            output::json(
                &json!({"diagnostics": diagnostics, "left_out": left_out, "summary": summary, "coverage": coverage}),
            )?;
        }
        Format::Github => {
            for diagnostic in &site.diagnostics {
                output::result(annotations::github(diagnostic, &root))?;
            }
            output::progress(format_args!("Checked {summary}"));
        }
        Format::Gitlab => output::json(&annotations::gitlab(&site.diagnostics, &root))?,
    }
    Ok(Outcome::failed_if(site.has_errors()))
}

fn checked(book: &Arc<Book>) -> Site {
    Site::build_for(Audience::Readers, Arc::clone(book), Purpose::Check)
}

/// One repair can bring the next fault into view, so the book is checked again after each round.
fn repaired(book: &Arc<Book>) -> anyhow::Result<Site> {
    let mut site = checked(book);
    let (mut repairs, mut read_only) = (0, BTreeSet::new());
    for _ in 0..REPAIR_ROUNDS {
        let fixes = site.diagnostics.iter().filter_map(|problem| problem.fix.as_ref());
        let (possible, others): (Vec<_>, Vec<_>) = fixes.partition(|fix| book.files.is_writable(fix.span.path()));
        read_only.extend(others.iter().map(|fix| fix.span.path().to_owned()));
        match base::fix::apply(possible.into_iter(), &book.files)? {
            0 => break,
            made => repairs += made,
        }
        site = checked(book);
    }
    output::progress(format_args!("Made {}", count(repairs, "repair")));
    read_only.iter().for_each(|path| output::progress(format_args!("Left {path} alone, since it is read-only")));
    Ok(site)
}
