//! Files that a site's own code writes as it builds. That code is only searched for their names.

use base::files::{Exclusions, Files, Generated, Scripts};
use base::yaml::Node;

use super::file::{File, items};

/// Plug-ins that add to a site or find its pages by name, and the files that they may account for.
const PLUGINS: [(&str, &str); 8] = [
    ("autolinks", "*"),
    ("ezlinks", "*"),
    ("roamlinks", "*"),
    ("i18n", "*"),
    ("multirepo", "*"),
    ("mkdocs-simple-hooks", "*"),
    ("rss", "*.xml"),
    ("with-pdf", "*.pdf"),
];

/// The text of the macros plug-in's module, which is a file or a package.
pub(super) fn macro_code(file: &File, files: &Files) -> String {
    if !file.plugins.has("macros") {
        return String::new();
    }
    let module = file.plugins.option("macros", "module_name").and_then(Node::as_str).unwrap_or("main");
    let paths = files.list(module).paths.into_iter().chain([format!("{module}/__init__.py"), format!("{module}.py")]);
    let sources = paths.filter(|path| path.ends_with(".py")).filter_map(|path| files.read(&path).ok());
    sources.map(|source| format!("{}\n", source.text())).collect()
}

pub(super) fn files(file: &File, files: &Files, docs: &str) -> Generated {
    let read = |path: &str| files.read(path).map(|source| source.text().to_owned()).unwrap_or_default();
    let scripts = file.list("hooks").iter().chain(items(file.plugins.option("gen-files", "scripts")));
    let mut code: String = scripts.filter_map(Node::as_str).map(|path| format!("\"{path}\"\n{}", read(path))).collect();
    code += &macro_code(file, files);

    // What is left out of version control, and is linked to all the same, is made by some earlier step.
    let mut patterns = read(".gitignore");
    for (_, pattern) in PLUGINS.iter().filter(|(plugin, _)| file.plugins.has(plugin)) {
        patterns.extend(["\n", pattern]);
    }
    Generated {
        code,
        scripts: Scripts::around(files.root(), docs),
        patterns: Exclusions::new(patterns.lines()).unwrap_or_default(),
    }
}
