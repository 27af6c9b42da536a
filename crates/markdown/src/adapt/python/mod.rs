//! Python-Markdown's blocks, respelt as CommonMark's.
//!
//! The page is read in that library's order: [`fences`], [`raw_html`], then [`blocks`], which nest by steps of four
//! spaces. [`write`] lays the result out as CommonMark wants it. So what is code there is code here, and no prose becomes
//! code. Only within what the library leaves as run-on text is more structure found, such as a list with no blank line
//! before it. `tests/oracle` holds all this against the library.

mod blocks;
mod fences;
mod line;
mod lists;
mod raw_html;
mod spans;
mod tables;
mod write;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;

use super::Edits;
use crate::Dialect;

pub(super) fn respell(text: &Mapped, dialect: &Dialect, diagnostics: &mut Vec<Diagnostic>) -> Edits {
    let source = text.text();
    let mut lines = fences::gather(source, &line::split(source));
    if base::text::has(source, "<") {
        lines = raw_html::set_apart(source, &lines);
    }
    let labels = lines.iter().filter_map(|line| line.defined_link()).map(str::to_lowercase).collect();
    let blocks = blocks::Reader { dialect, depth: 0 }.read(&mut lines);
    write::as_commonmark(text, &blocks, &spans::Spans { settings: &dialect.python, labels }, diagnostics)
}
