//! The job builder's fields, read as what the reader needs.

use std::collections::BTreeMap;

use serde::Serialize;
use slurm::published::Gpu;
use slurm::{Amount, Command, Duration, Reader, Size, Wish};

use crate::Facts;

/// Each field's text, by its name.
pub(super) type Form = BTreeMap<String, String>;

/// More than any cluster has of anything that the form counts.
const MOST: u64 = 1_000_000;

pub(super) struct Needs<'a> {
    /// The whole of the wish but its partition and its kind of GPU.
    pub wish: Wish,
    pub gpus: u64,
    /// A kind's id or a GRES type; empty for any.
    pub gpu: &'a str,
    pub gpu_memory: Option<Size>,
    reader: &'a str,
    pub run: &'a str,
}

/// A field that cannot be read.
#[derive(Serialize)]
pub(super) struct Mistake {
    field: &'static str,
    message: &'static str,
    /// What it may mean.
    meanings: Vec<Edit>,
}

/// A change to the form that the reader can make with one click.
#[derive(Serialize)]
pub(crate) struct Edit {
    pub label: String,
    /// Fields by name, with their new texts.
    pub fields: Vec<(&'static str, String)>,
}

struct Fields<'a> {
    form: &'a Form,
    mistakes: Vec<Mistake>,
}

impl<'a> Fields<'a> {
    fn text(&self, field: &str) -> &'a str {
        self.form.get(field).map_or("", |text| text.trim())
    }

    fn filled(&self, field: &str) -> Option<&'a str> {
        Some(self.text(field)).filter(|text| !text.is_empty())
    }

    fn read<T>(&mut self, field: &'static str, message: &'static str, parse: fn(&str) -> Option<T>) -> Option<T> {
        let value = parse(self.filled(field)?);
        if value.is_none() {
            self.mistakes.push(Mistake { field, message, meanings: Vec::new() });
        }
        value
    }

    fn count(&mut self, field: &'static str) -> Option<u64> {
        self.read(field, "Give a whole number from 1 to a million.", |text| count(text).filter(|count| *count > 0))
    }

    fn time(&mut self, field: &'static str) -> Option<Amount<Duration>> {
        let meaning = |time: Duration| Edit { label: time.to_string(), fields: vec![(field, time.to_string())] };
        let meanings = Vec::from_iter(meanings(self.text(field)).into_iter().flatten().map(meaning));
        if meanings.is_empty() {
            return self.read(field, "Give a time with its unit, such as 30m, 4h or 2d.", time);
        }
        self.mistakes.push(Mistake { field, message: "Give a time with its unit. Which do you mean?", meanings });
        None
    }

    fn size(&mut self, field: &'static str) -> Option<Size> {
        self.read(field, "Give a number of gigabytes, such as 40.", |text| {
            let size: Size = if is_bare(text) { format!("{text}G").parse() } else { text.parse() }.ok()?;
            size.bytes().is_some_and(|bytes| bytes > 0).then_some(size)
        })
    }
}

fn count(text: &str) -> Option<u64> {
    text.parse().ok().filter(|count| *count <= MOST)
}

/// Whether a number has no unit.
fn is_bare(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// Slurm reads `36` and `36:00` as minutes, and most people mean hours.
fn meanings(text: &str) -> Option<[Duration; 2]> {
    let (more, less) = text.split_once(':').unwrap_or((text, "0"));
    let read = |units: [char; 2]| format!("{more}{} {less}{}", units[0], units[1]).parse().ok();
    let readings = [read(['h', 'm'])?, read(['m', 's'])?];
    Some(readings).filter(|_| is_bare(more) && is_bare(less) && readings[1] > Duration::default())
}

fn time(text: &str) -> Option<Amount<Duration>> {
    if text.eq_ignore_ascii_case("max") {
        return Some(Amount::Max);
    }
    text.parse().ok().filter(|time| *time > Duration::default()).map(Amount::Exactly)
}

impl<'a> Needs<'a> {
    pub(super) fn read(form: &'a Form) -> Result<Self, Vec<Mistake>> {
        let mut fields = Fields { form, mistakes: Vec::new() };
        let gpus = fields.read("gpus", "Give a whole number from 0 to a million.", count).unwrap_or(1);
        let is_interactive = fields.text("mode") == "interactive";
        let wish = Wish {
            command: Some(if is_interactive { Command::Srun } else { Command::Sbatch }),
            account: fields.filled("account").map(Into::into),
            gpus: Some(Amount::Exactly(gpus)),
            nodes: fields.count("nodes"),
            tasks_per_node: fields.count("tasks"),
            cpus_per_task: fields.count("cpus"),
            memory: fields.size("memory"),
            time: fields.time("time"),
            options: fields.filled("name").map(|name| format!("--job-name={name}")).into_iter().collect(),
            ..Wish::default()
        };
        let needs = Self {
            wish,
            gpus,
            gpu: fields.text("gpu"),
            gpu_memory: fields.size("gpu-memory"),
            reader: fields.text("reader"),
            run: fields.text("run"),
        };
        if fields.mistakes.is_empty() { Ok(needs) } else { Err(fields.mistakes) }
    }

    pub(super) fn reader(&self, facts: &Facts) -> Option<Reader> {
        facts.reader(self.reader, self.wish.account.as_deref())
    }

    pub(super) fn is_the_type(&self, gpu: &Gpu) -> bool {
        self.gpu.is_empty() || gpu.id == self.gpu || gpu.kind.as_deref() == Some(self.gpu)
    }

    pub(super) fn is_large_enough(&self, gpu: &Gpu) -> bool {
        self.gpu_memory.is_none_or(|least| gpu.memory.is_some_and(|memory| memory >= least))
    }

    /// One program cannot use several slices as it would several GPUs, so they are offered only when asked for by name.
    pub(super) fn works_together(&self, gpu: &Gpu) -> bool {
        !gpu.is_slice || self.gpus == 1 || !self.gpu.is_empty()
    }
}
