//! The account and QOS that a job runs under, and whether its reader may use them.

use super::{names::suggest, roll::Roll, shape::Shape};
use crate::{
    AccessFact, Account, Association, Cluster, Enforce, Fact, FaultKind, Finding, OptionName as Opt, Qos, Reader,
    text::listing,
};

/// How deep accounts may nest, which also stops a loop of parents.
const DEEPEST_ACCOUNT: usize = 32;

/// Where one value of a job's partition, account or QOS comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick<'a> {
    Default,
    Named(&'a str),
    /// It could be anything.
    Open,
}

impl<'a> Pick<'a> {
    pub(super) fn of(shape: &Shape<'a>, option: Opt) -> Self {
        match shape.component.text(option) {
            _ if shape.is_open(option) => Self::Open,
            Some(name) => Self::Named(name),
            None => Self::Default,
        }
    }
}

/// A job's account and QOS. Whatever is `None` is unknown, and restricts nothing.
#[derive(Clone, Debug)]
pub(crate) struct Identity<'a> {
    pub reader: &'a Reader,
    pub account: Option<&'a str>,
    /// The reader's association with it, and that association's index.
    pub association: Option<(usize, &'a Association)>,
    /// The association whose QOS the job has: that one, or the reader's usual one when the account is a placeholder.
    model: Option<(usize, &'a Association)>,
    /// The account and those above it.
    pub lineage: Vec<&'a Account>,
    pub qos_name: Option<&'a str>,
    pub qos: Option<&'a Qos>,
}

pub(super) fn enforced(cluster: &Cluster) -> Enforce {
    cluster.settings.enforce.unwrap_or(Enforce { associations: true, limits: true, qos: true })
}

pub(super) fn holds(list: &[String], name: &str) -> bool {
    list.iter().any(|item| item.eq_ignore_ascii_case(name))
}

/// Whether the cluster speaks of an account anywhere.
pub(super) fn is_known_account(cluster: &Cluster, name: &str) -> bool {
    let mut associations = cluster.readers.iter().flat_map(|reader| &reader.associations);
    cluster.account(name).is_some()
        || associations.any(|association| association.account.eq_ignore_ascii_case(name))
        || cluster
            .partitions
            .iter()
            .any(|p| holds(p.allow_accounts.as_deref().unwrap_or_default(), name) || holds(&p.deny_accounts, name))
}

impl<'a> Identity<'a> {
    /// Takes an account. One that the reader may not use is a finding, and is then treated as unknown.
    pub(super) fn new(roll: &Roll<'a>, partition: &str, pick: Pick<'a>, shape: &Shape) -> (Self, Option<Finding>) {
        let Roll { cluster, reader, usual: model, .. } = *roll;
        let account = match pick {
            Pick::Default => roll.default_account,
            Pick::Named(name) => Some(name),
            Pick::Open => None,
        };
        let mut identity =
            Self { reader, model, account: None, association: None, lineage: Vec::new(), qos_name: None, qos: None };
        let Some(account) = account else { return (identity, None) };
        identity.association = roll.association(account, partition);
        let is_barred = match reader.associations.is_empty() {
            true => !cluster.accounts.is_empty() && !is_known_account(cluster, account) && pick != Pick::Default,
            false => identity.association.is_none(),
        };
        if is_barred && enforced(cluster).associations {
            let finding = identity.barred_account(cluster, account, partition, shape);
            return (identity, Some(finding));
        } else if is_barred && pick != Pick::Default {
            // Slurm falls back on the default account.
            return Self::new(roll, partition, Pick::Default, shape);
        }
        identity.model = identity.association;
        identity.account = Some(identity.association.map_or(account, |(_, own)| &own.account));
        let parent = |account: &&'a Account| roll.account(account.parent.as_deref()?);
        identity.lineage = std::iter::successors(roll.account(account), parent).take(DEEPEST_ACCOUNT).collect();
        (identity, None)
    }

    fn barred_account(&self, cluster: &Cluster, account: &str, partition: &str, shape: &Shape) -> Finding {
        let own = || self.reader.associations.iter().map(|association| association.account.as_str());
        let message = if own().any(|own| own.eq_ignore_ascii_case(account)) {
            format!("account `{account}` cannot be used in `{partition}`")
        } else if is_known_account(cluster, account) {
            format!("the reader is not a member of account `{account}`")
        } else {
            format!("there is no account `{account}`")
        };
        let (fact, mut known): (_, Vec<&str>) = match own().next() {
            Some(_) => (Fact::ReaderAccounts(self.reader.name.clone()), own().collect()),
            None => (Fact::Accounts, cluster.accounts.iter().map(|account| account.name.as_str()).collect()),
        };
        known.retain(|name| *name != account);
        let known = cluster.shown_accounts(known);
        let finding =
            suggest(Finding::rejected(FaultKind::Account, message).citing([fact]), shape, Opt::Account, account, known);
        shape.component.blame(finding, &[Opt::Account])
    }

    /// The QOS that may be asked for, and the fact that says so.
    pub(super) fn allowed_qos(&self) -> Option<(&'a [String], impl FnOnce() -> Fact + use<'a>)> {
        let (reader, index) = (self.reader, self.model.filter(|(_, own)| own.qos.is_some()).map(|(index, _)| index));
        // Users often have more QOS than their account, so its list counts only for a known member.
        let above =
            self.lineage.iter().copied().find(|account| account.qos.is_some()).filter(|_| self.association.is_some());
        let own = self.model.and_then(|(_, own)| own.qos.as_deref());
        let list = own.or(reader.qos.as_deref()).or(above.and_then(|account| account.qos.as_deref()))?;
        Some((list, move || match (index, above.filter(|_| reader.qos.is_none())) {
            (Some(index), _) => Fact::Association(reader.name.clone(), index, AccessFact::Qos),
            (None, Some(account)) => Fact::Account(account.name.clone(), AccessFact::Qos),
            (None, None) => Fact::Reader(reader.name.clone(), AccessFact::Qos),
        }))
    }

    pub(super) fn stated_default_qos(&self) -> Option<&'a str> {
        let own = self.model.and_then(|(_, own)| own.default_qos.as_deref());
        let above = || self.lineage.iter().find_map(|account| account.default_qos.as_deref());
        own.or(self.reader.default_qos.as_deref()).or_else(above)
    }

    pub(crate) fn default_qos(&self) -> Option<&'a str> {
        self.stated_default_qos().or_else(|| match self.allowed_qos()?.0 {
            [only] => Some(only.as_str()),
            list => holds(list, "normal").then_some("normal"),
        })
    }

    /// Takes a QOS. One that the reader may not use is a finding, and is then treated as unknown.
    pub(super) fn choose_qos(&mut self, cluster: &'a Cluster, pick: Pick<'a>, shape: &Shape) -> Option<Finding> {
        let name = match pick {
            Pick::Default => self.default_qos()?,
            Pick::Named(name) => name,
            Pick::Open => return None,
        };
        let (qos, allowed) = (cluster.find_qos(name), self.allowed_qos());
        let is_listed = |list: &Option<Vec<String>>| list.as_ref().is_some_and(|list| holds(list, name));
        let is_allowed = allowed.as_ref().map(|(list, _)| holds(list, name));
        let is_mentioned = || {
            pick == Pick::Default
                || is_allowed == Some(true)
                || cluster.partitions.iter().any(|partition| is_listed(&partition.allow_qos))
                || cluster.readers.iter().any(|reader| is_listed(&reader.qos))
        };
        let is_missing = qos.is_none() && !cluster.qos.is_empty() && !is_mentioned();
        let is_public = |name: &&str| !cluster.hides_qos(name);
        let choices = || -> Vec<&str> {
            match &allowed {
                Some((list, _)) => list.iter().map(String::as_str).filter(is_public).collect(),
                None => cluster.qos.iter().map(|qos| qos.name.as_str()).filter(is_public).collect(),
            }
        };
        let finding = if enforced(cluster).qos && is_missing {
            let finding =
                Finding::rejected(FaultKind::Qos, format!("there is no QOS `{name}`")).citing([Fact::QosList]);
            suggest(finding, shape, Opt::Qos, name, choices())
        } else if enforced(cluster).qos && is_allowed == Some(false) {
            let help = format!("choose from {}", listing(choices(), "or"));
            let finding = Finding::rejected(FaultKind::Qos, format!("the reader may not use QOS `{name}`")).help(help);
            finding.citing(allowed.map(|(_, fact)| fact()))
        } else if qos.is_some_and(|qos| qos.has_flag("RequiresReservation")) && !has_reservation(shape) {
            Finding::rejected(FaultKind::Qos, format!("QOS `{name}` can be used only with `--reservation`"))
        } else {
            (self.qos_name, self.qos) = (Some(qos.map_or(name, |qos| &qos.name)), qos);
            return None;
        };
        Some(shape.component.blame(finding, &[Opt::Qos]))
    }

    pub(super) fn has_flag(&self, flag: &str) -> bool {
        self.qos.is_some_and(|qos| qos.has_flag(flag))
    }
}

pub(super) fn has_reservation(shape: &Shape) -> bool {
    shape.fragment || shape.component.get(Opt::Reservation).is_some()
}
