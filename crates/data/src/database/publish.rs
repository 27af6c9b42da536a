//! What the site may show: the cluster without hidden things, or any mention of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::stand_ins::Unasked;
use super::{ClusterData, Group};
use crate::schema::{ClusterFile, Condition, Limits, Named, entries, items};

/// The names of the hidden things of one kind, in lower case, each with the name that stands in for it, if any.
#[derive(Debug)]
pub(super) struct Hidden(FxHashMap<String, Option<String>>);

impl Hidden {
    /// Takes the hidden entries out of a collection.
    fn take<T>(collection: &mut Option<Named<T>>, hidden: fn(&T) -> Option<bool>) -> Self {
        Self::take_or_rename(collection, hidden, &FxHashSet::default())
    }

    /// The same, but those among `kept` stay under a name that tells nothing.
    fn take_or_rename<T>(
        collection: &mut Option<Named<T>>,
        hidden: fn(&T) -> Option<bool>,
        kept: &FxHashSet<String>,
    ) -> Self {
        let (mut names, mut renamed) = (FxHashMap::default(), 0);
        let Some(named) = collection else { return Self(names) };
        for (name, entry) in Vec::from_iter(named.extract_if(.., |_, entry| hidden(entry) == Some(true))) {
            let stand_in = kept.contains(&name.to_lowercase()).then(|| {
                renamed += 1;
                if renamed == 1 { "(unlisted)".to_owned() } else { format!("(unlisted-{renamed})") }
            });
            named.extend(stand_in.clone().map(|stand_in| (stand_in, entry)));
            names.insert(name.to_lowercase(), stand_in);
        }
        Self(names)
    }

    /// The GPU types that only hidden nodes have.
    pub(super) fn gpu_types(groups: &[Group]) -> Self {
        let types = |hidden: bool| groups.iter().filter(move |group| group.hidden == hidden).flat_map(Group::gpu_types);
        let shown: FxHashSet<String> = types(false).map(str::to_lowercase).collect();
        Self(types(true).map(str::to_lowercase).filter(|kind| !shown.contains(kind)).map(|kind| (kind, None)).collect())
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(&name.to_lowercase())
    }

    /// Takes the limits on these types of GPU out.
    pub(super) fn strip(&self, limits: &mut Limits) {
        let Limits {
            per_job,
            min_per_job,
            per_node,
            per_user,
            per_account,
            group,
            minutes_per_job,
            group_running_minutes,
            ..
        } = limits;
        let all =
            [per_job, min_per_job, per_node, per_user, per_account, group, minutes_per_job, group_running_minutes];
        for types in all.into_iter().flatten().filter_map(|resources| resources.gpu_types.as_mut()) {
            types.retain(|kind, _| !self.has(kind));
        }
    }

    /// Gives a name its stand-in, and says whether it may stay.
    fn keep(&self, name: &mut String) -> bool {
        match self.0.get(&name.to_lowercase()) {
            Some(Some(stand_in)) => name.clone_from(stand_in),
            Some(None) => return false,
            None => {}
        }
        true
    }

    /// Forgets a name if it is hidden, and says whether it was not.
    fn one(&self, name: &mut Option<String>) -> bool {
        name.take_if(|name| !self.keep(name)).is_none()
    }

    /// Takes the hidden names out of a list, and says whether the list still means anything.
    fn all(&self, names: &mut Option<Vec<String>>) -> bool {
        let Some(names) = names.as_mut().filter(|names| !names.is_empty()) else { return true };
        names.retain_mut(|name| self.keep(name));
        !names.is_empty()
    }
}

fn each<T>(collection: &mut Option<Named<T>>) -> impl Iterator<Item = &mut T> {
    collection.iter_mut().flat_map(|named| named.values_mut())
}

pub(super) fn without_hidden(cluster: &ClusterData) -> ClusterFile {
    with_stand_ins(cluster, &Unasked::default())
}

/// The cluster without hidden things, except that the QOS and accounts among `kept` are only renamed.
pub(super) fn with_stand_ins(cluster: &ClusterData, kept: &Unasked) -> ClusterFile {
    let facts = &cluster.facts;
    let mut file = ClusterFile { nodes: None, hidden_nodes: None, node_facts: None, ..facts.clone() };
    hide_qos_of_hidden_partitions(&mut file);
    let gpu_types = &cluster.hidden_gpu_types;
    let partitions = Hidden::take(&mut file.partitions, |partition| partition.hidden);
    let qos = Hidden::take_or_rename(&mut file.qos, |qos| qos.hidden, &kept.qos);
    let accounts = Hidden::take_or_rename(&mut file.accounts, |account| account.hidden, &kept.accounts);
    file.modules =
        facts.modules.as_ref().map(|modules| super::modules::published(modules, cluster.installed_modules().list));
    for partition in each(&mut file.partitions) {
        gpu_types.strip(&mut partition.limits);
        if let Some(weights) = partition.billing.as_mut().and_then(|billing| billing.gpu_types.as_mut()) {
            weights.retain(|kind, _| !gpu_types.has(kind));
        }
        if let Some(rates) = partition.rates.as_mut().and_then(|rates| rates.gpu_types.as_mut()) {
            rates.retain(|kind, _| !gpu_types.has(kind));
        }
        qos.one(&mut partition.qos);
        qos.all(&mut partition.allow_qos);
        qos.all(&mut partition.deny_qos);
        accounts.all(&mut partition.allow_accounts);
        accounts.all(&mut partition.deny_accounts);
    }
    each(&mut file.qos).for_each(|own| gpu_types.strip(&mut own.limits));
    for account in each(&mut file.accounts) {
        gpu_types.strip(&mut account.limits);
        accounts.one(&mut account.parent);
        qos.all(&mut account.qos);
        qos.one(&mut account.default_qos);
    }
    for reader in each(&mut file.readers) {
        accounts.one(&mut reader.default_account);
        qos.all(&mut reader.qos);
        qos.one(&mut reader.default_qos);
        if let Some(associations) = &mut reader.accounts {
            associations.retain_mut(|own| {
                gpu_types.strip(&mut own.limits);
                qos.all(&mut own.qos);
                qos.one(&mut own.default_qos);
                accounts.one(&mut own.account) && partitions.one(&mut own.partition)
            });
        }
    }
    let applies = |when: &mut Option<Condition>| {
        when.as_mut().is_none_or(|when| {
            partitions.all(&mut when.partitions)
                && accounts.all(&mut when.accounts)
                && qos.all(&mut when.qos)
                && gpu_types.all(&mut when.gpu_types)
        })
    };
    if let Some(site) = &mut file.site {
        // Its answers can hold users' names.
        site.filter = None;
        if let Some(rules) = &mut site.rules {
            rules.retain_mut(|rule| applies(&mut rule.when));
        }
        if let Some(routes) = &mut site.routing {
            routes.retain_mut(|route| applies(&mut route.when) && partitions.all(&mut route.partitions));
        }
        if let Some(wrappers) = &mut site.wrappers {
            let is_hidden = |word: &str| [&partitions, &qos, &accounts, gpu_types].iter().any(|kind| kind.has(word));
            let names_hidden = |option: &String| option.split(['=', ' ', ',', ':']).any(is_hidden);
            wrappers.retain(|_, wrapper| !items(&wrapper.options).iter().any(names_hidden));
        }
    }
    if let Some(tracked) = file.settings.as_mut().and_then(|settings| settings.tracked_tres.as_mut()) {
        tracked.retain(|name| !name.strip_prefix("gres/gpu:").is_some_and(|kind| gpu_types.has(kind)));
    }
    if let Some(models) = &mut file.gpu_models {
        let used_on = |hidden: bool| -> FxHashSet<&String> {
            let groups = cluster.groups.iter().filter(|group| group.hidden == hidden);
            groups.flat_map(|group| &group.gpus).filter_map(|gpu| gpu.model_name.as_ref()).collect()
        };
        let (hidden, shown) = (used_on(true), used_on(false));
        models.retain(|name, _| shown.contains(name) || !hidden.contains(name));
    }
    file
}

/// A QOS that holds a hidden partition's limits, and that nobody can be seen to use, tells only of that partition.
fn hide_qos_of_hidden_partitions(file: &mut ClusterFile) {
    let partitions = |hidden: bool| {
        entries(&file.partitions).map(|(_, own)| own).filter(move |own| own.hidden.unwrap_or_default() == hidden)
    };
    let readers = || entries(&file.readers).map(|(_, reader)| reader);
    let lists = (partitions(false).map(|own| &own.allow_qos))
        .chain(entries(&file.accounts).filter(|(_, own)| own.hidden != Some(true)).map(|(_, own)| &own.qos))
        .chain(readers().map(|reader| &reader.qos))
        .chain(readers().flat_map(|reader| items(&reader.accounts)).map(|own| &own.qos));
    let in_use = lists.flat_map(items).chain(partitions(false).filter_map(|own| own.qos.as_ref()));
    let in_use: FxHashSet<String> = in_use.map(|name| name.to_lowercase()).collect();
    let imposed: FxHashSet<String> =
        partitions(true).filter_map(|own| Some(own.qos.as_ref()?.to_lowercase())).collect();
    for (name, qos) in file.qos.iter_mut().flat_map(|all| all.iter_mut()) {
        let name = name.to_lowercase();
        qos.hidden = qos.hidden.or((imposed.contains(&name) && !in_use.contains(&name)).then_some(true));
    }
}

/// An imported group is named after its first host. Where that one is hidden, the first that is shown takes its place.
pub(super) fn rename_groups(groups: &mut [Group]) {
    for parts in groups.chunk_by_mut(|a, b| a.name == b.name) {
        let first_host = |group: &Group| group.hosts.as_ref()?.iter().next();
        let new_name = || {
            let name = parts[0].name.as_ref()?;
            let mut hidden_hosts = parts.iter().filter(|part| part.hidden).filter_map(first_host);
            let stem = hidden_hosts.find_map(|host| name.strip_suffix(&host).filter(|stem| stem.ends_with('-')))?;
            Some(format!("{stem}{}", parts.iter().filter(|part| !part.hidden).find_map(first_host)?))
        };
        if let Some(name) = new_name() {
            parts.iter_mut().for_each(|part| part.name = Some(name.clone()));
        }
    }
}
