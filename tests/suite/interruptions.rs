//! Commands that are killed, run out of room, run twice at once or lose their reader leave every file whole, old or new.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::commands::snapshot;
use crate::harness::{Run, TestBook, assert_contains};

const NODES: &str = "ClusterName=c\nNodeName=node[008-012] CPUs=4\nPartitionName=short Nodes=ALL Default=YES\n";
const STATUS: &[&str] = &["status", "--cluster", "c", "--from", "dumps", "--out", "status.json"];
const IMPORT: &[&str] = &["import", "slurm", "--cluster", "c", "--from", "dumps", "--accept-removals"];
/// Each has something to replace in [`stale_book`].
const WRITERS: [&[&str]; 7] = [
    &["build"],
    IMPORT,
    STATUS,
    &["check", "--fix"],
    &["check", "--update-baseline"],
    &["expand", "--write"],
    &["test", "--bless", "--no-sandbox"],
];

type Files = BTreeMap<String, Vec<u8>>;

fn stale_book() -> TestBook {
    let book = TestBook::new().file("slurm.conf", NODES).file("status.json", "{}").file("gresbook-baseline.json", "{}");
    book.run(&["import", "slurm", "--cluster", "c", "--from", "slurm.conf"]).expect(0);
    book.write("data/clusters/c.yaml", "title: C");
    book.run(&["build"]).expect(0);
    book.write("book/CNAME", "example.org");
    book.write(
        "book.toml",
        "[book]\ntitle = 'New'\n[rules]\n'shell/*' = 'warning'\n'template/stale-region' = 'warning'\n",
    );
    let page = "<!-- gresbook-begin: 1 + 1 -->1<!-- gresbook-end -->\n\n```bash\nls –l\n```\n\n\
                ```bash test\necho new\n```\n```output\nold\n```\n";
    book.copy("tests/lab/clusters/birch/22.05/text/scontrol-show-node.txt", "dumps/nodes.txt")
        .copy("tests/lab/clusters/birch/22.05/text/scontrol-show-partition.txt", "dumps/partitions.txt")
        .page(&(page.to_owned() + &"Some words.\n".repeat(200)))
}

/// What a reader would find. Drafts are hidden.
fn visible(book: &TestBook) -> Files {
    snapshot(&book.path("")).into_iter().filter(|(path, _)| !path.starts_with('.') && !path.contains("/.tmp")).collect()
}

/// Files that are right are left alone, since a snapshot holds its dumps' time.
fn restore(book: &TestBook, files: &Files) {
    let now = visible(book);
    now.keys().filter(|path| !files.contains_key(*path)).for_each(|path| fs::remove_file(book.path(path)).unwrap());
    files.iter().filter(|(path, old)| now.get(*path) != Some(old)).for_each(|(path, old)| book.write(path, old));
}

fn quiet(mut command: Command) -> Command {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Gives `disturb` each command, with the book's files before it and after an undisturbed run, which took so many seconds.
fn with_each_writer(mut disturb: impl FnMut(&TestBook, &[&str], [&Files; 2], f64)) {
    let book = stale_book();
    let old = visible(&book);
    for arguments in WRITERS {
        let started = Instant::now();
        book.run(arguments).expect(0);
        let (seconds, new) = (started.elapsed().as_secs_f64(), visible(&book));
        assert!(new != old, "{arguments:?} has nothing to do");
        restore(&book, &old);
        disturb(&book, arguments, [&old, &new], seconds);
        restore(&book, &old);
    }
}

/// `ROUNDS=N` kills each command N times as often.
#[test]
fn a_killed_command_leaves_the_old_files_or_the_new() {
    let mut rng = fastrand::Rng::with_seed(1);
    let rounds = 4 * std::env::var("ROUNDS").map_or(1, |times| times.parse().unwrap());
    with_each_writer(|book, arguments, [old, new], seconds| {
        for _ in 0..rounds {
            let mut child = quiet(book.command(arguments)).spawn().unwrap();
            // Writing comes last.
            std::thread::sleep(std::time::Duration::from_secs_f64(seconds * rng.f64().sqrt()));
            child.kill().and_then(|()| child.wait()).unwrap();
            assert!([old, new].contains(&&visible(book)), "{arguments:?}");
            restore(book, old);
        }
        book.run(arguments).expect(0);
        assert!(visible(book) == *new, "{arguments:?}");
    });
}

#[test]
fn with_no_room_the_old_files_stay() {
    with_each_writer(|book, arguments, [old, _], _| {
        let blocks = if arguments.contains(&"--update-baseline") { 0 } else { 1 };
        // What `status` keeps for its next run is small enough to be written.
        let files =
            || Files::from_iter(snapshot(&book.path("")).into_iter().filter(|(path, _)| !path.ends_with(".state")));
        let before = files();
        let run = Run::of(&mut book.command_after(&format!("trap '' XFSZ; ulimit -f {blocks}"), arguments));
        assert_contains(&run.expect(2).stderr, "File too large");
        assert!(files() == before, "{arguments:?}");
        // Without the trap, the system kills it in the middle of a write.
        quiet(book.command_after(&format!("ulimit -c 0 -f {blocks}"), arguments)).status().unwrap();
        assert!(visible(book) == *old, "{arguments:?}");
    });
}

#[test]
fn runs_at_once_give_what_one_gives() {
    with_each_writer(|book, arguments, [_, new], _| {
        for child in [(); 3].map(|()| book.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()) {
            let output = child.unwrap().wait_with_output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success() || said.contains("has changed since it was checked"), "{said}");
        }
        assert!(visible(book) == *new, "{arguments:?}");
    });
}

#[test]
fn a_site_that_a_killed_build_had_moved_aside_is_put_back() {
    let book = TestBook::new();
    book.run(&["build"]).expect(0);
    book.write("book/.git/HEAD", "ref");
    fs::set_permissions(book.path("book/.git"), fs::Permissions::from_mode(0o700)).unwrap();
    book.write(".book.draft-killed/new/index.html", "");
    fs::rename(book.path("book"), book.path(".book.draft-killed/old")).unwrap();
    book.run(&["build"]).expect(0);
    assert_eq!(book.read("book/.git/HEAD"), "ref");
    assert_eq!(fs::metadata(book.path("book/.git")).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_moved_site_that_cannot_be_put_back_is_not_removed() {
    let book = TestBook::new();
    book.run(&["build"]).expect(0);
    let book = book.file(".book.draft-killed/new/index.html", "").file(".book.draft-killed/old/CNAME", "only here");
    book.run(&["build"]).expect(0);
    assert_eq!(book.read(".book.draft-killed/old/CNAME"), "only here");
}

#[test]
fn standard_output_that_goes_to_a_file_is_added_to() {
    let book = stale_book().file("log", "earlier\n");
    let arguments = [&STATUS[..STATUS.len() - 1], &["/dev/stdout"]].concat();
    Run::of(&mut book.command_after("exec >>log", &arguments)).expect(0);
    assert_contains(&book.read("log"), "earlier\n{");
}

#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let book = stale_book();
    let pipe = book.path("status.json");
    fs::remove_file(&pipe).unwrap();
    Run::of(Command::new("mkfifo").arg(&pipe)).expect(0);
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    book.run(STATUS).expect(0);
    assert!(fs::metadata(book.path("status.json")).unwrap().file_type().is_fifo());
    assert_contains(&reader.join().unwrap(), "\"partitions\"");
}

#[test]
fn output_that_nobody_takes_is_no_panic() {
    let book = stale_book().file("job.sh", "#!/bin/bash\n");
    let printers: [&[&str]; 10] = [
        &["build"],
        &["check"],
        &["check", "--format", "json"],
        &["data"],
        &["expand", "content/index.md"],
        &["lint", "job.sh"],
        &["test", "--list"],
        &[IMPORT, &["--check"]].concat(),
        &["completions", "bash"],
        &["--help"],
    ];
    for arguments in printers {
        let closed = || std::io::pipe().unwrap().1;
        let status = book.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(i32::from(arguments[0] == "import")), "{arguments:?}");
        if cfg!(target_os = "linux") && arguments != ["--help"] {
            let full = fs::File::options().write(true).open("/dev/full").unwrap();
            assert_contains(&Run::of(book.command(arguments).stdout(full)).expect(2).stderr, "No space left");
        }
    }
}
