//! Runs a site's `job_submit.lua` on one job, as slurmctld does. `admission::screen` decides which jobs to show it.
//!
//! `description` is the job as the filter sees it, by the names in `fields`, and `partitions` is its `part_list`.
//! `lua` runs the code, and `rewrite` turns what it wrote back into options.

#![cfg_attr(not(feature = "lua"), allow(dead_code, reason = "only the interpreter reads a description"))]

mod description;
mod fields;
mod literals;
#[cfg(feature = "lua")]
mod lua;
mod partitions;
mod rewrite;
mod run;

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::{Arc, Weak},
};

pub use literals::Literals;
pub(crate) use {
    description::{Description, Sizing, User},
    fields::Field,
    rewrite::{Change, Rewritten, rewrite},
    run::{Circumstances, End, Read, Run},
};

use crate::{Cluster, SubmitFilter};

/// Whether this build can run a filter. In one that cannot, the compiler drops all that leads to it.
pub(crate) const CAN_RUN: bool = cfg!(feature = "lua");

/// A filter, ready to run on this thread.
pub(crate) struct Runner {
    filter: Weak<SubmitFilter>,
    literals: OnceCell<Literals>,
    #[cfg(feature = "lua")]
    machines: lua::Machines,
}

thread_local! {
    /// An interpreter cannot move between threads, and takes longer to start than many jobs take to judge.
    static RUNNERS: RefCell<Vec<Rc<Runner>>> = RefCell::default();
}

impl Runner {
    pub(crate) fn of(filter: &Arc<SubmitFilter>) -> Rc<Self> {
        RUNNERS.with_borrow_mut(|runners| {
            runners.retain(|runner| runner.filter.strong_count() > 0);
            if let Some(runner) = runners.iter().find(|runner| runner.filter.as_ptr() == Arc::as_ptr(filter)) {
                return runner.clone();
            }
            let runner = Rc::new(Self {
                filter: Arc::downgrade(filter),
                literals: OnceCell::new(),
                #[cfg(feature = "lua")]
                machines: lua::Machines::default(),
            });
            runners.push(runner.clone());
            runner
        })
    }

    /// The strings and numbers in the filter's code, which hint at the values that it treats apart.
    pub(crate) fn literals(&self) -> &Literals {
        self.literals.get_or_init(|| {
            let filter = self.filter.upgrade().unwrap_or_default();
            Literals::of(filter.files.iter().map(|file| file.text.as_str()))
        })
    }

    /// Runs it as for the first job since the controller started, so that no job's verdict depends on another.
    /// The job comes back unless the run was stopped.
    #[cfg(feature = "lua")]
    pub(crate) fn run(
        &self,
        cluster: &Cluster,
        job: Description,
        circumstances: &Circumstances,
    ) -> (Run, Option<Description>) {
        self.machines.run(&self.filter, cluster, job, circumstances)
    }

    #[cfg(not(feature = "lua"))]
    pub(crate) fn run(&self, _: &Cluster, _: Description, _: &Circumstances) -> (Run, Option<Description>) {
        Default::default()
    }
}
