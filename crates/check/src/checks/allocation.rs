//! What a job has won, and whether that is enough for the programs that run in it.

use base::diagnostic::Severity;
use base::files::file_name;
use base::rules::slurm::NO_GPU;
use base::source::Span;
use slurm::{
    Cluster, Component, Hardware, Job, JobOption, NodeGroup, OptionName as Opt, Request, UNKNOWN, Unknown, Word,
};

use super::checker::{Checker, ShellState};
use crate::assumption::Reason;
use crate::script::{Amounts, Code, Submission, options};

/// Programs that are of no use without a GPU.
pub const GPU_PROGRAMS: &[&str] = &["nvidia-smi", "rocm-smi", "amd-smi", "nvtop", "nvaccelinfo", "deviceQuery"];
/// Options that have no say in a job's nodes and GPUs, whatever their value.
const BYSTANDERS: &[Opt] =
    &[Opt::Account, Opt::JobName, Opt::Output, Opt::Error, Opt::MailUser, Opt::MailType, Opt::Time, Opt::Wrap];

/// What a request has won, for the commands that then run in it.
#[derive(Default)]
pub(super) struct Allocation {
    /// What each component gets.
    pub(super) jobs: Vec<Job>,
    /// Whether its request is all in view.
    pub(super) is_whole: bool,
    /// The option that asks for GPUs.
    pub(super) gpu_option: Option<Span>,
    /// Only a whole request with one component has these.
    pub(super) bounds: Option<Bounds>,
    /// What its request says, which needs no cluster.
    pub(super) asked: Amounts,
    /// That request, if it is in view.
    pub(super) place: Option<Span>,
}

impl Allocation {
    pub(super) fn is_certain(&self) -> bool {
        self.bounds.as_ref().is_some_and(|bounds| bounds.is_certain)
    }
}

/// The most that a job has.
pub(super) struct Bounds {
    /// The request, or the option of it that was found to want a GPU.
    place: Span,
    pub(super) nodes: Option<u64>,
    pub(super) gpus: Option<u64>,
    /// Whether no placeholder, plug-in or further option can change them.
    is_certain: bool,
}

impl Checker<'_> {
    /// What a request has won on this cluster. Warns if it goes to GPU nodes and asks for no GPU.
    pub(super) fn allocate(
        &mut self,
        submission: &Submission,
        jobs: Vec<Job>,
        code: &Code,
        cluster: &Cluster,
    ) -> Allocation {
        let Submission { request, place, may_be_excerpt, .. } = submission;
        let gpu_option = gpu_option(request).map(|option| code.mapped.span(option.span.clone()));
        let is_whole = !request.fragment;
        let ([component], [job], true) = (&request.components[..], &jobs[..], is_whole) else {
            return Allocation { jobs, is_whole, gpu_option, ..Allocation::default() };
        };
        let has = |names: &[Opt]| names.iter().any(|name| component.get(*name).is_some());
        let has_fixed_nodes = match component.get(Opt::Nodes) {
            Some(nodes) => is_number(nodes),
            None => !has(&[Opt::Ntasks, Opt::Gpus, Opt::Nodelist, Opt::Nodefile]),
        };
        let has_fixed_gpus = match component.asks_for_gpus() {
            true => (has_fixed_nodes || has(&[Opt::Gpus])) && !has(&[Opt::GpusPerSocket]) && job.gpus() > 0,
            false => job.gpus() == 0 && cluster.nodes.iter().any(NodeGroup::has_gpus),
        };
        let is_open = |option: &JobOption| {
            let is_unknown =
                option.value.as_deref().is_some_and(|value| value.is_empty() || value.contains([UNKNOWN, '$']));
            is_unknown && !BYSTANDERS.contains(&option.name)
        };
        let mut bounds = Bounds {
            place: code.mapped.span(place.clone()),
            nodes: has_fixed_nodes.then(|| job.nodes()),
            gpus: (has_fixed_gpus && !has(&[Opt::Exclusive])).then(|| job.gpus()),
            // A file's options are often completed on sbatch's command line.
            is_certain: self.in_page
                && !may_be_excerpt
                && !cluster.site.is_opaque()
                && !component.options.iter().any(is_open),
        };
        if bounds.gpus == Some(0)
            && let Some((name, option)) = gpu_destination(component, job, cluster)
        {
            let message = format!("this job is sent to `{name}` but asks for no GPU, so it gets none");
            let problem = code.fault(&NO_GPU, option.span.clone(), message).help("add `--gres=gpu:1`");
            bounds.place = problem.span.clone();
            self.report_as(false, problem);
        }
        Allocation { jobs, is_whole, gpu_option, bounds: Some(bounds), ..Allocation::default() }
    }

    /// Checks a command that may be of no use without a GPU.
    pub(super) fn gpu_program(&mut self, code: &Code, words: &[Word], shell: &mut ShellState) {
        let name = file_name(&words[0].text);
        let is_query = |word: &Word| word.text == "-h" || word.text.starts_with("--help") || word.text == "--version";
        let Some(bounds) = &shell.allocation.bounds else { return };
        if !GPU_PROGRAMS.contains(&name) || words.iter().any(is_query) {
            return;
        }
        let span = code.mapped.span(words[0].span.clone());
        let knows_of_gpus = self.cluster.is_some_and(|cluster| cluster.slurm.nodes.iter().any(NodeGroup::has_gpus));
        match bounds.gpus {
            Some(0) if shell.is_conditional => self.assume(span, Reason::MayNotRun(name.to_owned())),
            None if !knows_of_gpus => self.assume(span, Reason::Slurm(Unknown::Nodes(Hardware::Gpus))),
            _ => self.needs_gpu(code, &words[0], true, shell),
        }
    }

    /// Reports the first program that needs a GPU in a job that has none.
    pub(super) fn needs_gpu(&mut self, code: &Code, program: &Word, is_certain: bool, shell: &mut ShellState) {
        let Some(bounds) = shell.allocation.bounds.take_if(|bounds| bounds.gpus == Some(0)) else { return };
        let is_certain = is_certain && bounds.is_certain;
        let last = self.found.diagnostics.iter_mut().rfind(|problem| *problem.rule == NO_GPU);
        if let Some(warning) = last.filter(|problem| problem.span == bounds.place) {
            warning.related.push((code.mapped.span(program.span.clone()), "this needs one".to_owned()));
            warning.severity = if is_certain { Severity::Error } else { Severity::Warning };
        } else {
            let message = format!("`{}` runs in a job that has no GPU", file_name(&program.text));
            let problem =
                code.fault(&NO_GPU, program.span.clone(), message).related(bounds.place, "this asks for none");
            self.report_as(is_certain, problem.help("add `--gres=gpu:1`"));
        }
    }
}

pub(super) fn gpu_option(request: &Request) -> Option<&JobOption> {
    options(request).rfind(|option| option.name == Opt::Gres || option.name.as_str().starts_with("gpus"))
}

/// Whether a value is neither a range nor a placeholder.
fn is_number(option: &JobOption) -> bool {
    option.value.as_deref().is_some_and(|value| value.parse::<u64>().is_ok())
}

/// The partition or feature that a job names, and the option that does, if nobody would choose it but for its GPUs.
fn gpu_destination<'a>(component: &'a Component, job: &Job, cluster: &Cluster) -> Option<(&'a str, &'a JobOption)> {
    let named = |name| component.get(name).and_then(|option| Some((option.value.as_deref()?, option)));
    let says_gpu = |name: &str| name.to_ascii_lowercase().contains("gpu");
    let is_all_gpus = |name: &str| cluster.groups_in(name).all(|(_, group)| group.has_gpus());
    let is_usual = |partition: &slurm::Partition| partition.default != Some(false) && !is_all_gpus(&partition.name);
    let is_special = |name| cluster.groups_in(name).next().is_some() && cluster.partitions.iter().any(is_usual);
    let partition = named(Opt::Partition).filter(|(name, _)| {
        job.partition.as_deref() == Some(*name) && is_all_gpus(name) && (says_gpu(name) || is_special(name))
    });
    let groups = || job.groups.iter().map(|index| &cluster.nodes[*index]);
    let is_gpu_type = |name: &str| groups().flat_map(NodeGroup::gpus).any(|gpu| gpu.kind.as_deref() == Some(name));
    let is_gpu_feature = |name: &str| {
        (says_gpu(name) || is_gpu_type(name)) && !job.groups.is_empty() && groups().all(NodeGroup::has_gpus)
    };
    partition.or_else(|| named(Opt::Constraint).filter(|(name, _)| is_gpu_feature(name)))
}
