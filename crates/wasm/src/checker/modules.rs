//! Follows a script's `module` commands with the model that `gresbook lint` uses.

use shell::modules::{Action, Call, Cause, Fault, Installed, State};
use shell::syntax::Syntax;
use slurm::{Job, Span, UNKNOWN, Word};

use crate::Facts;

/// A module that does not load, or may not work.
pub(super) struct Trouble {
    pub rule: &'static str,
    pub is_error: bool,
    pub message: String,
    pub help: Option<String>,
    pub span: Span,
    /// What to put in the span's place.
    pub instead: Option<String>,
}

#[derive(Default)]
pub(super) struct Followed {
    pub troubles: Vec<Trouble>,
    /// What could not be checked.
    pub gaps: Vec<String>,
}

/// `jobs` are what the script's directives get.
pub(super) fn follow(facts: &Facts, script: &str, syntax: &Syntax, jobs: &[Job]) -> Followed {
    let (installed, mut state, mut followed) = (facts.modules.installed(), State::at_login(), Followed::default());
    let own_tree = syntax.assignments.iter().find(|word| word.text.starts_with("MODULEPATH"));
    for command in &syntax.commands {
        let [program, words @ ..] = &command.words[command.program_start()..] else { continue };
        state.has_own_tree |= own_tree.is_some_and(|word| word.span.start < program.span.start);
        // Python's environments set variables, and load no modules.
        let is_environment = words.first().is_some_and(|file| file.text.rsplit('/').next() == Some("activate"));
        state.may_have_more |= matches!(&*program.text, "source" | ".") && !is_environment;
        if !matches!(&*program.text, "module" | "ml") {
            continue;
        }
        let call = Call::read(program.text == "ml", words);
        followed.note_gaps(&call, installed, script);
        followed.troubles.extend(unknown_command(&call, installed));
        for (word, fault) in state.follow(&call, installed, |word| word.span.clone()) {
            match fault.doubt(state.has_own_tree, command.is_conditional) {
                Some(_) => followed.cannot_tell(word, script),
                None => followed.troubles.push(trouble(facts, &call, word, &fault)),
            }
        }
        if command.is_conditional {
            state.doubt();
        }
    }
    followed.troubles.extend(cuda_misfit(facts, &state, jobs));
    followed
}

impl Followed {
    fn note(&mut self, gap: String) {
        /// More would not be read.
        const MOST_GAPS: usize = 10;
        if self.gaps.len() < MOST_GAPS && !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    fn cannot_tell(&mut self, word: &Word, script: &str) {
        self.note(format!("the guide cannot tell whether `{}` loads", &script[word.span.clone()]));
    }

    fn note_gaps(&mut self, call: &Call, installed: Installed, script: &str) {
        if !matches!(call.action, Action::Load | Action::Swap | Action::LoadSome | Action::Restore) {
            return;
        }
        for (word, module) in call.modules() {
            let wanted = installed.resolve(&module);
            let has_no_versions = wanted.version.is_some() && wanted.module.is_some_and(|own| own.versions.is_none());
            if installed.list.is_none() {
                self.note("the script loads modules, and the guide has no list of them".into());
            } else if has_no_versions || module.contains(UNKNOWN) || !matches!(call.action, Action::Load | Action::Swap)
            {
                self.cannot_tell(word, script);
            }
        }
    }
}

fn unknown_command(call: &Call, installed: Installed) -> Option<Trouble> {
    let (word, meant) = call.unknown_command(installed)?;
    Some(Trouble {
        rule: "module/unknown-command",
        is_error: true,
        message: format!("`module` has no command `{}`", word.text),
        help: meant.as_ref().map(|meant| format!("did you mean `{meant}`?")),
        span: word.span.clone(),
        instead: meant,
    })
}

fn trouble(facts: &Facts, call: &Call, word: &Word, fault: &Fault) -> Trouble {
    let (installed, is_prerequisite) = (facts.modules.installed(), matches!(fault.cause, Cause::Prerequisite { .. }));
    Trouble {
        rule: match fault.cause {
            Cause::Untold | Cause::UnknownName => "module/unknown-name",
            Cause::UnknownVersion | Cause::AtSign => "module/unknown-version",
            Cause::Forbidden => "module/forbidden",
            Cause::Prerequisite { .. } => "module/prerequisite",
            Cause::Conflict { .. } => "module/conflict",
        },
        // A module that is not published may have loaded what this one needs.
        is_error: fault.is_certain && (!is_prerequisite || facts.modules.sealed.is_empty()),
        message: fault.to_string(),
        help: fault.help(installed),
        span: word.span.clone(),
        instead: fault.instead(installed).filter(|_| call.action == Action::Load || !is_prerequisite),
    }
}

/// The last module whose CUDA release does not work on a GPU that the job may get.
fn cuda_misfit(facts: &Facts, state: &State<Span>, jobs: &[Job]) -> Option<Trouble> {
    let installed = facts.modules.installed();
    let files = || state.active().rev().filter_map(|module| Some((module, module.file(installed)?)));
    let may_get = |(group, gpu): &&(usize, usize)| {
        let is_offered = |job: &Job| facts.gpus[*gpu].kind.as_ref().is_none_or(|kind| job.gpu_types.contains(kind));
        jobs.iter().any(|job| job.gpus() > 0 && job.groups.contains(group) && is_offered(job))
    };
    let misfit = |release: &String| facts.cuda_misfits.iter().find(|(own, _)| own == release)?.1.iter().find(may_get);
    let (module, release, (_, gpu)) = files().find_map(|(module, file)| {
        let release = file.cuda.as_ref()?;
        Some((module, release, misfit(release)?))
    })?;
    let usable = installed.module(&module.through).into_iter().flat_map(|own| own.versions.iter().flatten());
    let suits = usable
        .filter(|(_, own)| !own.file.forbidden && own.file.cuda.as_ref().is_some_and(|cuda| misfit(cuda).is_none()));
    let names = Vec::from_iter(suits.map(|(version, _)| format!("`{}/{version}`", module.through)));
    files().all(|(_, file)| !file.brings_driver).then(|| Trouble {
        rule: "cuda",
        is_error: false,
        message: format!(
            "`{}` has CUDA {release}, which may not work on the {} that this job can get",
            module.full_name(),
            facts.gpus[*gpu].label
        ),
        help: Some(names.last().map_or("ask for another type of GPU".into(), |name| format!("load {name}"))),
        span: module.place.clone(),
        instead: None,
    })
}
