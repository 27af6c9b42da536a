//! Other people's files that sites publish: icons and Mermaid. The build script takes them from crates, and packs the icons.

use std::ops::Range;
use std::sync::OnceLock;

/// Mermaid's `mermaid.min.js`, which draws diagrams in the browser.
pub static MERMAID: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/mermaid.min.js"));
/// The SHA-256 digest of [`MERMAID`], in hexadecimal.
pub const MERMAID_DIGEST: &str = env!("MERMAID_DIGEST");

/// How the name of every icon starts.
pub const ICON_SETS: [&str; 5] = ["fontawesome-", "lucide-", "material-", "octicons-", "simple-"];

/// Deflated blocks of lines, each a name, a space and an SVG, in the order of the names.
static PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/icons.deflate"));
/// Each block's last name, and its place in [`PACKED`].
static BLOCKS: &[(&str, Range<usize>)] = include!(concat!(env!("OUT_DIR"), "/blocks.rs"));
static UNPACKED: [OnceLock<String>; BLOCKS.len()] = [const { OnceLock::new() }; BLOCKS.len()];

/// The SVG of an icon such as `material-github` or `octicons-arrow-right-24`.
pub fn icon(name: &str) -> Option<&'static str> {
    let sizeless = || ["-12", "-16", "-24", "-32", "-48", "-96"].iter().find_map(|size| name.strip_suffix(size));
    let name = name.starts_with("octicons-").then(sizeless).flatten().unwrap_or(name);
    icons_in(block_of(name)).find(|(known, _)| *known == name).map(|(_, svg)| svg)
}

/// The names that stand near this one in alphabetical order.
pub fn icons_near(name: &str) -> impl Iterator<Item = &'static str> {
    let block = block_of(name);
    (block.saturating_sub(2)..=block + 2).flat_map(icons_in).map(|(name, _)| name)
}

fn block_of(name: &str) -> usize {
    BLOCKS.partition_point(|(last, _)| *last < name)
}

fn icons_in(block: usize) -> impl Iterator<Item = (&'static str, &'static str)> {
    let text = BLOCKS.get(block).map(|(_, place)| {
        UNPACKED[block].get_or_init(|| {
            let bytes = miniz_oxide::inflate::decompress_to_vec(&PACKED[place.clone()]).ok();
            bytes.and_then(|bytes| String::from_utf8(bytes).ok()).expect("the build script packed this text")
        })
    });
    text.into_iter().flat_map(|text| text.lines()).filter_map(|line| line.split_once(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_icon_is_found_by_its_name() {
        let all: Vec<_> = (0..BLOCKS.len()).flat_map(icons_in).collect();
        for (name, svg) in &all {
            assert!(ICON_SETS.iter().any(|set| name.starts_with(set)), "{name}");
            assert!(svg.starts_with("<svg viewBox=") && svg.ends_with("</svg>"), "{name}");
            assert_eq!(icon(name), Some(*svg), "{name}");
        }
        // The compiler holds each listed name to be the crate's, and this that the list is whole.
        assert_eq!(all.iter().filter(|(name, _)| name.starts_with("material-")).count(), 7447);
    }

    #[test]
    fn names_are_those_of_material_for_mkdocs() {
        let names = ["fontawesome-brands-python", "octicons-check-circle-fill-16", "simple-github", "lucide-house"];
        let numbered =
            ["material-cpu-64-bit", "material-language-html5", "material-numeric-1-box", "material-dice-d20"];
        assert_eq!([names, numbered].map(|names| names.map(|name| icon(name).is_some())), [[true; 4]; 2]);
        assert!(
            ["octicons-feed-issue-open-16", "octicons-no-entry-fill-12", "octicons-vscode-32"]
                .map(icon)
                .iter()
                .all(Option::is_some)
        );
        assert_eq!(["", "material-", "material-githu", "zzz"].map(icon), [None; 4]);
    }
}
