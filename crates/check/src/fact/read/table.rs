//! The claims of a table. One whose headings run down its first column is turned round first.

use std::ops::Range;

use super::subject::{self, Mention, Mentions};
use super::tokens::{self, Kind, Token};
use super::wording::Wording;
use super::{Claim, Force, Statement, naming, sentence};
use crate::fact::attribute::{Measure, Per};
use crate::fact::lexicon::{Lexicon, NameKind};
use crate::fact::passage::Grid;
use crate::fact::vocabulary::{BUILT_IN, Cue, Thing};

/// The most tokens of a cell that is a name or two, and no remark.
const BRIEF: usize = 8;

/// The most tokens of a cell that is a list of names.
const LONGEST_NAMES: usize = 24;

type Cell<'a> = Vec<Token<'a>>;

struct Column<'a> {
    wording: Wording,
    /// The headings of a cell's two figures, under "Default/Max" or "Sockets / Cores".
    halves: Option<[Wording; 2]>,
    /// What its heading names, where each column is for another partition or cluster.
    mentions: Mentions<'a>,
}

impl<'a> Column<'a> {
    fn under(heading: &Cell<'a>, lexicon: &'a Lexicon) -> Self {
        // Slurm's own name for a field, such as `MaxWall`, stands for some words.
        let in_words = |token: &Token<'a>| {
            let mut fields = BUILT_IN.fields.iter().filter(|_| token.kind == Kind::Word);
            match fields.find(|(name, _)| name.eq_ignore_ascii_case(token.text)) {
                Some((_, words)) => tokens::split(words, 0..words.len(), lexicon),
                None => vec![token.clone()],
            }
        };
        let heading = &Vec::from_iter(heading.iter().flat_map(in_words));
        let wording = Wording::of_heading(heading);
        let halves = match heading.split(|token| token.kind == Kind::Sign('/')).collect::<Vec<_>>()[..] {
            [first, second]
                if second.first().is_some_and(|start| {
                    start.is(Cue::Count) || (start.thing().is_some() && start.text.ends_with('s'))
                }) =>
            {
                Some([first, second].map(Wording::of_heading)).filter(|halves| halves.iter().all(Wording::is_measure))
            }
            _ => None,
        };
        let by_role = || {
            (wording.roles.len() == 2 || wording.things.contains(&Thing::Job))
                .then(|| [0, 1].map(|index| half_of(&wording, index)))
        };
        Self { halves: halves.or_else(by_role), wording, mentions: subject::mentions(heading, None) }
    }
}

pub(super) fn statements<'a>(text: &'a str, grid: &Grid, lexicon: &'a Lexicon) -> Vec<Statement<'a>> {
    let cells =
        |row: &Vec<Range<usize>>| Vec::from_iter(row.iter().map(|cell| tokens::split(text, cell.clone(), lexicon)));
    let mut rows: Vec<Vec<Cell>> = grid.iter().filter(|row| !row.is_empty()).map(cells).collect();
    // A table of timings has columns of nodes and cores too.
    if rows.first().is_none_or(|header| header.iter().flatten().any(|token| token.is(Cue::Example))) {
        return Vec::new();
    }
    let is_measure = |cell: &&Cell| {
        !cell.iter().any(Token::is_figure)
            && Some(Wording::of_heading(cell))
                .is_some_and(|heading| heading.is_measure() && (!heading.has_unknown_words || cell.len() <= 3))
            && subject::mentions(cell, None).is_empty()
    };
    let across = rows[0].iter().skip(1).filter(is_measure).count();
    let down = rows.iter().skip(1).map(|row| &row[0]).filter(is_measure).count();
    if down > across {
        rows = turned(rows);
    }
    let mut columns = Vec::from_iter(rows[0].iter().map(|cell| Column::under(cell, lexicon)));
    let mut statements: Vec<Statement> = Vec::new();
    // The subject of a row whose first cell is empty, and what a row with no other cells says of those below.
    let (mut above, mut section) = (Mentions::new(), Mentions::new());
    settle(&mut columns, &rows);
    let lists_clusters = rows[1..].iter().any(|row| row[0].len() <= 2 && subject::names_cluster(&row[0]));
    for row in &rows[1..] {
        let mut statement = read_row(row, &columns);
        if row[0].is_empty() {
            statement.own.splice(0..0, above.iter().cloned());
        } else {
            above = names_in(&row[0], &columns[0]);
        }
        // Among rows for clusters, one that names none is for a machine that the database lacks.
        if lists_clusters && !subject::names_cluster(&row[0]) && !row[0].is_empty() {
            continue;
        }
        if row.len() > 1 && row[1..].iter().all(Vec::is_empty) {
            section = std::mem::take(&mut statement.own);
        } else if !is_of_the_past(row) {
            statements.push(Statement { earlier: vec![section.clone()], ..statement });
        }
    }
    statements
}

/// Whether a row starts with a date, or has a remark such as "retired". A date in a remark may well be still to come.
fn is_of_the_past(row: &[Cell]) -> bool {
    let says = |cell: &Cell, cue| cell.len() <= BRIEF && cell.iter().any(|token| token.is(cue));
    says(&row[0], Cue::Date) || row.iter().skip(usize::from(row[0].len() == 1)).any(|cell| says(cell, Cue::Past))
}

fn turned(rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let mut columns = vec![Vec::new(); rows[0].len()];
    for row in rows {
        let mut cells = row.into_iter();
        columns.iter_mut().for_each(|column| column.push(cells.next().unwrap_or_default()));
    }
    columns
}

/// Decides what a heading leaves open by what the table lists: GPUs, processors, or else nodes.
fn settle(columns: &mut [Column], rows: &[Vec<Cell>]) {
    let is_gpu = |cell: &Cell| cell.iter().any(|token| token.names(NameKind::Gpu));
    let is_of_nodes = columns[0]
        .wording
        .things
        .iter()
        .any(|thing| thing.is_node() || matches!(thing, Thing::Partition | Thing::Queue));
    let lists_gpus = !is_of_nodes && rows[1..].iter().filter(|row| is_gpu(&row[0])).count() * 2 >= rows.len() - 1;
    let lists_processors =
        columns[0].wording.is_of_names && matches!(columns[0].wording.things[..], [Thing::Socket | Thing::Cpu]);
    let mut follows_gpus = 0usize;
    for (index, Column { wording, .. }) in columns.iter_mut().enumerate() {
        wording.follows_gpus = follows_gpus > 0;
        // A bare "#" counts the GPUs just before it, or else what the table lists.
        if wording.things.is_empty() && wording.counts {
            wording.things.push(if lists_gpus || wording.follows_gpus { Thing::Gpu } else { Thing::Node });
            wording.has_unknown_words |= index > 0;
        }
        let has_figures = || rows[1..].iter().filter_map(|row| row.get(index)).flatten().any(Token::is_figure);
        let names_gpus = wording.things.first() == Some(&Thing::Gpu) && !(wording.is_measure() && has_figures());
        follows_gpus = if names_gpus { 2 } else { follows_gpus.saturating_sub(1) };
        if lists_gpus && matches!(wording.things.first(), Some(Thing::Memory | Thing::Core)) {
            wording.holder = Some(Per::Gpu);
        }
        if lists_processors && wording.things.first() == Some(&Thing::Core) {
            wording.per = wording.per.or(Some(Per::Socket));
        }
    }
}

fn read_row<'a>(row: &[Cell<'a>], columns: &[Column<'a>]) -> Statement<'a> {
    let mut statement = Statement::default();
    for (index, (cell, column)) in row.iter().zip(columns).enumerate() {
        let wording = &column.wording;
        if index == 0 || (!wording.is_measure() && (wording.is_of_names || !wording.things.is_empty())) {
            let mut names = names_in(cell, column);
            // A row is for one partition or QOS, though it may list others that go with it.
            if statement.own.iter().any(is_scheduling) {
                names.retain(|name| !is_scheduling(name));
            }
            statement.own.extend(names);
        }
        statement.namings.extend(naming::in_cell(cell, wording, index == 0));
        let mut claims = claims_in(cell, column);
        for claim in &mut claims {
            claim.near.extend(column.mentions.iter().cloned());
            claim.column = Some(index);
        }
        statement.claims.extend(claims);
    }
    // A row that is headed "Total" or "Per node" says so of all its figures.
    let key = Wording::of_heading(&row[0]);
    if let Some(per @ (Per::All | Per::Node)) = key.per.filter(|_| key.things.is_empty() && !key.has_unknown_words) {
        statement.claims.retain(|claim| {
            per == Per::Node || matches!(claim.label.measure(), Measure::Nodes | Measure::Cpus | Measure::Gpus)
        });
        statement
            .claims
            .iter_mut()
            .filter(|claim| !claim.label.is_limit())
            .for_each(|claim| claim.label.per = Some(per));
    }
    // GPUs and hosts also say which nodes a row lists, from any cell, unless the row is a whole cluster's.
    if !subject::names_cluster(&row[0]) {
        let is_hardware = |mention: &Mention| matches!(mention, Mention::Hosts(_)) || mention.is(NameKind::Gpu);
        let cells = row.iter().zip(columns).filter(|(cell, column)| column.wording.is_measure() || cell.len() <= BRIEF);
        statement.own.extend(cells.flat_map(|(cell, _)| subject::mentions(cell, None)).filter(is_hardware));
    }
    statement
}

fn is_scheduling(mention: &Mention) -> bool {
    mention.is(NameKind::Partition) || mention.is(NameKind::Qos)
}

fn names_in<'a>(cell: &Cell<'a>, column: &Column) -> Mentions<'a> {
    let thing = column.wording.things.first().copied().unwrap_or(if column.wording.is_of_names {
        Thing::Node
    } else {
        Thing::Other
    });
    subject::mentions(cell, Some(thing).filter(|_| cell.len() <= LONGEST_NAMES))
}

fn claims_in<'a>(cell: &Cell<'a>, column: &Column) -> Vec<Claim<'a>> {
    let heading = &column.wording;
    if let [word] = &cell[..]
        && let Some(claim) = yes_or_no(word, heading)
    {
        return vec![claim];
    }
    let is_of_figures = heading.is_measure() || (!heading.roles.is_empty() && !heading.is_of_names);
    let parts =
        Vec::from_iter(cell.split(|token| {
            token.kind == Kind::Sign('/') || (token.kind == Kind::Sign('-') && heading.roles.len() == 2)
        }));
    let is_pair = parts.len() == 2 && parts.iter().all(|part| part.first().is_some_and(Token::is_figure));
    // Under "Cores, threads", the second line is the threads.
    let cell = if heading.things.contains(&Thing::Thread) && is_of_figures {
        sentence::split(cell).next().unwrap_or_default()
    } else {
        cell
    };
    let mut claims = Vec::new();
    if let Some(halves) = column.halves.as_ref().filter(|_| is_pair) {
        claims.extend(parts.into_iter().zip(halves).flat_map(|(part, half)| sentence::claims(part, half, true)));
    } else {
        for part in sentence::split(cell).filter(|part| (is_of_figures && part.len() <= 3) || !sentence::is_dated(part))
        {
            let says = |cue| part.iter().any(|token| token.is(cue));
            // A heading speaks for figures and terse phrases, but a sentence speaks for itself.
            let is_terse = part.iter().filter(|token| token.kind == Kind::Word && token.names.is_empty()).count() <= 2
                || !says(Cue::Request);
            match is_of_figures && is_terse {
                _ if says(Cue::Elsewhere) => {}
                true => claims.extend(sentence::claims(part, heading, true)),
                false => {
                    let names_gpu = part.len() <= BRIEF && part.iter().any(|token| token.names(NameKind::Gpu));
                    claims.extend(sentence::claims(part, &Wording { is_list: true, ..Wording::default() }, names_gpu));
                }
            }
        }
    }
    drop_shares(&mut claims, cell);
    let is_bare = cell.iter().all(|token| match token.kind {
        Kind::Unit(_) | Kind::Thing(_) | Kind::Cue(Cue::Per) | Kind::Sign('/') => true,
        _ => token.is_figure(),
    });
    if let [claim] = &mut claims[..]
        && is_of_figures
        && is_bare
        && !is_pair
        && !heading.has_unknown_words
        && claim.force == Force::Stated
    {
        claim.force = Force::Plain;
    }
    claims
}

/// Drops the figures of a cell that are only a share of what its heading asks for.
fn drop_shares(claims: &mut Vec<Claim>, cell: &[Token]) {
    // "8 chiplets, 8 cores"
    let is_counted = |pair: &&[Token]| pair[0].is_figure() || pair[0].kind == Kind::Sign('×');
    if let Some(part) = cell.windows(2).filter(is_counted).find(|pair| pair[1].thing() == Some(Thing::Other)) {
        claims.retain(|claim| claim.label.measure() != Measure::Cpus || claim.quantity.range.start < part[1].at);
    }
    // "9 public, 6 private"
    let is_total = |claim: &Claim| claim.label.measure() == Measure::Nodes && !claim.label.is_limit();
    if claims.iter().filter(|claim| is_total(claim) && claim.near.is_empty()).count() > 1 {
        claims.retain(|claim| !is_total(claim));
    }
}

/// The heading of one figure of `4/8`, under "Default/Max" or any other.
fn half_of(heading: &Wording, index: usize) -> Wording {
    let mut half = heading.clone();
    if heading.roles.len() == 2 {
        half.roles = vec![heading.roles[index]];
    }
    half.jobs = if heading.jobs.len() == 2 { vec![heading.jobs[index]] } else { Vec::new() };
    half
}

/// "Yes" under "Backup", or "No" under "Purged".
fn yes_or_no<'a>(word: &Token, heading: &Wording) -> Option<Claim<'a>> {
    let (measure, number) = match (heading.things.first()?, word.kind) {
        (Thing::Backup, Kind::Cue(Cue::Yes)) => (Measure::Backup, 1.0),
        (Thing::Backup, Kind::Cue(Cue::Not)) => (Measure::Backup, 0.0),
        (Thing::Purge, Kind::Cue(Cue::Not)) => (Measure::PurgeAge, f64::INFINITY),
        _ => return None,
    };
    Some(Claim {
        force: if heading.has_unknown_words || heading.is_foreign { Force::Stated } else { Force::Plain },
        ..Claim::in_words(measure, number, word.range())
    })
}
