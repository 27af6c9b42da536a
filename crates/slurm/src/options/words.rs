//! Turns words into options, as `getopt_long` does for Slurm's commands.
//!
//! After a slip whose meaning is plain, reading goes on as if it were mended, so that one run reports every fault.

use super::{
    Component, JobOption, Mode, Request, UNKNOWN, Word, combinations, conflicts, repair, unmodelled,
    value::{self, Value},
};
use crate::{
    Cluster, Command, Detail, FaultKind, Finding, OptionName as Opt, Span, Unknown, Verdict, Version, gap,
    option_table::{self, OPTIONS, PYXIS, Spec, Takes},
    text::listing,
};

pub(super) const MOST_COMPONENTS: usize = 128;
/// Options whose text is kept unread until all are given, so that a later one replaces even a bad value.
#[rustfmt::skip]
const READ_LAST: &[Opt] = &[
    Opt::Array, Opt::Constraint, Opt::Gpus, Opt::GpusPerNode, Opt::GpusPerSocket, Opt::Gres, Opt::Licenses, Opt::Prefer,
];

fn forgive_replaced(component: &Component, findings: &mut Vec<Finding>) {
    findings.retain(|finding| {
        let is_on = |option: &&JobOption| finding.spans.first().is_some_and(|span| option.span.contains(&span.start));
        let is_replaced = |option: &JobOption| {
            READ_LAST.contains(&option.name) && component.get(option.name).is_some_and(|last| last.span != option.span)
        };
        finding.kind != FaultKind::InvalidValue || !component.options.iter().find(is_on).is_some_and(is_replaced)
    });
}

/// Builds a request from words.
pub(super) struct Reader<'a> {
    pub request: Request,
    pub cluster: &'a Cluster,
    in_script: bool,
    /// Where the last word of each directive ends, in order.
    pub line_ends: Vec<usize>,
    /// The word that a blank last took from the next line, and the index of the finding that says so.
    swallowed: Option<(Span, usize)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(command: Command, cluster: &'a Cluster, mode: Mode) -> Self {
        let request = Request { command, fragment: mode.fragment, page: mode.page, ..Request::default() };
        Self { request, cluster, in_script: false, line_ends: Vec::new(), swallowed: None }
    }

    pub(super) fn finish(mut self) -> Request {
        if self.request.components.len() > MOST_COMPONENTS {
            self.request.components.truncate(1);
            let message = format!("a heterogeneous job can have at most {MOST_COMPONENTS} components");
            self.request.findings.push(Finding::rejected(FaultKind::Conflict, message));
        }
        let version = self.cluster.version.unwrap_or(Version::NEWEST);
        for component in &self.request.components {
            forgive_replaced(component, &mut self.request.findings);
            conflicts::check(component, version, &mut self.request.findings);
            self.request.findings.extend(combinations::check(&self.request, component, version));
        }
        unmodelled::note_gaps(&mut self.request);
        self.request.findings.sort_by_key(|finding| finding.spans.first().map(|span| span.start));
        self.request.findings.dedup();
        self.request
    }

    /// Reads one component's directives, in which every word must belong to an option.
    pub(super) fn read_directives(&mut self, mut words: &[Word]) {
        self.in_script = true;
        self.start_component();
        let mut reported = false;
        while !words.is_empty() {
            let used = self.read_options(words);
            let Some((stray, rest)) = words[used..].split_first() else { break };
            // One report covers a run of stray words, and the words that a faulty option left behind.
            let follows_fault = used > 0 && self.last_fault_is_in(&words[used - 1].span);
            if let Some((_, blank)) = self.swallowed.take_if(|(word, _)| used > 0 && *word == words[used - 1].span) {
                self.refuse_blank(blank);
            } else if !stray.text.contains(UNKNOWN) && !follows_fault && (used > 0 || !reported) {
                self.request.findings.push(repair::stray_word(self, stray));
            }
            self.request.fragment = true;
            (words, reported) = (rest, true);
        }
    }

    /// Reads a command line, where the first other word names the program and `:` starts another component.
    pub(super) fn read_command(&mut self, words: &[Word]) {
        let mut at = 0;
        self.start_component();
        while at < words.len() {
            at += self.read_options(&words[at..]);
            let Some(word) = words.get(at) else { break };
            let is_more_options = word.text.starts_with(UNKNOWN) && at + 1 < words.len();
            if is_more_options {
                self.request.fragment = true;
            }
            if is_more_options && words[at + 1].text.starts_with('-') {
                at += 1;
                continue;
            }
            if word.text != ":" {
                self.request.program.get_or_insert(at);
            }
            // Only srun gives each component a program of its own.
            let reach = if self.request.command == Command::Srun { words.len() } else { at + 1 };
            let Some(colon) = words[at..reach].iter().position(|word| word.text == ":") else { break };
            at += colon + 1;
            self.start_component();
        }
    }

    /// The option that the last blank swallowed has left its value behind, which sbatch refuses.
    fn refuse_blank(&mut self, finding: usize) {
        self.request.findings[finding].verdict = Verdict::Rejected;
        if let Some(blank) = self.request.components.last_mut().and_then(|component| component.options.last_mut()) {
            blank.parsed = Value::Unknown;
        }
    }

    fn start_component(&mut self) {
        let next = self.request.components.last().map(Component::successor).unwrap_or_default();
        self.request.components.push(next);
    }

    fn last_fault_is_in(&self, word: &Span) -> bool {
        let last = self.request.findings.last().filter(|finding| finding.is_error());
        last.and_then(|finding| finding.spans.first())
            .is_some_and(|span| span.start < word.end && word.start < span.end)
    }

    /// The options that this command has on this cluster.
    pub(super) fn specs(&self) -> impl Iterator<Item = Spec<'a>> {
        self.offered(OPTIONS.iter())
    }

    pub(super) fn spec(&self, name: &str) -> Option<Spec<'a>> {
        self.offered(option_table::spelt(name)).find(|spec| spec.spelling == name)
    }

    pub(super) fn short(&self, letter: char) -> Option<Spec<'a>> {
        self.offered(option_table::lettered(letter)).find(|spec| spec.short == Some(letter))
    }

    /// Those of Slurm's options that this command has, and then the site's.
    fn offered(&self, built_in: impl Iterator<Item = &'static Spec<'static>>) -> impl Iterator<Item = Spec<'a>> {
        let (command, version) = (self.request.command, self.cluster.version);
        let extras = option_table::site_options(self.cluster);
        built_in
            .filter(move |spec| spec.is_for(command) && spec.is_in(version))
            .map(|spec| *spec as Spec<'a>)
            .chain(extras)
    }

    /// Reads options up to the first other word, and gives the number of words used.
    fn read_options(&mut self, words: &[Word]) -> usize {
        let mut at = 0;
        while let Some(written) = words.get(at) {
            let (finding, mended) = repair::mend_dashes(self, written).unzip();
            self.request.findings.extend(finding);
            let mended = mended.flatten().map(|text| Word { text, span: written.span.clone() });
            let word = mended.as_ref().unwrap_or(written);
            let next = words.get(at + 1);
            let took_next = match word.text.strip_prefix('-') {
                None | Some("") => break,
                Some("-") => return at + 1,
                Some(long) if long.starts_with('-') => self.read_long(word, next),
                Some(_) => self.read_shorts(word, next),
            };
            at += 1 + usize::from(took_next);
        }
        at
    }

    /// Reads `--name`, `--name=value` or `--name value`, and says whether it used the next word.
    fn read_long(&mut self, word: &Word, next: Option<&Word>) -> bool {
        let name = word.text[2..].split('=').next().unwrap_or_default();
        let joined = (name.len() + 2 < word.text.len()).then_some(name.len() + 3);
        if let Some(spec) = self.spec(name) {
            return self.add(spec, word, joined, next);
        }
        let mut specs: Vec<Spec> = self.specs().filter(|spec| spec.spelling.starts_with(name)).collect();
        specs.dedup_by_key(|spec| spec.long_name());
        if specs.is_empty()
            && let Some(spec) = PYXIS.iter().find(|spec| spec.spelling == name)
        {
            gap::note(&mut self.request.gaps, Unknown::PluginOption(name.into()), Some(&word.span));
            specs.push(*spec);
        }
        match specs[..] {
            [spec] => return self.add(spec, word, joined, next),
            _ if name.contains(UNKNOWN) => {}
            [] => {
                let (finding, mended) = repair::unknown_option(self, word, name);
                if let Detail::UnknownLongOption { is_slip: false, .. } = finding.detail {
                    gap::note(&mut self.request.gaps, Unknown::PluginOption(name.into()), Some(&word.span));
                }
                self.request.findings.push(finding);
                if let Some(text) = mended {
                    return self.read_long(&Word { text, span: word.span.clone() }, next);
                }
            }
            _ => {
                let names: Vec<String> = specs.iter().map(|spec| format!("--{}", spec.spelling)).collect();
                let message = format!("`--{name}` could be {}", listing(names.iter().map(String::as_str), "or"));
                let finding = Finding::rejected(FaultKind::UnknownOption, message).at(&word.span);
                self.request.findings.push(match self.spec(&format!("{name}s")) {
                    Some(plural) => repair::suggest(
                        finding,
                        word,
                        &format!("{}{}", plural.spelling, &word.text[name.len() + 2..]),
                        false,
                    ),
                    None => finding.help("write the option in full"),
                });
            }
        }
        self.request.fragment = true;
        false
    }

    /// Reads `-n4`, `-n 4` or a bundle such as `-vO`, and says whether it used the next word.
    fn read_shorts(&mut self, word: &Word, next: Option<&Word>) -> bool {
        for (at, letter) in word.text.char_indices().skip(1) {
            let Some(spec) = self.short(letter) else {
                if letter != UNKNOWN {
                    let message = format!("{} has no option `-{letter}`", self.request.command.name());
                    self.request.findings.push(Finding::rejected(FaultKind::UnknownOption, message).at(&word.span));
                }
                self.request.fragment = true;
                break;
            };
            if spec.takes != Takes::Nothing {
                return self.add(spec, word, Some(at + 1).filter(|at| *at < word.text.len()), next);
            }
            self.add(spec, word, None, None);
        }
        false
    }

    /// Records an option whose value, if `joined`, starts at that offset of its word.
    pub(super) fn add(&mut self, spec: Spec, word: &Word, joined: Option<usize>, next: Option<&Word>) -> bool {
        let name = spec.long_name();
        // sbatch joins all the directives, so it takes the next line's first word. A page leaves a blank to fill in.
        let ends_line = self.line_ends.binary_search(&word.span.end).is_ok();
        let is_blank = ends_line && self.request.page;
        let next = next.filter(|_| joined.is_none() && spec.takes == Takes::Value && !is_blank);
        let swallowed = next.filter(|next| ends_line && next.text.starts_with('-'));
        let holder = joined.map(|at| (word, at)).or(next.map(|next| (next, 0)));
        let mut option = JobOption {
            name: spec.name,
            other_name: (spec.name == Opt::Other).then(|| name.into()),
            value: holder.map(|(word, at)| word.text[at..].into()),
            span: word.span.start..next.filter(|_| swallowed.is_none()).unwrap_or(word).span.end,
            value_span: holder
                .filter(|(word, _)| word.is_verbatim())
                .map(|(word, at)| word.span.start + at..word.span.end),
            parsed: Value::Unknown,
        };
        let invalid = |message: String| Finding::rejected(FaultKind::InvalidValue, message).at(&option.span);
        let read = match (option.value.as_deref(), spec.takes) {
            (Some(_), Takes::Nothing) => Err(invalid(format!("`--{name}` takes no value"))),
            (None, Takes::Value) if is_blank || self.request.page && self.request.fragment => Ok(Value::Unknown),
            (None, Takes::Value) => Err(invalid(format!("`--{name}` needs a value"))),
            (None, _) => Ok(Value::Plain),
            (Some(""), _) if self.request.page => Ok(Value::Unknown),
            (Some(text), _) => value::parse(&spec, text, self.request.command, self.cluster.version)
                .map_err(|why| repair::invalid_value(self, &spec, &option, why)),
        };
        let variable = if self.in_script { repair::shell_variable(&option) } else { None };
        match (read, variable) {
            (read, _) if swallowed.is_some() => {
                self.swallowed = swallowed.map(|taken| (taken.span.clone(), self.request.findings.len()));
                let verdict = if read.is_ok() { Verdict::Accepted } else { Verdict::Rejected };
                self.request.findings.push(repair::blank(&option).giving(verdict));
                option.parsed = read.unwrap_or(Value::Unknown);
            }
            (Ok(parsed), variable) => {
                // Such as a file of hosts, or a choice of licences.
                let is_written = option.value.as_ref().is_some_and(|text| !text.is_empty() && !text.contains(UNKNOWN));
                if parsed == Value::Unknown && is_written {
                    gap::note(&mut self.request.gaps, Unknown::Unmodelled(spec.name), Some(&option.span));
                }
                option.parsed = parsed;
                self.request.findings.extend(variable);
                if self.cluster.version.is_none() {
                    self.request.findings.extend(repair::equals_in_gres(&option));
                }
            }
            (Err(_), Some(variable)) => self.request.findings.push(variable.giving(Verdict::Rejected)),
            (Err(finding), None) => self.request.findings.push(finding),
        }
        if let Some(component) = self.request.components.last_mut() {
            component.options.push(option);
        }
        next.is_some()
    }
}
