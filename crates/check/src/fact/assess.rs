//! Judges every claim of a passage against the clusters that it may be about.

use std::borrow::Cow;

use data::ClusterData;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::attribute::{Attribute, Measure, Per, Role};
use super::compare::{Case, Verdict};
use super::existence::{self, Absence};
use super::known::Known;
use super::lexicon::{Name, NameKind};
use super::passage::{Passage, Shape};
use super::read::{self, Claim, Force, Mentions, Named, Naming, Setting, Statement};
use super::scope::Layers;
use crate::example::Clue;

/// A table with this many figures, most of them wrong, may well be about another machine.
const TOO_MANY_WRONG: usize = 4;

/// What the database says to a passage.
#[derive(Default)]
pub(super) struct Assessment<'a> {
    pub(super) figures: Vec<Judged<'a>>,
    pub(super) names: Vec<(Naming<'a>, Result<(), Absence>)>,
}

pub(super) struct Judged<'a> {
    pub(super) claim: Claim<'a>,
    pub(super) verdict: Verdict<'a>,
    /// The cluster that gave the verdict, if no other gave the same.
    pub(super) cluster: Option<&'a ClusterData>,
    /// Whether its subject is named, in its own words or above them.
    pub(super) has_subject: bool,
    /// Whether nothing else can have been meant.
    pub(super) is_certain: bool,
}

impl<'a> Reader<'a> {
    /// With `least` above [`Force::Mentioned`], looser claims are not judged at all.
    pub(super) fn assess(self, passage: &'a Passage, least: Force) -> Assessment<'a> {
        let mut statements = read::statements(passage, self.lexicon());
        let counts = |statement: &Statement| {
            statement.claims.iter().any(|claim| claim.force >= least)
                || statement.namings.iter().any(|naming| naming.force >= least)
        };
        statements.retain(counts);
        let mut assessment = Assessment::default();
        let setting = if statements.is_empty() { return assessment } else { read::setting(passage, self.lexicon()) };
        if setting.is_void {
            return assessment;
        }
        for statement in &statements {
            let first = assessment.figures.len();
            let judged = statement
                .claims
                .iter()
                .filter(|claim| claim.force >= least && passage.strange_tab.is_none())
                .filter_map(|claim| self.judge(claim, statement, &setting, passage));
            assessment.figures.extend(judged);
            discount_strange_row(&mut assessment.figures[first..]);
            discount_other_cases(&mut assessment.figures[first..]);
            let first_name = assessment.names.len();
            let nothing = Mentions::new();
            let layers = layers(&nothing, statement, &setting);
            let clusters = self.clusters(&layers, &setting, passage, true);
            for naming in statement.namings.iter().filter(|naming| naming.force >= least) {
                assessment.names.extend(existence::look_up(naming, &clusters).map(|answer| (naming.clone(), answer)));
            }
            // The figures of something that is gone are no other's.
            if assessment.names[first_name..]
                .iter()
                .any(|(naming, answer)| answer.is_err() && naming.what != Named::DefaultModule)
            {
                assessment.figures.truncate(first);
            }
        }
        // What a value prints is no claim of the author's, though it has helped to read the others.
        let is_typed =
            |at: usize| passage.text.exact_span(at..passage.text.text().ceil_char_boundary(at + 1)).is_some();
        assessment.figures.retain(|judged| is_typed(judged.claim.quantity.range.start));
        assessment.names.retain(|(naming, _)| is_typed(naming.range.start));
        if matches!(passage.shape, Shape::Table(_) | Shape::Listing(_) | Shape::Tabs(_)) {
            assessment.weigh_as_table();
        }
        assessment
    }

    fn judge(
        self,
        claim: &Claim<'a>,
        statement: &Statement<'a>,
        setting: &Setting<'a>,
        passage: &'a Passage,
    ) -> Option<Judged<'a>> {
        let layers = layers(&claim.near, statement, setting);
        let is_in_row = claim.column.is_some();
        let case = Case {
            claim,
            layers: &layers,
            fellows: &statement.claims,
            is_in_row,
            is_about_gpus: setting.is_about_gpus,
            passage: passage.text.text(),
        };
        let (gpus, names_gpu) = layers.nearest(&[NameKind::Gpu]);
        let is_of_model = claim.label.measure().is_of_gpu_model();
        if is_of_model && gpus.is_empty() && claim.label.measure() != Measure::GpuMemory {
            return None;
        }
        let clusters = self.clusters(&layers, setting, passage, false);
        let verdicts =
            Vec::from_iter(clusters.iter().map(|cluster| (case.in_cluster(self.facts(cluster)), Some(*cluster))));
        let rank = |verdict: &Verdict| match verdict {
            Verdict::Agrees(facts) => 2 + usize::from(!facts.is_empty()),
            Verdict::Differs(_) => 1,
            Verdict::Unknown => 0,
        };
        // What one clause says of several clusters by name, it says of each.
        let is_of_each = claim.near.iter().filter(|mention| mention.is(NameKind::Cluster)).count() > 1
            && statement.claims.iter().filter(|other| other.near == claim.near).count() == 1;
        let rank =
            |verdict: &Verdict| if is_of_each && matches!(verdict, Verdict::Differs(_)) { 4 } else { rank(verdict) };
        let best = verdicts.iter().map(|(verdict, _)| rank(verdict)).max().unwrap_or(0);
        let mut same = verdicts.into_iter().filter(|(verdict, _)| rank(verdict) == best && best > 0);
        let (verdict, cluster) = match same.next() {
            Some((verdict, cluster)) => (verdict, cluster.filter(|_| same.next().is_none())),
            None if is_of_model && names_gpu => {
                (case.in_catalogue(gpus.iter().flat_map(|gpu| self.models(&gpu.key))), None)
            }
            None => return None,
        };
        let has_subject = layers.names_part(layers.all.len()) || (is_in_row && layers.has_own_subject());
        let is_of_queue = !layers.nearest(&[NameKind::Partition, NameKind::Qos]).0.is_empty();
        // A limit that is for no partition may be that of a course, a licence or an application.
        let label = &claim.label;
        let stands_alone = match is_in_row {
            true => claim.force == Force::Plain && !layers.has_own_subject(),
            false => label.measure().is_of_jobs() || label.per.is_some() || has_subject,
        };
        let is_stray = label.is_limit() && !label.measure().is_of_storage() && !is_of_queue && !stands_alone;
        let is_aside =
            is_stray || (setting.is_example && !layers.names_part(layers.own) && claim.force != Force::General);
        let is_certain =
            claim.force == Force::Plain && has_subject && (cluster.is_some() || best == 0) && !setting.is_example;
        let claim = Claim { force: if is_aside { Force::Mentioned } else { claim.force }, ..claim.clone() };
        Some(Judged { claim, verdict, cluster, has_subject, is_certain })
    }

    /// The clusters that the nearest words name, or a mark, or else the usual ones.
    /// A name that one of the book's clusters has is right, unless its page is surely about another.
    fn clusters(
        self,
        layers: &Layers<'_, 'a>,
        setting: &Setting<'a>,
        passage: &Passage,
        or_any: bool,
    ) -> Vec<&'a ClusterData> {
        let all = &self.database.clusters;
        let known = |names: Vec<&Name>| Vec::from_iter(names.iter().filter_map(|name| all.get(&name.key)));
        let (nearest, is_own) = layers.nearest(&[NameKind::Cluster]);
        let mut named = known(nearest);
        if !is_own {
            // An earlier sentence may have named another only in passing.
            let mut titles = setting.titles.iter();
            let above = passage.clues.iter().map(|clue| match clue {
                Clue::Name(name, _) => self.database.find(name).into_iter().collect(),
                Clue::Title(_) => {
                    known(Layers { all: titles.next().into_iter().collect(), own: 0 }.nearest(&[NameKind::Cluster]).0)
                }
            });
            let in_text = Layers { all: layers.all[..layers.all.len() - setting.titles.len()].to_vec(), own: 0 };
            named = known(in_text.nearest(&[NameKind::Cluster]).0);
            named.extend(above.into_iter().find(|found| !found.is_empty()).unwrap_or_default());
        }
        named.sort_by_key(|cluster| &cluster.name);
        named.dedup_by_key(|cluster| &cluster.name);
        match self.database.default_cluster() {
            _ if !named.is_empty() => named,
            Some(default) if !or_any => vec![default],
            _ => all.values().collect(),
        }
    }
}

fn layers<'l, 'a>(near: &'l Mentions<'a>, statement: &'l Statement<'a>, setting: &'l Setting<'a>) -> Layers<'l, 'a> {
    Layers {
        all: [near, &statement.own]
            .into_iter()
            .chain(&statement.earlier)
            .chain([&setting.lead])
            .chain(&setting.titles)
            .collect(),
        own: 2,
    }
}

/// A row that names nothing, and fits no nodes in any respect, is about another machine, or is no list of nodes.
fn discount_strange_row(row: &mut [Judged]) {
    let is_strange = |judged: &Judged| {
        judged.claim.column.is_some() && !judged.has_subject && !matches!(judged.verdict, Verdict::Agrees(_))
    };
    let says_what_it_is = |judged: &Judged| {
        (judged.claim.label.per == Some(Per::Node) && judged.claim.quantity.times == 1.0)
            || !judged.claim.label.roles.is_empty()
    };
    if row.iter().all(is_strange) && (row.len() > 2 || !row.iter().all(says_what_it_is)) {
        row.iter_mut().for_each(|judged| judged.claim.force = Force::Mentioned);
    }
}

/// A subject has one quota and one time limit. Beside the right one, another is for a special case.
fn discount_other_cases(figures: &mut [Judged]) {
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
    fn weigh_as_table(&mut self) {
        self.add_up_rows();
        for what in [Named::Partition, Named::Queue, Named::Qos, Named::Hosts] {
            let listed = || self.names.iter().filter(|(naming, _)| naming.what == what);
            if listed().filter(|(_, answer)| answer.is_err()).count() * 2 > listed().count().max(2) {
                self.names.retain(|(naming, _)| naming.what != what);
                self.figures.iter_mut().for_each(|judged| judged.is_certain = false);
            }
        }
        let wrong = self.figures.iter().filter(|judged| matches!(judged.verdict, Verdict::Differs(_))).count();
        let is_doubtful = wrong >= TOO_MANY_WRONG && wrong * 2 > self.figures.len();
        let mut borne_out = FxHashSet::default();
        for judged in &self.figures {
            if let Verdict::Agrees(facts) = &judged.verdict {
                borne_out.extend(facts.iter().map(|fact| (judged.claim.column, fact.attribute)));
            }
        }
        for judged in &mut self.figures {
            let Verdict::Differs(facts) = &judged.verdict else { continue };
            let (first, claim) = (&facts[0], &judged.claim);
            let is_single =
                facts.iter().all(|fact| fact.attribute == first.attribute && fact.value.amount == first.value.amount);
            // No limit on nodes is above their number, whichever of the two a bare "Nodes" means.
            let exceeds_all = first.attribute == Attribute(Role::Amount, Measure::Nodes, Per::All)
                && claim.quantity.amount() > first.value.amount;
            let is_understood =
                claim.label.is_exact() || exceeds_all || borne_out.contains(&(claim.column, first.attribute));
            judged.is_certain &= is_single && is_understood && !is_doubtful;
        }
    }
}
