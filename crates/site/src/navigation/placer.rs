//! Turns a stated order into entries. What none is stated for follows the folder tree: each folder under its `index.md`, by name.

use base::diagnostic::Diagnostic;
use base::files;
use base::yaml::Name;
use globset::{Glob, GlobSet};
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Link, Navigation};
use crate::book::Book;
use crate::links::{FileLink, missing_target, path_in_book};
use crate::news::News;
use crate::order::{Line, Order, summary};
use crate::routes::{Routes, Target, has_scheme, title_from_name};

/// A folder, a page, or a page with the folder of its name. It is known by its path without an extension.
#[derive(Default)]
struct Branch<'a> {
    page: Option<usize>,
    children: Vec<&'a str>,
}

pub(super) struct Placer<'a> {
    book: &'a Book,
    /// Those of the book's routes that the site has.
    routes: &'a Routes,
    /// The files that the orders have named so far.
    named_files: Vec<FileLink>,
    tree: FxHashMap<&'a str, Branch<'a>>,
    navigation: &'a mut Navigation,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(
        book: &'a Book,
        routes: &'a Routes,
        navigation: &'a mut Navigation,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            book,
            routes,
            named_files: Vec::new(),
            tree: tree(routes, &book.conventions.news),
            navigation,
            diagnostics,
        }
    }

    /// Adds every entry, and gives the files that are named.
    pub(super) fn place_all(mut self) -> Vec<FileLink> {
        let source = self.routes.summary.as_ref().map(|path| self.book.files.read_listed(path));
        let source = source.and_then(|read| read.map_err(|problem| self.diagnostics.push(problem)).ok());
        let order = source.map(|source| Order { lines: summary(&source, self.diagnostics), ..Order::default() });
        self.folder(&self.routes.folder, order.as_ref(), None);
        self.named_files
    }

    /// Adds what a folder holds. At the top, that includes its own page.
    fn folder(&mut self, folder: &str, order: Option<&Order>, parent: Option<usize>) {
        let default = Order::default();
        let order = order.or(self.book.conventions.orders.get(folder)).unwrap_or(&default);
        let mut named = FxHashSet::default();
        if order.lines.is_empty() {
            return self.rest(folder, "*", order, &mut named, parent);
        }
        note_named(&order.lines, folder, &mut named);
        self.lines(&order.lines, folder, order, &mut named, parent);
    }

    fn lines(
        &mut self,
        lines: &[Line],
        folder: &str,
        order: &Order,
        named: &mut FxHashSet<String>,
        parent: Option<usize>,
    ) {
        for section in lines.chunk_by(|_, next| !next.is_heading) {
            let first = self.navigation.entries.len();
            section.iter().for_each(|line| self.line(line, folder, order, named, parent));
            // A title over nothing but pages that are left out would give them away.
            if section[0].is_heading && section.len() > 1 {
                self.navigation.drop_if_bare(first);
            }
        }
    }

    fn line(&mut self, line: &Line, folder: &str, order: &Order, named: &mut FxHashSet<String>, parent: Option<usize>) {
        let target = line.target.as_ref().filter(|target| order.opens_folders && !has_scheme(&target.text));
        if let Some(pattern) = target.and_then(|target| pattern(&target.text)) {
            let group = (!line.title.is_empty()).then(|| self.navigation.add(parent, line.title.clone(), Link::Group));
            self.rest(folder, pattern, order, named, group.or(parent));
            return group.into_iter().for_each(|group| self.navigation.drop_if_bare(group));
        }
        let inner = target.and_then(|target| files::join(folder, &target.text));
        if let Some(inner) = inner.filter(|inner| inner != folder && files::is_below(inner, folder)) {
            if self.tree.contains_key(inner.as_str()) {
                return self.branch(&inner, &line.title, parent);
            }
            if self.is_left_out_folder(&inner) {
                return;
            }
        }
        let link = match &line.target {
            _ if line.is_heading => Ok(Some(Link::Heading)),
            Some(target) => self.link(target, folder),
            None => Ok(Some(Link::Group)),
        };
        let Some(link) = link.map_err(|problem| self.diagnostics.push(problem)).unwrap_or(Some(Link::Group)) else {
            return self.lines(&line.children, folder, order, named, parent);
        };
        // A folder's own page is already the entry above.
        let repeats_parent = parent.is_some_and(|parent| self.navigation.entries[parent].link == link);
        if !(order.opens_folders && repeats_parent && matches!(link, Link::Page(_)) && line.children.is_empty()) {
            let entry = self.navigation.add(parent, line.title.clone(), link);
            self.lines(&line.children, folder, order, named, Some(entry));
            if !line.children.is_empty() {
                self.navigation.drop_if_bare(entry);
            }
        }
    }

    /// Whether a folder that the site has no page in has some in the book.
    fn is_left_out_folder(&self, folder: &str) -> bool {
        let (pages, start) = (&self.book.routes.pages, format!("{folder}/"));
        pages.get(pages.partition_point(|page| page.source < start)).is_some_and(|page| page.source.starts_with(&start))
    }

    /// Adds what matches `pattern` and is not named elsewhere in the order.
    fn rest(
        &mut self,
        folder: &str,
        pattern: &str,
        order: &Order,
        named: &mut FxHashSet<String>,
        parent: Option<usize>,
    ) {
        let (inner, pattern) =
            pattern.trim_end_matches('/').rsplit_once('/').unwrap_or(("", pattern.trim_end_matches('/')));
        let inner = files::join(folder, inner.trim_matches(['*', '/'])).unwrap_or_default();
        let Some(branch) = self.tree.get(inner.as_str()).filter(|_| inner.starts_with(folder)) else { return };
        let (own, mut children) = (branch.page, branch.children.clone());
        let glob = (pattern != "*").then(|| Glob::new(without_extension(pattern)).ok()).flatten();
        let glob = glob.and_then(|glob| GlobSet::new([glob]).ok());
        if let Some(page) = own.filter(|_| parent.is_none() && glob.is_none() && named.insert(inner.clone())) {
            self.navigation.add(None, String::new(), Link::Page(page));
        }
        children.retain(|child| glob.as_ref().is_none_or(|glob| glob.is_match(files::file_name(child))));
        children.retain(|child| !order.opens_folders || files::file_name(child) != "SUMMARY");
        children.retain(|child| !self.book.conventions.orders.get(*child).is_some_and(|order| order.is_hidden));
        children.sort_by_cached_key(|child| sort_key(files::file_name(child)));
        if order.is_reversed {
            children.reverse();
        }
        for child in children {
            if order.lines.is_empty() || named.insert(child.to_owned()) {
                self.branch(child, "", parent);
            }
        }
    }

    fn branch(&mut self, path: &str, title: &str, parent: Option<usize>) {
        let Branch { page, children } = &self.tree[path];
        let stated = self.book.conventions.orders.get(path).and_then(|order| order.title.clone());
        let title = Some(title.to_owned()).filter(|title| !title.is_empty()).or(stated);
        let entry = match page {
            Some(page) => self.navigation.add(parent, title.unwrap_or_default(), Link::Page(*page)),
            None => self.navigation.add(parent, title.unwrap_or_else(|| title_from_name(path)), Link::Group),
        };
        if !children.is_empty() {
            self.folder(path, None, Some(entry));
        }
    }

    /// `None` for a file that the site leaves out.
    fn link(&mut self, Name { text: url, span }: &Name, folder: &str) -> Result<Option<Link>, Diagnostic> {
        let routes = self.routes;
        if has_scheme(url) {
            return Ok(Some(Link::External(url.clone())));
        }
        let path = percent_decode_str(url.split('#').next().unwrap_or(url)).decode_utf8_lossy();
        let from = format!("{folder}/");
        let source = path_in_book(routes, &from, &path).unwrap_or_default();
        let is_above = folder == routes.folder && url.starts_with("../");
        let find =
            |routes: &Routes| routes.at_source(&source).or_else(|| routes.at_address(path.trim_start_matches('/')));
        let target = find(routes);
        self.named_files
            .extend(target.map(|target| FileLink { file: routes.get(target).source.clone(), span: span.clone() }));
        match target {
            Some(Target::Page(page)) => Ok(Some(Link::Page(page))),
            Some(file) => Ok(Some(Link::File(routes.get(file).url()))),
            None if find(&self.book.routes).is_some() => Ok(None),
            // MkDocs allows a link to another part of the host.
            None if self.book.conventions.layout.as_mkdocs && url.starts_with('/') && !url.ends_with(".md") => {
                Ok(Some(Link::External(url.clone())))
            }
            None if self.book.conventions.layout.as_mkdocs && is_above && !url.ends_with(".md") => {
                Ok(Some(Link::File(url.clone())))
            }
            None => {
                let problem = missing_target(routes, &from, &path, span.clone(), false);
                Err(self.book.conventions.generated.soften(problem, &source))
            }
        }
    }
}

/// A blog is there by its front page alone, which leads to the rest.
fn tree<'a>(routes: &'a Routes, news: &News) -> FxHashMap<&'a str, Branch<'a>> {
    let is_front = |path: &str| news.blogs.iter().any(|blog| blog.index() == path);
    let is_in_blog = |path: &str| news.blog_post(path).is_some() || (news.lists.contains_key(path) && !is_front(path));
    let mut tree = FxHashMap::from_iter([(routes.folder.as_str(), Branch::default())]);
    for (page, route) in routes.pages.iter().enumerate().filter(|(_, route)| !is_in_blog(&route.source)) {
        let stem = without_extension(&route.source);
        let path = if route.address.is_empty() || routes.is_index(route) { files::parent(stem) } else { stem };
        let mut child = None;
        for path in std::iter::successors(Some(path), |path| Some(files::parent(path))) {
            let was_known = tree.contains_key(path);
            tree.entry(path).or_default().children.extend(child.replace(path));
            if was_known {
                break;
            }
        }
        tree.entry(path).or_default().page = Some(page);
    }
    tree
}

fn note_named(lines: &[Line], folder: &str, named: &mut FxHashSet<String>) {
    for line in lines {
        let path = line.target.as_ref().and_then(|target| files::join(folder, &target.text));
        let branch = |path: &str| {
            if files::is_index(files::file_name(path)) { files::parent(path) } else { without_extension(path) }
                .to_owned()
        };
        named.extend(path.as_deref().map(branch));
        note_named(&line.children, folder, named);
    }
}

/// `*`, `*.md` and `guides/*`; `...` and `... | pattern` mean the same.
fn pattern(target: &str) -> Option<&str> {
    match target.strip_prefix("...") {
        Some(rest) => Some(rest.rsplit('|').next().map(str::trim).filter(|glob| glob.contains('*')).unwrap_or("*")),
        None => target.contains('*').then_some(target),
    }
}

fn without_extension(path: &str) -> &str {
    files::page_stem(path).unwrap_or(path)
}

/// `2-setup` comes before `10-jobs`, and both before names with no number.
fn sort_key(name: &str) -> (u64, String, &str) {
    let digits = name.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    (digits.parse().unwrap_or(u64::MAX), name.to_lowercase(), name)
}
