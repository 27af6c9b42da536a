//! One figure in its sentence: what it is a figure of.

use base::figure::Dimension;

use super::figure::{Figure, LOWEST_MODEL, MOST_SOCKETS, is_range_sign};
use super::governor::{self, Governor};
use super::tokens::{Kind, Token};
use super::wording::{Wording, per_of};
use super::{Claim, subject};
use crate::fact::attribute::{Label, Measure, Per, Role};
use crate::fact::lexicon::NameKind;
use crate::fact::vocabulary::{Cue, Thing, Unit};

/// The most tokens of a label before a colon.
const LONGEST_LABEL: usize = 8;

pub(super) struct Reading<'t, 'a> {
    pub(super) tokens: &'t [Token<'a>],
    /// The figure's number.
    pub(super) at: usize,
    pub(super) before: &'t [Token<'a>],
    pub(super) figure: Figure,
    pub(super) governor: Governor,
    /// The words of "Maximum run time: 7 days".
    pub(super) caption: Option<Wording>,
    pub(super) frame: &'t Wording,
    pub(super) is_cell: bool,
}

impl<'t, 'a> Reading<'t, 'a> {
    pub(super) fn new(tokens: &'t [Token<'a>], at: usize, frame: &'t Wording, is_cell: bool) -> Option<Self> {
        let (before, figure) = (&tokens[..at], Figure::at(tokens, at)?);
        let governor = match governor::governor(before, frame.they) {
            Governor::Start => frame.holder.map_or(Governor::Start, Governor::Has),
            governor => governor,
        };
        let reading = Self { tokens, at, before, figure, governor, caption: caption(before), frame, is_cell };
        (!reading.figure.starts_range(tokens) && !reading.is_part_of_name()).then_some(reading)
    }

    pub(super) fn claim(mut self) -> Option<Claim<'a>> {
        let wording = self.wording();
        let quantity = &mut self.figure.quantity;
        quantity.unit = quantity.unit.or(wording.unit);
        quantity.is_usable = wording.is_usable;
        if quantity.unit == Some(Unit::MIB) && wording.things.first() == Some(&Thing::Files) {
            quantity.unit = Some(Unit::MILLION);
        }
        let mut label = wording.label(self.figure.dimension(), self.figure.quantity.amount())?;
        let measure = label.measure();
        if measure == Measure::Backup || (self.tokens[self.at].kind == Kind::Version && !measure.is_version()) {
            return None;
        }
        self.multiply(&mut label)?;
        if self.is_of_something_else(&label) {
            return None;
        }
        if measure == Measure::Memory && !self.has(Thing::Memory) && self.frame.things.is_empty() {
            label.other_measures.push(Measure::LocalDisk);
        }
        let is_upper_end = matches!(self.before, [.., lower, sign] if lower.is_figure() && is_range_sign(sign));
        if is_upper_end && measure == Measure::Nodes && label.roles.is_empty() {
            (label.roles, label.per) = (vec![Role::Maximum], label.per.filter(|per| *per != Per::All));
        }
        let clause = self.clause();
        let near = subject::mentions(clause, None);
        // "The limit in `mpi` and `scavenge` is one day" says so of each.
        let is_of_each_queue = measure == Measure::Time
            && !self.is_cell
            && near.iter().filter(|mention| mention.is(NameKind::Partition)).count() > 1
            && self.tokens.iter().filter(|token| token.is_figure()).count() == 1;
        Some(Claim {
            force: self.force(&label, &wording, clause),
            near,
            is_of_part: self.is_of_part(measure),
            is_of_all: is_of_each_queue
                || (self.tokens[0].is(Cue::All) && self.governor == Governor::Has(Per::Node) && label.roles.is_empty()),
            is_of_files: self.before.iter().take(4).any(|token| token.thing() == Some(Thing::Files))
                && !self.has(Thing::Filesystem),
            quantity: self.figure.quantity,
            label,
            column: None,
        })
    }

    pub(super) fn has(&self, thing: Thing) -> bool {
        self.tokens.iter().any(|token| token.thing() == Some(thing))
    }

    pub(super) fn after(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.figure.end)
    }

    /// Whether the number belongs to a name, as in `EPYC 7742 processors` and `AVX-512`, or only multiplies another.
    fn is_part_of_name(&self) -> bool {
        let (token, figure) = (&self.tokens[self.at], &self.figure);
        // In `156 4x H100`, what there are 156 of is not said.
        if figure.end == figure.unit_end
            && self.tokens[figure.end..].iter().take(2).any(|next| next.kind == Kind::Sign('×'))
        {
            return true;
        }
        let touches = |left: &Token, right: &Token| left.range().end == right.at;
        match self.before {
            [.., word, dash] if dash.kind == Kind::Sign('-') && touches(word, dash) && touches(dash, token) => {
                !matches!(word.kind, Kind::Number(..) | Kind::Unit(_)) && !word.names(NameKind::Gpu)
            }
            [.., last]
                if last.is(Cue::Maker)
                    || (last.kind == Kind::Word
                        && last.text.starts_with(char::is_uppercase)
                        && self.at > 1
                        && !last.names(NameKind::Cluster)) =>
            {
                let has_noun_beside = figure.end <= figure.unit_end + 2 && figure.end > figure.unit_end;
                figure.quantity.unit.is_none() && (figure.quantity.number >= LOWEST_MODEL || !has_noun_beside)
            }
            [.., last] => {
                last.text == "#"
                    || last.is(Cue::Per)
                    || (last.kind == Kind::Sign('/') && figure.quantity.unit.is_none() && !self.is_cell)
            }
            [] => false,
        }
    }

    /// The figure's own words, then those before it, then those of its caption and its frame.
    fn wording(&self) -> Wording {
        let (mut wording, dimension) = (self.figure.wording.clone(), self.figure.dimension());
        let has_noun = !wording.things.is_empty();
        // The lead of a list does not speak for a whole sentence in it.
        let frame = Some(self.frame).filter(|_| self.is_cell || self.is_terse());
        let outers = || self.caption.iter().chain(frame);
        if dimension == Some(Dimension::Time) && self.is_age() {
            wording.things = vec![Thing::Purge];
        } else if !has_noun {
            let of_outers = outers()
                .flat_map(|outer| outer.things.iter().copied())
                .filter(|thing| self.is_cell || self.caption.is_some() || *thing != Thing::Purge);
            wording.things = self.gpu_before().into_iter().chain(of_outers).chain(self.things_before()).collect();
        }
        wording.per = wording.per.or_else(|| self.per_before());
        wording.holder = if let Governor::Has(holder) = self.governor { Some(holder) } else { None };
        let before = governor::roles(self.before);
        for outer in std::iter::once(&before).chain(outers()) {
            if !has_noun {
                (wording.unit, wording.counts) = (wording.unit.or(outer.unit), wording.counts || outer.counts);
                wording.is_foreign |= outer.is_foreign;
            }
            if wording.roles.is_empty() && self.figure.wording.per != Some(Per::All) {
                wording.roles.clone_from(&outer.roles);
            }
            if wording.jobs.is_empty() {
                wording.jobs.clone_from(&outer.jobs);
            }
            wording.per = wording.per.or(outer.per.filter(|per| *per != Per::All || wording.roles.is_empty()));
            wording.is_usable |= outer.is_usable;
            wording.follows_gpus |= outer.follows_gpus;
        }
        // A socket's total is not its node's.
        if wording.holder == Some(Per::Socket) && wording.per == Some(Per::All) {
            wording.per = Some(Per::Socket);
        }
        match dimension {
            // A size with no noun is a node's memory or a GPU's, and anyone else's is space for files.
            Some(Dimension::Size)
                if matches!(wording.per.or(wording.holder), Some(Per::Node | Per::Gpu | Per::Cpu)) =>
            {
                wording.things.push(if self.has(Thing::Disk) && !self.has(Thing::Memory) {
                    Thing::Disk
                } else {
                    Thing::Memory
                });
            }
            Some(Dimension::Size) => wording.things.push(Thing::Space),
            Some(Dimension::Time) if !has_noun => wording.things.push(Thing::Time),
            _ => {}
        }
        wording
    }

    /// `19.5 TF` under "Tensor cores", `41-240` under "Cores", a CPU's own HBM, the memory of all nodes together,
    /// a factor of "5 GB/CPU × 4 CPUs", or "a grace period of two weeks".
    fn is_of_something_else(&self, label: &Label) -> bool {
        let (figure, measure) = (&self.figure, label.measure());
        let is_bare = figure.dimension().is_none() && figure.wording.things.is_empty();
        let is_upper_end = matches!(self.before, [.., lower, sign] if lower.is_figure() && is_range_sign(sign));
        let is_count = figure.dimension().is_none() && !measure.is_version();
        let is_summed = || {
            self.before
                .iter()
                .skip_while(|token| !token.thing().is_some_and(Thing::is_node))
                .any(|token| token.is(Cue::Total))
                && self.governor != Governor::Has(Per::Node)
        };
        (is_count && (figure.quantity.number.fract() > 0.0 || (figure.quantity.number == 0.0 && !label.is_limit())))
            || (is_bare && self.after().is_some_and(Token::is_proper_name))
            || (is_bare && is_upper_end && label.roles.is_empty() && measure == Measure::Cpus && label.per.is_none())
            || (measure == Measure::GpuMemory && self.governor == Governor::Has(Per::Socket))
            || (measure == Measure::Memory && label.per.is_none() && is_summed())
            || matches!(self.before, [.., per, _, times] if per.kind == Kind::Sign('/') && times.kind == Kind::Sign('×'))
            || (figure.wording.things.is_empty()
                && matches!(self.before, [.., thing, of] if thing.thing() == Some(Thing::Other) && of.is(Cue::Of)))
    }

    /// Whether a duration is the age at which files go.
    fn is_age(&self) -> bool {
        let is_since = |token: &Token| token.is(Cue::After) || token.is(Cue::Over);
        let says_since = self.before.last().is_some_and(is_since) || self.after().is_some_and(is_since);
        // The only time that a file system limits is how long it keeps files.
        let is_of_storage = |token: &Token| {
            !matches!(
                token.thing(),
                Some(
                    Thing::Job
                        | Thing::Walltime
                        | Thing::Partition
                        | Thing::Queue
                        | Thing::Qos
                        | Thing::Backup
                        | Thing::Other
                )
            )
        };
        let is_lifetime = || {
            self.before.iter().any(|token| token.names(NameKind::Filesystem))
                && governor::roles(self.before).roles == [Role::Maximum]
                && self.tokens.iter().all(is_of_storage)
        };
        self.has(Thing::Purge)
            || (says_since && (self.has(Thing::Files) || self.frame.things.contains(&Thing::Purge)))
            || is_lifetime()
    }

    /// `A100 80GB`, `V100 (32 GB)` and `A100 (4)`
    fn gpu_before(&self) -> Option<Thing> {
        let last = self
            .before
            .iter()
            .rev()
            .find(|token| !matches!(token.kind, Kind::Sign('-' | '(' | '×') | Kind::Cue(Cue::Maker)))?;
        let is_count = self.figure.dimension().is_none()
            && self.is_cell
            && self.before.last().is_some_and(|sign| matches!(sign.kind, Kind::Sign('(' | '×')));
        (last.names(NameKind::Gpu) && (is_count || self.figure.dimension() == Some(Dimension::Size)))
            .then_some(Thing::Gpu)
    }

    /// What a figure with no noun is of, as in "the memory limit is 4 GB" and "the number of GPUs is eight".
    fn things_before(&self) -> Vec<Thing> {
        let since_figure = &self.before[self.before.iter().rposition(Token::is_figure).map_or(0, |at| at + 1)..];
        let things = || since_figure.iter().rev().filter_map(Token::thing);
        if self.figure.dimension().is_some_and(|dimension| dimension != Dimension::Count) {
            return things().filter(|thing| !matches!(thing, Thing::Gpu | Thing::Filesystem)).collect();
        }
        let is_value = since_figure.last().is_some_and(|last| {
            matches!(
                last.kind,
                Kind::Cue(Cue::Is | Cue::To | Cue::Maximum | Cue::Of | Cue::Over) | Kind::Sign('(' | '=')
            )
        });
        let ends_phrase = self.after().is_none_or(|next| {
            matches!(next.kind, Kind::Sign(_) | Kind::Cue(Cue::Per | Cue::Link | Cue::On | Cue::And))
        });
        let counted = since_figure.windows(2).rev().find_map(|pair| match pair {
            [count, thing] if count.is(Cue::Count) || count.is(Cue::Maximum) => thing.thing(),
            [thing, limit] if limit.is(Cue::Maximum) => thing.thing(),
            [thing, equals] if equals.kind == Kind::Sign('=') && self.is_cell => thing.thing(),
            _ => None,
        });
        let version = since_figure
            .iter()
            .rev()
            .take(3)
            .find_map(Token::thing)
            .filter(|thing| matches!(thing, Thing::Driver | Thing::Capability));
        version.or(counted.filter(|_| is_value && ends_phrase)).into_iter().collect()
    }

    /// "Per user" or "each user" before the figure, or what its own "each" points back to.
    fn per_before(&self) -> Option<Per> {
        if let (Governor::Has(holder), true) = (self.governor, self.figure.is_for_each) {
            return Some(holder);
        }
        if self.describes_node() {
            return Some(Per::Node);
        }
        let since_figure = &self.before[self.before.iter().rposition(Token::is_figure).map_or(0, |at| at + 1)..];
        let named = |at: usize| {
            let per = since_figure[at + 1..].iter().take(3).find_map(Token::thing).and_then(per_of)?;
            let is_each = since_figure[at].is(Cue::Each) && matches!(per, Per::User | Per::Account | Per::Cpu);
            (is_each || since_figure[at].is(Cue::Per) || since_figure[at].kind == Kind::Sign('/')).then_some(per)
        };
        (0..since_figure.len()).rev().find_map(named)
    }

    /// Whether the figure describes a node in passing: "a full node (104 cores)", "all 4 GPUs on a node".
    pub(super) fn describes_node(&self) -> bool {
        let is_hardware = matches!(self.figure.wording.things[..], [Thing::Core | Thing::Cpu | Thing::Gpu]);
        is_hardware
            && match self.before {
                [.., count, node, open] if open.kind == Kind::Sign('(') => {
                    node.thing().is_some_and(Thing::is_node)
                        && !node.text.ends_with('s')
                        && !matches!(count.kind, Kind::Number(2.0.., _))
                }
                [.., the] if the.is(Cue::Article) => {
                    self.figure.wording.per == Some(Per::Node)
                        && self.tokens[self.figure.end..].iter().take(2).any(|next| next.is(Cue::Each))
                }
                [.., all] if all.is(Cue::All) => self.figure.is_on_node || self.figure.wording.per == Some(Per::Node),
                [.., exists] => self.figure.is_on_node && exists.is(Cue::Exists),
                [] => false,
            }
    }

    /// Counts `2 x 20 cores` and "two processors with 64 cores each" as a node's. Any other product claims nothing.
    fn multiply(&mut self, label: &mut Label) -> Option<()> {
        let number = |token: &Token| if let Kind::Number(number, _) = token.kind { Some(number) } else { None };
        let factor = match self.before {
            [.., factor, sign] if sign.kind == Kind::Sign('×') => number(factor),
            _ => None,
        };
        if label.measure() != Measure::Cpus || (label.per != Some(Per::Socket) && factor.is_none()) {
            let has_gpus = || self.tokens.iter().all(|token| token.thing() != Some(Thing::Disk));
            if factor.is_some() && label.measure() == Measure::Memory && has_gpus() {
                (label.measures, label.other_measures, label.per) =
                    (vec![Measure::GpuMemory], Vec::new(), Some(Per::Gpu));
            }
            return (factor.is_none() || label.measure() == Measure::GpuMemory).then_some(());
        }
        let counts_sockets =
            |at: &usize| Figure::at(self.tokens, *at).is_some_and(|figure| figure.wording.things == [Thing::Socket]);
        let sockets = || {
            (0..self.at)
                .rev()
                .filter(counts_sockets)
                .filter_map(|at| number(&self.tokens[at]))
                .find(|count| *count <= MOST_SOCKETS)
        };
        if let Some(sockets) = factor.or_else(sockets) {
            (self.figure.quantity.times, label.per) = (sockets, Some(Per::Node));
        }
        Some(())
    }

    /// The figure's own clause. A comma, an "and" or a bracket ends it only between two figures.
    fn clause(&self) -> &'t [Token<'a>] {
        let is_break = |at: &usize| matches!(self.tokens[*at].kind, Kind::Sign(',' | ';') | Kind::Cue(Cue::And));
        let is_figure = |at: &usize| self.tokens[*at].is_figure();
        let start = (0..self.at).rev().find(is_figure).and_then(|earlier| (earlier..self.at).find(is_break));
        let end = (self.figure.end..self.tokens.len()).find(is_figure).and_then(|later| {
            (self.figure.end..later).find(|at| is_break(at) || governor::is_open_bracket(&self.tokens[*at..later]))
        });
        &self.tokens[start.map_or(0, |at| at + 1)..end.unwrap_or(self.tokens.len())]
    }
}

fn caption(before: &[Token]) -> Option<Wording> {
    let colon = before.iter().rposition(|token| token.kind == Kind::Sign(':'))?;
    let start = before[..colon]
        .iter()
        .rposition(|token| matches!(token.kind, Kind::Sign(',' | ';' | ':')))
        .map_or(0, |at| at + 1);
    let words = &before[start..colon];
    let is_verb =
        |token: &Token| token.is_figure() || matches!(token.kind, Kind::Cue(Cue::Has | Cue::Is | Cue::Request));
    let is_label = words.len() <= LONGEST_LABEL && !words.iter().any(is_verb) && before.len() - colon <= LONGEST_LABEL;
    Some(Wording::of_heading(words)).filter(|label| is_label && label.is_measure() && !label.has_unknown_words)
}
