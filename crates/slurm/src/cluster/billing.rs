//! What a centre charges for jobs, in its own terms.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::text::{ParseError, serde_as_text};

/// What charges are counted in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tariff {
    /// The name of one unit, such as `SU` or `credit`.
    pub unit: Option<String>,
    /// The name of several.
    pub units: Option<String>,
    /// What one unit costs.
    pub price: Option<Price>,
}

/// A partition's rates, in units for each hour. They take the place of Slurm's weights in what readers are told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rates {
    /// A core, with all its threads.
    pub core: Option<f64>,
    /// A CPU as Slurm counts them.
    pub cpu: Option<f64>,
    /// A GiB of memory.
    pub gib: Option<f64>,
    /// A node, however little of it the job has.
    pub node: Option<f64>,
    /// A GPU whose type has no rate.
    pub gpu: Option<f64>,
    /// A GPU by GRES type.
    pub gpu_types: BTreeMap<String, f64>,
    /// How a job's charges for each become one.
    pub combine: Combine,
}

/// How the charges for a job's resources become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Combine {
    /// They are added.
    #[default]
    Sum,
    /// Only the largest counts.
    Largest,
    /// That for GPUs is added to the largest of the others.
    GpusPlusLargest,
}

impl Rates {
    /// The rate for a GPU of this type. It is unknown if only other types have one.
    pub fn of_gpu(&self, kind: Option<&str>) -> Option<f64> {
        let own = self.gpu_types.iter().find(|(own, _)| kind.is_some_and(|kind| own.eq_ignore_ascii_case(kind)));
        own.map(|(_, rate)| *rate).or(self.gpu).or(self.gpu_types.is_empty().then_some(0.0))
    }
}

impl Tariff {
    /// What several units are called. An abbreviation such as `SU` has no plural.
    pub fn plural(&self) -> String {
        let unit = self.singular();
        let ending = if unit.ends_with(|c: char| c.is_ascii_lowercase() && c != 's') { "s" } else { "" };
        self.units.clone().unwrap_or_else(|| format!("{unit}{ending}"))
    }

    /// What one is called.
    pub fn singular(&self) -> &str {
        self.unit.as_deref().or(self.units.as_deref()).unwrap_or("billing unit")
    }

    /// "15 SU".
    pub fn amount(&self, units: f64) -> String {
        match decimal(units, 0) {
            one if one == "1" => format!("1 {}", self.singular()),
            number => format!("{number} {}", self.plural()),
        }
    }

    /// What so many units cost.
    pub fn cost(&self, units: f64) -> Option<Price> {
        self.price.as_ref().map(|price| Price { amount: price.amount * units, ..price.clone() })
    }

    /// "15 SU ($0.0735)".
    pub fn charge(&self, units: f64) -> String {
        let cost = self.cost(units).filter(|_| units > 0.0).map(|cost| format!(" ({cost})"));
        self.amount(units) + &cost.unwrap_or_default()
    }
}

/// A number to four significant digits, or to hundredths if that is finer. A fraction has at least `least` decimals.
pub fn decimal(number: f64, least: usize) -> String {
    const MOST: usize = 12;
    let scaled = std::iter::successors(Some(number * 100.0), |scaled| Some(scaled * 10.0));
    let places = 2 + scaled.take(MOST - 2).take_while(|scaled| *scaled < 1000.0).count();
    let text = format!("{number:.places$}");
    match text.trim_end_matches('0').split_once('.') {
        Some((whole, "")) => whole.into(),
        Some((whole, fraction)) => format!("{whole}.{fraction:0<least$}"),
        None => text,
    }
}

/// An amount of money, with its currency where the centre writes it: `$0.0049` or `0.03 EUR`.
#[derive(Clone, Debug, PartialEq)]
pub struct Price {
    before: String,
    /// The number.
    pub amount: f64,
    after: String,
}

impl FromStr for Price {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.trim();
        let is_currency = |c: char| !c.is_ascii_digit() && !".,-/".contains(c);
        let rest = text.trim_start_matches(is_currency);
        let number = rest.trim_end_matches(is_currency);
        let (before, after) = (&text[..text.len() - rest.len()], &rest[number.len()..]);
        let has_one_currency = number != text && [before, after].iter().all(|part| !part.trim().contains(' '));
        let amount =
            number.parse().ok().filter(|amount: &f64| has_one_currency && amount.is_finite() && *amount >= 0.0);
        amount.map(|amount| Self { before: before.into(), amount, after: after.into() }).ok_or_else(|| {
            ParseError::new(format!("`{text}` is not a price"))
                .help("write what one unit costs, with its currency and a decimal point: `$0.01` or `0.03 EUR`")
        })
    }
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.before, decimal(self.amount, 2), self.after)
    }
}

serde_as_text!(Price, |price| format!("{}{}{}", price.before, price.amount, price.after));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_charge_has_the_centres_unit_and_currency() {
        let tariff =
            |unit: &str, price: &str| Tariff { unit: Some(unit.into()), units: None, price: price.parse().ok() };
        assert_eq!(tariff("SU", "$0.0049").charge(65.0), "65 SU ($0.3185)");
        assert_eq!(tariff("credit", "0.03 EUR").charge(50.0), "50 credits (1.50 EUR)");
        assert_eq!(tariff("credit", "CHF 2").charge(1.0), "1 credit (CHF 2)");
        assert_eq!(tariff("credits", "£1").charge(0.0), "0 credits");
        assert_eq!(Tariff::default().charge(1.0 / 15.0), "0.06667 billing units");
        assert_eq!(Tariff::default().charge(12_345.678), "12345.68 billing units");
    }

    #[test]
    fn a_price_is_one_number_with_its_currency() {
        for text in ["", "$", "0.03", "0,03 EUR", "$-1", "$1/hour", "$1 per hour", "1 or 2 EUR", "$1e999"] {
            assert!(text.parse::<Price>().is_err(), "{text}");
        }
    }
}
