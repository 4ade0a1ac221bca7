//! How much memory a child has held.
//!
//! Memory is what is resident, sampled from `/proc` and confirmed by `wait4`. An address-space limit would not do: a
//! JVM reserves far more than it uses.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use procfs_core::FromRead;
use procfs_core::process::{SmapsRollup, Status};

use crate::tools::host::machine;

/// A process's share of the pages that it holds.
fn proportional_bytes(pid: &String) -> Option<u64> {
    let rollup = SmapsRollup::from_file(format!("/proc/{pid}/smaps_rollup")).ok()?;
    rollup.memory_map_rollup.iter().next()?.extension.map.get("Pss").copied()
}

/// The kernel lists a child under the thread that started it.
fn children(pid: &str) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.flat_map(|list| Vec::from_iter(list.split_whitespace().map(String::from))).collect()
}

/// The most that a process and its descendants are known to have held at once.
pub(super) fn resident(pid: libc::pid_t) -> Option<u64> {
    const MOST_PROCESSES: usize = 256;
    let mut family = vec![pid.to_string()];
    let mut sizes = Vec::new();
    let mut peak = None;
    while let Some(pid) = family.get(sizes.len()).filter(|_| sizes.len() < MOST_PROCESSES) {
        let status = Status::from_file(format!("/proc/{pid}/status")).ok();
        sizes.push(1024 * status.as_ref().and_then(|status| status.vmrss).unwrap_or(0));
        peak = peak.max(status.and_then(|status| Some(1024 * status.vmhwm?)));
        family.extend(children(pid));
    }
    let peak = peak?;
    let sum = sizes.iter().sum::<u64>();
    if sum < peak + (4 << 20) {
        return Some(peak.max(sum));
    }
    // After a fork, each process counts the same pages as resident. `Pss` shares them out, but is slow to read.
    Some(peak.max(family.iter().take(MOST_PROCESSES).filter_map(proportional_bytes).sum()))
}

/// The peak that `wait4` gave, if it is the child's own. On Linux it starts from the parent's peak.
pub(super) fn own_peak(usage: &libc::rusage) -> Option<u64> {
    static OURS: AtomicU64 = AtomicU64::new(0);
    const SLACK: u64 = 1 << 20;
    let peak = usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
    if peak > OURS.load(Relaxed) + SLACK {
        OURS.fetch_max(machine::own_peak().unwrap_or(0), Relaxed);
    }
    (peak > OURS.load(Relaxed) + SLACK).then_some(peak)
}
