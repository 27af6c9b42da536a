//! `gresbook init`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, bail};
use base::files;

use super::{Location, Outcome, output};

const SETTINGS: (&str, &str) = ("book.toml", include_str!("../../starter/settings.toml"));

const STARTER: &[(&str, &str)] = &[
    ("content/SUMMARY.md", include_str!("../../starter/content/SUMMARY.md")),
    ("content/index.md", include_str!("../../starter/content/index.md")),
    ("content/jobs.md", include_str!("../../starter/content/jobs.md")),
    ("data/clusters/demo.yaml", include_str!("../../starter/data/clusters/demo.yaml")),
];

const EMPTY: &[(&str, &str)] = &[("content/index.md", "# User guide\n\nWrite your first page here.\n")];

/// Write a small working book. Nothing is ever overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook init guide")]
pub(super) struct Arguments {
    /// The folder to write it in [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Write one page and no cluster
    #[arg(long)]
    empty: bool,
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let folder = arguments.folder.clone().or(location.book.clone()).unwrap_or_else(|| ".".into());
    let schema = data::schema::json_schema();
    let content = if arguments.empty { EMPTY } else { &[STARTER, &[("data/cluster.schema.json", &schema)]].concat() };
    let exists = |name: &str| folder.join(name).symlink_metadata().is_ok();
    if site::config::MKDOCS_FILES.into_iter().any(exists) {
        bail!("`{}` is an MkDocs site, and so a book already: run `gresbook check` in it", folder.display());
    }
    // A run that was cut short has left some files whole, and not yet the settings, which make the folder a book.
    let is_written = |(name, text): &&(&str, &str)| fs::read(folder.join(name)).is_ok_and(|old| old == text.as_bytes());
    let missing: Vec<_> = content.iter().filter(|file| !is_written(file)).chain([&SETTINGS]).collect();
    if let Some((name, _)) = missing.iter().rfind(|(name, _)| exists(name)) {
        bail!("`{}` already exists, so nothing was written", folder.join(name).display());
    }
    let ignore = (!exists(".gitignore")).then_some(&(".gitignore", "/book\n"));
    for (name, text) in ignore.into_iter().chain(missing) {
        let path = folder.join(name);
        files::replace(&path, text.as_bytes()).with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    output::progress(format_args!(
        "Wrote a book in `{}`. There, `gresbook serve` previews it and `gresbook build` publishes it.",
        folder.display()
    ));
    Ok(Outcome::Fine)
}
