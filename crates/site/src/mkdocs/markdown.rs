//! The Markdown extensions that change how pages are read, and where includes come from.

use base::diagnostic::Diagnostic;
use base::files::{self, Files};
use base::mapped::Mapped;
use base::yaml::Node;
use markdown::{Contents, Dialect, Flavour, PythonSettings, SlugStyle, Slugs, TabIds};
use template::{IncludeRules, PluginOptions};

use super::extras;
use super::file::{File, is_true, items, name};
use crate::conventions::Conventions;

/// The extensions that read `{!path!}`.
const INCLUDES: [&str; 2] = ["markdown_include.include", "mdx_include"];
const PLUGIN: &str = "include-markdown";
pub(super) const SNIPPETS: &str = "pymdownx.snippets";

pub(super) fn dialect(file: &File, files: &Files) -> Dialect {
    let extensions = &file.extensions;
    let tabs = |key| extensions.option("pymdownx.tabbed", key);
    let slugs = |extension| Slugs {
        style: extensions.option(extension, "slugify").map_or(SlugStyle::Ascii, slug_style),
        separator: extensions
            .option(extension, "separator")
            .and_then(|node| node.as_str()?.parse().ok())
            .unwrap_or('-'),
    };
    Dialect {
        flavour: Flavour::PythonMarkdown,
        python: PythonSettings {
            list_indent: list_indent(file).unwrap_or(PythonSettings::default().list_indent),
            headings_need_space: extensions.has("pymdownx.saneheaders"),
            escapes_spaces: is_true(extensions.option("pymdownx.escapeall", "nbsp")),
            has_indented_code: !is_true(extensions.option("pymdownx.superfences", "disable_indented_code_blocks")),
            labels_indented_code: extensions.has("codehilite"),
            has_critic: extensions.has("pymdownx.critic"),
            contents: contents(file),
        },
        maths: ["pymdownx.arithmatex", "mdx_math"].iter().any(|name| extensions.has(name)),
        references: ["autorefs", "mkdocstrings"].iter().any(|name| file.plugins.has(name)),
        extras: extras::read(file, files),
        slugs: slugs("toc"),
        tab_ids: tabs("slugify").map_or(TabIds::Numbered, |_| TabIds::Titled {
            slugs: slugs("pymdownx.tabbed"),
            under_heading: is_true(tabs("combine_header_slug")),
        }),
    }
}

/// `toc_depth` is the deepest level, or two levels with a hyphen between.
fn contents(file: &File) -> Contents {
    let option = |key| file.extensions.option("toc", key).and_then(Node::as_str);
    let (top, bottom) = option("toc_depth").map_or(("", ""), |depth| depth.split_once('-').unwrap_or(("", depth)));
    Contents {
        marker: option("marker").map_or(PythonSettings::default().contents.marker, str::to_owned),
        title: option("title").map(str::to_owned),
        levels: top.parse().unwrap_or(1)..=bottom.parse().unwrap_or(6),
    }
}

fn list_indent(file: &File) -> Option<usize> {
    const EXTENSION: &str = "mdx_truly_sane_lists";
    let given = file.extensions.option(EXTENSION, "nested_indent").and_then(|node| node.as_str()?.parse().ok());
    file.extensions.has(EXTENSION).then(|| given.filter(|columns| (2..=4).contains(columns)).unwrap_or(2))
}

/// Known by the name in its `!!python/…` tag.
pub(super) fn slug_style(function: &Node) -> SlugStyle {
    let name = function.tag.as_deref().unwrap_or_default();
    let has_case = function.get("kwds").and_then(|arguments| arguments.get("case")).and_then(Node::as_str);
    match name.rsplit('.').next().unwrap_or_default() {
        "slugify_unicode" => SlugStyle::Unicode,
        _ if !name.contains("pymdownx") => SlugStyle::Ascii,
        "slugify" => SlugStyle::Literal { lower: has_case.is_some_and(|case| case != "none") },
        other => SlugStyle::Literal { lower: !other.contains("cased") },
    }
}

/// Sets the rules for includes, and reads the snippets that end every page.
pub(super) fn includes(file: &File, files: &Files, conventions: &mut Conventions, diagnostics: &mut Vec<Diagnostic>) {
    let docs = &conventions.layout.folder;
    let option = |key| file.extensions.option(SNIPPETS, key);
    let bases = items(option("base_path"));
    let folder = |path: &str| files::join("", &path.replace("$config_dir", ".").replace("$docs_dir", docs));
    let macro_folder = file.plugins.option("macros", "include_dir").and_then(Node::as_str).and_then(folder);
    let data_path = file.plugins.option("table-reader", "data_path").and_then(Node::as_str).unwrap_or(".");
    let tables = [folder(data_path), files::join(docs, data_path)];
    let mut snippet_folders = Vec::from_iter(bases.iter().filter_map(Node::as_str).filter_map(folder));
    snippet_folders.extend((snippet_folders.is_empty() && file.extensions.has(SNIPPETS)).then(String::new));
    let of_plugin = |key| file.plugins.option(PLUGIN, key).and_then(Node::as_str);
    conventions.includes = IncludeRules {
        snippet_folders,
        clamps_lines: true,
        beside_page: bases.iter().any(|base| base.tag.is_some() && base.as_str() == Some("")),
        dedents: is_true(option("dedent_subsections")),
        tag_folder: if conventions.templates.macros.is_some() {
            macro_folder.unwrap_or(docs.clone())
        } else {
            String::new()
        },
        plugin_folder: file.plugins.has(PLUGIN).then(|| docs.clone()),
        plugin_defaults: PluginOptions {
            start: of_plugin("start").map(str::to_owned),
            end: of_plugin("end").map(str::to_owned),
            dedents: is_true(file.plugins.option(PLUGIN, "dedent")),
            heading_offset: of_plugin("heading_offset").and_then(|offset| offset.parse().ok()).unwrap_or(0),
            is_markdown: false,
        },
        extension_folder: INCLUDES.into_iter().find(|name| file.extensions.has(name)).map(|name| {
            file.extensions.option(name, "base_path").and_then(Node::as_str).and_then(folder).unwrap_or_default()
        }),
        table_folders: if file.plugins.has("table-reader") {
            tables.into_iter().flatten().collect()
        } else {
            Vec::new()
        },
        myst: conventions.includes.myst,
    };

    let mut appendix = Mapped::empty(file.tree.span.clone());
    for path in items(option("auto_append")).iter().filter_map(name) {
        let Some(text) = conventions.includes_in(files, &mut Vec::new(), diagnostics).snippet(&path) else {
            continue;
        };
        appendix.push_generated("\n\n", &path.span);
        appendix.push(&text);
    }
    conventions.abbreviations = markdown::adapt(&mut appendix, &mut [], &conventions.dialect, diagnostics);
    conventions.appendix = (!appendix.text().trim().is_empty()).then_some(appendix);
}
