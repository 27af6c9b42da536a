//! The Markdown extensions that change only how pages look.

use base::files::{self, Files};
use base::yaml::Node;
use markdown::{Addresses, Extras, Symbols};
use rustc_hash::FxHashMap;

use super::file::{File, is_false, is_true, items};

const LINKS: &str = "pymdownx.magiclink";
const SYMBOLS: &str = "pymdownx.smartsymbols";

pub(super) fn read(file: &File, files: &Files) -> Extras {
    let extensions = &file.extensions;
    let is_on = |name, option| extensions.has(name) && !is_false(extensions.option(name, option));
    Extras {
        highlights: extensions.has("pymdownx.mark"),
        carets: is_on("pymdownx.caret", "superscript"),
        tildes: is_on("pymdownx.tilde", "subscript"),
        code_labels: extensions.has("pymdownx.inlinehilite"),
        line_numbers: ["pymdownx.highlight", "codehilite"]
            .iter()
            .any(|name| is_true(extensions.option(name, "linenums"))),
        default_language: extensions
            .option("pymdownx.highlight", "default_lang")
            .and_then(Node::as_str)
            .unwrap_or_default()
            .to_owned(),
        keeps_line_ends: extensions.has("nl2br"),
        addresses: Addresses {
            links_mail: extensions.has(LINKS),
            hides_scheme: is_true(extensions.option(LINKS, "hide_protocol")),
            shortens_repositories: is_true(extensions.option(LINKS, "repo_url_shortener")),
        },
        language_titles: language_titles(file),
        symbols: Symbols::chosen(|option| extensions.has(SYMBOLS) && !is_false(extensions.option(SYMBOLS, option))),
        icons: own_icons(file, files),
    }
}

fn language_titles(file: &File) -> Option<FxHashMap<String, String>> {
    let option = |key| file.extensions.option("pymdownx.highlight", key);
    let names = option("auto_title_map").and_then(Node::as_map).into_iter().flatten();
    let renamed = names.filter_map(|(name, entry)| Some((name.clone(), entry.value.as_str()?.to_owned())));
    is_true(option("auto_title")).then(|| renamed.collect())
}

/// `FOLDER/a/b.svg` is `:a-b:`, for each folder under `custom_icons`.
fn own_icons(file: &File, files: &Files) -> FxHashMap<String, String> {
    let folders = file.extensions.option("pymdownx.emoji", "options").and_then(|options| options.get("custom_icons"));
    let mut icons = FxHashMap::default();
    for folder in items(folders).iter().filter_map(Node::as_str).filter_map(|folder| files::join("", folder)) {
        let icon = |path: &String| {
            let name = files::below(path, &folder).strip_suffix(".svg")?.replace('/', "-");
            let source = files.read(path).ok()?;
            Some((name, source.text()[source.text().find("<svg")?..].trim_end().to_owned()))
        };
        icons.extend(files.list(&folder).paths.iter().filter_map(icon));
    }
    icons
}
