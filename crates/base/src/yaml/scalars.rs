//! Single values that are read from their text: Slurm's quantities, and enums whose values are words.

use std::str::FromStr;

use slurm::{
    Combine, Command, Count, Duration, EnforcePartLimits, Gres, HostList, LuaRelease, ParseError, PartitionState,
    Price, SelectType, Size,
};

use super::{FromYaml, Node, parsed, wrong_value};
use crate::diagnostic::Diagnostic;
use crate::rules::data::BAD_VALUE;
use crate::suggest;

/// Reads a scalar whose type has its own words for what is wrong.
pub fn from_text<T: FromStr<Err = ParseError>>(
    node: &Node,
    expected: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<T> {
    let fault = match node.as_str().map(str::parse) {
        Some(Ok(value)) => return Some(value),
        Some(Err(ParseError { message, help })) => {
            Diagnostic::new(&BAD_VALUE, node.span.clone(), message).help(help.map(str::to_owned))
        }
        None => wrong_value(node, expected),
    };
    diagnostics.push(fault);
    None
}

/// Reads each of these types through its `FromStr`. The words say what was expected.
#[macro_export]
macro_rules! read_as_text {
    ($($type:ty: $expected:literal,)+) => {$(
        impl $crate::yaml::FromYaml for $type {
            fn from_yaml(node: &$crate::yaml::Node, diagnostics: &mut Vec<$crate::diagnostic::Diagnostic>) -> Option<Self> {
                $crate::yaml::from_text(node, $expected, diagnostics)
            }
        }
    )+};
}

read_as_text! {
    Count: "a whole number or `unlimited`",
    Duration: "a duration such as `2 days`",
    Size: "a size such as `512G`",
    Price: "a price such as `$0.01`",
    Gres: "a GRES such as `scratch:800G`",
}

impl FromYaml for HostList {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let parts = node.items();
        let read = |part| from_text(part, "host names such as `gpu[01-04]`", diagnostics);
        let parts: Vec<Option<HostList>> = parts.iter().map(read).collect();
        parts.iter().map(Option::as_ref).collect()
    }
}

/// An enum whose values are written as words. Letter case, and `-` for `_`, do not matter.
pub trait Worded: Copy + PartialEq + 'static {
    /// Each value, with its word.
    const WORDS: &'static [(Self, &'static str)];

    /// Every word.
    fn words() -> Vec<&'static str> {
        Self::WORDS.iter().map(|(_, word)| *word).collect()
    }

    /// This value's word.
    fn word(&self) -> &'static str {
        Self::WORDS.iter().find(|(value, _)| value == self).map_or("", |(_, word)| word)
    }

    /// Reads a word.
    fn from_word(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        parsed(node, &format!("one of `{}`", Self::words().join("`, `")), diagnostics, |text| {
            let plain = text.to_lowercase().replace('-', "_");
            let found = Self::WORDS.iter().find(|(_, word)| *word == plain).map(|(value, _)| *value);
            found.ok_or_else(|| suggest::closest(text, Self::words()).map(|word| format!("did you mean `{word}`?")))
        })
    }
}

/// Makes an enum [`Worded`], and reads it so.
#[macro_export]
macro_rules! read_as_words {
    ($type:ty { $($variant:ident = $word:literal),+ }) => {
        impl $crate::yaml::Worded for $type {
            const WORDS: &'static [(Self, &'static str)] = &[$((Self::$variant, $word)),+];
        }

        impl $crate::yaml::FromYaml for $type {
            fn from_yaml(node: &$crate::yaml::Node, diagnostics: &mut Vec<$crate::diagnostic::Diagnostic>) -> Option<Self> {
                $crate::yaml::Worded::from_word(node, diagnostics)
            }
        }
    };
}

read_as_words!(PartitionState { Up = "up", Down = "down", Drain = "drain", Inactive = "inactive" });
read_as_words!(Combine { Sum = "sum", Largest = "largest", GpusPlusLargest = "gpus_plus_largest" });
read_as_words!(Command { Sbatch = "sbatch", Srun = "srun", Salloc = "salloc" });
read_as_words!(LuaRelease { V51 = "5.1", V52 = "5.2", V53 = "5.3", V54 = "5.4" });
read_as_words!(EnforcePartLimits { No = "no", Any = "any", All = "all" });
read_as_words!(SelectType { ConsTres = "cons_tres", ConsRes = "cons_res", Linear = "linear" });
