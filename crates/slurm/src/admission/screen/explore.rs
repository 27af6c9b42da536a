//! Finds whether a filter's answer turns on what is not known, and a case in which the job runs.

use std::collections::VecDeque;

use super::{
    Effort,
    case::{Attempt, Case, Setting},
};
use crate::{
    FilterLine, Finding, OptionName as Opt, Question,
    admission::shape::{Memory, Shape},
    filter::End,
};

/// How many cases are tried for one component.
const MOST_CASES: usize = 400;

/// How much of something a job asks for.
type Amount = fn(&Shape) -> Option<u64>;

/// What can be said of one component.
pub(super) enum Conclusion {
    /// The command refuses it for these faults, so the filter never sees it.
    Unsent(Vec<Finding>),
    /// Slurm refuses it for a reason that the filter has no part in.
    Untouched,
    /// The filter does this. It says the same to the user in every case only if `is_constant`.
    Certain { attempt: Attempt, is_constant: bool },
    /// The job runs in this case, but the filter's answer depends on the question.
    Possible(Attempt, Question),
    /// It ran in no case that was tried, of which this is the most telling, but others could not be.
    Unlikely(Attempt, Question),
    /// The first case alone was tried, and the filter looked at what could be otherwise.
    Glimpsed(Attempt),
}

impl Attempt {
    fn is_finished(&self) -> bool {
        !matches!(self.run.end, End::Unanswered(_) | End::Broken(..))
    }

    /// Where Lua raised an error. Its words differ from one release to the next.
    fn failure(&self) -> Option<FilterLine> {
        if let End::Failed(_, at) = self.run.end { Some(at) } else { None }
    }

    /// Whether the filter does the same to the job in both, whatever it says.
    fn agrees_with(&self, other: &Self) -> bool {
        let changes = |attempt: &'_ Self| {
            Vec::from_iter(attempt.rewritten.changes.iter().map(|change| (change.drops.clone(), change.adds.clone())))
        };
        other.is_finished()
            && self.is_refused == other.is_refused
            && match self.is_refused {
                true => self.run.places == other.run.places,
                false => self.rewritten.hold == other.rewritten.hold && changes(self) == changes(other),
            }
    }
}

impl Setting<'_> {
    pub(super) fn conclude(&self, effort: Effort) -> Conclusion {
        // A size that is left open may only seem to be wrong.
        let is_whole =
            !self.request.fragment && !self.component.options.iter().any(|option| self.is_placeholder(option));
        let first = match self.attempt(Case::default(), !is_whole) {
            Ok(attempt) => attempt,
            Err(faults) => return Conclusion::Unsent(faults),
        };
        if first.questions.is_empty() || !first.is_finished() {
            return Conclusion::Certain { attempt: first, is_constant: true };
        }
        if effort == Effort::Glance {
            return Conclusion::Glimpsed(first);
        }
        if first.is_refused || self.request.fragment {
            return self.search(first);
        }
        let mut is_constant = true;
        let mut differs = |case| {
            self.attempt(case, false).is_ok_and(|other| {
                is_constant &= other.run.message == first.run.message && other.failure() == first.failure();
                !first.agrees_with(&other)
            })
        };
        let turns_on =
            first.questions.iter().find(|question| self.cases(&first.case, question).0.into_iter().any(&mut differs));
        match turns_on.cloned() {
            None => Conclusion::Certain { attempt: first, is_constant },
            Some(question) if self.lets_run(&first) => Conclusion::Possible(first, question),
            Some(_) => self.search(first),
        }
    }

    /// Answers one more question at a time, from each case that takes a new path through the filter's code. So a job
    /// that needs both a partition and a QOS is found, without trying every pair.
    fn search(&self, first: Attempt) -> Conclusion {
        if self.lets_run(&first) {
            return Conclusion::Certain { attempt: first, is_constant: false };
        }
        let mut is_hopeless = None;
        let mut is_hopeless = |attempt: &Attempt| {
            let is_plain = !attempt.is_refused && (attempt.rewritten.changes.is_empty() || self.request.is_probe);
            is_plain && *is_hopeless.get_or_insert_with(|| !self.is_admitted(self.component.clone()))
        };
        if is_hopeless(&first) {
            return Conclusion::Certain { attempt: first, is_constant: false };
        }
        let (mut budget, mut doubt, mut seen, mut queue) = (MOST_CASES, None, vec![first], VecDeque::from([0]));
        while let Some(index) = queue.pop_front() {
            for question in seen[index].questions.clone() {
                let (cases, is_all) = self.cases(&seen[index].case, &question);
                if !is_all || cases.len() > budget {
                    doubt.get_or_insert(question.clone());
                }
                let count = cases.len().min(budget);
                budget -= count;
                for attempt in cases.into_iter().take(count).filter_map(|case| self.attempt(case, false).ok()) {
                    if !attempt.is_finished() {
                        doubt.get_or_insert(question.clone());
                    } else if self.lets_run(&attempt) {
                        let question = attempt.case.answered.first().unwrap_or(&question).clone();
                        return Conclusion::Possible(attempt, question);
                    } else if is_hopeless(&attempt) {
                        return Conclusion::Untouched;
                    } else if seen.iter().all(|earlier| self.is_news(&attempt, earlier)) {
                        // A new refusal is a step forward, where a new path may be only a detour.
                        let is_forward =
                            attempt.is_refused && seen.iter().all(|earlier| !earlier.agrees_with(&attempt));
                        if is_forward {
                            queue.push_front(seen.len())
                        } else {
                            queue.push_back(seen.len())
                        }
                        seen.push(attempt);
                    }
                }
            }
        }
        let is_telling =
            |attempt: &Attempt| attempt.is_refused && self.blamed(attempt).is_some_and(|name| name != Opt::Partition);
        let telling = if seen[0].is_refused && !seen.iter().all(|other| seen[0].agrees_with(other)) {
            seen.iter().position(is_telling)
        } else {
            None
        };
        let attempt = seen.swap_remove(telling.unwrap_or(0));
        match doubt.filter(|_| !self.request.is_probe) {
            Some(question) => Conclusion::Unlikely(attempt, question),
            None => Conclusion::Certain { attempt, is_constant: false },
        }
    }

    /// A probe is one of many, and needs no proof that there is no way in, so it follows no detours.
    fn is_news(&self, attempt: &Attempt, earlier: &Attempt) -> bool {
        !earlier.agrees_with(attempt) || !self.request.is_probe && earlier.run.steps != attempt.run.steps
    }

    fn lets_run(&self, attempt: &Attempt) -> bool {
        if attempt.is_refused || attempt.rewritten.hold.is_some() {
            return false;
        }
        let (component, _) = self.received(attempt);
        self.shortfall(&component).is_none() && self.is_admitted(component)
    }

    /// The option of which a probe gets less than it asks for. Such a job runs, but is not the one that was wished for.
    pub(super) fn shortfall(&self, received: &crate::Component) -> Option<Opt> {
        if !self.request.is_probe {
            return None;
        }
        let (asked, given) = (self.shape(self.component).0, self.shape(received).0);
        let memory = |shape: &Shape| match shape.memory {
            Some(Memory::Node(mib)) => Some(mib).filter(|mib| *mib > 0),
            _ => None,
        };
        let amounts: [(Opt, Amount); _] = [
            (Opt::Time, |shape| shape.time.map(|time| time.minutes().unwrap_or(u64::MAX))),
            (Opt::Nodes, |shape| shape.min_nodes),
            (Opt::Ntasks, |shape| shape.tasks),
            (Opt::CpusPerTask, |shape| shape.cpus_per_task),
            (Opt::Gpus, |shape| Some(shape.gpus())),
            (Opt::Mem, memory),
        ];
        let is_cut = |(_, amount): &(Opt, Amount)| amount(&given).is_some_and(|given| Some(given) < amount(&asked));
        let is_moved =
            self.component.text(Opt::Partition).is_some_and(|name| received.text(Opt::Partition) != Some(name));
        is_moved.then_some(Opt::Partition).or(amounts.into_iter().find(is_cut).map(|(name, _)| name))
    }
}
