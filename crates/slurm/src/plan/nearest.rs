//! The nearest wish that can be met: the smallest job, with each amount put back as far as it will go.

use super::{Amount, Plan, Wish, plan, probe::BOUNDLESS};
use crate::{Cluster, Duration, FaultKind, Finding, Reader, Size};

/// How many times a search goes straight to the limit that a finding names, before it only halves.
const MOST_LEAPS: usize = 4;
/// The share of an amount that is taken to be left when none of it can be asked for.
const LEFT_OPEN: f64 = 0.5;

/// A wish that can be met, in place of one that cannot.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    /// The wish with some amounts lowered, or left open where the rules demand more.
    pub wish: Wish,
    /// Its request.
    pub plan: Plan,
    /// How much is left of what was wished for: the product of each amount's share, up to 1.
    pub share: f64,
}

/// One of a wish's amounts, as a number.
struct Dial {
    /// The fault of asking for too much of it.
    fault: FaultKind,
    get: fn(&Wish) -> Option<u64>,
    set: fn(&mut Wish, Option<u64>),
}

/// What a job can least do without comes first.
const DIALS: [Dial; 7] = [
    Dial {
        fault: FaultKind::GpuLimit,
        get: |wish| wish.gpus?.exact().filter(|gpus| *gpus > 0),
        set: |wish, gpus| wish.gpus = gpus.map(Amount::Exactly),
    },
    Dial { fault: FaultKind::NodeLimit, get: |wish| wish.nodes, set: |wish, nodes| wish.nodes = nodes },
    Dial {
        fault: FaultKind::TimeLimit,
        get: |wish| Some(wish.time?.exact()?.minutes().unwrap_or(BOUNDLESS).min(BOUNDLESS)),
        set: |wish, minutes| {
            let time =
                |minutes| if minutes < BOUNDLESS { Duration::from_minutes(minutes) } else { Duration::UNLIMITED };
            wish.time = minutes.map(|minutes| Amount::Exactly(time(minutes)));
        },
    },
    Dial { fault: FaultKind::CpuLimit, get: |wish| wish.tasks, set: |wish, tasks| wish.tasks = tasks },
    Dial { fault: FaultKind::CpuLimit, get: |wish| wish.tasks_per_node, set: |wish, each| wish.tasks_per_node = each },
    Dial { fault: FaultKind::CpuLimit, get: |wish| wish.cpus_per_task, set: |wish, cpus| wish.cpus_per_task = cpus },
    Dial {
        fault: FaultKind::MemoryLimit,
        get: |wish| wish.memory?.mib().filter(|mib| *mib > 0),
        set: |wish, mib| wish.memory = mib.map(Size::from_mib),
    },
];

/// Changes only amounts, and never the partition, the kind of GPU or the account. `None` if no amounts would do.
pub fn nearest(cluster: &Cluster, reader: Option<&Reader>, wish: &Wish) -> Option<Nearest> {
    let attempt = |wish: &Wish| plan(cluster, reader, wish);
    if let Ok(plan) = attempt(wish) {
        return Some(Nearest { wish: wish.clone(), plan, share: 1.0 });
    }
    let asked = Vec::from_iter(DIALS.iter().filter_map(|dial| Some((dial, (dial.get)(wish)?))));
    let (mut near, mut planned, mut share) = (wish.clone(), None, 1.0);
    asked.iter().for_each(|(dial, _)| (dial.set)(&mut near, None));
    for (dial, amount) in asked {
        let with = |amount| {
            let mut wish = near.clone();
            (dial.set)(&mut wish, Some(amount));
            attempt(&wish)
        };
        let found = match most(amount, dial.fault, with) {
            Ok((most, plan)) => Some((most, plan)),
            // Left open, the GPUs would be none unless the rules demand more than were asked for.
            Err(is_too_few) if dial.fault == FaultKind::GpuLimit => {
                let plan = attempt(&near).ok().filter(|plan| is_too_few && plan.job.gpus() > 0)?;
                Some((plan.job.gpus(), plan))
            }
            Err(is_too_few) => {
                share *= if is_too_few { 1.0 } else { LEFT_OPEN };
                None
            }
        };
        if let Some((most, plan)) = found {
            (dial.set)(&mut near, Some(most));
            (planned, share) = (Some(plan), share * most.min(amount) as f64 / most.max(amount) as f64);
        }
    }
    Some(Nearest { plan: planned.or_else(|| attempt(&near).ok())?, wish: near, share })
}

/// The largest amount up to `asked` that has a plan. If none has, whether `asked` is too little.
fn most(
    asked: u64,
    fault: FaultKind,
    attempt: impl Fn(u64) -> Result<Plan, Vec<Finding>>,
) -> Result<(u64, Plan), bool> {
    let (mut low, mut high, mut next) = (0, asked.saturating_add(1), asked);
    let (mut best, mut leaps, mut has_leapt) = (None, 0, false);
    while low + 1 < high {
        let guess = match attempt(next) {
            Ok(plan) => {
                (low, best) = (next, Some((next, plan)));
                // The limit that a finding names is most often the end of the search.
                has_leapt.then_some(next + 1)
            }
            Err(findings) if findings.iter().all(|finding| finding.kind == FaultKind::Minimum) => {
                low = next;
                None
            }
            Err(findings) => {
                high = next;
                let excess = findings.iter().filter(|finding| finding.kind == fault).find_map(|finding| finding.excess);
                // A time that is unlimited is in no proportion to its limit.
                let cut = excess.map(|excess| if next == BOUNDLESS { excess.allowed } else { excess.cut(next) });
                // A fault that is not of this amount's making shows at the least amount too.
                cut.or((low == 0).then_some(1))
            }
        };
        let guess = guess.filter(|guess| (low + 1..high).contains(guess) && leaps < MOST_LEAPS);
        (has_leapt, leaps) =
            (guess.is_some_and(|guess| guess > 1 && guess < next), leaps + usize::from(guess.is_some()));
        next = guess.unwrap_or(low + (high - low) / 2);
    }
    best.ok_or(low == asked)
}
