//! Completes findings for the person who reads them: whether they rest on a default, and the way out.

use std::cell::LazyCell;

use crate::{
    Fact, FaultKind, Finding, Job, Mode, OptionName as Opt, Partition, PartitionFact, Request, SettingFact, ShareFact,
    Wish, Word,
    admission::{Effort, Judge, Pick, Search, groups_by_partition},
    plan::limits,
    text::plural,
};

/// How many partitions are tried for a way out, so that a large cluster keeps a wrong example cheap.
const MOST_PARTITIONS: usize = 40;
/// How many partitions are offered. The first alone may be a poor choice, such as one for debugging.
const MOST_WAYS: usize = 3;

/// A way out is offered only for a `sound` request: one with no fault that would follow it everywhere.
pub(crate) fn complete(search: Search, findings: &mut [Finding], sound: Option<(Judge, &Request)>) {
    let component = search.shape.component;
    for finding in findings.iter_mut() {
        finding.rests_on_default = finding.kind != FaultKind::SiteRule
            && (finding.spans.is_empty() || finding.facts.iter().any(|fact| is_defaulted(search, fact)));
        if finding.spans.is_empty() {
            finding.spans.extend(component.get(Opt::Partition).map(|option| option.span.clone()));
        }
    }
    // A wrong name already comes with the right ones.
    let is_name = |fact: &Fact| {
        matches!(fact, Fact::Partitions | Fact::QosList | Fact::Accounts | Fact::ReaderAccounts(_) | Fact::Version)
    };
    let (Some(finding), Some((judge, request))) = (findings.first_mut(), sound) else { return };
    if search.shape.is_open(Opt::Partition) || finding.kind == FaultKind::SiteRule || finding.facts.iter().any(is_name)
    {
        return;
    }
    let Some(way_out) = way_out(search, finding, &|options| passes_filter(judge, request, options)) else { return };
    finding.help = Some(match finding.help.take() {
        Some(help) if !(help.contains("--qos") && way_out.starts_with("use `--qos")) => format!("{help}; or {way_out}"),
        _ => way_out,
    });
}

/// Whether a fact applies to the job only through something that the job left to a default.
fn is_defaulted(search: Search, fact: &Fact) -> bool {
    let lacks = |option| search.shape.component.get(option).is_none() && !search.shape.fragment;
    let is_default = |share: &ShareFact| !matches!(share, ShareFact::MaxMemoryPerCpu | ShareFact::MaxMemoryPerNode);
    let is_named = |qos: &str| {
        search
            .shape
            .component
            .text(Opt::Qos)
            .is_some_and(|list| list.split(',').any(|named| named.eq_ignore_ascii_case(qos)))
    };
    let is_imposed =
        |qos: &str| search.cluster.partitions.iter().any(|partition| partition.qos.as_deref() == Some(qos));
    match fact {
        Fact::Setting(SettingFact::Shares(share)) | Fact::Partition(_, PartitionFact::Shares(share))
            if is_default(share) =>
        {
            true
        }
        Fact::Partition(_, PartitionFact::AllowAccounts | PartitionFact::DenyAccounts) => {
            lacks(Opt::Account) || lacks(Opt::Partition)
        }
        Fact::Partition(_, PartitionFact::AllowQos | PartitionFact::DenyQos) => {
            lacks(Opt::Qos) || lacks(Opt::Partition)
        }
        Fact::Partition(..) | Fact::Nodes(..) => lacks(Opt::Partition),
        Fact::Qos(name, _) => !is_named(name) && if is_imposed(name) { lacks(Opt::Partition) } else { lacks(Opt::Qos) },
        Fact::Account(..) | Fact::Association(..) => lacks(Opt::Account),
        _ => false,
    }
}

/// Whether the job would still run after the submit filter, with these options added.
fn passes_filter(judge: Judge, request: &Request, options: &[String]) -> bool {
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
fn way_out(search: Search, finding: &Finding, is_confirmed: &dyn Fn(&[String]) -> bool) -> Option<String> {
    let (cluster, component) = (search.cluster, search.shape.component);
    let named = component.text(Opt::Partition);
    let current = named.map_or(cluster.default_partition(), |name| cluster.partition(name));
    // GPU nodes are no way out for a job that needs no GPU, nor others for one that takes a whole node's.
    let needs_gpus = component.asks_for_gpus() || finding.kind == FaultKind::GpuLimit;
    let groups_of = LazyCell::new(|| groups_by_partition(cluster));
    let suits =
        |name: &str| groups_of(name).iter().any(|(index, group)| index.is_some() && group.has_gpus() == needs_gpus);
    let is_current = |name: &str| current.is_some_and(|current| current.name == name);
    let others =
        cluster.partitions.iter().filter(|other| !other.hidden && !is_current(&other.name) && suits(&other.name));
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
        // Behind a filter, finding the most takes far longer than the verdict.
        let allowed = (finding.kind == FaultKind::GpuLimit && cluster.site.filter.is_none()).then(|| {
            let gpu_type = search.shape.demands.first().and_then(|demand| demand.kind.clone());
            let Job { partition, account, qos, .. } = job;
            limits::most_gpus(cluster, search.reader, &Wish { partition, account, qos, gpu_type, ..Wish::default() })
        });
        let allowed = allowed.flatten().map(|gpus| format!(", which allows {} per job", plural(gpus, "GPU")));
        Some(format!("use `{}`{}", options.join(" "), allowed.unwrap_or_default()))
    };
    current.and_then(way_in).or_else(|| {
        let ways: Vec<String> = others.take(MOST_PARTITIONS).filter_map(way_in).take(MOST_WAYS).collect();
        (!ways.is_empty()).then(|| ways.join("; or "))
    })
}
