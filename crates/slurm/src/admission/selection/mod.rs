//! The nodes that `select/cons_tres` itself picks for a job on an idle cluster, and what the job gets on them.
//!
//! `placement` asks whether any choice of nodes could hold a job, and can do so with few facts. Slurm tries few
//! choices, and fails on some sound requests. This follows its steps, so it answers only where the release, the nodes and
//! the request are all fully known: `ask` reads the job, `node` sizes each node, `row` lines them up, `pick` takes
//! some, and `deal` hands out the tasks.

mod ask;
mod deal;
mod node;
mod pick;
mod row;

use self::{ask::Ask, row::Row};
use super::{layout::Layout, needs::Needs, trial::Trial};
use crate::OptionName as Opt;

/// Why Slurm gives a job no nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    /// It finds none, which it tests at submission.
    NoNodes,
    /// The tasks or GPUs do not go onto those that it finds, which it learns only when the job is to start.
    NoRoom,
    /// The facts do not say what it does, or following it would take too long.
    Unknown,
}

pub(super) fn select<'a>(trial: &Trial<'a>, needs: &Needs) -> Result<Layout<'a>, Failure> {
    let ask = Ask::new(trial, needs).ok_or(Failure::Unknown)?;
    let row = Row::new(trial, &ask)?;
    let constraint = trial.shape.features(Opt::Constraint);
    let mut pools: Vec<Row> = constraint.iter().flat_map(|all| all.choices()).map(|term| row.with(term)).collect();
    let groups = row.groups();
    if pools.is_empty() {
        pools.push(row);
    }
    let mut failure = Failure::NoNodes;
    for pool in pools {
        match in_pool(trial, &ask, pool).and_then(|shares| deal::runs(trial, needs, shares)) {
            Ok(runs) => return Ok(Layout { runs, is_whole: needs.whole_nodes, groups }),
            Err(Failure::NoNodes) => {}
            Err(Failure::NoRoom) => failure = Failure::NoRoom,
            Err(Failure::Unknown) => return Err(Failure::Unknown),
        }
    }
    Err(failure)
}

/// Each feature with a node count is first placed as a job of its own, whose nodes the whole job must then have.
fn in_pool<'a>(trial: &Trial, ask: &Ask, mut row: Row<'a>) -> Result<Vec<deal::Share<'a>>, Failure> {
    let constraint = trial.shape.features(Opt::Constraint);
    let (mut ask, mut room) = (ask.clone(), Ok(()));
    for term in constraint.iter().flat_map(|constraint| constraint.counted()) {
        let part = ask.for_feature(term.count.unwrap_or(1));
        let apart = constraint.is_some_and(|constraint| constraint.counts_are_apart());
        let picked = pick::nodes(&part, row.for_feature(term, apart))?;
        room = room.and(deal::shares(&part, &picked).map(drop));
        row.require(&picked);
    }
    ask.include(row.required())?;
    let sizes = trial.shape.node_counts.iter().rev().filter(|size| (ask.min_nodes..=ask.max_nodes).contains(size));
    let mut sized = sizes.map(|size| ask.with_nodes(*size)).map(|ask| Ok((pick::nodes(&ask, row.clone())?, ask)));
    let (picked, ask) = match trial.shape.node_counts {
        [] => (pick::nodes(&ask, row)?, ask),
        _ => sized.find(|found| !matches!(found, Err(Failure::NoNodes))).unwrap_or(Err(Failure::NoNodes))?,
    };
    room.and(deal::shares(&ask, &picked))
}
