//! What a site publishes of one cluster. The build writes it, and the forms in the browser read it.

use serde::{Deserialize, Serialize};

use crate::{Association, Cluster, Reader, Size};

/// The whole file. A field that is left out takes its default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "Modules: Deserialize<'de> + Default"))]
pub struct Facts<Modules> {
    /// The cluster's name and its aliases.
    pub names: Vec<String>,
    /// The QOS that users must ask for.
    pub qos_approvals: Vec<(String, Approval)>,
    /// The cluster, with nothing hidden named.
    pub cluster: Cluster,
    /// Its kinds of GPU.
    pub gpus: Vec<Gpu>,
    /// For each of the cluster's node groups, its GPUs as indices into `gpus`.
    pub node_gpus: Vec<Vec<usize>>,
    /// Where a job can go.
    pub places: Vec<Place>,
    /// Its software modules, in a form that this crate does not know.
    pub modules: Modules,
    /// For each CUDA release of those, the GPUs that it does not work on: a node group and an index into `gpus`.
    pub cuda_misfits: Vec<(String, Vec<(usize, usize)>)>,
}

/// One kind of GPU.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gpu {
    /// Its name in the form and the URL.
    pub id: String,
    /// Its name for readers.
    pub label: String,
    /// Its GRES type, which other kinds may share.
    pub kind: Option<String>,
    /// The memory of each.
    pub memory: Option<Size>,
    /// Whether it is a MIG slice.
    pub is_slice: bool,
}

/// A partition, or the whole of a cluster whose partitions are unknown.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// The partition's name.
    pub partition: Option<String>,
    /// What it is for.
    pub description: Option<String>,
    /// How to get access, if users must ask for it.
    pub approval: Option<Approval>,
    /// Its node groups, as indices into the cluster's.
    pub groups: Vec<usize>,
    /// Its kinds of GPU.
    pub offers: Vec<Offer>,
}

/// How to ask for access.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Approval {
    /// What to do.
    pub note: String,
    /// Where to ask.
    pub url: Option<String>,
}

/// A kind of GPU in one place, and what tells it from the others of its GRES type there.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Offer {
    /// Its index in [`Facts::gpus`].
    pub gpu: usize,
    /// A value for `--constraint`.
    pub constraint: Option<String>,
    /// A value for `--exclude`.
    pub exclude: Option<String>,
}

impl<Modules> Facts<Modules> {
    /// The kind of user to judge as; `None` for any. They are made a member of `account`, since no guide knows the
    /// accounts of all its readers.
    pub fn reader(&self, name: &str, account: Option<&str>) -> Option<Reader> {
        let named = self.cluster.reader(name);
        let Some(account) = account else { return named.cloned() };
        let is_member =
            |reader: &&Reader| reader.associations.iter().any(|held| held.account.eq_ignore_ascii_case(account));
        let readers = &self.cluster.readers;
        let mut reader = named.or(readers.iter().find(is_member)).or(readers.first()).cloned().unwrap_or_default();
        if !is_member(&&reader) {
            let usual = reader.associations.iter().find(|held| Some(&held.account) == reader.default_account.as_ref());
            let Association { qos, default_qos, .. } =
                usual.or(reader.associations.first()).cloned().unwrap_or_default();
            reader.associations.push(Association {
                account: account.into(),
                qos,
                default_qos,
                ..Association::default()
            });
        }
        Some(reader)
    }
}
