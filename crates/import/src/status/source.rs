//! Where a snapshot's parts come from: the cluster's commands, or their saved output.

use std::cell::OnceCell;

use anyhow::{Context, Result, ensure};
use base::text::has;
use jiff::tz::{Offset, TimeZone};

use super::privacy::{self, View};
use super::table::Table;
use super::{maintenance, queue, waits};
use crate::dump::{self, Dump};
use crate::scheduler::Records;
use crate::{Input, Log, Remote};

/// Times then hold in any zone and season, and no filter from the caller's profile applies.
const PLAINLY: &str = "env -u SQUEUE_ACCOUNT -u SQUEUE_LICENSES -u SQUEUE_NAMES -u SQUEUE_PARTITION -u SQUEUE_PRIORITY \
    -u SQUEUE_QOS -u SQUEUE_USERS TZ=UTC0 SLURM_TIME_FORMAT=%s";
const ACCOUNTING_SETTINGS: &str = "SlurmDBD configuration:";
const CONTROLLER_SETTINGS: &str = "\nSLURM_VERSION ";

/// A cluster that has told of its nodes and partitions, and may tell more.
pub struct Source {
    /// The nodes and partitions.
    pub records: Records,
    origin: Origin,
    /// What `scontrol show config` prints; empty if that is not known.
    config: OnceCell<String>,
    is_operator: OnceCell<bool>,
}

enum Origin {
    Live(Remote),
    Saved(Vec<Dump>),
}

impl Source {
    /// Reads the nodes and partitions, without which there is no snapshot.
    pub fn open(input: &Input, log: &mut Log) -> Result<Self> {
        let (records, origin) = match input {
            Input::Live(remote) => (Records::ask_for_status(remote, log)?, Origin::Live(remote.clone())),
            Input::Saved(paths) => {
                let dumps = dump::gather(paths, log);
                let others: Vec<Dump> = dumps.iter().filter(|dump| !is_only_for_status(dump)).cloned().collect();
                (Records::for_status(&others, log)?, Origin::Saved(dumps))
            }
        };
        Ok(Self { records, origin, config: OnceCell::new(), is_operator: OnceCell::new() })
    }

    pub(super) fn is_live(&self) -> bool {
        matches!(self.origin, Origin::Live(_))
    }

    /// The zone of any time that is printed as a date.
    pub(super) fn zone(&self) -> TimeZone {
        if self.is_live() { TimeZone::UTC } else { TimeZone::system() }
    }

    pub(super) fn queue(&self) -> Result<Option<Dump>> {
        self.answer(queue::COMMAND, |dump| Table::find(dump, queue::SIGN).is_some())
    }

    pub(super) fn reservations(&self) -> Result<Option<Dump>> {
        ensure!(
            self.view("reservations", self.config()) != View::Own,
            "under `PrivateData=reservations` this user sees only some; run `status` as an operator of Slurm"
        );
        self.answer(maintenance::COMMAND, maintenance::is_answer)
    }

    /// The jobs that have waited or run since then, and perhaps more.
    pub(super) fn jobs(&self, since: u64) -> Result<Option<Dump>> {
        let since = Offset::UTC.to_datetime(jiff::Timestamp::from_second(since.try_into()?)?);
        let command = format!("{} --starttime={since} --endtime=now", waits::COMMAND);
        self.answer(&command, |dump| Table::find(dump, waits::SIGN).is_some())
    }

    /// Whether there may be a slurmdbd to ask.
    pub(super) fn has_accounting(&self) -> bool {
        privacy::settings(self.config(), "AccountingStorageType").all(|kind| kind.ends_with("slurmdbd"))
    }

    /// Whose jobs the controller lists.
    pub(super) fn view_of_queue(&self) -> View {
        self.view("jobs", self.config())
    }

    /// Whose jobs slurmdbd lists. It has a `PrivateData` of its own, and is asked for it.
    pub(super) fn view_of_accounting(&self) -> View {
        let config = self.answer("sacctmgr show config", |dump| has(dump.text(), ACCOUNTING_SETTINGS)).ok().flatten();
        self.view("jobs", config.as_ref().map_or("", Dump::text))
    }

    fn view(&self, what: &str, config: &str) -> View {
        match (privacy::hides(what, config), &self.origin) {
            (Some(false), _) => View::Everyone,
            (_, Origin::Live(remote)) if self.is_operator(remote) => View::Everyone,
            (Some(true), Origin::Live(_)) => View::Own,
            _ => View::Unknown,
        }
    }

    /// The controller is asked, and not slurmdbd, which is left alone between the hours.
    fn is_operator(&self, remote: &Remote) -> bool {
        *self.is_operator.get_or_init(|| {
            let output = |command| remote.output(command, "").unwrap_or_default();
            let (id, users) = (output("id -u"), output("scontrol show assoc_mgr flags=users"));
            id.lines().last().is_some_and(|uid| privacy::is_operator(uid.trim(), self.config(), &users))
        })
    }

    fn config(&self) -> &str {
        self.config.get_or_init(|| {
            let config =
                self.answer("scontrol show config", |dump| has(dump.text(), CONTROLLER_SETTINGS)).ok().flatten();
            config.map(|dump| dump.text().to_owned()).unwrap_or_default()
        })
    }

    /// A command's output, or the newest saved dump that looks like it, if there is one.
    fn answer(&self, command: &str, is_answer: impl Fn(&Dump) -> bool) -> Result<Option<Dump>> {
        match &self.origin {
            Origin::Saved(dumps) => {
                Ok(dumps.iter().filter(|dump| is_answer(dump)).max_by_key(|dump| dump.taken).cloned())
            }
            Origin::Live(remote) => {
                let dump = remote.run_after(PLAINLY, command)?;
                let unknown = format!("{} is not recognised", dump.name());
                Some(dump).filter(is_answer).context(unknown).map(Some)
            }
        }
    }
}

/// Whether a dump holds what only `status` reads, and no nodes or partitions.
fn is_only_for_status(dump: &Dump) -> bool {
    let opens_a_line = |key: &&str| dump.text().starts_with(key) || has(dump.text(), &format!("\n{key}"));
    let is_table = [waits::SIGN, queue::SIGN].iter().any(|sign| Table::find(dump, sign).is_some());
    (is_table || maintenance::is_answer(dump) || has(dump.text(), ACCOUNTING_SETTINGS))
        && !["NodeName=", "PartitionName="].iter().any(opens_a_line)
}
