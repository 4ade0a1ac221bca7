//! `batch --on slurm` against stand-ins for Slurm's commands. `.ci/cluster.sh` uses the real ones.

use std::os::unix::fs::PermissionsExt;

use crate::support::{BINARY, Desk, Ran};

/// Runs a batch where `sbatch` only prints `reply`, and the job's one task runs during the second call of `squeue`.
fn submit(desk: &Desk, reply: &str) -> Ran {
    let sbatch = r#"[ -z "$SBATCH_WAIT" ] || exit 1; shift 4; printf '%s\n' "$@" > task; cat reply"#;
    let squeue = r#"
        [ -z "$SQUEUE_STATES" ] && [ "$1 $4" = "--clusters=far --jobs=77" ] || exit 0
        echo "CLUSTER: far"
        [ -e asked ] || { touch asked; echo 77_1; exit; }
        tr '\n' '\0' < task | SLURM_ARRAY_TASK_ID=1 xargs -0 sh"#;
    for (name, script) in [("bin/sbatch", sbatch), ("bin/squeue", squeue)] {
        desk.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(desk.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    desk.write("reply", reply).write("t/1.in", "1 1").write("t/1.ans", "2");
    let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
    let settings = [("PATH", path.as_str()), ("SQUEUE_STATES", "all"), ("SBATCH_WAIT", "1")];
    Desk::finish(desk.command(BINARY, "batch kings t --on slurm").envs(settings))
}

#[test]
fn a_job_is_followed_on_its_own_cluster_whatever_the_default_filters() {
    assert_eq!(submit(&Desk::new(), "77;far\n").expect(0, "1 AC").err.matches("submitted").count(), 1);
}

#[test]
fn a_reply_without_a_job_is_refused() {
    submit(&Desk::new(), "").expect(2, "expected a job's number from sbatch");
}
