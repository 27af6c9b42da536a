//! Colours code. syntect stays behind this module.
//!
//! The text content of the HTML is always exactly the code. `docs/theme.md` lists the classes.

mod directive;
mod grammar;
mod lines;
mod painter;
#[cfg(test)]
mod tests;

use check::shell::session::{self, Interpreter, Label, Session};

use grammar::Grammar;
pub use lines::split_lines;
use painter::{Painter, write_span, write_text};

/// Grammars take time that grows faster than a line's length, so a block past either limit gets none.
const LARGEST_BLOCK: usize = 256 * 1024;
const LONGEST_LINE: usize = 2000;

/// Appends the inner HTML of `<code>`. An unknown language is plain text.
pub fn write_html(language: &str, code: &str, out: &mut String) {
    let affordable = code.len() <= LONGEST_LINE
        || (code.len() <= LARGEST_BLOCK && code.lines().all(|line| line.len() <= LONGEST_LINE));
    match session::split(language, code) {
        Some(session) => write_session(&session, code, affordable, out),
        None => write_code(affordable.then(|| Grammar::find(language, code)).flatten(), code, out),
    }
}

fn write_code(grammar: Option<Grammar>, code: &str, out: &mut String) {
    Painter::new(grammar).write(code, out);
}

fn write_session(session: &Session, code: &str, affordable: bool, out: &mut String) {
    write_output(&code[session.preamble.clone()], out);
    for exchange in &session.exchanges {
        let mut painter = Painter::new(affordable.then(|| match exchange.interpreter {
            Interpreter::Shell => Grammar::shell(),
            Interpreter::Python => Grammar::python(),
        }));
        // Lines with no prompt between them go together, so that the grammar sees continuations.
        for lines in exchange.lines.chunk_by(|_, next| next.prompt.is_empty()) {
            write_span("prompt", &code[lines[0].prompt.clone()], out);
            painter.write(&code[lines[0].text.start..lines[lines.len() - 1].text.end], out);
        }
        write_output(&code[exchange.output.clone()], out);
    }
}

fn write_output(text: &str, out: &mut String) {
    if text.trim().is_empty() {
        return write_text(text, out);
    }
    out.push_str("<span class=\"output\">");
    write_code(None, text, out);
    out.push_str("</span>");
}

/// Whether a block is a shell script by its label or, when that says nothing, by its first line.
fn is_shell_script(label: Label, code: &str) -> bool {
    let first = code.trim_start().lines().next().unwrap_or_default();
    let has_shebang = check::shell::interpreter(code).is_some_and(|name| name.ends_with("sh"));
    match label {
        Label::Shell => true,
        Label::Plain | Label::Console => has_shebang || directive::keyword(first).is_some(),
        Label::Python | Label::Other => false,
    }
}
