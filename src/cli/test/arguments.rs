//! The options of `gresbook test`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::FalseyValueParser;
use site::config::TimeLimit;
use site::record::Attempt;

/// Run the examples marked `test`, here or on the cluster
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gresbook test\n  gresbook test jobs/mpi --bless\n  \
    gresbook test --runner slurm --via \"ssh login\" --stale --record")]
pub(in crate::cli) struct Arguments {
    /// Run only the examples whose name or page holds this text
    pub(super) filter: Option<String>,
    /// Where to run them
    #[arg(long, value_enum, default_value_t)]
    pub(super) runner: Place,
    /// How to show the results
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    pub(super) junit: Option<PathBuf>,
    /// Name the examples, and run none
    #[arg(long, conflicts_with_all = ["bless", "record", "junit"])]
    pub(super) list: bool,
    /// Update the output that pages show
    #[arg(long)]
    pub(super) bless: bool,
    /// Run only the examples that have no recorded run as they now stand
    #[arg(long)]
    pub(super) stale: bool,
    /// Give a placeholder a value, as in account=p1234
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    pub(super) set: Vec<(String, String)>,
    /// Pass one of your environment's variables on to the examples
    #[arg(long, value_name = "NAME", value_parser = variable)]
    pub(super) env: Vec<String>,
    /// How many to run at once [default: one for each core, or 8 jobs]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZero<usize>>,
    /// How long each may run, in seconds or as in 5m [default: 60 here, and a job's own limit]
    #[arg(long, value_name = "TIME")]
    pub(super) timeout: Option<TimeLimit>,
    /// Use this isolation and no other [default: the first that works]
    #[arg(long, value_enum, help_heading = "On this machine")]
    pub(super) sandbox: Option<Sandbox>,
    /// Run examples with your own rights and no isolation, here or on the cluster
    #[arg(long, env = "GRESBOOK_NO_SANDBOX", value_parser = FalseyValueParser::new())]
    pub(super) no_sandbox: bool,
    #[command(flatten)]
    pub(super) cluster: OnCluster,
}

#[derive(clap::Args)]
#[command(next_help_heading = "On the cluster")]
pub(super) struct OnCluster {
    /// Put these words before each command, as in "ssh login"
    #[arg(long, value_name = "PREFIX")]
    pub(super) via: Option<String>,
    /// The cluster's name in the book [default: the name that it gives itself]
    #[arg(long, value_name = "NAME")]
    pub(super) cluster: Option<String>,
    /// Record the jobs that pass, or the answers to a dry run, in data/test-results.json for the site to show
    #[arg(long, conflicts_with = "bless")]
    pub(super) record: bool,
    /// The most GPU-hours to ask for [default: 10]
    #[arg(long, value_name = "HOURS")]
    pub(super) budget: Option<f64>,
    /// How long a job may wait in the queue [default: 30m]
    #[arg(long, value_name = "TIME")]
    pub(super) queue_timeout: Option<TimeLimit>,
    /// Where jobs work, which the nodes must share [default: your home folder]
    #[arg(long, value_name = "DIR")]
    pub(super) folder: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum Place {
    /// On this machine, in a sandbox
    #[default]
    Local,
    /// Ask the cluster about every whole example, and queue nothing
    DryRun,
    /// As real jobs, in a sandbox that guards your home and your other jobs
    Slurm,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum Format {
    /// For people
    #[default]
    Text,
    /// One JSON object, for programs
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Sandbox {
    Bubblewrap,
    Landlock,
}

impl Place {
    pub(super) fn attempt(self) -> Attempt {
        if self == Self::DryRun { Attempt::DryRun } else { Attempt::Run }
    }

    pub(super) fn name(self) -> String {
        self.to_possible_value().expect("no runner is skipped").get_name().to_owned()
    }
}

fn variable(text: &str) -> Result<String, &'static str> {
    if text.contains('=') { Err("give only the name, and set the variable in your shell") } else { Ok(text.to_owned()) }
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write NAME=VALUE")
}
