//! Writes a plan's options out in the usual order, and has admission judge exactly those.

use super::{
    Plan,
    probe::{Probe, Setting, has, option},
    size::Demands,
};
use crate::{Finding, HostList, OptionName as Opt, UNKNOWN, admission::ANY_TEXT};

const ORDER: &[Opt] = &[
    Opt::Partition,
    Opt::Account,
    Opt::Qos,
    Opt::Constraint,
    Opt::Exclude,
    Opt::Nodes,
    Opt::Ntasks,
    Opt::NtasksPerNode,
    Opt::Gres,
    Opt::Gpus,
    Opt::GpusPerNode,
    Opt::CpusPerTask,
    Opt::Mem,
    Opt::MemPerGpu,
    Opt::Exclusive,
    Opt::Time,
];

/// Where Slurm would pick nodes on which the job cannot start, the plan excludes all but those on which it can.
pub(super) fn finish(probe: &Probe, settings: Vec<Setting>) -> Result<Plan, Vec<Finding>> {
    write_out(probe, settings.clone()).or_else(|faults| {
        let job = probe.ask(&settings)?;
        let unused = job.groups.iter().filter(|group| job.shares.iter().all(|share| share.group != Some(**group)));
        let unused: HostList = unused.filter_map(|group| probe.cluster.nodes[*group].hosts.as_ref()).collect();
        let steered = (!unused.is_empty()).then(|| [settings, vec![(Opt::Exclude, unused.to_string())]].concat());
        steered.and_then(|settings| write_out(probe, settings).ok()).ok_or(faults)
    })
}

fn write_out(probe: &Probe, mut settings: Vec<Setting>) -> Result<Plan, Vec<Finding>> {
    let (wish, job, given) = (probe.wish, probe.ask(&settings)?, probe.given());
    let Demands { mut required, forbidden, .. } = Demands::of(probe, &settings);
    let needs = probe.filter_needs(&settings);
    let is_required = |name| required.iter().any(|required| Opt::parse(required) == Some(name));
    let default_account =
        Probe { account: None, ..probe.clone() }.inspect(&[], |trial| trial.identity.account.map(String::from));
    let default_qos = probe.inspect(&[], |trial| trial.identity.default_qos().map(String::from));
    let writes_account = probe.account.as_ref().is_some_and(|name| {
        !probe.cluster.hides_account(name)
            && (is_required(Opt::Account) || Some(name) != default_account.flatten().as_ref())
    });
    let writes_qos = probe.qos.as_ref().is_some_and(|name| {
        !probe.cluster.hides_qos(name) && (is_required(Opt::Qos) || Some(name) != default_qos.flatten().as_ref())
    });
    let place = [
        (Opt::Partition, probe.partition.map(String::from)),
        (Opt::Account, if writes_account { &probe.account } else { &wish.account }.clone()),
        (Opt::Qos, if writes_qos { &probe.qos } else { &wish.qos }.clone()),
        (Opt::Constraint, wish.constraint.clone()),
        (Opt::Ntasks, (is_required(Opt::Ntasks) && !has(&settings, Opt::Ntasks)).then(|| job.tasks().to_string())),
        (Opt::Exclusive, (wish.exclusive || is_required(Opt::Exclusive)).then(String::new)),
    ];
    settings.extend(place.into_iter().filter_map(|(name, value)| Some((name, value?))));
    for (name, value) in needs {
        settings.retain(|(other, _)| *other != name);
        match value {
            Some(text) if text == ANY_TEXT => required.push(name.to_string()),
            value => settings.extend(value.map(|value| (name, value))),
        }
    }
    settings.retain(|(name, _)| given.get(*name).is_none() && !forbidden.contains(name));

    // What only the reader can supply is left blank.
    let partition = probe.partition.and_then(|name| probe.cluster.partition(name));
    let needs_account =
        probe.account.is_none() && partition.is_some_and(|partition| partition.allow_accounts.is_some());
    let mut all: Vec<(&str, Option<&str>)> =
        settings.iter().map(|(name, value)| (name.as_str(), Some(value.as_str()))).collect();
    for name in required.iter().map(String::as_str).chain(needs_account.then_some(Opt::Account.as_str())) {
        if Opt::parse(name) != Some(Opt::Gpus)
            && given.get_spelt(name).is_none()
            && all.iter().all(|(written, _)| *written != name)
        {
            all.push((name, None));
        }
    }
    all.sort_by_key(|(name, _)| ORDER.iter().position(|usual| usual.as_str() == *name).unwrap_or(usize::MAX));
    let options = |blank: &dyn Fn(&str) -> String| -> Vec<String> {
        let chosen = all.iter().map(|(name, value)| option(name, &value.map_or_else(|| blank(name), String::from)));
        chosen.chain(wish.options.iter().cloned()).collect()
    };
    let job = probe.judge(&probe.read(&options(&|_| UNKNOWN.into()), false))?;
    Ok(Plan { options: options(&|name| format!("<{name}>")), job })
}
