//! What a submit filter may want to know, beyond what a request and the database say.

use crate::OptionName;

/// One thing that a filter looked at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// The value of an option that is a placeholder, or that a fragment leaves out.
    Option(OptionName),
    /// The folder that the job is submitted from.
    Directory,
    /// The environment variable of this name.
    Variable(String),
    /// The date and time.
    Clock,
    /// A random number.
    Chance,
    /// How its release of Lua behaves.
    Lua,
    /// The reader's default account.
    DefaultAccount,
    /// The reader's default QOS.
    DefaultQos,
    /// The file at this path.
    File(String),
    /// What this command gives.
    Command(String),
    /// The Lua module of this name.
    Module(String),
    /// A fact of the partition of this name.
    Partition(String),
    /// Something that no database holds, by the name that the filter has for it.
    Other(String),
}

impl Question {
    /// What it is about, to follow "depends on".
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Option(name) => format!("`--{name}`"),
            Self::Directory => "the folder that the job is submitted from".into(),
            Self::Variable(name) => format!("the variable `{name}`"),
            Self::Clock => "the date and time".into(),
            Self::Chance => "a random number".into(),
            Self::Lua => "the release of Lua".into(),
            Self::DefaultAccount => "the reader's default account".into(),
            Self::DefaultQos => "the reader's default QOS".into(),
            Self::File(path) => format!("the file `{path}`"),
            Self::Command(command) => format!("the command `{command}`"),
            Self::Module(name) => format!("the module `{name}`"),
            Self::Partition(name) => format!("a fact of `{name}` that the database lacks"),
            Self::Other(name) => format!("`{name}`"),
        }
    }

    /// The key in the cluster's file that would answer it, if any can.
    pub(crate) fn missing_fact(&self) -> Option<&'static str> {
        Some(match self {
            Self::Directory => "site.filter.directory",
            Self::Variable(_) => "site.filter.environment",
            Self::Lua => "site.filter.lua",
            Self::DefaultAccount => "readers.*.default_account",
            Self::DefaultQos => "readers.*.default_qos",
            Self::File(_) => "site.filter.files",
            Self::Command(_) => "site.filter.commands",
            Self::Option(_) | Self::Clock | Self::Chance | Self::Module(_) | Self::Partition(_) | Self::Other(_) => {
                return None;
            }
        })
    }
}
