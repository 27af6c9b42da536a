//! The files of the content folder, and the address at which each is published.

mod layout;
mod output;
mod rearrange;

use std::borrow::Cow;
use std::collections::BTreeSet;

use base::diagnostic::Diagnostic;
use base::files::{Files, ReadError, below, composed, file_name, folders_above, is_below};
use base::rules::config::{NO_PAGES, SAME_ADDRESS, UNREAD_PAGES};
use base::source::Span;
use base::text::{capitalise, count, first_few};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustc_hash::FxHashMap;

pub use self::layout::{Layout, Mount, OUTPUT, SOURCE_FOLDERS};
pub use self::output::Output;

/// The folder that holds the pages, unless the book names another.
pub const CONTENT: &str = "content";
/// The file in it that orders the navigation.
const SUMMARY: &str = "SUMMARY.md";

/// How deep a page may lie. The sidebar calls a component for each level, and Tera allows twenty.
const MAX_FOLDERS: usize = 16;

const NOT_IN_URLS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'\'')
    .add(b':')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\');

/// One file of the content folder.
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    /// Its path in the book.
    pub source: String,
    /// Its address below the site's root, not yet percent-encoded: `a/b/` for a page, `a/b.png` for any other file.
    pub address: String,
}

/// A page or another file, by its index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    /// One of [`Routes::pages`].
    Page(usize),
    /// One of [`Routes::assets`].
    Asset(usize),
}

/// Everything that a link can lead to.
#[derive(Debug, Default)]
pub struct Routes {
    /// The content folder's path in the book.
    pub folder: String,
    /// The Markdown files, in path order.
    pub pages: Vec<Route>,
    /// The other files, which are copied.
    pub assets: Vec<Route>,
    /// The path of `SUMMARY.md`, if there is one.
    pub summary: Option<String>,
    layout: Layout,
    /// The keys of these two are [`composed`].
    by_source: FxHashMap<String, Target>,
    by_output: FxHashMap<String, Target>,
    /// The paths that end in each file name; made when a link is first found broken.
    by_name: std::sync::OnceLock<FxHashMap<String, Vec<String>>>,
}

impl Route {
    /// The file that is written for it, below the output folder.
    pub fn output(&self) -> String {
        output_of(&self.address)
    }

    /// A title that is made from its address.
    pub fn title(&self) -> String {
        title_from_name(self.address.trim_end_matches('/').trim_end_matches(".html"))
    }

    /// Its address as a URL relative to the site's root.
    pub fn url(&self) -> String {
        encode(&self.address)
    }
}

impl Routes {
    /// Lists the content folder.
    pub fn load(files: &Files, layout: &Layout, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut listing = files.list(&layout.folder);
        for mut more in layout.mounts.iter().map(|mount| files.list(&mount.folder)) {
            listing.diagnostics.append(&mut more.diagnostics);
            listing.paths.append(&mut more.paths);
            listing.paths.sort_unstable();
            listing.paths.dedup();
        }
        let mut routes = Self { folder: layout.folder.clone(), layout: layout.clone(), ..Self::default() };
        let is_published = |source: &str| !layout.excludes(&layout.content_path(source));
        diagnostics.extend(listing.diagnostics.into_iter().filter(|problem| is_published(problem.span.path())));
        for source in listing.paths.iter().filter(|source| is_published(source)) {
            // As in MkDocs, `index.md` hides a `README.md` beside it.
            let index = source
                .strip_suffix("README.md")
                .filter(|_| layout.is_index(source))
                .map(|folder| folder.to_owned() + "index.md");
            if index.is_none_or(|index| listing.paths.binary_search(&index).is_err() || !is_published(&index)) {
                diagnostics.extend(routes.add(files, source.clone()).err());
            }
        }
        if let Some(folder) = &layout.theme_folder {
            routes.add_theme_files(files, folder);
        }
        // A file cannot also be the folder of a page's `index.html`.
        for page in &routes.pages {
            let mut folders = folders_above(&page.address);
            if let Some(&file) = folders.find_map(|folder| routes.by_output.get(&*composed(folder))) {
                diagnostics.push(same_address(&page.source, &routes.get(file).source));
            }
        }
        diagnostics.extend(unread_pages(&routes.assets));
        if routes.pages.is_empty() {
            let folder = match layout.folder.as_str() {
                "" if layout.is_bare => CONTENT,
                "" => ".",
                folder => folder,
            };
            let problem = Diagnostic::new(&NO_PAGES, Span::of_file(folder), "the book has no pages");
            diagnostics.push(problem.help(format!("write `{folder}/index.md`")));
        }
        routes
    }

    /// Pages link to these as if they were in the content folder.
    fn add_theme_files(&mut self, files: &Files, folder: &str) {
        let is_template = |path: &str| [".html", ".xml", ".py", ".md"].iter().any(|ending| path.ends_with(ending));
        for source in files.list(folder).paths.into_iter().filter(|source| !is_template(source)) {
            let (address, target) = (below(&source, folder).to_owned(), Target::Asset(self.assets.len()));
            if self.at_address(&address).is_none() {
                self.by_source.insert(composed(&format!("{}/{address}", self.folder)).into(), target);
                self.by_output.insert(composed(&address).into(), target);
                self.assets.push(Route { source, address });
            }
        }
    }

    fn add(&mut self, files: &Files, source: String) -> Result<(), Diagnostic> {
        let path = &*self.content_path(&source);
        let alias = (!self.layout.mounts.is_empty()).then(|| composed(&format!("{}/{path}", self.folder)).into_owned());
        if path == SUMMARY && !self.layout.as_mkdocs && !self.layout.is_bare {
            self.summary = Some(source);
            return Ok(());
        }
        let (address, target) = match self.page_address(path) {
            Some(_) if folders_above(path).count() > MAX_FOLDERS => {
                return Err(
                    ReadError::refused(format!("it lies more than {MAX_FOLDERS} folders deep")).diagnostic(&source)
                );
            }
            Some(address) => (address, Target::Page(self.pages.len())),
            None => (path.to_owned(), Target::Asset(self.assets.len())),
        };
        let route = Route { source, address };
        let (source, output) = (composed(&route.source).into_owned(), composed(&route.output()).into_owned());
        if let Some(&other) = self.by_output.get(&output) {
            self.by_source.insert(source, other);
            let other_source = &self.get(other).source;
            let is_link = || files.locate(&route.source).ok() == files.locate(other_source).ok();
            // Another generator gives a bare folder its addresses.
            if self.layout.is_bare || is_link() {
                return Ok(());
            }
            let problem = same_address(&route.source, other_source);
            // MkDocs writes `a/index.md` over `a.md`, so under a baseline that is the page that readers know.
            if let (true, Target::Page(index), Target::Page(_)) = (self.layout.as_mkdocs, other, target) {
                self.pages[index] = route;
            }
            return Err(problem);
        }
        self.by_output.insert(output, target);
        self.by_source.extend(alias.into_iter().chain([source]).map(|path| (path, target)));
        match target {
            Target::Page(_) => self.pages.push(route),
            Target::Asset(_) => self.assets.push(route),
        }
        Ok(())
    }

    /// The same routes without the files that `is_left_out` picks by their paths in the book.
    pub fn without(&self, is_left_out: impl Fn(&str) -> bool) -> Self {
        // The routes that stay, and the index among them of each old one.
        let keep = |routes: &[Route]| {
            let mut kept = Vec::new();
            let place = |route: &Route| {
                (!is_left_out(&route.source)).then(|| {
                    kept.push(route.clone());
                    kept.len() - 1
                })
            };
            let places: Vec<Option<usize>> = routes.iter().map(place).collect();
            (kept, places)
        };
        let ((pages, page_places), (assets, asset_places)) = (keep(&self.pages), keep(&self.assets));
        let moved = |(key, target): (&String, &Target)| match *target {
            Target::Page(index) => Some((key.clone(), Target::Page(page_places[index]?))),
            Target::Asset(index) => Some((key.clone(), Target::Asset(asset_places[index]?))),
        };
        Self {
            folder: self.folder.clone(),
            pages,
            assets,
            summary: self.summary.clone(),
            layout: self.layout.clone(),
            by_source: self.by_source.iter().filter_map(moved).collect(),
            by_output: self.by_output.iter().filter_map(moved).collect(),
            by_name: Default::default(),
        }
    }

    /// The content folder, and those that are published as parts of it.
    pub fn content_folders(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.folder).chain(self.layout.mounts.iter().map(|mount| &mount.folder)).map(String::as_str)
    }

    /// Whether a path in the book lies in one of those.
    pub fn is_content(&self, path: &str) -> bool {
        self.content_folders().any(|folder| is_below(path, folder))
    }

    /// The content folders, and each folder in them that leads to a page or another file.
    pub fn folders(&self) -> BTreeSet<&str> {
        self.sources().flat_map(folders_above).filter(|folder| self.is_content(folder)).collect()
    }

    /// The route of a target.
    pub fn get(&self, target: Target) -> &Route {
        match target {
            Target::Page(index) => &self.pages[index],
            Target::Asset(index) => &self.assets[index],
        }
    }

    /// Where a page's Markdown is published: at its path below the content folder, so that its links still hold.
    pub fn markdown_output(&self, page: usize) -> Cow<'_, str> {
        self.content_path(&self.pages[page].source)
    }

    /// The path below the content folder that the file at this path in the book is published by.
    pub fn content_path<'p>(&self, source: &'p str) -> Cow<'p, str> {
        self.layout.content_path(source)
    }

    /// [`Routes::markdown_output`] as a URL.
    pub fn markdown_url(&self, page: usize) -> String {
        encode(&self.markdown_output(page))
    }

    /// The address of the page at this path below the content folder; `None` for any other kind of file.
    pub fn page_address(&self, path: &str) -> Option<String> {
        self.layout.page_address(path)
    }

    /// Whether a page is its folder's own.
    pub fn is_index(&self, page: &Route) -> bool {
        self.layout.is_index(&page.source)
    }

    /// What a path in the book names. A page may go without `.md`, and a folder means its `index.md`.
    pub fn at_source(&self, path: &str) -> Option<Target> {
        let find = |path: &str| self.by_source.get(&*composed(path)).copied();
        find(path)
            .or_else(|| ["/index.md", ".md", "/README.md"].iter().find_map(|ending| find(&format!("{path}{ending}"))))
    }

    /// What a server would answer with at this address.
    pub fn at_address(&self, address: &str) -> Option<Target> {
        let find = |output: &str| self.by_output.get(&*composed(output)).copied();
        find(&output_of(address)).or_else(|| find(&format!("{address}/index.html")))
    }

    /// The files that `path` may be a slip for: its namesakes, and those that sort near it. Their number is bounded.
    pub fn like(&self, path: &str) -> Vec<&str> {
        const REACH: usize = 100;
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<String, Vec<String>>::default();
            self.sources().for_each(|source| by_name.entry(file_name(source).into()).or_default().push(source.into()));
            by_name
        });
        let near = [&self.pages, &self.assets].into_iter().flat_map(|routes| {
            let at = routes.partition_point(|route| route.source.as_str() < path);
            routes.iter().skip(at.saturating_sub(REACH)).take(2 * REACH).map(|route| &route.source)
        });
        near.chain(by_name.get(file_name(path)).into_iter().flatten().take(REACH)).map(String::as_str).collect()
    }

    /// The path in the book of every page and asset.
    pub fn sources(&self) -> impl Iterator<Item = &str> + Clone {
        self.pages.iter().chain(&self.assets).map(|route| route.source.as_str())
    }
}

/// The file that a server answers an address with.
pub fn output_of(address: &str) -> String {
    if address.is_empty() || address.ends_with('/') { format!("{address}index.html") } else { address.to_owned() }
}

/// One warning, at the first of them, for the files that another generator would take for pages.
fn unread_pages(assets: &[Route]) -> Option<Diagnostic> {
    let paths = Vec::from_iter(assets.iter().map(|asset| asset.source.as_str()).filter(|path| path.ends_with(".rst")));
    let message = format!("gresbook does not read reStructuredText, so it skips {}", count(paths.len(), "page"));
    let help = format!("to have them checked, convert these to Markdown: {}", first_few(&paths));
    Some(Diagnostic::new(&UNREAD_PAGES, Span::of_file(paths.first()?), message).help(help))
}

fn same_address(source: &str, other: &str) -> Diagnostic {
    let message = format!("`{source}` and `{other}` would be published at the same address");
    Diagnostic::new(&SAME_ADDRESS, Span::of_file(source), message).help("rename one of them")
}

/// Whether a URL names its own scheme or host.
pub fn has_scheme(url: &str) -> bool {
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    url.starts_with("//") || url.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// "Multi gpu" from `jobs/multi-gpu`.
pub fn title_from_name(path: &str) -> String {
    if path.is_empty() { "Home".to_owned() } else { capitalise(&file_name(path).replace(['-', '_'], " ")) }
}

/// A path as it is written in a URL.
pub fn encode(path: &str) -> String {
    utf8_percent_encode(path, NOT_IN_URLS).to_string()
}

/// The way from the folder that holds `from` to `to`. Both start at one root; a folder's own path ends in `/`.
pub fn relative(from: &str, to: &str) -> String {
    let same = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
    let shared = from.as_bytes()[..same].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let way = "../".repeat(from[shared..].matches('/').count()) + &to[shared..];
    if way.is_empty() { "./".to_owned() } else { way }
}

#[cfg(test)]
mod tests {
    use super::relative;

    #[test]
    fn relative_ways() {
        assert_eq!(relative("a/b/", "a/bc/"), "../bc/");
        assert_eq!(relative("a/b/", "a/b/"), "./");
        assert_eq!(relative("a/b/", ""), "../../");
        assert_eq!(relative("", "a/x.png"), "a/x.png");
        assert_eq!(relative("content/é/x.md", "content/è/y.md"), "../è/y.md");
    }
}
