//! One notice of everything in `mkdocs.yml` that gresbook does not carry over.

use base::diagnostic::Diagnostic;
use base::rules::config::IGNORED;
use base::yaml::Name;

use super::file::{File, Parts, name};

/// Plug-ins whose work gresbook does.
const PLUGINS: &[&str] = &[
    "autorefs",
    "awesome-nav",
    "awesome-pages",
    "exclude",
    "git-revision-date",
    "git-revision-date-localized",
    "include-markdown",
    "literate-nav",
    "macros",
    "markdownextradata",
    "redirects",
    "search",
    "section-index",
    "table-reader",
];

/// Extensions whose Markdown gresbook reads, without `pymdownx.`, and those that change nothing an author writes.
const EXTENSIONS: &[&str] = &[
    "abbr",
    "admonition",
    "arithmatex",
    "attr_list",
    "betterem",
    "blocks.admonition",
    "blocks.caption",
    "blocks.details",
    "blocks.tab",
    "caret",
    "codehilite",
    "def_list",
    "details",
    "emoji",
    "extra",
    "fenced_code",
    "footnotes",
    "highlight",
    "inlinehilite",
    "keys",
    "magiclink",
    "mark",
    "md_in_html",
    "mdx_math",
    "mdx_truly_sane_lists",
    "meta",
    "sane_lists",
    "smartsymbols",
    "snippets",
    "superfences",
    "tabbed",
    "tables",
    "tasklist",
    "tilde",
    "toc",
];

/// `left_out` holds the styles and scripts that are not in the site.
pub(super) fn notice(file: &File, left_out: Vec<Name>) -> Option<Diagnostic> {
    let unknown = |parts: &Parts, known: &[&str]| -> Vec<Name> {
        let names = parts.0.iter().map(|(name, _)| name);
        names.filter(|name| !known.contains(&name.text.trim_start_matches("pymdownx."))).cloned().collect()
    };
    let overrides = ["theme.custom_dir", "extra_templates"].into_iter().flat_map(|key| file.list(key));
    let groups = [
        ("plug-ins", unknown(&file.plugins, PLUGINS)),
        ("hooks", file.list("hooks").iter().filter_map(name).collect()),
        ("Markdown extensions", unknown(&file.extensions, EXTENSIONS)),
        ("the theme's templates in", overrides.filter_map(name).collect()),
        ("styles and scripts that are not files of the site", left_out),
    ];
    let first = groups.iter().flat_map(|(_, names)| names).min_by_key(|name| name.span.range().start)?;
    let lists = groups.iter().filter(|(_, names)| !names.is_empty()).map(|(kind, names)| {
        let names: Vec<String> = names.iter().map(|name| format!("`{}`", name.text)).collect();
        format!("{kind} {}", names.join(", "))
    });
    let message = format!("gresbook ignores {}", lists.collect::<Vec<_>>().join("; "));
    let help = "\"Moving from MkDocs\" in the manual says what takes their place, and how to end this notice";
    Some(Diagnostic::new(&IGNORED, first.span.clone(), message).help(help))
}
