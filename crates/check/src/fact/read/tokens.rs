//! Splits a passage into numbers, phrases with a meaning, names and punctuation.

use std::ops::Range;

use slurm::Duration;

use crate::fact::lexicon::{Entry, Lexicon, Name, NameKind, push_lowercase};
use crate::fact::passage::{CODE, EMPHASIS};
use crate::fact::vocabulary::{Cue, Sense, Thing, Unit};

/// More bytes than any name or list of hosts has. Each word looks no further ahead.
const LONGEST_WORD: usize = 512;
/// The options whose value names a claim's subject.
const NAMING_OPTIONS: [&str; 6] = ["--partition=", "--partition ", "-p ", "--qos=", "--qos ", "-q "];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::fact) enum Kind {
    /// Its value, and what its last digit is worth.
    Number(f64, f64),
    /// A time in Slurm's form, in seconds.
    Clock(f64),
    /// Numbers with two dots or more.
    Version,
    Unit(Unit),
    Thing(Thing),
    Cue(Cue),
    /// A word that may name hosts, such as `gpu[01-04]`.
    Hosts,
    /// Any other word, or a span of code.
    Word,
    /// Punctuation. `×` stands for any sign that multiplies, and `.` for the end of a sentence.
    Sign(char),
}

#[derive(Debug, Clone)]
pub(in crate::fact) struct Token<'a> {
    pub(in crate::fact) kind: Kind,
    pub(in crate::fact) text: &'a str,
    /// Where `text` starts in the passage.
    pub(in crate::fact) at: usize,
    /// What it may be the name of.
    pub(in crate::fact) names: &'a [Name],
    /// Whether it is the whole of a span of code.
    pub(in crate::fact) is_code: bool,
    /// Whether it stands alone in code, emphasis or quotes, as a name does.
    pub(in crate::fact) is_marked: bool,
}

impl Token<'_> {
    pub(in crate::fact) fn range(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }

    pub(in crate::fact) fn is(&self, cue: Cue) -> bool {
        self.kind == Kind::Cue(cue)
    }

    pub(in crate::fact) fn thing(&self) -> Option<Thing> {
        if let Kind::Thing(thing) = self.kind { Some(thing) } else { None }
    }

    pub(in crate::fact) fn is_figure(&self) -> bool {
        matches!(self.kind, Kind::Number(..) | Kind::Clock(_) | Kind::Version)
    }

    /// Whether it is an option in code, as an example's explanation has.
    pub(in crate::fact) fn is_option(&self) -> bool {
        self.is_code && self.text.starts_with('-')
    }

    /// Whether it is a capitalised word that means nothing here.
    pub(in crate::fact) fn is_proper_name(&self) -> bool {
        self.kind == Kind::Word && self.names.is_empty() && !self.is_code && self.text.starts_with(char::is_uppercase)
    }

    pub(in crate::fact) fn names(&self, kind: NameKind) -> bool {
        self.names.iter().any(|name| name.kind == kind)
    }
}

/// The tokens of a part of `passage`.
pub(in crate::fact) fn split<'a>(passage: &'a str, part: Range<usize>, lexicon: &'a Lexicon) -> Vec<Token<'a>> {
    let mut scanner = Scanner { text: &passage[..part.end], lexicon, tokens: Vec::new(), key: String::new() };
    scanner.scan(part);
    scanner.tokens
}

struct Scanner<'a> {
    text: &'a str,
    lexicon: &'a Lexicon,
    tokens: Vec<Token<'a>>,
    key: String,
}

impl<'a> Scanner<'a> {
    fn scan(&mut self, Range { start: mut at, end }: Range<usize>) {
        while let Some(first) = self.text[at..end].chars().next() {
            let (rest, after) = (&self.text[at..end], at + first.len_utf8());
            let starts_word = !self.text[..at].ends_with(|c: char| c.is_alphanumeric() || c == ')');
            at = match first {
                CODE => self.code(after..rest[1..].find(CODE).map_or(end, |length| after + length)).min(end),
                '/' | '$' if starts_word && rest[1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '{') => {
                    let path = rest
                        .split([' ', '\n', EMPHASIS, CODE])
                        .next()
                        .unwrap_or(rest)
                        .trim_end_matches(['.', ',', ')', ':']);
                    self.push(Kind::Word, at..at + path.len(), self.lexicon.filesystems_at(path))
                }
                '<' if rest.starts_with("<=") => self.push(Kind::Cue(Cue::Maximum), at..at + 2, &[]),
                '.' | '!' | '?' if !self.ends_sentence(&rest[1..]) => after,
                _ if first.is_alphanumeric() => self.word(at, end),
                _ => sign(first).map_or(after, |kind| self.push(kind, at..after, &[])),
            };
        }
    }

    fn ends_sentence(&self, rest: &str) -> bool {
        let rest = rest.trim_start_matches([EMPHASIS, ')', '"', '”']);
        // `Max.`, `approx.` and `e.g.` are known words, cut short.
        let is_cut_short =
            self.tokens.last().is_some_and(|last| matches!(last.kind, Kind::Cue(_)) && last.text.len() < 7);
        let next = rest.trim_start_matches([' ', EMPHASIS]);
        rest.is_empty() || (rest.starts_with([' ', '\n']) && (!is_cut_short || next.starts_with(char::is_uppercase)))
    }

    /// Reads a span of code, which is one token unless it is a figure, and gives the place after it.
    fn code(&mut self, range: Range<usize>) -> usize {
        let (code, first) = (self.text[range.clone()].trim_end(), self.tokens.len());
        let value = NAMING_OPTIONS.iter().find_map(|option| code.trim_start_matches("#SBATCH ").strip_prefix(option));
        let end = range.start + code.len();
        self.scan(end - value.unwrap_or(code).len()..end);
        let is_figure =
            matches!(&self.tokens[first..], [number, unit] if number.is_figure() && matches!(unit.kind, Kind::Unit(_)));
        let is_one = matches!(&self.tokens[first..], [only] if only.range().end == end && (value.is_none() || !only.names.is_empty()));
        if !is_one && !is_figure {
            self.tokens.truncate(first);
            self.push(Kind::Word, range.start..end, &[]);
        }
        for token in &mut self.tokens[first..] {
            (token.is_code, token.is_marked) = (true, true);
            // A word in code is a name, whatever it means in English.
            if matches!(token.kind, Kind::Thing(_) | Kind::Cue(_) | Kind::Unit(_) | Kind::Sign(_)) && !is_figure {
                token.kind = Kind::Word;
            }
        }
        range.end + CODE.len_utf8()
    }

    fn word(&mut self, at: usize, end: usize) -> usize {
        let rest = &self.text[at..self.text.floor_char_boundary(end.min(at + LONGEST_WORD))];
        let whole = &rest[..name_length(rest)];
        let phrase = self.phrase(rest).filter(|(length, entry)| *length >= whole.len() || entry.sense.is_some());
        let is_name = phrase.is_some_and(|(_, entry)| !entry.names.is_empty());
        if rest.starts_with(|c: char| c.is_ascii_digit()) {
            return match (number(rest), phrase) {
                // The end of a name such as `1g.5gb`.
                _ if self.text[..at].strip_suffix('.').is_some_and(|word| word.ends_with(char::is_alphanumeric)) => {
                    self.push(Kind::Word, at..at + whole.len(), &[])
                }
                (Some((kind, length)), _) if !is_name || length >= whole.len() => {
                    let kind = if self.text[..at]
                        .strip_suffix(',')
                        .is_some_and(|list| list.ends_with(|c: char| c.is_ascii_digit()))
                        || rest[length..]
                            .strip_prefix(',')
                            .is_some_and(|list| list.starts_with(|c: char| c.is_ascii_digit()))
                    {
                        Kind::Word
                    } else {
                        kind
                    };
                    let names = phrase.filter(|(own, _)| *own == length).map_or(&[][..], |(_, entry)| &entry.names);
                    self.push(kind, at..at + length, names);
                    self.ending(at + length, end)
                }
                (_, Some((length, entry))) => self.push(Kind::Word, at..at + length, &entry.names),
                _ => self.push(Kind::Word, at..at + whole.len(), &[]),
            };
        }
        let hosts = &rest[..hosts_length(rest)];
        if self.lexicon.is_like_hosts(hosts) && (!is_name || hosts.len() > whole.len()) {
            return self.push(Kind::Hosts, at..at + hosts.len(), &[]);
        }
        // `gpu` in `gpu_devel2` or `gpu-h100` is neither a name nor a thing, but `per-user` is two words.
        let is_compound = whole.contains(|c: char| c == '_' || c.is_ascii_digit());
        match phrase.filter(|(length, _)| *length >= whole.len() || !is_compound) {
            Some((length, entry)) => {
                let kind = match entry.sense {
                    Some(Sense::Number(number)) => Kind::Number(number, 1.0),
                    Some(Sense::Unit(unit)) => Kind::Unit(unit),
                    Some(Sense::Thing(thing)) => Kind::Thing(thing),
                    Some(Sense::Cue(cue)) => Kind::Cue(cue),
                    None => Kind::Word,
                };
                self.push(kind, at..at + length, if length >= whole.len() { &entry.names } else { &[] })
            }
            None if whole.eq_ignore_ascii_case("x") => self.push(Kind::Sign('×'), at..at + 1, &[]),
            None => self.push(Kind::Word, at..at + if is_compound { whole.len() } else { word_length(rest) }, &[]),
        }
    }

    /// What touches a number: the `x` of `2x64`, or the start of a unit or a thing.
    fn ending(&mut self, at: usize, end: usize) -> usize {
        let rest = &self.text[at..end];
        match rest.strip_prefix(['x', 'X']) {
            Some(after) if !after.starts_with(char::is_lowercase) => self.push(Kind::Sign('×'), at..at + 1, &[]),
            _ if rest.starts_with(char::is_alphabetic)
                && self.phrase(rest).is_none_or(|(_, entry)| entry.sense.is_none()) =>
            {
                // A model's number, such as `7H12`, or an ordinal.
                let start = self.tokens.pop().map_or(at, |number| number.at);
                self.push(Kind::Word, start..at + word_length(rest), &[])
            }
            _ => at,
        }
    }

    /// The longest phrase that a text starts with, and its length.
    fn phrase(&mut self, text: &str) -> Option<(usize, &'a Entry)> {
        self.key.clear();
        let (mut at, mut found) = (0, None);
        loop {
            let length = word_length(&text[at..]);
            push_lowercase(&mut self.key, &text[at..at + length]);
            at += length;
            let Some(entry) = self.lexicon.get(&self.key).filter(|_| length > 0) else { return found };
            if entry.sense.is_some() || !entry.names.is_empty() {
                found = Some((at, entry));
            }
            let joint = text[at..].chars().next().filter(|joint| " -_.:'’‑\u{a0}\n".contains(*joint));
            match joint.filter(|_| entry.starts_phrase) {
                Some(joint) => at += joint.len_utf8(),
                None => return found,
            }
        }
    }

    fn push(&mut self, kind: Kind, range: Range<usize>, names: &'a [Name]) -> usize {
        let marks = [EMPHASIS, '"', '“', '”', '\'', '‘', '’'];
        let is_marked = self.text[..range.start].ends_with(marks) && self.text[range.end..].starts_with(marks);
        self.tokens.push(Token {
            kind,
            text: &self.text[range.clone()],
            at: range.start,
            names,
            is_code: false,
            is_marked,
        });
        range.end
    }
}

fn sign(sign: char) -> Option<Kind> {
    Some(match sign {
        '~' | '≈' | '<' => Kind::Cue(Cue::About),
        '>' | '≥' => Kind::Cue(Cue::Over),
        '≤' => Kind::Cue(Cue::Maximum),
        '#' => Kind::Cue(Cue::Count),
        '&' => Kind::Cue(Cue::And),
        '%' => Kind::Thing(Thing::Other),
        '.' | '!' | '?' => Kind::Sign('.'),
        '–' | '‑' | '—' => Kind::Sign('-'),
        ',' | ';' | ':' | '(' | ')' | '/' | '-' | '×' | '+' | '=' | '\n' => Kind::Sign(sign),
        _ => return None,
    })
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len())
}

/// The length of words that `-` or `_` join, up to a number that starts a figure, as in `A100-80GB`.
fn name_length(text: &str) -> usize {
    let mut length = word_length(text);
    let has_digit = text[..length].contains(|c: char| c.is_ascii_digit());
    while let Some(rest) = text[length..].strip_prefix(if has_digit { &['_'][..] } else { &['_', '-'] }) {
        match word_length(rest) {
            0 => break,
            more => length += 1 + more,
        }
    }
    length
}

fn hosts_length(text: &str) -> usize {
    let mut is_in_brackets = false;
    let ends = |c: char| {
        is_in_brackets = (is_in_brackets || c == '[') && c != ']';
        !(c.is_ascii_alphanumeric() || "-_[]".contains(c) || (is_in_brackets && c == ','))
    };
    text[..text.find(ends).unwrap_or(text.len())].trim_end_matches('-').len()
}

/// The number, clock or version that a text starts with, and its length.
fn number(text: &str) -> Option<(Kind, usize)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let run = |allowed: &str| {
        let length = text.find(|c: char| !c.is_ascii_digit() && !allowed.contains(c)).unwrap_or(text.len());
        text[..length].trim_end_matches(|c: char| !c.is_ascii_digit())
    };
    let (clock, dotted) = (run(":-"), run("."));
    if clock.contains(':') || clock.ends_with("-00") {
        let seconds = Duration::parse_slurm(clock).ok().and_then(Duration::seconds);
        return Some((seconds.map_or(Kind::Word, |seconds| Kind::Clock(seconds as f64)), clock.len()));
    }
    if dotted.matches('.').count() > 1 {
        return Some((Kind::Version, dotted.len()));
    }
    let mut length = digits(text);
    let is_groupable = length <= 3;
    // `2 128-core nodes` are two.
    let group = |rest: &str| {
        let after = rest.strip_prefix([',', ' ', '\u{a0}', '\u{202f}', '\''])?;
        let goes_on = rest.starts_with(' ')
            && after.get(3..).is_some_and(|next| {
                next.starts_with(|c: char| c.is_alphabetic() || "-./".contains(c)) && !next.ends_with('.')
            });
        (digits(after) == 3 && (!goes_on || after.starts_with('0'))).then_some(rest.len() - after.len() + 3)
    };
    while let Some(more) = group(&text[length..]).filter(|_| is_groupable) {
        length += more;
    }
    // `4,2,2` is a list, where `1,5` is a fraction.
    let marks: &[char] = if run(",").matches(',').count() == 1 { &['.', ','] } else { &['.'] };
    let fraction = text[length..].strip_prefix(marks).map_or(0, digits);
    let whole: String = text[..length].chars().filter(char::is_ascii_digit).collect();
    let end = if fraction > 0 { length + 1 + fraction } else { length };
    let value = format!("{whole}.{}", &text[end - fraction..end]).parse().ok()?;
    Some((Kind::Number(value, 0.1f64.powi(fraction as i32)), end))
}
