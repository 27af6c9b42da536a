//! What may stand at an address of the site.

use super::Target;

/// One file of the site. Its content is made only when it is asked for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Output {
    /// A page or a file of the content folder.
    Content(Target),
    /// One of the theme's assets.
    Theme,
    /// The Markdown of the page with this index.
    Markdown(usize),
    /// The top of a site that has no home page, which sends readers on to the page with this index.
    Home(usize),
    /// One of `[redirects]`.
    Redirect,
    /// `404.html`
    NotFound,
    /// `sitemap.xml`
    Sitemap,
    /// `llms.txt`
    LlmsTxt,
    /// The feed with this index.
    Feed(usize),
    /// A file of the search index.
    Search,
    /// What forms know of the cluster with this index.
    Facts(usize),
}
