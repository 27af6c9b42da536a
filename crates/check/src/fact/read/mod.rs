//! Reads claims from a passage. Tables and sentences differ only in where a figure's meaning and subject are found.

mod assertion;
mod figure;
mod governor;
mod naming;
mod reading;
mod sentence;
mod subject;
mod table;
mod tokens;
mod wording;

use std::ops::Range;

pub(super) use self::subject::{Mention, Mentions};
use self::tokens::Token;
use self::wording::Wording;
use super::attribute::{Label, Measure};
use super::lexicon::{Lexicon, NameKind};
use super::passage::{Passage, Shape};
use super::quantity::Quantity;
use super::vocabulary::{Cue, Thing};

/// The claims of one sentence or one row, which share their subject.
#[derive(Debug, Clone, Default)]
pub(super) struct Statement<'a> {
    pub(super) claims: Vec<Claim<'a>>,
    pub(super) namings: Vec<Naming<'a>>,
    /// What it names itself.
    pub(super) own: Mentions<'a>,
    /// What the sentences or the rows before it name, the nearest first.
    pub(super) earlier: Vec<Mentions<'a>>,
}

/// A figure, and what it is said to be.
#[derive(Debug, Clone)]
pub(super) struct Claim<'a> {
    pub(super) quantity: Quantity,
    pub(super) label: Label,
    pub(super) force: Force,
    /// What its own clause or cell names, which goes before the statement's subject.
    pub(super) near: Mentions<'a>,
    /// Whether it counts only some of the subject's nodes, as "8 large nodes" does.
    pub(super) is_of_part: bool,
    /// Whether it is said of all the nodes, or of each partition that it names.
    pub(super) is_of_all: bool,
    /// Whether its sentence starts with files, and gives no place for them.
    pub(super) is_of_files: bool,
    pub(super) column: Option<usize>,
}

impl Statement<'_> {
    pub(super) fn without_groups(&self) -> Self {
        let mut wider = self.clone();
        let near = wider.claims.iter_mut().map(|claim| &mut claim.near);
        near.chain([&mut wider.own]).for_each(|mentions| mentions.retain(|mention| !mention.is(NameKind::Group)));
        wider
    }
}

impl Claim<'_> {
    /// A claim that is made in words, such as "No", and that stands for `number`.
    fn in_words(measure: Measure, number: f64, range: Range<usize>) -> Self {
        Self {
            quantity: Quantity {
                number,
                step: 1.0,
                unit: None,
                times: 1.0,
                number_end: range.end,
                range,
                is_usable: false,
            },
            label: Label { measures: vec![measure], other_measures: Vec::new(), roles: Vec::new(), per: None },
            force: Force::Stated,
            near: Mentions::new(),
            is_of_part: false,
            is_of_all: false,
            is_of_files: false,
            column: None,
        }
    }
}

/// How firmly a figure is claimed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Force {
    /// It only stands near its subject, which matters once it is known to be an old value.
    Mentioned,
    /// It stands in a list with no verb, so it is stated only if it has a subject.
    Listed,
    Stated,
    /// It says what each node has, which holds in an example too.
    General,
    /// It is all that its cell holds, under a heading whose every word is known.
    Plain,
}

/// A word that is given as the name of something that should exist.
#[derive(Debug, Clone)]
pub(super) struct Naming<'a> {
    pub(super) what: Named,
    pub(super) text: &'a str,
    pub(super) range: Range<usize>,
    pub(super) force: Force,
    /// Whether any cluster has anything of this name.
    pub(super) is_known: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Named {
    Partition,
    /// A partition or a QOS, since pages call both so.
    Queue,
    Qos,
    Hosts,
    /// A module with its version.
    Module,
    /// The same, said to be the default.
    DefaultModule,
}

/// What the titles and the lead of a passage say of all of it.
#[derive(Debug, Default)]
pub(super) struct Setting<'a> {
    pub(super) lead: Mentions<'a>,
    /// What each title names, the nearest first.
    pub(super) titles: Vec<Mentions<'a>>,
    /// Whether it is dated, as news is, or about something that the database does not describe.
    pub(super) is_void: bool,
    /// Whether it is part of an example, so that only a claim that names its subject counts.
    pub(super) is_example: bool,
    /// Whether a title speaks of GPUs, so that "a node" may be a GPU node.
    pub(super) is_about_gpus: bool,
}

pub(super) fn statements<'a>(passage: &'a Passage, lexicon: &'a Lexicon) -> Vec<Statement<'a>> {
    let text = passage.text.text();
    match &passage.shape {
        Shape::Table(grid) | Shape::Tabs(grid) => table::statements(text, grid, lexicon),
        Shape::Listing(grid) => {
            let mut rows = table::statements(text, grid, lexicon);
            // A partition's figures are those of all its nodes, whichever of them the listing still shows.
            for row in rows.iter_mut().filter(|row| row.own.iter().any(|mention| mention.is(NameKind::Partition))) {
                row.own.retain(|mention| !matches!(mention, Mention::Hosts(_)));
            }
            rows
        }
        Shape::Options(grid) => {
            let lead = passage.lead.as_deref().unwrap_or_default();
            let are_defaults =
                last_sentence(&tokens::split(lead, 0..lead.len(), lexicon)).iter().any(|token| token.is(Cue::Default));
            if are_defaults { table::statements(text, grid, lexicon) } else { Vec::new() }
        }
        Shape::Modules => vec![naming::in_module_listing(text)],
        shape => {
            let split = |text: Option<&'a str>| {
                text.map(|text| tokens::split(text, 0..text.len(), lexicon)).unwrap_or_default()
            };
            let (title, lead) = (split(passage.titles().next()), split(passage.lead.as_deref()));
            let frame = Wording::of_surroundings(&title, matches!(shape, Shape::Item).then(|| last_sentence(&lead)));
            sentence::statements(&tokens::split(text, 0..text.len(), lexicon), &frame)
        }
    }
}

pub(super) fn setting<'a>(passage: &'a Passage, lexicon: &'a Lexicon) -> Setting<'a> {
    let mut setting = Setting { is_void: passage.strange_tab == Some(NameKind::Cluster), ..Setting::default() };
    // Pasted output is always an example.
    let is_pasted = matches!(passage.shape, Shape::Listing(_) | Shape::Modules);
    let mut note = |tokens: &[Token<'a>], is_title: bool| {
        let is_elsewhere = tokens.iter().any(|token| token.is(Cue::Elsewhere));
        setting.is_void |= sentence::is_dated(tokens) || (is_elsewhere && is_title);
        setting.is_example |= is_elsewhere;
        setting.is_example |= !is_pasted && tokens.iter().any(|token| token.is(Cue::Example));
        setting.is_about_gpus |= tokens.iter().any(|token| matches!(token.thing(), Some(Thing::Gpu | Thing::GpuNode)));
        setting.is_example |= naming::in_sentence(tokens).iter().any(Naming::is_strange_queue);
        subject::mentions(tokens, None)
    };
    let lead = passage.lead.as_deref().unwrap_or_default();
    let lead = note(last_sentence(&tokens::split(lead, 0..lead.len(), lexicon)), false);
    let titles = passage.titles().map(|title| note(&tokens::split(title, 0..title.len(), lexicon), true)).collect();
    Setting { lead, titles, ..setting }
}

fn last_sentence<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    sentence::split(tokens).last().unwrap_or_default()
}
