//! One notice of everything in `mkdocs.yml` that gresbook does not carry over.

use base::diagnostic::Diagnostic;
use base::rules::config::IGNORED;
use base::yaml::Name;

use super::advice;
use super::file::{File, Parts, items, name};
use crate::news::News;

/// Plug-ins whose work gresbook does.
const PLUGINS: &[&str] = &[
    "autorefs",
    "awesome-nav",
    "awesome-pages",
    "blog",
    "blogging",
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
    "markdown_include.include",
    "md_in_html",
    "mdx_math",
    "mdx_truly_sane_lists",
    "meta",
    "sane_lists",
    "saneheaders",
    "smartsymbols",
    "snippets",
    "superfences",
    "tabbed",
    "tables",
    "tasklist",
    "tilde",
    "toc",
];

/// `left_out` holds the styles and scripts that are not in the site. Each place is shown with what to do about it.
pub(super) fn notice(file: &File, news: &News, left_out: Vec<Name>) -> Option<Diagnostic> {
    let unknown = |parts: &Parts, known: &[&str]| -> Vec<Name> {
        let names = parts.0.iter().map(|(name, _)| name);
        names.filter(|name| !known.contains(&name.text.trim_start_matches("pymdownx."))).cloned().collect()
    };
    let advised = |names: Vec<Name>, advice: &'static str| Vec::from_iter(names.into_iter().map(|name| (name, advice)));
    let has_news = !news.blogs.is_empty() || !news.on_call.is_empty();
    let plugins = unknown(&file.plugins, PLUGINS).into_iter().filter(|name| name.text != "rss" || !has_news);
    let overrides = ["theme.custom_dir", "extra_templates"].into_iter().flat_map(|key| file.list(key));
    let overrides = overrides.chain(file.plugins.option("blogging", "template"));
    let setting = |(path, advice): (&str, &'static str)| {
        let (owner, key) =
            path.rsplit_once('.').map_or((Some(&file.tree), path), |(owner, key)| (file.get(owner), key));
        let entry = owner?.as_map()?.get(key).filter(|entry| !entry.value.is_null())?;
        Some((Name { text: path.to_owned(), span: entry.key.clone() }, advice))
    };
    let fences = items(file.extensions.option("pymdownx.superfences", "custom_fences")).iter();
    let fences = fences.filter_map(|fence| name(fence.get("name")?)).filter(|name| name.text != "mermaid");
    let groups = [
        (
            "plug-ins",
            plugins.map(|name| (advice::for_plugin(&name.text), name)).map(|(advice, name)| (name, advice)).collect(),
        ),
        ("hooks", advised(file.list("hooks").iter().filter_map(name).collect(), advice::HOOKS)),
        (
            "macros' modules",
            advised(items(file.plugins.option("macros", "modules")).iter().filter_map(name).collect(), advice::HOOKS),
        ),
        ("Markdown extensions", advised(unknown(&file.extensions, EXTENSIONS), advice::EXTENSIONS)),
        ("custom fences", advised(fences.collect(), advice::DIAGRAMS)),
        ("settings", advice::SETTINGS.into_iter().filter_map(setting).collect()),
        ("the theme's templates in", advised(overrides.filter_map(name).collect(), advice::TEMPLATES)),
        ("styles and scripts that are not files of the site", advised(left_out, advice::OTHER_HOSTS)),
    ];
    let lists = groups.iter().filter(|(_, names)| !names.is_empty()).map(|(kind, names)| {
        let names: Vec<String> = names.iter().map(|(name, _)| format!("`{}`", name.text)).collect();
        format!("{kind} {}", names.join(", "))
    });
    let message = format!("gresbook ignores {}", lists.collect::<Vec<_>>().join("; "));
    let mut all = Vec::from_iter(groups.iter().flat_map(|(_, names)| names));
    all.sort_by_key(|(name, _)| name.span.range().start);
    let ((first, advice), others) = all.split_first()?;
    let help = format!(
        "for `{}`, {advice}. To end this notice, set `\"config/ignored\" = \"off\"` under `[rules]` in `book.toml`",
        first.text
    );
    let notice = Diagnostic::new(&IGNORED, first.span.clone(), message).help(help);
    Some(others.iter().fold(notice, |notice, (name, advice)| notice.related(name.span.clone(), *advice)))
}
