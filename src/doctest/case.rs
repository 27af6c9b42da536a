//! Collects the examples to run, each with all that running it takes.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use base::diagnostic::Diagnostic;
use check::example::{Content, Example};
use check::{Judgement, Ruling};
use indexmap::IndexMap;
use site::Site;
use site::book::Book;
use site::config::TimeLimit;
use site::record::{self, Attempt, File};
use slurm::{Cluster, Command, Job};

use super::{Cause, Outcome, Sequence, inputs};

/// Which examples to run, and with what.
#[derive(Default)]
pub struct Selection<'a> {
    /// A part of their names or of their pages' paths.
    pub filter: Option<&'a str>,
    /// A dry run takes every whole request to Slurm, each alone, and not the examples marked `test`.
    pub attempt: Attempt,
    /// The only cluster that is at hand.
    pub cluster: Option<&'a str>,
    /// Values for placeholders, by name or as written.
    pub values: IndexMap<String, String>,
    /// The time limit of those that have no mark for it.
    pub timeout: Option<Duration>,
}

impl Selection<'_> {
    fn is_dry(&self) -> bool {
        self.attempt == Attempt::DryRun
    }
}

/// One example to run.
#[derive(Debug)]
pub struct Case {
    /// Its page and its title or line, which no other case has.
    pub name: String,
    /// It, with its placeholders filled in.
    pub example: Example,
    /// The cluster that it is for.
    pub cluster: Option<String>,
    /// What a recorded run knows it by, if it can be recorded.
    pub fingerprint: Option<String>,
    /// How it has ended, once it has.
    pub outcome: OnceLock<Outcome>,
    /// Why it will not be run.
    pub obstacle: Option<Outcome>,
    pub(super) submissions: Vec<Ruling>,
    /// The first error of the offline checks.
    pub(super) fault: Option<Diagnostic>,
    pub(super) files: Vec<File>,
    pub(super) timeout: Option<Duration>,
}

/// The chosen cases in the book's order. A sequence is taken whole if any of its cases is chosen.
pub fn collect(site: &Site, selection: &Selection) -> Vec<Sequence> {
    let mut all = Vec::new();
    for (page, route) in site.pages.iter().zip(&site.routes.pages) {
        let (examples, path) = (&page.examples[..], route.source.as_str());
        let mut fingerprints = record::fingerprints(
            selection.attempt,
            examples,
            path,
            &site.book.files,
            &site.book.database,
            &mut Vec::new(),
        );
        let (mut sequences, mut uses) = (IndexMap::<_, Sequence>::new(), HashMap::new());
        for (index, example) in examples.iter().enumerate() {
            let is_wanted = if selection.is_dry() { !example.marks.has("nocheck") } else { example.is_test() };
            if !is_wanted {
                continue;
            }
            let mut case = Case::new(examples, index, path, &site.book, selection);
            if selection.is_dry() && !case.submissions.iter().any(|submission| submission.is_whole) {
                continue;
            }
            case.fingerprint = fingerprints.remove(&index);
            // A loop or a repeated title would give two cases one name.
            let count = uses.entry(case.name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 {
                case.name = format!("{} ({count})", case.name);
            }
            let key = match example.marks.value("sequence") {
                Some(name) if !selection.is_dry() => (Some(name), 0),
                _ => (None, index),
            };
            sequences.entry(key).or_default().push(case);
        }
        let is_chosen = |case: &Case| {
            let place = format!("{path}:{}", case.example.span.position().line);
            selection.filter.is_none_or(|filter| case.name.contains(filter) || place.contains(filter))
        };
        all.extend(sequences.into_values().filter(|sequence| sequence.iter().any(is_chosen)));
    }
    all
}

impl Case {
    fn new(examples: &[Example], index: usize, page: &str, book: &Book, selection: &Selection) -> Self {
        let example = inputs::filled(&examples[index], &selection.values, book);
        let Judgement { cluster, submissions, diagnostics, .. } =
            check::judge_to_run(&example, &book.database, selection.cluster);
        let mut faults = diagnostics.into_iter().filter_map(|problem| book.config.apply_rules(page, problem));
        let short = page.split_once('/').map_or(page, |(_, rest)| rest);
        let mut case = Self {
            name: match example.marks.value("title") {
                Some(title) => format!("{short}: {title}"),
                None => format!("{short}:{}", example.span.position().line),
            },
            fault: if example.marks.has("nocheck") { None } else { faults.find(Diagnostic::is_error) },
            example,
            cluster,
            submissions,
            fingerprint: None,
            outcome: OnceLock::new(),
            obstacle: None,
            files: Vec::new(),
            timeout: selection.timeout,
        };
        case.obstacle = match case.cluster.as_deref().zip(selection.cluster) {
            Some((own, here)) if own != here => Some(Outcome::skipped(format!("it is for {own}, and this is {here}"))),
            _ if selection.is_dry() => None,
            _ => case.prepare(examples, index, page, book).err(),
        };
        case
    }

    /// Reads its marks, and says what stops it from running.
    fn prepare(&mut self, examples: &[Example], index: usize, page: &str, book: &Book) -> Result<(), Outcome> {
        let example = &self.example;
        let wrong = |(reason, span)| Outcome::failed(Cause::Check, reason).at(span);
        if let Some(fault) = &self.fault {
            return Err(wrong((fault.message.clone(), fault.span.clone())));
        }
        if let Some((mark, value)) = example.marks.get("timeout").zip(example.marks.value("timeout")) {
            self.timeout = Some(value.parse::<TimeLimit>().map_err(|why| wrong((why, mark.span.clone())))?.0);
        }
        self.files = record::declared_files(examples, index, page, &book.files, &mut Vec::new()).map_err(wrong)?;
        if example.marks.has("sequence")
            && let Some(name) = example.download_name()
        {
            self.files.push(File { path: name.to_owned(), text: example.text.text().to_owned() });
        }
        if example.is_counter_example() {
            return Err(Outcome::skipped("it is a counter-example, which only `--runner dry-run` tries"));
        }
        self.unfilled(example.text.text().len()).map_or(Ok(()), Err)
    }

    /// A skip for the first placeholder that starts before `end` and has no value.
    pub(super) fn unfilled(&self, end: usize) -> Option<Outcome> {
        let blank = self.example.placeholders.first().filter(|blank| blank.range.start < end)?;
        let written = &self.example.text.text()[blank.range.clone()];
        Some(Outcome::skipped(match &blank.name {
            Some(name) => format!("the placeholder `{written}` has no value: give one with `--set {name}=…`"),
            None => format!("`{written}` stands for something that is left out"),
        }))
    }

    /// What its own directives ask for, if it is a job script.
    pub(super) fn batch(&self) -> Option<&Ruling> {
        let first = self.submissions.first()?;
        let has_directives = self.example.text.text().lines().any(is_read_by_sbatch);
        let is_own = first.request.command == Command::Sbatch && first.request.program.is_none();
        (self.example.content == Content::Script && has_directives && is_own).then_some(first)
    }
}

/// Whether a line is one of Slurm's directives, or one that `sbatch` translates.
pub(super) fn is_read_by_sbatch(line: &str) -> bool {
    line.starts_with("#SBATCH") || slurm::is_foreign_directive(line)
}

/// How many cases of its sequence come before it.
pub(super) fn position(case: &Case, sequence: &[Case]) -> usize {
    sequence.iter().take_while(|other| other.name != case.name).count()
}

/// What a request gets. One that the database refuses, but that is run even so, gets what it asks for.
pub(super) fn jobs_of(submission: &Ruling) -> Vec<Job> {
    match submission.jobs.is_empty() {
        true => slurm::admit(&Cluster::default(), None, &submission.request).jobs,
        false => submission.jobs.clone(),
    }
}
