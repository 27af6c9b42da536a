//! `++ctrl+c++` shows keys.

use base::text::capitalise;
use pulldown_cmark::Event;

use super::prose::{Found, element};

/// A key's names, label and sign.
type Key = (&'static [&'static str], &'static str, &'static str);

/// The keys whose label is not their name in capitals, or that have a sign.
const KEYS: &[Key] = &[
    (&["arrow-up", "up"], "Up", "↑"),
    (&["arrow-down", "down"], "Down", "↓"),
    (&["arrow-left", "left"], "Left", "←"),
    (&["arrow-right", "right"], "Right", "→"),
    (&["enter", "return"], "Enter", "↵"),
    (&["tab", "tabulator"], "Tab", "⇥"),
    (&["shift"], "Shift", "⇧"),
    (&["command", "cmd"], "Cmd", "⌘"),
    (&["option", "opt"], "Option", "⌥"),
    (&["backspace", "bksp", "back"], "Backspace", "⌫"),
    (&["control"], "Ctrl", ""),
    (&["escape"], "Esc", ""),
    (&["delete"], "Del", ""),
    (&["insert"], "Ins", ""),
    (&["function"], "Fn", ""),
    (&["windows"], "Win", ""),
    (&["alt-graph", "altgr"], "AltGr", ""),
    (&["pg-up"], "Page Up", ""),
    (&["pg-dn", "page-dn"], "Page Down", ""),
    (&["prtsc"], "Print Screen", ""),
    (&["spc"], "Space", ""),
    (&["lbutton"], "Left Button", ""),
    (&["mbutton"], "Middle Button", ""),
    (&["rbutton"], "Right Button", ""),
    (&["backslash"], "\\", ""),
    (&["bar", "pipe"], "|", ""),
    (&["brace-left", "open-brace"], "{", ""),
    (&["brace-right", "close-brace"], "}", ""),
    (&["bracket-left", "open-bracket"], "[", ""),
    (&["bracket-right", "close-bracket"], "]", ""),
    (&["colon"], ":", ""),
    (&["comma"], ",", ""),
    (&["double-quote", "dblquote"], "\"", ""),
    (&["equal"], "=", ""),
    (&["exclam", "exclamation"], "!", ""),
    (&["grave", "grave-accent"], "`", ""),
    (&["greater", "greater-than", "gt"], ">", ""),
    (&["less", "less-than", "lt"], "<", ""),
    (&["minus", "hyphen"], "-", ""),
    (&["period"], ".", ""),
    (&["plus"], "+", ""),
    (&["question", "question-mark"], "?", ""),
    (&["semicolon"], ";", ""),
    (&["single-quote"], "'", ""),
    (&["slash"], "/", ""),
    (&["tilde"], "~", ""),
    (&["underscore"], "_", ""),
];

pub(super) fn find(text: &str) -> Option<Found> {
    text.match_indices("++").find_map(|(start, _)| {
        let (inside, _) = text[start + 2..].split_once("++")?;
        // `C++` and `g++` start no keys.
        if text[..start].ends_with(char::is_alphanumeric) {
            return None;
        }
        let mut events = Vec::new();
        for name in inside.split('+') {
            events.extend((!events.is_empty()).then(|| Event::Text("+".into())));
            events.extend(key(name)?);
        }
        Some((start..start + inside.len() + 4, events))
    })
}

fn key(name: &str) -> Option<Vec<Event<'static>>> {
    if let Some(typed) = ['"', '\''].into_iter().find_map(|quote| name.strip_prefix(quote)?.strip_suffix(quote)) {
        return Some(element("kbd", "", typed));
    }
    let is_name =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    is_name.then(|| match known(name) {
        Some((_, label, "")) => element("kbd", "", label),
        Some((_, label, sign)) => element("kbd", &format!(" data-sign=\"{sign}\""), label),
        None => element("kbd", "", &name.split('-').map(word).collect::<Vec<_>>().join(" ")),
    })
}

/// A part of a name such as `left-control` or `num-plus`.
fn word(part: &str) -> String {
    known(part).map_or_else(|| capitalise(part), |(_, label, _)| label.to_owned())
}

fn known(name: &str) -> Option<Key> {
    KEYS.iter().copied().find(|(names, ..)| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
}
