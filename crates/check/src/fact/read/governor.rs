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
/// The most tokens between "maximum" and its figure.
const ROLE_REACH: usize = 22;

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
            Kind::Cue(Cue::Link | Cue::On | Cue::After | Cue::They | Cue::To | Cue::Not) | Kind::Sign(';') => {
                Governor::Unknown
            }
            // "Chiplets of 8 cores"
            Kind::Cue(Cue::Of) if before[..at].last().is_some_and(|last| last.thing() == Some(Thing::Other)) => {
                return Governor::Unknown;
            }
            Kind::Sign('(') if ends_in_kind_of_node(&before[..at]) && is_open_bracket(&before[at..]) => {
                Governor::Has(Per::Node)
            }
            Kind::Word if token.is_option() => Governor::Request,
            _ if unknown > MOST_ADJECTIVES => Governor::Unknown,
            kind => {
                is_listed |= matches!(kind, Kind::Cue(Cue::And) | Kind::Sign(','));
                continue;
            }
        };
        // In "nodes have two processors with 20 cores each, and 384 GB", the list goes back to the nodes.
        match found {
            Governor::Has(Per::Gpu | Per::Socket)
                if is_listed
                    && inner.is_none()
                    && token.is(Cue::With)
                    && !before[..at].last().is_some_and(|last| last.is(Cue::Each)) =>
            {
                inner = Some(found)
            }
            Governor::Has(_) => return found,
            _ => return inner.unwrap_or(found),
        }
    }
    inner.unwrap_or(Governor::Start)
}

/// "`bigmem` nodes" or "GPU nodes", which a bracket then describes. After "4 GPU nodes" it may give their sum.
fn ends_in_kind_of_node(words: &[Token]) -> bool {
    let [.., adjective, noun] = words else { return false };
    let is_kind = match noun.thing() {
        Some(Thing::Node) => adjective.names(NameKind::Group) || adjective.names(NameKind::Partition),
        thing => thing.is_some_and(Thing::is_node),
    };
    is_kind && !words.iter().rev().take(3).any(Token::is_figure)
}

/// Whether these words start with a bracket that they do not close.
pub(super) fn is_open_bracket(words: &[Token]) -> bool {
    words.first().is_some_and(|first| first.kind == Kind::Sign('('))
        && words.iter().all(|token| token.kind != Kind::Sign(')'))
}

/// The thing that these words end with, as the subject of a verb.
fn holder(words: &[Token], they: Option<Per>) -> Option<Per> {
    let is_between = |token: &&Token| {
        matches!(
            token.kind,
            Kind::Cue(Cue::Each | Cue::All | Cue::They | Cue::Is | Cue::Adverb) | Kind::Sign(',' | '(' | ')')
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
        token
            if token.kind == Kind::Hosts
                || (token.thing().is_none() && token.names(NameKind::Group) && !token.names(NameKind::Partition)) =>
        {
            Some(Per::Node)
        }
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

/// The roles that the words since the last figure give, with any "total" or "running" among them.
/// A list of figures shares the role of its first.
pub(super) fn roles(before: &[Token]) -> Wording {
    let start =
        before.iter().rposition(|token| token.is_figure() || token.kind == Kind::Sign(';')).map_or(0, |at| at + 1);
    let mut wording = Wording::default();
    for at in (start..before.len()).rev().take(ROLE_REACH) {
        let earlier = |count: usize| before[start..at].iter().rev().take(count);
        match before[at].kind {
            Kind::Cue(Cue::Over) if earlier(4).any(|token| token.is(Cue::Not)) => wording.note(Cue::Maximum),
            // A "default time limit" is no maximum.
            Kind::Cue(Cue::Maximum) if earlier(2).skip(1).any(|token| token.is(Cue::Default)) => {}
            Kind::Cue(Cue::Total) if at + 3 >= before.len() => wording.per = Some(Per::All),
            Kind::Sign(',') | Kind::Cue(Cue::And) if !wording.roles.is_empty() => break,
            Kind::Cue(cue) => wording.note(cue),
            _ => {}
        }
    }
    let starts_clause = |token: &Token| {
        matches!(
            token.kind,
            Kind::Cue(Cue::Link | Cue::On | Cue::Request | Cue::Has | Cue::To | Cue::Is) | Kind::Sign('(')
        )
    };
    if wording.roles.is_empty()
        && start > 0
        && before[start - 1].is_figure()
        && !before[start..].iter().any(starts_clause)
    {
        wording.roles = roles(&before[..start - 1]).roles;
    }
    wording
}
