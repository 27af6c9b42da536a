//! Runs a page's program until no tag stops it, and maps the output back to the author's files.

use std::sync::{Arc, Mutex, MutexGuard};

use base::diagnostic::Diagnostic;
use base::files::{self, Files, MAX_TEXT_BYTES, ReadError};
use base::mapped::Mapped;
use base::rules::template::TOO_LARGE;
use base::text::FAILED_TEXT;
use minijinja::value::{Kwargs, Rest};
use minijinja::{Error, ErrorKind, OutputSpan, OutputSpanKind, State, Value};
use rustc_hash::FxHashMap;

use super::faults::{self, Failure};
use super::finish::Piece;
use super::run::{Run, TagId};
use super::values::Scope;
use super::{MacroPage, Macros, builtins, mutable, program};
use crate::tags::{may_try_again, stitch};
use crate::{Environment, Includes};

/// The page's name in the engine, which is the path of no file.
const PAGE: &str = "\0";

/// The page's text, and the pieces that its tokens stand for.
pub(super) fn render(
    macros: &Arc<Macros>,
    text: Mapped,
    page: &MacroPage,
    includes: &mut Includes<'_>,
    own: &Environment<'_>,
) -> (Mapped, Vec<Piece>) {
    let scope = Arc::new(Scope::new(macros, page, own, includes));
    let mut failed = FxHashMap::default();
    loop {
        let shared = Arc::new(Mutex::new(Run::new(&scope, own.directives, failed)));
        let source = program::add(&mut lock(&shared), PAGE, text.clone());
        let engine = engine(&shared, includes.files.clone(), includes.rules.tag_folder.clone());
        let template = engine.template_from_named_str(PAGE, &source);
        let output = template.and_then(|page| page.render_with_spans(Value::from_dyn_object(Arc::clone(&scope))));
        let mut run = lock(&shared);
        let result =
            output.map(|(output, spans)| mapped(&output, &spans, &run)).map_err(|error| explain(&error, &mut run));
        includes.reads.append(&mut run.reads);
        includes.diagnostics.append(&mut run.diagnostics);
        failed = std::mem::take(&mut run.failed);
        let start = text.span(0..0);
        let fault = match result {
            Ok(Some(text)) => return (text, std::mem::take(&mut run.pieces)),
            Ok(None) => Some(stitch::too_much_text(start.clone())),
            Err((Some(tag), failure)) if !failed.contains_key(&tag) => {
                // It may never be reached again, as when the file does not parse.
                includes.diagnostics.extend(failure.problem.clone());
                failed.insert(tag, failure);
                if may_try_again(failed.len(), run.sites.tags.len()) {
                    continue;
                }
                Some(Diagnostic::new(
                    &TOO_LARGE,
                    start.clone(),
                    "too many of this page's tags fail for the rest to be run",
                ))
            }
            Err((_, failure)) => failure.problem,
        };
        includes.diagnostics.extend(fault);
        return (Mapped::generated(FAILED_TEXT, start), Vec::new());
    }
}

fn lock(run: &Mutex<Run>) -> MutexGuard<'_, Run> {
    run.lock().expect("only one thread uses a run")
}

fn engine(shared: &Arc<Mutex<Run>>, files: Files, folder: String) -> minijinja::Environment<'static> {
    let mut engine = builtins::ENGINE.clone();
    let [a, b, c, d, e] = [(); 5].map(|()| Arc::clone(shared));
    engine.add_function("__failed", move |index: usize| lock(&a).failure(index));
    engine.add_function("__print", move |state: &State<'_, '_>, tag: usize, value: Value| {
        mutable::weigh(state, &value).map(|()| lock(&b).print(tag, value))
    });
    engine
        .add_function("__path", move |index: usize, root: Value, keys: Rest<Value>| lock(&c).path(index, &root, &keys));
    engine.add_function("__call", move |state: &State<'_, '_>, index: usize, cluster: Value, arguments: Kwargs| {
        state.consume_fuel(DIRECTIVE_STEPS).map(|()| lock(&d).call(index, &cluster, &arguments))
    });
    engine.set_loader(move |name| {
        let Some(path) = files::join(&folder, name.trim_start_matches('/')) else { return Ok(None) };
        let mut run = lock(&e);
        run.reads.push(path.clone());
        match files.read_to_show(&path) {
            Ok(source) => Ok(Some(program::add(&mut run, name, Mapped::of(source.whole())))),
            Err(ReadError::Missing) => Ok(None),
            Err(error) => Err(Error::new(ErrorKind::InvalidOperation, format!("cannot include `{path}`: {error}"))),
        }
    });
    engine
}

/// What a directive's call costs, since it gives a whole table.
const DIRECTIVE_STEPS: u64 = 32;

/// `None` if it is too large.
fn mapped(output: &str, spans: &[OutputSpan], run: &Run) -> Option<Mapped> {
    if output.len() as u64 > MAX_TEXT_BYTES {
        return None;
    }
    let page = &run.programs[PAGE].source;
    let (mut text, mut written) = (Mapped::empty(page.span(0..0)), 0);
    for span in spans {
        let (program, source, range) = (&run.programs[span.name()], span.source_range(), span.output_range());
        let is_copy = program.source.text().get(source.clone()) == Some(&output[written..range.end]);
        if span.kind() == OutputSpanKind::Raw && is_copy {
            text.push_slice(&program.source, source);
        } else {
            let tag = program.tag_at(source.start).map(|(_, site)| run.sites.tags[site].span.clone());
            text.push_generated(&output[written..range.end], &tag.unwrap_or_else(|| page.span(0..0)));
        }
        written = range.end;
    }
    let end = page.span(page.text().len()..page.text().len());
    text.push_generated(&output[written..], &end);
    // Jinja drops the last line end.
    text.push_generated("\n", &end);
    Some(text)
}

/// What stopped the engine, and the tag without which the page can be tried again.
fn explain(error: &Error, run: &mut Run) -> (Option<TagId>, Failure) {
    let error = faults::innermost(error);
    let name = error.name().filter(|name| run.programs.contains_key(*name)).unwrap_or(PAGE);
    let program = &run.programs[name];
    let line_end = |line: usize| program.source.text().split_inclusive('\n').take(line).map(str::len).sum::<usize>();
    let offset =
        error.range().map_or_else(|| line_end(error.line().unwrap_or(1)).saturating_sub(1), |range| range.start);
    let Some((index, site)) = program.tag_at(offset) else {
        return (None, faults::of_engine(error, program.source.span(0..0)).into());
    };
    let span = error.range().map_or_else(|| run.sites.tags[site].span.clone(), |range| program.source.span(range));
    let problem = faults::of_engine(error, span);
    if error.kind() == ErrorKind::OutOfFuel {
        return (None, problem.into());
    }
    let problem = (!run.explains(site)).then_some(problem).or_else(|| run.diagnostics.last().cloned());
    (Some((name.to_owned(), index)), Failure { problem, shown: FAILED_TEXT.to_owned() })
}
