//! Slips of the pen: characters that cannot be seen, a dash that is missing, a script outside its block or misnamed.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Severity};
use base::files::file_name;
use base::rules;
use base::rules::markup::SCRIPT_AS_PROSE;
use base::rules::shell::{INVISIBLE_CHARACTER, TYPOGRAPHIC_QUOTE};
use base::rules::slurm::SCRIPT_NAME;
use slurm::{FaultKind, OptionName, Request, Word};

use super::checker::Checker;
use super::variables::unknown_variable;
use crate::example::description::announces_output;
use crate::example::{Misnamed, Slip};
use crate::script::{Action, Code, Stretch, Style, options};
use crate::shell::{invisible_in, is_invisible};

impl Checker<'_> {
    /// Reports a slip in running text, which is all of `code`.
    pub(super) fn slip(&mut self, code: &Code, slip: Slip) {
        let (text, all) = (code.text(), 0..code.text().len());
        let problem = match slip {
            Slip::Variable => unknown_variable(code, all, text),
            Slip::Invisible => invisible(code, all, false),
            Slip::CurlyQuote => {
                let problem = code.fault(&TYPOGRAPHIC_QUOTE, all, "the shell does not read curly quotes");
                Some(problem.help("use straight quotes, and put the option in backticks"))
            }
            Slip::Letter => {
                let rule = rules::slurm::of(FaultKind::UnknownOption);
                let mut problem = code.fault(rule, all.clone(), format!("the option `-{text}` has lost its dash"));
                problem.fix = code.fix(all, format!("-{text}"));
                Some(problem.help(format!("write `-{text}`")))
            }
            Slip::ScriptLine => {
                let problem =
                    code.fault(&SCRIPT_AS_PROSE, all, "this script is not in a block of code, so it is shown as prose");
                Some(problem.help("put a line of three backticks before and after it"))
            }
        };
        problem.into_iter().for_each(|problem| self.report_as(false, problem));
    }

    /// Reports the characters among a text's commands that readers copy and cannot see.
    pub(super) fn invisible_characters(&mut self, stretch: &Stretch, style: Style) {
        let Stretch { code, syntax, steps, .. } = stretch;
        if code.text().is_ascii() {
            return;
        }
        let lead = self.example.and_then(|example| example.lead.as_ref()).filter(|_| style == Style::Listed);
        let style = if lead.is_some_and(|lead| announces_output(lead.text())) { Style::Unlabelled } else { style };
        let mut words = Vec::from_iter(syntax.outputs.iter().chain(&syntax.assignments));
        for step in steps.iter().filter(|step| !step.words.is_empty()) {
            let name = step.words[0].text.trim_start_matches(is_invisible);
            // A line of output may start with anything.
            let is_command =
                name.starts_with(|c: char| c.is_ascii_lowercase() || "./".contains(c)) && !name.ends_with(':');
            // Slurm's own reading reports what spoils its options.
            let read_by_slurm = if let Action::Launch(launch) = &step.action { launch.read_by_slurm } else { 0 };
            if (is_command || style == Style::Script) && !matches!(name, "echo" | "printf") {
                words.extend(&step.words[read_by_slurm..]);
            }
        }
        // A byte-order mark before `#!` is a fault of the first line, which is reported as such.
        for word in words.into_iter().filter(|word| !word.text.starts_with("\u{feff}#!")) {
            // In quotes, and in what may be output, a space of any kind is only text.
            let is_bare = style != Style::Unlabelled && !code.text()[word.span.clone()].contains(['"', '\'']);
            if let Some(problem) = invisible(code, word.span.clone(), is_bare) {
                self.report_as(problem.is_error() && !matches!(style, Style::Unlabelled | Style::Inline), problem);
            }
        }
    }

    /// Reports an option that stands where Slurm looks for the program or the script, as in `srun ntasks=4 ./a`.
    pub(super) fn option_as_program(&mut self, code: &Code, program: &Word) {
        if let Some((name, _)) = program.text.split_once('=').filter(|(name, _)| OptionName::parse(name).is_some()) {
            let message = format!("`{name}` has no dashes, so Slurm takes it for the program to run");
            let mut problem = code.fault(rules::slurm::of(FaultKind::UnknownOption), program.span.clone(), message);
            problem.fix = code.fix(program.span.start..program.span.start, "--");
            self.report(problem.help(format!("write `--{name}`")));
        }
    }

    /// Reports `--job=name=a`, which Slurm takes for an abbreviation with the value `name=a`.
    pub(super) fn equals_for_hyphen(&mut self, code: &Code, request: &Request) {
        for option in options(request).filter(|option| option.value.as_ref().is_some_and(|it| it.contains('='))) {
            let (written, name) = (code.text().get(option.span.clone()).unwrap_or_default(), option.long_name());
            let mended = written.replacen('=', "-", 1);
            if mended.strip_prefix("--").and_then(|rest| rest.strip_prefix(name)).is_some_and(|it| it.starts_with('='))
            {
                let message = format!("with `=` for a hyphen, this gives `--{name}` another value than is meant");
                let mut problem = code.fault(rules::slurm::of(FaultKind::UnknownOption), option.span.clone(), message);
                problem.fix = code.fix(option.span.clone(), &mended);
                self.report_as(false, problem.help(format!("write `{mended}`")));
            }
        }
    }

    pub(super) fn misnamed(&mut self, Misnamed { saved, submitted }: &Misnamed) {
        let (name, other) = (file_name(saved.text()), file_name(submitted.text()));
        let message = format!("this submits `{other}`, but the script above is called `{name}`");
        let problem = Diagnostic::new(&SCRIPT_NAME, submitted.clone(), message).related(saved.clone(), "named here");
        self.report(problem.help("use one name for both"));
    }
}

/// The finding for a word with such characters. Browsers often copy an odd space as a plain one, so that only warns.
fn invisible(code: &Code, word: Range<usize>, with_spaces: bool) -> Option<Diagnostic> {
    let text = &code.text()[word.clone()];
    let character = invisible_in(text, with_spaces)?;
    let (what, help) = match character.is_whitespace() {
        true => ("a space that the shell takes for part of a word", "type an ordinary space"),
        false => ("a character that cannot be seen, and that readers would copy", "delete it"),
    };
    let message = format!("this holds U+{:04X}, {what}", u32::from(character));
    let mut problem = code.fault(&INVISIBLE_CHARACTER, word.clone(), message).help(help);
    let plain = |c: char| match c {
        _ if c.is_whitespace() && with_spaces && !c.is_ascii() => Some(' '),
        _ => Some(c).filter(|c| c.is_ascii() || c.is_whitespace()),
    };
    problem.fix = code.fix(word, String::from_iter(text.chars().filter_map(plain)));
    problem.severity = if character.is_whitespace() { Severity::Warning } else { Severity::Error };
    Some(problem)
}
