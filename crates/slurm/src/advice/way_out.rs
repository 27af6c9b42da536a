//! Another QOS, account or partition that would run a job as it stands.

use std::cell::LazyCell;

use crate::{
    FaultKind, Finding, Job, Mode, OptionName as Opt, Partition, Request, Wish, Word,
    admission::{Effort, Judge, Pick, Search, groups_by_partition},
    plan::limits,
    text::plural,
};

/// How many partitions are tried for a way out, so that a large cluster keeps a wrong example cheap.
const MOST_PARTITIONS: usize = 40;
/// How many partitions are offered. The first alone may be a poor choice, such as one for debugging.
const MOST_WAYS: usize = 3;

/// Whether the job would still run after the submit filter, with these options added.
pub(super) fn passes_filter(judge: Judge, request: &Request, options: &[String]) -> bool {
    if !judge.has_filter() {
        return true;
    }
    let words: Vec<Word> = options.iter().map(|option| option.as_str().into()).collect();
    let added = Request::from_words(request.command, &words, judge.cluster, Mode::default()).components;
    let mut request = request.clone();
    request.components.iter_mut().zip(added).for_each(|(component, added)| component.options.extend(added.options));
    let screened = judge.screen(&request, Effort::Search);
    // A job that the filter leaves as it is has been admitted already.
    let is_admitted = || screened.judge(judge, |_| {}).0.iter().all(|finding| !finding.is_error());
    screened.is_through() && screened.changes.is_empty() || is_admitted()
}

/// Another QOS or account, or else other partitions, that would run the job as it stands.
pub(super) fn way_out(search: Search, finding: &Finding, is_confirmed: &dyn Fn(&[String]) -> bool) -> Option<String> {
    let (cluster, component) = (search.cluster, search.shape.component);
    let named = component.text(Opt::Partition);
    let current = named.map_or(cluster.default_partition(), |name| cluster.partition(name));
    // A job that takes a whole node's GPUs needs them too.
    let needs_gpus = component.asks_for_gpus() || finding.kind == FaultKind::GpuLimit;
    let groups_of = LazyCell::new(|| groups_by_partition(cluster));
    let is_current = |name: &str| current.is_some_and(|current| current.name == name);
    let run = |partition: &Partition, account, qos| {
        let groups = (!is_current(&partition.name)).then(|| groups_of(&partition.name));
        let known = groups.as_ref().map(|groups| (partition.name.as_str(), groups)).or(search.known);
        let job = Search { account, qos, any_account: false, known, ..search }.job_in(partition)?;
        let is_hidden = job.account.as_ref().is_some_and(|name| cluster.hides_account(name))
            || job.qos.as_ref().is_some_and(|name| cluster.hides_qos(name));
        (!is_hidden).then_some(job)
    };
    let way_in = |partition: &Partition| {
        let job = run(partition, Pick::Open, Pick::Open)?;
        // The fewer changes the better.
        let (usual, faults) = search.identities(partition).next()?;
        let kept = [(search.account, search.qos), (search.account, Pick::Open), (Pick::Open, search.qos)];
        let is_same =
            faults.is_empty() && job.account.as_deref() == usual.account && job.qos.as_deref() == usual.qos_name;
        let plainer = || kept.into_iter().find_map(|(account, qos)| run(partition, account, qos));
        let job = if is_same { job } else { plainer().unwrap_or(job) };
        let changes = [
            (Opt::Partition, job.partition.as_deref().filter(|name| !is_current(name))),
            (
                Opt::Account,
                job.account.as_deref().filter(|name| Some(*name) != usual.account && search.account != Pick::Open),
            ),
            (Opt::Qos, job.qos.as_deref().filter(|name| Some(*name) != usual.qos_name)),
        ];
        let options: Vec<String> =
            changes.iter().filter_map(|(option, value)| Some(format!("--{option}={}", (*value)?))).collect();
        if options.is_empty() || !is_confirmed(&options) {
            return None;
        }
        let named_qos = job.qos.as_deref().filter(|name| Some(*name) != usual.qos_name);
        let caveat = cluster.terms(job.partition.as_deref().filter(|name| !is_current(name)), named_qos).caveat();
        // Behind a filter, finding the most takes far longer than the verdict.
        let allowed = (finding.kind == FaultKind::GpuLimit && cluster.site.filter.is_none()).then(|| {
            let gpu_type = search.shape.demands.first().and_then(|demand| demand.kind.clone());
            let Job { partition, account, qos, .. } = job;
            limits::most_gpus(cluster, search.reader, &Wish { partition, account, qos, gpu_type, ..Wish::default() })
        });
        let allowed = allowed.flatten().map(|gpus| format!("allows {} per job", plural(gpus, "GPU")));
        let notes = Vec::from_iter(allowed.as_deref().into_iter().chain(caveat)).join(" and ");
        Some(format!("use `{}`{}{notes}", options.join(" "), if notes.is_empty() { "" } else { ", which " }))
    };
    current.and_then(way_in).or_else(|| {
        let suited = cluster.partitions_for(needs_gpus).into_iter().filter(|(_, nodes)| *nodes > 0);
        let others = suited.map(|(other, _)| other).filter(|other| !is_current(&other.name));
        let ways: Vec<String> = others.take(MOST_PARTITIONS).filter_map(way_in).take(MOST_WAYS).collect();
        (!ways.is_empty()).then(|| ways.join("; or "))
    })
}
