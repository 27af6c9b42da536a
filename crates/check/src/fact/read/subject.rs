//! Which words name something. Many partitions are called by ordinary words, so a name needs a sign that it is one.

use slurm::HostList;

use super::Named;
use super::tokens::{Kind, Token};
use crate::fact::lexicon::{Name, NameKind};
use crate::fact::vocabulary::{Cue, Thing};

/// The most tokens of a list of names before their noun.
const LONGEST_LIST: usize = 16;

pub(in crate::fact) type Mentions<'a> = Vec<Mention<'a>>;

/// Something that a passage names.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::fact) enum Mention<'a> {
    Name(&'a Name),
    Hosts(HostList),
    /// "GPU nodes", or "CPU nodes".
    NodesWithGpus(bool),
    /// "High-memory nodes"
    LargeNodes,
}

impl Mention<'_> {
    pub(in crate::fact) fn is(&self, kind: NameKind) -> bool {
        matches!(self, Self::Name(name) if name.kind == kind)
    }
}

/// What some words name. `column` is the thing that the heading over them speaks of, if they fill a cell of names.
pub(super) fn mentions<'a>(tokens: &[Token<'a>], column: Option<Thing>) -> Mentions<'a> {
    let is_filler = |token: &Token| {
        !matches!(token.kind, Kind::Word | Kind::Number(..) | Kind::Thing(_))
            || !token.names.is_empty()
            || token.thing().is_some_and(|thing| Named::by(thing).is_some())
    };
    let is_whole = tokens.iter().all(is_filler);
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Hosts => found.extend(token.text.parse().ok().map(Mention::Hosts)),
            Kind::Thing(thing @ (Thing::GpuNode | Thing::CpuNode)) => {
                found.push(Mention::NodesWithGpus(thing == Thing::GpuNode))
            }
            Kind::Thing(Thing::LargeNode) => found.push(Mention::LargeNodes),
            _ => {}
        }
        if !token.names.is_empty() {
            let noun = noun_of(tokens, at).or(column);
            let stands_out = is_whole || column.is_some() || token.is_marked || is_coined(token);
            let mut names = Vec::from_iter(token.names.iter().filter(|name| is_meant(name, token, noun, stands_out)));
            let of_noun = |name: &&Name| {
                matches!(
                    (name.kind, noun),
                    (NameKind::Partition, Some(Thing::Partition))
                        | (NameKind::Qos, Some(Thing::Qos))
                        | (NameKind::Gpu, Some(Thing::Gpu))
                )
            };
            // A GPU's name is often that of its nodes' group too.
            if token.names(NameKind::Gpu) {
                names.retain(|name| name.kind != NameKind::Group);
            }
            if names.iter().any(of_noun) {
                names.retain(of_noun);
            }
            found.extend(names.into_iter().map(Mention::Name));
        }
    }
    found
}

fn is_meant(name: &Name, token: &Token, noun: Option<Thing>, stands_out: bool) -> bool {
    // `gpu` may be a partition, where `GPU` is only a GPU.
    let is_word = token.kind == Kind::Word || (token.text == name.key && !token.is_figure());
    match name.kind {
        NameKind::Cluster => token.thing().is_none() && !token.is_figure(),
        NameKind::Gpu => token.kind == Kind::Word,
        NameKind::Partition | NameKind::Qos => {
            let is_called_so = matches!(noun, Some(Thing::Partition | Thing::Queue | Thing::Qos));
            let describes = token.kind == Kind::Word && noun.is_some_and(|noun| noun.is_node() || noun == Thing::Job);
            // The feature `gpu:b200` has the letters of the partition `gpu_b200`.
            let is_spelt = token.text.replace([' ', '-'], "_").eq_ignore_ascii_case(&name.key.replace('-', "_"));
            // "Small" in a table of anything else is only a word.
            let is_other_word = noun == Some(Thing::Other) && token.text != name.key;
            is_spelt && !is_other_word && ((is_word && (stands_out || is_called_so)) || describes)
        }
        NameKind::Group => is_word && (stands_out || noun.is_some_and(Thing::is_node)),
        NameKind::Feature => {
            (is_word && (stands_out || noun.is_some_and(Thing::is_node)))
                || (token.is_figure() && noun == Some(Thing::Cpu) && stands_out)
        }
        NameKind::Filesystem => {
            token.kind == Kind::Word
                || stands_out
                || matches!(noun, Some(Thing::Filesystem | Thing::Space | Thing::Quota))
        }
    }
}

/// Whether a word is no English one.
pub(super) fn is_coined(token: &Token) -> bool {
    token.kind == Kind::Word && token.text.contains(|c: char| c == '_' || c.is_ascii_digit())
}

/// The noun after a name or a list of names, or else the "partition" before it.
pub(super) fn noun_of(tokens: &[Token], at: usize) -> Option<Thing> {
    let is_joint = |token: &Token| token.is(Cue::And) || matches!(token.kind, Kind::Sign(',' | '/'));
    let mut rest = &tokens[at + 1..tokens.len().min(at + LONGEST_LIST)];
    while let Some(joints) = rest.iter().position(|token| !is_joint(token)).filter(|joints| *joints > 0) {
        rest = rest[joints..]
            .split_first()
            .filter(|(name, _)| name.is_marked || !name.names.is_empty())
            .map_or(&[], |(_, rest)| rest);
    }
    let before = tokens[..at].last().and_then(Token::thing);
    let after = rest.iter().find(|token| !token.is(Cue::Maker)).and_then(Token::thing);
    after.or(before.filter(|thing| Named::by(*thing).is_some()))
}

pub(super) fn names_cluster(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.names(NameKind::Cluster))
}

fn is_stranger(token: &Token) -> bool {
    token.is_proper_name() && token.text.len() > 2
}

/// Whether some words say "on Eagle", of a machine that the database lacks.
pub(super) fn is_on_stranger(tokens: &[Token]) -> bool {
    let words = Vec::from_iter(tokens.iter().filter(|token| !token.is(Cue::Article)));
    // "On Tier 1 storage" names no machine.
    let goes_on = |next: &&Token| {
        next.is_figure()
            || next.thing().is_some_and(|thing| !thing.is_node() && thing != Thing::Cluster)
            || next.is_proper_name()
    };
    (1..words.len())
        .any(|at| words[at - 1].is(Cue::On) && is_stranger(words[at]) && !words.get(at + 1).is_some_and(goes_on))
}

/// Whether they say "Eagle has", or "the Eagle nodes".
pub(super) fn names_stranger(tokens: &[Token]) -> bool {
    let is_machine = |token: &Token| token.thing().is_some_and(|thing| thing.is_node() || thing == Thing::Cluster);
    // The first word of a sentence has a capital whatever it is.
    let is_name = |token: &Token| {
        is_stranger(token) && (token.at != tokens[0].at || token.text.chars().skip(1).any(char::is_uppercase))
    };
    let words = Vec::from_iter(tokens.iter().filter(|token| !token.is(Cue::Article)));
    words.windows(2).any(|pair| match pair {
        [name, verb] if verb.is(Cue::Has) => is_stranger(name) && verb.text.ends_with('s') && !names_cluster(tokens),
        [name, noun] => is_name(name) && (is_machine(noun) || noun.is(Cue::Is)),
        _ => false,
    })
}
