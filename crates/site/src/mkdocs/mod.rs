//! Reads `mkdocs.yml` or `zensical.toml` into the settings and conventions of a book. No plug-in, hook or Python tag is ever run.

mod advice;
mod blog;
mod extras;
mod file;
mod generated;
mod ignored;
mod macros;
mod markdown;
mod monorepo;
mod navigation;
mod palette;
mod restrictions;
mod site;
mod zensical;

use base::diagnostic::Diagnostic;
use base::files::{self, Files};
use base::yaml::Node;

use self::file::File;
use crate::config::{BookKind, Config};
use crate::conventions::Conventions;
use crate::routes::Routes;

/// Gives the book's conventions and routes, and fills in the settings that `book.toml` leaves out.
pub fn load(files: &Files, config: &mut Config, diagnostics: &mut Vec<Diagnostic>) -> (Conventions, Routes) {
    let file = File::read(files, diagnostics);
    let mut conventions = Conventions { kind: BookKind::MkDocs, ..Conventions::default() };
    conventions.layout = site::layout(&file, diagnostics);
    let parts = monorepo::parts(&file, files, diagnostics);
    conventions.layout.mounts = parts.iter().map(|part| part.mount.clone()).collect();
    conventions.dialect = markdown::dialect(&file, files);
    conventions.templates = macros::templates(&file, files, diagnostics);
    conventions.adjust(config);
    config.material = palette::read(&file);
    conventions.generated = generated::files(&file, files, &conventions.layout.folder);
    markdown::includes(&file, files, &mut conventions, diagnostics);

    let routes = Routes::load(files, &conventions.layout, diagnostics);
    conventions.restrictions = restrictions::read(&file, files, &routes, diagnostics);
    conventions.news = blog::news(&file, files, &routes, &mut conventions.restrictions, diagnostics);
    let tags_file = file.plugins.option("tags", "tags_file").and_then(Node::as_str);
    conventions.tags_page = tags_file.and_then(|path| files::join(&routes.folder, path));
    conventions.orders = navigation::orders(&file, files, &routes, &parts, diagnostics);
    let left_out = site::fill_in(config, &file, files, &routes, diagnostics);
    diagnostics.extend(ignored::notice(&file, &conventions.news, left_out));
    (conventions, routes)
}
