//! The site as a whole: its files and addresses, name, logo, redirects, and extra CSS and JavaScript.

use base::diagnostic::Diagnostic;
use base::files::{self, Files};
use base::rules::config::INVALID;
use base::text::{escape_html, escape_markdown};
use base::yaml::{Name, Node};
use regex_automata::meta::Regex;

use super::file::{self, File, items, name};
use crate::config::{Config, Subfolder};
use crate::links::ROOT;
use crate::routes::{Layout, Routes, Target, has_scheme};

/// Scripts for Material wait on its `document$`, which here fires once.
const PAGE_EVENTS: &str = "<script>window.document$={subscribe:run=>run(document)}</script>\n";

pub(super) fn layout(file: &File, diagnostics: &mut Vec<Diagnostic>) -> Layout {
    // That plug-in's `*` crosses folders.
    let globs = items(file.plugins.option("exclude", "glob")).iter().filter_map(Node::as_str);
    let globs = globs.map(|glob| glob.strip_prefix("*.").map_or(format!("/{glob}"), |_| glob.into()));
    Layout {
        folder: file.setting("docs_dir", diagnostics).map_or("docs".to_owned(), |folder: Subfolder| folder.0),
        is_bare: false,
        as_mkdocs: true,
        html_files: file::is_false(file.get("use_directory_urls")),
        excluded: file.patterns("exclude_docs", globs.chain(["/templates/".to_owned()]), diagnostics),
        excluded_by_regex: file.plugins.option("exclude", "regex").and_then(|node| regex(node, diagnostics)),
        mounts: Vec::new(),
        theme_folder: file.text("theme.custom_dir").and_then(|folder| files::join("", folder)),
    }
}

/// As in Python's `re.match`, each expression is tried at the start of a path.
fn regex(expressions: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Regex> {
    let anchored: Vec<String> =
        expressions.items().iter().filter_map(Node::as_str).map(|own| format!("^(?:{own})")).collect();
    let unreadable = |_| {
        let problem = Diagnostic::new(&INVALID, expressions.span.clone(), "cannot read this regular expression");
        diagnostics
            .push(problem.help("look-around and back-references are not known; list the files under `exclude_docs`"));
    };
    Regex::new_many(&anchored).map_err(unreadable).ok()
}

/// Gives the styles and scripts that are left out.
pub(super) fn fill_in(
    config: &mut Config,
    file: &File,
    files: &Files,
    routes: &Routes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Name> {
    let text = |path| file.text(path).map(str::to_owned);
    let (book, theme) = (&mut config.book, &mut config.theme);
    book.title = book.title.take().or_else(|| file.setting("site_name", diagnostics));
    book.description = book.description.take().or_else(|| text("site_description"));
    book.url = book.url.take().or_else(|| text("site_url"));
    book.language = book.language.take().or_else(|| text("theme.language").or_else(|| text("theme.locale")));
    // Material brings some images of its own.
    let image = |path| file.get(path).and_then(name).filter(|image| asset(routes, &image.text).is_some());
    theme.logo = theme.logo.take().or_else(|| image("theme.logo"));
    theme.icon = theme.icon.take().or_else(|| image("theme.favicon"));
    theme.edit_url = theme.edit_url.take().or_else(|| edit_url(file, &routes.folder));
    theme.footer = theme.footer.take().or_else(|| footer(file));
    let dates = ["git-revision-date-localized", "git-revision-date"].iter().any(|plugin| file.plugins.has(plugin));
    theme.last_changed.get_or_insert(dates);

    for (from, to) in redirects(file, files, routes, diagnostics) {
        config.redirects.entry(from).or_insert(to);
    }
    let mut left_out = Vec::new();
    let head = extras(file, routes, &mut config.markdown.mermaid, &mut left_out);
    config.theme.head = Some(head + config.theme.head.as_deref().unwrap_or_default());
    left_out
}

/// The copyright, then the links that Material shows as icons.
fn footer(file: &File) -> Option<Name> {
    let link = |url: &Node, title: Option<&str>| {
        let address = url.as_str()?;
        let bare = address.split_once(':').map_or(address, |(_, rest)| rest.trim_start_matches('/'));
        let title = title.unwrap_or_else(|| {
            bare.trim_start_matches("www.").split(['/', '?']).find(|part| !part.is_empty()).unwrap_or(address)
        });
        let text = format!("<a href=\"{}\">{}</a>", escape_html(address), escape_markdown(title));
        Some(Name { text, span: url.span.clone() })
    };
    let social = file
        .list("extra.social")
        .iter()
        .filter_map(|own| link(own.get("link")?, own.get("name").and_then(Node::as_str)));
    let repository = file.get("repo_url").filter(|url| {
        file.list("extra.social").iter().all(|own| own.get("link").and_then(Node::as_str) != url.as_str())
    });
    let links = repository.and_then(|url| link(url, file.text("repo_name"))).into_iter().chain(social);
    let joined = |between| move |a: Name, b: Name| Name { text: format!("{}{between}{}", a.text, b.text), ..a };
    file.get("copyright").and_then(name).into_iter().chain(links.reduce(joined(" · "))).reduce(joined("\n\n"))
}

fn asset(routes: &Routes, path: &str) -> Option<String> {
    let target = routes.at_address(&files::join("", path.split(['?', '#']).next()?.trim_start_matches('/'))?)?;
    matches!(target, Target::Asset(_)).then(|| routes.get(target).url())
}

/// `edit_uri` leads to the content folder, and gresbook's setting to the book's.
fn edit_url(file: &File, folder: &str) -> Option<String> {
    let path = file.text("edit_uri")?.trim_end_matches('/').strip_suffix(folder)?;
    if has_scheme(path) {
        return Some(path.to_owned());
    }
    Some(format!("{}/{}", file.text("repo_url")?.trim_end_matches('/'), path.trim_start_matches('/')))
}

fn redirects(file: &File, files: &Files, routes: &Routes, diagnostics: &mut Vec<Diagnostic>) -> Vec<(String, Name)> {
    let map_file = file.plugins.option("redirects", "map_file").and_then(name);
    let map_file = map_file.and_then(|path| file::read_yaml(files, &path, diagnostics));
    let maps = file.plugins.option("redirects", "redirect_maps").into_iter().chain(&map_file);
    let pairs = maps.filter_map(Node::as_map).flatten();
    // The plug-in lets a page that still exists be overwritten; here the page stays.
    let is_gone = |from: &str| routes.page_address(from).is_none_or(|address| routes.at_address(&address).is_none());
    pairs.filter(|(from, _)| is_gone(from)).filter_map(|(from, to)| Some((from.clone(), name(&to.value)?))).collect()
}

/// The tags for `extra_css` and `extra_javascript`. Nothing is loaded from another host, and maths and
/// diagrams need no script of the site's.
fn extras(file: &File, routes: &Routes, mermaid: &mut Option<Name>, left_out: &mut Vec<Name>) -> String {
    let (mut styles, mut scripts) = (String::new(), String::new());
    let listed = ["extra_css", "extra_javascript"].map(|key| file.list(key).iter().map(move |item| (key, item)));
    for (key, item) in listed.into_iter().flatten() {
        let Some(path) = name(item.get("path").unwrap_or(item)) else { continue };
        let file_name = files::file_name(&path.text).to_lowercase();
        let is_for_maths = ["mathjax", "katex"].iter().any(|library| path.text.to_lowercase().contains(library));
        match asset(routes, &path.text) {
            _ if is_for_maths => {}
            None if path.text.contains("mermaid") && has_scheme(&path.text) => {}
            None => left_out.push(path),
            Some(_) if matches!(file_name.as_str(), "mermaid.js" | "mermaid.min.js") => _ = mermaid.get_or_insert(path),
            Some(url) => {
                let is_module =
                    file_name.ends_with(".mjs") || item.get("type").and_then(Node::as_str) == Some("module");
                let (html, open, close) = match key {
                    "extra_css" => (&mut styles, "<link rel=\"stylesheet\" href=\"", "\">\n"),
                    _ if is_module => (&mut scripts, "<script type=\"module\" src=\"", "\"></script>\n"),
                    _ => (&mut scripts, "<script defer src=\"", "\"></script>\n"),
                };
                html.extend([open, ROOT, &escape_html(&url), close]);
            }
        }
    }
    styles + if scripts.is_empty() { "" } else { PAGE_EVENTS } + &scripts
}
