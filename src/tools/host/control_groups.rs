//! The memory limits that a container or a cluster's scheduler has put on this process.

use std::fs;
use std::path::Path;

use procfs_core::process::{MountInfo, MountInfos};
use procfs_core::{FromRead, ProcessCGroup, ProcessCGroups};

/// The files that hold a group's memory limits, if this mount is of the group's hierarchy and that one has any.
fn limit_files(group: &ProcessCGroup, mount: &MountInfo) -> &'static [&'static str] {
    let controls_memory = group.controllers.iter().any(|controller| controller == "memory");
    match mount.fs_type.as_str() {
        // Past `memory.high` a process is not killed, but all but stopped.
        "cgroup2" if group.hierarchy == 0 => &["memory.max", "memory.high"],
        "cgroup" if controls_memory && mount.super_options.contains_key("memory") => &["memory.limit_in_bytes"],
        _ => &[],
    }
}

/// The least limit of the process's control groups and of those above them. `process` is its folder in `/proc`.
pub(super) fn memory_limit(process: &Path) -> Option<u64> {
    let groups = ProcessCGroups::from_file(process.join("cgroup")).ok()?;
    let mounts = MountInfos::from_file(process.join("mountinfo")).ok()?;
    let mut limits = Vec::new();
    for (group, mount) in groups.0.iter().flat_map(|group| mounts.iter().map(move |mount| (group, mount))) {
        // A container mounts only its own part of the hierarchy.
        let Ok(within) = Path::new(&group.pathname).strip_prefix(&mount.root) else { continue };
        for folder in within.ancestors().map(|above| mount.mount_point.join(above)) {
            let texts = limit_files(group, mount).iter().filter_map(|file| fs::read_to_string(folder.join(file)).ok());
            limits.extend(texts.filter_map(|text| text.trim().parse::<u64>().ok()));
        }
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_under(groups: &str, mount_root: &str, system: &str, files: &[(&str, &str)]) -> Option<u64> {
        let top = tempfile::tempdir().unwrap();
        let mounts = format!("30 24 0:26 {mount_root} {} rw,nosuid shared:4 - {system}\n", top.path().display());
        for (name, text) in [("cgroup", groups), ("mountinfo", &mounts)].iter().chain(files) {
            fs::create_dir_all(top.path().join(name).parent().unwrap()).unwrap();
            fs::write(top.path().join(name), text).unwrap();
        }
        memory_limit(top.path())
    }

    #[test]
    fn version_1_may_list_other_controllers_beside_memory() {
        let files = [("job/step/memory.limit_in_bytes", "9000\n"), ("job/memory.limit_in_bytes", "5000\n")];
        let groups = "5:pids:/\n4:cpu,memory:/job/step\n";
        assert_eq!(limit_under(groups, "/", "cgroup cgroup rw,cpu,memory", &files), Some(5000));
        assert_eq!(limit_under(groups, "/", "cgroup cgroup rw,pids", &files), None);
    }

    #[test]
    fn version_2_has_a_soft_limit_too() {
        let files = [("job/memory.max", "max\n"), ("job/memory.high", "4000\n"), ("memory.max", "7000\n")];
        assert_eq!(limit_under("0::/job\n", "/", "cgroup2 cgroup2 rw", &files), Some(4000));
    }

    #[test]
    fn a_container_sees_its_own_group_at_the_top() {
        let files = [("memory.limit_in_bytes", "3000\n")];
        assert_eq!(limit_under("4:memory:/docker/7f\n", "/docker/7f", "cgroup cgroup rw,memory", &files), Some(3000));
    }
}
