//! Explains slips in options, and works out what was meant.

use super::{JobOption, Word, value, words::Reader};
use crate::{
    Command, Detail, Duration, Fact, FaultKind, Finding, OptionName as Opt, Size, Verdict,
    behaviour::Behaviour,
    near::{self, closest},
    option_table::{self, Spec, Syntax, Takes},
};

/// Names that people bring from other schedulers, or make up.
const INVENTED: &[(&str, Opt)] = &[
    ("cores", Opt::CpusPerTask),
    ("cpus-per-node", Opt::NtasksPerNode),
    ("email", Opt::MailUser),
    ("feature", Opt::Constraint),
    ("features", Opt::Constraint),
    ("mem-per-core", Opt::MemPerCpu),
    ("mem-per-node", Opt::Mem),
    ("mem-per-task", Opt::MemPerCpu),
    ("memory", Opt::Mem),
    ("name", Opt::JobName),
    ("ncpus", Opt::CpusPerTask),
    ("project", Opt::Account),
    ("queue", Opt::Partition),
    ("ram", Opt::Mem),
    ("time-limit", Opt::Time),
    ("timelimit", Opt::Time),
    ("walltime", Opt::Time),
    ("workdir", Opt::Chdir),
];

/// A hyphen, or one of the characters that word processors put in its place.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

fn is_odd_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{2009}' | '\u{200b}' | '\u{202f}')
}

/// The text as it was before a word processor improved it.
fn plain(text: &str) -> String {
    let mend = |c: char| match c {
        '“' | '”' | '‘' | '’' => None,
        _ if is_odd_space(c) => None,
        _ if is_dash(c) => Some('-'),
        _ => Some(c),
    };
    text.chars().filter_map(mend).collect()
}

/// A word whose leading dashes are wrong: the finding, and the word to read in its place.
pub(super) fn mend_dashes(reader: &Reader, word: &Word) -> Option<(Finding, Option<String>)> {
    let body = word.text.trim_start_matches(|c| is_dash(c) || is_odd_space(c));
    let lead = &word.text[..word.text.len() - body.len()];
    if lead == "--" || !lead.contains(is_dash) || body.is_empty() {
        return None;
    }
    let name = body.split('=').next().unwrap_or_default();
    let is_long = reader.spec(name).is_some();
    let is_short = body.chars().next().and_then(|letter| reader.short(letter)).is_some();
    let dashes = if is_long || !is_short || plain(lead).len() > 1 { "--" } else { "-" };
    let finding = if !lead.is_ascii() {
        let what = if lead.contains(is_odd_space) { "a special space" } else { "a typographic dash" };
        Finding::rejected(
            FaultKind::TypographicDash,
            format!("`{}` starts with {what}, so it is not an option", word.text),
        )
    } else if lead == "-" && is_long {
        // These letters take a file name, so Slurm accepts whatever follows them.
        let passes = is_short && body.starts_with(['o', 'e', 'i']);
        let message = match body.split_at(1) {
            (letter, rest) if is_short => format!("with one dash, Slurm reads `-{body}` as `-{letter} {rest}`"),
            _ => format!("`-{name}` needs two dashes"),
        };
        Finding::rejected(FaultKind::UnknownOption, message).giving(if passes {
            Verdict::Accepted
        } else {
            Verdict::Rejected
        })
    } else {
        return None;
    };
    let mut finding = finding.at(&word.span).help(format!("write `{dashes}{body}`"));
    // Quotes or placeholders further on do not move the start of a word, but a quote before it would.
    let space = if lead.starts_with(is_odd_space) { " " } else { "" };
    let lead_span = word.span.start..word.span.start + lead.len();
    if word.is_verbatim() || body.contains('=') && !word.span.is_empty() {
        finding = finding.fix(&lead_span, format!("{space}{dashes}"), word.is_verbatim());
    }
    let mended = finding.is_error().then(|| format!("{dashes}{body}"));
    Some((finding, mended))
}

/// A long option that the command lacks: the finding, and the word to read in its place where that is certain.
pub(super) fn unknown_option(reader: &Reader, word: &Word, name: &str) -> (Finding, Option<String>) {
    let command = reader.request.command;
    let kind = if plain(name) == name { FaultKind::UnknownOption } else { FaultKind::TypographicDash };
    let finding = |is_slip| Finding {
        detail: Detail::UnknownLongOption { name: name.into(), is_slip },
        ..Finding::rejected(kind, format!("{} has no option `--{name}`", command.name())).at(&word.span)
    };
    let forms = || option_table::spelt(name);
    if let (Some(spec), Some(version)) = (forms().rfind(|spec| spec.is_for(command)), reader.cluster.version) {
        let (change, release) =
            if version < spec.since { ("arrived in", spec.since) } else { ("was last in", spec.until) };
        let help = format!("it {change} Slurm {release}, and this is {version}");
        return (finding(true).citing([Fact::Version]).help(help), None);
    }
    let commands = [Command::Sbatch, Command::Srun, Command::Salloc];
    if let Some(other) = commands.into_iter().find(|other| forms().any(|spec| spec.is_for(*other))) {
        return (finding(true).help(format!("it is an option of {}", other.name())), None);
    }
    let text = &word.text[2..];
    if let Some(meant) = repunctuated(reader, text, name) {
        return (suggest(finding(true), word, &meant, true), Some(format!("--{meant}")));
    }
    let invented = INVENTED.iter().find(|(invented, _)| *invented == name).map(|(_, real)| real.as_str());
    let near = closest(name, reader.specs().map(|spec| spec.spelling));
    let finding = finding(near.is_some_and(|near| is_small_slip(name, near)));
    match invented.or(near) {
        Some(meant) => (suggest(finding, word, &format!("{meant}{}", &text[name.len()..]), false), None),
        None => (finding, None),
    }
}

/// Whether a name is too like another for a plug-in to have chosen it. A short name may be one letter from another by
/// chance, and a new first letter makes a new word: `--qpus-per-node` is no slip.
fn is_small_slip(written: &str, meant: &str) -> bool {
    let allowed = match meant.len() {
        0..6 => return written.strip_suffix('s') == Some(meant),
        6..12 => 1,
        12.. => 2,
    };
    written.bytes().next() == meant.bytes().next() && near::edits(written, meant) <= allowed
}

/// Offers a long option in place of a word.
pub(super) fn suggest(finding: Finding, word: &Word, meant: &str, safe: bool) -> Finding {
    let finding = finding.help(format!("write `--{meant}`"));
    if word.is_verbatim() { finding.fix(&word.span, format!("--{meant}"), safe) } else { finding }
}

/// The `name=value` that differs from this one only in punctuation and letter case.
fn repunctuated(reader: &Reader, text: &str, name: &str) -> Option<String> {
    let value = &text[name.len()..];
    if let Some((option, _)) = name.split_once(':').filter(|(option, _)| reader.spec(option).is_some()) {
        return Some(format!("{option}={}", text[option.len() + 1..].replace('=', ":")));
    }
    let letters = |name: &str| plain(name).to_ascii_lowercase().replace(['-', '_'], "");
    let wanted = letters(name);
    let same_letters = |spec: &Spec| spec.spelling.bytes().filter(|b| !b"-_".contains(b)).eq(wanted.bytes());
    reader.specs().find(same_letters).map(|spec| format!("{}{value}", spec.long_name()))
}

/// An option at the end of a directive, which has taken the next line's option for its value.
pub(super) fn blank(option: &JobOption) -> Finding {
    let (name, taken) = (option.long_name(), option.value.as_deref().unwrap_or_default());
    let message = format!("`--{name}` has no value, so Slurm takes `{taken}` from the next directive");
    Finding::warning(FaultKind::InvalidValue, message).at(&option.span).help("give it a value, or remove it")
}

/// A word in a directive that is neither an option nor a value.
pub(super) fn stray_word(reader: &Reader, word: &Word) -> Finding {
    let text = &word.text;
    let finding = Finding::rejected(FaultKind::Directive, format!("`{text}` is not an option")).at(&word.span);
    let before = reader.request.components.last().and_then(|component| component.options.last());
    let takes_optional = |option: &&JobOption| {
        option.value.is_none() && reader.spec(option.long_name()).is_some_and(|spec| spec.takes == Takes::OptionalValue)
    };
    if text.split_once('=').is_some_and(|(name, _)| reader.spec(name).is_some()) {
        finding.help(format!("write `--{text}`")).fix(&(word.span.start..word.span.start), "--", true)
    } else if let Some((option, meant)) = before.and_then(|option| Some((option, with_unit(reader, option, word)?))) {
        let finding = finding.help(format!("write `--{}={meant}`, with no space", option.long_name()));
        match option.value_span.as_ref().filter(|_| word.is_verbatim()) {
            Some(value) => finding.fix(&(value.start..word.span.end), meant, true),
            None => finding,
        }
    } else if let Some(option) = before.filter(takes_optional) {
        finding.help(format!("`--{0}` takes a value only after `=`, as in `--{0}={text}`", option.long_name()))
    } else {
        finding.help("start a comment with `#`, and put quotes round a value that holds spaces")
    }
}

/// The value that was meant, where a word is the unit of the number just before it: `--mem=32 GB`.
fn with_unit(reader: &Reader, option: &JobOption, unit: &Word) -> Option<String> {
    let is_on_its_line = reader.line_ends.binary_search(&option.span.end).is_err();
    let is_unit = is_on_its_line && unit.text.chars().all(|c| c.is_ascii_alphabetic());
    let number = option.value.as_deref().filter(|_| is_unit)?;
    as_people_write(reader.spec(option.long_name())?.syntax, &format!("{number} {}", unit.text))
}

/// Slurm's form of a value that is plain to people.
fn as_people_write(syntax: Syntax, text: &str) -> Option<String> {
    match syntax {
        Syntax::Size => text.parse().ok().map(Size::to_slurm),
        Syntax::Time => text.parse().ok().map(Duration::to_slurm),
        Syntax::Gres | Syntax::Gpus => text.contains('=').then(|| text.replace('=', ":")),
        _ => None,
    }
}

pub(super) fn invalid_value(reader: &Reader, spec: &Spec, option: &JobOption, why: String) -> Finding {
    let (name, text) = (option.long_name(), option.value.as_deref().unwrap_or_default());
    let kind = if plain(text) == text { FaultKind::InvalidValue } else { FaultKind::TypographicDash };
    let shown = match text.len() {
        0 => "empty".into(),
        1..=80 => format!("`{text}`"),
        _ => "this".into(),
    };
    let finding = Finding::rejected(kind, format!("`--{name}` cannot be {shown}: {why}")).at(&option.span);
    if text.is_empty() || text.starts_with('=') {
        return finding.help(format!("write `--{name}=VALUE` with no spaces, or a short option with no `=`"));
    }
    let cleaned = plain(text);
    let lenient = as_people_write(spec.syntax, &cleaned);
    let reads = |text: &String| value::parse(spec, text, reader.request.command, reader.cluster.version).is_ok();
    match ([Some(cleaned), lenient].into_iter().flatten().find(reads), &option.value_span) {
        (Some(meant), Some(span)) => finding.help(format!("write `{meant}`")).fix(span, meant, true),
        (Some(meant), None) => finding.help(format!("write `{meant}`")),
        (None, _) => finding,
    }
}

/// A directive's value that the author expected a shell to expand.
pub(super) fn shell_variable(option: &JobOption) -> Option<Finding> {
    let text = option.value.as_deref().filter(|_| option.name != Opt::Wrap)?;
    let starts_name = |c: char| c.is_ascii_alphanumeric() || "_{(".contains(c);
    text.split('$').skip(1).any(|after| after.starts_with(starts_name)).then(|| {
        let help = match option.name {
            Opt::Output | Opt::Error | Opt::Input => {
                "use Slurm's own patterns: %j is the job's id, %x its name and %u the user"
            }
            _ => "write the value out, or give the option on sbatch's command line",
        };
        let message = format!("Slurm does not expand variables in a directive, so it reads `{text}` as it stands");
        Finding::warning(FaultKind::ShellVariable, message).at(&option.span).help(help)
    })
}

/// `--gres=gpu=2`, which only newer releases take.
pub(super) fn equals_in_gres(option: &JobOption) -> Option<Finding> {
    let text = option.value.as_deref().filter(|text| option.name == Opt::Gres && text.contains('='))?;
    let message = format!("Slurm before {} refuses `=` inside `--gres`", Behaviour::SlashInGres.releases().start());
    let finding = Finding::warning(FaultKind::InvalidValue, message).at(&option.span);
    Some(finding.help(format!("write `--gres={}`", text.replace('=', ":"))))
}
