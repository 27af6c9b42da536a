//! A position in an open file, and what the site knows there.

use std::sync::{Arc, LazyLock};

use base::diagnostic::{self, Diagnostic};
use base::source::{Source, Span};
use check::Judgement;
use check::example::Example;
use data::{ClusterData, Database};
use site::Site;
use site::context::Context;
use site::page::Page;
use site::routes::Target;
use tera::Value;

use super::cursor::Cursor;
use super::names::{Kind, Named};

static NO_DATABASE: LazyLock<Database> = LazyLock::new(Database::default);

pub(super) struct Place<'a> {
    /// That of the file's book, if it has one.
    pub(super) site: Option<&'a Site>,
    /// The file as the editor has it, under its path in the book.
    pub(super) source: Arc<Source>,
    pub(super) offset: usize,
    /// Whether the file is a job script of its own.
    pub(super) is_script: bool,
}

impl<'a> Place<'a> {
    pub(super) fn cursor(&self) -> Option<Cursor<'_>> {
        Cursor::at(self.source.text(), self.offset, self.source.path().ends_with(".md"))
    }

    pub(super) fn is_in(&self, span: &Span) -> bool {
        span.path() == self.source.path() && (span.range().start..=span.range().end).contains(&self.offset)
    }

    pub(super) fn database(&self) -> &'a Database {
        self.site.map_or(&NO_DATABASE, |site| &site.book.database)
    }

    /// The file's page, or else the first that includes it.
    pub(super) fn page(&self) -> Option<(&'a Page, Context<'a>)> {
        let (Site { book, built, .. }, path) = (self.site.filter(|_| !self.is_script)?, self.source.path());
        let index = match book.routes.at_source(path) {
            Some(Target::Page(index)) => index,
            _ => built.iter().position(|page| page.reads.iter().any(|read| read == path))?,
        };
        Some((
            &built[index],
            Context::new(book, &book.routes.pages[index], &built[index].front_matter, &mut Vec::new()),
        ))
    }

    /// The example here, with the name of the cluster that it was judged for.
    fn example(&self) -> Option<(&'a Example, Option<&'a str>)> {
        let (page, _) = self.page()?;
        let is_here = |example: &Example| {
            self.is_in(&example.span) || self.is_in(&example.text.span(0..example.text.text().len()))
        };
        let (example, standing) =
            page.examples.iter().zip(&page.basis.standings).find(|(example, _)| is_here(example))?;
        Some((example, standing.cluster.as_deref()))
    }

    /// The clusters that what is typed here may be for.
    pub(super) fn clusters(&self) -> Vec<&'a ClusterData> {
        let database = self.database();
        let of_example = self.example().and_then(|(_, name)| database.find(name?));
        let own = of_example.or_else(|| self.page().map_or(database.default_cluster(), |(_, context)| context.cluster));
        own.map_or_else(|| database.clusters.values().collect(), |own| vec![own])
    }

    /// The thing of this kind and name, in the first of those clusters that has one.
    pub(super) fn named(&self, kind: Kind, name: &str) -> Option<Named> {
        self.clusters().into_iter().flat_map(|cluster| kind.in_cluster(cluster)).find(|named| named.name == name)
    }

    /// That of the script, or of the example here.
    pub(super) fn judgement(&self) -> Option<Judgement> {
        match self.is_script {
            true => Some(check::lint(&self.source, self.database(), &self.clusters(), None)),
            false => Some(check::judge(self.example()?.0, self.database())),
        }
    }

    /// What `lint` finds in the script. It judges none against a cluster that does not run Slurm, or whose files have errors.
    pub(super) fn script_findings(&self) -> Vec<Diagnostic> {
        let mut clusters = self.clusters();
        clusters.retain(|cluster| cluster.is_slurm() && !self.database().is_broken());
        let mut found = check::lint(&self.source, self.database(), &clusters, None).diagnostics;
        if let Some(site) = self.site {
            found = found
                .into_iter()
                .filter_map(|problem| site.book.config.apply_rules(self.source.path(), problem))
                .collect();
        }
        diagnostic::tidy(&mut found);
        found
    }

    /// The value at a path such as `cluster.partitions.gpu`.
    pub(super) fn value(&self, path: &[&str]) -> Option<Value> {
        let ((page, context), (variable, keys)) = (self.page()?, path.split_first()?);
        let child = |value: Value, key: &&str| {
            value.as_map()?.iter().find(|(own, _)| own.as_str() == Some(key)).map(|(_, child)| child.clone())
        };
        let root = site::context::VARIABLES.contains(variable).then(|| context.variable(variable, &page.front_matter));
        keys.iter().try_fold(root?.ok()?, child)
    }

    /// The page that a link's path names; with no path, this one.
    pub(super) fn linked_page(&self, path: &str) -> Option<&'a Page> {
        let ((own, context), site) = (self.page()?, self.site?);
        if path.is_empty() {
            return Some(own);
        }
        let file = site::links::path_in_book(&site.book.routes, &context.route.source, path)?;
        if let Target::Page(index) = site.book.routes.at_source(&file)? { Some(&site.built[index]) } else { None }
    }
}
