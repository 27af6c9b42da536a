//! The list of resources after `#PBS -l`.
//!
//! `sbatch` does not split the list. It looks for a name that it knows at each character, and each name has its own
//! idea of where its value ends, so Torque's commas and PBS Pro's colons do not always mix.

use std::ops::Range;

use self::Meaning::*;
use super::{Translation, UNKNOWN, Word, part};
use crate::{FaultKind, Finding, OptionName as Opt, text::digits};

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// The value is this option's.
    Plain(Opt),
    /// The same, for a part of a PBS Pro chunk, which a colon ends.
    Chunk(Opt),
    /// The same, without the `b` of `gb`.
    Bytes(Opt),
    Nodes,
    Feature,
    HasGpu,
    Gpus,
    Nothing,
}

const RESOURCES: &[(&str, Meaning)] = &[
    ("accelerator=", HasGpu),
    ("arch=", Nothing),
    ("cput=", Plain(Opt::Time)),
    ("file=", Bytes(Opt::Tmp)),
    ("host=", Nothing),
    ("mem=", Bytes(Opt::Mem)),
    ("mpiprocs=", Chunk(Opt::NtasksPerNode)),
    ("naccelerators=", Gpus),
    ("ncpus=", Chunk(Opt::Mincpus)),
    ("nice=", Plain(Opt::Nice)),
    ("nodes=", Nodes),
    ("opsys=", Nothing),
    ("other=", Nothing),
    ("pcput=", Plain(Opt::Time)),
    ("pmem=", Nothing),
    ("proc=", Feature),
    ("pvmem=", Nothing),
    ("select=", Chunk(Opt::Nodes)),
    ("software=", Nothing),
    ("vmem=", Nothing),
    ("walltime=", Plain(Opt::Time)),
];

/// The options that do the work of resources which `sbatch` passes over.
const COUNTERPARTS: &[(&str, Opt)] = &[
    ("feature", Opt::Constraint),
    ("gpus", Opt::GpusPerNode),
    ("host", Opt::Nodelist),
    ("ngpus", Opt::GpusPerNode),
    ("ompthreads", Opt::CpusPerTask),
    ("pmem", Opt::MemPerCpu),
    ("procs", Opt::Ntasks),
    ("qos", Opt::Qos),
    ("walltime", Opt::Time),
];

/// The resource that a text starts with. Only PBS Pro's may be in any case.
fn resource_at(text: &[u8]) -> Option<(usize, Meaning)> {
    let fits = |(name, meaning): &&(&str, Meaning)| match meaning {
        Chunk(_) | HasGpu | Gpus => {
            text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
        }
        _ => text.starts_with(name.as_bytes()),
    };
    RESOURCES.iter().find(fits).map(|(name, meaning)| (name.len(), *meaning))
}

pub(super) fn translate(list: &Word, into: &mut Translation) {
    let (text, first) = (list.text.as_str(), into.options.len());
    let end_at = |start: usize, stop: char| text[start..].find(stop).map_or(text.len(), |length| start + length);
    let (mut at, mut unread, mut gpus) = (0, 0, None);
    while at < text.len() {
        let Some((length, meaning)) = resource_at(&text.as_bytes()[at..]) else {
            at += 1;
            continue;
        };
        let start = at + length;
        let end = match meaning {
            Chunk(_) => end_at(start, ':'),
            HasGpu => start,
            _ => end_at(start, ','),
        };
        let (value, span) = (part(list, start..end), part(list, at..end).span);
        match meaning {
            Plain(name) | Chunk(name) => into.give(name, &value.text, &value, &span),
            Bytes(name) => into.give(name, value.text.strip_suffix(['b', 'B']).unwrap_or(&value.text), &value, &span),
            Feature => into.give(Opt::Constraint, &value.text, &value, &span),
            Nodes => translate_nodes(&value, into),
            HasGpu if text.get(start..start + 4).is_some_and(|word| word.eq_ignore_ascii_case("true")) => {
                gpus.get_or_insert(Word { text: "1".into(), span: part(list, at..start + 4).span });
            }
            Gpus if digits(&value.text) > Some(0) || value.text.contains(UNKNOWN) => {
                gpus = Some(Word { span, ..value })
            }
            Gpus => {
                let message = format!("`naccelerators` cannot be `{}`: it takes a whole number from 1", value.text);
                into.report(Finding::rejected(FaultKind::InvalidValue, message).at(&span));
            }
            HasGpu | Nothing => {}
        }
        if meaning != Nothing {
            warn_of_unread(list, unread..at, into);
            unread = end;
        }
        // A feature takes the next resource with it.
        at = if meaning == Feature && end < text.len() { end_at(end + 1, ',') } else { end };
    }
    warn_of_unread(list, unread..text.len(), into);
    share_cpus(first, list, into);
    if let Some(count) = gpus {
        into.give(Opt::Gres, format!("gpu:{}", count.text), &count, &count.span);
    }
}

/// A chunk that counts its nodes, CPUs and tasks gives each task its share of the CPUs.
fn share_cpus(first: usize, list: &Word, into: &mut Translation) {
    let number = |name| digits(&into.options[first..].iter().rfind(|option| option.name == name)?.value.as_ref()?.text);
    if let (Some(cpus), Some(tasks @ 1..)) = (number(Opt::Mincpus), number(Opt::NtasksPerNode))
        && cpus > tasks
        && list.text.to_ascii_lowercase().contains("select=")
    {
        into.give(Opt::CpusPerTask, (cpus / tasks).to_string(), list, &list.span);
    }
}

/// Reads Torque's `2:ppn=4:gpus=1+node7`. Counts add up across the `+`, and a property is taken for a host.
fn translate_nodes(value: &Word, into: &mut Translation) {
    let (mut nodes, mut tasks, mut hosts) = (Vec::new(), Vec::new(), Vec::new());
    for range in pieces(&value.text, 0..value.text.len(), &['+', ':']) {
        let piece = part(value, range);
        if let Some(count) = piece.text.strip_prefix("gpus=") {
            let count = part(&piece, piece.text.len() - count.len()..piece.text.len());
            into.give(Opt::GpusPerNode, &count.text, &count, &piece.span);
        } else if piece.text.starts_with("ppn=") {
            tasks.push(piece);
        } else if piece.text.starts_with(|c: char| c.is_ascii_digit() || c == UNKNOWN) {
            nodes.push(piece);
        } else if piece.text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            hosts.push(piece);
        }
    }
    let count = |piece: &Word| {
        let number = piece.text.trim_start_matches("ppn=").split(|c: char| !c.is_ascii_digit()).next();
        (!piece.text.contains(UNKNOWN)).then(|| number.and_then(digits).unwrap_or(0))
    };
    let sum = |pieces: &[Word]| pieces.iter().try_fold(0u64, |sum, piece| Some(sum.saturating_add(count(piece)?)));
    let total = sum(&tasks).zip(sum(&nodes)).map(|(each, nodes)| each.saturating_mul(nodes.max(1)));
    let shown = |number: Option<u64>| (number != Some(0)).then(|| number.map_or(UNKNOWN.into(), |n| n.to_string()));
    let names = Vec::from_iter(hosts.iter().map(|host| host.text.as_str())).join(",");
    for (name, text, pieces) in [
        (Opt::Nodes, shown(sum(&nodes)), &nodes),
        (Opt::Ntasks, shown(total), &tasks),
        (Opt::Nodelist, Some(names), &hosts),
    ] {
        if let (Some(text), Some(first), Some(last)) = (text, pieces.first(), pieces.last()) {
            let span = first.span.start..last.span.end;
            into.give(name, text, &Word { text: String::new(), span: span.clone() }, &span);
        }
    }
}

/// The job goes ahead without a resource that `sbatch` does not know, even if that is its GPUs.
fn warn_of_unread(list: &Word, range: Range<usize>, into: &mut Translation) {
    for piece in pieces(&list.text, range, &[',', ':']).map(|range| part(list, range)) {
        let Some((name, _)) = piece.text.split_once('=') else {
            into.read.fragment |= piece.text.contains(UNKNOWN);
            continue;
        };
        let message = format!("sbatch reads this `#PBS` line, but ignores its `{name}`");
        let mut finding = Finding::warning(FaultKind::IgnoredDirective, message).at(&piece.span);
        let counterpart = COUNTERPARTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        finding.help = counterpart.map(|(_, option)| format!("ask for it with `#SBATCH --{option}`"));
        into.report(finding);
    }
}

/// Where the parts between separators lie, within a range of a text.
fn pieces<'a>(text: &'a str, range: Range<usize>, separators: &'a [char]) -> impl Iterator<Item = Range<usize>> + 'a {
    let mut start = range.start;
    text[range].split(separators).map(move |piece| {
        let range = start..start + piece.len();
        start = range.end + 1;
        range
    })
}
