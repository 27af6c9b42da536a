//! The likely fix for a misspelt name.

use slurm::near::{CONSIDERED, nearest};
pub use slurm::near::{choices, closest};

/// How many broken anchors or references of one page get a suggestion, since each costs a pass over the candidates.
pub const PER_PAGE: usize = 100;

/// The path that `path` is most likely a slip for: a near name in its folder, or its name in another.
pub fn closest_path<'a>(path: &str, candidates: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    use crate::files::{file_name, parent};
    let (folder, name, candidates) = (parent(path), file_name(path), candidates.take(CONSIDERED));
    let stem = |name: &'a str| name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let siblings = candidates.clone().filter(|candidate| parent(candidate) == folder);
    let wanted = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let near = closest(wanted, siblings.clone().map(|sibling| stem(file_name(sibling))));
    let with_stem = |wanted: &str| siblings.clone().find(|sibling| stem(file_name(sibling)) == wanted);
    let namesakes = candidates.filter(|candidate| file_name(candidate) == name);
    let moved = || nearest(path, namesakes).map(|(_, candidate)| candidate);
    with_stem(wanted).or_else(moved).or_else(|| with_stem(near?))
}

/// "did you mean `x`?" when a candidate is close, otherwise the choices; `None` when there are none.
pub fn hint<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(close) = closest(name, candidates.iter().copied()) {
        return Some(format!("did you mean `{close}`?"));
    }
    choices(&candidates)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_slips_of_case_separator_and_order() {
        let keys = ["max_time", "default_time", "nodes"];
        for slip in ["max_tiem", "Max-Time", "maxtime", "MaxTime"] {
            assert_eq!(closest(slip, keys), Some("max_time"));
        }
        assert_eq!(closest("walltime", keys), None);
    }

    #[test]
    fn finds_a_slip_among_thousands() {
        let names: Vec<String> = (1000..5000).map(|number| format!("node-{number}-guide")).collect();
        assert_eq!(closest("node-4321-giude", names.iter().map(String::as_str)), Some("node-4321-guide"));
        assert_eq!(closest("Nod_4321-guide", names.iter().map(String::as_str)), Some("node-4321-guide"));
    }

    #[test]
    fn lists_the_choices_when_none_is_close() {
        assert_eq!(hint("zzz", ["a", "b"]).unwrap(), "the choices are `a`, `b`");
        assert_eq!(hint("zzz", []), None);
    }
}
