//! Values, conditions, loops and components in pages.

use crate::harness::{TestBook, assert_contains, assert_lacks};

const CLUSTER: &str = "
nodes:
  g: {hosts: 'g[1-2]', memory: 512G, gpus: {a100: 4}}
partitions:
  gpu: {nodes: 'g[1-2]', max_time: 48h}
  gpu-devel: {nodes: g1}
  long: {nodes: g2, max_time: unlimited}
";

fn book(page: &str) -> TestBook {
    TestBook::new().file("data/clusters/demo.yaml", CLUSTER).page(page)
}

/// Each finding as `code line:column help`.
fn faults(page: &str) -> Vec<String> {
    let brief = |d: &serde_json::Value| {
        let code = d["code"].as_str().unwrap().trim_start_matches("template/");
        format!("{code} {}:{} {}", d["line"], d["column"], d["help"].as_str().unwrap_or_default())
    };
    book(page).diagnostics().iter().map(brief).collect()
}

#[track_caller]
fn assert_faults(page: &str, expected: &[&str]) {
    let found = faults(page);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.starts_with(b)), "{found:#?}");
}

#[test]
fn quantities_print_for_people_and_for_slurm() {
    let page = "{% set t = cluster.partitions.gpu.max_time %}{{ t }}; {{ t | slurm | code }}; {{ t.seconds / 3600 }}; {{ 'for ' ~ t }}; \
                {{ t | upper }}; {{ cluster.partitions.long.max_time }}; {{ cluster.partitions.long.max_time.seconds }}";
    assert_eq!(
        book(page).html(),
        "<p>2 days; <code>2-00:00:00</code>; 48; for 2 days; 2 DAYS; unlimited; unlimited</p>"
    );
}

#[test]
fn lists_read_as_prose() {
    let page = "{{ cluster.partitions | keys | list(last='or', code=true) }}; {{ ['a'] | list }}; {{ cluster.partitions | values | join(sep='/') }}";
    assert_eq!(
        book(page).html(),
        "<p><code>gpu</code>, <code>gpu-devel</code> or <code>long</code>; a; gpu/gpu-devel/long</p>"
    );
}

#[test]
fn an_unknown_fact_is_false_in_a_condition() {
    let tests = [
        "t",
        "t.seconds > 1",
        "t.seconds / 60 <= 1",
        "1 < t.seconds",
        "t is defined",
        "'a' in p.allow_accounts",
        "t.text | lower == 'a'",
    ];
    let conditions: String =
        tests.iter().map(|test| format!("{{% if {test} %}}yes{{% else %}}no{{% endif %}} ")).collect();
    let page = format!(
        "{{% set p = cluster.partitions['gpu-devel'] %}}{{% set t = p.max_time %}}{conditions}{{{{ t | default(value='?') }}}}"
    );
    assert_eq!(book(&page).html(), "<p>no no no no no no no ?</p>");
}

#[test]
fn an_unknown_fact_is_an_error_when_printed() {
    for use_of in ["t", "t | code", "t | slurm", "t.seconds + 1", "'a' ~ t", "t | upper"] {
        let column = 4 + use_of.find("t").unwrap();
        let page = format!("{{% set t = cluster.partitions['gpu-devel'].max_time %}}\n{{{{ {use_of} }}}}");
        assert_faults(&page, &[&format!("unknown-fact 2:{column} add it to the database")]);
    }
}

#[test]
fn one_run_reports_every_fault_with_its_likely_fix() {
    let page = "{{ clustr.name }}\n{% if cluster.partitions.gpu.max_tim %}a{% endif %}\n{{ cluster.partitions.gpu-devel.max_time }}\n\
                {{ 1 | cod }} {{ 1 + 'a' }} {{ 1 2 }}\n\n{{ gpu_tabel() }}\n\n{{ gpu_table(partiton='gpu') }}\n\n{{ gpu_table(partition='gpo') }}\n\n\
                See {{ gpu_table() }}\n\n{{ gpu_table }} {% fro %} {% endif %} {{ a";
    assert_faults(
        page,
        &[
            "unknown-variable 1:4 did you mean `cluster`?",
            "unknown-variable 2:30 did you mean `max_time`?",
            "unknown-variable 3:23 write `cluster.partitions[\"gpu-devel\"]`",
            "unknown-directive 4:8 did you mean `code`?",
            "evaluation 4:18",
            "syntax 4:34",
            "unknown-directive 6:4 did you mean `gpu_table`?",
            "unknown-argument 8:14 did you mean `partition`?",
            "bad-argument 10:24 did you mean `gpu`?",
            "not-alone 12:8",
            "unknown-variable 14:4 did you mean `gpu_table()`?",
            "syntax 14:17 did you mean `for`?",
            "syntax 14:27",
            "syntax 14:39",
        ],
    );
}

#[test]
fn a_fault_raises_no_further_ones() {
    let page = "{% set p = cluster.partitons.gpu %}\n{{ p.max_time | slurm }} [a]({{ p.name }}.md) {% for x in p.nodes %}{{ x }}{% endfor %}\n\n\
                {{ gpu_table(partition=p.name) }}\n\n{% for q in [1] %}{{ q }}";
    assert_faults(page, &["unknown-variable 1:20", "syntax 6:1 end it with `{% endfor %}`"]);
    let broken = book("{{ cluster.partitions.gpu.max_time }} {{ nope }}\n\n{{ gpu_table() }}")
        .file("data/clusters/demo.yaml", "a: [");
    let codes: Vec<_> = broken.diagnostics().iter().map(|d| d["code"].as_str().unwrap().to_owned()).collect();
    assert_eq!(codes, ["template/unknown-variable", "data/syntax"]);
}

#[test]
fn code_comments_and_heading_ids_are_literal() {
    let page = "# T {#id}\n\n`{{ x }}` \\{{ y }} {% raw %}{{ z }}{% endraw %}{# gone #} <!-- {{ old }} -->\n\n    {% if a %}\n    {{ b }}\n\n\
                !!! note \"`{{ t }}`\"\n    ```text\n    ${#a[@]} {% end %}\n    ```\n\n| a | b |\n|-|-|\n| {{ 1 | code }} | `{{ c }}` |\n";
    let html = book(page).html();
    for literal in [
        "id=\"id\"",
        "{{ x }}",
        "{{ y }}",
        "{{ z }}",
        "{% if a %}\n{{ b }}",
        "{{ t }}",
        "${#a[@]} {% end %}",
        "{{ c }}",
    ] {
        assert_contains(&html, literal);
    }
    assert_lacks(&html, "gone");
    assert_faults("`{{ cluster.name }}`", &["literal-code 1:2"]);
}

#[test]
fn a_block_marked_template_is_expanded() {
    let body = "${#a[@]} {{ 'a_*b <c>' | quote }}\n{% for n in [1, 2] %}\n{{ n }}\n{% endfor %}\n```";
    for start in ["```text template", "<!-- gresbook: template -->\n```text"] {
        assert_contains(
            &book(&format!("{start}\n{body}")).html().replace("&#39;", "'"),
            "${#a[@]} 'a_*b &lt;c&gt;'\n1\n2\n</code>",
        );
    }
    assert_faults("```text template\n{{ 'a\\n```' }}\n```", &["evaluation 2:1"]);
}

#[test]
fn values_stay_text_wherever_they_are_printed() {
    let text = "# <script>\"x\"</script> | *a* _b_ `c` [d](e.md) &amp; {{ 1 }} :smile: ++ctrl++ \\";
    let shown = "# &lt;script&gt;\"x\"&lt;/script&gt; | *a* _b_ `c` [d](e.md) &amp;amp; {{ 1 }} :smile: ++ctrl++ \\";
    let page = "{{ data.x.t }}\n\n| a |\n|-|\n| {{ data.x.t }} |\n| {{ data.x.t | code }} |\n\n<p title=\"{{ data.x.t }}\">{{ data.x.t }}</p>\n\n{{ '1. *a*' }} {{ '*a*' | safe }}";
    let html = book(page).file("data/x.yaml", format!("t: '{text}'")).html().replace("<!---->", "");
    let quoted = shown.replace('"', "&quot;");
    for part in [
        format!("<p>{shown}</p>"),
        format!("<td>{shown}</td>"),
        format!("<code>{shown}</code>"),
        format!("title=\"{quoted}\">{quoted}<"),
    ] {
        assert_contains(&html, &part);
    }
    assert_contains(&html, "<p>1. *a* <em>a</em></p>");
}

#[test]
fn angle_brackets_make_a_link_of_an_address_and_no_tag_of_anything_else() {
    let html = book("See <{{ 'https://example.org/~a?b=1&c' }}> or <{{ '_a@example.org' }}>.").html();
    assert_contains(&html, "<a href=\"https://example.org/~a?b=1&amp;c\">");
    assert_contains(&html, "<a href=\"mailto:_a@example.org\">");
    assert_faults("<{{ 'script' }}> <{{ 'a:b><script' }}>", &["evaluation 1:2", "evaluation 1:19"]);
}

#[test]
fn slips_with_quotes_are_named() {
    assert_faults("{{ gpu_table(partition=gpu) }}", &["unknown-variable 1:24 text goes in quotes: `\"gpu\"`"]);
    assert_faults("{{ gpu_table(partition=“gpu”) }}", &["syntax 1:24 use straight quotes"]);
}

#[test]
fn lines_of_statements_leave_no_gap() {
    let rows = "| a |\n|-|\n{% for n in [1, 2] %}\n    {% if n %}\n| {{ n }} |\n    {% endif %}\n{% endfor %}\n\n{% for n in [1, 2] %}\n- {{ n }}\n{% endfor %}";
    let html = book(rows).html();
    assert_contains(&html, "<tr><td>1</td></tr>\n<tr><td>2</td></tr>");
    assert_contains(&html, "<li>1</li>\n<li>2</li>");
}

#[test]
fn directives_work_in_containers_loops_and_includes() {
    let page = "Text\n{{ gpu_table() }}\nmore\n\n- {{ gpu_table() }}\n\n!!! note\n{% for name in ['gpu', 'long'] %}\n    === \"{{ name }}\"\n        \
                {{ gpu_table(\n    partition=name) }}\n{% endfor %}\n\n> --8<-- \"part.md\"\n\n<div>\n{{ gpu_table() }}\n</div>\n";
    let html = book(page).file("part.md", "Text\n\n{{ gpu_table() }}\n").html();
    assert_eq!(html.matches("</table>").count(), 6, "{html}");
    assert_contains(&html, "<p>more</p>");
    assert_lacks(&html, "directive-->");
}

#[test]
fn the_cluster_is_the_pages_a_globs_or_the_books() {
    let settings = "[book]\ntitle = 'T'\ncluster = 'demo'\n[[pages]]\nglob = 'other/**'\ncluster = 'other'\n";
    let book = book("{{ cluster }}")
        .file("book.toml", settings)
        .file("data/clusters/other.yaml", "partitions: {lone: {max_time: 1h}}");
    book.write("content/other/a.md", "{{ cluster.name }}");
    book.write(
        "content/other/b.md",
        "---\ncluster: demo\n---\n{{ cluster.name }}\n{% set cluster = clusters.other %}\n{{ partition_table() }}",
    );
    assert_eq!(book.html(), "<p>demo</p>");
    assert_eq!(book.article("book/other/a/index.html"), "<p>other</p>");
    assert_contains(&book.article("book/other/b/index.html"), "<p>demo</p>");
    assert_contains(&book.article("book/other/b/index.html"), "lone");

    book.edit("book.toml", "cluster = 'demo'\n", "");
    book.edit("content/other/b.md", "cluster: demo", "cluster: dmeo");
    assert_eq!(
        book.findings(),
        ["template/unknown-variable content/index.md:1:4", "config/unknown-name content/other/b.md:2:10"]
    );
}

#[test]
fn authors_add_components() {
    let component = "Notes outside a definition are ignored.\n\n{% component limit(name) %}\n!!! tip \"{{ name }}\"\n    Up to \
                     {{ cluster.partitions[name].max_time }}. `{{ kept }}`\n\n    {{ body | default(value='') }}\n{% endcomponent %}\n";
    let page = "1. Step\n\n    {% <limit name=\"gpu\"> %}\n    - a\n    - b\n    {% </limit> %}\n\n    End\n\n{{ <limit name={'lo' ~ 'ng'} /> }}";
    let book = book(page).file("components/limit.md", component);
    let html = book.html().replace('\n', "");
    assert_contains(
        &html,
        "gpu</p><p>Up to 2 days. <code>{{ kept }}</code></p><ul><li>a</li><li>b</li></ul></div><p>End</p></li>",
    );
    assert_contains(&html, "long</p><p>Up to unlimited.");
    assert_lacks(&html, "ignored");

    book.edit("components/limit.md", "max_time", "max_tim");
    book.edit("content/index.md", "{{ <limit", "{{ <limt");
    assert_eq!(
        book.findings(),
        ["template/unknown-variable components/limit.md:5:39", "template/unknown-directive content/index.md:10:5"]
    );
}

#[test]
fn captured_text_can_be_compared_and_filtered() {
    let page = "{% set a %}x *y*{% endset %}{{ a }} {% if a == 'x *y*' %}same{% endif %} {{ a | upper }} {% filter upper %}b {{ 'c' }}{% endfilter %}";
    assert_eq!(book(page).html(), "<p>x <em>y</em> same X <em>Y</em> B C</p>");
}

#[test]
fn runaway_pages_are_stopped() {
    let nested = "{% for a in range(end=100000) %}{% for b in range(end=100000) %}{% endfor %}{% endfor %}";
    let doubling = "{% set s = 'ab' %}{% for a in range(end=99) %}{% set_global s = s ~ s %}{% endfor %}";
    let long = format!("{{% for a in range(end=100000) %}}{}{{% endfor %}}", "x".repeat(10_000));
    for page in [nested, doubling, &long] {
        assert_faults(page, &["too-large 1:"]);
    }
}
