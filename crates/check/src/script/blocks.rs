//! Scripts: their directives, then their commands. Also directives that stand inside other code.

use std::ops::Range;

use base::files::file_name;
use base::mapped::{line_around, lines};
use slurm::{Mode, OptionName as Opt, Request, Verdict, is_directive, is_foreign_directive};

use super::code::Elision;
use super::commands::Inside;
use super::launch::sizes;
use super::reader::Reader;
use super::{Action, Code, Form, Step, Style, Submission, has_any, options, parts};
use crate::assumption::{Reason, Subject};
use crate::placeholders::{self, guess};
use crate::shell;
use crate::shell::syntax::{self, Passage, Syntax};

/// Where a script comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// A file of its own, which is exactly what `sbatch` reads.
    File,
    /// A page, which may present it as a file to save or run.
    Block { is_file: bool },
    /// A here-document, a quotation or a command's output.
    Quoted { is_exact: bool, is_fragment: bool },
}

impl<'a> Reader<'a> {
    /// Reads a text that holds one script or several.
    pub(super) fn scripts(&mut self, code: Code<'a>, origin: Origin) {
        let text = code.text();
        let syntax = syntax::parse(text, &code.holes);
        if origin == Origin::File {
            return self.script(code, syntax, origin);
        }
        let is_indented = |(_, line): (usize, &str)| line.starts_with([' ', '\t']) || line.is_empty();
        if text.starts_with([' ', '\t']) && shell::interpreter(text).is_none() && lines(text).all(is_indented) {
            return self.embedded(&code);
        }
        let (parts, end) = parts::split(text, &syntax);
        let session = (end < text.len() && matches!(origin, Origin::Block { .. }))
            .then(|| code.select(std::iter::once(end..text.len())));
        match &parts[..] {
            [whole] if *whole == (0..text.len()) => self.script(code, syntax, origin),
            parts => {
                let is_one_of_several = parts.len() > 1 && matches!(origin, Origin::Block { .. });
                for part in parts.iter().map(|part| code.select([part.clone()])) {
                    let syntax = syntax::parse(part.text(), &part.holes);
                    self.script(
                        part,
                        syntax,
                        if is_one_of_several { Origin::Block { is_file: false } } else { origin },
                    );
                }
            }
        }
        if let Some(session) = session {
            self.session(&session, "console");
        }
    }

    fn script(&mut self, code: Code<'a>, mut syntax: Syntax, origin: Origin) {
        let text = code.text();
        let interpreter = shell::interpreter(text).map(file_name);
        let is_exact = !matches!(origin, Origin::Quoted { is_exact: false, .. });
        let style = match interpreter {
            Some("bash" | "sh") if is_exact && !text.contains(['\r', '\0']) => Style::Script,
            None if is_exact && origin != Origin::File => Style::Listed,
            _ => Style::Unlabelled,
        };
        let (mut context, mut steps) = (self.begin(style, false), Vec::new());
        context.sequence.may_have_modules = interpreter.is_none() && self.earlier.modules;
        // With no directives, it may be submitted with its options on the command line.
        context.inside = Inside::Perhaps;
        let asks = |line| is_directive(line) || (self.takes_foreign && is_foreign_directive(line));
        let first = lines(text).find(|(at, line)| asks(line) && !syntax.is_data(*at));
        if first.is_some() || origin == Origin::File {
            let place = line_around(text, first.map_or(0, |(at, _)| at));
            context.inside = Inside::Job;
            if let Some((submission, lacks_shebang)) = self.directives(&code, &syntax, origin, place) {
                context.job = (!syntax.commands.is_empty()).then(|| sizes(&submission.request));
                let action = Action::Directives { submission: Box::new(submission), lacks_shebang };
                steps.push(Step { words: Vec::new(), is_conditional: false, action });
            }
        }
        if interpreter.is_none_or(|name| name.ends_with("sh")) {
            steps.extend(self.steps(&code, &mut syntax, &mut context));
            if matches!(origin, Origin::Block { .. }) {
                self.passages(&code, &syntax, context.completes_scripts);
            }
        } else {
            syntax.faults.clear();
        }
        self.add_stretch(code, syntax, steps, &mut context);
        self.end(context);
    }

    /// A script's request, and whether the script is presented as whole though it has no `#!`.
    fn directives(
        &mut self,
        code: &Code,
        syntax: &Syntax,
        origin: Origin,
        place: Range<usize>,
    ) -> Option<(Submission, bool)> {
        let (text, Some(cluster)) = (code.text(), self.slurm) else {
            self.assume(code, place, Reason::OtherScheduler);
            return None;
        };
        // `#/bin/bash` and `!/bin/bash` are meant as one.
        let has_shebang = text.trim_start().starts_with("#!") || text.starts_with(['#', '!']) && is_shell_path(text);
        let body = shell::body_start(text);
        // An ellipsis that touches the directives stands for more of them.
        let is_read = |line: &str| line.starts_with("#SBATCH") || is_foreign_directive(line);
        let last = lines(&text[..body]).filter(|(_, line)| is_read(line)).last().unwrap_or_default();
        let header = 0..line_around(text, text.len().min(last.0 + last.1.len() + 1)).end;
        let elisions: Vec<Elision> = code.elisions(header).collect();
        let is_elided = elisions.iter().any(|elision| *elision != Elision::Comment);
        let reason = match origin {
            Origin::File => None,
            Origin::Quoted { is_fragment: true, .. } => Some(Reason::Fragment),
            _ if !has_shebang => Some(Reason::Fragment),
            _ => (!is_elided && !elisions.is_empty()).then_some(Reason::Excerpt),
        };
        let (fragment, may_be_excerpt) =
            (is_elided || reason == Some(Reason::Fragment), reason == Some(Reason::Excerpt));
        reason.filter(|_| !self.is_prose).into_iter().for_each(|reason| self.assume(code, place.clone(), reason));

        let mode = Mode { page: self.in_page, fragment, placeholders: &code.holes };
        let mut request = Request::from_script(text, cluster, mode);
        let is_apart =
            |span: &Range<usize>| syntax.is_data(span.start) || (self.in_page && is_in_later_column(text, span));
        request
            .findings
            .retain(|finding| finding.verdict != Verdict::Accepted || !finding.spans.first().is_some_and(is_apart));
        self.guess_in_request(code, &request);
        for (_, line) in lines(&text[..if self.in_page { body } else { 0 }]) {
            let options = line.strip_prefix("#SBATCH").unwrap_or_default().trim();
            if options.split_whitespace().next().is_some_and(guess::is_any_option) {
                self.guess(code, guess::place(text, options), Some(Subject::Request));
            }
        }

        let is_named = place.start == 0 && has_any(&request, &[Opt::JobName]);
        let seems_whole = matches!(origin, Origin::Block { is_file } if is_file || is_named)
            && options(&request).count() > 1
            && body < text.len()
            && code.elisions(0..text.len()).all(|elision| elision == Elision::Comment);
        let form = if fragment { Form::Fragment } else { Form::Whole };
        Some((Submission { request, form, place, may_be_excerpt }, seems_whole && !has_shebang))
    }

    /// Reads the scripts that a shell text writes to a file or pipes to `sbatch`, which may add options of its own.
    pub(super) fn passages(&mut self, code: &Code, syntax: &Syntax, is_completed: bool) {
        for Passage { body, expands } in &syntax.passages {
            if holds_directives(&code.text()[body.clone()]) {
                let opening = line_around(code.text(), body.start.saturating_sub(1));
                let written = &syntax.outputs[syntax.outputs.partition_point(|file| file.span.start < opening.start)..];
                let file =
                    written.first().filter(|file| file.span.end <= opening.end && !file.text.contains(slurm::UNKNOWN));
                self.script.saved_as = file.map(|file| code.mapped.span(file.span.clone()).narrow_to(&file.text));
                let mut quoted = code.select([body.clone()]);
                if *expands {
                    self.fill_in(&mut quoted);
                }
                self.quoted(quoted, !expands, is_completed);
            }
        }
    }

    /// Reads text that may be a whole script, or may only hold some directives.
    pub(super) fn quoted(&mut self, code: Code<'a>, is_exact: bool, is_fragment: bool) {
        match code.text().starts_with("#!") {
            true => self.scripts(code, Origin::Quoted { is_exact, is_fragment }),
            false => self.embedded(&code),
        }
    }

    /// Reads each run of directives in other text, such as Python or YAML, as a fragment.
    pub(super) fn embedded(&mut self, code: &Code) {
        let mut runs = vec![Vec::new()];
        for (at, line) in lines(code.text()) {
            let directive = line.trim_start();
            let start = at + line.len() - directive.len();
            if directive.starts_with("#SBATCH ") {
                // The string that holds it may end on its line.
                let length = ["\"\"\"", "'''", "\\n"].iter().filter_map(|end| directive.find(end)).min();
                let line_end = at + line.len()..code.text().len().min(at + line.len() + 1);
                runs.last_mut()
                    .expect("never empty")
                    .extend([start..start + length.unwrap_or(directive.len()), line_end]);
            } else if runs.last().is_some_and(|run| !run.is_empty()) {
                runs.push(Vec::new());
            }
        }
        for run in runs.into_iter().filter(|run| !run.is_empty()) {
            let mut fragment = code.select(run);
            let plain = placeholders::find(fragment.text(), &[]);
            fragment.add_holes(plain.into_iter().map(|placeholder| placeholder.range));
            self.fill_in(&mut fragment);
            self.scripts(fragment, Origin::Quoted { is_exact: false, is_fragment: true });
        }
    }

    /// Where a program fills in the directives before Slurm reads them, `$N`, `%d` and the like are unknown.
    fn fill_in(&mut self, code: &mut Code) {
        let directives = lines(code.text()).filter(|(_, line)| line.starts_with("#SBATCH"));
        let unknown = |(start, line): (usize, &str)| {
            let sign = line.find(['$', '`', '%', '{', '@'])?;
            Some(start + line[..sign].rfind([' ', '=']).map_or(sign, |at| at + 1)..start + line.len())
        };
        let holes: Vec<_> = directives.filter_map(unknown).filter(|range| !code.is_hole(range)).collect();
        holes.iter().for_each(|hole| self.assume_variable(code, hole.clone(), Subject::Request));
        code.add_holes(holes);
    }
}

/// Whether quoted text or a command's output has a script's directives in it.
pub(super) fn holds_directives(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("#SBATCH"))
}

/// Whether a line's directive stands below the second directive of the line above, as in scripts shown side by side.
fn is_in_later_column(text: &str, place: &Range<usize>) -> bool {
    let line = line_around(text, place.start);
    let column = line.len() - text[line.clone()].trim_start().len();
    let above = &text[line_around(text, line.start.saturating_sub(1))];
    let halves = above.split_at_checked(column).filter(|(left, _)| left.starts_with("#SBATCH"));
    halves.is_some_and(|(_, right)| right.starts_with("#SBATCH"))
}

fn is_shell_path(script: &str) -> bool {
    let path = script.trim_start_matches(['#', '!', ' ']);
    ["/bin/bash", "/bin/sh", "/usr/bin/"].iter().any(|start| path.starts_with(start))
}
