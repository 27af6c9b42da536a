//! The macros plug-in's settings, and the values that it gives pages: `extra`, `config` and the files of `include_yaml`.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::files::{Exclusions, Files};
use base::yaml::Node;
use indexmap::IndexMap;
use template::{Delimiters, Macros};

use super::file::{File, is_false, items, name, read_yaml};
use super::generated;
use crate::conventions::Templates;

/// The plug-ins that run pages as Jinja.
const PLUGINS: [&str; 2] = ["macros", "markdownextradata"];

pub(super) fn templates(file: &File, files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Templates {
    let values = values(file, files, diagnostics);
    if !PLUGINS.iter().any(|plugin| file.plugins.has(plugin)) {
        return Templates { values, ..Templates::default() };
    }
    let option = |key: &str| file.plugins.option("macros", key);
    let text = |key: &str| option(key).and_then(Node::as_str).filter(|text| !text.is_empty());
    let delimiters = |kind: &str, [open, close]: [String; 2]| {
        [("start", open), ("end", close)]
            .map(|(side, usual)| text(&format!("j2_{kind}_{side}_string")).map_or(usual, str::to_owned))
    };
    let usual = Delimiters::default();
    let python = generated::macro_code(file, files);
    let macros = Macros {
        delimiters: Delimiters {
            print: delimiters("variable", usual.print),
            statement: delimiters("block", usual.statement),
            comment: delimiters("comment", usual.comment),
        },
        values: values.clone(),
        python_words: python.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect(),
        hides_undefined: matches!(text("on_undefined"), Some("silent" | "lax")),
        ..Macros::default()
    };
    Templates {
        by_default: !is_false(option("render_by_default")),
        forced: Exclusions::new(text("force_render_paths").unwrap_or_default().lines()).unwrap_or_default(),
        values,
        macros: Some(Arc::new(macros)),
    }
}

/// As in the plug-in, the keys of `extra` win over those of the files.
fn values(file: &File, files: &Files, diagnostics: &mut Vec<Diagnostic>) -> IndexMap<String, Node> {
    let option = |key| file.plugins.option("macros", key);
    let keys_of = |node: &Node| -> Vec<_> {
        node.as_map().into_iter().flatten().map(|(key, entry)| (key.clone(), entry.value.clone())).collect()
    };
    let mut values = IndexMap::from([("config".to_owned(), file.tree.clone())]);
    for item in items(option("include_yaml")) {
        // `key: file` puts the file's values under that key.
        let (key, path) =
            item.as_map().and_then(|map| map.first()).map_or((None, item), |(key, entry)| (Some(key), &entry.value));
        let Some(tree) = name(path).and_then(|path| read_yaml(files, &path, diagnostics)) else { continue };
        values.extend(key.map_or_else(|| keys_of(&tree), |key| vec![(key.clone(), tree.clone())]));
    }
    if let Some(extra) = file.get("extra") {
        values.insert("extra".to_owned(), extra.clone());
        values.extend(keys_of(extra));
    }
    values
}
