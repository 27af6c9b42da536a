//! The nearest requests that can be met, each as an edit to the form. An edit is offered only once it has been tried.

use slurm::published::Place;
use slurm::{Amount, Size, Wish, plural};

use super::needs::{Edit, Form, Needs};
use super::ways::{self, Way};
use crate::Facts;

/// How many partitions are searched, since each takes dozens of plans.
const MOST_PLACES: usize = 10;
const MOST_OFFERS: usize = 3;

/// A field's new text, and the words for it, to follow "Ask for".
type Change = (&'static str, String, String);

/// Amounts are lowered first. Only if that leads to no open partition is something else given up. With `known` ways
/// to run the job as it is, which are all restricted, only open ones are offered.
pub(super) fn offers(facts: &Facts, form: &Form, known: &[Way]) -> Vec<Edit> {
    let mut offers: Vec<Edit> = Vec::new();
    for concession in concessions(facts, form) {
        let conceded = with(form, &concession);
        let Ok(needs) = Needs::read(&conceded) else { continue };
        let mut near = ways::nearest(facts, &needs, likeliest_places(facts, &needs));
        near.sort_by(|a, b| {
            a.is_restricted().cmp(&b.is_restricted()).then(b.share.total_cmp(&a.share)).then(a.tier().cmp(&b.tier()))
        });
        let (mut best_open, mut has_restricted) = (None, !known.is_empty() || !offers.is_empty());
        let mut offered_in = Vec::new();
        for way in near {
            // What not everyone can use is offered once, and only if it keeps more of the job.
            let is_wanted = match way.is_restricted() {
                true => !has_restricted && best_open.is_none_or(|share| way.share > share),
                false => offers.len() + 1 < MOST_OFFERS,
            };
            let changes = [concession.clone(), lowered(&needs.wish, &way.wish)].concat();
            let is_new = |edit: &Edit| offers.iter().all(|old| old.fields[1..] != edit.fields[1..]);
            let Some(edit) = Some(edit(&changes, &way)).filter(|edit| is_wanted && is_new(edit)) else { continue };
            // Less of another GPU in the same partition would read as a poorer copy of the first offer.
            let is_in_new_place = !offered_in.contains(&&way.place.partition);
            if is_in_new_place && !changes.is_empty() && leads_to(&way, &with(form, &changes)) {
                has_restricted |= way.is_restricted();
                best_open = best_open.or((!way.is_restricted()).then_some(way.share));
                offered_in.push(&way.place.partition);
                offers.push(edit);
            }
        }
        if best_open.is_some() || !known.is_empty() {
            break;
        }
    }
    offers
}

/// What may be given up beside amounts, the least first.
fn concessions(facts: &Facts, form: &Form) -> Vec<Vec<Change>> {
    let Ok(needs) = Needs::read(form) else { return Vec::new() };
    let blank = |field, words: &str| vec![(field, String::new(), words.to_owned())];
    let less_memory = |of_its_type: bool| {
        let gpus = facts.gpus.iter().filter(|gpu| !of_its_type || needs.is_the_type(gpu));
        let mut sizes = Vec::from_iter(gpus.filter_map(|gpu| gpu.memory).filter(|size| Some(*size) < needs.gpu_memory));
        sizes.sort_unstable();
        sizes.dedup();
        let change = |size: Size| vec![("gpu-memory", gigabytes(size), format!("GPUs of {size}"))];
        Vec::from_iter(sizes.into_iter().rev().take(2).map(change))
    };
    let mut concessions = vec![Vec::new()];
    concessions.extend(needs.wish.account.as_ref().map(|_| blank("account", "your default account")));
    concessions.extend((needs.wish.time == Some(Amount::Max)).then(|| blank("time", "the default time")));
    let any_type = (!needs.gpu.is_empty()).then(|| blank("gpu", "any type of GPU"));
    concessions.extend(any_type.clone());
    concessions.extend(less_memory(true));
    concessions.extend(
        any_type.iter().flat_map(|any| less_memory(false).into_iter().map(|less| [any.clone(), less].concat())),
    );
    concessions.extend(needs.gpu_memory.map(|_| blank("gpu-memory", "GPUs of any size")));
    concessions
}

/// The places that have the hardware: the open ones first, and of those the largest.
fn likeliest_places<'a>(facts: &'a Facts, needs: &Needs) -> Vec<&'a Place> {
    let order = facts.cluster.partitions_for(needs.gpus > 0);
    let mut places = Vec::from_iter(facts.places.iter().filter(|place| ways::wanted_in(facts, needs, place).is_ok()));
    let rank = |place: &&Place| order.iter().position(|(own, _)| Some(&own.name) == place.partition.as_ref());
    places.sort_by_cached_key(|place| rank(place).unwrap_or(usize::MAX));
    places.truncate(MOST_PLACES);
    places
}

fn with(form: &Form, changes: &[Change]) -> Form {
    let mut form = form.clone();
    form.extend(changes.iter().map(|(field, text, _)| ((*field).to_owned(), text.clone())));
    form
}

/// Whether the form, so filled in, has this way among its choices.
fn leads_to(way: &Way, form: &Form) -> bool {
    let found = Needs::read(form).map(|needs| ways::exact(way.facts, &needs, [way.place]).0);
    found.is_ok_and(|found| found.iter().any(|own| own.id == way.id || own.tier() <= way.tier()))
}

/// As the form's fields take it.
fn gigabytes(size: Size) -> String {
    let text = size.to_slurm();
    text.strip_suffix('G').map_or(text.clone(), Into::into)
}

/// The fields in which the nearest wish differs.
fn lowered(wish: &Wish, near: &Wish) -> Vec<Change> {
    type Field = (&'static str, fn(&Wish) -> Option<(String, String)>, &'static str);
    fn counted(count: Option<u64>, noun: &str, after: &str) -> Option<(String, String)> {
        count.map(|count| (count.to_string(), plural(count, noun) + after))
    }
    const FIELDS: [Field; 6] = [
        ("gpus", |wish| counted(wish.gpus?.exact(), "GPU", ""), "1 GPU"),
        ("nodes", |wish| counted(wish.nodes, "node", ""), "the fewest nodes"),
        ("time", |wish| wish.time?.exact().map(|time| (time.to_string(), time.to_string())), "the default time"),
        ("tasks", |wish| counted(wish.tasks_per_node, "task", " per node"), "1 task per node"),
        ("cpus", |wish| counted(wish.cpus_per_task, "CPU", " per task"), "a fair share of CPUs"),
        (
            "memory",
            |wish| wish.memory.map(|size| (gigabytes(size), format!("{} of memory", size.rounded()))),
            "a fair share of memory",
        ),
    ];
    let changed = FIELDS.into_iter().filter(|(_, read, _)| read(wish) != read(near));
    let change = |(field, read, when_blank): Field| {
        let (text, words) = read(near).unwrap_or((String::new(), when_blank.into()));
        (field, text, words)
    };
    changed.map(change).collect()
}

fn edit(changes: &[Change], way: &Way) -> Edit {
    let mut words = Vec::from_iter(changes.iter().map(|(.., words)| words.as_str()));
    let last = words.pop().unwrap_or_default();
    let mut label = format!("Ask for {}{}{last}", words.join(", "), if words.is_empty() { "" } else { " and " });
    label.extend(way.place.partition.as_ref().map(|name| format!(" in `{name}`")));
    let caveat = way.terms().caveat().or(way.is_restricted().then_some("needs another account"));
    label.extend(caveat.map(|caveat| format!(", which {caveat}")));
    // The ranking picks among open ways, and could pass over no other.
    let on = ("on", if way.is_restricted() { way.id.clone() } else { String::new() });
    Edit {
        label,
        fields: [on].into_iter().chain(changes.iter().map(|(field, text, _)| (*field, text.clone()))).collect(),
    }
}
