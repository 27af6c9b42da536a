//! Pairs the statements that open and close blocks, so that a block whose first tag fails can be left out whole.

use base::suggest;

use super::names::{self, Parts};
use crate::tags::compile::{MAX_BRANCHES, MAX_DEPTH};
use crate::tags::lexer::Token;

const BLOCKS: [&str; 10] = ["if", "for", "set", "with", "macro", "call", "filter", "block", "autoescape", "component"];
const OTHERS: [&str; 11] =
    ["", "set", "elif", "else", "include", "import", "from", "extends", "do", "break", "continue"];

/// What a tag is to the blocks of its file. `end` is the index of the tag that closes its block.
pub(super) enum Role {
    Plain,
    Opens {
        end: usize,
    },
    Branches {
        end: usize,
    },
    /// It cannot stand where it does.
    Stray {
        why: String,
        help: Option<String>,
    },
    /// It is past a limit.
    Excess(String),
}

struct Open<'a> {
    word: &'a str,
    tag: usize,
    branches: Vec<usize>,
}

pub(super) fn roles(tags: &[(Vec<Token<'_>>, Parts<'_>)]) -> Vec<Role> {
    let (mut roles, mut open) = (Vec::new(), Vec::<Open<'_>>::new());
    let stray = |why: String, help| Role::Stray { why, help };
    for (index, (tokens, Parts { word, .. })) in tags.iter().enumerate() {
        let closed =
            if *word == "</" { Some("<") } else { word.strip_prefix("end").filter(|word| BLOCKS.contains(word)) };
        let opens = *word == "<" || (BLOCKS.contains(word) && (*word != "set" || names::sets_block(tokens)));
        let branches: usize = open.iter().map(|block| block.branches.len()).sum();
        let role = if opens && open.len() == MAX_DEPTH {
            Role::Excess(format!("blocks of tags are nested more than {MAX_DEPTH} deep"))
        } else if opens {
            open.push(Open { word, tag: index, branches: Vec::new() });
            stray("this block is never closed".to_owned(), Some(format!("end it with `end{word}`")))
        } else if let Some(closed) = closed {
            match open.iter().rposition(|block| block.word == closed) {
                Some(depth) => {
                    let block = open.drain(depth..).next().expect("it was just found");
                    roles[block.tag] = Role::Opens { end: index };
                    block.branches.iter().for_each(|&branch| roles[branch] = Role::Branches { end: index });
                    Role::Plain
                }
                None => stray(format!("this `{word}` has nothing to close"), None),
            }
        } else if *word == "elif" && branches >= MAX_BRANCHES {
            Role::Excess(format!("this follows more than {MAX_BRANCHES} `elif` tags"))
        } else if matches!(*word, "elif" | "else") {
            let block = open.last_mut().filter(|block| block.word == "if" || (block.word, *word) == ("for", "else"));
            block.into_iter().for_each(|block| block.branches.push(index));
            stray(format!("this `{word}` belongs to no `if` that is closed"), None)
        } else if OTHERS.contains(word) {
            Role::Plain
        } else {
            let ends = BLOCKS.map(|block| format!("end{block}"));
            let close = suggest::closest(word, BLOCKS.into_iter().chain(OTHERS).chain(ends.iter().map(String::as_str)));
            stray(format!("there is no statement `{word}`"), close.map(|close| format!("did you mean `{close}`?")))
        };
        roles.push(role);
    }
    roles
}
