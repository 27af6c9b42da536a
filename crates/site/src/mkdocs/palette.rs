//! The colours of a site for Material for MkDocs. Its logo and its own styles were made for them.

use base::yaml::Node;

use super::file::File;
use crate::config::{Colours, Palette, ZENSICAL_FILE};

const INDIGO: &str = "#3f51b5";

/// A shade of each colour that Material names. Where its header has white text, the shade is dark enough for that.
const PRIMARIES: &[(&str, &str)] = &[
    ("amber", "#ffc107"),
    ("black", "#14151a"),
    ("blue", "#1565c0"),
    ("blue-grey", "#546e7a"),
    ("brown", "#795548"),
    ("cyan", "#00727d"),
    ("deep-orange", "#bf360c"),
    ("deep-purple", "#673ab7"),
    ("green", "#2e7d32"),
    ("grey", "#616161"),
    ("indigo", INDIGO),
    ("light-blue", "#0270b3"),
    ("light-green", "#47781f"),
    ("lime", "#cddc39"),
    ("orange", "#ffa726"),
    ("pink", "#c2185b"),
    ("purple", "#8e24aa"),
    ("red", "#c62828"),
    ("teal", "#00796b"),
    ("white", "#fff"),
    ("yellow", "#ffeb3b"),
];
/// A link cannot have one of these colours.
const NEUTRALS: [&str; 4] = ["black", "blue-grey", "grey", "white"];

/// `None` for a site with another theme.
pub(super) fn read(file: &File) -> Option<Palette> {
    let theme = file.text("theme.name").or_else(|| file.text("theme"));
    let is_zensical = file.tree.span.path() == ZENSICAL_FILE;
    if !theme.map_or(is_zensical, |name| ["material", "materialx", "zensical"].contains(&name)) {
        return None;
    }
    let text = |entry: &Node, key| Some(entry.get(key)?.as_str()?.replace(' ', "-"));
    let entries = file.list("theme.palette");
    let is_dark = |entry: &&Node| {
        text(entry, "scheme").is_some_and(|scheme| scheme == "slate")
            || text(entry, "media").is_some_and(|media| media.contains("dark"))
    };
    // An entry with no colours only follows the system.
    let stated = || entries.iter().filter(|entry| entry.get("scheme").or(entry.get("primary")).is_some());
    let (light, dark) = (stated().find(|entry| !is_dark(entry)), stated().find(is_dark));
    let colours = |entry: Option<&Node>, scheme: &str| {
        let primary = entry.or(light).or(dark).and_then(|entry| text(entry, "primary")).unwrap_or("indigo".to_owned());
        let header = PRIMARIES.iter().find(|(name, _)| *name == primary).map_or(INDIGO, |(_, shade)| shade);
        Colours {
            scheme: entry.and_then(|entry| text(entry, "scheme")).unwrap_or(scheme.to_owned()),
            header,
            link: NEUTRALS.contains(&primary.as_str()).then_some(INDIGO),
            primary,
        }
    };
    let has_own_styles = !file.list("extra_css").is_empty();
    let only = match (light, dark) {
        (_, None) => Some("light"),
        (None, Some(_)) => Some("dark"),
        (Some(_), Some(_)) => None,
    };
    Some(Palette {
        light: colours(light, "default"),
        dark: colours(dark, "slate"),
        made_for: only,
        starts_in: only.filter(|_| has_own_styles),
    })
}
