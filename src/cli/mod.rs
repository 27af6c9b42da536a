//! The command line: one thin module per command.

mod adopt;
mod baseline;
mod build;
mod check;
mod completions;
mod data;
mod expand;
mod explain;
mod import;
mod init;
mod lint;
mod lsp;
mod man;
mod output;
#[cfg(test)]
mod reference;
mod serve;
mod status;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use base::diagnostic::{self, Diagnostic, Severity};
use base::files::Files;
use clap::{Parser, Subcommand};
use site::book::Book;
use site::config;

/// Publishes an HPC centre's user guide from Markdown and one cluster database, and checks every example against it.
#[derive(Parser)]
#[command(version, after_help = "Examples:\n  gresbook init guide\n  gresbook serve --book guide")]
struct Cli {
    #[command(flatten)]
    location: Location,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Build(build::Arguments),
    Check(check::Arguments),
    Serve(serve::Arguments),
    Test(test::Arguments),
    #[command(hide = true)]
    StandIn(test::StandIn),
    Lint(lint::Arguments),
    Lsp(lsp::Arguments),
    Expand(expand::Arguments),
    Adopt(adopt::Arguments),
    Data(data::Arguments),
    Import(import::Arguments),
    Status(status::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

/// Where the book is.
#[derive(clap::Args)]
struct Location {
    /// The book's folder [default: the nearest one upward that holds book.toml, mkdocs.yml or zensical.toml]
    #[arg(long, global = true, value_name = "DIR")]
    book: Option<PathBuf>,
}

/// How a command that could run has ended.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Fine,
    FoundErrors,
    /// With the status of a command that it stood in for.
    Status(u8),
}

pub(crate) fn main() -> ExitCode {
    let Cli { location, command } = Cli::parse();
    let outcome = match command {
        Command::Init(arguments) => init::run(&arguments, &location),
        Command::Build(arguments) => build::run(&arguments, &location),
        Command::Check(arguments) => check::run(&arguments, &location),
        Command::Serve(arguments) => serve::run(&arguments, &location),
        Command::Test(arguments) => test::run(&arguments, &location),
        Command::StandIn(arguments) => test::stand_in(&arguments),
        Command::Lint(arguments) => lint::run(&arguments, &location),
        Command::Lsp(_) => lsp::run(&location),
        Command::Expand(arguments) => expand::run(&arguments, &location),
        Command::Adopt(arguments) => adopt::run(&arguments, &location),
        Command::Data(arguments) => data::run(&arguments, &location),
        Command::Import(arguments) => import::run(&arguments, &location),
        Command::Status(arguments) => status::run(&arguments, &location),
        Command::Completions(arguments) => completions::run(&arguments),
        Command::Man(arguments) => man::run(&arguments),
    };
    match outcome {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::FoundErrors) => ExitCode::from(1),
        Ok(Outcome::Status(status)) => ExitCode::from(status),
        Err(error) => {
            output::progress(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// A command's own findings and those in the settings and data, for one that leaves the rest of the book to `check`.
fn with_data_faults(book: &Book, own: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let is_relevant =
        |problem: &&Diagnostic| problem.span.path().starts_with("data/") || problem.span.path() == config::FILE;
    let all = book.diagnostics.iter().filter(is_relevant).chain(&own);
    let mut all = all.filter_map(|problem| book.config.apply_rules(problem.span.path(), problem.clone())).collect();
    diagnostic::tidy(&mut all);
    all
}

/// A command that publishes must not guess at what is hidden.
fn forbid_doubtful_publication(diagnostics: &mut [Diagnostic]) {
    for problem in diagnostics.iter_mut().filter(|problem| *problem.rule == base::rules::data::MAY_BE_HIDDEN) {
        problem.severity = Severity::Error;
    }
}

impl Location {
    fn files(&self) -> anyhow::Result<Files> {
        let files = self.folder()?;
        ensure!(Book::is_in(files.root()), "{}", self.no_book());
        Ok(files)
    }

    /// The book, or else a bare folder of Markdown.
    fn book_or_markdown(&self) -> anyhow::Result<Book> {
        let book = Book::load(self.folder()?);
        ensure!(Book::is_in(book.files.root()) || !book.routes.pages.is_empty(), "{}", self.no_book());
        Ok(book)
    }

    fn folder(&self) -> anyhow::Result<Files> {
        let root = match &self.book {
            Some(folder) => folder.clone(),
            None => {
                let here = std::env::current_dir().context("cannot tell the current folder")?;
                Book::find(&here).unwrap_or(here)
            }
        };
        Files::new(&root).with_context(|| format!("cannot open the book `{}`", root.display()))
    }

    fn no_book(&self) -> String {
        let place =
            self.book.as_ref().map_or("this folder or above it".to_owned(), |folder| format!("`{}`", folder.display()));
        format!(
            "there is no book.toml, mkdocs.yml or zensical.toml in {place}; name one with --book, or start one with `gresbook init DIR`"
        )
    }
}

impl Outcome {
    fn failed_if(failed: bool) -> Self {
        if failed { Self::FoundErrors } else { Self::Fine }
    }
}
