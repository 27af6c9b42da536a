//! Faults in the modules that examples load.

rules! {
    /// An example loads a version that a listed module lacks, or gives Lmod `name@version`. It is only a warning in
    /// running text, and after an earlier example has added a module tree with `module use`.
    UNKNOWN_VERSION = Error "module/unknown-version";
    /// An example loads a module that the cluster does not list. Readers may have installed it themselves.
    UNKNOWN_NAME = Warning "module/unknown-name";
    /// A module is loaded before one that it requires. It is an error if another version of that one is loaded, or if
    /// nothing else can have loaded it since `module purge`, with `--force` where the site has sticky modules.
    PREREQUISITE = Warning "module/prerequisite";
    /// `module` is given a word that is none of its commands, such as `laod`.
    UNKNOWN_COMMAND = Error "module/unknown-command";
}
