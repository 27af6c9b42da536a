//! Makes any example a shell script that reports on itself, with the same lines as the example.

use std::ops::Range;

use base::files::file_name;
use base::mapped::Mapped;
use base::text::shell_word;
use check::example::Content;
use check::shell::session::{self, Interpreter, Label};
use check::shell::{body_start, interpreter, is_command};
use site::record::File;

use super::case::{self, Case};

const WATCH: &str = include_str!("watch.bash");
const TRAPS: &str = include_str!("traps.bash");
const SHELLS: &[&str] = &["bash", "sh", "dash", "ksh", "zsh"];
/// Words of the commands that can bring further programs within reach.
const SETUP_WORDS: &[&str] = &["module", "ml", "source", "activate", "spack"];
const NO_PYTHON_SESSIONS: &str = "sessions at Python's prompt are not run";

/// What a runner starts.
pub(super) struct Program {
    /// The script's file name, which is also its job's default name.
    pub(super) name: String,
    /// The script as the reader has it.
    pub(super) source: Mapped,
    /// What its folder must hold.
    pub(super) files: Vec<File>,
    /// What it must print: one passage in all, or one for each command of a session.
    pub(super) expected: Vec<Expected>,
    /// For a session, the lines of `source` that each command takes, counted from 1.
    pub(super) commands: Vec<Range<usize>>,
    needs: Vec<String>,
    gpus: u64,
}

/// Output that a page shows.
pub(super) struct Expected {
    pub(super) text: Mapped,
    /// The line after which it would stand, while it is empty.
    pub(super) follows: Mapped,
    /// Whether it stands among commands.
    pub(super) is_in_session: bool,
}

impl Program {
    /// Fails with the reason why the example cannot be run.
    pub(super) fn of(case: &Case) -> Result<Self, String> {
        let example = &case.example;
        let needs = || example.marks.words("needs").map(|(need, _)| need);
        let jobs = case.submissions.iter().flat_map(case::jobs_of);
        let most_gpus = jobs.flat_map(|job| job.shares).map(|share| share.gpus()).max();
        let shown = |text: &Mapped| {
            let block = text.span(0..0);
            let fence = block.slice(0..block.text().find('\n').unwrap_or(0));
            Expected { text: text.clone(), follows: Mapped::of(fence), is_in_session: false }
        };
        let mut program = Self {
            name: example.download_name().unwrap_or("example.sh").to_owned(),
            source: example.text.clone(),
            files: case.files.clone(),
            expected: example.output.iter().map(shown).collect(),
            commands: Vec::new(),
            needs: needs().filter(|need| *need != "gpu").map(str::to_owned).collect(),
            gpus: if needs().any(|need| need == "gpu") { most_gpus.unwrap_or(1).max(1) } else { 0 },
        };
        let is_python = Label::of(&example.language) == Label::Python;
        match (interpreter(example.text.text()), example.content) {
            (_, Content::Session) => program.type_in(&example.language)?,
            (Some(name), _) if SHELLS.contains(&file_name(name)) => {}
            (Some(name), _) => program.wrap(case, name, ""),
            (None, Content::Other) if example.text.text().starts_with(">>>") => {
                return Err(NO_PYTHON_SESSIONS.to_owned());
            }
            (None, Content::Other) if is_python => program.wrap(case, "python3", "python3 "),
            (None, Content::Other) => {
                return Err(format!(
                    "nothing runs `{}`: name this block in the `files=` of one that does",
                    example.language
                ));
            }
            (None, _) => {}
        }
        Ok(program)
    }

    /// The words of its `#!` line.
    pub(super) fn shebang(&self) -> Option<&str> {
        self.source.text().lines().next()?.strip_prefix("#!").map(str::trim)
    }

    /// Saves code in another language as a file, and runs that from a script with the same directives.
    fn wrap(&mut self, case: &Case, interpreter: &str, launcher: &str) {
        let path = case.example.download_name().unwrap_or("example").to_owned();
        let text = self.source.text();
        let header = text.lines().take_while(|line| line.starts_with('#') || line.trim().is_empty());
        let directives: String =
            header.filter(|line| super::case::is_read_by_sbatch(line)).flat_map(|line| [line, "\n"]).collect();
        let script = format!("#!/bin/bash\n{directives}{launcher}./{}\n", shell_word(&path));
        self.files.push(File { path, text: text.to_owned() });
        self.needs.push(interpreter.to_owned());
        self.source = Mapped::generated(script, case.example.span.clone());
    }

    /// Puts a session's commands into one script, so that they share a shell.
    fn type_in(&mut self, language: &str) -> Result<(), String> {
        let shown = self.source.clone();
        self.source = shown.slice(0..0);
        let session = session::of_example(language, shown.text());
        let exchanges = session.map(|session| session.exchanges).unwrap_or_default();
        let (mut line, mut expected) = (1, Vec::new());
        for exchange in &exchanges {
            if exchange.interpreter == Interpreter::Python {
                return Err(NO_PYTHON_SESSIONS.to_owned());
            }
            for typed in &exchange.lines {
                self.source.push_slice(&shown, typed.text.clone());
            }
            let last = &exchange.lines[exchange.lines.len() - 1];
            let follows = shown.slice(last.prompt.start..last.text.end);
            let line_end = if self.source.text().ends_with('\n') { "" } else { "\n" };
            self.source.push_generated(&format!("{line_end}__gb_next && :\n"), &follows.span(0..0));
            self.commands.push(line..line + exchange.lines.len());
            line += exchange.lines.len() + 1;
            expected.push(Expected { text: shown.slice(exchange.output.clone()), follows, is_in_session: true });
        }
        self.source.push_generated(":\n", &shown.span(0..0));
        // A session that shows only commands may have its output in a block of its own.
        if self.expected.is_empty() || expected.iter().any(|own| !own.text.text().trim().is_empty()) {
            self.expected = expected;
        }
        Ok(())
    }

    /// The script to run. `setup` is shell code that goes first, and `sees_gpus` says whether it runs where its GPUs are.
    pub(super) fn script(&self, setup: &str, sees_gpus: bool) -> String {
        let text = self.source.text();
        let is_setup =
            |line: &str| line.split_whitespace().any(|word| SETUP_WORDS.contains(&word) || word.contains("PATH="));
        let setups = (1..).zip(text.lines()).filter(|(_, line)| is_command(line) && is_setup(line));
        let watch = format!(
            "__gb_needs={} __gb_gpus={} __gb_ready_after={} __gb_last_line={} __gb_traps={}\n{setup}\n{WATCH}",
            shell_word(&self.needs.join(" ")),
            if sees_gpus { self.gpus } else { 0 },
            setups.last().map_or(0, |(number, _)| number),
            text.lines().count(),
            shell_word(&commands_of(TRAPS)),
        );
        // All of it goes on the first command's line, so that no line changes its number.
        let escaped = commands_of(&watch).replace('\\', r"\\").replace('\n', r"\n");
        let (head, body) = text.split_at(body_start(text));
        let gap = if head.is_empty() || head.ends_with('\n') { "" } else { "\n" };
        format!("{head}{gap}eval \"$(printf %b {})\"; {body}\n\nexit\n", shell_word(&escaped))
    }
}

/// Shell code without its comments and blank lines.
fn commands_of(code: &str) -> String {
    code.lines().filter(|line| is_command(line)).flat_map(|line| [line, "\n"]).collect()
}
