//! Login nodes may run Linux 3.10. Here every later system call fails, as it does there.
#![cfg(target_arch = "x86_64")]

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, TargetArch};

use crate::harness::{Run, TestBook, assert_contains};

/// Runs `work` on a thread whose children know no call after the last of 3.10's.
fn on_linux_3_10(work: impl FnOnce() + Send) {
    let later = (libc::SYS_finit_module + 1..512).map(|call| (call, Vec::new())).collect();
    let filter =
        SeccompFilter::new(later, SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32), TargetArch::x86_64);
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            seccompiler::apply_filter(&filter).unwrap();
            work();
        });
    });
}

#[test]
fn a_book_is_started_mended_and_published_twice() {
    let book = TestBook::bare();
    on_linux_3_10(|| {
        book.run(&["init"]).expect(0);
        book.write("content/logo.svg", "<svg/>");
        book.run(&["build"]).expect(0);
        book.edit("content/jobs.md", "--time=01:00:00", "--time=2h");
        book.run(&["check", "--fix"]).expect(0);
        book.run(&["build"]).expect(0);
    });
    assert_contains(&book.read("book/jobs.md"), "--time=02:00:00");
    assert_eq!(book.read("book/logo.svg"), "<svg/>");
}

#[test]
fn without_bubblewrap_examples_run_only_if_the_user_says_so() {
    let book = TestBook::new()
        .page("```bash test\necho a\n```\n")
        .file("bin/bwrap", "#!/bin/sh\necho 'no namespaces' >&2\nexit 1\n");
    let run = |more: &[&str], variable| {
        let mut command = book.command_after("chmod +x bin/bwrap; PATH=$PWD/bin:$PATH", &["test"]);
        Run::of(command.args(more).env("GRESBOOK_NO_SANDBOX", variable))
    };
    assert_contains(&run(&[], "0").expect(0).stderr, "isolated by Landlock");
    on_linux_3_10(|| {
        let refused = run(&[], "").expect(2).stderr;
        for part in ["no namespaces", "Linux 6.2 or later", "--no-sandbox"] {
            assert_contains(&refused, part);
        }
        assert_contains(&run(&["--no-sandbox"], "").expect(0).stderr, "with no sandbox");
        run(&[], "1").expect(0);
        book.write("book.toml", book.read("book.toml") + "[test]\nno_sandbox = true\n");
        assert_contains(&run(&[], "").expect(1).stdout, "unknown key `no_sandbox`");
    });
}
