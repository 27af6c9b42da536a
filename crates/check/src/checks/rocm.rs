//! AMD's GPUs: the targets that programs are built for, and one vendor's tools on the other's hardware.

use base::files::file_name;
use base::rules::cuda::{OTHER_VENDOR, TARGET};
use data::Gpu;
use slurm::Word;

use super::checker::{Checker, ShellState};
use super::cuda::cards_in;
use crate::script::{Code, has_unknown};

const TARGET_OPTIONS: &[&str] = &["--offload-arch=", "--amdgpu-target="];
/// Each vendor's programs, the usual one first.
const TOOLS: &[(&str, &[&str])] = &[
    ("NVIDIA", &["nvidia-smi", "nvaccelinfo", "deviceQuery", "ncu", "cuda-gdb", "compute-sanitizer"]),
    ("AMD", &["rocm-smi", "amd-smi", "rocminfo", "rocprof", "rocprofv3", "rocgdb"]),
];

impl Checker<'_> {
    /// Follows a command that may build for AMD's GPUs, whatever its compiler is called.
    pub(super) fn amd_build(&mut self, code: &Code, words: &[Word], shell: &mut ShellState) {
        let targets_in =
            |word: &'_ Word| TARGET_OPTIONS.iter().find_map(|it| word.text.strip_prefix(it)).map(str::to_owned);
        let given = Vec::from_iter(words.iter().filter_map(|word| Some((word, targets_in(word)?))));
        if (given.is_empty() && shell.built_for_amd.is_empty()) || words[0].text == "echo" {
            return;
        }
        let output = words.windows(2).find(|pair| pair[0].text == "-o").map(|pair| file_name(&pair[1].text));
        shell.built_for_amd.remove(output.unwrap_or_default());
        // Features such as `:xnack+` follow a name. `native` and the generic targets suit more than one GPU.
        let names = given.iter().flat_map(|(_, list)| list.split(',')).filter_map(|name| name.split(':').next());
        let targets = Vec::from_iter(names.map(str::to_owned));
        let is_one_gpu =
            |name: &String| name.strip_prefix("gfx").is_some_and(|rest| rest.chars().all(char::is_alphanumeric));
        let Some((word, _)) = given.first().filter(|_| targets.iter().all(is_one_gpu) && !has_unknown(words)) else {
            return;
        };
        let groups = self.cluster.iter().flat_map(|cluster| &cluster.groups);
        let of_amd = Vec::from_iter(groups.flat_map(|group| &group.gpus).filter(|gpu| !is_by(gpu, "NVIDIA")));
        if shell.allocation.jobs.is_empty() && !of_amd.is_empty() && of_amd.iter().all(|gpu| lacks_code(gpu, &targets))
        {
            let message = format!("no GPU of this cluster runs code for `{}`", targets.join(","));
            self.report_as(false, code.fault(&TARGET, word.span.clone(), message).help(advice(of_amd[0])));
        } else if !shell.is_conditional && !words.iter().any(|word| word.text == "-c") {
            shell.built_for_amd.insert(output.unwrap_or("a.out").to_owned(), targets);
        }
    }

    /// Checks a program that may be one vendor's tool, or have been built for one vendor's GPUs.
    pub(super) fn vendor_program(&mut self, code: &Code, program: &Word, shell: &ShellState) {
        let (name, local) = (file_name(&program.text), program.text.strip_prefix("./").unwrap_or_default());
        let targets = shell.built_for_amd.get(local);
        let built_for = targets.map(|_| "AMD").or(shell.built.contains_key(local).then_some("NVIDIA"));
        let of_tool = TOOLS.iter().find(|(_, tools)| tools.contains(&name)).map(|(vendor, _)| *vendor);
        let (Some(vendor), Some(cluster), false) = (of_tool.or(built_for), self.cluster, shell.is_conditional) else {
            return;
        };
        let gpus = Vec::from_iter(cards_in(&shell.allocation, cluster).map(|(_, gpu)| gpu));
        let is_foreign = |gpu: &&Gpu| gpu.model.vendor.is_some() && !is_by(gpu, vendor);
        let fails = |gpu: &&Gpu| is_foreign(gpu) || targets.is_some_and(|targets| lacks_code(gpu, targets));
        let Some(gpu) = gpus.iter().copied().find(fails) else { return };
        let fails_on_all = gpus.iter().all(fails);
        // A fragment that leaves its GPU open may yet be narrowed to one that suits.
        if !fails_on_all && !shell.allocation.is_whole {
            return;
        }
        let has = if fails_on_all { "has" } else { "may get" };
        let problem = match is_foreign(&gpu) {
            true => {
                let message = format!("`{name}` is for {vendor}'s GPUs, but this job {has} the {}", gpu.family_title);
                let own = TOOLS.iter().find(|(vendor, _)| is_by(gpu, vendor)).filter(|_| of_tool.is_some());
                let help = own.map(|(vendor, tools)| format!("{vendor} has tools of its own, such as `{}`", tools[0]));
                code.fault(&OTHER_VENDOR, program.span.clone(), message).help(help)
            }
            false => {
                let message = format!("`{name}` holds no code for the {}, which this job {has}", gpu.family_title);
                code.fault(&TARGET, program.span.clone(), message).help(advice(gpu))
            }
        };
        self.report_as(fails_on_all, problem);
    }
}

fn is_by(gpu: &Gpu, vendor: &str) -> bool {
    gpu.model.vendor.as_deref().is_some_and(|own| own.eq_ignore_ascii_case(vendor))
}

/// Code for one of AMD's targets runs on no other.
fn lacks_code(gpu: &Gpu, targets: &[String]) -> bool {
    gpu.model.target.as_ref().is_some_and(|own| !targets.contains(own))
}

fn advice(gpu: &Gpu) -> Option<String> {
    gpu.model.target.as_ref().map(|target| format!("build it for `{target}`"))
}
