//! Finds the placeholders that an author has plainly written as such.

use std::ops::Range;

use base::mapped::lines;
use base::text::FAILED_TEXT;
use markdown::Placeholder;

use crate::shell::REQUESTS;

/// No placeholder is longer.
const LONGEST: usize = 80;

/// The plain placeholders of a text, in order and apart from each other. The book has `declared` some words to be such.
pub fn find(text: &str, declared: &[&str]) -> Vec<Placeholder> {
    let (mut ranges, mut is_continued) = (Vec::new(), false);
    for (start, line) in lines(text) {
        let is_request = is_continued || is_request(line);
        is_continued = is_request && line.trim_end().ends_with('\\');
        ranges.extend(marked(line, is_request).into_iter().map(|range| start + range.start..start + range.end));
    }
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let places = declared.iter().flat_map(|word| text.match_indices(word)).map(|(at, word)| at..at + word.len());
    ranges
        .extend(places.filter(|at| !text[..at.start].ends_with(is_in_word) && !text[at.end..].starts_with(is_in_word)));
    let mut placeholders = Vec::new();
    super::add(&mut placeholders, text, ranges);
    placeholders
}

/// Whether a line has options or modules, where placeholders take more forms.
fn is_request(line: &str) -> bool {
    let text = line.trim_start();
    let mut words = text.split([' ', '(']).take_while(|word| *word == "#SBATCH" || !word.starts_with('#'));
    text.starts_with('-') || words.any(|word| word.starts_with("--") || REQUESTS.contains(&word))
}

/// Placeholders that stand out: `<x>`, `...`, a line such as "your code here", and in a request `[x]`, `{x}` and `=#`.
fn marked(line: &str, is_request: bool) -> Vec<Range<usize>> {
    let text = line.trim_start();
    if ["your ", "your_", "Your ", "YOUR_", "[your "].iter().any(|start| text.starts_with(start)) && !text.contains('=')
    {
        return std::iter::once(line.len() - text.len()..line.trim_end().len()).collect();
    }
    let is_c = |before: &str| {
        line.starts_with("#include") || (before.ends_with(char::is_alphabetic) && line.ends_with([';', '{']))
    };
    let (mut ranges, mut at) = (Vec::new(), 0);
    while let Some(offset) = line.as_bytes()[at..].iter().position(|byte| b"<[{$#.\xe2".contains(byte)) {
        let (before, rest) = line.split_at(at + offset);
        let rest = &rest[..rest.floor_char_boundary(LONGEST)];
        let length = match rest.as_bytes()[0] {
            b'<' if !is_c(before) => angled(before, rest),
            b'[' if is_request => bracketed(before, rest),
            b'$' => worded(rest),
            b'{' if is_request && !before.ends_with('$') => braced(before, rest),
            b'#' if is_request && before.ends_with(['=', ':']) => rest.split([' ', '\t', ',']).next().map(str::len),
            // What a macro of another tool leaves, when it cannot be expanded.
            _ if rest.starts_with(FAILED_TEXT) => Some(FAILED_TEXT.len()),
            _ => ellipsis(before, rest),
        };
        ranges.extend(length.map(|length| before.len()..before.len() + length));
        at = before.len() + length.unwrap_or(1);
    }
    ranges
}

fn angled(before: &str, rest: &str) -> Option<usize> {
    if let Some(inner) = rest.strip_prefix("<<").and_then(|rest| Some(rest.split_once(">>")?.0)) {
        // `cat <<END >>log` appends a here-document.
        return (!inner.contains(['<', '\'', '"']) && !inner.ends_with(' ') && !before.ends_with('<'))
            .then_some(inner.len() + 4);
    }
    let (inner, _) = rest[1..].split_once('>')?;
    // `sort <in >out` and `sort <in 2>err` redirect, but nothing does at the start of a line or a value.
    let stands_alone = before.trim().is_empty() || before.ends_with(['=', ':']) || before.starts_with("#SBATCH");
    let redirects = inner.starts_with(' ') || [" ", " 1", " 2", " &"].iter().any(|end| inner.ends_with(end));
    let is_shell = before.ends_with('<') || inner.starts_with(['(', '&']) || inner.contains(['<', '"']);
    (!inner.is_empty() && !is_shell && (stands_alone || !redirects)).then_some(inner.len() + 2)
}

/// The notation of manuals, as in `[type:]count`, which makes the rest of its word a description too.
fn bracketed(before: &str, rest: &str) -> Option<usize> {
    let (inner, after) = rest[1..].split_once(']')?;
    let follows_word = !before.is_empty() && !before.ends_with([' ', '=', ':', '/']);
    let is_optional_part = inner.starts_with([':', '=', '/', ',']) || inner.starts_with("-<");
    let is_constraint = inner.contains(['|', '*', '&']) && (before.contains("constraint") || before.contains("-C"));
    let is_words = inner.starts_with(|c: char| c.is_alphabetic() || "-<.#".contains(c)) && !is_constraint;
    let is_range = before.ends_with(':') && inner.starts_with(|c: char| c.is_ascii_digit());
    let tail = after.find([' ', '\t', '"', '\'', ')', ';']).unwrap_or(after.len());
    (is_optional_part || is_range || (is_words && !follows_word)).then_some(inner.len() + 2 + tail)
}

fn braced(before: &str, rest: &str) -> Option<usize> {
    if rest.starts_with("{{") {
        return rest.find("}}").map(|end| end + 2);
    }
    let (inner, _) = rest[1..].split_once('}')?;
    let is_name = inner.starts_with(|c: char| c.is_alphabetic() || c == '#') && !inner.contains([',', '$', ';']);
    // `{1..10}` is the shell's, and a common mistake in a directive.
    let is_sequence =
        before.starts_with("#SBATCH") && inner.split_once("..").is_some_and(|(first, _)| first.parse::<u64>().is_ok());
    (is_name || (before.ends_with(['=', ':']) && !is_sequence)).then_some(inner.len() + 2)
}

/// No variable has a name of several words, such as `${job name}`.
fn worded(rest: &str) -> Option<usize> {
    let (inner, _) = rest.strip_prefix("${")?.split_once('}')?;
    (inner.contains(' ') && inner.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' '))
        .then_some(inner.len() + 3)
}

fn ellipsis(before: &str, rest: &str) -> Option<usize> {
    let after = rest.trim_start_matches(['.', '…']);
    let stands_apart = before.is_empty() || before.ends_with([' ', '\t', '=', ':', '/', ',', '(', '[', '#', '-']);
    (stands_apart && rest.len() - after.len() >= 3).then_some(rest.len() - after.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Placeholders are between ‹ and ›.
    #[test]
    fn finds_placeholders_and_nothing_else() {
        for expected in [
            "#SBATCH --nodes=‹<#>› --mem=‹<#G>› -A ‹<your project>› # ‹<why>›",
            "#SBATCH --gpus=‹[type:]count› --account=pXXXX --qos my_qos --mem=‹#G› ‹...›",
            "#SBATCH --job-name=my_job -p GPU -C [a*2&b*2] -w n[01-04] --gres=gpu:h100:2 --mail-type=ALL",
            "sbatch --gres=gpu:‹{a,b}›:‹[1-4]› -p ‹QUEUE› QUEUE_2 /‹QUEUE›/",
            "export A=‹<value>›;\n  ‹your commands here (any)›",
            "srun ‹[options]› -n ‹{tasks}› -t ${TIME} \\\n  -N ‹{nodes}› ./a {1,2}",
            "module load gcc/‹<version>› R/4.3\nls [a] # as in srun --help",
            "source ‹<<path to it>>›/bin; cat <<END >>log; ls ‹${job name}› ${A B}",
            "sort <in >out; sort < in > out; sort <in 2>err; diff <(a) >b; cat <<EOF >a",
            "‹< your code >›\n‹…›\necho Loading... ${a[i]} [done]",
            "#include <stdio.h>\nstd::vector<int> a;\nadd<<<1,2>>>(a)",
        ] {
            let mut text = expected.replace(['‹', '›'], "");
            for Placeholder { range, .. } in find(&text, &["QUEUE"]).into_iter().rev() {
                text.insert(range.end, '›');
                text.insert(range.start, '‹');
            }
            assert_eq!(text, expected);
        }
    }
}
