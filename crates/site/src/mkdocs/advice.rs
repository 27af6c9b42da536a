//! What to do about each thing that does not carry over.

pub(super) const HOOKS: &str = "no Python is run: have a script write these pages before `gresbook build`";
pub(super) const EXTENSIONS: &str = "its markup is shown as it is typed";
pub(super) const TEMPLATES: &str =
    "set `announcement`, `footer` or `head` under `[theme]` in `book.toml`, or replace a template of the theme";
pub(super) const OTHER_HOSTS: &str = "copy it into the site, or add its tag to `head` under `[theme]` in `book.toml`";
pub(super) const DIAGRAMS: &str =
    "readers see these blocks as source: export each as an image, or redraw it in Mermaid";

const ANALYTICS: &str =
    "no visit is counted until you add your provider's tag to `head` under `[theme]` in `book.toml`";
const NOTHING_LOST: &str = "no content is lost without it";

/// Settings, by their paths, that add something to every page.
pub(super) const SETTINGS: [(&str, &str); 7] = [
    ("extra.analytics", ANALYTICS),
    ("google_analytics", ANALYTICS),
    ("theme.analytics", ANALYTICS),
    ("extra.analytics.feedback", "link to your form from `footer` under `[theme]` in `book.toml`"),
    ("extra.consent", "gresbook sets no cookie; if a tag that you add does, add your consent script beside it"),
    ("extra.alternate", "link to the other languages from `announcement` or `footer` under `[theme]` in `book.toml`"),
    ("extra.version", "build each version into its own folder, and link to them from `footer` under `[theme]`"),
];

pub(super) fn for_plugin(name: &str) -> &'static str {
    match name {
        "glightbox" | "htmlproofer" | "minify" | "offline" | "open-in-new-tab" | "optimize" | "privacy" | "social"
        | "typeset" => NOTHING_LOST,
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
