//! `[search]`: the centre's own words for things.

use base::diagnostic::Diagnostic;
use base::record;
use base::yaml::{self, FromYaml, Node};

use crate::search::{LONGEST_PHRASE, words_of};

record! {
    /// `[search]`
    pub struct SearchSettings {
        /// Groups of words that find each other.
        synonyms: Vec<Synonyms>,
    }
}

/// Two or more words or short phrases that mean the same.
#[derive(Debug, Clone, PartialEq)]
pub struct Synonyms(Vec<String>);

impl SearchSettings {
    /// Each group of synonyms.
    pub fn groups(&self) -> Vec<Vec<&str>> {
        self.synonyms.iter().flatten().map(|group| group.0.iter().map(String::as_str).collect()).collect()
    }
}

impl FromYaml for Synonyms {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        if node.items().len() < 2 {
            diagnostics.push(yaml::wrong_value(node, r#"a list of two or more synonyms, such as `["credit", "SU"]`"#));
            return None;
        }
        let expected = format!("one to {LONGEST_PHRASE} words");
        let read =
            |text: &str| (1..=LONGEST_PHRASE).contains(&words_of(text).len()).then(|| text.to_owned()).ok_or(None);
        Some(Self(node.items().iter().filter_map(|item| yaml::parsed(item, &expected, diagnostics, read)).collect()))
    }
}
