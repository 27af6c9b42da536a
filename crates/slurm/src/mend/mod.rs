//! The nearest script that runs, in place of one that does not.
//!
//! Each step mends what it can and has admission judge the result, so nothing here knows a rule. `replan` chooses the
//! resources anew, and `text` edits the script.

mod replan;
mod text;

use crate::{Cluster, Finding, Fix, Mode, Reader, Request, admit, options::GPU_OPTIONS};

/// More faults than any script has that is worth mending.
const MOST_STEPS: usize = 24;

/// A script that [`admit`] accepts, with as little changed as could be found. Only directives and the first line change.
///
/// This can take hundreds of verdicts, so it is for a person who waits on one script.
pub fn mend(cluster: &Cluster, reader: Option<&Reader>, script: &str) -> Option<String> {
    let (mut script, mut has_replanned) = (script.to_owned(), false);
    for _ in 0..MOST_STEPS {
        let request = Request::from_script(&script, cluster, Mode::default());
        let mut errors = admit(cluster, reader, &request).findings;
        errors.retain(Finding::is_error);
        let Some(first) = errors.first() else { return Some(script) };
        if errors.len() > MOST_STEPS {
            return None;
        }
        let is_unread = request.findings.iter().any(Finding::is_error);
        let slip = errors.iter().filter(|error| error.excess.is_none()).find_map(|error| error.fix.as_deref());
        let lowering = errors.iter().find_map(|error| error.fix.as_deref());
        let mut replanned = || {
            let is_first = !std::mem::replace(&mut has_replanned, true);
            let new = is_first.then(|| replan::replan(cluster, reader, &request))??;
            // Where the job stays, the findings' own fixes change less.
            let is_better = new.is_moved || errors.iter().any(|error| error.fix.is_none());
            is_better.then(|| text::with_options(&script, &request.components[0], &new.options))
        };
        let fixed = |fix: &Fix| text::replace(&script, &fix.span, &fix.replacement);
        script = match is_unread {
            true => first.fix.as_deref().map(fixed),
            false => slip.map(fixed).or_else(|| replanned().or_else(|| lowering.map(fixed))),
        }
        .or_else(|| without_fault(&script, &request, first))?;
    }
    None
}

/// The last resort is to leave out what is at fault. A job that asked for GPUs keeps one.
fn without_fault(script: &str, request: &Request, fault: &Finding) -> Option<String> {
    let span = fault.spans.first()?;
    let options = request.components.iter().flat_map(|component| &component.options);
    let mut for_gpus = options.filter(|option| GPU_OPTIONS.contains(&option.name));
    let is_only_gpus = for_gpus.next().is_some_and(|option| option.span == *span) && for_gpus.next().is_none();
    let mended = text::replace(script, span, if is_only_gpus { "--gres=gpu:1" } else { "" });
    (mended != script).then_some(mended)
}
