//! Chooses the amounts that a wish leaves open: nodes, a fair share of CPUs and memory, and time.

use super::{
    Amount, no_maximum,
    probe::{BOUNDLESS, Probe, Setting, has},
};
use crate::{
    Duration, Finding, NodeGroup, OptionName as Opt, SiteRule, Size,
    admission::{Memory, Needs, Trial, offers, policy::MINIMUM, site},
    options::GPU_OPTIONS,
    text::digits,
};

/// The minutes that a plan asks for when neither the wish nor the partition says.
const USUAL_MINUTES: u64 = 60;

/// What the rules demand of a job.
#[derive(Default)]
pub(super) struct Demands {
    pub gpus: u64,
    pub gpu_type: bool,
    pub nodes: u64,
    pub cpus: u64,
    pub memory: u64,
    /// Long names, since a site may require a plug-in's option.
    pub required: Vec<String>,
    pub forbidden: Vec<Opt>,
}

impl Demands {
    /// The demands on a job with these options.
    pub(super) fn of(probe: &Probe, settings: &[Setting]) -> Self {
        let mut demands = probe.inspect_filtered(settings, Self::in_trial).unwrap_or_default();
        demands.gpus = demands.gpus.max(Self::gpus_of_filter(probe));
        demands
    }

    /// The GPUs without which the submit filter lets no job through.
    pub(super) fn gpus_of_filter(probe: &Probe) -> u64 {
        let needs = probe.filter_needs(&[]);
        let counts = needs.iter().filter(|(name, _)| GPU_OPTIONS.contains(name));
        counts.filter_map(|(_, value)| digits(value.as_deref()?.rsplit(':').next()?)).max().unwrap_or(0)
    }

    fn in_trial(trial: &Trial) -> Self {
        let minima = || trial.policy.in_force(&MINIMUM);
        let least = |tres: &str| minima().find(|(_, name, _)| *name == tres).map_or(0, |(.., least)| least);
        let rules = || site::rules(trial, trial.shape.time).map(|(_, rule)| rule);
        let mut of_all_jobs = rules().filter(|rule| rule.when.gpus.is_none()).flat_map(SiteRule::required);
        Self {
            gpus: least("gres/gpu")
                .max(of_all_jobs.any(|name| matches!(Opt::parse(name), Some(Opt::Gpus | Opt::Gres))).into()),
            gpu_type: rules().any(|rule| rule.require_gpu_type),
            nodes: least("node").max(trial.partition.min_nodes.unwrap_or(1)).max(1),
            cpus: least("cpu"),
            memory: least("mem"),
            required: rules().flat_map(SiteRule::required).map(String::from).collect(),
            forbidden: rules().flat_map(SiteRule::forbidden).filter_map(Opt::parse).collect(),
        }
    }
}

/// Ways to spread the GPUs over nodes, the plainest first.
pub(super) fn arrangements(probe: &Probe, gpus: u64, fixed: &[Setting], least_nodes: u64) -> Vec<Vec<Setting>> {
    let total = (gpus > 0 && probe.counts_gpus_per_job()).then(|| (Opt::Gpus, probe.typed(gpus)));
    let mut counts: Vec<u64> = probe.wish.nodes.into_iter().collect();
    if counts.is_empty() {
        let on_node = if gpus > 1 { probe.most_gpus_per_node().map(|(most, _)| most) } else { Some(1) };
        if let Some(total) = total.as_ref().filter(|_| on_node.is_none()) {
            // How many GPUs a node has is not known, so Slurm is left to choose the number of nodes.
            return vec![vec![total.clone()]];
        }
        let on_node = on_node.unwrap_or(gpus).max(1);
        let fewest = gpus.div_ceil(on_node).max(least_nodes).max(1);
        let placed = probe.ask(&[fixed, total.as_slice()].concat()).map_or(fewest, |job| job.nodes());
        let even =
            (1..=on_node.min(16)).rev().filter(|each| gpus > 0 && gpus.is_multiple_of(*each)).map(|each| gpus / each);
        for nodes in (fewest..=placed).take(4).chain([placed]).chain(even) {
            if !counts.contains(&nodes) {
                counts.push(nodes);
            }
        }
    }
    let mut arrangements = Vec::new();
    for nodes in counts {
        let even = (gpus > 0 && nodes > 0 && gpus.is_multiple_of(nodes)).then(|| probe.gpus_per_node(gpus / nodes));
        let forms = [even, total.clone()].into_iter().flatten().map(Some).chain((gpus == 0).then_some(None));
        arrangements.extend(forms.map(|form| [(Opt::Nodes, nodes.to_string())].into_iter().chain(form).collect()));
    }
    if probe.has_filter() && probe.wish.nodes.is_none() {
        // A filter may take no count of nodes.
        let forms = [Some(probe.gpus_per_node(gpus)), total].into_iter().flatten().filter(|_| gpus > 0);
        arrangements.extend(forms.map(|form| vec![form]).chain((gpus == 0).then(Vec::new)));
    }
    if arrangements.is_empty() {
        // Admission says why this cannot be.
        arrangements
            .push(vec![(Opt::Nodes, probe.wish.nodes.unwrap_or(1).to_string()), (Opt::Gpus, probe.typed(gpus))]);
    }
    arrangements
}

/// What goes with some GPUs on every node that a job may get. Memory is in MiB.
#[derive(Default)]
struct FairShare {
    cpus: Option<u64>,
    memory: Option<u64>,
    memory_per_cpu: Option<u64>,
}

impl FairShare {
    fn of(trial: &Trial, gpus: u64) -> Self {
        let offers = offers(trial, &Needs::new(trial).0).unwrap_or_default();
        let least =
            |share: &dyn Fn(&NodeGroup) -> Option<u64>| offers.iter().filter_map(|offer| share(offer.group)).min();
        let allowed =
            trial.max_memory().and_then(|(most, _)| if let Memory::Cpu(mib) = most { Some(mib) } else { None });
        if gpus == 0 {
            let present = least(&|group| group.usable_memory()?.checked_div(group.usable_cpus()?));
            return Self { memory_per_cpu: present.into_iter().chain(allowed).min(), ..Self::default() };
        }
        let part = |whole: fn(&NodeGroup) -> Option<u64>| {
            least(&|group| {
                let all = group.gpus().fold(0u64, |sum, gres| sum.saturating_add(gres.count));
                whole(group)?.saturating_mul(gpus.min(all)).checked_div(all)
            })
        };
        let rules = || site::rules(trial, trial.shape.time).map(|(_, rule)| rule);
        let cpu_caps = rules().filter_map(|rule| Some(rule.max_cpus_per_gpu?.saturating_mul(gpus)));
        let memory_caps = rules().filter_map(|rule| Some(rule.max_memory_per_gpu?.mib()?.saturating_mul(gpus)));
        Self {
            cpus: cpu_caps.chain(part(NodeGroup::usable_cpus)).min(),
            memory: memory_caps.chain(part(NodeGroup::usable_memory)).min(),
            memory_per_cpu: allowed,
        }
    }
}

/// The amount nearest to `fair` that could run. `None` leaves it to the submit filter, which takes no such amount.
fn within(probe: &Probe, settings: &[Setting], name: Opt, fair: u64) -> Option<u64> {
    let found = probe.largest(fair.max(1), |amount| [settings, &[(name, amount.to_string())]].concat());
    let amount = found.map_or(fair.max(1), |(most, _)| most);
    (amount > 0 || !probe.has_filter()).then_some(amount.max(1))
}

/// Adds the tasks, CPUs, memory and time that the wish leaves open, each as near its fair amount as the limits allow.
pub(super) fn fill_in(probe: &Probe, settings: &mut Vec<Setting>) -> Result<(), Vec<Finding>> {
    let given = probe.given();
    let is_free = |settings: &[Setting], names: &[Opt]| {
        !names.iter().any(|name| has(settings, *name) || given.get(*name).is_some())
    };
    // Without a node count, older releases take one task on each node to mean one node.
    let one_task = [(Opt::NtasksPerNode, "1".to_owned())];
    if has(settings, Opt::Nodes)
        && is_free(settings, &[Opt::Ntasks, Opt::NtasksPerNode, Opt::NtasksPerGpu])
        && probe.filter_allows(&[settings, &one_task[..]].concat())
    {
        settings.extend(one_task);
    }
    let job = probe.ask(settings)?;
    let (nodes, demands) = (job.nodes().max(1), Demands::of(probe, settings));
    let tasks = job.tasks().div_ceil(nodes).max(1);
    let gpus = probe.inspect(settings, |trial| trial.shape.gpus() / nodes).unwrap_or(0);
    let fair = probe
        .inspect(settings, |trial| FairShare::of(trial, gpus))
        .filter(|_| has(settings, Opt::Nodes))
        .unwrap_or_default();
    if is_free(settings, &[Opt::Time]) {
        let default = probe.partition.and_then(|name| probe.cluster.partition(name)?.default_time?.minutes());
        let usual = default.filter(|minutes| *minutes > 0).unwrap_or(USUAL_MINUTES);
        let wanted = if probe.wish.time == Some(Amount::Max) { BOUNDLESS } else { usual };
        if let Some(minutes) = within(probe, settings, Opt::Time, wanted) {
            let time = Some(Duration::from_minutes(minutes)).filter(|_| minutes < BOUNDLESS).or(probe.unlimited_time());
            settings.push((Opt::Time, time.ok_or_else(|| no_maximum("time"))?.to_slurm()));
        }
    }
    let mut cpus = job.cpus_per_task;
    if is_free(settings, &[Opt::CpusPerTask, Opt::CpusPerGpu])
        && (gpus == 0 || fair.cpus.is_some() || demands.cpus > 0)
        && let Some(allowed) = within(probe, settings, Opt::CpusPerTask, fair.cpus.map_or(1, |cpus| cpus / tasks))
    {
        cpus = allowed.max(demands.cpus.div_ceil(nodes.saturating_mul(tasks)));
        settings.push((Opt::CpusPerTask, cpus.to_string()));
    }
    let by_cpus = fair.memory_per_cpu.map(|each| each.saturating_mul(cpus.saturating_mul(tasks)));
    let memory = fair.memory.into_iter().chain(by_cpus).min().or(Some(demands.memory).filter(|least| *least > 0));
    if let Some(memory) = memory.filter(|_| is_free(settings, &[Opt::Mem, Opt::MemPerCpu, Opt::MemPerGpu])) {
        // Only `--mem-per-gpu` sets aside a default for each GPU that the node has no room for.
        let takes_mem = gpus == 0
            || probe.ask(&[settings, &[(Opt::Mem, "1".into())][..]].concat()).is_ok()
            || probe.has_filter() && within(probe, settings, Opt::Mem, memory).is_some();
        let (name, parts) = if takes_mem { (Opt::Mem, 1) } else { (Opt::MemPerGpu, job.gpus().div_ceil(nodes).max(1)) };
        let Some(mib) = within(probe, settings, name, memory / parts) else { return Ok(()) };
        let round = if mib >= 2048 { mib - mib % 1024 } else { mib };
        settings
            .push((name, Size::from_mib(round.max(demands.memory.div_ceil(nodes.saturating_mul(parts)))).to_slurm()));
    }
    Ok(())
}
