//! One whole job that a request may stand for, and what the filter does with it.

use std::sync::Arc;

use crate::{
    Component, FaultKind, Finding, JobOption, LuaRelease, Mode, OptionName as Opt, Question, Request, SubmitFilter,
    Version, Word,
    admission::{
        Judge,
        identity::{Identity, Pick, is_known_account},
        roll::Roll,
        shape::Shape,
    },
    behaviour::Behaviour,
    filter::{Circumstances, Description, End, Field, Read, Rewritten, Run, Runner, Sizing, User, rewrite},
    options::Value,
};

/// An option to give this value, or to leave out.
pub(crate) type Edit = (Opt, Option<String>);

/// Noon on a Wednesday.
const USUAL_CLOCK: i64 = 1_799_236_800;

/// What is supposed, beyond the request.
#[derive(Clone, Debug, Default)]
pub(super) struct Case {
    pub edits: Vec<Edit>,
    pub directory: Option<String>,
    pub clock: Option<i64>,
    pub chance: f64,
    pub variables: Vec<String>,
    pub lua: Option<LuaRelease>,
    pub default_account: Option<String>,
    pub default_qos: Option<String>,
    /// The questions that these answer, in the order in which they came up.
    pub answered: Vec<Question>,
}

/// What the filter did in one case.
#[derive(Clone)]
pub(super) struct Attempt {
    pub case: Case,
    pub run: Run,
    pub rewritten: Rewritten,
    /// Whether the job goes no further.
    pub is_refused: bool,
    /// What it looked at that could be otherwise, the latest first.
    pub questions: Vec<Question>,
}

/// One component, and all that its cases share.
pub(super) struct Setting<'a> {
    pub judge: Judge<'a>,
    pub filter: &'a Arc<SubmitFilter>,
    pub runner: &'a Runner,
    pub request: &'a Request,
    pub index: usize,
    pub component: &'a Component,
    pub version: Version,
    /// The first value for each option that the filter cannot be shown as it stands.
    fill_ins: Vec<Edit>,
}

pub(super) fn word((name, value): &(Opt, String)) -> String {
    if value.is_empty() { format!("--{name}") } else { format!("--{name}={value}") }
}

impl<'a> Setting<'a> {
    pub(super) fn new(
        judge: Judge<'a>,
        filter: &'a Arc<SubmitFilter>,
        runner: &'a Runner,
        request: &'a Request,
        index: usize,
    ) -> Self {
        let (component, version) = (&request.components[index], judge.cluster.version.unwrap_or(Version::NEWEST));
        let mut setting = Self { judge, filter, runner, request, index, component, version, fill_ins: Vec::new() };
        let fill_in = |option: &JobOption| match option.name {
            _ if setting.is_placeholder(option) => {
                Some((option.name, setting.values(option.name).0.into_iter().next()))
            }
            name => setting.is_implied(name).then_some((name, None)),
        };
        setting.fill_ins = component.options.iter().filter_map(fill_in).collect();
        setting
    }

    pub(super) fn is_placeholder(&self, option: &JobOption) -> bool {
        match (&option.parsed, option.value.as_deref()) {
            _ if option.name == Opt::Other => false,
            (Value::Unknown, _) => true,
            (Value::Resources(list), _) => list.iter().any(|item| item.count.is_none() || item.open_kind),
            (_, Some(name)) if option.name == Opt::Account => {
                self.request.page && !is_known_account(self.judge.cluster, name)
            }
            _ => false,
        }
    }

    /// A probe names its account and QOS, but the request that it leads to leaves the defaults out.
    pub(super) fn is_implied(&self, name: Opt) -> bool {
        let Some(given) = self.request.is_probe.then(|| self.component.text(name)).flatten() else { return false };
        let roll = self.roll();
        match name {
            Opt::Account => roll.default_account == Some(given),
            Opt::Qos => self.identity(&roll, &self.shape(self.component).0).default_qos() == Some(given),
            _ => false,
        }
    }

    pub(super) fn roll(&self) -> Roll<'a> {
        Roll::new(self.judge.cluster, self.judge.reader, false)
    }

    fn identity<'b>(&self, roll: &Roll<'b>, shape: &Shape<'b>) -> Identity<'b> {
        let account = shape.component.text(Opt::Account).map_or(Pick::Default, Pick::Named);
        Identity::new(roll, shape.component.text(Opt::Partition).unwrap_or_default(), account, shape).0
    }

    /// A component's size as the command works it out, and the faults for which the command would not send it.
    pub(super) fn shape<'b>(&self, component: &'b Component) -> (Shape<'b>, Vec<Finding>) {
        let (whole, mut faults) = (Request { command: self.request.command, ..Request::default() }, Vec::new());
        let shape = Shape::as_sent(&whole, component, self.judge.cluster.version, &mut faults);
        faults.retain(Finding::is_error);
        (shape, faults)
    }

    /// Takes options out of a component and puts others in, where the first of those stood. Gives them as they were read.
    pub(super) fn replace(&self, component: &mut Component, drops: &[Opt], adds: &[(Opt, String)]) -> Request {
        let span =
            drops.iter().find_map(|name| component.get(*name)).map(|option| option.span.clone()).unwrap_or_default();
        component.options.retain(|option| !drops.contains(&option.name));
        if adds.is_empty() {
            return Request::default();
        }
        let words: Vec<Word> = adds.iter().map(|add| Word { text: word(add), span: span.clone() }).collect();
        let mut read = Request::from_words(self.request.command, &words, self.judge.cluster, Mode::default());
        for mut option in read.components.drain(..).flat_map(|component| component.options) {
            option.value_span = None;
            component.options.push(option);
        }
        read
    }

    pub(super) fn edited<'b>(&self, edits: impl IntoIterator<Item = &'b Edit>) -> Component {
        let mut component = self.component.clone();
        for (name, value) in edits {
            self.replace(&mut component, &[*name], value.clone().map(|value| (*name, value)).as_slice());
        }
        component
    }

    /// Runs the filter.
    ///
    /// # Errors
    /// The faults for which the command would not send the job, if it has any and `insists` is not set.
    pub(super) fn attempt(&self, case: Case, insists: bool) -> Result<Attempt, Vec<Finding>> {
        let component = self.edited(self.fill_ins.iter().chain(&case.edits));
        let (shape, mut faults) = self.shape(&component);
        if !case.edits.is_empty() && component.has_conflict(self.version) {
            faults.push(Finding::rejected(FaultKind::Conflict, String::new()));
        }
        if !faults.is_empty() && !insists {
            return Err(faults);
        }
        let (user, size) = (self.user(&case, &shape), sizing(&shape));
        let directory = case.directory.as_ref().or(self.filter.directory.as_ref());
        let job = Description {
            command: self.request.command,
            version: self.version,
            offset: (self.request.components.len() > 1).then_some(self.index),
            script: self.request.script.clone(),
            directory: directory.cloned().unwrap_or_else(|| format!("/home/{}", user.name)),
            component,
            size,
            user,
        };
        let circumstances = Circumstances {
            clock: case.clock.unwrap_or(USUAL_CLOCK),
            chance: case.chance,
            variables: case.variables.clone(),
            lua: case.lua,
        };
        let (run, job) = self.runner.run(self.judge.cluster, job, &circumstances);
        let rewritten = job.map(|job| rewrite(&job, &run.writes)).unwrap_or_default();
        let is_refused = match run.end {
            End::Refused(_) => true,
            End::Failed(..) if self.version.has(Behaviour::FilterErrorsRefuse) => true,
            _ => rewritten.unreadable.is_some(),
        };
        let questions = self.questions(&run, &case);
        Ok(Attempt { case, run, rewritten, is_refused, questions })
    }

    fn user(&self, case: &Case, shape: &Shape) -> User {
        let (reader, roll) = (self.judge.reader, self.roll());
        let identity = self.identity(&roll, shape);
        let is_member = identity.account.is_some() || shape.component.get(Opt::Account).is_none();
        let first_account = || self.values(Opt::Account).0.into_iter().next();
        User {
            name: if reader.name.is_empty() { "reader".into() } else { reader.name.clone() },
            groups: reader.groups.clone(),
            default_account: case
                .default_account
                .clone()
                .or(roll.default_account.map(Into::into))
                .or_else(first_account),
            default_qos: case
                .default_qos
                .clone()
                .or(identity.stated_default_qos().filter(|_| is_member).map(Into::into)),
            allowed_qos: identity.allowed_qos().map(|(names, _)| names.to_vec()),
        }
    }

    fn questions(&self, run: &Run, case: &Case) -> Vec<Question> {
        let mut questions = Vec::new();
        // What is an error in one release of Lua may be none in the next.
        if matches!(run.end, End::Failed(..)) && self.filter.lua.is_none() {
            questions.push(Question::Lua);
        }
        for read in run.reads.iter().rev() {
            match read {
                Read::Circumstance(question) => questions.push(question.clone()),
                Read::Field(field) => self.add_questions(*field, &mut questions),
            }
        }
        let mut new = Vec::new();
        for question in questions.into_iter().filter(|question| !case.answered.contains(question)) {
            if !new.contains(&question) {
                new.push(question);
            }
        }
        new
    }

    fn add_questions(&self, field: Field, questions: &mut Vec<Question>) {
        let is_anywhere = |name| self.component.text(name).is_none_or(|path: &str| !path.starts_with('/'));
        let is_unplaced = self.filter.directory.is_none() && is_anywhere(Opt::Chdir);
        let reader = self.judge.reader;
        questions.extend(match field {
            Field::Directory => is_unplaced.then_some(Question::Directory),
            Field::Stream(name) => {
                (is_unplaced && self.component.get(name).is_some() && is_anywhere(name)).then_some(Question::Directory)
            }
            Field::DefaultAccount => self.roll().default_account.is_none().then_some(Question::DefaultAccount),
            Field::DefaultQos => {
                (reader.associations.is_empty() && reader.default_qos.is_none()).then_some(Question::DefaultQos)
            }
            _ => None,
        });
        for (rank, &name) in field.options().iter().enumerate() {
            let is_open = match self.component.get(name) {
                Some(option) => {
                    self.is_placeholder(option) || self.request.is_probe && !self.respellings(name).is_empty()
                }
                None => self.request.fragment && rank == 0,
            };
            questions.extend(is_open.then_some(Question::Option(name)));
        }
    }

    /// The component that admission is to judge after an attempt, and what reading the filter's values showed.
    pub(super) fn received(&self, Attempt { case, rewritten, .. }: &Attempt) -> (Component, Vec<Request>) {
        let mut component = self.edited(&case.edits);
        if rewritten.cpus.is_some() {
            // The command counted the tasks and nodes before the filter changed what they were counted from.
            let Sizing { tasks, min_nodes, max_nodes, .. } = sizing(&self.shape(&component).0);
            let nodes = min_nodes.map(|min| (Opt::Nodes, format!("{min}-{}", max_nodes.unwrap_or(0))));
            let counted = tasks.map(|tasks| (Opt::Ntasks, tasks.to_string())).into_iter().chain(nodes);
            for add in counted.filter(|(name, _)| {
                self.component.value(*name).map_or(!self.request.fragment, |value| *value != Value::Unknown)
            }) {
                self.replace(&mut component, &[add.0], &[add]);
            }
            component.cpus = rewritten.cpus;
        }
        let changes = rewritten.changes.iter();
        let read = changes.map(|change| self.replace(&mut component, &change.drops, &change.adds)).collect();
        // A probe measures its own partition, though the filter may add others.
        let asked = self.component.text(Opt::Partition).filter(|_| self.request.is_probe);
        let is_kept = |asked: &&str| {
            component.text(Opt::Partition).is_some_and(|all| all != *asked && all.split(',').any(|name| name == *asked))
        };
        if let Some(asked) = asked.filter(is_kept) {
            self.replace(&mut component, &[Opt::Partition], &[(Opt::Partition, asked.into())]);
        }
        (component, read)
    }

    /// Whether the filter has left a job without GPUs too few tasks for its nodes or its CPUs, on a release that may start it.
    pub(super) fn is_oddly_sized(&self, received: &Component) -> bool {
        let is_odd = |cpus: u64| {
            let Shape { tasks, min_nodes, cpus_per_task, .. } = self.shape(received).0;
            tasks
                .is_some_and(|tasks| Some(tasks) < min_nodes || tasks.saturating_mul(cpus_per_task.unwrap_or(1)) < cpus)
        };
        !self.request.is_probe
            && !received.asks_for_gpus()
            && self.version.has(Behaviour::OddSizesMayStart)
            && received.cpus.is_some_and(is_odd)
    }

    /// Whether admission lets this component run, taken alone.
    pub(super) fn is_admitted(&self, component: Component) -> bool {
        let Request { command, fragment, page, is_probe, .. } = *self.request;
        let request = Request { command, components: vec![component], fragment, page, is_probe, ..Request::default() };
        !self.judge.judge(&request, |_| {}).0.iter().any(Finding::is_error)
    }
}

fn sizing(shape: &Shape) -> Sizing {
    let Shape {
        min_nodes, max_nodes, tasks_per_node, tasks_per_socket, cpus_per_task, sockets, cores, threads, ..
    } = *shape;
    // `--cpus-per-task` is sent among the resources of each task, and those make the command count the tasks.
    let is_counted = shape.version.has(Behaviour::SlashInGres) && cpus_per_task.is_some() && min_nodes == max_nodes;
    let tasks = shape
        .tasks
        .or(tasks_per_node.zip(min_nodes).filter(|_| is_counted).map(|(each, nodes)| each.saturating_mul(nodes)));
    let per_gpu = shape.cpus_per_gpu.filter(|_| shape.version.has(Behaviour::CpusFollowGpus)).unwrap_or(0);
    let follows_gpus = !shape.demands.is_empty() && shape.version.has(Behaviour::ImpliedTasksGetCpus);
    let of_tasks =
        tasks.zip(cpus_per_task).filter(|_| follows_gpus).map_or(0, |(tasks, each)| tasks.saturating_mul(each));
    let cpus = match (min_nodes, cpus_per_task) {
        (Some(0), None) => 0,
        _ => shape.cpus.max(of_tasks).max(shape.gpus().saturating_mul(per_gpu)),
    };
    Sizing {
        min_nodes,
        max_nodes,
        tasks,
        tasks_per_node,
        tasks_per_socket,
        cpus_per_task,
        cpus,
        sockets,
        cores,
        threads,
    }
}
