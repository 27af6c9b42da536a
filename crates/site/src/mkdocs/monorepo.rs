//! The monorepo plug-in: `!include PATH` in `nav` publishes another site of the repository as a folder of this one.

use base::diagnostic::Diagnostic;
use base::files::{self, Files};
use base::rules::config::INVALID;
use base::yaml::{Name, Node};
use globset::GlobBuilder;
use markdown::Slugs;

use super::file::{File, name, read_yaml};
use crate::order::Line;
use crate::routes::{Mount, Routes, has_scheme};

const INCLUDE: &str = "!include ";
/// The same with a pattern, where each site gets an entry of its own.
const INCLUDE_ALL: &str = "*include ";

/// One included site.
pub(super) struct Part {
    /// The value in `nav` that asks for it.
    entry: Name,
    title: String,
    nav: Option<Node>,
    pub(super) mount: Mount,
}

pub(super) fn parts(file: &File, files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Vec<Part> {
    let mut waiting = Vec::from_iter(file.get("nav").filter(|_| file.plugins.has("monorepo")));
    let mut parts = Vec::new();
    while let Some(node) = waiting.pop() {
        waiting.extend(node.as_list().into_iter().flatten());
        waiting.extend(node.as_map().into_iter().flatten().map(|(_, entry)| &entry.value));
        let Some(entry) = name(node) else { continue };
        for path in settings_files(&entry.text, files) {
            parts.extend(Part::read(&entry, path, files, diagnostics));
        }
    }
    parts
}

fn settings_files(entry: &str, files: &Files) -> Vec<String> {
    let in_book = |path: &str| files::join("", path.trim()).unwrap_or(path.to_owned());
    let Some(pattern) = entry.strip_prefix(INCLUDE_ALL).map(in_book) else {
        return Vec::from_iter(entry.strip_prefix(INCLUDE).map(in_book));
    };
    let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() else { return Vec::new() };
    let (glob, fixed) = (glob.compile_matcher(), pattern.split(['*', '?', '[']).next().unwrap_or_default());
    files.list(files::parent(fixed)).paths.into_iter().filter(|path| glob.is_match(path)).collect()
}

impl Part {
    fn read(entry: &Name, path: String, files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let settings = read_yaml(files, &Name { text: path.clone(), span: entry.span.clone() }, diagnostics)?;
        let text = |key| settings.get(key).and_then(Node::as_str);
        let title = text("site_name").unwrap_or_default();
        let is_path = title.chars().all(|c| c.is_ascii_alphanumeric() || "_.-/".contains(c));
        let words = || title.replace(|c: char| !c.is_alphanumeric(), " ");
        let alias = if is_path { files::join("", title) } else { Some(markdown::slug(&words(), Slugs::default())) };
        let folder = files::join(files::parent(&path), text("docs_dir").unwrap_or("docs"));
        let [Some(alias), Some(folder)] = [alias, folder].map(|path| path.filter(|path| !path.is_empty())) else {
            let message = format!("`{path}` needs a `site_name`, and a `docs_dir` that is a folder in the book");
            diagnostics.push(Diagnostic::new(&INVALID, entry.span.clone(), message));
            return None;
        };
        let (entry, nav) = (entry.clone(), settings.get("nav").cloned());
        Some(Self { entry, title: title.to_owned(), nav, mount: Mount { folder, alias } })
    }

    /// Its own `nav` as `read` gives it, or else all its pages, by their paths in the whole site.
    pub(super) fn lines(&self, routes: &Routes, read: impl Fn(&Node) -> Vec<Line>) -> Vec<Line> {
        let every_page = || {
            let own = routes.pages.iter().filter(|page| files::is_below(&page.source, &self.mount.folder));
            let path =
                |source| Name { text: files::below(source, &self.mount.folder).to_owned(), ..self.entry.clone() };
            own.map(|page| Line::new("", Some(path(&page.source)))).collect()
        };
        let mut lines: Vec<Line> = self.nav.as_ref().map_or_else(every_page, read);
        let mut waiting = Vec::from_iter(&mut lines);
        while let Some(Line { target, children, .. }) = waiting.pop() {
            if let Some(path) = target.as_mut().filter(|target| !has_scheme(&target.text)) {
                path.text = format!("{}/{}", self.mount.alias, path.text);
            }
            waiting.extend(children);
        }
        lines
    }
}

/// Puts each site's entries under the one that includes it.
pub(super) fn splice(lines: &mut [Line], parts: &[Part], lines_of: &dyn Fn(&Part) -> Vec<Line>) {
    for line in lines {
        splice(&mut line.children, parts, lines_of);
        let is_include = |target: &mut Name| target.text.starts_with(INCLUDE) || target.text.starts_with(INCLUDE_ALL);
        let Some(entry) = line.target.take_if(is_include) else { continue };
        for part in parts.iter().filter(|part| part.entry.span == entry.span) {
            match entry.text.starts_with(INCLUDE) {
                true => line.children = lines_of(part),
                false => line.children.push(Line { children: lines_of(part), ..Line::new(&part.title, None) }),
            }
        }
    }
}
