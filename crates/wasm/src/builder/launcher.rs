//! A script runs on its job's first node alone, so a job of several tasks needs a launcher.

use shell::syntax::{self, SimpleCommand, Syntax};
use slurm::{Cluster, Job, Version, Word, plural};

const NO_COMMANDS: &str = "# Your commands go here.";
/// They start a program's processes throughout a job.
const LAUNCHERS: &[&str] = &["srun", "mpirun", "mpiexec", "mpiexec.hydra", "orterun", "aprun", "ibrun"];
/// They prepare for the job's program or tidy up after it, and are to run once.
#[rustfmt::skip]
const CHORES: &[&str] = &[
    ".", ":", "[", "activate", "awk", "break", "cat", "cd", "chmod", "conda", "continue", "cp", "date", "deactivate",
    "declare", "echo", "env", "eval", "exit", "export", "false", "grep", "gzip", "head", "ln", "local", "ls", "mamba",
    "micromamba", "mkdir", "ml", "module", "mv", "pip", "popd", "printenv", "printf", "pushd", "pwd", "read", "return",
    "rm", "rmdir", "rsync", "sacct", "sbatch", "scontrol", "sed", "seff", "set", "shift", "shopt", "sleep", "sort",
    "source", "spack", "tail", "tar", "tee", "test", "touch", "trap", "true", "ulimit", "umask", "unset", "unzip", "wait",
    "wc", "which",
];

/// The script's commands, with `srun` before the last that is no chore, and a note for the reader.
pub(super) fn in_script(run: &str, job: &Job, cluster: &Cluster) -> (String, Option<String>) {
    let run = if run.is_empty() { NO_COMMANDS } else { run };
    let syntax = syntax::parse(run, &[]);
    let mut words = syntax.commands.iter().flat_map(|command| &command.words);
    if job.tasks() < 2 || words.any(|word| LAUNCHERS.contains(&file_name(word))) {
        return (run.into(), None);
    }
    let srun = match job.cpus_per_task > 1 && !cluster.version.is_some_and(Version::steps_inherit_cpus) {
        true => format!("srun --cpus-per-task={}", job.cpus_per_task),
        false => "srun".into(),
    };
    let mut programs = syntax.commands.iter().filter_map(|command| program(command, &syntax, run));
    let Some(program) = programs.next_back().filter(|_| syntax.faults.is_empty()) else {
        let hint = format!("# Start your program with `{srun}`, to run it {}.", spread(job));
        return (format!("{run}\n{hint}"), Some(format!("Without `srun`, {}.", alone(job))));
    };
    let (before, after) = run.split_at(program.span.start);
    let note = format!(
        "`srun` starts `{}` {}. The copies work together only if the program is written to, as with MPI or PyTorch's \
         distributed training",
        &run[program.span.clone()],
        spread(job)
    );
    (format!("{before}{srun} {after}"), Some(note + "."))
}

pub(super) fn in_session(job: &Job) -> Option<String> {
    (job.tasks() > 1).then(|| format!("In the session, start your program with `srun`, to run it {}.", spread(job)))
}

fn file_name(word: &Word) -> &str {
    word.text.rsplit('/').next().unwrap_or_default()
}

/// The word that names a command's program, if `srun` could start that and it is no chore.
fn program<'a>(command: &'a SimpleCommand, syntax: &Syntax, run: &str) -> Option<&'a Word> {
    let word = &command.words[command.program_start()];
    let is_substituted =
        syntax.expansions.iter().any(|range| range.start < word.span.start && word.span.start < range.end);
    let is_function = [format!("{}()", word.text), format!("{} ()", word.text), format!("function {}", word.text)];
    let is_function = is_function.iter().any(|definition| run.contains(definition));
    (!is_substituted && !is_function && !CHORES.contains(&file_name(word))).then_some(word)
}

fn spread(job: &Job) -> String {
    match (job.tasks(), job.nodes()) {
        (tasks, nodes) if tasks == nodes => format!("once on each of the {nodes} nodes"),
        (tasks, nodes) => format!("{tasks} times, on {}", plural(nodes, "node")),
    }
}

fn alone(job: &Job) -> &'static str {
    if job.nodes() > 1 { "a command runs on the first node while the others idle" } else { "a command runs only once" }
}
