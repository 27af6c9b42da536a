//! The pages that MkDocs holds back as drafts, or publishes only under a password.

use base::diagnostic::Diagnostic;
use base::files::Files;
use base::yaml::{Name, Node};
use template::FrontMatter;

use super::file::{File, name, read_yaml};
use crate::holds::Restrictions;
use crate::routes::Routes;

const ENCRYPTION: &str = "encryptcontent";
/// The entry of a list of passwords that holds for every page.
const EVERY_PAGE: &str = "_global";

pub(super) fn read(file: &File, files: &Files, routes: &Routes, diagnostics: &mut Vec<Diagnostic>) -> Restrictions {
    let shared = shared_front_matter(file, files, routes, diagnostics);
    let folders_that = |test: fn(&FrontMatter) -> bool| -> Vec<String> {
        shared.iter().filter(|(_, front_matter)| test(front_matter)).map(|(folder, _)| folder.clone()).collect()
    };
    // Sites often turn the plug-in on only where they publish, so it counts even where it is off.
    let password_folders = file.declared_plugin(ENCRYPTION).map(|options| match protects_every_page(options, files) {
        true => vec![routes.folder.clone()],
        false => folders_that(|front_matter| front_matter.has_password() == Some(true)),
    });
    Restrictions {
        drafts: file.patterns("draft_docs", [], diagnostics),
        draft_folders: folders_that(FrontMatter::is_draft),
        password_folders,
        are_off: false,
    }
}

/// A password that comes from the environment has no value here, so the key alone counts.
fn protects_every_page(options: &Node, files: &Files) -> bool {
    let lists_one = |passwords: &Node| passwords.get(EVERY_PAGE).is_some();
    let in_file = |path: &Node| {
        let passwords = name(path).and_then(|path| read_yaml(files, &path, &mut Vec::new()));
        passwords.as_ref().is_none_or(lists_one)
    };
    options.get("global_password").is_some()
        || options.get("password_inventory").is_some_and(lists_one)
        || options.get("password_file").is_some_and(in_file)
}

/// What Material's meta plug-in gives every page of a folder.
pub(super) fn shared_front_matter(
    file: &File,
    files: &Files,
    routes: &Routes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(String, FrontMatter)> {
    let Some(options) = file.declared_plugin("meta") else { return Vec::new() };
    let file_name = options.get("meta_file").and_then(Node::as_str).unwrap_or(".meta.yml");
    let read = |folder: &str| {
        let path = Name { text: format!("{folder}/{file_name}"), span: options.span.clone() };
        files.locate(&path.text).ok()?;
        Some((folder.to_owned(), FrontMatter { tree: read_yaml(files, &path, diagnostics), ..FrontMatter::default() }))
    };
    routes.folders().into_iter().filter_map(read).collect()
}
