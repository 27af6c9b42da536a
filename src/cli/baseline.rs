//! The file of known findings, which `check` writes and both `check` and `build` can be told to excuse.

use std::path::{Path, PathBuf};

use anyhow::Context;
use base::diagnostic::Diagnostic;
use base::diagnostic::baseline::Baseline;
use base::files;
use base::text::count;

use super::output;

const DEFAULT: &str = "gresbook-baseline.json";

/// The file that `--baseline` names, or else the book's own.
pub(super) fn file(named: Option<&Path>, root: &Path) -> PathBuf {
    named.map_or_else(|| root.join(DEFAULT), Path::to_owned)
}

pub(super) fn write(file: &Path, diagnostics: &[Diagnostic]) -> anyhow::Result<()> {
    let json = Baseline::of(diagnostics).to_json()?;
    files::replace(file, json.as_bytes()).with_context(|| format!("cannot write `{}`", file.display()))
}

/// Takes out the findings that the file lists, and gives them.
pub(super) fn excuse(file: &Path, diagnostics: &mut Vec<Diagnostic>) -> anyhow::Result<Vec<Diagnostic>> {
    let baseline =
        std::fs::read_to_string(file).map_err(anyhow::Error::from).and_then(|text| Baseline::from_json(&text));
    let baseline = baseline.with_context(|| {
        format!("cannot read the baseline `{}`, which `gresbook check --update-baseline` writes", file.display())
    })?;
    let excused = baseline.take_from(diagnostics);
    output::progress(format_args!("The baseline excuses {}", count(excused.len(), "finding")));
    if baseline.size() > excused.len() {
        let gone = count(baseline.size() - excused.len(), "finding");
        output::progress(format_args!(
            "It also lists {gone} that the book no longer has; `gresbook check --update-baseline` drops those"
        ));
    }
    Ok(excused)
}
