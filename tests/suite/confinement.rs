//! A book reaches nothing outside its folder, and its text cannot command the terminal.

use std::os::unix::fs::symlink;

use crate::commands::snapshot;
use crate::harness::{Run, TestBook, assert_contains, assert_lacks};

const SETTINGS: &str = "[book]\ntitle = 'T'\n";
const SECRET: &str = "hidden: words";

/// A folder with a book in `guide/`, and a secret beside it.
fn outer() -> TestBook {
    let outer = TestBook::bare().file("private/secret.md", SECRET);
    outer.file("guide/book.toml", SETTINGS).file("guide/content/index.md", "# Home")
}

#[track_caller]
fn assert_refused(outer: &TestBook, command: &str) {
    let before = snapshot(&outer.path(""));
    let run = outer.run(&[command, "--book", "guide"]).expect(1);
    assert_lacks(&(run.stdout + &run.stderr), SECRET);
    assert!(snapshot(&outer.path("")) == before);
}

#[test]
fn no_symbolic_link_leads_out() {
    for (link, target) in [
        ("content/page.md", "private/secret.md"),
        ("content/SUMMARY.md", "private/secret.md"),
        ("content/folder", "private"),
        ("components", "private"),
        ("data/free.yaml", "private/secret.md"),
        ("data/test-results.json", "private/secret.md"),
        ("themes/mine/assets", "private"),
        ("themes/mine/templates/page.html", "private/secret.md"),
    ] {
        let outer = outer();
        let link = outer.path("guide").join(link);
        std::fs::create_dir_all(link.parent().unwrap()).and_then(|()| symlink(outer.path(target), &link)).unwrap();
        assert_refused(&outer, "build");
    }
}

#[test]
fn no_path_in_a_page_or_a_setting_leads_out() {
    for (command, path, text) in [
        ("build", "content/index.md", "{{ example(path='../../private/secret.md') }}"),
        ("build", "content/index.md", "{% include '../private/secret.md' %}"),
        ("build", "content/index.md", "![a](../../private/secret.md)"),
        ("test", "content/index.md", "```bash test files=../../private/secret.md\ncat ../../private/secret.md\n```"),
        ("build", "content/SUMMARY.md", "- [A](../../private/secret.md)"),
        ("build", "book.toml", "content = '../private'"),
        ("build", "book.toml", "[theme]\nlogo = '../../private/secret.md'"),
        ("build", "book.toml", "[redirects]\n'a/../../../private/x.html' = 'index.md'"),
    ] {
        let text = if path == "book.toml" { format!("{SETTINGS}{text}") } else { text.to_owned() };
        assert_refused(&outer().file(&format!("guide/{path}"), text), command);
    }
    for setting in ["docs_dir: ../private", "INHERIT: ../private/secret.md"] {
        let outer =
            outer().file("guide/mkdocs.yml", format!("site_name: T\n{setting}")).file("guide/docs/index.md", "");
        std::fs::remove_file(outer.path("guide/book.toml")).unwrap();
        assert_refused(&outer, "build");
    }
}

#[test]
fn the_repositorys_own_files_are_no_part_of_the_book() {
    let checkout = || outer().file("guide/.git/config", SECRET);
    assert_refused(&checkout().file("guide/content/index.md", "--8<-- \".git/config\""), "build");
    let linked = checkout();
    symlink("../.git/config", linked.path("guide/content/config.txt")).unwrap();
    assert_refused(&linked, "build");
}

#[test]
fn no_link_or_marker_makes_a_build_remove_other_files() {
    let outer = outer().file("guide/book/.gresbook", r#"["../../private/secret.md", "link/secret.md"]"#);
    for (link, target) in [("guide/book/link", "private"), ("pages", "guide/content"), ("top", "guide")] {
        symlink(outer.path(target), outer.path(link)).unwrap();
    }
    outer.write("guide/.gresbook", "[\"book.toml\"]");
    for folder in ["guide", "top", "pages", "pages/site", "guide/book/link", "guide/themes/site"] {
        outer.run(&["build", "--book", "guide", "--out", folder]).expect(2);
    }
    outer.run(&["build", "--book", "guide"]).expect(0);
    assert_eq!([outer.read("private/secret.md"), outer.read("guide/book.toml")], [SECRET, SETTINGS]);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let odd = "a\x1b]0;title\x07\x1b[2J\u{9b}2J\x08b";
    let book = TestBook::new().page(&format!("[a](<{odd}c.md>) `{odd}`")).file(&format!("content/{odd}.md"), "{{ x }}");
    book.write(odd, format!("#!/bin/bash\n#SBATCH --{odd}\n"));
    for arguments in [
        &["check"][..],
        &["check", "--format", "github"],
        &["expand", "content/index.md"],
        &["lint", odd],
        &["import", "slurm", "--cluster", "c", "--from", odd],
    ] {
        let run = Run::of(book.command(arguments).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
        let said = run.stdout + &run.stderr;
        assert_contains(&said, "0;title");
        ["\x1b]", "\x07", "\x1b[2J", "\u{9b}", "\x08"].iter().for_each(|command| assert_lacks(&said, command));
    }
}
