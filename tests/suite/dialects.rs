//! Python-Markdown's blocks, and the inline extras that every book has.

use crate::harness::{TestBook, assert_contains, assert_lacks};
use crate::mkdocs::site;

fn squeezed(html: &str) -> String {
    html.replace(">\n", ">").replace("\n<", "<")
}

#[test]
fn python_markdowns_blocks_nest_as_they_do_there() {
    let cases = [
        ("- a\n\n      b", "<ul><li><p>a</p><p>b</p></li></ul>"),
        ("- a\n\n        code", "<ul><li><p>a</p><pre><code>code</code></pre></li></ul>"),
        ("- a\n      - b\n      - c", "<ul><li>a<ul><li>b</li><li>c</li></ul></li></ul>"),
        ("   1. a\n\n    b", "<ol><li><p>a</p><p>b</p></li></ol>"),
        ("1. a\n```\nx\n```\n1. b", "<ol><li>a<pre><code>x</code></pre></li><li>b</li></ol>"),
        ("a\n\t```\n\t x\n\n\ty\n\t```", "<p>a</p><pre><code> x\n\ny</code></pre>"),
        ("!!! a \"\"\n    in\nout", "<div class=\"admonition a\"><p>in</p></div><p>out</p>"),
        ("##Title", "<h2 id=\"title\">Title</h2>"),
        ("##\u{a0}A", "<h2 id=\"a\">\u{a0}A</h2>"),
        ("a\n    ```\n## B", "<p>a\n```</p><h2 id=\"b\">B</h2>"),
        (
            "# a | b\n---\t|---",
            "<div class=\"table\"><table><thead><tr><th># a</th><th>b</th></tr></thead><tbody></tbody></table></div>",
        ),
        ("<br>\n## A", "<p><br></p><h2 id=\"a\">A</h2>"),
        ("<div>\n*raw*\n\n    <p>x</p>\n</div>\n*a*", "<div>*raw*<p>x</p></div><p><em>a</em></p>"),
        ("[a][b]\n[b]: https://example.org", "<p><a href=\"https://example.org\">a</a></p>"),
        ("[a](my file.txt \"T\")", "<p><a href=\"my%20file.txt\" title=\"T\">a</a></p>"),
        ("- a\n  { .card }", "<ul><li class=\"card\">a</li></ul>"),
        (
            "1. a\n\n\t\t#b\n\n2. c\n\n    \td",
            "<ol><li><p>a</p><pre><code>#b</code></pre></li><li><p>c</p><pre><code>d</code></pre></li></ol>",
        ),
        (
            "- a\n        b\n        ```\n        c\n        ```\n        d",
            "<ul><li>a\nb<pre><code>c</code></pre>d</li></ul>",
        ),
        ("- a\n  ```\n<b>\n  ```\n\nc", "<ul><li>a<pre><code>&lt;b&gt;</code></pre></li></ul><p>c</p>"),
        (
            "```\na\n ```\nb\n```text\nc```",
            "<pre><code>a</code></pre><p>b</p><pre><code class=\"language-text\">c</code></pre>",
        ),
        ("```\n  ```\n  a\n  ```\n```\t", "<pre><code>  ```\n  a\n  ```</code></pre>"),
        ("a\n- b\n  - c\n\n  d", "<p>a</p><ul><li><p>b</p><ul><li>c</li></ul><p>d</p></li></ul>"),
        ("- a\n\n    <center>\n        *b*\n    </center>", "<ul><li><p>a</p><center><em>b</em></center></li></ul>"),
        ("<div><pre>a</div>\n\n## B\n\n<pre>c</pre>", "<div><pre>a</pre></div><h2 id=\"b\">B</h2><pre>c</pre>"),
        ("Oak { #oak }\n: Small", "<dl><dt id=\"oak\">Oak</dt><dd>Small</dd></dl>"),
        ("---\n\n: a\n\n    b", "<hr /><dl><dt></dt><dd><p>a</p><p>b</p></dd></dl>"),
        (
            "[a][b]\n\n[b]: https://example.org/1\n[b]: https://example.org/2",
            "<p><a href=\"https://example.org/2\">a</a></p>",
        ),
        ("``a` <mailto:b@example.org>", "<p><code>a</code> <a href=\"mailto:b@example.org\">b@example.org</a></p>"),
        (
            "[a](https://example.org){ download }\n\n[]: # (b)",
            "<p><a download=\"\" href=\"https://example.org\">a</a></p>",
        ),
        ("--- layout: plain\nparent: Zoo ---\n## A", "<h2 id=\"a\">A</h2>"),
        ("Author: Desk\nTeam: HPC\ntext", "<p>text</p>"),
        ("Note: read this\n\ntext", "<p>Note: read this</p><p>text</p>"),
        ("**Note:**a b**`c`** 2**-1", "<p><strong>Note:</strong>a b<strong><code>c</code></strong> 2**-1</p>"),
        ("[a] [b] [c] [d]\n\n[b]: https://example.org", "<p><a href=\"https://example.org\">a</a> [c] [d]</p>"),
        ("```$a\nb\n```\n```b c\n```", "<pre><code>$a\nb</code></pre><pre><code>b c</code></pre>"),
        (
            "Run: ```text\na\n```\nb\n```\nc\n```",
            "<p>Run:</p><pre><code class=\"language-text\">a</code></pre><p>b</p><pre><code>c</code></pre>",
        ),
        ("&#65 &#66;", "<p>A B</p>"),
        (
            "|a {: colspan=2 }|b|\n|-|-:|\n|c|d {: rowspan=2 }|",
            "<div class=\"table\"><table><thead><tr><th colspan=\"2\">a</th><th style=\"text-align: right\">b</th></tr></thead><tbody><tr><td>c</td><td rowspan=\"2\" style=\"text-align: right\">d</td></tr></tbody></table></div>",
        ),
        ("[a](https://example.org/b  \nc) d", "<p><a href=\"https://example.org/bc\">a</a> d</p>"),
        ("title: Set\n\ntext", "<p>text</p>"),
    ];
    let book = site("", "").file("docs/my file.txt", "");
    for (number, (markdown, _)) in cases.iter().enumerate() {
        book.write(&format!("docs/{number}.md"), markdown.replace("my file", "./my file"));
    }
    book.run(&["build"]).expect(0);
    for (number, (markdown, html)) in cases.iter().enumerate() {
        assert_eq!(
            squeezed(&book.article(&format!("book/{number}/index.html"))).replace("../", ""),
            *html,
            "{markdown}"
        );
    }
}

#[test]
fn a_sites_extensions_change_its_blocks() {
    let page = "#1 a\\ b\n\n- c\n\n  d\n\n    e\n";
    let settings =
        "markdown_extensions: [pymdownx.saneheaders, mdx_truly_sane_lists, pymdownx.escapeall: {nbsp: true}]";
    assert_eq!(squeezed(&site(settings, page).html()), "<p>#1 a\u{a0}b</p><ul><li><p>c</p><p>d</p><p>e</p></li></ul>");
    let plain = squeezed(&site("", page).html());
    assert_contains(&plain, "<h1");
    assert_contains(&plain, "<pre><code>e");
}

#[test]
fn a_site_may_title_code_with_its_language() {
    let settings = "markdown_extensions: [pymdownx.highlight: {auto_title: true, auto_title_map: {Python: Script}}]";
    let html = site(settings, "```\na\n```\n```py\nb\n```\n```julia\nc\n```\n```c title=\"d.c\"\nd\n```").html();
    let titles = html.split("<figcaption>").skip(1).filter_map(|rest| rest.split('<').next());
    assert_eq!(Vec::from_iter(titles), ["Text Only", "Script", "Julia", "d.c"]);
}

#[test]
fn a_footnote_may_start_with_any_block() {
    assert_contains(&site("", "a[^b]\n\n[^b]:\n    ??? info \"C\"\n        d").html(), "<summary>C</summary>");
}

#[test]
fn of_two_pages_at_one_address_a_baseline_publishes_the_one_that_mkdocs_does() {
    let book = site("", "").file("docs/a.md", "Old").file("docs/a/index.md", "New");
    assert_eq!(book.diagnostics()[0]["code"], "config/same-address");
    book.run(&["check", "--update-baseline"]);
    book.run(&["build", "--baseline"]).expect(0);
    assert_eq!(book.article("book/a/index.html"), "<p>New</p>");
}

#[test]
fn the_toc_marker_lists_the_headings() {
    let page = "# A\n\n[TOC]\n\n## B\n#### Deep\n### C & D\n## E\n\n`[TOC]`";
    let html = site("markdown_extensions: [toc: {title: Here, toc_depth: 2-3}]", page).html();
    assert_contains(
        &squeezed(&html),
        "<div class=\"toc\"><span class=\"toctitle\">Here</span><ul><li><a href=\"#b\">B</a><ul><li><a href=\"#c-d\">C &amp; D</a>\
         </li></ul></li><li><a href=\"#e\">E</a></li></ul></div><h2",
    );
    assert_contains(&html, "<code>[TOC]</code>");
}

#[test]
fn a_slip_in_raw_html_stays_in_its_place() {
    let cases = [
        ("<div class=\"a\">\n\nx <b>y", "<div class=\"a\"><p>x <b>y</p></b></div>"),
        ("x\n\n</div>\n\ny", "<p>x</p><p>y</p>"),
        ("!!! a \"\"\n    <div>\n\ny", "<div class=\"admonition a\"><div></div></div><p>y</p>"),
        (
            "<details>\n\n!!! a \"\"\n    </details>\n\ny",
            "<details><div class=\"admonition a\"></div></details><p>y</p>",
        ),
        ("Run sbatch <script> now", "<p>Run sbatch &lt;script> now</p>"),
        ("<script>'<div>'</script>", "<script>'<div>'</script>"),
    ];
    for (page, html) in cases {
        assert_eq!(squeezed(&TestBook::new().page(page).html()), html);
        assert_eq!(squeezed(&site("", page).html()), html);
    }
}

#[test]
fn an_unclosed_fence_is_reported_and_hides_nothing() {
    let book = site("", "- a\n\n    ```bash\n    b\n\n## C\n\n!!! note\n  d\n");
    assert_eq!(book.findings(), ["markup/unclosed-fence docs/index.md:3:5", "markup/container docs/index.md:8:1"]);
    assert_contains(&book.html(), "<h2 id=\"c\">");
}

#[test]
fn addresses_are_read_as_a_browser_reads_them() {
    let book = site("", "<img src=\"a.svg \" alt=\"\"> <a href=\"../../\nb/#b\">b</a> <a href=\"../../c/\">c</a>");
    let book = book.file("docs/a.svg", "").file("docs/b.md", "# B");
    std::fs::create_dir(book.path("docs/b")).unwrap();
    std::os::unix::fs::symlink("../b.md", book.path("docs/b/index.md")).unwrap();
    assert_eq!(book.findings(), ["link/missing-page docs/index.md:2:22"]);
    book.edit("docs/index.md", "../../c/", "b/");
    assert_contains(&book.html(), "<img src=\"a.svg\" alt=\"\"> <a href=\"b/#b\">");
}

#[test]
fn a_page_that_a_script_of_the_repository_writes_is_only_a_warning() {
    let book = TestBook::bare().file("site/mkdocs.yml", "site_name: Fir").file("site/docs/jobs/a.md", "");
    book.write("site/docs/index.md", "[a](lists/tools.md) [b](jobs/gone.md)");
    book.write("ci/make.sh", "lint site/docs/jobs\nlist > site/docs/lists/$name.md\n");
    let found = book.run(&["check", "--book", "site", "--format", "json"]).json();
    let severities = Vec::from_iter(found["diagnostics"].as_array().unwrap().iter().map(|found| &found["severity"]));
    assert_eq!(severities, ["warning", "error"]);
}

#[test]
fn myst_and_docusaurus_give_no_false_findings() {
    let pages = [
        "[a](#mémoire-réservée)\n\n## Mémoire réservée",
        "[a](disks/quota.md) ![b](@site/static/b.png) <img src=\"../_images/c.png\">",
        "1. Fast.\n\t```{hint}\n   Copy it.\n   ```\n2. Next.",
        "``````{grid-item-card} Source\n    ``````\n    text\n    ``````\n\n``````\n\nAfter.",
        "::::{grid}\n:::{grid-item}\n````{div}\n:::\n::::\n\n:::tip[A title]\nText\n:::",
        "[a](#plot) [b](#own)\n\n```{figure} a.png\n---\nname: plot\n---\n```\n\n## Title {/* #own */}",
        "% [a](gone.md)\n\n{/* [b](gone.md)\n\n*/}",
        "- ```bash\n  true\n  ```\n\n```{note}\nText\n```",
    ];
    let book = TestBook::bare().file("docs/disks/quota.md", "");
    for (number, page) in pages.iter().enumerate() {
        book.write(&format!("docs/tools/{number}.md"), page);
    }
    assert_eq!(book.findings(), [""; 0]);
}

#[test]
fn a_fault_in_a_myst_fence_is_reported_once_at_its_own_line() {
    let cases = [
        ("````{tab-item} A\n\n```{note}\n```bash\na\n```\n\n```c\nb\n```\n````", "a.md:3:1"),
        ("```{note}\n```bash\na\n```\n```\n\ntext", "a.md:1:1"),
        ("::::{dropdown} A\n\n```\na\n::::\n\n```\nb\n```", "a.md:3:1"),
    ];
    for (page, place) in cases {
        assert_eq!(TestBook::bare().file("a.md", page).findings(), [format!("markup/unclosed-fence {place}")]);
    }
}

#[test]
fn places_survive_respelling() {
    let page = "##A\n\n| a |\n|---|\n| `x|y` `--gres:gpu=1` |\n\n/// tip | T\n- step\n        ```bash\n        srun --jobname=a b\n        ```\n///\n";
    assert_eq!(
        site("", page).findings(),
        ["slurm/unknown-option docs/index.md:5:10", "slurm/unknown-option docs/index.md:10:14"]
    );
    let book =
        site("", "##A\n\n- a\n\n    {{ partition_table() }}\n").file("book.toml", "[markdown]\ntemplates = true");
    assert_contains(&book.file("data/clusters/fir.yaml", "partitions: {short: {max_time: 2h}}").html(), "2 hours");
}

#[test]
fn ids_follow_the_sites_settings() {
    let page = "# Größe & Zeit\n\n=== \"Fir\"\n    a\n\n=== \"Oak\"\n    b\n";
    let html = site("", page).html();
    assert_contains(&html, "id=\"groe-zeit\"");
    assert_contains(&html, "id=\"__tabbed_1_2\"");
    let slugify = "slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}";
    let settings = format!(
        "markdown_extensions:\n  toc:\n    {slugify}\n  pymdownx.tabbed:\n    {slugify}\n    combine_header_slug: true\n"
    );
    assert_contains(&site(&settings, page).html(), "id=\"größe--zeit-oak\"");
    let html = site("markdown_extensions: [toc: {separator: _}]", "## Multi-GPU  jobs").html();
    assert_eq!(html, "<h2 id=\"multi-gpu_jobs\">Multi-GPU  jobs</h2>");
}

#[test]
fn markdown_in_html_needs_no_blank_lines() {
    let page = "<div class=\"grid\" markdown>\n- *a*\n</div>\n*b*\n\n<p markdown=\"1\">*c*</p>\n\n<div>\n*d*\n</div>\n";
    let expected =
        "<div class=\"grid\"><ul><li><em>a</em></li></ul></div><p><em>b</em></p><p><em>c</em></p><div>*d*</div>";
    assert_eq!(squeezed(&TestBook::new().page(page).html()), expected);
}

#[test]
fn keys_emoji_and_abbreviations() {
    let page = "++ctrl+page-up++ in C++ or g++ :rocket: gpu:100:1 `:rocket:` \
        MIG MIGs MIG slice ![MIG](https://example.org/a.png)\n\n*[MIG]: Multi-instance\n*[MIG slice]: Part\n";
    assert_eq!(
        TestBook::new().page(page).html(),
        "<p><kbd>Ctrl</kbd>+<kbd>Page Up</kbd> in C++ or g++ 🚀 gpu:100:1 <code>:rocket:</code> \
         <abbr title=\"Multi-instance\">MIG</abbr> MIGs <abbr title=\"Part\">MIG slice</abbr> \
         <img src=\"https://example.org/a.png\" alt=\"MIG\" /></p>"
    );
    assert_eq!(
        site("markdown_extensions: [pymdownx.mark]", "==a b== x==1 == 2").html(),
        "<p><mark>a b</mark> x==1 == 2</p>"
    );
}

#[test]
fn annotations_leave_the_code() {
    let html =
        TestBook::new().page("```\na # (1)!\nf(2)\nb # why (2)!\n```\n\n1. One\n2. Two\n\n```\nc # (1)!\n```\n").html();
    let mark = |number| format!("<span class=\"annotation\" data-number=\"{number}\"></span>");
    let lines = [format!("a{}", mark(1)), "f(2)".to_owned(), format!("b # why{}", mark(2))];
    assert_contains(&html, &lines.map(|line| format!("<span class=\"line\">{line}\n</span>")).concat());
    assert_contains(&html, "<ol class=\"annotations\">");
    assert_contains(&html, "c # (1)!");
}

#[test]
fn an_annotated_script_is_checked_as_readers_copy_it() {
    let block = "```bash\n#!/bin/bash\n#SBATCH -t 5   (1)\nsrun \\ # (2)!\n  a\n```\n";
    let book = TestBook::new().page(&format!("{block}\n1. One\n2. Two\n"));
    assert!(book.diagnostics().is_empty());
    assert_lacks(&book.html(), "(1)");
    // With no list, the marks stay in the script.
    let found = TestBook::new().page(block).diagnostics();
    let codes: Vec<_> = found.iter().map(|problem| &problem["code"]).collect();
    assert_eq!(codes, ["slurm/directive", "shell/continuation"]);
}

#[test]
fn code_that_only_looks_like_an_annotation_stays() {
    let pages = [
        "```python\nn % (1)\nn // (1)\n```\n\n1. One\n",
        "```bash\nsolve # equation (3)\n```\n\n1. One\n    1. Two\n    1. Three\n",
        "1. One\n\n```bash\nsolve # equation (1)\n```\n\n2. Two\n",
    ];
    for page in pages {
        assert_lacks(&TestBook::new().page(page).html(), "annotation");
    }
}

#[test]
fn maths_becomes_mathml_where_the_book_has_it() {
    let page = "$a^2$, \\( b<c \\) and $5 or $6\n\n\\[\nx\n- y\n\\]\n\n\\begin{aligned}\na &= b\n\\end{aligned}\n";
    assert_lacks(&TestBook::new().page(page).html(), "<math");
    let book = site("markdown_extensions: [pymdownx.arithmatex]", page);
    let html = book.html();
    assert_eq!((html.matches("<math").count(), html.matches("display=\"block\"").count()), (4, 2), "{html}");
    assert_contains(&html, "<msup><mi>a</mi><mn>2</mn></msup>");
    assert_contains(&html, "<mo>&lt;</mo>");
    assert_contains(&html, "and $5 or $6");
    book.write("docs/index.md", "$\\nosuch{1}$ $\\text{<b>}$");
    assert_eq!(book.findings(), ["markup/maths docs/index.md:1:1"]);
    assert_contains(&book.html(), "<code>$\\nosuch{1}$</code>");
    assert_lacks(&book.html(), "<b>");
}

#[test]
fn any_mixture_of_the_dialects_marks_is_read_without_a_panic() {
    const PARTS: &[&str] = &[
        "\n",
        "\n",
        "\n\n",
        " ",
        "    ",
        "\t",
        "- ",
        "1. ",
        "> ",
        "```",
        "```{note}",
        "```{code-block} sh",
        ":::{tab-item} é",
        ":::",
        "/// tip | é",
        "///",
        "!!! note",
        "=== \"é\"",
        "<div markdown>",
        "<div",
        "</div>",
        "<br>",
        "<",
        "<!--",
        "-->",
        "<pre>",
        "$$",
        "$",
        "\\[",
        "\\]",
        "\\(",
        "\\)",
        "\\",
        "\\begin{a}",
        "\\end{a}",
        "é",
        "#",
        "|",
        "---",
        "`",
        "[a](",
        ")",
        "[ab][cd]",
        "*[é]: a",
        "++",
        ":ok:",
        "{ .a }",
        "{",
        "}",
        "^",
        "~",
        "==",
        "[^é]",
        "[^é]: ",
        "/// caption",
        "{ .annotate }",
        "(1)",
        "1/2",
        ":material-server:",
        "(a)=",
        ":a: b",
        "# (1)!",
        "\"",
        "{{",
        "{% include \"",
        "[^a]: ",
        ": ",
        "[a]: b",
        "<p markdown>",
        "</p>",
        "</pre>",
        "<script>",
        "~~~",
        "[TOC]",
        "{/* #",
        " */}",
    ];
    let mut random = fastrand::Rng::with_seed(8);
    let settings = "plugins: [autorefs, include-markdown, macros]\nmarkdown_extensions: \
        [pymdownx.arithmatex, pymdownx.caret, pymdownx.mark, pymdownx.smartsymbols, pymdownx.tilde]";
    let book = site(settings, "");
    for number in 0..300 {
        let text: String = (0..random.usize(..80)).map(|_| PARTS[random.usize(..PARTS.len())]).collect();
        book.write(&format!("docs/{number}.md"), text);
    }
    for dialect in ["python-markdown", "myst", "commonmark"] {
        book.write("book.toml", format!("[markdown]\ndialect = \"{dialect}\""));
        assert_contains(&book.run(&["build"]).expect(1).stderr, "301 pages");
    }
}
