//! What the claims of one row, sentence or table say about each other's reading.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attribute::{Attribute, Measure, Per, Role};
use super::compare::Verdict;
use super::judged::{Assessment, Judged};
use super::known::Known;
use super::read::{Force, Named};

/// A table with this many figures, most of them wrong, may well be about another machine.
const TOO_MANY_WRONG: usize = 4;

/// A row that names nothing, and fits no nodes in any respect, is about another machine, or is no list of nodes.
pub(super) fn discount_strange_row(row: &mut [Judged]) {
    let is_strange = |judged: &Judged| {
        judged.claim.column.is_some() && !judged.has_subject && !matches!(judged.verdict, Verdict::Agrees(_))
    };
    let says_what_it_is = |judged: &Judged| {
        (judged.claim.label.per == Some(Per::Node) && judged.claim.quantity.times == 1.0)
            || !judged.claim.label.roles.is_empty()
    };
    // A row with several faults in its hardware may be about other nodes than it seems.
    if row
        .iter()
        .filter(|judged| {
            judged.differs() && !judged.claim.label.is_limit() && !judged.claim.label.measure().is_single()
        })
        .count()
        > 1
    {
        row.iter_mut().for_each(|judged| judged.is_certain = false);
    }
    if row.iter().all(is_strange) && (row.len() > 2 || !row.iter().all(says_what_it_is)) {
        row.iter_mut().for_each(|judged| judged.claim.force = Force::Mentioned);
    }
}

/// A subject has one quota and one time limit. Beside the right one, another is for a special case.
pub(super) fn discount_other_cases(figures: &mut [Judged]) {
    let subject = |judged: &Judged| (judged.claim.label.measure(), judged.cluster.map(|cluster| cluster.name.clone()));
    let mut settled = Vec::new();
    for judged in
        figures.iter().filter(|judged| judged.claim.label.is_limit() || judged.claim.label.measure().is_single())
    {
        if let Verdict::Agrees(facts) = &judged.verdict {
            settled.extend(facts.iter().map(|fact| (subject(judged), fact.attribute, fact.owner.clone())));
        }
    }
    for judged in figures {
        let Verdict::Differs(facts) = &judged.verdict else { continue };
        let is_taken = |fact: &Cow<Known>| settled.contains(&(subject(judged), fact.attribute, fact.owner.clone()));
        if facts.iter().all(is_taken) {
            judged.claim.force = Force::Mentioned;
        }
    }
}

impl Assessment<'_> {
    /// Several rows may share out nodes that are alike in the database.
    fn add_up_rows(&mut self) {
        let total = |judged: &Judged| match &judged.verdict {
            Verdict::Differs(facts) if facts[0].attribute.2 == Per::All && facts[0].attribute.0 == Role::Amount => {
                let place = facts[0].span.as_ref().map(|span| span.range().start);
                Some((judged.claim.column, place, facts[0].value.amount as u64))
            }
            _ => None,
        };
        let mut sums = FxHashMap::<_, f64>::default();
        for judged in &self.figures {
            total(judged).into_iter().for_each(|key| *sums.entry(key).or_default() += judged.claim.quantity.amount());
        }
        for judged in &mut self.figures {
            if total(judged).is_some_and(|key| sums[&key] == key.2 as f64) {
                judged.verdict = Verdict::Agrees(Vec::new());
            }
        }
    }

    /// The cells of a table vouch for each other's reading, or cast doubt on it.
    pub(super) fn weigh_as_table(&mut self) {
        self.add_up_rows();
        for what in [Named::Partition, Named::Queue, Named::Qos, Named::Hosts] {
            let listed = || self.names.iter().filter(|(naming, _)| naming.what == what);
            if listed().filter(|(_, answer)| answer.is_err()).count() * 2 > listed().count().max(2) {
                self.names.retain(|(naming, _)| naming.what != what);
                self.figures.iter_mut().for_each(|judged| judged.is_certain = false);
            }
        }
        let wrong = self.figures.iter().filter(|judged| judged.differs()).count();
        let is_doubtful = wrong >= TOO_MANY_WRONG && wrong * 2 > self.figures.len();
        let (mut borne_out, mut wrong_in) = (FxHashSet::default(), FxHashMap::<_, usize>::default());
        for judged in &self.figures {
            *wrong_in.entry(judged.claim.column).or_default() += usize::from(judged.differs());
            if let Verdict::Agrees(facts) = &judged.verdict {
                borne_out.extend(facts.iter().map(|fact| (judged.claim.column, fact.attribute)));
            }
        }
        for judged in &mut self.figures {
            let Verdict::Differs(facts) = &judged.verdict else { continue };
            let (first, claim) = (&facts[0], &judged.claim);
            // A column that is wrong again and again, and never right, may be misread.
            let is_lost =
                wrong_in[&claim.column] >= TOO_MANY_WRONG && !borne_out.contains(&(claim.column, first.attribute));
            let is_single =
                facts.iter().all(|fact| fact.attribute == first.attribute && fact.value.amount == first.value.amount);
            // No limit on nodes is above their number, whichever of the two a bare "Nodes" means.
            let exceeds_all = first.attribute == Attribute(Role::Amount, Measure::Nodes, Per::All)
                && claim.quantity.amount() > first.value.amount;
            // Another row settles what a figure is counted for, but not which of two things a heading measures.
            let is_settled = claim.label.measures.len() == 1 && borne_out.contains(&(claim.column, first.attribute));
            let is_understood = claim.label.is_exact() || exceeds_all || is_settled;
            judged.is_certain &= is_single && is_understood && !is_doubtful && !is_lost;
        }
    }
}
