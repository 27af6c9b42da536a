//! Generic resources (GRES), such as `gpu:a100:4`.

use std::{fmt, str::FromStr};

use crate::text::{ParseError, digits, serde_as_text, split_list, split_number};

/// An amount of one generic resource, on a node or in a request.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gres {
    /// `gpu`, `shard`, `mps` or a site's own.
    pub name: String,
    /// What Slurm calls the type, such as `a100`.
    pub kind: Option<String>,
    /// How many.
    pub count: u64,
}

impl Gres {
    /// That many GPUs of one type, or untyped.
    pub fn gpu(kind: Option<&str>, count: u64) -> Self {
        Self { name: "gpu".into(), kind: kind.map(Into::into), count }
    }

    /// Whether these are GPUs.
    pub fn is_gpu(&self) -> bool {
        self.name == "gpu"
    }

    /// Whether a resource of this name is a share of a GPU.
    pub fn is_gpu_share(name: &str) -> bool {
        matches!(name, "shard" | "mps")
    }

    /// Reads a node's list as `scontrol` and `slurm.conf` give it: `gpu:a100:4(S:0-1),tmp:no_consume:1T` or `(null)`.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, ParseError> {
        split_list(text).filter(|item| !matches!(*item, "(null)" | "N/A" | "none")).map(str::parse).collect()
    }
}

/// Reads a count with Slurm's optional multiplier: `4`, `16k`, `2GiB` (powers of 1024) or `2GB` (of 1000).
pub(crate) fn parse_count(text: &str) -> Option<u64> {
    let (number, suffix) = split_number(text);
    let suffix = suffix.to_ascii_lowercase();
    let Some(letter) = suffix.chars().next() else {
        return digits(number);
    };
    let power = "kmgtp".find(letter)? as u32 + 1;
    let base: u64 = match &suffix[1..] {
        "" | "ib" => 1024,
        "b" => 1000,
        _ => return None,
    };
    digits(number)?.checked_mul(base.pow(power))
}

impl FromStr for Gres {
    type Err = ParseError;

    /// Reads `name[:type][:count]`, ignoring a note in parentheses such as `(S:0-1)` or `(IDX:0,2)`.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let plain = text.trim().replace(":(null)", "");
        // A type may hold parentheses too, as `intel(r)_data_center_gpu_max_1550` does.
        let plain = plain.strip_suffix(')').and_then(|open| open.rsplit_once('(')).map_or(&*plain, |(gres, _)| gres);
        let mut fields: Vec<&str> = plain.split(':').filter(|field| *field != "no_consume").collect();
        let count = fields.last().filter(|_| fields.len() > 1).and_then(|last| parse_count(last));
        fields.truncate(fields.len() - usize::from(count.is_some()));
        if !(1..=2).contains(&fields.len()) || fields.contains(&"") {
            return Err(
                ParseError::new(format!("`{text}` is not a GRES")).help("write it like `gpu:2` or `gpu:a100:2`")
            );
        }
        Ok(Self { name: fields[0].into(), kind: fields.get(1).map(|kind| (*kind).into()), count: count.unwrap_or(1) })
    }
}

impl fmt::Display for Gres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Some(kind) => write!(f, "{}:{kind}:{}", self.name, self.count),
            None => write!(f, "{}:{}", self.name, self.count),
        }
    }
}

serde_as_text!(Gres, |gres| gres.to_string());

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_node_lists() {
        let text = "gpu:1g.10gb:4(S:0,1),gpu:(null):2(IDX:0-1),gpu:2080ti,bw:lustre:no_consume:4k,mps";
        let list: Vec<String> = Gres::parse_list(text).unwrap().iter().map(Gres::to_string).collect();
        assert_eq!(list, ["gpu:1g.10gb:4", "gpu:2", "gpu:2080ti:1", "bw:lustre:4096", "mps:1"]);
        assert_eq!("gpu:titan_x_(pascal):2(S:0)".parse(), Ok(Gres::gpu(Some("titan_x_(pascal)"), 2)));
        assert_eq!(Gres::parse_list("(null)"), Ok(vec![]));
        assert!(Gres::parse_list("gpu:a:b").is_err() && Gres::parse_list("gpu::1").is_err());
    }
}
