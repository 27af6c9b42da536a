//! Cross-checks. A name must exist wherever the collection that it refers to is known.

mod modules;
mod slips;

use base::diagnostic::{Diagnostic, Help, Severity};
use base::rules::Rule;
use base::rules::data::{BAD_VALUE, CONFLICT, MAY_BE_HIDDEN, SUSPECT, UNKNOWN_NAME, UNMATCHED};
use base::suggest;
use base::text::first_few;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use slurm::{Command, FaultKind, Mode, Request, Word};

use self::slips::LARGEST_NODE_GIB;
use super::cluster::ClusterData;
use super::groups::Group;
use super::origin::{Origin, index};
use crate::catalogue::{self, Catalogue};
use crate::schema::{Condition, Hardware, Limits, Named, Rates, entries, items};

const ENFORCED: &[&str] = &["all", "associations", "limits", "nojobs", "none", "nosteps", "qos", "safe", "wckeys"];
/// The flags of a QOS that bear on admission.
const QOS_FLAGS: &[&str] =
    &["DenyOnLimit", "OverPartQOS", "PartitionMaxNodes", "PartitionMinNodes", "PartitionTimeLimit"];

/// The names of one kind of thing, if they are known.
struct Names<'a> {
    noun: &'static str,
    known: Option<IndexSet<&'a str>>,
    /// Slurm's accounting keeps its names in lower case, and takes any.
    any_case: bool,
}

impl<'a> Names<'a> {
    fn of<T>(noun: &'static str, collection: &'a Option<Named<T>>, any_case: bool) -> Self {
        Self { noun, known: collection.as_ref().map(|named| named.keys().map(String::as_str).collect()), any_case }
    }
}

struct Checker<'a> {
    cluster: &'a ClusterData,
    partitions: Names<'a>,
    qos: Names<'a>,
    accounts: Names<'a>,
    gpu_types: Names<'a>,
    found: std::cell::RefCell<Vec<Diagnostic>>,
}

pub(super) fn cluster(cluster: &ClusterData, diagnostics: &mut Vec<Diagnostic>) {
    let facts = &cluster.facts;
    let types: IndexSet<&str> = cluster.groups.iter().flat_map(Group::gpu_types).collect();
    let checker = Checker {
        cluster,
        partitions: Names::of("partition", &facts.partitions, false),
        qos: Names::of("QOS", &facts.qos, true),
        accounts: Names::of("account", &facts.accounts, true),
        gpu_types: Names { noun: "GPU type", known: Some(types).filter(|types| !types.is_empty()), any_case: false },
        found: Default::default(),
    };
    checker.settings();
    checker.nodes();
    checker.gpus();
    checker.partitions();
    checker.visibility();
    checker.accounting();
    checker.filesystems();
    checker.site();
    checker.modules();
    diagnostics.extend(checker.found.into_inner());
}

/// The entries that are more than a name. The others have nothing to check, and to find each in a list is slow.
fn with_facts<T: Default + PartialEq>(collection: &Option<Named<T>>) -> impl Iterator<Item = (&String, &T)> {
    let bare = T::default();
    entries(collection).filter(move |(_, entry)| **entry != bare)
}

/// No name may mean two clusters.
pub(super) fn aliases(clusters: &IndexMap<String, ClusterData>, diagnostics: &mut Vec<Diagnostic>) {
    let mut owners: FxHashMap<String, &str> =
        clusters.keys().map(|name| (name.to_lowercase(), name.as_str())).collect();
    for (name, cluster) in clusters {
        for alias in &cluster.aliases {
            let owner = *owners.entry(alias.to_lowercase()).or_insert(name);
            if let Some(span) = cluster.span_at(&["aliases", alias]).filter(|_| owner != name) {
                diagnostics.push(Diagnostic::new(
                    &CONFLICT,
                    span,
                    format!("`{alias}` already means the cluster `{owner}`"),
                ));
            }
        }
    }
}

impl Checker<'_> {
    fn at(&self, path: &[&str]) -> Origin {
        self.cluster.origin.at(path)
    }

    fn report(&self, rule: &'static Rule, within: &Origin, path: &[&str], message: String, help: impl Help) {
        self.found
            .borrow_mut()
            .extend(within.nearest(path).map(|span| Diagnostic::new(rule, span, message).help(help)));
    }

    /// Checks the names that one key holds.
    fn names<'n>(&self, names: &Names, within: &Origin, key: &str, used: impl IntoIterator<Item = &'n String>) {
        let Some(known) = &names.known else { return };
        let exists = |name: &str| {
            known.contains(name) || (names.any_case && known.iter().any(|own| own.eq_ignore_ascii_case(name)))
        };
        for name in used.into_iter().filter(|name| !exists(name)) {
            let written = within.at(&[key]);
            let Some(span) = written.at(&[name]).key().or_else(|| within.nearest(&[key])) else { continue };
            let mut fault = Diagnostic::new(&UNKNOWN_NAME, span, format!("there is no {} `{name}`", names.noun));
            fault.help = suggest::hint(name, known.iter().copied());
            // Nobody edits an imported file, and Slurm lets its lists name what does not exist. A partition whose own
            // QOS is missing has lost its limits, though, which is worth hearing.
            if written.is_imported() {
                if key != "qos" || within.at(&["nodes"]).span().is_none() {
                    continue;
                }
                fault.severity = Severity::Warning;
                fault.help =
                    Some("its limits are unknown; import the partitions and the QOS again, together".to_owned());
            }
            self.found.borrow_mut().push(fault);
        }
    }

    /// Checks the long options that a site rule names.
    fn options(&self, within: &Origin, key: &str, used: &Option<Vec<String>>) {
        for name in items(used) {
            let option = [Word::from(format!("--{}", name.trim_start_matches('-')).as_str())];
            let refusal = |command| {
                let request = Request::from_words(command, &option, &self.cluster.slurm, Mode::default());
                request.findings.into_iter().find(|finding| finding.kind == FaultKind::UnknownOption)
            };
            if let [Some(finding), Some(_), Some(_)] = [Command::Sbatch, Command::Srun, Command::Salloc].map(refusal) {
                self.report(
                    &UNKNOWN_NAME,
                    within,
                    &[key, name],
                    format!("Slurm has no option `{}`", option[0].text),
                    finding.help,
                );
            }
        }
    }

    fn settings(&self) {
        if let Some(settings) = &self.cluster.facts.settings {
            self.words(ENFORCED, &self.at(&["settings"]), "enforce", &settings.enforce);
            self.shares(&self.at(&["settings"]));
        }
        if let Some(version) = self.cluster.facts.scheduler_version.as_ref().filter(|_| self.cluster.is_slurm())
            && let Err(error) = version.parse::<slurm::Version>()
        {
            self.report(&BAD_VALUE, &self.cluster.origin, &["scheduler_version"], error.to_string(), None);
        }
    }

    fn nodes(&self) {
        for (name, group) in with_facts(&self.cluster.facts.nodes) {
            let origin = self.at(&["nodes", name]);
            self.names(&self.partitions, &origin, "partitions", items(&group.partitions));
            self.hardware(&group.hardware, &origin);
            self.host_range(&origin);
        }
        for (position, facts) in items(&self.cluster.facts.node_facts).iter().enumerate() {
            self.hardware(&facts.hardware, &self.at(&["node_facts", &index(position)]));
        }
    }

    fn hardware(&self, hardware: &Hardware, origin: &Origin) {
        self.model(hardware.gpu_model.as_deref(), origin, "gpu_model");
        self.node_figures(hardware, origin);
    }

    fn model(&self, name: Option<&str>, origin: &Origin, key: &str) {
        let catalogue = Catalogue { own: self.cluster.facts.gpu_models.as_ref() };
        let Some(name) = name.filter(|name| catalogue.variants(name).is_empty()) else { return };
        let close = suggest::closest(name, catalogue.ids()).map_or_else(|| catalogue::suggest(name), |id| vec![id]);
        let help = match close.is_empty() {
            true => "describe it under `gpu_models`".to_owned(),
            false => format!("did you mean `{}`? Or describe it under `gpu_models`", close.join("`, `")),
        };
        self.report(&UNKNOWN_NAME, origin, &[key], format!("the catalogue has no GPU model `{name}`"), Some(help));
    }

    fn gpus(&self) {
        let facts = &self.cluster.facts;
        for (kind, gpu) in entries(&facts.gpus) {
            let origin = self.at(&["gpus", kind]);
            self.model(gpu.model.as_deref(), &origin, "model");
            self.sizes(&origin, &["memory"], LARGEST_NODE_GIB);
            let types = || self.gpu_types.known.iter().flatten().copied();
            if let Some(span) = origin.key().filter(|_| facts.nodes.is_some() && types().all(|own| own != kind)) {
                let untyped = || "untyped GPUs take `gpu_model`, in their group or under `node_facts`".to_owned();
                let fault = Diagnostic::new(&UNMATCHED, span, format!("no node has GPUs of type `{kind}`"));
                self.found.borrow_mut().push(fault.help(suggest::hint(kind, types()).unwrap_or_else(untyped)));
            }
            let profile = gpu.mig.as_deref().or(catalogue::split_mig(kind).map(|(_, profile)| profile));
            if let Some((profile, model)) = profile.zip(gpu.model.as_ref())
                && let Some(profiles) =
                    (Catalogue { own: facts.gpu_models.as_ref() }).find(model).and_then(|model| model.mig)
                && !profiles.contains_key(catalogue::mig_instance(profile))
            {
                let help = suggest::hint(profile, profiles.keys().map(String::as_str));
                self.report(&SUSPECT, &origin, &["model"], format!("`{model}` has no MIG profile `{profile}`"), help);
            }
        }
        for (id, _) in facts.gpu_models.iter().flatten() {
            self.sizes(&self.at(&["gpu_models", id]), &["memory"], LARGEST_NODE_GIB);
        }
    }

    fn limits(&self, limits: &Limits, origin: &Origin) {
        let Limits { per_job, min_per_job, per_node, per_user, per_account, group, .. } = limits;
        let keys = ["per_job", "min_per_job", "per_node", "per_user", "per_account", "group"];
        for (key, resources) in keys.into_iter().zip([per_job, min_per_job, per_node, per_user, per_account, group]) {
            let Some(resources) = resources else { continue };
            let origin = origin.at(&[key]);
            self.names(&self.gpu_types, &origin, "gpu_types", resources.gpu_types.iter().flat_map(IndexMap::keys));
            self.sizes(&origin, &["memory"], LARGEST_NODE_GIB);
        }
        self.limit_bounds(limits, origin);
    }

    fn visibility(&self) {
        let unsure = entries(&self.cluster.facts.partitions).filter(|(_, partition)| partition.is_perhaps_hidden());
        let names = Vec::from_iter(unsure.map(|(name, _)| name.clone()));
        let Some(first) = names.first() else { return };
        let message = format!("the imported JSON does not say whether Slurm hides {}", first_few(&names));
        let help = format!(
            "import the text of `scontrol --all show partition`, or give each `hidden: true` or `hidden: false` in {}.yaml",
            self.cluster.name
        );
        self.report(&MAY_BE_HIDDEN, &self.at(&["partitions", first]), &["may_be_hidden"], message, help);
    }

    fn partitions(&self) {
        let mut default = None;
        for (name, partition) in with_facts(&self.cluster.facts.partitions) {
            let origin = self.at(&["partitions", name]);
            self.names(&self.qos, &origin, "qos", &partition.qos);
            self.names(&self.qos, &origin, "allow_qos", items(&partition.allow_qos));
            self.names(&self.qos, &origin, "deny_qos", items(&partition.deny_qos));
            self.names(&self.accounts, &origin, "allow_accounts", items(&partition.allow_accounts));
            self.names(&self.accounts, &origin, "deny_accounts", items(&partition.deny_accounts));
            self.limits(&partition.limits, &origin);
            self.partition_bounds(partition, &origin);
            if let Some(rates) = &partition.rates {
                self.rates(rates, &origin.at(&["rates"]));
            }
            if partition.default == Some(true)
                && let Some(other) = default.replace(name)
            {
                self.report(
                    &CONFLICT,
                    &origin,
                    &["default"],
                    format!("`{other}` is the default partition already"),
                    None,
                );
            }
        }
    }

    fn rates(&self, rates: &Rates, origin: &Origin) {
        self.names(&self.gpu_types, origin, "gpu_types", rates.gpu_types.iter().flat_map(IndexMap::keys));
        if rates.core_hour.is_some() && rates.cpu_hour.is_some() {
            let message = "each core is charged both as a core and as CPUs".to_owned();
            self.report(&SUSPECT, origin, &["cpu_hour"], message, "keep one of `core_hour` and `cpu_hour`");
        }
    }

    fn filesystems(&self) {
        for (name, _) in with_facts(&self.cluster.facts.filesystems) {
            self.sizes(&self.at(&["filesystems", name]), &["quota", "capacity"], LARGEST_NODE_GIB);
        }
    }

    fn access(&self, qos: &Option<Vec<String>>, default_qos: &Option<String>, origin: &Origin) {
        self.names(&self.qos, origin, "qos", items(qos));
        self.names(&self.qos, origin, "default_qos", default_qos);
    }

    fn accounting(&self) {
        let facts = &self.cluster.facts;
        for (name, qos) in with_facts(&facts.qos) {
            let origin = self.at(&["qos", name]);
            self.words(QOS_FLAGS, &origin, "flags", &qos.flags);
            self.limits(&qos.limits, &origin);
        }
        for (name, account) in with_facts(&facts.accounts) {
            let origin = self.at(&["accounts", name]);
            self.names(&self.accounts, &origin, "parent", account.parent.iter().filter(|parent| *parent != "root"));
            self.access(&account.qos, &account.default_qos, &origin);
            self.limits(&account.limits, &origin);
            let parent = |name: &&String| facts.accounts.as_ref()?.get(*name)?.parent.as_ref();
            const DEEPEST: usize = 100;
            if std::iter::successors(account.parent.as_ref(), parent).take(DEEPEST).any(|above| above == name) {
                self.report(&CONFLICT, &origin, &["parent"], format!("the account `{name}` is above itself"), None);
            }
        }
        for (name, reader) in entries(&facts.readers) {
            let origin = self.at(&["readers", name]);
            self.names(&self.accounts, &origin, "default_account", &reader.default_account);
            self.access(&reader.qos, &reader.default_qos, &origin);
            for (position, association) in items(&reader.accounts).iter().enumerate() {
                let origin = origin.at(&["accounts", &index(position)]);
                if association.account.is_none() {
                    self.report(&BAD_VALUE, &origin, &[], "this entry needs an `account`".to_owned(), None);
                }
                self.names(&self.accounts, &origin, "account", &association.account);
                self.names(&self.partitions, &origin, "partition", &association.partition);
                self.access(&association.qos, &association.default_qos, &origin);
                self.limits(&association.limits, &origin);
            }
        }
    }

    fn site(&self) {
        let Some(site) = &self.cluster.facts.site else { return };
        for (position, rule) in items(&site.rules).iter().enumerate() {
            let origin = self.at(&["site", "rules", &index(position)]);
            self.condition(&rule.when, &origin);
            self.sizes(&origin, &["max_memory_per_gpu"], LARGEST_NODE_GIB);
            self.options(&origin, "require", &rule.require);
            self.options(&origin, "forbid", &rule.forbid);
        }
        for (position, route) in items(&site.routing).iter().enumerate() {
            let origin = self.at(&["site", "routing", &index(position)]);
            self.condition(&route.when, &origin);
            self.names(&self.partitions, &origin, "partitions", items(&route.partitions));
            if items(&route.partitions).is_empty() {
                self.report(&BAD_VALUE, &origin, &[], "a route needs `partitions`".to_owned(), None);
            }
        }
    }

    fn condition(&self, when: &Option<Condition>, within: &Origin) {
        let (Some(when), origin) = (when, within.at(&["when"])) else { return };
        self.names(&self.partitions, &origin, "partitions", items(&when.partitions));
        self.names(&self.accounts, &origin, "accounts", items(&when.accounts));
        self.names(&self.qos, &origin, "qos", items(&when.qos));
        self.names(&self.gpu_types, &origin, "gpu_types", items(&when.gpu_types));
        self.time(&origin, "max_time");
        self.sizes(&origin, &["min_memory"], LARGEST_NODE_GIB);
    }
}
