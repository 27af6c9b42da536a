//! Running text, sentence by sentence. A table's cell may hold some too.

use super::figure::Figure;
use super::reading::Reading;
use super::tokens::{Kind, Token};
use super::wording::Wording;
use super::{Claim, Force, Naming, Statement, naming, subject};
use crate::fact::attribute::{Measure, Per};
use crate::fact::lexicon::NameKind;
use crate::fact::vocabulary::{Cue, Thing};

/// How many tokens to each side of a figure can bear on it.
const REACH: usize = 40;
/// How many sentences back a subject may stand.
const MEMORY: usize = 2;
const YEARS: std::ops::Range<f64> = 1990.0..2100.0;

pub(super) fn split<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.split(|token| matches!(token.kind, Kind::Sign('.' | '\n'))).filter(|sentence| !sentence.is_empty())
}

/// `lead` is what the words before a list say of its items.
pub(super) fn statements<'a>(tokens: &[Token<'a>], lead: &Wording) -> Vec<Statement<'a>> {
    let (mut statements, mut earlier) = (Vec::new(), Vec::new());
    let (mut frame, mut is_elsewhere, mut is_of_strange_queue) = (lead.clone(), false, false);
    for sentence in split(tokens) {
        let own = subject::mentions(sentence, None);
        // What is said of another machine goes on until one of ours is named.
        is_elsewhere = !subject::names_cluster(sentence) && (is_elsewhere || subject::is_on_stranger(sentence));
        if !is_dated(sentence) {
            let (mut claims, mut namings) = (claims(sentence, &frame, false), naming::in_sentence(sentence));
            claims.extend(backup(sentence));
            let says = |cue| sentence.iter().any(|token| token.is(cue));
            let is_aside = is_elsewhere
                || says(Cue::Elsewhere)
                || (subject::names_stranger(sentence) && !subject::names_cluster(sentence));
            if is_aside {
                claims.iter_mut().for_each(|claim| claim.force = Force::Mentioned);
            }
            if is_aside || says(Cue::Example) {
                namings.iter_mut().for_each(|naming| naming.force = Force::Mentioned);
            }
            is_of_strange_queue =
                namings.iter().any(Naming::is_strange_queue) || (is_of_strange_queue && own.is_empty());
            if is_of_strange_queue {
                claims.retain(|claim| !claim.label.is_limit());
            }
            if !claims.is_empty() || !namings.is_empty() {
                // A name in a later clause is that clause's alone.
                let first_clause = claims.first().map_or_else(|| own.clone(), |first| first.near.clone());
                let opening = sentence.split(Token::is_figure).next().unwrap_or_default();
                let own = subject::mentions(opening, None).into_iter().chain(first_clause).collect();
                statements.push(Statement { claims, namings, own, earlier: earlier.clone() });
            }
        }
        let has_nodes = sentence.iter().any(|token| token.thing().is_some_and(Thing::is_node));
        frame = Wording { they: has_nodes.then_some(Per::Node), things: lead.things.clone(), ..Wording::default() };
        earlier.insert(0, own);
        earlier.truncate(MEMORY);
    }
    statements
}

/// Whether these words speak of a date or of the past.
pub(super) fn is_dated(tokens: &[Token]) -> bool {
    let is_year = |digits: &str| digits.len() == 4 && digits.parse().is_ok_and(|year| YEARS.contains(&year));
    tokens.iter().enumerate().any(|(at, token)| match token.kind {
        _ if token.is_code => false,
        // `2048 nodes` and `2000 GB` are no dates.
        Kind::Number(..) if is_year(token.text) => {
            let is_value =
                |last: &Token| matches!(last.kind, Kind::Cue(Cue::Maximum | Cue::Is | Cue::Has) | Kind::Sign('='));
            !tokens[..at].last().is_some_and(is_value)
                && Figure::at(tokens, at).is_some_and(|year| year.quantity.unit.is_none() && year.end != at + 2)
        }
        Kind::Version => token.text.rsplit('.').next().is_some_and(is_year),
        kind => matches!(kind, Kind::Cue(Cue::Past | Cue::Date)),
    })
}

/// The claims of one sentence. In a table's cell, `frame` is its heading, and any figure is a claim.
pub(super) fn claims<'a>(sentence: &[Token<'a>], frame: &Wording, is_cell: bool) -> Vec<Claim<'a>> {
    let read = |at: usize| {
        let start = at.saturating_sub(REACH);
        Reading::new(&sentence[start..sentence.len().min(at + REACH)], at - start, frame, is_cell)?.claim()
    };
    (0..sentence.len()).filter(|at| sentence[*at].is_figure()).filter_map(read).collect()
}

/// "Scratch is not backed up", or "home is backed up".
fn backup<'a>(sentence: &[Token<'a>]) -> Option<Claim<'a>> {
    let at = sentence.iter().position(|token| token.thing() == Some(Thing::Backup))?;
    let is_denied = sentence[..at].last()?.is(Cue::Not);
    let verb = sentence[..at].iter().rev().find(|token| !token.is(Cue::Not) && !token.is(Cue::Adverb))?;
    let is_plain =
        verb.is(Cue::Is) && sentence.iter().filter(|token| token.is(Cue::Not)).count() == usize::from(is_denied);
    let near = subject::mentions(&sentence[..at], None);
    let is_of_one = near.iter().filter(|mention| mention.is(NameKind::Filesystem)).count() == 1;
    let is_hedged = sentence.iter().any(|token| token.is(Cue::Suppose) || token.is(Cue::Example));
    let range = sentence[at - usize::from(is_denied)].at..sentence[at].range().end;
    (is_plain && is_of_one && !is_hedged)
        .then(|| Claim { near, ..Claim::in_words(Measure::Backup, f64::from(u8::from(!is_denied)), range) })
}
