//! The options of `#PBS` lines.

use super::{Given, Letter, PBS, Translation, UNKNOWN, Word, part, resources};
use crate::{FaultKind, Finding, OptionName as Opt, Version, behaviour::Behaviour};

/// The last two give the working directory.
const LETTERS: &[Letter] = &[
    Letter('a', "start_time", true),
    Letter('A', "account", true),
    Letter('c', "checkpoint", true),
    Letter('C', "working_dir", true),
    Letter('e', "error", true),
    Letter('h', "hold", false),
    Letter('I', "interactive", false),
    Letter('j', "join", true),
    Letter('J', "job_array", true),
    Letter('k', "keep", true),
    Letter('l', "resource_list", true),
    Letter('m', "mail_options", true),
    Letter('M', "mail_user_list", true),
    Letter('N', "job_name", true),
    Letter('o', "out", true),
    Letter('p', "priority", true),
    Letter('q', "destination", true),
    Letter('r', "rerunable", true),
    Letter('S', "script_path", true),
    Letter('t', "array", true),
    Letter('u', "running_user", true),
    Letter('v', "variable_list", true),
    Letter('V', "all_env", false),
    Letter('W', "attributes", true),
    Letter('z', "no_std", false),
    Letter('d', "", true),
    Letter('w', "", true),
];

pub(super) fn translate(words: &[Word], version: Version, into: &mut Translation) {
    let known = if version.has(Behaviour::PbsWorkingDirectory) { LETTERS } else { &LETTERS[..LETTERS.len() - 2] };
    for given in into.options_in(words, PBS, known) {
        match (given.letter, &given.value) {
            ('a', _) => into.copy(Opt::Begin, &given),
            ('A', _) => into.copy(Opt::Account, &given),
            ('d' | 'w', _) => into.copy(Opt::Chdir, &given),
            ('e', _) => into.copy(Opt::Error, &given),
            ('h', _) => into.copy(Opt::Hold, &given),
            ('J' | 't', _) => into.copy(Opt::Array, &given),
            ('M', _) => into.copy(Opt::MailUser, &given),
            ('N', _) => into.copy(Opt::JobName, &given),
            ('o', _) => into.copy(Opt::Output, &given),
            ('p', _) => into.copy(Opt::Nice, &given),
            ('q', _) => into.copy(Opt::Partition, &given),
            ('v', _) => into.copy(Opt::Export, &given),
            ('l', Some(list)) => resources::translate(list, into),
            ('m', Some(events)) => into.give(Opt::MailType, mail_types(&events.text), events, &given.span),
            ('W', Some(attribute)) => translate_attribute(attribute, &given, into),
            _ => {}
        }
    }
}

/// What names no event stays as it is, and is refused.
fn mail_types(events: &str) -> String {
    let has = |letter: char| events.chars().any(|written| written.eq_ignore_ascii_case(&letter));
    let types = [('b', "BEGIN"), ('e', "END"), ('a', "FAIL")];
    let types = Vec::from_iter(types.into_iter().filter(|(letter, _)| has(*letter)).map(|(_, name)| name));
    match types[..] {
        _ if has('n') => "NONE".into(),
        [] => events.into(),
        _ => types.join(","),
    }
}

fn translate_attribute(attribute: &Word, given: &Given, into: &mut Translation) {
    const WIDEST_MASK: u64 = 0o777;
    let Some((name, text)) = attribute.text.split_once('=') else { return };
    if name.eq_ignore_ascii_case("depend") {
        into.give(Opt::Dependency, text, &part(attribute, name.len() + 1..attribute.text.len()), &given.span);
    } else if name.eq_ignore_ascii_case("umask") && !text.contains(UNKNOWN) {
        let radix = if text.starts_with('0') { 8 } else { 10 };
        let digits = text.chars().map_while(|digit| digit.to_digit(radix));
        let mask = digits.fold(0u64, |mask, digit| mask.saturating_mul(radix.into()).saturating_add(digit.into()));
        if mask > WIDEST_MASK {
            let message = format!("`umask` cannot be `{text}`: it takes an octal number up to `0777`");
            into.report(Finding::rejected(FaultKind::InvalidValue, message).at(&given.span));
        }
    }
}
