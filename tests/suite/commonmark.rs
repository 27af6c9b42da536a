//! Seeded pages of random pieces: plain CommonMark means what it means in pulldown-cmark alone, and nothing panics.

use pulldown_cmark::{Event, Parser, Tag, html};

use crate::harness::TestBook;

#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "\n", "\n", "\n", "\n\n", "\n\n", " ", "  ", "    ", "\t", "- ", "* ", "+ ", "1. ", "1) ", "2) ", "> ", ">", "# ", "## ", "===", "***",
    "word", "two words", "é", "*", "**", "_", "`", "``", "\n```\n", "\n~~~ info\n", "\\", "\\*", "&amp;", "&#35;", "<", "<b>", "</b>", "<div>",
    "</div>", "<!-- c -->", "<i\nlang=x>", "[a]", "[t](https://example.org/a_b \"T\")", "![i](https://example.org/i)", "<mailto:a@example.org>",
    "\n\n[a]: https://example.org\n", "\"q\"", "--flag", "...", "!", "?", "{a, b}", "$x$", "(", ")", "]",
];

#[rustfmt::skip]
const OURS: &[&str] = &[
    "\n!!! note\n    ", "!!! tip \"é `c`\"\n", "=== \"A\"\n", "???+ x\n", "\n        ", "{{ ", " }}", "{% ", " %}", "{{ 1 }}", "{% if 1 %}",
    "{% else %}", "{% endif %}", "{% for a in [1, 2] %}", "{% endfor %}", "{# c #}", "{#id}", "{: .c }", "{%- set a = 1 -%}", "{% raw %}",
    "{% endraw %}", "{% component c() %}", "{% endcomponent %}", "{{ <c /> }}", "{% <c> %}", "{% </c> %}", "{{ body }}", "a.b", "[", "|", "\"",
    "\n| a | b |\n|-|-|\n", "{{ gpu_table() }}", "\n--8<-- \"part.md\"\n", "-8<-", "{% include \"part.md\" %}", "\n```sh template\n", "[^n]", "[^n]: ",
    "<!-- gresbook: test -->", "[l](x.md#é)", "<a href=", "https://", "www.a.b", "\n: ", "---\n", "{% filter upper %}", "{% endfilter %}",
];

fn pages(pieces: &[&str], count: u64) -> impl Iterator<Item = (u64, String)> {
    (0..count).map(move |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        (seed, (0..random.usize(1..40)).map(|_| pieces[random.usize(..pieces.len())]).collect())
    })
}

/// HTML without the differences that the manual lists, heading ids, highlighting, comments and closing tags, or the line ends round tags.
fn comparable(html: &str) -> String {
    let without_ids = html
        .split(" id=\"")
        .enumerate()
        .map(|(index, part)| if index == 0 { part } else { part.split_once('"').unwrap().1 });
    let mut html: String = without_ids.collect();
    while let Some(start) = html.find("<span class=") {
        html.replace_range(start..=start + html[start..].find('>').unwrap(), "");
    }
    html.replace("<!-- c -->", "")
        .replace("</span>", "")
        .replace("</div>", "")
        .replace("</b>", "")
        .replace("</i>", "")
        .replace("&quot;", "\"")
        .replace(">\n", ">")
        .replace("\n<", "<")
        .trim()
        .to_owned()
}

#[test]
fn plain_commonmark_is_unchanged() {
    let is_local_link = |event: Event<'_>| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => !dest_url.contains(':'),
        // A bare address becomes a link, as on GitHub.
        Event::Text(text) => text.contains("://") || text.contains('~'),
        _ => false,
    };
    let pages: Vec<_> = pages(PLAIN, 1500).filter(|(_, page)| !Parser::new(page).any(is_local_link)).collect();
    assert!(pages.len() > 800, "only {} pages are left to compare", pages.len());
    let book = TestBook::new();
    pages.iter().for_each(|(seed, page)| book.write(&format!("content/{seed}.md"), page));
    book.run(&["build"]).expect(0);
    for (seed, page) in pages {
        let mut expected = String::new();
        html::push_html(&mut expected, Parser::new(&page));
        assert_eq!(comparable(&book.article(&format!("book/{seed}/index.html"))), comparable(&expected), "{page:?}");
    }
}

#[test]
fn no_page_panics_or_points_outside_its_file() {
    let book = TestBook::new().file("part.md", "é {{ 2 }}\n\n- b");
    let pieces = [PLAIN, OURS, OURS].concat();
    let count = std::env::var("RANDOM_PAGES").map_or(2000, |count| count.parse().unwrap());
    pages(&pieces, count).for_each(|(seed, page)| book.write(&format!("content/{seed}.md"), page));
    book.run(&["build"]).expect(1);
    let diagnostics = book.diagnostics();
    assert!(diagnostics.len() > 1000);
    for diagnostic in diagnostics {
        let text = book.read(diagnostic["file"].as_str().unwrap());
        let line = text.split('\n').nth(diagnostic["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(diagnostic["column"].as_u64().unwrap() as usize <= line.chars().count() + 1, "{diagnostic}");
        assert!(!diagnostic["message"].as_str().unwrap().contains("__p"), "{diagnostic} in {text:?}");
    }
}
