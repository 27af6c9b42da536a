//! From what a filter did to findings, gaps and the request that admission goes on with.

use super::{
    Screened,
    case::{Attempt, Case, Setting},
    explore::Conclusion,
};
use crate::{
    Detail, Fact, FaultKind, FilterLine, Finding, Gap, OptionName as Opt, Question, Unknown, Verdict,
    filter::{End, Read},
    gap,
    options::Value,
};

/// How many options are taken out in turn, to find the one that a refusal concerns.
const MOST_SUSPECTS: usize = 6;

impl Screened<'_> {
    pub(super) fn take(&mut self, setting: &Setting, conclusion: Conclusion) {
        match conclusion {
            Conclusion::Unsent(_) => self.is_blind = true,
            Conclusion::Untouched => {}
            Conclusion::Certain { attempt, is_constant } => self.follow(setting, attempt, is_constant),
            Conclusion::Possible(attempt, question) => {
                self.note(setting, question);
                self.edits.clone_from(&attempt.case.edits);
                self.follow(setting, attempt, false);
            }
            Conclusion::Unlikely(attempt, question) if attempt.is_refused => {
                let doubt = format!("the submit filter's answer may depend on {}", question.describe());
                self.findings.push(setting.refusal(&attempt).giving(Verdict::Accepted).help(doubt));
                self.note(setting, question);
                self.leave_open(setting, &attempt);
            }
            Conclusion::Unlikely(attempt, question) => {
                self.note(setting, question);
                self.leave_open(setting, &attempt);
            }
            Conclusion::Glimpsed(attempt) => self.leave_open(setting, &attempt),
        }
    }

    fn note(&mut self, setting: &Setting, question: Question) {
        let option = if let Question::Option(name) = question { setting.component.get(name) } else { None };
        gap::note(&mut self.gaps, Unknown::FilterAsks(question), option.map(|option| &option.span));
    }

    /// Goes on with all that the filter could set left open.
    fn leave_open(&mut self, setting: &Setting, attempt: &Attempt) {
        let request = self.request.to_mut();
        let is_changed = |name| attempt.rewritten.changes.iter().any(|change| change.drops.contains(&name));
        let options = request.components[setting.index].options.iter_mut();
        options.filter(|option| is_changed(option.name)).for_each(|option| option.parsed = Value::Unknown);
        request.fragment = true;
    }

    fn follow(&mut self, setting: &Setting, attempt: Attempt, tells_all: bool) {
        let is_probe = setting.request.is_probe;
        match &attempt.run.end {
            End::Unanswered(question) => {
                self.is_blind = !is_probe;
                return self.note(setting, question.clone());
            }
            End::Broken(why, at) => {
                let finding = cited(FaultKind::BrokenFilter, format!("the submit filter cannot be run: {why}"), &[*at]);
                self.findings.push(if is_probe { finding } else { finding.giving(Verdict::Accepted) });
                (self.is_refused, self.is_blind) = (is_probe, true);
                return gap::note(&mut self.gaps, Unknown::FilterSkipped, None);
            }
            _ if attempt.is_refused => {
                self.is_refused = true;
                return self.findings.push(setting.refusal(&attempt));
            }
            _ if tells_all => self.findings.extend(notice(&attempt)),
            _ => {}
        }
        if let Some(at) = attempt.rewritten.hold {
            self.is_held = true;
            self.findings.push(
                cited(FaultKind::SiteRule, "the submit filter puts this job on hold", &[at]).giving(Verdict::NeverRuns),
            );
        }
        if attempt.rewritten.changes.is_empty() && attempt.case.edits.is_empty() {
            return;
        }
        let (component, read) = setting.received(&attempt);
        let places = Vec::from_iter(attempt.rewritten.changes.iter().map(|change| change.at));
        if let Some(name) = setting.shortfall(&component) {
            let message = match component.text(name).filter(|_| name == Opt::Partition) {
                Some(partition) => format!("the submit filter moves such a job to `{partition}`"),
                None => format!("the submit filter lowers `--{name}` for such a job"),
            };
            self.findings.push(cited(FaultKind::SiteRule, message, &places));
        }
        for read in read {
            let unreadable = read.findings.into_iter().filter(Finding::is_error).map(|fault| {
                let message = format!("the submit filter sets a value that Slurm refuses: {}", fault.message);
                Finding { spans: fault.spans, ..cited(FaultKind::SiteRule, message, &places) }
            });
            self.findings.extend(unreadable);
            read.gaps.into_iter().for_each(|Gap { subject, span }| gap::note(&mut self.gaps, subject, span.as_ref()));
        }
        if setting.is_oddly_sized(&component) {
            self.is_oddly_sized = true;
            gap::note(&mut self.gaps, Unknown::Unmodelled(Opt::Ntasks), None);
        }
        self.request.to_mut().components[setting.index] = component;
        self.changes.extend(attempt.rewritten.changes);
    }
}

fn cited(kind: FaultKind, message: impl Into<String>, places: &[FilterLine]) -> Finding {
    Finding::rejected(kind, message).citing(places.iter().copied().map(Fact::Filter))
}

/// What there is to tell of a job that the filter lets through.
fn notice(Attempt { run, .. }: &Attempt) -> Option<Finding> {
    let finding = match (&run.end, run.message.as_deref().and_then(plain)) {
        (End::Failed(why, at), _) => {
            let finding = cited(FaultKind::FilterNotice, format!("the submit filter fails on this job: {why}"), &[*at]);
            finding.help("Slurm logs the error, skips the rest of the filter, and takes the job")
        }
        (_, message) => cited(FaultKind::FilterNotice, message?, &run.places),
    };
    Some(finding.giving(Verdict::Accepted))
}

/// A message for a terminal, as one line with no colours or rules of stars.
fn plain(message: &str) -> Option<String> {
    let mut parts = message.split("\u{1b}[");
    let first = parts.next().into_iter();
    let after_code = |part| str::split_once(part, |c: char| c.is_ascii_alphabetic()).map_or("", |(_, rest)| rest);
    let text: String = first.chain(parts.map(after_code)).collect();
    let lines = text.lines().filter(|line| line.contains(char::is_alphanumeric));
    let words = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || c.is_control()));
    Some(Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")).filter(|text| !text.is_empty())
}

impl Setting<'_> {
    fn refusal(&self, attempt: &Attempt) -> Finding {
        let Attempt { run, rewritten, .. } = attempt;
        let told = run.message.as_deref().and_then(plain).filter(|_| matches!(run.end, End::Refused(_)));
        let detail = if told.is_some() { Detail::FilterWords } else { Detail::None };
        let (message, places) = match (&run.end, &rewritten.unreadable) {
            (End::Refused(error), _) => (
                told.unwrap_or_else(|| format!("the submit filter refuses this job, with {error}")),
                run.places.clone(),
            ),
            (_, Some((list, at))) => {
                (format!("the submit filter asks for `{list}`, which Slurm cannot read"), vec![*at])
            }
            (End::Failed(why, at), _) => {
                (format!("the submit filter fails on this job, so Slurm refuses it: {why}"), vec![*at])
            }
            _ => Default::default(),
        };
        let places = if places.is_empty() { vec![FilterLine::default()] } else { places };
        let finding = Finding { detail, ..cited(FaultKind::SiteRule, message, &places) };
        if self.request.is_probe { finding } else { self.component.blame(finding, self.blamed(attempt).as_slice()) }
    }

    /// The option that a refusal concerns: one that its message names, or else one without which the job gets further.
    pub(super) fn blamed(&self, Attempt { run, case, .. }: &Attempt) -> Option<Opt> {
        let fields =
            run.reads.iter().rev().filter_map(|read| if let Read::Field(field) = read { Some(field) } else { None });
        let mut suspects: Vec<Opt> = Vec::new();
        for &name in fields.flat_map(|field| field.options()) {
            if !suspects.contains(&name) && self.component.get(name).is_some_and(|option| !self.is_placeholder(option))
            {
                suspects.push(name);
            }
        }
        let words = run.message.as_deref().unwrap_or_default().split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let mut named = words.filter_map(|word| Opt::parse(word.strip_prefix("--")?));
        // Most rules are about one partition, so leaving that out would get round any of them.
        let partition = suspects.iter().position(|name| *name == Opt::Partition).map(|at| suspects.remove(at));
        let gets_further = |name: &&Opt| {
            let without = Case { edits: [&case.edits[..], &[(**name, None)]].concat(), ..case.clone() };
            self.attempt(without, false)
                .is_ok_and(|other| !other.is_refused || other.run.places != run.places && other.run.steps > run.steps)
        };
        let found = || suspects.iter().take(MOST_SUSPECTS).find(gets_further).copied();
        named.find(|name| suspects.contains(name)).or_else(found).or(partition)
    }
}
