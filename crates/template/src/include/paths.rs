//! Where an include's file is looked for, and what to say when it cannot be read.

use base::diagnostic::Diagnostic;
use base::files::{self, ReadError};
use base::rules::link::MISSING_INCLUDE;
use base::source::Span;
use base::suggest;

use super::{Form, Includes};

impl Includes<'_> {
    /// The paths in the book that `name`, written in the file `from`, may mean.
    pub(super) fn candidates(&self, name: &str, from: &str, form: &Form) -> Vec<String> {
        let beside = files::parent(from);
        let folders = match form {
            Form::Snippet => {
                let stated = self.rules.snippet_folders.iter().map(String::as_str);
                self.rules.beside_page.then_some(beside).into_iter().chain(stated).collect()
            }
            Form::Table { .. } => self.rules.table_folders.iter().map(String::as_str).chain([beside]).collect(),
            Form::Extension => Vec::from_iter(self.rules.extension_folder.as_deref()),
            Form::Tag => vec![self.rules.tag_folder.as_str()],
            Form::Plugin(_) if !name.starts_with('.') => Vec::from_iter(self.rules.plugin_folder.as_deref()),
            Form::Plugin(_) | Form::Myst => vec![beside],
        };
        folders.into_iter().filter_map(|folder| files::join(folder, name)).collect()
    }

    pub(super) fn unreadable(&mut self, target: &Span, path: &str, error: &ReadError) -> Diagnostic {
        let problem = Diagnostic::new(&MISSING_INCLUDE, target.clone(), format!("cannot include `{path}`: {error}"));
        let beside = files::join(files::parent(target.path()), path);
        // The suggestion depends on these too.
        self.reads.extend(beside.iter().cloned().chain([format!("./{}/", files::parent(path))]));
        let beside = beside.filter(|near| self.files.locate(near).is_ok());
        let help = match (error, beside) {
            (ReadError::Missing | ReadError::Outside, Some(near)) => {
                Some(format!("include paths start at the book's root: did you mean `{near}`?"))
            }
            (ReadError::Missing, None) => {
                let siblings = self.files.siblings(path);
                let close = suggest::closest_path(path, siblings.iter().map(String::as_str));
                let folder = path.strip_suffix(target.text()).unwrap_or_default();
                close.map(|close| format!("did you mean `{}`?", close.strip_prefix(folder).unwrap_or(close)))
            }
            _ => None,
        };
        self.generated.soften(problem.help(help), path)
    }
}
