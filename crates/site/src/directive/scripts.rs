//! `sbatch()`, `srun()` and `salloc()` write a request that Slurm accepts, and `example()` shows a file.
//!
//! Each gives an ordinary block of code, which is then checked like any other.

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::source::Span;
use base::text::shell_word;
use base::{files, rules};
use data::ClusterData;
use markdown::{CodeBlock, Mark, Marks};
use slurm::{Amount, Command, Finding, Plan, Reader, Submission, Wish};
use template::Call;

use super::{Block, Directive, Scope, request};

#[rustfmt::skip]
const PARAMETERS: &[&str] = &[
    "cluster", "reader", "partition", "account", "qos", "gpu", "gpus", "constraint", "nodes", "ntasks",
    "ntasks_per_node", "cpus_per_task", "mem", "time", "exclusive", "job_name", "array", "output", "options",
    "modules", "run", "title", "test", "needs", "allow", "files", "sequence", "timeout",
];

/// How the names start of the variables that only a job has.
const JOB_VARIABLES: [&str; 3] = ["SLURM_", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"];

pub(super) static SBATCH: Directive =
    Directive { name: "sbatch", parameters: PARAMETERS, run: |call, scope| generate(Command::Sbatch, call, scope) };
pub(super) static SRUN: Directive =
    Directive { name: "srun", parameters: PARAMETERS, run: |call, scope| generate(Command::Srun, call, scope) };
pub(super) static SALLOC: Directive =
    Directive { name: "salloc", parameters: PARAMETERS, run: |call, scope| generate(Command::Salloc, call, scope) };
pub(super) static EXAMPLE: Directive = Directive {
    name: "example",
    #[rustfmt::skip]
    parameters: &[
        "path", "language", "cluster", "reader", "title", "test", "needs", "allow", "nocheck", "rejected", "files",
        "sequence", "timeout",
    ],
    run: example,
};

fn generate(command: Command, call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let wish = Wish { command: Some(command), ..request::wish(call)? };
    let (cluster, plan) = request::ask(call, scope, &wish, plan)?;
    let run = call.texts("run")?.map(|lines| lines.join("\n").trim_end().to_owned()).filter(|run| !run.is_empty());

    let modules = modules(call, cluster)?;
    let load = if modules.is_empty() { String::new() } else { format!("module load {}\n", modules.join(" ")) };
    let text = if command == Command::Sbatch {
        let run = format!("{load}{}", run.as_deref().unwrap_or_else(|| usual_program(&plan, cluster)));
        Submission { command, options: &plan.options, run: &run }.to_string()
    } else {
        let run = run.as_deref().map(|run| as_program(run, command)).unwrap_or_default();
        format!("{load}{}", Submission { command, options: &plan.options, run: &run })
    };
    let spelt = modules.iter().map(|name| (name.as_str(), call.span_of("modules")));
    let spelt = spelt.chain(run.iter().flat_map(|run| run.lines()).map(|line| (line, call.span_of("run"))));
    let code = placed(&text, spelt, &call.span);
    let mut marks = marks(call, scope)?;
    marks.0.insert(0, Mark { name: "cluster".into(), value: Some(cluster.name.clone()), span: call.span.clone() });
    Ok(Block::Code(Box::new(CodeBlock { is_generated: true, ..CodeBlock::new("bash", marks, code, &call.span) })))
}

/// A call that sends its job where every node has GPUs, and says nothing of them, means one on each node.
fn plan(cluster: &slurm::Cluster, reader: Option<&Reader>, wish: &Wish) -> Result<Plan, Vec<Finding>> {
    let mut groups = wish.partition.iter().flat_map(|name| cluster.groups_in(name)).peekable();
    let is_for_gpus = groups.peek().is_some() && groups.all(|(_, group)| group.has_gpus());
    let names_gpus = wish.options.iter().any(|option| option.starts_with("--gpus") || option.starts_with("--gres"));
    if is_for_gpus
        && wish.gpus.is_none()
        && !(wish.exclusive || names_gpus)
        && let gpus = Some(Amount::Exactly(wish.nodes.unwrap_or(1)))
        && let Ok(plan) = slurm::plan(cluster, reader, &Wish { gpus, ..wish.clone() })
    {
        return Ok(plan);
    }
    slurm::plan(cluster, reader, wish)
}

/// What a script runs when the call does not say: something that shows what the job got.
fn usual_program(plan: &Plan, cluster: &ClusterData) -> &'static str {
    let mut gpus = plan.job.groups.iter().flat_map(|index| &cluster.groups[*index].gpus);
    let is_nvidia = plan.job.gpus() > 0 && gpus.all(|gpu| gpu.model.first_cuda.is_some());
    if is_nvidia { "nvidia-smi" } else { "srun hostname" }
}

/// Shell code as the one program that `srun` or `salloc` takes.
fn as_program(run: &str, command: Command) -> String {
    let launches = ["srun ", "mpirun ", "mpiexec "].iter().any(|launcher| run.starts_with(launcher));
    // salloc runs its command on the login node.
    let launcher = if command == Command::Salloc && !launches { "srun " } else { "" };
    // Left bare, these would be acted on by the login node's shell, or taken for the program's name.
    let is_compound = ["\n", ";", "&&", "||"].iter().any(|mark| run.contains(mark));
    let reads_job = run
        .split('$')
        .skip(1)
        .any(|name| JOB_VARIABLES.iter().any(|start| name.trim_start_matches('{').starts_with(start)));
    let sets_variable = run.split(' ').next().is_some_and(|first| first.contains('='));
    match is_compound || reads_job || sets_variable {
        true => format!("{launcher}bash -c {}", shell_word(run)),
        false => format!("{launcher}{run}"),
    }
}

/// The words of `module load`.
fn modules(call: &Call, cluster: &ClusterData) -> Result<Vec<String>, Diagnostic> {
    let word = |name: &str| match data::modules::is_hidden(name, cluster.installed_modules().list) {
        true => Err(call.bad_argument("modules", format!("`{name}` is hidden, so the site must not show it"))),
        false => Ok(shell_word(name).into_owned()),
    };
    call.texts("modules")?.iter().flatten().flat_map(|names| names.split_whitespace()).map(word).collect()
}

/// A generated text in which each part that an argument supplied has that argument's place. The parts are in order.
fn placed<'a>(text: &str, parts: impl DoubleEndedIterator<Item = (&'a str, Span)>, call: &Span) -> Mapped {
    // From the end, since an option may hold the same words as the body.
    let (mut end, mut found) = (text.len(), Vec::new());
    for (part, argument) in parts.rev() {
        if let Some(start) = text[..end].rfind(part) {
            found.push((start, part, argument));
            end = start;
        }
    }
    let mut code = Mapped::empty(call.clone());
    for (start, part, argument) in found.into_iter().rev() {
        code.push_generated(&text[code.text().len()..start], call);
        match argument.narrow_to(part) {
            place if place.text() == part => code.push_slice(&Mapped::of(place), 0..part.len()),
            _ => code.push_generated(part, &argument),
        }
    }
    code.push_generated(&text[code.text().len()..], call);
    code
}

/// The arguments that stand for marks, then the marks of the comments that cover the call.
fn marks(call: &Call, scope: &Scope) -> Result<Marks, Diagnostic> {
    let mark = |name: &str, value| Mark { name: name.to_owned(), value, span: call.span_of(name) };
    let mut marks = Vec::new();
    for name in ["test", "nocheck", "rejected"] {
        marks.extend(call.flag(name)?.filter(|is_set| *is_set).map(|_| mark(name, None)));
    }
    for name in ["reader", "title", "needs", "allow", "files", "sequence", "timeout"] {
        marks.extend(call.texts(name)?.into_iter().flatten().map(|value| mark(name, Some(value))));
    }
    marks.extend(scope.marks.0.iter().cloned());
    Ok(Marks(marks))
}

fn example(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let given = call.text("path")?.ok_or_else(|| call.bad_argument("path", "`example()` needs a `path`"))?;
    let unreadable = |why: files::ReadError| call.bad_argument("path", format!("cannot read `{given}`: {why}"));
    let path = files::join(files::parent(scope.page), &given).ok_or(files::ReadError::Outside).map_err(unreadable)?;
    scope.reads.borrow_mut().push(path.clone());
    let help = || format!("the path starts at the page's folder, so this is `{path}`");
    let source = scope.files.read_to_show(&path).map_err(|why| unreadable(why).help(help()))?;

    // Readers download the file's own bytes, which reading it as a page has tidied.
    let size = scope.files.locate(&path).ok().and_then(|full| Some(full.metadata().ok()?.len()));
    if source.text().contains("#SBATCH") && size.is_some_and(|size| size != source.text().len() as u64) {
        let message = format!("`{given}` has Windows line endings or a byte-order mark, so sbatch refuses it");
        let problem = Diagnostic::new(rules::slurm::of(slurm::FaultKind::Encoding), call.span_of("path"), message);
        return Err(problem.help("run `dos2unix` on it"));
    }

    let name = files::file_name(&path);
    let language = match (call.text("language")?, name.rsplit_once('.').map_or(name, |(_, extension)| extension)) {
        (Some(language), _) => language,
        (None, "py") => "python".to_owned(),
        (None, "cu") => "cuda".to_owned(),
        _ if source.text().starts_with("#!") || source.text().starts_with("#SBATCH") => "bash".to_owned(),
        (None, extension) => extension.to_owned(),
    };
    let mut marks = marks(call, scope)?;
    if scope.is_given_cluster(call) {
        let value = Some(scope.cluster_of(call)?.name.clone());
        marks.0.insert(0, Mark { name: "cluster".into(), value, span: call.span_of("cluster") });
    }
    marks.0.push(Mark { name: "title".into(), value: Some(name.to_owned()), span: call.span_of("path") });
    let code = Mapped::of(source.whole());
    Ok(Block::Code(Box::new(CodeBlock { file: Some(path), ..CodeBlock::new(&language, marks, code, &call.span) })))
}
