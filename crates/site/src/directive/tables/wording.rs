//! `headings` and `units`: a table in the author's own words, and with figures in the author's own units.

use base::diagnostic::Diagnostic;
use indexmap::{IndexMap, IndexSet};
use markdown::{Cell, Quantity};
use slurm::{Duration, Size};
use template::Call;

/// What a call says of its headings and units, by the keys of its columns or rows.
pub(crate) struct Wording<'a> {
    call: &'a Call,
    headings: IndexMap<String, String>,
    units: IndexMap<String, &'static (&'static str, Unit)>,
    /// Whether sizes and times with no unit of their own are in Slurm's spelling.
    is_slurms: bool,
}

#[derive(Clone, Copy)]
enum Unit {
    Bytes(u64),
    Seconds(u64),
    /// `2-00:00:00` and `512G`.
    Slurm,
}

/// As everywhere in the database, `GB` is another name for `GiB`.
static UNITS: [(&str, Unit); 10] = [
    ("MiB", Unit::Bytes(1 << 20)),
    ("GiB", Unit::Bytes(1 << 30)),
    ("TiB", Unit::Bytes(1 << 40)),
    ("MB", Unit::Bytes(1 << 20)),
    ("GB", Unit::Bytes(1 << 30)),
    ("TB", Unit::Bytes(1 << 40)),
    ("minutes", Unit::Seconds(60)),
    ("hours", Unit::Seconds(60 * 60)),
    ("days", Unit::Seconds(24 * 60 * 60)),
    ("slurm", Unit::Slurm),
];

impl<'a> Wording<'a> {
    /// Each key that the call gives must be among the `known` ones, which are called `noun`.
    pub(crate) fn of(call: &'a Call, noun: &str, known: &IndexSet<&str>) -> Result<Self, Diagnostic> {
        let pointed = |argument: &str, word: &str, message: String| {
            let mut fault = call.bad_argument(argument, message);
            fault.span = fault.span.narrow_to(&format!("\"{word}\""));
            fault
        };
        let by_key = |argument: &str, example: &str| {
            let help = format!("write it like `{argument}={{\"memory\": \"{example}\"}}`");
            let given = call.texts_by_name(argument).map_err(|fault| fault.help(help))?.unwrap_or_default();
            match given.iter().find(|(key, _)| !known.contains(key.as_str())) {
                Some((key, _)) => {
                    Err(pointed(argument, key, format!("there is no {noun} `{key}`")).hint(key, known.iter().copied()))
                }
                None => Ok(given),
            }
        };
        let unit = |(key, name): (String, String)| match UNITS.iter().find(|(own, _)| *own == name) {
            Some(unit) => Ok((key, unit)),
            None => Err(pointed("units", &name, format!("there is no unit `{name}`"))
                .hint(&name, UNITS.iter().map(|(own, _)| *own))),
        };
        let is_slurms = call.value("units").and_then(|value| value.as_str()) == Some("slurm");
        let units = if is_slurms { Vec::new() } else { by_key("units", "GiB")? };
        let units = units.into_iter().map(unit).collect::<Result<_, _>>()?;
        Ok(Self { call, headings: by_key("headings", "RAM")?.into_iter().collect(), units, is_slurms })
    }

    /// The author's heading; or else the `usual` one, with the unit that its figures have lost.
    pub(crate) fn heading(&self, key: &str, usual: &str) -> String {
        match (self.headings.get(key), self.units.get(key)) {
            (Some(own), _) => own.clone(),
            (None, Some((name, Unit::Bytes(_) | Unit::Seconds(_)))) => format!("{usual} ({name})"),
            (None, _) => usual.to_owned(),
        }
    }

    /// Writes the sizes or times of these cells in the unit that was asked for.
    pub(crate) fn convert(&self, key: &str, cells: &mut [Cell]) -> Result<(), Diagnostic> {
        let own = self.units.get(key);
        let Some((name, unit)) = own.map(|own| **own).or(self.is_slurms.then_some(("slurm", Unit::Slurm))) else {
            return Ok(());
        };
        let misfit = || self.call.bad_argument("units", format!("`{key}` cannot be shown in `{name}`"));
        let mut parts = cells.iter().flat_map(|cell| &cell.lines).flatten().peekable();
        if own.is_some() && parts.peek().is_some() && parts.all(|part| part.quantity.is_none()) {
            return Err(misfit());
        }
        for part in cells.iter_mut().flat_map(|cell| &mut cell.lines).flatten() {
            let (amount, each) = match (part.quantity, unit) {
                (Some(quantity), Unit::Slurm) => {
                    (part.text, part.code) = (quantity.to_slurm(), true);
                    continue;
                }
                (None, _) => continue,
                (Some(Quantity::Size(size)), Unit::Bytes(each)) => (Size::bytes(size), each),
                (Some(Quantity::Time(time)), Unit::Seconds(each)) => (Duration::seconds(time), each),
                _ => return Err(misfit()),
            };
            if let Some(amount) = amount {
                // Rounded down, so that a limit can be asked for as it is shown.
                part.text = ((u128::from(amount) * 100 / u128::from(each)) as f64 / 100.0).to_string();
            }
        }
        Ok(())
    }
}
