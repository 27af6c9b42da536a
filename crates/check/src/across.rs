//! What a page's examples tell of each other: the name that a script is saved under, and how it is submitted.

use base::files::file_name;
use base::source::Span;
use base::suggest::PER_PAGE;
use base::text::has;
use data::Database;
use slurm::{Command, OptionName as Opt, UNKNOWN};

use crate::example::{Content, Example, Misnamed, description};
use crate::script::{Action, Script, options};

const EXTENSIONS: &[&str] = &["sh", "bash", "slurm", "sbatch", "batch", "sl", "slm", "job", "sub"];
/// How many bytes after a script a command can still be taken to submit it.
const REACH: usize = 1000;

/// An `sbatch` command that is given a file.
struct Submitted {
    /// The index of its example.
    example: usize,
    /// The file, unless it is a placeholder.
    file: Option<Span>,
    options: Vec<Opt>,
}

/// Fills in each example's `submitted_with` and `misnamed`.
pub(crate) fn relate(examples: &mut [&mut Example], database: &Database) {
    let is_script = |example: &Example| !example.content.is_inline() && has(example.text.text(), "#SBATCH");
    let scripts = Vec::from_iter((0..examples.len()).filter(|index| is_script(examples[*index])));
    let name = |index: &usize| Some((*index, saved_name(examples[*index], database)?));
    let named = Vec::from_iter(scripts.iter().filter_map(name).take(PER_PAGE));
    if named.is_empty() && !scripts.iter().any(|index| has(examples[*index].text.text(), "SLURM_")) {
        return;
    }
    let of_example = |index: usize| submissions(index, examples[index], database);
    let submitted = Vec::from_iter((0..examples.len()).flat_map(of_example));
    let mut added = Vec::new();
    for option in submitted.iter().flat_map(|command| &command.options) {
        added.extend((!added.contains(option)).then_some(*option));
    }
    scripts.iter().for_each(|index| examples[*index].submitted_with.clone_from(&added));

    for (index, saved) in named {
        let next_script = scripts.iter().copied().find(|next| *next > index).unwrap_or(usize::MAX);
        let next = submitted.iter().find(|command| (index..next_script).contains(&command.example));
        let Some(Submitted { example, file: Some(file), .. }) = next else { continue };
        let times = |name: &Span| {
            let files = submitted.iter().filter_map(|command| command.file.as_ref());
            files.filter(|file| file_name(file.text()) == file_name(name.text())).count()
        };
        // A file that the page names anywhere else may be one that its reader has.
        let is_stranger = file.source().text().matches(file_name(file.text())).count() <= times(file);
        let end = examples[index].text.span(0..examples[index].text.text().len());
        let is_near = end.path() == file.path() && file.range().start < end.range().end + REACH;
        if times(&saved) == 0 && is_stranger && is_near {
            examples[*example].misnamed = Some(Box::new(Misnamed { saved, submitted: file.clone() }));
        }
    }
}

/// The name that a job script is given by its title, the command that writes or prints it, or the sentence before it.
fn saved_name(example: &Example, database: &Database) -> Option<Span> {
    if let (Some(name), Some(mark)) = (example.download_name(), example.marks.get("title")) {
        return Some(mark.span.narrow_to(name)).filter(|span| span.text() == name);
    } else if example.content != Content::Script {
        return Script::of_example(example, database, None).saved_as;
    }
    let lead = example.lead.as_ref()?;
    let sentence = lead.slice(description::last_sentence(lead.text()));
    let words = sentence.text().split(|c: char| c.is_whitespace() || "`*\"'()[],:".contains(c));
    let is_file =
        |word: &&str| word.rsplit_once('.').is_some_and(|(stem, end)| !stem.is_empty() && EXTENSIONS.contains(&end));
    let mut files = words.map(|word| word.trim_end_matches('.')).filter(is_file);
    // A file that the script itself names is one that it runs.
    let only = files.next().filter(|file| files.next().is_none() && !example.text.text().contains(file_name(file)))?;
    Some(sentence.narrow_to(only))
}

fn submissions(index: usize, example: &Example, database: &Database) -> Vec<Submitted> {
    if !has(example.text.text(), "sbatch ") {
        return Vec::new();
    }
    let script = Script::of_example(example, database, None);
    let stretches = script.sequences.iter().flat_map(|sequence| &sequence.stretches);
    let steps = stretches.flat_map(|stretch| stretch.steps.iter().map(|step| (&stretch.code, step)));
    let commands = steps.filter_map(|(code, step)| {
        let Action::Launch(launch) = &step.action else { return None };
        let request = Some(&launch.submission.request).filter(|request| request.command == Command::Sbatch)?;
        let file = step.words.get(launch.read_by_slurm).filter(|word| {
            !launch.is_in_job
                && !word.text.contains(UNKNOWN)
                && word.text.len() == word.span.len()
                && word.text.contains('.')
        });
        Some(Submitted {
            example: index,
            file: file.map(|word| code.mapped.span(word.span.clone())),
            options: options(request).map(|option| option.name).collect(),
        })
    });
    commands.collect()
}
