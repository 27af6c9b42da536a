//! Claims with their verdicts.

use data::ClusterData;

use super::compare::Verdict;
use super::existence::Absence;
use super::read::{Claim, Naming};

/// What the database says to a passage.
#[derive(Default)]
pub(super) struct Assessment<'a> {
    pub(super) figures: Vec<Judged<'a>>,
    pub(super) names: Vec<(Naming<'a>, Result<(), Absence>)>,
}

pub(super) struct Judged<'a> {
    pub(super) claim: Claim<'a>,
    pub(super) verdict: Verdict<'a>,
    /// The cluster that gave the verdict, if no other gave the same.
    pub(super) cluster: Option<&'a ClusterData>,
    /// Whether it could be about no other cluster.
    pub(super) has_one_cluster: bool,
    /// Whether its subject is named, in its own words or above them.
    pub(super) has_subject: bool,
    /// Whether nothing else can have been meant.
    pub(super) is_certain: bool,
}

impl Judged<'_> {
    pub(super) fn differs(&self) -> bool {
        matches!(self.verdict, Verdict::Differs(_))
    }
}
