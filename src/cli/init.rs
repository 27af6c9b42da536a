//! `gresbook init`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::{Location, Outcome, output};

const SETTINGS: (&str, &str) = ("book.toml", include_str!("../../starter/settings.toml"));

const STARTER: &[(&str, &str)] = &[
    SETTINGS,
    ("content/SUMMARY.md", include_str!("../../starter/content/SUMMARY.md")),
    ("content/index.md", include_str!("../../starter/content/index.md")),
    ("content/jobs.md", include_str!("../../starter/content/jobs.md")),
    ("data/clusters/demo.yaml", include_str!("../../starter/data/clusters/demo.yaml")),
];

const EMPTY: &[(&str, &str)] = &[SETTINGS, ("content/index.md", "# User guide\n\nWrite your first page here.\n")];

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
    let schema = gresbook::database::schema::json_schema();
    let files = if arguments.empty { EMPTY } else { &[STARTER, &[("data/cluster.schema.json", &schema)]].concat() };
    let exists = |name: &str| folder.join(name).symlink_metadata().is_ok();
    if exists("mkdocs.yml") {
        bail!("`{}` is an MkDocs site, and so a book already: run `gresbook check` in it", folder.display());
    }
    if let Some((name, _)) = files.iter().find(|(name, _)| exists(name)) {
        bail!("`{}` already exists, so nothing was written", folder.join(name).display());
    }
    let ignore = (!exists(".gitignore")).then_some(&(".gitignore", "/book\n"));
    for (name, content) in files.iter().chain(ignore) {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| fs::File::create_new(&path)?.write_all(content.as_bytes()))
            .with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    output::progress(format_args!(
        "Wrote a book in `{}`. There, `gresbook serve` previews it and `gresbook build` publishes it.",
        folder.display()
    ));
    Ok(Outcome::Fine)
}
