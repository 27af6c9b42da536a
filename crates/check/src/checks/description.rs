//! Holds a request against what its comments and its sentence say that it asks for.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::line_around;
use base::rules::slurm::{PROSE_DISAGREES, STALE_COMMENT};
use base::source::Span;
use base::suggest::PER_PAGE;
use slurm::{JobOption, Request};

use super::checker::Checker;
use super::contradiction::contradictions;
use super::steps::launcher_counts;
use crate::example::Example;
use crate::example::description::{Description, last_sentence, sentence_around};
use crate::script::{Action, Code, Form, Sequence, Stretch, options};

impl Checker<'_> {
    /// Checks the comment beside each line of a request's options, and one that heads a run of such lines.
    pub(super) fn comments(&mut self, stretch: &Stretch, request: &Request) {
        let (code, comments) = (&stretch.code, &stretch.syntax.comments);
        let text = code.text();
        let ending_at =
            |end: usize| comments.binary_search_by_key(&end, |it| it.end).ok().map(|at| comments[at].clone());
        let mut lines: Vec<Range<usize>> = Vec::new();
        for option in options(request).filter(|option| !option.span.is_empty() && !comments.is_empty()) {
            if lines.last().is_none_or(|line| line.end < option.span.start) {
                lines.push(line_around(text, option.span.start));
            }
        }
        // To the shell, a directive and the remark after it are one comment.
        let beside = lines.iter().filter_map(|line| {
            let comment = ending_at(line.end)?;
            let from = comment.start + usize::from(slurm::is_directive(&text[comment.clone()]));
            Some((from + text[from..comment.end].find('#')?..comment.end, line.clone()))
        });
        let above = lines.chunk_by(|line, next| line.end + 1 == next.start).filter_map(|run| {
            let comment = ending_at(run[0].start.checked_sub(1)?)?;
            let is_alone = text[line_around(text, comment.start).start..comment.start].trim().is_empty();
            (is_alone && !text[comment.clone()].starts_with("#!"))
                .then(|| (comment, run[0].start..run[run.len() - 1].end))
        });
        for (comment, about) in beside.chain(above).take(PER_PAGE) {
            let remark = text[comment].trim_start_matches('#');
            let description = Description::of(remark);
            let found = contradictions(&description, request, &[], |it| about.contains(&it.span.start));
            // A remark may be a directive that is switched off, or say what to do in another case.
            for (option, words) in found.into_iter().filter(|_| !description.has("sbatch if e eg")) {
                let message =
                    format!("this asks for {}, but its comment says “{}”", asked(code, option), &remark[words]);
                let problem = code.fault(&STALE_COMMENT, option.span.clone(), message);
                self.report(problem.help("correct the comment or the option"));
            }
        }
    }

    /// Checks the sentence that leads to an example's only request, or that holds it.
    pub(super) fn sentence(&mut self, example: &Example, sequences: &[Sequence]) {
        let stretches = sequences.iter().flat_map(|sequence| &sequence.stretches);
        let steps = || stretches.clone().flat_map(|stretch| stretch.steps.iter().map(|step| (&stretch.code, step)));
        let requests = || steps().filter_map(|(code, step)| Some((code, step.action.submission()?)));
        let mut jobs = requests().filter(|(_, submission)| submission.form != Form::Step);
        let (Some((code, job)), None) = (jobs.next(), jobs.next()) else { return };
        let Some((sentence, description)) = options(&job.request).next().and_then(|_| sentence_of(example)) else {
            return;
        };
        // The sentence may speak of what runs in the job.
        let mut of_steps = Vec::new();
        for (_, step) in steps() {
            match &step.action {
                Action::Launch(launch) if launch.submission.form == Form::Step => {
                    let values = options(&launch.submission.request).filter_map(|option| option.value.as_deref());
                    of_steps.extend(values.filter_map(|value| value.parse::<u64>().ok()));
                }
                Action::Program => of_steps.extend(launcher_counts(&step.words).into_iter().map(|count| count.asked)),
                _ => {}
            }
        }
        for (option, words) in contradictions(&description, &job.request, &of_steps, |_| true) {
            let words = sentence.slice(words);
            let said = words.text().split_whitespace().collect::<Vec<_>>().join(" ");
            let message = format!("this asks for {}, but the text says “{said}”", asked(code, option));
            let problem = Diagnostic::new(&PROSE_DISAGREES, code.mapped.span(option.span.clone()), message);
            self.report(problem.related(words, "said here").help("correct the text or the option"));
        }
    }
}

fn asked(code: &Code, option: &JobOption) -> String {
    format!("`{}`", &code.text()[option.span.clone()])
}

/// The sentence that speaks of an example and of no other.
fn sentence_of(example: &Example) -> Option<(Span, Description)> {
    let sentence = match (&example.lead, &example.passage) {
        (Some(lead), _) => lead.slice(last_sentence(lead.text())),
        (None, Some(passage)) if passage.path() == example.span.path() => {
            let (whole, mention) = (passage.range(), example.span.range());
            let inner = mention.start.checked_sub(whole.start)?..mention.end.checked_sub(whole.start)?;
            passage.text().get(inner.clone())?;
            passage.slice(sentence_around(passage.text(), inner))
        }
        _ => return None,
    };
    let description = Description::of(sentence.text());
    let is_about_it = match example.lead {
        Some(_) => sentence.text().trim_end().ends_with(':') || description.has("following below here this"),
        None => description.options() == 1,
    };
    is_about_it.then_some((sentence, description))
}
