//! A cluster's software modules: what a word names, and what the site may show of them.

mod listing;
mod publish;
mod view;

use crate::schema::{Changes, Module, Named, Property};
pub use listing::listing;
pub use publish::is_hidden;
pub(super) use publish::{published, published_listing};
pub(super) use view::view;

/// Gives each version the facts that its module states for all.
pub(super) fn hand_down(modules: &mut Named<Module>) {
    for module in modules.values_mut() {
        for version in module.versions.iter_mut().flat_map(|versions| versions.values_mut()) {
            let own = std::mem::replace(&mut version.file, module.file.clone());
            version.file.overlay(&own, &mut Changes::default());
        }
    }
}
