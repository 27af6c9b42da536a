//! The shell's words: quotes, escapes and expansions.

use std::ops::Range;

use slurm::{UNKNOWN, Word};

use super::{Fault, FaultKind, Parser, Passage, Step};

/// Whether a byte ends a word that is not quoted.
pub(super) fn is_break(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

/// The end of the line that holds an offset.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    text.as_bytes()[offset..].iter().position(|byte| *byte == b'\n').map_or(text.len(), |at| offset + at)
}

impl Parser<'_> {
    /// The end of the placeholder that starts at `at`.
    pub(super) fn hole_at(&self, at: usize) -> Option<usize> {
        self.holes.binary_search_by_key(&at, |hole| hole.start).ok().map(|index| self.holes[index].end)
    }

    /// Passes spaces, joined lines and a comment.
    pub(super) fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t') => self.at += 1,
                Some(b'#') if self.hole_at(self.at).is_none() => {
                    let end = line_end(self.text, self.at);
                    self.found.comments.push(std::mem::replace(&mut self.at, end)..end);
                }
                Some(b'\\') if self.continuation() => {}
                _ => return,
            }
        }
    }

    /// Passes a `\` that joins two lines, or was plainly meant to.
    fn continuation(&mut self) -> bool {
        let after = self.rest()[1..].trim_start_matches([' ', '\t']);
        let is_spaced = after.len() + 1 < self.rest().len();
        if !(after.starts_with('\n') || (is_spaced && after.starts_with('#'))) {
            return false;
        }
        let end = line_end(self.text, self.at);
        if is_spaced {
            let what = if after.starts_with('#') { "a comment" } else { "a space" };
            let message = format!("{what} follows this `\\`, so the command does not go on to the next line");
            self.found.faults.push(Fault { kind: FaultKind::Continuation, range: self.at..end, message });
        }
        self.at = self.text.len().min(end + 1);
        true
    }

    /// Moves one character or placeholder to `text`.
    fn take(&mut self, text: &mut String) {
        if let Some(end) = self.hole_at(self.at) {
            text.push(UNKNOWN);
            self.at = end;
        } else if let Some(character) = self.rest().chars().next() {
            text.push(character);
            self.at += character.len_utf8();
        }
    }

    /// Reads the word that stands here, if one does, and the blanks after it.
    pub(super) fn word(&mut self) -> Step<Option<Word>> {
        let (start, mut text) = (self.at, String::with_capacity(16));
        while let Some(byte) = self.peek() {
            let here = self.at;
            match byte {
                _ if self.hole_at(here).is_some() => self.take(&mut text),
                b'<' | b'>' if self.rest()[1..].starts_with('(') => {
                    self.at += 2;
                    self.substitution(here..self.at)?;
                    text.push(UNKNOWN);
                }
                b'(' if here > start && self.text[..here].ends_with('=') => self.array()?,
                b'(' if here > start && self.text[..here].ends_with(['?', '*', '+', '@', '!']) => {
                    self.at += 1;
                    self.balanced(here..self.at)?;
                }
                _ if is_break(byte) => break,
                b'\\' if self.eat("\\\n") => {}
                b'\\' if self.rest()[1..].trim_start_matches([' ', '\t']).starts_with('\n') => break,
                _ => self.part(&mut text)?,
            }
        }
        let word = (self.at > start).then_some(Word { text, span: start..self.at });
        self.skip_blanks();
        Ok(word)
    }

    /// Reads one quotation, expansion or character.
    fn part(&mut self, text: &mut String) -> Step {
        match self.peek() {
            Some(quote @ (b'\'' | b'"')) => return self.quotation(quote, quote == b'"', text),
            Some(b'$') if self.rest().starts_with("$'") => {
                self.at += 1;
                return self.quotation(b'\'', true, text);
            }
            Some(b'$' | b'`') => return self.nested(|parser| parser.expansion(text)),
            Some(b'\\') => self.at += 1,
            _ => {}
        }
        self.take(text);
        Ok(())
    }

    fn quotation(&mut self, quote: u8, has_escapes: bool, text: &mut String) -> Step {
        let opener = self.at..self.at + 1;
        self.at += 1;
        loop {
            match self.peek() {
                None => return Err(self.unclosed(opener)),
                Some(byte) if byte == quote => break,
                Some(b'$' | b'`') if quote == b'"' => self.nested(|parser| parser.expansion(text))?,
                Some(byte) => {
                    self.at += usize::from(byte == b'\\' && has_escapes);
                    self.take(text);
                }
            }
        }
        let body = opener.end..self.at;
        self.at += 1;
        if self.text[body.clone()].contains('\n') {
            if self.peek().is_some_and(|next| !is_break(next) && !b"'\"\\".contains(&next)) {
                self.suspect.get_or_insert(opener.start);
            }
            self.found.passages.push(Passage { body, expands: quote == b'"' });
        }
        Ok(())
    }

    /// Reads what a `$` or a backquote starts. Its value is unknown.
    fn expansion(&mut self, text: &mut String) -> Step {
        let start = self.at;
        if self.peek() == Some(b'`') {
            // The shell does not parse a command in backquotes until it runs.
            self.quotation(b'`', true, &mut String::new())?;
        } else if self.rest().starts_with("$((") {
            self.at += 2;
            self.balanced(start..self.at + 1)?;
        } else if self.eat("$(") {
            self.substitution(start..self.at)?;
        } else if self.eat("${") {
            let name_end = self.at + self.rest().bytes().take_while(|byte| is_in_name(*byte)).count();
            while !self.eat("}") {
                self.peek().ok_or_else(|| self.unclosed(start..start + 2))?;
                // No name holds a space or a quote, so the brace is missing even if a later one would pair with it.
                if matches!(self.peek(), Some(b' ' | b'"' | b'\n')) && self.at == name_end && name_end > start + 2 {
                    return Err(self.unclosed(start..start + 2));
                }
                self.part(&mut String::new()).map_err(|_| self.unclosed(start..start + 2))?;
            }
        } else {
            self.at += 1;
            let name = self.rest().bytes().take_while(|byte| is_in_name(*byte)).count();
            let is_special = self.peek().is_some_and(|byte| b"@*#?$!-".contains(&byte));
            if name == 0 && !is_special {
                text.push('$');
                return Ok(());
            }
            self.at += name.max(1);
        }
        self.found.expansions.push(start..self.at);
        text.push(UNKNOWN);
        Ok(())
    }

    fn substitution(&mut self, opener: Range<usize>) -> Step {
        self.list()?;
        if self.eat(")") { Ok(()) } else { Err(self.unclosed(opener)) }
    }

    fn array(&mut self) -> Step {
        let opener = self.at..self.at + 1;
        self.at += 1;
        loop {
            self.skip_lines();
            if self.nested(Self::word)?.is_none() {
                return if self.eat(")") { Ok(()) } else { Err(self.unclosed(opener)) };
            }
        }
    }

    /// Passes arithmetic or a pattern, up to the partner of a `(` that has just been read.
    pub(super) fn balanced(&mut self, opener: Range<usize>) -> Step {
        let mut open = 1;
        while open > 0 {
            match self.peek().ok_or_else(|| self.unclosed(opener.clone()))? {
                b'(' => open += 1,
                b')' => open -= 1,
                _ => {}
            }
            self.part(&mut String::new())?;
        }
        Ok(())
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
