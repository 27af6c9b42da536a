//! The job builder: where a reader's needs can be met and with what request, and why not elsewhere.
//!
//! This only chooses which GPUs to ask for. Whether and how a partition runs the job is left to [`slurm::plan`].

use serde::Serialize;
use slurm::{Command, Finding, Job, Plan, Reader, Submission, Wish};

use crate::needs::{Form, Mistake, Needs};
use crate::summary::summary;
use slurm::published::{Approval, Facts, Gpu, Offer, Place};

#[derive(Default, Serialize)]
pub(crate) struct Answer<'a> {
    mistakes: Vec<Mistake>,
    /// The most suitable first.
    choices: Vec<Choice<'a>>,
    /// Those that came closest first.
    refusals: Vec<Refusal<'a>>,
}

/// One way to run the job.
#[derive(Serialize)]
struct Choice<'a> {
    /// Its name in the URL.
    id: String,
    partition: Option<&'a str>,
    description: Option<&'a str>,
    approval: Option<&'a Approval>,
    /// The kinds of GPU that the job may get.
    gpus: Vec<&'a str>,
    /// Their GRES types, by which a snapshot counts them.
    types: Vec<Option<&'a str>>,
    /// Whether those types also count GPUs that the job cannot get.
    shares_types: bool,
    /// The account and QOS options that it cannot do without.
    access: Vec<String>,
    summary: String,
    /// The script or the command.
    text: String,
    #[serde(skip)]
    rank: Rank,
}

/// Open to all, then never preempted, then whole GPUs, then the most nodes to start on.
type Rank = (bool, bool, bool, bool, std::cmp::Reverse<u64>);

#[derive(Serialize)]
struct Refusal<'a> {
    partition: Option<&'a str>,
    /// The GPUs that were tried, where the partition may have been tried with others.
    gpus: Vec<&'a str>,
    reason: String,
    /// Whether the partition has the right hardware.
    is_close: bool,
}

struct Builder<'a, 'form> {
    facts: &'a Facts,
    needs: &'form Needs<'form>,
    reader: Option<Reader>,
    answer: Answer<'a>,
}

pub(crate) fn answer<'a>(facts: &'a mut Facts, form: &Form) -> Answer<'a> {
    let needs = match Needs::read(form) {
        Ok(needs) => needs,
        Err(mistakes) => return Answer { mistakes, ..Answer::default() },
    };
    needs.wish.account.iter().for_each(|name| slurm::Account::unseal_among(&mut facts.cluster.accounts, name));
    let facts = &*facts;
    let reader = facts.reader(needs.reader, needs.wish.account.as_deref());
    let mut builder = Builder { facts, needs: &needs, reader, answer: Answer::default() };
    facts.places.iter().for_each(|place| builder.try_place(place));
    let mut answer = builder.answer;
    answer.choices.sort_by_key(|choice| choice.rank);
    answer.refusals.sort_by_key(|refusal| !refusal.is_close);
    answer
}

impl<'a, 'form> Builder<'a, 'form> {
    fn gpu(&self, offer: &Offer) -> &'a Gpu {
        &self.facts.gpus[offer.gpu]
    }

    /// Asks as loosely as will do, since a looser request starts sooner: for any GPU, then by type, then by kind.
    fn try_place(&mut self, place: &'a Place) {
        let wanted = match self.wanted_in(place) {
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

    /// The place's GPUs that would do. There are none for a job that needs none, or where the GPUs are unknown.
    fn wanted_in(&self, place: &'a Place) -> Result<Vec<&'a Offer>, String> {
        let needs = self.needs;
        let groups = || place.groups.iter().map(|group| &self.facts.cluster.nodes[*group]);
        let is_known = groups().next().is_some() && groups().all(|group| group.gres.is_some());
        if needs.gpus == 0 {
            let is_for_gpus = is_known && groups().all(|group| group.has_gpus());
            return if is_for_gpus { Err("for jobs that use GPUs".into()) } else { Ok(Vec::new()) };
        }
        let mut wanted: Vec<&Offer> = place.offers.iter().collect();
        if wanted.is_empty() {
            // Unless the guide says of some partition which GPUs it has, any of them may have some.
            let says_nothing = self.facts.places.iter().all(|place| place.offers.is_empty());
            let takes_any = !is_known && says_nothing && needs.gpu.is_empty() && needs.gpu_memory.is_none();
            return if takes_any { Ok(wanted) } else { Err(if is_known { "no GPUs" } else { "no known GPUs" }.into()) };
        }
        let mut keep = |is_wanted: fn(&Needs<'form>, &Gpu) -> bool, reason: String| {
            wanted.retain(|offer| is_wanted(needs, self.gpu(offer)));
            if wanted.is_empty() { Err(reason) } else { Ok(()) }
        };
        keep(Needs::is_the_type, "no GPU of that type".into())?;
        let largest = place.offers.iter().map(|offer| self.gpu(offer)).filter(|gpu| needs.is_the_type(gpu));
        let too_small = match largest.filter_map(|gpu| gpu.memory).max() {
            Some(memory) if needs.gpu.is_empty() => format!("GPUs of at most {memory}"),
            Some(memory) => format!("GPUs of that type have at most {memory}"),
            None => "the guide does not give the GPUs' memory".into(),
        };
        keep(Needs::is_large_enough, too_small)?;
        keep(Needs::works_together, "slices of GPUs, which cannot work together".into())?;
        Ok(wanted)
    }

    /// Notes the choice or the refusal that one way of asking leads to. Notes nothing, and gives `false`, if the job
    /// might get a GPU that is not `wanted`, or different ones on its nodes.
    fn settles(&mut self, place: &'a Place, wanted: &[&Offer], kind: Option<&str>, only: Option<&Offer>) -> bool {
        let mut wish = Wish {
            partition: place.partition.clone(),
            gpu_type: kind.map(Into::into),
            constraint: only.and_then(|offer| offer.constraint.clone()),
            ..self.needs.wish.clone()
        };
        wish.options.extend(only.and_then(|offer| offer.exclude.as_ref()).map(|hosts| format!("--exclude={hosts}")));
        let plan = match self.plan(&mut wish) {
            Ok(plan) => plan,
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
            let choice = self.choice(id, place, &within_reach, &wish, &plan);
            self.answer.choices.push(choice);
        }
        is_sound
    }

    /// A session of several tasks needs `salloc`: `srun` would start a shell in each.
    fn plan(&self, wish: &mut Wish) -> Result<Plan, Vec<Finding>> {
        let plan = slurm::plan(&self.facts.cluster, self.reader.as_ref(), wish)?;
        if wish.command != Some(Command::Srun) || plan.job.tasks() == 1 {
            return Ok(plan);
        }
        wish.command = Some(Command::Salloc);
        self.plan(wish)
    }

    fn may_get(&self, job: &Job, kind: Option<&str>, offer: &Offer) -> bool {
        let is_there = job.groups.iter().any(|group| self.facts.node_gpus[*group].contains(&offer.gpu));
        self.needs.gpus > 0 && is_there && (kind.is_none() || self.gpu(offer).kind.as_deref() == kind)
    }

    fn choice(&self, id: String, place: &'a Place, offers: &[&Offer], wish: &Wish, plan: &Plan) -> Choice<'a> {
        let gpus = || offers.iter().map(|offer| self.gpu(offer));
        let mut types = Vec::new();
        for kind in gpus().map(|gpu| gpu.kind.as_deref()) {
            if !types.contains(&kind) {
                types.push(kind);
            }
        }
        let counted = place.offers.iter().filter(|offer| types.contains(&self.gpu(offer).kind.as_deref()));
        let is_chosen_for_them = |option: &&String| {
            option.starts_with("--qos=") || option.starts_with("--account=") && wish.account.is_none()
        };
        let access: Vec<String> = plan.options.iter().filter(is_chosen_for_them).cloned().collect();
        let nodes = plan.job.groups.iter().filter_map(|group| self.facts.cluster.nodes[*group].node_count());
        let of_qos = self.facts.qos_approvals.iter().find(|(name, _)| access.contains(&format!("--qos={name}")));
        let approval = place.approval.as_ref().or(of_qos.map(|(_, approval)| approval));
        let is_slice = gpus().any(|gpu| gpu.is_slice);
        let command = wish.command.unwrap_or_default();
        Choice {
            id,
            partition: place.partition.as_deref(),
            description: place.description.as_deref(),
            approval,
            gpus: gpus().map(|gpu| gpu.label.as_str()).collect(),
            shares_types: counted.count() > offers.len(),
            types,
            rank: (
                approval.is_some() || place.is_private,
                place.is_preemptible,
                !access.is_empty(),
                is_slice,
                std::cmp::Reverse(nodes.sum()),
            ),
            access,
            summary: summary(&plan.job, &self.facts.cluster.tariff)
                + if place.is_preemptible { ", unless it is preempted" } else { "" },
            text: Submission { command, options: &plan.options, run: self.needs.run }.to_string(),
        }
    }

    fn refuse(&mut self, place: &'a Place, tried: &[&Offer], reason: String, is_close: bool) {
        let gpus = tried.iter().map(|offer| self.gpu(offer).label.as_str()).collect();
        self.answer.refusals.push(Refusal { partition: place.partition.as_deref(), gpus, reason, is_close });
    }
}
