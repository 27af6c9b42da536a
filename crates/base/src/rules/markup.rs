//! Faults in Markdown.

rules! {
    /// Front matter is not valid YAML, or a key that gresbook reads has the wrong type.
    FRONT_MATTER = Error "markup/front-matter";
    /// A page's `draft` is neither true nor false. The page is taken for a draft.
    DRAFT = Warning "markup/draft";
    /// A page in a [list of news](news.md) has no date, and is listed last.
    NO_DATE = Warning "markup/no-date";
    /// A code fence is never closed, so it swallows the text after it.
    UNCLOSED_FENCE = Warning "markup/unclosed-fence";
    /// A script's `#!` or `#SBATCH` line stands outside any block of code, so the script is shown as prose and not checked.
    SCRIPT_AS_PROSE = Warning "markup/script-as-prose";
    /// A comment is never closed, so the text after it is not published.
    UNCLOSED_COMMENT = Warning "markup/unclosed-comment";
    /// An admonition's type is a near miss of a known one, such as `warnign`. Any other name is allowed.
    ADMONITION_TYPE = Warning "markup/admonition-type";
    /// An admonition, folding block or tab is malformed, or its body is not indented by four spaces.
    CONTAINER = Warning "markup/container";
    /// A table row is split over two lines, or has more cells than the header. Extra cells are dropped from the page, so
    /// in gresbook's own dialect they are an error.
    TABLE_ROW = Warning "markup/table-row";
    /// A mark on a code block is a near miss of a known one, or has a value that makes no sense.
    MARK = Warning "markup/mark";
    /// A formula is not LaTeX that gresbook can typeset, and is shown as code.
    MATHS = Warning "markup/maths";
    /// An icon is not in the set that its name starts with, so its name is published as typed.
    ICON = Warning "markup/icon";
    /// Two places on one page are given the same id.
    DUPLICATE_ID = Warning "markup/duplicate-id";
    /// Lists, quotes, admonitions and tabs are nested past the limit.
    TOO_DEEP = Error "markup/too-deep";
}
