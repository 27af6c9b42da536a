//! `gresbook expand`

use std::path::{Path, PathBuf};

use anyhow::Context;
use base::diagnostic::Diagnostic;
use base::text::count;
use rayon::prelude::*;
use site::book::Book;
use site::page::Page;
use site::page::regions::Regions;
use site::render::Purpose;
use site::routes::Route;

use super::{Location, Outcome, forbid_doubtful_publication, output, with_data_faults};

/// Print pages as plain Markdown with values and directives filled in, or keep generated regions in them current
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gresbook expand docs/gpus.md > site/gpus.md\n  gresbook expand --check")]
pub(super) struct Arguments {
    /// Markdown files of the book [default: every page, with --write or --check]
    #[arg(value_name = "PAGE", required_unless_present_any = ["write", "check"])]
    pages: Vec<PathBuf>,
    /// Rewrite the regions between `<!-- gresbook-begin: … -->` and `<!-- gresbook-end -->`
    #[arg(long, conflicts_with = "check")]
    write: bool,
    /// Write nothing, and exit with 1 if a region is out of date
    #[arg(long)]
    check: bool,
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let book = location.book_or_markdown()?;
    let mut routes = arguments.pages.iter().map(|page| route_of(page, &book)).collect::<anyhow::Result<Vec<_>>>()?;
    if routes.is_empty() {
        routes.clone_from(&book.routes.pages);
    }
    let keeps_regions = arguments.write || arguments.check;
    let expand = |route: &Route| {
        let source = match book.read_page(route) {
            Ok(source) => source,
            Err(problem) => return (String::new(), vec![problem]),
        };
        if keeps_regions {
            let reads = Page::build(&book, route, Purpose::Check).reads;
            return (String::new(), Regions::of(&book, route, &source, &reads).diagnostics);
        }
        let (markdown, problems) = Page::expand_alone(&book, route, &source, None);
        let (_, body) = book.conventions.split_front_matter(&source, &mut Vec::new());
        (source.text()[..body.range().start].to_owned() + &markdown, problems)
    };
    let (pages, problems): (Vec<String>, Vec<Vec<Diagnostic>>) = routes.par_iter().map(expand).unzip();

    let mut all = with_data_faults(&book, problems.concat());
    forbid_doubtful_publication(&mut all);
    let is_stale = |problem: &Diagnostic| *problem.rule == base::rules::template::STALE_REGION;
    if arguments.write && all.iter().all(|problem| is_stale(problem) || !problem.is_error()) {
        let stale: Vec<_> = all.extract_if(.., |problem| is_stale(problem)).collect();
        let updated = base::fix::apply(stale.iter().filter_map(|problem| problem.fix.as_ref()), &book.files)?;
        output::progress(format_args!("Updated {}", count(updated, "region")));
    }
    let failed = all.iter().any(Diagnostic::is_error);
    if keeps_regions {
        output::diagnostics(&all)?;
    } else {
        output::diagnostics_aside(&all);
        if !failed {
            pages.iter().try_for_each(|page| output::result(page.trim_end()))?;
        }
    }
    Ok(Outcome::failed_if(failed))
}

/// A path starts at the current folder, or else at the book's. The file need not be one that the book publishes.
pub(super) fn route_of(page: &Path, book: &Book) -> anyhow::Result<Route> {
    let root = book.files.root();
    let real = page.canonicalize().or_else(|_| root.join(page).canonicalize());
    let real = real.with_context(|| format!("cannot open `{}`", page.display()))?;
    let source = real.strip_prefix(root).ok().and_then(Path::to_str);
    let source = source.with_context(|| format!("`{}` is not in the book at `{}`", page.display(), root.display()))?;
    let published = book.routes.pages.iter().find(|route| route.source == source).cloned();
    Ok(published.unwrap_or_else(|| Route { source: source.to_owned(), address: String::new() }))
}
