//! Says what a script's commands hold that `gresbook lint` would check and the browser does not.

use shell::syntax::Syntax;
use slurm::{Command, UNKNOWN};

/// A reason for each way in which the commands depend on the cluster, unseen.
pub(super) fn unchecked(syntax: &Syntax) -> impl Iterator<Item = &'static str> {
    let (mut hides_modules, mut asks_slurm) = (false, false);
    for command in &syntax.commands {
        // A word may be a command for another shell, as after `bash -c`.
        let words = command.words[command.program_start()..].iter().flat_map(|word| word.text.split([' ', ';', '\n']));
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        for (at, pair) in words.windows(2).enumerate().filter(|_| !matches!(words[0], "echo" | "printf")) {
            let program = pair[0].rsplit('/').next().unwrap_or_default();
            hides_modules |= at > 0 && matches!(pair[0], "module" | "ml") && !matches!(words[0], "module" | "ml");
            asks_slurm |= Command::parse(program).is_some() && pair[1].starts_with(['-', UNKNOWN]);
        }
    }
    let reasons = [
        (hides_modules, "the script has another program run `module`, which this form does not follow"),
        (asks_slurm, "the script gives options to `srun`, `sbatch` or `salloc`, which this form does not read"),
    ];
    reasons.into_iter().filter_map(|(applies, reason)| applies.then_some(reason))
}
