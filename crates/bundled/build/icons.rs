//! Every icon, under the name that Material for MkDocs and Zensical give it.

use std::collections::BTreeMap;

macro_rules! named {
    ($($name:ident)*) => {
        static MATERIAL: &[(&str, &str)] = &[$((stringify!($name), material_design_icons::$name)),*];
    };
}
include!("material.in");

macro_rules! small_octicons {
    ($($name:ident)*) => { [$((stringify!($name), icondata_oc::$name.view_box, icondata_oc::$name.data)),*] };
}

/// Each name's SVG. Octicons are here in one size, and so with none in their names.
pub(crate) fn all() -> BTreeMap<String, String> {
    let mut icons = BTreeMap::new();
    for (constant, path) in MATERIAL {
        icons.insert(material_name(constant), format!("<svg viewBox=\"0 0 24 24\"><path d=\"{path}\"/></svg>"));
    }
    let libraries = [
        &pictogram_icons_font_awesome::LIBRARY,
        &pictogram_icons_lucide::LIBRARY,
        &pictogram_icons_oct::LIBRARY,
        &pictogram_icons_simple::LIBRARY,
    ];
    for library in libraries {
        for icon in library.icons {
            let name = match (library.name, icon.variant) {
                ("font-awesome", style) => format!("fontawesome-{style}-{}", icon.name),
                ("oct", "filled") => format!("octicons-{}-fill", icon.name),
                ("oct", _) => format!("octicons-{}", icon.name),
                (set, _) => format!("{set}-{}", icon.name),
            };
            let (view_box, attrs, body) = (icon.svg.view_box, icon.svg.attrs, icon.svg.body);
            let space = if attrs.is_empty() { "" } else { " " };
            icons.insert(name, format!("<svg viewBox=\"{view_box}\"{space}{attrs}>{body}</svg>"));
        }
    }
    // The other crate has only the Octicons that are drawn at 24 pixels.
    let small = small_octicons!(
        OcAccessibilityInsetSm OcBookmarkFilledSm OcCopilotErrorSm OcCopilotWarningSm OcFeedDiscussionSm
        OcFeedForkedSm OcFeedHeartSm OcFeedIssueClosedSm OcFeedIssueDraftSm OcFeedIssueOpenSm OcFeedIssueReopenSm
        OcFeedMergedSm OcFeedPersonSm OcFeedPlusSm OcFeedPublicSm OcFeedPullRequestClosedSm OcFeedPullRequestDraftSm
        OcFeedPullRequestOpenSm OcFeedRepoSm OcFeedRocketSm OcFeedStarSm OcFeedTagSm OcFeedTrophySm OcNoEntryFillXs
        OcRepoDeletedSm OcWebhookSm
    );
    for (constant, view_box, body) in small {
        let words = constant["Oc".len()..constant.len() - "Sm".len()].chars();
        let name: String =
            words.flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase())).collect();
        icons.insert(
            format!("octicons{name}"),
            format!("<svg viewBox=\"{}\">{body}</svg>", view_box.unwrap_or_default()),
        );
    }
    icons
}

/// The crate makes a word of each digit: `CPU_6_4_BIT` is `cpu-64-bit`, and `LANGUAGE_HTML_5` is `language-html5`.
fn material_name(constant: &str) -> String {
    const NUMBERED: [&str; 7] = ["ccs", "co", "css", "d", "f", "html", "type"];
    let is_digit = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let (mut name, mut last) = ("material".to_owned(), "");
    let lower = constant.to_lowercase();
    for word in lower.split('_') {
        // The digits of `surround-sound-5-1` are apart.
        let is_joined =
            is_digit(word) && ((is_digit(last) && !lower.starts_with("surround")) || NUMBERED.contains(&last));
        name.extend([if is_joined { "" } else { "-" }, word]);
        last = word;
    }
    name
}
