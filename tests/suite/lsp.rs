//! The language server, as an editor drives it.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::harness::{Run, TestBook, assert_contains};

const CLUSTER: &str = "title: Fir
nodes:
  g: {count: 2, cpus: 16, memory: 64G, gpus: {a100: 4}, features: [nvlink]}
partitions:
  gpu: {nodes: g, default: true, max_time: 1 day}
  gpu-dev: {nodes: g, max_time: 1h}
  secret: {nodes: g, hidden: true}
modules:
  cuda: {versions: {'12.4': {}}}
";
const PAGE: &str = "content/index.md";

struct Editor<'a> {
    book: &'a TestBook,
    server: Child,
    answers: BufReader<ChildStdout>,
    /// The last that were published, by path.
    findings: BTreeMap<String, Vec<Value>>,
    count: i32,
}

impl<'a> Editor<'a> {
    fn start(book: &'a TestBook) -> Self {
        let mut server = book.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { book, server, answers, findings: BTreeMap::new(), count: 0 };
        editor.ask("initialize", json!({"capabilities": {}}));
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, path: &str) -> String {
        format!("file://{}/{path}", self.book.path("").canonicalize().unwrap().display())
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// The next message, as JSON.
    fn next(&mut self) -> Value {
        let message = json!(Message::read(&mut self.answers).unwrap().expect("the server has stopped"));
        if let Some(path) = message["params"]["uri"].as_str().and_then(|uri| uri.strip_prefix(&self.uri(""))) {
            self.findings.insert(path.to_owned(), message["params"]["diagnostics"].as_array().unwrap().clone());
        }
        message
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        let mut answer = std::iter::repeat_with(|| self.next()).find(|message| message.get("id").is_some()).unwrap();
        assert_eq!(answer.get("error").is_some(), method == "nothing", "{answer}");
        answer["result"].take()
    }

    /// Types a file's whole text, and waits for every finding that follows.
    fn write(&mut self, path: &str, text: &str) {
        self.count += 1;
        let version = self.count;
        let document = json!({"uri": self.uri(path), "version": version, "languageId": "", "text": text});
        match self.findings.contains_key(path) {
            true => self
                .tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]})),
            false => self.tell("textDocument/didOpen", json!({"textDocument": document})),
        }
        while self.next()["params"]["version"] != version {}
        self.ask("nothing", Value::Null);
    }

    /// Asks at the `‸` of a text.
    fn at(&mut self, method: &str, path: &str, marked: &str) -> Value {
        self.write(path, &marked.replace('‸', ""));
        let before = marked.split('‸').next().unwrap();
        let position = json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()});
        let range = json!({"start": position, "end": position});
        let params = json!({"textDocument": {"uri": self.uri(path)}, "position": position, "range": range, "context": {"diagnostics": [], "triggerKind": 1}});
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// Each as `code path:line message`, in order.
    fn all_findings(&self) -> Vec<String> {
        let brief = |path: &str, found: &Value| {
            let message = found["message"].as_str().unwrap().split("\nhelp: ").next().unwrap();
            format!("{} {path}:{} {message}", found["code"], found["range"]["start"]["line"].as_u64().unwrap() + 1)
        };
        let mut all = Vec::from_iter(
            self.findings.iter().flat_map(|(path, all)| all.iter().map(move |found| brief(path, found))),
        );
        all.sort();
        all
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.ask("shutdown", Value::Null);
            self.tell("exit", Value::Null);
            assert!(self.server.wait().unwrap().success());
        }
    }
}

fn book() -> TestBook {
    TestBook::new()
        .page("# Home\n")
        .file("data/clusters/fir.yaml", CLUSTER)
        .file("content/jobs/batch.md", "# Batch\n\n## Time limits\n")
}

/// A text after one of the protocol's edits within a line.
fn edited(text: &str, edit: &Value) -> String {
    let place = |end: &str, key: &str| edit["range"][end][key].as_u64().unwrap() as usize;
    let mut lines = Vec::from_iter(text.replace('‸', "").split('\n').map(String::from));
    let mut units = Vec::from_iter(lines[place("start", "line")].encode_utf16());
    units.splice(
        place("start", "character")..place("end", "character"),
        edit["newText"].as_str().unwrap().encode_utf16(),
    );
    lines[place("start", "line")] = String::from_utf16(&units).unwrap();
    lines.join("\n")
}

#[test]
fn each_kind_of_word_is_completed() {
    let book = book();
    let mut editor = Editor::start(&book);
    for (path, typed, completed) in [
        (PAGE, "🙂 é {{ clu‸", "🙂 é {{ cluster"),
        (PAGE, "{{ gpu_t‸ }}", "{{ gpu_table }}"),
        (PAGE, "{{ cluster.partitions.gpu.max‸ }}", "{{ cluster.partitions.gpu.max_time }}"),
        (PAGE, "{{ cluster.partitions.g‸", "{{ cluster.partitions[\"gpu-dev\"]"),
        (PAGE, "{% if clusters.fir.partitions[\"gpu-dev\"].‸", "{% if clusters.fir.partitions[\"gpu-dev\"].max_time"),
        (PAGE, "{{ sbatch(gpus=(1 + 1),\n  par‸", "{{ sbatch(gpus=(1 + 1),\n  partition="),
        (PAGE, "{{ limits(partition=\"‸\") }}", "{{ limits(partition=\"gpu-dev\") }}"),
        (PAGE, "[a](jo‸)", "[a](jobs/batch.md)"),
        (PAGE, "[a](jobs/batch.md#‸", "[a](jobs/batch.md#time-limits"),
        ("content/jobs/new.md", "[a](‸", "[a](../index.md"),
        (PAGE, "```bash\nsrun -n 1 \\\n  -p ‸", "```bash\nsrun -n 1 \\\n  -p gpu"),
        (PAGE, "Use `srun --pt‸`", "Use `srun --pty`"),
        ("job.sh", "#SBATCH --par‸", "#SBATCH --partition="),
        ("job.sh", "#SBATCH --partition=gpu,‸", "#SBATCH --partition=gpu,gpu-dev"),
        ("job.sh", "#SBATCH --gres=‸", "#SBATCH --gres=gpu:a100"),
        ("job.sh", "#SBATCH --gres=gpu:a‸", "#SBATCH --gres=gpu:a100"),
        ("job.sh", "#SBATCH -C \"a&‸", "#SBATCH -C \"a&nvlink"),
        ("job.sh", "#SBATCH -t 5\ncd a && module load gcc cu‸", "#SBATCH -t 5\ncd a && module load gcc cuda/12.4"),
    ] {
        let items = editor.at("completion", path, typed);
        let all = Vec::from_iter(items.as_array().expect(typed).iter().map(|item| edited(typed, &item["textEdit"])));
        assert!(all.contains(&completed.to_owned()) && !all.concat().contains("secret"), "{typed}: {all:?}");
    }
    for prose in ["Plain ‸", "{{ 1 }} clu‸", "[a](b) ‸", "module‸"] {
        assert_eq!(editor.at("completion", PAGE, prose), Value::Null, "{prose}");
    }
}

#[test]
fn repairs_land_in_the_right_place_after_any_text() {
    let book = book();
    let mut editor = Editor::start(&book);
    for (path, typed, mended) in [
        (PAGE, "🙂 é [a](jobs/bacth.md‸#time-limits)", "🙂 é [a](jobs/batch.md#time-limits)"),
        (PAGE, "a\r\n🙂 [a](jobs/batch.md#time-limit‸)", "a\r\n🙂 [a](jobs/batch.md#time-limits)"),
        (PAGE, "{{ cluster.partitions.gpu.max_tiem‸ }}", "{{ cluster.partitions.gpu.max_time }}"),
        (PAGE, "The time limit of the `gpu` partition is ‸2 days.", "The time limit of the `gpu` partition is 1 day."),
        ("job.sh", "#!/bin/bash\n#SBATCH -J é🙂 --time=2-0‸\n", "#!/bin/bash\n#SBATCH -J é🙂 --time=1-00:00:00\n"),
        ("job.sh", "#!/bin/bash\n#SBATCH -t 5\nmodule load cdua‸\n", "#!/bin/bash\n#SBATCH -t 5\nmodule load cuda\n"),
        ("book.toml", "[book]\ntitel‸ = 'T'\ntitle = 'T'", "[book]\ntitle = 'T'\ntitle = 'T'"),
        ("data/clusters/fir.yaml", "partitions: {gpu: {max_tiem‸: 1h}}", "partitions: {gpu: {max_time: 1h}}"),
    ] {
        let actions = editor.at("codeAction", path, typed);
        assert_eq!(edited(typed, &actions[0]["edit"]["changes"][editor.uri(path)][0]), mended);
    }
}

#[test]
fn hover_gives_the_value_or_the_job() {
    let book = book();
    let mut editor = Editor::start(&book);
    let gets = "On Fir, the job in `gpu` gets 2 GPUs";
    for (path, typed, said) in [
        (PAGE, "{{ cluster.partitions.gpu.max‸_time }}", "1 day"),
        (PAGE, "```bash\n#!/bin/bash\n#SBATCH -G 2 -t 5\nda‸te\n```", gets),
        (PAGE, "{{ sba‸tch(gpus=2, run=\"date\") }}", gets),
        ("job.sh", "#!/bin/bash\n#SBATCH -G 2‸ -t 5\n", gets),
        ("job.sh", "#!/bin/bash\n#SBATCH -p gpu-‸dev -t 5\n", "gpu-dev: Time limit: 1 hour"),
        ("job.sh", "#!/bin/bash\n#SBATCH -G 99‸\n", "Fir would refuse this job"),
    ] {
        assert_contains(editor.at("hover", path, typed)["contents"]["value"].as_str().expect(typed), said);
    }
}

#[test]
fn definitions_are_lines_of_yaml_pages_and_headings() {
    let book = book().file("data/centre.yaml", "name: A\nhelp:\n  url: b\n");
    let mut editor = Editor::start(&book);
    for (path, typed, file, line) in [
        (PAGE, "{{ cluster.partitions[\"gpu-dev\"].max‸_time }}", "data/clusters/fir.yaml", 5),
        (PAGE, "{{ data.centre.help.u‸rl }}", "data/centre.yaml", 2),
        (PAGE, "[a](jobs/ba‸tch.md)", "content/jobs/batch.md", 0),
        (PAGE, "[a](jobs/ba‸tch.md#time-limits)", "content/jobs/batch.md", 2),
        ("job.sh", "#SBATCH -p g‸pu\n", "data/clusters/fir.yaml", 4),
        ("job.sh", "#SBATCH --gres=gpu:a1‸00:2\n", "data/clusters/fir.yaml", 2),
    ] {
        let found = editor.at("definition", path, typed);
        assert_eq!(
            (&found["uri"], &found["range"]["start"]["line"]),
            (&json!(editor.uri(file)), &json!(line)),
            "{typed}"
        );
    }
}

#[test]
fn findings_follow_the_disk_and_the_closing_of_a_file() {
    let book = book();
    let mut editor = Editor::start(&book);
    editor.write("job.sh", "#!/bin/bash\n#SBATCH -t 20:00:00\n");
    editor.write("other.sh", "echo no job; fi");
    assert_eq!(editor.all_findings(), [""; 0]);
    book.edit("data/clusters/fir.yaml", "1 day", "10h");
    while editor.all_findings().is_empty() {
        editor.next();
    }
    assert_contains(&editor.all_findings()[0], "\"slurm/time-limit\" job.sh:2 ");
    editor.write("data/clusters/fir.yaml", CLUSTER);
    assert_eq!(editor.all_findings(), [""; 0]);
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("data/clusters/fir.yaml")}}));
    assert_eq!(editor.next()["params"]["diagnostics"][0]["code"], "slurm/time-limit");
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", "\r\n", "é🙂", " ", "# Title\n", "\n## Time limits\n", "\n## Other\n", "[a](jobs/batch.md#time-limits)",
    "[b](/index.md#other)", "[c](/new.md)", "[d](/private.key)", "![e](/a.png)", "{{ cluster.partitions.gpu.max_time }}",
    "{{ limits(partition=\"gpu\") }}", "{{ cluster.", "{% if", "\n```bash\n#!/bin/bash\n#SBATCH -t 20:00:00\nmodule load cuda\n```\n",
    "```", "\n--8<-- \"parts/note.md\"\n", "The `gpu` partition allows 1 day.", "---\ndraft: true\n---\n", "[x][other]", "](", "\"",
];

/// The twin has on its disk what the editor holds unsaved.
#[test]
fn after_any_unsaved_edits_the_findings_are_those_of_check() {
    for seed in 0..4 {
        let with_more = |book: TestBook| {
            book.file("parts/note.md", "A note").file("content/a.png", "").file("content/private.key", "")
        };
        let (book, twin) = (with_more(book()), with_more(book()));
        let (mut editor, mut random) = (Editor::start(&book), fastrand::Rng::with_seed(seed));
        let settings = format!("[book]\ntitle = 'T'\n[markdown]\nreferences = {}\n", seed == 3);
        editor.write("book.toml", &settings);
        twin.write("book.toml", &settings);
        for step in 0..60 {
            let path =
                [PAGE, PAGE, "content/jobs/batch.md", "content/jobs/batch.md", "content/new.md", "parts/note.md"]
                    [random.usize(..6)];
            let mut text = std::fs::read_to_string(twin.path(path)).unwrap_or_default();
            let start = text.floor_char_boundary(random.usize(..=text.len() + text.len() / 2));
            let end = text.floor_char_boundary(start + random.usize(..30).saturating_sub(20));
            text.replace_range(start..end, PIECES[random.usize(..PIECES.len())]);
            let (path, text) = match random.u8(..20) {
                0 => (
                    "data/clusters/fir.yaml",
                    CLUSTER.replace("1 day", ["5h", "1 day", "[", "1 day"][random.usize(..4)]),
                ),
                1 => ("book.toml", settings.clone() + ["[rules]\n'link/*' = 'warning'", "[", ""][random.usize(..3)]),
                _ => (path, text),
            };
            twin.write(path, &text);
            // Half-typed text must not stop it either.
            let marked =
                format!("{}‸{}", &text[..text.floor_char_boundary(end)], &text[text.floor_char_boundary(end)..]);
            editor.at(["completion", "hover", "definition", "codeAction"][step % 4], path, &marked);
            let brief = |found: &Value| {
                format!(
                    "{} {}:{} {}",
                    found["code"],
                    found["file"].as_str().unwrap(),
                    found["line"],
                    found["message"].as_str().unwrap()
                )
            };
            let mut expected = Vec::from_iter(twin.diagnostics().iter().map(brief));
            expected.sort();
            assert_eq!(editor.all_findings(), expected, "seed {seed}, step {step}: {path} is {text:?}");
        }
    }
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_gets_a_finding_a_completion_and_a_fix() {
    let book = book()
        .page("# Home\n\né🙂 `srun --partition=gpo hostname`\n\n```bash\n#!/bin/bash\n#SBATCH --partition=gpo\n#SBATCH -G 1\n```\n");
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_gresbook")).parent().unwrap().display();
    let repository = env!("CARGO_MANIFEST_DIR");
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-u", &format!("{repository}/editors/neovim.lua"), PAGE]);
    neovim.args(["-c", &format!("luafile {repository}/tests/editors/neovim.lua"), "-c", "cquit"]);
    neovim.current_dir(book.path("")).env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
    Run::of(neovim.env("XDG_CACHE_HOME", book.path(".cache")).env("XDG_STATE_HOME", book.path(".cache"))).expect(0);
    assert!(!book.read(PAGE).contains("gpo") && book.read(PAGE).contains("é🙂 `srun --partition=gpu hostname`"));
}
