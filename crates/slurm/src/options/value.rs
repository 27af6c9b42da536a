//! Reads the value of an option.

use super::{Array, Constraint, UNKNOWN, keywords};
use crate::{
    Command, Duration, HostList, OptionName as Opt, Size, Version,
    behaviour::Behaviour,
    gres::parse_count,
    option_table::{Spec, Syntax, Takes},
    text::digits,
};

/// A value that has been read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// A placeholder, or a value that has already been reported as invalid.
    Unknown,
    /// A flag, or text that is kept as written.
    Plain,
    /// `help`, which lists the choices.
    Help,
    /// A count, or a size in MiB.
    Number(u64),
    Time(Duration),
    Nodes(NodeRange),
    Hosts(HostList),
    Resources(Vec<Resource>),
    Features(Constraint),
    Array(Array),
    /// Sockets, cores and threads.
    Layout([Option<u64>; 3]),
}

/// What `--nodes` allows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct NodeRange {
    pub min: u64,
    pub max: Option<u64>,
    /// The only counts allowed, in order; empty when any in the range will do.
    pub sizes: Vec<u64>,
}

/// One item in a list of generic resources or licences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Resource {
    pub name: String,
    /// `None` also when the type is a placeholder.
    pub kind: Option<String>,
    /// `None` when the count is a placeholder.
    pub count: Option<u64>,
    /// Whether the type is a placeholder.
    pub open_kind: bool,
}

const GRES_FORM: &str = "it takes NAME[:TYPE]:COUNT, such as `gpu:2`";
/// The longest list that Slurm takes.
pub(super) const LONGEST: usize = 1024;
/// Slurm keeps counts in a signed 32-bit number.
const COUNT_LIMIT: u64 = i32::MAX as u64;

/// Reads a value, or says in a clause what form it should have.
pub(super) fn parse(spec: &Spec, text: &str, command: Command, stated: Option<Version>) -> Result<Value, String> {
    let version = stated.unwrap_or(Version::NEWEST);
    let lists_choices = spec.syntax == Syntax::Keyword || spec.syntax == Syntax::Gres || spec.name == Opt::Mpi;
    if lists_choices && (text == "help" || text == "list") && keywords::has_help(spec.name) {
        return Ok(Value::Help);
    }
    let unsigned = text.trim_start().strip_prefix('+').unwrap_or(text.trim_start());
    let number = || digits(unsigned).filter(|number| *number < COUNT_LIMIT);
    let is_list =
        matches!(spec.syntax, Syntax::Gres | Syntax::Gpus | Syntax::Tres | Syntax::Licenses | Syntax::Features);
    match spec.syntax {
        _ if text.len() > LONGEST && (is_list || spec.name == Opt::Partition) => {
            Err("it is over 1,024 characters".into())
        }
        _ if text.is_empty() && spec.takes == Takes::OptionalValue => Ok(Value::Plain),
        Syntax::Gres if text.eq_ignore_ascii_case("none") => Ok(Value::Resources(Vec::new())),
        Syntax::Gres if !version.has(Behaviour::SlashInGres) && text.split(',').any(str::is_empty) => {
            Err(GRES_FORM.into())
        }
        Syntax::Gres => resources(text, "", version).ok_or(GRES_FORM.into()),
        Syntax::Gpus
            if spec.name == Opt::GpusPerTask && version.has(Behaviour::SlashInGres) && !text.contains(UNKNOWN) =>
        {
            let items = if version.has(Behaviour::GpusPerTaskLists) { usize::MAX } else { 1 };
            Ok(Value::Resources(text.split(',').take(items).map(gpus_per_task).collect()))
        }
        Syntax::Gpus => resources(text, "gpu:", version).ok_or("it takes [TYPE:]COUNT, such as `2`".into()),
        _ if text.contains(UNKNOWN) => Ok(Value::Unknown),
        _ if text.is_empty() && matches!(spec.name, Opt::Partition | Opt::Nodelist) => Err("it takes a name".into()),
        Syntax::Text => Ok(Value::Plain),
        Syntax::Keyword => keywords::check(spec.name, text, command, stated).map(|()| Value::Plain),
        Syntax::Count => number().filter(|n| *n > 0).map(Value::Number).ok_or("it takes a whole number from 1".into()),
        Syntax::Number if spec.name == Opt::Segment && number() > Some(keywords::MOST_IN_16_BITS.unsigned_abs()) => {
            Err("it takes 0 to 65533".into())
        }
        Syntax::Number if text.is_empty() => Ok(Value::Number(0)),
        Syntax::Number => number().map(Value::Number).ok_or("it takes a whole number".into()),
        Syntax::Size => (Size::parse_slurm(unsigned).ok().and_then(Size::mib).map(Value::Number))
            .ok_or("it takes a whole number followed by K, M, G or T".into()),
        Syntax::Time => time(text).ok_or("it takes minutes, HH:MM:SS or D-HH:MM:SS".into()),
        Syntax::Nodes => node_range(unsigned, version).map(Value::Nodes),
        // With a slash it names a file of hosts.
        Syntax::Hosts if text.contains(['/', '{']) => Ok(Value::Unknown),
        Syntax::Hosts => (HostList::read(text).map(Value::Hosts))
            .map_err(|fault| format!("it takes hosts, such as `n[01-04],n07`, but {}", fault.why)),
        Syntax::Tres => per_task(text).ok_or("it takes a list such as `cpu=4,gres/gpu=1`".into()),
        Syntax::Licenses => licenses(text).ok_or("it takes a list such as `matlab:2,ansys`".into()),
        Syntax::Features => Constraint::parse(text, version).map(Value::Features).map_err(Into::into),
        Syntax::Array if text.is_empty() => Ok(Value::Plain),
        Syntax::Array => Array::parse(text).map(Value::Array).ok_or("it takes indices, such as `0-15:3,20%4`".into()),
        Syntax::Layout => layout(text).ok_or("it takes SOCKETS[:CORES[:THREADS]]".into()),
    }
}

/// A limit of zero means none, and seconds round up.
fn time(text: &str) -> Option<Value> {
    let days_only = text.strip_suffix('-').filter(|days| digits(days).is_some()).map(|days| format!("{days}-0"));
    let minutes = Duration::parse_slurm(days_only.as_deref().unwrap_or(text)).ok()?.minutes();
    Some(Value::Time(minutes.filter(|minutes| *minutes > 0).map_or(Duration::UNLIMITED, Duration::from_minutes)))
}

fn node_range(text: &str, version: Version) -> Result<NodeRange, String> {
    const FORM: &str = "it takes a count or a range, such as `2` or `2-4`";
    const LONGEST_LIST: u64 = 16_384;
    if text.contains([',', ':']) && version.has(Behaviour::NodeCountLists) {
        let counts = Array::parse(text).filter(|list| list.last() < LONGEST_LIST && !text.contains('%')).ok_or(FORM)?;
        let sizes: Vec<u64> = counts.indices().collect();
        return Ok(NodeRange { min: sizes[0], max: Some(counts.last()), sizes });
    }
    let count = |text: &str| {
        let has_unit = text.len() - text.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
        parse_count(text).filter(|count| *count < COUNT_LIMIT && has_unit <= 1).ok_or(FORM)
    };
    let (min, max) = match text.trim_end().split_once('-') {
        Some(("", max)) => (1, count(max)?),
        Some((min, max)) => (count(min)?, count(max)?),
        None => (count(text.trim_end())?, count(text.trim_end())?),
    };
    if max != 0 && max < min {
        return Err("the range runs backwards".into());
    }
    Ok(NodeRange { min, max: Some(max).filter(|max| *max > 0), sizes: Vec::new() })
}

/// Reads a list of `NAME[:TYPE][:COUNT]`, with `prefix` put before each item.
fn resources(text: &str, prefix: &str, version: Version) -> Option<Value> {
    let optional = if version.has(Behaviour::SlashInGres) { "gres/" } else { "gres:" };
    let items = text.split(',').filter(|item| !item.is_empty());
    let items =
        items.map(|item| resource(&format!("{prefix}{}", item.strip_prefix(optional).unwrap_or(item)), version));
    let list: Vec<Resource> = items.collect::<Option<_>>()?;
    Some(if list.iter().any(|item| item.name.contains(UNKNOWN)) { Value::Unknown } else { Value::Resources(list) })
}

fn resource(item: &str, version: Version) -> Option<Resource> {
    let is_open = |field: &str| field.contains(UNKNOWN);
    let count = |field: &str| if is_open(field) { Some(None) } else { parse_count(field).map(Some) };
    let item = match item.rsplit_once('=') {
        Some((rest, last)) if version.has(Behaviour::SlashInGres) => count(last).map(|_| format!("{rest}:{last}"))?,
        Some(_) => return None,
        None => item.into(),
    };
    let (name, kind, count) = match item.split(':').collect::<Vec<_>>()[..] {
        ref fields if fields.contains(&"") => return None,
        [name] => (name, None, Some(1)),
        [name, last] => match count(last) {
            Some(count) => (name, None, count),
            // A last field that starts with a digit must be a count in older releases.
            None if !version.has(Behaviour::SlashInGres) && last.starts_with(|c: char| c.is_ascii_digit()) => {
                return None;
            }
            None => (name, Some(last), Some(1)),
        },
        [name, kind, last] => (name, Some(kind), count(last)?),
        _ => return None,
    };
    let open_kind = kind.map_or(count.is_none(), is_open);
    let is_name = !name.starts_with(|c: char| c.is_ascii_digit()) && !name.contains('/');
    is_name.then(|| Resource { name: name.into(), kind: kind.filter(|_| !open_kind).map(Into::into), count, open_kind })
}

/// Newer releases take whatever digits the count starts with, and none to mean no GPU.
fn gpus_per_task(text: &str) -> Resource {
    let (kind, count) = text.split_once([':', '=']).map_or((None, text), |(kind, count)| (Some(kind.into()), count));
    let count = count.split(|c: char| !c.is_ascii_digit()).next().and_then(digits).unwrap_or(0);
    Resource { name: "gpu".into(), kind, count: Some(count), open_kind: false }
}

/// Reads `--tres-per-task`, keeping CPUs and generic resources.
fn per_task(text: &str) -> Option<Value> {
    let mut list = Vec::new();
    for item in text.split(',') {
        if let Some(gres) = item.strip_prefix("gres/").or_else(|| item.strip_prefix("gres:")) {
            list.push(resource(gres, Version::NEWEST)?);
        } else if !item.starts_with("license") {
            let cpus = resource(&item.to_ascii_lowercase(), Version::NEWEST)?;
            list.push(Some(cpus).filter(|cpus| cpus.name == "cpu" && cpus.count != Some(0))?);
        }
    }
    Some(Value::Resources(list))
}

fn licenses(text: &str) -> Option<Value> {
    // Any one of several licences will do, so none is certainly needed.
    if text.contains('|') {
        return Some(Value::Unknown);
    }
    let license = |item: &str| {
        let (name, count) = item.split_once([':', '=']).unwrap_or((item, "1"));
        Some(Resource { name: name.into(), kind: None, count: Some(digits(count)?), open_kind: false })
    };
    text.split([',', ';']).filter(|item| !item.is_empty()).map(license).collect::<Option<_>>().map(Value::Resources)
}

fn layout(text: &str) -> Option<Value> {
    let mut parts = [None; 3];
    for (part, field) in parts.iter_mut().zip(text.split(':')).filter(|(_, field)| !matches!(*field, "" | "*")) {
        *part = Some(digits(field.split('-').next()?).filter(|count| (1..COUNT_LIMIT).contains(count))?);
    }
    Some(Value::Layout(parts))
}
