//! The facts of a file system.

use data::ClusterData;
use data::schema::{Filesystem, Retention};

use super::{Gatherer, Known, Value};
use crate::fact::attribute::{Attribute, Measure, Per, Role};

pub(super) fn of_filesystem(cluster: &ClusterData, name: &str, own: &Filesystem) -> Vec<Known> {
    let mut all = Gatherer::new(cluster, format!("`{name}`"), ["filesystems", name]);
    let (limit, amount) =
        (|measure| Attribute(Role::Maximum, measure, Per::All), |measure| Attribute(Role::Amount, measure, Per::All));
    all.add(limit(Measure::Space), own.quota, &["quota"]);
    all.add(limit(Measure::Files), own.max_files, &["max_files"]);
    all.add(amount(Measure::Space), own.capacity.map(Value::capacity), &["capacity"]);
    all.add(amount(Measure::PurgeAge), own.purge_after.and_then(Retention::age), &["purge_after"]);
    let backup =
        own.backup.map(|is_kept| Value::new(Some(is_kept.into()), if is_kept { "backed up" } else { "not backed up" }));
    if let Some(fact) = all.add(amount(Measure::Backup), backup, &["backup"]) {
        fact.path = None;
    }
    all.facts
}
