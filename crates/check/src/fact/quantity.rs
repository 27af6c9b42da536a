//! A figure as it was typed, and whether a careful reader would call it the same as a fact.

use std::ops::Range;

use base::figure::{self, CLOCKS, Dimension};

use super::attribute::{Attribute, Measure, Per, Role};
use super::vocabulary::Unit;

const GIB: f64 = (1u64 << 30) as f64;
/// How far a size may be rounded, as a share of itself.
const ROUNDING: f64 = 0.05;
/// The least share of a node's installed memory or disk that jobs get.
const USABLE: f64 = 0.85;
/// The same for its cores, of which a few may be kept for the system.
const CORES_USABLE: f64 = 0.95;
/// The same for a GPU's memory.
const GPU_USABLE: f64 = 0.98;

#[derive(Debug, Clone)]
pub(super) struct Quantity {
    /// In its unit.
    pub(super) number: f64,
    /// What its last digit is worth.
    pub(super) step: f64,
    /// Its own, or its column's.
    pub(super) unit: Option<Unit>,
    /// The 2 of `2 x 20 cores`.
    pub(super) times: f64,
    /// Its number and its own unit, in the passage.
    pub(super) range: Range<usize>,
    /// Where its number ends.
    pub(super) number_end: usize,
    /// Whether it is said to be what jobs can use.
    pub(super) is_usable: bool,
}

/// How well a figure fits a fact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// One is what is installed, and the other what is left for jobs.
    Loose,
    Same,
}

/// How to write a value as a figure was typed. See [`figure::write`].
#[derive(Debug, Clone, PartialEq)]
pub struct Style {
    /// Such as `# hours`.
    pub pattern: String,
    /// The unit, where the pattern does not give it.
    pub unit: Option<&'static str>,
}

impl Quantity {
    /// In seconds, bytes or things.
    pub(super) fn amount(&self) -> f64 {
        self.number * self.times * self.unit.map_or(1.0, |unit| unit.scale)
    }

    pub(super) fn fit(&self, fact: f64, Attribute(role, measure, per): Attribute) -> Option<Fit> {
        let Some(unit) = self.unit.filter(|_| fact.is_finite() && self.number.is_finite()) else {
            let is_of_cores = (role, measure, per) == (Role::Amount, Measure::Cpus, Per::Node);
            let has_kept_cores = is_of_cores
                && self.amount() % 8.0 == 0.0
                && fact % 8.0 != 0.0
                && (CORES_USABLE..1.0).contains(&(fact / self.amount()));
            return if self.amount() == fact { Some(Fit::Same) } else { has_kept_cores.then_some(Fit::Loose) };
        };
        let (typed, step) = (self.number * self.times, self.step * self.times);
        // A figure may be rounded, or cut short.
        let rounds_to = |scale: f64| {
            let off = fact / scale - typed;
            (-step / 2.0..step).contains(&off) && off.abs() <= typed * ROUNDING + 1e-9
        };
        let is_same = match unit.dimension {
            Dimension::Time if unit == Unit::MONTH || self.step < 1.0 => rounds_to(unit.scale),
            Dimension::Time => self.amount() == fact,
            Dimension::Count => rounds_to(unit.scale),
            // A card's memory is a name for it, and no measurement.
            Dimension::Size if measure == Measure::GpuMemory => {
                rounds_to(unit.scale) || (GPU_USABLE..=1.0).contains(&(self.amount() / fact))
            }
            // Units are taken for 1,000 or 1,024 of the next, in any mixture.
            Dimension::Size => {
                let is_larger_unit = typed % 1000.0 == 0.0 && typed / 1000.0 * 1024.0 * unit.scale == fact;
                is_larger_unit
                    || (0..=unit.scale.log2() as i32 / 10).any(|steps| rounds_to(unit.scale / 1.024f64.powi(steps)))
            }
        };
        let is_hardware = matches!(measure, Measure::Memory | Measure::LocalDisk) && role == Role::Amount;
        let is_built = |bytes: f64| per != Per::Node || measure == Measure::LocalDisk || (bytes / GIB) % 8.0 == 0.0;
        let is_left_of = |usable: f64, installed: f64| (USABLE..=1.0).contains(&(usable / installed));
        let is_loose = (is_left_of(fact, self.amount()) && (is_built(self.amount()) || self.step < 1.0))
            || (is_left_of(self.amount(), fact) && (self.is_usable || is_built(fact)) && per == Per::Node);
        let is_round = typed % 50.0 == 0.0 && (self.amount() / fact - 1.0).abs() <= ROUNDING;
        if is_same { Some(Fit::Same) } else { (is_hardware && (is_loose || is_round)).then_some(Fit::Loose) }
    }

    /// The way in which it is written in `passage`.
    pub(super) fn style(&self, passage: &str, dimension: Dimension) -> Option<Style> {
        let (number, ending) = (&passage[self.range.start..self.number_end], &passage[self.number_end..self.range.end]);
        let amount = self.amount() / self.times;
        let form = match number.split_once('.') {
            _ if number.starts_with(char::is_uppercase) => "Word".to_owned(),
            _ if number.starts_with(char::is_alphabetic) => "word".to_owned(),
            Some((_, decimals)) if decimals.ends_with('0') => format!("#.{}", "0".repeat(decimals.len())),
            _ if number.contains(',') => "#,###".to_owned(),
            _ if number.contains(' ') => "# ###".to_owned(),
            _ => "#".to_owned(),
        };
        let patterns = std::iter::once(form + ending).chain(CLOCKS.map(str::to_owned));
        let units = [None, self.unit.map(|unit| unit.name)];
        let mut styles = patterns.flat_map(|pattern| units.map(|unit| Style { pattern: pattern.clone(), unit }));
        styles.find(|style| style.write(amount, dimension).as_deref() == Some(&passage[self.range.clone()]))
    }
}

impl Style {
    pub(super) fn write(&self, amount: f64, dimension: Dimension) -> Option<String> {
        figure::write(amount, dimension, &self.pattern, self.unit).ok()
    }
}
