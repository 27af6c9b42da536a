//! Which CUDA releases work with which GPUs and drivers.

use std::sync::LazyLock;

use crate::schema::{GpuModel, Release};

base::record! {
    /// The drivers that one CUDA release needs.
    struct Drivers {
        /// The driver that came with it.
        driver: Release,
        /// The oldest that runs it at all, under minor-version compatibility.
        minimum_driver: Release,
        /// Where the figures come from.
        sources: Vec<String>,
    }
}

/// Oldest first.
static RELEASES: LazyLock<Vec<(Release, Drivers)>> = LazyLock::new(|| {
    let named = super::table(&super::embedded(include_str!("cuda.yaml")), "releases").into_iter();
    let mut releases = Vec::from_iter(named.filter_map(|(name, drivers)| Some((Release::leading(&name)?, drivers))));
    releases.sort_by(|a, b| a.0.cmp(&b.0));
    releases
});

/// The driver that came with a release, and the oldest that runs it. A release that the catalogue lacks needs at least
/// what the one before it does, and in a new major series, that one's own driver.
fn drivers(cuda: &Release) -> Option<(&'static Release, &'static Release)> {
    let (release, drivers) = RELEASES[..RELEASES.partition_point(|(release, _)| release <= cuda)].last()?;
    let own = drivers.driver.as_ref()?;
    let is_same_series = release.numbers()[0] == cuda.numbers()[0];
    Some((own, if is_same_series { drivers.minimum_driver.as_ref().unwrap_or(own) } else { own }))
}

/// The newest release in the catalogue that a driver supports in full.
pub fn newest_for(driver: &Release) -> Option<&'static Release> {
    let supported = |drivers: &Drivers| drivers.driver.as_ref().is_some_and(|needed| !driver.is_before(needed));
    RELEASES.iter().filter(|(_, drivers)| supported(drivers)).map(|(release, _)| release).max()
}

/// How a CUDA release fares on a GPU. Each refusal holds the release or driver that would do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Support {
    /// It works.
    Full,
    /// The driver is older than the release's own, so only minor-version compatibility runs it: no PTX is compiled.
    MinorVersion(Release),
    /// The driver is too old.
    DriverTooOld(Release),
    /// It came before the GPU, and cannot target it.
    TooOld(Release),
    /// It has dropped the GPU.
    TooNew(Release),
}

impl Support {
    /// Whether the release does not work.
    pub fn is_refusal(&self) -> bool {
        !matches!(self, Self::Full | Self::MinorVersion(_))
    }
}

/// How `cuda` fares on a model, and with a driver if that is known. `None` where the model has no known CUDA support.
pub fn support(cuda: &Release, model: &GpuModel, driver: Option<&Release>) -> Option<Support> {
    if let Some(refusal) = outside(cuda, Some(model.first_cuda.as_ref()?), model.last_cuda.as_ref()) {
        return Some(refusal);
    }
    let Some((driver, (own, minimum))) = driver.zip(drivers(cuda)) else { return Some(Support::Full) };
    Some(match (driver.is_before(minimum), driver.is_before(own)) {
        (true, _) => Support::DriverTooOld(minimum.clone()),
        (false, true) => Support::MinorVersion(own.clone()),
        (false, false) => Support::Full,
    })
}

/// The refusal of a release that is not between the first and the last that will do.
pub(super) fn outside(cuda: &Release, first: Option<&Release>, last: Option<&Release>) -> Option<Support> {
    let too_old = first.filter(|first| cuda.is_before(first)).cloned().map(Support::TooOld);
    too_old.or_else(|| last.filter(|last| last.is_before(cuda)).cloned().map(Support::TooNew))
}

/// Whether `cuda` can build for an earlier GPU of the same major compute capability, whose code runs on `model` too.
pub fn builds_for_a_relative(cuda: &Release, model: &GpuModel) -> bool {
    let Some(major) = model.compute_capability.as_ref().and_then(|own| own.numbers().first()) else { return false };
    let oldest = super::architecture(&format!("{major}.0")).and_then(|oldest| oldest.first_cuda.as_ref());
    oldest.is_some_and(|first| !cuda.is_before(first))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::Catalogue;

    fn release(text: &str) -> Release {
        text.parse().unwrap()
    }

    #[test]
    fn a_release_needs_both_the_gpu_and_the_driver() {
        let on = |cuda, gpu, driver| support(&release(cuda), &Catalogue::default().find(gpu)?, Some(&release(driver)));
        assert_eq!(on("11.7", "h100", "570"), Some(Support::TooOld(release("11.8"))));
        assert_eq!(on("11.8.0", "k80", "520.61.05"), Some(Support::Full));
        assert_eq!(on("12.0", "k80", "570"), Some(Support::TooNew(release("11.8"))));
        assert_eq!(on("12.8", "a100", "570"), Some(Support::Full));
        assert_eq!(on("12.8", "a100", "550.54"), Some(Support::MinorVersion(release("570.26"))));
        assert_eq!(on("13.0", "a100", "570.86"), Some(Support::DriverTooOld(release("580"))));
        assert_eq!(on("13.5", "a100", "615.71"), Some(Support::MinorVersion(release("620"))));
        assert_eq!(on("13.99", "a100", "570.86"), Some(Support::DriverTooOld(release("580"))));
        assert!(matches!(on("19.0", "a100", "595.45"), Some(Support::DriverTooOld(_))));
        assert_eq!(on("12.8", "mi250x", "570"), None);
        assert_eq!(newest_for(&release("570.86.15")), Some(&release("12.8")));
    }
}
