//! CriticMarkup: `{++added++}`, `{--deleted--}`, `{~~old~>new~~}`, `{==marked==}` and `{>>remark<<}`. Code stays as typed.

use base::mapped::Mapped;
use base::text::has;

use super::Edits;
use crate::{Code, Prepared, skim};

const REPLACEMENT: &str = "{~~";
/// Each opener and closer, and the tags that stand for them.
const MARKS: [[&str; 4]; 5] = [
    ["{++", "++}", "<ins>", "</ins>"],
    ["{--", "--}", "<del>", "</del>"],
    [REPLACEMENT, "~~}", "<del>", "</ins>"],
    ["{==", "==}", "<mark>", "</mark>"],
    ["{>>", "<<}", "<small>", "</small>"],
];

pub(super) fn respell(text: &Mapped) -> Edits {
    let (source, mut edits) = (text.text(), Edits::default());
    if !MARKS.iter().any(|[opener, closer, ..]| has(source, opener) && has(source, closer)) {
        return edits;
    }
    let code = Code::among(&skim(&Prepared::new(text)));
    let find = |part: &str, from: usize, to: usize| {
        source[from..to].match_indices(part).map(|(at, _)| from + at).find(|at| !code.holds(*at))
    };
    for [opener, closer, start_tag, end_tag] in MARKS {
        let mut done = 0;
        while let Some(start) = find(opener, done, source.len())
            && let Some(end) = find(closer, start + opener.len(), source.len())
        {
            done = end + closer.len();
            if opener == REPLACEMENT {
                let Some(arrow) = find("~>", start + opener.len(), end) else { continue };
                edits.replace(arrow..arrow + "~>".len(), "</del><ins>");
            }
            edits.replace(start..start + opener.len(), start_tag);
            edits.replace(end..done, end_tag);
        }
    }
    edits
}
