//! The parse phase: expanded text becomes a flat list of nodes, each with its place.
//!
//! pulldown-cmark does all the parsing. [`adapt`] first respells other dialects, [`Prepared`] disguises Material's blocks as
//! list items, and small passes afterwards add attribute lists, bare links and heading ids.

mod adapt;
mod annotations;
mod attach;
mod attributes;
mod autolink;
mod blocks;
mod captions;
mod code;
mod code_labels;
mod containers;
mod contents;
mod decorate;
mod description;
mod dialect;
mod elements;
mod extents;
mod form;
mod headings;
pub mod html;
mod lints;
mod marks;
mod node;
mod parse;
mod table;
mod tags;

pub use adapt::{adapt, empty_comments};
pub use annotations::annotate;
pub use attributes::{Attributes, words};
pub use autolink::Addresses;
pub use blocks::is_inline;
pub use code::{Checked, CodeBlock, Placeholder, closes, opening_fence};
pub use containers::{Container, ContainerKind, Prepared, continuation, line_prefix};
pub use decorate::{Abbreviations, Extras, Lines, Symbols, decorate};
pub use dialect::{Contents, Dialect, Flavour, PythonSettings, SlugStyle, Slugs, TabIds};
pub use form::Form;
pub use headings::{plain_text, slug};
pub use marks::{Mark, Marks, title_mark, without_own_marks};
pub use node::{Code, DIRECTIVE_MARKER, Document, Heading, Item, Node};
pub use parse::{parse, skim};
pub use table::{Cell, Column, Part, Quantity, Table, Target};
