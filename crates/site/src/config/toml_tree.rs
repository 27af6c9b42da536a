//! TOML as the same tree that YAML gives, so that one reader reports every fault in either.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::rules::config::INVALID;
use base::source::Source;
use base::yaml::{Entry, Kind, NO_BREAK_SPACE, Node};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) fn parse(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    match DeTable::parse(source.text()) {
        Ok(table) => Ok(Node { span: source.span(0..0), tag: None, kind: map(table.get_ref(), source) }),
        Err(error) => {
            let span = source.span(error.span().unwrap_or(0..0));
            let is_pasted = span.line().contains(NO_BREAK_SPACE.0);
            Err(Diagnostic::new(&INVALID, span, error.message()).help(is_pasted.then(|| NO_BREAK_SPACE.1.to_owned())))
        }
    }
}

fn map(table: &DeTable<'_>, source: &Arc<Source>) -> Kind {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    let entries = entries.into_iter().map(|(key, value)| {
        (key.get_ref().to_string(), Entry { key: source.span(key.span()), value: node(value, source) })
    });
    Kind::Map(Arc::new(entries.collect()))
}

fn node(value: &Spanned<DeValue<'_>>, source: &Arc<Source>) -> Node {
    let span = source.span(value.span());
    let kind = match value.get_ref() {
        DeValue::String(text) => Kind::Scalar { text: text.as_ref().into(), plain: false },
        DeValue::Array(items) => Kind::List(items.iter().map(|item| node(item, source)).collect()),
        DeValue::Table(table) => map(table, source),
        _ => Kind::Scalar { text: span.text().into(), plain: true },
    };
    Node { span, tag: None, kind }
}
