//! Figures and names that an author has typed, and that the database contradicts.

rules! {
    /// A table's cell gives a figure that the database or the GPU catalogue contradicts. It is a warning unless the
    /// cell's subject and the meaning of its column are certain.
    TABLE = Error "fact/table";
    /// A sentence, a list item or a heading gives a figure that the database or the GPU catalogue contradicts.
    SENTENCE = Warning "fact/sentence";
    /// Pasted output of `sinfo`, `scontrol show` or `module avail` is out of date.
    OUTPUT = Warning "fact/output";
    /// A page names a partition, a QOS or a host that the cluster lacks. It is an error in a column of partitions or QOS
    /// whose other names exist.
    GONE = Warning "fact/gone";
}
