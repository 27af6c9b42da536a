//! Takes nodes as Slurm does without a topology: from the lightest block of neighbours that fits the job most tightly.
//! When a pass fails, it gives up the poorest node and starts again.

use std::ops::Range;

use super::{
    Failure,
    ask::{Ask, LARGEST},
    node::{Node, Part, Stand},
    row::{Row, Stretch},
};
use crate::{AllocationUnit, behaviour::Behaviour};

/// Nodes are taken one at a time, so a job or a search larger than these is not followed.
const MOST_NODES: usize = 64;
const MOST_PASSES: usize = 48;

/// One node of the job.
#[derive(Clone, Copy, Debug)]
pub(super) struct Taken<'a> {
    /// Its place in the row.
    pub place: u64,
    pub node: Node<'a>,
    pub part: Part,
}

/// The job's nodes, in the row's order.
pub(super) fn nodes<'a>(ask: &Ask, mut row: Row<'a>) -> Result<Vec<Taken<'a>>, Failure> {
    let min_nodes = ask.min_nodes.max(if ask.tasks_per_node > 0 { ask.tasks.div_ceil(ask.tasks_per_node) } else { 0 });
    if (ask.min_nodes, ask.max_nodes) == (1, 1) && ask.has(Behaviour::SingleNodesInTurn) {
        return single(ask, row);
    } else if row.nodes() < min_nodes {
        return Err(Failure::NoNodes);
    }
    let is_bound_by_tasks = ask.tasks > 0 && (ask.tasks_per_node == 0 || !ask.is_new());
    let by_tasks = if is_bound_by_tasks { ask.max_nodes.min(ask.tasks.max(min_nodes)) } else { ask.max_nodes };
    for number in 0..MOST_PASSES {
        let max_nodes = if number > 0 && ask.is_new() { ask.max_nodes } else { by_tasks };
        let mut pass = Pass::new(ask, number == 0, min_nodes, max_nodes);
        if pass.run(&mut row)? {
            pass.taken.sort_unstable_by_key(|taken| taken.place);
            return Ok(pass.taken);
        } else if number > 0 && !give_up_poorest(ask, &mut row, min_nodes) {
            return Err(Failure::NoNodes);
        }
    }
    Err(Failure::Unknown)
}

/// The first node that will do, lightest first. GPUs that were counted on those before it still count.
fn single<'a>(ask: &Ask, mut row: Row<'a>) -> Result<Vec<Taken<'a>>, Failure> {
    let has_required = row.required() > 0;
    row.stretches.retain(|stretch| stretch.count > 0 && stretch.is_required == has_required);
    row.stretches.sort_by_key(|stretch| stretch.node.rank.0);
    for is_first_pass in [true, false] {
        let mut gpus_taken = 0;
        for stretch in &row.stretches {
            for offset in 0..stretch.count.min(ask.job_gpus().max(1)) {
                let mut pass = Pass { gpus_taken, ..Pass::new(ask, is_first_pass, 1, 1) };
                let mut one =
                    Stretch { start: stretch.start + offset, part: stretch.node.part(ask, pass.stand()), ..*stretch };
                if one.part.cpus > 0 && pass.take(&mut one) && pass.is_done() {
                    return Ok(pass.taken);
                } else if std::mem::replace(&mut gpus_taken, pass.gpus_taken) == pass.gpus_taken {
                    break;
                }
            }
        }
    }
    Err(Failure::NoNodes)
}

/// Says whether there was a node to give up. Older releases give up all that are equally poor at once.
fn give_up_poorest(ask: &Ask, row: &mut Row, min_nodes: u64) -> bool {
    let mut spare = row.nodes().saturating_sub(min_nodes);
    let is_free = |stretch: &Stretch| stretch.count > 0 && !stretch.is_required;
    let poorest = row.stretches.iter().filter(|stretch| is_free(stretch)).map(|stretch| stretch.node.worth(ask)).min();
    let Some(poorest) = poorest.filter(|_| spare > 0) else { return false };
    for stretch in row.stretches.iter_mut().filter(|stretch| is_free(stretch) && stretch.node.worth(ask) == poorest) {
        // Nodes beyond those that any pass could take make no difference, so they go together.
        let lot = if ask.is_new() { stretch.count.saturating_sub(ask.max_nodes).max(1) } else { stretch.count };
        let lot = lot.min(spare);
        spare -= lot;
        stretch.follows_gap |= lot > 0;
        (stretch.start, stretch.count) = (stretch.start + lot, stretch.count - lot);
        if ask.is_new() {
            break;
        }
    }
    true
}

/// Neighbours of one rank, and what those of them that are not yet taken can give.
struct Block {
    places: Range<u64>,
    rank: (u64, u64),
    /// The place of its first required node.
    anchor: Option<u64>,
    nodes: u64,
    cpus: u64,
    gpus: u64,
}

struct Pass<'j, 'a> {
    ask: &'j Ask,
    is_first: bool,
    min_nodes: u64,
    max_nodes: u64,
    goal_nodes: u64,
    taken: Vec<Taken<'a>>,
    cpus_taken: u64,
    gpus_taken: u64,
    /// Slurm takes no more of a node than keeps the job within these.
    cpu_budget: u64,
    tasks_left: u64,
}

impl<'j, 'a> Pass<'j, 'a> {
    fn new(ask: &'j Ask, is_first: bool, min_nodes: u64, max_nodes: u64) -> Self {
        let ends = [min_nodes, ask.wanted_nodes];
        let goal_nodes = if ask.job_gpus() > 0 { ends[0].min(ends[1]) } else { ends[0].max(ends[1]) };
        let cpu_budget =
            ask.cpus.max(ask.gpu_cpus_on_node().saturating_mul(goal_nodes)).max(ask.gpu_cpus_on(ask.min_nodes));
        let tasks_left = match ask.tasks_per_node {
            _ if ask.overcommit || ask.cpus_per_task == 1 => cpu_budget,
            0 => cpu_budget / ask.cpus_per_task,
            each => each * max_nodes,
        };
        let (taken, cpus_taken, gpus_taken) = (Vec::new(), 0, 0);
        Self { ask, is_first, min_nodes, max_nodes, goal_nodes, taken, cpus_taken, gpus_taken, cpu_budget, tasks_left }
    }

    fn count(&self) -> u64 {
        self.taken.len() as u64
    }

    fn stand(&self) -> Stand {
        let nodes_left = self.min_nodes.saturating_sub(self.count());
        Stand { is_first_pass: self.is_first, nodes_left, gpus_taken: self.gpus_taken }
    }

    fn cpus_left(&self) -> u64 {
        self.ask.cpus.saturating_sub(self.cpus_taken)
    }

    fn gpus_left(&self) -> u64 {
        self.ask.job_gpus().saturating_sub(self.gpus_taken)
    }

    fn is_done(&self) -> bool {
        self.count() >= self.goal_nodes && self.cpus_left() == 0 && self.gpus_left() == 0
    }

    /// Whether the job would have all that it must with this much more.
    fn suffices(&self, nodes: u64, cpus: u64, gpus: u64) -> bool {
        let optional = self.ask.wanted_nodes.saturating_sub(self.min_nodes);
        self.count() + nodes + optional >= self.goal_nodes && cpus >= self.cpus_left() && gpus >= self.gpus_left()
    }

    /// Says whether it found the job its nodes.
    fn run(&mut self, row: &mut Row<'a>) -> Result<bool, Failure> {
        row.stretches.iter_mut().for_each(|stretch| stretch.is_taken = false);
        while let Some(at) = row.stretches.iter().position(|own| own.is_required && own.count > 0 && !own.is_taken) {
            row.stretches[at].part = row.stretches[at].node.part(self.ask, self.stand());
            if row.stretches[at].part.cpus == 0 || !self.take_first(row, at)? {
                return Ok(false);
            }
        }
        if self.is_done() || self.count() >= self.max_nodes {
            return Ok(self.is_done());
        }
        for stretch in row.stretches.iter_mut().filter(|stretch| !stretch.is_required) {
            stretch.part = stretch.node.part(self.ask, self.stand());
        }
        let mut blocks = blocks(row);
        while let Some(best) = self.best(&blocks).filter(|_| self.count() < self.max_nodes && !self.is_done()) {
            self.take_from(row, &blocks.remove(best))?;
        }
        Ok(self.suffices(0, 0, 0) && !self.taken.is_empty())
    }

    /// The lightest block. Among those, the smallest that suffices, or else the largest.
    fn best(&self, blocks: &[Block]) -> Option<usize> {
        let suffices = |block: &Block| self.suffices(block.nodes, block.cpus, block.gpus);
        let beats = |new: &Block, old: &Block| {
            let fits_better = if suffices(new) { !suffices(old) || new.cpus < old.cpus } else { new.cpus > old.cpus };
            old.anchor.is_none() && new.anchor.is_some() || new.rank < old.rank || new.rank == old.rank && fits_better
        };
        (0..blocks.len()).reduce(|old, new| if beats(&blocks[new], &blocks[old]) { new } else { old })
    }

    fn take_from(&mut self, row: &mut Row<'a>, block: &Block) -> Result<(), Failure> {
        let is_free =
            |own: &Stretch| block.places.contains(&own.start) && own.count > 0 && own.part.cpus > 0 && !own.is_taken;
        let wants_one = block.anchor.is_none() && self.count() + 1 >= self.goal_nodes;
        let alone = (0..row.stretches.len()).filter(|at| {
            let own = &row.stretches[*at];
            wants_one && is_free(own) && own.part.cpus >= self.cpus_left() && own.part.gpus >= self.gpus_left()
        });
        if let Some(at) = alone.min_by_key(|at| row.stretches[*at].part.cpus) {
            return self.take_first(row, at).map(drop);
        }
        // Slurm works up from a required node, and then down.
        let anchor = block.anchor.unwrap_or(0);
        while self.count() < self.max_nodes && !self.is_done() {
            let is_last = block.anchor.is_none() && self.count() + 1 == self.max_nodes;
            let will_do = |own: &Stretch| is_free(own) && (!is_last || own.part.cpus >= self.cpus_left());
            let above = row.stretches.iter().position(|own| own.start >= anchor && will_do(own));
            let Some(at) = above.or_else(|| row.stretches.iter().rposition(will_do)) else { break };
            self.take_first(row, at)?;
        }
        Ok(())
    }

    /// Tries the first node of a stretch.
    fn take_first(&mut self, row: &mut Row<'a>, at: usize) -> Result<bool, Failure> {
        if self.taken.len() >= MOST_NODES {
            return Err(Failure::Unknown);
        }
        let is_split = row.split(at, 1);
        let is_taken = self.take(&mut row.stretches[at]);
        if !is_taken && is_split && row.stretches[at + 1].count > MOST_NODES as u64 {
            return Err(Failure::Unknown);
        }
        Ok(is_taken)
    }

    /// Takes what the job still needs of one node, and says whether it could.
    fn take(&mut self, stretch: &mut Stretch<'a>) -> bool {
        let (ask, Stretch { node, part, .. }) = (self.ask, &mut *stretch);
        let others = self.stand().nodes_left.max(1) - 1;
        let piece = node.threads * if ask.unit == AllocationUnit::Socket { node.socket_cores() } else { 1 };
        let allowed = self.cpu_budget.saturating_sub(self.cpus_taken + others * piece);
        if !ask.is_whole && part.cpus > allowed {
            let for_gpus = if part.gpu_cpus > 0 { part.gpu_cpus } else { ask.gpu_cpus_on_node() };
            part.cpus = allowed.max(ask.node_cpus).max(for_gpus);
            node.cpus = part.cpus;
        }
        if ask.job_gpus() > 0 && ask.is_new() {
            part.cpus = self.take_gpus(node, part, others).unwrap_or(0);
            node.cpus = part.cpus;
        } else if let Some(gpus) = ask.gpus.filter(|gpus| gpus.per_job > 0) {
            let count = if gpus.states_cpus { part.gpus.min(part.cpus / gpus.cpus.max(1)) } else { part.gpus };
            part.cpus = if gpus.states_cpus && count > 0 { count * gpus.cpus } else { part.cpus };
            self.gpus_taken += count;
        }
        if part.cpus > 0 {
            self.cpus_taken += part.cpus;
            self.taken.push(Taken { place: stretch.start, node: stretch.node, part: stretch.part });
            stretch.is_taken = true;
        }
        stretch.is_taken
    }

    /// Counts a node's GPUs towards the job's, after its tasks. Gives the CPUs that it then has.
    fn take_gpus(&mut self, node: &Node, part: &mut Part, others: u64) -> Option<u64> {
        let (ask, gpus) = (self.ask, self.ask.gpus?);
        let room = if ask.overcommit { LARGEST } else { part.cpus / ask.cpus_per_task };
        let mut tasks = self.tasks_left.checked_sub(others).unwrap_or(LARGEST).min(room).max(1);
        if tasks < part.most_tasks && gpus.per_node == 0 && ask.unit != AllocationUnit::Socket {
            if gpus.per_task > 0 {
                part.gpus = part.gpus.min(tasks * gpus.per_task);
            } else if let Some(count) = tasks.checked_div(gpus.tasks) {
                (part.gpus, tasks) = (part.gpus.min(count), count * gpus.tasks);
            }
        }
        part.most_tasks = part.most_tasks.min(tasks);
        let least_cpus = (ask.cpus_per_task * if ask.overcommit { 1 } else { part.most_tasks }).max(ask.node_cpus);
        if part.most_tasks == 0 || part.cpus < least_cpus || node.cpus == 0 {
            return None;
        }
        let count = if gpus.states_cpus { part.gpus.min(part.cpus / gpus.cpus.max(1)) } else { part.gpus };
        let least = if gpus.per_task + gpus.tasks > 0 { count } else { gpus.per_node.max(1) };
        part.gpus = if self.gpus_left() > 0 { count.min(self.gpus_left()) } else { count }.max(least);
        self.gpus_taken += part.gpus;
        self.tasks_left = self.tasks_left.saturating_sub(part.most_tasks);
        let gpu_cpus = if gpus.states_cpus { count * gpus.cpus } else { 0 };
        Some(if gpu_cpus > least_cpus { part.cpus.min(gpu_cpus) } else { part.cpus })
    }
}

fn blocks(row: &Row) -> Vec<Block> {
    let (mut blocks, mut is_open) = (Vec::<Block>::new(), false);
    for &Stretch { node, start, count, follows_gap, is_required, part, .. } in &row.stretches {
        let joins =
            is_open && !follows_gap && blocks.last().is_some_and(|last| last.nodes == 0 || last.rank == node.rank);
        is_open = count > 0 && part.cpus > 0;
        if is_open && !joins {
            blocks.push(Block { places: start..start, rank: node.rank, anchor: None, nodes: 0, cpus: 0, gpus: 0 });
        }
        let Some(block) = blocks.last_mut().filter(|_| is_open) else { continue };
        block.places.end = start + count;
        if is_required {
            block.anchor.get_or_insert(start);
        } else {
            (block.rank, block.nodes) = (node.rank, block.nodes + count);
            (block.cpus, block.gpus) = (block.cpus + count * part.cpus, block.gpus + count * part.gpus);
        }
    }
    blocks.retain(|block| block.nodes > 0);
    blocks
}
