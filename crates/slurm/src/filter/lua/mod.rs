//! The interpreter. `prelude.lua` is the world that a filter runs in, with `system.lua` and `guards.lua`, and `host`
//! answers what it asks of that world.

mod constants;
mod declared;
mod host;

use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, Weak},
};

use omnilua::{Function, Lua, LuaVersion, Sandbox, SandboxConfig, Table, TripReason, Value as LuaValue, Variadic};

use self::host::{Call, Host};
use super::{
    Circumstances, Description, End, Run,
    fields::Value,
    partitions::{self, UNKNOWN_FIELDS},
};
use crate::{Cluster, FilterLine, LuaRelease, Question, SubmitFilter, Version};

/// The most instructions for one job, loading included. Real filters take a few thousand.
const MOST_STEPS: u64 = 2_000_000;
/// The most memory for one job. What is freed counts too, which bounds the time that copying takes.
const MOST_MIB: usize = 32;
/// How much garbage may gather between jobs.
const MOST_GARBAGE_KIB: f64 = 256.0;

/// An interpreter for each release of Lua that has been needed.
#[derive(Default)]
pub(super) struct Machines(RefCell<Vec<Machine>>);

impl Machines {
    pub(super) fn run(
        &self,
        filter: &Weak<SubmitFilter>,
        cluster: &Cluster,
        job: Description,
        circumstances: &Circumstances,
    ) -> (Run, Option<Description>) {
        let filter = filter.upgrade().unwrap_or_default();
        let run_on = |release, job| self.run_on(release, &filter, cluster, job, circumstances);
        if let Some(release) = circumstances.lua.or(filter.lua) {
            return run_on(release, job);
        }
        // Debian builds Slurm with the oldest, and Red Hat with the newest.
        match run_on(LuaRelease::V51, job) {
            (Run { end: End::Broken(..), .. }, Some(job)) => run_on(LuaRelease::V54, job),
            result => result,
        }
    }

    fn run_on(
        &self,
        release: LuaRelease,
        filter: &Arc<SubmitFilter>,
        cluster: &Cluster,
        job: Description,
        circumstances: &Circumstances,
    ) -> (Run, Option<Description>) {
        let mut machines = self.0.borrow_mut();
        let known = machines.iter().position(|machine| machine.releases == (release, job.version));
        let machine = known
            .map_or_else(|| Machine::new(release, job.version, filter, cluster), |at| Ok(machines.swap_remove(at)));
        let result = machine.and_then(|mut machine| {
            let (run, job) = machine.run(filter, cluster, job, circumstances)?;
            // One that was stopped halfway is not trusted again.
            machines.extend(job.is_some().then_some(machine));
            Ok((run, job))
        });
        let broken = |fault: omnilua::Error| End::Broken(format!("Lua failed: {fault}"), FilterLine::default());
        result.unwrap_or_else(|fault| (Run { end: broken(fault), ..Run::default() }, None))
    }
}

struct Machine {
    releases: (LuaRelease, Version),
    lua: Lua,
    sandbox: Sandbox,
    host: Rc<Host>,
    submit: Function,
    /// `collectgarbage`, which the filter cannot reach.
    collector: Function,
    /// `part_list`, and the names in it. Readers in other Unix groups may have another.
    partitions: Option<(Table, Vec<String>)>,
    /// What is in use between jobs.
    settled_kib: f64,
}

impl Machine {
    fn new(release: LuaRelease, version: Version, filter: &SubmitFilter, cluster: &Cluster) -> omnilua::Result<Self> {
        let lua = Lua::try_new_versioned(match release {
            LuaRelease::V51 => LuaVersion::V51,
            LuaRelease::V52 => LuaVersion::V52,
            LuaRelease::V53 => LuaVersion::V53,
            LuaRelease::V54 => LuaVersion::V54,
        })?;
        let host = Rc::new(Host::new(&lua, version)?);
        let constants = lua.create_table()?;
        for (name, number, _) in
            constants::PLAIN.iter().filter(|(.., since)| since.is_none_or(|since| version.has(since)))
        {
            constants.set(*name, *number as f64)?;
        }
        constants.set("CLUSTER_NAME", cluster.name.as_str())?;
        let chunks = lua.create_table()?;
        for file in &filter.files {
            // Lua skips a first line such as `#!/usr/bin/lua` only in a file.
            let comment = if file.text.starts_with('#') { "--" } else { "" };
            match lua.load([comment, &file.text].concat()).set_name(format!("@{}", file.name)).into_function() {
                Ok(chunk) => chunks.push(chunk)?,
                Err(fault) => chunks.push(fault.to_string())?,
            }
        }
        let collector: Function = lua.globals().get("collectgarbage")?;
        let part = |code: &str| lua.load(code).set_name("=slurm").into_function();
        part(include_str!("guards.lua"))?.call::<_, ()>(MOST_MIB << 20)?;
        let tables = [host.functions(&lua)?, constants, chunks].map(LuaValue::Table);
        let system = LuaValue::Function(part(include_str!("system.lua"))?);
        let submit =
            part(include_str!("prelude.lua"))?.call(Variadic::from_iter(tables.into_iter().chain([system])))?;
        collector.call::<_, ()>("stop")?;
        let settled_kib: f64 = collector.call("count")?;
        let sandbox = lua.install_sandbox(SandboxConfig {
            instruction_limit: Some(MOST_STEPS),
            memory_limit_bytes: Some((MOST_MIB << 20) + (settled_kib as usize) * 1024),
            // A string can double with each instruction.
            check_interval: 1,
            remove_globals: Vec::new(),
        })?;
        Ok(Self { releases: (release, version), lua, sandbox, host, submit, collector, partitions: None, settled_kib })
    }

    fn run(
        &mut self,
        filter: &Arc<SubmitFilter>,
        cluster: &Cluster,
        job: Description,
        circumstances: &Circumstances,
    ) -> omnilua::Result<(Run, Option<Description>)> {
        let (partitions, user) = (self.partition_list(cluster, job.user.groups.as_deref())?, job.user_id() as f64);
        self.sandbox.reset();
        self.host.begin(Call::new(filter.clone(), job, circumstances.clone()));
        let returned = self.submit.call::<_, LuaValue>((partitions, user));
        let limit = self.sandbox.tripped().map(|reason| match reason {
            TripReason::Instructions => format!("it is still running after {} million steps", MOST_STEPS / 1_000_000),
            TripReason::Memory => format!("it takes more than {MOST_MIB} MiB of memory"),
        });
        let is_stopped = limit.is_some();
        let (mut run, job) = self.host.finish(if is_stopped { LuaValue::Nil } else { returned? }, limit);
        run.steps = self.sandbox.instructions_used().unwrap_or_default();
        if !is_stopped && self.collector.call::<_, f64>("count")? > self.settled_kib + MOST_GARBAGE_KIB {
            self.collector.call::<_, ()>("collect")?;
            // In Lua 5.1 a collection starts the collector again.
            self.collector.call::<_, ()>("stop")?;
            self.settled_kib = self.collector.call("count")?;
        }
        Ok((run, job.filter(|_| !is_stopped)))
    }

    fn partition_list(&mut self, cluster: &Cluster, groups: Option<&[String]>) -> omnilua::Result<Table> {
        let listed = || cluster.partitions.iter().filter(|partition| partitions::is_listed(partition, groups));
        let names = || listed().map(|partition| &partition.name);
        if let Some((table, _)) = self.partitions.as_ref().filter(|(_, known)| names().eq(known)) {
            return Ok(table.clone());
        }
        let table = self.lua.create_table()?;
        for partition in listed() {
            let (fields, mut unknown) = (self.lua.create_table()?, Vec::from(UNKNOWN_FIELDS));
            for (name, value) in partitions::fields(cluster, partition) {
                match value {
                    Value::Unknown => unknown.push(name),
                    value => fields.set(name, host::to_lua(&self.lua, value)?)?,
                }
            }
            let lacking = self.host.lacking(&self.lua, unknown, Question::Partition(partition.name.clone()))?;
            fields.set_metatable(Some(&indexed_by(&self.lua, LuaValue::Function(lacking))?))?;
            // Slurm's are empty tables too, so `pairs` finds nothing in them.
            let record = self.lua.create_table()?;
            record.set_metatable(Some(&indexed_by(&self.lua, LuaValue::Table(fields))?))?;
            table.set(partition.name.as_str(), record)?;
        }
        self.partitions = Some((table.clone(), names().cloned().collect()));
        Ok(table)
    }
}

/// A metatable that looks for missing keys in `index`.
fn indexed_by(lua: &Lua, index: LuaValue) -> omnilua::Result<Table> {
    let metatable = lua.create_table()?;
    metatable.set("__index", index)?;
    Ok(metatable)
}
