//! Where each term occurs, in the text form that the browser reads.
//!
//! Sections are numbered through the whole site. A posting is the gap from the last posting's section, and the
//! term's [`Uses`] there. Each is written in base 32, low digits first, as the characters from `?` up; 32 is added
//! to a digit when another follows.

/// The digit 0.
pub(super) const ZERO: u8 = b'?';

/// The part of a page in which a word stands.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Prose,
    Listed,
    /// A heading or title of this many words.
    Heading(usize),
    Lead,
    /// A link to the page from another.
    Link,
    About,
    /// The page's address and trail.
    Place,
}

/// How a section uses a term. From the low bits up: three count its uses in prose, two those in tables and code, and
/// three the words of the heading that has it. One says that it is a lead, two count links, and the last two say that
/// it is in [`Field::About`] and [`Field::Place`].
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Uses(pub(super) u16);

impl Uses {
    pub(super) fn in_text(self) -> u16 {
        2 * (self.0 & 7) + (self.0 >> 3 & 3)
    }

    /// Whether it is anywhere but in the text.
    pub(super) fn is_stressed(self) -> bool {
        self.0 >> 5 != 0
    }

    fn add(&mut self, field: Field) {
        match field {
            Field::Prose => self.0 += u16::from(self.0 & 7 != 7),
            Field::Listed => self.0 += u16::from(self.0 >> 3 & 3 != 3) << 3,
            Field::Heading(words) if self.0 >> 5 & 7 == 0 => self.0 |= (words.clamp(1, 7) as u16) << 5,
            Field::Heading(_) => {}
            Field::Lead => self.0 |= 1 << 8,
            Field::Link => self.0 += u16::from(self.0 >> 9 & 3 != 3) << 9,
            Field::About => self.0 |= 1 << 11,
            Field::Place => self.0 |= 1 << 12,
        }
    }
}

/// One term's postings in a run of pages, without the first gap, which depends on the run before.
#[derive(Default)]
pub(super) struct Run {
    first: u32,
    last: u32,
    /// Those in the last section, which are not yet written.
    uses: Uses,
    encoded: Vec<u8>,
}

impl Run {
    pub(super) fn is_empty(&self) -> bool {
        self.uses == Uses::default()
    }

    /// Writes it after postings that end at the section `last`, and gives its own last section.
    pub(super) fn append_to(self, encoded: &mut Vec<u8>, last: u32) -> u32 {
        encoded.reserve(self.encoded.len() + 8);
        push_number(encoded, self.first - last);
        encoded.extend(self.encoded);
        push_number(encoded, self.uses.0.into());
        self.last
    }

    pub(super) fn add(&mut self, section: u32, field: Field) {
        if self.is_empty() {
            self.first = section;
        } else if section != self.last {
            push_number(&mut self.encoded, std::mem::take(&mut self.uses).0.into());
            push_number(&mut self.encoded, section - self.last);
        }
        self.last = section;
        self.uses.add(field);
    }
}

/// One section's uses of a term.
pub(super) struct Posting {
    pub(super) section: u32,
    pub(super) uses: Uses,
}

pub(super) fn encode<'a>(postings: impl Iterator<Item = &'a Posting>) -> Vec<u8> {
    let (mut encoded, mut last) = (Vec::new(), 0);
    for Posting { section, uses } in postings {
        push_number(&mut encoded, section - std::mem::replace(&mut last, *section));
        push_number(&mut encoded, uses.0.into());
    }
    encoded
}

pub(super) fn decode(encoded: &[u8]) -> Vec<Posting> {
    let number = |digits: &[u8]| digits.iter().rfold(0, |number, digit| number * 32 + u32::from(digit - ZERO) % 32);
    let mut numbers = encoded.split_inclusive(|digit| *digit < ZERO + 32).map(number);
    let (mut postings, mut section) = (Vec::new(), 0);
    while let (Some(gap), Some(uses)) = (numbers.next(), numbers.next()) {
        section += gap;
        postings.push(Posting { section, uses: Uses(uses as u16) });
    }
    postings
}

fn push_number(encoded: &mut Vec<u8>, mut number: u32) {
    while number >= 32 {
        encoded.push(ZERO + 32 + (number % 32) as u8);
        number /= 32;
    }
    encoded.push(ZERO + number as u8);
}
