//! A table of rules and the severity that the book gives each.

use base::diagnostic::{Diagnostic, Severity};
use base::rules::{self, Rule};
use base::yaml::{self, FromYaml, Node};

/// Keys are a rule's code or `family/*`; `None` turns the rule off.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Levels(Vec<(String, Option<Severity>)>);

impl Levels {
    /// The level set for a rule, if any. Its own code wins over its family.
    pub(super) fn of(&self, rule: &Rule) -> Option<Option<Severity>> {
        self.0
            .iter()
            .filter(|(key, _)| rule.is_named_by(key))
            .max_by_key(|(key, _)| key == rule.code)
            .map(|(_, level)| *level)
    }
}

impl FromYaml for Levels {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let Some(entries) = node.as_map() else {
            diagnostics.push(yaml::wrong_value(node, "a table such as `{ \"link/missing-anchor\" = \"warning\" }`"));
            return None;
        };
        let mut levels = Vec::new();
        for (key, entry) in entries {
            if !rules::all().any(|rule| rule.is_named_by(key)) {
                let problem = Diagnostic::new(
                    &rules::config::UNKNOWN_NAME,
                    entry.key.clone(),
                    format!("there is no rule `{key}`"),
                );
                diagnostics.push(problem.hint(key, rules::all().map(|rule| rule.code)));
            }
            let level = yaml::parsed(&entry.value, "`error`, `warning` or `off`", diagnostics, |text| match text {
                "error" => Ok(Some(Severity::Error)),
                "warning" | "warn" => Ok(Some(Severity::Warning)),
                "off" => Ok(None),
                _ => Err(None),
            });
            levels.extend(level.map(|level| (key.clone(), level)));
        }
        Some(Self(levels))
    }
}
