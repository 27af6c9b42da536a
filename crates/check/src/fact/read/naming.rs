//! The words that a passage gives as the names of partitions, QOS, hosts and modules.

use base::mapped::lines;

use super::subject::{self, noun_of};
use super::tokens::{Kind, Token};
use super::wording::Wording;
use super::{Force, Named, Naming, Statement};
use crate::fact::lexicon::NameKind;
use crate::fact::listing::fields;
use crate::fact::vocabulary::{Cue, Thing};
use crate::placeholders::guess::describes_name;

/// How Lmod and Environment Modules mark the default version in a listing.
const DEFAULT_MARKS: [&str; 2] = ["D", "default"];
/// The most tokens to each side of a name that are looked at for others of its list.
const LIST_REACH: usize = 12;

impl Named {
    pub(super) fn by(thing: Thing) -> Option<Self> {
        match thing {
            Thing::Partition => Some(Self::Partition),
            Thing::Queue => Some(Self::Queue),
            Thing::Qos => Some(Self::Qos),
            _ => None,
        }
    }
}

impl Naming<'_> {
    /// Whether it is plainly a partition or a QOS that no cluster has, so that the limits near it are no other's.
    pub(super) fn is_strange_queue(&self) -> bool {
        matches!(self.what, Named::Partition | Named::Queue | Named::Qos)
            && self.force >= Force::Stated
            && !self.is_known
    }
}

pub(super) fn in_sentence<'a>(tokens: &[Token<'a>]) -> Vec<Naming<'a>> {
    let naming = |(at, token): (usize, &Token<'a>)| {
        let (what, is_sure) = match token.kind {
            Kind::Hosts => (Named::Hosts, token.is_code || token.text.contains('[')),
            _ if token.is_code && is_module(token.text) => match is_default(tokens, at) {
                true => (Named::DefaultModule, true),
                false => (Named::Module, false),
            },
            Kind::Word | Kind::Thing(_) if token.is_code || !token.names.is_empty() || subject::is_coined(token) => {
                let is_known = token.is_marked && token.names(NameKind::Partition);
                let by_company = || (is_known || is_among_partitions(tokens, at)).then_some(Named::Queue);
                let is_other_name = token.names(NameKind::Filesystem) || token.names(NameKind::Gpu);
                (
                    noun_of(tokens, at).and_then(Named::by).or_else(by_company).filter(|_| is_name_like(token.text))?,
                    (token.is_code || subject::is_coined(token)) && !is_other_name,
                )
            }
            _ => return None,
        };
        let is_denied = tokens[at.saturating_sub(3)..tokens.len().min(at + 5)].iter().any(|near| near.is(Cue::Not));
        let force = if is_sure && !is_denied { Force::Stated } else { Force::Mentioned };
        Some(Naming { what, text: token.text, range: token.range(), force, is_known: !token.names.is_empty() })
    };
    tokens.iter().enumerate().filter_map(naming).collect()
}

/// Whether a word stands in a list of code, of which two or more, and most, are partitions.
fn is_among_partitions(tokens: &[Token], at: usize) -> bool {
    let is_listed = |token: &&Token| token.is_code || token.is(Cue::And) || token.kind == Kind::Sign(',');
    let before = tokens[..at].iter().rev().take(LIST_REACH).take_while(is_listed);
    let others =
        before.chain(tokens[at + 1..].iter().take(LIST_REACH).take_while(is_listed)).filter(|token| token.is_code);
    let partitions = others.clone().filter(|token| token.names(NameKind::Partition)).count();
    tokens[at].is_code && partitions >= 2 && partitions * 2 > others.count()
}

/// A cell that only lists names, under "Partition" or "QOS", gives them all as such.
pub(super) fn in_cell<'a>(cell: &[Token<'a>], heading: &Wording, is_first: bool) -> Vec<Naming<'a>> {
    let is_plain = heading.things.len() == 1 && !heading.has_unknown_words && heading.roles.is_empty();
    let named = heading.things.first().copied().and_then(Named::by).filter(|_| is_plain);
    let is_word = |token: &Token| !matches!(token.kind, Kind::Sign(',' | '\n'));
    let is_list =
        cell.windows(2).all(|pair| !is_word(&pair[0]) || !is_word(&pair[1]) || pair.iter().all(|token| token.is_code));
    let naming = |token: &Token<'a>| {
        let is_name = is_list
            && named.is_some()
            && !token.names(NameKind::Filesystem)
            && is_name_like(token.text)
            && !matches!(
                token.kind,
                Kind::Cue(Cue::Not | Cue::All | Cue::Total | Cue::Default | Cue::Link | Cue::About | Cue::And)
            );
        let what = if token.kind == Kind::Hosts { Named::Hosts } else { named.filter(|_| is_name)? };
        let force = if is_first && what != Named::Hosts { Force::Plain } else { Force::Stated };
        Some(Naming { what, text: token.text, range: token.range(), force, is_known: !token.names.is_empty() })
    };
    let found = Vec::from_iter(cell.iter().filter_map(naming));
    if found.is_empty() { in_sentence(cell) } else { found }
}

/// Whether a word could be typed after `--partition=`, and is no placeholder.
fn is_name_like(word: &str) -> bool {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && is_plain
        && !word.ends_with(['_', '-'])
        && !describes_name(word)
}

fn is_module(word: &str) -> bool {
    word.rsplit_once('/').is_some_and(|(name, version)| name.starts_with(char::is_alphabetic) && !version.is_empty())
        && !word.contains(' ')
}

/// Whether "default" is said of the module at `at`, and of no other.
fn is_default(tokens: &[Token], at: usize) -> bool {
    let is_link = |token: &&Token| !token.is_code && !token.is(Cue::And) && !token.is(Cue::Request);
    let before = tokens[..at].iter().rev().take(7).take_while(is_link);
    let after = tokens[at + 1..].iter().take(4).take_while(|token| is_link(token) && token.kind != Kind::Sign(','));
    before.chain(after).any(|token| token.is(Cue::Default))
}

/// The modules in the output of `module avail`.
pub(super) fn in_module_listing(text: &str) -> Statement<'_> {
    let mut namings: Vec<Naming> = Vec::new();
    let is_listing = |line: &str| line.split_ascii_whitespace().all(|word| word.starts_with('(') || word.contains('/'));
    for word in lines(text).filter(|(_, line)| is_listing(line)).flat_map(|(start, line)| fields(start, line)) {
        let (name, marks) = text[word.clone()].split_once('(').unwrap_or((&text[word.clone()], ""));
        if is_module(name) {
            namings.push(Naming {
                what: Named::Module,
                text: name,
                range: word.start..word.start + name.len(),
                force: Force::Stated,
                is_known: false,
            });
        }
        if let Some(last) =
            namings.last_mut().filter(|_| marks.split([',', ':', ')']).any(|mark| DEFAULT_MARKS.contains(&mark)))
        {
            last.what = Named::DefaultModule;
        }
    }
    Statement { namings, ..Statement::default() }
}
