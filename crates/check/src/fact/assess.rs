//! Judges every claim of a passage against the clusters that it may be about.

use data::ClusterData;

use super::Reader;
use super::attribute::{Measure, Per};
use super::compare::{Case, Verdict};
use super::doubts::{discount_other_cases, discount_strange_row};
use super::existence;
use super::judged::{Assessment, Judged};
use super::lexicon::{Name, NameKind};
use super::passage::{Passage, Shape};
use super::read::{self, Claim, Force, Mentions, Named, Setting, Statement};
use super::scope::Layers;
use crate::example::Clue;

/// A sentence or a row with more figures than this is raw data. Each of them would be held against all the others.
const MOST_CLAIMS: usize = 48;

impl<'a> Reader<'a> {
    /// With `least` above [`Force::Mentioned`], looser claims are not judged at all.
    pub(super) fn assess(self, passage: &'a Passage, least: Force) -> Assessment<'a> {
        let mut statements = read::statements(passage, self.lexicon());
        let counts = |statement: &Statement| {
            statement.claims.iter().any(|claim| claim.force >= least)
                || statement.namings.iter().any(|naming| naming.force >= least)
        };
        statements.retain(|statement| statement.claims.len() <= MOST_CLAIMS && counts(statement));
        let mut assessment = Assessment::default();
        let setting = if statements.is_empty() { return assessment } else { read::setting(passage, self.lexicon()) };
        if setting.is_void {
            return assessment;
        }
        for statement in &statements {
            let first = assessment.figures.len();
            let judge_all = |statement: &Statement<'a>| {
                let claims =
                    statement.claims.iter().filter(|claim| claim.force >= least && passage.strange_tab.is_none());
                Vec::from_iter(claims.filter_map(|claim| self.judge(claim, statement, &setting, passage)))
            };
            let mut judged = judge_all(statement);
            // "Genoa" in a row may be a group's name, and yet be meant for all such nodes.
            if judged.iter().filter(|judged| judged.differs()).count() > 1
                && statement.own.iter().any(|mention| mention.is(NameKind::Group))
            {
                let wider = judge_all(&statement.without_groups());
                judged = if wider.iter().any(Judged::differs) { judged } else { wider };
            }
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
        if is_of_model
            && gpus.is_empty()
            && !(claim.label.measure() == Measure::GpuMemory && (claim.label.per == Some(Per::Gpu) || is_in_row))
        {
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
        let (label, names_part) = (&claim.label, layers.names_part(layers.own));
        let stands_alone = match is_in_row {
            true => claim.force == Force::Plain && (!layers.has_own_subject() || (label.per.is_some() && !names_part)),
            false => label.measure().is_of_jobs() || label.per.is_some() || has_subject,
        };
        let is_stray = label.is_limit() && !label.measure().is_of_storage() && !is_of_queue && !stands_alone;
        // A record of pasted output is about the host or the partition that it names.
        let is_pasted = matches!(passage.shape, Shape::Listing(_));
        let lacks_subject = (claim.force == Force::Listed
            && !layers.names_part(layers.all.len() - setting.titles.len().saturating_sub(1))
            && label.roles.is_empty())
            || (is_pasted && (claim.force != Force::Plain || !layers.has_own_subject()));
        let is_example = setting.is_example && !names_part && claim.force != Force::General;
        let is_certain =
            claim.force == Force::Plain && has_subject && (cluster.is_some() || best == 0) && !setting.is_example;
        let force = match claim.force {
            _ if is_stray || lacks_subject || is_example => Force::Mentioned,
            Force::Listed => Force::Stated,
            force => force,
        };
        let claim = Claim { force, ..claim.clone() };
        Some(Judged { claim, verdict, cluster, has_one_cluster: clusters.len() == 1, has_subject, is_certain })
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
