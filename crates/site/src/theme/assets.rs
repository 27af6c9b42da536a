//! The theme's files that are published beside the pages.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The folder of the site that they are published in.
const ADDRESS: &str = "gresbook";
/// The name of the styles and scripts that only pages with a form load.
pub(crate) const FORMS: &str = "forms";
/// The name of the styles and script that only pages with a diagram load.
pub(crate) const DIAGRAM: &str = "diagram";
/// The library that draws diagrams.
const MERMAID: &str = "mermaid.min.js";
/// `NAME.EXTENSION` is joined from the files with that extension whose paths start in one of these ways.
const JOINED: [(&str, &str, &[&str]); 6] = [
    ("theme", "css", &["styles/"]),
    ("search", "js", &["search/", "scripts/common.js"]),
    ("theme", "js", &["scripts/"]),
    ("worker", "js", &["worker/", "forms/module.js"]),
    (FORMS, "css", &["forms/"]),
    (FORMS, "js", &["forms/", "scripts/common.js"]),
];
/// The module that judges jobs for the forms, and the larger one that also runs submit filters.
const MODULES: [&str; 2] = ["slurm", "slurm-lua"];
/// What stands round joined scripts, to give them a scope of their own.
const SCOPE: [&str; 2] = ["(() => {\n\"use strict\";\n", "\n})();\n"];

/// A file's content. The built-in ones are not copied, since most books publish neither of the large modules.
pub(super) type Bytes = Cow<'static, [u8]>;

/// Styles, scripts and other assets.
#[derive(Debug, Default)]
pub struct Assets {
    /// Each one's content, by its path in the site.
    pub files: BTreeMap<String, Bytes>,
    /// Each one's URL, which changes with its content so that no browser keeps an old one.
    urls: FxHashMap<String, String>,
}

impl Assets {
    /// `sources` holds the theme's files by their paths in it, in the order in which they are to be joined.
    pub(crate) fn new(sources: &IndexMap<String, Bytes>) -> Self {
        let mut assets = Self::default();
        for (name, extension, starts) in JOINED {
            let is_part = |path: &str| {
                starts.iter().any(|start| path.starts_with(start)) && path.rsplit('.').next() == Some(extension)
            };
            let parts = sources.iter().filter(|(path, _)| is_part(path));
            let parts = parts.map(|(_, part)| part.strip_prefix("\u{feff}".as_bytes()).unwrap_or(part));
            let mut joined = String::from_utf8_lossy(&parts.collect::<Vec<_>>().join(&b'\n')).into_owned();
            // One script loads another, of which no browser must keep an old one either.
            for (file, url) in &assets.urls {
                joined = joined.replace(&format!("\"{ADDRESS}/{file}\""), &format!("\"{url}\""));
            }
            let [opening, ending] = if extension == "js" { SCOPE } else { ["", ""] };
            assets.add(&format!("{name}.{extension}"), [opening, &joined, ending].concat().into_bytes().into());
        }
        for (path, content) in sources {
            if let Some(name) = path.strip_prefix("assets/") {
                assets.add(name, content.clone());
            }
        }
        if !assets.urls.contains_key(MERMAID) {
            // Its digest is known, so a book without diagrams never reads it.
            assets.add_version(MERMAID, bundled::MERMAID.into(), &bundled::MERMAID_DIGEST[..8]);
        }
        assets
    }

    fn add(&mut self, name: &str, content: Bytes) {
        let version = format!("{:08x}", FxBuildHasher.hash_one(&content) as u32);
        self.add_version(name, content, &version);
    }

    fn add_version(&mut self, name: &str, content: Bytes, version: &str) {
        let path = format!("{ADDRESS}/{name}");
        self.urls.insert(name.to_owned(), format!("{path}?{version}"));
        self.files.insert(path, content);
    }

    /// The paths to publish. The modules are large, so only those are among them that some form needs: `forms` says of
    /// each whether it runs a submit filter. The same goes for Mermaid.
    pub fn paths(&self, forms: impl Iterator<Item = bool>, needs_mermaid: bool) -> impl Iterator<Item = &str> {
        let mut unused = MODULES.map(|name| Some(format!("{ADDRESS}/{name}.wasm"))).to_vec();
        unused.push((!needs_mermaid).then(|| format!("{ADDRESS}/{MERMAID}")));
        forms.for_each(|runs_filter| unused[usize::from(runs_filter)] = None);
        self.files.keys().filter(move |path| !unused.iter().flatten().any(|other| other == *path)).map(String::as_str)
    }

    /// The URL of the module that a form needs.
    pub(crate) fn module_url(&self, runs_filter: bool) -> Option<String> {
        self.url(MODULES[usize::from(runs_filter)], "wasm")
    }

    /// The URL of the library that draws diagrams.
    pub(crate) fn mermaid_url(&self) -> &str {
        &self.urls[MERMAID]
    }

    /// The URL, from the top of the site, of `name.extension` if the theme has it.
    pub(crate) fn url(&self, name: &str, extension: &str) -> Option<String> {
        self.urls.get(&format!("{name}.{extension}")).cloned()
    }

    /// All the styles that every page has.
    pub(crate) fn stylesheet(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.files[&format!("{ADDRESS}/theme.css")])
    }
}
