//! The names that tags set and use, and which of them lead to the database.

use rustc_hash::FxHashSet;

use crate::tags::lexer::{Kind, Token};
use crate::tags::scanner::TagKind;

/// The names that gresbook gives, unless the site has its own use for them.
pub(super) const OWN: [&str; 4] = ["cluster", "clusters", "data", "book"];

/// The words of an expression that are no variable of the page's.
const RESERVED: [&str; 20] = [
    "and",
    "or",
    "not",
    "is",
    "in",
    "if",
    "else",
    "true",
    "True",
    "false",
    "False",
    "none",
    "None",
    "recursive",
    "loop",
    "caller",
    "varargs",
    "kwargs",
    "self",
    "super",
];

/// How many steps a fact is followed from name to name, where each is set below the one that uses it.
const MAX_ROUNDS: usize = 16;

/// What one tag does with names.
#[derive(Default)]
pub(super) struct Parts<'a> {
    /// The word of its statement.
    pub(super) word: &'a str,
    /// The names that it sets. A macro's own comes before those of its arguments.
    pub(super) bound: Vec<&'a str>,
    /// The index of the token at which its expression starts.
    pub(super) expression: usize,
    /// The indices of the names that it looks up.
    pub(super) roots: Vec<usize>,
}

impl<'a> Parts<'a> {
    pub(super) fn of(kind: TagKind, tokens: &[Token<'a>]) -> Self {
        let word = tokens.first().filter(|_| kind == TagKind::Statement).map_or("", |first| first.text);
        let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let find =
            |words: &[&str]| (1..tokens.len()).find(|&index| words.contains(&text(index))).unwrap_or(tokens.len());
        let all = tokens.len();
        let (bound, used) = match word {
            _ if kind == TagKind::Nothing => return Self::default(),
            "" => (0..0, 0..all),
            "for" => (1..find(&["in"]), find(&["in"]) + 1..all),
            "set" if text(2) == "." => (1..2, find(&["="]) + 1..all),
            "set" if sets_block(tokens) => (1..all.min(2), all..all),
            "set" => (1..find(&["="]), find(&["="]) + 1..all),
            "macro" => (1..all, all..all),
            "call" if text(1) == "(" => (1..find(&[")"]), find(&[")"]) + 1..all),
            "with" => (1..all, 1..all),
            "import" => (find(&["as"])..find(&["with", "without"]), 1..find(&["as"])),
            "from" => (find(&["import"]) + 1..find(&["with", "without"]), 1..find(&["import"])),
            "include" => (0..0, 1..find(&["ignore", "with", "without", "indent"])),
            "if" | "elif" | "call" | "do" | "extends" => (0..0, 1..all),
            _ => (0..0, all..all),
        };
        let is_name = |index: &usize| tokens[*index].kind == Kind::Name;
        let is_bound = |index: &usize| match word {
            "with" => text(index + 1) == "=",
            _ => text(*index) != "as" && text(index - 1) != "=",
        };
        Self {
            word,
            bound: bound.filter(is_name).filter(is_bound).map(text).collect(),
            expression: used.start.min(all),
            roots: used.filter(|&index| is_root(tokens, index)).collect(),
        }
    }
}

/// Whether this token of an expression is a variable.
pub(super) fn is_root(tokens: &[Token<'_>], index: usize) -> bool {
    let (token, before) = (&tokens[index], |steps: usize| index.checked_sub(steps).map(|index| &tokens[index]));
    let follows = |steps, word| before(steps).is_some_and(|token| token.is(word));
    // The lexer splits `1e3` and `rows.0.name` after the digits.
    let ends_number = before(1).is_some_and(|last| last.kind == Kind::Number && last.range.end == token.range.start);
    let is_selector = follows(1, ".") || follows(1, "|") || follows(1, "is") || (follows(1, "not") && follows(2, "is"));
    let is_key = tokens.get(index + 1).is_some_and(|next| next.is("="));
    token.kind == Kind::Name && !RESERVED.contains(&token.text) && !ends_number && !is_selector && !is_key
}

/// Whether a `set` takes its value from the text up to `endset`.
pub(super) fn sets_block(tokens: &[Token<'_>]) -> bool {
    tokens.iter().find(|token| token.is("=") || token.is("|")).is_none_or(|token| token.is("|"))
}

/// What is known of the names in the files of one page. It takes no account of scope.
#[derive(Default)]
pub(super) struct Names {
    /// Those that some tag sets.
    pub(super) bound: FxHashSet<String>,
    /// Those of them that stand for a macro, or for a file of macros.
    pub(super) macros: FxHashSet<String>,
    /// Those that may hold a part of the database.
    pub(super) of_facts: FxHashSet<String>,
    /// The macros that may be given one.
    given_facts: FxHashSet<String>,
}

impl Names {
    /// Takes in one more file. `own` are the names of [`OWN`] that the site's settings leave to gresbook.
    pub(super) fn add(&mut self, tags: &[(Vec<Token<'_>>, Parts<'_>)], own: &[&str]) {
        for (_, parts) in tags {
            self.bound.extend(parts.bound.iter().map(|name| (*name).to_owned()));
            let macros = match parts.word {
                "macro" => &parts.bound[..parts.bound.len().min(1)],
                "import" | "from" => &parts.bound,
                _ => &[],
            };
            self.macros.extend(macros.iter().map(|name| (*name).to_owned()));
        }
        self.of_facts.extend(own.iter().filter(|name| !self.bound.contains(**name)).map(|name| (*name).to_owned()));
        for _ in 0..MAX_ROUNDS {
            let before = self.of_facts.len() + self.given_facts.len();
            tags.iter().for_each(|(tokens, parts)| self.follow_facts(tokens, parts));
            if self.of_facts.len() + self.given_facts.len() == before {
                break;
            }
        }
    }

    fn follow_facts(&mut self, tokens: &[Token<'_>], parts: &Parts<'_>) {
        let receivers = match parts.bound.split_first() {
            Some((name, arguments)) if parts.word == "macro" && self.given_facts.contains(*name) => arguments,
            _ if self.uses_facts(tokens, parts) => {
                let called = tokens.windows(2).filter(|pair| pair[1].is("("));
                self.given_facts.extend(called.map(|pair| pair[0].text.to_owned()));
                &parts.bound
            }
            _ => return,
        };
        self.of_facts.extend(receivers.iter().map(|name| (*name).to_owned()));
    }

    pub(super) fn uses_facts(&self, tokens: &[Token<'_>], parts: &Parts<'_>) -> bool {
        parts.roots.iter().any(|&root| self.of_facts.contains(tokens[root].text))
    }
}
