//! A folder with `mkdocs.yml` is a book: its settings, addresses, navigation, includes and macros.

use crate::harness::{TestBook, assert_contains, assert_lacks};

const NONE: [&str; 0] = [];

/// An MkDocs site with these further settings and this home page.
pub(crate) fn site(settings: &str, home: &str) -> TestBook {
    TestBook::bare().file("mkdocs.yml", format!("site_name: Fir guide\n{settings}")).file("docs/index.md", home)
}

/// The titles in the home page's sidebar, with brackets round what is nested.
pub(crate) fn sidebar(book: &TestBook) -> String {
    book.run(&["build"]).expect(0);
    let page = book.read("book/index.html");
    let html = page.split_once("id=\"gb-sidebar\"").unwrap().1.split_once("</nav>").unwrap().0;
    let parts = html.split('<').skip(1).flat_map(|part| {
        let (tag, text) = part.split_once('>').unwrap();
        [
            if tag.starts_with("ul") {
                "["
            } else if tag == "/ul" {
                "]"
            } else {
                ""
            },
            text.trim(),
        ]
    });
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

#[test]
fn pages_keep_their_addresses() {
    let settings = "docs_dir: ./source/\nexclude_docs: |\n  drafts/  # not yet\n  *.tmp.md\n  !keep.tmp.md\n";
    let book = site(settings, "").file("source/README.md", "[a](a/README.md) [b](b.markdown) [c](/c/)");
    for page in ["a/README.md", "b.markdown", "c/index.md", "c/README.md", "keep.tmp.md", "SUMMARY.md"] {
        book.write(&format!("source/{page}"), page);
    }
    for page in ["x/drafts/a.md", "a.tmp.md", "templates/a.md"] {
        book.write(&format!("source/{page}"), "[dead](nowhere.md)");
    }
    assert_eq!(book.html(), r#"<p><a href="a/">a</a> <a href="b/">b</a> <a href="c/">c</a></p>"#);
    assert_contains(&book.read("book/index.html"), "Fir guide");
    assert_contains(&book.article("book/c/index.html"), "c/index.md");
    assert!(book.path("book/keep.tmp/index.html").exists() && book.path("book/SUMMARY/index.html").exists());
    assert!(!book.path("book/x").exists());
}

#[test]
fn without_directory_urls_pages_are_html_files() {
    let settings =
        "use_directory_urls: false\nplugins:\n  - redirects:\n      redirect_maps:\n        old.md: a/b.md#b\n";
    let book = site(settings, "[b](a/b.md)").file("docs/a/b.md", "# B\n[up](../index.md) <img src=\"i.png\">");
    let book = book.file("docs/a/i.png", "");
    assert_contains(&book.html(), r#"href="a/b.html""#);
    assert_contains(&book.article("book/a/b.html"), r#"<a href="../">up</a> <img src="i.png">"#);
    assert_contains(&book.read("book/old.html"), "a/b.html#b");
}

#[test]
fn tags_are_never_run_and_settings_are_inherited() {
    let settings = "INHERIT: base.yml\nsite_url: !ENV [HOME, 'https://example.org/fir/']\nsite_description: !ENV HOME\n\
        x: !!python/object/apply:os.system [touch ran]\nsite_name: Again\n";
    let book = site(settings, "# Home").file("base.yml", "site_name: Base\nnav:\n  - Start: index.md\n");
    assert_eq!(sidebar(&book), "[ Start ]");
    assert_contains(&book.read("book/sitemap.xml"), "https://example.org/fir/");
    assert_contains(&book.read("book/index.html"), "Home - Again");
    assert!(!book.path("ran").exists());
}

#[test]
fn faults_in_the_settings_have_their_lines() {
    assert_eq!(site("nav: [a\n", "").findings()[0].split(':').next(), Some("config/invalid mkdocs.yml"));
    assert_eq!(site("docs_dir: ../other\n", "").findings(), ["config/invalid mkdocs.yml:2:11"]);
    assert_eq!(site("INHERIT: mkdocs.yml\n", "").findings(), ["config/invalid mkdocs.yml:2:10"]);
    assert_eq!(site("nav:\n  - Jobs: job.md\n", "").findings(), ["link/missing-page mkdocs.yml:3:11"]);
}

#[test]
fn what_is_ignored_is_listed_once() {
    let settings = "theme:\n  custom_dir: overrides\nplugins: [search, glightbox, {rss: {enabled: false}}]\nhooks: [h.py]\n\
        markdown_extensions: [admonition, wikilinks]\nextra_css: [own.css]\n\
        extra_javascript: [own.js, 'https://cdn.example.org/a.js', 'https://cdn.example.org/mathjax.js']\n";
    let book =
        site(settings, "![logo](logo.svg)").file("docs/own.css", "").file("docs/own.js", "").file("docs/a.md", "");
    let book = book.file("overrides/logo.svg", "<svg/>").file("overrides/main.html", "");
    let [notice] = &book.diagnostics()[..] else { panic!("{:?}", book.findings()) };
    assert_eq!(
        notice["message"],
        "gresbook ignores plug-ins `glightbox`; hooks `h.py`; Markdown extensions `wikilinks`; the theme's \
         templates in `overrides`; styles and scripts that are not files of the site `https://cdn.example.org/a.js`"
    );
    book.run(&["build"]).expect(0);
    let page = book.read("book/a/index.html");
    assert_contains(&page, r#"<link rel="stylesheet" href="../own.css">"#);
    assert_contains(&page, r#"<script defer src="../own.js">"#);
    assert_lacks(&page, "cdn.example.org");
    assert!(book.path("book/logo.svg").exists() && !book.path("book/main.html").exists());
}

fn with_pages(book: TestBook) -> TestBook {
    let pages = [("jobs/index", "Jobs"), ("jobs/a", "A"), ("jobs/b", "B"), ("jobs/c", "C"), ("help", "Help")];
    pages.iter().fold(book, |book, (path, title)| book.file(&format!("docs/{path}.md"), format!("# {title}")))
}

#[test]
fn navigation_follows_nav_and_the_plug_ins() {
    let nav = "nav:\n  - index.md\n  - Running:\n    - jobs/index.md\n    - Second: jobs/b.md\n  - Out: https://example.org\n";
    assert_eq!(sidebar(&with_pages(site(nav, "# Home"))), "[ Home Running [ Second ] Out ]");
    assert_eq!(sidebar(&with_pages(site("", "# Home"))), "[ Home Help Jobs [ A B C ] ]");

    let book = with_pages(site("plugins: [awesome-pages]", "# Home"));
    let book = book.file("docs/.pages", "nav:\n  - index.md\n  - Running: jobs\n  - ...\n");
    let book = book.file("docs/jobs/.pages", "order: desc\nnav:\n  - index.md\n  - b.md\n  - '*'\n");
    assert_eq!(sidebar(&book), "[ Home Running [ B C A ] Help ]");

    let book = with_pages(site("plugins: [literate-nav]", "# Home"));
    let book =
        book.file("docs/SUMMARY.md", "- [Not this](help.md)\n\n<!--nav-->\n- [Start](index.md)\n- [Running](jobs/)\n");
    assert_eq!(
        sidebar(&book.file("docs/jobs/SUMMARY.md", "- [Last](c.md)\n- *.md\n")),
        "[ Start Running [ Last A B ] ]"
    );
}

#[test]
fn references_cross_pages() {
    let home = "# Home\n[queues][ref-queues], [Long jobs][], [here][home] and a[i][j].\n";
    let book =
        site("plugins: [autorefs]", home).file("docs/jobs/q.md", "[](){#ref-queues}\n## Long jobs\n[back][home]");
    let links = r##"<a href="jobs/q/#ref-queues">queues</a>, <a href="jobs/q/#long-jobs">Long jobs</a>, <a href="#home">here</a>"##;
    assert_contains(&book.html(), &format!("{links} and a[i][j]."));
    assert_contains(&book.article("book/jobs/q/index.html"), r##"href="../../#home""##);
    book.edit("docs/jobs/q.md", "ref-queues", "ref-queue");
    assert_eq!(book.findings(), ["link/missing-anchor docs/index.md:2:10"]);
    assert_eq!(book.diagnostics()[0]["help"], "did you mean `ref-queue`?");
}

#[test]
fn snippets_start_at_their_base_paths() {
    let settings = "markdown_extensions:\n  - pymdownx.snippets:\n      base_path: [parts, !relative $docs_dir]\n      \
        auto_append: [end.md]\n      dedent_subsections: true\n";
    let book = site(settings, "--8<-- \"a.md\"\n```\n--8<-- \"job.sh:2\"\n```\n[Ask][desk] about QOS.\n");
    let book = book.file("parts/a.md", "First").file("docs/job.sh", "if a\n  b\n");
    let book = book.file("parts/end.md", "*[QOS]: Quality \"of\" service\n[desk]: https://example.org/\n");
    let html = book.html();
    assert_contains(&html, "<p>First</p>\n<pre><code>b\n");
    assert_contains(
        &html,
        r#"<a href="https://example.org/">Ask</a> about <abbr title="Quality &quot;of&quot; service">QOS</abbr>."#,
    );
    book.edit("docs/index.md", "a.md", "../../a.md");
    assert_eq!(book.findings(), ["link/missing-include docs/index.md:1:9"]);
}

#[test]
fn include_markdown_takes_what_lies_between_its_marks() {
    let book = site(
        "plugins: [include-markdown]",
        "!!! note\n    {%\n  include-markdown \"p/a.md\" start=\"<!--a-->\" end=\"<!--b-->\"\n%}\n",
    );
    let book = book.file("docs/p/a.md", "No<!--a-->[b](b.md)\n\nMore<!--b-->No").file("docs/p/b.md", "");
    assert_contains(&book.html(), "</p>\n<p><a href=\"p/b/\">b</a></p>\n<p>More</p>\n</div>");
}

#[test]
fn pages_are_templates_only_when_asked() {
    let book = site("extra: {desk: '*Ask*'}\n", "{{ desk }} `{{ desk }}` {% if\n");
    assert_eq!(book.html(), "<p>{{ desk }} <code>{{ desk }}</code> {% if</p>");
    book.edit("docs/index.md", " {% if", "");
    book.write("book.toml", "[markdown]\ntemplates = true\n");
    assert_eq!(book.html(), "<p><em>Ask</em> <code>{{ desk }}</code></p>");
    let native =
        TestBook::new().page("{{ x }}").file("book.toml", "[book]\ntitle = \"T\"\n[markdown]\ntemplates = false\n");
    assert_eq!(native.html(), "<p>{{ x }}</p>");
}

#[test]
fn macros_expand_values_in_prose_and_code() {
    let settings = "extra: {project: p100, path: [a, b]}\nplugins:\n  - macros:\n      include_dir: parts\n      \
        include_yaml: [v.yml, {more: v.yml}]\n";
    let home = "---\nown: 7\n---\n`{{ project }}` {{ config.extra.path | join('/') }} {{ own }} {{ more.quota.home }}\n\
        {% for k, v in quota.items() %}{{ k }}={{ v }}{% endfor %} {% include 'end.txt' with context %}\n";
    let book = site(settings, home).file("v.yml", "quota: {home: 5 TB}").file("parts/end.txt", "{{ extra.project }}");
    let book = book.file("docs/raw.md", "---\nrender_macros: false\n---\n{{ project }}");
    assert_eq!(book.html(), "<p><code>p100</code> a/b 7 5 TB\nhome=5 TB p100</p>");
    assert_eq!(book.article("book/raw/index.html"), "<p>{{ project }}</p>");
}

#[test]
fn a_macro_that_needs_python_is_a_placeholder_to_check_and_an_error_to_build() {
    let home = "{{ apps.table() }} [a](#from-the-macro) [b]({{ apps.url }})\n\n```bash\n#!/bin/bash\n\
        #SBATCH --time={{ apps.time }}\n#SBATCH --jobname=a\n```\n";
    let book = site("plugins: [macros]", home);
    assert_eq!(book.findings(), ["template/macro docs/index.md:1:4", "slurm/unknown-option docs/index.md:6:9"]);
    book.edit("docs/index.md", "jobname", "job-name");
    book.run(&["check"]).expect(0);
    assert_contains(&book.run(&["build"]).expect(1).stderr, "3 errors");
    assert!(!book.path("book").exists());
}

#[test]
fn a_book_toml_and_data_add_the_cluster() {
    let script = "```bash\n#!/bin/bash\n#SBATCH --time=3:00:00\ntrue\n```\n";
    let book = site("plugins: [macros]", &format!("{script}{{{{ cluster.partitions.short.max_time }}}}\n"));
    let book = book.file("data/clusters/fir.yaml", "partitions:\n  short: {default: true, max_time: 2h}\n");
    assert_eq!(book.findings(), ["slurm/time-limit docs/index.md:3:9"]);
    book.run(&["build"]).expect(1);
    book.write("book.toml", "[rules]\n\"slurm/*\" = \"off\"\n");
    assert_contains(&book.html(), "2 hours");
    book.edit("docs/index.md", "partitions", "partitons");
    assert_eq!(book.findings(), ["template/unknown-variable docs/index.md:6:12"]);
}

#[test]
fn what_the_sites_own_code_may_write_is_only_a_warning() {
    let home =
        "[a](table.md) [b](job.diff) [c](gone.md) [d](list.md#made) [e](index.md#__codelineno-0-1) [f](/portal/)";
    let book = site("hooks: [h.py]", home).file("h.py", "open('docs/table.md', 'w')").file(".gitignore", "*.diff");
    let book = book.file("docs/list.md", "---\ntemplate: list.html\ncluster: [a]\nnew: 1\nnew: 2\n---\n");
    let errors: Vec<_> = book.diagnostics().into_iter().filter(|found| found["severity"] == "error").collect();
    assert_eq!(
        errors.iter().map(|error| &error["message"]).collect::<Vec<_>>(),
        ["there is no page or file `gone.md`"]
    );
}

#[test]
fn an_option_of_the_sites_own_is_mentioned_once() {
    let book = site("", &format!("```bash\n{}srun --frobnicate=1 a\n```\n", "srun --image=x a\n".repeat(6)));
    assert_eq!(book.findings(), ["slurm/unknown-option docs/index.md:2:6", "slurm/unknown-option docs/index.md:8:6"]);
    assert_contains(book.diagnostics()[0]["help"].as_str().unwrap(), "6 times");
}

#[test]
fn only_what_every_recent_slurm_refuses_is_an_error() {
    let script =
        "```bash\n#!/bin/bash\n#SBATCH --gres=gpu:2 --gpus-per-node=2\n#SBATCH --hint=wide --ntasks-per-core=1\n```\n";
    let book = site("", script);
    assert_eq!(book.findings(), ["slurm/invalid-value docs/index.md:4:9"]);
    book.run(&["check"]).expect(0);
    book.edit("docs/index.md", " --ntasks-per-core=1", "");
    book.run(&["check"]).expect(1);
    let old_form = site("", "Give sbatch `--gres=gpu=2`.").diagnostics();
    assert_eq!((&old_form[0]["severity"], &old_form[0]["help"]), (&"warning".into(), &"write `--gres=gpu:2`".into()));
}

#[test]
fn a_bare_folder_is_checked_with_its_myst_fences() {
    let page = "(gpus)=\n# GPUs\n\n{{ x }} [a](other.md#Big.Jobs) [b](gpus) [c](/site/) [d](../../out.md) [e](gone.md)\n\n\
        ::::{tab-set}\n:::{tab-item} One\n:sync: one\n\n````{note}\n```{code-block} bash\n:caption: A job\n\n#!/bin/bash\n\
        #SBATCH --jobname=a\n```\n````\n:::\n::::\n\n```{literalinclude} job.sh\n:language: bash\n```\n";
    let book = TestBook::bare().file("guide/gpus.md", page).file("guide/other.md", "# Big jobs\n[a](#gpus)");
    let book = book.file("guide/job.sh", "#!/bin/bash\n#SBATCH --gres:gpu=1\n").file("node_modules/a.md", "[a](b.md)");
    let expected = [
        "link/missing-page guide/gpus.md:4:76",
        "slurm/unknown-option guide/gpus.md:15:9",
        "slurm/unknown-option guide/job.sh:2:9",
    ];
    assert_eq!(book.findings(), expected);
    assert_contains(&book.run(&["build"]).expect(2).stderr, "no book.toml, mkdocs.yml or zensical.toml");
    assert_contains(&TestBook::bare().run(&["check"]).expect(2).stderr, "no book.toml, mkdocs.yml or zensical.toml");
    assert_eq!(TestBook::bare().file("a.md", ":::{note}\n:::").file("data/x.yaml", "[").findings(), NONE);
    assert_eq!(TestBook::bare().file("a.md", ":::{note}\ntext").findings(), ["markup/unclosed-fence a.md:1:1"]);
}

#[test]
fn the_navigation_may_lead_to_the_site_above() {
    let book = site("nav: [index.md, Centre: ../]", "# Home");
    book.run(&["build"]).expect(0);
    assert_contains(&book.read("book/index.html"), "<a href=\"./../\">Centre</a>");
}

#[test]
fn zensical_toml_is_read_as_mkdocs_yml_is() {
    let settings = "[project]\nsite_name = 'Fir'\nnav = [{ Start = 'index.md' }, { More = ['b.md'] }]\n";
    let book = TestBook::bare().file("zensical.toml", settings).file("docs/b.md", "# Bé");
    book.write("docs/index.md", "[a](#__tabbed_1_1) [b](b.md#be) ==new==\n\n=== \"Oak\"\n\n    One.\n");
    assert_eq!(sidebar(&book), "[ Start More [ Bé ] ]");
    assert_contains(&book.html(), "<mark>new</mark>");

    let slugs = "[project.markdown_extensions.toc.slugify]\nkwds = { case = 'lower' }\n";
    book.write("zensical.toml", format!("{settings}[project.markdown_extensions.pymdownx.tabbed]\n{slugs}"));
    assert_eq!(book.findings(), ["link/missing-anchor docs/index.md:1:24"]);
    book.write("zensical.toml", "[project]\nsite_name = \n");
    assert_eq!(book.findings(), ["config/invalid zensical.toml:2:13"]);
}

#[test]
fn analytics_and_unknown_diagrams_are_named_with_what_to_do_and_social_links_carry_over() {
    let settings = "extra:\n  analytics: {provider: google}\n  social: [{link: 'https://help.example.org/desk'}]\n\
        markdown_extensions: [{pymdownx.superfences: {custom_fences: [{name: mermaid}, {name: dot}]}}]";
    let book = site(settings, "# Home");
    let text = book.run(&["build"]).expect(0).stdout;
    assert_contains(&text, "gresbook ignores custom fences `dot`; settings `extra.analytics`");
    ["your provider's tag to `head`", "export each as an image"]
        .iter()
        .for_each(|advice| assert_contains(&text, advice));
    assert_contains(&book.read("book/index.html"), "<a href=\"https://help.example.org/desk\">help.example.org</a>");
}

#[test]
fn a_page_that_a_script_of_the_repository_writes_is_only_a_warning() {
    let book = TestBook::bare().file(".git/HEAD", "").file("site/mkdocs.yml", "site_name: T");
    book.write("site/docs/index.md", "[a](lists/tools.md) [b](made.md) [c](gone.md)");
    book.write(
        "ci/make.sh",
        "cd \"$top/site/docs/lists\"\necho > site/docs/made.md\nls site/docs/ other/docs/gone.md\n",
    );
    let report = book.run(&["check", "--book", "site", "--format", "json"]).expect(1).json();
    let severities = Vec::from_iter(report["diagnostics"].as_array().unwrap().iter().map(|found| &found["severity"]));
    assert_eq!(severities, ["warning", "warning", "error"]);
}

#[test]
fn tag_lists_players_and_markdown_include_leave_no_hole() {
    let home =
        "<!-- material/tags { exclude: [Old] } -->\n\n![type:video](https://example.org/a.webm)\n\n{! part.txt !}\n";
    let book = site("markdown_extensions: [{markdown_include.include: {base_path: docs}}]", home)
        .file("docs/part.txt", "Part");
    for (name, meta) in [("a", "tags: [GPU jobs]"), ("b", "tags: [GPU jobs, Old]"), ("c", "tags: [Plans]\ndraft: true")]
    {
        book.write(&format!("docs/{name}.md"), format!("---\n{meta}\n---\n# Page {name}"));
    }
    let html = book.html();
    assert!(
        html.starts_with("<h2 id=\"tag:gpu-jobs\">GPU jobs</h2>\n<ul>\n<li><a href=\"a/\">Page a</a></li>\n</ul>\n"),
        "{html}"
    );
    assert_contains(&html, "<p><a href=\"https://example.org/a.webm\">Play the video</a></p>\n<p>Part</p>");
    assert_lacks(&html, "Plans");
}
