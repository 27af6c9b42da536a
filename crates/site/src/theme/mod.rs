//! The built-in theme, with the book's own files laid over it one by one.

mod assets;
mod limits;
mod rems;
mod values;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use base::diagnostic::Diagnostic;
use base::files::{Files, ReadError, holds_private_key};
use base::mapped::Mapped;
use base::rules::config;
use base::rules::template::{EVALUATION, SYNTAX, TOO_LARGE};
use base::source::{Source, Span};
use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use serde::Serialize;
use template::{MAX_BRANCHES, sentence};
use tera::{Context, ErrorKind, Tera};

pub use self::assets::Assets;
use self::assets::Bytes;
pub(crate) use self::assets::{DIAGRAM, FORMS};
pub(crate) use self::values::{book_value, map};
use crate::config::Config;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/themes/default");

const THEMES: &str = "themes";
const DEFAULT: &str = "default";

/// Each template's text, by its name below `templates/`.
type Templates = BTreeMap<String, Mapped>;

/// Templates, ready to use, and the files to publish beside the pages.
pub struct Theme {
    tera: Tera,
    templates: Templates,
    /// The first limit that a template passed. It answers for every later page, each of which would take as long.
    runaway: OnceLock<Diagnostic>,
    /// Whether the book replaces or adds any template.
    pub(crate) has_own_templates: bool,
    /// Styles, scripts and images.
    pub assets: Assets,
}

impl Theme {
    /// Loads the theme. If the book's templates have a fault, the built-in ones stand in.
    pub fn load(files: &Files, config: &Config, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (mut templates, mut own, mut assets) = (Templates::new(), BTreeMap::new(), IndexMap::new());
        add_built_in(&BUILT_IN, &mut templates, &mut assets);
        assets.sort_keys();
        let mut listing = files.list(THEMES);
        diagnostics.append(&mut listing.diagnostics);
        let folder = format!("{THEMES}/{}/", choose(&listing.paths, config, diagnostics));
        for path in &listing.paths {
            let Some(name) = path.strip_prefix(&folder) else { continue };
            match name.split_once('/') {
                Some(("templates", name)) => match files.read_listed(path) {
                    Ok(source) if source.text().matches("elif ").count() > MAX_BRANCHES => {
                        let message = format!("this template has more than {MAX_BRANCHES} `elif` tags");
                        diagnostics.push(Diagnostic::new(&TOO_LARGE, source.span(0..0), message));
                    }
                    Ok(source) => _ = own.insert(name.to_owned(), source.whole()),
                    Err(problem) => diagnostics.push(problem),
                },
                Some(("assets" | "forms" | "search" | "styles" | "scripts" | "worker", _)) => {
                    match std::fs::read(files.root().join(path)) {
                        Ok(content) if holds_private_key(&content) => {
                            diagnostics.push(ReadError::private_key().diagnostic(path));
                        }
                        Ok(content) => _ = assets.insert(name.to_owned(), content.into()),
                        Err(error) => diagnostics.push(ReadError::from(error).diagnostic(path)),
                    }
                }
                _ => {}
            }
        }
        if config.material.is_some() {
            for (_, content) in assets.iter_mut().filter(|(name, _)| name.ends_with(".css")) {
                *content = rems::shrink(&String::from_utf8_lossy(content)).into_bytes().into();
            }
        }
        let with_own = |prepare: fn(Span) -> Mapped| {
            let mut all = templates.clone();
            all.extend(own.iter().map(|(name, file)| (name.clone(), prepare(file.clone()))));
            compile(&all).map(|tera| (tera, all))
        };
        // They are first compiled as written, since Tera's messages quote them.
        let compiled =
            with_own(Mapped::of).and_then(|plain| if own.is_empty() { Ok(plain) } else { with_own(limits::metered) });
        let (tera, templates) = compiled.unwrap_or_else(|problem| {
            diagnostics.push(problem);
            (compile(&templates).expect("the built-in templates are valid"), templates)
        });
        Self {
            tera,
            templates,
            runaway: OnceLock::new(),
            has_own_templates: !own.is_empty(),
            assets: Assets::new(&assets),
        }
    }

    /// Renders one of the theme's templates.
    pub fn render(&self, name: &str, context: &Context) -> Result<String, Diagnostic> {
        if let Some(problem) = self.runaway.get() {
            return Err(problem.clone());
        }
        limits::render(&self.tera, name, context).map_err(|stop| {
            let problem = explain(&stop.error, &self.templates, name);
            stop.passed_limit(problem.span.clone()).map_or(problem, |limit| self.runaway.get_or_init(|| limit).clone())
        })
    }

    /// Renders a directive's result with the template `NAME.html`, which knows it as `NAME`.
    pub(crate) fn render_block(&self, name: &'static str, block: &impl Serialize) -> Result<String, Diagnostic> {
        let mut context = Context::new();
        context.insert(name, block);
        self.render(&format!("{name}.html"), &context)
    }
}

fn add_built_in(folder: &'static Dir<'static>, templates: &mut Templates, assets: &mut IndexMap<String, Bytes>) {
    folder.dirs().for_each(|inner| add_built_in(inner, templates, assets));
    for file in folder.files() {
        let path = file.path().to_string_lossy();
        if let Some(name) = path.strip_prefix("templates/") {
            let source = Source::new(format!("{THEMES}/{DEFAULT}/{path}"), String::from_utf8_lossy(file.contents()));
            templates.insert(name.to_owned(), Mapped::of(source.whole()));
        } else {
            assets.insert(path.into_owned(), file.contents().into());
        }
    }
}

fn compile(templates: &Templates) -> Result<Tera, Diagnostic> {
    let mut tera = Tera::new();
    limits::register(&mut tera);
    let added = tera.add_raw_templates(templates.iter().map(|(name, template)| (name, template.text())));
    added.map(|()| tera).map_err(|error| explain(&error, templates, "page.html"))
}

/// `name` is the template that was asked for.
fn explain(error: &tera::Error, templates: &Templates, name: &str) -> Diagnostic {
    let (rule, report) = match error.kind() {
        ErrorKind::SyntaxError(report) => (&SYNTAX, Some(report)),
        ErrorKind::RenderingError(report) => (&EVALUATION, Some(report)),
        _ => (&SYNTAX, None),
    };
    match report.and_then(|report| Some((report, templates.get(report.filename())?))) {
        Some((report, text)) => {
            Diagnostic::new(rule, text.span(report.span().range.clone()), sentence(report.message()))
        }
        // Tera gives these no span, but its text names the template and the line.
        None => Diagnostic::new(rule, Span::of_file(THEMES), format!("the theme cannot render `{name}`"))
            .help(error.to_string()),
    }
}

/// The theme that `book.toml` names, else the book's only one, else `default`.
fn choose<'a>(paths: &'a [String], config: &'a Config, diagnostics: &mut Vec<Diagnostic>) -> &'a str {
    let mut names: Vec<&str> =
        paths.iter().filter_map(|path| Some(path.split_once('/')?.1.split_once('/')?.0)).collect();
    names.dedup();
    let Some(wanted) = &config.book.theme else { return if let [only] = names[..] { only } else { DEFAULT } };
    let name = wanted.text.as_str();
    if name != DEFAULT && !names.contains(&name) {
        let problem = Diagnostic::new(
            &config::UNKNOWN_NAME,
            wanted.span.clone(),
            format!("there is no folder `{THEMES}/{name}`"),
        );
        diagnostics.push(problem.hint(name, names));
    }
    name
}
