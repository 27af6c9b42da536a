//! What a job gets, in words.

use slurm::{Duration, Job, Tariff, plural};

/// "2 GPUs, 32 CPUs and 250 GiB of memory on 1 node, for up to 4 hours".
pub(crate) fn summary(job: &Job, tariff: &Tariff) -> String {
    let mut parts = vec![if job.gpus() == 0 { "no GPU".into() } else { plural(job.gpus(), "GPU") }];
    parts.push(plural(job.cpus(), "CPU"));
    parts.extend(job.memory().map(|memory| format!("{memory} of memory")));
    let last = parts.pop().unwrap_or_default();
    let mut text = format!("{} and {last} on {}", parts.join(", "), plural(job.nodes(), "node"));
    text.extend(job.time.filter(|time| *time != Duration::UNLIMITED).map(|time| format!(", for up to {time}")));
    text.extend(job.hourly_charge.map(|units| format!(", at about {} an hour", tariff.charge(units))));
    text
}
