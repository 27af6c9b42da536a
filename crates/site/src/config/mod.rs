//! `book.toml`: the book's settings.

mod kind;
mod levels;
mod markdown;
mod palette;
mod search;
mod status;
mod test;
mod theme;
pub(crate) mod toml_tree;

use base::diagnostic::Diagnostic;
use base::files::{self, Files, ReadError};
use base::rules::config::INVALID;
use base::yaml::{self, FromYaml, Name, Node};
use base::{record, rules};
use check::fact::Vocabulary;
use globset::{GlobBuilder, GlobSet};
use indexmap::IndexMap;

pub use self::kind::{BookKind, MKDOCS_FILES, ZENSICAL_FILE};
use self::levels::Levels;
pub use self::markdown::{Folder, MarkdownSettings, Subfolder};
pub use self::palette::{Colours, Palette};
pub use self::search::{SearchSettings, Synonyms};
pub use self::status::{CLUSTER, StatusSettings};
pub use self::test::{TestSettings, TimeLimit};
pub use self::theme::{Colour, ThemeSettings, Word};

/// The settings' file, which marks a folder as a book.
pub const FILE: &str = "book.toml";

/// A book's settings. After a fault, whatever could still be read.
#[derive(Debug, Default)]
pub struct Config {
    /// `[book]`
    pub book: BookSettings,
    /// `[markdown]`
    pub markdown: MarkdownSettings,
    /// `[theme]`
    pub theme: ThemeSettings,
    /// `[search]`
    pub search: SearchSettings,
    /// `[test]`
    pub test: TestSettings,
    /// `[status]`
    pub status: StatusSettings,
    /// `[vocabulary]`
    pub vocabulary: Vocabulary,
    /// `[redirects]`: where each old address now leads.
    pub redirects: IndexMap<String, Name>,
    /// The colours of a site that was made for Material for MkDocs.
    pub(crate) material: Option<Palette>,
    /// Where the pages turn out to be, whichever file says so.
    pub(crate) content_folder: String,
    /// `[rules]`
    rules: Levels,
    /// Each `[[pages]]`; a later one wins.
    pages: Vec<PageSettings>,
}

record! {
    struct Document {
        book: BookSettings,
        markdown: MarkdownSettings,
        theme: ThemeSettings,
        search: SearchSettings,
        test: TestSettings,
        status: StatusSettings,
        vocabulary: Vocabulary,
        redirects: IndexMap<String, Name>,
        rules: Levels,
        pages: Vec<PageSettings>,
    }
}

record! {
    /// `[book]`
    pub struct BookSettings {
        /// The site's name.
        title: String,
        /// A sentence about the site.
        description: String,
        /// The pages' language, as a tag such as `en-GB`.
        language: String,
        /// Where the site is published.
        url: String,
        /// The cluster that pages describe unless they name another.
        cluster: Name,
        /// The folder that holds the pages.
        content: Folder,
        /// The folder under `themes/` to use.
        theme: Name,
        /// Files to publish although no page links to them.
        publish: Vec<Glob>,
    }
}

record! {
    struct PageSettings {
        glob: Vec<Glob>,
        cluster: Name,
        rules: Levels,
    }
}

/// A pattern for paths, which may start at the book's root or at the content folder.
#[derive(Debug, Clone)]
pub struct Glob {
    pattern: String,
    /// A set of one, since globset panics where a lone matcher would be too large.
    matcher: GlobSet,
}

impl Config {
    /// Reads `book.toml`, which only a native book needs.
    pub fn load(files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let kind = BookKind::of(files);
        let source = match files.read(FILE) {
            Err(ReadError::Missing) if kind != BookKind::Native => return Self::default(),
            source => source.map_err(|error| error.diagnostic(FILE)),
        };
        let tree = match source.and_then(|source| toml_tree::parse(&source)) {
            Ok(tree) => tree,
            Err(problem) => {
                diagnostics.push(problem);
                return Self::default();
            }
        };
        let mut problems = Vec::new();
        let document = Document::from_yaml(&tree, &mut problems).unwrap_or_default();
        let book = tree.get("book");
        if kind == BookKind::Native
            && book.and_then(|book| book.get("title")).is_none_or(|title| title.as_str() == Some(""))
        {
            let problem = Diagnostic::new(&INVALID, book.unwrap_or(&tree).span.clone(), "the book has no title");
            problems.push(problem.help("write `title = \"…\"` under `[book]`"));
        }
        if let Some(url) = book.and_then(|book| book.get("url")).filter(|url| !url.as_str().is_none_or(is_site_url)) {
            problems.push(yaml::wrong_value(url, "a whole address such as `https://docs.example.org/guide/`"));
        }
        for section in tree.get("pages").map_or(&[][..], Node::items) {
            if section.get("glob").is_none() {
                problems.push(Diagnostic::new(&INVALID, section.span.clone(), "`[[pages]]` needs a `glob`"));
            }
        }
        for mut problem in problems {
            // The reader is shared with the database, and speaks in its rules.
            if problem.rule.code.starts_with("data/") {
                problem.rule =
                    if *problem.rule == rules::data::UNKNOWN_KEY { &rules::config::UNKNOWN_KEY } else { &INVALID };
            }
            diagnostics.push(problem);
        }
        Self {
            book: document.book.unwrap_or_default(),
            markdown: document.markdown.unwrap_or_default(),
            theme: document.theme.unwrap_or_default(),
            search: document.search.unwrap_or_default(),
            test: document.test.unwrap_or_default(),
            status: document.status.unwrap_or_default(),
            vocabulary: document.vocabulary.unwrap_or_default(),
            redirects: document.redirects.unwrap_or_default(),
            material: None,
            content_folder: String::new(),
            rules: document.rules.unwrap_or_default(),
            pages: document.pages.unwrap_or_default(),
        }
    }

    /// The pages' language.
    pub fn language(&self) -> &str {
        self.book.language.as_deref().unwrap_or("en")
    }

    /// The whole URL for one that starts at the top of the site, if the site's own is known.
    pub fn absolute_url(&self, url: &str) -> Option<String> {
        let site = self.book.url.as_ref().filter(|site| is_site_url(site))?;
        Some(format!("{}/{url}", site.trim_end_matches('/')))
    }

    /// The path at which the site is published, such as `/guide/`; `/` if that is not known.
    pub fn url_prefix(&self) -> String {
        let path = self.absolute_url("").and_then(|url| url.splitn(4, '/').nth(3).map(str::to_owned));
        format!("/{}", path.unwrap_or_default())
    }

    /// The name of the cluster that pages describe unless they name another.
    pub fn default_cluster(&self) -> Option<&str> {
        self.book.cluster.as_ref().map(|name| name.text.as_str())
    }

    /// The cluster that a `[[pages]]` glob gives this page.
    pub fn cluster_of(&self, page: &str) -> Option<&Name> {
        self.sections_for(page).filter_map(|section| section.cluster.as_ref()).next_back()
    }

    /// Every cluster that the settings name.
    pub fn cluster_names(&self) -> impl Iterator<Item = &Name> {
        self.book.cluster.iter().chain(self.pages.iter().filter_map(|section| section.cluster.as_ref()))
    }

    /// Gives a finding in `file` the severity that the book asks for; `None` if its rule is off there.
    pub fn apply_rules(&self, file: &str, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        let layers =
            std::iter::once(&self.rules).chain(self.sections_for(file).filter_map(|section| section.rules.as_ref()));
        if let Some(level) = layers.filter_map(|levels| levels.of(diagnostic.rule)).next_back() {
            diagnostic.severity = level?;
        }
        Some(diagnostic)
    }

    /// Whether the file at this path is to be published even with no link to it.
    pub fn always_publishes(&self, path: &str) -> bool {
        self.is_matched(path, &self.book.publish)
    }

    fn sections_for(&self, path: &str) -> impl DoubleEndedIterator<Item = &PageSettings> {
        self.pages.iter().filter(move |section| self.is_matched(path, &section.glob))
    }

    fn is_matched(&self, path: &str, globs: &Option<Vec<Glob>>) -> bool {
        let in_content = path.strip_prefix(&self.content_folder).and_then(|rest| rest.strip_prefix('/'));
        let paths = [path, in_content.unwrap_or(path)].map(files::composed);
        globs.iter().flatten().any(|glob| paths.iter().any(|path| glob.matcher.is_match(&**path)))
    }
}

fn is_site_url(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"));
    rest.is_some_and(|rest| !rest.is_empty() && !rest.contains([' ', '?', '#']))
}

impl FromYaml for Glob {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        yaml::parsed(node, "a glob such as `news/**`", diagnostics, |text| {
            let from_top = files::composed(text.trim_start_matches("./").trim_start_matches('/'));
            let pattern = format!("{from_top}{}", if text.ends_with('/') { "**" } else { "" });
            let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
            let matcher = glob.and_then(|glob| GlobSet::new([glob])).map_err(|error| Some(error.kind().to_string()))?;
            Ok(Self { pattern, matcher })
        })
    }
}

impl PartialEq for Glob {
    fn eq(&self, other: &Self) -> bool {
        self.pattern == other.pattern
    }
}
