//! A module's default, and the versions that a hand-written entry names, must exist.

use base::rules::data::UNKNOWN_NAME;
use base::suggest;
use shell::modules::Wanted;

use super::{Checker, Names, with_facts};
use crate::database::origin::Origin;
use crate::schema::{Modulefile, items};

impl Checker<'_> {
    pub(super) fn modules(&self) {
        for (name, module) in with_facts(&self.cluster.facts.modules) {
            let origin = self.at(&["modules", name]);
            self.names(&Names::of("version", &module.versions, false), &origin, "default", &module.default);
            let written = origin.only(false);
            self.named_modules(&module.alias_of, &module.file, &written);
            for (version, facts) in with_facts(&module.versions).filter(|_| written.span().is_some()) {
                self.named_modules(&facts.alias_of, &facts.file, &written.at(&["versions", version]));
            }
        }
    }

    fn named_modules(&self, alias_of: &Option<String>, file: &Modulefile, written: &Origin) {
        let named = [
            ("alias_of", alias_of.as_slice()),
            ("requires", items(&file.requires)),
            ("requires_any", &items(&file.requires_any).concat()),
            ("loads", items(&file.loads)),
        ];
        for (key, word) in named.iter().flat_map(|(key, words)| words.iter().map(move |word| (key, word))) {
            let wanted = Wanted::without_variants(word, self.cluster.installed_modules().list);
            if let Some((module, version)) = wanted.module.zip(wanted.version).filter(|_| wanted.is_wrong_version()) {
                let message = format!("`{}` has no version `{version}`", wanted.name);
                let help = suggest::hint(version, module.versions.iter().flatten().map(|(known, _)| known.as_str()));
                self.report(&UNKNOWN_NAME, &written.at(&[key]), &[word], message, help);
            }
        }
    }
}
