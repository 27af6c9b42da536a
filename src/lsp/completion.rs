//! What may be typed at the cursor.

use lsp_types::{CompletionItem, CompletionItemKind as Icon, CompletionResponse, TextEdit};
use rustc_hash::FxHashSet;
use site::{context, directive, routes};
use slurm::Takes;

use super::cursor::{Cursor, Role};
use super::names::Kind;
use super::place::Place;
use super::positions;

/// What to write, and a few words on it.
type Choice = (Icon, String, String);

pub(super) fn at(place: &Place) -> Option<CompletionResponse> {
    let Cursor { role, word } = place.cursor()?;
    let mut seen = FxHashSet::default();
    let item = |(icon, text, about): Choice| {
        let mut item =
            CompletionItem { kind: Some(icon), detail: (!about.is_empty()).then_some(about), ..Default::default() };
        let (mut start, mut written) = (word.start, text.clone());
        if matches!(role, Role::Key { is_quoted: false, .. }) && !is_identifier(&text) {
            // It cannot follow a dot, so the dot goes too.
            (start, written, item.filter_text) = (start - 1, format!("[\"{text}\"]"), Some(format!(".{text}")));
        }
        let edit = TextEdit::new(positions::range(&place.source.span(start..place.offset)), written);
        CompletionItem { label: text, text_edit: Some(edit.into()), ..item }
    };
    let distinct = choices(place, &role)?.into_iter().filter(|(_, text, _)| seen.insert(text.clone()));
    Some(CompletionResponse::Array(distinct.map(item).collect()))
}

fn is_identifier(key: &str) -> bool {
    !key.starts_with(|first: char| first.is_ascii_digit())
        && key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

fn choices(place: &Place, role: &Role) -> Option<Vec<Choice>> {
    Some(match role {
        Role::Expression => {
            let variables = place
                .page()
                .map(|_| context::VARIABLES)?
                .iter()
                .map(|name| (Icon::VARIABLE, (*name).into(), String::new()));
            let directives = directive::all().map(|own| (Icon::FUNCTION, own.name.into(), own.parameters.join(", ")));
            variables.chain(directives).collect()
        }
        Role::Argument(directive) => {
            directive.parameters.iter().map(|name| (Icon::PROPERTY, format!("{name}="), String::new())).collect()
        }
        Role::Key { parent, .. } => {
            let parent = place.value(parent)?;
            // An unknown fact cannot be printed.
            let known = parent.as_map()?.iter().filter(|(_, value)| !value.is_none());
            known
                .filter_map(|(key, value)| {
                    Some((Icon::FIELD, key.as_str()?.into(), template::printed(value).unwrap_or_default()))
                })
                .collect()
        }
        Role::Option(command) => {
            let (clusters, unknown) = (place.clusters(), slurm::Cluster::default());
            let options = slurm::long_options(*command, clusters.first().map_or(&unknown, |cluster| &cluster.slurm));
            let written = |(name, takes)| format!("--{name}{}", if takes == Takes::Value { "=" } else { "" });
            options.map(|option| (Icon::KEYWORD, written(option), String::new())).collect()
        }
        Role::Name(kind) => {
            let clusters = if matches!(kind, Kind::Cluster) {
                place.database().clusters.values().collect()
            } else {
                place.clusters()
            };
            let all = clusters.into_iter().flat_map(|cluster| kind.in_cluster(cluster));
            all.map(|named| (Icon::VALUE, named.name, named.about)).collect()
        }
        Role::File => {
            let (site, (_, context)) = (place.site?, place.page()?);
            let path = |source: &str| routes::encode(&routes::relative(&context.route.source, source));
            let pages = site
                .routes
                .pages
                .iter()
                .enumerate()
                .map(|(index, page)| (Icon::FILE, path(&page.source), site.title(index)));
            pages
                .chain(site.routes.assets.iter().map(|asset| (Icon::FILE, path(&asset.source), String::new())))
                .collect()
        }
        Role::Anchor(path) => {
            let page = place.linked_page(path)?;
            let headings =
                page.headings.iter().map(|heading| (Icon::REFERENCE, heading.id.clone(), heading.text.clone()));
            headings.chain(page.anchors.iter().map(|id| (Icon::REFERENCE, id.clone(), String::new()))).collect()
        }
    })
}
