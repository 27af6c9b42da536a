//! Findings that would bury the rest, each kind told once. The counts stand in the help, so that a baseline outlives them.

use std::collections::BTreeMap;

use base::diagnostic::{Diagnostic, Severity};
use base::rules;
use base::rules::template::MACRO;
use base::text::count;

/// An unknown option that a guide uses this often is more likely its site's own than a slip.
const HABIT: usize = 2;

/// Whether [`excuse_macros`] would change anything.
pub fn has_macros_to_excuse(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|problem| *problem.rule == MACRO)
}

/// Puts one warning in place of the errors about each macro that cannot be expanded. `diagnostics` is in order of place.
pub fn excuse_macros(diagnostics: &mut Vec<Diagnostic>) {
    let mut uses = BTreeMap::<String, usize>::new();
    for problem in diagnostics.iter().filter(|problem| *problem.rule == MACRO) {
        *uses.entry(problem.message.clone()).or_default() += 1;
    }
    diagnostics.retain_mut(|problem| {
        if *problem.rule != MACRO {
            return true;
        }
        let Some(times) = uses.remove(&problem.message) else { return false };
        let refusal = match (problem.is_error(), times) {
            (true, _) => Some(format!("`gresbook build` refuses it, in {}", count(times, "place"))),
            (false, 2..) => Some(format!("it is in {times} places")),
            (false, _) => None,
        };
        problem.help = problem.help.take().into_iter().chain(refusal).reduce(|help, more| format!("{help} ({more})"));
        problem.severity = Severity::Warning;
        true
    });
}

/// Keeps only the first warning about the unknown options that a guide uses again and again. It is for a book
/// with no cluster, which has nowhere to list them.
pub fn fold_site_options(diagnostics: &mut Vec<Diagnostic>) {
    let option = |problem: &Diagnostic| {
        let is_doubt = problem.rule == rules::slurm::of(slurm::FaultKind::UnknownOption) && !problem.is_error();
        // One with a repair is a slip, however often it is made.
        (is_doubt && problem.fix.is_none()).then(|| problem.span.text().split('=').next().map(str::to_owned)).flatten()
    };
    let mut uses = BTreeMap::<String, usize>::new();
    for name in diagnostics.iter().filter_map(option) {
        *uses.entry(name).or_default() += 1;
    }
    uses.retain(|_, times| *times >= HABIT);
    let all = Vec::from_iter(uses.iter().map(|(name, times)| format!("`{name}` {times} times")));
    let mut summary = Some(format!("the guide uses {}", all.join(", ")));
    diagnostics.retain_mut(|problem| {
        if !option(problem).is_some_and(|name| uses.contains_key(&name)) {
            return true;
        }
        let Some(summary) = summary.take() else { return false };
        problem.help = Some(format!("{summary}; {}", problem.help.take().unwrap_or_default()));
        true
    });
}
