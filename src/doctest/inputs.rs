//! What an example is given before it runs: values for its placeholders.

use base::mapped::line_around;
use check::example::{Content, Example};
use check::shell::session;
use check::shell::syntax::{self, Passage};
use check::{Judgement, judge_to_run};
use indexmap::IndexMap;
use markdown::Placeholder;
use site::book::Book;

use super::case::is_read_by_sbatch;

/// The example with these values in place of its placeholders. Those that remain would stop it from running.
pub(super) fn filled(example: &Example, values: &IndexMap<String, String>, book: &Book) -> Example {
    let source = &example.text;
    let Judgement { placeholders: mut blanks, unlisted_accounts, .. } = judge_to_run(example, &book.database, None);
    if values.contains_key("account") {
        blanks.extend(unlisted_accounts);
        blanks.sort_by_key(|blank| blank.range.start);
        blanks.dedup_by(|next, kept| next.range.start < kept.range.end);
    }
    if example.content == Content::Session
        && let Some(session) = session::split(&example.language, source.text())
    {
        let typed = || session.exchanges.iter().flat_map(|exchange| &exchange.lines);
        blanks.retain(|blank| typed().any(|line| line.text.contains(&blank.range.start)));
    }

    let holes: Vec<_> = blanks.iter().map(|blank| blank.range.clone()).collect();
    let passages = if holes.is_empty() { Vec::new() } else { syntax::parse(source.text(), &holes).passages };
    let (mut text, mut placeholders, mut copied) = (source.slice(0..0), Vec::new(), 0);
    for Placeholder { range, name } in blanks {
        text.push_slice(source, copied..range.start);
        copied = range.start;
        let written = &source.text()[range.clone()];
        if let Some(value) = values.get(written).or_else(|| values.get(name.as_ref()?)) {
            text.push_generated(value, &source.span(range.clone()));
            copied = range.end;
        } else if !is_mere_text(source.text(), range.start, &passages) {
            placeholders.push(Placeholder { range: text.text().len()..text.text().len() + range.len(), name });
        }
    }
    text.push_slice(source, copied..source.text().len());
    Example { text, placeholders, ..example.clone() }
}

/// Whether what looks like a placeholder can be run as it stands: it is in a comment, a quotation or a here-document.
fn is_mere_text(text: &str, offset: usize, passages: &[Passage]) -> bool {
    let before = text[line_around(text, offset).start..offset].trim_start();
    let is_option = is_read_by_sbatch(before) || (before.contains(" --") && before.ends_with(['"', '\'']));
    let is_quoted = ['"', '\''].iter().any(|quote| before.matches(*quote).count() % 2 == 1);
    let is_printed = before.contains("echo ") && text[offset..].starts_with(['.', '…']);
    let is_data = is_quoted || is_printed || passages.iter().any(|passage| passage.body.contains(&offset));
    before.contains(" #") || (!is_option && (is_data || before.starts_with('#')))
}
