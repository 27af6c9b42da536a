//! What a site adds to Slurm through plug-ins and wrappers.

use base::diagnostic::Diagnostic;
use base::yaml::{FromYaml, Node};
use indexmap::IndexMap;
use slurm::{Command, Duration, LuaRelease, Size};

use super::{Named, section, words};

section! {
    /// Rules that Slurm's own settings do not show.
    pub struct Site {
        /// The cluster's `job_submit.lua`, by its path in the book. `require` finds the files beside it.
        submit_filter: String,
        /// What that filter finds around it, and whether it is published.
        filter: FilterSettings,
        /// Demands on jobs. Every rule whose condition holds applies.
        rules: Vec<SiteRule>,
        /// Where a job that names no partition goes: the first route whose condition holds.
        routing: Vec<Route>,
        /// Long options that plug-ins add to `sbatch`, `srun` and `salloc`, such as `uenv`.
        options: Named<ExtraOption>,
        /// Commands that submit a job for the user, such as `sinteractive`.
        wrappers: Named<Wrapper>,
    }
}

section! {
    /// What a site demands of some jobs.
    pub struct SiteRule {
        /// Which jobs. Left out, all of them.
        when: Condition,
        /// Long options that must be given, such as `account`. Any option that asks for a GPU counts as giving `gpus`.
        require: Vec<String>,
        /// Long options that must not be given.
        forbid: Vec<String>,
        /// Whether a request for GPUs must name their type.
        require_gpu_type: bool,
        /// The most CPUs for each GPU.
        max_cpus_per_gpu: u32,
        /// The most memory for each GPU.
        max_memory_per_gpu: Size,
        /// The site's own explanation, shown with a finding.
        message: String,
    }
}

section! {
    /// A test on a job. Every key given must hold.
    pub struct Condition {
        /// It is in one of these partitions. Routes ignore this.
        partitions: Vec<String>,
        /// It has one of these accounts.
        accounts: Vec<String>,
        /// It has one of these QOS.
        qos: Vec<String>,
        /// It asks for GPUs, or for none.
        gpus: bool,
        /// It asks for one of these GRES types.
        gpu_types: Vec<String>,
        /// Its time limit is at most this.
        max_time: Duration,
        /// It asks for at most this many nodes.
        max_nodes: u32,
        /// It asks for at least this much memory on a node.
        min_memory: Size,
    }
}

section! {
    /// One step of automatic routing.
    pub struct Route {
        /// Which jobs. Left out, all of them.
        when: Condition,
        /// Where they go.
        partitions: Vec<String>,
    }
}

section! {
    /// A long option that a plug-in adds.
    pub struct ExtraOption {
        /// Whether it takes a value. Left out, it may have one or not.
        takes_value: bool,
    }
}

section! {
    /// A command that submits a job for the user.
    pub struct Wrapper {
        /// The Slurm command whose options it takes. If this is left out, the wrapper's options are not checked.
        command: Command,
        /// Options that it puts before the user's, such as `--partition=interactive`.
        options: Vec<String>,
    }
}

section! {
    /// What a submit filter finds on the controller. If it asks for anything else, its answer is unknown.
    pub struct FilterSettings {
        /// Whether the site holds the filter's code and these answers, for anyone to read, so that the forms can run it.
        publish: bool,
        /// The Lua that Slurm was built with. Left out, 5.1, and 5.4 wherever that fails.
        lua: LuaRelease,
        /// The text of each file that it reads, by its path on the controller.
        files: IndexMap<String, String>,
        /// The files that it looks for and that do not exist.
        missing_files: Vec<String>,
        /// What each command that it runs gives, by the whole command line.
        commands: IndexMap<String, CommandReply>,
        /// Every environment variable that it finds set, in the controller or in a job.
        environment: IndexMap<String, String>,
        /// The folder that readers submit jobs from.
        directory: String,
    }
}

section! {
    /// What a command gives. One text stands for its output.
    pub struct CommandReply or output_alone {
        /// What it prints.
        output: String,
        /// Its exit status. Left out, 0.
        status: u32,
    }
}

fn output_alone(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<CommandReply> {
    Some(CommandReply { output: String::from_yaml(node, diagnostics), status: None })
}

words!(Command);
words!(LuaRelease);
