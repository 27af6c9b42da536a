//! Why a tag cannot run, and what stands in its place.

use base::diagnostic::Diagnostic;
use base::rules::link::MISSING_INCLUDE;
use base::rules::template::{EVALUATION, MACRO, SYNTAX, TOO_LARGE};
use base::source::Span;
use base::suggest;
use base::text::FAILED_TEXT;
use minijinja::{Error, ErrorKind};

use super::builtins;
use super::names::Parts;
use super::run::Run;
use crate::tags::lexer::{Kind, Token};
use crate::tags::runtime::LIMIT;
use crate::tags::{meter::Meter, scanner::TagKind};

const NO_PYTHON: &str = "no Python is run: write its text out, give it a value under `extra` or in a file of `include_yaml`, or use a Jinja macro or a directive";

/// The words with which an expression may allow for a name that has no value.
const GUARDS: [&str; 6] = ["if", "or", "and", "is", "default", "d"];

/// Jinja's tree for an expression is as deep as its chain of operators, and is walked by recursion.
const MAX_OPERATORS: usize = 200;

const MAX_NESTING: isize = 32;

#[derive(Clone)]
pub(super) struct Failure {
    /// It is reported if the tag is reached.
    pub(super) problem: Option<Diagnostic>,
    /// What readers get.
    pub(super) shown: String,
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self { problem: Some(problem), shown: FAILED_TEXT.to_owned() }
    }
}

pub(super) fn no_value(expression: &Span) -> Diagnostic {
    let written = expression.text().trim();
    let message = format!("`{}` has no value", written.split_whitespace().collect::<Vec<_>>().join(" "));
    let help = "correct the name, give it a value, or add `| default(\"…\")`";
    Diagnostic::new(&MACRO, expression.narrow_to(written), message).help(help)
}

/// The last cause that has a place, which is in the innermost file.
pub(super) fn innermost(error: &Error) -> &Error {
    let causes = std::iter::successors(Some(error), |error| std::error::Error::source(*error)?.downcast_ref());
    causes.filter(|cause| cause.name().is_some()).last().unwrap_or(error)
}

/// The engine's error as ours. What the engine merely lacks may be something that Python has.
pub(super) fn of_engine(error: &Error, span: Span) -> Diagnostic {
    let message = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
    match error.kind() {
        ErrorKind::OutOfFuel => Meter::new(&LIMIT).fault(span),
        ErrorKind::SyntaxError | ErrorKind::BadEscape => {
            Diagnostic::new(&SYNTAX, span, format!("this is not Jinja: {message}"))
                .help("to show it as text, put it between `{% raw %}` and `{% endraw %}`")
        }
        ErrorKind::TemplateNotFound => Diagnostic::new(&MISSING_INCLUDE, span, message)
            .help("paths start at the macros plug-in's `include_dir`, or else at the folder of the pages"),
        ErrorKind::InvalidOperation => Diagnostic::new(&EVALUATION, span, message),
        _ => Diagnostic::new(&MACRO, span, format!("this macro cannot be expanded: {message}")).help(NO_PYTHON),
    }
}

impl Run {
    /// Notes that these tags are left out for a failure, so that whatever uses a name that they set fails alike.
    pub(super) fn note_failure<'p>(&mut self, failure: &Failure, dropped: impl Iterator<Item = &'p Parts<'p>>) {
        let Some(problem) = &failure.problem else { return };
        // These are faults whether or not the tag is reached.
        if [&SYNTAX, &TOO_LARGE].contains(&problem.rule) {
            self.diagnostics.push(problem.clone());
        }
        let setters = dropped.filter(|parts| matches!(parts.word, "set" | "import" | "from"));
        self.spoilt_names
            .extend(setters.flat_map(|parts| &parts.bound).map(|name| ((*name).to_owned(), problem.clone())));
    }

    /// A fault that shows before the tag runs. Each that is found here spares an attempt at the whole page.
    pub(super) fn foresee(
        &self,
        kind: TagKind,
        tokens: &[Token<'_>],
        parts: &Parts<'_>,
        span_of: impl Fn(&Token<'_>) -> Span,
    ) -> Option<Foreseen> {
        let is_operator = |token: &&Token<'_>| match token.kind {
            Kind::Symbol => token.nesting() >= 0 && !matches!(token.text, "," | ":" | "=" | "{"),
            _ => matches!(token.text, "and" | "or" | "not" | "if" | "is" | "in"),
        };
        let mut chains = tokens.split(|token| token.is(","));
        if let Some(last) = chains.find_map(|chain| chain.iter().filter(is_operator).nth(MAX_OPERATORS)) {
            let message = format!("this follows more than {MAX_OPERATORS} operators in one expression");
            return Some(Foreseen::Fails(Diagnostic::new(&TOO_LARGE, span_of(last), message)));
        }
        let mut depth = 0;
        if let Some(last) = tokens.iter().find(|token| {
            depth += token.nesting();
            depth > MAX_NESTING
        }) {
            let message = format!("brackets are nested more than {MAX_NESTING} deep");
            return Some(Foreseen::Fails(Diagnostic::new(&TOO_LARGE, span_of(last), message)));
        }
        let is_guarded = kind != TagKind::Print || tokens.iter().any(|token| GUARDS.contains(&token.text));
        for &root in &parts.roots {
            let name = tokens[root].text;
            if let Some(problem) = self.spoilt_names.get(name) {
                return Some(Foreseen::Fails(problem.clone()));
            }
            if self.names.bound.contains(name)
                || self.scope.has(name)
                || self.directives.iter().any(|own| own.name == name)
            {
                continue;
            }
            let problem = |message| Diagnostic::new(&MACRO, span_of(&tokens[root]), message);
            if self.scope.is_pythons(name) {
                return Some(Foreseen::Fails(problem(format!("`{name}` needs the site's Python")).help(NO_PYTHON)));
            }
            let is_whole = tokens.get(root + 1).is_none_or(|next| !matches!(next.text, "." | "[" | "("));
            let is_allowed_for = is_guarded || (is_whole && self.scope.macros.hides_undefined);
            if !is_allowed_for {
                let known = self.names.bound.iter().map(String::as_str).chain(self.scope.names());
                let known = known.chain(self.directives.iter().map(|own| own.name));
                let close =
                    (self.sites.failures.len() < suggest::PER_PAGE).then(|| suggest::closest(name, known)).flatten();
                let help = close.map_or(NO_PYTHON.to_owned(), |close| format!("did you mean `{close}`?"));
                let problem = problem(format!("there is no variable or macro `{name}`")).help(help);
                return Some(if tokens.len() == 1 { Foreseen::IsText(problem) } else { Foreseen::Fails(problem) });
            }
        }
        let mut filters = tokens.windows(2).filter(|pair| pair[0].is("|") && pair[1].kind == Kind::Name);
        let unknown = &filters.find(|pair| !builtins::has_filter(pair[1].text))?[1];
        let message = match self.scope.is_pythons(unknown.text) {
            true => format!("the filter `{}` needs the site's Python", unknown.text),
            false => format!("there is no filter `{}`", unknown.text),
        };
        Some(Foreseen::Fails(Diagnostic::new(&MACRO, span_of(unknown), message).help(NO_PYTHON)))
    }
}

pub(super) enum Foreseen {
    Fails(Diagnostic),
    /// It may be another language's tag, which MkDocs publishes as it is typed.
    IsText(Diagnostic),
}
