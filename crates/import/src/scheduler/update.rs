//! One `import slurm`, from its input to the file's new facts.

use anyhow::{Result, bail};
use data::schema::{ClusterFile, entries, items};
use data::{ClusterData, Database};
use slurm::HostList;

use super::{Identity, Records, User, agreement, gaps};
use crate::file::removals::Evidence;
use crate::{Import, Input, Log};

/// Replaces the facts that the input covers. `user` names the typical reader.
pub fn import(input: &Input, user: Option<&str>, import: &mut Import, log: &mut Log) -> Result<()> {
    let records = Records::for_import(input, log)?;
    identify(&records, import, log)?;
    let user = match (user, input) {
        (Some(name), _) => Some(User::named(name)),
        (None, Input::Live(remote)) if import.is_first() => User::caller(remote),
        (None, _) => None,
    };
    let before = import.facts.clone();
    records.apply(&import.cluster, user.as_ref(), &mut import.facts, log)?;
    agreement::ensure_across_forms(&records, &import.cluster, &import.facts)?;
    let has_gap = gaps::note(&records, &import.facts, log);
    keep_hidden(&records, &before, import);
    note_submit_filter(import, log);

    if records.is_live && !has_gap {
        import.evidence = Evidence::Whole;
    } else if !import.is_first() && import.facts != before {
        let mut stated = before;
        records.as_stated().apply(&import.cluster, user.as_ref(), &mut stated, &mut Log::default())?;
        import.evidence = Evidence::Stated(Box::new(stated));
    }
    Ok(())
}

/// Refuses another cluster's records, and keeps Slurm's name for this one if it is not the book's.
fn identify(records: &Records, import: &mut Import, log: &mut Log) -> Result<()> {
    let (given, names) = (import.cluster.clone(), Vec::from_iter(records.cluster_names()));
    let imported = Identity::new(&given, &import.facts);
    // Its own name says more than its nodes, which may all have been replaced.
    if imported.is_named_by(records) {
        return Ok(());
    }
    if names.is_empty() {
        return imported.ensure_matches(records);
    }
    let database = Database::load(&import.files, &mut Vec::new());
    if database.clusters.get(&given).is_some_and(|cluster| Identity::of(cluster).is_named_by(records)) {
        return Ok(());
    }
    let is_named = |cluster: &&ClusterData| names.len() == 1 && Identity::of(cluster).is_named_by(records);
    if let Some(other) = database.clusters.values().find(is_named) {
        bail!("the input is that of the cluster `{}`, not of `{given}`; check --cluster", other.name);
    }
    if !import.is_first() {
        return imported.ensure_matches(records);
    }
    if let [own] = names.as_slice() {
        log.note(format!("Slurm calls this cluster `{own}`, and the book will call it `{given}`"));
        import.facts.scheduler_name = Some(own.clone());
    }
    Ok(())
}

/// A filter can hold users' names, so it is for an administrator to copy.
fn note_submit_filter(import: &Import, log: &mut Log) {
    let mut plugins = import.facts.settings.iter().flat_map(|settings| items(&settings.submit_plugins));
    let lacks_filter = || {
        let database = Database::load(&import.files, &mut Vec::new());
        let site = database.clusters.get(&import.cluster).and_then(|cluster| cluster.facts.site.as_ref());
        site.is_none_or(|site| site.submit_filter.is_none() && site.rules.is_none() && site.routing.is_none())
    };
    if plugins.any(|name| name.ends_with("lua")) && lacks_filter() {
        let name = &import.cluster;
        log.note(format!(
            "this cluster has a Lua submit filter, which is not copied since it can hold users' names. To check examples \
             against it, copy `job_submit.lua` and the files that it requires to `filters/{name}/`, and put \
             `site: {{submit_filter: filters/{name}/job_submit.lua}}` in data/clusters/{name}.yaml"
        ));
    }
}

/// Lists the nodes that no partition hides any longer, though nothing says that they have become public.
fn keep_hidden(records: &Records, before: &ClusterFile, import: &mut Import) {
    let unheld = in_no_partition(&import.facts);
    let newly_unheld = unheld.difference(&in_no_partition(before));
    let mut hidden = vec![before.hidden_nodes.clone().unwrap_or_default()];
    if !newly_unheld.is_empty() {
        // Without `--all`, the partitions that nodes name and the dump lacks are the hidden ones.
        hidden.extend(gaps::undescribed_partitions(records, &import.facts).into_values());
        let database = Database::load(&import.files, &mut Vec::new());
        let groups = database.clusters.get(&import.cluster).into_iter().flat_map(|cluster| &cluster.groups);
        // The file that cannot be read may be the one that hides them.
        let may_be_hidden =
            groups.filter(|group| group.hidden || (database.is_broken() && !group.partitions.is_empty()));
        hidden.extend(may_be_hidden.filter_map(|group| group.hosts.clone()));
    }
    let hidden = unheld.intersection(&hidden.iter().collect());
    import.facts.hidden_nodes = Some(hidden).filter(|hosts| !hosts.is_empty());
}

fn in_no_partition(file: &ClusterFile) -> HostList {
    let all: HostList = entries(&file.nodes).flat_map(|(_, group)| &group.hosts).collect();
    all.difference(&entries(&file.partitions).flat_map(|(_, partition)| &partition.nodes).collect())
}
