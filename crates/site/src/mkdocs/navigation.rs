//! The order of the pages: `nav`, or the files in each folder that the navigation plug-ins read.

use base::diagnostic::Diagnostic;
use base::files::{self, Files};
use base::yaml::{Name, Node};
use rustc_hash::FxHashMap;

use super::file::{File, is_true, items, name, read_yaml};
use super::monorepo::{self, Part};
use crate::order::{self, Line, Order};
use crate::routes::Routes;

/// Each plug-in, its option that names the file, and that option's default.
const PLUGINS: [(&str, &str, &str); 3] = [
    ("awesome-nav", "filename", ".nav.yml"),
    ("awesome-pages", "filename", ".pages"),
    ("literate-nav", "nav_file", "SUMMARY.md"),
];

pub(super) fn orders(
    file: &File,
    files: &Files,
    routes: &Routes,
    parts: &[Part],
    diagnostics: &mut Vec<Diagnostic>,
) -> FxHashMap<String, Order> {
    let mut orders = FxHashMap::default();
    let plugin = PLUGINS.into_iter().find(|(plugin, ..)| file.plugins.has(plugin));
    let merges_titled =
        file.list("theme.features").iter().any(|feature| feature.as_str() == Some("navigation.indexes"))
            || file.plugins.has("section-index");
    if let Some(nav) = file.get("nav") {
        let mut order = Order { lines: lines(nav, merges_titled), opens_folders: plugin.is_some(), ..Order::default() };
        let lines_of = |part: &Part| part.lines(routes, |nav| lines(nav, merges_titled));
        monorepo::splice(&mut order.lines, parts, &lines_of);
        orders.insert(routes.folder.clone(), order);
    }
    let Some((plugin, option, default)) = plugin else { return orders };
    let file_name = file.plugins.option(plugin, option).and_then(Node::as_str).unwrap_or(default);
    for folder in routes.folders() {
        let path = format!("{folder}/{file_name}");
        if files.locate(&path).is_err() {
            continue;
        }
        let order = if plugin == "literate-nav" {
            let source = files.read(&path).map_err(|error| diagnostics.push(error.diagnostic(&path)));
            source.ok().map(|source| Order { lines: order::summary(&source, diagnostics), ..Order::default() })
        } else {
            let tree = read_yaml(files, &Name { text: path, span: file.tree.span.clone() }, diagnostics);
            tree.map(|tree| folder_order(&tree, merges_titled))
        };
        orders.extend(order.map(|order| (folder.to_owned(), Order { opens_folders: true, ..order })));
    }
    orders
}

fn folder_order(tree: &Node, merges_titled: bool) -> Order {
    let direction = tree.get("order").or_else(|| tree.get("sort")?.get("direction"));
    Order {
        title: tree.get("title").and_then(Node::as_str).map(str::to_owned),
        lines: match (tree.get("nav"), tree.get("arrange")) {
            (Some(nav), _) if !is_true(tree.get("append_unmatched")) => lines(nav, merges_titled),
            (Some(first), _) | (None, Some(first)) => {
                let rest = Line::new("", Some(Name { text: "*".to_owned(), span: first.span.clone() }));
                lines(first, merges_titled).into_iter().chain([rest]).collect()
            }
            (None, None) => Vec::new(),
        },
        is_hidden: is_true(tree.get("hide")),
        is_reversed: direction.and_then(Node::as_str) == Some("desc"),
        opens_folders: true,
    }
}

/// A section whose first entry is its index page leads to that page.
fn lines(nav: &Node, merges_titled: bool) -> Vec<Line> {
    let titled = |(title, value): (&String, &Node)| {
        let Some(_) = value.as_list() else { return Line::new(title, name(value)) };
        let mut children = lines(value, merges_titled);
        let is_index = |line: &Line| {
            let names_index =
                line.target.as_ref().is_some_and(|target| files::is_index(files::file_name(&target.text)));
            names_index && (merges_titled || line.title.is_empty())
        };
        let index = children.first().is_some_and(is_index).then(|| children.remove(0));
        Line { children, ..Line::new(title, index.and_then(|index| index.target)) }
    };
    let of_item = |item: &Node| match (item.as_map(), item.get("glob")) {
        (Some(entries), None) => entries.iter().map(|(title, entry)| titled((title, &entry.value))).collect(),
        (_, glob) => Vec::from_iter(name(glob.unwrap_or(item)).map(|target| Line::new("", Some(target)))),
    };
    items(Some(nav)).iter().flat_map(of_item).collect()
}
