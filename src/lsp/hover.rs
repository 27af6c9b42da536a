//! The current value at the cursor, or the job that the script there gets.

use base::text::escape_markdown;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use slurm::{Job, Verdict};

use super::cursor::{Cursor, Role};
use super::place::Place;

pub(super) fn at(place: &Place) -> Option<Hover> {
    let of_word = place.cursor().and_then(|cursor| of_word(place, &cursor));
    let paragraphs = Vec::from_iter(of_word.into_iter().chain(of_jobs(place).into_iter().flatten()));
    let value = Some(paragraphs.join("\n\n")).filter(|text| !text.is_empty())?;
    Some(Hover { contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }), range: None })
}

fn of_word(place: &Place, Cursor { role, word }: &Cursor) -> Option<String> {
    let word = &place.source.text()[word.clone()];
    let value = match role {
        Role::Key { parent, .. } => place.value(&[&parent[..], &[word]].concat())?,
        Role::Expression => place.value(&[word])?,
        Role::Name(kind) => {
            let named = place.named(*kind, word)?;
            return (!named.about.is_empty()).then(|| escape_markdown(&format!("{word}: {}", named.about)));
        }
        _ => return None,
    };
    Some(match (template::printed(&value), value.as_map()) {
        (Some(text), _) => escape_markdown(&text),
        (None, Some(map)) => format!("Has {}", Vec::from_iter(map.keys().map(|key| format!("`{key}`"))).join(", ")),
        (None, None) => "Unknown: the database leaves it out".to_owned(),
    })
}

fn of_jobs(place: &Place) -> Option<Vec<String>> {
    let judgement = place.judgement()?;
    let cluster = place.database().find(judgement.cluster.as_ref()?)?;
    let title = escape_markdown(cluster.title());
    let gets = |job: &Job| {
        let partition = job.partition.as_ref().map(|name| format!(" in `{name}`")).unwrap_or_default();
        format!("On {title}, the job{partition} gets {}.", slurm::summary(job, &cluster.slurm))
    };
    // What a fragment would get depends on the rest of its script.
    let whole = judgement.submissions.iter().filter(|ruling| ruling.is_whole);
    let mut lines = Vec::from_iter(whole.flat_map(|ruling| match ruling.verdict {
        Verdict::Accepted => ruling.jobs.iter().map(gets).collect(),
        Verdict::NeverRuns => vec![format!("{title} would queue this job, but never start it.")],
        Verdict::Rejected => vec![format!("{title} would refuse this job.")],
    }));
    let unchecked = judgement.distinct_assumptions().into_iter().filter(|_| !lines.is_empty());
    let unchecked = Vec::from_iter(unchecked.map(|assumption| format!("Not checked: {}.", assumption.reason)));
    lines.extend(unchecked);
    Some(lines)
}
