//! PyMdown's `auto_title`, which gives each fenced block without a title the name of its language.

use base::text::capitalise;
use rustc_hash::FxHashMap;

use crate::{Item, Mark, Node};

/// Pygments' names for the labels that guides use, where that is not the label with a capital.
const NAMES: &[(&str, &[&str])] = &[
    ("Text Only", &["", "text", "txt", "none", "plain", "plaintext"]),
    ("Text Output", &["output"]),
    ("Bash", &["sh", "shell", "zsh", "ksh"]),
    ("Bash Session", &["console", "shell-session"]),
    ("Python", &["py", "python3", "py3"]),
    ("Python Console Session", &["pycon"]),
    ("C++", &["cpp"]),
    ("CUDA", &["cuda", "cu"]),
    ("Fortran", &["f90"]),
    ("CMake", &["cmake"]),
    ("Makefile", &["make"]),
    ("Docker", &["dockerfile"]),
    ("PowerShell", &["powershell", "ps1"]),
    ("YAML", &["yaml", "yml"]),
    ("JSON", &["json"]),
    ("TOML", &["toml"]),
    ("INI", &["ini", "cfg"]),
    ("XML", &["xml"]),
    ("HTML", &["html"]),
    ("CSS", &["css"]),
    ("SQL", &["sql"]),
    ("JavaScript", &["js", "javascript"]),
    ("Tcsh", &["csh"]),
    ("Batchfile", &["bat", "batch"]),
    ("Markdown", &["md"]),
    ("reStructuredText", &["rst"]),
    ("TeX", &["tex", "latex"]),
];

/// `renamed` holds the site's own word for a name.
pub(super) fn name_languages(items: &mut [Item<'_>], renamed: &FxHashMap<String, String>) {
    for item in items {
        let Node::Code(block) = &mut item.node else { continue };
        if block.marks.has("title") || block.language == "mermaid" {
            continue;
        }
        let label = block.language.to_lowercase();
        let known = NAMES.iter().find(|(_, labels)| labels.contains(&label.as_str()));
        let name = known.map_or_else(|| capitalise(&label), |(name, _)| (*name).to_owned());
        let value = Some(renamed.get(&name).cloned().unwrap_or(name));
        block.marks.0.push(Mark { name: "title".to_owned(), value, span: block.span.clone() });
    }
}
