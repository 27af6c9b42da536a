//! The built-in catalogue: what each GPU model is, and the driver that each CUDA release needs.

pub mod cuda;
mod entry;
mod names;
pub mod target;

use std::sync::LazyLock;

use base::source::Source;
use base::yaml::{self, FromYaml};
use indexmap::IndexMap;
use slurm::Size;

use self::entry::Entry;
use self::names::{means, words};
pub use self::names::{mig_gib, mig_instance, split_mig};
use crate::schema::{Changes, GpuModel, Property, Release, shared};

type Models = IndexMap<String, GpuModel>;

base::record! {
    struct Architecture {
        first_cuda: Release,
        last_cuda: Release,
        sources: Vec<String>,
    }
}

base::record! {
    struct DriverName {
        model: String,
        sources: Vec<String>,
    }
}

struct BuiltIn {
    models: IndexMap<&'static str, Entry>,
    architectures: IndexMap<String, Architecture>,
    driver_names: IndexMap<String, DriverName>,
}

static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(|| {
    let (tables, models) =
        include_str!("gpus.yaml").split_once("\nmodels:\n").expect("the catalogue ends with its models");
    let file = embedded(tables);
    BuiltIn {
        models: Entry::all(models),
        architectures: table(&file, "architectures"),
        driver_names: table(&file, "driver_names"),
    }
});

fn embedded(text: &str) -> yaml::Node {
    yaml::parse(&Source::new("catalogue", text).whole()).expect("the catalogue is valid YAML")
}

fn table<T: FromYaml>(file: &yaml::Node, key: &str) -> IndexMap<String, T> {
    let mut faults = Vec::new();
    let table = file.get(key).and_then(|node| IndexMap::from_yaml(node, &mut faults));
    assert!(faults.is_empty(), "the catalogue fits its types: {faults:?}");
    table.unwrap_or_default()
}

/// The CUDA releases that can build for a compute capability such as `8.6`.
fn architecture(capability: &str) -> Option<&'static Architecture> {
    BUILT_IN.architectures.get(capability)
}

/// The built-in models, with their ids.
pub fn models() -> impl Iterator<Item = (&'static str, &'static GpuModel)> {
    BUILT_IN.models.iter().map(|(id, entry)| (*id, entry.model()))
}

fn built_in(id: &str) -> Option<&'static GpuModel> {
    BUILT_IN.models.get(id).map(Entry::model)
}

/// The built-in models together with a cluster's own.
#[derive(Debug, Clone, Copy, Default)]
pub struct Catalogue<'a> {
    /// The cluster's `gpu_models`. One that has a built-in id corrects that model.
    pub own: Option<&'a Models>,
}

impl<'a> Catalogue<'a> {
    /// Every id.
    pub fn ids(self) -> impl Iterator<Item = &'a str> {
        let own = self.own.into_iter().flat_map(Models::keys).map(String::as_str);
        BUILT_IN.models.keys().copied().chain(own.filter(|id| !BUILT_IN.models.contains_key(id)))
    }

    /// What is certain of a GPU called `name`: all of one model, or else what the variants that it may be share.
    pub fn find(self, name: &str) -> Option<GpuModel> {
        let ids = self.variants(name);
        let variants: Vec<GpuModel> = ids.iter().map(|id| self.model(id)).collect();
        let mut model = shared(&variants)?;
        model.name = model.name.or_else(|| shared_name(&variants)).or_else(|| Some(name.to_owned()));
        Some(model)
    }

    /// The ids that `name` may mean: its own, or those of a family, narrowed by any further words (`v100-sxm2`).
    pub fn variants(self, name: &str) -> Vec<&'a str> {
        if let Some(id) = self.ids().find(|id| *id == name) {
            return vec![id];
        }
        let of_products: Vec<_> = names::products(name).map(|product| self.variants_of(&words(product))).collect();
        // Nothing is certain of a GPU that may be one which the catalogue lacks.
        if of_products.iter().any(Vec::is_empty) { Vec::new() } else { of_products.concat() }
    }

    fn variants_of(self, wanted: &[String]) -> Vec<&'a str> {
        let is_spelt = |name: &str| !wanted.is_empty() && words(name).concat() == wanted.concat();
        let by_driver = || BUILT_IN.driver_names.iter().find(|(name, _)| is_spelt(name))?.1.model.as_deref();
        if let Some(id) = self.ids().find(|id| is_spelt(id)).or_else(by_driver) {
            return vec![id];
        }
        // The words of the name that follow `stem`, if it starts with that.
        let after = |stem: &str| {
            let stem = words(stem).concat();
            (1..=wanted.len()).find(|&end| wanted[..end].concat() == stem).map(|end| &wanted[end..])
        };
        // Whether the name is `stem`, and then only words that are among `details`.
        let fits = |stem: &str, details: &[String]| {
            after(stem).is_some_and(|rest| rest.iter().all(|word| details.iter().any(|own| means(word, own))))
        };
        let by_id: Vec<_> = self.ids().filter(|id| fits(self.family(id), &words(id))).collect();
        if !by_id.is_empty() {
            return by_id;
        }
        // An id has a model's form and memory only where they tell it from another, but a driver's name may have them.
        let fits_facts = |id: &&str| {
            let Some(model) = self.own.and_then(|own| own.get(*id)).or_else(|| built_in(id)) else { return false };
            let memory = model.memory.and_then(Size::mib).map(|mib| format!("{}gb", mib >> 10));
            let details: Vec<String> =
                words(id).into_iter().chain(model.form.iter().flat_map(|form| words(form))).chain(memory).collect();
            fits(id, &details) || fits(self.family(id), &details)
        };
        // Most models are ruled out before their facts are parsed.
        self.ids().filter(|id| after(id).or_else(|| after(self.family(id))).is_some()).filter(fits_facts).collect()
    }

    /// Every family, once for each of its models.
    pub fn families(self) -> impl Iterator<Item = &'a str> {
        self.ids().map(move |id| self.family(id))
    }

    /// The name that a model shares with its variants.
    pub fn family(self, id: &'a str) -> &'a str {
        let own = self.own.and_then(|own| own.get(id)?.family.as_deref());
        own.or_else(|| BUILT_IN.models.get(id)?.family).unwrap_or(id)
    }

    fn model(self, id: &str) -> GpuModel {
        let mut model = built_in(id).cloned().unwrap_or_default();
        if let Some(own) = self.own.and_then(|own| own.get(id)) {
            model.overlay(own, &mut Changes::default());
        }
        if let Some(capability) = &model.compute_capability {
            model.vendor.get_or_insert_with(|| "NVIDIA".to_owned());
            if let Some(architecture) = architecture(&capability.to_string()) {
                model.first_cuda = model.first_cuda.or_else(|| architecture.first_cuda.clone());
                model.last_cuda = model.last_cuda.or_else(|| architecture.last_cuda.clone());
            }
        }
        model
    }
}

/// Ids that a GRES type or a feature probably means, for a person to choose from.
pub fn suggest(name: &str) -> Vec<&'static str> {
    let name = split_mig(name).map_or(name, |(card, _)| card);
    let certain = Catalogue::default().variants(name);
    if !certain.is_empty() {
        return certain;
    }
    // The number is what names a card: `a5000`, `2080ti`, `gpu_k40m`. A bare small number or a size is not one.
    let spelling = words(name).concat();
    let core = |id: &'static str| {
        let family = words(Catalogue::default().family(id)).concat();
        let core = ["quadrortx", "quadro", "rtxpro", "rtx", "gtx"].iter().find_map(|brand| family.strip_prefix(brand));
        core.unwrap_or(&family).to_owned()
    };
    let is_named = |core: &str| {
        spelling.match_indices(core).any(|(at, _)| {
            let (before, after) = (&spelling[..at], &spelling[at + core.len()..]);
            let starts_word = ["", "rtx", "gtx", "pro", "quadro"]
                .iter()
                .any(|brand| before.ends_with(brand) && (before.is_empty() || !brand.is_empty()));
            starts_word && !after.starts_with(|c: char| c.is_ascii_digit()) && !["g", "gb"].contains(&after)
        })
    };
    let named: Vec<(usize, &str)> = Catalogue::default()
        .ids()
        .map(|id| (core(id), id))
        .filter(|(core, _)| is_named(core))
        .map(|(core, id)| (core.len(), id))
        .collect();
    let longest = named.iter().map(|(length, _)| *length).max();
    named.into_iter().filter(|(length, _)| Some(*length) == longest).map(|(_, id)| id).collect()
}

/// The words of the first variant's name that the others have too, or begin with: `V100` covers `V100S`.
fn shared_name(variants: &[GpuModel]) -> Option<String> {
    let names: Vec<&str> = variants.iter().map(|variant| variant.name.as_deref()).collect::<Option<_>>()?;
    let in_all = |word: &&str| names.iter().all(|name| name.split(' ').any(|other| other.starts_with(word)));
    Some(names.first()?.split(' ').filter(in_all).collect::<Vec<_>>().join(" ")).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(name: &str) -> Option<(String, Option<String>)> {
        let model = Catalogue::default().find(name)?;
        Some((model.name?, model.memory.map(|size| size.to_string())))
    }

    #[test]
    fn a_name_gives_only_what_its_variants_share() {
        let known = |name: &str, memory: &str| Some((name.to_owned(), Some(memory.to_owned())));
        assert_eq!(facts("a100"), Some(("A100".into(), None)));
        assert_eq!(facts("v100"), Some(("Tesla V100".into(), None)));
        assert_eq!(facts("v100-sxm2"), Some(("Tesla V100 SXM2".into(), None)));
        assert_eq!(facts("a100_80"), known("A100 80GB", "80 GiB"));
        assert_eq!(facts("nvidia_a100-sxm4-40gb"), known("A100 SXM4 40GB", "40 GiB"));
        assert_eq!(facts("gtx1080ti"), known("GeForce GTX 1080 Ti", "11 GiB"));
        assert_eq!(facts("nvidia_h100_80gb_hbm3"), known("H100 80GB", "80 GiB"));
        assert_eq!(Catalogue::default().variants("nvidia_rtx_6000_ada_generation"), ["rtx-6000-ada"]);
        assert_eq!(Catalogue::default().variants("rtx_pro_6000_blackwell_server_edition"), ["rtx-pro-6000-server"]);
        for unknown in ["tesla", "a100_20", "gpu", "", "a1000"] {
            assert_eq!(facts(unknown), None, "{unknown}");
        }
        assert_eq!(Catalogue::default().find("h100").unwrap().first_cuda.unwrap().to_string(), "11.8");
    }

    #[test]
    fn the_names_that_autodetection_writes_find_their_models() {
        let cases: [(&str, &[&str]); 27] = [
            ("nvidia_gh200_120gb", &["gh200-96gb"]),
            ("nvidia_gh200_480gb", &["gh200-96gb"]),
            ("nvidia_gh200_144g_hbm3e", &["gh200-144gb"]),
            ("tesla_v100s-pcie-32gb", &["v100s"]),
            ("tesla_v100-pcie-32gb", &["v100-pcie-32gb"]),
            ("tesla_v100-dgxs-32gb", &["v100-dgxs-32gb"]),
            ("tesla_k40m", &["k40"]),
            ("tesla_k20xm", &["k20x"]),
            ("nvidia_titan_x_(pascal)", &["titan-x-pascal"]),
            ("nvidia_a100-sxm-64gb", &["a100-sxm-64gb"]),
            ("nvidia_a100_80gb_pcie", &["a100-pcie-80gb"]),
            ("nvidia_a10g", &["a10g"]),
            ("nvidia_a800_80gb_pcie_lc", &["a800-pcie-80gb"]),
            ("nvidia_a800_40gb_active", &["a800-pcie-40gb", "a800-sxm4-40gb"]),
            ("nvidia_h100_pcie", &["h100-pcie-80gb"]),
            ("nvidia_h800_nvl", &["h800-nvl-94gb"]),
            ("nvidia_h20", &["h20"]),
            ("nvidia_l20", &["l20"]),
            ("nvidia_gb10", &["gb10"]),
            ("nvidia_b300_sxm6_ac", &["b300"]),
            ("nvidia_rtx_pro_5000_72gb_blackwell", &["rtx-pro-5000-72gb"]),
            ("amd_instinct_mi300x_oam", &["mi300x"]),
            ("aldebaran/mi200_[instinct_mi210]", &["mi210"]),
            ("aldebaran/mi200_[instinct_mi250x/mi250]", &["mi250x", "mi250"]),
            ("intel(r)_data_center_gpu_max_1550", &["max-1550"]),
            ("nvidia_geforce_rtx_4090_laptop_gpu", &[]),
            ("navi_21_[radeon_rx_6800/instinct_mi210]", &[]),
        ];
        for (name, ids) in cases {
            assert_eq!(Catalogue::default().variants(name), ids, "{name}");
        }
        assert!(BUILT_IN.driver_names.values().all(|name| built_in(name.model.as_ref().unwrap()).is_some()));
    }

    #[test]
    fn a_slices_name_has_its_card_and_its_profile() {
        for (card, profile) in [
            ("nvidia_a100-sxm4-80gb", "1g.10gb+me"),
            ("nvidia_gh200_144g_hbm3e", "1c.3g.72gb"),
            ("nvidia_rtx_pro_6000_blackwell_server_edition", "1g.24gb-me"),
        ] {
            assert_eq!(split_mig(&format!("{card}_{profile}")), Some((card, profile)));
        }
        assert_eq!((mig_instance("1c.3g.72gb"), mig_gib("1c.3g.72gb")), ("3g.72gb", Some(72)));
    }

    #[test]
    fn suggestions_follow_the_number() {
        assert_eq!(suggest("a5000"), ["rtx-a5000"]);
        assert_eq!(suggest("2080ti"), ["rtx-2080-ti"]);
        assert_eq!(suggest("k40m"), ["k40"]);
        assert_eq!(suggest("gpu_gtx1070ti"), ["gtx-1070-ti"]);
        assert_eq!(suggest("a30_1g.6gb"), ["a30"]);
        for other in ["gen10", "vram40", "1g.10gb", "4000G", "zen2", "ib"] {
            assert_eq!(suggest(other), [""; 0], "{other}");
        }
    }

    #[test]
    fn every_entry_cites_a_listed_source() {
        for (text, tables) in [
            (include_str!("gpus.yaml"), &["models", "architectures", "driver_names"][..]),
            (include_str!("cuda.yaml"), &["releases"]),
        ] {
            let file = embedded(text);
            for (id, entry) in tables.iter().flat_map(|table| file.get(table).unwrap().as_map().unwrap()) {
                let cited = entry.value.get("sources").unwrap().as_list().unwrap();
                let is_listed =
                    |source: &yaml::Node| file.get("sources").unwrap().get(source.as_str().unwrap()).is_some();
                assert!(!cited.is_empty() && cited.iter().all(is_listed), "{id}");
            }
        }
    }

    #[test]
    fn every_nvidia_model_has_a_first_cuda_release() {
        for (id, model) in models().filter(|(_, model)| model.vendor.as_deref() == Some("NVIDIA")) {
            let found = Catalogue::default().find(id).unwrap();
            assert!(found.first_cuda.is_some() && found.name == model.name, "{id}");
        }
    }
}
