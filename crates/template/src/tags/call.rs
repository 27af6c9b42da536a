//! A directive's tag: checks its form and its argument names, and has the runtime record the call.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, line_around};
use base::rules::template::{BAD_ARGUMENT, NOT_ALONE, UNKNOWN_ARGUMENT};
use base::source::Span;
use markdown::{DIRECTIVE_MARKER, line_prefix};

use super::expression::Rewriter;
use super::lexer::{self, Kind, Token};
use super::regions::Place;
use crate::{Expanded, Signature};

/// A directive as it is written.
pub(super) struct CallSite {
    pub(super) tag: usize,
    pub(super) directive: Signature,
    pub(super) range: Range<usize>,
    /// Each argument's name, and the range of its expression.
    pub(super) arguments: Vec<(String, Range<usize>)>,
}

/// `name=value`
pub(crate) type WrittenArgument<'t, 'a> = (&'t Token<'a>, &'t [Token<'a>]);

/// `tokens` is `name ( … )`.
pub(super) fn rewrite_call(rewriter: &mut Rewriter<'_>, directive: Signature, tokens: &[Token<'_>]) {
    let (text, range) = (std::sync::Arc::clone(&rewriter.program.text), lexer::range_of(tokens));
    if rewriter.program.tags[rewriter.tag].place == Place::Template {
        rewriter.problems.push(in_code(directive, text.span(range.clone())));
    }
    // A `cluster` that the page has set, as in a loop over clusters, is the directive's too.
    let start = format!("{{{{ __call(__at={}, __cluster=cluster", rewriter.program.calls.len());
    rewriter.program.write(&start, &range);
    let written = arguments(directive, tokens, &text, &mut rewriter.problems);
    for (key, value) in &written {
        rewriter.program.write(",", &range);
        rewriter.program.copy(key.range.clone());
        rewriter.program.write("=", &range);
        rewriter.rewrite(value);
    }
    rewriter.program.write(") }}", &range);
    let arguments = written.iter().map(|(key, value)| (key.text.to_owned(), lexer::range_of(value))).collect();
    rewriter.program.calls.push(CallSite { tag: rewriter.tag, directive, range, arguments });
}

/// The arguments in `name ( … )`. Those that the directive cannot take are reported.
pub(crate) fn arguments<'t, 'a>(
    directive: Signature,
    tokens: &'t [Token<'a>],
    text: &Mapped,
    problems: &mut Vec<Diagnostic>,
) -> Vec<WrittenArgument<'t, 'a>> {
    let (name, mut arguments) = (directive.name, Vec::new());
    let parameters = || directive.parameters.iter().copied();
    for argument in lexer::split(&tokens[2..tokens.len() - 1], ",") {
        match argument {
            [] => {}
            [key, equals, value @ ..] if key.kind == Kind::Name && equals.is("=") && !value.is_empty() => {
                if !parameters().any(|known| key.is(known)) {
                    let message = format!("`{name}()` has no argument `{}`", key.text);
                    let problem = Diagnostic::new(&UNKNOWN_ARGUMENT, text.span(key.range.clone()), message);
                    problems.push(problem.hint(key.text, parameters()));
                }
                arguments.push((key, value));
            }
            _ => {
                let span = text.span(lexer::range_of(argument));
                let help = format!("`{name}()` takes `{}`", parameters().collect::<Vec<_>>().join("`, `"));
                problems.push(Diagnostic::new(&BAD_ARGUMENT, span, "an argument is written `name=value`").help(help));
            }
        }
    }
    arguments
}

pub(crate) fn in_code(directive: Signature, call: Span) -> Diagnostic {
    Diagnostic::new(&NOT_ALONE, call, format!("`{}()` gives a block, which cannot stand inside code", directive.name))
}

pub(crate) fn not_whole_tag(name: &Token<'_>, text: &Mapped) -> Diagnostic {
    let message = format!("`{0}()` gives a block, so it must be all of its tag: `{{{{ {0}(…) }}}}`", name.text);
    Diagnostic::new(&NOT_ALONE, text.span(name.range.clone()), message)
}

/// Reports and drops each call that lacks a line to itself, which only the finished text can show.
pub(crate) fn keep_those_alone(
    Expanded { text, mut invocations }: Expanded,
    diagnostics: &mut Vec<Diagnostic>,
) -> Expanded {
    invocations.retain(|invocation| {
        let marker = invocation.offset..invocation.offset + DIRECTIVE_MARKER.len();
        require_own_line(text.text(), marker, invocation).map_err(|problem| diagnostics.push(problem)).is_ok()
    });
    Expanded { text, invocations }
}

fn require_own_line(text: &str, range: Range<usize>, invocation: &super::Invocation) -> Result<(), Diagnostic> {
    let line = line_around(text, range.start);
    if line.start + line_prefix(&text[line.clone()]).len() == range.start && text[range.end..line.end].trim().is_empty()
    {
        return Ok(());
    }
    let message = format!("`{}()` gives a block, so it must stand alone on its line", invocation.directive.name);
    Err(Diagnostic::new(&NOT_ALONE, invocation.call.span.clone(), message))
}
