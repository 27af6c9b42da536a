//! Holds the targets that `nvcc` is given against its CUDA release, and against the GPUs that its program then meets.

use base::files::file_name;
use base::rules::cuda::TARGET;
use data::Gpu;
use data::catalogue::cuda::Support;
use data::catalogue::target::{Target, Unread};
use data::schema::Module;
use slurm::Word;

use super::cuda::{cards_in, toolkits_in};

use super::checker::{Checker, ShellState};
use crate::assumption::{Reason, Subject};
use crate::script::{Code, has_unknown};

impl Checker<'_> {
    pub(super) fn nvcc(&mut self, code: &Code, words: &[Word], shell: &mut ShellState) {
        let (mut output, mut shorthand, mut codes) = ("a.out", Vec::new(), Vec::new());
        let (mut has_code, mut is_known) = (false, !shell.is_conditional && !has_unknown(words));
        for (option, value, word) in options(words) {
            if matches!(option, "-o" | "--output-file") {
                output = file_name(value);
                continue;
            }
            // `arch=compute_80,code=[sm_80,compute_80]`, or only a list of names.
            let names = value.split([',', '=', '[', ']', '"']).filter(|name| !matches!(*name, "" | "arch" | "code"));
            let targets: Option<Vec<Target>> = names.map(|name| self.target(code, name, word, shell)).collect();
            is_known &= targets.is_some();
            let targets = targets.into_iter().flatten();
            match option {
                "-arch" | "--gpu-architecture" => shorthand = targets.flat_map(Target::with_ptx).collect(),
                "-code" | "--gpu-code" => {
                    has_code = true;
                    codes.extend(targets);
                }
                _ => codes.extend(targets.skip(usize::from(value.starts_with("arch=")))),
            }
        }
        if !has_code {
            codes.append(&mut shorthand);
        }
        if words.iter().any(|word| word.text.ends_with(".cu")) && !words.iter().any(|word| word.text == "-c") {
            shell.built.insert(output.to_owned(), if is_known { codes } else { Vec::new() });
        } else {
            shell.built.remove(output);
        }
    }

    /// The target of that name, if it is one and the loaded release has it.
    fn target(&mut self, code: &Code, name: &str, word: &Word, shell: &ShellState) -> Option<Target> {
        let fault = |message: String| code.fault(&TARGET, word.span.clone(), message);
        let target = match name.parse::<Target>() {
            Ok(target) => target,
            Err(Unread::Open) => {
                // `native` and `all` always exist.
                if name.ends_with(|c: char| c.is_ascii_digit()) {
                    self.assume(code.mapped.span(word.span.clone()), Reason::NvccTarget(name.to_owned()));
                }
                return None;
            }
            Err(Unread::Misspelt(meant)) => {
                self.report(fault(format!("nvcc has no target `{name}`")).help(format!("did you mean `{meant}`?")));
                return None;
            }
        };
        let toolkits = toolkits_in(&shell.modules, self.cluster);
        let toolkit = toolkits.iter().rfind(|toolkit| Module::is_cuda_toolkit(&toolkit.module.name));
        let Some(toolkit) = toolkit else {
            self.assume(code.mapped.span(word.span.clone()), Reason::NvccTarget(name.to_owned()));
            return Some(target);
        };
        self.found.checked.insert(Subject::Cuda);
        let needed = match target.support(&toolkit.release) {
            Support::TooOld(first) => format!("{first} or later"),
            Support::TooNew(last) => format!("{last} or earlier"),
            _ => return Some(target),
        };
        let problem = fault(format!("`{name}` needs CUDA {needed}, but this nvcc is {}", toolkit.release));
        self.report_as(!shell.is_conditional, problem.related(toolkit.module.place.clone(), "loaded here"));
        None
    }

    /// Checks a command that may be a program which `nvcc` built earlier in the example.
    pub(super) fn built_program(&mut self, code: &Code, program: &Word, shell: &mut ShellState) {
        let (Some(cluster), Some(name)) = (self.cluster, program.text.strip_prefix("./")) else { return };
        let Some(targets) = shell.built.get(name) else { return };
        let gpus: Vec<&Gpu> = cards_in(&shell.allocation, cluster).map(|(_, gpu)| gpu).collect();
        let has_no_code = |gpu: &&Gpu| {
            let capability = gpu.model.compute_capability.as_ref();
            capability.is_some_and(|level| !targets.is_empty() && !targets.iter().any(|target| target.runs_on(level)))
        };
        if let Some(gpu) = gpus.iter().copied().find(has_no_code) {
            let fails_on_all = gpus.iter().all(has_no_code);
            let doubt = if fails_on_all { "" } else { ", which this job may get" };
            let message = format!("`{name}` holds no code for the {}{doubt}", gpu.family_title);
            let help =
                gpu.model.compiler_target().map(|target| format!("build it for `{target}`, or ask for another GPU"));
            let problem = code.fault(&TARGET, program.span.clone(), message).help(help);
            self.report_as(fails_on_all && !shell.is_conditional, problem);
        }
        // It may have no kernel at all.
        if !shell.is_conditional {
            self.needs_gpu(code, program, false, shell);
        }
    }
}

/// The options that name targets or the output, each with its value and the word that holds that.
fn options(words: &[Word]) -> impl Iterator<Item = (&str, &str, &Word)> {
    const NAMES: &[&str] =
        &["-o", "--output-file", "-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode", "--generate-code"];
    words.iter().enumerate().filter_map(|(index, word)| match word.text.split_once('=') {
        Some((name, value)) => NAMES.contains(&name).then_some((name, value, word)),
        None if NAMES.contains(&&*word.text) => words.get(index + 1).map(|next| (&*word.text, &*next.text, next)),
        None => None,
    })
}
