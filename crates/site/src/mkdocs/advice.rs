//! What to do about each thing that does not carry over.

pub(super) const HOOKS: &str = "no Python is run: have a script write these pages before `gresbook build`";
pub(super) const BLOG: &str = "a post shows its date, authors' names and categories: write its `links` into its text";
pub(super) const OUTSIDE: &str = "no file above the book's folder is read: copy these snippets into it";
pub(super) const TEMPLATES: &str =
    "set `announcement`, `footer` or `head` under `[theme]` in `book.toml`, or replace a template of the theme";
pub(super) const OTHER_HOSTS: &str = "copy it into the site, or add its tag to `head` under `[theme]` in `book.toml`";
pub(super) const DIAGRAMS: &str =
    "readers see these blocks as source: export each as an image, or redraw it in Mermaid";

const ANALYTICS: &str =
    "no visit is counted until you add your provider's tag to `head` under `[theme]` in `book.toml`";
const VERSIONS: &str = "build each version into its own folder, and link to them from `footer` under `[theme]`";
const AS_TYPED: &str = "its markup is shown as it is typed";
const BY_NAME: &str = "links that name only a file lead nowhere: give each its path";
const NOTHING_LOST: &str = "no content is lost without it";

/// Settings, by their paths, that add something to every page.
pub(super) const SETTINGS: [(&str, &str); 7] = [
    ("extra.analytics", ANALYTICS),
    ("google_analytics", ANALYTICS),
    ("theme.analytics", ANALYTICS),
    ("extra.analytics.feedback", "link to your form from `footer` under `[theme]` in `book.toml`"),
    ("extra.consent", "gresbook sets no cookie; if a tag that you add does, add your consent script beside it"),
    ("extra.alternate", "link to the other languages from `announcement` or `footer` under `[theme]` in `book.toml`"),
    ("extra.version", VERSIONS),
];

/// The options that change what readers get, of the plug-ins and extensions that otherwise carry over.
pub(super) const OPTIONS: &[(&str, &str, &str)] = &[
    ("abbr", "glossary", "define these abbreviations in a file that the snippets' `auto_append` names"),
    ("include-markdown", "opening_tag", "only `{% include-markdown … %}` is read: write the tags so"),
    ("include-markdown", "directives", "only `include` and `include-markdown` are read: use those names"),
    ("markdownextradata", "data", "put these values under `extra`"),
    ("pymdownx.blocks.admonition", "types", "write `/// admonition`, with the option `type`"),
    ("pymdownx.blocks.caption", "types", "only `caption`, `figure-caption` and `table-caption` are read, in English"),
    ("pymdownx.blocks.details", "types", "write `/// details`, with the option `type`"),
    ("pymdownx.critic", "mode", "every change is shown as one: accept or reject each in the pages"),
    ("pymdownx.inlinehilite", "custom_inline", "readers see these as inline code"),
    ("pymdownx.keys", "key_map", "a key shows its name: write `++\"Label\"++` for another label"),
    ("pymdownx.magiclink", "repo_url_shorthand", "`#1` and `@name` stay text: write them as links"),
    ("pymdownx.magiclink", "social_url_shorthand", "`@name` stays text: write it as a link"),
    ("pymdownx.snippets", "encoding", "every file is read as UTF-8: save them so"),
    ("toc", "baselevel", "headings keep the levels that they are written with"),
];

/// The values with which one of those changes nothing.
pub(super) const DEFAULTS: [(&str, &str); 5] =
    [("baselevel", "1"), ("encoding", "utf-8"), ("encoding", "utf8"), ("mode", "view"), ("opening_tag", "{%")];

pub(super) fn for_extension(name: &str) -> &'static str {
    match name.trim_start_matches("pymdownx.") {
        "b64" | "legacy_em" | "pathconverter" | "striphtml" => NOTHING_LOST,
        "smarty" => "quotes and dashes stay as they are typed, which keeps `--options` whole",
        "escapeall" => "a backslash escapes only punctuation, and with `nbsp` a space",
        "blocks.definition" => "readers get a paragraph and a list: write a term, then a line `: definition`",
        "blocks.html" => "readers get the content without its element: write `<div markdown>`",
        "callouts" | "quotes" => "only `> [!NOTE]` and GitHub's other four become notes: write the rest as `!!! note`",
        "markdown_captions" | "caption" => "an image's description is not shown: put `/// caption` below it",
        "plantuml_markdown" | "markdown_inline_graphviz" | "markdown_blockdiag" => DIAGRAMS,
        _ => AS_TYPED,
    }
}

pub(super) fn for_plugin(name: &str) -> &'static str {
    match name {
        "glightbox" | "htmlproofer" | "minify" | "offline" | "open-in-new-tab" | "optimize" | "privacy" | "social"
        | "typeset" | "info" | "link-marker" => NOTHING_LOST,
        "autolinks" | "ezlinks" | "roamlinks" => BY_NAME,
        "exclude-search" => "every page is searched, unless its front matter has `search: false`",
        "git-authors" | "git-committers" => "a page shows the date of its last change, and no names",
        "img2fig" => "an image's description is not shown: put `/// caption` below it",
        "meta" => "a `.meta.yml` counts only for drafts, passwords and a blog's posts: put other keys in each page",
        "mike" => VERSIONS,
        "multirepo" | "projects" => "the other sites' pages are missing: build each with gresbook, into its own folder",
        "pdf-export" | "print-site" | "to-pdf" | "with-pdf" => "no PDF is made; readers can print each page",
        "llmstxt" => "gresbook writes an `llms.txt` of its own",
        "tags" => "`<!-- material/tags -->` lists the pages, but no page shows its own tags",
        "rss" => "only news has a feed: list a folder of dated pages with `news_list()`",
        "mkdocs-jupyter" | "mknotebooks" => {
            "readers get each notebook as a download: convert it with `jupyter nbconvert --to markdown`"
        }
        "gen-files" | "mkdocstrings" | "mkdocs-simple-hooks" => HOOKS,
        "plantuml" | "build_plantuml" | "kroki" | "drawio" | "drawio-exporter" | "d2" | "graphviz" => DIAGRAMS,
        "mkdocs-video" | "mkdocs-audio" => "readers get a link; for a player, write a `<video>` or `<audio>` element",
        "i18n" => "each translation is published as a page of its own, at its file's address",
        _ => "look at the pages that use it, since what it adds is missing",
    }
}
