//! Finds the facts that a verdict needed and the database lacks. It runs once, on the finished request.

use super::{
    Trials,
    fit::lists_gres,
    identity::{enforced, holds, is_known_account},
    job::Job,
    names::{find_license, knows_all},
    search::Search,
    shape::{CPU_OPTIONS, MEMORY_OPTIONS, NODE_OPTIONS, Shape},
    sharing,
    trial::Groups,
};
use crate::{Cluster, Gap, Hardware, NodeGroup, OptionName as Opt, Partition, Unknown, gap, options::GPU_OPTIONS};

/// Adds the gaps of one component.
pub(crate) fn find(trials: &Trials, in_page: bool, gaps: &mut Vec<Gap>) {
    let Trials { search, job, unconfirmed_hosts, .. } = *trials;
    let mut finder = Finder { search, job, gaps };
    if search.cluster.partitions.is_empty() {
        return finder.note(Unknown::Partitions, &[Opt::Partition]);
    }
    for partition in finder.partitions() {
        finder.nodes(partition);
        finder.time(partition);
        finder.access(partition);
    }
    if job.is_some_and(|job| sharing::rests_on_settings(search.cluster, job)) {
        finder.note(Unknown::GpuSharing, &[Opt::Gres, Opt::TresPerTask]);
    }
    finder.identity(in_page);
    finder.names(unconfirmed_hosts);
    if search.cluster.site.is_opaque() {
        finder.note(if search.cluster.site.skips_filter { Unknown::FilterSkipped } else { Unknown::SubmitPlugin }, &[]);
    }
}

struct Finder<'a, 'gaps> {
    search: Search<'a>,
    job: Option<&'a Job>,
    gaps: &'gaps mut Vec<Gap>,
}

impl<'a> Finder<'a, '_> {
    /// Places the gap at the first of these options that is given.
    fn note(&mut self, subject: Unknown, options: &[Opt]) {
        let option = options.iter().find_map(|name| self.search.shape.component.get(*name));
        gap::note(self.gaps, subject, option.map(|option| &option.span));
    }

    /// The partitions whose facts the verdict rests on.
    fn partitions(&mut self) -> Vec<&'a Partition> {
        let Search { cluster, shape, .. } = self.search;
        if let Some(names) = shape.component.text(Opt::Partition) {
            return names.split(',').filter_map(|name| cluster.partition(name)).collect();
        }
        if let Some(name) = self.job.and_then(|job| job.partition.as_deref()) {
            return cluster.partition(name).into_iter().collect();
        }
        if shape.is_open(Opt::Partition) {
            return Vec::new();
        }
        let default = cluster.default_partition();
        if default.is_none() && cluster.partitions.iter().any(|partition| partition.default.is_none()) {
            self.note(Unknown::DefaultPartition, &[]);
        }
        default.into_iter().collect()
    }

    fn nodes(&mut self, partition: &Partition) {
        let Search { cluster, shape, .. } = self.search;
        let (asked, all) = (asked_of_nodes(shape, self.job), self.search.groups(partition));
        if all.iter().any(|(index, _)| index.is_none()) {
            // A fragment that asks nothing of nodes makes no claim about them.
            if !partition.is_empty && (!shape.fragment || !asked.is_empty() || !shape.demands.is_empty()) {
                self.note(Unknown::PartitionNodes(partition.name.clone()), &[Opt::Partition]);
            }
            return;
        }
        for demand in shape.demands.iter().filter(|demand| !demand.is_gpu()) {
            if !lists_gres(cluster, demand) || all.iter().any(|(_, group)| group.gres.is_none()) {
                self.note(Unknown::Gres(demand.name.clone()), &[Opt::Gres, Opt::TresPerTask]);
            }
        }
        let is_known = |(_, group): &(_, &NodeGroup)| asked.iter().all(|(hardware, _)| states(group, *hardware));
        let (known, doubtful): (Vec<_>, Vec<_>) = all.iter().copied().partition(is_known);
        if doubtful.is_empty() || !known.is_empty() && self.runs_on(partition, &known.into()) {
            return;
        }
        // The other groups were ruled out by what is known of them.
        let may_get = |index: usize| self.job.is_none_or(|job| job.groups.contains(&index));
        let doubtful: Vec<_> = doubtful.into_iter().filter(|(index, _)| index.is_some_and(may_get)).collect();
        for (hardware, options) in asked {
            if doubtful.iter().any(|(_, group)| !states(group, hardware)) {
                self.note(Unknown::Nodes(hardware), options);
            }
        }
    }

    fn runs_on(&self, partition: &Partition, groups: &Groups) -> bool {
        Search { known: Some((&partition.name, groups)), ..self.search }.job_in(partition).is_some()
    }

    fn time(&mut self, partition: &'a Partition) {
        if partition.max_time.is_some() || self.search.shape.duration(Opt::Time).is_none() {
            return;
        }
        // Many sites keep the limit in a QOS or an account.
        let qos = self.job.and_then(|job| job.qos.as_deref());
        let mut trials = self.search.trials(partition).map(|(trial, _)| trial);
        let trial = trials.find(|trial| qos.is_none() || trial.identity.qos_name == qos);
        if trial.is_none_or(|trial| trial.policy.max_time().is_none()) {
            self.note(Unknown::TimeLimit(partition.name.clone()), &[Opt::Time]);
        }
    }

    /// A partition that is not for everyone lets in a job of which nothing is known.
    fn access(&mut self, partition: &Partition) {
        let (Search { reader, shape, .. }, Some(job)) = (self.search, self.job) else { return };
        let is_left_out = |name| shape.component.get(name).is_none() && !shape.fragment;
        if partition.allow_accounts.is_some() && job.account.is_none() && is_left_out(Opt::Account) {
            self.note(Unknown::DefaultAccount(partition.name.clone()), &[Opt::Partition]);
        }
        if partition.allow_qos.is_some() && job.qos.is_none() && is_left_out(Opt::Qos) {
            self.note(Unknown::DefaultQos(partition.name.clone()), &[Opt::Partition]);
        }
        if partition.allow_groups.is_some() && reader.groups.is_none() {
            self.note(Unknown::Groups(partition.name.clone()), &[Opt::Partition]);
        }
    }

    /// An account or QOS that was let through, and that the cluster speaks of nowhere.
    fn identity(&mut self, in_page: bool) {
        let Search { cluster, reader, shape, .. } = self.search;
        let enforce = enforced(cluster);
        let takes_any = in_page || cluster.accounts.is_empty() && reader.associations.is_empty();
        if let Some(name) = shape.component.text(Opt::Account)
            && enforce.associations
            && takes_any
            && !is_known_account(cluster, name)
        {
            self.note(Unknown::Account(name.into()), &[Opt::Account]);
        }
        let names = shape.component.text(Opt::Qos).filter(|_| enforce.qos && cluster.qos.is_empty());
        for name in names.into_iter().flat_map(|names| names.split(',')).filter(|name| !mentions_qos(cluster, name)) {
            self.note(Unknown::Qos(name.into()), &[Opt::Qos]);
        }
    }

    /// Names that must exist somewhere in the cluster, and that a list which is not complete lets through.
    fn names(&mut self, unconfirmed_hosts: Option<Opt>) {
        let Search { cluster, shape, .. } = self.search;
        for asked in shape.resources(Opt::Licenses) {
            let listed = cluster.licenses.as_deref().map(|licenses| find_license(licenses, &asked.name));
            if listed.is_none_or(|found| found.is_some_and(|license| license.count.is_none())) {
                self.note(Unknown::License(asked.name.clone()), &[Opt::Licenses]);
            }
        }
        // Where a partition lists no nodes at all, that is the fact to ask for.
        if self.gaps.iter().any(|gap| matches!(gap.subject, Unknown::PartitionNodes(_))) {
            return;
        }
        let is_partial = || !knows_all(cluster, |group| group.features.is_some());
        for option in [Opt::Constraint, Opt::Prefer] {
            let mut names = shape.features(option).into_iter().flat_map(|constraint| constraint.names());
            let features = || cluster.nodes.iter().flat_map(|group| group.features.iter().flatten());
            if names.any(|name| features().all(|feature| feature != name)) && is_partial() {
                self.note(Unknown::Nodes(Hardware::Features), &[option]);
            }
        }
        if let Some(option) = unconfirmed_hosts {
            self.note(Unknown::Nodes(Hardware::Names), &[option]);
        }
    }
}

/// What a job asks of nodes beyond what any node has, each with the options that can ask for it.
fn asked_of_nodes(shape: &Shape, job: Option<&Job>) -> Vec<(Hardware, &'static [Opt])> {
    let is_several = |count: Option<u64>| count.is_some_and(|count| count > 1);
    let is_given = |names: &[Opt]| names.iter().any(|name| shape.component.number(*name).is_some_and(|mib| mib > 0));
    let has_cpus = shape.cpus > shape.nodes()
        || [shape.cpus_per_gpu, shape.tasks_per_node, shape.component.number(Opt::Mincpus)].into_iter().any(is_several);
    let all: [(bool, Hardware, &[Opt]); _] = [
        (job.map_or(shape.nodes(), Job::nodes) > 1, Hardware::Count, NODE_OPTIONS),
        (has_cpus, Hardware::Cpus, CPU_OPTIONS),
        (is_several(shape.sockets), Hardware::Sockets, &[Opt::SocketsPerNode, Opt::ExtraNodeInfo]),
        (is_several(shape.cores), Hardware::Cores, &[Opt::CoresPerSocket, Opt::ExtraNodeInfo]),
        (is_several(shape.threads), Hardware::Threads, &[Opt::ThreadsPerCore, Opt::ExtraNodeInfo]),
        (is_given(MEMORY_OPTIONS), Hardware::Memory, MEMORY_OPTIONS),
        (shape.has_gpus(), Hardware::Gpus, GPU_OPTIONS),
        (shape.features(Opt::Constraint).is_some(), Hardware::Features, &[Opt::Constraint]),
        (shape.features(Opt::Prefer).is_some(), Hardware::Features, &[Opt::Prefer]),
        (is_given(&[Opt::Tmp]), Hardware::Disk, &[Opt::Tmp]),
        (shape.hosts(Opt::Nodelist).is_some(), Hardware::Names, &[Opt::Nodelist]),
    ];
    all.into_iter().filter(|(is_asked, ..)| *is_asked).map(|(_, hardware, options)| (hardware, options)).collect()
}

fn states(group: &NodeGroup, hardware: Hardware) -> bool {
    match hardware {
        Hardware::Count => group.hosts.is_some() || group.count.is_some(),
        Hardware::Cpus => group.cpu_count().is_some(),
        Hardware::Sockets => group.sockets.is_some(),
        Hardware::Cores => group.cores_per_socket.is_some(),
        Hardware::Threads => group.threads_per_core.is_some(),
        Hardware::Memory => group.memory.is_some(),
        Hardware::Gpus => group.gres.is_some(),
        Hardware::Features => group.features.is_some(),
        Hardware::Disk => group.tmp_disk.is_some(),
        Hardware::Names => group.hosts.is_some(),
    }
}

/// Whether any list of allowed QOS has this one.
fn mentions_qos(cluster: &Cluster, name: &str) -> bool {
    let associations = cluster.readers.iter().flat_map(|reader| &reader.associations);
    let lists = (cluster.partitions.iter().map(|partition| &partition.allow_qos))
        .chain(cluster.accounts.iter().map(|account| &account.qos))
        .chain(cluster.readers.iter().map(|reader| &reader.qos))
        .chain(associations.map(|association| &association.qos));
    lists.flatten().any(|list| holds(list, name))
}
