//! What a local example cannot do. Landlock needs only the kernel; the same tests need `bwrap` for bubblewrap.

use std::net::{TcpListener, UdpSocket};
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::doctests::{assert_endings, book, reason, scripts, test};
use crate::harness::{Run, TestBook, assert_contains, assert_lacks};

/// Whether any process has this word in its command line.
fn is_running(word: &str) -> bool {
    let lines = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| std::fs::read(entry.path().join("cmdline")).ok());
    lines.into_iter().any(|line| String::from_utf8_lossy(&line).split('\0').any(|own| own == word))
}

/// A time for `sleep` that no other test uses.
fn nap(number: u32, sandbox: &str) -> String {
    format!("90.{}{number}{}", std::process::id(), sandbox.len())
}

fn confines(sandbox: &str) {
    let (home, book) = (TestBook::bare().file(".ssh/key", "secret-key"), book(""));
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (settings, key) = (book.path("book.toml"), home.path(".ssh/key"));
    let page = scripts(&[
        "touch here ~/home $TMPDIR/tmp\necho a > /dev/stderr\n[ $WANTED = yes ]",
        &format!("echo changed > {}", settings.display()),
        &format!("rm {}", settings.display()),
        &format!("touch {}", home.path("new").display()),
        &format!("cat {}", key.display()),
        &format!("echo a > /dev/tcp/127.0.0.1/{}", tcp.local_addr().unwrap().port()),
        &format!("echo a > /dev/udp/127.0.0.1/{}\nfalse", udp.local_addr().unwrap().port()),
        "env | grep secret-\ngrep -aho 'secret-t[a-z]*' /proc/$PPID/environ /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/environ\nfalse",
    ]);
    let book = book.page(&page);
    let mut command = book.command(&["test", "--format", "json", "--sandbox", sandbox, "--env", "WANTED"]);
    let run =
        Run::of(command.env("HOME", home.path("")).env("CI_TOKEN", "secret-token").env("WANTED", "yes")).expect(1);
    assert_endings(&run, &[&["passed"][..], &["script"; 7]].concat());
    assert_eq!(run.json()["sandbox"], sandbox);
    assert_contains(&run.stderr.to_lowercase(), &format!("isolated by {sandbox}"));
    assert_lacks(&run.stdout, "secret-token");
    assert_lacks(&run.stdout, "secret-key");
    assert_contains(&book.read("book.toml"), "[book]");
    udp.set_nonblocking(true).unwrap();
    assert!(udp.recv(&mut [0; 8]).is_err(), "a datagram arrived");
}

fn stops_runaways(sandbox: &str) {
    let nap = nap(1, sandbox);
    let runaways = scripts(&[
        "yes",
        &format!("for i in {{1..700}}; do sleep {nap} & done; wait"),
        "cat",
        &format!("(setsid sleep {nap} >/dev/null 2>&1 &)"),
        "sleep 0.1 &",
    ]);
    let page = format!("```bash test timeout=1\ntrap '' TERM\nwhile :; do :; done\n```\n\n{runaways}");
    let run = test(&book(&page), &["--sandbox", sandbox]).expect(1);
    assert_endings(&run, &["timeout", "limit", "limit", "limit", "limit", "passed"]);
    for (index, part) in ["1 second", "output", "512 processes", "standard input", ": sleep"].iter().enumerate() {
        assert_contains(&reason(&run, index), part);
    }
    assert!(!is_running(&nap));

    let greedy =
        book(&scripts(&["for i in 1 2 3; do { head -c 30M /dev/zero; sleep 30; } | tail & done; wait", "sleep 0.3"]));
    greedy.write("book.toml", greedy.read("book.toml") + "[test]\nmemory = \"64M\"\n");
    let run = test(&greedy, &["--sandbox", sandbox]).expect(1);
    assert_endings(&run, &["limit", "passed"]);
    assert_contains(&reason(&run, 0), "more than 64 MiB of memory");
}

fn ends_with_its_caller(sandbox: &str) {
    let wait_until = |is_done: &dyn Fn() -> bool| {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !is_done() {
            assert!(Instant::now() < deadline);
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    for (signal, nap) in [(Signal::INT, nap(2, sandbox)), (Signal::KILL, nap(3, sandbox))] {
        let (book, temporary) = (book(&scripts(&[&format!("sleep {nap}")])), TestBook::bare());
        let mut command = book.command(&["test", "--sandbox", sandbox]);
        let mut child =
            command.env("TMPDIR", temporary.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(&|| is_running(&nap));
        kill_process(Pid::from_child(&child), signal).unwrap();
        let status = child.wait().unwrap();
        wait_until(&|| !is_running(&nap));
        if signal == Signal::INT {
            assert_eq!((status.code(), temporary.path("").read_dir().unwrap().count()), (Some(2), 0));
        }
    }
}

#[test]
fn landlock_confines() {
    confines("landlock");
}

#[test]
fn landlock_stops_runaways() {
    stops_runaways("landlock");
    ends_with_its_caller("landlock");
}

#[test]
#[ignore = "needs bubblewrap"]
fn bubblewrap_confines() {
    confines("bubblewrap");
}

#[test]
#[ignore = "needs bubblewrap"]
fn bubblewrap_stops_runaways() {
    stops_runaways("bubblewrap");
    ends_with_its_caller("bubblewrap");
}

#[test]
fn with_no_sandbox_a_missing_variable_does_not_turn_rm_on_the_top_folder() {
    let book = book(&scripts(&["rm -f $SCRATCH/no-such-file", "touch a\nrm $PWD/a\n[ ! -e a ]"]));
    let run = test(&book, &["--no-sandbox"]);
    assert_endings(&run, &["skipped", "passed"]);
    assert_contains(&reason(&run, 0), "--env NAME");
    assert_contains(&book.run(&["test", "--env", "SCRATCH=/scratch"]).expect(2).stderr, "only the name");
}
