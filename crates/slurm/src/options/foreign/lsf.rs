//! The options of `#BSUB` lines.

use super::{LSF, Letter, Translation, Word, part};
use crate::{FaultKind, Finding, OptionName as Opt};

const LETTERS: &[Letter] = &[
    Letter('c', "cwd", true),
    Letter('e', "error_file", true),
    Letter('J', "job_name", true),
    Letter('m', "hostname", true),
    Letter('M', "memory_limit", true),
    Letter('n', "", true),
    Letter('o', "output_file", true),
    Letter('q', "queue_name", true),
    Letter('W', "time", true),
    Letter('x', "exclusive", false),
];

pub(super) fn translate(mut words: Vec<Word>, into: &mut Translation) {
    // sbatch looks for this spelling only at every other word, as if each option had a value.
    for word in words.iter_mut().step_by(2).filter(|word| word.text == "-cwd") {
        word.text = "-c".into();
    }
    for given in into.options_in(&words, LSF, LETTERS) {
        let value = &given.value.clone().unwrap_or_default();
        let text = value.text.as_str();
        match given.letter {
            'c' => into.copy(Opt::Chdir, &given),
            'e' => into.copy(Opt::Error, &given),
            'J' => into.copy(Opt::JobName, &given),
            'o' => into.copy(Opt::Output, &given),
            'q' => into.copy(Opt::Partition, &given),
            'm' => into.give(Opt::Nodelist, text.replace(' ', ","), value, &given.span),
            'M' => {
                let unit = if text.ends_with(|c: char| c.is_ascii_digit()) { "K" } else { "" };
                into.give(Opt::MemPerCpu, format!("{text}{unit}"), value, &given.span);
            }
            'n' => {
                // Of the fewest and the most tasks, the most count.
                let most = part(value, text.find(',').map_or(0, |comma| comma + 1)..text.len());
                into.give(Opt::Ntasks, &most.text, &most, &given.span);
            }
            'W' => {
                into.copy(Opt::Time, &given);
                if text.matches(':').count() == 1 && !text.contains('-') {
                    let message =
                        format!("Slurm reads `{text}` as minutes and seconds, where LSF means hours and minutes");
                    let finding = Finding::warning(FaultKind::Adjusted, message).at(&given.span);
                    into.report(finding.help(format!("write `#SBATCH --time={text}:00` in its place")));
                }
            }
            _ => into.copy(Opt::Exclusive, &given),
        }
    }
}
