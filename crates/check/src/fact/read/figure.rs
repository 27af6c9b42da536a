//! One figure, with the words that follow it: "four H100 GPUs per node".

use base::figure::Dimension;

use super::tokens::{Kind, Token};
use super::wording::{Wording, per_of};
use crate::fact::attribute::Per;
use crate::fact::lexicon::NameKind;
use crate::fact::quantity::Quantity;
use crate::fact::vocabulary::{Cue, Thing, Unit};

/// The most tokens between a number and its noun, or the noun and its "per".
const REACH: usize = 9;
/// A number from here up that follows a maker's name is a model's.
pub(super) const LOWEST_MODEL: f64 = 1000.0;
/// The most sockets that a node has. A larger number of "CPUs" counts cores.
pub(super) const MOST_SOCKETS: f64 = 4.0;

#[derive(Debug)]
pub(super) struct Figure {
    pub(super) quantity: Quantity,
    /// The token after its unit.
    pub(super) unit_end: usize,
    /// The token after its noun, or after its unit if it has none.
    pub(super) end: usize,
    pub(super) wording: Wording,
    /// Whether it is followed by "each", with nothing to say each what.
    pub(super) is_for_each: bool,
    /// Whether it is followed by "on a node".
    pub(super) is_on_node: bool,
    /// Whether it is the `128-core` of "a 128-core node".
    pub(super) is_adjective_of_node: bool,
}

impl Figure {
    /// The figure whose number is the token at `start`.
    pub(super) fn at(tokens: &[Token], start: usize) -> Option<Self> {
        let (quantity, unit_end) = quantity(tokens, start)?;
        let mut figure = Self {
            quantity,
            unit_end,
            end: unit_end,
            wording: Wording::default(),
            is_for_each: false,
            is_on_node: false,
            is_adjective_of_node: false,
        };
        // In `256/512 GB` and "40 or 80 GB", the second figure's unit and noun are the first's too.
        if let [joint, other, unit, ..] = &tokens[unit_end..]
            && (joint.is(Cue::And) || joint.kind == Kind::Sign('/'))
            && matches!((figure.quantity.unit, other.kind, unit.kind), (None, Kind::Number(..), Kind::Unit(_)))
        {
            let other = Self::at(tokens, unit_end + 1)?;
            return Some(Self {
                quantity: Quantity { unit: other.quantity.unit, ..figure.quantity },
                unit_end,
                ..other
            });
        }
        figure.read_noun(tokens);
        figure.read_tail(tokens);
        Some(figure)
    }

    pub(super) fn dimension(&self) -> Option<Dimension> {
        self.quantity.unit.map(|unit| unit.dimension)
    }

    fn read_noun(&mut self, tokens: &[Token]) {
        let is_count = self.dimension().is_none_or(|dimension| dimension == Dimension::Count);
        let (mut at, mut has_maker, mut adjectives) = (self.unit_end, false, Wording::default());
        let mut noun = None;
        while let Some(token) = tokens.get(at).filter(|_| at < self.unit_end + REACH) {
            at += 1;
            match token.kind {
                Kind::Thing(thing)
                    if !self.qualifies(thing, tokens.get(at), is_count)
                        && !self.is_adjective(token, tokens.get(at)) =>
                {
                    noun = Some((thing, at));
                    break;
                }
                Kind::Word | Kind::Hosts if token.names(NameKind::Gpu) => {
                    // `4 A100s`, and the `48 GB A40`
                    noun = Some((Thing::Gpu, at));
                    has_maker = true;
                }
                Kind::Word if noun.is_some() && token.text.starts_with(char::is_lowercase) => break,
                // The `data` of "data analysis nodes" is part of the group's name.
                Kind::Word
                    if token.names(NameKind::Group)
                        && tokens.get(at).is_some_and(|next| next.thing() == Some(Thing::Node)) =>
                {
                    adjectives.has_unknown_words &= at > self.unit_end + 2 || tokens[at - 2].thing().is_none()
                }
                Kind::Word | Kind::Thing(_) | Kind::Hosts => {
                    adjectives.has_unknown_words |= token.names.is_empty() && !has_maker
                }
                Kind::Cue(Cue::Maker) => has_maker = true,
                Kind::Cue(Cue::Of) if !is_count && noun.is_none() => {}
                // `414 of the CPU nodes`
                Kind::Cue(Cue::Of)
                    if tokens.get(at).is_some_and(|next| next.is(Cue::Article))
                        && tokens.get(at + 1).and_then(Token::thing).is_some_and(Thing::is_node)
                        && is_count =>
                {
                    (at, adjectives.has_unknown_words) = (at + 1, true)
                }
                Kind::Cue(Cue::Adverb) => {}
                Kind::Cue(Cue::Total) => adjectives.per = Some(Per::All),
                Kind::Cue(cue @ (Cue::Running | Cue::Submitted | Cue::Usable | Cue::Maximum | Cue::Default)) => {
                    adjectives.note(cue)
                }
                Kind::Sign('-' | '×') if !self.starts_range(tokens) => {}
                // Another figure may describe the same noun, as in `2x 48GB A40 GPUs` and `two 64-core processors`.
                Kind::Number(..) if tokens.get(at).is_some_and(|next| next.kind == Kind::Sign('×')) => break,
                Kind::Number(number, _) if is_count || has_maker => match after_inner(tokens, at - 1) {
                    end if end > at || has_maker || number >= LOWEST_MODEL => at = end,
                    _ => break,
                },
                _ => break,
            }
        }
        let Some((thing, end)) = noun else { return };
        let is_socket = thing == Thing::Cpu
            && is_count
            && self.quantity.number <= MOST_SOCKETS
            && (has_maker || end > self.unit_end + 2);
        self.wording = Wording { things: vec![if is_socket { Thing::Socket } else { thing }], ..adjectives };
        self.wording.is_foreign = matches!(thing, Thing::Other | Thing::Thread);
        self.end = end;
        // `128-core nodes`, `64-core AMD processors`
        let mut phrase = tokens[end..].iter().take(5).take_while(|token| is_in_noun_phrase(token) || token.is_figure());
        let described = phrase.find_map(|token| token.thing().filter(|thing| *thing != Thing::Other));
        let is_adjective = tokens[self.unit_end].kind == Kind::Sign('-') || !tokens[end - 1].text.ends_with('s');
        self.is_adjective_of_node =
            is_adjective && described.is_some_and(Thing::is_node) && matches!(thing, Thing::Core | Thing::Memory);
        if self.is_adjective_of_node {
            self.wording.per = Some(Per::Node);
        } else if thing == Thing::Core
            && is_adjective
            && (matches!(described, Some(Thing::Cpu | Thing::Socket))
                || tokens[self.unit_end].kind == Kind::Sign('-') && described != Some(Thing::Job))
        {
            self.wording.per = Some(Per::Socket);
        }
        if thing.is_node() && self.dimension() == Some(Dimension::Size) {
            (self.wording.things, self.wording.per) = (Vec::new(), Some(Per::Node));
        }
    }

    /// Whether a thing only describes the next: the `GPU` of `GPU jobs`, or the `memory` of `high memory nodes`.
    fn qualifies(&self, thing: Thing, next: Option<&Token>, is_count: bool) -> bool {
        let next = next.and_then(Token::thing);
        match thing {
            Thing::Memory | Thing::Disk | Thing::Space | Thing::Time | Thing::Walltime if is_count => true,
            Thing::Gpu | Thing::Cpu => next.is_some_and(|next| !next.is_node() && next != Thing::Partition),
            Thing::Account | Thing::User | Thing::Cluster | Thing::Job => !is_count && next.is_some(),
            _ => next == Some(Thing::Other) && !thing.is_node(),
        }
    }

    /// Whether a singular after a larger number only describes what follows: "five node types", "2 GPU testing nodes".
    fn is_adjective(&self, noun: &Token, next: Option<&Token>) -> bool {
        let is_countable = matches!(noun.thing(), Some(Thing::Gpu | Thing::Cpu | Thing::Node));
        let is_quoted = noun.is_marked && next.and_then(Token::thing).is_some_and(Thing::is_node);
        let goes_on = is_quoted
            || next.is_some_and(|next| {
                matches!(next.kind, Kind::Word | Kind::Sign('-') | Kind::Cue(Cue::Kind | Cue::Adverb))
            });
        is_countable && goes_on && self.dimension().is_none() && self.quantity.number > 1.0 && !noun.text.ends_with('s')
    }

    /// Whether it is the lower end of `1-6` or `20 to 64`.
    pub(super) fn starts_range(&self, tokens: &[Token]) -> bool {
        matches!(&tokens[self.unit_end..], [joint, upper, ..] if is_range_sign(joint) && upper.is_figure())
    }

    /// Reads "per user", "each", "in total" or "at most" after the noun.
    fn read_tail(&mut self, tokens: &[Token]) {
        let mut at = self.end;
        while let Some(token) = tokens.get(at).filter(|_| at < self.end + REACH) {
            at += 1;
            let rest = || {
                tokens[at..].iter().take(3).take_while(|token| {
                    is_in_noun_phrase(token)
                        || matches!(token.kind, Kind::Unit(_) | Kind::Cue(Cue::Request | Cue::Article))
                })
            };
            match token.kind {
                // The `/` of a later `3200MT/s` is not this figure's.
                Kind::Sign('/') if at > self.end + 1 => return,
                Kind::Cue(Cue::Per | Cue::Each) | Kind::Sign('/')
                    if !tokens.get(at).is_some_and(|next| next.is_figure() || next.is(Cue::Not)) =>
                {
                    let per = rest().find_map(Token::thing).and_then(per_of);
                    self.is_for_each =
                        token.is(Cue::Each) && per.is_none() && !rest().any(|next| next.thing().is_some());
                    // `128 cores/slots` only gives another word for them.
                    let is_synonym = token.kind == Kind::Sign('/')
                        && tokens.get(at).is_some_and(|next| next.text.len() > 1 && next.text.ends_with('s'));
                    self.wording.is_foreign |= per.is_none() && !self.is_for_each && !is_synonym;
                    self.wording.per = per.or(self.wording.per);
                    return;
                }
                Kind::Cue(Cue::Total) => self.wording.per = self.wording.per.or(Some(Per::All)),
                Kind::Cue(cue @ (Cue::Maximum | Cue::Minimum | Cue::Default))
                    if at <= self.end + 3 && !tokens[at..].iter().take(2).any(Token::is_figure) =>
                {
                    self.wording.note(cue)
                }
                Kind::Cue(cue @ (Cue::Running | Cue::Submitted | Cue::Usable)) => self.wording.note(cue),
                Kind::Thing(thing @ (Thing::Time | Thing::Walltime)) if self.wording.things.is_empty() => {
                    self.wording.things.push(thing)
                }
                Kind::Thing(thing) if thing.is_node() => self.is_on_node = !token.text.ends_with('s'),
                // "128 cores can be used per user"
                Kind::Cue(Cue::Request) if tokens[at - 2].is(Cue::Is) => {}
                Kind::Cue(Cue::And)
                    if tokens.get(at).is_some_and(|next| next.is(Cue::Running) || next.is(Cue::Submitted)) => {}
                Kind::Cue(
                    Cue::Link | Cue::On | Cue::Of | Cue::Adverb | Cue::Is | Cue::Maker | Cue::Article | Cue::Maximum,
                )
                | Kind::Word
                | Kind::Thing(_)
                | Kind::Sign('-') => {}
                _ => return,
            }
        }
    }
}

pub(super) fn is_range_sign(token: &Token) -> bool {
    token.kind == Kind::Sign('-') || token.is(Cue::To)
}

fn is_in_noun_phrase(token: &Token) -> bool {
    matches!(token.kind, Kind::Word | Kind::Thing(_) | Kind::Cue(Cue::Maker | Cue::Adverb) | Kind::Sign('-'))
        || matches!(token.kind, Kind::Number(number, _) if number >= 1000.0)
}

/// The token after a figure that stands inside another's noun phrase.
fn after_inner(tokens: &[Token], start: usize) -> usize {
    let end = quantity(tokens, start).map_or(start + 1, |(_, end)| end);
    let noun = end + usize::from(tokens.get(end).is_some_and(|token| token.kind == Kind::Sign('-')));
    if tokens.get(noun).and_then(Token::thing) == Some(Thing::Core) { noun + 1 } else { end }
}

/// A number with its unit, and the token after them.
fn quantity(tokens: &[Token], start: usize) -> Option<(Quantity, usize)> {
    let token = &tokens[start];
    let (number, step, unit) = match token.kind {
        Kind::Number(number, step) => (number, step, None),
        Kind::Clock(seconds) => (seconds, 1.0, Some(Unit::SECOND)),
        Kind::Version => (0.0, 1.0, None),
        _ => return None,
    };
    let range = token.range();
    let mut quantity = Quantity { number, step, unit, times: 1.0, number_end: range.end, range, is_usable: false };
    let at = start + 1 + usize::from(tokens.get(start + 1).is_some_and(|next| next.kind == Kind::Sign('-')));
    let Some((next, Kind::Unit(unit))) = tokens.get(at).map(|next| (next, next.kind)).filter(|_| unit.is_none()) else {
        return Some((quantity, start + 1));
    };
    // `30m` are minutes, and `30M` mebibytes.
    quantity.unit = Some(if next.text == "m" { Unit::MINUTE } else { unit });
    quantity.range.end = next.range().end;
    if let [more, smaller, ..] = &tokens[at + 1..]
        && let (Kind::Number(more, _), Kind::Unit(part)) = (more.kind, smaller.kind)
        && (unit.dimension, part.dimension) == (Dimension::Time, Dimension::Time)
        && part.scale < unit.scale
    {
        (quantity.number, quantity.unit) = (number * unit.scale / part.scale + more, Some(part));
        quantity.range.end = smaller.range().end;
        return Some((quantity, at + 3));
    }
    Some((quantity, at + 1))
}
