//! Faults in `book.toml`, the navigation, the theme and the book's files.

rules! {
    /// `book.toml` or `mkdocs.yml` cannot be parsed, lacks a title, or gives a value of the wrong type.
    INVALID = Error "config/invalid";
    /// `book.toml` has a key that gresbook does not know.
    UNKNOWN_KEY = Error "config/unknown-key";
    /// `book.toml` or a page's front matter names a cluster, rule or theme that does not exist.
    UNKNOWN_NAME = Error "config/unknown-name";
    /// A file is not UTF-8, is too large, cannot be opened, or is a symbolic link that leaves the book.
    UNREADABLE_FILE = Error "config/unreadable-file";
    /// The content folder is missing, or holds no page that can be published.
    NO_PAGES = Error "config/no-pages";
    /// Some pages are reStructuredText, which gresbook does not read, so nothing in them is checked. One warning covers
    /// the whole book.
    UNREAD_PAGES = Warning "config/unread-pages";
    /// `mkdocs.yml` has plug-ins, hooks, settings, theme overrides or scripts that gresbook does not carry over.
    IGNORED = Warning "config/ignored";
    /// Two files would be published at one address, such as `a.md` and `a/index.md`.
    SAME_ADDRESS = Error "config/same-address";
}
