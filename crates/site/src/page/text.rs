//! A page's file, put through the expand phase.

use std::cell::Cell;
use std::sync::Arc;

use base::mapped::Mapped;
use base::source::Source;
use template::{Environment, Expanded, MacroPage};

use super::Page;
use crate::book::Book;
use crate::config::BookKind;
use crate::context::{Context, VARIABLES};
use crate::routes::Route;

/// Which text stands for a page.
pub(super) enum Text {
    /// Its own, read as the book's conventions say.
    AsPublished,
    /// Its own, as a template even if the book's pages are none.
    AsTemplate,
    /// This template.
    Part(Mapped),
}

impl Page {
    pub(super) fn expand<'a>(
        &mut self,
        book: &'a Book,
        route: &'a Route,
        source: &Arc<Source>,
        text: Text,
    ) -> (Context<'a>, Expanded) {
        let body;
        let is_foreign = book.conventions.kind != BookKind::Native;
        (self.front_matter, body) = book.conventions.split_front_matter(source, &mut self.diagnostics);
        // In a page of another generator, `cluster` may be a key of the site's own.
        self.front_matter.cluster.take_if(|_| is_foreign && book.database.clusters.is_empty());
        let context = Context::new(book, route, &self.front_matter, &mut self.diagnostics);
        self.basis.shows_data = context.uses_alias;

        let conventions = &book.conventions;
        let is_own_template = conventions.is_template(&route.source, &self.front_matter);
        let is_template = is_own_template || !matches!(text, Text::AsPublished);
        let macros = conventions.templates.macros.as_ref();
        let is_jinja = macros.is_some() && is_own_template && !matches!(text, Text::Part(_));
        // Macros see each key of the front matter as a name.
        let meta = self.front_matter.tree.as_ref().and_then(|tree| tree.as_map()).filter(|_| is_jinja);
        let given = conventions.templates.values.keys();
        let further = meta.into_iter().flat_map(|meta| meta.keys()).chain(given);
        // With no database, a name of ours may be one that the site's Python gives.
        let is_pythons = |name: &str| {
            is_jinja
                && book.database.clusters.is_empty()
                && macros.is_some_and(|macros| macros.python_words.contains(name))
        };
        let names = Vec::from_iter(
            VARIABLES.iter().copied().filter(|name| !is_pythons(name)).chain(further.map(String::as_str)),
        );
        let shows_data = Cell::new(false);
        let value = |name: &str| {
            shows_data.set(shows_data.get() || !["book", "page"].contains(&name));
            let own = meta.and_then(|meta| meta.get(name)).filter(|_| !VARIABLES.contains(&name));
            let given = own.map(|entry| &entry.value).or_else(|| conventions.templates.values.get(name));
            given.map_or_else(|| context.variable(name, &self.front_matter), |node| Ok(template::as_markup(node)))
        };
        let environment = Environment {
            directives: crate::directive::signatures(),
            components: book.components.as_ref(),
            names: &names,
            value: &value,
        };
        let (reads, diagnostics) = (&mut self.reads, &mut self.diagnostics);
        let mut title = None;
        let expanded = match (text, macros.filter(|_| is_jinja)) {
            (Text::Part(part), _) => template::expand(part, &environment, diagnostics),
            (_, Some(macros)) => {
                let attributes = context.macro_page(&self.front_matter, body.text());
                let mut run = |body| {
                    let page = MacroPage { body, meta: self.front_matter.tree.clone(), attributes: attributes.clone() };
                    macros.expand(&page, conventions.includes_in(&book.files, reads, diagnostics), &environment)
                };
                let written = meta.and_then(|meta| meta.get("title")).map(|entry| &entry.value);
                let written = written
                    .and_then(|node| Some(node.span.narrow_to(node.as_str().filter(|text| macros.may_be_in(text))?)));
                title = written.map(|span| run(span).text.text().trim().to_owned());
                run(body)
            }
            _ => {
                let text = conventions.includes_in(&book.files, reads, diagnostics).splice(body, is_template);
                if is_template {
                    template::expand(text, &environment, diagnostics)
                } else {
                    Expanded { text, invocations: Vec::new() }
                }
            }
        };
        self.basis.shows_data |= shows_data.get();
        self.front_matter.title = title.or(self.front_matter.title.take());
        (context, expanded)
    }
}
