use super::*;

fn html(language: &str, code: &str) -> String {
    let mut out = String::new();
    write_html(language, code, &mut out);
    out
}

/// The HTML with each span as `‹class:text›`.
fn marked(language: &str, code: &str) -> String {
    let spans = html(language, code).replace("<span class=\"", "‹").replace("\">", ":").replace("</span>", "›");
    spans.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

fn unmarked(text: &str) -> String {
    let mut pieces = text.split('‹');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |all, piece| all + piece.split_once(':').unwrap().1).replace('›', "")
}

#[track_caller]
fn assert_colours(language: &str, expected: &str) {
    assert_eq!(marked(language, &unmarked(expected)), expected);
}

#[test]
fn directives_are_options_under_any_label() {
    for language in ["", "text", "none", "sl", "slurm", "sh", "Bash", "console", "python", "r", "unheard-of"] {
        assert_colours(language, "‹d:#SBATCH› ‹o:--gres›=gpu:2 ‹o:-J› \"a#b\" ‹o:-n› <#> ‹c:# two -x›\n");
        assert_colours(language, "‹d:#PBS› ‹o:-l› nodes=1\n‹d:#BSUB› ‹o:-x›\n‹d:#SCRON› ‹o:-t› 5");
    }
    assert_colours("bash", "‹c:##SBATCH --mem=1G›\n‹c:# SBATCH -N1›\n‹c:#SBATCHED›\n");
}

#[test]
fn shell() {
    assert_colours("bash", "‹c:#!/bin/bash›\n‹k:export› ‹v:A›=‹s:\"a ›‹v:$B›‹s: \\\" #\"› ‹v:${#c[@]}› a#b\n");
    assert_colours("sh", "‹k:for› a ‹k:in› *; ‹k:do›\n  ‹f:srun› ‹o:-n› 1 \\\n  a-b ‹s:'$x'› | ‹f:wc›\n‹k:done›\n");
    assert_colours("sh", "‹f:cat› <<EOF‹s:\nit's\n›‹d:#SBATCH› ‹o:-N›\n‹f:EOF›\n‹f:ls›\n");
    assert_colours("", "‹c:#!/bin/sh›\n‹f:ls›\n");
}

#[test]
fn sessions() {
    assert_colours("console", "‹prompt:$ ›‹f:ls› \\\n a\n‹output:if \"a\"\n›‹prompt:>>> ›‹k:import› a\n");
    assert_colours("bash", "‹prompt:[a@b ~]$ ›‹f:cat› j\n‹output:‹d:#SBATCH› ‹o:-N› 1\n›");
}

#[test]
fn common_languages() {
    assert_colours("py", "‹k:def› ‹f:f›(a=‹n:1e-3›):\n  ‹s:\"\"\"a\n# b\"\"\"›\n  ‹k:return› ‹s:f'{a}'› ‹c:# c›");
    assert_colours("cuda", "‹k:#include› ‹s:<a.h>›\n‹k:__global__› ‹t:void› ‹f:f›(‹t:size_t› n) ‹c:/* a\nb */›");
    assert_colours("yaml", "‹t:a›: ‹n:1› ‹c:# b›\n- ‹t:c d›: {‹t:e›: ‹s:\"f\"›, ‹t:g›: it's 12:00}\n");
}

#[test]
fn other_languages_come_from_the_stock_set() {
    assert_colours("toml", "‹t:a› = ‹s:\"b\"›\n");
    assert_colours("diff", "‹inserted:+a\n›‹deleted:-b\n›");
    for language in ["fortran", "julia", "cmake", "Dockerfile", "json", "make", "lua", "r", "matlab", "modulefile"] {
        assert!(Grammar::find(language, "").is_some(), "{language}");
    }
}

#[test]
fn an_unknown_label_is_escaped_text() {
    assert_eq!(html("unheard-of", "if <b> & \"c\""), "if &lt;b&gt; &amp; \"c\"");
}

#[test]
fn oversized_blocks_get_no_grammar() {
    assert_colours("c", &"int a; ".repeat(LONGEST_LINE));
    assert_colours("c", &"int a;\n".repeat(LARGEST_BLOCK / 6));
    assert_colours("console", &format!("‹prompt:$ ›{}", "ls -l ".repeat(LONGEST_LINE)));
}

#[test]
fn the_text_is_always_the_code() {
    let pieces: Vec<&str> =
        "$ ¦> ¦>>> ¦... ¦\n¦\n¦\r\n¦ ¦\\¦\"¦'¦\"\"\"¦#¦#SBATCH ¦-a¦=¦<<E¦E¦é¦\u{a0}¦${¦}¦/*¦*/¦[a@b]¦(¦)¦if¦: ¦<i>¦&¦1"
            .split('¦')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for language in ["", "bash", "console", "python", "c", "yaml", "toml"] {
        for _ in 0..300 {
            let code: String = (0..random.usize(..25)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(unmarked(&marked(language, &code)), code);
            assert!(!html(language, &code).contains("<i>"));
        }
    }
}
