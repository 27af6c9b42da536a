//! The pages of MkDocs' macros plug-in are Jinja, and can use gresbook's values and directives too.

use crate::harness::{TestBook, assert_contains, assert_lacks, repository};
use crate::mkdocs::site;

const MACROS: &str = "plugins: [macros]\nmarkdown_extensions: [admonition, pymdownx.snippets]\n";
const CLUSTER: &str = "partitions:\n  short: {default: true, max_time: 2h, description: '<b>*A|B*</b>'}\n  long: {max_time: 2d, max_jobs: 4}\n";

fn with_cluster(home: &str) -> TestBook {
    site(&format!("{MACROS}extra: {{shown: [long], bold: '**b**'}}"), home).file("data/clusters/fir.yaml", CLUSTER)
}

/// The home page, published despite its faults.
fn excused(book: &TestBook) -> String {
    book.run(&["check", "--update-baseline"]).expect(0);
    book.run(&["build", "--baseline"]).expect(0);
    assert_eq!(book.built_files_with("\u{fffd}"), [""; 0]);
    book.article("book/index.html")
}

#[test]
fn templates_give_what_jinja2_gave() {
    let cases = std::fs::read_to_string(repository().join("tests/jinja/cases.txt")).unwrap();
    let cases = cases.strip_suffix('\n').unwrap().split("\n----\n").map(|case| case.split_once("\n====\n").unwrap());
    let book = site("plugins: [{macros: {include_dir: parts, include_yaml: [values.yaml]}}]", "");
    let book = book.copy("tests/jinja/parts", "parts").copy("tests/jinja/values.yaml", "values.yaml");
    let fenced = |text: &str| format!("```text\n>{text}<\n```\n");
    cases
        .clone()
        .enumerate()
        .for_each(|(index, (template, _))| book.write(&format!("docs/{index}.md"), fenced(template)));
    let findings = book.run(&["check", "--format", "short"]).stdout;
    excused(&book);
    let given = cases.enumerate().map(|(index, (_, output))| (book.read(&format!("book/{index}.md")), fenced(output)));
    let wrong = Vec::from_iter(given.filter(|(ours, theirs)| ours != theirs).map(|(ours, theirs)| ours + &theirs));
    assert!(wrong.is_empty() && findings.is_empty(), "{findings}{}", wrong.join("\n"));
}

#[test]
fn a_finding_is_at_the_place_that_the_author_edits() {
    let home = "{% for n in [1, 2] -%}\n{{ n }} [a](gone.md)\n{% endfor %}\n!!! note\n    {% include 'part.txt' indent content %}\n\n\
        {{ 1 + }} {{ 'é' ~ 1 // 0 }}\n{% endif %}\n{% include 'absent.txt' %}\n";
    let book = site(MACROS, home).file("docs/part.txt", "Text\n\n```bash\nsbatch --jobname=a x\n```\n{{ tpyo }}");
    let expected = [
        "link/missing-page docs/index.md:2:13",
        "template/syntax docs/index.md:7:6",
        "template/evaluation docs/index.md:7:20",
        "template/syntax docs/index.md:8:1",
        "link/missing-include docs/index.md:9:4",
        "slurm/unknown-option docs/part.txt:4:8",
        "template/macro docs/part.txt:6:4",
    ];
    assert_eq!(book.findings(), expected);
    assert_contains(excused(&book).split("</div>").next().unwrap(), "jobname");
}

#[test]
fn what_needs_python_is_named_once_and_readers_are_told_of_the_gap() {
    let home = "{% set app = apps['x'] %}{% if app.is_down %}Down{% else %}Up{% endif %} {% if flag %}On{% endif %}\n\n\
        {{ apps.y }} [help]({{ 'a' | fixed }}) {% if optional %}Never{% endif %}\n\n```bash\nsbatch --time={{ app.time }} a\n```\n";
    let book = site(&format!("{MACROS}repo_url: https://git.example.org/r\nedit_uri: edit/docs"), home);
    book.write("main.py", "env.variables.apps = load()\nenv.variables['flag'] = 1\ndef fixed(link): pass\n");
    let named = Vec::from_iter(book.diagnostics().iter().map(|found| found["message"].as_str().unwrap().to_owned()));
    assert_eq!(named, ["`apps`", "`flag`", "the filter `fixed`"].map(|name| format!("{name} needs the site's Python")));
    assert_contains(&book.run(&["build"]).expect(1).stderr, "4 errors");
    let html = excused(&book);
    assert_contains(&html, "<p>⟨missing⟩ ⟨missing⟩</p>\n<p>⟨missing⟩ <a href=\"#gb-missing\">help</a></p>");
    assert_contains(&html, "<a href=\"https://git.example.org/r/edit/docs/index.md\">the page's source</a>");
}

#[test]
fn the_tags_of_other_languages_stay_as_they_are_typed() {
    let home = "## Title {#own}\n\n```text\n${#a[@]} {{ .Values.name }} {{ user }}\n--8<-- \"{{ 'job' }}.txt\"\n```\n{# gone #}";
    let book = site(MACROS, home).file("job.txt", "{{ item | upper }} {% if %}");
    assert_eq!(book.findings(), ["template/syntax docs/index.md:4:13", "template/macro docs/index.md:4:32"]);
    let html = excused(&book);
    assert_contains(&html, "${#a[@]} {{ .Values.name }} {{ user }}\n{{ item | upper }} {% if %}");
    assert_contains(&html, "id=\"own\"");
    assert_lacks(&html, "gone");
}

#[test]
fn a_title_is_expanded_and_a_failed_block_leaves_the_next_line_its_own() {
    let home = "---\ntitle: 'Release {{ version }}'\nversion: 2\n---\n{% if gone.x -%}\nText\n{% endif -%}\n## Next\n";
    let book = site(MACROS, home);
    assert_contains(&excused(&book), "Next</h2>");
    assert_contains(&book.read("book/index.html"), "<title>Release 2 - ");
}

#[test]
fn the_plugins_settings_are_obeyed() {
    let settings = "extra: {a: 1}\nnav: [Start: index.md]\nplugins:\n  - macros: {j2_variable_start_string: '[[', \
        j2_variable_end_string: ']]', on_undefined: silent, render_by_default: false, force_render_paths: 'ind*'}";
    let book =
        site(settings, "[[ a ]] {{ a }} ([[ absent ]]) [[ page.title ]] [[ page.file.src_path ]] [[ git.status ]]");
    book.write("docs/plain.md", "{% if %}");
    assert_eq!(book.html(), "<p>1 {{ a }} () Start index.md False</p>");
}

#[test]
fn facts_print_as_in_a_native_page_and_stay_text() {
    let home = "{% macro about(p) %}*{{ p.description }}*{% endmacro %}\n\
        {% for name in shown %}{{ cluster.partitions[name].max_time }} {{ bold }}{% endfor %}\n\
        {% for name, p in cluster.partitions %}{{ name | code }}={{ p.max_time | slurm }} {{ p.max_jobs | default(value='any') }};{% endfor %}\n\
        {{ cluster.partitions.values() | selectattr('max_jobs', 'lt', 9) | map(attribute='name') | join }} \
        {{ cluster.partitions.keys() | sort | list(last='or') }}\n\
        {{ about(cluster.partitions.short) }} `{{ cluster.partitions.short.description | lower }}`\n";
    let expected = "<p>2 days <strong>b</strong>\n<code>short</code>=02:00:00 any;<code>long</code>=2-00:00:00 4;\nlong long or short\n\
        <em>&lt;b&gt;*A|B*&lt;/b&gt;</em> <code>&lt;b&gt;*a|b*&lt;/b&gt;</code></p>";
    assert_eq!(with_cluster(home).html(), expected);
}

#[test]
fn a_misspelt_or_unknown_fact_is_an_error() {
    let home = "{% set p = cluster.partitions.short %}{% if p.max_job %}{% endif %}\n{{ p.max_jobs }}\n{{ p.max_jobs + 1 }}\n\
        {{ cluster.partitions.values() | map(attribute='max_jobs') | join }}\n{{ gpu_table(colums=1) }}\nA {{ partition_table() }}\n";
    let expected = [
        "unknown-variable 1:47",
        "unknown-fact 2:4",
        "unknown-fact 3:4",
        "unknown-fact 4:1",
        "unknown-argument 5:14",
        "not-alone 6:6",
    ];
    assert_eq!(
        with_cluster(home).findings(),
        expected.map(|found| format!("template/{}", found.replace(' ', " docs/index.md:")))
    );
}

#[test]
fn directives_components_and_snippets_with_values_work_in_a_page_of_macros() {
    let home = "{% macro table() %}{{ partition_table() }}{% endmacro %}\n!!! note\n    {{ table() }}\n\n\
        - {{ <limit name=\"long\" /> }}\n\n--8<-- \"part.txt\"\n";
    let limit = "{% component limit(name) %}\nUp to\n\n{{ cluster.partitions[name].max_time }}\n{% endcomponent %}";
    let book = with_cluster(home).file("components/limit.md", limit).file("part.txt", "{{ cluster.name }} {{ bold }}");
    let html = book.html();
    assert_contains(html.split("<ul>").next().unwrap(), "<table");
    assert_contains(&html, "<p>Up to</p>\n<p>2 days</p>\n</li>\n</ul>\n<p>fir <strong>b</strong></p>");
}

#[test]
fn a_page_of_macros_has_the_limits_of_any_other() {
    let pages = [
        "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}".to_owned(),
        "{% set n = namespace(s='ab') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}".to_owned(),
        "{{ 'x' * 40000000 }}".to_owned(),
        "{% if 1 %}".repeat(41) + &"{% endif %}".repeat(41),
        format!("{{% if 0 %}}{}{{% endif %}}", "{% elif 0 %}".repeat(5000)),
        format!("{{{{ 1{} }}}}", "+1".repeat(20_000)),
        format!("{{{{ {}1{} }}}}", "[".repeat(9000), "]".repeat(9000)),
    ];
    for page in pages {
        assert!(
            site(MACROS, &page).findings().iter().any(|found| found.starts_with("template/too-large")),
            "{page:.60}"
        );
    }
    let endless = [
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        "{% include 'index.md' %}",
        "{% set n = namespace(l=[]) %}{% for a in range(99999) %}{% set n.l = [n.l] %}{% endfor %}",
        "{% set n = namespace() %}{% set n.a = n %}{{ n }}",
        "{% include '../../outside.txt' %}",
    ];
    endless.iter().for_each(|page| _ = site(MACROS, page).run(&["check"]).expect(1));
}

#[test]
fn read_csv_gives_a_table() {
    let home = "!!! note\n    {{ read_csv('gpus.csv', keep_default_na=False) }}\n";
    for plugins in ["[{table-reader: {data_path: docs}}]", "[macros, table-reader]"] {
        let book = site(&format!("plugins: {plugins}"), home).file("docs/gpus.csv", "GPU,Use\nA100,\"a|b, *c*\nd\"\n");
        assert_contains(&book.html(), "<td>a|b, <em>c</em><br>d</td>");
    }
}

#[test]
fn an_include_from_another_site_becomes_a_link() {
    let book = site(
        MACROS,
        "```bash\n--8<-- \"https://example.invalid/a.sh\"\n```\n\n--8<-- \"https://example.invalid/b.md\"\n",
    );
    assert_eq!(book.findings(), ["template/macro docs/index.md:2:9"]);
    let html = excused(&book);
    ["a.sh", "b.md"]
        .iter()
        .for_each(|file| assert_contains(&html, &format!("<a href=\"https://example.invalid/{file}\">")));
    assert_lacks(&html, "<pre");
}

#[test]
fn no_mixture_of_tags_brings_a_panic_or_publishes_a_token() {
    let words = "cluster cluster.partitions p m x shown . [ ] ( ) { } , | = == % ~ < / > ' \"é\" 1 if else in is not none \
        list code default( gpu_table( set for with from import as include macro call elif indent content raw";
    let words = Vec::from_iter(words.split_whitespace());
    let starts =
        ["{{", "{{-", "{%", "{% if", "{% elif", "{% for p in", "{% set x =", "{% macro m", "{% include", "{% with"];
    let others = [
        "{% endif %}",
        "{% else -%}",
        "{% endfor %}",
        "{% endmacro %}",
        "{% endset %}",
        "{#",
        "#}",
        "\n",
        "é",
        "`",
        "    ",
    ];
    let (mut random, book) = (fastrand::Rng::with_seed(17), with_cluster(""));
    for number in 0..400 {
        let mut part = || {
            let (start, other) = (starts[random.usize(..starts.len())], others[random.usize(..others.len())]);
            let inside = Vec::from_iter((0..random.usize(..6)).map(|_| words[random.usize(..words.len())])).join(" ");
            format!("{start} {inside} {}{other}", if start.starts_with("{{") { "}}" } else { "%}" })
        };
        book.write(&format!("docs/{number}.md"), (0..number % 8).map(|_| part()).collect::<String>());
    }
    excused(&book);
    assert_eq!(
        ["\u{1}", "\u{fdd0}", "\u{fdd1}"]
            .map(|token| book.built_files_with(token))
            .concat()
            .iter()
            .find(|path| path.ends_with(".html")),
        None
    );
}
