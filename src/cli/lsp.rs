//! `gresbook lsp`

use super::{Location, Outcome};

/// Give an editor the checks, with repairs, completion and hover, as a language server on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook lsp --book /srv/guide")]
pub(super) struct Arguments {
    /// Some editors add this, which is the only way anyhow
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run(location: &Location) -> anyhow::Result<Outcome> {
    // Each file is of the book that holds it, so the editor may start this anywhere.
    let usual = if location.book.is_some() { Some(location.files()?) } else { location.files().ok() };
    gresbook::lsp::run(usual.map(|files| files.root().to_owned()))?;
    Ok(Outcome::Fine)
}
