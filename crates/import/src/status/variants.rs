//! The free GPUs of one type in one partition, node by node. The job builder needs this to tell whether a request
//! could start: one type may cover several cards, and four free GPUs may be on four nodes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

use super::Counts;

/// With more than this, features tell racks apart rather than cards, and would only make the file large.
const MOST_VARIANTS: usize = 12;

/// The nodes that have GPUs of one type, by their features.
#[derive(Debug, Default)]
pub(super) struct Variants {
    by_features: BTreeMap<BTreeSet<String>, Tally>,
    all: Tally,
}

#[derive(Debug, Default, Serialize)]
struct Tally {
    gpus: Counts,
    /// How many nodes have each number of free GPUs, from 1.
    nodes_by_free: BTreeMap<u64, u64>,
}

#[derive(Serialize)]
struct Variant<'a> {
    /// Without those that all the variants share.
    features: Vec<&'a String>,
    #[serde(flatten)]
    tally: &'a Tally,
}

impl Variants {
    /// Counts in one node's GPUs.
    pub(super) fn add(&mut self, features: &BTreeSet<String>, gpus: Counts) {
        for tally in [self.by_features.entry(features.clone()).or_default(), &mut self.all] {
            tally.gpus += gpus;
            if gpus.free > 0 {
                *tally.nodes_by_free.entry(gpus.free).or_default() += 1;
            }
        }
    }
}

impl Serialize for Variants {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.by_features.len() > MOST_VARIANTS {
            return serializer.collect_seq([Variant { features: Vec::new(), tally: &self.all }]);
        }
        let tells_apart = |feature: &&String| !self.by_features.keys().all(|features| features.contains(*feature));
        let variants = self.by_features.iter();
        serializer.collect_seq(
            variants
                .map(|(features, tally)| Variant { features: features.iter().filter(tells_apart).collect(), tally }),
        )
    }
}
