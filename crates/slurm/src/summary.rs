//! What a job gets and what it costs, in words.

use crate::{Cluster, Duration, Job, plural};

/// "2 GPUs, 32 CPUs and 250 GiB of memory on 1 node, for up to 4 hours".
pub fn summary(job: &Job, cluster: &Cluster) -> String {
    let mut parts = vec![if job.gpus() == 0 { "no GPU".into() } else { plural(job.gpus(), "GPU") }];
    parts.push(plural(job.cpus(), "CPU"));
    parts.extend(job.memory().map(|memory| format!("{memory} of memory")));
    let last = parts.pop().unwrap_or_default();
    let mut text = format!("{} and {last} on {}", parts.join(", "), plural(job.nodes(), "node"));
    text.extend(job.time.filter(|time| *time != Duration::UNLIMITED).map(|time| format!(", for up to {time}")));
    text.extend(charge(job, cluster, 1.0).map(|charge| format!(", at about {charge} an hour")));
    text
}

/// The charge for a job that runs to its time limit.
pub fn full_cost(job: &Job, cluster: &Cluster) -> Option<String> {
    charge(job, cluster, job.time?.minutes()? as f64 / 60.0)
}

/// It is a range where the job may get GPUs that have different rates.
fn charge(job: &Job, cluster: &Cluster, hours: f64) -> Option<String> {
    let [least, most] = job.hourly_charges(cluster)?.map(|units| cluster.tariff.charge(units * hours));
    Some(if least == most { most } else { format!("{least} to {most}") })
}
