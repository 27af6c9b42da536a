//! `gresbook serve`

use std::net::IpAddr;
use std::time::Instant;

use anyhow::{Context, ensure};
use base::diagnostic::Diagnostic;
use base::text::count;
use gresbook::live::{Live, Use, Watcher};
use gresbook::serve::{self, Server, Snapshots};
use site::config::CLUSTER;

use super::output::{self, Summary};
use super::{Location, Outcome};

/// Preview the site: rebuild what each change affects, and update the browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gresbook serve --port 8000")]
pub(super) struct Arguments {
    /// The port to listen on [default: the first free one from 3000]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on
    #[arg(long, value_name = "H", default_value = "127.0.0.1")]
    host: String,
    /// Look for changes on a timer. This is the default on network file systems, which send no events
    #[arg(long)]
    poll: bool,
    /// Show this snapshot of what is free, written by `gresbook status`; {cluster} stands for a cluster's name
    #[arg(long, value_name = "FILE")]
    status: Option<String>,
    /// Show made-up live figures, which are labelled as a sample
    #[arg(long, conflicts_with = "status")]
    sample_status: bool,
}

pub(super) fn run(arguments: &Arguments, location: &Location) -> anyhow::Result<Outcome> {
    let files = location.files()?;
    if let Some(file) = arguments.status.as_ref().filter(|file| !file.contains(CLUSTER)) {
        std::fs::read(file).with_context(|| format!("cannot read the snapshot {file}"))?;
    }
    let listener = serve::listen(host(&arguments.host)?, arguments.port)?;
    let address = listener.local_addr()?;
    let mut watcher = Watcher::new(files.root(), arguments.poll);
    let started = Instant::now();
    let mut live = Live::start(files, Use::Preview);
    let saved = arguments.status.as_deref().map(|file| Snapshots::Saved(file.into()));
    let snapshots = saved.or(arguments.sample_status.then_some(Snapshots::Sample));
    let server = Server::start(listener, &live, snapshots).context("cannot start the server")?;
    let mut left_out = live.site().publication.summary();
    left_out.iter().for_each(output::progress);
    let mut known = report(&live, &[], "Built", started)?;
    output::result(format_args!("Serving on http://{address}/"))?;
    loop {
        if let Some(reason) = watcher.take_notice() {
            output::progress(format_args!("Polling for changes: {reason}"));
        }
        let look = live.look;
        let named = watcher.wait(|| live.new_folders(), look);
        let started = Instant::now();
        let Some(update) = live.refresh_from(named) else { continue };
        server.publish(&live);
        let now_left_out = live.site().publication.summary();
        if now_left_out != left_out {
            left_out = now_left_out;
            left_out.iter().for_each(output::progress);
        }
        let changed = match update.changed.first() {
            Some(only) if update.changed.len() == 1 => only.clone(),
            _ => count(update.changed.len(), "file"),
        };
        known =
            report(&live, &known, &format!("{changed} changed; rebuilt {}", count(update.rebuilt, "page")), started)?;
    }
}

/// To look a name up, a static glibc loads the machine's own libraries, and crashes if they are of another release.
fn host(name: &str) -> anyhow::Result<&str> {
    let host = if name == "localhost" { "127.0.0.1" } else { name };
    let is_static = cfg!(all(target_env = "gnu", target_feature = "crt-static"));
    ensure!(
        !is_static || host.parse::<IpAddr>().is_ok(),
        "a static gresbook cannot look up `{host}`; give --host an IP address"
    );
    Ok(host)
}

/// Old warnings are only counted, or they would bury what the last edit has caused. Gives the problems now known.
fn report(live: &Live, before: &[Diagnostic], what: &str, started: Instant) -> anyhow::Result<Vec<Diagnostic>> {
    let (milliseconds, site) = (started.elapsed().as_millis(), live.site());
    let new_warnings = serve::new_among(&site.diagnostics, before).filter(|problem| !problem.is_error());
    let errors = site.diagnostics.iter().filter(|problem| problem.is_error());
    output::diagnostics(&Vec::from_iter(new_warnings.chain(errors).cloned()))?;
    output::progress(format_args!("{what} in {milliseconds} ms: {}", Summary::of(&site)));
    Ok(site.diagnostics.clone())
}
