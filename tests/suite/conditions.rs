//! What is true and what is false in a page's tags.

use crate::harness::{TestBook, assert_contains};

const FLAGS: &str = "outage: no\nmail: Off\nopen: yes\nquoted: 'no'\nzero: 0.0\ncodes: [se, no]\nitems: [{on: NO}]\n";
const CLUSTER: &str = "partitions:\n  p: {}\n  q: {max_jobs: 4, max_time: 1h, description: Short}\n";

/// Each condition holds, or does not, in an `if` and in an inline `if`.
#[track_caller]
fn assert_truth(book: &TestBook, page: &str, before: &str, conditions: &[(&str, bool)]) {
    let line = |(condition, _): &(&str, bool)| {
        format!(
            "{{% if {condition} %}}true{{% else %}}false{{% endif %}} {{{{ 'true' if {condition} else 'false' }}}}\n"
        )
    };
    book.write(page, format!("{before}\n{}", conditions.iter().map(line).collect::<String>()));
    book.run(&["build"]).expect(0);
    let printed = book.read("book/index.md");
    let found = Vec::from_iter(
        conditions.iter().map(|(condition, _)| *condition).zip(printed.trim().lines().map(str::to_owned)),
    );
    assert_eq!(
        found,
        Vec::from_iter(conditions.iter().map(|(condition, holds)| (*condition, format!("{holds} {holds}"))))
    );
}

const OF_FLAGS: &[(&str, bool)] = &[
    ("f.outage", false),
    ("f.mail", false),
    ("f.zero", false),
    ("f.open", true),
    ("f.quoted", true),
    ("not f.outage", true),
    ("f.outage or f.mail", false),
    ("f.open and f.outage", false),
    ("not (f.mail or f.outage)", true),
    ("f.outage | default(value=true)", false),
    ("f.codes | last", false),
    ("f.items[0].on", false),
    ("f.outage == false", true),
    ("true == f.open", true),
    ("f.outage != true", true),
    ("f.outage == 'no'", true),
    ("'no' in f.codes", true),
];

#[test]
fn no_and_off_are_false_in_data_front_matter_and_extra() {
    let book = TestBook::new().file("data/flags.yaml", FLAGS);
    assert_truth(&book, "content/index.md", "{% set f = data.flags %}", OF_FLAGS);
    assert_truth(&book, "content/index.md", &format!("---\n{FLAGS}---\n{{% set f = page.meta %}}"), OF_FLAGS);
    let extra = format!("site_name: T\nplugins: [macros]\nextra:\n  f:\n    {}", FLAGS.replace('\n', "\n    "));
    // To Jinja they are `False` itself, and equal no text.
    let as_truths = Vec::from_iter(OF_FLAGS.iter().copied().filter(|(condition, _)| !condition.contains("'no'")));
    assert_truth(&TestBook::bare().file("mkdocs.yml", extra), "docs/index.md", "", &as_truths);
}

#[test]
fn they_print_as_typed_and_what_is_joined_to_them_stays_text() {
    let page = "{% set f = data.flags %}{{ f.outage }} {{ f.mail | upper }} {{ f.codes }} {{ f.zero }} {{ f.open or 1 }} \
                {{ f.outage or 'none' }} {{ f.outage ~ '<b>' }}";
    let book = TestBook::new().file("data/flags.yaml", FLAGS).page(page);
    assert_eq!(book.html(), "<p>no OFF se, no 0.0 yes none no&lt;b&gt;</p>");
}

#[test]
fn they_are_false_in_a_theme_too() {
    let theme = "{% if page.meta.wide %}wide{% elif not page.meta.toc and not page.meta.absent %}{{ page.meta.toc }}{% endif %}";
    let book = TestBook::new().file("themes/own/templates/page.html", theme).page("---\nwide: no\ntoc: off\n---\n");
    book.run(&["build"]).expect(0);
    assert_eq!(book.read("book/index.html"), "off");
}

#[test]
fn every_comparison_with_an_unknown_fact_is_false() {
    let conditions = [
        ("p.max_jobs != 3", false),
        ("3 != p.max_jobs", false),
        ("p.max_jobs == p.max_submit", false),
        ("p.max_jobs != q.max_jobs", false),
        ("10 - p.max_jobs > 3", false),
        ("10 - p.max_jobs < 3", false),
        ("-p.max_jobs < 3", false),
        ("8 / (p.max_jobs + 1) < 3", false),
        ("p.max_time.seconds / 3600 | round >= 0", false),
        ("p.max_jobs | abs >= 0", false),
        ("p.max_jobs + 1", false),
        ("p.description != 'Short'", false),
        ("p.description | length < 3", false),
        ("p.description is not starting_with(pat='S')", false),
        ("p.max_jobs not in [1, 2]", false),
        ("'a' not in p.allow_accounts", false),
        ("cluster.partitions['p'].max_jobs != 3", false),
        ("copy != 3", false),
        ("[x for x in [p, q] if x.max_jobs != 3] | length == 1", true),
        ("not p.max_jobs > 3", true),
        ("p.max_jobs != 3 or q.max_jobs != 3", true),
        ("10 - q.max_jobs > 3", true),
        ("p.max_jobs | default(value=0) != 3", true),
        ("(p.max_jobs or 0) != 3", true),
        ("p.max_jobs == none", true),
        ("p.max_jobs is not defined", true),
    ];
    let before = "{% set p = cluster.partitions.p %}{% set q = cluster.partitions.q %}{% set copy = p.max_jobs %}";
    assert_truth(&TestBook::new().file("data/clusters/c.yaml", CLUSTER), "content/index.md", before, &conditions);
}

#[test]
fn a_macros_null_compares_as_in_jinja() {
    let book = TestBook::bare().file("mkdocs.yml", "site_name: T\nplugins: [macros]\nextra: {stage: null}\n");
    let conditions = [("stage != 'live'", true), ("cluster.partitions.p.max_jobs != 3", false)];
    assert_truth(&book.file("data/clusters/c.yaml", CLUSTER), "docs/index.md", "", &conditions);
}

#[test]
fn a_misspelt_name_in_a_comparison_is_reported_once() {
    let book = TestBook::new()
        .file("data/clusters/c.yaml", CLUSTER)
        .page("{% if cluster.partitions.p.max_job != 3 %}{% endif %}");
    assert_eq!(book.findings(), ["template/unknown-variable content/index.md:1:28"]);
    assert_contains(&book.run(&["check"]).stdout, "did you mean `max_jobs`?");
}
