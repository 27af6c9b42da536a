//! The directives that come to life in the reader's browser: `availability()`, `job_builder()` and `script_checker()`.
//!
//! A page holds only what its form shows. What the form judges by is in a file of [`facts`], fetched when it is needed.

mod availability;
mod builder;
mod facts;
mod kinds;

use base::diagnostic::Diagnostic;
use data::ClusterData;
use data::schema::entries;
use markdown::Form;
use serde_json::{Value, json};
use template::Call;

use super::{Block, Directive, Scope};
use crate::routes;
pub(super) use availability::AVAILABILITY;
pub(super) use builder::JOB_BUILDER;
pub use facts::facts;

pub(super) static SCRIPT_CHECKER: Directive =
    Directive { name: "script_checker", parameters: &["cluster"], run: script_checker };

fn form(template: &'static str, cluster: &ClusterData, about: &str, view: Value) -> Form {
    let (name, title) = (cluster.name.clone(), cluster.title().to_owned());
    Form {
        template,
        about: format!("{about} {title}"),
        cluster: name,
        title,
        facts: None,
        runs_filter: cluster.publishes_filter(),
        view,
    }
}

fn with_facts(form: Form) -> Form {
    Form { facts: Some(routes::encode(&facts_path(&form.cluster))), ..form }
}

/// Where in the site a cluster's [`facts`] are.
pub fn facts_path(cluster: &str) -> String {
    format!("gresbook/clusters/{cluster}.json")
}

fn script_checker(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = slurm_cluster(call, scope)?;
    let view = json!({"readers": readers(cluster)});
    Ok(Block::Form(with_facts(form(SCRIPT_CHECKER.name, cluster, "Job script checker for", view))))
}

/// The cluster that an example would be for in the same place, where that is one cluster.
fn slurm_cluster<'a>(call: &Call, scope: &Scope<'a>) -> Result<&'a ClusterData, Diagnostic> {
    let cluster = if let [only] = scope.example_clusters(call)?[..] { only } else { scope.cluster_of(call)? };
    let message = || format!("this works only with Slurm, and `{}` has another scheduler", cluster.name);
    if cluster.is_slurm() { Ok(cluster) } else { Err(call.bad_argument("cluster", message())) }
}

/// The kinds of user to choose from, where there is a choice.
fn readers(cluster: &ClusterData) -> Vec<Value> {
    let readers = entries(&cluster.facts.readers);
    let has_choice = readers.clone().count() > 1;
    let choices = readers.filter(|_| has_choice);
    choices.map(|(name, reader)| json!({"id": name, "label": reader.description.as_ref().unwrap_or(name)})).collect()
}

/// How the theme's script finds a cluster's snapshot, and knows it for that cluster's.
fn snapshot(cluster: &ClusterData, scope: &Scope) -> String {
    let status = &scope.config.status;
    let names = Vec::from_iter(cluster.names());
    json!({"url": status.url_of(&cluster.name), "staleAfter": status.stale_after_seconds(), "names": names}).to_string()
}
