//! Checks against the cluster as a whole, which hold whatever the partition: names, arrays and licences.

use std::collections::BTreeSet;

use super::{shape::Shape, sharing};
use crate::{
    Array, Cluster, Fact, FaultKind, Finding, HostList, JobOption, License, NodeGroup, OptionName as Opt, SelectType,
    SettingFact, Verdict,
    near::closest,
    options::{GPU_OPTIONS, Resource},
    text::{listing, plural},
};

/// `is_queued` says that the job is left waiting before Slurm looks for nodes, and so before it misses a GPU type.
pub(super) fn check(cluster: &Cluster, shape: &Shape, is_queued: bool, findings: &mut Vec<Finding>) {
    findings.extend(check_array(cluster, shape));
    findings.extend(check_select_type(cluster, shape));
    findings.extend(sharing::conflict(cluster, shape));
    check_licenses(cluster, shape, findings);
    check_gres(cluster, shape, is_queued, findings);
    check_features(cluster, shape, findings);
}

/// Adds the likely name, or else the choices.
pub(super) fn suggest(finding: Finding, shape: &Shape, option: Opt, wrong: &str, mut known: Vec<&str>) -> Finding {
    known.sort_unstable();
    known.dedup();
    // `h100` is no slip for `a100`: where names hold model numbers, only their case and punctuation can be wrong.
    let letters = |name: &str| name.to_ascii_lowercase().replace(['-', '_', '.'], "");
    let is_slip = |meant: &&str| !wrong.contains(|c: char| c.is_ascii_digit()) || letters(meant) == letters(wrong);
    let Some(meant) = closest(wrong, known.iter().copied()).filter(is_slip) else {
        return if known.is_empty() { finding } else { finding.help(format!("choose from {}", listing(known, "or"))) };
    };
    let finding = finding.help(format!("did you mean `{meant}`?"));
    let written =
        shape.component.get(option).and_then(|option| Some((option.value_span.as_ref()?, option.value.as_ref()?)));
    match written.and_then(|(span, value)| Some(span.start + value.rfind(wrong)?)) {
        Some(start) => finding.fix(&(start..start + wrong.len()), meant, meant.eq_ignore_ascii_case(wrong)),
        None => finding,
    }
}

/// Whether the cluster's nodes are all listed, each with the fact that `has` looks for.
pub(super) fn knows_all(cluster: &Cluster, has: impl Fn(&NodeGroup) -> bool) -> bool {
    let listed: BTreeSet<&String> = cluster.nodes.iter().flat_map(|group| &group.partitions).collect();
    let lists_all = cluster.partitions.iter().all(|partition| partition.is_empty || listed.contains(&partition.name));
    lists_all && !cluster.nodes.is_empty() && cluster.nodes.iter().all(has)
}

/// The groups that a message may speak of: those that are not in hidden partitions alone.
fn public_groups(cluster: &Cluster) -> impl Iterator<Item = &NodeGroup> {
    let is_public = |name: &String| cluster.partition(name).is_none_or(|partition| !partition.hidden);
    cluster.nodes.iter().filter(move |group| group.partitions.is_empty() || group.partitions.iter().any(is_public))
}

fn check_array(cluster: &Cluster, shape: &Shape) -> Option<Finding> {
    let (array, settings) = (shape.array()?, &cluster.settings);
    let (message, fact) = match (settings.max_array_size, settings.max_array_tasks) {
        (Some(0), _) => ("this cluster does not allow job arrays".into(), SettingFact::MaxArraySize),
        (Some(size), _) if array.last() >= size => (
            format!("array index {} is above the highest allowed, {}", array.last(), size - 1),
            SettingFact::MaxArraySize,
        ),
        (_, Some(most)) if array.jobs() > most => {
            (format!("the array has {} jobs, but at most {most} are allowed", array.jobs()), SettingFact::MaxArrayTasks)
        }
        _ => return None,
    };
    let finding = Finding::rejected(FaultKind::JobLimit, message).citing([Fact::Setting(fact)]);
    Some(blame_array(finding, shape, |array| match fact {
        SettingFact::MaxArraySize => settings.max_array_size?.checked_sub(1),
        _ => array.index_of_job(settings.max_array_tasks?),
    }))
}

/// Points a finding at an array, and offers the part of it up to the `last` index that is allowed.
pub(super) fn blame_array(finding: Finding, shape: &Shape, last: impl Fn(&Array) -> Option<u64>) -> Finding {
    let finding = shape.component.blame(finding, &[Opt::Array]);
    let Some(shorter) = shape.array().and_then(|array| array.up_to(last(array)?)) else { return finding };
    let finding = finding.help(format!("ask for `--array={shorter}` or less"));
    match shape.component.get(Opt::Array).and_then(|option| option.value_span.as_ref()) {
        Some(span) => finding.fix(span, shorter, false),
        None => finding,
    }
}

fn check_select_type(cluster: &Cluster, shape: &Shape) -> Option<Finding> {
    cluster.settings.select_type.filter(|select| *select != SelectType::ConsTres)?;
    let names = [Opt::Gpus, Opt::GpusPerTask, Opt::GpusPerSocket, Opt::CpusPerGpu, Opt::MemPerGpu];
    let name = names.into_iter().find(|name| shape.component.get(*name).is_some())?;
    let finding = Finding::rejected(FaultKind::Gres, format!("this cluster's scheduler does not support `--{name}`"));
    let finding = finding.citing([Fact::Setting(SettingFact::SelectType)]).help("ask for GPUs with `--gres`");
    Some(shape.component.blame(finding, &[name]))
}

pub(super) fn find_license<'a>(licenses: &'a [License], asked: &str) -> Option<&'a License> {
    // A site may let jobs leave out a remote licence's server, and Slurm keeps such a name in lower case.
    let is_remote = |license: &&License| {
        let short = license.name.split_once('@').map(|(short, _)| short);
        short.is_some_and(|short| [short, &license.name].iter().any(|name| name.eq_ignore_ascii_case(asked)))
    };
    licenses.iter().find(|license| license.name == asked).or_else(|| licenses.iter().find(is_remote))
}

fn check_licenses(cluster: &Cluster, shape: &Shape, findings: &mut Vec<Finding>) {
    let Some(licenses) = &cluster.licenses else { return };
    for asked in shape.resources(Opt::Licenses) {
        let finding = match find_license(licenses, &asked.name) {
            None => {
                let finding = Finding::rejected(FaultKind::License, format!("there is no licence `{}`", asked.name));
                let known = licenses.iter().map(|license| license.name.as_str()).collect();
                suggest(finding.citing([Fact::Licenses]), shape, Opt::Licenses, &asked.name, known)
            }
            Some(license) => {
                let Some((want, have)) = asked.count.zip(license.count).filter(|(want, have)| want > have) else {
                    continue;
                };
                let message =
                    format!("the job asks for {} of `{}`, and there are {have}", plural(want, "licence"), asked.name);
                Finding::rejected(FaultKind::License, message).citing([Fact::License(license.name.clone())])
            }
        };
        findings.push(shape.component.blame(finding, &[Opt::Licenses]));
    }
}

fn check_gres(cluster: &Cluster, shape: &Shape, is_queued: bool, findings: &mut Vec<Finding>) {
    for &option in GPU_OPTIONS {
        let is_asked = |item: &&Resource| item.count != Some(0) && (option, &*item.name) != (Opt::TresPerTask, "cpu");
        for item in shape.resources(option).iter().filter(is_asked) {
            let has_type = || cluster.nodes.iter().flat_map(NodeGroup::gpus).any(|gres| gres.kind == item.kind);
            let finding = if let Some(names) = &cluster.settings.gres_types
                && !names.contains(&item.name)
            {
                let finding =
                    Finding::rejected(FaultKind::Gres, format!("there is no generic resource `{}`", item.name));
                let finding = finding.citing([Fact::Setting(SettingFact::GresTypes)]);
                suggest(finding, shape, option, &item.name, names.iter().map(String::as_str).collect())
            } else if let ("gpu", Some(kind)) = (&*item.name, &item.kind)
                && !has_type()
                && knows_all(cluster, |group| group.gres.is_some())
            {
                let known = public_groups(cluster).flat_map(NodeGroup::gpus).filter_map(|gres| gres.kind.as_deref());
                let finding = Finding::rejected(FaultKind::Gres, format!("no node has GPUs of type `{kind}`"))
                    .giving(if is_queued { Verdict::NeverRuns } else { Verdict::Rejected });
                suggest(finding.citing([Fact::NodeList]), shape, option, kind, known.collect())
            } else {
                continue;
            };
            findings.push(shape.component.blame(finding, &[option]));
        }
    }
}

fn check_features(cluster: &Cluster, shape: &Shape, findings: &mut Vec<Finding>) {
    fn features(group: &NodeGroup) -> impl Iterator<Item = &str> {
        group.features.iter().flatten().map(String::as_str)
    }
    for option in [Opt::Constraint, Opt::Prefer] {
        let Some(names) = shape.features(option).map(|constraint| constraint.names()) else { continue };
        let missing: BTreeSet<&str> =
            names.filter(|name| !cluster.nodes.iter().flat_map(features).any(|feature| feature == *name)).collect();
        if missing.is_empty() || !knows_all(cluster, |group| group.features.is_some()) {
            continue;
        }
        for name in missing {
            let finding = Finding::rejected(FaultKind::Constraint, format!("no node has the feature `{name}`"));
            let finding = finding.citing([Fact::NodeList]);
            let finding = match gpu_type_called(cluster, name) {
                Some(kind) => suggest_gres(finding, shape, option, kind),
                None => suggest(finding, shape, option, name, public_groups(cluster).flat_map(features).collect()),
            };
            findings.push(shape.component.blame(finding, &[option]));
        }
    }
}

/// The type of GPU that has this name, in any letter case.
pub(crate) fn gpu_type_called<'a>(cluster: &'a Cluster, name: &str) -> Option<&'a str> {
    let mut kinds = public_groups(cluster).flat_map(NodeGroup::gpus).filter_map(|gres| gres.kind.as_deref());
    kinds.find(|kind| kind.eq_ignore_ascii_case(name))
}

/// Other centres choose a GPU by a feature, where this one has a GRES type.
fn suggest_gres(finding: Finding, shape: &Shape, wrong: Opt, kind: &str) -> Finding {
    let mut given = GPU_OPTIONS.iter().filter(|name| **name != Opt::TresPerTask);
    let counted = given.find_map(|name| Some((*name, shape.resources(*name).iter().find(|item| item.name == "gpu")?)));
    let typed = match counted.map(|(name, item)| (name, item.count.unwrap_or(1))) {
        Some((Opt::Gres, count)) => format!("--gres=gpu:{kind}:{count}"),
        Some((name, count)) => format!("--{name}={kind}:{count}"),
        None => format!("--gres=gpu:{kind}:1"),
    };
    let finding =
        finding.help(format!("`{kind}` is a type of GPU here: ask for it with `{typed}`, and not with `--{wrong}`"));
    let is_alone = |option: &&JobOption| option.value.as_ref().is_some_and(|text| text.eq_ignore_ascii_case(kind));
    match shape.component.get(wrong).filter(is_alone).filter(|_| counted.is_none()) {
        Some(option) => finding.fix(&option.span, typed, false),
        None => finding,
    }
}

/// Gives the first option whose hosts may or may not exist, because the cluster does not name all its nodes.
pub(super) fn check_hosts(cluster: &Cluster, shape: &Shape, findings: &mut Vec<Finding>) -> Option<Opt> {
    let mut unconfirmed = None;
    let lists = [(Opt::Nodelist, shape.required.as_ref().or(shape.pool)), (Opt::Exclude, shape.hosts(Opt::Exclude))];
    for (option, hosts) in lists {
        let Some(hosts) = hosts else { continue };
        let all: HostList = cluster.nodes.iter().filter_map(|group| group.hosts.as_ref()).collect();
        let unknown = hosts.difference(&all);
        if unknown.is_empty() {
            continue;
        } else if !knows_all(cluster, |group| group.hosts.is_some()) {
            unconfirmed.get_or_insert(option);
        } else {
            let finding = Finding::rejected(FaultKind::NodeList, format!("there is no node `{unknown}`"))
                .citing([Fact::NodeList]);
            findings.push(shape.component.blame(finding.help("check the name and its leading zeros"), &[option]));
        }
    }
    let both = lists[0].1.zip(lists[1].1).map(|(required, excluded)| required.intersection(excluded));
    if let Some(both) = both.filter(|both| !both.is_empty() && shape.pool.is_none()) {
        let finding = Finding::rejected(FaultKind::Conflict, format!("`{both}` is both required and excluded"));
        findings.push(shape.component.blame(finding, &[Opt::Exclude, Opt::Nodelist]));
    }
    unconfirmed
}
