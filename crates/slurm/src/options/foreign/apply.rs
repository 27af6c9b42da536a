//! Puts translated options into a request, and tells the reader what a finding's foreign line stood for.

use super::{Translated, Translation};
use crate::{
    FaultKind, Finding, JobOption, OptionName as Opt, Request, Span, Takes,
    options::{Value, Word, value::LONGEST, words::Reader},
    submission::directive,
};

impl Reader<'_> {
    /// Adds the options to the component that has just been read, unless it or an earlier one has `--ignore-pbs`.
    pub(in crate::options) fn apply(&mut self, translation: &mut Option<Translation>) {
        let own = self.request.components.last().map_or(0, |component| component.options.len());
        translation.take_if(|_| self.latest(Opt::IgnorePbs).is_some());
        let Some(Translation { options, read }) = translation else { return };
        let reported = self.request.findings.len();
        for option in options.iter() {
            self.add_translated(option);
        }
        self.request.fragment |= read.fragment;
        if self.request.components.len() > 1 {
            self.request.findings.truncate(reported);
        } else if let Some(component) = self.request.components.last() {
            let (own, translated) = component.options.split_at(own);
            self.request.translated = translated.iter().map(|option| (option.span.clone(), spelling(option))).collect();
            self.request.findings.extend(overridden(own, translated).chain(read.findings.drain(..)));
        }
    }

    fn latest(&self, name: Opt) -> Option<&JobOption> {
        self.request.components.last()?.get(name)
    }

    fn add_translated(&mut self, Translated { name, value, span }: &Translated) {
        let Some(mut spec) = self.spec(name.as_str()) else { return };
        let mut value = value.clone();
        if let Some(value) = &mut value {
            spec.takes = Takes::Value;
            let earlier = self.latest(*name).and_then(|option| option.value.as_deref());
            if let Some(earlier) = earlier.filter(|earlier| adds_to_list(*name) && earlier.len() <= LONGEST) {
                value.text = format!("{earlier},{}", value.text);
            }
        }
        let start = Word { text: String::new(), span: span.start..value.as_ref().map_or(span.end, |_| span.start) };
        self.add(spec, &start, None, value.as_ref());
    }
}

fn adds_to_list(name: Opt) -> bool {
    matches!(name, Opt::Gres | Opt::Constraint | Opt::Export)
}

fn spelling(option: &JobOption) -> String {
    option.value.as_ref().map_or_else(|| format!("--{}", option.name), |value| format!("--{}={value}", option.name))
}

/// A warning for each `#SBATCH` option that loses to a foreign one with another value.
fn overridden<'a>(own: &'a [JobOption], translated: &'a [JobOption]) -> impl Iterator<Item = Finding> + 'a {
    let mut last: Vec<&JobOption> = translated.iter().rev().filter(|option| !adds_to_list(option.name)).collect();
    last.sort_by_key(|option| option.name);
    last.dedup_by_key(|option| option.name);
    last.into_iter().filter_map(|winner| {
        let loser = own.iter().rfind(|option| option.name == winner.name)?;
        let is_same = winner.value == loser.value || winner.parsed == loser.parsed && winner.parsed != Value::Plain;
        let message = format!("this overrides `{}`, since sbatch reads `#SBATCH` lines first", spelling(loser));
        let finding = Finding::warning(FaultKind::Adjusted, message).at(&winner.span).at(&loser.span);
        (!is_same).then(|| finding.help("remove one of them, or add `#SBATCH --ignore-pbs`"))
    })
}

impl Request {
    /// Starts the help of each finding on a foreign directive with the `#SBATCH` line that it stands for.
    pub(crate) fn explain_translations(&self, findings: &mut [Finding]) {
        /// A longer help would not be read, and a script of nothing but faults would cost their square.
        const MOST: usize = 100;
        for finding in findings.iter_mut().take(if self.translated.is_empty() { 0 } else { MOST }) {
            let is_blamed = |(span, _): &&(Span, String)| finding.spans.contains(span);
            let options = self.translated.iter().filter(is_blamed).take(MOST).map(|(_, option)| directive(option));
            let options = Vec::from_iter(options).join(" ");
            if !options.is_empty() {
                let rest = finding.help.take().map(|help| format!("; {help}")).unwrap_or_default();
                finding.help = Some(format!("sbatch reads this as `#SBATCH {options}`{rest}"));
            }
        }
    }
}
