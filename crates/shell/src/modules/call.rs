//! Reads the words of a `module` or `ml` command, as Lmod and Environment Modules do.

use slurm::near::closest;
use slurm::{UNKNOWN, Word};

use super::{Installed, Wanted};

/// What a command does to the loaded modules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// It loads the modules that it names.
    Load,
    /// It loads modules that cannot be told from its words, or only if they exist.
    LoadSome,
    /// It unloads them.
    Unload,
    /// It puts one in the place of another.
    Swap,
    /// It unloads all.
    Purge,
    /// It puts the site's modules, or a saved set, in place of those that are loaded.
    Restore,
    /// It adds a tree of modules.
    Use,
    /// It lists those that are loaded.
    List,
    /// It asks whether one is loaded.
    IsLoaded,
    /// Any other command of either system.
    Other,
    /// Neither system has the command.
    Unknown,
}

/// Both systems take the start of a command for the whole, which here means the first that fits.
#[rustfmt::skip]
const COMMANDS: &[(Action, &[&str])] = &[
    (Action::Load, &["load", "add"]),
    (Action::Unload, &["unload", "rm", "delete", "erase"]),
    (Action::Swap, &["swap", "switch"]),
    (Action::Purge, &["purge"]),
    (Action::Restore, &["r", "restore", "reset", "stash", "stashpop"]),
    (Action::Unload, &["remove"]),
    (Action::Use, &["use"]),
    (Action::List, &["l", "list"]),
    (Action::IsLoaded, &["is-loaded", "is_loaded", "isloaded", "isLoaded"]),
    (Action::LoadSome, &[
        "try-load", "try-add", "try_load", "try_add", "tryload", "tryadd", "load-any", "add-any", "source",
    ]),
    (Action::Other, &[
        "aliases", "append-path", "apropos", "autoinit", "available", "cachebuild", "cacheclear", "category", "clear",
        "config", "describe", "disable", "display", "edit", "gd", "getdefault", "h", "help", "info-loaded", "initadd",
        "initclear", "initlist", "initload", "initprepend", "initrm", "initswap", "initswitch", "initunload",
        "is-avail", "is_avail", "isavail", "isAvail", "is-saved", "is-used", "k", "keyword", "last-error", "last_error",
        "ld", "lint", "listdefaults", "mcc", "mod-to-sh", "overview", "paths", "prepend-path", "refresh", "reload",
        "remove-path", "s", "savelist", "saverm", "saveshow", "sd", "search", "setdefault", "sh-to-mod", "show", "sl",
        "spider", "stashclear", "stashlist", "stashrm", "stashshow", "state", "tablelist", "test", "unuse", "update",
        "w", "whatis",
    ]),
];
/// Options whose value is the next word.
const WITH_VALUE: &[&str] = &["-w", "--width", "--style", "--tag", "--spider_timeout", "--spider-timeout"];

/// One `module` or `ml` command.
pub struct Call {
    /// What it does.
    pub action: Action,
    /// The word that names the action, which `ml` can do without.
    pub command: Option<Word>,
    /// The modules, or whatever else the action takes.
    pub names: Vec<Word>,
    /// The modules that `-name` unloads before any is loaded. An option's letter may be among them.
    pub dropped: Vec<String>,
    /// Whether it has `--force`, which sticky modules yield to.
    pub is_forced: bool,
}

impl Call {
    /// Reads the words after `module`, or after `ml` if it `is_short`.
    pub fn read(is_short: bool, words: &[Word]) -> Self {
        let (mut names, mut dropped, mut is_forced) = (Vec::new(), Vec::new(), false);
        let mut words = words.iter();
        while let Some(word) = words.next() {
            match word.text.as_str() {
                "--force" | "-f" => is_forced = true,
                option if WITH_VALUE.contains(&option) => _ = words.next(),
                option if option.starts_with("--") => {}
                option if option.starts_with('-') => dropped.push(option[1..].to_owned()),
                _ => names.push(word.clone()),
            }
        }
        let (action, command) = match names.first().map(|first| action(&first.text)) {
            None | Some(Action::Unknown) if is_short && names.len() + dropped.len() > 0 => (Action::Load, None),
            None => (Action::List, None),
            Some(action) => (action, Some(names.remove(0))),
        };
        Self { action, command, names, dropped, is_forced }
    }

    /// The word for a command that neither system has, and what may have been meant by it.
    pub fn unknown_command(&self, installed: Installed) -> Option<(&Word, Option<String>)> {
        let command = self.command.as_ref().filter(|_| self.action == Action::Unknown)?;
        let word = command.text.as_str();
        let meant = closest(word, ["load", "unload", "purge", "avail", "spider", "swap", "list"]);
        // Lmod reads only the start of a command, so it takes `loads`.
        if word.contains(UNKNOWN) && meant.is_none() || meant.is_some_and(|meant| word.starts_with(meant)) {
            return None;
        }
        let is_module = Wanted::new(word, installed.list).module.is_some();
        Some((command, if is_module { Some(format!("load {word}")) } else { meant.map(str::to_owned) }))
    }

    /// The modules that it names. Environment Modules lets a version or a variant follow one as a word of its own.
    pub fn modules(&self) -> Vec<(&Word, String)> {
        let mut modules: Vec<(&Word, String)> = Vec::new();
        for word in &self.names {
            let text = &word.text;
            let is_variant = (text.starts_with(['+', '~']) && !text.contains('/')) || text.contains('=');
            match modules.last_mut() {
                Some((_, module)) if text.starts_with('@') => module.push_str(text),
                Some(_) if is_variant => {}
                _ => modules.push((word, text.clone())),
            }
        }
        modules
    }
}

fn action(word: &str) -> Action {
    let fits = |name: &&str| *name == word || (word.len() > 1 && name.starts_with(word));
    COMMANDS.iter().find(|(_, names)| names.iter().any(fits)).map_or(Action::Unknown, |(action, _)| *action)
}
