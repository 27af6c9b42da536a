//! The options and fields of `squeue`, `sinfo`, `sacct`, `sstat` and `scancel`, read as `getopt_long` reads them.

use base::diagnostic::Diagnostic;
use base::rules;
use base::rules::slurm::UNKNOWN_FIELD;
use base::suggest::closest;
use slurm::{FaultKind, Takes, UNKNOWN, Version, Word};

use super::checker::Checker;
use crate::script::Code;
use crate::vocabulary::{Name, list};

/// One command that is being read.
struct Reading<'a> {
    tool: &'static str,
    version: Option<Version>,
    code: &'a Code<'a>,
    faults: Vec<Diagnostic>,
}

impl Checker<'_> {
    pub(super) fn tool(&mut self, code: &Code, tool: &'static str, words: &[Word]) {
        if words.len() == 1 || self.cluster.is_some_and(|cluster| !cluster.is_slurm()) {
            return;
        }
        let version = self.cluster.and_then(|cluster| cluster.slurm.version);
        let mut reading = Reading { tool, version, code, faults: Vec::new() };
        let mut rest = words[1..].iter().take_while(|word| word.text != "--");
        while let Some(word) = rest.next() {
            let Some((option, joined)) = reading.option(word) else { continue };
            let value = match (joined, option.takes) {
                (Some(value), _) => Some((value, word)),
                (None, Takes::Value) => rest.next().map(|next| (&*next.text, next)),
                _ => None,
            };
            if let Some((value, holder)) = value {
                reading.value(option.text, value, holder);
            }
        }
        reading.faults.into_iter().for_each(|problem| self.report(problem));
    }
}

impl Reading<'_> {
    fn names(&self, kind: &'static str) -> impl Iterator<Item = &'static Name> + use<> {
        let version = self.version;
        list(self.tool, kind).iter().filter(move |name| name.is_in(version))
    }

    fn fault(&mut self, kind: FaultKind, word: &Word, message: String, help: Option<String>) {
        self.faults.push(self.code.fault(rules::slurm::of(kind), word.span.clone(), message).help(help));
    }

    /// Says when a name came or went, if another release has it.
    fn other_release(&self, kind: &'static str, is_it: impl Fn(&str) -> bool) -> Option<String> {
        let (name, version) = list(self.tool, kind).iter().find(|name| is_it(name.text)).zip(self.version)?;
        let (first, last) = (*name.releases.start(), *name.releases.end());
        let (change, release) = if version < first { ("arrived in", first) } else { ("was last in", last) };
        Some(format!("it {change} Slurm {release}, and this is {version}"))
    }

    /// The last option in a word, and the value that is joined to it.
    fn option<'w>(&mut self, word: &'w Word) -> Option<(&'static Name, Option<&'w str>)> {
        let body = word.text.trim_start_matches('-');
        let (name, joined) = body.split_once('=').map_or((body, None), |(name, value)| (name, Some(value)));
        // Placeholders and notation name no option, and odd characters have rules of their own.
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
            return self.letters(word).filter(|_| word.text.len() == body.len() + 1);
        }
        let exact = self.names("options").find(|option| option.text == name);
        let is_flag =
            |letter| self.names("letters").any(|it| it.text.starts_with(letter) && it.takes == Takes::Nothing);
        match (word.text.len() - body.len(), exact) {
            (0, None) => None,
            (0, Some(_)) if joined.is_none() => None,
            (0 | 1, Some(option)) if joined.is_some() || !name.chars().all(is_flag) => {
                let message = format!("`{}` needs two dashes", &word.text[..word.text.len() - body.len() + name.len()]);
                self.fault(FaultKind::UnknownOption, word, message, Some(format!("write `--{name}`")));
                Some((option, joined))
            }
            (1, _) => self.letters(word),
            _ => self.long(word, name, exact, joined),
        }
    }

    fn long<'w>(
        &mut self,
        word: &Word,
        name: &str,
        exact: Option<&'static Name>,
        joined: Option<&'w str>,
    ) -> Option<(&'static Name, Option<&'w str>)> {
        let Some(option) = exact.or_else(|| self.names("options").find(|option| option.text.starts_with(name))) else {
            let near = || closest(name, self.names("options").map(|option| option.text));
            let help = self.other_release("options", |known| known == name);
            let help = help.or_else(|| near().map(|near| format!("did you mean `--{near}`?")));
            self.fault(FaultKind::UnknownOption, word, format!("{} has no option `--{name}`", self.tool), help);
            return None;
        };
        let is_flag = self.names("options").all(|other| other.text != option.text || other.takes == Takes::Nothing);
        if is_flag && exact.is_some() && joined.is_some() {
            self.fault(FaultKind::InvalidValue, word, format!("`--{name}` takes no value"), None);
        }
        Some((option, joined))
    }

    /// Reads `-u`, `-uname` or a bundle such as `-Nl`.
    fn letters<'w>(&mut self, word: &'w Word) -> Option<(&'static Name, Option<&'w str>)> {
        let bundle = word.text.strip_prefix('-')?;
        for (at, letter) in bundle.char_indices().take_while(|(_, letter)| letter.is_ascii_alphabetic()) {
            let Some(option) = self.names("letters").find(|option| option.text.starts_with(letter)) else {
                let help = self.other_release("letters", |known| known.starts_with(letter));
                self.fault(FaultKind::UnknownOption, word, format!("{} has no option `-{letter}`", self.tool), help);
                break;
            };
            if option.takes != Takes::Nothing {
                return Some((option, Some(&bundle[at + 1..]).filter(|value| !value.is_empty())));
            }
        }
        None
    }

    fn value(&mut self, option: &str, value: &str, word: &Word) {
        // The accounting commands take any start of a field's name, and a width after `%`.
        let is_accounting = matches!(self.tool, "sacct" | "sstat");
        let fits = |known: &str, field: &str| match is_accounting {
            true => known.get(..field.len()).is_some_and(|start| start.eq_ignore_ascii_case(field)),
            false => known.eq_ignore_ascii_case(field),
        };
        let is_known = |field: &str| {
            (is_accounting && fits("all", field)) || self.names("fields").any(|known| fits(known.text, field))
        };
        let items = value.split(',').filter_map(|item| item.split(if is_accounting { '%' } else { ':' }).next());
        let mut fields = items.map(str::trim).filter(|field| !field.is_empty() && !field.contains(UNKNOWN));
        let (message, help) = match (option, is_accounting) {
            ("o" | "format" | "fields", true) | ("O" | "Format", false) => {
                // A list of which no item is a field, such as `field1,field2`, only shows the form.
                let is_list = fields.clone().any(is_known);
                let near = |field| closest(field, self.names("fields").map(|known| known.text));
                let Some(field) = fields.find(|field| !is_known(field) && (is_list || near(field).is_some())) else {
                    return;
                };
                let help = self.other_release("fields", |known| fits(known, field));
                let help = help.or_else(|| near(field).map(|near| format!("did you mean `{near}`?")));
                (format!("{} has no field `{field}`", self.tool), help)
            }
            ("o" | "format", false) if value.contains(',') && !value.contains('%') && fields.any(is_known) => {
                let help = "give names to `--Format`, with a capital".to_owned();
                (format!("{}'s `--format` takes codes such as `%i`, and prints any other text", self.tool), Some(help))
            }
            _ => return,
        };
        let mut problem = self.code.fault(&UNKNOWN_FIELD, word.span.clone(), message);
        problem.help = help.or_else(|| Some(format!("`man {}` lists the fields", self.tool)));
        self.faults.push(problem);
    }
}
