//! An emoji's names: GitHub's, Unicode's, and the commonest of those that only PyMdown has.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// PyMdown's name, and GitHub's.
const ALIASES: &[(&str, &str)] = &[
    ("biohazard_sign", "biohazard"),
    ("calendar_spiral", "spiral_calendar"),
    ("card_box", "card_file_box"),
    ("clock", "mantelpiece_clock"),
    ("construction_site", "building_construction"),
    ("desktop", "desktop_computer"),
    ("dividers", "card_index_dividers"),
    ("e_mail", "e-mail"),
    ("fingers_crossed", "crossed_fingers"),
    ("frame_photo", "framed_picture"),
    ("frowning2", "frowning_face"),
    ("hammer_pick", "hammer_and_pick"),
    ("hugging", "hugs"),
    ("key2", "old_key"),
    ("map", "world_map"),
    ("nerd", "nerd_face"),
    ("notepad_spiral", "spiral_notepad"),
    ("octagonal_sign", "stop_sign"),
    ("rolling_eyes", "roll_eyes"),
    ("scales", "balance_scale"),
    ("skull_crossbones", "skull_and_crossbones"),
    ("slight_frown", "slightly_frowning_face"),
    ("slight_smile", "slightly_smiling_face"),
    ("timer", "timer_clock"),
    ("tools", "hammer_and_wrench"),
    ("upside_down", "upside_down_face"),
    ("urn", "funeral_urn"),
];

static BY_UNICODE_NAME: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    emojis::iter().map(|emoji| (emoji.name().to_lowercase().replace([' ', '-'], "_"), emoji.as_str())).collect()
});

pub(super) fn named(name: &str) -> Option<&'static str> {
    let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, known)| known);
    let by_unicode = || name.starts_with(char::is_lowercase).then(|| BY_UNICODE_NAME.get(name).copied()).flatten();
    emojis::get_by_shortcode(name).or_else(|| flag(name)).map(emojis::Emoji::as_str).or_else(by_unicode)
}

/// `flag_se` is the regional indicators S and E.
fn flag(name: &str) -> Option<&'static emojis::Emoji> {
    let indicator = |letter: u8| char::from_u32(u32::from('🇦') + u32::from(letter.checked_sub(b'a')?));
    emojis::get(&name.strip_prefix("flag_")?.bytes().map(indicator).collect::<Option<String>>()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_name_is_known() {
        assert_eq!(
            ["rocket", "thumbs_up", "flag_se", "flag_zz", "mm"].map(named),
            [Some("🚀"), Some("👍"), Some("🇸🇪"), None, None]
        );
        for (alias, _) in ALIASES {
            assert!(named(alias).is_some(), "{alias}");
        }
    }
}
