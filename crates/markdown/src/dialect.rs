//! The few points on which the Markdown of one book differs from another's.

use std::ops::RangeInclusive;

use base::diagnostic::Diagnostic;
use base::yaml::{self, FromYaml, Node};

use super::Extras;

/// How a book's Markdown is read. The default is gresbook's own.
#[derive(Debug, Clone, Default)]
pub struct Dialect {
    /// Whose rules hold where they disagree with CommonMark's.
    pub flavour: Flavour,
    /// What a site's extensions change in Python-Markdown.
    pub python: PythonSettings,
    /// Whether `$…$`, `\(…\)` and their display forms are maths.
    pub maths: bool,
    /// Whether `[text][id]` may lead to an id on any page.
    pub references: bool,
    /// What changes only how its pages look.
    pub extras: Extras,
    /// How a heading becomes an id.
    pub slugs: Slugs,
    /// Which ids tabs get.
    pub tab_ids: TabIds,
}

/// The rules that a guide was written against.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Flavour {
    /// CommonMark's own.
    #[default]
    CommonMark,
    /// Python-Markdown's nesting, raw HTML, tables and links.
    PythonMarkdown,
    /// MyST's fenced directives and labels.
    Myst,
}

/// The settings of Python-Markdown that change how a page is read.
#[derive(Debug, Clone)]
pub struct PythonSettings {
    /// By how many columns a list item's content is indented.
    pub list_indent: usize,
    /// Whether `#word` is text.
    pub headings_need_space: bool,
    /// Whether a backslash makes a space unbreakable.
    pub escapes_spaces: bool,
    /// Whether indentation can make code.
    pub has_indented_code: bool,
    /// Whether `:::bash` or `#!bash` on the first line of indented code is its language.
    pub labels_indented_code: bool,
    /// Whether `{++added++}` and the rest of CriticMarkup count.
    pub has_critic: bool,
    /// What `[TOC]` gives.
    pub contents: Contents,
}

/// A list of a page's headings.
#[derive(Debug, Clone)]
pub struct Contents {
    /// The paragraph that asks for it. If this is empty, none does.
    pub marker: String,
    /// What stands above it.
    pub title: Option<String>,
    /// The levels that it lists.
    pub levels: RangeInclusive<u8>,
}

impl Default for PythonSettings {
    fn default() -> Self {
        let contents = Contents { marker: "[TOC]".to_owned(), title: None, levels: 1..=6 };
        Self {
            list_indent: 4,
            headings_need_space: false,
            escapes_spaces: false,
            has_indented_code: true,
            labels_indented_code: false,
            has_critic: false,
            contents,
        }
    }
}

/// How a title becomes an id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slugs {
    /// What becomes of its letters.
    pub style: SlugStyle,
    /// What stands for a space.
    pub separator: char,
}

impl Default for Slugs {
    fn default() -> Self {
        Self { style: SlugStyle::Ascii, separator: '-' }
    }
}

/// The ways in which MkDocs sites turn a title into an id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlugStyle {
    /// Python-Markdown's default: accents are dropped, and a run of spaces and separators is one.
    Ascii,
    /// The same, keeping every letter.
    Unicode,
    /// PyMdown's: every letter is kept, and each space is a separator.
    Literal {
        /// Whether letters become lower case.
        lower: bool,
    },
}

/// The ids that Material for MkDocs would give tabs, which pages link to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TabIds {
    /// None.
    #[default]
    None,
    /// `__tabbed_2_1` is the first tab of the second set.
    Numbered,
    /// From the tab's title.
    Titled {
        /// How the title becomes an id.
        slugs: Slugs,
        /// Whether the id starts with that of the heading above.
        under_heading: bool,
    },
}

impl FromYaml for Flavour {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        yaml::parsed(node, "`commonmark`, `python-markdown` or `myst`", diagnostics, |text| match text {
            "commonmark" => Ok(Self::CommonMark),
            "python-markdown" => Ok(Self::PythonMarkdown),
            "myst" => Ok(Self::Myst),
            _ => Err(None),
        })
    }
}
