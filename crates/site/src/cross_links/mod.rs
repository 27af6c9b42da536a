//! The links that can be settled only once every page is built.

mod anchors;
mod feeds;
mod references;

pub use anchors::{anchor_links, has_same_anchors};
pub use feeds::{Feed, Feeds};
pub use references::References;
