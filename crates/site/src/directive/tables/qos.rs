//! `qos_table()`: a row for each quality of service.

use base::diagnostic::Diagnostic;
use base::source::Span;
use data::ClusterData;
use data::schema::{ClusterFile, Limits, Partition, Qos, entries, items, names_in};
use markdown::Cell;
use template::Call;

use super::filter::Filter;
use super::limits::{self, Limited, approval, preemption};
use super::{Offer, figures, names, table, words};
use crate::directive::{Block, Directive, Scope};

pub(crate) static QOS: Directive = Directive {
    name: "qos_table",
    parameters: &["cluster", "qos", "partition", "reader", "columns", "headings", "units"],
    run,
};

const USUAL: &[&str] = &[
    "qos",
    "description",
    "applies_to",
    "max_time",
    "per_job",
    "per_user",
    "per_account",
    "group",
    "preemptible",
    "approval",
];

struct Row<'a> {
    cluster: &'a ClusterData,
    file: &'a ClusterFile,
    name: &'a str,
    qos: &'a Qos,
}

impl Limited for Row<'_> {
    fn limits(&self) -> &Limits {
        &self.qos.limits
    }
}

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = scope.cluster_of(call)?;
    let file = cluster.published();
    let partitions = Filter::new(call, cluster)?.partitions;
    let readers = names(call, "reader", "reader", &names_in(&file.readers).collect())?;
    let all = names_in(&file.qos).collect();
    let chosen = names(call, "qos", "QOS", &all)?.unwrap_or_else(|| all.into_iter().collect());
    let rows =
        chosen.into_iter().filter_map(|name| Some(Row { cluster, file, name, qos: file.qos.as_ref()?.get(name)? }));
    let wanted = |row: &Row| {
        let matters_in =
            |name: &&str| row.partitions(|row, own| row.binds(own) || row.is_allowed(own)).any(|own| own == name);
        partitions.as_ref().is_none_or(|names| names.iter().any(matters_in))
            && readers.as_ref().is_none_or(|names| names.iter().any(|reader| row.is_open_to(reader)))
    };
    table(call, &offers(), USUAL, &rows.filter(wanted).collect::<Vec<_>>())
}

fn offers<'a>() -> Vec<Offer<Row<'a>>> {
    let mut offers: Vec<Offer<Row>> = vec![
        words("qos", "QOS", |row| Cell::codes([row.name])),
        words("description", "Use", |row| Cell::described(&row.qos.description, || row.place("description"))),
        words("applies_to", "Applies to all jobs in", |row| Cell::codes(row.partitions(Row::binds))),
        words("partitions", "Can be requested in", |row| Cell::codes(row.partitions(Row::is_allowed))),
        figures("priority", "Priority", |row| Cell::number(row.qos.priority)),
        figures("usage_factor", "Charge factor", |row| Cell::text(row.qos.usage_factor)),
        words("flags", "Flags", |row| Cell::codes(items(&row.qos.flags))),
        words("preemptible", "Preemptible", |row| preemption(&row.qos.preemption)),
        words("approval", "Needs approval", |row| {
            Cell::lines(approval(&row.qos.approval, "Yes", "No", || row.place("approval_note")))
        }),
    ];
    offers.extend(limits::offers());
    offers
}

impl Row<'_> {
    fn place(&self, key: &str) -> Option<Span> {
        self.cluster.span_at(&["qos", self.name, key])
    }

    fn is_among(&self, names: &[String]) -> bool {
        names.iter().any(|name| name.eq_ignore_ascii_case(self.name))
    }

    fn partitions(&self, test: impl Fn(&Self, &Partition) -> bool) -> impl Iterator<Item = &String> {
        entries(&self.file.partitions).filter(move |(_, partition)| test(self, partition)).map(|(name, _)| name)
    }

    /// Whether it is the partition's own QOS.
    fn binds(&self, partition: &Partition) -> bool {
        self.is_among(partition.qos.as_slice())
    }

    /// Whether a job in the partition may ask for it. One that holds a partition's limits is not there to be asked for.
    fn is_allowed(&self, partition: &Partition) -> bool {
        let is_for_asking = || {
            self.partitions(Self::binds).next().is_none()
                || entries(&self.file.readers).any(|(name, _)| self.is_open_to(name))
        };
        match &partition.allow_qos {
            Some(allowed) => self.is_among(allowed),
            None => !self.is_among(items(&partition.deny_qos)) && is_for_asking(),
        }
    }

    fn is_open_to(&self, reader: &str) -> bool {
        let Some(reader) = self.file.readers.as_ref().and_then(|readers| readers.get(reader)) else { return false };
        let of_account = |name: &Option<String>| self.file.accounts.as_ref()?.get(name.as_ref()?)?.qos.as_ref();
        let mut lists = items(&reader.accounts)
            .iter()
            .filter_map(|own| own.qos.as_ref().or(reader.qos.as_ref()).or(of_account(&own.account)));
        lists.any(|list| self.is_among(list)) || (reader.accounts.is_none() && self.is_among(items(&reader.qos)))
    }
}
