//! The load phase: settings, database, theme and the list of pages.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use base::diagnostic::Diagnostic;
use base::files::Files;
use base::history::History;
use base::mapped::Mapped;
use base::source::Source;
use check::fact;
use data::Database;

use crate::config::{self, BookKind, Config};
use crate::conventions::Conventions;
use crate::holds::Holds;
use crate::links::SiteLinks;
use crate::mkdocs;
use crate::record::Record;
use crate::routes::{Route, Routes};
use crate::theme::Theme;

/// The folder of the author's Tera components.
const COMPONENTS: &str = "components";

/// Everything that pages are built from, apart from their own text. It never changes once loaded.
pub struct Book {
    /// The book's folder.
    pub files: Files,
    /// `book.toml`.
    pub config: Config,
    /// Where its pages are, and how they are written.
    pub conventions: Conventions,
    /// `data/`.
    pub database: Database,
    /// The examples that have run on a real cluster.
    pub record: Record,
    /// Templates and assets.
    pub theme: Theme,
    /// `content/`.
    pub routes: Arc<Routes>,
    /// The reasons to keep some of those files out of the site.
    pub holds: Holds,
    /// The links in `book.toml`.
    pub links: SiteLinks,
    /// All of `components/*.md`, one file after another.
    pub components: Option<Mapped>,
    /// The faults found while loading.
    pub diagnostics: Vec<Diagnostic>,
    /// What [`Book::facts`] has worked out.
    fact_cache: fact::Cache,
    /// Filled by [`Book::history`].
    pub(crate) history: Arc<OnceLock<History>>,
}

impl Book {
    /// The nearest folder, from `start` upward, that holds a book.
    pub fn find(start: &Path) -> Option<PathBuf> {
        start.ancestors().find(|folder| Self::is_in(folder)).map(Path::to_owned)
    }

    /// Whether this folder is a book's root.
    pub fn is_in(folder: &Path) -> bool {
        config::MKDOCS_FILES.into_iter().chain([config::FILE]).any(|file| folder.join(file).exists())
    }

    /// Loads as much as can be loaded, and notes every fault.
    pub fn load(files: Files) -> Self {
        let (mut diagnostics, mut data_problems) = (Vec::new(), Vec::new());
        let kind = BookKind::of(&files);
        let mut config = Config::load(&files, &mut diagnostics);
        // Another generator's site may have a `data/` of its own.
        let has_data = [config::FILE, "data/clusters"].iter().any(|path| files.locate(path).is_ok());
        let (database, ((mut conventions, mut routes), theme)) = rayon::join(
            || match has_data {
                true => Database::load(&files, &mut data_problems),
                false => Database::from_sources(Vec::new(), &mut data_problems),
            },
            || {
                let load = if kind == BookKind::MkDocs { mkdocs::load } else { Conventions::load };
                (load(&files, &mut config, &mut diagnostics), Theme::load(&files, &config, &mut diagnostics))
            },
        );
        diagnostics.append(&mut data_problems);
        let database = database.with_default(config.default_cluster());
        config.content_folder.clone_from(&routes.folder);
        let components = load_components(&files, &mut diagnostics).filter(|_| conventions.kind != BookKind::Folder);
        let holds = Holds::find(&files, &routes, &config, &conventions.restrictions, &database);
        diagnostics.extend(conventions.news.arrange(&mut routes, |path| holds.has(path)));
        let links = SiteLinks::of(&config, &routes, &mut diagnostics);
        let (record, history) = (Record::load(&files, &mut diagnostics), Arc::default());
        let mut book = Self {
            files,
            config,
            conventions,
            database,
            record,
            theme,
            routes: Arc::new(routes),
            holds,
            links,
            components,
            diagnostics,
            fact_cache: fact::Cache::default(),
            history,
        };
        let unknown = book.config.cluster_names().filter_map(|name| book.database.named(&name.text, &name.span).err());
        book.diagnostics.extend(unknown.collect::<Vec<_>>());
        book
    }

    /// The text of one of its pages. Some that list news have no file.
    pub fn read_page(&self, route: &Route) -> Result<Arc<Source>, Diagnostic> {
        let made = self.conventions.news.made_pages.get(&route.source);
        made.map_or_else(|| self.files.read_listed(&route.source), |text| Ok(Source::new(&route.source, text)))
    }

    /// When each file last changed. git is asked once, on first use.
    pub fn history(&self) -> &History {
        let is_wanted = self.config.theme.last_changed != Some(false);
        self.history.get_or_init(|| if is_wanted { History::read(self.files.root()) } else { History::default() })
    }

    /// Takes over an earlier load's history, which spares asking git again.
    pub fn keep_history_of(&mut self, earlier: &Book) {
        if self.config.theme.last_changed == earlier.config.theme.last_changed {
            self.history = Arc::clone(&earlier.history);
        }
    }

    /// The same book with other facts.
    pub fn with_database(self, database: Database) -> Self {
        let database = database.with_default(self.config.default_cluster());
        Self { database, fact_cache: fact::Cache::default(), ..self }
    }

    /// What compares its pages' typed facts with its database.
    pub fn facts(&self) -> fact::Reader<'_> {
        fact::Reader { database: &self.database, vocabulary: &self.config.vocabulary, cache: &self.fact_cache }
    }
}

fn load_components(files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Mapped> {
    let mut listing = files.list(COMPONENTS);
    diagnostics.append(&mut listing.diagnostics);
    let mut all: Option<Mapped> = None;
    for path in listing.paths.iter().filter(|path| path.ends_with(".md")) {
        let Ok(source) = files.read_listed(path).map_err(|problem| diagnostics.push(problem)) else { continue };
        let (all, end) = (all.get_or_insert_with(|| Mapped::empty(source.whole())), source.text().len());
        all.push(&Mapped::of(source.whole()));
        all.push_generated("\n\n", &source.span(end..end));
    }
    all
}
