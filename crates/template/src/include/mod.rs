//! Includes: `--8<-- "path"`, also in code, and Tera's `{% include "path" %}` in prose.

mod other_tools;
mod parts;
mod paths;
mod plugin;
mod sites;
mod snippets;
pub(crate) mod table;

use base::diagnostic::Diagnostic;
use base::files::{Files, Generated, MAX_TEXT_BYTES};
use base::mapped::{Mapped, line_around, lines};
use base::rules::link::{INCLUDE_CYCLE, MISSING_INCLUDE};
use base::rules::template::MACRO;
use base::source::Span;
use base::text::FAILED_TEXT;
use base::yaml::Name;
use markdown::{continuation, line_prefix};
use rustc_hash::FxHashMap;

use self::parts::Included;
pub use self::plugin::PluginOptions;
use self::sites::{Form, Pass, Site};

const MAX_DEPTH: usize = 32;
const MAX_INCLUDES: usize = 10_000;

/// Which includes a book has, and the folders at which their paths start.
#[derive(Debug, Default)]
pub struct IncludeRules {
    /// For `--8<--`, tried in turn. With none, it is plain text.
    pub snippet_folders: Vec<String>,
    /// Whether `--8<--` looks beside its own file first.
    pub beside_page: bool,
    /// Whether a part of a file sheds the indentation that its lines share.
    pub dedents: bool,
    /// Whether a range of lines may run past the file's, as in MkDocs.
    pub clamps_lines: bool,
    /// For `{% include %}` in a template.
    pub tag_folder: String,
    /// For `{% include-markdown %}`, if the book has it.
    pub plugin_folder: Option<String>,
    /// What holds for each such tag that does not say otherwise.
    pub plugin_defaults: PluginOptions,
    /// For `{!path!}`, if the book has it.
    pub extension_folder: Option<String>,
    /// For `read_csv`, tried in turn before the page's own. With none, it is plain text.
    pub table_folders: Vec<String>,
    /// Whether MyST's includes count.
    pub myst: bool,
}

/// Splices the includes of one page.
pub struct Includes<'a> {
    pub(crate) files: &'a Files,
    pub(crate) rules: &'a IncludeRules,
    generated: &'a Generated,
    /// Every file asked for, found or not.
    pub(crate) reads: &'a mut Vec<String>,
    pub(crate) diagnostics: &'a mut Vec<Diagnostic>,
    /// The includes in progress, outermost first, each as `path` or `path:part`.
    chain: Vec<String>,
    /// The files that have been read, by path.
    opened: FxHashMap<String, Included>,
    count: usize,
    bytes: u64,
}

impl IncludeRules {
    /// gresbook's own: every path starts at the book's root.
    pub fn from_root() -> Self {
        Self { snippet_folders: vec![String::new()], ..Self::default() }
    }
}

impl<'a> Includes<'a> {
    /// Files that are asked for are added to `reads`.
    pub fn new(
        files: &'a Files,
        rules: &'a IncludeRules,
        generated: &'a Generated,
        reads: &'a mut Vec<String>,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            files,
            rules,
            generated,
            reads,
            diagnostics,
            chain: Vec::new(),
            opened: FxHashMap::default(),
            count: 0,
            bytes: 0,
        }
    }

    /// The text of `page` with every include in place.
    pub fn splice(mut self, page: Span, is_template: bool) -> Mapped {
        self.chain.push(page.path().to_owned());
        self.expand(Mapped::of(page), Pass::Only { is_template })
    }

    pub(crate) fn splice_before_macros(&mut self, page: Span, is_template: &dyn Fn(&Mapped) -> bool) -> Mapped {
        self.chain.push(page.path().to_owned());
        self.expand(Mapped::of(page), Pass::BeforeMacros(is_template))
    }

    pub(crate) fn splice_after_macros(&mut self, text: Mapped) -> Mapped {
        self.expand(text, Pass::AfterMacros)
    }

    /// The snippet that a setting names.
    pub fn snippet(mut self, path: &Name) -> Option<Mapped> {
        let included = self.include(path, &Form::Snippet, 0, Pass::Only { is_template: false });
        included.map_err(|problem| self.diagnostics.extend(problem)).ok()
    }

    fn expand(&mut self, text: Mapped, pass: Pass<'_>) -> Mapped {
        let sites = self.sites(&text, pass);
        if sites.is_empty() {
            return text;
        }
        let mut out = Mapped::empty(text.span(0..0));
        let mut copied = 0;
        for Site { range, target, form } in sites {
            out.push_slice(&text, copied..range.start);
            copied = copied.max(range.end);
            let Some(target) = target else { continue };
            let span = text.span(target.clone());
            let line = line_around(text.text(), range.start);
            let indent = continuation(line_prefix(&text.text()[line.start..range.start]));
            let target = Name { text: text.text()[target].to_owned(), span: span.clone() };
            match (self.include(&target, &form, indent.len(), pass), &form, pass) {
                (Ok(included), ..) => push_indented(&mut out, &included, &indent, &span),
                (Err(_), Form::Snippet, Pass::BeforeMacros(_)) => out.push_slice(&text, range),
                (Err(problem), ..) => {
                    out.push_generated(if problem.is_some() { FAILED_TEXT } else { "" }, &span);
                    self.diagnostics.extend(problem);
                }
            }
            if let Form::Myst = form {
                out.push_generated(&format!("\n{indent}"), &span);
            }
        }
        out.push_slice(&text, copied..text.text().len());
        out
    }

    /// The error is `None` when there is nothing more to report.
    fn include(
        &mut self,
        target: &Name,
        form: &Form,
        indent: usize,
        pass: Pass<'_>,
    ) -> Result<Mapped, Option<Diagnostic>> {
        let Name { text: written, span: target } = target;
        if self.count > MAX_INCLUDES {
            return Err(None);
        }
        if written.contains("://") {
            let problem = Diagnostic::new(&MACRO, target.clone(), "an include from another site is never fetched");
            return Err(Some(
                problem.help("keep a copy of the file in the book; until then, readers get a link to it"),
            ));
        }
        let (name, part) = written.split_once(':').unwrap_or((written, ""));
        let candidates = self.candidates(name, target.path(), form);
        // A bare folder may be one part of a larger repository.
        if candidates.is_empty() && matches!(form, Form::Myst) {
            return Err(None);
        }
        self.reads.extend(candidates.iter().cloned());
        let found = candidates.iter().find(|path| candidates.len() == 1 || self.files.locate(path).is_ok());
        let path = found.or(candidates.first()).map_or(name, String::as_str);
        let link = match form {
            Form::Plugin(PluginOptions { start: Some(part), .. }) => format!("{path}:{part}"),
            _ if part.is_empty() => path.to_owned(),
            _ => format!("{path}:{part}"),
        };
        if let Some(first) = self.chain.iter().position(|outer| *outer == link) {
            let message = format!("`{link}` includes itself: {} → {link}", self.chain[first..].join(" → "));
            let help = "take one of these includes out".to_owned();
            return Err(Some(Diagnostic::new(&INCLUDE_CYCLE, target.clone(), message).help(help)));
        }
        if !self.opened.contains_key(path) {
            let source = self.files.read_to_show(path).map_err(|error| self.unreadable(target, path, &error))?;
            self.opened.insert(path.to_owned(), Included::new(source));
        }
        let file = &self.opened[path];
        let whole = file.whole();
        let missing = |(message, help)| Diagnostic::new(&MISSING_INCLUDE, target.clone(), message).help(help);
        let spans = match form {
            Form::Plugin(options) => {
                let spans = options.select(&whole);
                match options.missing_mark(&whole).map(|mark| missing((format!("`{path}` has no `{mark}`"), None))) {
                    Some(problem) if spans.is_empty() => return Err(Some(problem)),
                    problem => self.diagnostics.extend(problem),
                }
                spans
            }
            _ => file.select(part, self.rules.clamps_lines).map_err(missing)?,
        };
        let mut text = Mapped::empty(spans.first().unwrap_or(&whole).clone());
        for span in spans {
            text.push(&Mapped::of(span));
            if text.text().len() as u64 > MAX_TEXT_BYTES {
                break;
            }
        }
        if let (Form::Snippet, Pass::BeforeMacros(is_template)) = (form, pass)
            && !is_template(&text)
        {
            return Err(None);
        }
        self.count += 1;
        self.bytes += (text.text().len() + indent * text.text().lines().count()) as u64;
        if self.count > MAX_INCLUDES || self.bytes > MAX_TEXT_BYTES || self.chain.len() > MAX_DEPTH {
            self.count = usize::MAX;
            let limits = format!(
                "a page may have {MAX_INCLUDES} includes, {MAX_DEPTH} deep, of {} MiB in all",
                MAX_TEXT_BYTES >> 20
            );
            return Err(Some(
                Diagnostic::new(&INCLUDE_CYCLE, target.clone(), "this page includes too much").help(limits),
            ));
        }
        self.chain.push(link);
        let included = match form {
            Form::Table { separator: Some(by) } => table::from_csv(&whole, *by),
            Form::Table { separator: None } => text,
            Form::Plugin(options) => options.reshape(self.expand(text, pass)),
            _ => self.expand(text, pass),
        };
        self.chain.pop();
        Ok(if self.rules.dedents && !part.is_empty() { parts::dedented(included) } else { included })
    }
}

/// The lines after the first keep the indentation of the include's own line.
fn push_indented(out: &mut Mapped, included: &Mapped, indent: &str, origin: &Span) {
    let text = included.text().strip_suffix('\n').unwrap_or(included.text());
    if indent.is_empty() {
        return out.push_slice(included, 0..text.len());
    }
    for (start, line) in lines(included.text()) {
        if start > 0 {
            out.push_slice(included, start - 1..start);
            out.push_generated(if line.is_empty() { indent.trim_end() } else { indent }, origin);
        }
        out.push_slice(included, start..start + line.len());
    }
}
