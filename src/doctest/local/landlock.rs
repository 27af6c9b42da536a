//! Isolation that needs no program: Landlock for files and signals, and a seccomp filter for the network.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::sandbox::View;

/// Before this, Landlock let a file be emptied.
const OLDEST: ABI = ABI::V3;
const NEWEST: ABI = ABI::V9;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// Confines this thread, and all that it starts.
pub(super) fn confine(view: &View) -> Result<()> {
    let (all, read) = (AccessFs::from_all(NEWEST), AccessFs::from_read(NEWEST));
    let mut readable = view.shown.clone();
    let hidden: Vec<PathBuf> = view.hidden.iter().cloned().chain(["/dev".into()]).collect();
    all_but(Path::new("/"), &hidden, &mut readable);
    let writable = DEVICES.iter().map(PathBuf::from).chain(view.gpus.iter().chain([&view.writable]).cloned());
    // CUDA will not start unless it can name its threads in /proc. Root could set the kernel's options there too.
    let proc = (!view.gpus.is_empty() && !rustix::process::geteuid().is_root()).then_some("/proc");
    let required =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::from_all(OLDEST));
    required
        .ok()
        .context("it needs Linux 6.2 or later, with Landlock turned on")?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(all)?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(proc, AccessFs::WriteFile | AccessFs::Truncate))?
        .add_rules(path_beneath_rules(writable, all))?
        .restrict_self()?;

    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // Only the newest Landlock keeps a program from the sockets of services, such as the user's systemd or ssh-agent.
    // CUDA must still be able to open one of its own. io_uring can do all this too.
    let is_network = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, libc::AF_UNIX as u64)?;
    let refused = [
        (libc::SYS_socket, vec![SeccompRule::new(vec![is_network])?]),
        (libc::SYS_connect, vec![]),
        (libc::SYS_io_uring_setup, vec![]),
    ];
    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let filter = SeccompFilter::new(refused.into(), SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// Landlock can only allow, so a folder is hidden by allowing everything round it.
fn all_but(path: &Path, hidden: &[PathBuf], allowed: &mut Vec<PathBuf>) {
    match hidden.iter().find(|folder| folder.starts_with(path)) {
        None if path.is_symlink() => {}
        None => allowed.push(path.to_owned()),
        Some(folder) if folder == path => {}
        Some(_) => {
            for entry in path.read_dir().into_iter().flatten().flatten() {
                all_but(&entry.path(), hidden, allowed);
            }
        }
    }
}
