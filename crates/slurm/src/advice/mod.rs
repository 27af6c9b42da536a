//! Completes findings for the person who reads them: whether they rest on a default, and what would run instead.

mod lower;
mod way_out;

use self::way_out::{passes_filter, way_out};
use crate::{
    Fact, FaultKind, Finding, OptionName as Opt, PartitionFact, Request, SettingFact, ShareFact,
    admission::{Judge, Search},
};

/// Advice is offered only for a `sound` request: one with no fault that would follow it everywhere.
///
/// Says whether the request is known to run once the options at fault are changed, and so to hide no other fault.
pub(crate) fn complete(search: Search, findings: &mut [Finding], sound: Option<(Judge, &Request)>) -> bool {
    let component = search.shape.component;
    for finding in findings.iter_mut() {
        finding.rests_on_default = finding.kind != FaultKind::SiteRule
            && (finding.spans.is_empty() || finding.grounds().iter().any(|fact| is_defaulted(search, fact)));
        if finding.spans.is_empty() {
            finding.spans.extend(component.get(Opt::Partition).map(|option| option.span.clone()));
        }
    }
    let Some((judge, request)) = sound else { return false };
    let is_cured = lower::advise(judge, request, component, findings);
    if let Some(finding) = findings.first_mut() {
        add_way_out(search, judge, request, finding);
    }
    is_cured
}

fn add_way_out(search: Search, judge: Judge, request: &Request, finding: &mut Finding) {
    // A wrong name already comes with the right ones.
    let is_name = |fact: &Fact| {
        matches!(fact, Fact::Partitions | Fact::QosList | Fact::Accounts | Fact::ReaderAccounts(_) | Fact::Version)
    };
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
