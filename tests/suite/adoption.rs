//! Gradual adoption: baselines, and annotations for CI.

use crate::harness::{TestBook, assert_contains};

fn new_findings(book: &TestBook, status: i32) -> Vec<u64> {
    let report = book.run(&["check", "--baseline", "--format", "json"]).expect(status).json();
    report["diagnostics"].as_array().unwrap().iter().map(|d| d["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_baseline_survives_moved_and_reworded_lines_and_fails_on_new_findings() {
    let book = TestBook::new().page("One [a](gone.md)\n\nTwo [b](lost.md)\n");
    assert_contains(&book.run(&["check", "--baseline"]).expect(2).stderr, "--update-baseline");
    book.run(&["check", "--update-baseline"]).expect(0);
    book.run(&["check"]).expect(1);

    book.write("content/index.md", "# New\n\nNow reworded, [b](lost.md)\n\n!!! note\n    One [a](gone.md)\n");
    assert_eq!(new_findings(&book, 0), [0; 0]);
    book.edit("content/index.md", "# New", "The same fault again: [c](gone.md)");
    assert_eq!(new_findings(&book, 1), [1]);

    book.write("content/index.md", "Mended");
    assert_contains(&book.run(&["check", "--baseline"]).expect(0).stderr, "2 findings that the book no longer has");
}

#[test]
fn a_baseline_of_the_first_format_opens_and_a_newer_or_broken_one_is_refused() {
    let stored = r#"{"format": 1, "findings": [{"file": "content/index.md", "code": "link/missing-page", "error": true, "text": "gone.md", "line": "[a](gone.md)"}]}"#;
    let book = TestBook::new().page("[a](gone.md)").file("known.json", format!("\u{feff}{stored}\r\n"));
    book.run(&["check", "--baseline", "known.json"]).expect(0);
    book.write("known.json", r#"{"format": 2}"#);
    assert_contains(&book.run(&["check", "--baseline", "known.json"]).expect(2).stderr, "newer gresbook");
    book.write("known.json", "{\n<<<<<<< ours");
    assert_contains(&book.run(&["check", "--baseline", "known.json"]).expect(2).stderr, "line 2");
}

#[test]
fn annotations_have_paths_from_the_top_of_the_repository() {
    let book = TestBook::bare()
        .file(".git/HEAD", "")
        .file("docs/book.toml", "[book]\ntitle = 'T'")
        .file("docs/content/index.md", "");
    book.write("docs/content/a,b.md", "\n[x](indx.md) [y](50%25.md)\n[x](indx.md) [y](50%25.md)");
    let github = book.run(&["check", "--book", "docs", "--format", "github"]).expect(1).stdout;
    let first = "::error file=docs/content/a%2Cb.md,line=2,col=5,title=link/missing-page::there is no page or file `indx.md`%0Adid you mean `index.md`?\n";
    assert!(github.starts_with(first), "{github}");
    assert_contains(&github, "`50%25.md`");

    let gitlab = || book.run(&["check", "--book", "docs", "--format", "gitlab"]).expect(1).json();
    let before = gitlab();
    assert_eq!(before[0]["location"], serde_json::json!({"path": "docs/content/a,b.md", "lines": {"begin": 2}}));
    assert_eq!((&before[0]["check_name"], &before[0]["severity"]), (&"link/missing-page".into(), &"major".into()));
    assert_ne!(before[0]["fingerprint"], before[2]["fingerprint"]);
    book.edit("docs/content/a,b.md", "\n[x]", "\n\n[x]");
    assert_eq!(gitlab()[2]["fingerprint"], before[2]["fingerprint"]);
}

#[test]
fn pages_in_restructured_text_give_one_warning_in_any_kind_of_book() {
    let mkdocs = TestBook::bare().file("mkdocs.yml", "site_name: Guide\ndocs_dir: content\n").page("# Home\n");
    for book in [TestBook::new(), mkdocs, TestBook::bare().page("# Home\n")] {
        let book = book.file("content/gpus.rst", "GPUs\n====\n").file("content/jobs/batch.rst", "Batch\n=====\n");
        assert_eq!(book.findings(), ["config/unread-pages content/gpus.rst:1:1"]);
        let text = book.run(&["check"]).expect(0).stdout;
        assert_contains(&text, "skips 2 pages");
        assert_contains(&text, "content/gpus.rst, content/jobs/batch.rst");
    }
}

#[test]
fn a_build_with_a_baseline_publishes_despite_recorded_faults_and_stops_at_a_new_one() {
    let book = crate::mkdocs::site("plugins: [macros]", "[a](gone.md) {{ from_python() }} {{ other() }}\n");
    assert_contains(&book.run(&["build"]).expect(1).stderr, "run `gresbook check --update-baseline`, then");
    assert_contains(&book.run(&["build", "--baseline"]).expect(2).stderr, "--update-baseline");
    book.run(&["check", "--update-baseline"]).expect(0);
    assert_contains(&book.run(&["build"]).expect(1).stderr, "`gresbook build --baseline` publishes");
    assert_contains(&book.run(&["build", "--baseline"]).expect(0).stderr, "excuses 3 findings");

    let published = book.read("book/index.html");
    book.edit("docs/index.md", "[a]", "[b](lost.md) [a]");
    let failed = book.run(&["build", "--baseline", "gresbook-baseline.json"]).expect(1);
    assert_contains(&failed.stdout, "no page or file `lost.md`");
    assert_contains(&failed.stderr, "1 error");
    assert_eq!(book.read("book/index.html"), published);
}

#[test]
fn an_excused_example_has_no_mark() {
    let script = |line: &str| format!("```bash\n#!/bin/bash\n#SBATCH --time=1:00:00\n{line}\ntrue\n```\n");
    let book = TestBook::bare().file("book.toml", "[book]\ntitle = 'T'").page(&script(""));
    book.write("data/clusters/fir.yaml", "partitions:\n  short: {default: true, max_time: 2h}\n");
    book.write("content/refused.md", script("#SBATCH --partition=long"));
    book.write("content/incomplete.md", script("--8<-- \"gone.sh\""));
    book.run(&["check", "--update-baseline"]).expect(0);
    book.run(&["build", "--baseline"]).expect(0);
    let has_mark = |page: &str| book.article(&format!("book/{page}index.html")).to_lowercase().contains("checked");
    assert_eq!(["", "refused/", "incomplete/"].map(has_mark), [true, false, false]);
}

#[test]
fn no_baseline_publishes_what_a_fault_may_have_uncovered() {
    let broken_data = TestBook::new().page("Home").file("data/clusters/fir.yaml", "partitions: {staff: {hiden: true}}");
    for book in [broken_data, crate::mkdocs::site("exclude_docs: [", "Home")] {
        book.run(&["check", "--update-baseline"]).expect(0);
        assert_contains(&book.run(&["build", "--baseline"]).expect(1).stderr, "No baseline excuses");
    }
    let book = TestBook::new().page("Home").file("content/open.md", "---\ndraft: true\n\nWombat");
    book.write("content/broken.md", "---\ntitle: a: [\ndraft: true\n---\nWombat");
    book.run(&["check", "--update-baseline"]).expect(0);
    book.run(&["build", "--baseline"]).expect(0);
    assert_eq!(book.built_files_with("Wombat"), [""; 0]);
}
