//! The GPU-hours that a run asks for, which must fit its budget before any job is submitted.

use anyhow::{Result, bail};
use slurm::{Cluster, Job, Mode, Request};

use crate::doctest::{Case, Sequence, case};

/// What the jobs' time limits add up to, if that is within the budget.
pub(super) fn gpu_hours(sequences: &[Sequence], rules: &Cluster, budget: f64) -> Result<f64> {
    let mut costs = Vec::new();
    for sequence in sequences {
        for case in sequence.iter().filter(|case| case.obstacle.is_none()) {
            costs.push((&case.name, jobs_of(case, sequence, rules).iter().map(cost).sum::<f64>()));
        }
    }
    let hours = costs.iter().fold(0.0, |sum, (_, cost)| sum + cost);
    match costs.iter().max_by(|one, other| one.1.total_cmp(&other.1)) {
        None => Ok(0.0),
        Some(_) if hours <= budget => Ok(hours),
        Some((name, most)) if most.is_infinite() => {
            bail!("`{name}` asks for GPUs with no time limit, so no budget of GPU-hours covers it; none was submitted")
        }
        Some((name, most)) => bail!(
            "the jobs ask for {hours:.2} GPU-hours, which is over the budget of {budget}; none was submitted\n\
             `{name}` asks for most, {most:.2}. Lower its --time, choose fewer examples with a filter, or raise --budget"
        ),
    }
}

fn cost(job: &Job) -> f64 {
    if job.gpus() == 0 {
        return 0.0;
    }
    let hours = job.time.and_then(slurm::Duration::seconds).map_or(f64::INFINITY, |seconds| seconds as f64 / 3600.0);
    hours * job.gpus() as f64 * job.array.as_ref().map_or(1, |array| array.jobs()) as f64
}

/// The jobs that a case asks for itself, and those of the files that it hands to `sbatch`.
fn jobs_of(case: &Case, sequence: &[Case], rules: &Cluster) -> Vec<Job> {
    let mut jobs: Vec<Job> = case.submissions.iter().flat_map(case::jobs_of).collect();
    for line in case.example.text.text().lines().filter(|line| line.contains("sbatch ")) {
        if let Some(file) = sequence.iter().flat_map(|own| &own.files).find(|file| line.contains(&file.path)) {
            let request = Request::from_script(&file.text, rules, Mode { page: true, ..Mode::default() });
            jobs.extend(slurm::admit(rules, None, &request).jobs);
        }
    }
    jobs
}
