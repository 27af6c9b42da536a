//! Holds admission against a real Slurm: draws clusters and scripts, records what Slurm does, and scores the model.

mod advice;
mod draw;
mod plans;
mod recording;
mod running;
mod score;
mod submit;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;

use crate::{recording::Recording, running::Lab};

/// A FOLDER holds slurm.conf, gres.conf and sacctmgr.txt. One that is missing, and is named centre-SEED or odd-SEED,
/// is drawn from that seed. Set LAB_SLURM to use a Slurm that is not on the system's PATH.
#[derive(Parser)]
enum Command {
    /// Put each folder's scripts to a real Slurm, and keep its answers and dumps in FOLDER/RELEASE. Needs root
    Record {
        #[arg(required = true, value_name = "FOLDER")]
        folders: Vec<PathBuf>,
        #[command(flatten)]
        scripts: ScriptSource,
        /// How many copies of the cluster share the scripts
        #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
        labs: u8,
    },
    /// Compare the model with every recording under these paths. Fails if a release is below the standard
    Score {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Also list the jobs that run on other terms, or with another size, than Slurm gave them
        #[arg(long)]
        jobs: bool,
    },
    /// Check that a real Slurm starts every generated request, and none that is past the stated limits. Needs root
    Plans {
        #[arg(required = true, value_name = "FOLDER")]
        folders: Vec<PathBuf>,
    },
    /// Check that a real Slurm starts what the script checker makes of drawn scripts that do not run. Needs root
    Advice {
        #[arg(required = true, value_name = "FOLDER")]
        folders: Vec<PathBuf>,
        /// How many scripts to draw, of which about half do not run
        #[arg(long, default_value_t = 100)]
        count: usize,
        /// The seed to draw them from
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Time the verdicts of every recording under these paths, with its submit filter and without. Build with --release
    Time {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// The part that runs inside a lab: prints an answer for each script of a file
    #[command(hide = true)]
    Submit { scripts: PathBuf },
}

/// Where the scripts come from when the folder has no scripts.jsonl yet.
#[derive(clap::Args)]
struct ScriptSource {
    /// Take these scripts, and draw none: on each line, a JSON object with a `script`
    #[arg(long, value_name = "FILE")]
    scripts: Option<PathBuf>,
    /// How many scripts to draw
    #[arg(long, default_value_t = 250)]
    count: usize,
    /// The seed to draw them from [default: the folder's, or 1]
    #[arg(long)]
    seed: Option<u64>,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Record { folders, scripts, labs } => {
            folders.iter().try_for_each(|folder| record(folder, &scripts, labs.into()))
        }
        Command::Score { paths, jobs } => {
            let scores = score::by_release(&paths, jobs)?;
            ensure!(!scores.is_empty(), "there is no recording there");
            scores.values().flat_map(|score| &score.differences).for_each(|text| println!("{text}\n"));
            print!("{}", score::table(&scores));
            ensure!(scores.values().all(score::Score::meets_standard), "a release is below the standard");
            Ok(())
        }
        Command::Plans { folders } => folders.iter().try_for_each(|folder| plans::check(folder)),
        Command::Advice { folders, count, seed } => {
            folders.iter().try_for_each(|folder| advice::check(folder, seed, count))
        }
        Command::Time { paths } => timing::print(&paths),
        Command::Submit { scripts } => submit::all(&scripts),
    }
}

fn record(folder: &Path, source: &ScriptSource, labs: usize) -> Result<()> {
    let lab = Lab::up(folder)?;
    let recording = Recording::new(folder.join(lab.release()?));
    lab.dump(&recording.dumps())?;
    let file = recording.scripts_file();
    let scripts = match &source.scripts {
        Some(given) => recording::read_scripts(given)?,
        None if file.exists() => recording::read_scripts(&file)?,
        None => {
            let seed = source.seed.or(draw::seed_of(folder)).unwrap_or(1);
            draw::scripts(&recording.cluster()?, seed, source.count)
        }
    };
    // Another release may be reading the file just now, so it is written only once.
    if file.exists() {
        ensure!(recording::read_scripts(&file)? == scripts, "{} holds other scripts", file.display());
    } else {
        recording::write_scripts(&file, &scripts)?;
    }
    recording.write_answers(&lab.answers(&scripts, labs)?)?;
    println!("Recorded {} scripts in {recording}", scripts.len());
    Ok(())
}
