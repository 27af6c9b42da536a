//! Typed facts beyond their findings, which are in `tests/pages/facts`: `adopt`, `figure()` and `check --fix`.

use crate::harness::{TestBook, assert_contains, assert_lacks};

const CLUSTER: &str = "data/clusters/larch.yaml";
const PAGE: &str = "# Limits

Jobs in `gengpu` may run for up to 48 hours, and those in `batch` for up to 3 days. The H100 nodes have eight GPUs.

| File system | Quota (GB) | Files |
|---|---|---|
| home | 50 | 500,000 |

| Partition | Time limit |
|---|---|
| `short` | `04:00:00` |

Each node has about 128 cores.

## Up to 8 GPUs in `gengpu`
";

fn with_cluster(book: TestBook) -> TestBook {
    book.file(CLUSTER, include_str!("../pages/clusters/larch.yaml"))
}

fn change_limits(book: &TestBook) {
    book.edit(CLUSTER, "max_time: 2 days", "max_time: 1 day");
    book.edit(CLUSTER, "max_time: 4h", "max_time: 6h");
    book.edit(CLUSTER, "h100: 8", "h100: 4");
    book.edit(CLUSTER, "max_files: 500000", "max_files: 1250000");
}

#[test]
fn adopt_keeps_the_built_text_and_its_wording_follows_the_database() {
    let book = with_cluster(TestBook::new()).page(PAGE);
    let before = book.html();
    let shown = book.run(&["adopt"]).expect(0).stdout;
    assert_contains(&shown, r##"48 hours → {{ figure(value=cluster.partitions.gengpu.max_time, like="# hours") }}"##);
    assert_contains(&shown, "3 days → {{ cluster.partitions.batch.max_time }}");
    assert_eq!(book.read("content/index.md"), PAGE);

    assert_contains(&book.run(&["adopt", "--write"]).expect(0).stderr, "Adopted 6 figures");
    assert_eq!(book.html(), before);
    assert_contains(&book.run(&["adopt"]).expect(0).stderr, "no figure to adopt");
    for kept in ["about 128 cores", "## Up to 8 GPUs"] {
        assert_contains(&book.read("content/index.md"), kept);
    }

    change_limits(&book);
    let after = book.html();
    for part in ["up to 24 hours", "have four GPUs", "1,250,000", "<code>06:00:00</code>"] {
        assert_contains(&after, part);
    }
}

fn mkdocs_site() -> TestBook {
    let settings = "site_name: Test\nmarkdown_extensions: [pymdownx.snippets]\n";
    with_cluster(TestBook::bare()).file("mkdocs.yml", settings).file("docs/index.md", "--8<-- \"limits.md\"\n")
}

#[test]
fn another_generators_pages_and_their_includes_get_regions() {
    let book = mkdocs_site().file("limits.md", PAGE.replace('\n', "\r\n"));
    let text = || {
        book.run(&["build"]).expect(0);
        book.article("book/index.html").replace("<!---->", "")
    };
    let before = text();
    book.run(&["adopt", "--write", "docs/index.md"]).expect(0);
    assert_contains(&book.read("limits.md"), "code=true) -->`04:00:00`<!-- gresbook-end --> |\r\n");
    assert_lacks(&book.read("limits.md"), "{{");
    assert_eq!(text(), before);

    change_limits(&book);
    assert!(book.findings().iter().all(|finding| finding.contains("template/stale-region")), "{:?}", book.findings());
    assert_contains(&book.run(&["expand", "--write"]).expect(0).stderr, "Updated 4 regions");
    assert_contains(&text(), "up to 24 hours");
}

#[test]
fn an_include_that_means_two_things_is_left_alone() {
    let tab = |name: &str| format!("## The `{name}` partition\n\n--8<-- \"limits.md\"\n");
    let book = mkdocs_site().file("limits.md", "The nodes are many. The time limit is 4 hours.\n");
    book.write("docs/index.md", tab("short"));
    assert_contains(&book.run(&["adopt"]).expect(0).stdout, "partitions.short.max_time");
    book.write("docs/other.md", tab("batch"));
    assert_eq!(book.run(&["adopt"]).expect(0).stdout, "");
}

#[test]
fn a_hidden_partitions_figure_is_not_adopted() {
    let book = with_cluster(TestBook::new()).page("Jobs in `short` may run for up to 4 hours.\n");
    book.edit(CLUSTER, "max_time: 4h", "max_time: 4h, hidden: true");
    assert_eq!(book.run(&["adopt"]).expect(0).stdout, "");
}

#[test]
fn fix_corrects_a_certain_cell_and_leaves_a_sentence() {
    let book = with_cluster(TestBook::new()).page(PAGE);
    change_limits(&book);
    book.run(&["check", "--fix"]).expect(0);
    let fixed = PAGE.replace("500,000", "1,250,000").replace("04:00:00", "06:00:00");
    assert_eq!(book.read("content/index.md"), fixed);
}

#[test]
fn figure_names_what_it_cannot_write() {
    for (arguments, cause) in [
        (r##"value=cluster.partitions.short.max_time, like="# GB""##, "cannot be counted in `GB`"),
        (r##"value=cluster.title, like="#""##, "no number"),
        (r##"value=cluster.partitions.short.default_time, like="# hours""##, "leaves it out"),
    ] {
        let book = with_cluster(TestBook::new()).page(&format!("{{{{ figure({arguments}) }}}}"));
        assert_contains(&book.run(&["check"]).expect(1).stdout, cause);
    }
}

#[test]
fn a_meaning_that_the_vocabulary_lacks_is_named() {
    let book =
        TestBook::new().page("Text").file("book.toml", "[book]\ntitle = \"T\"\n[vocabulary]\nmaximun = [\"x\"]\n");
    assert_contains(&book.run(&["check"]).expect(1).stdout, "did you mean `maximum`?");
}

#[test]
fn no_jumble_of_figures_and_names_stops_the_reader_or_changes_under_adopt() {
    const PIECES: &str = "4 48 1,5 2 000 0.5 1e9 99999999999999999999 2-00:00:00 1:2:3:4 12.4.1 four one x × - – / : , . ( ) \
        ` ** <br> &nbsp; &amp; é ½ 日 GB hours days cores GPUs nodes memory files quota purged backed up per each user has \
        with is to of maximum default partition `batch` gengpu A100 H100 scratch /home/$USER gpu[101-103] c[ Larch cuda/12.4 | | |";
    let (pieces, mut random) = (Vec::from_iter(PIECES.split(' ')), fastrand::Rng::with_seed(16));
    let mut line = || {
        let words = (0..random.usize(1..24))
            .map(|_| [pieces[random.usize(..pieces.len())], ["", " ", " "][random.usize(..3)]].concat());
        words.collect::<String>()
    };
    let block = |_| {
        format!(
            "{}\n\n- {}\n\n| Partition | {} |\n|---|---|\n| {} |\n\n## {}\n\n",
            line(),
            line(),
            line().replace('|', ""),
            line(),
            line()
        )
    };
    let book = with_cluster(TestBook::new()).page(&(0..600).map(block).collect::<String>());
    book.write("book.toml", "[book]\ntitle = \"T\"\n[rules]\n\"markup/*\" = \"off\"\n\"link/*\" = \"off\"\n\"fact/*\" = \"warning\"\n\"module/*\" = \"off\"\n\"shell/*\" = \"off\"\n\"slurm/*\" = \"off\"\n");
    assert!(book.findings().iter().any(|finding| finding.starts_with("fact/")));
    let before = book.html();
    book.run(&["adopt", "--write"]).expect(0);
    assert_eq!(book.html(), before);
}
