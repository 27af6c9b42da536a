//! The script checker: Slurm's verdict on a script, with each finding placed as a browser counts text.

mod commands;
mod modules;

use serde::{Deserialize, Serialize};
use shell::syntax;
use slurm::{Account, Fact, Finding, Mode, OptionName, Request, Span, Verdict, full_cost, summary};

use self::modules::Trouble;
use crate::Facts;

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
    /// Whether there are commands below the directives. Only `module` is judged.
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
    /// What it costs if it runs to its time limit.
    cost: Option<String>,
    /// How many jobs its array has.
    array: Option<u64>,
}

#[derive(Serialize)]
struct Problem {
    rule: &'static str,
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

/// Reads a script's directives, and lets the cluster know the accounts that they name.
fn read(facts: &mut Facts, script: &str) -> Request {
    let request = Request::from_script(script, &facts.cluster, Mode::default());
    for name in request.components.iter().filter_map(|component| component.get(OptionName::Account)?.value.as_deref()) {
        Account::unseal_among(&mut facts.cluster.accounts, name);
    }
    request
}

fn value_of(request: &Request, option: OptionName) -> Option<&str> {
    request.components.iter().find_map(|component| component.get(option)?.value.as_deref())
}

/// The nearest script in which nothing is known to fail.
pub(crate) fn mended(facts: &mut Facts, Form { script, reader, is_member }: &Form) -> Option<String> {
    let request = read(facts, script);
    let reader = facts.reader(reader, value_of(&request, OptionName::Account).filter(|_| *is_member));
    let mut script = slurm::mend(&facts.cluster, reader.as_ref(), script)?;
    // One module that loads can show what is wrong with the next.
    for _ in 0..MOST_PROBLEMS {
        let troubles = modules::follow(facts, &script, &syntax::parse(&script, &[]), &[]).troubles;
        let mut fixes = troubles.into_iter().filter_map(|trouble| Some((trouble.span, trouble.instead?)));
        let Some((span, instead)) = fixes.next() else { return Some(script) };
        script.replace_range(span, &instead);
    }
    None
}

pub(crate) fn answer(facts: &mut Facts, Form { script, reader, is_member }: &Form) -> Answer {
    let request = read(facts, script);
    let cluster = &facts.cluster;
    let value = |option| value_of(&request, option);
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
    let syntax = syntax::parse(script, &[]);
    let modules = modules::follow(facts, script, &syntax, &admission.jobs);
    let unlisted = (admission.findings.len() + modules.troubles.len()).saturating_sub(MOST_PROBLEMS);
    let problem = |finding: Finding| Problem {
        rule: finding.kind.name(),
        is_error: finding.is_error(),
        is_in_doubt: finding.rests_on_default && cluster.site.is_opaque(),
        at: finding.spans.first().map(range),
        fix: finding.fix.map(|fix| Fix { at: range(&fix.span), replacement: fix.replacement }),
        message: finding.message,
        help: finding.help,
    };
    let of_module = |Trouble { rule, is_error, message, help, span, instead }| {
        let fix = instead.map(|replacement| Fix { at: range(&span), replacement });
        Problem { rule, is_error, message, help, is_in_doubt: false, at: Some(range(&span)), fix }
    };
    let (errors, warnings): (Vec<_>, Vec<_>) = admission.findings.into_iter().partition(Finding::is_error);
    let (failing, doubtful): (Vec<_>, Vec<_>) = modules.troubles.into_iter().partition(|trouble| trouble.is_error);
    let errors = errors.into_iter().map(problem).chain(failing.into_iter().map(of_module));
    let warnings = warnings.into_iter().map(problem).chain(doubtful.into_iter().map(of_module));
    let job = |job: slurm::Job| Job {
        summary: summary(&job, cluster),
        cost: full_cost(&job, cluster),
        array: job.array.map(|array| array.jobs()),
        partition: job.partition,
    };
    let reasons = admission.gaps.iter().map(|gap| gap.subject.reason());
    Answer {
        verdict: admission.verdict,
        problems: errors.chain(warnings).take(MOST_PROBLEMS).collect(),
        unlisted,
        gaps: reasons.chain(modules.gaps).chain(commands::unchecked(&syntax).map(Into::into)).collect(),
        has_commands: !syntax.commands.is_empty(),
        elsewhere: value(OptionName::Clusters).filter(|names| !names.split(',').any(is_here)).map(Into::into),
        jobs: admission.jobs.into_iter().map(job).collect(),
        foreign_account: account.filter(|_| is_foreign).map(Into::into),
    }
}
