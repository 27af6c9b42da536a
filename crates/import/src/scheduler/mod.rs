//! Slurm's facts: `read` turns every kind of source into records, and `fold` turns records into the schema.

mod agreement;
mod fold;
mod gaps;
mod identity;
mod read;
pub(crate) mod record;
mod update;

use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use data::schema::{ClusterFile, Named, Partition};
use rustc_hash::FxHashSet;

pub(crate) use self::fold::nodes::{hosts, is_future, resources};
pub(crate) use self::fold::partitions::from_nodes as partitions_of;
pub(crate) use self::gaps::missing_nodes;
pub use self::identity::Identity;
use self::record::{Kind, NODE_LOAD, Record};
pub use self::update::import;
use super::dump::{self, Dump};
use super::{Input, Log, Remote};

/// Hidden partitions and powered-down nodes too, so that the answer does not depend on who asks, or when.
const SHOW_NODES: &str = "scontrol --all --future --details show node";
const SHOW_PARTITIONS: &str = "scontrol --all show partition";
/// The command that lists QOS. The usual columns lack `LimitFactor`.
pub const SHOW_QOS: &str = "sacctmgr -P show qos format=Name,Priority,Flags,UsageFactor,LimitFactor,GrpTRES,GrpTRESRunMins,\
    GrpJobs,GrpSubmit,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPerUser,MaxJobsPerUser,MaxSubmitJobsPerUser,\
    MaxTRESPerAccount,MaxJobsPerAccount,MaxSubmitJobsPerAccount,MinTRES,Preempt,PreemptMode";
/// The command that lists accounts and their users.
pub const SHOW_ASSOCIATIONS: &str = "sacctmgr -P show assoc format=Cluster,Account,User,Partition,ParentName,QOS,DefaultQOS,\
    MaxWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxJobs,MaxSubmit,GrpTRES,GrpTRESRunMins,GrpJobs,GrpSubmit";

/// The user whose accounts become the typical reader's.
#[derive(Debug)]
pub struct User {
    name: String,
    /// Nobody named them, so it is no fault if they have no account.
    is_caller: bool,
}

impl User {
    /// One whom the administrator has named.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), is_caller: false }
    }

    /// The user as whom the cluster's commands run.
    pub fn caller(remote: &Remote) -> Option<Self> {
        let name = match std::env::var("USER") {
            Ok(name) if remote.via.is_empty() => name,
            _ => remote.output("id -un", "").ok()?.lines().last()?.trim().to_owned(),
        };
        Some(Self { name, is_caller: true })
    }
}

/// What a cluster, or its saved output, has said.
#[derive(Debug)]
pub struct Records {
    /// Those of the most trusted form come last.
    all: Vec<Record>,
    /// When the oldest dump that describes nodes was made.
    pub(crate) taken: SystemTime,
    /// Whether the cluster's commands have just given them, each to its end.
    is_live: bool,
    /// Whether `scontrol show licenses` has said that there are none, which leaves no record.
    lists_no_licenses: bool,
}

impl Records {
    /// Reads all that an import needs.
    pub fn for_import(input: &Input, log: &mut Log) -> Result<Self> {
        let remote = match input {
            Input::Saved(paths) => return Self::read(&dump::gather(paths, log), NODE_LOAD, log),
            Input::Live(remote) => remote,
        };
        let mut dumps = ask(remote, &["scontrol show config"])?;
        let settings = Self::read(&dumps, NODE_LOAD, log)?;
        dumps.extend(ask(remote, &[SHOW_NODES, SHOW_PARTITIONS])?);
        if settings.of(Kind::Settings).iter().any(|record| record.text("AccountingStorageType").ends_with("slurmdbd")) {
            dumps.extend(ask(remote, &[SHOW_QOS, SHOW_ASSOCIATIONS, "sacctmgr -P show user"])?);
            match remote.run("scontrol show licenses", "") {
                Ok(licenses)
                    if ["LicenseName=", read::NO_LICENSES].iter().any(|sign| licenses.text().contains(sign)) =>
                {
                    dumps.push(licenses)
                }
                Ok(_) => {}
                Err(error) => log.note(format!("licences in the accounting database are left as they were: {error:#}")),
            }
        }
        Ok(Self { is_live: true, ..Self::read(&dumps, NODE_LOAD, log)? })
    }

    /// Reads the nodes and partitions, for a snapshot.
    pub(crate) fn for_status(dumps: &[Dump], log: &mut Log) -> Result<Self> {
        Self::read(dumps, &[], log)
    }

    /// Asks the cluster for them.
    pub(crate) fn ask_for_status(remote: &Remote, log: &mut Log) -> Result<Self> {
        Self::for_status(&ask(remote, &[SHOW_NODES, SHOW_PARTITIONS])?, log)
    }

    /// `ignored` are the keys of nodes in which dumps may differ.
    fn read(dumps: &[Dump], ignored: &[&str], log: &mut Log) -> Result<Self> {
        let mut all = read::read(dumps, log);
        for record in &all {
            log.attempt(record.ensure_printable());
        }
        log.stop_on_faults()?;
        ensure!(!all.is_empty(), "nothing in the input is recognised as {}", read::EXPECTED);
        all.sort_by_key(|record| record.form);
        let lists_no_licenses = dumps.iter().any(|dump| dump.text().contains(read::NO_LICENSES));
        let mut records = Self { all, taken: SystemTime::now(), is_live: false, lists_no_licenses };
        records.ensure_one_cluster()?;
        agreement::ensure(&records.all, ignored)?;
        let names: FxHashSet<&str> = records.best(Kind::Node).into_iter().map(|node| node.place.path()).collect();
        let with_nodes = dumps.iter().filter(|dump| names.contains(dump.name()));
        records.taken = with_nodes.map(|dump| dump.taken).fold(records.taken, SystemTime::min);
        Ok(records)
    }

    fn ensure_one_cluster(&self) -> Result<()> {
        let mut named = self.of(Kind::Settings).into_iter().filter(|record| !record.text("ClusterName").is_empty());
        let Some(first) = named.next() else { return Ok(()) };
        let describe =
            |record: &Record| format!("{} is of the cluster `{}`", record.place.path(), record.text("ClusterName"));
        match named.find(|other| !other.text("ClusterName").eq_ignore_ascii_case(first.text("ClusterName"))) {
            Some(other) => bail!("{}, but {}; import one at a time", describe(first), describe(other)),
            None => Ok(()),
        }
    }

    /// The records without what a cut would make wrong.
    fn as_stated(&self) -> Self {
        Self { all: self.all.iter().map(Record::as_stated).collect(), ..*self }
    }

    fn of(&self, kind: Kind) -> Vec<&Record> {
        self.all.iter().filter(|record| record.kind == kind).collect()
    }

    /// The records of one kind, from the most trusted form that has any.
    pub(crate) fn best(&self, kind: Kind) -> Vec<&Record> {
        let mut records = self.of(kind);
        let best = records.last().map(|record| record.form);
        records.retain(|record| Some(record.form) == best);
        records
    }

    /// What Slurm calls the cluster.
    fn cluster_name(&self) -> Option<&str> {
        self.of(Kind::Settings).into_iter().map(|record| record.text("ClusterName")).find(|name| !name.is_empty())
    }

    /// The partitions, if the records describe them. What they do not say is taken from `known`.
    pub(crate) fn partitions(&self, known: Option<&Named<Partition>>, log: &mut Log) -> Option<Named<Partition>> {
        fold::partitions(self, known, log)
    }

    /// Replaces the sections of `file` that the records cover. Its reader changes only if there is a `user`.
    pub fn apply(&self, cluster: &str, user: Option<&User>, file: &mut ClusterFile, log: &mut Log) -> Result<()> {
        fold::fold(self, cluster, user, file, log)
    }
}

fn ask(remote: &Remote, commands: &[&str]) -> Result<Vec<Dump>> {
    commands.iter().map(|command| remote.run(command, "")).collect()
}
