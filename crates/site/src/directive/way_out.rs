//! What an author can write instead, when a directive asks for more than Slurm allows.

use slurm::{Amount, Cluster, FaultKind, Nearest, Reader, Wish};

/// How many partitions are tried for the most that could be asked for.
const MOST_PARTITIONS: usize = 40;

/// The most that could be asked for, and a partition that would meet the wish as it stands.
pub(super) fn way_out(cluster: &Cluster, reader: Option<&Reader>, wish: &Wish, fault: FaultKind) -> Option<String> {
    if !matches!(
        fault,
        FaultKind::GpuLimit
            | FaultKind::TimeLimit
            | FaultKind::NodeLimit
            | FaultKind::CpuLimit
            | FaultKind::MemoryLimit
    ) {
        return None;
    }
    let public = cluster.partitions.iter().filter(|partition| !partition.hidden).take(MOST_PARTITIONS);
    let mut places: Vec<Option<String>> = public.map(|partition| Some(partition.name.clone())).collect();
    if wish.partition.is_some() || places.is_empty() {
        places = vec![wish.partition.clone()];
    }
    let nearest = |partition| slurm::nearest(cluster, reader, &Wish { partition, ..wish.clone() });
    let best = places.into_iter().filter_map(nearest).max_by(|a, b| a.share.total_cmp(&b.share));
    let mut ways = Vec::from_iter(best.and_then(|Nearest { wish: near, .. }| lowered(wish, &near)));
    if let Ok(plan) = slurm::plan(cluster, reader, &Wish { partition: None, ..wish.clone() })
        && let Some(name) = &plan.job.partition
    {
        let caveat = cluster.terms(Some(name), plan.job.qos.as_deref()).caveat();
        ways.push(format!(
            "use `partition=\"{name}\"`{}",
            caveat.map(|own| format!(", which {own}")).unwrap_or_default()
        ));
    }
    (!ways.is_empty()).then(|| ways.join("; or "))
}

/// The arguments that are lower in the nearest wish.
fn lowered(wish: &Wish, near: &Wish) -> Option<String> {
    fn lower<T: Ord>(wish: &Wish, near: &Wish, amount: fn(&Wish) -> Option<T>) -> Option<T> {
        amount(near).filter(|most| amount(wish).is_some_and(|asked| *most < asked))
    }
    let gpus = lower(wish, near, |own| own.gpus.and_then(Amount::exact));
    let time = lower(wish, near, |own| own.time.and_then(Amount::exact));
    let arguments = [
        gpus.map(|most| format!("`gpus={most}` (`gpus=\"max\"` follows the limit)")),
        time.map(|most| format!("`time=\"{most}\"` (`time=\"max\"` follows the limit)")),
        lower(wish, near, |own| own.nodes).map(|most| format!("`nodes={most}`")),
        lower(wish, near, |own| own.tasks).map(|most| format!("`ntasks={most}`")),
        lower(wish, near, |own| own.tasks_per_node).map(|most| format!("`ntasks_per_node={most}`")),
        lower(wish, near, |own| own.cpus_per_task).map(|most| format!("`cpus_per_task={most}`")),
        lower(wish, near, |own| own.memory).map(|most| format!("`mem=\"{}\"`", most.to_slurm())),
    ];
    let arguments: Vec<String> = arguments.into_iter().flatten().collect();
    (!arguments.is_empty()).then(|| format!("ask for at most {}", arguments.join(" and ")))
}
