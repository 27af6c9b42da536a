//! The functions that `prelude.lua` calls, and the record of one run that they keep.

use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::Arc};

use omnilua::{FromLuaMulti, Function, IntoLua, IntoLuaMulti, Lua, LuaError, Result, Table, Value as LuaValue};

use super::constants;
use crate::{
    Command, Duration, FilterLine, OptionName as Opt, Question, SubmitFilter, Version,
    behaviour::Behaviour,
    filter::{
        Circumstances, Description, End, Read, Run,
        description::prefixed,
        fields::{Access, Field, INFINITE, MEM_PER_CPU, NO_VAL64, Value},
        run::Write,
    },
};

/// How far up the stack the filter's own code is looked for.
const DEEPEST_CALL: i64 = 20;
/// More of a message to the user would only bury the finding.
const LONGEST_MESSAGE: usize = 2000;

/// One run, while it is under way.
pub(super) struct Call {
    filter: Arc<SubmitFilter>,
    job: Description,
    circumstances: Circumstances,
    run: Run,
    is_loaded: bool,
    told_at: Option<FilterLine>,
    /// The error that it last named.
    named: Option<(String, i32, FilterLine)>,
    /// The first question that had no answer.
    unanswered: Option<Question>,
    /// The error that ended it.
    failure: Option<(String, FilterLine)>,
}

/// What outlasts a run.
pub(super) struct Host {
    call: RefCell<Option<Call>>,
    errors: HashMap<String, i32>,
}

/// What a host function is given.
struct Scope<'a> {
    lua: &'a Lua,
    call: &'a mut Call,
    errors: &'a HashMap<String, i32>,
}

/// The key under which `debug.getinfo` is kept.
const FRAME: &str = "frame";

fn raise<T>(message: std::fmt::Arguments) -> Result<T> {
    Err(LuaError::runtime(message).into())
}

fn text_of(value: &LuaValue) -> Option<String> {
    match value {
        LuaValue::String(text) => {
            let bytes = text.as_bytes().ok()?;
            Some(String::from_utf8(bytes).unwrap_or_else(|fault| String::from_utf8_lossy(fault.as_bytes()).into()))
        }
        LuaValue::Integer(number) => Some(number.to_string()),
        LuaValue::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn number_of(value: &LuaValue) -> Option<f64> {
    match value {
        LuaValue::Number(number) => Some(*number),
        _ => text_of(value)?.trim().parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

/// Slurm gives every number as a float.
pub(super) fn to_lua(lua: &Lua, value: Value) -> Result<LuaValue> {
    Ok(match value {
        Value::Nil | Value::Unknown => LuaValue::Nil,
        Value::False => LuaValue::Boolean(false),
        Value::Number(number) => LuaValue::Number(number as f64),
        Value::Text(text) => LuaValue::String(lua.create_string(text)?),
        Value::List(items) => {
            let table = lua.create_table()?;
            items.into_iter().enumerate().try_for_each(|(index, item)| table.set(index, item))?;
            LuaValue::Table(table)
        }
    })
}

impl Call {
    pub(super) fn new(filter: Arc<SubmitFilter>, job: Description, circumstances: Circumstances) -> Self {
        let run = Run::default();
        Self {
            filter,
            job,
            circumstances,
            run,
            is_loaded: false,
            told_at: None,
            named: None,
            unanswered: None,
            failure: None,
        }
    }

    fn note(&mut self, read: Read) {
        self.run.reads.retain(|earlier| *earlier != read);
        self.run.reads.push(read);
    }

    /// Stops the filter. If it catches the error, the run still counts for nothing.
    fn unanswered<T>(&mut self, question: Question) -> Result<T> {
        let message = match &question {
            Question::Module(name) => format!("it requires `{name}`, which is not a Lua file in the filter's folder"),
            other => format!("{} is not known", other.describe()),
        };
        self.unanswered.get_or_insert(question);
        raise(format_args!("{message}"))
    }

    fn written(&self, field: Field) -> Option<&Value> {
        self.run.writes.iter().find(|write| write.field == field).map(|write| &write.value)
    }

    /// Whether the filter has given the job another account than the one whose QOS are known.
    fn has_other_account(&self) -> bool {
        let field = Field::Text(Opt::Account);
        let is_known = |account: &Value| match self.job.get(field) {
            Value::Nil => *account == self.job.get(Field::DefaultAccount),
            given => *account == given,
        };
        self.written(field).is_some_and(|account| !is_known(account))
    }

    fn variable(&mut self, name: &str) -> Option<String> {
        if let Some(environment) = &self.filter.environment {
            return environment.get(name).cloned();
        }
        self.note(Read::Circumstance(Question::Variable(name.into())));
        self.circumstances.variables.iter().any(|set| set == name).then(|| "1".into())
    }
}

impl Scope<'_> {
    /// The line of the filter that is running.
    fn here(&self) -> Result<FilterLine> {
        let frame_at: Function = self.lua.named_registry_value(FRAME)?;
        // The first two levels are `debug.getinfo` and the host function.
        for level in 2..DEEPEST_CALL {
            let Some(frame) = frame_at.call::<_, Option<Table>>((level, "Sl"))? else { break };
            let source = text_of(&frame.get("source")?).unwrap_or_default();
            let is_source = |file: &crate::LuaFile| source.strip_prefix('@') == Some(&file.name);
            if let Some(file) = self.call.filter.files.iter().position(is_source) {
                return Ok(FilterLine { file, line: frame.get::<_, f64>("currentline")? as usize });
            }
        }
        Ok(FilterLine::default())
    }

    fn get(self, (_, name): (LuaValue, LuaValue)) -> Result<LuaValue> {
        let (call, name) = (self.call, text_of(&name).unwrap_or_default());
        let Some((field, _)) = Field::named(&name, call.job.version) else { return Ok(LuaValue::Nil) };
        let value = call.written(field.stored()).cloned().unwrap_or_else(|| {
            call.note(Read::Field(field));
            call.job.get(field)
        });
        let value = match (field, value) {
            (Field::DefaultQos | Field::AllowedQos, _) if call.has_other_account() => Value::Unknown,
            (Field::MemoryPerNode, Value::Number(mib)) if mib >= MEM_PER_CPU => Value::Nil,
            (Field::MemoryPerCpu, Value::Number(mib)) if mib < MEM_PER_CPU || mib == NO_VAL64 => Value::Nil,
            (Field::MemoryPerCpu, Value::Number(mib)) => Value::Number(mib - MEM_PER_CPU),
            (_, value) => value,
        };
        match value {
            Value::Unknown => call.unanswered(Question::Other(format!("job_desc.{name}"))),
            value => to_lua(self.lua, value),
        }
    }

    fn set(self, (_, name, value): (LuaValue, LuaValue, LuaValue)) -> Result<()> {
        let (name, version) = (text_of(&name).unwrap_or_default(), self.call.job.version);
        let (field, value) = match Field::named(&name, version) {
            None | Some((_, Access::ReadOnly)) => return Ok(()),
            Some((field, Access::Text)) => {
                let Some(text) = text_of(&value) else {
                    return raise(format_args!("`job_desc.{name}` takes a string"));
                };
                let text = Some(text).filter(|text| !text.is_empty());
                (
                    field,
                    text.map(|text| if field == Field::Gres { prefixed(&text, version) } else { text })
                        .as_deref()
                        .into(),
                )
            }
            Some((field, Access::Bits(bits))) => {
                let Some(number) = number_of(&value) else {
                    return raise(format_args!("`job_desc.{name}` takes a number"));
                };
                // As C narrows it. `slurm.NO_VAL64` is too large for a float to hold, and comes back as 0.
                let number = number as i128 as u64 & u64::MAX >> (64 - bits);
                (field, Value::Number(if field == Field::MemoryPerCpu { number | MEM_PER_CPU } else { number }))
            }
        };
        // Many filters write back what they have read, and finding the line is most of the work.
        if self.call.written(field.stored()).is_none() && value == self.call.job.get(field.stored()) {
            self.call.note(Read::Field(field));
            return Ok(());
        }
        let write = Write { field: field.stored(), value, at: self.here()? };
        self.call.run.writes.retain(|earlier| earlier.field != write.field);
        self.call.run.writes.push(write);
        Ok(())
    }

    /// The members of `slurm` that are worked out when they are used.
    fn slurm(self, (_, name): (LuaValue, LuaValue)) -> Result<LuaValue> {
        let (name, job) = (text_of(&name).unwrap_or_default(), &self.call.job);
        if let Some(&number) = self.errors.get(&name) {
            self.call.named = Some((name, number, self.here()?));
            return Ok(LuaValue::Number(number.into()));
        }
        let is_unknown = match name.as_str() {
            "reservations" if job.component.get(Opt::Reservation).is_some() => true,
            // The cluster is idle.
            "jobs" | "reservations" => return self.lua.create_table().map(LuaValue::Table),
            "get_qos_priority" => job.version.has(Behaviour::FilterSeesQos),
            "from_json" | "from_yaml" | "to_json" | "to_yaml" => job.version.has(Behaviour::FilterReadsJson),
            _ => false,
        };
        if is_unknown { self.call.unanswered(Question::Other(format!("slurm.{name}"))) } else { Ok(LuaValue::Nil) }
    }

    fn tell(self, message: LuaValue) -> Result<()> {
        self.call.told_at = Some(self.here()?);
        let all = self.call.run.message.get_or_insert_default();
        all.extend([if all.is_empty() { "" } else { "\n" }, &text_of(&message).unwrap_or_default()]);
        all.truncate(all.floor_char_boundary(LONGEST_MESSAGE));
        Ok(())
    }

    /// Slurm gives its sentinels as signed numbers here.
    fn minutes(self, text: LuaValue) -> Result<f64> {
        let time = Duration::parse_slurm(&text_of(&text).unwrap_or_default());
        Ok(time.map_or(-2, |time| time.minutes().unwrap_or(INFINITE) as i32).into())
    }

    fn ask(self, (kind, subject): (String, LuaValue)) -> Result<(LuaValue, Option<u32>)> {
        let (call, subject) = (self.call, text_of(&subject).unwrap_or_default());
        let mut status = None;
        let text = match kind.as_str() {
            "clock" => {
                call.note(Read::Circumstance(Question::Clock));
                return Ok((call.circumstances.clock.into_lua(self.lua)?, None));
            }
            "chance" => {
                call.note(Read::Circumstance(Question::Chance));
                return Ok((LuaValue::Number(call.circumstances.chance), None));
            }
            "file" => match call.filter.text(&subject) {
                Some(text) => text.map(String::from),
                None => return call.unanswered(Question::File(subject)),
            },
            "command" => {
                let Some(reply) = call.filter.reply(&subject, &call.job) else {
                    return call.unanswered(Question::Command(subject));
                };
                status = Some(reply.status);
                Some(reply.output)
            }
            "job variable" if call.job.command != Command::Sbatch => None,
            "job variable" if subject == "USER" || subject == "LOGNAME" => Some(call.job.user.name.clone()),
            _ => call.variable(&subject),
        };
        Ok((to_lua(self.lua, text.as_deref().into())?, status))
    }

    /// The number of one of the filter's files.
    fn source(self, (name, is_module): (String, bool)) -> Result<Option<usize>> {
        let index = if is_module { self.call.filter.module(&name) } else { self.call.filter.own_file(&name) };
        match index {
            None if is_module => self.call.unanswered(Question::Module(name)),
            index => Ok(index.map(|index| index + 1)),
        }
    }

    fn loaded(self, (status, lacking): (LuaValue, Option<String>)) -> Result<()> {
        if let Some(status) = number_of(&status).filter(|status| *status as i32 != 0) {
            return raise(format_args!("it returns {status} when it is loaded, so Slurm would not use it"));
        }
        if let Some(name) = lacking {
            return raise(format_args!("it defines no function `{name}`, so Slurm would not use it"));
        }
        // Slurm loads it long before the job comes.
        (self.call.is_loaded, self.call.run.message, self.call.told_at, self.call.named) = (true, None, None, None);
        Ok(())
    }

    fn failed(self, error: LuaValue) -> Result<()> {
        let message = text_of(&error).unwrap_or_else(|| "it raises an error".into());
        let (message, at) = match placed(&message, &self.call.filter) {
            Some((message, at)) => (message, at),
            None => (without_place(&message, "slurm").map_or(&*message, |(message, _)| message), self.here()?),
        };
        self.call.failure.get_or_insert((message.into(), at));
        Ok(())
    }
}

/// Lua gives an error's place only as the start of its text.
fn placed<'a>(message: &'a str, filter: &SubmitFilter) -> Option<(&'a str, FilterLine)> {
    filter.files.iter().enumerate().find_map(|(file, own)| {
        without_place(message, &own.name).map(|(message, line)| (message, FilterLine { file, line }))
    })
}

fn without_place<'a>(message: &'a str, file: &str) -> Option<(&'a str, usize)> {
    let (line, message) = message.strip_prefix(file)?.strip_prefix(':')?.split_once(": ")?;
    Some((message, line.parse().ok()?))
}

impl Host {
    pub(super) fn new(lua: &Lua, version: Version) -> Result<Self> {
        lua.set_named_registry_value(FRAME, lua.globals().get::<_, Table>("debug")?.get::<_, Function>("getinfo")?)?;
        Ok(Self { call: RefCell::default(), errors: constants::errors(version).into_iter().collect() })
    }

    fn function<A, R>(self: &Rc<Self>, lua: &Lua, work: impl Fn(Scope, A) -> Result<R> + 'static) -> Result<Function>
    where
        A: FromLuaMulti + 'static,
        R: IntoLuaMulti + 'static,
    {
        let host = self.clone();
        lua.create_function(move |lua, arguments| match host.call.try_borrow_mut().as_deref_mut() {
            Ok(Some(call)) => work(Scope { lua, call, errors: &host.errors }, arguments),
            _ => raise(format_args!("no job is being submitted")),
        })
    }

    pub(super) fn functions(self: &Rc<Self>, lua: &Lua) -> Result<Table> {
        let table = lua.create_table()?;
        table.set("get", self.function(lua, |scope, arguments| scope.get(arguments))?)?;
        table.set("set", self.function(lua, |scope, arguments| scope.set(arguments))?)?;
        table.set("slurm", self.function(lua, |scope, arguments| scope.slurm(arguments))?)?;
        table.set("tell", self.function(lua, |scope, arguments| scope.tell(arguments))?)?;
        table.set("minutes", self.function(lua, |scope, arguments| scope.minutes(arguments))?)?;
        table.set("ask", self.function(lua, |scope, arguments| scope.ask(arguments))?)?;
        table.set("source", self.function(lua, |scope, arguments| scope.source(arguments))?)?;
        table.set("loaded", self.function(lua, |scope, arguments| scope.loaded(arguments))?)?;
        table.set("failed", self.function(lua, |scope, arguments| scope.failed(arguments))?)?;
        Ok(table)
    }

    /// An `__index` for a table that lacks these keys because their values are not known.
    pub(super) fn lacking(self: &Rc<Self>, lua: &Lua, keys: Vec<&'static str>, question: Question) -> Result<Function> {
        self.function(lua, move |scope, (_, key): (LuaValue, LuaValue)| match text_of(&key) {
            Some(key) if keys.contains(&key.as_str()) => scope.call.unanswered(question.clone()),
            _ => Ok(LuaValue::Nil),
        })
    }

    pub(super) fn begin(&self, call: Call) {
        self.call.replace(Some(call));
    }

    /// Ends the run that returned this, or that passed a limit.
    pub(super) fn finish(&self, returned: LuaValue, limit: Option<String>) -> (Run, Option<Description>) {
        let Some(Call { job, mut run, is_loaded, told_at, named, unanswered, failure, .. }) = self.call.take() else {
            return Default::default();
        };
        let status = number_of(&returned).map_or(0, |status| status as i32);
        let named = named.filter(|(_, number, _)| *number == status);
        run.places = told_at.into_iter().chain(named.as_ref().map(|(.., at)| *at)).collect();
        run.places.dedup();
        run.end = match (limit, unanswered, failure) {
            (Some(limit), _, failure) => End::Broken(limit, failure.map(|(_, at)| at).unwrap_or_default()),
            (_, Some(Question::Module(_)), Some((message, at))) => End::Broken(message, at),
            (_, Some(question), _) => End::Unanswered(question),
            (.., Some((message, at))) if is_loaded => End::Failed(message, at),
            (.., Some((message, at))) => End::Broken(message, at),
            _ if status == 0 => End::Accepted,
            _ => End::Refused(named.map_or_else(|| format!("error {status}"), |(name, ..)| format!("`slurm.{name}`"))),
        };
        (run, Some(job))
    }
}
