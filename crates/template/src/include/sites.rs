//! Finds the includes of a text, in whichever ways the book may write them.

use std::ops::Range;

use base::mapped::Mapped;

use super::{Includes, PluginOptions, other_tools, plugin, snippets, table};
use crate::tags;

/// A stretch of text to replace.
pub(super) struct Site {
    pub(super) range: Range<usize>,
    /// Where the text names what to put there; with none, the stretch is only dropped.
    pub(super) target: Option<Range<usize>>,
    pub(super) form: Form,
}

/// How an include is written.
pub(super) enum Form {
    Snippet,
    Tag,
    Extension,
    /// With no separator, the file is taken as it is.
    Table {
        separator: Option<u8>,
    },
    Plugin(PluginOptions),
    Myst,
}

/// Which includes are spliced.
#[derive(Clone, Copy)]
pub(super) enum Pass<'a> {
    /// All, with Tera's tag if the page is a template.
    Only { is_template: bool },
    /// Those whose text may hold macros: the plug-in's, and the snippets that this accepts.
    BeforeMacros(&'a dyn Fn(&Mapped) -> bool),
    /// The rest, whose paths may have come from macros.
    AfterMacros,
}

impl Includes<'_> {
    pub(super) fn sites(&self, text: &Mapped, pass: Pass<'_>) -> Vec<Site> {
        let mut sites = if self.rules.snippet_folders.is_empty() { Vec::new() } else { snippets::sites(text.text()) };
        if let Pass::BeforeMacros(_) = pass {
            // The lines of a list of snippets wait together.
            sites.retain(|site| site.target.as_ref().is_some_and(|target| target.start > site.range.start));
        } else {
            sites.extend(self.rules.table_folders.first().into_iter().flat_map(|_| table::sites(text.text())));
            sites.extend(self.rules.extension_folder.iter().flat_map(|_| other_tools::extension_sites(text.text())));
        }
        if self.rules.plugin_folder.is_some() && !matches!(pass, Pass::AfterMacros) {
            sites.extend(plugin::sites(text.text(), &self.rules.plugin_defaults));
        }
        if self.rules.myst && text.text().contains("include}") {
            sites.extend(other_tools::myst_sites(text.text()));
        }
        if let Pass::Only { is_template: true } = pass {
            let in_tags = tags::includes(text).into_iter();
            sites.extend(in_tags.map(|(range, path)| Site { range, target: Some(path), form: Form::Tag }));
        }
        sites.sort_by_key(|site| site.range.start);
        sites.dedup_by_key(|site| site.range.start);
        sites
    }
}
