//! Findings and their repairs, in the protocol's terms.

use std::path::Path;

use base::diagnostic::{Diagnostic, Fix};
use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Range, TextEdit, Uri,
    WorkspaceEdit,
};

use super::positions;

/// The longest text that a repair's title quotes.
const QUOTED_BYTES: usize = 60;

/// `root` is the folder of the finding's book.
pub(super) fn shown(problem: &Diagnostic, root: &Path) -> lsp_types::Diagnostic {
    let related = problem.related.iter().filter_map(|(span, message)| {
        Some(DiagnosticRelatedInformation { location: positions::location(root, span)?, message: message.clone() })
    });
    lsp_types::Diagnostic {
        range: positions::range(&problem.span),
        severity: Some(if problem.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        code: Some(NumberOrString::String(problem.rule.code.into())),
        source: Some("gresbook".into()),
        message: problem.help.iter().fold(problem.message.clone(), |message, help| format!("{message}\nhelp: {help}")),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

/// The repair of a finding in the file `uri`, if it has one and shares a line with `range`.
pub(super) fn repair(problem: &Diagnostic, root: &Path, (uri, range): (&Uri, Range)) -> Option<CodeAction> {
    let own = positions::range(&problem.span);
    let is_near = own.start.line <= range.end.line && range.start.line <= own.end.line;
    let Fix { span, replacement } = problem.fix.as_ref().or(problem.suggestion.as_ref()).filter(|_| is_near)?;
    let title = match replacement.as_str() {
        text if text.trim().is_empty() || text.len() > QUOTED_BYTES || text.contains('\n') => {
            format!("Mend: {}", problem.message)
        }
        text if span.text().is_empty() => format!("Insert `{text}`"),
        text => format!("Write `{text}`"),
    };
    let file = if span.path() == problem.span.path() { uri.clone() } else { positions::location(root, span)?.uri };
    let edit = TextEdit::new(positions::range(span), replacement.clone());
    Some(CodeAction {
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![shown(problem, root)]),
        edit: Some(WorkspaceEdit::new([(file, vec![edit])].into())),
        is_preferred: Some(problem.fix.is_some()),
        ..Default::default()
    })
}
