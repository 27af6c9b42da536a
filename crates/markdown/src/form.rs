//! A tool for readers, as it stands in a page.

use base::text::escape_markdown;
use serde::Serialize;
use serde_json::Value;

/// A block that the theme's scripts complete. Its template has the name of its directive.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Form {
    /// Its directive's name.
    #[serde(skip)]
    pub template: &'static str,
    /// What it is, for those who search for it or read the page's Markdown.
    #[serde(skip)]
    pub about: String,
    /// The name of its cluster.
    pub cluster: String,
    /// The cluster's name as readers see it.
    pub title: String,
    /// The URL of the cluster's facts, if it needs them.
    pub facts: Option<String>,
    /// Whether those facts hold a submit filter, which needs the module that has Lua.
    #[serde(skip)]
    pub runs_filter: bool,
    /// What else its template shows.
    pub view: Value,
}

impl Form {
    /// What stands for it in plain Markdown.
    pub fn to_markdown(&self) -> String {
        format!("*{}: this needs the published page, in a browser.*", escape_markdown(&self.about))
    }
}
