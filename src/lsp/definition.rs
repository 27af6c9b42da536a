//! The YAML line, page or heading that the text at the cursor stands for.

use base::source::Span;
use base::yaml;
use lsp_types::GotoDefinitionResponse;
use site::Site;
use site::routes::Target;

use super::cursor::{Cursor, Role};
use super::place::Place;
use super::positions;

pub(super) fn at(place: &Place) -> Option<GotoDefinitionResponse> {
    let site = place.site?;
    let span = of_link(place, site).or_else(|| of_word(place, site))?;
    positions::location(site.book.files.root(), &span).map(GotoDefinitionResponse::Scalar)
}

fn of_link(place: &Place, site: &Site) -> Option<Span> {
    let (page, _) = place.page()?;
    let heading = |file: &str, id: &str| {
        let Target::Page(index) = site.book.routes.at_source(file)? else { return None };
        let target = &site.built[index];
        target.heading_places.get(target.headings.iter().position(|heading| heading.id == id)?).cloned()
    };
    let to_anchor =
        page.anchor_links.iter().find(|link| place.is_in(&link.span)).map(|link| (&*link.page, &*link.anchor));
    let by_reference = || {
        let (owner, id) =
            site.references.find(page.references.iter().find(|reference| place.is_in(&reference.span))?)?;
        Some((&*site.routes.pages[owner].source, id))
    };
    match to_anchor.or_else(|| site.references.covers(page).then(by_reference)?) {
        Some((file, id)) => heading(file, id).or_else(|| Some(Span::of_file(file))),
        None => page.links.iter().find(|link| place.is_in(&link.span)).map(|link| Span::of_file(&link.file)),
    }
}

fn of_word(place: &Place, site: &Site) -> Option<Span> {
    let Cursor { role, word } = place.cursor()?;
    let word = &place.source.text()[word];
    match role {
        Role::Name(kind) => place.named(kind, word)?.span,
        Role::Key { parent, .. } => match &[&parent[..], &[word]].concat()[..] {
            ["cluster", keys @ ..] => place.page()?.1.cluster?.span_at(Some(keys).filter(|keys| !keys.is_empty())?),
            ["clusters", name, keys @ ..] => {
                place.database().find(name)?.span_at(if keys.is_empty() { &["title"] } else { keys })
            }
            ["data", keys @ ..] => (1..=keys.len()).find_map(|length| in_data(site, keys.split_at(length))),
            _ => None,
        },
        _ => None,
    }
}

/// The first keys name the folders and the file, and the others lead into it.
fn in_data(site: &Site, (file, keys): (&[&str], &[&str])) -> Option<Span> {
    let source = ["yaml", "yml"]
        .iter()
        .find_map(|ending| site.book.files.read(&format!("data/{}.{ending}", file.join("/"))).ok())?;
    let tree = yaml::parse_all(&source.whole(), &mut Vec::new())?;
    keys.iter().try_fold(&tree, |node, key| node.get(key)).map(|node| node.span.clone())
}
