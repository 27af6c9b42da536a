//! Runs each directive and puts its block where its marker stood.

use std::cell::RefCell;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::template::{EMPTY_TABLE, NOT_ALONE};
use check::example::{Clue, Surroundings, clusters_of};
use markdown::{Document, Marks, Node};
use template::Invocation;

use crate::context::Context;
use crate::directive::{self, Block, Scope};
use crate::news::List;

/// Gives the lists of news. A directive that fails keeps its [`Node::Directive`], which renders as nothing.
pub fn directives(
    document: &mut Document<'_>,
    invocations: &[Invocation],
    page: &Context<'_>,
    reads: &mut Vec<String>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<List> {
    let mut lists = Vec::new();
    if invocations.is_empty() || page.lacks_data {
        return lists;
    }
    let (mut surroundings, read) = (Surroundings::new(page.named_cluster.as_ref()), RefCell::default());
    let mut waiting: Vec<Option<&Invocation>> = invocations.iter().map(Some).collect();
    for at in 0..document.items.len() {
        surroundings.advance(&document.items[at..]);
        let item = &mut document.items[at];
        let Node::Directive(index) = item.node else { continue };
        let Some(Invocation { directive, call, .. }) = waiting[index].take() else { continue };
        let (marks, clues) = surroundings.describe(&Marks::default());
        let (nearest, clue) = clusters_of(&clues, &page.book.database);
        if let (Some(Clue::Name(name, span)), []) = (clue, &nearest[..]) {
            diagnostics.extend(page.book.database.named(name, span).err());
            continue;
        }
        let scope = Scope {
            database: &page.book.database,
            cluster: page.cluster,
            config: &page.book.config,
            files: &page.book.files,
            page: &page.route.source,
            nearest: &nearest,
            marks: &marks,
            reads: &read,
        };
        let run = directive::find(directive.name).expect("a page can call no other").run;
        match run(call, &scope) {
            Ok(Block::Table(table)) if table.rows.is_empty() => {
                let problem = Diagnostic::new(
                    &EMPTY_TABLE,
                    call.span.clone(),
                    format!("`{}()` has no rows to show", directive.name),
                );
                diagnostics.push(problem.help("widen its filters, or add the facts to the database"));
            }
            Ok(Block::Table(table)) => item.node = Node::Table(Box::new(table)),
            Ok(Block::Code(block)) => item.node = Node::Code(block),
            Ok(Block::Form(form)) => item.node = Node::Form(Box::new(form)),
            Ok(Block::News(list)) => {
                item.node = Node::Html(Box::new(Mapped::generated(&list.mark, call.span.clone())));
                lists.push(*list);
            }
            Err(problem) => diagnostics.push(problem),
        }
    }
    reads.append(&mut read.borrow_mut());
    for Invocation { directive, call, .. } in waiting.into_iter().flatten() {
        let message = format!("`{}()` is not at the start of a block here", directive.name);
        diagnostics.push(
            Diagnostic::new(&NOT_ALONE, call.span.clone(), message).help("indent it as far as the text round it"),
        );
    }
    lists
}
