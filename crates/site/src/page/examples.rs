//! Finds and judges a page's examples, and notes on each block what its readers are to be told.

use std::collections::BTreeSet;

use base::diagnostic::{Diagnostic, Severity};
use base::history;
use base::source::Span;
use base::text::FAILED_TEXT;
use check::example::{self, Earlier, Example};
use check::shell::session::Label;
use check::{Assumption, Coverage, Judgement, judge_in_order};
use markdown::{Checked, Document, Node, Placeholder};

use crate::book::Book;
use crate::context::Context;
use crate::record::{Answer, Attempt, Run};

/// All that a page takes from an example's judgement.
#[derive(Debug, PartialEq)]
pub struct Standing {
    /// How much of it was checked, if it holds anything to check.
    pub coverage: Option<Coverage>,
    /// The cluster that it was checked against.
    pub cluster: Option<String>,
    /// What was not checked.
    pub assumptions: Vec<Assumption>,
    mark: Option<String>,
    placeholders: Vec<Placeholder>,
    account: Option<(String, usize)>,
    leaves: Earlier,
    diagnostics: Vec<Diagnostic>,
}

impl Standing {
    /// The standing of an example that was judged for this book.
    pub fn of(judgement: Judgement, book: &Book) -> Self {
        let mark = judgement.cluster.as_ref().and_then(|name| judgement.mark(book.database.clusters[name].title()));
        let coverage = judgement.coverage();
        let of_account = judgement.account_placeholder();
        let Judgement { cluster, assumptions, mut placeholders, leaves, diagnostics, .. } = judgement;
        let account = cluster.clone().zip(of_account.as_ref().map(|placeholder| placeholder.range.start));
        placeholders.extend(of_account.filter(|placeholder| placeholder.range.is_empty() && account.is_some()));
        placeholders.sort_by_key(|placeholder| placeholder.range.start);
        Self { coverage, cluster, assumptions, mark, placeholders, account, leaves, diagnostics }
    }
}

/// The page's examples, and the standing of each.
pub(super) fn examples(
    document: &mut Document<'_>,
    page: &Context<'_>,
    reads: &mut Vec<String>,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Example>, Vec<Standing>) {
    let declared = page.book.config.theme.placeholder_words();
    let (items, mut examples): (Vec<_>, Vec<_>) =
        example::find(document, page.named_cluster.as_ref(), &declared).into_iter().unzip();
    let earlier_faults = Faults::among(diagnostics);
    let judgements = judge_in_order(examples.iter_mut(), &page.book.database);
    let standings = Vec::from_iter(judgements.into_iter().map(|judgement| Standing::of(judgement, page.book)));
    for ((index, example), standing) in items.iter().zip(&examples).zip(&standings) {
        if let Node::Code(block) = &mut document.items[*index].node {
            // An unlabelled block may hold markup or output, whose angle brackets are nothing to fill in.
            let may_be_anything = Label::of(&example.language) == Label::Plain && standing.coverage.is_none();
            block.checked = Checked {
                mark: standing.mark.clone(),
                is_partial: !standing.assumptions.is_empty(),
                placeholders: if may_be_anything { Vec::new() } else { standing.placeholders.clone() },
                account: standing.account.clone(),
                ran: None,
            };
        }
        diagnostics.extend_from_slice(&standing.diagnostics);
    }
    let Book { record, files, database, .. } = page.book;
    let [runs, dry_runs] = [Attempt::Run, Attempt::DryRun]
        .map(|attempt| record.runs_in(attempt, &examples, &page.route.source, files, database, reads));
    for (index, example) in examples.iter().enumerate() {
        let item = &mut document.items[items[index]];
        if let Node::Code(block) = &mut item.node {
            let (run, dry_run) = (runs.get(&index).copied(), dry_runs.get(&index).copied());
            block.checked.ran = attempts_in_words(example, run, dry_run);
            // The cluster's own word outweighs the database's.
            let is_refused = |dry_run: &Run| {
                dry_run.answer == Some(Answer::Rejected) && standings[index].cluster.as_ref() == Some(&dry_run.cluster)
            };
            block.checked.mark.take_if(|_| dry_run.is_some_and(is_refused));
            // A real run that stands alone rests on no assumption.
            block.checked.is_partial &= block.checked.mark.is_some() || run.is_none();
            // A baseline or a lowered rule may let it be published. A part that failed to expand was never judged.
            if standings[index].diagnostics.iter().any(Diagnostic::is_error)
                || block.code.text().contains(FAILED_TEXT)
                || earlier_faults.start_in(&document.text.span(item.range.clone()))
            {
                (block.checked.mark, block.checked.ran) = (None, None);
            }
        }
    }
    (examples, standings)
}

/// Where the faults of a page's tags and includes start, by file and offset.
struct Faults(BTreeSet<(String, usize)>);

impl Faults {
    fn among(diagnostics: &[Diagnostic]) -> Self {
        let of_expansion = diagnostics.iter().filter(|problem| problem.rule.severity == Severity::Error);
        Self(of_expansion.map(|problem| (problem.span.path().to_owned(), problem.span.range().start)).collect())
    }

    fn start_in(&self, span: &Span) -> bool {
        let place = |offset| (span.path().to_owned(), offset);
        !self.0.is_empty() && self.0.range(place(span.range().start)..place(span.range().end)).next().is_some()
    }
}

/// A dry run is told of if it bears the page out, and says something that a real run has not.
fn attempts_in_words(example: &Example, run: Option<&Run>, dry_run: Option<&Run>) -> Option<String> {
    let told = |what: &str, run: &Run| Some(format!("{what} on {}, {}", run.cluster, history::in_words(&run.date)?));
    let is_news = |dry_run: &&Run| run.is_none_or(|run| run.date < dry_run.date || run.cluster != dry_run.cluster);
    let answer = dry_run.filter(is_news).and_then(|dry_run| match (dry_run.answer?, example.is_counter_example()) {
        (Answer::Accepted, false) => told("accepted in a dry run", dry_run),
        (Answer::Rejected, true) => told("refused in a dry run", dry_run),
        _ => None,
    });
    run.and_then(|run| told("ran", run)).into_iter().chain(answer).reduce(|run, answer| format!("{run}; {answer}"))
}
