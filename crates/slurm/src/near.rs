//! The search for the name that a misspelt one was meant to be.

/// The most candidates that are looked at.
pub const CONSIDERED: usize = 10_000;
/// How many of those are compared letter by letter, which costs the square of their length.
const COMPARED: usize = 50;
/// No longer name gets a suggestion.
const LONGEST: usize = 256;
/// How many names a hint lists before it stops.
const LISTED: usize = 12;

/// The candidate that `name` is most likely a slip for, if any is close.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (name.chars().count() / 3).clamp(1, 4);
    let is_possible = |candidate: &&str| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed;
    let (edits, nearest) = nearest(name, candidates.into_iter().take(CONSIDERED).filter(is_possible))?;
    (edits <= allowed && edits < nearest.len()).then_some(nearest)
}

/// The candidate that takes the fewest [`edits`] to reach, however many, and their number.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<(usize, &'a str)> {
    likeliest(name, candidates).map(|candidate| (edits(name, candidate), candidate)).min()
}

/// A list of the candidates; `None` when there are none.
pub fn choices(candidates: &[&str]) -> Option<String> {
    let listed: Vec<String> = candidates.iter().take(LISTED).map(|choice| format!("`{choice}`")).collect();
    match candidates.len() {
        0 => None,
        1 => Some(format!("the only choice is {}", listed[0])),
        2..=LISTED => Some(format!("the choices are {}", listed.join(", "))),
        all => Some(format!("the choices are {} and {} more", listed.join(", "), all - LISTED)),
    }
}

/// How many characters must be added, dropped, changed or swapped. Letter case is free, and so is `_` for `-`.
pub(crate) fn edits(from: &str, to: &str) -> usize {
    let fold = |text: &str| text.to_lowercase().replace('-', "_");
    strsim::osa_distance(&fold(from), &fold(to))
}

/// The few candidates that share most with `name` at its two ends.
fn likeliest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let mut candidates: Vec<&str> = if name.len() > LONGEST { Vec::new() } else { candidates.collect() };
    if candidates.len() > COMPARED {
        let is_same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b) || (b"-_".contains(a) && b"-_".contains(b));
        let shared = |other: &str| {
            name.bytes().zip(other.bytes()).take_while(is_same).count()
                + name.bytes().rev().zip(other.bytes().rev()).take_while(is_same).count()
        };
        let mut ranked: Vec<_> = candidates.iter().map(|&other| (std::cmp::Reverse(shared(other)), other)).collect();
        candidates = ranked.select_nth_unstable(COMPARED).0.iter().map(|(_, other)| *other).collect();
    }
    candidates.into_iter()
}
