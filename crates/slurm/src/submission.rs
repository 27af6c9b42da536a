//! Writes a request out as a reader would type it, for pages and for the browser alike.

use std::fmt;

use crate::Command;

/// A command goes on to a further line rather than pass this width.
const WIDTH: usize = 80;

/// A batch script, or a command line. `Display` writes it, with a final newline.
#[derive(Clone, Copy, Debug)]
pub struct Submission<'a> {
    /// `sbatch` gives a script.
    pub command: Command,
    /// Unquoted words, as in [`Plan::options`](crate::Plan::options).
    pub options: &'a [String],
    /// Shell code, written as it is: a script's body, or the program of a command. `srun` with none opens a shell.
    pub run: &'a str,
}

impl fmt::Display for Submission<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = self.run.trim_start_matches(['\r', '\n']).trim_end();
        if self.command == Command::Sbatch {
            writeln!(f, "#!/bin/bash")?;
            for option in self.options {
                writeln!(f, "#SBATCH {}", directive(option))?;
            }
            return if run.is_empty() { Ok(()) } else { writeln!(f, "\n{run}") };
        }
        let run = if run.is_empty() && self.command == Command::Srun { "--pty bash" } else { run };
        let options = self.options.iter().map(|option| shell_word(option));
        let mut line = self.command.name().to_owned();
        for word in options.chain((!run.is_empty()).then(|| run.to_owned())) {
            if line.len() + word.len() + " ".len() + " \\".len() > WIDTH {
                writeln!(f, "{line} \\")?;
                line = "   ".to_owned();
            }
            line.extend([" ", &word]);
        }
        writeln!(f, "{line}")
    }
}

/// An option such as `--constraint=a|b`, quoted for a command line.
pub fn shell_word(option: &str) -> String {
    quoted(option, in_shell)
}

/// An option, quoted for a directive.
pub(crate) fn directive(option: &str) -> String {
    quoted(option, in_directive)
}

/// An option whose value stays one piece of text on one line. A placeholder such as `--account=<account>` stays bare.
fn quoted(option: &str, quote: fn(&str) -> String) -> String {
    let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:,+=/%@".contains(c));
    let option = option.replace(char::is_control, " ");
    match option.split_once('=').filter(|(name, _)| is_plain(name)) {
        _ if is_plain(&option) => option,
        Some((name, value)) if value == format!("<{}>", name.trim_start_matches('-')) => option,
        Some((name, value)) => format!("{name}={}", quote(value)),
        None => quote(&option),
    }
}

/// In a directive, a backslash escapes inside either kind of quote.
fn in_directive(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

fn in_shell(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cluster, Mode, OptionName, Request};

    fn written(command: Command, options: &[&str], run: &str) -> String {
        let options: Vec<String> = options.iter().map(ToString::to_string).collect();
        Submission { command, options: &options, run }.to_string()
    }

    #[test]
    fn a_script_has_a_directive_for_each_option() {
        let script = written(Command::Sbatch, &["--account=<account>", "--constraint=a|b", "--exclusive"], "date\n");
        let directives = "#SBATCH --account=<account>\n#SBATCH --constraint=\"a|b\"\n#SBATCH --exclusive\n";
        assert_eq!(script, format!("#!/bin/bash\n{directives}\ndate\n"));
    }

    #[test]
    fn a_long_command_goes_on_and_srun_opens_a_shell() {
        let options = ["--partition=gengpu", "--constraint=a&b", "--gres=gpu:a100:2", "--cpus-per-task=32"];
        let expected =
            "srun --partition=gengpu --constraint='a&b' --gres=gpu:a100:2 \\\n    --cpus-per-task=32 --pty bash\n";
        assert_eq!(written(Command::Srun, &options, ""), expected);
        assert_eq!(written(Command::Salloc, &options[..1], ""), "salloc --partition=gengpu\n");
    }

    #[test]
    fn a_value_stays_text() {
        let option = "--comment=it's \"a\" \\ #1; `id`\ndate";
        let script = written(Command::Sbatch, &[option], "");
        let request = Request::from_script(&script, &Cluster::default(), Mode::default());
        let read = request.components[0].get(OptionName::Comment).and_then(|comment| comment.value.as_deref());
        assert_eq!((read, script.lines().count()), (Some("it's \"a\" \\ #1; `id` date"), 2));
        assert_eq!(written(Command::Salloc, &[option], ""), "salloc --comment='it'\\''s \"a\" \\ #1; `id` date'\n");
    }
}
