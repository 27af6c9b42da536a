//! An emoji's names: GitHub's, Unicode's, and the commonest of those that only PyMdown has.

use std::sync::LazyLock;

use emojis::SkinTone;
use rustc_hash::FxHashMap;

/// PyMdown's name, and GitHub's.
const ALIASES: &[(&str, &str)] = &[
    ("atom", "atom_symbol"),
    ("biohazard_sign", "biohazard"),
    ("calendar_spiral", "spiral_calendar"),
    ("card_box", "card_file_box"),
    ("clock", "mantelpiece_clock"),
    ("compression", "clamp"),
    ("construction_site", "building_construction"),
    ("desktop", "desktop_computer"),
    ("direct_hit", "dart"),
    ("dividers", "card_index_dividers"),
    ("e_mail", "e-mail"),
    ("face_palm", "facepalm"),
    ("fingers_crossed", "crossed_fingers"),
    ("first_place", "1st_place_medal"),
    ("flame", "fire"),
    ("frame_photo", "framed_picture"),
    ("frowning2", "frowning_face"),
    ("hammer_pick", "hammer_and_pick"),
    ("hugging", "hugs"),
    ("key2", "old_key"),
    ("map", "world_map"),
    ("medal", "medal_sports"),
    ("microphone2", "studio_microphone"),
    ("mouse_three_button", "computer_mouse"),
    ("nerd", "nerd_face"),
    ("newspaper2", "newspaper_roll"),
    ("notepad_spiral", "spiral_notepad"),
    ("octagonal_sign", "stop_sign"),
    ("pen_ballpoint", "pen"),
    ("pen_fountain", "fountain_pen"),
    ("play_pause", "play_or_pause_button"),
    ("projector", "film_projector"),
    ("question_mark", "question"),
    ("radioactive_sign", "radioactive"),
    ("robot_face", "robot"),
    ("rolling_eyes", "roll_eyes"),
    ("satellite_orbital", "artificial_satellite"),
    ("scales", "balance_scale"),
    ("second_place", "2nd_place_medal"),
    ("skull_crossbones", "skull_and_crossbones"),
    ("slight_frown", "slightly_frowning_face"),
    ("slight_smile", "slightly_smiling_face"),
    ("speech_left", "left_speech_bubble"),
    ("spiral_calendar_pad", "spiral_calendar"),
    ("spiral_note_pad", "spiral_notepad"),
    ("third_place", "3rd_place_medal"),
    ("thumbdown", "-1"),
    ("thumbup", "+1"),
    ("timer", "timer_clock"),
    ("tools", "hammer_and_wrench"),
    ("track_next", "next_track_button"),
    ("track_previous", "previous_track_button"),
    ("upside_down", "upside_down_face"),
    ("urn", "funeral_urn"),
];

/// `_tone1` to `_tone5`.
const TONES: [SkinTone; 5] =
    [SkinTone::Light, SkinTone::MediumLight, SkinTone::Medium, SkinTone::MediumDark, SkinTone::Dark];

static BY_UNICODE_NAME: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    emojis::iter().map(|emoji| (emoji.name().to_lowercase().replace([' ', '-'], "_"), emoji.as_str())).collect()
});

pub(super) fn named(name: &str) -> Option<&'static str> {
    if let Some((plain, tone)) = name.split_once("_tone") {
        let tone = *TONES.get(tone.parse::<usize>().ok()?.checked_sub(1)?)?;
        return Some(emojis::get(named(plain)?)?.with_skin_tone(tone)?.as_str());
    }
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
            ["rocket", "thumbs_up", "flag_se", "wave_tone3", "flag_zz", "mm"].map(named),
            [Some("🚀"), Some("👍"), Some("🇸🇪"), Some("👋🏽"), None, None]
        );
        for (alias, _) in ALIASES {
            assert!(named(alias).is_some(), "{alias}");
        }
    }
}
