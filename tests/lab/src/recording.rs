//! The files that say what one release of Slurm did with a cluster's scripts. `README.md` describes them.

use std::{
    collections::BTreeMap,
    fmt, fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Error, Result, ensure};
use base::files::Files;
use import::{Import, Input, Log, scheduler};
use serde::{Deserialize, Serialize};
use slurm::{Cluster, Verdict};

/// The fields of `scontrol show job` that are kept for a job that started.
pub(crate) const JOB_FIELDS: [&str; 6] = ["Partition", "Account", "QOS", "TimeLimit", "TRES", "NodeList"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Script {
    pub script: String,
}

/// What real Slurm made of a script.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub verdict: Verdict,
    /// Its error, its reason for waiting, or the values of [`JOB_FIELDS`] with a space between them.
    pub detail: String,
}

impl Answer {
    fn new(verdict: &str, detail: String) -> Result<Self> {
        let known = [Verdict::Accepted, Verdict::NeverRuns, Verdict::Rejected];
        let found = known.into_iter().find(|known| known.name() == verdict);
        Ok(Self { verdict: found.with_context(|| format!("`{verdict}` is no verdict"))?, detail })
    }

    pub(crate) fn job(&self) -> BTreeMap<&str, &str> {
        JOB_FIELDS.into_iter().zip(self.detail.split(' ')).collect()
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.verdict.name(), self.detail)
    }
}

impl FromStr for Answer {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let (verdict, detail) = line.split_once(' ').unwrap_or((line, ""));
        Self::new(verdict, detail.into())
    }
}

/// A line of `verdicts.jsonl`, which holds a script beside its answer.
#[derive(Deserialize)]
struct VerdictLine {
    script: String,
    verdict: String,
    message: String,
    job: Option<BTreeMap<String, String>>,
}

impl VerdictLine {
    fn split(self) -> Result<(Script, Answer)> {
        // These jobs started only once they were steered to other nodes.
        let is_steered = self.message.starts_with("depends on placement");
        let verdict = if is_steered { Verdict::NeverRuns.name() } else { &self.verdict };
        let job = self.job.filter(|_| verdict == Verdict::Accepted.name());
        let detail = job.map_or(self.message, |job| JOB_FIELDS.map(|field| job[field].as_str()).join(" "));
        Ok((Script { script: self.script }, Answer::new(verdict, detail)?))
    }
}

/// A release's folder within a cluster's.
pub(crate) struct Recording {
    folder: PathBuf,
}

impl fmt::Display for Recording {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.folder.display().fmt(formatter)
    }
}

impl Recording {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Every recording at or below `path`.
    pub(crate) fn find(path: &Path) -> Result<Vec<Self>> {
        let here = Self::new(path.canonicalize().with_context(|| path.display().to_string())?);
        if here.answers_file().exists() || here.verdicts_file().exists() {
            return Ok(vec![here]);
        }
        let mut found = Vec::new();
        for below in entries(path)?.into_iter().filter(|entry| entry.is_dir()) {
            found.extend(Self::find(&below)?);
        }
        Ok(found)
    }

    pub(crate) fn release(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn dumps(&self) -> PathBuf {
        self.folder.join("text")
    }

    pub(crate) fn scripts_file(&self) -> PathBuf {
        self.folder.with_file_name("scripts.jsonl")
    }

    fn answers_file(&self) -> PathBuf {
        self.folder.join("answers.txt")
    }

    fn verdicts_file(&self) -> PathBuf {
        self.folder.join("verdicts.jsonl")
    }

    pub(crate) fn write_answers(&self, answers: &[Answer]) -> Result<()> {
        Ok(fs::write(self.answers_file(), answers.iter().map(|answer| format!("{answer}\n")).collect::<String>())?)
    }

    /// Each script, with Slurm's answer.
    pub(crate) fn cases(&self) -> Result<Vec<(Script, Answer)>> {
        if !self.answers_file().exists() {
            return read_lines(&self.verdicts_file(), |line| serde_json::from_str::<VerdictLine>(line)?.split());
        }
        let (scripts, answers) = (read_scripts(&self.scripts_file())?, read_lines(&self.answers_file(), str::parse)?);
        ensure!(scripts.len() == answers.len(), "{self} has {} answers for {} scripts", answers.len(), scripts.len());
        Ok(scripts.into_iter().zip(answers).collect())
    }

    pub(crate) fn cluster(&self) -> Result<Cluster> {
        imported(self.folder.parent().context("a recording lies in its cluster's folder")?, &self.dumps())
    }
}

/// The cluster as a book has it after `gresbook import slurm`. The book also gets the folder's Lua files, and its
/// `cluster.yaml` as the facts that people write.
pub(crate) fn imported(folder: &Path, dumps: &Path) -> Result<Cluster> {
    let book = tempfile::tempdir()?;
    fs::create_dir_all(book.path().join("data/clusters"))?;
    for file in entries(folder)? {
        let name = file.file_name().unwrap_or_default();
        if name == "cluster.yaml" {
            fs::copy(&file, book.path().join("data/clusters/lab.yaml"))?;
        } else if file.extension().is_some_and(|extension| extension == "lua") {
            fs::copy(&file, book.path().join(name))?;
        }
    }
    let mut import = Import::open(Files::new(book.path())?, "lab", "slurm")?;
    scheduler::import(&Input::Saved(vec![dumps.into()]), Some("alice"), &mut import, &mut Log::default())?;
    import.write()?;
    let mut faults = Vec::new();
    let database = data::Database::load(&Files::new(book.path())?, &mut faults);
    ensure!(!faults.iter().any(|fault| fault.is_error()), "{} does not load: {faults:?}", folder.display());
    Ok(Cluster::clone(&database.find("lab").context("the import gave no cluster")?.slurm))
}

pub(crate) fn read_scripts(file: &Path) -> Result<Vec<Script>> {
    read_lines(file, |line| Ok(serde_json::from_str(line)?))
}

pub(crate) fn write_scripts(file: &Path, scripts: &[Script]) -> Result<()> {
    let lines = scripts.iter().map(|script| Ok(serde_json::to_string(script)? + "\n"));
    Ok(fs::write(file, lines.collect::<Result<String>>()?)?)
}

fn read_lines<T>(file: &Path, read: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let text = fs::read_to_string(file).with_context(|| file.display().to_string())?;
    let numbered = |(at, line)| read(line).with_context(|| format!("{}:{}", file.display(), at + 1));
    text.lines().enumerate().map(numbered).collect()
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
