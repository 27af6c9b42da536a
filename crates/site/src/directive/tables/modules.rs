//! `module_table()`: a row for each module, or for each version.

use base::diagnostic::Diagnostic;
use data::schema::{Module, ModuleVersion, Modulefile, Named, entries, items};
use indexmap::IndexSet;
use markdown::{Cell, Part};
use template::Call;

use super::{Offer, distinct, names, table, words};
use crate::directive::{Block, Directive, Scope};

pub(crate) static MODULES: Directive =
    Directive { name: "module_table", parameters: &["cluster", "module", "by_version", "columns", "headings"], run };

struct Row<'a> {
    name: &'a str,
    module: &'a Module,
    /// The one version that the row is about, if it is not about all.
    version: Option<&'a String>,
}

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let modules = &scope.cluster_of(call)?.published().modules;
    let chosen = chosen(call, modules)?.unwrap_or_else(|| modules.iter().flat_map(|all| all.iter()).collect());
    let by_version = call.flag("by_version")?.unwrap_or_default();
    let mut rows = Vec::new();
    for (name, module) in chosen {
        let before = rows.len();
        rows.extend(entries(&module.versions).filter(|_| by_version).map(|(version, _)| Row {
            name,
            module,
            version: Some(version),
        }));
        if rows.len() == before {
            rows.push(Row { name, module, version: None });
        }
    }
    let usual: &[&str] = if by_version {
        &["module", "cuda", "requires", "loads", "variables"]
    } else {
        &["module", "versions", "description"]
    };
    table(call, &offers(), usual, &rows)
}

/// The modules that the argument `module` names, if it is given.
pub(super) fn chosen<'a>(
    call: &Call,
    modules: &'a Option<Named<Module>>,
) -> Result<Option<Vec<(&'a String, &'a Module)>>, Diagnostic> {
    let Some(given) = call.texts("module")? else { return Ok(None) };
    let found: Option<Vec<_>> = given.iter().map(|name| modules.as_ref()?.get_key_value(name)).collect();
    if found.is_none() {
        // Only the message needs every name.
        names(call, "module", "module", &IndexSet::from_iter(entries(modules).map(|(name, _)| name.as_str())))?;
    }
    Ok(found)
}

fn offers<'a>() -> Vec<Offer<Row<'a>>> {
    vec![
        words("module", "Module", |row| {
            let full = row.version.map_or_else(|| row.name.to_owned(), |version| format!("{}/{version}", row.name));
            let name = Part { link: row.module.url.as_ref().map(|url| url.as_str().to_owned()), ..Part::code(full) };
            Cell::lines([[name].into_iter().chain(row.mark(row.version)).collect()])
        }),
        words("versions", "Versions", |row| {
            let entry = |(version, _): (&'a String, _)| {
                [Part::text(", "), Part::code(version)].into_iter().chain(row.mark(Some(version)))
            };
            Cell::lines([row.versions().flat_map(entry).skip(1).collect()])
        }),
        words("default", "Default", |row| Cell::codes(row.module.default.as_ref())),
        words("description", "Description", |row| Cell::text(&row.module.description)),
        words("cuda", "CUDA", |row| {
            let releases = row.versions().filter_map(|(version, _)| row.module.cuda_release(row.name, version));
            Cell::text(distinct(releases.chain(row.files().filter_map(|file| file.cuda.clone()))))
        }),
        words("requires", "Load first", |row| {
            let ways = |facts: &Modulefile| match items(&facts.requires_any) {
                [] => vec![items(&facts.requires).join(" ")],
                ways => ways.iter().map(|way| [items(&facts.requires), way].concat().join(" ")).collect(),
            };
            let ways = distinct(row.files().flat_map(ways).filter(|way| !way.is_empty()));
            Cell::lines([Part::codes(ways, " or ")])
        }),
        words("loads", "Also loads", |row| Cell::codes(distinct(row.files().flat_map(|file| items(&file.loads))))),
        words("variables", "Sets", |row| {
            let variables = row.files().flat_map(|file| file.variables.iter().flatten());
            let shown = variables
                .map(|(name, value)| if row.version.is_some() { format!("{name}={value}") } else { name.clone() });
            Cell::lines(distinct(shown).into_iter().map(|variable| vec![Part::code(variable)]))
        }),
    ]
}

impl<'a> Row<'a> {
    fn versions(&self) -> impl Iterator<Item = (&'a String, &'a ModuleVersion)> {
        let one = self.version.and_then(|version| self.module.versions.as_ref()?.get_key_value(version));
        one.into_iter().chain(self.version.is_none().then(|| entries(&self.module.versions)).into_iter().flatten())
    }

    /// The facts of its versions, or the module's own if it has none.
    fn files(&self) -> impl Iterator<Item = &'a Modulefile> {
        let own = self.versions().next().is_none().then_some(&self.module.file);
        self.versions().map(|(_, facts)| &facts.file).chain(own)
    }

    /// What follows a version's name, or the module's.
    fn mark(&self, version: Option<&String>) -> Option<Part> {
        let has_choice = entries(&self.module.versions).nth(1).is_some();
        if self.module.file_of(version.map(String::as_str)).forbidden == Some(true) {
            return Some(Part::text(" (restricted)"));
        }
        (has_choice && version.is_some() && self.module.default.as_ref() == version).then(|| Part::text(" (default)"))
    }
}
