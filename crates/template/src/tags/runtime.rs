//! Runs a program in Tera, and answers the calls that compiling put into it.

use std::sync::{Arc, Mutex, MutexGuard};

use base::diagnostic::Diagnostic;
use base::rules::template::{EVALUATION, SYNTAX, UNKNOWN_VARIABLE};
use base::text::FAILED_TEXT;
use base::{suggest, yaml};
use rustc_hash::{FxHashMap, FxHashSet};
use tera::{Context, Error, ErrorKind, Kwargs, State, Tera, TeraResult, Value};

use super::lookup::{Path, Usage, failed, is_failed};
use super::meter::{self, Meter, SIZE_OF_STEP, StepLimit};
use super::print::{self, Unprintable};
use super::program::Program;
use super::scanner::TagKind;
use super::stitch::{self, Piece};
use super::{Environment, Expanded, Invocation, clauses, filters};
use crate::{Argument, Call};

/// The work that one page may do.
pub(crate) static LIMIT: StepLimit = StepLimit {
    steps: 2_000_000,
    subject: "this page's tags",
    counted: "a turn of a loop, a name looked up and a value printed",
};

struct Run {
    program: Program,
    globals: FxHashMap<String, Result<Value, String>>,
    names: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    /// Tags with a fault that is already reported; anything more there would only follow from it.
    spoilt: FxHashSet<usize>,
    /// The last path that led to an unknown fact.
    last_unknown: Option<usize>,
    meter: Meter,
}

/// The error is the tag that stopped Tera, if the page can be tried again without it.
pub(super) fn run(
    program: Program,
    environment: &Environment<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Expanded, Option<usize>> {
    let source = program.source.text().to_owned();
    let roots: FxHashSet<&str> = program.paths.iter().map(|path| &program.text.text()[path.root.clone()]).collect();
    let used = environment.names.iter().filter(|name| roots.contains(*name));
    let globals = used.map(|name| ((*name).to_owned(), (environment.value)(name))).collect();
    let (names, spoilt) = (environment.names.iter().map(|name| (*name).to_owned()).collect(), FxHashSet::default());
    let shared = Arc::new(Mutex::new(Run {
        program,
        globals,
        names,
        diagnostics: Vec::new(),
        spoilt,
        last_unknown: None,
        meter: Meter::new(&LIMIT),
    }));

    // With escaping on, Tera marks captured text and components' output as safe, which tells them from plain values.
    let output = engine(&shared).render_str(&source, &Context::new(), true);
    let mut run = lock(&shared);
    let result = match output {
        Ok(output) => stitch::stitch(&output, &run.program, diagnostics).ok_or(None),
        Err(error) => Err(run.explain(&error)),
    };
    diagnostics.append(&mut run.diagnostics);
    result
}

fn lock(run: &Mutex<Run>) -> MutexGuard<'_, Run> {
    run.lock().expect("only one thread uses a run")
}

fn engine(shared: &Arc<Mutex<Run>>) -> Tera {
    type Function = fn(&mut Run, &Kwargs) -> TeraResult<Value>;
    type Filter = fn(&mut Run, &Value, &Kwargs) -> TeraResult<Value>;
    let mut tera = Tera::new();
    filters::register(&mut tera);
    clauses::register(&mut tera);
    for (name, function) in
        [("__path", Run::path as Function), ("__call", Run::call), ("__failed", |_, _| Ok(failed()))]
    {
        let run = Arc::clone(shared);
        tera.register_function(name, move |arguments: Kwargs, _: &State<'_>| function(&mut lock(&run), &arguments));
    }
    for (name, filter) in [
        ("__print", Run::print as Filter),
        ("__counted", Run::counted),
        ("__weighed", Run::weighed),
        ("__flattened", Run::flattened),
    ] {
        let run = Arc::clone(shared);
        tera.register_filter(name, move |value: &Value, arguments: Kwargs, _: &State<'_>| {
            filter(&mut lock(&run), value, &arguments)
        });
    }
    tera
}

impl Run {
    fn counted(&mut self, value: &Value, _: &Kwargs) -> TeraResult<Value> {
        self.meter.charge_for_loop(value)?;
        Ok(value.clone())
    }

    fn weighed(&mut self, value: &Value, _: &Kwargs) -> TeraResult<Value> {
        self.meter.charge_for_variable(value)?;
        Ok(Value::from(""))
    }

    /// Captured text is a row of tokens; to compare or filter it, it must be real text.
    fn flattened(&mut self, value: &Value, _: &Kwargs) -> TeraResult<Value> {
        let Some(tokens) = value.as_str().filter(|text| value.is_safe() && stitch::has_tokens(text)) else {
            return Ok(value.clone());
        };
        let text = stitch::stitch(tokens, &self.program, &mut self.diagnostics).map(|page| page.text.text().to_owned());
        self.meter.charge(text.as_ref().map_or(LIMIT.steps, |text| text.len() / SIZE_OF_STEP))?;
        Ok(Value::safe_string(&text.unwrap_or_default()))
    }

    fn path(&mut self, arguments: &Kwargs) -> TeraResult<Value> {
        let index: usize = arguments.must_get("at")?;
        let local = arguments.get::<Value>("root")?.filter(|root| !root.is_undefined());
        let path = &self.program.paths[index];
        let (tag, usage, in_condition) = (path.tag, path.usage, path.in_condition);
        let keys = (0..).map_while(|number| arguments.get::<Value>(&format!("key{number}")).ok()?);
        let found = self.root(index, local).and_then(|root| path.follow(&root, keys, &self.program.text));
        let value = found.unwrap_or_else(|problem| self.report(tag, problem));
        if self.program.paths[index].is_guard {
            self.meter.charge(1)?;
            return Ok((!value.is_none()).into());
        }
        if usage == Usage::List && !in_condition {
            self.meter.charge_for_loop(&value)?;
        } else {
            self.meter.charge(1 + meter::length(&value) / SIZE_OF_STEP)?;
        }
        if is_failed(&value) {
            self.spoilt.insert(tag);
            return Ok(value);
        }
        if value.is_none() {
            self.last_unknown = Some(index);
            let stand_in = self.program.paths[index].stand_in();
            return Ok(if usage == Usage::Text && stand_in.is_none() {
                self.unprintable(tag, Unprintable::Unknown)
            } else {
                stand_in
            });
        }
        match usage {
            Usage::Whole if !in_condition => Ok(value),
            Usage::Truth => Ok(yaml::truth_of(&value).map_or(value, Value::from)),
            Usage::Text if value.is_map() => {
                Ok(print::plain(&value).map_or_else(|why| self.unprintable(tag, why), Value::from))
            }
            _ => self.flattened(&value, arguments),
        }
    }

    fn root(&self, index: usize, local: Option<Value>) -> Result<Value, Diagnostic> {
        let path = &self.program.paths[index];
        let name = &self.program.text.text()[path.root.clone()];
        let unknown = |message| Diagnostic::new(&UNKNOWN_VARIABLE, self.program.text.span(path.root.clone()), message);
        match local.map(Ok).or_else(|| self.globals.get(name).cloned()) {
            Some(Ok(value)) => Ok(value),
            Some(Err(_)) if path.usage == Usage::Tested => Ok(Value::none()),
            Some(Err(reason)) => Err(unknown(format!("`{name}` has no value on this page")).help(reason)),
            None => {
                let mut known: Vec<&str> =
                    self.program.locals.iter().map(String::as_str).filter(|local| *local != name).collect();
                known.extend(self.names.iter().map(String::as_str));
                let help = match self.program.directive(name) {
                    Some(_) => Some(format!("did you mean `{name}()`?")),
                    None if self.is_bare_argument(path) && suggest::closest(name, known.iter().copied()).is_none() => {
                        Some(format!("text goes in quotes: `\"{name}\"`"))
                    }
                    None => suggest::hint(name, known.iter().copied()),
                };
                let problem = unknown(format!("there is no variable `{name}`"))
                    .help(help)
                    .suggest(name, suggest::closest(name, known.iter().copied()));
                if path.may_be_absent(0, name, &known) { Ok(Value::none()) } else { Err(problem) }
            }
        }
    }

    fn is_bare_argument(&self, path: &Path) -> bool {
        let mut arguments =
            self.program.calls.iter().filter(|call| call.tag == path.tag).flat_map(|call| &call.arguments);
        arguments.any(|(_, value)| *value == path.root)
    }

    fn print(&mut self, value: &Value, arguments: &Kwargs) -> TeraResult<Value> {
        let tag: usize = arguments.must_get("at")?;
        let place = self.program.tags[tag].place;
        let is_markup = value.is_safe() && value.is_string() || self.program.tags[tag].kind == TagKind::Statement;
        let text = match print::plain(value) {
            _ if is_failed(value) || self.spoilt.contains(&tag) => None,
            Ok(text) => match print::misfit(&text, place) {
                Some(why) => {
                    self.report(tag, Diagnostic::new(&EVALUATION, self.tag_span(tag), why));
                    None
                }
                None => Some(if is_markup { text } else { print::escape(&text, place) }),
            },
            Err(why) => {
                self.unprintable(tag, why);
                None
            }
        };
        let text = text.unwrap_or_else(|| FAILED_TEXT.to_owned());
        self.meter.charge(1 + text.len() / SIZE_OF_STEP)?;
        Ok(self.add(Piece::Value { text, tag }))
    }

    fn call(&mut self, values: &Kwargs) -> TeraResult<Value> {
        self.meter.charge(SIZE_OF_STEP)?;
        let site = &self.program.calls[values.must_get::<usize>("__at")?];
        let text = &self.program.text;
        let argument = |name: &str, key: &str, range: &std::ops::Range<usize>| {
            let value = values.get::<Value>(key).ok()??;
            Some(Argument { name: name.to_owned(), value, span: text.span(range.clone()) })
        };
        let mut arguments: Vec<Argument> =
            site.arguments.iter().filter_map(|(name, range)| argument(name, name, range)).collect();
        if !arguments.iter().any(|argument| argument.name == "cluster") {
            arguments.extend(argument("cluster", "__cluster", &site.range).filter(|cluster| cluster.value.is_map()));
        }
        if self.spoilt.contains(&site.tag) {
            return Ok(Value::safe_string(""));
        }
        let call = Call { span: text.span(site.range.clone()), arguments };
        Ok(self.add(Piece::Directive(Box::new(Invocation { offset: 0, directive: site.directive, call }))))
    }

    fn add(&mut self, piece: Piece) -> Value {
        self.program.pieces.push(piece);
        Value::safe_string(&stitch::token(self.program.pieces.len() - 1))
    }

    /// Records a tag's first fault, and gives the value to go on with.
    fn report(&mut self, tag: usize, problem: Diagnostic) -> Value {
        if self.spoilt.insert(tag) {
            self.diagnostics.push(problem);
        }
        failed()
    }

    fn tag_span(&self, tag: usize) -> base::source::Span {
        self.program.text.span(self.program.tags[tag].range.clone())
    }

    fn unknown_in(&self, tag: usize) -> Option<std::ops::Range<usize>> {
        self.last_unknown
            .map(|index| &self.program.paths[index])
            .filter(|path| path.tag == tag)
            .map(|path| path.range.clone())
    }

    fn unprintable(&mut self, tag: usize, why: Unprintable) -> Value {
        let problem = why.diagnostic(self.tag_span(tag), self.unknown_in(tag).map(|path| self.program.text.span(path)));
        self.report(tag, problem)
    }

    /// Reports what stopped Tera, and gives the tag to leave out next time.
    fn explain(&mut self, error: &Error) -> Option<usize> {
        let (ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report)) = error.kind() else {
            self.diagnostics.push(Diagnostic::new(&EVALUATION, self.tag_span(0), error.to_string()));
            return None;
        };
        let tag = self.program.tag_at(report.span().range.start)?;
        let span = self.program.source.span(report.span().range.clone());
        if self.meter.has_run_out() {
            self.diagnostics.push(self.meter.fault(self.tag_span(tag)));
            return None;
        }
        if let ErrorKind::SyntaxError(_) = error.kind() {
            let problem =
                self.as_written(tag).unwrap_or_else(|| Diagnostic::new(&SYNTAX, span, sentence(report.message())));
            let is_curly = self.tag_span(tag).text().contains(['“', '”', '‘', '’']);
            self.report(tag, problem.help(is_curly.then(|| "use straight quotes".to_owned())));
        } else if self.unknown_in(tag).is_some()
            && ["`none`", "leaves out"].iter().any(|hint| report.message().contains(hint))
        {
            self.unprintable(tag, Unprintable::Unknown);
        } else {
            let help = report
                .message()
                .contains("`map")
                .then(|| "a duration has `.seconds`, and a size has `.bytes`".to_owned());
            self.report(tag, Diagnostic::new(&EVALUATION, span, sentence(report.message())).help(help));
        }
        Some(tag)
    }

    /// Tera's syntax error for a value's tag as the author wrote it, which speaks of none of our brackets.
    fn as_written(&self, tag: usize) -> Option<Diagnostic> {
        let range = Some(&self.program.tags[tag]).filter(|tag| tag.kind == TagKind::Print)?.range.clone();
        let written = self.program.text.slice(range);
        let error = Tera::new().add_raw_template("", written.text()).err()?;
        let ErrorKind::SyntaxError(report) = error.kind() else { return None };
        Some(Diagnostic::new(&SYNTAX, written.span(report.span().range.clone()), sentence(report.message())))
    }
}

/// Tera's message in the style of ours.
pub fn sentence(message: &str) -> String {
    let mut letters = message.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
