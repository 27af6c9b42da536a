//! Respells options as people do, mostly rightly.

use fastrand::Rng;

use super::dice::{chance, pick};

const SHORT: [(&str, char); 11] = [
    ("account", 'A'),
    ("array", 'a'),
    ("constraint", 'C'),
    ("cpus-per-task", 'c'),
    ("gpus", 'G'),
    ("nodelist", 'w'),
    ("nodes", 'N'),
    ("ntasks", 'n'),
    ("partition", 'p'),
    ("qos", 'q'),
    ("time", 't'),
];

/// The options in any order and any of their spellings. One in ten requests has a slip or an oddity in one line.
pub(super) fn vary(rng: &mut Rng, options: &[String]) -> Vec<String> {
    let odd_one = chance(rng, 10).then(|| rng.usize(..options.len().max(1)));
    let respell = |(at, option): (usize, &String)| match option[2..].split_once('=') {
        Some((name, value)) if odd_one == Some(at) => oddly(rng, name, value),
        Some((name, value)) => plainly(rng, name, value),
        None => option.clone(),
    };
    let mut lines: Vec<String> = options.iter().enumerate().map(respell).collect();
    rng.shuffle(&mut lines);
    lines
}

fn plainly(rng: &mut Rng, name: &str, value: &str) -> String {
    match SHORT.iter().find(|(long, _)| *long == name).filter(|_| chance(rng, 40)) {
        Some((_, letter)) => format!("-{letter}{}{value}", pick(rng, &[" ", " ", ""])),
        None => format!("--{name}{}{value}", pick(rng, &["=", "=", "=", "=", " "])),
    }
}

fn oddly(rng: &mut Rng, name: &str, value: &str) -> String {
    let shortened = &name[..rng.usize(2..=name.len())];
    let forms = [
        format!("--{shortened}={value}"),
        format!("--{}s={value}", name.replace('-', "_")),
        format!("-{name}={value}"),
        format!("\u{2013}{name}={value}"),
        format!("--{name} = {value}"),
        format!("--{name}=\"{value}\""),
        format!("--{name}={value}  # as needed"),
        format!("--{name}={value} // as needed"),
        format!("--{name}=0 --{name}={value}"),
        format!("--{name}={value}.5"),
        format!("--{name}={}", value.to_uppercase()),
        format!("--{name}=0"),
        format!("--{name}="),
        format!("# SBATCH --{name}={value}"),
        format!("##SBATCH --{name}={value}"),
    ];
    pick(rng, &forms)
}
