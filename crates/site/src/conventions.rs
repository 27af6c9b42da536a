//! Where a book keeps its pages and how they are written: gresbook's own way, MkDocs', or that of a bare folder.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::files::{self, Exclusions, Files, Generated};
use base::mapped::Mapped;
use base::source::{Source, Span};
use base::yaml::Node;
use indexmap::IndexMap;
use markdown::{Abbreviations, Dialect, Flavour};
use rustc_hash::FxHashMap;
use template::{FrontMatter, IncludeRules, Includes, Macros};

use crate::config::{BookKind, Config};
use crate::holds::Restrictions;
use crate::news::News;
use crate::order::Order;
use crate::routes::{CONTENT, Layout, Routes};

/// What other tools leave in a folder of Markdown.
const NOT_PAGES: [&str; 6] = ["node_modules/", "_build/", "_site/", "site-packages/", "venv/", "/book/"];

/// Everything on which the kinds of book differ. Later phases ask this, and never which generator a guide came from.
#[derive(Debug, Default)]
pub struct Conventions {
    /// The kind of book.
    pub kind: BookKind,
    /// Which files are published, and where.
    pub layout: Layout,
    /// Which of them are drafts, or have a password.
    pub restrictions: Restrictions,
    /// How its Markdown is read.
    pub dialect: Dialect,
    /// Whether and how its pages are templates.
    pub templates: Templates,
    /// Where includes are looked for.
    pub includes: IncludeRules,
    /// Markdown that ends every page, such as link definitions.
    pub appendix: Option<Mapped>,
    /// Abbreviations that hold on every page.
    pub abbreviations: Abbreviations,
    /// The order of the navigation, for each folder that states one.
    pub orders: FxHashMap<String, Order>,
    /// The page that lists the others by their tags without being asked.
    pub tags_page: Option<String>,
    /// Its blogs.
    pub news: News,
    /// The files that code which gresbook does not run may add.
    pub generated: Generated,
}

/// The tags in a book's pages.
#[derive(Debug, Default)]
pub struct Templates {
    /// Whether a page is a template, unless its front matter sets `render_macros`.
    pub by_default: bool,
    /// Pages that are templates although `by_default` is off, by their paths in the content folder.
    pub forced: Exclusions,
    /// Further names for tags to use.
    pub values: IndexMap<String, Node>,
    /// If they are Jinja's, written for MkDocs' macros plug-in, its settings.
    pub macros: Option<Arc<Macros>>,
}

impl Conventions {
    /// Whether the page at this path, with this front matter, is a template.
    pub fn is_template(&self, path: &str, page: &FrontMatter) -> bool {
        let Templates { by_default, forced, macros, .. } = &self.templates;
        let flag = |key| page.tree.as_ref().filter(|_| macros.is_some())?.get(key)?.as_bool();
        let own = flag("render_macros").or(flag("ignore_macros").map(|ignores| !ignores));
        own.unwrap_or_else(|| *by_default || forced.has(files::below(path, &self.layout.folder)))
    }

    /// Those of a book that has no `mkdocs.yml`. With `book.toml` and no content folder, it is still a bare folder.
    pub fn load(files: &Files, config: &mut Config, diagnostics: &mut Vec<Diagnostic>) -> (Self, Routes) {
        let has_content = || config.book.content.is_some() || files.locate(CONTENT).is_ok();
        let mut conventions = Self::default();
        if BookKind::of(files) == BookKind::Native && has_content() {
            conventions.layout.folder = CONTENT.to_owned();
            conventions.templates.by_default = true;
            conventions.includes = IncludeRules::from_root();
        } else {
            conventions.kind = BookKind::Folder;
            conventions.layout.is_bare = true;
            conventions.dialect.flavour = Flavour::Myst;
            conventions.layout.excluded = Exclusions::new(NOT_PAGES).unwrap_or_default();
        }
        conventions.adjust(config);
        conventions.restrictions.are_off = conventions.layout.is_bare;
        let routes = Routes::load(files, &conventions.layout, diagnostics);
        (conventions, routes)
    }

    /// A page's front matter, and the rest of it.
    pub fn split_front_matter(&self, page: &Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> (FrontMatter, Span) {
        FrontMatter::split(page, self.kind != BookKind::Native, diagnostics)
    }

    /// What splices one page's includes. The files that it asks for are added to `reads`.
    pub fn includes_in<'a>(
        &'a self,
        files: &'a Files,
        reads: &'a mut Vec<String>,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Includes<'a> {
        Includes::new(files, &self.includes, &self.generated, reads, diagnostics)
    }

    /// Lets `book.toml` have the last word.
    pub fn adjust(&mut self, config: &Config) {
        let (settings, dialect) = (&config.markdown, &mut self.dialect);
        if let Some(folder) = &config.book.content {
            self.layout.folder = folder.0.clone();
        }
        dialect.flavour = settings.dialect.unwrap_or(dialect.flavour);
        dialect.maths = settings.maths.unwrap_or(dialect.maths);
        dialect.references = settings.references.unwrap_or(dialect.references);
        self.includes.myst = dialect.flavour == Flavour::Myst;
        self.templates.by_default = settings.templates.unwrap_or(self.templates.by_default);
        if settings.templates == Some(false) {
            (self.templates.macros, self.templates.forced) = Default::default();
        }
    }
}
