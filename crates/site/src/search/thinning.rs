//! Shortens the postings of very common terms, which would cost a query the most to fetch and tell it the least.

use std::borrow::Cow;

use super::postings::{Posting, decode, encode};

/// About 1,500 postings.
const LONGEST_BYTES: usize = 3500;

/// Keeps, of a long list, the best section of each page and every section that stresses the term. The term is then
/// still found on the same pages. `page_of` gives each section's page.
pub(super) fn thin<'a>(encoded: &'a [u8], page_of: &[usize]) -> Cow<'a, [u8]> {
    if encoded.len() <= LONGEST_BYTES {
        return encoded.into();
    }
    let postings = decode(encoded);
    let pages = postings.chunk_by(|a, b| page_of[a.section as usize] == page_of[b.section as usize]);
    let kept = pages.flat_map(|page| {
        let best = page.iter().rev().max_by_key(|posting| posting.uses.in_text()).map(|posting| posting.section);
        page.iter().filter(move |Posting { section, uses }| Some(*section) == best || uses.is_stressed())
    });
    encode(kept).into()
}

#[cfg(test)]
mod tests {
    use super::super::postings::Uses;
    use super::*;

    #[test]
    fn a_common_term_keeps_its_pages_and_its_headings() {
        const IN_HEADING: u16 = 1 << 5;
        let posting = |section: u32| Posting { section, uses: Uses([1, 3, IN_HEADING, 2][section as usize % 4]) };
        let page_of = Vec::from_iter((0..4000).map(|section| section / 4));
        let thinned = |count: u32| {
            let encoded = encode(Vec::from_iter((0..count).map(posting)).iter());
            Vec::from_iter(decode(&thin(&encoded, &page_of)).iter().map(|posting| posting.section))
        };
        assert_eq!(thinned(8), Vec::from_iter(0..8));
        assert_eq!(thinned(4000), Vec::from_iter((0..4000).filter(|section| matches!(section % 4, 1 | 2))));
    }
}
