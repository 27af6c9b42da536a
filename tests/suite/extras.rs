//! What Material's authors use daily, in native books too: lines, footnotes, icons, captions, marks and diagrams.

use crate::harness::{TestBook, assert_contains, assert_lacks};
use crate::mkdocs::site;

fn html(page: &str) -> String {
    TestBook::new().page(page).html()
}

fn with(extension: &str, page: &str) -> TestBook {
    site(&format!("markdown_extensions: [{extension}]"), page)
}

#[test]
fn lines_are_numbered_and_marked_outside_their_text() {
    let shown = html("```python linenums=\"9\" hl_lines=\"3 1-1 70\"\n'''a\nb'''\nc\n```\n");
    let lines = [
        "<span class=\"line marked\" data-line=\" 9\"><span class=\"s\">'''a\n</span></span>",
        "<span class=\"line\" data-line=\"10\"><span class=\"s\">b'''</span>\n</span>",
        "<span class=\"line marked\" data-line=\"11\">c\n</span>",
    ];
    assert_eq!(shown, format!("<pre><code class=\"language-python\">{}</code></pre>", lines.concat()));
    let everywhere =
        with("pymdownx.highlight: {linenums: true}", "```\na\n```\n\n``` {.text .no-copy linenums=\"0\"}\nb\n```\n");
    assert_contains(&everywhere.html(), "data-line=\"1\">a\n");
    assert_contains(&everywhere.html(), "<code class=\"language-text no-copy\">b\n");
    let faulty = TestBook::new().page("```text linenums=on hl_lines=\"1 two\"\na\n```\n");
    assert_eq!(faulty.findings(), ["markup/mark content/index.md:1:9", "markup/mark content/index.md:1:21"]);
}

#[test]
fn footnotes_end_the_page_in_the_order_of_their_references() {
    let page = "A[^b] B[^jobs] C[^B] [note](#fn:b)\n\n[^jobs]:\n    One[^deep]\n\n    Two\n\n[^b]: First\n\n\
        [^unused]: Kept\n\n[^deep]: Inner\n\n## Jobs\n";
    for book in [TestBook::new().page(page), with("footnotes", page)] {
        assert_eq!(book.findings(), [""; 0]);
        let shown = book.html();
        let (text, notes) = shown.split_once("<div class=\"footnote\">").unwrap();
        assert_contains(text, "B<sup id=\"fnref:jobs\"><a class=\"footnote-ref\" href=\"#fn:jobs\">2</a></sup>");
        assert_contains(text, "C<sup id=\"fnref2:b\"><a class=\"footnote-ref\" href=\"#fn:b\">1</a></sup>");
        assert_contains(text, "<h2 id=\"jobs\">");
        let notes: Vec<_> = notes.split("<li id=\"fn:").skip(1).map(|note| note.split_once('"').unwrap()).collect();
        assert_eq!(notes.iter().map(|(label, _)| *label).collect::<Vec<_>>(), ["b", "jobs", "deep", "unused"]);
        assert_contains(notes[0].1, "href=\"#fnref2:b\"");
        assert_contains(notes[1].1, "<p>Two&nbsp;<a class=\"footnote-backref\" href=\"#fnref:jobs\"");
        assert_lacks(notes[3].1, "backref");
    }
}

#[test]
fn an_icon_is_drawn_in_the_page_and_named_where_it_stands_alone() {
    let shown = html(
        "# :material-server:{ .lg } Nodes\n\n[:material-github:](https://example.org) :fontawesome-solid-house:\n",
    );
    assert_contains(
        &shown,
        "<h1 id=\"nodes\"><span class=\"lg twemoji\" aria-hidden=\"true\"><svg viewBox=\"0 0 24 24\"><path d=\"M",
    );
    assert_contains(&shown, "org\"><span class=\"twemoji\" role=\"img\" aria-label=\"github\"><svg ");
    assert_contains(&shown, "CC BY 4.0");

    let misspelt = TestBook::new().page("See :material-githb: at gpu:simple-a:1");
    assert_eq!(misspelt.findings(), ["markup/icon content/index.md:1:6"]);
    assert_contains(&misspelt.diagnostics()[0].to_string(), "did you mean `material-github`?");
    assert_eq!(misspelt.html(), "<p>See :material-githb: at gpu:simple-a:1</p>");

    let own = with("pymdownx.emoji: {options: {custom_icons: [overrides/.icons]}}", "## :our-logo: Us")
        .file("overrides/.icons/our/logo.svg", "<?xml version=\"1.0\"?>\n<svg><g/></svg>\n");
    assert_eq!(own.html(), "<h2 id=\"us\"><span class=\"twemoji\" aria-hidden=\"true\"><svg><g/></svg></span> Us</h2>");
}

#[test]
fn pairs_of_signs_mark_text_and_leave_paths_and_sums_alone() {
    let marked = [
        ("The Z^x^ link, and model-7^AB^.", "The Z<sup>x</sup> link, and model-7<sup>AB</sup>."),
        ("C~6~H~12~O~6~ and A^*T*^A", "C<sub>6</sub>H<sub>12</sub>O<sub>6</sub> and A<sup><em>T</em></sup>A"),
        ("==a **b**\nc== ^^`d`^^ ~~e~~", "<mark>a <strong>b</strong>\nc</mark> <ins><code>d</code></ins> <del>e</del>"),
        ("*a ==b* c== x\\^2\\^ y^2^", "<em>a ==b</em> c== x^2^ y<sup>2</sup>"),
        (
            "`#!python f(1)` `#!/bin/sh -l`",
            "<code class=\"language-python\"><span class=\"f\">f</span>(<span class=\"n\">1</span>)</code> <code>#!/bin/sh -l</code>",
        ),
    ];
    let plain = [
        "2^10+2^20",
        "~/a:~/b",
        "~ann/bin:~bob/bin",
        "about ~5 or ~6 GB",
        "a==b and c==d",
        "=== a ===",
        "^a|^b",
        "x^2 and y^ 3",
    ];
    for (page, shown) in marked.into_iter().chain(plain.map(|page| (page, page))) {
        let extensions = "pymdownx.mark, pymdownx.caret, pymdownx.tilde, pymdownx.inlinehilite";
        assert_eq!([html(page), with(extensions, page).html()], [0, 1].map(|_| format!("<p>{shown}</p>")));
    }
    assert_eq!(html("~old~"), "<p><del>old</del></p>");
    assert_eq!(with("pymdownx.tilde", "~low~ ~a b~").html(), "<p><sub>low</sub> ~a b~</p>");
    assert_eq!(site("", "~a~ x^2^ ==b== `#!sh c`").html(), "<p>~a~ x^2^ ==b== <code>#!sh c</code></p>");
}

#[test]
fn the_contents_show_a_heading_as_readers_see_it() {
    let book = TestBook::new().page("## CO~2~ :material-leaf: ++ctrl++\n");
    book.run(&["build"]).expect(0);
    assert_contains(&book.read("book/index.html"), "<a href=\"#co2-ctrl\">CO2  Ctrl</a>");
}

#[test]
fn keys_have_their_labels_and_signs() {
    assert_eq!(
        html("++arrow-up++ ++control+slash++"),
        "<p><kbd data-sign=\"↑\">Up</kbd> <kbd>Ctrl</kbd>+<kbd>/</kbd></p>"
    );
}

#[test]
fn only_a_site_that_asks_for_smart_symbols_has_them() {
    let page = "Use 1/3 of it --> done (c) 21st 11th 12nd, not 1/2/2027, a/1/2, 11/4 or ---> `-->`";
    let rest = "12nd, not 1/2/2027, a/1/2, 11/4 or ---&gt; <code>--&gt;</code></p>";
    let book = with("pymdownx.smartsymbols", page);
    assert_eq!(book.html(), format!("<p>Use ⅓ of it → done © 21<sup>st</sup> 11<sup>th</sup> {rest}"));
    assert_eq!(book.findings(), [""; 0]);
    assert_contains(&with("pymdownx.smartsymbols: {fractions: false}", page).html(), "1/3 of it →");
    assert_eq!(html(page), format!("<p>Use 1/3 of it --&gt; done (c) 21st 11th {rest}"));
}

#[test]
fn a_caption_makes_a_figure_of_the_block_above() {
    let page = "Text\n\n![a](https://example.org/a.png)\n/// caption\nAn *image*\n///\n\n!!! note\n    | a |\n    |---|\n\n    \
        /// table-caption | <\n    Sizes\n    ///\n\n[It](#__table-caption_1)\n";
    for book in [TestBook::new().page(page), with("pymdownx.blocks.caption", page)] {
        let shown = book.html().replace('\n', "");
        let image = "<p><img src=\"https://example.org/a.png\" alt=\"a\" /></p>";
        assert_contains(
            &shown,
            &format!(
                "Text</p><figure class=\"captioned\">{image}<figcaption><p>An <em>image</em></p></figcaption></figure>"
            ),
        );
        assert_contains(
            &shown,
            "Note</p><figure class=\"captioned caption-above\" id=\"__table-caption_1\"><div class=\"table\">",
        );
        assert_contains(
            &shown,
            "<figcaption><span class=\"caption-prefix\">Table 1.</span><p>Sizes</p></figcaption></figure></div>",
        );
    }
    let unclosed = TestBook::new().page("A\n/// caption\nB\n\nC\n/// caption\nD\n///\n");
    assert_eq!(unclosed.findings(), ["markup/unclosed-fence content/index.md:2:1"]);
    assert_eq!(["<figure", "</figure>", "data-block"].map(|tag| unclosed.html().matches(tag).count()), [2, 2, 0]);
}

#[test]
fn an_annotated_block_is_tied_to_the_list_after_it() {
    let blocks = [
        "A (1) B (2)\n{ .annotate }",
        "<div class=\"annotate\" markdown>\n> A (1) B (2)\n</div>",
        "!!! note annotate \"A (1) B (2)\"\n    C",
    ];
    for block in blocks {
        let shown = html(&format!("Before (1)\n\n{block}\n\n1. One (1)\n"));
        assert_contains(&shown, "A <span class=\"annotation\">1</span> B (2)");
        assert_contains(&shown, "<ol class=\"annotations\">\n<li>One (1)");
        assert_contains(&shown, "Before (1)");
    }
}

#[test]
fn dollars_in_prose_are_never_maths() {
    let prose = [
        "In $HOME/$USER, ${A}/${B}, $(pwd)/$(date), $PATH:$HOME and $A$B.",
        "It costs $5-$10, $5 or 6$, or 5$/h and 10$/h.",
        "Use $@ or $*, $? and $!, out_$ID.$TASK and ^a$|^b$.",
        "Both $$ and $$ are the process, as is $HOME/$",
    ];
    for page in prose {
        assert_eq!(with("pymdownx.arithmatex", page).html(), format!("<p>{page}</p>"));
    }
    let across_code = [
        ("It makes run_$JOB_TAG (here `$JOB_TAG`).", "It makes run_$JOB_TAG (here <code>$JOB_TAG</code>)."),
        ("A `b\nc` $HOME/$USER `d` \\` $A/$B \\`", "A <code>b c</code> $HOME/$USER <code>d</code> ` $A/$B `"),
        ("Write $$ as in `$${VAR}`, \\[so\\].", "Write $$ as in <code>$${VAR}</code>, [so]."),
    ];
    for (page, shown) in across_code {
        assert_eq!(with("pymdownx.arithmatex", page).html(), format!("<p>{shown}</p>"));
    }
    for code in ["```\n$a\n```", "- ```\n  $a", "    ```", "> ````\n> ```\n> ````"] {
        let book = TestBook::new().file("book.toml", "[book]\ntitle = \"T\"\n[markdown]\nmaths = true");
        assert_contains(&book.page(&format!("{code}\n\n$HOME/$USER\n\n```\n```\n")).html(), "<p>$HOME/$USER</p>");
    }
}

#[test]
fn formulas_are_read_as_mathjax_reads_them() {
    let formulas = [
        "the $n$th of $HOME",
        "CO$_2$",
        "$<$100",
        "5 $\\mu$m",
        "*so* $a*b*c_1 + d_2$.",
        "$O(n log n)$",
        "$RAM = nodes * mem$",
        "\\(ab\\)c",
        "> $$ a \\over {b \\over c} $$",
        "so $$x = 1$$ holds",
        "\\[ \\mbox{a} \\tag{1} \\]",
        "\\begin{equation} a \\label{eq:a} \\end{equation}",
        "!!! note \"$x$\"\n    $5",
    ];
    let book = with("pymdownx.arithmatex", &formulas.join("\n\n"));
    assert_eq!(book.findings(), [""; 0]);
    let shown = book.html();
    assert_eq!((shown.matches("<math").count(), shown.matches("<mfrac").count()), (formulas.len(), 2), "{shown}");
    assert_contains(&shown, "<mtext>(1)</mtext>");
    assert_contains(&shown, "th of $HOME");
    assert_lacks(&shown, "eq:a");

    book.write("docs/index.md", "$\\frac{\\alpha}{\\nosuch}$");
    assert_contains(&book.diagnostics()[0].to_string(), "the command `\\\\nosuch`");
}

#[test]
fn mermaid_is_published_and_loaded_only_for_a_diagram() {
    let book = TestBook::new().page("`mermaid`");
    let is_published = || {
        book.run(&["build"]).expect(0);
        assert_lacks(&book.read("book/index.html"), "diagram");
        book.path("book/gresbook/mermaid.min.js").exists()
    };
    assert!(!is_published());
    book.write("content/a.md", "```mermaid\ngraph LR\nA --> B\n```\n");
    assert!(is_published());
    assert_contains(&book.article("book/a/index.html"), "A --&gt; B");
    assert_contains(&book.read("book/a/index.html"), "data-mermaid=\"../gresbook/mermaid.min.js?");
    book.write("content/m.js", "");
    book.write("book.toml", "[book]\ntitle = \"T\"\n[markdown]\nmermaid = \"m.js\"\n");
    assert!(!is_published());
    assert_contains(&book.read("book/a/index.html"), "diagram.js");
    assert_contains(&book.read("book/a/index.html"), "data-mermaid=\"../m.js\"");
}

#[test]
fn a_site_for_material_keeps_its_palette_and_starts_in_the_scheme_that_its_styles_know() {
    let page = |settings: &str| {
        let book = TestBook::bare().file("mkdocs.yml", format!("site_name: T\n{settings}")).file("docs/a.css", "");
        let book = book.file("docs/index.md", "---\nhide: [toc]\n---\n## Part\n");
        book.run(&["build"]).expect(0);
        book.read("book/index.html")
    };
    let light = page("theme: {name: material, palette: {primary: deep purple}}\nextra_css: [a.css]");
    assert_contains(&light, "light-dark(#673ab7,#673ab7)");
    assert_contains(&light, "data-starts-in=\"light\" data-light=\"default deep-purple\"");
    assert!(light.find("material.css") < light.find("a.css"));
    assert_lacks(&light, "On this page");
    assert_contains(&page("theme: material"), "data-starts-in=\"\"");
    assert_contains(
        &page("theme: {name: material, palette: {scheme: slate}}\nextra_css: [a.css]"),
        "data-starts-in=\"dark\"",
    );
    assert_lacks(&page("theme: readthedocs"), "material");
}
