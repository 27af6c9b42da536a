//! The parts of a request that are read, and that no cluster's facts could vouch for.

use super::{JobOption, Request, UNKNOWN, signals};
use crate::{OptionName as Opt, Unknown, gap};

/// Options that can stop a job, and whose effect admission does not judge.
const OPTIONS: &[Opt] = &[
    Opt::Batch,
    Opt::Bb,
    Opt::Bbf,
    Opt::ClusterConstraint,
    Opt::ConsolidateSegments,
    Opt::Contiguous,
    Opt::CoreSpec,
    Opt::CpuFreq,
    Opt::Deadline,
    Opt::GpusPerSocket,
    Opt::McsLabel,
    Opt::Nodefile,
    Opt::Resources,
    Opt::ResvPorts,
    Opt::Segment,
    Opt::SpreadSegments,
    Opt::ThreadSpec,
    Opt::Wckey,
];

pub(super) fn note_gaps(request: &mut Request) {
    if request.components.len() > 1 {
        gap::note(&mut request.gaps, Unknown::HeterogeneousJob, None);
    }
    for option in request.components.iter().flat_map(|component| &component.options) {
        if let Some(subject) = subject(option) {
            gap::note(&mut request.gaps, subject, Some(&option.span));
        }
    }
}

fn subject(option: &JobOption) -> Option<Unknown> {
    let value = option.value.as_deref().unwrap_or_default();
    match option.name {
        _ if value.contains(UNKNOWN) => None,
        Opt::Reservation => Some(Unknown::Reservation),
        // Which socket a GPU is on is not known.
        Opt::GresFlags if value.split(',').any(|flag| flag.eq_ignore_ascii_case("enforce-binding")) => {
            Some(Unknown::Unmodelled(option.name))
        }
        // It needs preemption, which the database does not describe.
        Opt::Signal if signals::overlaps_reservations(value) => Some(Unknown::Unmodelled(option.name)),
        name => OPTIONS.contains(&name).then_some(Unknown::Unmodelled(name)),
    }
}
