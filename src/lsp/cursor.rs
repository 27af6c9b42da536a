//! What the word at the cursor is meant to be. Half-typed text does not parse, so this reads back from the cursor.

use std::ops::Range;

use site::directive::{self, Directive};
use slurm::{Command, OptionName};

use super::names::Kind;

/// No tag or command starts further back than this many bytes.
const REACH: usize = 2000;

pub(super) struct Cursor<'a> {
    pub(super) role: Role<'a>,
    /// The whole word, which may be empty and may go on after the cursor.
    pub(super) word: Range<usize>,
}

pub(super) enum Role<'a> {
    /// A variable or a directive.
    Expression,
    /// The name of an argument.
    Argument(&'static Directive),
    /// A key of the value at `parent`, after a dot or in quotes.
    Key { parent: Vec<&'a str>, is_quoted: bool },
    /// One of Slurm's options, with its dashes.
    Option(Command),
    /// One of the cluster's things.
    Name(Kind),
    /// The path in a link.
    File,
    /// The anchor in a link with this path.
    Anchor(&'a str),
}

/// A role, the text before its word, and the characters that the word may have.
type Reading<'a> = (Role<'a>, &'a str, fn(char) -> bool);

impl<'a> Cursor<'a> {
    pub(super) fn at(text: &'a str, offset: usize, is_markdown: bool) -> Option<Self> {
        let start = text.floor_char_boundary(offset.saturating_sub(REACH));
        let before = &text[start..offset];
        let (role, head, is_in_word) = match open_tag(before).filter(|_| is_markdown) {
            Some(tag) => in_tag(before, tag)?,
            None => in_link(before).filter(|_| is_markdown).or_else(|| in_command(before))?,
        };
        let after = &text[offset..];
        Some(Self { role, word: start + head.len()..offset + after.len() - after.trim_start_matches(is_in_word).len() })
    }
}

fn is_of_identifier(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_of_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_-.+/".contains(letter)
}

/// The text before the identifier that ends it, and that identifier.
fn split_identifier(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(is_of_identifier).len())
}

/// What has been typed of the tag that is still open.
fn open_tag(before: &str) -> Option<&str> {
    let tag = &before[before.rfind("{{").max(before.rfind("{%"))? + "{{".len()..];
    (!["}}", "%}", "\n\n"].iter().any(|end| tag.contains(end))).then_some(tag)
}

fn in_tag<'a>(before: &'a str, tag: &str) -> Option<Reading<'a>> {
    if tag.matches('"').count() % 2 == 1 {
        let quote = before.rfind('"')?;
        let (lead, head) = (before[..quote].trim_end(), &before[..=quote]);
        let role = match lead.strip_suffix('[').map(path_ending).filter(|path| !path.is_empty()) {
            Some(parent) => Role::Key { parent, is_quoted: true },
            None => Role::Name(Kind::of_argument(split_identifier(lead[..lead.rfind('=')?].trim_end()).1)?),
        };
        return Some((role, head, is_of_name));
    }
    let (head, _) = split_identifier(before);
    let role = match (head.strip_suffix('.'), open_call(tag).filter(|_| head.trim_end().ends_with(['(', ',']))) {
        (Some(owner), _) => Role::Key { parent: path_ending(owner), is_quoted: false },
        (None, Some(directive)) => Role::Argument(directive),
        (None, None) => Role::Expression,
    };
    Some((role, head, is_of_identifier))
}

/// The directive whose brackets are still open.
fn open_call(tag: &str) -> Option<&'static Directive> {
    let mut depth = 0;
    let opening = tag.rfind(|letter| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth < 0
    })?;
    directive::find(split_identifier(&tag[..opening]).1)
}

/// The variable and the keys with which a text ends, as in `cluster.partitions["gpu-devel"]`.
fn path_ending(mut text: &str) -> Vec<&str> {
    let mut path = Vec::new();
    loop {
        if let Some((owner, key)) = text.strip_suffix("\"]").and_then(|rest| rest.rsplit_once("[\"")) {
            path.push(key);
            text = owner;
            continue;
        }
        let (head, key) = split_identifier(text);
        path.extend((!key.is_empty()).then_some(key));
        let Some(owner) = head.strip_suffix('.') else { break };
        text = owner;
    }
    path.reverse();
    path
}

fn in_link(before: &str) -> Option<Reading<'_>> {
    let is_of_address = |letter: char| !letter.is_whitespace() && !"()#".contains(letter);
    let start = before.rfind("](")? + "](".len();
    let (role, typed) = match before[start..].split_once('#') {
        Some((path, anchor)) => (Role::Anchor(path), anchor),
        None => (Role::File, &before[start..]),
    };
    let is_open = before[start..].chars().all(|letter| letter == '#' || is_of_address(letter));
    is_open.then(|| (role, &before[..before.len() - typed.len()], is_of_address as _))
}

fn in_command(before: &str) -> Option<Reading<'_>> {
    let is_line_end = |at: &usize| !before[..*at].ends_with('\\');
    let line = before.rmatch_indices('\n').map(|(at, _)| at).find(is_line_end).map_or(before, |end| &before[end + 1..]);
    let command = ["`", ";", "&& ", "| "].iter().fold(line, |rest, end| rest.rsplit(end).next().unwrap_or(rest));
    let (earlier, word) = command.rsplit_once(char::is_whitespace)?;
    let words = Vec::from_iter(earlier.split_whitespace().filter(|word| *word != "\\"));
    let is_program = |word: &&str| matches!(*word, "#SBATCH" | "module" | "ml") || Command::parse(word).is_some();
    let name_head = before.trim_end_matches(is_of_name);
    let program = match words[words.iter().position(is_program)?..] {
        ["ml", ..] | ["module", "load" | "add" | "unload" | "swap" | "switch" | "spider" | "show" | "avail", ..] => {
            return Some((Role::Name(Kind::Module), name_head, is_of_name));
        }
        ["#SBATCH", ..] => Command::Sbatch,
        ref words => Command::parse(words[0])?,
    };
    let (option, value) = match word.split_once('=') {
        Some(both) => both,
        None if word.starts_with('-') || (word.is_empty() && words.last() == Some(&"#SBATCH")) => {
            return Some((Role::Option(program), &before[..before.len() - word.len()], is_of_name));
        }
        None => (*words.last()?, word),
    };
    Some((Role::Name(Kind::of_option(option_named(program, option)?, value)?), name_head, is_of_name))
}

fn option_named(command: Command, word: &str) -> Option<OptionName> {
    let no_cluster = slurm::Cluster::default();
    let has_letter = |(_, letter, _): &(_, Option<char>, _)| letter.is_some_and(|letter| word == format!("-{letter}"));
    OptionName::parse(
        word.strip_prefix("--").or_else(|| Some(slurm::option_forms(command, &no_cluster).find(has_letter)?.0))?,
    )
}
