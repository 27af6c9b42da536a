//! What the words of a heading, or those round a figure, say that the figure is.

use base::figure::Dimension;

use super::governor::{Governor, governor};
use super::tokens::{Kind, Token};
use crate::fact::attribute::{Label, Measure, Per, Role};
use crate::fact::vocabulary::{Cue, Thing, Unit};

/// The most tokens of a heading that are read.
const LONGEST_HEADING: usize = 64;
/// More memory than any one GPU has, in bytes.
const MOST_GPU_MEMORY: f64 = 300.0 * (1u64 << 30) as f64;
/// More cores than any CPU has, and fewer than any GPU has.
const FEWEST_GPU_CORES: f64 = 1000.0;

#[derive(Debug, Clone, Default)]
pub(super) struct Wording {
    /// What may be measured, the likeliest first.
    pub(super) things: Vec<Thing>,
    pub(super) roles: Vec<Role>,
    pub(super) per: Option<Per>,
    pub(super) unit: Option<Unit>,
    /// Whether it is jobs that run or jobs that wait that are counted, if it says.
    pub(super) jobs: Vec<Measure>,
    /// What is said to have the figure: a node, a GPU or a socket.
    pub(super) holder: Option<Per>,
    /// Whether it leads up to a list of facts, whose items need no verb.
    pub(super) is_list: bool,
    /// What a pronoun at its start stands for.
    pub(super) they: Option<Per>,
    /// Whether it says "count" or "number".
    pub(super) counts: bool,
    /// Whether it says "type" or "name", as over a column of names.
    pub(super) is_of_names: bool,
    pub(super) is_usable: bool,
    /// Whether it heads a column just after that of the GPUs, and so may be about them.
    pub(super) follows_gpus: bool,
    pub(super) has_unknown_words: bool,
    /// Whether it speaks of something that the database does not count.
    pub(super) is_foreign: bool,
}

impl Wording {
    /// That of a column's heading, or of a label before a colon.
    pub(super) fn of_heading(tokens: &[Token]) -> Self {
        let mut wording = Self::default();
        let (mut things, mut is_remark) = (Vec::new(), false);
        for (at, token) in tokens.iter().enumerate().take(LONGEST_HEADING) {
            let before = || tokens[..at].iter().rev().find(|token| token.kind != Kind::Word && !token.is(Cue::Article));
            let follows_per = before().is_some_and(|before| {
                before.is(Cue::Per)
                    || before.is(Cue::Each)
                    || (before.is(Cue::On) && token.thing() == Some(Thing::Node))
                    || (before.kind == Kind::Sign('/') && !things.is_empty())
            });
            match token.kind {
                Kind::Thing(thing) if follows_per && per_of(thing).is_some() => wording.per = per_of(thing),
                // "Nodes (and their GPUs)" counts nodes.
                Kind::Thing(_) if is_remark && things.iter().any(|thing| is_measurable(*thing)) => {}
                Kind::Sign('(') => is_remark = true,
                Kind::Thing(Thing::Other) => wording.is_foreign = true,
                Kind::Thing(thing) => things.push(thing),
                Kind::Unit(_) if follows_per => wording.is_foreign = true,
                Kind::Unit(unit) => wording.unit = Some(unit),
                Kind::Cue(Cue::Total) => wording.per = wording.per.or(Some(Per::All)),
                Kind::Cue(Cue::Count) => wording.counts = true,
                Kind::Cue(Cue::Kind) => wording.is_of_names = true,
                Kind::Cue(Cue::About | Cue::Example | Cue::Past | Cue::Date | Cue::Elsewhere) => {
                    wording.is_foreign = true
                }
                Kind::Cue(cue) => wording.note(cue),
                Kind::Word if token.names.is_empty() => {
                    wording.has_unknown_words = true;
                    wording.is_foreign |= at > 0 && tokens[at - 1].is(Cue::Per) && at + 1 == tokens.len();
                }
                _ => {}
            }
        }
        // In "node memory" and "user limit (GPUs)", the first thing is what the last is counted for.
        let main = things.iter().rposition(|thing| is_measurable(*thing));
        let owner =
            things[..main.unwrap_or(0)].iter().rev().find_map(|thing| per_of(*thing)).filter(|per| *per != Per::Cpu);
        wording.per = wording.per.or(owner);
        things.reverse();
        things.sort_by_key(|thing| (*thing != Thing::Purge, !is_measurable(*thing)));
        // The last word says what a heading is of, as in "CPU credits" and "number of disks".
        let last = tokens.split(|token| matches!(token.kind, Kind::Sign('(' | '\n'))).next().and_then(<[Token]>::last);
        let ends_unknown = last.is_some_and(|last| last.kind == Kind::Word && last.names.is_empty());
        wording.is_foreign |= (ends_unknown && wording.unit.is_none() && wording.per.is_none())
            || (wording.counts && things.is_empty() && wording.has_unknown_words);
        Self { things, ..wording }
    }

    /// What the title above a passage, and the words before a list such as "Each node has:", say of it.
    pub(super) fn of_surroundings(title: &[Token], lead: Option<&[Token]>) -> Self {
        let is_storage = |thing: &Thing| matches!(thing, Thing::Quota | Thing::Purge);
        let things = title.iter().chain(lead.unwrap_or_default()).filter_map(Token::thing).filter(is_storage).collect();
        let Some(lead) = lead else { return Self { things, ..Self::default() } };
        let introduces = lead.last().is_some_and(|last| last.kind == Kind::Sign(':'));
        let (of_lead, of_title) = (Self::of_heading(if introduces { lead } else { &[] }), Self::of_heading(title));
        let of_title = Some(of_title).filter(|title| !title.has_unknown_words).unwrap_or_default();
        let per = of_lead.per.or(of_title.per).filter(|per| matches!(per, Per::Job | Per::User | Per::Account));
        let roles = [of_lead.roles, of_title.roles, Vec::from_iter(per.map(|_| Role::Maximum))];
        let roles = roles.into_iter().find(|roles| !roles.is_empty()).unwrap_or_default();
        let governor = if introduces { governor(lead, None) } else { Governor::Start };
        let holder = if let Governor::Has(holder) = governor { Some(holder) } else { None };
        let is_list =
            !roles.is_empty() || holder.is_some() || !introduces || !lead.iter().any(|token| token.is(Cue::Request));
        Self { things, roles, per, holder, is_list, ..Self::default() }
    }

    pub(super) fn note(&mut self, cue: Cue) {
        match cue {
            Cue::Maximum => push_new(&mut self.roles, Role::Maximum),
            Cue::Minimum => push_new(&mut self.roles, Role::Minimum),
            Cue::Default => {
                self.roles.insert(0, Role::Default);
                self.roles.dedup();
            }
            Cue::Running => push_new(&mut self.jobs, Measure::RunningJobs),
            Cue::Submitted => push_new(&mut self.jobs, Measure::SubmittedJobs),
            Cue::Usable => self.is_usable = true,
            _ => {}
        }
    }

    /// Whether it says what a figure under it measures.
    pub(super) fn is_measure(&self) -> bool {
        let is_of_figures = |thing: &Thing| is_measurable(*thing) || matches!(thing, Thing::Space | Thing::Quota);
        self.counts || (!self.is_of_names && (self.things.iter().any(is_of_figures) || self.unit.is_some()))
    }

    /// The label of an amount, which has a dimension if it has a unit.
    pub(super) fn label(&self, dimension: Option<Dimension>, amount: f64) -> Option<Label> {
        use Measure::*;
        let per = self.per.or(self.holder.filter(|_| self.roles.is_empty() || self.holder == Some(Per::Node)));
        let is_of_gpu = per == Some(Per::Gpu) && self.roles.is_empty();
        let of_thing = |thing: Thing| -> Option<(&[Measure], &[Measure])> {
            Some(match (thing, dimension.unwrap_or(Dimension::Count)) {
                (Thing::Purge, _) if dimension == Some(Dimension::Time) || amount.is_infinite() => (&[PurgeAge], &[]),
                (Thing::Time | Thing::Walltime, _) if dimension == Some(Dimension::Time) || amount.is_infinite() => {
                    (&[Time], &[])
                }
                (Thing::Job, Dimension::Time) => (&[Time], &[]),
                (Thing::GpuMemory | Thing::Gpu, Dimension::Size) if amount > MOST_GPU_MEMORY => {
                    return Some((&[], &[]));
                }
                (Thing::GpuMemory | Thing::Gpu, Dimension::Size) => (&[GpuMemory], &[]),
                (Thing::Memory, Dimension::Size) if is_of_gpu && amount <= MOST_GPU_MEMORY => (&[GpuMemory], &[Memory]),
                (Thing::Memory, Dimension::Size) if self.follows_gpus && per.is_none() && amount <= MOST_GPU_MEMORY => {
                    (&[Memory, GpuMemory], &[])
                }
                (Thing::Memory, Dimension::Size) => (&[Memory], &[GpuMemory]),
                (Thing::Disk, Dimension::Size) => (&[LocalDisk], &[]),
                (Thing::Space, Dimension::Size) if per == Some(Per::Node) => (&[LocalDisk], &[]),
                (Thing::Space | Thing::Quota | Thing::Filesystem, Dimension::Size) => (&[Space], &[]),
                (Thing::LargeNode, Dimension::Size) => (&[Memory], &[]),
                (_, Dimension::Time | Dimension::Size) => return None,
                (node, _) if node.is_node() => (&[Nodes], &[]),
                (Thing::Core, _) if is_of_gpu && amount >= FEWEST_GPU_CORES => (&[CudaCores], &[]),
                (Thing::Core, _) => (&[Cpus], &[]),
                (Thing::Cpu, _) => (&[Cpus], &[Sockets]),
                (Thing::Socket, _) => (&[Sockets], &[Cpus]),
                (Thing::Gpu, _) => (&[Gpus], &[]),
                (Thing::CudaCores, _) => (&[CudaCores], &[]),
                (Thing::TensorCores, _) => (&[TensorCores], &[]),
                (Thing::Job, _) if self.jobs.is_empty() => (&[RunningJobs, SubmittedJobs], &[]),
                (Thing::Job, _) => (&self.jobs, &[]),
                (Thing::Files, _) => (&[Files], &[]),
                (Thing::Backup, _) => (&[Backup], &[]),
                (Thing::Driver, _) => (&[Driver], &[]),
                (Thing::Capability, _) => (&[Capability], &[]),
                _ => return None,
            })
        };
        let (measures, others) = self
            .things
            .iter()
            .find_map(|thing| of_thing(*thing))
            .filter(|(own, _)| !own.is_empty() && !self.is_foreign)?;
        let per = match (measures[0], per) {
            // Nothing is counted for itself: "4 GPUs" that a GPU is said to have are a node's.
            (Nodes, Some(Per::Node))
            | (Gpus, Some(Per::Gpu))
            | (Cpus, Some(Per::Cpu))
            | (RunningJobs | SubmittedJobs, Some(Per::Job)) => None,
            (Cpus | Memory | LocalDisk | Nodes | Gpus, Some(Per::Gpu | Per::Socket))
                if self.per.is_none() && measures[0] != Cpus =>
            {
                None
            }
            (GpuMemory, Some(Per::All)) => Some(Per::Node),
            // A total may be one node's, as against one socket's.
            (Cpus | Memory | Gpus, Some(Per::All)) => None,
            (Nodes, None) if self.counts && self.roles.is_empty() => Some(Per::All),
            _ => per,
        };
        // The most nodes that are available are those that there are.
        let roles =
            if measures[0] == Nodes && self.is_usable && per.is_none() { Vec::new() } else { self.roles.clone() };
        Some(Label { measures: measures.to_vec(), other_measures: others.to_vec(), roles, per })
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn is_measurable(thing: Thing) -> bool {
    use Thing::*;
    !matches!(thing, Space | Quota | Filesystem | User | Account | Partition | Queue | Qos | Thread | Cluster | Other)
}

/// What "per" this thing means.
pub(super) fn per_of(thing: Thing) -> Option<Per> {
    Some(match thing {
        Thing::Job => Per::Job,
        Thing::User => Per::User,
        Thing::Account => Per::Account,
        node if node.is_node() => Per::Node,
        Thing::Socket => Per::Socket,
        Thing::Cpu | Thing::Core | Thing::Thread => Per::Cpu,
        Thing::Gpu => Per::Gpu,
        _ => return None,
    })
}
