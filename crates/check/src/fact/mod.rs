//! Figures and names that authors type, compared with the database.
//!
//! `find` keeps the [`Passage`]s of a page that may claim something. `read` splits one into tokens by the `lexicon`,
//! and gives each figure a label and a subject. `compare` holds that against what is `known`, `assess` picks the
//! cluster and decides what is certain, and `report` words it. All English is in `vocabulary.yaml`.

mod assess;
mod attribute;
mod compare;
mod doubts;
mod existence;
mod find;
mod judged;
mod known;
mod lexicon;
mod listing;
mod passage;
mod quantity;
mod read;
mod report;
mod scope;
mod vocabulary;

use std::sync::OnceLock;

use base::diagnostic::Diagnostic;
use base::source::Span;
use data::catalogue::Catalogue;
use data::{ClusterData, Database};
use markdown::Document;
use rustc_hash::FxHashMap;

use self::compare::Verdict;
use self::judged::Judged;
use self::known::{Facts, Known, Sheet};
use self::lexicon::Lexicon;
pub use self::passage::Passage;
use self::passage::{CODE, Shape};
pub use self::quantity::Style;
use self::read::{Force, Named};
pub use self::vocabulary::Vocabulary;
use crate::example::Clue;

/// What a [`Reader`] works out from one database and one vocabulary, as it needs it.
#[derive(Debug, Default)]
pub struct Cache {
    lexicon: OnceLock<Lexicon>,
    sheets: OnceLock<Vec<Sheet>>,
    models: OnceLock<FxHashMap<&'static str, OnceLock<Vec<Known>>>>,
}

/// Reads a book's typed facts.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// What they are compared with.
    pub database: &'a Database,
    /// The book's own words.
    pub vocabulary: &'a Vocabulary,
    /// For that database and vocabulary alone.
    pub cache: &'a Cache,
}

/// Something typed that the database bears out.
#[derive(Debug, Clone)]
pub struct Agreement {
    /// The figure or the name.
    pub span: Span,
    /// What it gives: "2 days, the time limit of `batch`".
    pub what: String,
    /// The value that could stand in its place, if there is no doubt which.
    pub value: Option<Value>,
}

/// A value of the database that prints as a figure was typed.
#[derive(Debug, Clone, PartialEq)]
pub struct Value {
    /// The name of its cluster.
    pub cluster: String,
    /// Its keys there.
    pub path: Vec<String>,
    /// How the figure is written, unless it is a version.
    pub style: Option<Style>,
    /// Whether the figure is the whole of a span of code.
    pub is_code: bool,
}

impl<'a> Reader<'a> {
    /// The passages of the page at `path` that may claim something. The page may name its cluster at some place.
    pub fn passages(self, document: &Document<'_>, path: &str, cluster: Option<&(String, Span)>) -> Vec<Passage> {
        let mut passages = find::passages(document, cluster, self.lexicon());
        if !passages.is_empty() {
            // A path is the outermost heading: `clusters/birch/storage.md`, or `news/2026-05.md`.
            let words = path.rsplit_once('.').map_or(path, |(stem, _)| stem).replace(['/', '_', '-'], " ");
            let title = Clue::Title(words.into());
            passages.iter_mut().for_each(|passage| passage.clues.push(title.clone()));
        }
        passages
    }

    /// What the database contradicts.
    pub fn check(self, passages: &'a [Passage]) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for passage in passages {
            let (assessment, first) = (self.assess(passage, Force::Listed), found.len());
            for judged in assessment.figures.iter().filter(|judged| judged.claim.force >= Force::Stated) {
                if let Verdict::Differs(facts) = &judged.verdict {
                    found.push(report::figure(judged, facts, passage));
                }
            }
            let absent = assessment.names.into_iter().filter_map(|(naming, answer)| Some((naming, answer.err()?)));
            found.extend(absent.map(|(naming, absence)| report::name(&naming, absence, passage)));
            let is_allowed =
                |problem: &mut Diagnostic| passage.marks.words("allow").any(|(name, _)| problem.rule.is_named_by(name));
            found.extract_if(first.., is_allowed).for_each(drop);
        }
        found
    }

    /// What the database bears out, even where it only stands near its subject.
    pub fn agreements(self, passages: &'a [Passage]) -> Vec<Agreement> {
        let mut found = Vec::new();
        for passage in passages {
            let assessment = self.assess(passage, Force::Mentioned);
            for judged in
                assessment.figures.iter().filter(|judged| judged.has_subject || judged.claim.force >= Force::Stated)
            {
                if let Verdict::Agrees(facts) = &judged.verdict
                    && let Some(first) = facts.first()
                {
                    let is_one = facts.iter().all(|fact| fact.path == first.path);
                    let (span, what) = (
                        passage.text.span(judged.claim.quantity.range.clone()),
                        format!(
                            "{}, {}",
                            &passage.text.text()[judged.claim.quantity.range.clone()],
                            report::described(first)
                        ),
                    );
                    found.push(Agreement { span, what, value: value_for(judged, first, passage).filter(|_| is_one) });
                }
            }
            for (naming, _) in assessment.names.iter().filter(|(_, answer)| answer.is_ok()) {
                let noun = match naming.what {
                    Named::Partition | Named::Queue => "the partition",
                    Named::Qos => "the QOS",
                    Named::Hosts => "the hosts",
                    Named::Module => "the module",
                    Named::DefaultModule => "the default module",
                };
                found.push(Agreement {
                    span: passage.text.span(naming.range.clone()),
                    what: format!("{noun} `{}`", naming.text),
                    value: None,
                });
            }
        }
        found
    }

    fn lexicon(self) -> &'a Lexicon {
        self.cache.lexicon.get_or_init(|| Lexicon::new(self.vocabulary, self.database))
    }

    fn facts(self, cluster: &'a ClusterData) -> Facts<'a> {
        let clusters = &self.database.clusters;
        let sheets = self.cache.sheets.get_or_init(|| clusters.values().map(Sheet::new).collect());
        Facts { cluster, sheet: &sheets[clusters.get_index_of(&cluster.name).expect("the cluster is the database's")] }
    }

    /// The facts of every model of a family of the catalogue.
    fn models(self, family: &str) -> &'a [Known] {
        let families = self
            .cache
            .models
            .get_or_init(|| Catalogue::default().families().map(|family| (family, OnceLock::new())).collect());
        let gather = || {
            let models = scope::models_of(family);
            models
                .iter()
                .flat_map(|model| known::of_model(model, &format!("the {}", model.name.as_deref().unwrap_or(family))))
                .collect()
        };
        families.get(family).map_or(&[], |facts| facts.get_or_init(gather))
    }
}

/// A value in a heading would move its anchor when it changed, and pasted output is code.
fn value_for(judged: &Judged, fact: &Known, passage: &Passage) -> Option<Value> {
    let (quantity, text, measure) = (&judged.claim.quantity, passage.text.text(), fact.attribute.1);
    let is_in_text = matches!(passage.shape, Shape::Paragraph | Shape::Item | Shape::Table(_));
    let is_sure =
        judged.claim.force >= Force::Stated && judged.has_subject && judged.has_one_cluster && quantity.times == 1.0;
    passage.text.exact_span(quantity.range.clone()).filter(|_| is_in_text && is_sure)?;
    Some(Value {
        cluster: judged.cluster?.name.clone(),
        path: fact.path.clone()?,
        style: if measure.is_version() { None } else { Some(quantity.style(text, measure.dimension())?) },
        is_code: text[..quantity.range.start].ends_with(CODE) && text[quantity.range.end..].starts_with(CODE),
    })
}
