//! One notice of everything in `mkdocs.yml` that gresbook does not carry over.

use base::diagnostic::Diagnostic;
use base::files;
use base::rules::config::IGNORED;
use base::yaml::{Name, Node};

use super::advice;
use super::file::{File, Parts, items, name};
use super::markdown::SNIPPETS;
use crate::news::News;

/// Plug-ins whose work gresbook does.
const PLUGINS: &[&str] = &[
    "autorefs",
    "awesome-nav",
    "awesome-pages",
    "blog",
    "blogging",
    "exclude",
    "gh-admonitions",
    "git-revision-date",
    "git-revision-date-localized",
    "include-markdown",
    "literate-nav",
    "macros",
    "markdownextradata",
    "mermaid2",
    "monorepo",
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
    "critic",
    "def_list",
    "details",
    "emoji",
    "extra",
    "fenced_code",
    "footnotes",
    "github-callouts",
    "highlight",
    "inlinehilite",
    "keys",
    "magiclink",
    "mark",
    "markdown_include.include",
    "md_in_html",
    "mdx_breakless_lists",
    "mdx_include",
    "mdx_math",
    "mdx_truly_sane_lists",
    "meta",
    "nl2br",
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
    let option = |(part, key, advice): (&str, &str, &'static str)| {
        let value = file.plugins.option(part, key).or(file.extensions.option(part, key))?;
        let is_off = value.as_bool() == Some(false) || value.as_list().is_some_and(<[Node]>::is_empty);
        let is_default = advice::DEFAULTS.contains(&(key, value.as_str().unwrap_or_default()));
        (!is_off && !is_default).then(|| (Name { text: format!("{part}.{key}"), span: value.span.clone() }, advice))
    };
    let blogs = file.plugins.0.iter().filter(|(name, _)| name.text == "blog").take(1);
    let bases = items(file.extensions.option(SNIPPETS, "base_path")).iter().filter_map(name);
    let outside = bases.filter(|base| files::join("", &base.text).is_none());
    let with = |advice_for: fn(&str) -> &'static str| move |name: Name| (name.clone(), advice_for(&name.text));
    let groups = [
        ("plug-ins", plugins.map(with(advice::for_plugin)).collect()),
        (
            "the avatars, reading times and related links of",
            advised(blogs.map(|(name, _)| name.clone()).collect(), advice::BLOG),
        ),
        ("hooks", advised(file.list("hooks").iter().filter_map(name).collect(), advice::HOOKS)),
        (
            "macros' modules",
            advised(items(file.plugins.option("macros", "modules")).iter().filter_map(name).collect(), advice::HOOKS),
        ),
        (
            "Markdown extensions",
            unknown(&file.extensions, EXTENSIONS).into_iter().map(with(advice::for_extension)).collect(),
        ),
        ("options", advice::OPTIONS.iter().copied().filter_map(option).collect()),
        ("snippets outside the book, in", advised(outside.collect(), advice::OUTSIDE)),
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
