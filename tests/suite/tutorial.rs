//! Tries the manual's examples as a reader would, with saved dumps in place of a cluster.

use std::path::Path;
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::harness::{Run, TestBook, assert_contains, repository};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const LIVE: &str = "--via \"ssh login\"";
const SAVED: &str = "--from \"$DUMPS\"";

/// The label and text of each fenced block.
pub(crate) fn blocks(markdown: &str) -> Vec<(String, String)> {
    let events: Vec<Event> = Parser::new(markdown).collect();
    let block = |pair: &[Event]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))), Event::Text(text)] => {
            Some((label.to_string(), text.to_string()))
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

/// Whether `printed` is `shown`, in which `...` stands for anything.
fn is_as_shown(printed: &str, shown: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return printed == shown };
    let Some(printed) = printed.strip_prefix(start) else { return false };
    printed.char_indices().any(|(at, _)| is_as_shown(&printed[at..], rest.trim_start_matches('\n')))
        || rest.trim().is_empty()
}

/// Runs a command, with `source` in place of the way to a cluster.
fn type_in(folder: &Path, command: &str, source: &str) -> String {
    assert!(!command.contains("gresbook import") || command.contains(LIVE), "`{command}` would ask a real cluster");
    let programs = Path::new(env!("CARGO_BIN_EXE_gresbook")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{} 2>&1", command.replace(LIVE, source))]).current_dir(folder);
    shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    shell.env("DUMPS", repository().join("tests/lab/clusters/birch/24.11/text"));
    Run::of(shell.env("NO_COLOR", "1").env("GRESBOOK_NO_SANDBOX", "1")).stdout
}

/// Follows the tutorial, which leaves a book in `guide`.
pub(crate) fn follow(source: &str) -> TestBook {
    let home = TestBook::bare();
    let mut folder = home.path("");
    for (label, text) in blocks(TUTORIAL) {
        if let Some(path) = label.split('"').nth(1) {
            std::fs::write(folder.join(path), text).unwrap();
            continue;
        }
        assert_eq!(label, "console");
        for exchange in text.split("$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap();
            if let Some(inner) = command.strip_prefix("cd ") {
                folder.push(inner);
            } else {
                let printed = type_in(&folder, command, source);
                assert!(is_as_shown(&printed, shown), "`{command}` printed:\n{printed}\nand not:\n{shown}");
            }
        }
    }
    home
}

#[test]
fn each_command_prints_what_the_tutorial_shows() {
    assert_contains(&follow(SAVED).read("guide/book/training.md"), "#SBATCH --time=1-00:00:00");
}

/// The findings of one block of the manual in a book about the shipped clusters, but for links to pages that it makes up.
fn faults_in(label: &str, text: &str) -> Vec<String> {
    let (book, settings) = (TestBook::new(), "[book]\ntitle = \"Test\"\ncluster = \"birch\"\n");
    let book = match label {
        "toml" if text.contains("[book]") => book.copy("data", "data").file("book.toml", text),
        "toml" => book.copy("data", "data").file("book.toml", format!("{settings}{text}")),
        "yaml" if !text.starts_with("# .git") => {
            let own = if text.contains("nodes:") { "rowan" } else { "birch" };
            let imported = "data/clusters/birch.slurm.yaml";
            let book = book.copy("tests/lab/filters/cedar", "filters/birch");
            book.copy(imported, imported).file(&format!("data/clusters/{own}.yaml"), text)
        }
        "markdown" => {
            book.copy("data", "data").file("book.toml", settings).file("content/train.sh", "date\n").page(text)
        }
        _ => return Vec::new(),
    };
    book.findings().into_iter().filter(|finding| !finding.starts_with("link/missing")).collect()
}

#[test]
fn the_manuals_pages_settings_and_cluster_files_are_sound() {
    let pages = std::fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut faults = Vec::new();
    for page in pages.filter(|path| path.extension().unwrap() == "md") {
        for (label, text) in blocks(&std::fs::read_to_string(&page).unwrap()) {
            faults.extend(faults_in(&label, &text).into_iter().map(|fault| format!("{fault} in {page:?}:\n{text}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_readme_shows_the_tutorials_diagnostic() {
    let (_, diagnostic) = &blocks(include_str!("../../README.md"))[0];
    assert!(diagnostic.starts_with("error["));
    assert_contains(TUTORIAL, diagnostic);
}

#[test]
fn a_new_book_passes_its_tests_and_still_builds_once_a_cluster_is_imported() {
    let book = TestBook::bare();
    let site = TestBook::bare().file("mkdocs.yml", "site_name: Guide\n");
    assert_contains(&site.run(&["init"]).expect(2).stderr, "a book already");
    book.run(&["init"]).expect(0);
    assert_contains(&book.run(&["test", "--no-sandbox"]).expect(0).stdout, "1 passed");
    type_in(&book.path(""), &format!("gresbook import slurm --cluster birch {LIVE}"), SAVED);
    assert_contains(&book.html(), "gengpu");
}
