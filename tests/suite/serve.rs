//! Watch mode, through the real server and the real file system.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base::files::Files;
use gresbook::live::{Live, Use, Watcher};
use site::Site;
use site::output::Content;

use crate::commands::snapshot;
use crate::harness::{Run, TestBook, assert_contains, assert_lacks};

struct Preview {
    process: Child,
    address: String,
}

impl Preview {
    fn start(book: &TestBook, options: &[&str]) -> Self {
        let mut process =
            book.command(&["serve"]).args(options).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let address =
            lines.find_map(|line| Some(line.strip_prefix("Serving on http://")?.trim_end_matches('/').to_owned()));
        Self { process, address: address.unwrap() }
    }

    fn request(&self, path: &str, host: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        stream
    }

    /// The whole response, with its status line and headers.
    fn get(&self, path: &str) -> String {
        let mut response = String::new();
        self.request(path, "localhost").read_to_string(&mut response).unwrap();
        response
    }

    fn problems(&self) -> String {
        let mut lines = BufReader::new(self.request("/.gresbook/events", "localhost")).lines().map(Result::unwrap);
        lines.find(|line| line.starts_with("data:")).unwrap()
    }

    #[track_caller]
    fn await_page(&self, path: &str, text: &str) {
        eventually(|| self.get(path), text);
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[track_caller]
fn eventually(ask: impl Fn() -> String, text: &str) {
    let deadline = Instant::now() + Duration::from_secs(30);
    let mut answer = ask();
    while !answer.contains(text) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(2));
        answer = ask();
    }
    assert_contains(&answer, text);
}

fn live(book: &TestBook) -> Live {
    Live::start(Files::new(&book.path("")).unwrap(), Use::Preview)
}

fn book() -> TestBook {
    let book =
        TestBook::new().page("# Home\n\nUp to {{ cluster.partitions.gpu.max_time }}.\n\n--8<-- \"parts/note.md\"\n");
    book.file("parts/note.md", "first note").file("data/clusters/c.yaml", "partitions: {gpu: {max_time: 1h}}")
}

#[test]
fn every_kind_of_change_is_served_with_events_and_with_polling() {
    for options in [&["--port=0"][..], &["--port=0", "--poll"]] {
        let book = book();
        let preview = Preview::start(&book, options);
        preview.await_page("/", "Up to 1 hour.");
        book.edit("data/clusters/c.yaml", "1h", "2h");
        preview.await_page("/", "Up to 2 hours.");
        book.write("parts/.note.tmp", "saved by renaming");
        fs::rename(book.path("parts/.note.tmp"), book.path("parts/note.md")).unwrap();
        preview.await_page("/", "saved by renaming");
        book.edit("book.toml", "Test", "Retitled");
        preview.await_page("/", "Retitled");

        book.write("content/new/deep/é a.md", "# Fresh");
        preview.await_page("/new/deep/%C3%A9%20a/", "Fresh</h1>");
        fs::rename(book.path("content/new"), book.path("content/moved")).unwrap();
        preview.await_page("/new/deep/%C3%A9%20a/", " 404 ");
        book.write("content/moved/deep/é a.md", "# Edited after the move");
        preview.await_page("/moved/deep/%C3%A9%20a/", "Edited after the move</h1>");
        fs::remove_dir_all(book.path("parts")).unwrap();
        book.write("parts/note.md", "in a new folder of the same name");
        preview.await_page("/", "in a new folder");
        book.write("parts/note.md", "and once more");
        preview.await_page("/", "and once more");

        (0..300)
            .for_each(|page| book.write(&format!("content/many/{}/{page}.md", page % 10), format!("# Page {page}")));
        preview.await_page("/many/9/299/", "Page 299</h1>");
        book.write("themes/own/templates/page.html", "Own layout");
        preview.await_page("/", "Own layout");
    }
}

#[test]
fn a_book_that_is_moved_away_and_made_again_is_still_followed() {
    let make = |outer: &TestBook, text: &str| {
        outer.write("guide/book.toml", "book.title = 'T'");
        outer.write("guide/content/index.md", text);
    };
    let outer = TestBook::bare();
    make(&outer, "First");
    let preview = Preview::start(&outer, &["--port=0", "--book=guide"]);
    fs::rename(outer.path("guide"), outer.path("old")).unwrap();
    eventually(|| preview.problems(), "settings are gone");
    make(&outer, "Second");
    preview.await_page("/", "Second");
}

#[test]
fn without_its_settings_the_folder_is_not_served() {
    let book = book().file("notes.md", "private");
    let preview = Preview::start(&book, &["--port=0"]);
    fs::rename(book.path("book.toml"), book.path("book.away")).unwrap();
    eventually(|| preview.problems(), "settings are gone");
    assert_contains(&preview.get("/notes/"), " 404 ");
}

#[test]
#[ignore = "needs git"]
fn git_dates_follow_a_commit_that_is_made_while_serving() {
    let book = book();
    let git = |arguments: &str| {
        let mut command = Command::new("git");
        command.args(["-c", "user.name=A", "-c", "user.email=a@example.org"]).args(arguments.split(' '));
        assert!(command.current_dir(book.path("")).output().unwrap().status.success());
    };
    git("init");
    let preview = Preview::start(&book, &["--port=0"]);
    assert_lacks(&preview.get("/"), "Last changed");
    ["add .", "commit -m first"].into_iter().for_each(git);
    preview.await_page("/", "Last changed");
}

#[test]
fn folders_below_one_that_is_moved_and_put_back_are_watched_again() {
    let book = TestBook::new().file("content/a/b/page.md", "");
    let folders = || Some(["content", "content/a", "content/a/b"].map(|folder| book.path(folder)).into());
    let mut watcher = Watcher::new(&book.path(""), false);
    // So long a look that no poll comes in time.
    let mut wait = || watcher.wait(folders, Duration::from_secs(1));
    wait();
    fs::rename(book.path("content/a"), book.path("content/t")).unwrap();
    fs::rename(book.path("content/t"), book.path("content/a")).unwrap();
    std::thread::sleep(Duration::from_millis(200));
    wait();
    wait();
    book.write("content/a/b/page.md", "Edited");
    let started = Instant::now();
    wait();
    assert!(started.elapsed() < Duration::from_secs(60));
}

#[test]
fn an_include_is_followed_however_its_accents_are_spelt() {
    let book = TestBook::new().page("--8<-- \"caf\u{e9}.txt\"").file("cafe\u{301}.txt", "First");
    let mut live = live(&book);
    book.write("cafe\u{301}.txt", "Second");
    live.refresh();
    assert_contains(&live.site().pages[0].html, "Second");
}

#[test]
fn a_page_shows_as_it_is_unless_a_broken_database_puts_all_in_doubt() {
    let book = book().file("content/other.md", "[x](gone.md) never good");
    let preview = Preview::start(&book, &["--port=0"]);
    assert_contains(&preview.get("/other/"), "never good");
    assert_contains(&preview.problems(), "1 | [x](gone.md) never good");

    book.write("parts/note.md", "{{ typo }} and on");
    eventually(|| preview.problems(), "no variable `typo`");
    assert_contains(&preview.get("/"), " and on");
    book.write("content/other.md", "other pages still follow");
    preview.await_page("/other/", "other pages still follow");

    book.write("data/clusters/c.yaml", "partitions: [");
    book.write("parts/note.md", "second note");
    eventually(|| preview.problems(), "data/syntax");
    assert_contains(&preview.get("/"), "Up to 1 hour.");
    assert_contains(&preview.problems(), "\"isOld\":true");
    book.write("data/clusters/c.yaml", "partitions: {gpu: {max_time: 3h}}");
    preview.await_page("/", "Up to 3 hours.</p>\n<p>second note");
    eventually(|| preview.problems(), "\"problems\":[]");
}

#[test]
fn only_the_site_is_served_and_only_to_this_machine() {
    let book = book().file("content/a/b.md", "B").file("content/.env", "secret").file("content/a/x.css", "a {}");
    let preview = Preview::start(&book, &["--port=0"]);
    for path in
        ["/book.toml", "/../book.toml", "/%2e%2e/book.toml", "/a/../../parts/note.md", "/.env", "//etc/passwd", "/%00"]
    {
        assert_contains(&preview.get(path), " 404 ");
    }
    assert_contains(&preview.get("/a/b"), "location: b/");
    assert_contains(&preview.get("/a/x.css"), "content-type: text/css; charset=utf-8");
    assert_contains(&preview.get("/a/b/"), "<script src=\"../../.gresbook/live.js\"");
    let mut refused = String::new();
    preview.request("/", "guide.example.org").read_to_string(&mut refused).unwrap();
    assert_contains(&refused, " 403 ");
    assert_lacks(&refused, "Home");
    assert!(preview.address.starts_with("127.0.0.1:") && !book.path("book").exists());
}

#[test]
fn a_busy_port_gives_the_next_unless_it_was_asked_for() {
    let book = book();
    let (first, second) = (Preview::start(&book, &[]), Preview::start(&book, &[]));
    assert_ne!(first.address, second.address);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    assert_contains(&book.run(&["serve", "--port", &port]).expect(2).stderr, "cannot listen");
}

#[test]
fn a_change_rebuilds_only_the_pages_that_it_affects() {
    let book =
        book().file("content/a.md", "A").file("content/b.md", "--8<-- \"parts/note.md\"").file("content/x.png", "x");
    let mut live = live(&book);
    for (path, rebuilt) in [("content/a.md", 1), ("parts/note.md", 2), ("content/x.png", 0)] {
        book.write(path, "changed");
        assert_eq!(live.refresh().unwrap().rebuilt, rebuilt, "{path}");
    }
    book.write("content/linked.md", "[a](a.md)\n\n```bash\nsrun -p gpu -t 90 hostname\n```");
    book.write("content/guessed.md", "[a](a)");
    book.edit("data/clusters/c.yaml", "1h", "3h");
    live.refresh();
    let changes = [
        ("content/new.md", "New", 2),
        // The home page prints the limit; the page with an example is only judged again, until it fails.
        ("data/clusters/c.yaml", "partitions: {gpu: {max_time: 2h}}", 1),
        ("data/clusters/c.yaml", "partitions: {gpu: {max_time: 1h}}", 2),
    ];
    for (path, content, rebuilt) in changes {
        book.write(path, content);
        assert_eq!(live.refresh().unwrap().rebuilt, rebuilt, "{content}");
    }
    assert!(live.site().has_errors());
    book.write("content/.a.tmp", "saved by renaming");
    fs::rename(book.path("content/.a.tmp"), book.path("content/a.md")).unwrap();
    assert_eq!(live.refresh().unwrap().rebuilt, 1);
    book.write("unrelated.txt", "x");
    assert!(live.refresh().is_none());
}

#[test]
fn an_edit_that_events_name_needs_no_look_at_other_files() {
    let book = book().file("content/a.md", "# A").file("content/b.md", "[a](a.md#part)");
    let mut live = live(&book);
    let mut refresh = |named: &[&str]| {
        let root = live.site().book.files.root().to_owned();
        let update = live.refresh_from(Some(named.iter().map(|path| root.join(path)).collect()));
        (Vec::from_iter(update.unwrap_or_default().changed), live.site().has_errors())
    };
    book.write("parts/note.md", "not named");
    book.write("content/.a.md.swp", "an editor's");
    book.write("content/a.md", "# A\n\nMore");
    let edited = vec!["content/a.md".to_owned()];
    assert_eq!(refresh(&["content/a.md", "content/.a.md.swp", "content/gone.tmp"]), (edited.clone(), true));
    // The link of another page follows a change of anchors.
    book.write("content/a.md", "# A\n\n## Part");
    assert_eq!(refresh(&["content/a.md"]), (edited, false));
    book.write("content/c.md", "New");
    assert_eq!(refresh(&["content/c.md"]).0, ["content/c.md", "parts/note.md"]);
}

fn files_of(site: &Site) -> BTreeMap<String, Vec<u8>> {
    let bytes = |(path, output): (String, _)| match site.content(&path, output).unwrap() {
        Content::Bytes(bytes) => (path, bytes),
        Content::Copy(file) => (path, fs::read(site.book.files.root().join(file)).unwrap()),
    };
    site.outputs().into_iter().map(bytes).collect()
}

fn edit_at_random(book: &TestBook, random: &mut fastrand::Rng, may_break: bool) {
    let page = format!("content/{}{}.md", ["", "a/", "a/b/"][random.usize(..3)], random.u8(..3));
    let number = random.u8(1..4);
    match random.usize(..if may_break { 12 } else { 8 }) {
        0 => _ = fs::remove_file(book.path(&page)),
        1 => book.write("parts/note.md", format!("## Note {number}")),
        2 => book.write(
            "data/clusters/c.yaml",
            format!("aliases: [n{number}]\npartitions: {{gpu: {{max_time: {number}h}}}}"),
        ),
        3 => book.write("book.toml", format!("[book]\ntitle = 'T{number}'")),
        4 => book.write(&format!("content/{number}.txt"), page),
        5 => book.write(
            &page,
            format!(
                "# Title {number}\n\n[home](/index.md#home)\n\n--8<-- \"parts/note.md\"\n\n{{{{ partition_table() }}}}"
            ),
        ),
        6 => book.write(
            &page,
            format!(
                "# N{number}\n\n```bash\n#!/bin/bash\n#SBATCH -p gpu -t {}\nhostname\n```",
                if may_break { "2:00:00" } else { "5" }
            ),
        ),
        7 => _ = fs::rename(book.path("content/a/b"), book.path(&format!("content/c{number}"))),
        8 => book.write(
            &page,
            format!("[a](/{number}.md#title-1) [b]({number}) ![c](/{number}.txt)\n\n--8<-- \"parts/{number}.md\""),
        ),
        9 if number == 1 => book.write(&page, format!("[near]({}.md)", random.u8(..3))),
        9 => book.write(&format!("parts/{number}.md"), "{{ cluster.name }}"),
        10 => book.write("data/clusters/c.yaml", "partitions: ["),
        _ => book.write("content/SUMMARY.md", format!("- [Home](index.md)\n- [N]({number}.md)")),
    }
}

#[test]
fn after_any_edits_the_site_equals_a_clean_build() {
    for seed in 0..4 {
        let (book, mut random, may_break) = (book(), fastrand::Rng::with_seed(seed), seed % 2 == 1);
        let mut live = live(&book);
        for step in 0..40 {
            (0..random.usize(1..3)).for_each(|_| edit_at_random(&book, &mut random, may_break));
            live.refresh();
            let diagnostics = serde_json::json!(base::diagnostic::report::json(&live.site().diagnostics));
            assert_eq!(diagnostics, serde_json::json!(book.diagnostics()), "seed {seed}, step {step}");
            assert!(may_break || !live.site().has_errors(), "{diagnostics:?}");
            if !live.site().has_errors() {
                book.run(&["build"]).expect(0);
                let mut built = snapshot(&book.path("book"));
                built.remove(".gresbook");
                assert!(files_of(&live.site()) == built, "seed {seed}, step {step}");
            }
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_flat_after_a_thousand_edits() {
    let book = book();
    let preview = Preview::start(&book, &["--port=0"]);
    let resident_kib = || -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", preview.process.id())).unwrap();
        status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    };
    // Were each edit's text kept, it would add up to 20 MB or more.
    let filler = format!("<!-- {} -->", "x".repeat(20_000));
    let mut warm = 0;
    for edit in 0..1100 {
        book.write("content/.draft", format!("Edit {edit}.\n\n{filler}"));
        fs::rename(book.path("content/.draft"), book.path("content/a.md")).unwrap();
        preview.await_page("/a/", &format!("Edit {edit}."));
        if edit == 100 {
            warm = resident_kib();
        }
    }
    assert!(resident_kib() < warm + 4000, "{warm} KiB grew to {} KiB", resident_kib());
}

#[test]
fn files_that_come_and_go_are_seen_in_folders_that_had_long_been_still() {
    let book = book().file("content/a/b/old.md", "Old");
    // Until a folder is a few seconds old, it is listed at every look.
    std::thread::sleep(Duration::from_millis(3100));
    let start = || live(&book);
    let (mut first, mut second) = (start(), start());
    book.write("content/a/b/new.md", "New");
    assert_eq!(Vec::from_iter(first.refresh().unwrap().changed), ["content/a/b/new.md"]);
    fs::remove_dir_all(book.path("content/a/b")).unwrap();
    assert_eq!(Vec::from_iter(second.refresh().unwrap().changed), ["content/a/b/old.md"]);
}

#[test]
fn the_preview_marks_drafts_and_gives_out_nothing_else_that_is_left_out() {
    const NOTICE: &str = "Only the preview shows this page";
    let book = TestBook::new().file("content/plan.md", "---\ndraft: true\n---\n# Plan\n\n[notes](notes.conf)\n");
    let book = book.file("content/notes.conf", "for the plan").file("content/secrets.env", "");
    let book = book.file("content/staff/index.md", "# Rota\n").file("content/staff/.htaccess", "Require valid-user");
    let preview = Preview::start(&book, &["--port=0"]);
    preview.await_page("/plan/", NOTICE);
    preview.await_page("/notes.conf", "for the plan");
    assert_lacks(&preview.get("/"), NOTICE);
    for address in ["/secrets.env", "/staff/", "/staff/index.md"] {
        assert_contains(&preview.get(address), " 404 ");
    }

    let site =
        TestBook::bare().file("mkdocs.yml", "site_name: T\ndraft_docs: plan.md\n").file("docs/plan.md", "# Plan\n");
    Preview::start(&site, &["--port=0"]).await_page("/plan/", NOTICE);
}

#[test]
fn the_preview_follows_a_file_as_it_gains_and_loses_a_hold() {
    let book = TestBook::new().file("content/plan.md", "# Plan\n").file("content/a.txt", "open");
    let preview = Preview::start(&book, &["--port=0"]);
    let key = format!("-----BEGIN RSA PRIVATE KEY-----\n{}\n", "a".repeat(64));
    for (path, held, open, address) in [
        ("content/a.txt", key.as_str(), "open", "/a.txt"),
        (".gitignore", "plan.md", "", "/plan/"),
        ("content/plan.md", "---\ndraft: true\n---\n", "# Plan\n", "/plan/"),
    ] {
        book.write(path, held);
        preview.await_page(address, if path.ends_with(".md") { "It is not published" } else { " 404 " });
        book.write(path, open);
        preview.await_page(address, if path.ends_with(".md") { "Plan</h1>" } else { " 200 " });
    }
    book.set_mode("content/plan.md", 0o600);
    preview.await_page("/plan/", " 404 ");
    book.write("content/index.md", "[Plan](plan.md)");
    preview.await_page("/plan/", " 200 ");
}

#[test]
#[ignore = "needs root, to be another user"]
fn live_other_users_of_the_machine_cannot_read_the_preview() {
    use std::os::unix::process::CommandExt;
    let book = TestBook::new();
    let preview = Preview::start(&book, &["--port=0"]);
    let ask = format!(
        "exec 3<>/dev/tcp/{}; printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3",
        preview.address.replace(':', "/")
    );
    let answer_to = |user| Run::of(Command::new("bash").args(["-c", &ask]).current_dir("/").uid(user)).expect(0).stdout;
    assert_contains(&answer_to(0), "Home</h1>");
    assert_contains(&answer_to(65534), "only to the user who started it");
}
