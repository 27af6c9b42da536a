//! `zensical.toml` in the shape of `mkdocs.yml`, whose settings it shares.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::files::Files;
use base::source::Source;
use base::yaml::{Entry, Kind, Node};
use indexmap::IndexMap;

use crate::config::{ZENSICAL_FILE, toml_tree};

const EXTENSIONS: &str = "markdown_extensions";

/// TOML reads `pymdownx.tabbed` as a table in a table. These are the tables that are only a part of a name.
const NAME_PARTS: [&str; 4] = ["pymdownx", "pymdownx.blocks", "zensical", "zensical.extensions"];

/// The extensions of a site that lists none.
const DEFAULT_EXTENSIONS: &str = "
abbr = {}
admonition = {}
attr_list = {}
def_list = {}
footnotes = {}
md_in_html = {}
toc = {}
[pymdownx]
arithmatex.generic = true
betterem = {}
caret = {}
details = {}
emoji = {}
highlight = {}
inlinehilite = {}
keys = {}
magiclink = {}
mark = {}
smartsymbols = {}
superfences.custom_fences = [{ name = 'mermaid', class = 'mermaid' }]
tabbed = { alternate_style = true, combine_header_slug = true }
tasklist = {}
tilde = {}
";

pub(super) fn read(files: &Files) -> Result<Node, Diagnostic> {
    let whole = toml_tree::parse(&files.read(ZENSICAL_FILE).map_err(|error| error.diagnostic(ZENSICAL_FILE))?)?;
    let project = whole.get("project").unwrap_or(&whole);
    let mut settings = project.as_map().cloned().unwrap_or_default();
    let extensions = match project.get(EXTENSIONS) {
        Some(listed) => listed.clone(),
        None => toml_tree::parse(&Source::new(ZENSICAL_FILE, DEFAULT_EXTENSIONS))?,
    };
    // A list is already as in YAML.
    if extensions.as_map().is_some() {
        let mut named = IndexMap::new();
        add_by_whole_name("", &extensions, &mut named);
        // Zensical always has this one.
        let fences = Node { kind: Kind::Null, ..project.clone() };
        named.entry("pymdownx.superfences".to_owned()).or_insert(Entry { key: project.span.clone(), value: fences });
        let value = Node { kind: Kind::Map(Arc::new(named)), ..extensions };
        settings.insert(EXTENSIONS.to_owned(), Entry { key: value.span.clone(), value });
    }
    Ok(Node { kind: Kind::Map(Arc::new(settings)), ..project.clone() })
}

fn add_by_whole_name(prefix: &str, table: &Node, named: &mut IndexMap<String, Entry>) {
    for (key, entry) in table.as_map().into_iter().flatten() {
        let name = format!("{prefix}{key}");
        if NAME_PARTS.contains(&name.as_str()) {
            add_by_whole_name(&format!("{name}."), &entry.value, named);
        } else {
            named.insert(name, Entry { key: entry.key.clone(), value: with_python_names(&entry.value) });
        }
    }
}

/// TOML has no tags, so `slugify` names its function under `object`, and has a default.
fn with_python_names(options: &Node) -> Node {
    let Some(mut entries) = options.as_map().cloned() else { return options.clone() };
    if let Some(Entry { value: function, .. }) = entries.get_mut("slugify") {
        let name = function.get("object").unwrap_or(function).as_str().unwrap_or("pymdownx.slugs.slugify");
        function.tag = Some(name.into());
    }
    Node { kind: Kind::Map(Arc::new(entries)), ..options.clone() }
}
