//! Limits on resources and jobs, and what resources cost.

use base::diagnostic::Diagnostic;
use base::yaml::{Node, from_text};
use indexmap::IndexMap;
use slurm::{BillingWeights, Count, Duration, Size, Tres};

use super::section;

/// What Slurm puts before a GRES type to make the name of a trackable resource.
const GPU_TYPE: &str = "gres/gpu:";
const MIB_PER_GIB: f64 = 1024.0;

section! {
    /// The limits of a partition, a QOS, an account or a reader's use of an account.
    pub struct Limits {
        /// The longest that a job may run (`MaxTime`, `MaxWall`).
        max_time: Duration,
        /// The most that one job may have (`MaxTRES`).
        per_job: Resources,
        /// The least that one job must ask for (`MinTRES`).
        min_per_job: Resources,
        /// The most that a job may have on each node (`MaxTRESPerNode`).
        per_node: Resources,
        /// The most that one user's running jobs may have together (`MaxTRESPU`).
        per_user: Resources,
        /// The most that one account's running jobs may have together (`MaxTRESPA`).
        per_account: Resources,
        /// The most that all running jobs may have together (`GrpTRES`).
        group: Resources,
        /// The most that one job may have, multiplied by its minutes (`MaxTRESMins`).
        minutes_per_job: Resources,
        /// The same for all running jobs together (`GrpTRESRunMins`).
        group_running_minutes: Resources,
        /// The jobs that one user may have running (`MaxJobsPU`, `MaxJobs`).
        max_jobs: Count,
        /// The jobs that one user may have running or waiting (`MaxSubmitPU`, `MaxSubmit`).
        max_submit: Count,
        /// The jobs that one account may have running (`MaxJobsPA`).
        account_jobs: Count,
        /// The jobs that one account may have running or waiting (`MaxSubmitPA`).
        account_submit: Count,
        /// The jobs that may be running in all (`GrpJobs`).
        group_jobs: Count,
        /// The jobs that may be running or waiting in all (`GrpSubmit`).
        group_submit: Count,
    }
}

section! {
    /// Amounts of resources. Slurm's own form will do too: `cpu=8,gres/gpu=2`.
    pub struct Resources or tres {
        /// GPUs of any type.
        gpus: Count,
        /// GPUs by GRES type.
        gpu_types: IndexMap<String, Count>,
        /// CPUs.
        cpus: Count,
        /// Main memory.
        memory: Size,
        /// Nodes.
        nodes: Count,
        /// Anything else, by Slurm's name, such as `billing` or `license/matlab`.
        other: IndexMap<String, Count>,
    }
}

section! {
    /// Slurm's weights: what it counts for an hour of each resource. Its own form will do too: `CPU=1,Mem=0.25G,GRES/gpu=16`.
    pub struct Billing or weights {
        /// A GPU of any type.
        gpu: f64,
        /// A GPU by GRES type.
        gpu_types: IndexMap<String, f64>,
        /// A CPU, so twice over for a core with two threads. For a rate per core, use `rates`.
        cpu: f64,
        /// A GiB of memory.
        memory: f64,
        /// A node.
        node: f64,
        /// Anything else, by Slurm's name.
        other: IndexMap<String, f64>,
    }
}

fn tres(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Resources> {
    from_text::<Tres>(node, "resources", diagnostics).map(|tres| (&tres).into())
}

fn weights(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Billing> {
    from_text::<BillingWeights>(node, "billing weights", diagnostics).map(|weights| (&weights).into())
}

/// Amounts by Slurm's names, sorted into the schema's keys: GPUs, CPUs, memory and nodes, then GPU types and the rest.
type Sorted<T> = ([Option<T>; 4], Option<IndexMap<String, T>>, Option<IndexMap<String, T>>);
const PLAIN: [(&str, &str); 4] = [("gres/gpu", "gpus"), ("cpu", "cpus"), ("mem", "memory"), ("node", "nodes")];

fn sort<'a, T: Copy + 'a>(amounts: impl IntoIterator<Item = (&'a String, &'a T)>) -> Sorted<T> {
    let (mut plain, mut types, mut other): Sorted<T> = ([None; 4], None, None);
    for (name, &amount) in amounts {
        match (PLAIN.iter().position(|(plain, _)| plain == name), name.strip_prefix(GPU_TYPE)) {
            (Some(at), _) => plain[at] = Some(amount),
            (_, Some(kind)) => _ = types.get_or_insert_default().insert(kind.to_owned(), amount),
            _ => _ = other.get_or_insert_default().insert(name.clone(), amount),
        }
    }
    (plain, types, other)
}

fn unsort<T>((plain, types, other): Sorted<T>) -> impl Iterator<Item = (String, T)> {
    let plain = PLAIN.into_iter().zip(plain).filter_map(|((name, _), amount)| Some((name.to_owned(), amount?)));
    let types = types.into_iter().flatten().map(|(kind, amount)| (format!("{GPU_TYPE}{kind}"), amount));
    plain.chain(types).chain(other.into_iter().flatten())
}

impl From<&Tres> for Resources {
    fn from(tres: &Tres) -> Self {
        let ([gpus, cpus, memory, nodes], gpu_types, other) = sort(&tres.0);
        let memory = memory.map(|mib| mib.get().map_or(Size::UNLIMITED, Size::from_mib));
        Self { gpus, gpu_types, cpus, memory, nodes, other }
    }
}

impl From<&Resources> for Tres {
    fn from(own: &Resources) -> Self {
        let memory = own.memory.map(|size| size.mib().map_or(Count::UNLIMITED, Count));
        Self(unsort(([own.gpus, own.cpus, memory, own.nodes], own.gpu_types.clone(), own.other.clone())).collect())
    }
}

impl From<&BillingWeights> for Billing {
    fn from(weights: &BillingWeights) -> Self {
        let ([gpu, cpu, memory, node], gpu_types, other) = sort(&weights.0);
        Self { gpu, gpu_types, cpu, memory: memory.map(|per_mib| per_mib * MIB_PER_GIB), node, other }
    }
}

impl From<&Billing> for BillingWeights {
    fn from(own: &Billing) -> Self {
        let memory = own.memory.map(|per_gib| per_gib / MIB_PER_GIB);
        Self(unsort(([own.gpu, own.cpu, memory, own.node], own.gpu_types.clone(), own.other.clone())).collect())
    }
}

impl Resources {
    /// The keys that lead to the resource that Slurm calls `name`.
    pub fn path(name: &str) -> Vec<&str> {
        match (PLAIN.iter().find(|(plain, _)| *plain == name), name.strip_prefix(GPU_TYPE)) {
            (Some((_, key)), _) => vec![key],
            (_, Some(kind)) => vec!["gpu_types", kind],
            _ => vec!["other", name],
        }
    }
}

/// The tighter of two maxima, either of which may be unknown.
pub fn tighter<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
    a.into_iter().chain(b).min()
}

impl Limits {
    /// What holds where both these limits and `other` apply.
    pub fn and(&self, other: &Self) -> Self {
        let combine = |field: fn(&Self) -> &Option<Resources>, pick: fn(Count, Count) -> Count| {
            let mut both = field(self).iter().chain(field(other)).map(Tres::from);
            let mut all = both.next()?;
            for (name, count) in both.flat_map(|tres| tres.0) {
                all.0.entry(name).and_modify(|own| *own = pick(*own, count)).or_insert(count);
            }
            Some(Resources::from(&all))
        };
        Self {
            max_time: tighter(self.max_time, other.max_time),
            per_job: combine(|limits| &limits.per_job, Count::min),
            min_per_job: combine(|limits| &limits.min_per_job, Count::max),
            per_node: combine(|limits| &limits.per_node, Count::min),
            per_user: combine(|limits| &limits.per_user, Count::min),
            per_account: combine(|limits| &limits.per_account, Count::min),
            group: combine(|limits| &limits.group, Count::min),
            minutes_per_job: combine(|limits| &limits.minutes_per_job, Count::min),
            group_running_minutes: combine(|limits| &limits.group_running_minutes, Count::min),
            max_jobs: tighter(self.max_jobs, other.max_jobs),
            max_submit: tighter(self.max_submit, other.max_submit),
            account_jobs: tighter(self.account_jobs, other.account_jobs),
            account_submit: tighter(self.account_submit, other.account_submit),
            group_jobs: tighter(self.group_jobs, other.group_jobs),
            group_submit: tighter(self.group_submit, other.group_submit),
        }
    }
}
