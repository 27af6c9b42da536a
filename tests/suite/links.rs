//! Links, anchors, images and the navigation.

use crate::harness::{TestBook, assert_contains, assert_lacks};

fn book() -> TestBook {
    let book = TestBook::new().file("content/jobs/index.md", "# Jobs\n").file("content/img/é x.png", "png");
    book.file("content/jobs/batch.md", "# Batch\n## Set up\n<a name=\"old\"></a>[^n]\n\n[^n]: Note\n")
}

#[test]
fn every_way_to_write_a_link_gives_a_relative_address() {
    let book = book().file("book.toml", "[book]\ntitle = 'T'\nurl = 'https://example.org/guide/'");
    let links = [
        ("batch.md#set-up", "../batch/#set-up"),
        ("./batch?x=1#old", "../batch/?x=1#old"),
        ("index.md", "../"),
        ("../index.md#top", "../../"),
        ("/jobs/batch.md#fn:n", "../batch/#fn:n"),
        ("/guide/jobs/batch/", "../batch/"),
        ("../batch/", "../batch/"),
        ("<../img/é x.png>", "../../img/%C3%A9%20x.png"),
        ("../img/%C3%A9%20x.png", "../../img/%C3%A9%20x.png"),
        ("#own", "#own"),
        ("mailto:a@example.org", "mailto:a@example.org"),
        ("//example.org/x.md", "//example.org/x.md"),
    ];
    let page: String = links.iter().enumerate().map(|(index, (link, _))| format!("[{index}]({link})\n")).collect();
    book.write(
        "content/jobs/a.md",
        format!("# Own\n{page}\n<img src='../img/é x.png'> <a href=\"../batch/#old\">h</a>"),
    );
    book.run(&["build"]).expect(0);
    let html = book.article("book/jobs/a/index.html").replace("#top", "");
    links
        .iter()
        .enumerate()
        .for_each(|(index, (_, address))| assert_contains(&html, &format!("href=\"{address}\">{index}<")));
    assert_contains(&html, "<img src='../../img/%C3%A9%20x.png'> <a href=\"../batch/#old\">");
    assert_eq!(book.read("book/img/é x.png"), "png");
}

#[test]
fn broken_links_name_their_likely_fix() {
    let page = "[a](jobs/bacth.md)\n[b](batch.md)\n[c](jobs/batch.md#setup)\n![d](img/none.png)\n[e](../book.toml)\n[f](www.example.org)\n<a href=\"Jobs/\">g</a>\n[h][ref]\n\n[ref]: gone.md";
    let found: Vec<_> = book()
        .page(page)
        .diagnostics()
        .iter()
        .map(|d| format!("{} {}:{} {}", d["code"], d["line"], d["column"], d["help"]).replace('"', ""))
        .collect();
    let expected = [
        "link/missing-page 1:5 did you mean `jobs/batch.md`?",
        "link/missing-page 2:5 did you mean `jobs/batch.md`?",
        "link/missing-anchor 3:5 did you mean `#set-up`?",
        "link/missing-image 4:6 null",
        "link/missing-page 5:5 only what is in `content/` is published",
        "link/missing-page 6:5 did you mean `https://www.example.org`?",
        "link/missing-page 7:10 null",
        "link/missing-page 8:1 null",
    ];
    assert_eq!(found, expected);
}

#[test]
fn two_files_cannot_share_an_address() {
    let book = book().file("content/jobs.md", "").file("content/x", "").file("content/x.md", "");
    assert_eq!(
        book.findings(),
        ["config/same-address content/jobs/index.md:1:1", "config/same-address content/x.md:1:1"]
    );
}

/// Where each of `texts` first stands in the page.
#[track_caller]
fn assert_in_order(page: &str, texts: &[&str]) {
    let places: Vec<usize> =
        texts.iter().map(|text| page.find(text).unwrap_or_else(|| panic!("no {text:?} in {page}"))).collect();
    assert!(places.is_sorted(), "{texts:?} in {page}");
}

#[test]
fn the_summary_orders_and_names_the_navigation() {
    let summary = "# Summary\n\n[Start](index.md)\n\n# Part one\n\n- Group\n    - [Scripts](jobs/batch.md)\n- [Draft]()\n- [All *jobs*](jobs/)\n- [Away](https://example.org/)\n";
    let book = book().file("content/SUMMARY.md", summary).file("content/unlisted.md", "# Unlisted");
    book.run(&["build"]).expect(0);
    let home = book.read("book/index.html");
    assert_in_order(
        &home,
        &[">Start<", "Part one", "Group", ">Scripts<", "Draft", ">All jobs<", "https://example.org/"],
    );
    assert_lacks(&home, "Unlisted");
    assert!(book.path("book/unlisted/index.html").exists() && !book.path("book/SUMMARY").exists());
    let middle = book.read("book/jobs/batch/index.html");
    assert_contains(&middle, "rel=\"prev\" href=\"../../\"");
    assert_contains(&middle, "rel=\"next\" href=\"../../jobs/\"");

    book.edit("content/SUMMARY.md", "batch.md", "bach.md");
    assert_eq!(book.findings(), ["link/missing-page content/SUMMARY.md:8:17"]);
}

#[test]
fn without_a_summary_the_folders_do() {
    let book = book()
        .file("content/10-b.md", "# Tenth")
        .file("content/2-a.md", "# Second")
        .file("content/more_help/no-title.md", "x");
    book.run(&["build"]).expect(0);
    assert_in_order(
        &book.read("book/index.html"),
        &[">Second<", ">Tenth<", ">Jobs<", ">Batch<", "More help", ">No title<"],
    );
}

#[test]
fn a_book_with_no_home_page_opens_at_its_first() {
    let book = TestBook::bare().file("book.toml", "[book]\ntitle = 'T'").file("content/intro.md", "# Intro");
    book.run(&["build"]).expect(0);
    assert_contains(&book.read("book/index.html"), "url=intro/");
}

#[test]
fn a_pages_size_does_not_grow_with_the_site() {
    let size = |pages: usize| {
        let book = TestBook::new();
        (0..pages).for_each(|page| book.write(&format!("content/p{page:04}.md"), "# Page"));
        book.run(&["build"]).expect(0);
        book.read("book/p0100/index.html").len()
    };
    assert!(size(200).abs_diff(size(800)) < 20);
}

#[test]
fn a_moved_or_misspelt_page_is_found_among_many() {
    let book = TestBook::new().page("[a](a/target.md) [b](z/trget.md)").file("content/z/target.md", "");
    (0..300).for_each(|page| book.write(&format!("content/m/{page}.md"), ""));
    let help: Vec<_> = book.diagnostics().iter().map(|found| found["help"].clone()).collect();
    assert_eq!(help, ["did you mean `z/target.md`?"; 2]);
}

#[test]
fn entities_in_raw_links_are_read_and_written() {
    let book = TestBook::new().file("content/q&a.md", "# Q").page("<a href='q&amp;a.md?x=1&amp;y=&#39;'>Q</a>\n");
    assert_contains(&book.html(), "<a href='q%26a/?x=1&amp;y=&#39;'>");
}

#[test]
fn the_navigation_may_lead_to_a_file() {
    let summary = "- [Home](index.md)\n- [A](a.md)\n- [Card](quick%20card.pdf)\n";
    let book = TestBook::new().file("content/a.md", "# A").file("content/quick card.pdf", "");
    let book = book.file("content/SUMMARY.md", summary);
    book.run(&["build"]).expect(0);
    assert_contains(&book.read("book/a/index.html"), "<a href=\"../quick%20card.pdf\">Card</a>");
}

#[test]
fn the_sites_url_needs_its_scheme() {
    let book = TestBook::new().file("book.toml", "[book]\ntitle = 'T'\nurl = 'example.org/guide/'");
    assert_eq!(book.findings(), ["config/invalid book.toml:3:7"]);
}

#[test]
fn each_image_of_a_set_is_checked_and_rewritten() {
    let page = "<picture><source srcset=\"a.png 1x, b.png 2x\"></picture>\n";
    let book = TestBook::new().file("content/p.md", page).file("content/a.png", "");
    assert_eq!(book.findings(), ["link/missing-image content/p.md:1:36"]);
    book.write("content/b.png", "");
    book.run(&["build"]).expect(0);
    assert_contains(&book.article("book/p/index.html"), "srcset=\"../a.png 1x, ../b.png 2x\"");
}
