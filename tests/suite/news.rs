//! Lists of dated pages, their feeds, and MkDocs' blogs.

use crate::harness::{TestBook, assert_contains, assert_lacks};
use crate::mkdocs::site;

fn post(date: &str, more: &str, text: &str) -> String {
    format!("---\ndate: {date}\n{more}\n---\n\n{text}\n")
}

/// The titles of the posts that a built page lists.
fn titles(book: &TestBook, path: &str) -> Vec<String> {
    let html = book.read(&format!("book/{path}"));
    html.split("<h2><a ").skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap().to_owned()).collect()
}

fn native() -> TestBook {
    let book = TestBook::new().page("# Home\n\n{{ news_list(folder=\"news\", limit=1, show=\"titles\") }}\n\nEnd.\n");
    book.write("content/news/index.md", "# News\n\n{{ news_list() }}\n");
    let text = "# R&D <outage>\n\nSee [home](../index.md) ![plan](plan.svg) [below](#when).\n\n<!-- more -->\n\n## When\n\nAt dawn.";
    book.write(
        "content/news/a.md",
        post("2026-03-09T17:00:00-06:00", "categories: [Maintenance]", &text.replace('<', "\\<").replace("\\<!", "<!")),
    );
    book.write("content/news/2025-12-01-gpus.md", "# New GPUs\n\nEight more.\n\nDetails.\n");
    book.write("content/news/z.md", post("2026-01-05", "description: In brief.", "# Storage\n\nAt length."));
    book.file("content/news/plan.svg", "<svg/>")
        .file("content/news/next.md", post("2027-01-01", "draft: true", "# Wombat"))
}

#[test]
fn a_folder_is_listed_newest_first_with_summaries_whose_links_hold() {
    let book = native();
    assert_eq!(book.findings(), [""; 0]);
    assert_contains(&book.html(), "<time datetime=\"2026-03-09\">9 March 2026</time> <a href=\"news/a/\">");
    assert_lacks(&book.html(), "Storage");
    assert_eq!(titles(&book, "news/index.html"), ["R&amp;D &lt;outage&gt;", "Storage", "New GPUs"]);
    let list = book.article("book/news/index.html");
    ["href=\"../\"", "src=\"plan.svg\"", "href=\"a/#when\"", "In brief.", "Eight more."]
        .iter()
        .for_each(|part| assert_contains(&list, part));
    ["At dawn", "At length", "Details"].iter().for_each(|part| assert_lacks(&list, part));
    assert_contains(&book.read("book/news/z/index.html"), "5 January 2026");
    assert_contains(&book.read("book/index.md"), "(<news/a.md>)\n\nEnd.");
    assert_eq!([book.built_files_with("Wombat"), book.built_files_with("\u{fdd0}")].concat(), [""; 0]);
}

#[test]
fn a_list_has_a_feed_with_whole_addresses() {
    let book = native().file("book.toml", "[book]\ntitle = 'Fir'\nurl = 'https://example.org/guide/'\n");
    book.run(&["build"]).expect(0);
    assert_contains(&book.read("book/news/z/index.html"), "type=\"application/atom+xml\" href=\"../../news/feed.xml\"");
    let feed = book.read("book/news/feed.xml");
    assert_contains(&feed, "<title>News - Fir</title>\n<link href=\"https://example.org/guide/news/\"/>");
    let first = feed.split("<entry>").nth(1).unwrap();
    assert_contains(first, "<title>R&amp;D &lt;outage&gt;</title>");
    assert_contains(first, "<id>https://example.org/guide/news/a/</id>\n<updated>2026-03-09T23:00:00Z</updated>");
    assert_contains(first, "src=&quot;https://example.org/guide/news/plan.svg&quot;");
    assert_eq!(feed.matches("<entry>").count(), 3);
}

#[test]
fn a_wrong_folder_or_date_is_reported() {
    let book = native().page("{{ news_list(folder=\"nws\") }}\n\n{{ news_list(folder=\"../data\") }}");
    book.write("content/news/z.md", post("9 March", "", "# Storage"));
    let expected = [
        "template/bad-argument content/index.md:1:21",
        "template/bad-argument content/index.md:3:21",
        "markup/no-date content/news/z.md:2:7",
    ];
    assert_eq!(book.findings(), expected);
}

fn blog(options: &str) -> TestBook {
    let book =
        site(&format!("plugins: [rss, {{blog: {{{options}}}}}]"), "[a](blog/posts/a.md) [b](blog/archive/2025.md)");
    book.write(
        "docs/blog/posts/a.md",
        post("2026-03-09", "categories: [Known Issues]\nauthors: [desk]", "# Disks: slow & full\n\n![x](img/x.svg)"),
    );
    book.write("docs/blog/posts/old/b.md", post("{created: 2025-05-13, updated: 2026-04-01}", "slug: own", "# B"));
    book.write("docs/blog/posts/c.md", post("2025-01-02", "pin: true\ncategories: [Known Issues]", "# C"));
    book.write("docs/blog/posts/d.md", post("2024-01-02", "draft: true\ncategories: [Wombat]", "# D"));
    book.file("docs/blog/posts/img/x.svg", "<svg/>")
        .file("docs/blog/.authors.yml", "authors: {desk: {name: Help desk}}")
}

fn pages_of(book: &TestBook) -> Vec<String> {
    book.run(&["build"]).expect(0);
    let mut pages = book.built_files_with("<article>");
    pages.retain(|path| path.starts_with("blog/"));
    pages.sort();
    pages.iter().map(|path| path["blog/".len()..].trim_end_matches("index.html").to_owned()).collect()
}

#[test]
fn a_blog_has_the_plugins_addresses_archives_and_categories() {
    let book = blog("pagination_per_page: 2");
    // It names the avatars and reading times, which posts do not get.
    assert_eq!(book.findings(), ["config/ignored mkdocs.yml:2:17"]);
    let posts = ["2025/01/02/c/", "2025/05/13/own/", "2026/03/09/disks-slow--full/"];
    assert_eq!(
        pages_of(&book),
        [&posts[..], &["archive/2025/", "archive/2026/", "category/known-issues/", "", "page/2/"]].concat()
    );
    assert_contains(
        &book.html(),
        "<a href=\"blog/2026/03/09/disks-slow--full/\">a</a> <a href=\"blog/archive/2025/\">",
    );
    assert_eq!(titles(&book, "blog/index.html"), ["C", "Disks: slow &amp; full"]);
    assert_eq!(titles(&book, "blog/page/2/index.html"), ["B"]);
    assert_eq!(titles(&book, "blog/archive/2025/index.html"), ["C", "B"]);
    let front = book.article("book/blog/index.html");
    ["src=\"img/x.svg\"", "href=\"page/2/\"", "href=\"category/known-issues/\"", "Help desk"]
        .iter()
        .for_each(|part| assert_contains(&front, part));
    assert_contains(&book.read("book/blog/archive/2025/index.html"), "<ol><li><a href=\"../../../blog/\">Blog</a>");
    assert!(book.path("book/blog/img/x.svg").exists());
    assert_eq!(book.read("book/feed_rss_created.xml").matches("<entry>").count(), 3);
    assert_eq!(book.built_files_with("Wombat"), [""; 0]);
}

#[test]
fn a_blogs_settings_shape_its_addresses_and_hold_back_future_posts() {
    let options = "post_url_format: '{categories}/{date}/{file}', post_url_date_format: yy-M, categories: false, \
        archive_url_date_format: yyyy/MM, authors_profiles: true, draft_if_future_date: true";
    let book = blog(options).file("docs/index.md", "").file("docs/blog/posts/e.md", post("2999-01-01", "", "# Wombat"));
    let archive = ["archive/2025/01/", "archive/2025/05/", "archive/2026/03/"];
    assert_eq!(
        pages_of(&book),
        [&["25-5/b/"], &archive[..], &["author/desk/", "", "known-issues/25-1/c/", "known-issues/26-3/a/"]].concat()
    );
    assert_eq!(book.built_files_with("Wombat"), [""; 0]);
}

#[test]
fn the_blogging_plugins_list_is_filled_in() {
    let book = site("plugins: [{blogging: {dirs: [news], full_content: true}}]", "# News\n\n{{ blog_content }}\n");
    book.write("docs/news/a.md", post("'2024-01-01'", "", "## January\n\nOne.\n\nTwo."));
    book.write("docs/news/b.md", post("'2024-02-01'", "", "## February"));
    assert_contains(&book.html(), "<p>Two.</p>");
    assert_eq!(titles(&book, "index.html"), ["February", "January"]);
}
