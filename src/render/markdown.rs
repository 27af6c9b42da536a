//! A page as Markdown again, with its includes, values and directives written out.

use crate::markdown::{CodeBlock, DIRECTIVE_MARKER, Document, Node, continuation};

/// Links stay as the author wrote them, so they hold wherever the files keep their places.
pub fn markdown(document: &Document<'_>) -> String {
    let text = document.text.text();
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for item in document.items.iter().filter(|item| !matches!(item.node, Node::Markdown(_) | Node::Html(_))) {
        let Some(source) = text.get(item.range.clone()).filter(|source| source.trim() == DIRECTIVE_MARKER) else {
            continue;
        };
        let marker = item.range.start + source.len() - source.trim_start().len();
        let Some(before) = text.get(copied..marker) else { continue };
        out.push_str(before);
        copied = marker + DIRECTIVE_MARKER.len();
        match &item.node {
            Node::Table(table) => push_block(&mut out, &table.to_markdown()),
            Node::Form(form) => push_block(&mut out, &form.to_markdown()),
            Node::Code(block) => push_block(&mut out, &fenced(block)),
            _ => {}
        }
        // The line's own end follows; one blank line after the block is enough.
        if text[copied..].starts_with("\n\n") || text[copied..].trim().is_empty() {
            out.truncate(out.trim_end().len());
        }
    }
    out + &text[copied..]
}

/// Writes a block where the last line stops, inside the same lists and quotations, with a blank line on each side.
fn push_block(out: &mut String, block: &str) {
    let line_start = out.rfind('\n').map_or(0, |at| at + 1);
    let indent = continuation(&out[line_start..]);
    let blank = format!("{}\n", indent.trim_end());
    if out[line_start..] == indent && line_start > 0 && !out[..line_start].ends_with("\n\n") {
        out.insert_str(line_start, &blank);
    }
    for line in block.lines() {
        out.extend([line, "\n", &indent]);
    }
    out.truncate(out.trim_end_matches([' ', '\t']).len());
}

fn fenced(block: &CodeBlock) -> String {
    let code = block.code.text();
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let title = block.marks.value("title").map(|title| format!(" title=\"{title}\"")).unwrap_or_default();
    format!("{fence}{}{title}\n{}\n{fence}", block.language, code.trim_end_matches('\n'))
}
