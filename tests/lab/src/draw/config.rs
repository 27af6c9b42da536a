//! Writes a drawn cluster as the three files that `lab.sh` starts from.

use std::{fmt::Display, fs, path::Path};

use anyhow::Result;
use slurm::*;

/// ` Key=value`, or nothing when there is no value.
fn set(key: &str, value: Option<impl Display>) -> String {
    let value = value.map(|value| value.to_string()).filter(|value| !value.is_empty());
    value.map(|value| format!(" {key}={value}")).unwrap_or_default()
}

fn mib(key: &str, size: Option<Size>) -> String {
    set(key, size.and_then(Size::mib))
}

fn list(key: &str, names: Option<&Vec<String>>) -> String {
    set(key, names.map(|names| names.join(",")))
}

pub(super) fn write(cluster: &Cluster, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut lines = settings(&cluster.settings);
    let (mut gres, mut port) = (Vec::new(), 17_001);
    for group in &cluster.nodes {
        lines.push(nodes(group, port));
        port += group.node_count().unwrap();
        let mut device = 0;
        for gpus in group.gpus() {
            let (hosts, kind) = (group.hosts.as_ref().unwrap(), set("Type", gpus.kind.as_ref()));
            gres.push(format!(
                "NodeName={hosts} Name=gpu{kind} File=/run/gpu/nvidia[{device}-{}]",
                device + gpus.count - 1
            ));
            device += gpus.count;
        }
    }
    lines.extend(cluster.partitions.iter().map(|own| partition(cluster, own)));
    for (name, lines) in [("slurm.conf", lines), ("gres.conf", gres), ("sacctmgr.txt", accounting(cluster))] {
        fs::write(folder.join(name), lines.join("\n") + "\n")?;
    }
    Ok(())
}

fn settings(settings: &Settings) -> Vec<String> {
    let (select, enforce) = (settings.select_parameters.unwrap(), settings.enforce.unwrap());
    let word = |holds: bool, word: &'static str| if holds { word } else { "" };
    let (memory, one_task) = (word(select.memory, "_Memory"), word(select.one_task_per_core, ",CR_ONE_TASK_PER_CORE"));
    vec![
        "ClusterName=lab\nSelectType=select/cons_tres\nGresTypes=gpu\nLicenses=solver:4".into(),
        format!("SelectTypeParameters=CR_{:?}{memory}{one_task}", select.unit),
        format!(
            "AccountingStorageEnforce=associations{}{}",
            word(enforce.limits, ",limits"),
            word(enforce.qos, ",qos")
        ),
        format!("EnforcePartLimits={:?}", settings.enforce_partition_limits.unwrap()),
        list("AccountingStorageTRES", settings.tracked_tres.as_ref()),
        set("MaxArraySize", settings.max_array_size),
        shares(&settings.shares),
    ]
}

fn shares(shares: &Shares) -> String {
    mib("DefMemPerCPU", shares.default_memory_per_cpu)
        + &mib("DefMemPerNode", shares.default_memory_per_node)
        + &mib("DefMemPerGPU", shares.default_memory_per_gpu)
        + &set("DefCpuPerGPU", shares.default_cpus_per_gpu)
        + &mib("MaxMemPerCPU", shares.max_memory_per_cpu)
        + &mib("MaxMemPerNode", shares.max_memory_per_node)
}

fn nodes(group: &NodeGroup, port: u64) -> String {
    let last_port = port + group.node_count().unwrap() - 1;
    format!("NodeName={} NodeAddr=127.0.0.1 Port=[{port}-{last_port}]", group.hosts.as_ref().unwrap())
        + &set("Sockets", group.sockets)
        + &set("CoresPerSocket", group.cores_per_socket)
        + &set("ThreadsPerCore", group.threads_per_core)
        + &set("CoreSpecCount", group.reserved_cores)
        + &mib("RealMemory", group.memory)
        + &mib("MemSpecLimit", group.reserved_memory)
        + &mib("TmpDisk", group.tmp_disk)
        + &set("Weight", group.weight)
        + &list("Features", group.features.as_ref())
        + &list("Gres", Some(&group.gpus().map(Gres::to_string).collect()))
}

fn partition(cluster: &Cluster, partition: &Partition) -> String {
    let hosts: HostList = cluster.groups_in(&partition.name).filter_map(|(_, group)| group.hosts.as_ref()).collect();
    format!("PartitionName={} Nodes={hosts}", partition.name)
        + &set("Default", partition.default.filter(|default| *default).map(|_| "YES"))
        + &set("OverSubscribe", partition.exclusive.filter(|exclusive| *exclusive).map(|_| "EXCLUSIVE"))
        + &set("State", partition.state.map(|state| format!("{state:?}")))
        + &set("DefaultTime", partition.default_time.map(Duration::to_slurm))
        + &set("MaxTime", partition.max_time.map(Duration::to_slurm))
        + &set("MinNodes", partition.min_nodes)
        + &set("MaxNodes", partition.max_nodes)
        + &set("MaxCPUsPerNode", partition.max_cpus_per_node)
        + &set("QOS", partition.qos.as_ref())
        + &list("AllowAccounts", partition.allow_accounts.as_ref())
        + &list("DenyAccounts", Some(&partition.deny_accounts))
        + &list("AllowQos", partition.allow_qos.as_ref())
        + &list("DenyQos", Some(&partition.deny_qos))
        + &shares(&partition.shares)
}

fn limits(limits: &Limits, submit_key: &str) -> String {
    set("MaxWall", limits.max_time.map(Duration::to_slurm))
        + &set("MaxTRESPerJob", Some(&limits.per_job))
        + &set("MinTRESPerJob", Some(&limits.min_per_job))
        + &set("MaxTRESPerNode", Some(&limits.per_node))
        + &set("MaxTRESPerUser", Some(&limits.per_user))
        + &set("GrpTRES", Some(&limits.group))
        + &set("MaxTRESMinsPerJob", Some(&limits.minutes_per_job))
        + &set(submit_key, limits.max_submit)
}

fn accounting(cluster: &Cluster) -> Vec<String> {
    let reader = &cluster.readers[0];
    let qos = cluster.qos.iter().filter(|qos| qos.name != "normal").map(|qos| {
        format!(
            "add qos {}{}{}",
            qos.name,
            list("Flags", Some(&qos.flags)),
            limits(&qos.limits, "MaxSubmitJobsPerUser")
        )
    });
    let accounts = cluster.accounts.iter().map(|account| {
        format!("add account {}", account.name)
            + &set("Parent", account.parent.as_ref())
            + &limits(&account.limits, "MaxSubmitJobs")
    });
    let associations = reader.associations.iter().map(|own| {
        format!("add user {} Account={}", reader.name, own.account)
            + &set("DefaultAccount", reader.default_account.as_ref())
            + &list("QOS", own.qos.as_ref())
            + &set("DefaultQOS", own.default_qos.as_ref())
            + &limits(&own.limits, "MaxSubmitJobs")
    });
    qos.chain(accounts).chain(associations).collect()
}
