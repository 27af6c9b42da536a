//! Finds the words of a script's directives as `sbatch` does, and notices the directives that it skips in silence.

use super::{Mode, Request, UNKNOWN, Word, repair, skipped::SkippedLine};
use crate::{FaultKind, Finding, Span, Verdict, near};

/// What a script's directives hold.
pub(super) struct Directives {
    /// The words of each component.
    pub components: Vec<Vec<Word>>,
    /// Where the last word of each line ends, in order.
    pub line_ends: Vec<usize>,
    pub skipped: Vec<SkippedLine>,
}

impl Directives {
    /// Reads what follows one `#SBATCH`.
    fn read(&mut self, script: &str, options: Span, mode: Mode, request: &mut Request) {
        if is_separator(script[options.clone()].split_ascii_whitespace().next().unwrap_or_default()) {
            self.components.push(Vec::new());
        } else if let Some(words) = self.components.last_mut() {
            split(script, options, mode, words, request);
            self.line_ends.extend(words.last().map(|word| word.span.end));
        }
    }
}

/// Adds the words of what follows a directive's keyword.
pub(super) fn split(script: &str, options: Span, mode: Mode, words: &mut Vec<Word>, request: &mut Request) {
    Lexer { script, at: options.start, end: options.end, holes: mode.placeholders }.read(words, request);
}

/// With `reads_skipped`, the lines that were only meant as directives are read too.
pub(super) fn directives(script: &str, mode: Mode, reads_skipped: bool, request: &mut Request) -> Directives {
    check_file(script, mode, &mut request.findings);
    let mut found = Directives { components: vec![Vec::new()], line_ends: Vec::new(), skipped: Vec::new() };
    let skip = |found: &mut Directives, request: &mut Request, line: SkippedLine| {
        if reads_skipped {
            found.read(script, line.options.clone(), mode, request);
        }
        found.skipped.push(line);
    };
    let (mut command, mut document_end): (Option<Span>, Option<&str>) = (None, None);
    let (mut start, mut late) = (0, Vec::new());
    let last_directive = script.rfind("\n#SBATCH");
    for line in script.split('\n') {
        let (span, end) = (start..start + line.trim_end().len(), start + line.len());
        start = end + 1;
        // The directives in a here-document are another script's.
        if let Some(delimiter) = document_end {
            document_end = (line.trim() != delimiter).then_some(delimiter);
            continue;
        }
        let rest = line.strip_prefix("#SBATCH").or_else(|| line.strip_prefix("#SLURM"));
        match (rest, &command) {
            (Some(rest), None) => found.read(script, end - rest.len()..end, mode, request),
            (Some(rest), Some(_)) => {
                late.push(span);
                // It may be an excerpt of another script, so its faults are not certain.
                skip(&mut found, request, SkippedLine { options: end - rest.len()..end, worst: Verdict::Accepted });
            }
            // What follows belongs to another script.
            (None, Some(_)) if line.starts_with("#!") => break,
            (None, _) => {
                if let Some(miss) = command.is_none().then(|| near_miss(line, span.start)).flatten() {
                    request.findings.push(miss.finding);
                    // A page shows what its author meant; a file does only what Slurm reads.
                    let worst = if mode.page { Verdict::Rejected } else { Verdict::Accepted };
                    if let Some(options) = miss.options {
                        skip(&mut found, request, SkippedLine { options, worst });
                    }
                }
                let text = line.trim_start_matches(is_space).trim_start_matches('\u{feff}');
                if text.is_empty() || text.starts_with('#') {
                    continue;
                }
                let text_start = span.start + line.len() - text.len();
                let earlier = &mode.placeholders[..mode.placeholders.partition_point(|hole| hole.start <= text_start)];
                if earlier.last().is_some_and(|hole| hole.end >= span.end) {
                    // An ellipsis may stand for more directives.
                    request.fragment |= command.is_none() && last_directive >= Some(span.end);
                } else {
                    document_end = here_document(line);
                    command.get_or_insert(span);
                }
            }
        }
    }
    if let Some((first, command)) = late.first().zip(command) {
        let (which, them) = match late.len() - 1 {
            0 => ("this directive, because it follows".into(), "it"),
            more => (format!("this directive and {more} more, because they follow"), "them"),
        };
        let finding = Finding::warning(FaultKind::IgnoredDirective, format!("Slurm ignores {which} a command"));
        request.findings.push(finding.at(first).at(&command).help(format!("move {them} above the first command")));
    }
    found
}

/// The word that ends the here-document which a command's line opens.
fn here_document(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("<<")?;
    let is_text = before.contains(" #") || ['"', '\''].iter().any(|quote| before.matches(*quote).count() % 2 == 1);
    let word = after
        .trim_start_matches(['-', ' ', '\'', '"', '\\'])
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()?;
    (!is_text && word.starts_with(|c: char| !c.is_ascii_digit())).then_some(word)
}

fn is_space(c: char) -> bool {
    c.is_ascii_whitespace() || c == '\x0b'
}

fn is_separator(word: &str) -> bool {
    word.eq_ignore_ascii_case("hetjob") || word.eq_ignore_ascii_case("packjob")
}

/// What `sbatch` demands of the file as a whole.
fn check_file(script: &str, mode: Mode, findings: &mut Vec<Finding>) {
    let first_line = 0..script.find(['\r', '\n']).unwrap_or(script.len());
    if !mode.fragment && !script.starts_with("#!") {
        let finding = |message: &str| Finding::rejected(FaultKind::Shebang, message).at(&first_line);
        let blank = script.len() - script.trim_start_matches(|c| is_space(c) || c == '\u{feff}').len();
        findings.push(if script.starts_with("\u{feff}#!") {
            finding("the script starts with a byte order mark, which hides its `#!` line from sbatch")
                .help("save it as UTF-8 without a BOM")
                .fix(&(0..blank), "", true)
        } else if script[blank..].starts_with("#!") {
            finding("`#!` must be the very first characters of the script")
                .help("remove the blank space before it")
                .fix(&(0..blank), "", true)
        } else if let Some(path) = script.find('/').filter(|at| *at < 4 && script[..*at].contains(['#', '!'])) {
            finding("the first line must start with exactly `#!`").fix(&(0..path), "#!", true)
        } else {
            finding("sbatch refuses a script that does not start with `#!`")
                .help("make `#!/bin/bash` the first line")
                .fix(&(0..0), "#!/bin/bash\n", false)
        });
    }
    if let Some(at) = script.find("\r\n")
        && !mode.page
    {
        findings.push(
            Finding::rejected(FaultKind::Encoding, "sbatch refuses a script with Windows line endings")
                .at(&(at..at + 1))
                .help("save it with Unix line endings, or run `dos2unix` on it")
                .fix(&(0..script.len()), script.replace("\r\n", "\n"), true),
        );
    }
    // sbatch takes these two, and the job then fails to start.
    let rest = &script[first_line.end..];
    if !mode.page && rest.starts_with('\r') && !rest.starts_with("\r\n") {
        let message = "lines end in a lone carriage return, so Slurm reads them all as the `#!` line";
        findings.push(
            Finding::warning(FaultKind::Encoding, message).at(&first_line).help("save it with Unix line endings"),
        );
    }
    if script.strip_prefix("#!").is_some_and(|path| path.trim_start_matches(' ').starts_with(char::is_alphabetic)) {
        let finding =
            Finding::warning(FaultKind::Shebang, "the path after `#!` must start with `/`, or the job cannot start");
        findings.push(finding.at(&first_line));
    }
    if let Some(at) = script.find('\0') {
        findings.push(
            Finding::rejected(FaultKind::Encoding, "sbatch refuses a script with a NUL character").at(&(at..at + 1)),
        );
    }
}

/// A line that looks like a directive, but is not one.
struct NearMiss {
    finding: Finding,
    /// The rest of the line, unless a space after `#` suggests that it was commented out.
    options: Option<Span>,
}

/// `##SBATCH` is none: that is how people turn a directive off on purpose.
fn near_miss(line: &str, start: usize) -> Option<NearMiss> {
    const SBATCH: &str = "SBATCH";
    let text = line.trim_start();
    let name = text.strip_prefix('#').unwrap_or(text).trim_start_matches([' ', '\t', '!', '$']);
    let (word, rest) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
    let has_option = rest.trim_start_matches([' ', '\t', ':']).starts_with(repair::is_dash);
    // Lower case after a space is a comment about the command, and without `#` it is the command.
    let is_meant = word.bytes().all(|b| b.is_ascii_uppercase()) || text.strip_prefix('#') == Some(name);
    if !has_option || !is_meant || word.len().abs_diff(SBATCH.len()) > 1 || near::edits(word, SBATCH) > 1 {
        return None;
    }
    let written = &line[..line.len() - rest.len()];
    let message = match written.trim_start() {
        "#SBATCH" => "Slurm ignores this directive, because it is indented".into(),
        written => format!("Slurm ignores this line, because it starts with `{written}` and not `#SBATCH`"),
    };
    let span = start..start + written.len();
    let finding = Finding::warning(FaultKind::IgnoredDirective, message)
        .at(&span)
        .help("start the line with `#SBATCH`, or with `##SBATCH` to turn it off on purpose")
        .fix(&span, "#SBATCH", false);
    let is_commented_out = text.strip_prefix('#').is_some_and(|comment| comment.starts_with(is_space));
    let end = start + line.len();
    let options = (!is_commented_out).then(|| end - rest.trim_start_matches([' ', '\t', ':']).len()..end);
    Some(NearMiss { finding, options })
}

/// Splits the rest of one directive's line into words.
struct Lexer<'a> {
    script: &'a str,
    at: usize,
    end: usize,
    holes: &'a [Span],
}

impl Lexer<'_> {
    /// The next character and where it ends. A placeholder is one character, whatever it holds.
    fn peek(&self) -> Option<(char, usize)> {
        let next = self.script.get(self.at..self.end)?.chars().next()?;
        let hole = self.holes.get(self.holes.partition_point(|hole| hole.end <= self.at));
        Some(match hole.filter(|hole| hole.start <= self.at) {
            Some(hole) => (UNKNOWN, hole.end.min(self.end)),
            None => (next, self.at + next.len_utf8()),
        })
    }

    fn read(mut self, words: &mut Vec<Word>, request: &mut Request) {
        loop {
            while let Some((_, end)) = self.peek().filter(|(c, _)| is_space(*c)) {
                self.at = end;
            }
            let (word, open_quote) = self.word();
            if let Some(quote) = open_quote {
                request.fragment = true;
                let message = format!("this `{quote}` is never closed");
                return request.findings.push(Finding::rejected(FaultKind::Directive, message).at(&word.span));
            }
            // An empty word, even `""`, ends the line for sbatch.
            if word.text.is_empty() || is_separator(&word.text) {
                return;
            }
            words.push(word);
        }
    }

    /// One word, and the quote that it leaves open. An unquoted `#` starts a comment, even inside a word.
    fn word(&mut self) -> (Word, Option<char>) {
        let (start, mut text, mut quote, mut escaped) = (self.at, String::new(), None, false);
        while let Some((c, end)) = self.peek() {
            match c {
                ' ' if escaped => text.push(c),
                _ if quote.is_none() && is_space(c) => break,
                _ if escaped => text.push(c),
                '\\' => {}
                _ if quote == Some(c) => quote = None,
                '"' | '\'' if quote.is_none() => quote = Some(c),
                '#' if quote.is_none() => break,
                _ => text.push(c),
            }
            escaped = c == '\\' && !escaped;
            self.at = end;
        }
        (Word { text, span: start..self.at }, quote)
    }
}

/// Whether a line is meant as a directive, even if Slurm would skip it. `##SBATCH` is turned off on purpose.
pub fn is_directive(line: &str) -> bool {
    let line = line.trim_start();
    let name = line.strip_prefix('#').unwrap_or(line).trim_start_matches([' ', '!']);
    let has_option = |rest: &str| rest.trim_start().starts_with(super::is_dash);
    line.starts_with("#SBATCH") || name.strip_prefix("SBATCH").or(line.strip_prefix("#sbatch")).is_some_and(has_option)
}
