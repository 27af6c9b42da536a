//! Saved files and commands' output, as text.

use std::fmt::Display;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base::files;
use base::source::{Source, Span};
use serde_json::value::RawValue;

use super::Log;

/// The largest dump that is read. The JSON of 20,000 nodes is a twentieth of it.
pub(super) const MAX_BYTES: u64 = 1 << 30;
/// How far below a named folder dumps are looked for.
const MAX_DEPTH: usize = 3;

/// The text of one file or command.
#[derive(Clone)]
pub(super) struct Dump {
    pub(super) source: Arc<Source>,
    /// When it was written.
    pub(super) taken: SystemTime,
    /// Whether it was only found in a folder, and so may be no dump at all.
    pub(super) is_found: bool,
}

impl Dump {
    /// Reads all of a stream. Bytes that are not UTF-8 can only stand in free text, which no import keeps.
    pub(super) fn from_reader(name: &str, reader: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "{name} is larger than 1 GiB");
        let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
        // A recorded terminal session holds colours, and codes that run into the first line of each answer.
        let is_recorded = text.contains("\x1b[") && !text.contains('\0');
        let text = if is_recorded { anstream::adapter::strip_str(&text).to_string() } else { text };
        Ok(Self { source: Source::new(name, files::normalise(text)), taken: SystemTime::now(), is_found: false })
    }

    pub(super) fn open(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let file = fs::File::open(path).with_context(|| format!("cannot read {name}"))?;
        let metadata = file.metadata()?;
        ensure!(metadata.len() <= MAX_BYTES, "{name} is larger than 1 GiB");
        Ok(Self { taken: metadata.modified()?, ..Self::from_reader(&name, file)? })
    }

    pub(super) fn text(&self) -> &str {
        self.source.text()
    }

    pub(super) fn name(&self) -> &str {
        self.source.path()
    }

    /// The place of `part`, which is a slice of the text.
    pub(super) fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text().as_ptr().addr();
        self.source.span(start..start + part.len())
    }

    /// Its JSON documents. Each starts a line, and prompts or banners may stand between them.
    pub(super) fn json(&self) -> Result<Vec<&RawValue>> {
        let (mut documents, mut rest) = (Vec::new(), self.text());
        while let Some(line) = rest.lines().find(|line| opens_json(line.trim_start())) {
            let start = self.span(line).range().start;
            let mut stream = serde_json::Deserializer::from_str(&self.text()[start..]).into_iter::<&RawValue>();
            documents.extend(stream.next().transpose().map_err(|error| {
                let line = self.source.position(start).line + error.line() - 1;
                let cause = error.to_string();
                let cause =
                    if error.is_eof() { "it is cut off" } else { cause.split(" at line").next().unwrap_or_default() };
                anyhow!("{}:{line}: this is not valid JSON: {cause}", self.name())
            })?);
            rest = &self.text()[start + stream.byte_offset()..];
        }
        Ok(documents)
    }

    /// The text before, between and after its JSON documents.
    pub(super) fn around(&self, documents: &[&RawValue]) -> Vec<&str> {
        let (mut parts, mut start) = (Vec::new(), 0);
        for range in documents.iter().map(|document| self.span(document.get()).range()) {
            parts.push(&self.text()[start..range.start]);
            start = range.end;
        }
        parts.push(&self.text()[start..]);
        parts
    }

    /// Deals with a dump in which no reader found anything: in a folder it is passed over, and otherwise refused.
    pub(super) fn unrecognised(&self, expected: &str, log: &mut Log) -> Result<()> {
        let (name, first) = (self.name(), self.text().lines().map(str::trim).find(|line| !line.is_empty()));
        let Some(first) = first else { bail!("{name} is empty") };
        if self.text().contains('\0') {
            // Keys and pictures lie beside dumps, but text in another encoding was meant to be read.
            ensure!(!is_utf16(self.text()), "{name} is UTF-16 text; save it as UTF-8");
            let cause = format!("{name} is not UTF-8 text; unpack it, or save it as UTF-8");
            ensure!(self.is_found, cause);
            log.note(format!("skipped a file: {cause}"));
            return Ok(());
        }
        if !self.is_found || first.contains(" error:") {
            let start: String = first.chars().take(100).filter(|c| !c.is_control()).collect();
            bail!("{name} is not recognised as {expected}; it starts with `{start}`");
        }
        log.note(format!("skipped {name}, which is not recognised"));
        Ok(())
    }
}

/// In UTF-16, every other byte of Slurm's output is zero.
fn is_utf16(text: &str) -> bool {
    let start: Vec<char> = text.trim_start_matches(char::REPLACEMENT_CHARACTER).chars().take(40).collect();
    start.len() > 2 && start.windows(2).all(|pair| (pair[0] == '\0') != (pair[1] == '\0'))
}

/// Whether a line starts an object, or a list of them. A prompt such as `[ann@login ~]$` does not.
fn opens_json(line: &str) -> bool {
    let follows = |opener, next: &[char]| {
        line.strip_prefix(opener).map(str::trim_start).is_some_and(|rest| rest.is_empty() || rest.starts_with(next))
    };
    follows('{', &['"', '}']) || follows('[', &['{', ']'])
}

/// A fault, led by its file and line.
pub(super) fn fault(place: &Span, message: impl Display) -> anyhow::Error {
    anyhow!("{}:{}: {message}", place.path(), place.position().line)
}

/// Reads the named files, and those in the named folders.
pub(super) fn gather(paths: &[PathBuf], log: &mut Log) -> Vec<Dump> {
    let mut dumps = Vec::new();
    for path in paths {
        if !path.is_dir() {
            dumps.extend(log.attempt(Dump::open(path)));
            continue;
        }
        let found = files_in(path, MAX_DEPTH, log).and_then(|found| {
            ensure!(!found.is_empty(), "the folder {} is empty", path.display());
            Ok(found)
        });
        for file in log.attempt(found).into_iter().flatten() {
            match Dump::open(&file) {
                // Slurm's own folder holds keys that only its daemons may read.
                Err(error) if is_forbidden(&error) => log.note(format!("{error:#}")),
                opened => dumps.extend(log.attempt(opened).map(|dump| Dump { is_found: true, ..dump })),
            }
        }
    }
    dumps
}

fn is_forbidden(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::PermissionDenied)
}

/// The files in and below a folder. What lies below a `slurm.conf` is read only if that includes it.
fn files_in(folder: &Path, depth: usize, log: &mut Log) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        entries.push(entry?.path());
    }
    entries.sort_unstable();
    entries.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_ignored = files::is_ignored(&name);
        if is_ignored && !name.starts_with('.') {
            log.note(format!("skipped {}, which is named as a backup is", path.display()));
        }
        !is_ignored
    });
    let mut found: Vec<PathBuf> = entries.iter().filter(|path| path.is_file()).cloned().collect();
    if depth > 0 && !folder.join("slurm.conf").exists() {
        for inner in entries.iter().filter(|path| path.is_dir()) {
            found.extend(files_in(inner, depth - 1, log)?);
        }
    }
    Ok(found)
}
