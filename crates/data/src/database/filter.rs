//! Reads a cluster's submit filter, with the files that it may require.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::files::{self, Files, ReadError};
use base::rules;
use base::source::{Source, Span};
use slurm::{CommandReply, FaultKind, FilterLine, Finding, Literals, LuaFile, Mode, Request, SubmitFilter};

use super::ClusterData;
use crate::schema::{FilterSettings, items};

/// The most code in one filter. Each job runs the top level of all that is required.
const MOST_BYTES: usize = 1 << 20;

impl ClusterData {
    /// Gives the cluster its filter. One that cannot be run is reported here, once, and left out.
    pub(super) fn load_filter(&mut self, files: &Files) -> Result<(), Diagnostic> {
        let Some(site) = self.facts.site.as_ref().filter(|_| self.is_slurm()) else { return Ok(()) };
        let Some(path) = &site.submit_filter else { return Ok(()) };
        let place = self.span_at(&["site", "submit_filter"]).unwrap_or_else(|| Span::of_file(path));
        self.filter_sources = sources(files, path, &place)?;
        let filter = filter(&self.filter_sources, site.filter.clone().unwrap_or_default());
        (self.slurm.site.filter, self.slurm.site.skips_filter) = (Some(Arc::new(filter)), false);

        let plain = Request::from_script("#!/bin/bash\n", &self.slurm, Mode::default());
        let findings = slurm::admit(&self.slurm, self.slurm.readers.first(), &plain).findings;
        let Some(fault) = findings.iter().find_map(|finding| self.filter_fault(finding)) else { return Ok(()) };
        (self.slurm.site.filter, self.slurm.site.skips_filter) = (None, true);
        Err(fault)
    }

    /// A finding that is about the filter and not about a job, as a diagnostic that is the same for every job.
    pub fn filter_fault(&self, finding: &Finding) -> Option<Diagnostic> {
        let fact = finding.facts.first().filter(|_| finding.kind == FaultKind::BrokenFilter)?;
        Some(Diagnostic::new(rules::slurm::of(finding.kind), self.span_of(fact)?, finding.message.clone()))
    }

    /// The paths in the book of the filter's files.
    pub fn filter_paths(&self) -> impl Iterator<Item = &str> {
        self.filter_sources.iter().map(|source| source.path())
    }

    /// Whether the site may hold its filter.
    pub fn publishes_filter(&self) -> bool {
        let settings = self.facts.site.as_ref().and_then(|site| site.filter.as_ref());
        self.slurm.site.filter.is_some() && settings.is_some_and(|settings| settings.publish == Some(true))
    }

    /// A line without its indent. Line 0 stands for the whole filter.
    pub(super) fn filter_span(&self, FilterLine { file, line }: FilterLine) -> Option<Span> {
        let source = self.filter_sources.get(file)?;
        let start: usize = source.text().split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let text = source.text()[start..].lines().next().unwrap_or_default();
        let start = start + text.len() - text.trim_start().len();
        Some(source.span(start..start + text.trim().len()))
    }
}

/// The filter's file, and then each Lua file in or below its folder that one of them names in a string.
fn sources(files: &Files, path: &str, place: &Span) -> Result<Vec<Arc<Source>>, Diagnostic> {
    let unreadable = |why: &dyn std::fmt::Display| {
        Diagnostic::new(&rules::config::UNREADABLE_FILE, place.clone(), format!("cannot read `{path}`: {why}"))
    };
    let main = files::join("", path).ok_or_else(|| unreadable(&ReadError::Outside))?;
    let first = files.read(&main).map_err(|error| match error {
        ReadError::NotUtf8(_) => error.diagnostic(&main),
        error => {
            unreadable(&error).help("copy `job_submit.lua` into the book, and give its path from the book's folder")
        }
    })?;
    let (folder, mut tried) = (files::parent(&main), BTreeSet::from([main.clone()]));
    let (mut sources, mut next) = (vec![first], 0);
    while let Some(source) = sources.get(next).cloned() {
        if sources.iter().map(|source| source.text().len()).sum::<usize>() > MOST_BYTES {
            return Err(unreadable(&format!(
                "with the files that it requires, it is larger than {} MiB",
                MOST_BYTES >> 20
            )));
        }
        let named =
            Literals::of([source.text()]).strings.into_iter().flat_map(|text| paths_named(files, folder, &text));
        for path in named.filter(|path| files::is_below(path, folder) && tried.insert(path.clone())) {
            match files.read(&path) {
                Ok(source) => sources.push(source),
                // If the filter does require such a file, it is told so at that line.
                Err(ReadError::Missing | ReadError::Outside) => {}
                Err(error) => return Err(error.diagnostic(&path)),
            }
        }
        next += 1;
    }
    Ok(sources)
}

/// The files that a string could stand for: a module, a path on the controller, or the start of some modules' names.
fn paths_named(files: &Files, folder: &str, text: &str) -> Vec<String> {
    let is_name = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    if text.len() > 200 || !text.starts_with(|c| c != '.') || !text.chars().all(is_name) {
        return Vec::new();
    }
    let names = if text.ends_with(".lua") {
        text.match_indices('/').map(|(at, _)| &text[at + 1..]).chain([text]).map(String::from).collect()
    } else if let Some(below) = text.strip_suffix('.').and_then(|name| files::join(folder, &name.replace('.', "/"))) {
        return files.list(&below).paths.into_iter().filter(|path| path.ends_with(".lua")).collect();
    } else {
        Vec::from(SubmitFilter::module_paths(text))
    };
    names.iter().filter(|name| !name.starts_with('/')).filter_map(|name| files::join(folder, name)).collect()
}

fn filter(sources: &[Arc<Source>], settings: FilterSettings) -> SubmitFilter {
    let folder = files::parent(sources[0].path());
    let file =
        |source: &Arc<Source>| LuaFile { name: files::below(source.path(), folder).into(), text: source.text().into() };
    let missing = items(&settings.missing_files).iter().map(|path| (path.clone(), None));
    let reply = |(command, reply): (String, crate::schema::CommandReply)| {
        (command, CommandReply { output: reply.output.unwrap_or_default(), status: reply.status.unwrap_or(0) })
    };
    SubmitFilter {
        files: sources.iter().map(file).collect(),
        lua: settings.lua,
        texts: missing.chain(settings.files.into_iter().flatten().map(|(path, text)| (path, Some(text)))).collect(),
        commands: settings.commands.into_iter().flatten().map(reply).collect(),
        environment: settings.environment.map(|variables| variables.into_iter().collect()),
        directory: settings.directory,
    }
}
