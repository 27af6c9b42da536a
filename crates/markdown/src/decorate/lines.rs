//! `linenums="1"` numbers a code block's lines, and `hl_lines="2 4-6"` makes some stand out.

use std::ops::RangeInclusive;

use base::diagnostic::Diagnostic;
use base::rules::markup::MARK;

use crate::{Item, Mark, Node};

/// How a block's lines are shown.
#[derive(Debug, Clone, Default)]
pub struct Lines {
    /// The number of the first, if they are numbered.
    pub first: Option<u32>,
    /// Those that stand out, counted from 1 whatever their numbers, in the order of their starts.
    pub marked: Vec<RangeInclusive<usize>>,
}

pub(super) fn read(items: &mut [Item<'_>], are_numbered: bool, diagnostics: &mut Vec<Diagnostic>) {
    for item in items {
        let Node::Code(block) = &mut item.node else { continue };
        let mut unreadable = |mark: &Mark, form: &str| {
            let problem = Diagnostic::new(&MARK, mark.span.clone(), format!("`{}` is ignored", mark.name));
            diagnostics.push(problem.help(format!("write `{}={form}`", mark.name)));
        };
        block.lines.first = are_numbered.then_some(1);
        if let Some(mark) = block.marks.get("linenums") {
            // PyMdown takes further numbers, to leave some of the lines' numbers out.
            match mark.value.as_deref().and_then(|value| value.split_whitespace().next()).unwrap_or("1").parse() {
                Ok(first) => block.lines.first = Some(first).filter(|first| *first > 0),
                Err(_) => unreadable(mark, "\"1\""),
            }
        }
        match (block.marks.words("hl_lines").map(|(word, _)| range(word)).collect(), block.marks.get("hl_lines")) {
            (Some(marked), _) => block.lines.marked = marked,
            (None, mark) => mark.into_iter().for_each(|mark| unreadable(mark, "\"2 4-6\"")),
        }
        block.lines.marked.sort_by_key(|range| *range.start());
    }
}

fn range(word: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    Some(first.parse().ok()?..=last.parse().ok()?)
}
