//! MkDocs' plug-ins and Markdown extensions: each, with its options, carries over or is named.

use crate::harness::{TestBook, assert_contains, assert_lacks};
use crate::mkdocs::{sidebar, site};

#[test]
fn extensions_and_their_options_carry_over() {
    let magic = "{pymdownx.magiclink: {repo_url_shortener: true, hide_protocol: true}}";
    let cases = [
        ("codehilite", "    :::text hl_lines=\"1\"\n    a", "\"language-text\"><span class=\"line marked\">a\n"),
        ("codehilite", "    #!/bin/true\n    a", "<code>#!/bin/true\na"),
        ("toc", "    :::text\n    a", "<code>:::text\na"),
        ("toc", "```{.text #run}\na\n```\n[b](#run)", "<pre id=\"run\">"),
        ("toc", "## A ## {#b}", "<h2 id=\"b\">A</h2>"),
        ("toc", "[a]: https://example.org\n  \"T\"\n\n[a]", "<p><a href=\"https://example.org\" title=\"T\">a</a></p>"),
        ("{toc: {marker: '[ALL]'}}", "[ALL]\n\n## A", "<li><a href=\"#a\">A</a>"),
        ("nl2br", "a\nb", "a<br />\nb"),
        ("footnotes", "a[^1]\n\n///Footnotes Go Here///\n\nb\n\n[^1]: c", "</ol>\n</div>\n<p>b</p>"),
        (
            "pymdownx.critic",
            "{++a++} {~~b~>c~~} `{--d--}`",
            "<ins>a</ins> <del>b</del><ins>c</ins> <code>{--d--}</code>",
        ),
        ("pymdownx.keys", "++left-control+num-plus++", "<kbd>Left Ctrl</kbd>+<kbd>Num +</kbd>"),
        ("{pymdownx.superfences: {disable_indented_code_blocks: true}}", "a\n\n    *b*", "<p><em>b</em></p>"),
        ("{pymdownx.highlight: {default_lang: toml}}", "```\na\n```", "class=\"language-toml\""),
        (magic, "Ask help@example.org.", "<a href=\"mailto:help@example.org\">help@example.org</a>."),
        (magic, "Clone git@example.org:tools", "<p>Clone git@example.org:tools</p>"),
        (magic, "See https://github.com/a/b/issues/3", ">a/b#3</a>"),
        (magic, "See https://example.org/a", "<a href=\"https://example.org/a\">example.org/a</a>"),
        ("toc", "Ask help@example.org.", "<p>Ask help@example.org.</p>"),
        ("pymdownx.blocks.admonition", "/// admonition | T\n    type: warning\n\na\n///", "\"admonition warning\""),
        (
            "pymdownx.blocks.details",
            "/// details | T\n    open: True\n    type: tip\na\n///",
            "\"admonition tip\" open>",
        ),
        ("pymdownx.blocks.tab", "/// tab | A\na\n///\n/// tab | B\n    new: true\nb\n///", "id=\"__tabbed_2_1\""),
        ("pymdownx.blocks.caption", "a\n/// caption\n    attrs: {id: fig}\nb\n///", "\"captioned\" id=\"fig\""),
    ];
    for (extension, page, html) in cases {
        let book = site(&format!("markdown_extensions: [{extension}]"), &format!("\n{page}\n"));
        assert_contains(&book.html(), html);
        assert_eq!(book.findings(), [""; 0], "{extension}");
    }
}

#[test]
fn an_icons_title_is_in_its_headings_id() {
    let settings = "markdown_extensions: [{pymdownx.emoji: {options: {custom_icons: [icons]}}}]";
    let book = site(settings, "## :own-fir: Jobs").file("icons/own/fir.svg", "<svg><title>Fir</title></svg>");
    assert_contains(&book.html(), "<h2 id=\"fir-jobs\">");
}

#[test]
fn options_that_do_not_carry_over_are_named_once() {
    let settings = "plugins: [blog, {group: {enabled: true, plugins: [glightbox]}}, {group: {plugins: [optimize]}}]\n\
        markdown_extensions:\n- toc: {baselevel: 2}\n- pymdownx.critic: {mode: view}\n\
        - pymdownx.magiclink: {repo_url_shorthand: true, social_url_shorthand: false}\n\
        - pymdownx.snippets: {base_path: [..]}\n";
    let book = site(settings, "--8<-- \"a.md\"\n");
    assert_eq!(book.findings(), ["link/missing-include docs/index.md:1:9", "config/ignored mkdocs.yml:2:11"]);
    assert_eq!(
        book.diagnostics()[1]["message"],
        "gresbook ignores plug-ins `glightbox`; the avatars, reading times and related links of `blog`; options \
         `pymdownx.magiclink.repo_url_shorthand`, `toc.baselevel`; snippets outside the book, in `..`"
    );
}

#[test]
fn a_snippet_takes_several_ranges_and_may_run_past_the_end() {
    let book = site("markdown_extensions: [pymdownx.snippets]", "```\n--8<-- \"a.txt:1:1,-2:90\"\n```\n");
    assert_contains(&book.file("a.txt", "a\nb\nc\nd\n").html(), "<code>a\nc\nd\n</code>");
}

#[test]
fn include_markdown_takes_what_the_plug_in_does() {
    let part =
        "---\ntitle: Hidden\n---\n# A\n```\n# code\n```\n<!--s-->\n    one\n<!--e-->\nB\n<!--s-->\n    two\n<!--e-->\n";
    let with = |options: &str| {
        let home = format!("{{% include-markdown \"../part.md\" {options} %}}\n");
        site("plugins: [{include-markdown: {dedent: true}}]", &home).file("part.md", part)
    };
    let html = with("heading-offset=2").html();
    assert!(html.starts_with("<h3 id=\"a\">A</h3>\n<pre><code># code\n"), "{html}");
    assert_eq!(with("start='<!--s-->' end='<!--e-->'").html(), "<p>one</p>\n<p>two</p>");

    let book = with("start='<!--s-->' end='<!--gone-->'");
    assert_eq!(book.findings(), ["link/missing-include docs/index.md:1:22"]);
    book.write("book.toml", "[rules]\n\"link/missing-include\" = \"warning\"\n");
    assert_contains(&book.html(), "two");
}

#[test]
fn the_page_that_tags_file_names_lists_the_tags() {
    for (home, end) in [("# Tags\n\n[TAGS]\n\nEnd", "<p>End</p>"), ("# Tags", "</ul>")] {
        let book =
            site("plugins: [{tags: {tags_file: index.md}}]", home).file("docs/a.md", "---\ntags: [GPU]\n---\n# A");
        let html = book.html();
        assert_contains(&html, "<h2 id=\"tag:gpu\">GPU</h2>\n<ul>\n<li><a href=\"a/\">A</a>");
        assert!(html.trim_end().ends_with(end) && !html.contains("[TAGS]"), "{html}");
    }
}

#[test]
fn a_folder_may_hide_itself_or_arrange_its_first_entries() {
    let book = site("plugins: [awesome-pages]", "# Home").file("docs/.pages", "arrange: [index.md, c.md]");
    let book = book.file("docs/a.md", "# A").file("docs/c.md", "# C").file("docs/b/x.md", "# X");
    assert_eq!(sidebar(&book.file("docs/b/.pages", "hide: true")), "[ Home C A ]");
}

fn monorepo() -> TestBook {
    let nav = "plugins: [monorepo]\nnav:\n- index.md\n- Oak: '!include ./oak/mkdocs.yml'\n- More: '*include more/*/mkdocs.yml'";
    site(nav, "# Home\n[jobs](oak-cluster/jobs.md#gpus)")
        .file("oak/mkdocs.yml", "site_name: Oak cluster\nnav: [{Batch: jobs.md}]")
        .file("oak/docs/jobs.md", "## GPUs\n[home](../index.md) ![rack](rack.png) [elm](../c/elm/index.md)")
        .file("oak/docs/rack.png", "")
        .file("more/elm/mkdocs.yml", "site_name: c/elm\ndocs_dir: pages")
        .file("more/elm/pages/index.md", "# Elm")
}

#[test]
fn a_monorepos_sites_are_folders_of_one() {
    let book = monorepo();
    assert_eq!(book.findings(), [""; 0]);
    assert_eq!(sidebar(&book), "[ Home Oak [ Batch ] More [ c/elm [ Elm ] ] ]");
    assert_contains(&book.html(), "href=\"oak-cluster/jobs/#gpus\"");
    assert_contains(
        &book.article("book/oak-cluster/jobs/index.html"),
        "<a href=\"../../\">home</a> <img src=\"../rack.png\" alt=\"rack\" /> <a href=\"../../c/elm/\">elm</a>",
    );
    assert_contains(&book.read("book/oak-cluster/jobs.md"), "GPUs");
    book.edit("oak/docs/jobs.md", "rack.png", "gone.png");
    assert_eq!(book.findings(), ["link/missing-image oak/docs/jobs.md:2:29"]);
}

#[test]
fn an_included_sites_private_files_stay_private() {
    let book = monorepo().file("oak/docs/staff/.htaccess", "Require valid-user").file("oak/docs/staff/a.md", "Wombat");
    let book = book.file("oak/docs/.gitignore", "notes.md").file("oak/docs/notes.md", "Wombat");
    assert_lacks(&book.html(), "Wombat");
    assert_eq!(book.built_files_with("wombat"), [""; 0]);
    assert_contains(&book.run(&["build", "--out", "oak/docs/out"]).expect(2).stderr, "holds the book's own files");
}
