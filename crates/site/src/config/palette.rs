//! What the theme takes over from Material for MkDocs. `templates/material.html` shows it.

use serde::Serialize;

/// A site's colours in Material.
#[derive(Debug, Serialize)]
pub struct Palette {
    /// Those for the light scheme.
    pub light: Colours,
    /// Those for the dark scheme.
    pub dark: Colours,
    /// `light` or `dark`, if the site had only that scheme. Its images may then not show in the other.
    pub made_for: Option<&'static str>,
    /// The same, if it also has styles of its own, which may not suit the other. Readers start in this one.
    pub starts_in: Option<&'static str>,
}

/// One scheme's colours.
#[derive(Debug, Serialize)]
pub struct Colours {
    /// The name by which the site's styles know the scheme, such as `slate`.
    pub scheme: String,
    /// The name by which they know the main colour.
    pub primary: String,
    /// That colour, which the header has.
    pub header: &'static str,
    /// The colour of links, where it is another.
    pub link: Option<&'static str>,
}
