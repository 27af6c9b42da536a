//! One pass over one script, against one cluster.

use base::diagnostic::{Diagnostic, Severity};
use base::files::file_name;
use base::source::Span;
use data::catalogue::target::Target;
use data::{ClusterData, Database};
use rustc_hash::FxHashMap;
use shell::modules::State;
use slurm::{Reader, Word};

use super::allocation::Allocation;
use crate::assumption::{Assumption, Reason, Subject};
use crate::example::Example;
use crate::judgement::Judgement;
use crate::script::{Action, Code, Script, Sequence, Step, Style};
use crate::vocabulary::TOOLS;

pub(crate) struct Checker<'a> {
    pub(super) database: &'a Database,
    pub(super) cluster: Option<&'a ClusterData>,
    /// `None` is any reader.
    pub(super) reader: Option<&'a Reader>,
    /// False for a script file, which is exactly what `sbatch` reads.
    pub(super) in_page: bool,
    pub(super) example: Option<&'a Example>,
    /// Whether an earlier example has added a module tree.
    pub(super) has_earlier_tree: bool,
    pub(super) found: Judgement,
}

/// The shell that runs a sequence, as its steps so far have left it.
pub(super) struct ShellState {
    pub(super) style: Style,
    pub(super) allocation: Allocation,
    pub(super) modules: State<Span>,
    /// Whether the loaded CUDA releases have yet to be held against the present allocation.
    pub(super) has_unchecked_toolkits: bool,
    /// Whether NVIDIA's forward-compatibility libraries take the place of the node's driver.
    pub(super) has_newer_driver: bool,
    /// The programs that `nvcc` has built, by file name, each with its targets. With none, it may run on any GPU.
    pub(super) built: FxHashMap<String, Vec<Target>>,
    /// The same for AMD's targets, where they are known.
    pub(super) built_for_amd: FxHashMap<String, Vec<String>>,
    /// Whether the present command may never run, or is free to fail.
    pub(super) is_conditional: bool,
}

impl<'a> Checker<'a> {
    pub(crate) fn for_file(database: &'a Database, cluster: Option<&'a ClusterData>, reader: Option<&str>) -> Self {
        let found = Judgement { cluster: cluster.map(|cluster| cluster.name.clone()), ..Judgement::default() };
        let reader = cluster.zip(reader).and_then(|(cluster, name)| cluster.slurm.reader(name));
        Self { database, cluster, reader, in_page: false, example: None, has_earlier_tree: false, found }
    }

    pub(crate) fn for_example(database: &'a Database, cluster: Option<&'a ClusterData>, example: &'a Example) -> Self {
        let has_earlier_tree = example.earlier.module_tree;
        Self {
            in_page: true,
            example: Some(example),
            has_earlier_tree,
            ..Self::for_file(database, cluster, example.reader())
        }
    }

    /// Every fault of a script, whether or not its page means it.
    pub(crate) fn check(mut self, script: Script) -> Judgement {
        let Script { sequences, assumptions, placeholders, unlisted_accounts, leaves, .. } = script;
        self.found.assumptions = assumptions;
        sequences.iter().for_each(|sequence| self.sequence(sequence));
        if let Some(example) = self.example {
            self.sentence(example, &sequences);
            example.misnamed.iter().for_each(|names| self.misnamed(names));
        }
        Judgement { placeholders, unlisted_accounts, leaves, ..self.found }
    }

    fn sequence(&mut self, sequence: &Sequence) {
        let mut shell = ShellState {
            style: sequence.style,
            allocation: Allocation::default(),
            modules: State::at_login(),
            has_unchecked_toolkits: false,
            has_newer_driver: sequence.has_newer_driver,
            built: FxHashMap::default(),
            built_for_amd: FxHashMap::default(),
            is_conditional: false,
        };
        shell.modules.may_have_more = sequence.may_have_modules;
        self.found.checked.extend((sequence.style == Style::Script).then_some(Subject::Shell));
        for stretch in &sequence.stretches {
            self.shell_faults(stretch, sequence.style);
            self.invisible_characters(stretch, sequence.style);
            for step in &stretch.steps {
                self.step(&stretch.code, step, &mut shell);
                // `lint` says of directives only what the browser's checker does.
                if let Some(submission) = step.action.submission().filter(|_| self.in_page) {
                    self.comments(stretch, &submission.request);
                    self.equals_for_hyphen(&stretch.code, &submission.request);
                }
            }
            self.patterns(stretch);
        }
        self.variables(sequence);
        self.settle_modules(&mut shell);
    }

    fn step(&mut self, code: &Code, step: &Step, shell: &mut ShellState) {
        let words = &step.words;
        shell.is_conditional = step.is_conditional;
        if !matches!(step.action, Action::Module(_) | Action::AddModuleTree) {
            self.settle_modules(shell);
        }
        match &step.action {
            Action::Directives { submission, lacks_shebang } => {
                shell.allocation = self.submit(submission, code);
                if *lacks_shebang {
                    self.missing_shebang(code);
                }
            }
            Action::Launch(launch) => self.launch(code, launch, words, shell),
            Action::Query(request) => {
                self.query(code, request, &words[0]);
                self.started(code, words, shell);
            }
            Action::Slip(slip) => self.slip(code, *slip),
            Action::Module(call) => self.module(code, call, words, shell),
            Action::ModuleMention => self.module_mention(code),
            Action::AddModuleTree => shell.modules.has_own_tree = true,
            Action::Source => shell.modules.may_have_more = true,
            Action::Leave => shell.allocation = Allocation::default(),
            Action::Program => self.started(code, words, shell),
        }
        if !words.is_empty() {
            self.typography(
                code,
                words,
                if let Action::Launch(launch) = &step.action { launch.read_by_slurm } else { 1 },
            );
            if shell.style == Style::Script {
                self.missing_operand(code, words);
            }
        }
    }

    /// Holds a program against the allocation that it runs in, whether the shell or Slurm starts it.
    pub(super) fn started(&mut self, code: &Code, words: &[Word], shell: &mut ShellState) {
        let name = file_name(&words[0].text);
        if let Some(tool) = TOOLS.iter().find(|tool| **tool == name) {
            return self.tool(code, tool, words);
        }
        self.gpu_program(code, words, shell);
        self.vendor_program(code, &words[0], shell);
        self.launcher(code, words, shell);
        self.amd_build(code, words, shell);
        if name == "nvcc" {
            self.nvcc(code, words, shell);
        } else {
            self.built_program(code, &words[0], shell);
        }
    }

    pub(super) fn report(&mut self, problem: Diagnostic) {
        self.found.checked.extend(Subject::of(problem.rule));
        self.found.diagnostics.push(problem);
    }

    /// Reports what certainly fails as an error, and what only may as a warning.
    pub(super) fn report_as(&mut self, is_certain: bool, mut problem: Diagnostic) {
        problem.severity = if is_certain { Severity::Error } else { Severity::Warning };
        self.report(problem);
    }

    pub(super) fn assume(&mut self, span: Span, reason: Reason) {
        self.found.assumptions.push(Assumption { span, reason });
    }
}
