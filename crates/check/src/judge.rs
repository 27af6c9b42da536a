//! Judges an example or a script file: picks its cluster, has it read and checked, and applies what its page says of it.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::config::UNKNOWN_NAME;
use base::rules::markup::MARK;
use base::rules::slurm::NOT_REJECTED;
use base::source::{Source, Span};
use base::{rules, suggest};
use data::{ClusterData, Database};
use rustc_hash::FxHashMap;
use slurm::Verdict;

use crate::across;
use crate::assumption::{Assumption, Reason, Subject};
use crate::checks::Checker;
use crate::closest::closest;
use crate::example::{Clue, Earlier, Example, Said, WrittenFor, clusters_in, clusters_of, wording};
use crate::judgement::{Judgement, put_in_doubt};
use crate::script::{Excuse, Script};

/// Judges a page's examples, and tells each what those before it leave behind.
pub fn judge_in_order<'a>(examples: impl Iterator<Item = &'a mut Example>, database: &Database) -> Vec<Judgement> {
    let mut examples = Vec::from_iter(examples);
    across::relate(&mut examples, database);
    let mut earlier = Earlier::default();
    let judge_next = |example: &mut Example| {
        example.earlier = earlier;
        let judgement = judge(example, database);
        earlier = judgement.leaves;
        judgement
    };
    examples.into_iter().map(judge_next).collect()
}

/// Everything that is wrong with an example, and all that is not known of it. It depends on nothing but its arguments.
pub fn judge(example: &Example, database: &Database) -> Judgement {
    match example.marks.get("nocheck") {
        None => judge_anyway(example, database),
        Some(mark) => {
            let read = check(example, database, None);
            let exempt = read.coverage().map(|_| Assumption { span: mark.span.clone(), reason: Reason::Exempt });
            Judgement { assumptions: Vec::from_iter(exempt), ..unjudged(read) }
        }
    }
}

/// What the checks make of an example, even one that is exempt from them, on `cluster` if that can run it.
pub fn judge_to_run(example: &Example, database: &Database, cluster: Option<&str>) -> Judgement {
    let usual = judge_anyway(example, database);
    let may_be_for = |name: &&str| clusters_of(&example.clues, database).0.iter().any(|other| other.name == *name);
    let Some(name) = cluster.filter(|name| usual.cluster.as_deref() != Some(name)).filter(may_be_for) else {
        return usual;
    };
    let mut example = example.clone();
    example.clues.insert(0, Clue::Name(name.into(), example.span.clone()));
    let there = judge_anyway(&example, database);
    if there.diagnostics.is_empty() { there } else { usual }
}

/// Slurm's default for `max_script_size`, beyond which a file is not for [`lint`].
pub const MAX_SCRIPT_BYTES: u64 = 4 << 20;

/// Judges a script file as `sbatch` would, on whichever of the clusters comes closest to running it.
pub fn lint(file: &Arc<Source>, database: &Database, clusters: &[&ClusterData], reader: Option<&str>) -> Judgement {
    let text = Mapped::of(file.whole());
    closest(clusters, |cluster| {
        let mut judgement =
            Checker::for_file(database, cluster, reader).check(Script::of_file(&text, database, cluster));
        // `sbatch` does not judge the jobs that the script goes on to submit.
        judgement.submissions.truncate(1);
        judgement
    })
}

fn judge_anyway(example: &Example, database: &Database) -> Judgement {
    let check = |cluster| check(example, database, cluster);
    let stopped_by = |problem| Judgement { diagnostics: Vec::from_iter(problem), ..unjudged(check(None)) };
    let (clusters, clue) = clusters_of(&example.clues, database);
    if database.has_unread_files() {
        return stopped_by(None);
    } else if let (Some(Clue::Name(name, span)), []) = (clue, &clusters[..]) {
        // A wrong name in front matter or in `book.toml` is reported where that is read.
        return stopped_by(database.named(name, span).err().filter(|_| example.marks.has("cluster")));
    }
    let mut clusters = match with_reader(clusters, example) {
        Ok(clusters) => clusters,
        Err(problem) => return stopped_by(Some(problem)),
    };
    let mut judgement = closest(&clusters, check);
    // "On Alder, use `-p x`" is about Alder, wherever it stands.
    if let Some(passage) = &example.passage
        && !judgement.diagnostics.is_empty()
        && database.clusters.len() > 1
    {
        clusters.extend(clusters_in(passage.text(), database));
        judgement = Some(closest(&clusters, check)).filter(|other| other.diagnostics.is_empty()).unwrap_or(judgement);
    }
    apply_rejected_mark(example, &mut judgement);
    if !judgement.diagnostics.is_empty() && may_be_meant_wrong(example) {
        for problem in &mut judgement.diagnostics {
            put_in_doubt(problem, "the page may show this as wrong; if so, mark it `rejected`");
        }
    }
    let is_slurms = |problem: &&mut Diagnostic| problem.rule.is_named_by("slurm/*");
    if example.written_for != WrittenFor::Slurm {
        for problem in judgement.diagnostics.iter_mut().filter(is_slurms) {
            put_in_doubt(problem, "the page may show this for another scheduler; if so, mark it `nocheck`");
        }
    }
    judgement.diagnostics.extend(unknown_rules(example));
    judgement
}

fn may_be_meant_wrong(example: &Example) -> bool {
    let in_sentence =
        example.passage.as_ref().filter(|passage| passage.path() == example.span.path()).and_then(|passage| {
            let (text, whole, mention) = (passage.source().text(), passage.range(), example.span.range());
            Some(wording::warns_off(text.get(whole.start..mention.start)?, text.get(mention.end..whole.end)?))
        });
    !example.marks.has("rejected") && (example.said == Said::PerhapsWrong || in_sentence == Some(true))
}

/// Only what reading an example tells, and no verdict.
fn unjudged(read: Judgement) -> Judgement {
    Judgement { placeholders: read.placeholders, leaves: read.leaves, ..Judgement::default() }
}

fn check(example: &Example, database: &Database, cluster: Option<&ClusterData>) -> Judgement {
    let mut script = Script::of_example(example, database, cluster);
    let excuses = std::mem::take(&mut script.excuses);
    let mut judgement = Checker::for_example(database, cluster, example).check(script);
    apply_excuses(&excuses, &mut judgement);
    for problem in judgement.diagnostics.extract_if(.., |problem| allows(example, problem.rule)) {
        judgement
            .assumptions
            .push(Assumption { span: problem.span.clone(), reason: Reason::Waived(problem.rule.code) });
    }
    judgement
}

/// Drops the faults that the page shows on purpose. An example with such lines gets no mark, even if it has no fault.
fn apply_excuses(excuses: &[(Span, Excuse)], judgement: &mut Judgement) {
    let Some((first, _)) = excuses.first().filter(|_| judgement.coverage().is_some()) else { return };
    judgement.assumptions.push(Assumption { span: first.clone(), reason: Reason::CounterExample });
    let line = |span: &Span| (span.path().to_owned(), span.position().line);
    let mut by_line = FxHashMap::<_, Vec<Excuse>>::default();
    excuses.iter().for_each(|(span, excuse)| by_line.entry(line(span)).or_default().push(*excuse));
    judgement.diagnostics.retain(|problem| {
        // A job without a GPU is reported at its request, and shown at the program that finds none.
        let places = std::iter::once(&problem.span).chain(problem.related.iter().map(|(span, _)| span));
        !places.filter_map(|span| by_line.get(&line(span))).flatten().any(|excuse| match excuse {
            Excuse::Shown(complaint) => complaint.shows(problem.rule),
            Excuse::CalledWrong => true,
        })
    });
}

/// Those of the clusters that have the example's reader.
fn with_reader<'a>(clusters: Vec<&'a ClusterData>, example: &Example) -> Result<Vec<&'a ClusterData>, Diagnostic> {
    let Some((mark, name)) = example.marks.get("reader").zip(example.reader()) else { return Ok(clusters) };
    let known: Vec<_> = clusters.iter().copied().filter(|cluster| cluster.slurm.reader(name).is_some()).collect();
    if !known.is_empty() {
        return Ok(known);
    }
    let names = clusters.iter().flat_map(|cluster| &cluster.slurm.readers).map(|reader| reader.name.as_str());
    let help = suggest::hint(name, names).unwrap_or_else(|| "describe it under `readers` in the cluster's file".into());
    Err(Diagnostic::new(&UNKNOWN_NAME, mark.span.clone(), format!("there is no reader `{name}`")).help(help))
}

/// The refusal of an example that is marked `rejected` is its point, and so no fault.
fn apply_rejected_mark(example: &Example, judgement: &mut Judgement) {
    let Some(mark) = example.marks.get("rejected").filter(|_| judgement.coverage().is_some()) else { return };
    let asks_slurm = !judgement.submissions.is_empty();
    let is_shown_wrong = judgement.assumptions.iter().any(|assumption| assumption.reason == Reason::CounterExample);
    let is_refused = match asks_slurm {
        true => judgement.verdict() != Verdict::Accepted,
        false => !judgement.diagnostics.is_empty() || is_shown_wrong,
    };
    judgement.diagnostics.retain(|problem| asks_slurm && Subject::of(problem.rule) != Some(Subject::Request));
    // It may be refused for a reason that the database cannot show.
    let mut reasons = judgement.assumptions.iter().map(|assumption| &assumption.reason);
    let matters = |reason: &Reason| !asks_slurm || reason.subject() == Some(Subject::Request);
    let lacks_facts = reasons.any(|reason| matters(reason) && reason.missing_fact().is_some());
    if !is_refused && !judgement.checked.is_empty() && !example.content.is_inline() && !allows(example, &NOT_REJECTED) {
        let mut problem = Diagnostic::new(&NOT_REJECTED, mark.span.clone(), "this is marked `rejected`, but would run");
        problem.help = Some("change the example so that it fails, or remove the mark".to_owned());
        judgement.diagnostics.extend((judgement.cluster.is_some() && !lacks_facts).then_some(problem));
    }
    judgement.assumptions.push(Assumption { span: mark.span.clone(), reason: Reason::CounterExample });
}

fn allows(example: &Example, rule: &rules::Rule) -> bool {
    example.marks.words("allow").any(|(name, _)| rule.is_named_by(name))
}

fn unknown_rules(example: &Example) -> impl Iterator<Item = Diagnostic> {
    let unknown = example.marks.words("allow").filter(|(name, _)| !rules::all().any(|rule| rule.is_named_by(name)));
    unknown.map(|(name, span)| {
        let codes = || rules::all().map(|rule| rule.code);
        let meant = codes().find(|code| code.split_once('/').is_some_and(|(_, short)| short == name));
        let help = meant.or_else(|| suggest::closest(name, codes())).map(|code| format!("did you mean `{code}`?"));
        Diagnostic::new(&MARK, span.clone(), format!("there is no rule `{name}`")).help(help)
    })
}
