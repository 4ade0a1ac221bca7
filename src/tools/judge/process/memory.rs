//! How much memory a child has held.
//!
//! Memory is what is resident, sampled from `/proc` and confirmed by `wait4`. An address-space limit would not do: a
//! JVM reserves far more than it uses.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::tools::host::machine::kilobyte_field;

fn proc_file(pid: &str, name: &str) -> String {
    fs::read_to_string(format!("/proc/{pid}/{name}")).unwrap_or_default()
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
        let status = proc_file(pid, "status");
        sizes.push(kilobyte_field(&status, "VmRSS").unwrap_or(0));
        peak = peak.max(kilobyte_field(&status, "VmHWM"));
        family.extend(children(pid));
    }
    let peak = peak?;
    let sum = sizes.iter().sum::<u64>();
    if sum < peak + (4 << 20) {
        return Some(peak.max(sum));
    }
    // After a fork, each process counts the same pages as resident. `Pss` shares them out, but is slow to read.
    let shares = family.iter().take(MOST_PROCESSES).map(|pid| kilobyte_field(&proc_file(pid, "smaps_rollup"), "Pss"));
    Some(peak.max(shares.flatten().sum()))
}

/// The peak that `wait4` gave, if it is the child's own. On Linux it starts from the parent's peak.
pub(super) fn own_peak(usage: &libc::rusage) -> Option<u64> {
    static OURS: AtomicU64 = AtomicU64::new(0);
    const SLACK: u64 = 1 << 20;
    let peak = usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
    if peak > OURS.load(Relaxed) + SLACK {
        OURS.fetch_max(kilobyte_field(&proc_file("self", "status"), "VmHWM").unwrap_or(0), Relaxed);
    }
    (peak > OURS.load(Relaxed) + SLACK).then_some(peak)
}
