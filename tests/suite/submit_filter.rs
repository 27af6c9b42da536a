//! A book whose cluster has a submit filter. What the filter is shown and can do is tested in `crates/slurm`.

use serde_json::json;

use crate::example_checks::{OAK_FILE, oak};
use crate::harness::{TestBook, assert_contains, assert_lacks, repository};
use crate::marks::marks_in;

const FILTER: &str = "filters/job_submit.lua";
const MARKER: &str = "zebedee";
const CODE: &str = "local limits = require('rules.' .. 'limits')
function slurm_job_submit(job)
    if job.user_name == 'zebedee' then return slurm.SUCCESS end
    if job.time_limit ~= slurm.NO_VAL and job.time_limit > limits.minutes then
        slurm.log_user('Jobs may run for %d minutes', limits.minutes) return slurm.ERROR
    end
end
function slurm_job_modify() end
";

fn filtered_at(path: &str, settings: &str) -> TestBook {
    let rules = path.replace("job_submit.lua", "rules/limits.lua");
    let book = oak().file(path, CODE).file(&rules, "return {minutes = 45, owner = 'zebedee'}\n");
    book.edit(
        OAK_FILE,
        "site:\n",
        &format!("settings: {{submit_plugins: [lua]}}\nsite:\n  submit_filter: {path}\n  filter: {{{settings}}}\n"),
    );
    book
}

fn filtered() -> TestBook {
    filtered_at(FILTER, "")
}

fn job(options: &str) -> String {
    format!("```bash\n#!/bin/bash\n#SBATCH -p gpu --gres=gpu:a100:1\n#SBATCH {options}\n```\n\n")
}

#[test]
fn its_message_stands_at_the_option_with_its_line_beside_it() {
    let found = filtered().page(&job("--time=46")).diagnostics();
    let [fault] = &found[..] else { panic!("{found:?}") };
    let told =
        [&fault["code"], &fault["message"], &fault["line"], &fault["related"][0]["file"], &fault["related"][0]["line"]];
    assert_eq!(json!(told), json!(["slurm/site-rule", "Jobs may run for 45 minutes", 4, FILTER, 5]));
}

#[test]
fn a_job_that_it_lets_through_earns_the_full_mark_unless_it_asked_the_system() {
    let book = filtered().page(&job("--time=45"));
    assert_eq!(marks_in(&book.html()), ["Checked against Oak"]);

    book.edit(
        FILTER,
        "    if job.user_name",
        "    if io.open('/etc/closed') then return slurm.ERROR end\n    if job.user_name",
    );
    assert_eq!(marks_in(&book.html()), ["Options checked on Oak. Not checked: the site&#39;s rules"]);
    assert_contains(&book.run(&["check", "--explain"]).stdout, "depends on the file `/etc/closed`");

    book.edit(OAK_FILE, "filter: {}", "filter: {missing_files: [/etc/closed]}");
    assert_eq!(marks_in(&book.html()), ["Checked against Oak"]);
    book.edit(OAK_FILE, "missing_files: [/etc/closed]", "files: {/etc/closed: until Monday}");
    book.run(&["check"]).expect(1);
}

#[test]
fn generated_scripts_and_limits_obey_it() {
    let html = filtered()
        .page("{{ sbatch(partition=\"gpu\", gpus=1, time=\"max\") }}\n\n{{ limits(partition=\"gpu\") }}\n")
        .html();
    for part in ["00:45:00", "45 minutes", "A site rule", "Checked against Oak"] {
        assert_contains(&html, part);
    }
    let refused = filtered().page("{{ srun(partition=\"gpu\", gpus=1, time=\"2h\") }}\n").diagnostics();
    assert_eq!(refused[0]["message"], "Jobs may run for 45 minutes");
}

#[test]
fn a_broken_filter_is_one_finding_at_its_line_however_many_examples_meet_it() {
    for (old, new, place) in [
        ("    end\nend", "    end end end", "6:5"),
        ("'rules.' .. 'limits'", "'../outside'", "1:1"),
        ("return slurm.SUCCESS end", "end while true do end", "3:5"),
        ("slurm.log_user(", "local all = 'x' while true do all = all .. all end slurm.log_user(", "5:9"),
    ] {
        let book = filtered().file("outside.lua", "return {minutes = 5}").page(&(job("--time=50") + &job("--time=60")));
        book.edit(FILTER, old, new);
        assert_eq!(book.findings(), [format!("slurm/broken-filter {FILTER}:{place}")], "{new}");
        book.run(&["build"]).expect(1);
    }
}

#[test]
fn a_filter_must_be_in_the_book() {
    for path in ["/etc/slurm/job_submit.lua", "../job_submit.lua", "filters/none.lua"] {
        let book = filtered();
        book.edit(OAK_FILE, FILTER, path);
        let found = book.findings();
        assert!(found.len() == 1 && found[0].starts_with(&format!("config/unreadable-file {OAK_FILE}")), "{found:?}");
    }
}

#[test]
fn it_is_published_only_if_the_book_says_so() {
    let page = "{{ job_builder() }}\n\n{{ script_checker() }}\n\n{{ clusters.oak.site.filter.commands | default(value=\"\") | str }}\n";
    let private = filtered_at("content/job_submit.lua", "commands: {whoami: zebedee}").page(page);
    assert_contains(&private.html(), "has a submit filter that was not applied here");
    assert_eq!(private.built_files_with(MARKER), [""; 0]);
    assert_eq!(private.built_files_with("slurm-lua.wasm"), [""; 0]);
    private.page("[The filter](job_submit.lua)\n").run(&["build"]).expect(1);

    let public = filtered_at(FILTER, "publish: true").page(page).file("content/other.md", "# Other\n");
    assert_lacks(&public.html(), "not applied");
    assert_eq!(public.built_files_with(MARKER), ["gresbook/clusters/oak.json"]);
    assert_eq!(public.built_files_with("slurm-lua.wasm"), [".gresbook", "gresbook/slurm-lua.wasm", "index.html"]);
    assert!(!public.path("book/gresbook/slurm.wasm").exists());
}

#[test]
fn an_import_says_how_to_add_it_until_it_is_there() {
    let (book, cedar) = (TestBook::new(), repository().join("tests/lab/filters/cedar"));
    let dumps = cedar.join("22.05/text");
    let import =
        || book.run(&["import", "slurm", "--cluster", "cedar", "--from", dumps.to_str().unwrap()]).expect(0).stderr;
    assert_contains(&import(), "`site: {submit_filter: filters/cedar/job_submit.lua}`");
    book.write("filters/cedar/job_submit.lua", "function slurm_job_submit() end function slurm_job_modify() end");
    book.write("data/clusters/cedar.yaml", "site: {submit_filter: filters/cedar/job_submit.lua}\n");
    assert_lacks(&import(), "submit filter");
}

#[test]
fn the_preview_follows_an_edit_to_a_file_that_it_requires() {
    let book = filtered().page(&job("--time=45"));
    let mut live =
        gresbook::live::Live::start(base::files::Files::new(&book.path("")).unwrap(), gresbook::live::Use::Preview);
    assert!(!live.site().has_errors());
    book.write("filters/rules/limits.lua", "return {minutes = 30}\n");
    live.refresh();
    assert_eq!(live.site().diagnostics[0].message, "Jobs may run for 30 minutes");
}
