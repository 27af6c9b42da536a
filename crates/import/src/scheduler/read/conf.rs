//! `slurm.conf` and `gres.conf`, with the files that they include.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use base::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use slurm::HostList;

use crate::Log;
use crate::dump::{Dump, fault};
use crate::scheduler::record::{Form, Kind, Record, words};

/// The most files that one configuration may include.
const MAX_INCLUDES: usize = 1000;
/// Keys of which a whole `slurm.conf` has at least one.
const MAIN_KEYS: [&str; 4] = ["ClusterName", "SlurmctldHost", "ControlMachine", "SelectType"];
/// What `scontrol` prints of nodes and partitions, and a configuration file does not hold.
const PRINTED: [&str; 5] = [" Arch=", "CPUAlloc=", "CPUTot=", "TotalCPUs=", "DefaultTime=NONE"];

/// What a configuration file is. They are read in this order, so that included files are known as such.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Main,
    Gres,
    /// Some nodes or partitions, as in a file that is meant to be included.
    Part,
}

/// The role of a text, if it is a configuration file.
pub(super) fn role(text: &str) -> Option<Role> {
    let lines = || text.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
    if lines().any(|line| PRINTED.iter().any(|key| line.contains(key)) || line.starts_with("Configuration data as of"))
    {
        return None;
    }
    let keys: FxHashSet<String> =
        lines().filter_map(|line| pairs(line).ok()).flatten().map(|(key, _)| key.to_ascii_lowercase()).collect();
    let has = |wanted: &[&str]| wanted.iter().any(|key| keys.contains(&key.to_ascii_lowercase()));
    if has(&["SLURM_VERSION", "DbdHost", "JobId"]) {
        None
    } else if has(&MAIN_KEYS) || (has(&["GresTypes"]) && lines().any(|line| included(line).is_some())) {
        Some(Role::Main)
    } else if has(&["AutoDetect"]) || (has(&["Name"]) && has(&["File", "MultipleFiles", "Count"])) {
        Some(Role::Gres)
    } else {
        let has_nodes = has(&["NodeName"]) && has(&["CPUs", "Procs", "RealMemory", "Sockets", "Gres"]);
        let has_includes = lines().any(|line| included(line).is_some_and(|name| name.ends_with(".conf")));
        (has_nodes || has_includes || (has(&["PartitionName"]) && has(&["Nodes"]))).then_some(Role::Part)
    }
}

/// Whether a key is one of nodes or partitions, and none of the cluster's settings.
fn belongs_to_a_record(key: &str) -> bool {
    Kind::Settings.key(key).is_none() && [Kind::Node, Kind::Partition].iter().any(|kind| kind.key(key).is_some())
}

fn included(line: &str) -> Option<&str> {
    let (word, name) = line.split_once([' ', '\t'])?;
    word.eq_ignore_ascii_case("include").then(|| name.trim())
}

/// Splits a line into its `Key=value` pairs. A value may be quoted, and spaces may stand round the `=`.
fn pairs(line: &str) -> Result<Vec<(&str, &str)>, String> {
    if let Some(odd) = line.chars().find(|c| !c.is_ascii() && c.is_whitespace()) {
        return Err(format!("Slurm does not take U+{:04X} for a space; type a plain one", u32::from(odd)));
    }
    let (mut pairs, mut rest) = (Vec::new(), line.trim());
    while !rest.is_empty() && rest != "\\" {
        let pair = rest.split_once('=').map(|(key, value)| (key.trim_end(), value));
        let Some((key, after)) = pair.filter(|(key, _)| !key.contains([' ', '\t'])) else {
            return Err(format!(
                "expected `Key=value`, but found `{}`",
                rest.split([' ', '\t']).next().unwrap_or(rest)
            ));
        };
        let next_word = after.split_whitespace().next().unwrap_or_default();
        let is_empty = after.starts_with([' ', '\t']) && next_word.contains('=') && !next_word.starts_with('"');
        let (value, after) = match after.trim_start().strip_prefix('"') {
            _ if is_empty => ("", after),
            Some(quoted) => quoted.split_once('"').ok_or("a quotation mark is never closed")?,
            None => after.trim_start().split_at(next_word.len()),
        };
        pairs.push((key, value));
        rest = after.trim_start();
    }
    Ok(pairs)
}

/// Lines without their comments or a pasted prompt, joined where they end in a backslash.
fn logical_lines(dump: &Dump) -> Result<Vec<(Span, String)>> {
    let (mut lines, mut open) = (Vec::new(), None::<(usize, String)>);
    for line in dump.text().lines() {
        let comment = line.match_indices('#').map(|(at, _)| at).find(|at| !line[..*at].ends_with('\\'));
        let (content, range) = (line[..comment.unwrap_or(line.len())].trim_end(), dump.span(line).range());
        let (start, mut text) = open.take().unwrap_or((range.start, String::new()));
        text.push_str(content.strip_suffix('\\').unwrap_or(content));
        if content.ends_with('\\') {
            open = Some((start, text));
        } else if !text.trim().is_empty() && !text.starts_with(['$', '[']) {
            lines.push((dump.source.span(start..range.end), text));
        }
    }
    match open {
        Some((start, _)) => {
            Err(fault(&dump.source.span(start..start), "the file is cut off: its last line ends in `\\`"))
        }
        None => Ok(lines),
    }
}

/// Reads configuration files as one configuration.
#[derive(Default)]
pub(super) struct Reader {
    records: Vec<Record>,
    settings: Option<Record>,
    has_main: bool,
    /// What the `DEFAULT` lines have said so far.
    defaults: Vec<Record>,
    /// The place, nodes and feature of each `NodeSet`.
    node_sets: FxHashMap<String, (Span, String, String)>,
    seen: FxHashSet<PathBuf>,
    includes: usize,
}

impl Reader {
    pub(super) fn read(&mut self, dump: &Dump, role: Role, log: &mut Log) {
        let path = Path::new(dump.name());
        if path.canonicalize().is_ok_and(|real| self.seen.contains(&real)) {
            return;
        }
        if dump.is_found
            && self.has_main
            && (role != Role::Gres || self.records.iter().any(|own| own.kind == Kind::Device))
        {
            return log.note(format!("skipped {}, which slurm.conf does not include", dump.name()));
        }
        self.has_main |= role == Role::Main;
        let earlier = self.settings.clone();
        self.file(dump, role, &mut Vec::new(), log);
        if let Some((earlier, now)) = earlier.zip(self.settings.as_ref())
            && let Some((key, value)) = earlier.fields.iter().find(|(key, value)| now.get(key) != Some(value))
        {
            let (first, other) = (earlier.place.path(), now.text(key));
            log.fault(anyhow!(
                "{first} gives `{key}={value}`, but {} gives `{key}={other}`; import one at a time",
                dump.name()
            ));
        }
    }

    fn file(&mut self, dump: &Dump, role: Role, within: &mut Vec<PathBuf>, log: &mut Log) {
        let real = Path::new(dump.name()).canonicalize().unwrap_or_default();
        self.seen.insert(real.clone());
        within.push(real);
        for (place, line) in log.attempt(logical_lines(dump)).into_iter().flatten() {
            let Some(name) = included(line.trim()) else {
                let read = pairs(&line).and_then(|pairs| self.line(&place, &pairs, role));
                log.attempt(read.map_err(|why| fault(&place, why)));
                continue;
            };
            if let Some(inner) = log.attempt(self.open(name, &place, within)) {
                self.file(&inner, role, within, log);
            }
        }
        within.pop();
    }

    /// Opens an included file. A copy of the configuration keeps its files together, wherever the original had them.
    fn open(&mut self, name: &str, place: &Span, within: &[PathBuf]) -> Result<Dump> {
        let cluster = self.settings.as_ref().map_or("", |settings| settings.text("ClusterName"));
        let name = PathBuf::from(name.replace("%c", cluster));
        let folders = [Path::new(place.path()), &within[0]].map(|file| file.parent().unwrap_or(file));
        let parts: Vec<_> = name.iter().skip(usize::from(name.is_absolute())).collect();
        let tails = (0..parts.len()).take(if name.is_absolute() { parts.len() } else { 1 });
        let copies = tails.flat_map(|at| folders.map(|folder| folder.join(parts[at..].iter().collect::<PathBuf>())));
        let Some(path) = copies.chain(name.is_absolute().then(|| name.clone())).find(|path| path.is_file()) else {
            return Err(fault(
                place,
                format!("the included file `{}` is missing; put it beside this one", name.display()),
            ));
        };
        self.includes += 1;
        if within.contains(&path.canonicalize()?) {
            return Err(fault(place, format!("`{}` includes itself", name.display())));
        }
        if self.includes > MAX_INCLUDES {
            return Err(fault(place, format!("more than {MAX_INCLUDES} files are included")));
        }
        Dump::open(&path)
    }

    fn line(&mut self, place: &Span, pairs: &[(&str, &str)], role: Role) -> Result<(), String> {
        let Some(&(first, name)) = pairs.first() else { return Ok(()) };
        let value =
            |key: &str| pairs.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value.to_string());
        let kind = match first.to_ascii_lowercase().as_str() {
            _ if role == Role::Gres || value("Name").or(value("AutoDetect")).is_some() => Kind::Device,
            "nodename" => Kind::Node,
            "partitionname" => Kind::Partition,
            "downnodes" | "frontendname" => return Ok(()),
            "nodeset" => {
                let set = (place.clone(), value("Nodes").unwrap_or_default(), value("Feature").unwrap_or_default());
                self.node_sets.insert(name.to_owned(), set);
                return Ok(());
            }
            _ => {
                if let Some((key, _)) = pairs.iter().find(|(key, _)| belongs_to_a_record(key)) {
                    return Err(format!(
                        "slurm.conf has {key} only on the line of a node or partition; \
                         if this is `scontrol show` output, it is cut off or filtered, so save it whole"
                    ));
                }
                let whole = || Record::new(Kind::Settings, Form::Conf, place.source().span(0..usize::MAX));
                let settings = self.settings.get_or_insert_with(whole);
                for (key, value) in pairs {
                    settings.set(key, value);
                }
                return Ok(());
            }
        };
        if name.is_empty() || name.contains('=') {
            return Err(format!("{first} needs a name, and has `{name}`"));
        }
        let mut record = Record::new(kind, Form::Conf, place.clone());
        record.fields =
            self.defaults.iter().rfind(|own| own.kind == kind).map(|own| own.fields.clone()).unwrap_or_default();
        for (key, value) in pairs {
            record.set(key, value);
        }
        if name.eq_ignore_ascii_case("DEFAULT") { &mut self.defaults } else { &mut self.records }.push(record);
        Ok(())
    }

    pub(super) fn finish(mut self, log: &mut Log) -> Vec<Record> {
        let mut records = std::mem::take(&mut self.records);
        records.iter_mut().for_each(Record::complete);
        let mut nodes = Vec::new();
        for node in records.iter_mut().filter(|record| record.kind == Kind::Node) {
            log.attempt(lay_out(node));
            let hosts = log.attempt(node.parse::<HostList>("NodeName")).flatten();
            nodes.extend(hosts.map(|hosts| (hosts, words(node.text("AvailableFeatures")))));
        }
        let all: HostList = nodes.iter().map(|(hosts, _)| hosts).collect();
        for partition in records.iter_mut().filter(|record| record.kind == Kind::Partition) {
            log.attempt(self.name_hosts(partition, &nodes, &all));
        }
        if let Some(settings) = self.settings.as_mut().filter(|_| self.has_main) {
            settings.complete();
        }
        records.extend(self.settings);
        records
    }

    /// Puts host names in place of `ALL`, of node sets and of `feature{NAME}`.
    fn name_hosts(&self, partition: &mut Record, nodes: &[(HostList, Vec<String>)], all: &HostList) -> Result<()> {
        let with_feature = |wanted: &str| -> HostList {
            nodes
                .iter()
                .filter(|(_, features)| features.iter().any(|own| own == wanted))
                .map(|(hosts, _)| hosts)
                .collect()
        };
        let written: HostList = partition.parse("Nodes")?.unwrap_or_default();
        let (mut names, mut lists, mut is_known) = (Vec::new(), Vec::new(), !all.is_empty());
        for word in partition.text("Nodes").split([',', ' ']) {
            if word.eq_ignore_ascii_case("ALL") {
                lists.push(all.clone());
            } else if let Some((place, listed, feature)) = self.node_sets.get(word) {
                let is_all = listed.eq_ignore_ascii_case("ALL");
                lists.push(if is_all { all.clone() } else { listed.parse().map_err(|why| fault(place, why))? });
                lists.push(with_feature(feature));
            } else if let Some((function, argument)) = word.split_once('{') {
                // The others are about switches and blocks, which `topology.conf` holds.
                is_known &= function == "feature";
                lists.push(with_feature(argument.trim_end_matches('}')));
            } else {
                continue;
            }
            names.push(word);
        }
        lists.push(written.difference(&names.iter().copied().collect()));
        let hosts: HostList = lists.iter().collect();
        // A set that no node of the file is in may wait for nodes that register by themselves.
        if names.is_empty() || is_known && !hosts.is_empty() {
            partition.set("Nodes", &hosts.to_string());
        } else {
            partition.fields.retain(|(key, _)| *key != "Nodes");
        }
        Ok(())
    }
}

/// Works out the CPU layout that a node's line leaves unsaid, as `slurm.conf(5)` describes.
fn lay_out(node: &mut Record) -> Result<()> {
    let given = |key| anyhow::Ok(node.number(key)?.map(|number| u64::from(number.max(1))));
    let (cpus, sockets, per_board) = (given("CPUTot")?, given("Sockets")?, given("SocketsPerBoard")?);
    let (boards, cores, threads) = (given("Boards")?.unwrap_or(1), given("CoresPerSocket")?, given("ThreadsPerCore")?);
    if [cpus, sockets, per_board, cores, threads].iter().all(Option::is_none) {
        return Ok(());
    }
    let (cores, threads) = (cores.unwrap_or(1), threads.unwrap_or(1));
    let implied = cpus.filter(|cpus| cpus % (cores * threads) == 0).map(|cpus| cpus / (cores * threads));
    let sockets = per_board.map(|each| each * boards).or(sockets).or(implied).unwrap_or(boards);
    let all = sockets.checked_mul(cores * threads).with_context(|| fault(&node.place, "this is too many CPUs"))?;
    let cpus = cpus.filter(|cpus| [sockets, sockets * cores].contains(cpus)).unwrap_or(all);
    for (key, value) in [("CPUTot", cpus), ("Sockets", sockets), ("CoresPerSocket", cores), ("ThreadsPerCore", threads)]
    {
        node.set(key, &value.to_string());
    }
    Ok(())
}
