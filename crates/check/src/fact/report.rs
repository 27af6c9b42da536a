//! Words a claim that the database contradicts.

use std::borrow::Cow;

use base::diagnostic::{Diagnostic, Fix, Severity};
use base::rules::fact::{GONE, OUTPUT, SENTENCE, TABLE};

use super::attribute::Measure;
use super::existence::Absence;
use super::judged::Judged;
use super::known::Known;
use super::passage::{Passage, Shape};
use super::read::{Force, Named, Naming};

/// How many of the facts that a claim may mean are shown.
const SHOWN: usize = 3;

pub(super) fn figure(judged: &Judged, facts: &[Cow<Known>], passage: &Passage) -> Diagnostic {
    let (quantity, closest) = (&judged.claim.quantity, &facts[0]);
    let typed = &passage.text.text()[quantity.range.clone()];
    let rule = match passage.shape {
        Shape::Table(_) => &TABLE,
        Shape::Listing(_) | Shape::Modules => &OUTPUT,
        Shape::Paragraph | Shape::Item | Shape::Heading | Shape::Tabs(_) | Shape::Options(_) => &SENTENCE,
    };
    let mut distinct: Vec<&Known> = Vec::new();
    for fact in facts {
        if distinct.len() <= SHOWN && distinct.iter().all(|other| other.value != fact.value) {
            distinct.push(fact);
        }
    }
    let claimed =
        match quantity.unit.filter(|_| quantity.number_end == quantity.range.end && !typed.contains([':', '-'])) {
            _ if quantity.times != 1.0 => format!("{} × {typed}", quantity.times),
            Some(unit) => format!("{typed} {}{}", unit.name, if unit.name.ends_with('B') { "" } else { "s" }),
            None => typed.to_owned(),
        };
    let message = match closest.attribute.1 {
        Measure::Backup => format!("{} is {}", closest.owner, closest.value.text),
        _ => format!("{} is {}, not {claimed}", described(closest), closest.value.text),
    };
    let mut problem = Diagnostic::new(rule, passage.text.span(quantity.range.clone()), message);
    let corrected = corrected(judged, closest, passage.text.text());
    problem.help = Some(match &distinct[1..] {
        [] => format!("write `{corrected}`"),
        others => {
            let others = Vec::from_iter(
                others.iter().take(SHOWN - 1).map(|fact| format!("{} is {}", described(fact), fact.value.text)),
            );
            format!("write `{corrected}` if that is meant; {}", others.join(", and "))
        }
    });
    match &closest.span {
        Some(span) => problem.related.push((span.clone(), "the database has it here".to_owned())),
        None => problem.message += ", by the GPU catalogue",
    }
    let fix = passage.text.exact_span(quantity.range.clone()).map(|span| Fix { span, replacement: corrected });
    if judged.is_certain && *rule == TABLE {
        problem.fix = fix;
    } else {
        (problem.severity, problem.suggestion) = (Severity::Warning, fix);
    }
    problem
}

/// "the time limit of `batch`"
pub(super) fn described(fact: &Known) -> String {
    format!("the {} of {}", fact.attribute.in_words(), fact.owner)
}

/// The fact in the author's unit and form, where they can hold it.
fn corrected(judged: &Judged, fact: &Known, passage: &str) -> String {
    let (quantity, measure) = (&judged.claim.quantity, fact.attribute.1);
    if measure == Measure::Backup && judged.claim.column.is_some() {
        return if fact.value.amount == 0.0 { "No" } else { "Yes" }.to_owned();
    }
    let style =
        quantity.style(passage, measure.dimension()).filter(|_| !measure.is_version() && quantity.number.is_finite());
    let amount = fact.value.amount / quantity.times;
    let in_unit = amount / quantity.unit.map_or(1.0, |unit| unit.scale);
    let has_own_unit = quantity.number_end < quantity.range.end;
    let is_awkward = has_own_unit && (in_unit < 1.0 || (measure.is_of_jobs() && (in_unit * 2.0).fract() != 0.0));
    style
        .filter(|_| !is_awkward)
        .and_then(|style| style.write(amount, measure.dimension()))
        .unwrap_or_else(|| fact.value.text.clone())
}

pub(super) fn name(naming: &Naming, absence: Absence, passage: &Passage) -> Diagnostic {
    let rule = match (&passage.shape, naming.what) {
        (Shape::Listing(_) | Shape::Modules, _) => &OUTPUT,
        (Shape::Table(_), Named::DefaultModule) => &TABLE,
        (_, Named::DefaultModule) => &SENTENCE,
        _ => &GONE,
    };
    let mut problem =
        Diagnostic::new(rule, passage.text.span(naming.range.clone()), absence.message).help(absence.help);
    problem.related.extend(absence.related.map(|(span, words)| (span, words.to_owned())));
    problem.severity = if *rule == GONE && matches!(passage.shape, Shape::Table(_)) && naming.force == Force::Plain {
        Severity::Error
    } else {
        Severity::Warning
    };
    problem
}
