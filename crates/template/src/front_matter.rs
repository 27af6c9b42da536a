//! The YAML between `---` lines at the top of a page.

use std::sync::Arc;

use base::diagnostic::{Diagnostic, Severity};
use base::mapped::lines;
use base::rules::markup::{DRAFT, FRONT_MATTER};
use base::source::{Source, Span};
use base::{suggest, yaml};
use indexmap::IndexMap;

use crate::loose_header::loose_header;

/// What a page says about itself. Keys that gresbook does not read are allowed.
#[derive(Debug, Default)]
pub struct FrontMatter {
    /// The page's title, where its first heading will not do.
    pub title: Option<String>,
    /// A sentence for search engines.
    pub description: Option<String>,
    /// The cluster that the page is about, and where it is named.
    pub cluster: Option<(String, Span)>,
    /// All of it, for templates.
    pub tree: Option<yaml::Node>,
    /// Whether it is not YAML as a whole, so that `tree` holds only the lines that are.
    pub is_broken: bool,
}

impl FrontMatter {
    /// Splits a page into its front matter and the rest. `is_foreign` says that it was written for another generator.
    pub fn split(page: &Arc<Source>, is_foreign: bool, diagnostics: &mut Vec<Diagnostic>) -> (Self, Span) {
        let split = if is_foreign { Self::split_foreign } else { Self::split_fenced };
        let (front_matter, body) = split(page, diagnostics);
        diagnostics.extend(front_matter.draft_fault());
        (front_matter, body)
    }

    /// Whether the two have the same text.
    pub fn is_written_as(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|matter| matter.tree.as_ref().map(|tree| (&tree.span, tree.to_value())));
        self.is_broken == other.is_broken && own == others
    }

    /// A page without its front matter.
    pub(crate) fn body(page: &Arc<Source>) -> Span {
        Self::split_fenced(page, &mut Vec::new()).1
    }

    fn split_fenced(page: &Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> (Self, Span) {
        let text = page.text();
        let whole = || (Self::default(), page.span(0..text.len()));
        let mut lines = lines(text);
        if lines.next().is_none_or(|(_, line)| line.trim_end() != "---") {
            return whole();
        }
        let start = text.find('\n').map_or(text.len(), |at| at + 1);
        let close = lines.find(|(_, line)| matches!(line.trim_end(), "---" | "..."));
        let yaml = start..close.map_or(text.len(), |(at, _)| at);
        let has_keys = starts_with_key(&text[yaml.clone()]);
        let Some((at, line)) = close.filter(|_| has_keys || text[yaml.clone()].trim().is_empty()) else {
            if has_keys && !text[start..].starts_with('\n') {
                let problem = Diagnostic::new(&FRONT_MATTER, page.span(0..3), "the front matter is never closed");
                diagnostics.push(problem.help("end it with a line `---`"));
                let paragraph = start..text.find("\n\n").unwrap_or(text.len());
                return (
                    Self { tree: sound_lines(&page.span(paragraph)), is_broken: true, ..Self::default() },
                    whole().1,
                );
            }
            return whole();
        };
        (Self::read(&page.span(yaml), diagnostics), page.span(at + line.len() + 1..text.len()))
    }

    /// In a page of another generator, the keys are that site's own and only broken YAML is an error.
    fn split_foreign(page: &Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> (Self, Span) {
        let text = page.text();
        let mut problems = Vec::new();
        let (front_matter, body) = Self::split_fenced(page, &mut problems);
        if !front_matter.is_broken {
            problems.iter_mut().for_each(|problem| problem.severity = Severity::Warning);
        }
        if let Some(header) = loose_header(text).filter(|_| body.range().start == 0) {
            let front_matter = Self::read(&page.span(header.keys), &mut Vec::new());
            return (front_matter, page.span(header.end..text.len()));
        }
        diagnostics.append(&mut problems);
        (front_matter, body)
    }

    /// `search: false`, or Material for MkDocs' `search: {exclude: true}`.
    pub fn hides_from_search(&self) -> bool {
        let Some(search) = self.tree.as_ref().and_then(|tree| tree.get("search")) else { return false };
        search.as_bool() == Some(false) || search.get("exclude").and_then(yaml::Node::as_bool) == Some(true)
    }

    /// Whether `hide` lists this part of the layout.
    pub fn hides(&self, part: &str) -> bool {
        let hidden = self.tree.as_ref().and_then(|tree| tree.get("hide"));
        hidden.is_some_and(|hidden| hidden.items().iter().any(|item| item.as_str() == Some(part)))
    }

    /// Whether it has a `draft` that is not plainly false.
    pub fn is_draft(&self) -> bool {
        self.draft().is_some_and(|draft| draft.as_bool() != Some(false))
    }

    /// Whether it gives MkDocs' encryptcontent plug-in a password, or takes its folder's away.
    pub fn has_password(&self) -> Option<bool> {
        let mut given =
            ["password", "use_secret", "level"].into_iter().filter_map(|key| self.tree.as_ref()?.get(key)).peekable();
        given.peek().is_some().then(|| given.any(|value| value.as_str() != Some("")))
    }

    fn draft(&self) -> Option<&yaml::Node> {
        let mut entries = self.tree.as_ref()?.as_map()?.iter();
        entries.find(|(key, _)| key.eq_ignore_ascii_case("draft")).map(|(_, entry)| &entry.value)
    }

    fn draft_fault(&self) -> Option<Diagnostic> {
        let draft = self.draft().filter(|draft| draft.as_bool().is_none())?;
        let message = "`draft` is neither true nor false, so the page is taken for a draft";
        Some(Diagnostic::new(&DRAFT, draft.span.clone(), message).help("write `draft: false` to publish it"))
    }

    fn read(span: &Span, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut problems = Vec::new();
        let tree = yaml::parse_all(span, &mut problems);
        let (is_broken, tree) = (tree.is_none(), tree.or_else(|| sound_lines(span)));
        let mut text = |key| {
            let node = tree.as_ref()?.get(key)?;
            Some((yaml::field::<String>(node, &mut problems)?, node.span.clone()))
        };
        let (title, description, cluster) = (text("title"), text("description"), text("cluster"));
        // Other keys are the author's own, but a slip here would describe the wrong cluster in silence.
        for (key, entry) in tree.iter().filter_map(yaml::Node::as_map).flatten() {
            if entry.value.as_str().is_some() && suggest::closest(key, ["cluster"]).is_some() {
                let mut problem = yaml::unknown_key(key, entry, &["cluster"]);
                problem.severity = Severity::Warning;
                problems.push(problem);
            }
        }
        problems.iter_mut().for_each(|problem| problem.rule = &FRONT_MATTER);
        diagnostics.append(&mut problems);
        Self {
            title: title.map(|(text, _)| text),
            description: description.map(|(text, _)| text),
            cluster,
            tree,
            is_broken,
        }
    }
}

/// The keys of broken YAML whose own lines can be read, so that a draft stays one when the fault is excused.
fn sound_lines(span: &Span) -> Option<yaml::Node> {
    let unindented = lines(span.text()).filter(|(_, line)| !line.starts_with(char::is_whitespace));
    let trees = unindented.filter_map(|(at, line)| yaml::parse_all(&span.slice(at..at + line.len()), &mut Vec::new()));
    let entries: IndexMap<_, _> = trees.filter_map(|tree| tree.as_map().cloned()).flatten().collect();
    (!entries.is_empty()).then(|| yaml::Node {
        span: span.clone(),
        tag: None,
        kind: yaml::Kind::Map(Arc::new(entries)),
    })
}

/// Tells front matter from a page that starts with a rule.
fn starts_with_key(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    first.and_then(|line| line.split_once(':')).is_some_and(|(key, value)| {
        let key = key.trim_end().trim_matches(['"', '\'']);
        let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        is_key && !value.starts_with("//")
    })
}
