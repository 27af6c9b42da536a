//! The tables that `squeue` and `sacct` print. They can hold a million rows, so cells stay slices of the text.

use anyhow::{Context, Result, anyhow};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::dump::{Dump, fault};

/// What may stand between columns. `|` is `sacct`'s own, and `@` means nothing to the shell that `ssh` starts.
const DELIMITERS: [char; 4] = ['|', '@', ';', '\t'];

/// A header and the lines after it.
pub(super) struct Table<'a> {
    dump: &'a Dump,
    header: &'a str,
    delimiter: char,
    rows: &'a str,
}

impl<'a> Table<'a> {
    /// The first table in a dump that has this column.
    pub(super) fn find(dump: &'a Dump, column: &str) -> Option<Self> {
        let text = dump.text();
        let at = memchr::memmem::find(text.as_bytes(), column.as_bytes())?;
        let from_header = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..];
        let (header, rows) = from_header.split_once('\n').unwrap_or((from_header, ""));
        let delimiter = header.chars().find(|c| DELIMITERS.contains(c))?;
        header.split(delimiter).any(|name| name.trim() == column).then_some(Self { dump, header, delimiter, rows })
    }

    /// Calls `visit` with each row's cells under the columns `names`. Prompts and banners among the rows are passed over.
    pub(super) fn each_row<const N: usize>(
        &self,
        names: [&str; N],
        mut visit: impl FnMut([&'a str; N]) -> Result<()>,
    ) -> Result<()> {
        let columns: Vec<&str> = self.header.split(self.delimiter).map(str::trim).collect();
        let mut places = [0; N];
        for (place, name) in places.iter_mut().zip(names) {
            let lacks = || fault(&self.dump.span(self.header), format!("this table has no column `{name}`"));
            *place = columns.iter().position(|column| *column == name).ok_or_else(lacks)?;
        }
        let mut cells = Vec::with_capacity(columns.len());
        for line in self.rows.lines().filter(|line| *line != self.header) {
            cells.clear();
            cells.extend(line.splitn(columns.len(), self.delimiter));
            let visited = match cells.len() {
                ..=2 => continue,
                count if count < columns.len() => {
                    Err(anyhow!("this row has {count} columns, and the header has {}; is it cut off?", columns.len()))
                }
                _ => visit(places.map(|place| cells[place].trim_ascii())),
            };
            visited.map_err(|why| fault(&self.dump.span(line), format!("{why:#}")))?;
        }
        Ok(())
    }
}

/// A cell's value, unless Slurm says in one of its ways that there is none.
pub(super) fn given(cell: &str) -> Option<&str> {
    Some(cell).filter(|cell| !matches!(*cell, "" | "N/A" | "(null)" | "None" | "Unknown"))
}

/// A time in seconds since 1970, which Slurm has printed so, or in its usual form by the clocks of `zone`.
pub(super) fn time(cell: &str, zone: &TimeZone) -> Result<Option<u64>> {
    let by_clock = |text: &str| zone.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let read = |text: &str| {
        let instant =
            text.parse().map_or_else(|_| by_clock(text), |seconds| jiff::Timestamp::from_second(seconds).ok());
        let seconds = instant.and_then(|instant| u64::try_from(instant.as_second()).ok());
        seconds.with_context(|| format!("`{text}` is not a time; set SLURM_TIME_FORMAT=%s"))
    };
    given(cell).map(read).transpose()
}

/// A whole number, of which there may be none.
pub(super) fn number(cell: &str) -> Result<Option<u64>> {
    given(cell).map(|text| text.parse().map_err(|_| anyhow!("`{text}` is not a whole number"))).transpose()
}
