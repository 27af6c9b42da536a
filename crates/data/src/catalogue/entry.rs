//! One model of `gpus.yaml`. Parsing them all takes longer than judging a script, and a cluster has few of them.

use std::sync::OnceLock;

use base::mapped::lines;
use indexmap::IndexMap;

use crate::schema::GpuModel;

/// A model's lines, parsed on first use.
pub(super) struct Entry {
    /// Names are matched against every model's, so it is read without parsing.
    pub(super) family: Option<&'static str>,
    text: &'static str,
    model: OnceLock<GpuModel>,
}

impl Entry {
    /// Splits the lines under `models` at each id.
    pub(super) fn all(text: &'static str) -> IndexMap<&'static str, Self> {
        let id =
            |line: &'static str| line.strip_prefix("  ")?.strip_suffix(':').filter(|id| !id.starts_with([' ', '#']));
        let starts: Vec<_> = lines(text).filter_map(|(start, line)| Some((start, id(line)?))).collect();
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([text.len()]);
        let entry = |(&(start, id), end): (&(usize, &'static str), usize)| {
            let text = &text[start..end];
            let family = lines(text).find_map(|(_, line)| line.strip_prefix("    family: "));
            (id, Self { family, text, model: OnceLock::new() })
        };
        starts.iter().zip(ends).map(entry).collect()
    }

    pub(super) fn model(&self) -> &GpuModel {
        self.model.get_or_init(|| {
            let file = super::embedded(&format!("models:\n{}", self.text));
            super::table(&file, "models").pop().expect("an entry holds one model").1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{BUILT_IN, Models, embedded, models, table};

    #[test]
    fn the_entries_hold_what_the_whole_file_does() {
        let whole: Models = table(&embedded(include_str!("gpus.yaml")), "models");
        assert_eq!(Vec::from_iter(models()), Vec::from_iter(whole.iter().map(|(id, model)| (id.as_str(), model))));
        assert!(BUILT_IN.models.values().all(|entry| entry.family == entry.model().family.as_deref()));
    }
}
