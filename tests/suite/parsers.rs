//! Each parser's properties, on the files of `tests/seeds/` as they are and mangled at random.

use std::fs;

use fastrand::Rng;

use crate::harness::repository;
use crate::properties;

#[rustfmt::skip]
const SLIPS: &[&str] = &[
    "\n", "\n\n", " ", "    ", "\t", "é", "–", "\u{a0}", "\u{feff}", "\r", "\0", "\"", "'", "`", "\\", "(", ")", "[", "]", "{", "}",
    "<", ">", "|", "&", "*", ":", ",", "=", "-", "#", "%", "$", "0", "4294967296", "18446744073709551615",
];

/// The text with a few stretches dropped, repeated, moved or mistyped.
fn mangled(seed: &str, rng: &mut Rng) -> String {
    let mut text = seed.to_owned();
    for _ in 0..rng.usize(1..5) {
        let mut stretch = || {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let longest = if rng.bool() { 3 } else { 30 };
            start..text.floor_char_boundary(start + rng.usize(..longest))
        };
        let (place, other) = (stretch(), stretch());
        let new = match rng.u8(..5) {
            0 => String::new(),
            1 => text[place.clone()].repeat(2),
            2 => text[other].to_owned(),
            _ => SLIPS[rng.usize(..SLIPS.len())].to_owned(),
        };
        text.replace_range(place, &new);
    }
    text
}

/// `ROUNDS=N` tries that many times as many texts.
fn holds(name: &str, property: fn(&str), rounds: u64) {
    let folder = walkdir::WalkDir::new(repository().join("tests/seeds").join(name)).min_depth(1).sort_by_file_name();
    let seeds: Vec<String> = folder.into_iter().map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let rounds = rounds * std::env::var("ROUNDS").map_or(1, |times| times.parse().unwrap());
    let variants = (0..rounds).map(|round| mangled(&seeds[round as usize % seeds.len()], &mut Rng::with_seed(round)));
    for text in seeds.iter().cloned().chain(variants) {
        assert!(std::panic::catch_unwind(|| property(&text)).is_ok(), "on {text:?}");
    }
}

#[test]
fn directives() {
    holds("directives", properties::directives, 500);
}

#[test]
fn constraints() {
    holds("constraints", properties::constraints, 300);
}

#[test]
fn hosts() {
    holds("hosts", properties::hosts, 1000);
}

#[test]
fn shell() {
    holds("shell", properties::shell, 500);
}

#[test]
fn yaml() {
    holds("yaml", properties::yaml, 300);
}

#[test]
fn dumps() {
    holds("dumps", properties::dumps, 500);
}

#[test]
fn markdown() {
    holds("markdown", properties::markdown, 150);
}

#[test]
fn settings() {
    holds("settings", properties::settings, 100);
}
