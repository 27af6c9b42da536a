//! The job builder: where a reader's needs can be met and with what request, and what to ask for where they cannot.

mod free;
mod launcher;
mod maintenance;
mod nearest;
mod needs;
mod snapshot;
mod ways;

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use slurm::published::Approval;
use slurm::{Command, Submission, full_cost, summary};

use self::needs::{Edit, Form, Mistake, Needs};
use self::snapshot::Live;
use self::ways::{Refusal, Way};
use crate::Facts;

#[derive(Deserialize)]
pub(crate) struct Question {
    fields: Form,
    live: Option<Live>,
}

#[derive(Default, Serialize)]
pub(crate) struct Answer<'a> {
    mistakes: Vec<Mistake>,
    /// The most suitable first, on an idle cluster.
    choices: Vec<Choice<'a>>,
    /// Those that came closest first.
    refusals: Vec<Refusal<'a>>,
    /// Whether no choice is open to everyone, so that [`offers`] may have something better.
    wants_offers: bool,
    /// Whether the account is one that the guide does not know.
    is_account_unknown: bool,
}

/// One way to run the job.
#[derive(Serialize)]
struct Choice<'a> {
    /// Its name in the URL.
    id: String,
    partition: Option<&'a str>,
    description: Option<&'a str>,
    approval: Option<&'a Approval>,
    /// Lower for what is open to more readers, or leaves their jobs undisturbed. Nothing that is free outweighs it.
    tier: u8,
    /// The kinds of GPU that the job may get.
    gpus: Vec<&'a str>,
    /// Their GRES types, by which a snapshot counts them.
    types: Vec<&'a str>,
    /// How many it gets.
    gpu_count: u64,
    /// The account and QOS options that it cannot do without.
    access: Vec<String>,
    summary: String,
    /// What it costs if it runs to its time limit.
    cost: Option<String>,
    free: Option<free::Free>,
    maintenance: Option<maintenance::Clash>,
    /// What the reader should know of starting a program on several tasks.
    launch_note: Option<String>,
    /// The script or the command.
    text: String,
}

pub(crate) fn answer<'a>(facts: &'a mut Facts, Question { fields, live }: &Question) -> Answer<'a> {
    let needs = match Needs::read(fields) {
        Ok(needs) => needs,
        Err(mistakes) => return Answer { mistakes, ..Answer::default() },
    };
    let facts = with_account(facts, &needs);
    let (mut ways, mut refusals) = ways::exact(facts, &needs, &facts.places);
    ways.sort_by_cached_key(|way| {
        let nodes: u64 = way.plan.job.groups.iter().filter_map(|group| facts.cluster.nodes[*group].node_count()).sum();
        (way.tier(), !way.access().is_empty(), way.gpus().any(|gpu| gpu.is_slice), Reverse(nodes))
    });
    refusals.sort_by_key(|refusal| !refusal.is_close);
    let is_unknown = |name: &String| !facts.cluster.accounts.is_empty() && facts.cluster.account(name).is_none();
    Answer {
        mistakes: Vec::new(),
        wants_offers: ways.iter().all(Way::is_restricted),
        choices: ways.iter().map(|way| choice(way, &needs, live.as_ref())).collect(),
        refusals,
        is_account_unknown: needs.wish.account.as_ref().is_some_and(is_unknown),
    }
}

/// The nearest requests that can be met.
pub(crate) fn offers(facts: &mut Facts, Question { fields, .. }: &Question) -> Vec<Edit> {
    let Ok(needs) = Needs::read(fields) else { return Vec::new() };
    let facts = with_account(facts, &needs);
    nearest::offers(facts, fields, &ways::exact(facts, &needs, &facts.places).0)
}

fn with_account<'a>(facts: &'a mut Facts, needs: &Needs) -> &'a Facts {
    needs.wish.account.iter().for_each(|name| slurm::Account::unseal_among(&mut facts.cluster.accounts, name));
    facts
}

fn choice<'a>(way: &Way<'a>, needs: &Needs, live: Option<&Live>) -> Choice<'a> {
    let (cluster, job) = (&way.facts.cluster, &way.plan.job);
    let command = way.wish.command.unwrap_or_default();
    let (run, launch_note) = match command {
        Command::Sbatch => launcher::in_script(needs.run, job, cluster),
        _ => (String::new(), launcher::in_session(job)),
    };
    Choice {
        id: way.id.clone(),
        partition: way.place.partition.as_deref(),
        description: way.place.description.as_deref(),
        approval: way.approval(),
        tier: way.tier(),
        gpus: way.gpus().map(|gpu| gpu.label.as_str()).collect(),
        types: way.types(),
        gpu_count: job.gpus(),
        access: way.access(),
        summary: summary(job, cluster) + if way.terms().is_preemptible { ", unless it is preempted" } else { "" },
        cost: full_cost(job, cluster),
        free: live.and_then(|live| free::for_job(way, &live.snapshot)),
        maintenance: live.and_then(|live| maintenance::clash(way, needs, live)),
        launch_note,
        text: Submission { command, options: &way.plan.options, run: &run }.to_string(),
    }
}
