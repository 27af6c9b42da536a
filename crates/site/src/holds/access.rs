//! Who may read a file: by its permissions, and by the rules that a web server would find in `.htaccess`.

use std::os::unix::fs::MetadataExt;

use base::files::{self, Files, ReadError};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::routes::Routes;

/// The bits of a mode that let a file's group, and everyone else, read it.
const READ: u32 = 0o044;

pub(super) struct Access<'a> {
    /// The folders that hold an access rule.
    guarded: FxHashSet<&'a str>,
    /// For each file, the bits of [`READ`] that it and its folders all have.
    readers: FxHashMap<&'a str, u32>,
    /// Those of the book's most open page. Under a strict umask every file is closed, and that says nothing of any one.
    usual_readers: u32,
}

impl<'a> Access<'a> {
    pub(super) fn of(files: &Files, routes: &'a Routes) -> Self {
        // What an editor has yet to save has no mode, and is taken to be like the rest.
        let mode = |path: &str| Some(files.root().join(path).metadata().ok()?.mode());
        let folders = routes.folders();
        // It takes the right to search a folder, not to list it, to read what it holds.
        let passage: FxHashMap<&str, u32> =
            folders.par_iter().filter_map(|folder| Some((*folder, mode(folder)? << 2))).collect();
        let readers_of = |source: &'a str| {
            let inner = files::folders_above(source).filter(|folder| *folder != routes.folder);
            Some((
                source,
                inner.filter_map(|folder| passage.get(folder)).fold(mode(source)? & READ, |all, own| all & own),
            ))
        };
        let readers: FxHashMap<&str, u32> =
            routes.sources().collect::<Vec<_>>().into_par_iter().filter_map(readers_of).collect();
        let usual_readers =
            routes.pages.iter().filter_map(|page| readers.get(page.source.as_str())).fold(0, |all, own| all | own);
        let guarded = folders.into_par_iter().filter(|folder| has_access_rule(files, folder)).collect();
        Self { guarded, readers, usual_readers }
    }

    pub(super) fn is_private(&self, source: &str) -> bool {
        self.readers.get(source).is_some_and(|own| self.usual_readers & !own != 0)
    }

    pub(super) fn has_rule_for(&self, source: &str) -> bool {
        files::folders_above(source).any(|folder| self.guarded.contains(folder))
    }
}

/// A file that cannot be read may hold one.
fn has_access_rule(files: &Files, folder: &str) -> bool {
    match files.read(&format!("{folder}/.htaccess")) {
        Ok(source) => source.text().lines().any(turns_readers_away),
        Err(error) => !matches!(error, ReadError::Missing),
    }
}

/// Whether a line of Apache's settings can refuse a request, as against redirecting or describing it.
fn turns_readers_away(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_refusal = |status: &str| status.len() == 3 && status.starts_with('4');
    match words[..] {
        ["require", "all", "granted"] | ["allow", "from", "all"] | ["authtype", "none"] => false,
        ["require" | "allow" | "deny" | "authtype" | "sslrequire" | "sslverifyclient", ..] => true,
        ["redirect" | "redirectmatch", status, ..] => is_refusal(status),
        ["rewriterule", _, _, flags] => flags.trim_matches(['[', ']', '"']).split(',').any(|flag| {
            matches!(flag, "f" | "forbidden") || flag.split_once('=').is_some_and(|(_, status)| is_refusal(status))
        }),
        // A rewrite that depends on who asks sends the others elsewhere.
        ["rewritecond", subject, ..] => subject
            .split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| matches!(word, "remote" | "cookie" | "authorization" | "ipmatch")),
        _ => false,
    }
}
