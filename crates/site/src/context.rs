//! What the phases know of the page that they work on, and the values that its tags can use.

use base::diagnostic::Diagnostic;
use base::files;
use base::source::Span;
use data::ClusterData;
use template::FrontMatter;
use tera::Value;
use tera::value::Key;

use crate::book::Book;
use crate::routes::Route;
use crate::theme;

/// The names that a page's tags can use.
pub const VARIABLES: &[&str] = &["cluster", "clusters", "data", "book", "page"];

/// The page that is being built.
pub struct Context<'a> {
    /// Its book.
    pub book: &'a Book,
    /// Its file and address.
    pub route: &'a Route,
    /// The cluster that it describes: its front matter's, a glob's, or the book's.
    pub cluster: Option<&'a ClusterData>,
    /// The name that its front matter or a glob gives that cluster, and where.
    pub named_cluster: Option<(String, Span)>,
    /// Whether its data is in doubt through a fault that is already reported.
    pub lacks_data: bool,
    /// Whether its cluster is found by an alias or a title, which are data too.
    pub(crate) uses_alias: bool,
}

impl<'a> Context<'a> {
    /// That of the page at `route`.
    pub fn new(
        book: &'a Book,
        route: &'a Route,
        front_matter: &FrontMatter,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        // A wrong name in `book.toml` is reported when that is loaded.
        diagnostics
            .extend(front_matter.cluster.as_ref().and_then(|(name, span)| book.database.named(name, span).err()));
        let by_glob = || book.config.cluster_of(&route.source).map(|name| (name.text.clone(), name.span.clone()));
        let named_cluster = front_matter.cluster.clone().or_else(by_glob);
        let name =
            named_cluster.as_ref().map(|(name, _)| name).or(book.config.book.cluster.as_ref().map(|name| &name.text));
        let cluster = name.map_or_else(|| book.database.default_cluster(), |name| book.database.find(name));
        let lacks_data = book.database.has_unread_files() || (name.is_some() && cluster.is_none());
        let uses_alias = name.is_some_and(|name| !book.database.clusters.contains_key(name));
        Self { book, route, cluster, named_cluster, lacks_data, uses_alias }
    }

    /// The value of one of [`VARIABLES`], or why it has none.
    pub fn variable(&self, name: &str, front_matter: &FrontMatter) -> Result<Value, String> {
        let database = &self.book.database;
        let from_view = |key| database.view().get_from_path(key).cloned().unwrap_or_else(Value::none);
        let clusters = || from_view("clusters").into_map().unwrap_or_default();
        match (name, self.cluster.map(|cluster| Key::from(cluster.name.clone()))) {
            ("book", _) => Ok(theme::book_value(&self.book.config)),
            ("page", _) => Ok(self.page_value(front_matter)),
            _ if self.lacks_data => Ok(template::failed()),
            ("cluster", Some(own)) => Ok(clusters().swap_remove(&own).into()),
            ("cluster", None) if database.clusters.is_empty() => {
                Err("describe one in `data/clusters/NAME.yaml`".into())
            }
            ("cluster", None) => {
                Err("the book has several: set `cluster` under `[book]` in `book.toml`, or in this page's front matter"
                    .into())
            }
            // The page's own cluster comes first, so that a loop of tabs opens on it.
            ("clusters", Some(own)) => {
                let mut clusters = clusters();
                clusters.sort_by_key(|key, _| *key != own);
                Ok(clusters.into())
            }
            _ => Ok(from_view(name)),
        }
    }

    /// `page`, as the macros plug-in has it, apart from the front matter.
    pub(crate) fn macro_page(&self, front_matter: &FrontMatter, body: &str) -> Value {
        let (book, route, url) = (self.book, self.route, self.route.url());
        let path = files::below(&route.source, &book.routes.folder);
        let name = files::page_stem(files::file_name(path)).unwrap_or_default();
        let listed =
            || book.conventions.orders.get(&book.routes.folder).filter(|_| body.contains("page.title"))?.title_of(path);
        let heading = || body.trim_start().lines().next()?.strip_prefix("# ").filter(|text| !text.contains('{'));
        let title = listed().or(front_matter.title.as_deref()).or_else(heading);
        theme::map([
            ("title", title.map_or_else(|| route.title(), str::to_owned).into()),
            ("path", route.source.as_str().into()),
            ("abs_url", format!("{}{url}", book.config.url_prefix()).into()),
            ("canonical_url", book.config.absolute_url(&url).into()),
            ("edit_url", book.config.theme.edit_url_of(&route.source).into()),
            ("is_homepage", url.is_empty().into()),
            ("is_index", files::is_index(files::file_name(path)).into()),
            ("file", theme::map([("src_path", path.into()), ("src_uri", path.into()), ("name", name.into())])),
            ("url", url.into()),
        ])
    }

    fn page_value(&self, front_matter: &FrontMatter) -> Value {
        let meta = front_matter.tree.as_ref().filter(|tree| !tree.is_null()).map(|tree| tree.to_value());
        // MkDocs gives every page a title.
        let by_name = || self.book.conventions.templates.macros.is_some().then(|| self.route.title());
        theme::map([
            ("title", front_matter.title.clone().or_else(by_name).into()),
            ("path", self.route.source.as_str().into()),
            ("meta", meta.unwrap_or_else(|| theme::map([]))),
        ])
    }
}
