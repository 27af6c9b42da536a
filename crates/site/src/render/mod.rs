//! The render phase: a page's nodes become HTML, and Markdown again.

mod cells;
mod code;
mod content;
mod markdown;

pub use self::content::{Rendered, content};
pub use self::markdown::{Marked, markdown_copy, markdown_source};

/// Why pages are being built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// For readers.
    Publish,
    /// Only to find faults, so work that can find none, such as highlighting, is skipped.
    Check,
}
