//! Pages that a repository's scripts write before MkDocs runs. The scripts are only searched for paths into the site.

use base::files::{self, Files};

const FOLDERS: [&str; 6] = ["", ".ci", ".github/workflows", "ci", "scripts", "tools"];
const MAX_SCRIPTS: usize = 100;

/// The paths in the book that scripts name and that do not exist. Where the site is one folder of a repository, its
/// scripts lie beside that folder.
pub(super) fn missing_paths(files: &Files, docs: &str) -> Vec<String> {
    let mut paths = named_below(files, &format!("{docs}/"));
    let root = files.root();
    if let (Some(above), Some(name)) = (root.parent().filter(|_| !root.join(".git").exists()), root.file_name())
        && let Ok(above) = Files::new(above)
    {
        paths.extend(named_below(&above, &format!("{}/{docs}/", name.display())));
    }
    let in_book = paths.iter().filter_map(|path| files::join(docs, path));
    in_book.filter(|path| files::is_below(path, docs) && files.locate(path).is_err()).collect()
}

/// What follows `folder` wherever a script spells it, as far as that is a plain path.
fn named_below(files: &Files, folder: &str) -> Vec<String> {
    let is_script = |path: &String| {
        files::parent(path).ends_with("workflows") || [".sh", ".py", "Makefile"].iter().any(|end| path.ends_with(end))
    };
    let paths =
        FOLDERS.iter().filter_map(|folder| files::join(folder, "Makefile")).flat_map(|path| files.siblings(&path));
    let mut named = Vec::new();
    for script in paths.filter(is_script).take(MAX_SCRIPTS).filter_map(|path| files.read(&path).ok()) {
        let is_plain = |c: char| c.is_alphanumeric() || "_-./".contains(c);
        let rests = script.text().split(folder).skip(1);
        named.extend(rests.filter_map(|rest| rest.split(|c| !is_plain(c)).next()).map(str::to_owned));
    }
    named
}
