//! `limits()`: what one job may really ask for in a partition, and what sets each limit.

use base::diagnostic::Diagnostic;
use markdown::{Cell, Column, Part, Table};
use slurm::{Allowance, Bound, Fact, Sharers, Totals, Wish};
use template::Call;

use super::{Block, Directive, Scope, request};

pub(super) static LIMITS: Directive = Directive {
    name: "limits",
    parameters: &["cluster", "reader", "partition", "account", "qos", "gpu", "constraint"],
    run,
};

/// A limit's name, its value, and the fact that sets it.
type Row = (String, String, Option<Fact>);

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let wish = request::wish(call)?;
    let (cluster, (all, by_type)) = request::ask(call, scope, &wish, |cluster, reader, wish| {
        let all = slurm::limits(cluster, reader, wish)?;
        let of_type = |kind: &String| {
            let wish = Wish { gpu_type: Some(kind.clone()), ..wish.clone() };
            Some((kind.clone(), slurm::limits(cluster, reader, &wish).ok()?))
        };
        let by_type = if wish.gpu_type.is_none() { all.gpu_types.iter().filter_map(of_type).collect() } else { vec![] };
        Ok((all, by_type))
    })?;
    let cells = |(label, value, fact): Row| {
        vec![Cell::text([label]), Cell::text([value]), Cell::lines(fact.map(|fact| source(&fact, &cluster.slurm)))]
    };
    let columns = [("limit", "Limit"), ("value", "Value"), ("source", "Set by")];
    let columns = columns.map(|(key, label)| Column { key, label: label.to_owned(), numeric: false });
    Ok(Block::Table(Table { columns: columns.into(), rows: rows(&all, &by_type).into_iter().map(cells).collect() }))
}

fn rows(all: &Allowance, by_type: &[(String, Allowance)]) -> Vec<Row> {
    fn row(label: impl Into<String>, bound: Option<&Bound<impl ToString>>) -> Option<Row> {
        bound.map(|Bound { value, fact }| (label.into(), value.to_string(), fact.clone()))
    }
    fn totals<'a>(what: &'a str, totals: &'a Totals) -> impl Iterator<Item = Row> + 'a {
        totals.iter().filter_map(move |(sharers, bound)| row(format!("{what} {}", among(*sharers)), Some(bound)))
    }
    let is_rule = |bound: &&Bound<u64>| !bound.fact.as_ref().is_some_and(is_hardware);
    // A figure that only follows from the one before it would bury those that matter.
    let is_news = |bound: &&Bound<u64>, before: &Option<Bound<u64>>| {
        !is_rule(bound) || before.as_ref().is_none_or(|before| before.fact != bound.fact)
    };
    let has_gpus = all.gpus.as_ref().is_none_or(|gpus| gpus.value > 0);
    let mut rows = Vec::from_iter(row("Time limit", all.time.as_ref()));
    rows.extend(all.default_time.map(|time| ("Default time".to_owned(), time.to_string(), None)));
    if has_gpus {
        rows.extend(row("GPUs per job", all.gpus.as_ref()));
        rows.extend(row("GPUs per node", all.gpus_per_node.as_ref().filter(|own| is_news(own, &all.gpus))));
        rows.extend(row("Fewest GPUs per job", all.min_gpus.as_ref()));
        rows.extend(totals("GPUs", &all.total_gpus));
        for (kind, own) in by_type {
            let per_node = own.gpus_per_node.as_ref().filter(|bound| is_news(bound, &own.gpus));
            let of_job =
                [("per job", own.gpus.as_ref(), all.gpus.as_ref()), ("per node", per_node, all.gpus_per_node.as_ref())];
            let shared = own
                .total_gpus
                .iter()
                .map(|(sharers, bound)| (among(*sharers), Some(bound), all.total_gpus.get(sharers)));
            for (scope, bound, of_all) in of_job.into_iter().chain(shared) {
                let is_lower = |bound: &&Bound<u64>| of_all.is_none_or(|of_all| bound.value < of_all.value);
                rows.extend(row(format!("{kind} GPUs {scope}"), bound.filter(is_lower)));
            }
        }
    }
    let cpus = all.cpus.as_ref().filter(|own| is_news(own, &all.gpus) && (is_rule(own) || !has_gpus));
    rows.extend(row("Nodes per job", all.nodes.as_ref().filter(|own| is_news(own, &all.gpus))));
    rows.extend(row("CPUs per job", cpus));
    rows.extend(row("CPUs per node", all.cpus_per_node.as_ref()));
    rows.extend(row("Memory per node", all.memory_per_node.as_ref()));
    rows.extend(totals("Running jobs", &all.running_jobs));
    rows.extend(totals("Submitted jobs", &all.submitted_jobs));
    let charge = format!("Charge per hour with one {}", if has_gpus { "GPU" } else { "CPU" });
    rows.extend(
        all.hourly_charge.map(|units| (charge, format!("{} billing units", (units * 100.0).round() / 100.0), None)),
    );
    rows
}

fn among(sharers: Sharers) -> &'static str {
    match sharers {
        Sharers::User => "per user",
        Sharers::Account => "per account",
        Sharers::Everyone => "for all users together",
    }
}

fn is_hardware(fact: &Fact) -> bool {
    matches!(fact, Fact::Nodes(..) | Fact::Partition(_, slurm::PartitionFact::Nodes))
}

/// What a fact belongs to, in readers' words. Accounts are not named, nor is anything hidden.
fn source(fact: &Fact, cluster: &slurm::Cluster) -> Vec<Part> {
    let is_imposed = |qos: &String| cluster.partitions.iter().any(|partition| partition.qos.as_ref() == Some(qos));
    let words = match fact {
        Fact::Qos(name, _) if cluster.find_qos(name).is_some_and(|qos| !qos.hidden) => {
            return vec![Part::text(if is_imposed(name) { "The partition's QOS " } else { "QOS " }), Part::code(name)];
        }
        Fact::Qos(name, _) if !is_imposed(name) => "Your QOS",
        _ if is_hardware(fact) => "The nodes",
        Fact::Partition(..) | Fact::Qos(..) => "The partition",
        Fact::Account(..) | Fact::Association(..) | Fact::Reader(..) => "Your account",
        Fact::SiteRule(..) | Fact::Filter(_) => "A site rule",
        _ => "The scheduler's settings",
    };
    vec![Part::text(words)]
}
