//! The script checker: Slurm's verdict on a script, with each finding placed as a browser counts text.

use serde::{Deserialize, Serialize};
use slurm::{Account, Fact, FaultKind, Finding, Mode, OptionName, Request, Span, Verdict};

use crate::commands;
use crate::summary::summary;
use slurm::published::Facts;

/// How many findings are shown, errors first.
const MOST_PROBLEMS: usize = 50;

#[derive(Deserialize)]
pub(crate) struct Form {
    script: String,
    reader: String,
    /// The reader says that they belong to the script's account, whatever the guide knows.
    is_member: bool,
}

#[derive(Serialize)]
pub(crate) struct Answer {
    verdict: Verdict,
    problems: Vec<Problem>,
    /// How many more there are.
    unlisted: usize,
    /// Why the verdict may not be the whole truth.
    gaps: Vec<String>,
    /// Whether there are commands below the directives. None is judged.
    has_commands: bool,
    jobs: Vec<Job>,
    /// The script's account, if it is refused only because the guide does not know the reader to be a member.
    foreign_account: Option<String>,
    /// Where the script is sent, if that is not this cluster. The rest of the answer then means nothing.
    elsewhere: Option<String>,
}

#[derive(Serialize)]
struct Job {
    partition: Option<String>,
    summary: String,
    /// How many jobs its array has.
    array: Option<u64>,
}

#[derive(Serialize)]
struct Problem {
    rule: FaultKind,
    is_error: bool,
    message: String,
    help: Option<String>,
    /// The site's submit plug-in could change what this rests on.
    is_in_doubt: bool,
    at: Option<Range>,
    fix: Option<Fix>,
}

#[derive(Serialize)]
struct Fix {
    at: Range,
    replacement: String,
}

/// In UTF-16 units, as JavaScript counts.
#[derive(Serialize)]
struct Range {
    start: usize,
    end: usize,
}

pub(crate) fn answer(facts: &mut Facts, Form { script, reader, is_member }: &Form) -> Answer {
    let request = Request::from_script(script, &facts.cluster, Mode::default());
    for name in request.components.iter().filter_map(|component| component.get(OptionName::Account)?.value.as_deref()) {
        Account::unseal_among(&mut facts.cluster.accounts, name);
    }
    let cluster = &facts.cluster;
    let value = |option| request.components.iter().find_map(|component| component.get(option)?.value.as_deref());
    let is_here = |name: &str| name == "all" || facts.names.iter().any(|alias| alias.eq_ignore_ascii_case(name));
    let account = value(OptionName::Account);
    let admit = |account| slurm::admit(cluster, facts.reader(reader, account).as_ref(), &request);
    let mut admission = admit(None);
    let doubts_membership = |fact: &Fact| matches!(fact, Fact::Accounts | Fact::ReaderAccounts(_));
    let is_foreign = admission.findings.iter().flat_map(|finding| &finding.facts).any(doubts_membership);
    if is_foreign && *is_member {
        admission = admit(account);
    }

    let range = |span: &Span| {
        let units = |end: usize| script.get(..end).map_or(0, |before| before.encode_utf16().count());
        Range { start: units(span.start), end: units(span.end) }
    };
    let unlisted = admission.findings.len().saturating_sub(MOST_PROBLEMS);
    let (errors, warnings): (Vec<_>, Vec<_>) = admission.findings.into_iter().partition(Finding::is_error);
    let problem = |finding: Finding| Problem {
        rule: finding.kind,
        is_error: finding.is_error(),
        is_in_doubt: finding.rests_on_default && cluster.site.is_opaque(),
        at: finding.spans.first().map(range),
        fix: finding.fix.map(|fix| Fix { at: range(&fix.span), replacement: fix.replacement }),
        message: finding.message,
        help: finding.help,
    };
    let job = |job: slurm::Job| Job {
        summary: summary(&job, &cluster.tariff),
        array: job.array.map(|array| array.jobs()),
        partition: job.partition,
    };
    let reasons = admission.gaps.iter().map(|gap| gap.subject.reason());
    Answer {
        verdict: admission.verdict,
        problems: errors.into_iter().chain(warnings).take(MOST_PROBLEMS).map(problem).collect(),
        unlisted,
        gaps: reasons.chain(commands::unchecked(script).map(Into::into)).collect(),
        has_commands: commands::has_any(script),
        elsewhere: value(OptionName::Clusters).filter(|names| !names.split(',').any(is_here)).map(Into::into),
        jobs: admission.jobs.into_iter().map(job).collect(),
        foreign_account: account.filter(|_| is_foreign).map(Into::into),
    }
}
