//! What the controller's system would tell a filter, as far as the database declares it.

use crate::{CommandReply, SubmitFilter, filter::Description};

impl SubmitFilter {
    /// The index of the filter's own file that a path on the controller means: the one that shares most of its end.
    pub(super) fn own_file(&self, path: &str) -> Option<usize> {
        let is_meant = |name: &str| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        let files = self.files.iter().enumerate().filter(|(_, file)| is_meant(&file.name));
        files.max_by_key(|(_, file)| file.name.len()).map(|(index, _)| index)
    }

    /// The index of the file that `require` finds.
    pub(super) fn module(&self, name: &str) -> Option<usize> {
        let paths = Self::module_paths(name);
        paths.iter().find_map(|path| self.files.iter().position(|file| file.name == *path))
    }

    /// A file's text, or `Some(None)` if it does not exist.
    pub(super) fn text(&self, path: &str) -> Option<Option<&str>> {
        let own = || self.own_file(path).map(|index| Some(self.files[index].text.as_str()));
        self.texts.get(path).map(Option::as_deref).or_else(own)
    }

    /// The declared reply, or else what `id` or `groups` says of the reader.
    pub(super) fn reply(&self, command: &str, job: &Description) -> Option<CommandReply> {
        if let Some(reply) = self.commands.get(command) {
            return Some(reply.clone());
        }
        let words = Vec::from_iter(command.split_whitespace().filter(|word| !word.starts_with("2>")));
        let ([program, flags @ .., user], name) = (&words[..], &job.user.name) else { return None };
        let user = user.trim_matches(['\'', '"']);
        let mut letters = Vec::from_iter(flags.iter().flat_map(|flag| flag.bytes()).filter(|letter| *letter != b'-'));
        letters.sort_unstable();
        let groups = || job.user.groups.as_ref().map(|groups| groups.join(" "));
        let output = match (program.rsplit('/').next()?, &letters[..]) {
            _ if user != name && user.parse() != Ok(job.user_id()) => None,
            ("id", b"Gn") => groups(),
            ("id", b"nu") => Some(name.clone()),
            ("groups", b"") => groups().map(|groups| format!("{name} : {groups}")),
            _ => None,
        };
        output.map(|output| CommandReply { output: output + "\n", status: 0 })
    }
}
