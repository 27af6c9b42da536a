//! The reasons to keep a file out of the site, and those of them that can be seen before any page is built.

mod access;
mod git;
mod names;

use base::files::{self, Exclusions, Files};
use data::{ClusterData, Database};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use template::FrontMatter;

use self::access::Access;
use crate::config::Config;
use crate::routes::{Route, Routes};

/// Why a file is kept out of the site. Of two reasons, the earlier one stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    /// It holds a private key.
    PrivateKey,
    /// It is a cluster's submit filter, which can hold users' names.
    SubmitFilter,
    /// A web server would ask who its reader is.
    AccessRule,
    /// MkDocs would encrypt it.
    Password,
    /// Its author has not finished it.
    Draft,
    /// Fewer people may read it than may read the book.
    NotReadable,
    /// Its name is that of a copy.
    Backup,
    /// git ignores it.
    IgnoredByGit,
    /// Its name is that of a secret, or of no kind of file that sites publish.
    NotForReaders,
    /// Only pages that are left out link to it.
    OfHeldPage,
}

/// The hold on each file that has one, by its path in the book.
#[derive(Debug, Default)]
pub struct Holds(FxHashMap<String, Hold>);

/// What a book's settings say of drafts and passwords.
#[derive(Debug, Default)]
pub struct Restrictions {
    /// Whether none apply, since another generator publishes the pages.
    pub are_off: bool,
    /// Drafts, by their paths below the content folder.
    pub drafts: Exclusions,
    /// Folders whose pages are all drafts.
    pub draft_folders: Vec<String>,
    /// If pages can have a password, the folders whose pages have one unless they say otherwise.
    pub password_folders: Option<Vec<String>>,
}

impl Hold {
    /// Whether a link shows that the author means the file to be published after all.
    pub(crate) fn yields_to_link(&self) -> bool {
        !matches!(self, Self::PrivateKey | Self::SubmitFilter | Self::AccessRule | Self::Password | Self::Draft)
    }

    /// The reason in a few words.
    pub fn label(self) -> &'static str {
        match self {
            Self::PrivateKey => "private key",
            Self::SubmitFilter => "submit filter",
            Self::AccessRule => "protected by .htaccess",
            Self::Password => "protected by a password",
            Self::Draft => "draft",
            Self::NotReadable => "not readable by others, and not linked",
            Self::Backup => "backup, and not linked",
            Self::IgnoredByGit => "ignored by git, and not linked",
            Self::NotForReaders => "may be private, and not linked",
            Self::OfHeldPage => "linked only from pages that are left out",
        }
    }

    /// The reason, to follow a file's name.
    pub(crate) fn predicate(self) -> String {
        match self {
            Self::PrivateKey => "holds a private key".to_owned(),
            Self::SubmitFilter => "is part of a submit filter, which is private".to_owned(),
            Self::AccessRule => "lies under an access rule in `.htaccess`, which gresbook cannot keep".to_owned(),
            Self::Password => "has a password, which gresbook cannot keep".to_owned(),
            Self::Draft => "is a draft".to_owned(),
            other => format!("is left out ({})", other.label()),
        }
    }

    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::PrivateKey => "take the key out of the book, and replace it if it has ever been published",
            Self::SubmitFilter => "if anyone may read it, set `site.filter.publish` in the cluster's file",
            Self::AccessRule => "publish those pages as a book of their own, with `.htaccess` in its output folder",
            Self::Password => "publish those pages as a book of their own, behind your web server's password",
            Self::Draft => "finish the draft, or take the links to it out until then",
            _ => "link to it, or list it under `publish` in `book.toml`",
        }
    }
}

impl Holds {
    /// Looks at the name, place and permissions of every route's file, and inside those that are copied.
    pub fn find(
        files: &Files,
        routes: &Routes,
        config: &Config,
        restrictions: &Restrictions,
        database: &Database,
    ) -> Self {
        if restrictions.are_off {
            return Self::default();
        }
        let (access, ignored) = rayon::join(|| Access::of(files, routes), || git::ignored(files, routes));
        let private = database.clusters.values().filter(|cluster| !cluster.publishes_filter());
        let filters = Vec::from_iter(private.flat_map(ClusterData::filter_paths));
        let hold_on = |route: &Route, is_page: bool| {
            let source = route.source.as_str();
            let path = &*routes.content_path(source);
            let holds = [
                (!is_page && files::file_holds_private_key(&files.root().join(source))).then_some(Hold::PrivateKey),
                filters.contains(&source).then_some(Hold::SubmitFilter),
                access.has_rule_for(source).then_some(Hold::AccessRule),
                restrictions.drafts.has(path).then_some(Hold::Draft),
                access.is_private(source).then_some(Hold::NotReadable),
                names::is_backup(path).then_some(Hold::Backup),
                ignored.contains(source).then_some(Hold::IgnoredByGit),
                (!is_page && !names::is_for_readers(&files.root().join(source))).then_some(Hold::NotForReaders),
            ];
            let hold = holds.into_iter().flatten().min()?;
            (!hold.yields_to_link() || !config.always_publishes(source)).then(|| (route.source.clone(), hold))
        };
        let pages = routes.pages.par_iter().filter_map(|route| hold_on(route, true));
        Self(pages.chain(routes.assets.par_iter().filter_map(|route| hold_on(route, false))).collect())
    }

    pub(crate) fn has(&self, source: &str) -> bool {
        self.0.contains_key(source)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, Hold)> {
        self.0.iter().map(|(source, hold)| (source.as_str(), *hold))
    }
}

impl Restrictions {
    /// The hold that a page's front matter, or that of its folder, puts on it.
    pub(crate) fn hold_on_page(&self, source: &str, front_matter: &FrontMatter) -> Option<Hold> {
        let is_in = |folders: &[String]| folders.iter().any(|folder| files::is_below(source, folder));
        let has_password = |folders: &Vec<String>| front_matter.has_password().unwrap_or_else(|| is_in(folders));
        match () {
            _ if self.are_off => None,
            _ if self.password_folders.as_ref().is_some_and(has_password) => Some(Hold::Password),
            _ => (front_matter.is_draft() || is_in(&self.draft_folders)).then_some(Hold::Draft),
        }
    }
}
