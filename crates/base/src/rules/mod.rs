//! Every rule that a diagnostic can cite, one file per family. Their doc comments are the manual's rule reference.

/// Whether a problem stops the build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Probably wrong; the site is still written.
    Warning,
    /// Certainly wrong; the last site stays.
    Error,
}

/// One kind of problem.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// `family/name`, as `book.toml` and reports spell it.
    pub code: &'static str,
    /// Its severity unless the book says otherwise.
    pub severity: Severity,
    /// What it catches, in Markdown, line by line.
    pub explanation: &'static [&'static str],
}

impl Rule {
    /// Whether `name` is this rule's code, or `family/*` for its family.
    pub fn is_named_by(&self, name: &str) -> bool {
        self.code == name
            || name.strip_suffix('*').is_some_and(|family| family.ends_with('/') && self.code.starts_with(family))
    }
}

/// Declares a family's rules, and lists them as `ALL`.
macro_rules! rules {
    ($($(#[doc = $line:literal])+ $name:ident = $severity:ident $code:literal;)+) => {
        $(
            $(#[doc = $line])+
            pub static $name: super::Rule = super::Rule {
                code: $code,
                severity: super::Severity::$severity,
                explanation: &[$($line),+],
            };
        )+
        pub(super) static ALL: &[&super::Rule] = &[$(&$name),+];
    };
}

pub mod config;
pub mod cuda;
pub mod data;
pub mod fact;
pub mod link;
pub mod markup;
pub mod module;
pub mod shell;
pub mod slurm;
pub mod template;

/// Every rule, in the manual's order.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    let of_pages =
        [config::ALL, data::ALL, template::ALL, markup::ALL, link::ALL, fact::ALL].into_iter().flatten().copied();
    let of_examples = [slurm::ALL, module::ALL, cuda::ALL, shell::ALL].into_iter().flatten().copied();
    of_pages.chain(slurm::FOUND.iter()).chain(of_examples)
}
