//! `mkdocs.yml` as plain data: inherited files merged in, and each `!ENV` replaced by its default.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::files::{self, Exclusions, Files};
use base::rules::config::INVALID;
use base::rules::data::DUPLICATE_KEY;
use base::source::Span;
use base::yaml::{self, Entry, FromYaml, Kind, Name, Node};

use super::zensical;
use crate::config::{MKDOCS_FILES, ZENSICAL_FILE};

/// How many files may inherit one from another.
const MAX_INHERITED: usize = 8;

const ZENSICAL_PLUGINS: &str = "zensical.extensions.";

pub(super) struct File {
    pub(super) tree: Node,
    pub(super) plugins: Parts,
    pub(super) extensions: Parts,
    /// The plug-ins again, with those that are turned off.
    declared_plugins: Parts,
}

/// Plug-ins or Markdown extensions, each with its name and options.
pub(super) struct Parts(pub(super) Vec<(Name, Node)>);

impl File {
    /// After a fault, a file that says nothing.
    pub(super) fn read(files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let path = MKDOCS_FILES.into_iter().find(|path| files.root().join(path).exists()).unwrap_or(ZENSICAL_FILE);
        let (start, first_fault) = (Span::of_file(path), diagnostics.len());
        let tree = match path {
            ZENSICAL_FILE => zensical::read(files).map_err(|problem| diagnostics.push(problem)).ok(),
            _ => inherit(files, &Name { text: path.to_owned(), span: start.clone() }, 0, diagnostics),
        };
        // Without its settings, a site would lose its exclusions.
        if tree.is_none() {
            diagnostics[first_fault..].iter_mut().for_each(|problem| problem.rule = &INVALID);
        }
        let tree = tree.unwrap_or_else(|| null(start));
        let (mut declared_plugins, mut extensions) =
            (Parts::of(tree.get("plugins")), Parts::of(tree.get("markdown_extensions")));
        // Material's `group` only turns several on at once.
        let groups = Vec::from_iter(declared_plugins.0.extract_if(.., |(name, _)| name.text == "group"));
        let mut plugins = declared_plugins.enabled();
        for (_, group) in groups {
            let members = Parts::of(group.get("plugins"));
            plugins.0.extend(members.enabled().0.into_iter().filter(|_| is_true(group.get("enabled"))));
            declared_plugins.0.extend(members.0);
        }
        // Zensical has some plug-ins as extensions of its own.
        for (name, options) in extensions.0.extract_if(.., |(name, _)| name.text.starts_with(ZENSICAL_PLUGINS)) {
            let text = name.text[ZENSICAL_PLUGINS.len()..].replace('_', "-");
            let part = Parts(vec![(Name { text, ..name }, options)]);
            plugins.0.extend(part.enabled().0);
            declared_plugins.0.extend(part.0);
        }
        Self { plugins, extensions: extensions.enabled(), declared_plugins, tree }
    }

    /// The options of a plug-in that the file names, be it on or off.
    pub(super) fn declared_plugin(&self, name: &str) -> Option<&Node> {
        self.declared_plugins.0.iter().find(|(own, _)| own.text == name).map(|(_, options)| options)
    }

    /// A setting that holds lines as in `.gitignore`, which come after those of `first`.
    pub(super) fn patterns(
        &self,
        key: &str,
        first: impl IntoIterator<Item = String>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Exclusions {
        let first = Vec::from_iter(first);
        let own = self.list(key).iter().filter_map(Node::as_str).flat_map(str::lines);
        Exclusions::new(first.iter().map(String::as_str).chain(own)).unwrap_or_else(|error| {
            let span = self.get(key).unwrap_or(&self.tree).span.clone();
            diagnostics.push(Diagnostic::new(&INVALID, span, error.to_string()));
            Exclusions::default()
        })
    }

    /// The value at a path of keys with dots between, unless it is null.
    pub(super) fn get(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(&self.tree, |node, key| node.get(key)).filter(|node| !node.is_null())
    }

    pub(super) fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_str()
    }

    pub(super) fn list(&self, path: &str) -> &[Node] {
        items(self.get(path))
    }

    /// A setting that gresbook relies on, whose type is therefore checked.
    pub(super) fn setting<T: FromYaml>(&self, path: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
        let mut problems = Vec::new();
        let value = T::from_yaml(self.get(path)?, &mut problems);
        diagnostics.extend(problems.into_iter().map(as_setting_fault));
        value
    }
}

impl Parts {
    /// They are written as a list of names and one-key maps, or as one map.
    fn of(node: Option<&Node>) -> Self {
        let mut parts = Vec::new();
        let mut add = |name: &str, span: &Span, options: Node| {
            // An extension may be named with its class, after a colon.
            let name = name.split(':').next().unwrap_or(name);
            let text = name.trim_start_matches("material/").trim_start_matches("markdown.extensions.").to_owned();
            parts.push((Name { text, span: span.clone() }, options));
        };
        for item in items(node) {
            if let Some(name) = item.as_str() {
                add(name, &item.span, null(item.span.clone()));
            }
            for (name, entry) in item.as_map().into_iter().flatten() {
                add(name, &entry.key, entry.value.clone());
            }
        }
        Self(parts)
    }

    fn enabled(&self) -> Self {
        Self(self.0.iter().filter(|(_, options)| !is_false(options.get("enabled"))).cloned().collect())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(part, _)| part.text == name)
    }

    pub(super) fn option(&self, name: &str, key: &str) -> Option<&Node> {
        let named = self.0.iter().filter(|(part, _)| part.text == name);
        named.rev().find_map(|(_, options)| options.get(key).filter(|value| !value.is_null()))
    }
}

/// A list's items, or the one value.
pub(super) fn items(node: Option<&Node>) -> &[Node] {
    node.map_or(&[], Node::items)
}

pub(super) fn name(node: &Node) -> Option<Name> {
    Some(Name { text: node.as_str()?.to_owned(), span: node.span.clone() })
}

pub(super) fn is_false(node: Option<&Node>) -> bool {
    node.and_then(Node::as_bool) == Some(false)
}

pub(super) fn is_true(node: Option<&Node>) -> bool {
    node.and_then(Node::as_bool) == Some(true)
}

/// Reads a YAML file that is named at `path`. As in MkDocs, the later of two equal keys stands.
pub(super) fn read_yaml(files: &Files, path: &Name, diagnostics: &mut Vec<Diagnostic>) -> Option<Node> {
    let source = files.read(&path.text).map_err(|error| {
        let mut problem = error.diagnostic(&path.text);
        if problem.span.text().is_empty() {
            problem.span = path.span.clone();
        }
        diagnostics.push(problem);
    });
    let source = source.ok()?;
    let mut problems = Vec::new();
    let tree = yaml::parse_all(&source.whole(), &mut problems);
    diagnostics.extend(problems.into_iter().filter(|problem| *problem.rule != DUPLICATE_KEY).map(as_setting_fault));
    tree.as_ref().map(with_defaults)
}

fn as_setting_fault(mut problem: Diagnostic) -> Diagnostic {
    problem.rule = &INVALID;
    problem
}

fn inherit(files: &Files, path: &Name, depth: usize, diagnostics: &mut Vec<Diagnostic>) -> Option<Node> {
    let tree = read_yaml(files, path, diagnostics)?;
    if tree.as_map().is_none() {
        diagnostics.push(as_setting_fault(yaml::wrong_value(&tree, "settings such as `site_name: Our guide`")));
        return None;
    }
    let Some(mut parent) = tree.get("INHERIT").and_then(name) else { return Some(tree) };
    if depth == MAX_INHERITED {
        let message = format!("settings are inherited more than {MAX_INHERITED} deep, or in a circle");
        diagnostics.push(Diagnostic::new(&INVALID, parent.span, message));
        return Some(tree);
    }
    parent.text = files::join(files::parent(&path.text), &parent.text).unwrap_or(parent.text);
    Some(inherit(files, &parent, depth + 1, diagnostics).map_or(tree.clone(), |base| merge(&base, &tree)))
}

fn merge(base: &Node, over: &Node) -> Node {
    let (Some(base), Some(own)) = (base.as_map(), over.as_map()) else { return over.clone() };
    let mut entries = base.clone();
    for (key, entry) in own {
        let value = base.get(key).map_or_else(|| entry.value.clone(), |old| merge(&old.value, &entry.value));
        entries.insert(key.clone(), Entry { key: entry.key.clone(), value });
    }
    Node { kind: Kind::Map(Arc::new(entries)), ..over.clone() }
}

/// The environment is never read, so a build gives the same site wherever it runs.
fn with_defaults(node: &Node) -> Node {
    let kind = match &node.kind {
        _ if node.tag.as_deref() == Some("!ENV") => {
            return if let Some([_, .., default]) = node.as_list() { default.clone() } else { null(node.span.clone()) };
        }
        Kind::List(items) => Kind::List(items.iter().map(with_defaults).collect()),
        Kind::Map(entries) => {
            let mut entries = (**entries).clone();
            entries.values_mut().for_each(|entry| entry.value = with_defaults(&entry.value));
            Kind::Map(Arc::new(entries))
        }
        other => other.clone(),
    };
    Node { kind, ..node.clone() }
}

fn null(span: Span) -> Node {
    Node { span, tag: None, kind: Kind::Null }
}
