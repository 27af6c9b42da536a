//! The ways in which a place can meet a reader's needs, or why it cannot.
//!
//! This only chooses which GPUs to ask for. Whether and how a partition runs the job is left to [`slurm::plan`].

use serde::Serialize;
use slurm::published::{Approval, Gpu, Offer, Place};
use slurm::{Cluster, Command, Finding, Job, Nearest, Plan, Reader, Terms, Wish};

use super::needs::Needs;
use super::snapshot::UNTYPED;
use crate::Facts;

/// One way to run the job.
pub(super) struct Way<'a> {
    pub facts: &'a Facts,
    pub place: &'a Place,
    /// Its name in the URL.
    pub id: String,
    /// The kinds of GPU that the job may get.
    offers: Vec<&'a Offer>,
    pub wish: Wish,
    pub plan: Plan,
    /// How much of the needs it meets, up to 1.
    pub share: f64,
}

#[derive(Serialize)]
pub(super) struct Refusal<'a> {
    partition: Option<&'a str>,
    /// The GPUs that were tried, where the partition may have been tried with others.
    gpus: Vec<&'a str>,
    reason: String,
    /// Whether the partition has the right hardware.
    pub is_close: bool,
}

type Solve = fn(&Cluster, Option<&Reader>, &Wish) -> Result<Nearest, Vec<Finding>>;

struct Search<'a, 'form> {
    facts: &'a Facts,
    needs: &'form Needs<'form>,
    reader: Option<Reader>,
    solve: Solve,
    ways: Vec<Way<'a>>,
    refusals: Vec<Refusal<'a>>,
}

/// The ways that meet the needs in full, and why the others do not.
pub(super) fn exact<'a>(
    facts: &'a Facts,
    needs: &Needs,
    places: impl IntoIterator<Item = &'a Place>,
) -> (Vec<Way<'a>>, Vec<Refusal<'a>>) {
    search(facts, needs, places, |cluster, reader, wish| {
        slurm::plan(cluster, reader, wish).map(|plan| Nearest { wish: wish.clone(), plan, share: 1.0 })
    })
}

/// The ways that meet as much of each amount as they can.
pub(super) fn nearest<'a>(
    facts: &'a Facts,
    needs: &Needs,
    places: impl IntoIterator<Item = &'a Place>,
) -> Vec<Way<'a>> {
    search(facts, needs, places, |cluster, reader, wish| slurm::nearest(cluster, reader, wish).ok_or_else(Vec::new)).0
}

fn search<'a>(
    facts: &'a Facts,
    needs: &Needs,
    places: impl IntoIterator<Item = &'a Place>,
    solve: Solve,
) -> (Vec<Way<'a>>, Vec<Refusal<'a>>) {
    let mut search =
        Search { facts, needs, reader: needs.reader(facts), solve, ways: Vec::new(), refusals: Vec::new() };
    places.into_iter().for_each(|place| search.try_place(place));
    (search.ways, search.refusals)
}

impl<'a> Way<'a> {
    pub(super) fn gpus(&self) -> impl Iterator<Item = &'a Gpu> {
        self.offers.iter().map(|offer| &self.facts.gpus[offer.gpu])
    }

    /// The GRES types of its GPUs, as a snapshot names them.
    pub(super) fn types(&self) -> Vec<&'a str> {
        let mut types = Vec::from_iter(self.gpus().map(|gpu| gpu.kind.as_deref().unwrap_or(UNTYPED)));
        types.sort_unstable();
        types.dedup();
        types
    }

    /// The account and QOS options that it cannot do without.
    pub(super) fn access(&self) -> Vec<String> {
        let is_chosen_for_them = |option: &&String| {
            option.starts_with("--qos=") || option.starts_with("--account=") && self.wish.account.is_none()
        };
        self.plan.options.iter().filter(is_chosen_for_them).cloned().collect()
    }

    /// The QOS that it must name.
    fn qos(&self) -> Option<&str> {
        self.plan.options.iter().find_map(|option| option.strip_prefix("--qos="))
    }

    pub(super) fn approval(&self) -> Option<&'a Approval> {
        let of_qos = self.facts.qos_approvals.iter().find(|(name, _)| Some(name.as_str()) == self.qos());
        self.place.approval.as_ref().or(of_qos.map(|(_, approval)| approval))
    }

    pub(super) fn terms(&self) -> Terms {
        self.facts.cluster.terms(self.place.partition.as_deref(), self.qos())
    }

    /// Whether it needs approval, or an account that the reader has not said is theirs.
    pub(super) fn is_restricted(&self) -> bool {
        let partition = self.place.partition.as_ref().and_then(|name| self.facts.cluster.partition(name));
        let is_for_some = partition.is_some_and(|partition| partition.allow_accounts.is_some());
        self.terms().is_restricted() || is_for_some && self.access().iter().any(|own| own.starts_with("--account="))
    }

    /// Open to all comes first, and then never preempted.
    pub(super) fn tier(&self) -> u8 {
        2 * u8::from(self.is_restricted()) + u8::from(self.terms().is_preemptible)
    }
}

/// The place's GPUs that would do. There are none for a job that needs none, or where the GPUs are unknown.
pub(super) fn wanted_in<'a, 'form>(
    facts: &Facts,
    needs: &Needs<'form>,
    place: &'a Place,
) -> Result<Vec<&'a Offer>, String> {
    let groups = || place.groups.iter().map(|group| &facts.cluster.nodes[*group]);
    let is_known = groups().next().is_some() && groups().all(|group| group.gres.is_some());
    if needs.gpus == 0 {
        let is_for_gpus = is_known && groups().all(|group| group.has_gpus());
        return if is_for_gpus { Err("for jobs that use GPUs".into()) } else { Ok(Vec::new()) };
    }
    let mut wanted: Vec<&Offer> = place.offers.iter().collect();
    if wanted.is_empty() {
        // Unless the guide says of some partition which GPUs it has, any of them may have some.
        let says_nothing = facts.places.iter().all(|place| place.offers.is_empty());
        let takes_any = !is_known && says_nothing && needs.gpu.is_empty() && needs.gpu_memory.is_none();
        return if takes_any { Ok(wanted) } else { Err(if is_known { "no GPUs" } else { "no known GPUs" }.into()) };
    }
    let mut keep = |is_wanted: fn(&Needs<'form>, &Gpu) -> bool, reason: String| {
        wanted.retain(|offer| is_wanted(needs, &facts.gpus[offer.gpu]));
        if wanted.is_empty() { Err(reason) } else { Ok(()) }
    };
    keep(Needs::is_the_type, "no GPU of that type".into())?;
    let largest = place.offers.iter().map(|offer| &facts.gpus[offer.gpu]).filter(|gpu| needs.is_the_type(gpu));
    let too_small = match largest.filter_map(|gpu| gpu.memory).max() {
        Some(memory) if needs.gpu.is_empty() => format!("GPUs of at most {memory}"),
        Some(memory) => format!("GPUs of that type have at most {memory}"),
        None => "the guide does not give the GPUs' memory".into(),
    };
    keep(Needs::is_large_enough, too_small)?;
    keep(Needs::works_together, "slices of GPUs, which cannot work together".into())?;
    Ok(wanted)
}

impl<'a> Search<'a, '_> {
    fn gpu(&self, offer: &Offer) -> &'a Gpu {
        &self.facts.gpus[offer.gpu]
    }

    /// Asks as loosely as will do, since a looser request starts sooner: for any GPU, then by type, then by kind.
    fn try_place(&mut self, place: &'a Place) {
        let wanted = match wanted_in(self.facts, self.needs, place) {
            Ok(wanted) => wanted,
            Err(reason) => return self.refuse(place, &[], reason, false),
        };
        let needs_type =
            !self.needs.gpu.is_empty() || self.facts.cluster.site.rules.iter().any(|rule| rule.require_gpu_type);
        let takes_any = wanted.len() == place.offers.len() && !needs_type;
        if (wanted.is_empty() || takes_any) && self.settles(place, &wanted, None, None) {
            return;
        }
        let mut rest = wanted;
        while let Some(first) = rest.first() {
            let kind = self.gpu(first).kind.as_deref();
            let is_alike = |offer: &&Offer| self.gpu(offer).kind.as_deref() == kind;
            let alike: Vec<_>;
            (alike, rest) = rest.into_iter().partition(is_alike);
            let takes_all = alike.len() == place.offers.iter().filter(is_alike).count();
            if takes_all && self.settles(place, &alike, kind, None) {
                continue;
            }
            for offer in alike {
                if !self.settles(place, &[offer], kind, Some(offer)) {
                    self.refuse(place, &[offer], "no option tells this GPU from the others there".into(), true);
                }
            }
        }
    }

    /// Notes the way or the refusal that one way of asking leads to. Notes nothing, and gives `false`, if the job
    /// might get a GPU that is not `wanted`, or different ones on its nodes.
    fn settles(&mut self, place: &'a Place, wanted: &[&Offer], kind: Option<&str>, only: Option<&Offer>) -> bool {
        let mut wish = Wish {
            partition: place.partition.clone(),
            gpu_type: kind.map(Into::into),
            constraint: only.and_then(|offer| offer.constraint.clone()),
            ..self.needs.wish.clone()
        };
        wish.options.extend(only.and_then(|offer| offer.exclude.as_ref()).map(|hosts| format!("--exclude={hosts}")));
        let Nearest { wish, plan, share } = match self.solve(wish) {
            Ok(solved) => solved,
            Err(findings) => {
                let reasons: Vec<String> = findings.into_iter().map(|finding| finding.message).collect();
                let tried = if wanted.len() < place.offers.len() { wanted } else { &[] };
                self.refuse(place, tried, reasons.join("; "), true);
                return true;
            }
        };
        let within_reach: Vec<&Offer> =
            place.offers.iter().filter(|offer| self.may_get(&plan.job, kind, offer)).collect();
        let are_wanted = within_reach.iter().all(|offer| wanted.iter().any(|own| own.gpu == offer.gpu));
        let is_sound = are_wanted && (within_reach.len() <= 1 || plan.job.nodes() == 1);
        if is_sound {
            let id = [place.partition.as_deref(), only.map(|offer| self.gpu(offer).id.as_str()).or(kind)];
            let id = id.into_iter().flatten().collect::<Vec<_>>().join(".");
            self.ways.push(Way { facts: self.facts, place, id, offers: within_reach, wish, plan, share });
        }
        is_sound
    }

    /// A session of several tasks needs `salloc`: `srun` would start a shell in each.
    fn solve(&self, wish: Wish) -> Result<Nearest, Vec<Finding>> {
        let solved = (self.solve)(&self.facts.cluster, self.reader.as_ref(), &wish)?;
        if wish.command != Some(Command::Srun) || solved.plan.job.tasks() == 1 {
            return Ok(solved);
        }
        self.solve(Wish { command: Some(Command::Salloc), ..wish })
    }

    fn may_get(&self, job: &Job, kind: Option<&str>, offer: &Offer) -> bool {
        let is_there = job.groups.iter().any(|group| self.facts.node_gpus[*group].contains(&offer.gpu));
        self.needs.gpus > 0 && is_there && (kind.is_none() || self.gpu(offer).kind.as_deref() == kind)
    }

    fn refuse(&mut self, place: &'a Place, tried: &[&Offer], reason: String, is_close: bool) {
        let gpus = tried.iter().map(|offer| self.gpu(offer).label.as_str()).collect();
        self.refusals.push(Refusal { partition: place.partition.as_deref(), gpus, reason, is_close });
    }
}
