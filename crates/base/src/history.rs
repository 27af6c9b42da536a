//! When each file of the book last changed, according to git.

use std::path::Path;
use std::process::{Command, Stdio};

use rustc_hash::FxHashMap;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// The file of a repository that changes with every commit and checkout.
pub const LOG: &str = ".git/logs/HEAD";

/// The book's path from the top of its repository, if it is in one.
pub fn place_in_repository(book: &Path) -> Option<&Path> {
    book.strip_prefix(book.ancestors().find(|folder| folder.join(".git").exists())?).ok()
}

/// The way from the book to its repository's [`LOG`], if it is in one.
pub fn log_of(book: &Path) -> Option<String> {
    Some("../".repeat(place_in_repository(book)?.components().count()) + LOG)
}

/// The files of the book that its repository holds. Empty outside one, and without git.
pub fn tracked_files(book: &Path) -> Vec<String> {
    // A repository's settings could otherwise have git start a program.
    git(book, &["-c", "core.fsmonitor=false", "ls-files", "-z"]).split_terminator('\0').map(str::to_owned).collect()
}

/// A commit of the book's repository.
#[derive(Debug)]
pub struct Commit {
    /// In full.
    pub hash: String,
    /// As git shortens it.
    pub short_hash: String,
    /// In ISO 8601, with its time.
    pub date: String,
    /// The author's name.
    pub author: String,
}

/// `None` outside a repository, and without git.
pub fn last_commit(book: &Path) -> Option<Commit> {
    let log = git(book, &["log", "-1", "--no-show-signature", "--format=%H%n%h%n%cI%n%an"]);
    let mut fields = log.lines().map(str::to_owned);
    Some(Commit { hash: fields.next()?, short_hash: fields.next()?, date: fields.next()?, author: fields.next()? })
}

/// A date such as `2026-03-09`, perhaps with a time. It is taken as it reads, whatever its zone.
pub fn parse_date(text: &str) -> Option<jiff::civil::DateTime> {
    text.trim_end_matches('Z').parse().ok().filter(|_| text.as_bytes().get(4) == Some(&b'-'))
}

/// What git prints, or nothing.
fn git(book: &Path, arguments: &[&str]) -> String {
    let run = |_| Command::new("git").args(arguments).current_dir(book).stdin(Stdio::null()).output().ok();
    place_in_repository(book)
        .and_then(run)
        .map(|run| String::from_utf8_lossy(&run.stdout).into_owned())
        .unwrap_or_default()
}

/// The date of each file's last commit, as `2026-03-09`, by its path in the book.
#[derive(Debug, Default)]
pub struct History(FxHashMap<String, String>);

impl History {
    /// Empty outside a repository and without git. In a shallow clone, files whose last change is cut off have no date.
    pub fn read(book: &Path) -> Self {
        let mut dates = FxHashMap::default();
        let names = ["log", "-z", "--name-only", "--relative", "--no-renames", "--no-show-signature", "--no-color"];
        // A shallow clone's oldest commit seems to add every file; its decoration gives it away.
        let headers = ["--format=%x01%cs %D", "--decorate-refs=refs/none", "--", "."];
        for commit in git(book, &[&names[..], &headers].concat()).split('\u{1}') {
            let mut fields = commit.split('\0').map(|field| field.trim_start_matches('\n'));
            let Some((date, decoration)) = fields.next().and_then(|header| header.split_once(' ')) else { continue };
            for path in fields.filter(|_| !decoration.contains("grafted")) {
                if !dates.contains_key(path) {
                    dates.insert(path.to_owned(), date.to_owned());
                }
            }
        }
        Self(dates)
    }

    /// The latest date among these files.
    pub fn latest<'a>(&self, paths: impl Iterator<Item = &'a String>) -> Option<&str> {
        paths.filter_map(|path| self.0.get(path)).max().map(String::as_str)
    }
}

/// `9 March 2026` from `2026-03-09`.
pub fn in_words(date: &str) -> Option<String> {
    let mut numbers = date.split('-').map(|number| number.parse::<usize>().ok());
    let (year, month, day) = (numbers.next()??, numbers.next()??, numbers.next()??);
    Some(format!("{day} {} {year}", MONTHS.get(month.checked_sub(1)?)?))
}
