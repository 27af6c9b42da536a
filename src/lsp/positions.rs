//! Files and places as the protocol spells them: URIs, and columns in UTF-16 units.

use std::path::{Path, PathBuf};

use base::source::{Source, Span};
use lsp_types::{Location, Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The file of a URI, with the links among its folders resolved, as a book's root has them.
pub(super) fn file_of(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().is_some_and(|scheme| scheme.as_str() == "file");
    let path = PathBuf::from(&*percent_decode_str(is_file.then(|| uri.path().as_str())?).decode_utf8().ok()?);
    let real = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(real)
}

pub(super) fn uri_of(file: &Path) -> Option<Uri> {
    format!("file://{}", utf8_percent_encode(file.to_str()?, ESCAPED)).parse().ok()
}

fn position(source: &Source, offset: usize) -> Position {
    let line = source.position(offset).line;
    let before = &source.text()[source.line_range(line).start..offset];
    let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
    Position::new(line as u32 - 1, units as u32)
}

pub(super) fn range(span: &Span) -> Range {
    Range::new(position(span.source(), span.range().start), position(span.source(), span.range().end))
}

/// `root` is the folder of the span's book.
pub(super) fn location(root: &Path, span: &Span) -> Option<Location> {
    Some(Location::new(uri_of(&root.join(span.path()))?, range(span)))
}

/// A position past the end of its line, or of the text, is at that end.
pub(super) fn offset(text: &str, Position { line, character }: Position) -> usize {
    let Some((start, line)) = base::mapped::lines(text).nth(line as usize) else { return text.len() };
    let mut units = 0;
    let is_reached = |letter: char| {
        units += letter.len_utf16();
        units > character as usize
    };
    start + line.find(is_reached).unwrap_or(line.len())
}
