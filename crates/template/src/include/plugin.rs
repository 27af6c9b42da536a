//! The include-markdown plug-in's tag, and the part of a file that it takes.

use base::mapped::{Mapped, lines};
use base::source::Span;
use markdown::{closes, opening_fence, words};

use super::other_tools::MAX_TAG_BYTES;
use super::{Form, Site, parts};
use crate::FrontMatter;

/// What a tag, or the plug-in's settings for every tag, may say.
#[derive(Debug, Clone, Default)]
pub struct PluginOptions {
    /// The mark after which the part starts.
    pub start: Option<String>,
    /// The mark before which it ends.
    pub end: Option<String>,
    /// Whether it sheds the indentation that its lines share.
    pub dedents: bool,
    /// By how many levels its headings go down.
    pub heading_offset: i8,
    /// Whether the file is read as a page, whose front matter is no content.
    pub is_markdown: bool,
}

/// `{% include-markdown "path" start="…" end="…" %}`, or the same with `include`.
pub(super) fn sites(text: &str, defaults: &PluginOptions) -> Vec<Site> {
    let site = |start: usize| {
        // A tag that is never closed must not make each later one read the rest of the page.
        let text = &text[..text.floor_char_boundary(start + MAX_TAG_BYTES)];
        let inner = text[start + 2..].trim_start().strip_prefix("include")?;
        let (is_markdown, inner) = inner.strip_prefix("-markdown").map_or((false, inner), |rest| (true, rest));
        let inner = inner.trim_start();
        let quote = inner.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        let (path, rest) = inner[1..].split_once(quote)?;
        let (options, after) = rest.split_once("%}")?;
        let option = |name| Some(words(options).find(|word| word.name == name)?.value?.replace("\\n", "\n"));
        let offset = option("heading-offset").and_then(|offset| offset.parse().ok());
        let form = Form::Plugin(PluginOptions {
            start: option("start").or(defaults.start.clone()),
            end: option("end").or(defaults.end.clone()),
            dedents: option("dedent").map_or(defaults.dedents, |value| value == "true"),
            heading_offset: if is_markdown { offset.unwrap_or(defaults.heading_offset) } else { 0 },
            is_markdown,
        });
        let at = text.len() - inner.len() + 1;
        Some(Site { range: start..text.len() - after.len(), target: Some(at..at + path.len()), form })
    };
    text.match_indices("{%").filter_map(|(start, _)| site(start)).collect()
}

impl PluginOptions {
    /// The first of its marks that the file lacks.
    pub(super) fn missing_mark(&self, file: &Span) -> Option<&str> {
        [&self.start, &self.end].into_iter().flatten().map(String::as_str).find(|mark| !file.text().contains(mark))
    }

    /// What lies between each start and the next end. Like the plug-in, it takes all before the end if there is no start.
    pub(super) fn select(&self, file: &Span) -> Vec<Span> {
        let skips_front_matter = self.is_markdown && self.start.is_none();
        let file = if skips_front_matter { FrontMatter::body(file.source()) } else { file.clone() };
        let text = file.text();
        let (start, end) = (self.start.as_deref().filter(|mark| !mark.is_empty()), self.end.as_deref());
        let mut parts = Vec::new();
        let after = |from: usize| start.and_then(|mark| Some(from + text[from..].find(mark)? + mark.len()));
        let mut next = after(0).or((start.is_none() || end.is_some()).then_some(0));
        while let Some(from) = next {
            let to = end.and_then(|mark| text[from..].find(mark)).map_or(text.len(), |at| from + at);
            parts.push(file.slice(from..to));
            next = end.filter(|_| to < text.len()).and_then(|mark| after(to + mark.len()));
        }
        parts
    }

    pub(super) fn reshape(&self, text: Mapped) -> Mapped {
        let text = if self.dedents { parts::dedented(text) } else { text };
        if self.heading_offset == 0 { text } else { with_headings_moved(&text, self.heading_offset) }
    }
}

fn with_headings_moved(text: &Mapped, offset: i8) -> Mapped {
    let mut out = Mapped::empty(text.span(0..0));
    let (mut copied, mut fence) = (0, None);
    for (start, line) in lines(text.text()) {
        let level = line.len() - line.trim_start_matches('#').len();
        match fence {
            Some(open) => fence = fence.filter(|_| !closes(line.trim_start(), open)),
            None if level == 0 => fence = opening_fence(line.trim_start()),
            None => {
                out.push_slice(text, copied..start);
                copied = start + level;
                let level = level.saturating_add_signed(offset.into()).clamp(1, 6);
                out.push_generated(&"#".repeat(level), &text.span(start..copied));
            }
        }
    }
    out.push_slice(text, copied..text.text().len());
    out
}
