//! Looks back from a figure for the verb that it depends on, and for the words that make it a limit.

use super::tokens::{Kind, Token};
use super::wording::{Wording, per_of};
use crate::fact::attribute::Per;
use crate::fact::lexicon::NameKind;
use crate::fact::vocabulary::{Cue, Thing};

/// The most unknown words in a row that are taken for adjectives. More make a clause of their own.
const MOST_ADJECTIVES: usize = 2;
/// The most tokens of a phrase such as "the nodes in the `gpu` partition".
const LONGEST_SUBJECT: usize = 9;
/// The most tokens between "maximum" and its figure, not counting other figures and their nouns.
const ROLE_REACH: usize = 18;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Governor {
    /// "Each node has", "GPUs with", "Birch has"
    Has(Per),
    /// "There are", or a verb of having whose subject is unknown.
    Exists,
    /// "Request", "using"
    Request,
    /// Only other figures and their nouns come before it.
    Start,
    Unknown,
}

/// What governs a figure that follows these words. `they` is what a pronoun stands for.
pub(super) fn governor(before: &[Token], they: Option<Per>) -> Governor {
    let (mut unknown, mut is_listed, mut inner) = (0, false, None);
    for (at, token) in before.iter().enumerate().rev() {
        let is_unknown =
            token.kind == Kind::Word && token.names.is_empty() && token.text.starts_with(char::is_lowercase);
        unknown = if is_unknown { unknown + 1 } else { 0 };
        let found = match token.kind {
            Kind::Cue(Cue::Has) => holder(&before[..at], they).map_or(Governor::Exists, Governor::Has),
            Kind::Cue(Cue::Exists) => Governor::Exists,
            Kind::Cue(Cue::With) if before[..at].iter().any(|earlier| earlier.is(Cue::Request)) => Governor::Request,
            Kind::Cue(Cue::With) => {
                holder(&before[..at], they).filter(|per| *per != Per::All).map_or(Governor::Unknown, Governor::Has)
            }
            Kind::Cue(Cue::Is) => {
                holder(&before[..at], they).filter(|per| *per == Per::Node).map_or(Governor::Unknown, Governor::Has)
            }
            Kind::Cue(Cue::Request | Cue::Suppose) => Governor::Request,
            Kind::Cue(Cue::Link | Cue::On | Cue::They | Cue::To | Cue::Not) | Kind::Sign(';') => Governor::Unknown,
            _ if unknown > MOST_ADJECTIVES => Governor::Unknown,
            kind => {
                is_listed |= matches!(kind, Kind::Cue(Cue::And) | Kind::Sign(','));
                continue;
            }
        };
        // In "nodes have two processors with 20 cores each, and 384 GB", the list goes back to the nodes.
        match found {
            Governor::Has(Per::Gpu | Per::Socket) if is_listed && inner.is_none() => inner = Some(found),
            Governor::Has(_) => return found,
            _ => return inner.unwrap_or(found),
        }
    }
    inner.unwrap_or(Governor::Start)
}

/// The thing that these words end with, as the subject of a verb.
fn holder(words: &[Token], they: Option<Per>) -> Option<Per> {
    let is_between = |token: &&Token| {
        matches!(
            token.kind,
            Kind::Cue(Cue::Each | Cue::All | Cue::They | Cue::Is | Cue::Adverb) | Kind::Sign(',' | ')')
        )
    };
    let phrase = Vec::from_iter(words.iter().rev().skip_while(is_between).take(LONGEST_SUBJECT).take_while(|token| {
        !matches!(
            token.kind,
            Kind::Cue(Cue::Has | Cue::With | Cue::Is | Cue::Exists | Cue::Request) | Kind::Sign(',' | ';')
        )
    }));
    let Some(last) = phrase.first() else { return they };
    // "Each node in the partition has"
    let head = phrase
        .windows(2)
        .find(|pair| (pair[0].is(Cue::Link) || pair[0].is(Cue::On)) && pair[1].thing().is_some_and(Thing::is_node));
    match head.map_or(last, |pair| &pair[1]) {
        token if token.names(NameKind::Gpu) => Some(Per::Gpu),
        token if token.names(NameKind::Cluster) || (token.is_marked && token.names(NameKind::Partition)) => {
            Some(Per::All)
        }
        token => match token.thing()? {
            Thing::Partition | Thing::Queue | Thing::Cluster => Some(Per::All),
            Thing::Cpu => Some(Per::Socket),
            thing => per_of(thing),
        },
    }
}

/// The roles that the nearest words for one give, with any "total" or "running" beside them.
pub(super) fn roles(before: &[Token]) -> Wording {
    let (mut wording, mut distance, mut has_passed_figure) = (Wording::default(), 0, false);
    for (at, token) in before.iter().enumerate().rev() {
        distance += usize::from(!token.is_figure() && !matches!(token.kind, Kind::Unit(_) | Kind::Thing(_)));
        let is_denied = || before[..at].iter().rev().take(4).any(|earlier| earlier.is(Cue::Not));
        match token.kind {
            _ if distance > ROLE_REACH => break,
            Kind::Cue(Cue::Over) if is_denied() => wording.note(Cue::Maximum),
            Kind::Cue(cue @ (Cue::Maximum | Cue::Minimum | Cue::Default)) => wording.note(cue),
            Kind::Cue(cue @ (Cue::Running | Cue::Submitted | Cue::Usable)) if !has_passed_figure => wording.note(cue),
            Kind::Cue(Cue::Total) if !has_passed_figure && distance <= 2 => wording.per = Some(Per::All),
            // A limit reaches on through a list of figures, but not into another clause.
            Kind::Cue(Cue::Link | Cue::On | Cue::Request | Cue::Has | Cue::To | Cue::Is)
                if !has_passed_figure
                    && before[..at].iter().rev().take(8).any(Token::is_figure)
                    && wording.roles.is_empty() =>
            {
                break;
            }
            Kind::Sign(';') => break,
            Kind::Sign(',') | Kind::Cue(Cue::And) if !wording.roles.is_empty() && distance > 6 => break,
            _ if token.is_figure() && !wording.roles.is_empty() => break,
            _ => has_passed_figure |= token.is_figure(),
        }
    }
    wording
}
