//! Writes a plan's options out in the usual order, and has admission judge exactly those.

use super::{
    Plan,
    probe::{Probe, Setting, has, option},
    size::Demands,
};
use crate::{Finding, UNKNOWN};

const ORDER: &str = "partition account qos constraint nodes ntasks ntasks-per-node gres gpus gpus-per-node cpus-per-task \
                     mem mem-per-gpu exclusive time";

pub(super) fn finish(probe: &Probe, mut settings: Vec<Setting>) -> Result<Plan, Vec<Finding>> {
    let (wish, job, given) = (probe.wish, probe.ask(&settings)?, probe.given());
    let Demands { required, forbidden, .. } = Demands::of(probe, &settings);
    let is_required = |name: &str| required.iter().any(|required| required == name);
    let default_account =
        Probe { account: None, ..probe.clone() }.inspect(&[], |trial| trial.identity.account.map(String::from));
    let default_qos = probe.inspect(&[], |trial| trial.identity.default_qos().map(String::from));
    let writes_account = probe.account.as_ref().is_some_and(|own| {
        !probe.cluster.hides_account(own) && (is_required("account") || Some(own) != default_account.flatten().as_ref())
    });
    let writes_qos = probe.qos.as_ref().is_some_and(|own| {
        !probe.cluster.hides_qos(own) && (is_required("qos") || Some(own) != default_qos.flatten().as_ref())
    });
    let place = [
        ("partition", probe.partition.map(String::from)),
        ("account", if writes_account { &probe.account } else { &wish.account }.clone()),
        ("qos", if writes_qos { &probe.qos } else { &wish.qos }.clone()),
        ("constraint", wish.constraint.clone()),
        ("ntasks", (is_required("ntasks") && !has(&settings, "ntasks")).then(|| job.tasks().to_string())),
        ("exclusive", (wish.exclusive || is_required("exclusive")).then(String::new)),
    ];
    settings.extend(place.into_iter().filter_map(|(name, value)| Some((name, value?))));
    settings.retain(|(name, _)| given.get(name).is_none() && !forbidden.iter().any(|forbidden| forbidden == name));

    // What only the reader can supply is left blank.
    let partition = probe.partition.and_then(|name| probe.cluster.partition(name));
    let needs_account =
        probe.account.is_none() && partition.is_some_and(|partition| partition.allow_accounts.is_some());
    let mut all: Vec<(&str, Option<&str>)> =
        settings.iter().map(|(name, value)| (*name, Some(value.as_str()))).collect();
    for name in required.iter().map(String::as_str).chain(needs_account.then_some("account")) {
        if name != "gpus" && given.get(name).is_none() && all.iter().all(|(own, _)| *own != name) {
            all.push((name, None));
        }
    }
    all.sort_by_key(|(name, _)| ORDER.split(' ').position(|usual| usual == *name).unwrap_or(usize::MAX));
    let options = |blank: &dyn Fn(&str) -> String| -> Vec<String> {
        let own = all.iter().map(|(name, value)| option(name, &value.map_or_else(|| blank(name), String::from)));
        own.chain(wish.options.iter().cloned()).collect()
    };
    let job = probe.judge(&probe.read(&options(&|_| UNKNOWN.into()), false))?;
    Ok(Plan { options: options(&|name| format!("<{name}>")), job })
}
