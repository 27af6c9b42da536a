//! Whether a sentence claims a figure, or only asks for it, estimates it or passes it by.

use super::governor::Governor;
use super::reading::Reading;
use super::tokens::{Kind, Token};
use super::wording::Wording;
use super::{Force, subject};
use crate::fact::attribute::{Label, Measure, Per, Role};
use crate::fact::lexicon::NameKind;
use crate::fact::vocabulary::{Cue, Thing};

/// The most unknown words before a figure in a list's item that is no sentence.
const TERSE: usize = 2;

impl Reading<'_, '_> {
    pub(super) fn force(&self, label: &Label, wording: &Wording, clause: &[Token]) -> Force {
        let is_example = || self.tokens.iter().any(|token| token.is(Cue::Example));
        match self.is_cell || self.is_asserted(label, wording) {
            _ if self.is_hedged(label.measure()) || (!self.is_cell && subject::names_stranger(clause)) => {
                Force::Mentioned
            }
            true if self.is_general(label, clause) => Force::General,
            _ if is_example() => Force::Mentioned,
            true => Force::Stated,
            false if self.is_listed(label) => Force::Listed,
            false => Force::Mentioned,
        }
    }

    /// Whether it stands in an item such as "32 nodes, 96 GB of memory", which has no verb.
    fn is_listed(&self, label: &Label) -> bool {
        let is_told = match label.measure() {
            Measure::Time => !label.roles.is_empty(),
            Measure::Gpus | Measure::Sockets if self.figure.quantity.number == 1.0 => false,
            // "16 nodes" alone does not say which.
            Measure::Nodes if label.roles.is_empty() => {
                let is_described =
                    self.tokens[self.figure.end..].iter().any(|token| token.thing() == Some(Thing::Memory));
                self.figure.quantity.number > 1.0
                    && (is_described
                        || self.tokens.iter().any(|token| token.kind == Kind::Hosts || token.names(NameKind::Gpu)))
            }
            _ => true,
        };
        self.frame.is_list && self.is_terse() && is_told
    }

    /// Whether no verb and few other words come before the figure.
    pub(super) fn is_terse(&self) -> bool {
        let is_verb = |token: &Token| {
            matches!(token.kind, Kind::Cue(Cue::Request | Cue::Suppose | Cue::Is | Cue::Exists | Cue::Link | Cue::Not))
        };
        let is_unknown = |token: &&Token| {
            token.kind == Kind::Word && token.names.is_empty() && token.text.starts_with(char::is_lowercase)
        };
        !self.before.iter().any(is_verb)
            && self.before.iter().filter(is_unknown).count() <= TERSE
            && !self.tokens.iter().any(Token::is_option)
    }

    fn is_hedged(&self, measure: Measure) -> bool {
        // An article ends a hedge: "over the 50 GB limit" gives the limit.
        let last = self.before.last();
        let is_denied = || self.before.iter().rev().take(5).any(|token| token.is(Cue::Not));
        let is_open = self.tokens.get(self.figure.unit_end).is_some_and(|next| {
            (next.kind == Kind::Sign('+') && next.at == self.figure.quantity.range.end) || next.is(Cue::About)
        });
        // An age is told by "older than".
        let is_over = |last: &Token| last.is(Cue::Over) && measure != Measure::PurgeAge && !is_denied();
        is_open || last.is_some_and(|last| last.is(Cue::About) || is_over(last))
    }

    /// Whether the sentence says that this is so, and does not just ask for it or pass it by.
    fn is_asserted(&self, label: &Label, wording: &Wording) -> bool {
        if self
            .before
            .iter()
            .rev()
            .take_while(|token| token.kind != Kind::Sign(','))
            .any(|token| token.is(Cue::Suppose))
            && label.roles.is_empty()
            && !self.describes_node()
            && !label.measure().is_of_storage()
        {
            return false;
        }
        let is_owned = self.caption.is_some() || matches!(self.governor, Governor::Has(_) | Governor::Exists);
        let is_requested = self.governor == Governor::Request;
        match label.measure() {
            Measure::PurgeAge => {
                // "90 days after the project ends" is no age of files.
                let is_of_owner = self.after().is_some_and(|next| next.is(Cue::After))
                    && self.tokens[self.figure.end..]
                        .iter()
                        .take(5)
                        .any(|token| matches!(token.thing(), Some(Thing::User | Thing::Account)));
                !is_of_owner && (label.roles != [Role::Minimum] || self.has(Thing::Files))
            }
            Measure::Space | Measure::Files => {
                (label.roles != [Role::Minimum])
                    && (!label.roles.is_empty()
                        || is_owned
                        || wording.things.contains(&Thing::Quota)
                        || label.per.is_some()
                        || self.is_beside_filesystem())
            }
            measure if measure.is_of_gpu_model() || measure.is_version() => true,
            Measure::Time => !label.roles.is_empty() && self.is_about_jobs(),
            Measure::Memory if label.per == Some(Per::Cpu) => !is_requested || !label.roles.is_empty(),
            _ if !label.roles.is_empty() => label.per.is_some() || self.caption.is_some() || self.is_about_jobs(),
            _ if label.is_limit() => matches!(label.per, Some(Per::User | Per::Account)) && !is_requested,
            Measure::Nodes => self.counts_nodes(),
            // "Two nodes with two GPUs each" describes a job, unless it is an item in a list of hardware.
            _ if !self.frame.is_list
                && matches!(self.before, [count, _, with, ..] if count.is_figure() && with.is(Cue::With)) =>
            {
                false
            }
            // "A node with one GPU" is a job's share of one.
            _ if self.figure.quantity.number == 1.0 && self.before.last().is_some_and(|last| last.is(Cue::With)) => {
                false
            }
            _ if self.describes_node() || self.figure.is_adjective_of_node => !is_requested || self.describes_node(),
            _ => match self.governor {
                Governor::Has(Per::Node | Per::All) => true,
                Governor::Has(Per::Socket) => label.measure() == Measure::Cpus,
                Governor::Exists => label.per.is_some(),
                _ => self.caption.is_some() || (self.figure.quantity.times > 1.0 && !is_requested),
            },
        }
    }

    /// "Each node has 4 GPUs", "there are 4 GPUs per node", "all 4 GPUs on a node", "the 50 GB quota of `/home`"
    fn is_general(&self, label: &Label, clause: &[Token]) -> bool {
        if self.is_cell {
            return false;
        }
        if label.measure().is_of_storage() {
            let is_rule = self.has(Thing::Quota) || !label.roles.is_empty();
            return is_rule && clause.iter().any(|token| token.names(NameKind::Filesystem));
        }
        let is_of_each =
            self.figure.wording.per == Some(Per::Node) || self.before.iter().any(|token| token.is(Cue::Each));
        let is_of_named = self.governor == Governor::Has(Per::Node)
            && !subject::mentions(self.before, None).is_empty()
            && !self.before.iter().any(|token| token.is(Cue::Suppose) || token.is(Cue::Request));
        let is_owned = matches!(self.governor, Governor::Has(Per::Node | Per::All) | Governor::Exists);
        !label.is_limit()
            && label.per == Some(Per::Node)
            && ((is_owned && (is_of_each || is_of_named) && !self.before.iter().any(|token| token.is(Cue::With)))
                || self.describes_node())
    }

    /// "`/home` (2 GB)", "`/home`: 2 GB", "250 GB of space"
    fn is_beside_filesystem(&self) -> bool {
        let is_labelled = matches!(self.before, [.., name, open] if name.names(NameKind::Filesystem) && matches!(open.kind, Kind::Sign('(' | ':')));
        is_labelled
            || (self.figure.wording.things == [Thing::Space]
                && self.has(Thing::User)
                && self.governor != Governor::Request)
    }

    /// Whether a limit is the scheduler's, and not that of a program or a project.
    fn is_about_jobs(&self) -> bool {
        self.tokens.iter().any(|token| match token.thing() {
            Some(Thing::Walltime | Thing::Job | Thing::Partition | Thing::Queue | Thing::Qos) => true,
            _ => token.is_marked && (token.names(NameKind::Partition) || token.names(NameKind::Qos)),
        }) || self.tokens.windows(2).any(|pair| {
            pair[0].thing() == Some(Thing::Time) && pair[1].is(Cue::Maximum)
                || pair[0].is(Cue::Default) && pair[1].thing() == Some(Thing::Time)
        })
    }

    /// "Birch has ten nodes", "there are ten nodes", "ten nodes have", or "of the ten nodes".
    fn counts_nodes(&self) -> bool {
        let starts_sentence = self.at == 0
            && self.after().is_some_and(|next| {
                next.is(Cue::Has) || next.is(Cue::Each) || (next.is(Cue::With) && self.frame.is_list)
            });
        let is_owned = self.caption.is_some() || matches!(self.governor, Governor::Has(Per::All) | Governor::Exists);
        let is_whole =
            matches!(self.before, [.., of, the] if of.is(Cue::Of) && the.is(Cue::Article)) && !self.has(Thing::Job);
        // "50 gateway nodes" are of a kind that the database may well lack.
        let is_strange =
            self.figure.wording.has_unknown_words && !starts_sentence && !self.tokens[self.at + 1].is(Cue::Of);
        self.figure.quantity.number > 1.0 && !is_strange && (starts_sentence || is_owned || is_whole)
    }

    /// Whether only some of the subject's nodes are meant: "eight large nodes", "nodes with 1 TB", "these nodes".
    pub(super) fn is_of_part(&self, measure: Measure) -> bool {
        let goes_on = |next: &Token| {
            matches!(
                next.kind,
                Kind::Cue(Cue::Has | Cue::With | Cue::Is | Cue::They | Cue::Link | Cue::On | Cue::Usable | Cue::Each)
                    | Kind::Word
                    | Kind::Hosts
                    | Kind::Number(..)
                    | Kind::Sign('(' | ',' | ':')
            )
        };
        if measure == Measure::Nodes {
            return self.frame.is_list || self.figure.wording.has_unknown_words || self.after().is_some_and(goes_on);
        }
        let is_qualified = |pair: &[Token]| {
            let is_adjective = matches!(
                pair[0].kind,
                Kind::Word | Kind::Number(..) | Kind::Cue(Cue::They) | Kind::Thing(Thing::Memory)
            );
            pair[1].thing().is_some_and(Thing::is_node) && is_adjective && !pair[0].names(NameKind::Cluster)
        };
        let is_restricted = |pair: &[Token]| pair[0].thing().is_some_and(Thing::is_node) && pair[1].is(Cue::With);
        self.tokens[0].is(Cue::They)
            || (self.frame.is_list && self.frame.holder.is_none() && self.is_terse())
            || self.before.windows(2).any(is_restricted)
            || self.tokens.windows(2).any(is_qualified)
    }
}
