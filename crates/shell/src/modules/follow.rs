//! What each `module` command does to the loaded modules. The checks and the local runner's stand-in both use it.
//!
//! Where the two module systems differ and the database names neither, it follows the one that refuses less.

use rustc_hash::FxHashSet;
use slurm::{UNKNOWN, Word};

use super::call::{Action, Call};
use super::fault::{Cause, Fault};
use super::state::{Loaded, Standing, State, are_of_one_family};
use super::{Installed, Modulefile, Wanted, full_name};

/// More modules than any shell has loaded. Beyond it the oldest are forgotten, which keeps each command cheap.
const MOST_LOADED: usize = 300;

/// One word of a command being followed, with all that it loads in turn.
struct Step<'a, Place> {
    state: &'a mut State<Place>,
    installed: Installed<'a>,
    place: Place,
    /// The modules that it has begun to load, so that a circle of them ends.
    begun: FxHashSet<String>,
    faults: Vec<Fault>,
}

impl<Place: Clone> State<Place> {
    /// Follows a command, and gives the faults of each word. A module that fails only for what else is loaded counts
    /// as loaded, so that one mistake makes one fault.
    pub fn follow<'w>(
        &mut self,
        call: &'w Call,
        installed: Installed,
        place: impl Fn(&Word) -> Place,
    ) -> Vec<(&'w Word, Fault)> {
        let named = call.modules();
        let mut to_load = &named[..0];
        match call.action {
            Action::Load => {
                // To Environment Modules, `module load a -b` turns a variant off.
                let dropped =
                    call.dropped.iter().filter(|_| call.command.is_none() || !installed.is_environment_modules());
                dropped.for_each(|word| self.unload(word, call, installed));
                to_load = &named;
            }
            Action::Unload => named.iter().for_each(|(_, word)| self.unload(word, call, installed)),
            Action::Swap => {
                match named.as_slice() {
                    [(_, new)] => self.unload(installed.resolve(new).name, call, installed),
                    [(_, old), ..] => self.unload(old, call, installed),
                    [] => {}
                }
                to_load = &named[named.len().saturating_sub(1)..];
            }
            Action::Purge => self.purge(call.is_forced, installed),
            Action::Restore => {
                *self = Self { may_have_more: true, has_own_tree: self.has_own_tree, ..Self::at_login() };
            }
            Action::LoadSome => self.may_have_more = true,
            Action::Use => self.has_own_tree = true,
            Action::List | Action::IsLoaded | Action::Other | Action::Unknown => {}
        }
        let mut faults = Vec::new();
        for (word, text) in to_load {
            let mut step = Step::new(self, installed, place(word));
            step.load_named(text);
            faults.extend(step.faults.into_iter().map(|fault| (*word, fault)));
            self.settle(installed);
        }
        faults
    }

    fn purge(&mut self, is_forced: bool, installed: Installed) {
        self.loaded.retain(|module| !is_forced && installed.is_sticky(&module.name));
        self.may_have_more = false;
        self.is_complete = is_forced || !installed.has_sticky();
    }

    fn unload(&mut self, word: &str, call: &Call, installed: Installed) {
        let Some(index) = self.position(word, installed) else { return };
        if !call.is_forced && installed.is_sticky(&self.loaded[index].name) {
            return;
        }
        let gone = self.remove(index, installed);
        if installed.is_environment_modules() && call.action != Action::Swap {
            self.remove_dependents(&gone, installed);
        }
        self.settle(installed);
    }

    /// The loaded module that a word means to `unload` or `is-loaded`. Lmod takes no alias or part of a version there.
    pub fn position(&self, word: &str, installed: Installed) -> Option<usize> {
        let wanted = if installed.is_lmod() { Wanted::new(word, installed.list) } else { installed.resolve(word) };
        self.loaded.iter().rposition(|module| {
            let is_whole =
                wanted.version.zip(module.version.as_deref()).is_none_or(|(wanted, loaded)| wanted == loaded);
            module.is(&wanted) && (is_whole || module.word == word || !installed.is_lmod())
        })
    }

    /// Unloads a module, with those that it loaded and no other one needs.
    fn remove(&mut self, index: usize, installed: Installed) -> Loaded<Place> {
        let gone = self.loaded.remove(index);
        let file = gone.file(installed).filter(|_| gone.standing != Standing::Inactive);
        let owns_loads = file.is_some_and(|file| file.owns_loads);
        for word in file.map_or(&[][..], |file| &file.loads[..]) {
            // Otherwise the list does not say which of Lmod's ways loaded them, and those differ in what they leave.
            self.is_complete &= owns_loads;
            let wanted = installed.resolve(word);
            let Some(index) = self.loaded.iter().rposition(|module| module.is(&wanted)) else { continue };
            let dependency = &self.loaded[index];
            if owns_loads
                || (dependency.is_dependency() && !self.active().any(|other| other.loads(dependency, installed)))
            {
                self.remove(index, installed);
            } else {
                self.loaded[index].is_sure &= installed.is_environment_modules();
            }
        }
        gone
    }

    /// Environment Modules unloads whatever needed a module that goes.
    fn remove_dependents(&mut self, gone: &Loaded<Place>, installed: Installed) {
        while let Some(index) = self.loaded.iter().position(|module| module.loads(gone, installed)) {
            let dependent = self.remove(index, installed);
            self.remove_dependents(&dependent, installed);
        }
    }

    /// When the way to a module closes, Lmod loads another build of it, or sets it aside until there is one.
    fn settle(&mut self, installed: Installed) {
        let in_hierarchy = self.loaded.iter().filter(|module| module.standing != Standing::Free);
        for name in Vec::from_iter(in_hierarchy.map(|module| module.name.clone())) {
            let Some(index) = self.loaded.iter().position(|module| module.name == name) else { continue };
            let module = &self.loaded[index];
            let is_open = |file: Option<&Modulefile>| file.is_none_or(|file| self.missing(file, installed).is_none());
            let was_inactive = module.standing == Standing::Inactive;
            if !was_inactive && is_open(module.file(installed)) {
                continue;
            }
            let wanted = installed.resolve(&module.word);
            let has_build = is_open(wanted.module.map(|listed| listed.file_of(self.version_for(&wanted, installed))));
            if has_build {
                let module = self.remove(index, installed);
                Step::new(self, installed, module.place).load(&installed.resolve(&module.word), &module.through);
            } else if !was_inactive {
                let module = self.remove(index, installed);
                self.loaded.push(Loaded { standing: Standing::Inactive, ..module });
            }
        }
    }
}

impl<'a, Place: Clone> Step<'a, Place> {
    fn new(state: &'a mut State<Place>, installed: Installed<'a>, place: Place) -> Self {
        Self { state, installed, place, begun: FxHashSet::default(), faults: Vec::new() }
    }

    fn refuse(&mut self, name: &str, version: Option<&str>, cause: Cause, is_certain: bool) {
        self.faults.push(Fault { name: name.to_owned(), version: version.map(str::to_owned), cause, is_certain });
    }

    /// Loads a word of the command.
    fn load_named(&mut self, word: &str) {
        let wanted = self.installed.resolve(word);
        match self.spelling_fault(word, &wanted) {
            Some(cause) => {
                let is_certain = match cause {
                    Cause::UnknownName => !self.state.has_own_tree && !self.installed.is_partial(),
                    Cause::UnknownVersion => !self.state.has_own_tree && !self.installed.lacks_versions_of(wanted.name),
                    _ => matches!(cause, Cause::AtSign),
                };
                self.refuse(wanted.name, wanted.version, cause, is_certain);
                self.state.may_have_more = true;
            }
            None => self.load(&wanted, wanted.name),
        }
    }

    fn spelling_fault(&self, word: &str, wanted: &Wanted) -> Option<Cause> {
        self.installed.list?;
        let is_unlisted = wanted.module.is_none() || wanted.is_wrong_version();
        if is_unlisted
            && [wanted.name, &full_name(wanted.name, wanted.version)].iter().any(|own| self.installed.is_withheld(own))
        {
            return Some(Cause::Untold);
        }
        if wanted.module.is_none() {
            // A path or a placeholder may be anything.
            let is_name = word.starts_with(char::is_alphanumeric) && !wanted.name.contains(UNKNOWN);
            let is_folder = self.installed.is_folder(if word.contains(UNKNOWN) { wanted.name } else { word });
            return Some(if is_name && !is_folder { Cause::UnknownName } else { Cause::Untold });
        }
        let is_lmod = self.installed.is_lmod();
        if is_lmod && word.strip_prefix(wanted.name).is_some_and(|rest| rest.starts_with('@')) {
            return Some(Cause::AtSign);
        }
        let lacks_latest = is_lmod && wanted.version == Some("latest") && wanted.chosen().is_none();
        (lacks_latest || wanted.is_wrong_version()).then_some(Cause::UnknownVersion)
    }

    /// Loads a module, with those that it loads itself.
    fn load(&mut self, wanted: &Wanted, through: &str) {
        let installed = self.installed;
        let written = wanted.version.filter(|version| !version.contains(UNKNOWN));
        let version = self.state.version_for(wanted, installed).or(written);
        let mut new = Loaded {
            name: wanted.name.to_owned(),
            version: version.map(str::to_owned),
            word: wanted.to_string(),
            through: through.to_owned(),
            place: self.place.clone(),
            is_sure: true,
            standing: Standing::Free,
        };
        if self.begun.len() >= MOST_LOADED || !self.begun.insert(new.full_name()) {
            return self.state.doubt();
        }
        let is_same = |old: &&mut Loaded<Place>| old.name == new.name && old.version == new.version;
        if let Some(old) = self.state.loaded.iter_mut().find(is_same).filter(|_| installed.is_environment_modules()) {
            // It is not loaded again, but no longer goes with the module that loaded it.
            *old = new;
            return;
        }
        let unknown = Modulefile::default();
        let file = new.file(installed).unwrap_or(&unknown);
        if file.forbidden {
            self.refuse(wanted.name, version, Cause::Forbidden, !new.is_dependency());
        }
        let unmet = self.prerequisite_fault(file, &new);
        if file.has_needs() && self.state.missing(file, installed).is_none() && !installed.is_environment_modules() {
            new.standing = Standing::Reached;
        }
        self.make_room(&new, file);
        for word in &file.loads {
            if !self.state.has(word, installed) {
                self.load(&installed.resolve(word), through);
            }
        }
        // It may load its own prerequisite.
        self.faults.extend(unmet.filter(|_| self.state.missing(file, installed).is_some()));
        if !file.says_what_it_loads {
            self.state.doubt();
        }
        self.state.has_own_tree |= file.adds_modules;
        if self.state.loaded.len() >= MOST_LOADED {
            self.state.loaded.remove(0);
            self.state.may_have_more = true;
        }
        self.state.loaded.push(new);
    }

    fn prerequisite_fault(&self, file: &Modulefile, new: &Loaded<Place>) -> Option<Fault> {
        let (state, installed) = (&*self.state, self.installed);
        let (key, ways) = state.missing(file, installed).filter(|_| !new.is_dependency())?;
        let is_barred = ways.iter().all(|way| way.iter().any(|word| state.rules_out(word, installed)));
        Some(Fault {
            name: new.name.clone(),
            version: new.version.clone(),
            cause: Cause::Prerequisite { key, ways: ways.to_vec(), may_be_met: state.may_have_more },
            is_certain: !state.may_have_more && (state.is_complete || is_barred),
        })
    }

    /// Unloads what a module replaces, and notes what it cannot stand beside.
    fn make_room(&mut self, new: &Loaded<Place>, file: &Modulefile) {
        let installed = self.installed;
        // Environment Modules keeps two versions of one module side by side.
        if !installed.is_environment_modules() {
            self.remove_all(|old| old.name == new.name);
        }
        for word in &file.unloads {
            self.remove_all(|old| old.is(&installed.resolve(word)));
        }
        if let Some((other, is_sure)) = self.state.conflict(new, installed) {
            let cause = Cause::Conflict { other: other.full_name() };
            // A module may load another only where that does no harm.
            self.refuse(&new.name, new.version.as_deref(), cause, is_sure && !new.is_dependency());
        }
        if file.family.is_some() {
            self.remove_all(|old| are_of_one_family(new, old, installed));
        }
    }

    fn remove_all(&mut self, is_meant: impl Fn(&Loaded<Place>) -> bool) {
        while let Some(index) = self.state.loaded.iter().position(&is_meant) {
            self.state.remove(index, self.installed);
        }
    }
}
