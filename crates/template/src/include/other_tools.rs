//! Includes of other tools: markdown-include's `{!path!}`, and MyST's `include` and `literalinclude`.

use std::ops::Range;

use base::mapped::lines;

use super::{Form, Site};

pub(super) const MAX_TAG_BYTES: usize = 2000;

pub(super) fn extension_sites(text: &str) -> Vec<Site> {
    let site = |start: usize| {
        let inside = &text[start + 2..text.floor_char_boundary(start + MAX_TAG_BYTES)];
        let inside = inside.lines().next()?.split_once("!}")?.0;
        let at = start + 2 + inside.len() - inside.trim_start().len();
        Some(Site {
            range: start..start + inside.len() + 4,
            target: Some(at..at + inside.trim().len()),
            form: Form::Extension,
        })
    };
    text.match_indices("{!").filter_map(|(start, _)| site(start)).collect()
}

/// The file goes on a line of its own before the directive's closing fence.
pub(super) fn myst_sites(text: &str) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut open: Option<(&str, Range<usize>)> = None;
    for (start, line) in lines(text) {
        let (content, end) = (line.trim(), start + line.trim_end().len());
        if let Some((_, path)) = open.take_if(|(fence, _)| content == *fence) {
            let at = end - content.len();
            sites.push(Site { range: at..at, target: Some(path), form: Form::Myst });
        }
        let info = content.trim_start_matches(['`', ':', '~']);
        let path = ["{literalinclude}", "{include}"].iter().find_map(|name| info.strip_prefix(name)).map(str::trim);
        // Where Sphinx's own root is, is not known.
        if let Some(path) = path.filter(|path| !path.starts_with('/') && content.len() >= info.len() + 3) {
            open = Some((&content[..content.len() - info.len()], end - path.len()..end));
        }
    }
    sites
}
