//! Faults in the database.

rules! {
    /// A data file is not valid YAML.
    SYNTAX = Error "data/syntax";
    /// One map has the same key twice.
    DUPLICATE_KEY = Error "data/duplicate-key";
    /// Lists and maps nest more than 64 deep, a file's aliases stand for more than a million values, or a cluster has
    /// more than a million nodes.
    TOO_LARGE = Error "data/too-large";
    /// A key is not in the schema.
    UNKNOWN_KEY = Error "data/unknown-key";
    /// A value has the wrong type or form, or one that is needed is missing.
    BAD_VALUE = Error "data/bad-value";
    /// A name refers to a partition, QOS, account, host, GPU model or module version that the database lacks.
    UNKNOWN_NAME = Error "data/unknown-name";
    /// A hand-written entry matches nothing that the cluster has, and so has no effect.
    UNMATCHED = Warning "data/unmatched";
    /// A hand-written value replaces a different imported one.
    CONTRADICTION = Warning "data/contradiction";
    /// Facts cannot all be true: a host in two groups, say, or one alias for two clusters.
    CONFLICT = Error "data/conflict";
    /// A value is allowed but probably not meant, such as `memory: 512`, which is 512 MiB, or `max_time: 48`, which is 48 minutes.
    SUSPECT = Warning "data/suspect";
    /// An import could not tell whether a partition is hidden. It is an error for `build` and `expand`, which would
    /// publish it.
    MAY_BE_HIDDEN = Warning "data/may-be-hidden";
    /// A cluster file's `format` is newer than this release of gresbook understands.
    NEWER_FORMAT = Error "data/newer-format";
    /// A file in `data/` has a name that cannot be used, or two files would give their values the same name.
    FILE_NAME = Error "data/file-name";
}
