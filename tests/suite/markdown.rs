//! Markdown beyond CommonMark: Material's blocks, attribute lists, heading ids and code.

use crate::harness::{TestBook, assert_contains, assert_lacks};

/// The page's HTML without the line ends between tags.
fn html(markdown: &str) -> String {
    TestBook::new().page(markdown).html().replace(">\n", ">").replace("\n<", "<")
}

fn findings(markdown: &str) -> Vec<String> {
    TestBook::new().page(markdown).findings().iter().map(|finding| finding.replace("content/index.md:", "")).collect()
}

#[test]
fn admonitions_have_a_type_a_title_and_paragraphs() {
    let note = r#"<div class="admonition note"><p class="admonition-title">Note</p><p>Text</p></div>"#;
    for form in ["!!! note\n    Text\n", "!!! Note\n\n    Text", "!!!note\n\tText\n", "> [!NOTE]\n> Text\n"] {
        assert_eq!(html(form), note, "{form:?}");
    }
    assert_eq!(html("!!! tip inline \"\"\n    *a*"), r#"<div class="admonition tip inline"><p><em>a</em></p></div>"#);
    assert_contains(
        &html("!!! x-y \"Use `a<b` [here](#top)\"\n    a"),
        r##">Use <code>a&lt;b</code> <a href="#top">here</a></p>"##,
    );
}

#[test]
fn folding_blocks_start_shut_unless_marked() {
    assert_eq!(html("??? tip\n    a"), r#"<details class="admonition tip"><summary>Tip</summary><p>a</p></details>"#);
    assert_contains(&html("???+ \"Why\"\n    a"), " open><summary>Why</summary>");
}

#[test]
fn tabs_nest_and_adjacent_ones_form_a_run() {
    let page = html("=== \"A\"\n    === \"B\"\n        b\n=== \"C\"\n\n    c\n\n===! \"D\"\n    d\n\nafter");
    let tab = |title: &str, body: &str| format!(r#"<div class="tab"><p class="tab-title">{title}</p>{body}</div>"#);
    let run = |tabs: String| format!(r#"<div class="tabs">{tabs}</div>"#);
    let first = run(tab("A", &run(tab("B", "<p>b</p>"))) + &tab("C", "<p>c</p>"));
    assert_eq!(page, first + &run(tab("D", "<p>d</p>")) + "<p>after</p>");
}

#[test]
fn containers_live_in_lists_and_quotes_and_beside_real_lists() {
    let note = r#"<div class="admonition note"><p class="admonition-title">Note</p><p>a</p></div>"#;
    assert_eq!(html("- !!! note\n      a"), format!("<ul><li>{note}</li></ul>"));
    assert_eq!(html("1. x\n\n    !!! note\n        a"), format!("<ol><li><p>x</p>{note}</li></ol>"));
    assert_eq!(html("> !!! note\n>     a"), format!("<blockquote>{note}</blockquote>"));
    assert_eq!(
        html("1) x\n!!! note\n    a\n2) y"),
        format!(r#"<ol><li>x</li></ol>{note}<ol start="2"><li>y</li></ol>"#)
    );
}

#[test]
fn an_opener_in_code_is_code() {
    assert_contains(&html("```text\n!!! note \"T\"\n```\n\n    === \"A\"\n"), "!!! note \"T\"");
    assert_lacks(&html("```\n??? tip\n```\n\n    === \"A\"\n"), "1)");
}

#[test]
fn references_and_footnotes_reach_into_containers() {
    let page = html("!!! note\n    [a][site] and[^n]\n\n[site]: https://example.org\n[^n]: Foot\n");
    assert_contains(&page, r#"<a href="https://example.org">a</a>"#);
    assert_contains(&page, r##"href="#fn:n">1</a>"##);
}

#[test]
fn heading_ids_are_python_markdowns() {
    let page = html(
        "# Über `--gres` & *you*\n## A - b_c\n## Same\n## Same\n## Same\n## 日本\n## Mine {#same_1 .big}\n## {a, b}\n",
    );
    for id in ["uber-gres-you", "a-b_c", "same", "same_2", "same_3", "_1", "a-b"] {
        assert_contains(&page, &format!(" id=\"{id}\">"));
    }
    assert_contains(&page, r#"<h2 id="same_1" class="big">Mine</h2>"#);
}

#[test]
fn attribute_lists_attach_to_what_they_follow() {
    let page = html(
        "[](){#here} [a](#here){ .button target=_blank } ![*i*](https://example.org/i.png){: width=\"50%\" }\n{: .wide }",
    );
    let link = r##"<a class="button" target="_blank" href="#here">a</a>"##;
    let image = r#"<img width="50%" src="https://example.org/i.png" alt="i" />"#;
    assert_eq!(page, format!(r#"<p class="wide"><a id="here"></a> {link} {image}</p>"#));
    assert_eq!(html("`a`{b,c} *x*\\{.y} `n`{1..3}"), "<p><code>a</code>{b,c} <em>x</em>{.y} <code>n</code>{1..3}</p>");
}

#[test]
fn githubs_extensions_are_on_and_punctuation_is_left_alone() {
    let page = html(
        "- [x] ~~old~~ --gres \"a\"...\n\nSee https://example.org/a_(b)?c=1&d=2. (www.example.org) `https://example.org`",
    );
    assert_contains(&page, "<del>old</del> --gres \"a\"...");
    assert_contains(&page, "type=\"checkbox\"");
    assert_contains(
        &page,
        r#"<a href="https://example.org/a_(b)?c=1&amp;d=2">https://example.org/a_(b)?c=1&amp;d=2</a>. "#,
    );
    assert_contains(
        &page,
        r#"(<a href="http://www.example.org">www.example.org</a>) <code>https://example.org</code>"#,
    );
}

#[test]
fn code_titles_come_from_the_fence_or_a_comment() {
    for form in [
        "```text title=\"a <b>\"",
        "``` { .text title='a <b>' linenums=\"1\" }",
        "<!-- gresbook: title=\"a <b>\" -->\n```text",
    ] {
        let page = html(&format!("{form}\nx\n```"));
        assert_contains(&page, "a &lt;b&gt;</");
        assert_contains(&page, "language-text");
        assert_lacks(&page, "gresbook:");
    }
}

#[test]
fn front_matter_gives_the_title_and_may_hold_other_keys() {
    let book = TestBook::new().page("---\ntitle: 12.10\ntags: [a]\n---\nText {{ page.meta.tags }}");
    assert_eq!(book.html(), "<p>Text a</p>");
    assert_contains(&book.read("book/index.html"), "<title>12.10");
    assert_eq!(findings("---\ntitle: [a]\nclustre: x\n---\n"), ["markup/front-matter 2:8", "markup/front-matter 3:1"]);
    assert_eq!(findings("---\ntitle: a\n# Page\n"), ["markup/front-matter 1:1"]);
}

#[test]
fn slips_in_markup_are_found() {
    assert_eq!(findings("```bash\nls\n\ntext\n\n```bash\nls\n```\n"), ["markup/unclosed-fence 1:1"]);
    assert_eq!(findings("!!! note\n    ~~~\n    ls\n\ntext"), ["markup/unclosed-fence 2:5"]);
    assert_eq!(findings("!!! warnign\n    a"), ["markup/admonition-type 1:5"]);
    assert_eq!(
        findings("!!! note \"T\"\n  a\n\n!!! note: it's \"x\" y\n"),
        ["markup/container 1:1", "markup/container 4:1"]
    );
    assert_eq!(findings("| a |\n|---|\n| `x|y` |\n"), ["markup/table-row 3:6"]);
    TestBook::new().page("| a |\n|---|\n| `x|y` |\n").run(&["build"]).expect(1);
    assert_eq!(findings("| a | b |\n|---|---|\n| x | long\n text |\n"), ["markup/table-row 4:2"]);
    assert_eq!(findings("```text tset\n```\n\n<!-- gresbook: skip -->\n"), ["markup/mark 1:9", "markup/mark 4:16"]);
    assert_eq!(findings("# A {#a}\n# B {#a}\n"), ["markup/duplicate-id 2:1"]);
    assert_eq!(findings("See [this][label]."), ["link/undefined-reference 1:5"]);
    assert_eq!(findings(&format!("{} a", ">".repeat(5000))), ["markup/too-deep 1:202"]);
}

#[test]
fn look_alikes_raise_no_alarm() {
    let page = "!!! prerequisite \"Only a title\"\n\nText a[i][j] [1][2] [word]\n\n!!! notes\n    a\n\n!!! quota\n    a\n\n\
                ````markdown\n```bash\nls\n```\n````\n\n```rust,ignore hl_lines=\"1 2\"\n```\n\n!!! Careful, now !!!\n\n> ```\n> a\n> ```\n";
    assert_eq!(findings(page), [""; 0]);
}

#[test]
fn a_page_as_windows_saves_it_gives_the_same_site() {
    let page = "---\ntitle: T\n---\n!!! note  \n    ```text\n    a\n    ```\n\n{{ 1 + 1 }}";
    assert_eq!(html(&format!("\u{feff}{}", page.replace('\n', "\r\n"))), html(page));
    let book = TestBook::new().file("content/index.md", b"# A\ncaf\xe9\n");
    assert_eq!(book.findings(), ["config/unreadable-file content/index.md:2:4"]);
}
