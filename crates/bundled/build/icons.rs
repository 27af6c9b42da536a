//! Every icon, under the name that Material for MkDocs and Zensical give it.

use std::collections::BTreeMap;

macro_rules! named {
    ($($name:ident)*) => {
        static MATERIAL: &[(&str, &str)] = &[$((stringify!($name), material_design_icons::$name)),*];
    };
}
include!("material.in");

/// Each name's SVG. Octicons are here in one size, and so with none in their names.
pub(crate) fn all() -> BTreeMap<String, String> {
    let mut icons = BTreeMap::new();
    for (constant, path) in MATERIAL {
        let name = format!("material-{}", constant.to_lowercase().replace('_', "-"));
        icons.insert(name, format!("<svg viewBox=\"0 0 24 24\"><path d=\"{path}\"/></svg>"));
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
    icons
}
