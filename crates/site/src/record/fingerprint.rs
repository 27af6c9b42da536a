//! What a recorded run knows its example by.

use std::collections::HashMap;

use base::files::Files;
use check::example::{Example, clusters_of};
use check::{Judgement, Ruling};
use data::{ClusterData, Database};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use shell::modules::Wanted;

use super::{Attempt, declared_files};

/// A digest of each example of a page that can be tried in this way. Its place does not count, so it may move.
pub fn fingerprints(
    attempt: Attempt,
    examples: &[Example],
    page: &str,
    files: &Files,
    database: &Database,
    reads: &mut Vec<String>,
) -> HashMap<usize, String> {
    match attempt {
        Attempt::Run => of_tests(examples, page, files, database, reads),
        Attempt::DryRun => {
            let of_index = |(index, example)| Some((index, of_requests(example, database)?));
            examples.iter().enumerate().filter_map(of_index).collect()
        }
    }
}

/// A test is known by its text, output, files and facts, and by those before it in its sequence.
fn of_tests(
    examples: &[Example],
    page: &str,
    files: &Files,
    database: &Database,
    reads: &mut Vec<String>,
) -> HashMap<usize, String> {
    let (mut found, mut latest) = (HashMap::new(), HashMap::<&str, String>::new());
    for (index, example) in examples.iter().enumerate().filter(|(_, example)| example.is_test()) {
        let sequence = example.marks.value("sequence");
        let on = |(cluster, judgement)| {
            let mut facts = facts(cluster, &judgement);
            facts["modules"] = modules(example, cluster);
            facts
        };
        let fingerprint = digest(json!({
            "text": example.text.text(),
            "output": example.output.as_ref().map(|output| output.text()),
            "files": declared_files(examples, index, page, files, reads).ok(),
            "after": sequence.and_then(|name| latest.get(name)),
            "facts": judgements(example, database).map(on).collect::<Value>(),
        }));
        latest.extend(sequence.map(|name| (name, fingerprint.clone())));
        found.insert(index, fingerprint);
    }
    found
}

/// A dry run sees only the text and the scheduler. It cannot speak for an example that also has a fragment of a request.
fn of_requests(example: &Example, database: &Database) -> Option<String> {
    if example.content.is_inline() || example.marks.has("nocheck") {
        return None;
    }
    let judged = Vec::from_iter(judgements(example, database));
    let is_whole = |judgement: &Judgement| {
        let asks = |ruling: &&Ruling| ruling.is_whole || check::options(&ruling.request).next().is_some();
        let mut asking = judgement.submissions.iter().filter(asks).peekable();
        asking.peek().is_some() && asking.all(|ruling| ruling.is_whole)
    };
    let all_facts = || judged.iter().map(|(cluster, judgement)| facts(cluster, judgement)).collect::<Value>();
    let alone = judged.is_empty().then(|| check::judge_to_run(example, database, None));
    judged
        .iter()
        .map(|(_, judgement)| judgement)
        .chain(&alone)
        .any(is_whole)
        .then(|| digest(json!({"text": example.text.text(), "facts": all_facts()})))
}

fn judgements<'a>(example: &'a Example, database: &'a Database) -> impl Iterator<Item = (&'a ClusterData, Judgement)> {
    let on = |cluster: &'a ClusterData| (cluster, check::judge_to_run(example, database, Some(&cluster.name)));
    clusters_of(&example.clues, database).0.into_iter().map(on)
}

fn digest(mut whole: Value) -> String {
    // So that a release which knows more kinds of fact gives the same digest for a book that states none of them.
    base::json::prune(&mut whole, |field| *field == json!([]) || *field == false);
    Sha256::digest(whole.to_string())[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What the database says of the partitions, QOS, accounts and nodes that an example uses.
fn facts(cluster: &ClusterData, judgement: &Judgement) -> Value {
    let rules = &cluster.slurm;
    let job = |job: &slurm::Job| {
        let partition = job.partition.as_deref().and_then(|name| rules.partition(name));
        let qos = [job.qos.as_ref(), partition.and_then(|partition| partition.qos.as_ref())];
        // How many such nodes there are, and what they are called, changes nothing for the job.
        let node = |index: &usize| {
            let group = &cluster.groups[*index];
            let shape =
                slurm::NodeGroup { hosts: None, count: None, partitions: Vec::new(), ..rules.nodes[*index].clone() };
            json!([shape, group.hardware.driver, group.gpus.iter().map(|gpu| &gpu.title).collect::<Vec<_>>()])
        };
        json!({
            "partition": partition,
            "qos": qos.map(|name| rules.find_qos(name?)),
            "account": job.account.as_deref().and_then(|name| rules.account(name)),
            "nodes": job.groups.iter().map(node).collect::<Value>(),
        })
    };
    let jobs = judgement.submissions.iter().flat_map(|submission| &submission.jobs);
    json!({
        "cluster": cluster.name,
        "version": rules.version,
        "settings": rules.settings,
        "site": rules.site,
        "jobs": jobs.map(job).collect::<Value>(),
    })
}

/// What it says of the modules that an example loads.
fn modules(example: &Example, cluster: &ClusterData) -> Value {
    let loads = example.text.text().lines().filter(|line| line.contains("module ") || line.contains("ml "));
    let loaded = loads.flat_map(|line| line.split([' ', '\t', ';', '"', '\'']));
    let installed = cluster.installed_modules();
    let stated = |word| {
        let wanted = installed.follow_aliases(Wanted::new(word, installed.list));
        let versions = cluster.modules()?.get(wanted.name)?.versions.as_ref()?;
        Some(Vec::from_iter(wanted.candidates()?.into_iter().filter_map(|(own, _)| versions.get_key_value(own))))
    };
    loaded.map(|word| json!(stated(word))).collect()
}
