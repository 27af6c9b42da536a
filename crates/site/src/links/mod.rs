//! Links into the book: what they lead to, and what to say of one that leads nowhere.

mod settings;

use base::diagnostic::Diagnostic;
use base::rules::link::{MISSING_IMAGE, MISSING_PAGE};
use base::source::Span;
use base::{files, suggest};

pub use self::settings::{ROOT, SiteLinks};
use crate::routes::{self, Routes};

/// A link to a place inside a page.
#[derive(Debug)]
pub struct AnchorLink {
    /// The page's path in the book.
    pub page: String,
    /// The id that it must have.
    pub anchor: String,
    /// The link's destination as written.
    pub span: Span,
}

/// A link to a page or another file of the book.
#[derive(Debug)]
pub struct FileLink {
    /// The file's path in the book.
    pub file: String,
    /// The link's destination as written.
    pub span: Span,
}

/// The file that a link's `path` names, in the file `from`.
pub fn path_in_book(routes: &Routes, from: &str, path: &str) -> Option<String> {
    match path.strip_prefix('/') {
        Some(from_root) => files::join(&routes.folder, from_root),
        None => files::join(files::parent(from), path),
    }
}

/// The error for a link in the file `from` whose `path` leads nowhere.
pub fn missing_target(routes: &Routes, from: &str, path: &str, span: Span, is_image: bool) -> Diagnostic {
    let wanted = path_in_book(routes, from, path);
    let sought = wanted.as_deref().unwrap_or(path);
    let close = suggest::closest_path(sought, routes.like(sought).into_iter());
    let is_inside = wanted.is_some_and(|wanted| files::is_below(&wanted, &routes.folder));
    let help = match close {
        Some(close) => Some(format!("did you mean `{}`?", routes::relative(from, close))),
        None if path.starts_with("www.") => Some(format!("did you mean `https://{path}`?")),
        None if path.contains('@') && !path.contains('/') => Some(format!("did you mean `mailto:{path}`?")),
        None if path.starts_with('/') => Some("a link to another part of this host needs its full address".to_owned()),
        None if !is_inside => Some(format!("only what is in `{}/` is published", routes.folder)),
        None => None,
    };
    let (rule, kind) = if is_image { (&MISSING_IMAGE, "image") } else { (&MISSING_PAGE, "page or file") };
    let problem = Diagnostic::new(rule, span, format!("there is no {kind} `{path}`")).help(help);
    problem.suggest(path, close.map(|close| routes::relative(from, close)).filter(|meant| !meant.contains(' ')))
}
