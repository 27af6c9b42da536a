//! The cluster that readers' browsers judge by: nothing hidden is named, yet a hidden limit that binds every job still does.

use rustc_hash::FxHashSet;

use super::{ClusterData, admission, publish};
use crate::schema::{ClusterFile, entries, items};

/// The QOS and accounts that apply to a job that does not name them, in lower case.
#[derive(Default)]
pub(super) struct Unasked {
    pub(super) qos: FxHashSet<String>,
    pub(super) accounts: FxHashSet<String>,
}

impl Unasked {
    fn of(file: &ClusterFile) -> Self {
        fn only(names: &Option<Vec<String>>) -> Option<&String> {
            if let [only] = items(names) { Some(only) } else { None }
        }
        let shown = || entries(&file.accounts).filter(|(_, account)| account.hidden != Some(true));
        let readers = || entries(&file.readers).map(|(_, reader)| reader);
        let defaults = readers().filter_map(|reader| match items(&reader.accounts) {
            [only] => only.account.as_ref(),
            _ => reader.default_account.as_ref(),
        });
        let account = |name: &str| file.accounts.as_ref()?.get(name);
        let mut accounts = FxHashSet::default();
        for name in shown().map(|(name, _)| name).chain(defaults) {
            let mut next = Some(name);
            while let Some(name) = next.filter(|name| accounts.insert(*name)) {
                next = account(name).and_then(|account| account.parent.as_ref());
            }
        }

        let of_accounts = accounts.iter().filter_map(|name| account(name)).map(|own| (&own.default_qos, &own.qos));
        let of_readers = readers().map(|own| (&own.default_qos, &own.qos));
        let associations = readers().flat_map(|reader| items(&reader.accounts)).map(|own| (&own.default_qos, &own.qos));
        let usual = of_accounts.chain(of_readers).chain(associations);
        let partitions = entries(&file.partitions).filter(|(_, partition)| partition.hidden != Some(true));
        let imposed = partitions.filter_map(|(_, partition)| partition.qos.as_ref());
        let qos = usual.filter_map(|(default, allowed)| default.as_ref().or(only(allowed))).chain(imposed);
        Self {
            qos: qos.map(|name| name.to_lowercase()).collect(),
            accounts: accounts.into_iter().map(|name| name.to_lowercase()).collect(),
        }
    }
}

pub(super) fn cluster(data: &ClusterData) -> slurm::Cluster {
    let unasked = Unasked::of(&data.facts);
    let file = publish::with_stand_ins(data, &unasked);
    let mut cluster = admission::cluster(&data.name, &file, data.visible_groups());
    let hidden = || data.slurm.partitions.iter().filter(|partition| partition.hidden);
    let hidden_names: FxHashSet<&String> = hidden().map(|partition| &partition.name).collect();
    for group in &mut cluster.nodes {
        group.partitions.retain(|name| !hidden_names.contains(name));
    }
    // Where a job that names no partition may go to a hidden one, the forms cannot know where it goes.
    let mut routes = data.slurm.site.routing.iter();
    let is_routed = routes.any(|route| route.partitions.iter().all(|name| hidden_names.contains(name)));
    if is_routed || hidden().any(|partition| partition.default == Some(true)) {
        cluster.partitions.iter_mut().for_each(|partition| partition.default = None);
        cluster.site.routing.clear();
    }

    seal_other_peoples_accounts(&mut cluster);
    if data.publishes_filter() {
        (cluster.site.filter, cluster.site.skips_filter) = (data.slurm.site.filter.clone(), false);
    }

    // The forms need neither the options of wrappers, nor the Unix groups of whoever was imported as a reader.
    cluster.site.wrappers.clear();
    let asked_for: FxHashSet<&String> = cluster.partitions.iter().flat_map(|own| items(&own.allow_groups)).collect();
    // A group that the published filter names is no secret.
    let code = || cluster.site.filter.iter().flat_map(|filter| &filter.files);
    for groups in cluster.readers.iter_mut().filter_map(|reader| reader.groups.as_mut()) {
        groups.retain(|group| asked_for.contains(group) || code().any(|file| file.text.contains(group)));
    }
    cluster
}

/// Accounts are often named after people. One that no reader, partition or rule speaks of is known only to those who type it.
fn seal_other_peoples_accounts(cluster: &mut slurm::Cluster) {
    let of_readers = cluster
        .readers
        .iter()
        .flat_map(|reader| reader.associations.iter().map(|own| &own.account).chain(&reader.default_account));
    let of_partitions =
        cluster.partitions.iter().flat_map(|own| items(&own.allow_accounts).iter().chain(&own.deny_accounts));
    let conditions =
        cluster.site.rules.iter().map(|rule| &rule.when).chain(cluster.site.routing.iter().map(|route| &route.when));
    let parents = cluster.accounts.iter().filter_map(|account| account.parent.as_ref());
    let spoken_of = of_readers.chain(of_partitions).chain(conditions.flat_map(|when| &when.accounts)).chain(parents);
    let spoken_of: FxHashSet<String> = spoken_of.map(|name| name.to_lowercase()).collect();
    cluster
        .accounts
        .iter_mut()
        .filter(|account| !spoken_of.contains(&account.name.to_lowercase()))
        .for_each(slurm::Account::seal);
    // Their order would tell how each name starts.
    cluster.accounts.sort_by(|a, b| a.name.cmp(&b.name));
}
