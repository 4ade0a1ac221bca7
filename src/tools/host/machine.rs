//! What the operating system says about the machine and its memory.

use std::fs;

use procfs_core::process::Status;
use procfs_core::{CpuInfo, FromRead, Meminfo};

/// The most bytes that this process has held.
pub(crate) fn own_peak() -> Option<u64> {
    Some(Status::from_file("/proc/self/status").ok()?.vmhwm? * 1024)
}

/// The ranges of the processors that this process may run on, where the system says.
pub(crate) fn allowed_processors() -> Option<Vec<(u32, u32)>> {
    Status::from_file("/proc/self/status").ok()?.cpus_allowed_list
}

#[cfg(unix)]
fn physical_memory() -> u64 {
    // SAFETY: the call only reads a setting of the system.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    u64::try_from(pages).map_or(4 << 30, |pages| pages * rustix::param::page_size() as u64)
}

#[cfg(not(unix))]
fn physical_memory() -> u64 {
    4 << 30
}

#[cfg(unix)]
fn free_address_space() -> u64 {
    let address_space = rustix::process::getrlimit(rustix::process::Resource::As).current.unwrap_or(u64::MAX);
    // The program, its stacks and its allocator's arenas take address space too.
    address_space - (address_space / 2).min(256 << 20)
}

#[cfg(not(unix))]
fn free_address_space() -> u64 {
    u64::MAX
}

/// The bytes that all running cases may hold together: three quarters of what the process could get.
pub(crate) fn memory_share() -> u64 {
    memory_share_among(1)
}

/// The same for one of several processes on the machine, each of which has an address space of its own.
pub(crate) fn memory_share_among(processes: u64) -> u64 {
    let available = Meminfo::from_file("/proc/meminfo").ok().and_then(|memory| memory.mem_available);
    let of_group = super::control_groups::memory_limit("/proc/self".as_ref());
    let of_all = available.into_iter().chain(of_group).fold(physical_memory(), u64::min);
    (of_all / processes).min(free_address_space()) / 4 * 3
}

/// Makes the allocator hand large blocks back at once, so that the real memory follows the accounted memory.
pub(crate) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call only sets a tuning parameter of the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 10);
    }
}

/// Runs `work`, and tells by how much the process's resident memory rose meanwhile, where the system can say.
pub(crate) fn with_resident_growth<T>(work: impl FnOnce() -> T) -> (T, Option<u64>) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call only returns free pages to the system.
    unsafe {
        libc::malloc_trim(0);
    }
    // Writing 5 there resets the peak to the present size.
    let before = fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| own_peak());
    let result = work();
    (result, before.zip(own_peak()).map(|(before, after)| after.saturating_sub(before)))
}

/// Fixes glibc's mmap threshold, so that every engine of a race gets memory on the same terms. Left alone, glibc
/// raises it as large blocks are freed, and only the first engine pays for fresh pages.
pub(crate) fn settle_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the calls only set two thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}

/// The processor, memory and system, for a report.
pub(crate) fn description() -> String {
    let cpu = CpuInfo::from_file("/proc/cpuinfo").ok();
    let model = cpu.as_ref().and_then(|cpu| cpu.model_name(0));
    let memory = Meminfo::from_file("/proc/meminfo")
        .map_or(String::new(), |memory| format!(", {}", crate::base::in_units(memory.mem_total)));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let build = if cfg!(debug_assertions) { " (a debug build)" } else { "" };
    let model = model.unwrap_or(std::env::consts::ARCH);
    let system = std::env::consts::OS;
    format!("{model}, {cores} cores{memory}, {system}; statewalk {}{build}", env!("CARGO_PKG_VERSION"))
}
