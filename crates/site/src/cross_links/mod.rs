//! The links that can be settled only once every page is built.

mod anchors;
mod references;

pub use anchors::{anchor_links, has_same_anchors};
pub use references::References;
