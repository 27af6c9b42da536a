//! Reads an example or a file into a [`Script`].

use std::ops::Range;

use base::mapped::{Mapped, lines};
use data::{ClusterData, Database};
use slurm::{is_directive, is_foreign_directive};

use super::blocks::Origin;
use super::{Action, Code, Excuse, NO_CLUSTER, Script, Style};
use crate::assumption::{Assumption, Reason};
use crate::example::{Content, Earlier, Example, Said, WrittenFor};
use crate::placeholders;
use crate::shell::session::Label;

/// One guess can bring the next into view, as `OPTIONS` does in `srun OPTIONS -n N`.
const MOST_READINGS: usize = 3;

/// One reading of one text.
pub(super) struct Reader<'a> {
    pub(super) database: &'a Database,
    /// The rules to read options by; `None` on a cluster with another scheduler.
    pub(super) slurm: Option<&'a slurm::Cluster>,
    /// False for a script file, which has no placeholders and is no fragment.
    pub(super) in_page: bool,
    pub(super) is_prose: bool,
    /// Whether `#PBS` or `#BSUB` lines alone make a request to Slurm.
    pub(super) takes_foreign: bool,
    pub(super) earlier: Earlier,
    pub(super) script: Script<'a>,
    /// What seems to be a placeholder and was not read as one, by its place in the example.
    pub(super) guesses: Vec<Range<usize>>,
    /// The assumptions that those guesses are.
    pub(super) guessed: Vec<Assumption>,
    /// The whole values of options that take a name, each with what a placeholder there is called.
    pub(super) named_values: Vec<(Range<usize>, &'static str)>,
}

impl<'a> Script<'a> {
    /// Reads an example. Where a word fails as a value and seems to be a placeholder, it reads the example again.
    pub(crate) fn of_example(example: &'a Example, database: &'a Database, cluster: Option<&'a ClusterData>) -> Self {
        let (mut placeholders, mut guessed) = (example.placeholders.clone(), Vec::new());
        let mut readings = 1..MOST_READINGS;
        loop {
            let mut reader = Reader::new(database, cluster, example.earlier);
            (reader.in_page, reader.is_prose) = (true, example.content.is_inline());
            reader.takes_foreign = cluster.is_some_and(ClusterData::is_slurm) && is_foreign_script(example);
            reader.example(example, Code::new(&example.text, &placeholders));
            if !reader.guesses.is_empty() && readings.next().is_some() {
                placeholders::add(&mut placeholders, example.text.text(), reader.guesses);
                guessed.append(&mut reader.guessed);
                continue;
            }
            // An account is one thing however a page spells it.
            for (value, name) in reader.named_values {
                let found = placeholders.binary_search_by_key(&value.start, |placeholder| placeholder.range.start);
                if let Ok(index) = found
                    && placeholders[index].range.end >= value.end
                    && let Some(written) = &mut placeholders[index].name
                {
                    name.clone_into(written);
                }
            }
            reader.script.assumptions.append(&mut guessed);
            return Self { placeholders, ..reader.script };
        }
    }

    /// Reads a file exactly as `sbatch` does.
    pub(crate) fn of_file(text: &'a Mapped, database: &'a Database, cluster: Option<&'a ClusterData>) -> Self {
        let mut reader = Reader::new(database, cluster, Earlier::default());
        reader.scripts(Code::new(text, &[]), Origin::File);
        reader.script
    }
}

/// Whether a block offers Slurm another scheduler's directives. Beside a script of Slurm's own, they are a comparison.
fn is_foreign_script(example: &Example) -> bool {
    let lines = || example.text.text().lines();
    example.written_for != WrittenFor::Another && lines().any(is_foreign_directive) && !lines().any(is_directive)
}

impl<'a> Reader<'a> {
    fn new(database: &'a Database, cluster: Option<&'a ClusterData>, earlier: Earlier) -> Self {
        Self {
            database,
            slurm: cluster.map_or(Some(&NO_CLUSTER), |cluster| cluster.is_slurm().then_some(&cluster.slurm)),
            in_page: false,
            is_prose: false,
            takes_foreign: false,
            earlier,
            script: Script { leaves: earlier, ..Script::default() },
            guesses: Vec::new(),
            guessed: Vec::new(),
            named_values: Vec::new(),
        }
    }

    fn example(&mut self, example: &Example, code: Code<'a>) {
        let excuses =
            [example.shown_failure.map(Excuse::Shown), (example.said == Said::Wrong).then_some(Excuse::CalledWrong)];
        for excuse in excuses.into_iter().flatten() {
            self.excuse(&code, 0..code.text().len(), excuse);
        }
        let is_test = example.marks.has("test");
        let block = Origin::Block { is_file: is_test || example.download_name().is_some() };
        match example.content {
            Content::Script => self.scripts(code, block),
            Content::Commands if self.takes_foreign => self.scripts(code, block),
            Content::Commands if is_test => self.commands(code, Style::Script),
            Content::Commands if Label::of(&example.language) == Label::Plain => self.commands(code, Style::Unlabelled),
            Content::Commands => self.commands(code, Style::Listed),
            Content::Session => self.session(&code, &example.language),
            Content::Other => self.embedded(&code),
            Content::InlineCommand if code.text().starts_with('#') => {
                self.scripts(code, Origin::Block { is_file: false });
            }
            Content::InlineCommand => self.commands(code, Style::Inline),
            Content::InlineOptions => self.lone_options(code),
            Content::InlineModule => self.lone_step(code, Action::ModuleMention),
            Content::Slip(slip) => self.lone_step(code, Action::Slip(slip)),
        }
    }

    pub(super) fn assume(&mut self, code: &Code, range: Range<usize>, reason: Reason) {
        self.script.assumptions.push(Assumption { span: code.mapped.span(range), reason });
    }

    /// Notes that the page shows the lines of a range as wrong.
    pub(super) fn excuse(&mut self, code: &Code, range: Range<usize>, excuse: Excuse) {
        let starts = lines(&code.text()[range.clone()]).map(|(at, _)| range.start + at);
        self.script.excuses.extend(starts.map(|start| (code.mapped.span(start..start), excuse)));
    }
}
