//! QOS, accounts, readers, and the limits that they carry.

use serde::{Deserialize, Serialize};

use crate::{Count, Duration, Terms, Tres};

/// Limits of a QOS, an account or an association. Each field names its `sacctmgr` columns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    /// `MaxWall`.
    pub max_time: Option<Duration>,
    /// `MaxTRES`, also written `MaxTRESPerJob`.
    pub per_job: Tres,
    /// `MinTRES`, of a QOS.
    pub min_per_job: Tres,
    /// `MaxTRESPerNode`.
    pub per_node: Tres,
    /// `MaxTRESPU`, of a QOS.
    pub per_user: Tres,
    /// `MaxTRESPA`, of a QOS.
    pub per_account: Tres,
    /// `GrpTRES`.
    pub group: Tres,
    /// `MaxTRESMins`: resources multiplied by the time limit.
    pub minutes_per_job: Tres,
    /// `GrpTRESRunMins`.
    pub group_running_minutes: Tres,
    /// `MaxJobsPU` of a QOS, `MaxJobs` of an association.
    pub max_jobs: Option<Count>,
    /// `MaxSubmitPU` of a QOS, `MaxSubmit` of an association.
    pub max_submit: Option<Count>,
    /// `MaxJobsPA`, of a QOS.
    pub account_jobs: Option<Count>,
    /// `MaxSubmitPA`, of a QOS.
    pub account_submit: Option<Count>,
    /// `GrpJobs`.
    pub group_jobs: Option<Count>,
    /// `GrpSubmit`.
    pub group_submit: Option<Count>,
}

/// A quality of service.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Qos {
    /// What `--qos` takes.
    pub name: String,
    /// Usable, but never offered in a message.
    pub hidden: bool,
    /// `Flags` as Slurm spells them, such as `DenyOnLimit`, `OverPartQOS` and `PartitionTimeLimit`.
    pub flags: Vec<String>,
    /// Its limits.
    pub limits: Limits,
    /// `UsageFactor`, which multiplies the charge.
    pub usage_factor: Option<f64>,
    /// `LimitFactor`, which multiplies the `per_job` and `group` limits of accounts and associations.
    pub limit_factor: Option<f64>,
    /// On what terms the centre offers it.
    pub terms: Terms,
}

impl Qos {
    /// Whether it has a flag, however that is cased or spaced: `DenyOnLimit` matches `deny_on_limit`.
    pub fn has_flag(&self, flag: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase())
        }
        self.flags.iter().any(|own| letters(own).eq(letters(flag)))
    }
}

/// An account. Its QOS and limits hold for the associations and accounts below it that set none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// What `--account` takes.
    pub name: String,
    /// The account above it.
    pub parent: Option<String>,
    /// Usable, but never offered in a message.
    pub hidden: bool,
    /// The QOS that its users may ask for.
    pub qos: Option<Vec<String>>,
    /// The QOS of a job that asks for none.
    pub default_qos: Option<String>,
    /// Its limits.
    pub limits: Limits,
}

/// A kind of user. The default value is a user of whom nothing is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reader {
    /// Its name in marks and messages.
    pub name: String,
    /// The accounts that they may use. Empty is unknown.
    pub associations: Vec<Association>,
    /// The account of a job that asks for none.
    pub default_account: Option<String>,
    /// The QOS that they may ask for, where an association does not say.
    pub qos: Option<Vec<String>>,
    /// The QOS of a job that asks for none, where an association does not say.
    pub default_qos: Option<String>,
    /// Their Unix groups, for `AllowGroups`.
    pub groups: Option<Vec<String>>,
}

/// A reader's membership of an account.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Association {
    /// The account.
    pub account: String,
    /// The one partition that it holds for, if it is so tied.
    pub partition: Option<String>,
    /// The QOS that it may ask for.
    pub qos: Option<Vec<String>>,
    /// The QOS of a job that asks for none.
    pub default_qos: Option<String>,
    /// Its limits.
    pub limits: Limits,
}

impl Account {
    /// Puts a digest in the place of its name, so that a published cluster does not list it.
    pub fn seal(&mut self) {
        (self.name, self.hidden) = (digest(&self.name), true);
    }

    /// Gives the sealed account of this name, if there is one, its name back.
    pub fn unseal_among(accounts: &mut [Self], name: &str) {
        let sealed = digest(name);
        for account in accounts.iter_mut().filter(|account| account.name == sealed) {
            (account.name, account.hidden) = (name.to_lowercase(), false);
        }
    }
}

/// FNV-1a. It is so short that many names share each digest: a name can be guessed and tried, but not read back.
pub fn digest(name: &str) -> String {
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193);
    format!("#{:08x}", name.bytes().fold(0x811c_9dc5, mix))
}
