//! Tells which words of running text are Slurm's or the module system's. Most inline code is neither.

use std::ops::Range;

use slurm::{Cluster, Command, Mode, OptionName, Request, Word};

use super::Content;
use super::slips::is_bare_letter;
use super::wording::{Schedulers, is_verdict};
use crate::shell::{REQUESTS, is_dash, wrong_dashes};
use crate::vocabulary::{self, TOOLS};

/// How the names of options start that only Slurm has, so that a slip in one is still known as Slurm's.
#[rustfmt::skip]
const SLURM_ONLY: &[&str] = &[
    "gres", "ntask", "tasks-per", "cpus-per", "cpu-per", "gpus-per", "gpu-per", "mem-per", "partition", "qos",
    "nodelist", "job-name", "jobname", "mail-type",
];
/// Slurm's options for resources that other programs have too.
const SHARED_OPTIONS: &[&str] = &["time", "mem", "nodes", "gpus", "constraint", "account", "array", "licenses"];

/// Options that Slurm has dropped, and that old tables still list.
const RETIRED: &[&str] = &["workdir", "share", "shared", "checkpoint", "checkpoint-dir", "restart-dir"];

/// What the text round a mention is about.
#[derive(Clone, Copy)]
pub(super) struct Topic<'a> {
    pub(super) page_mentions_slurm: bool,
    pub(super) passage: &'a str,
    /// In a table, its header's cells and the mention's column.
    pub(super) table: Option<(&'a [&'a str], usize)>,
}

impl Topic<'_> {
    /// Whether a mention stands in a column of Slurm's options, and is a long option that none of its commands has.
    fn lists_unknown(self, word: &str) -> bool {
        let Some(heading) = self.table.and_then(|(header, column)| header.get(column)) else { return false };
        let Some(name) = option_name(word).filter(|_| word.starts_with("--")) else { return false };
        let has_it = |tool: &&'static str| vocabulary::list(tool, "options").iter().any(|it| it.text.starts_with(name));
        let is_among_slurms = || self.passage.split(['`', '|', ' ']).any(is_slurm_only);
        (matches!(Schedulers::named_in(heading), Schedulers { slurm: true, other: false })
            || (RETIRED.contains(&name) && is_among_slurms()))
            && OptionName::parse(name).is_none()
            && !TOOLS.iter().any(has_it)
    }

    /// Whether a mention is not to be read as Slurm's: its column is another scheduler's, or is headed "Wrong". Beside
    /// another scheduler's name, only an option that Slurm alone has, spelt rightly, still is.
    fn disowns(self, code: &str) -> bool {
        let (header, column) = self.table.unwrap_or_default();
        let heading = header.get(column).copied().unwrap_or_default();
        let (here, in_table) =
            (Schedulers::named_in(heading), header.iter().any(|cell| Schedulers::named_in(cell).other));
        let is_surely_slurms =
            |word: &str| is_slurm_only(word) && option_name(word).and_then(OptionName::parse).is_some();
        let is_beside_other =
            || in_table || matches!(Schedulers::named_in(self.passage), Schedulers { other: true, slurm: false });
        is_verdict(heading)
            || (!here.slurm && (here.other || (!code.split_whitespace().any(is_surely_slurms) && is_beside_other())))
    }
}

/// What a span of inline code holds, if it is anything to check.
pub(super) fn content_of(code: &str, topic: Topic) -> Option<Content> {
    let first = code.split_whitespace().next()?;
    let has_arguments = first.len() < code.trim().len();
    if first.starts_with(is_dash) && is_slurm_options(code, topic) {
        Some(Content::InlineOptions)
    } else if (first.starts_with(is_dash) && topic.disowns(code)) || is_about_directives(code) || is_bare_letter(code) {
        None
    } else if (has_arguments || first == "salloc") && REQUESTS.contains(&first) {
        Some(Content::InlineCommand)
    } else if code.split_whitespace().any(|word| wrong_dashes(word).is_some() || is_slurm_only(word))
        && !first.starts_with('#')
    {
        // A site's wrapper, or any command with a typographic dash.
        (has_arguments || wrong_dashes(first).is_some()).then_some(Content::InlineCommand)
    } else {
        is_module(code).then_some(Content::InlineModule)
    }
}

/// "`#SBATCH lines` come first" gives no option.
fn is_about_directives(code: &str) -> bool {
    let rest = code.strip_prefix("#SBATCH ").unwrap_or("-");
    rest.bytes().all(|byte| byte.is_ascii_lowercase()) && OptionName::parse(rest).is_none()
}

/// The options and module names that prose holds without backticks.
pub(super) fn mentions<'a>(prose: &'a str, topic: Topic<'a>) -> impl Iterator<Item = (Range<usize>, Content)> + 'a {
    let may_hold_one = memchr::memchr3(b'/', b'=', 0xe2, prose.as_bytes()).is_some();
    prose[..if may_hold_one { prose.len() } else { 0 }].split_ascii_whitespace().filter_map(move |word| {
        let word =
            word.trim_start_matches(['(', '"', '“']).trim_end_matches(['.', ',', ';', ':', ')', '"', '”', '?', '!']);
        // A dash before an ordinary word is punctuation.
        let is_option =
            word.starts_with(is_dash) && (word.contains('=') || (word.starts_with('–') && is_slurm_only(word)));
        let content = match is_option {
            true => is_slurm_options(word, topic).then_some(Content::InlineOptions),
            false => is_module(word).then_some(Content::InlineModule),
        };
        let start = word.as_ptr().addr() - prose.as_ptr().addr();
        Some((start..start + word.len(), content?))
    })
}

/// The name of a long option, unless the word is notation such as `--ntasks/-n` or `--mem-per-*`.
fn option_name(word: &str) -> Option<&str> {
    let name = word.strip_prefix(is_dash)?.trim_start_matches(is_dash).split(['=', ':']).next()?;
    // Other programs write `-partition 2`, with one dash on purpose.
    let is_long = word.len() > 2 && (!word.starts_with('-') || word[1..].starts_with(is_dash) || word.contains('='));
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') && !name.ends_with('-');
    (is_long && is_name).then_some(name)
}

fn is_slurm_only(word: &str) -> bool {
    let is_listed = |name: &str| SLURM_ONLY.iter().any(|start| name.starts_with(start));
    // `--mail=user=…` has an equals sign for a hyphen.
    let mended = || Some(word.replacen('=', "-", 1)).filter(|mended| mended.contains('='));
    let is_mendable = || mended().is_some_and(|mended| option_name(&mended).and_then(OptionName::parse).is_some());
    option_name(word).is_some_and(|name| is_listed(name) || is_mendable())
}

fn is_slurm_options(code: &str, topic: Topic) -> bool {
    let words: Vec<&str> = code.split_whitespace().collect();
    // A list of names, a formula such as `--nodes × --ntasks-per-node`, or what another program passes on.
    let is_joiner = |word: &&str| {
        word.ends_with(',') || matches!(*word, "/" | "|" | "or" | "x" | "×" | "*" | "+" | "-" | "=" | "<=")
    };
    let is_bundle =
        words[0].len() > 2 && words[0].starts_with('-') && words[0][1..].bytes().all(|byte| byte.is_ascii_lowercase());
    if words.iter().any(is_joiner) || is_bundle {
        return false;
    }
    let is_shared = |word: &&str| {
        option_name(word).is_some_and(|name| SHARED_OPTIONS.contains(&name))
            && (!word.contains(':') || word.contains('='))
    };
    // Docker's `--gpus all`, and pip's `--constraint pins.txt`.
    let is_foreign = ["=all", " all", "device=", ".txt"].iter().any(|sign| code.contains(sign));
    let is_valid = || {
        let words: Vec<Word> = words.iter().copied().map(Word::from).collect();
        Request::from_words(Command::Sbatch, &words, &Cluster::default(), Mode::default()).findings.is_empty()
    };
    let is_slurms = match words[..] {
        _ if words.iter().copied().any(is_slurm_only) || topic.lists_unknown(words[0]) => true,
        ["-p", name] => name.starts_with(char::is_alphabetic) && topic.passage.contains("partition"),
        _ => is_shared(&words[0]) && !is_foreign && (topic.page_mentions_slurm || is_valid()),
    };
    is_slurms && !topic.disowns(code)
}

/// Whether a word has the form `name/1.2`.
fn is_module(word: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-._/".contains(c);
    word.rsplit_once('/').is_some_and(|(name, version)| {
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && version.starts_with(|c: char| c.is_ascii_digit())
    }) && word.chars().all(is_plain)
}
