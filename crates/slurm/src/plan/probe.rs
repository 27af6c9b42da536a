//! Puts questions to admission on behalf of limits and plans, so that neither repeats a rule.

use std::fmt::Display;

use crate::{
    Cluster, Command, Component, Duration, Fact, Finding, Job, Mode, OptionName as Opt, Partition, Reader, Request,
    SelectType, Wish, Word,
    admission::{self, Edit, Effort, Groups, Judge, Trial},
};

/// More than any real limit. A job that may have this much has no known limit.
pub(super) const BOUNDLESS: u64 = 1 << 30;

/// How many counts of GPUs on a node are tried, from the largest down.
const MOST_SPREADS: usize = 16;

/// A reader in one partition, with an account and QOS.
#[derive(Clone)]
pub(super) struct Probe<'a> {
    pub cluster: &'a Cluster,
    pub reader: &'a Reader,
    pub wish: &'a Wish,
    pub partition: Option<&'a str>,
    pub account: Option<String>,
    pub qos: Option<String>,
    pub gpu_type: Option<&'a str>,
    pub groups: Groups<'a>,
}

/// A long option's name and value. A flag's value is empty.
pub(super) type Setting = (Opt, String);

pub(super) fn has(settings: &[Setting], name: Opt) -> bool {
    settings.iter().any(|(set, _)| *set == name)
}

pub(super) fn option(name: impl Display, value: &str) -> String {
    if value.is_empty() { format!("--{name}") } else { format!("--{name}={value}") }
}

impl<'a> Probe<'a> {
    pub(super) fn new(cluster: &'a Cluster, reader: &'a Reader, wish: &'a Wish, partition: Option<&'a str>) -> Self {
        let (account, qos) = (wish.account.clone(), wish.qos.clone());
        let groups = admission::groups(cluster, partition.unwrap_or_default());
        Self { cluster, reader, wish, partition, account, qos, gpu_type: wish.gpu_type.as_deref(), groups }
    }

    fn admission(&self) -> Judge<'_> {
        Judge { cluster: self.cluster, reader: self.reader, known: self.partition.map(|name| (name, &self.groups)) }
    }

    /// The same place under each account and QOS that is open to the reader, defaults first.
    pub(super) fn identities(&self) -> Vec<Self> {
        let fix = |trial: Trial| Self {
            account: self.account.clone().or(trial.identity.account.map(Into::into)),
            qos: self.qos.clone().or(trial.identity.qos_name.map(Into::into)),
            ..self.clone()
        };
        let is_public = |Trial { identity, .. }: &Trial| {
            let named_qos = identity.qos_name.filter(|qos| Some(*qos) != identity.default_qos());
            (self.account.is_some() || !identity.lineage.first().is_some_and(|account| account.hidden))
                && (self.qos.is_some() || !named_qos.is_some_and(|name| self.cluster.hides_qos(name)))
        };
        let list = |trials: &mut dyn Iterator<Item = Trial>| {
            // The defaults need no option, so they name nothing hidden.
            let defaults = trials.next();
            Some(defaults.into_iter().chain(trials.filter(is_public)).map(fix).collect())
        };
        self.with_trials(&self.request(&[]), list).unwrap_or_default()
    }

    /// The wish's own options.
    pub(super) fn given(&self) -> Component {
        self.read(&self.wish.options, true).components.pop().unwrap_or_default()
    }

    /// `unlimited`, where the partition says so.
    pub(super) fn unlimited_time(&self) -> Option<Duration> {
        self.cluster.partition(self.partition?)?.max_time.filter(|time| *time == Duration::UNLIMITED)
    }

    /// The types of the partition's GPUs, with repeats.
    pub(super) fn gpu_types(&self) -> impl Iterator<Item = &'a str> {
        self.groups.iter().flat_map(|(_, group)| group.gpus()).filter_map(|gres| gres.kind.as_deref())
    }

    /// `a100:2`, or `2` for any type.
    pub(super) fn typed(&self, count: u64) -> String {
        self.gpu_type.map_or_else(|| count.to_string(), |kind| format!("{kind}:{count}"))
    }

    pub(super) fn gpus_per_node(&self, count: u64) -> Setting {
        let mut forbidden = self.cluster.site.rules.iter().flat_map(|rule| rule.forbidden());
        let forbids_gres = forbidden.any(|name| Opt::parse(name) == Some(Opt::Gres));
        if forbids_gres {
            (Opt::GpusPerNode, self.typed(count))
        } else {
            (Opt::Gres, format!("gpu:{}", self.typed(count)))
        }
    }

    /// Whether `--gpus` can be used.
    pub(super) fn counts_gpus_per_job(&self) -> bool {
        let is_barred =
            || self.ask(&[(Opt::Gpus, self.typed(1))]).is_err() && self.ask(&[self.gpus_per_node(1)]).is_ok();
        self.cluster.settings.select_type.is_none_or(|select| select == SelectType::ConsTres)
            && !(self.has_filter() && is_barred())
    }

    pub(super) fn has_filter(&self) -> bool {
        self.admission().has_filter()
    }

    /// Whether the submit filter, if there is one, leaves some way to run a job with these options.
    pub(super) fn filter_allows(&self, settings: &[Setting]) -> bool {
        !self.has_filter() || self.ask(settings).is_ok()
    }

    /// What the submit filter needs a job with these options to add or leave out.
    pub(super) fn filter_needs(&self, settings: &[Setting]) -> Vec<Edit> {
        if self.has_filter() {
            self.admission().screen(&self.question(settings), Effort::Search).edits
        } else {
            Vec::new()
        }
    }

    /// Whether the submit filter sets this option for a job with these others.
    pub(super) fn filter_sets(&self, settings: &[Setting], name: Opt) -> bool {
        let changes = || self.admission().screen(&self.question(settings), Effort::Search).changes;
        self.has_filter() && changes().iter().any(|change| change.drops.contains(&name))
    }

    /// The options that say where and as whom the job runs, then `settings`, then the wish's own.
    fn request(&self, settings: &[Setting]) -> Request {
        let place = [
            (Opt::Partition, self.partition),
            (Opt::Account, self.account.as_deref()),
            (Opt::Qos, self.qos.as_deref()),
            (Opt::Constraint, self.wish.constraint.as_deref()),
        ];
        let mut options: Vec<String> = place.iter().filter_map(|(name, value)| Some(option(name, (*value)?))).collect();
        options.extend(settings.iter().map(|(name, value)| option(name, value)));
        options.extend(self.wish.exclusive.then(|| option(Opt::Exclusive, "")));
        options.extend(self.wish.options.iter().cloned());
        self.read(&options, true)
    }

    pub(super) fn read(&self, options: &[String], fragment: bool) -> Request {
        let words: Vec<Word> = options.iter().map(|option| option.as_str().into()).collect();
        Request::from_words(
            self.wish.command.unwrap_or(Command::Sbatch),
            &words,
            self.cluster,
            Mode { fragment, ..Mode::default() },
        )
    }

    pub(super) fn judge(&self, request: &Request) -> Result<Job, Vec<Finding>> {
        self.admission().jobs(request)?.pop().ok_or_else(Vec::new)
    }

    /// Whether some job with these options could run.
    pub(super) fn ask(&self, settings: &[Setting]) -> Result<Job, Vec<Finding>> {
        self.judge(&self.question(settings))
    }

    fn question(&self, settings: &[Setting]) -> Request {
        // Which options a site's rules want is a matter for the finished request, and no limit on its size.
        Request { is_probe: true, ..self.request(settings) }
    }

    /// The largest amount up to `ceiling` that could run, and what forbids one more. `None` when there is no such limit.
    pub(super) fn largest(&self, ceiling: u64, settings: impl Fn(u64) -> Vec<Setting>) -> Option<(u64, Finding)> {
        let refusal = |amount| self.ask(&settings(amount)).err().map(|mut findings| findings.swap_remove(0));
        let (mut fits, mut fails, mut why) = (0, ceiling, refusal(ceiling)?);
        if self.has_filter() && refusal(1).is_some() {
            // A filter may have a lower limit too, or take only one amount, which the climb would pass over.
            let (least, gpus) = (settings(1), self.inspect(&settings(1), |trial| trial.shape.gpus()).unwrap_or(0));
            let amounts =
                least.last().map(|(name, _)| admission::amounts(self.cluster, *name, gpus)).unwrap_or_default();
            fits = amounts.into_iter().find(|amount| *amount < ceiling && refusal(*amount).is_none()).unwrap_or(0);
        }
        while fits + 1 < fails {
            // Most limits are small, so the search climbs from below.
            let amount = (fits * 4 + 4).min(fits + (fails - fits) / 2);
            match refusal(amount) {
                Some(finding) => (fails, why) = (amount, finding),
                None => fits = amount,
            }
        }
        Some((fits, why))
    }

    fn with_trials<T>(
        &self,
        request: &Request,
        look: impl FnOnce(&mut dyn Iterator<Item = Trial>) -> Option<T>,
    ) -> Option<T> {
        let unlisted = Partition::default();
        let partition = self.partition.and_then(|name| self.cluster.partition(name)).unwrap_or(&unlisted);
        self.admission().inspect(request, partition, look)
    }

    /// Looks at the rules that apply to a job with these options.
    pub(super) fn inspect<T>(&self, settings: &[Setting], look: impl FnOnce(&Trial) -> T) -> Option<T> {
        self.with_trials(&self.request(settings), |trials| trials.next().map(|trial| look(&trial)))
    }

    /// The same, under the account and QOS that the submit filter leaves the job with.
    pub(super) fn inspect_filtered<T>(&self, settings: &[Setting], look: impl FnOnce(&Trial) -> T) -> Option<T> {
        if !self.has_filter() {
            return self.inspect(settings, look);
        }
        let request = self.question(settings);
        let screened = self.admission().screen(&request, Effort::Search);
        self.with_trials(&screened.request, |trials| trials.next().map(|trial| look(&trial)))
    }

    /// The most GPUs in one job, and what forbids one more.
    pub(super) fn most_gpus(&self) -> Option<(u64, Finding)> {
        let nodes = self.wish.nodes.map(|nodes| (Opt::Nodes, nodes.to_string()));
        let least = self.wish.nodes.unwrap_or(1);
        let total = |count: u64| nodes.clone().into_iter().chain([(Opt::Gpus, self.typed(count.max(least)))]).collect();
        let in_all = if self.counts_gpus_per_job() { Some(self.largest(BOUNDLESS, total)?) } else { None };
        // Slurm holds `--gpus` to a limit per node as if the job had one node, so stating the nodes may allow more.
        if in_all.as_ref().is_some_and(|(_, why)| !why.facts.iter().any(Fact::may_be_per_node)) {
            return in_all;
        }
        let (on_node, why) = self.most_gpus_per_node()?;
        let spread = |each: u64, nodes: u64| vec![self.gpus_per_node(each), (Opt::Nodes, nodes.to_string())];
        let mut most = in_all.unwrap_or((0, why.clone()));
        for each in (1..=on_node).rev().take(MOST_SPREADS) {
            let (nodes, why) = match self.wish.nodes {
                Some(nodes) => (if self.ask(&spread(each, nodes)).is_ok() { nodes } else { 0 }, why.clone()),
                None => self.largest(BOUNDLESS, |nodes| spread(each, nodes))?,
            };
            if each * nodes > most.0 {
                most = (each * nodes, why);
            }
        }
        Some(most)
    }

    /// The most GPUs on one node. A limit on the whole job says nothing of that where the nodes are unknown.
    pub(super) fn most_gpus_per_node(&self) -> Option<(u64, Finding)> {
        let knows_nodes = self.groups.iter().all(|(_, group)| group.gres.is_some());
        let found = self.largest(BOUNDLESS, |count| vec![self.gpus_per_node(count)]);
        found.filter(|(most, why)| *most <= 1 || knows_nodes || why.facts.iter().any(Fact::may_be_per_node))
    }
}
