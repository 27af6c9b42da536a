//! The cluster in the form that `crates/slurm` judges.

use slurm::{Enforce, GpuSharing, Gres, HostList, SelectParameters};

use super::groups::Group;
use crate::schema::{self, ClusterFile, Resources, entries, items};

pub(super) fn cluster<'a>(
    name: &str,
    file: &ClusterFile,
    groups: impl IntoIterator<Item = &'a Group>,
) -> slurm::Cluster {
    let unknown = schema::Settings::default();
    let settings = file.settings.as_ref().unwrap_or(&unknown);
    let license = |(name, count): (&String, &u32)| slurm::License { name: name.clone(), count: Some((*count).into()) };
    let nodes: Vec<_> = groups.into_iter().map(nodes).collect();
    slurm::Cluster {
        name: name.to_owned(),
        version: file.scheduler_version.as_ref().and_then(|version| version.parse().ok()),
        settings: self::settings(settings),
        partitions: entries(&file.partitions).map(|(name, own)| partition(name, own, &nodes)).collect(),
        nodes,
        qos: entries(&file.qos).map(qos).collect(),
        accounts: entries(&file.accounts).map(account).collect(),
        readers: entries(&file.readers).map(reader).collect(),
        licenses: file.licenses.as_ref().map(|licenses| licenses.iter().map(license).collect()),
        site: site(&file.site.clone().unwrap_or_default(), items(&settings.submit_plugins)),
        tariff: file.billing.as_ref().map(Into::into).unwrap_or_default(),
    }
}

fn wide(number: Option<u32>) -> Option<u64> {
    number.map(u64::from)
}

fn list(names: &Option<Vec<String>>) -> Vec<String> {
    items(names).to_vec()
}

fn select_parameters(words: &Option<Vec<String>>) -> Option<SelectParameters> {
    SelectParameters::parse(&words.as_ref()?.join(","))
}

fn settings(own: &schema::Settings) -> slurm::Settings {
    slurm::Settings {
        enforce_partition_limits: own.enforce_partition_limits,
        enforce: own.enforce.as_ref().map(|words| Enforce::parse(&words.join(","))),
        select_type: own.select_type,
        select_parameters: select_parameters(&own.select_parameters),
        gpu_sharing: own.select_parameters.as_ref().map(|words| GpuSharing::parse(&words.join(","))),
        shares: shares(&own.shares),
        max_array_size: wide(own.max_array_size),
        max_array_tasks: wide(own.max_array_tasks),
        gres_types: own.gres_types.clone(),
        tracked_tres: own.tracked_tres.clone(),
        bill_largest: own.bill_largest,
        best_fit: own.best_fit,
        bill_gres_in_full: own.bill_gres_in_full,
    }
}

fn shares(own: &schema::Shares) -> slurm::Shares {
    slurm::Shares {
        default_memory_per_cpu: own.default_memory_per_cpu,
        default_memory_per_node: own.default_memory_per_node,
        default_memory_per_gpu: own.default_memory_per_gpu,
        default_cpus_per_gpu: wide(own.default_cpus_per_gpu),
        max_memory_per_cpu: own.max_memory_per_cpu,
        max_memory_per_node: own.max_memory_per_node,
    }
}

fn nodes(group: &Group) -> slurm::NodeGroup {
    let own = &group.hardware;
    // Where nodes differ, the larger number never refuses a job that some node would run.
    let gpus = own.gpus.as_ref().and_then(|gpus| {
        gpus.0
            .iter()
            .map(|gpus| Some(Gres::gpu(gpus.kind.as_deref(), gpus.per_node?.max.into())))
            .collect::<Option<Vec<_>>>()
    });
    slurm::NodeGroup {
        hosts: group.hosts.clone(),
        count: group.count,
        partitions: group.partitions.clone(),
        cpus: wide(own.cpus),
        sockets: wide(own.sockets),
        cores_per_socket: wide(own.cores_per_socket),
        threads_per_core: wide(own.threads_per_core),
        memory: own.memory,
        reserved_cores: wide(own.reserved_cores),
        reserved_memory: own.reserved_memory,
        tmp_disk: own.tmp_disk,
        features: own.features.clone(),
        gres: gpus.map(|gpus| [&gpus, items(&own.gres)].concat()),
        gres_per_gpu: items(&own.gres_per_gpu).to_vec(),
        weight: wide(own.weight),
    }
}

fn partition(name: &String, own: &schema::Partition, groups: &[slurm::NodeGroup]) -> slurm::Partition {
    let lists_none = own.nodes.as_ref().is_some_and(HostList::is_empty);
    slurm::Partition {
        name: name.clone(),
        default: own.default,
        hidden: own.hidden.unwrap_or_default(),
        is_empty: lists_none && groups.iter().all(|group| !group.partitions.contains(name)),
        state: own.state,
        default_time: own.default_time,
        max_time: own.limits.max_time,
        min_nodes: wide(own.min_nodes),
        max_nodes: own.max_nodes,
        max_cpus_per_node: own.max_cpus_per_node,
        max_cpus_per_socket: own.max_cpus_per_socket,
        shares: shares(&own.shares),
        exclusive: own.exclusive,
        select_parameters: select_parameters(&own.select_parameters),
        qos: own.qos.clone(),
        limits: slurm::Limits { max_time: None, ..limits(&own.limits) },
        allow_accounts: own.allow_accounts.clone(),
        deny_accounts: list(&own.deny_accounts),
        allow_qos: own.allow_qos.clone(),
        deny_qos: list(&own.deny_qos),
        allow_groups: own.allow_groups.clone(),
        root_only: own.root_only.unwrap_or_default(),
        requires_reservation: own.requires_reservation.unwrap_or_default(),
        billing: own.billing.as_ref().map(Into::into),
        rates: own.rates.as_ref().map(Into::into),
        terms: slurm::Terms { is_private: own.is_private(), ..terms(&own.approval, &own.preemption) },
    }
}

fn terms(approval: &schema::Approval, preemption: &schema::Preemption) -> slurm::Terms {
    slurm::Terms {
        needs_approval: approval.is_needed() == Some(true),
        is_private: false,
        is_preemptible: preemption.applies() == Some(true),
    }
}

fn limits(own: &schema::Limits) -> slurm::Limits {
    let tres = |resources: &Option<Resources>| resources.as_ref().map(Into::into).unwrap_or_default();
    slurm::Limits {
        max_time: own.max_time,
        per_job: tres(&own.per_job),
        min_per_job: tres(&own.min_per_job),
        per_node: tres(&own.per_node),
        per_user: tres(&own.per_user),
        per_account: tres(&own.per_account),
        group: tres(&own.group),
        minutes_per_job: tres(&own.minutes_per_job),
        group_running_minutes: tres(&own.group_running_minutes),
        max_jobs: own.max_jobs,
        max_submit: own.max_submit,
        account_jobs: own.account_jobs,
        account_submit: own.account_submit,
        group_jobs: own.group_jobs,
        group_submit: own.group_submit,
    }
}

fn qos((name, own): (&String, &schema::Qos)) -> slurm::Qos {
    slurm::Qos {
        name: name.clone(),
        hidden: own.hidden.unwrap_or_default(),
        flags: list(&own.flags),
        limits: limits(&own.limits),
        usage_factor: own.usage_factor,
        limit_factor: own.limit_factor,
        terms: terms(&own.approval, &own.preemption),
    }
}

fn account((name, own): (&String, &schema::Account)) -> slurm::Account {
    slurm::Account {
        name: name.clone(),
        parent: own.parent.clone(),
        hidden: own.hidden.unwrap_or_default(),
        qos: own.qos.clone(),
        default_qos: own.default_qos.clone(),
        limits: limits(&own.limits),
    }
}

fn reader((name, own): (&String, &schema::Reader)) -> slurm::Reader {
    let association = |own: &schema::Association| slurm::Association {
        account: own.account.clone().unwrap_or_default(),
        partition: own.partition.clone(),
        qos: own.qos.clone(),
        default_qos: own.default_qos.clone(),
        limits: limits(&own.limits),
    };
    slurm::Reader {
        name: name.clone(),
        associations: items(&own.accounts).iter().map(association).collect(),
        default_account: own.default_account.clone(),
        qos: own.qos.clone(),
        default_qos: own.default_qos.clone(),
        groups: own.groups.clone(),
    }
}

fn site(own: &schema::Site, plugins: &[String]) -> slurm::SitePolicy {
    let rule = |own: &schema::SiteRule| slurm::SiteRule {
        when: own.when.as_ref().map(condition).unwrap_or_default(),
        require: list(&own.require),
        forbid: list(&own.forbid),
        require_gpu_type: own.require_gpu_type.unwrap_or_default(),
        max_cpus_per_gpu: wide(own.max_cpus_per_gpu),
        max_memory_per_gpu: own.max_memory_per_gpu,
        message: own.message.clone(),
    };
    let route = |own: &schema::Route| slurm::Route {
        when: own.when.as_ref().map(condition).unwrap_or_default(),
        partitions: list(&own.partitions),
    };
    let option = |(name, own): (&String, &schema::ExtraOption)| slurm::ExtraOption {
        name: name.clone(),
        takes_value: own.takes_value,
    };
    let wrapper = |(name, own): (&String, &schema::Wrapper)| slurm::Wrapper {
        name: name.clone(),
        command: own.command,
        options: list(&own.options),
    };
    let has_filter = own.submit_filter.is_some();
    slurm::SitePolicy {
        // The filter accounts for one `lua`. A second is `cli_filter.lua`.
        submit_plugin: plugins.len() > usize::from(has_filter && plugins.iter().any(|name| name.ends_with("lua"))),
        filter: None,
        skips_filter: has_filter,
        rules: items(&own.rules).iter().map(rule).collect(),
        routing: items(&own.routing).iter().map(route).collect(),
        options: entries(&own.options).map(option).collect(),
        wrappers: entries(&own.wrappers).map(wrapper).collect(),
    }
}

fn condition(own: &schema::Condition) -> slurm::Condition {
    slurm::Condition {
        partitions: list(&own.partitions),
        accounts: list(&own.accounts),
        qos: list(&own.qos),
        gpus: own.gpus,
        gpu_types: list(&own.gpu_types),
        max_time: own.max_time,
        max_nodes: wide(own.max_nodes),
        min_memory: own.min_memory,
    }
}
