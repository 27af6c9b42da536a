//! What `build` keeps of the folder that it writes to, whether it can swap that folder or not.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::process::Command;

use crate::commands::snapshot;
use crate::harness::{Run, TestBook, assert_contains, assert_lacks};

const ONE_BY_ONE: &str = "replaced one by one";

#[test]
fn a_folder_that_cannot_be_swapped_gets_the_same_site_file_by_file() {
    // No draft can be named after it. Unlike a parent that is not writable, that stops root too.
    let out = &"o".repeat(250);
    let book = TestBook::new().file("content/gone/page.md", "").file("content/turns", "").file("content/back/a.md", "");
    fs::create_dir_all(book.path(out).join("lost+found")).unwrap();
    assert_contains(&book.run(&["build", "--out", out]).expect(0).stderr, ONE_BY_ONE);

    ["content/gone", "content/back"].iter().for_each(|folder| fs::remove_dir_all(book.path(folder)).unwrap());
    fs::remove_file(book.path("content/turns")).unwrap();
    let book = book.file("content/turns/a.md", "").file("content/back", "").file("content/link.md", "");
    let book = book.file(&format!("{out}/CNAME"), "kept").file(&format!("{out}/.gresbook-draft-killed/new/a"), "");
    symlink(book.path("content"), book.path(out).join("link")).unwrap();
    let inode = || fs::metadata(book.path(out)).unwrap().ino();
    let before = inode();
    book.run(&["build", "--out", out]).expect(0);
    assert_lacks(&book.run(&["build"]).expect(0).stderr, ONE_BY_ONE);
    book.write("book/CNAME", "kept");
    assert!(snapshot(&book.path(out)) == snapshot(&book.path("book")));
    assert!(inode() == before && !book.path(out).join("gone").exists() && !book.path("content/index.html").exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn bubblewrap_makes_the_folder_a_mount_point_and_a_build_still_fills_it() {
    let book = TestBook::new().file("volume/.gresbook", "").file("volume/CNAME", "kept");
    fs::create_dir(book.path("book")).unwrap();
    let mut build = Command::new("bwrap");
    build.args(["--dev-bind", "/", "/", "--bind"]).args([book.path("volume"), book.path("book")]);
    let run = Run::of(build.args([env!("CARGO_BIN_EXE_gresbook"), "build", "--book"]).arg(book.path("")));
    assert_contains(&run.expect(0).stderr, ONE_BY_ONE);
    assert_contains(&book.article("volume/index.html"), "Home");
    assert_eq!(book.read("volume/CNAME"), "kept");
}

#[test]
fn the_folders_group_and_mode_outlast_a_build_and_reach_its_files() {
    let book = TestBook::new();
    fs::create_dir(book.path("book")).unwrap();
    // Any group will do for root. Anyone else tries each of their own.
    for group in rustix::process::getgroups().unwrap().iter().map(|group| group.as_raw()).chain([33]) {
        _ = chown(book.path("book"), None, Some(group));
    }
    fs::set_permissions(book.path("book"), fs::Permissions::from_mode(0o2750)).unwrap();
    let access = |path| fs::metadata(book.path(path)).map(|file| (file.gid(), file.mode())).unwrap();
    let before = access("book");
    assert_lacks(&book.run(&["build"]).expect(0).stderr, ONE_BY_ONE);
    assert_eq!((access("book"), access("book/gresbook/theme.css").0), (before, before.0));
}

#[test]
fn a_lock_on_the_book_holds_up_no_build() {
    let book = TestBook::new();
    let folder = fs::File::open(book.path("")).unwrap();
    folder.lock().unwrap();
    Run::of(Command::new("timeout").args(["60", env!("CARGO_BIN_EXE_gresbook"), "build"]).current_dir(book.path("")))
        .expect(0);
}

#[test]
fn a_rebuild_leaves_unchanged_files_as_they_were() {
    let words = |page: usize| {
        Vec::from_iter((0..400).map(|word| format!("w{:x}", (page * 400 + word) * 7919 % 100_003))).join(" ")
    };
    let book = TestBook::new().file("content/a.png", "one").file("content/b.png", "one");
    (0..40).for_each(|page| book.write(&format!("content/p{page}.md"), format!("# Page {page}\n\n{}\n", words(page))));
    let built = || {
        book.run(&["build"]).expect(0);
        let files =
            walkdir::WalkDir::new(book.path("book")).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let stamp = |entry: walkdir::DirEntry| (entry.metadata().unwrap().modified().unwrap(), entry.into_path());
        std::collections::BTreeSet::from_iter(files.map(stamp))
    };
    let before = built();
    book.edit("content/p7.md", "\n\n", "\n\nA wombat. ");
    book.write("content/b.png", "two");
    let after = built();
    let changed =
        after.difference(&before).map(|(_, path)| path.strip_prefix(book.path("book")).unwrap().to_str().unwrap());
    let (index, mut others): (Vec<_>, Vec<_>) = changed.partition(|path| path.starts_with("gresbook/search/"));
    others.sort_unstable();
    assert_eq!(others, ["b.png", "p7.md", "p7/index.html"]);
    assert!(after.len() > 150 && (2..=6).contains(&index.len()), "{index:?} of {}", after.len());
    assert_eq!(book.read("book/b.png"), "two");
}
