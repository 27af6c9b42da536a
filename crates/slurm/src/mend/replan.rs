//! Plans a request anew in each partition that might take it, and then takes back every change that it can do without.

use crate::{
    Amount, Cluster, Command, Job, JobOption, Mode, OptionName as Opt, Reader, Request, Size, Wish, Word,
    admission::{Judge, MEMORY_OPTIONS, Memory, Shape, gpu_type_called},
    nearest,
    options::GPU_OPTIONS,
};

/// How many partitions are tried, beside the job's own.
const MOST_PARTITIONS: usize = 12;

// What is taken to be left of a job after each kind of change, so that they can be weighed against lower amounts.
const MOVED: f64 = 0.9;
const OTHER_IDENTITY: f64 = 0.95;
const OTHER_HARDWARE: f64 = 0.3;
const OPTION_LOST: f64 = 0.5;

const CPUS: &[Opt] = &[Opt::CpusPerTask, Opt::CpusPerGpu];
const LAYOUT: &[Opt] = &[Opt::Nodes, Opt::Ntasks, Opt::NtasksPerNode];
/// The other options that a plan chooses.
const CHOSEN: &[Opt] = &[Opt::Partition, Opt::Account, Opt::Qos, Opt::Constraint, Opt::Time];

/// One option, as a word such as `--time=60`.
#[derive(Clone, PartialEq)]
pub(super) struct Setting {
    pub name: Opt,
    pub word: String,
}

impl Setting {
    pub(super) fn of(option: &JobOption) -> Self {
        let value = option.value.as_ref().map(|value| format!("={value}")).unwrap_or_default();
        Self { name: option.name, word: format!("--{}{value}", option.long_name()) }
    }
}

/// Whether two options ask for the same thing.
pub(super) fn are_akin(one: Opt, other: Opt) -> bool {
    one == other || [GPU_OPTIONS, CPUS, MEMORY_OPTIONS].iter().any(|kin| kin.contains(&one) && kin.contains(&other))
}

fn is_planned(name: Opt) -> bool {
    [GPU_OPTIONS, CPUS, MEMORY_OPTIONS, LAYOUT, CHOSEN].iter().any(|names| names.contains(&name))
}

/// A request that runs.
pub(super) struct Replanned {
    pub options: Vec<Setting>,
    /// Whether it is in another partition, or under another QOS or account.
    pub is_moved: bool,
    /// Whether it takes the job somewhere that is not open to everyone.
    is_restricted: bool,
    /// How much of the job is left.
    share: f64,
}

struct Replanner<'a> {
    cluster: &'a Cluster,
    reader: Option<&'a Reader>,
    written: Vec<Setting>,
    wish: Wish,
}

/// The request that keeps most of the job, in the open partitions if any can run it.
pub(super) fn replan(cluster: &Cluster, reader: Option<&Reader>, request: &Request) -> Option<Replanned> {
    let [component] = &request.components[..] else { return None };
    if !request.translated.is_empty() {
        return None;
    }
    let wish = wish_of(cluster, &Shape::new(request, component, cluster.version, &mut Vec::new()));
    let others = cluster.partitions_for(wish.gpus.is_some()).into_iter().map(|(other, _)| Some(other.name.clone()));
    let own = Some(wish.partition.clone()).filter(|own| own.is_some() || cluster.partitions.is_empty());
    let partitions = own.into_iter().chain(others.filter(|other| *other != wish.partition).take(MOST_PARTITIONS));
    let partitions = Vec::from_iter(partitions);
    let replanner = Replanner { cluster, reader, written: component.options.iter().map(Setting::of).collect(), wish };
    let mut best: Option<Replanned> = None;
    for partition in partitions {
        if best.as_ref().is_some_and(|best| !best.is_restricted && best.share >= MOVED) {
            break;
        }
        let is_better = |new: &Replanned| {
            best.as_ref().is_none_or(|best| (!new.is_restricted, new.share) > (!best.is_restricted, best.share))
        };
        if let Some(better) = replanner.in_partition(partition).filter(is_better) {
            best = Some(better);
        }
    }
    best
}

/// What a request asks for, as far as a wish can say it.
fn wish_of(cluster: &Cluster, shape: &Shape) -> Wish {
    let component = shape.component;
    let text = |name| component.text(name).map(String::from);
    let partition = match component.text(Opt::Partition) {
        Some(names) => names.split(',').find_map(|name| cluster.partition(name)),
        None => cluster.default_partition(),
    };
    let is_feature =
        |name: &str| cluster.nodes.iter().flat_map(|group| group.features.iter().flatten()).any(|own| own == name);
    let meant_type = component
        .text(Opt::Constraint)
        .filter(|name| !is_feature(name))
        .and_then(|name| gpu_type_called(cluster, name));
    let gpu_type = shape.demands.iter().find(|demand| demand.is_gpu()).and_then(|demand| demand.kind.clone());
    let (gpus, nodes) = (shape.gpus(), shape.nodes().max(1));
    let cpus_by_gpu = || Some(shape.cpus_per_gpu?.saturating_mul(gpus) / shape.tasks.unwrap_or(nodes).max(1));
    let memory = shape.memory.map(|memory| match memory {
        Memory::Node(mib) => mib,
        Memory::Cpu(mib) => mib.saturating_mul(shape.cpus.div_ceil(nodes)),
        Memory::Gpu(mib) => mib.saturating_mul(gpus.div_ceil(nodes)),
    });
    Wish {
        partition: partition.map(|partition| partition.name.clone()),
        account: text(Opt::Account),
        qos: text(Opt::Qos),
        gpu_type: gpu_type.or(meant_type.map(String::from)),
        constraint: text(Opt::Constraint).filter(|_| meant_type.is_none()),
        gpus: (gpus > 0 || meant_type.is_some()).then_some(Amount::Exactly(gpus.max(1))),
        nodes: component.get(Opt::Nodes).map(|_| nodes),
        tasks: component.number(Opt::Ntasks),
        tasks_per_node: component.number(Opt::NtasksPerNode).filter(|_| component.get(Opt::Ntasks).is_none()),
        cpus_per_task: component.number(Opt::CpusPerTask).or_else(cpus_by_gpu).filter(|cpus| *cpus > 0),
        memory: memory.filter(|mib| *mib > 0).map(Size::from_mib),
        time: shape.time.map(Amount::Exactly),
        ..Wish::default()
    }
}

impl Replanner<'_> {
    fn in_partition(&self, partition: Option<String>) -> Option<Replanned> {
        let is_own = partition == self.wish.partition;
        let (wish, names_kept) = self.with_usable_names(partition)?;
        let near = nearest(self.cluster, self.reader, &wish)?;
        let planned = self.read(near.plan.options.iter().map(String::as_str)).components.pop()?;
        let options = self.take_back(planned.options.iter().map(Setting::of).collect(), &near.plan.job);
        let lost = self.written.iter().filter(|old| !is_planned(old.name) && !options.contains(old)).count();
        let is_new = |name| options.iter().any(|new| new.name == name && !self.written.contains(new));
        let job = &near.plan.job;
        let terms = self
            .cluster
            .terms(job.partition.as_deref().filter(|_| !is_own), job.qos.as_deref().filter(|_| is_new(Opt::Qos)));
        Some(Replanned {
            is_moved: !is_own || is_new(Opt::Qos) || is_new(Opt::Account),
            is_restricted: terms.is_restricted(),
            share: near.share * names_kept * OPTION_LOST.powi(lost as i32) * if is_own { 1.0 } else { MOVED },
            options,
        })
    }

    /// The wish in one partition, less the names with which no job at all runs there, and what that leaves of it.
    fn with_usable_names(&self, partition: Option<String>) -> Option<(Wish, f64)> {
        type Name = (fn(&mut Wish) -> &mut Option<String>, f64);
        const NAMES: [Name; 4] = [
            (|wish| &mut wish.gpu_type, OTHER_HARDWARE),
            (|wish| &mut wish.constraint, OTHER_HARDWARE),
            (|wish| &mut wish.account, OTHER_IDENTITY),
            (|wish| &mut wish.qos, OTHER_IDENTITY),
        ];
        let gpus = self.wish.gpus.map(|_| Amount::Exactly(1));
        let mut least = Wish { partition: partition.clone(), gpus, ..Wish::default() };
        let runs = |wish: &Wish| nearest(self.cluster, self.reader, wish).is_some();
        let (mut wish, mut share) = (Wish { partition, ..self.wish.clone() }, runs(&least).then_some(1.0)?);
        for (name, left) in NAMES {
            name(&mut least).clone_from(name(&mut wish));
            if name(&mut least).is_some() && !runs(&least) {
                (*name(&mut least), *name(&mut wish), share) = (None, None, share * left);
            }
        }
        Some((wish, share))
    }

    /// Puts the script's own options back wherever the job still runs, with the GPUs that are `planned`.
    fn take_back(&self, mut options: Vec<Setting>, planned: &Job) -> Vec<Setting> {
        let mut attempt = |is_meant: &dyn Fn(Opt) -> bool| {
            let kept = options.iter().filter(|new| !is_meant(new.name));
            let old = self.written.iter().filter(|old| is_meant(old.name));
            // Of a range of nodes Slurm takes as many as are idle, and may only then meet a limit.
            if old.clone().any(|old| old.name == Opt::Nodes && old.word["--".len()..].contains('-')) {
                return;
            }
            let mixed = Vec::from_iter(kept.chain(old).cloned());
            let is_same = mixed.len() == options.len() && mixed.iter().all(|setting| options.contains(setting));
            if !is_same && self.runs(&mixed, planned) {
                options = mixed;
            }
        };
        let mut names = Vec::from_iter(self.written.iter().map(|old| old.name));
        names.extend([GPU_OPTIONS[0], CPUS[0], MEMORY_OPTIONS[0]].iter().chain(LAYOUT).chain(CHOSEN));
        // One option's return can make way for another's.
        for _ in 0..2 {
            attempt(&|name| !is_planned(name) && name != Opt::Array);
            attempt(&|name| GPU_OPTIONS.contains(&name) || LAYOUT.contains(&name));
            attempt(&|name| CPUS.contains(&name) || MEMORY_OPTIONS.contains(&name));
            for own in names.iter().filter(|name| **name != Opt::Array) {
                attempt(&|name| are_akin(name, *own));
            }
        }
        // An array that is too long is shortened afterwards, which is better than to lose it.
        options.extend(self.written.iter().filter(|old| old.name == Opt::Array).cloned());
        options
    }

    fn runs(&self, options: &[Setting], planned: &Job) -> bool {
        let (request, anyone) = (self.read(options.iter().map(|setting| setting.word.as_str())), Reader::default());
        let has_type = |job: &Job| {
            self.wish.gpu_type.is_none() || job.gpu_types.iter().all(|kind| planned.gpu_types.contains(kind))
        };
        self.cluster.readers_or(self.reader, &anyone).iter().any(|reader| {
            let jobs = Judge { cluster: self.cluster, reader, known: None }.jobs(&request);
            jobs.is_ok_and(|jobs| jobs.iter().all(|job| job.gpus() >= planned.gpus() && has_type(job)))
        })
    }

    fn read<'w>(&self, words: impl Iterator<Item = &'w str>) -> Request {
        let words = Vec::from_iter(words.map(Word::from));
        Request::from_words(Command::Sbatch, &words, self.cluster, Mode::default())
    }
}
