//! How tasks are laid out and bound: `--distribution`, and the options that end in `-bind`.

use super::{
    keywords::{after, is_one_of},
    numerals::{leading_or_zero, whole},
};
use crate::{Version, behaviour::Behaviour, text::digits};

const CPU_WORDS: &str =
    "cores threads sockets ldoms none verbose quiet rank rank_ldom one_thread core thread socket ldom no v q";
const MEMORY_WORDS: &str = "local none rank prefer verbose quiet no p q v";

pub(super) fn is_cpu_binding(text: &str) -> bool {
    items(text).all(|item| is_one_of(item, CPU_WORDS) || is_list(item, "cpu") || is_list(item, "ldom"))
}

pub(super) fn is_memory_binding(text: &str, sorts: bool) -> bool {
    items(text)
        .all(|item| is_one_of(item, MEMORY_WORDS) || sorts && is_one_of(item, "sort nosort") || is_list(item, "mem"))
}

/// A semicolon parts items, and so does a comma that no number follows.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let is_number = |rest: &str| {
        rest.starts_with(|c: char| c.is_ascii_digit())
            || rest.bytes().find(|byte| !byte.is_ascii_hexdigit()).is_none_or(|byte| byte == b',')
    };
    let cuts = text.match_indices([',', ';']).filter(move |(at, sign)| *sign == ";" || !is_number(&text[at + 1..]));
    let mut start = 0;
    cuts.map(|(at, _)| at).chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// An item such as `map_cpu:0,4*2` or `mask_mem:0x3`.
fn is_list(item: &str, unit: &str) -> bool {
    let mut fields = item.split([':', '=']);
    let (name, list) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
    let is_named =
        |kind| after(name, kind).and_then(|rest| after(rest.strip_prefix('_').unwrap_or(rest), unit)).is_some();
    let is_repeat = |count: &str| digits(count) > Some(0);
    !list.is_empty() && (is_named("map") || is_named("mask")) && are_numbers(list, is_named("mask"), is_repeat)
}

/// Numbers or masks between commas, each of which `*COUNT` may repeat.
fn are_numbers(list: &str, are_masks: bool, is_repeat: fn(&str) -> bool) -> bool {
    list.split(',').all(|entry| {
        let (number, count) = entry.split_once('*').unwrap_or((entry, "1"));
        let (number, radix) = if are_masks { (number.strip_prefix("0x").unwrap_or(number), 16) } else { (number, 10) };
        number.chars().all(|digit| digit.is_digit(radix)) && is_repeat(count)
    })
}

/// Reads `gres/gpu:closest+gres/nic:none`.
pub(super) fn is_tres_binding(text: &str, version: Version) -> bool {
    text.split('+').filter(|item| !item.is_empty()).all(|item| {
        let named = item.strip_prefix("gres/").and_then(|item| item.split_once(':'));
        named.is_some_and(|(name, binding)| is_gres_binding(binding, matches!(name, "shard" | "mps"), version))
    })
}

/// Slurm looks no further than the first word after `verbose`.
pub(super) fn is_gres_binding(text: &str, is_shared: bool, version: Version) -> bool {
    let text = after(text, "verbose,").unwrap_or(text);
    let starts =
        |word: &str| after(text, if version.has(Behaviour::WholeGpuBindings) { word } else { &word[..1] }).is_some();
    let counts = |word| after(text, word).is_some_and(|count| leading_or_zero(count) >= 0);
    let lists = |long, short, are_masks| {
        let list = after(text, long).or(after(text, short).filter(|_| version.has(Behaviour::ShortGpuBindings)));
        list.is_some_and(|list| are_numbers(list, are_masks, |count| whole(count).is_some()))
    };
    let is_exclusive = || {
        starts("closest") || counts("single:") || lists("map_gpu:", "map:", false) || lists("mask_gpu:", "mask:", true)
    };
    starts("none") || counts("per_task:") || !is_shared && is_exclusive()
}

/// What `--distribution` asks of the other options.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Distribution {
    Regular,
    /// Tasks go where the list of nodes says.
    Arbitrary,
    /// Each node gets this many tasks in turn.
    Plane(u64),
}

pub(super) fn distribution(text: &str) -> Option<Distribution> {
    if after(text, "plane").is_some() {
        let size = whole(text.split_once('=')?.1).filter(|size| (1..=i32::MAX.into()).contains(size))?;
        return Some(Distribution::Plane(size.unsigned_abs()));
    }
    let (levels, packing) = text.split_once(',').unwrap_or((text, ""));
    let kind = match Vec::from_iter(levels.split(':').filter(|level| !level.is_empty()))[..] {
        [only] if is_one_of(only, "arbitrary hostfile") => Distribution::Arbitrary,
        [only] if is_one_of(only, "pack nopack") => Distribution::Regular,
        [nodes, ref within @ ..]
            if is_one_of(nodes, "block cyclic *")
                && within.len() <= 2
                && within.iter().all(|level| is_one_of(level, "block cyclic fcyclic *")) =>
        {
            Distribution::Regular
        }
        _ => return None,
    };
    (packing.is_empty() || is_one_of(packing, "pack nopack")).then_some(kind)
}
