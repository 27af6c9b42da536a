//! Bash's grammar, as far as checks need it: the simple commands, the here-documents, and what `bash -n` refuses.
//!
//! A placeholder is part of a word, whatever it holds. After a fault, reading starts again on the next line, since a
//! block of commands may have output mixed in.

mod words;

use std::ops::Range;

use slurm::Word;

use self::words::{is_break, line_end};

/// The deepest that commands and expansions may nest.
const MAX_DEPTH: usize = 100;
/// Each fault can cost a pass over the rest of the text.
const MAX_FAULTS: usize = 20;
const CLOSERS: [&str; 8] = ["then", "else", "elif", "fi", "do", "done", "esac", "}"];
/// Commands that set the variables among their arguments, for the shell or for the program that they start.
const SETTERS: [&str; 6] = ["export", "declare", "env", "apptainer", "singularity", "docker"];
/// Words before a command that only say how to run it. The last two are prompts.
const PREFIXES: [&str; 7] = ["exec", "nohup", "command", "env", "sudo", "$", "%"];
const REDIRECTIONS: [&str; 12] = ["<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">"];

/// What a shell text holds.
#[derive(Debug, Default)]
pub struct Syntax {
    /// In the order in which they run.
    pub commands: Vec<SimpleCommand>,
    /// Here-documents and quotations of several lines.
    pub passages: Vec<Passage>,
    /// The words that set a variable, before a command or as its argument, in order.
    pub assignments: Vec<Word>,
    /// The files that commands write to with `>` or `>>`, in order.
    pub outputs: Vec<Word>,
    /// Each `$name`, `${…}`, `$(…)` and the like, in the order of their ends.
    pub expansions: Vec<Range<usize>>,
    /// From each `#` to the end of its line, in order. Slurm's directives are among them.
    pub comments: Vec<Range<usize>>,
    /// What is wrong, in the order found.
    pub faults: Vec<Fault>,
}

/// A command's name and arguments.
#[derive(Debug)]
pub struct SimpleCommand {
    /// Without assignments and redirections. There is at least one.
    pub words: Vec<Word>,
    /// Whether it may never run, or is free to fail: it is in an `if`, a `case` or a function, or beside `&&` or `||`.
    pub is_conditional: bool,
}

impl SimpleCommand {
    /// Which word names the program.
    pub fn program_start(&self) -> usize {
        self.words.iter().position(|word| !PREFIXES.contains(&&*word.text) && !is_assignment(&word.text)).unwrap_or(0)
    }
}

/// Lines that are data to the shell.
#[derive(Debug, Clone)]
pub struct Passage {
    /// The lines, without what opens and closes them.
    pub body: Range<usize>,
    /// Whether the shell expands variables in them.
    pub expands: bool,
}

/// One fault.
#[derive(Debug, Clone)]
pub struct Fault {
    /// Its kind.
    pub kind: FaultKind,
    /// Its place.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
}

/// The kinds of [`Fault`]. Bash refuses a script with any of the first three.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    /// A quote, bracket or compound command is left open.
    Unclosed,
    /// A word or operator cannot stand here.
    Unexpected,
    /// A compound command has no command in it.
    Empty,
    /// A here-document runs to the end of the text.
    OpenDocument,
    /// Something follows a `\` that was meant to continue its line.
    Continuation,
}

type Step<T = ()> = Result<T, Fault>;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    holes: &'a [Range<usize>],
    found: Syntax,
    /// The first quote that seems to have paired with the wrong partner, and so caused any later fault.
    suspect: Option<usize>,
    /// The delimiters of here-documents that start on the next line, and whether tabs may stand before each.
    waiting: Vec<(Word, bool)>,
    depth: usize,
}

/// Reads `text`, in which `holes` are placeholders, in order.
pub fn parse(text: &str, holes: &[Range<usize>]) -> Syntax {
    let mut parser = Parser::new(text, holes);
    while parser.at < text.len() && parser.found.faults.len() < MAX_FAULTS {
        let fault = match parser.list() {
            Ok(_) if parser.at == text.len() => break,
            Ok(_) => parser.unexpected(),
            Err(fault) => fault,
        };
        let fault = parser.suspect.take().map_or(fault, |quote| parser.unclosed(quote..quote + 1));
        parser.at = line_end(text, fault.range.start);
        parser.found.forget_from(parser.at);
        parser.found.faults.push(fault);
    }
    parser.found
}

/// How far the first command line of a text reaches, as a shell at its prompt would read it.
pub enum Extent {
    /// It takes this many lines.
    Lines(usize),
    /// The shell would wait for more.
    Open,
    /// It would wait for the end of a here-document.
    InDocument,
}

/// Reads only as far as the end of the first command line.
pub fn extent(text: &str) -> Extent {
    let mut parser = Parser::new(text, &[]);
    let has_ended = matches!(parser.command_line(), Ok(true));
    if parser.found.faults.iter().any(|fault| fault.kind == FaultKind::OpenDocument) {
        Extent::InDocument
    } else if has_ended || parser.at < text.len() {
        Extent::Lines(text.as_bytes()[..parser.at].split_inclusive(|byte| *byte == b'\n').count().max(1))
    } else {
        Extent::Open
    }
}

impl Syntax {
    /// Whether an offset lies in a here-document or a quotation of several lines.
    pub fn is_data(&self, offset: usize) -> bool {
        let next = self.passages.partition_point(|passage| passage.body.end <= offset);
        self.passages.get(next).is_some_and(|passage| passage.body.contains(&offset))
    }

    /// The expansions that end in a range.
    pub fn expansions_in(&self, range: Range<usize>) -> &[Range<usize>] {
        let after = |offset: usize| self.expansions.partition_point(|expansion| expansion.end <= offset);
        &self.expansions[after(range.start)..after(range.end)]
    }

    fn forget_from(&mut self, offset: usize) {
        self.commands.retain(|command| command.words[0].span.start < offset);
        self.passages.retain(|passage| passage.body.start < offset);
        self.assignments.retain(|word| word.span.start < offset);
        self.outputs.retain(|word| word.span.start < offset);
        self.expansions.retain(|expansion| expansion.end <= offset);
        self.comments.retain(|comment| comment.start < offset);
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, holes: &'a [Range<usize>]) -> Self {
        Self { text, at: 0, holes, found: Syntax::default(), suspect: None, waiting: Vec::new(), depth: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn unclosed(&self, opener: Range<usize>) -> Fault {
        let message = match &self.text[opener.clone()] {
            "`" => "this backquote is never closed".to_owned(),
            "if" => "this `if` has no `fi`".to_owned(),
            "case" => "this `case` has no `esac`".to_owned(),
            word @ ("for" | "select" | "while" | "until") => format!("this `{word}` has no `done`"),
            other => format!("this `{other}` is never closed"),
        };
        Fault { kind: FaultKind::Unclosed, range: opener, message }
    }

    fn unexpected(&self) -> Fault {
        let length = self.bare_word().len().max(1);
        let (range, message) = match self.peek() {
            None | Some(b'\n') => {
                let end = self.text[..self.at].trim_end().len();
                (self.text.floor_char_boundary(end.saturating_sub(1))..end, "something must follow this".to_owned())
            }
            _ => (self.at..self.at + length, format!("the shell does not expect `{}` here", &self.rest()[..length])),
        };
        Fault { kind: FaultKind::Unexpected, range, message }
    }

    /// Runs `read` one level further in.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        if self.depth == MAX_DEPTH {
            return Err(Fault { message: format!("this is nested more than {MAX_DEPTH} deep"), ..self.unexpected() });
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// The text up to the next space or operator, which is how reserved words are known.
    fn bare_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.bytes().position(is_break).unwrap_or(rest.len())]
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.bare_word() == word && self.eat(word)
    }

    /// Passes spaces, comments and line ends, with the here-documents that those start.
    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.line_end() {
            self.skip_blanks();
        }
    }

    /// Passes a line end, if one stands here, and the here-documents that it starts.
    fn line_end(&mut self) -> bool {
        let found = self.eat("\n");
        for (delimiter, takes_tabs) in if found { std::mem::take(&mut self.waiting) } else { Vec::new() } {
            self.here_document(&delimiter, takes_tabs);
        }
        found
    }

    fn here_document(&mut self, delimiter: &Word, takes_tabs: bool) {
        let is_end = |line: &str| (if takes_tabs { line.trim_start_matches('\t') } else { line }) == delimiter.text;
        let start = self.at;
        let mut lines = self
            .rest()
            .split_terminator('\n')
            .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)));
        let last = lines.find(|(_, line)| is_end(line));
        let end = last.map_or(self.text.len(), |(at, _)| start + at);
        self.at = end + last.map_or(0, |(_, line)| line.len());
        if last.is_none() {
            let message = format!("no line is exactly `{}`, so this here-document takes all the rest", delimiter.text);
            self.found.faults.push(Fault { kind: FaultKind::OpenDocument, range: delimiter.span.clone(), message });
        }
        self.found.passages.push(Passage { body: start..end, expands: delimiter.text.len() == delimiter.span.len() });
    }

    fn is_at_closer(&self) -> bool {
        matches!(self.rest().as_bytes(), [] | [b')', ..] | [b';', b';' | b'&', ..])
            || CLOSERS.contains(&self.bare_word())
    }

    /// Reads commands up to whatever closes them, and says whether there was one.
    fn list(&mut self) -> Step<bool> {
        let mut has_command = false;
        loop {
            self.skip_lines();
            if self.is_at_closer() {
                return Ok(has_command);
            }
            has_command = true;
            self.chain()?;
        }
    }

    /// Reads commands up to the end of their line, and says whether that came before the end of the text.
    fn command_line(&mut self) -> Step<bool> {
        loop {
            self.skip_blanks();
            if self.line_end() {
                return Ok(true);
            } else if self.is_at_closer() {
                return Ok(self.peek().is_some());
            }
            self.chain()?;
        }
    }

    /// Reads commands that `|`, `&&` or `||` join, and the `;` or `&` after them.
    fn chain(&mut self) -> Step {
        let (first, mut is_conditional) = (self.found.commands.len(), false);
        loop {
            is_conditional |= matches!(self.bare_word(), "if" | "case");
            self.nested(Self::command)?;
            if self.eat("&&") || self.eat("||") {
                is_conditional = true;
            } else if !(self.eat("|&") || self.eat("|")) {
                break;
            }
            self.skip_lines();
        }
        if is_conditional {
            self.mark_conditional(first);
        }
        let is_ended = self.is_at_closer() || self.peek() == Some(b'\n') || self.eat(";") || self.eat("&");
        if is_ended { Ok(()) } else { Err(self.unexpected()) }
    }

    fn mark_conditional(&mut self, first: usize) {
        for command in &mut self.found.commands[first..] {
            command.is_conditional = true;
        }
    }

    /// Reads the commands of a compound command and the word that ends them, which is one of `closers`.
    fn body(&mut self, opener: &Range<usize>, closers: &[&'static str]) -> Step<&'static str> {
        let has_command = self.list()?;
        let start = self.at;
        let Some(closer) = closers.iter().find(|closer| self.eat_word(closer) || (**closer == ")" && self.eat(")")))
        else {
            let is_open = self.peek().is_none() || matches!(self.bare_word(), "fi" | "done" | "esac" | "}");
            return Err(match closers {
                [wanted @ ("then" | "do")] => {
                    let message = format!("this `{}` has no `{wanted}`", &self.text[opener.clone()]);
                    Fault { message, ..self.unclosed(opener.clone()) }
                }
                _ if is_open => self.unclosed(opener.clone()),
                _ => self.unexpected(),
            });
        };
        if !has_command {
            let message = format!("a command must come before this `{closer}`");
            self.found.faults.push(Fault { kind: FaultKind::Empty, range: start..self.at, message });
        }
        Ok(closer)
    }

    fn command(&mut self) -> Step {
        let mut has_prefix = false;
        while self.eat_word("!") || self.eat_word("time") || self.eat_word("coproc") {
            has_prefix = true;
            self.skip_blanks();
        }
        let word = if self.peek() == Some(b'(') { "(" } else { self.bare_word() };
        let opener = self.at..self.at + word.len();
        self.at = opener.end;
        match word {
            "if" => self.conditional(&opener)?,
            "while" | "until" => {
                self.body(&opener, &["do"])?;
                self.body(&opener, &["done"])?;
            }
            "for" | "select" => self.for_loop(&opener)?,
            "case" => self.case(&opener)?,
            "{" => _ = self.body(&opener, &["}"])?,
            "(" if self.peek() == Some(b'(') => self.balanced(opener)?,
            "(" => _ = self.body(&opener, &[")"])?,
            "[[" => self.test(opener)?,
            "function" => {
                self.required_word()?;
                return self.function();
            }
            _ => {
                self.at = opener.start;
                return match has_prefix && matches!(self.peek(), None | Some(b'\n' | b';')) {
                    true => Ok(()),
                    false if self.is_at_closer() => Err(self.unexpected()),
                    false => self.simple_command(),
                };
            }
        }
        self.skip_blanks();
        while self.redirection()? {}
        Ok(())
    }

    /// What follows a function's name.
    fn function(&mut self) -> Step {
        if self.eat("(") {
            self.skip_blanks();
            if !self.eat(")") {
                return Err(self.unexpected());
            }
        }
        self.skip_lines();
        let is_compound = matches!(self.bare_word(), "{" | "[[" | "if" | "for" | "while" | "until" | "case");
        if !is_compound && self.peek() != Some(b'(') {
            return Err(self.unexpected());
        }
        let first = self.found.commands.len();
        self.nested(Self::command)?;
        self.mark_conditional(first);
        Ok(())
    }

    fn conditional(&mut self, opener: &Range<usize>) -> Step {
        loop {
            self.body(opener, &["then"])?;
            match self.body(opener, &["elif", "else", "fi"])? {
                "elif" => {}
                "else" => return self.body(opener, &["fi"]).map(drop),
                _ => return Ok(()),
            }
        }
    }

    fn for_loop(&mut self, opener: &Range<usize>) -> Step {
        self.skip_blanks();
        if self.eat("(") {
            self.balanced(self.at - 1..self.at)?;
            self.skip_blanks();
        } else {
            self.required_word()?;
            self.skip_lines();
            if self.eat_word("in") {
                self.skip_blanks();
                while self.word()?.is_some() {}
            }
        }
        self.eat(";");
        self.skip_lines();
        let closer = match self.bare_word() {
            "do" => "done",
            "{" => "}",
            _ => return Err(Fault { message: "this loop has no `do`".to_owned(), ..self.unclosed(opener.clone()) }),
        };
        self.at += self.bare_word().len();
        self.body(opener, &[closer]).map(drop)
    }

    fn case(&mut self, opener: &Range<usize>) -> Step {
        self.required_word()?;
        self.skip_lines();
        let mut goes_on = self.eat_word("in");
        while goes_on {
            self.skip_lines();
            if self.peek().is_none() || self.bare_word() == "esac" {
                break;
            }
            self.eat("(");
            self.required_word()?;
            while self.eat("|") {
                self.required_word()?;
            }
            if !self.eat(")") {
                return Err(self.unexpected());
            }
            self.list()?;
            goes_on = self.eat(";;&") || self.eat(";;") || self.eat(";&");
        }
        match self.eat_word("esac") {
            true => Ok(()),
            false if self.peek().is_none() => Err(self.unclosed(opener.clone())),
            false => Err(self.unexpected()),
        }
    }

    /// Inside `[[ … ]]`, operators are the test's own.
    fn test(&mut self, opener: Range<usize>) -> Step {
        loop {
            self.skip_lines();
            if self.eat_word("]]") {
                return Ok(());
            } else if self.peek().is_none() || matches!(self.bare_word(), "then" | "do") {
                return Err(self.unclosed(opener));
            } else if self.word()?.is_none() {
                self.at += 1;
            }
        }
    }

    fn required_word(&mut self) -> Step<Word> {
        self.skip_blanks();
        self.word()?.ok_or_else(|| self.unexpected())
    }

    /// Reads a redirection, if one stands here.
    fn redirection(&mut self) -> Step<bool> {
        let rest = self.rest().trim_start_matches(|c: char| c.is_ascii_digit());
        let start = self.text.len() - rest.len();
        if !rest.starts_with(['<', '>', '&']) || self.hole_at(start).is_some() || rest[1..].starts_with('(') {
            return Ok(false);
        }
        let Some(operator) = REDIRECTIONS.into_iter().find(|operator| rest.starts_with(operator)) else {
            return Ok(false);
        };
        self.at = start + operator.len();
        let target = self.required_word()?;
        if matches!(operator, "<<" | "<<-") {
            self.waiting.push((target, operator == "<<-"));
        } else if operator.ends_with('>') {
            self.found.outputs.push(target);
        }
        Ok(true)
    }

    /// `name=(…)` is an argument only of the commands that set variables.
    fn is_stray_array(&self, word: &Word, before: &[Word]) -> bool {
        let declares = |first: &Word| {
            ["declare", "typeset", "local", "export", "readonly", "eval", "let", "alias"].contains(&&*first.text)
        };
        let opens_one = |(name, value): (&str, &str)| value.starts_with('(') && !name.contains(['"', '\'', '$', '`']);
        self.text[word.span.clone()].split_once('=').is_some_and(opens_one) && !before.first().is_some_and(declares)
    }

    fn simple_command(&mut self) -> Step {
        let (start, mut words) = (self.at, Vec::new());
        let read = loop {
            match self.redirection().and_then(|redirects| if redirects { Ok(None) } else { self.word().map(Some) }) {
                Ok(None) => {}
                Ok(Some(Some(word))) if words.is_empty() && is_assignment(&self.text[word.span.clone()]) => {
                    self.found.assignments.push(word);
                }
                Ok(Some(Some(word))) if self.is_stray_array(&word, &words) => {
                    let message = "the shell does not expect `(` in this word".to_owned();
                    break Err(Fault { kind: FaultKind::Unexpected, range: word.span, message });
                }
                Ok(Some(Some(word))) => {
                    if words.first().is_some_and(|name: &Word| SETTERS.contains(&&*name.text))
                        && is_assignment(&word.text)
                    {
                        self.found.assignments.push(word.clone());
                    }
                    words.push(word);
                }
                end => break end.map(drop),
            }
        };
        if read.is_ok() && words.len() == 1 && self.peek() == Some(b'(') {
            return self.function();
        }
        if read.is_ok() && !words.is_empty() {
            self.found.commands.push(SimpleCommand { words, is_conditional: false });
        }
        if self.at == start { Err(self.unexpected()) } else { read }
    }
}

/// Whether a word sets a variable.
pub fn is_assignment(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    rest.len() < word.len() && (rest.starts_with('=') || rest.starts_with("+=") || rest.starts_with('['))
}
