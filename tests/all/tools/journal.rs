//! Resuming, shards and merging.

use std::process::Stdio;

use crate::support::{BINARY, Desk, Random};

fn desk(cases: usize) -> Desk {
    let desk = Desk::new();
    for n in 0..cases {
        desk.write(format!("t/{n}.in"), format!("{n}\n").repeat(3000))
            .write(format!("t/{n}.ans"), format!("{}\n", n + n % 7 / 6).repeat(3000));
    }
    desk.write("echo.sh", "cat");
    desk
}

#[test]
fn only_unchanged_cases_are_skipped() {
    let (desk, batch) = (desk(5), "batch t --exec 'sh echo.sh' --journal j --resume");
    desk.run(batch).expect(0, "5 AC");
    desk.run(batch).expect(0, "(5 from the journal)");
    desk.write("t/1.ans", "no").write("t/2.in", "no").run(batch).expect(1, "(3 from the journal)");
    let journal = desk.read("j");
    desk.write("j", &journal[..journal.len() - 9]).run(batch).expect(1, "3 AC, 2 WA");
    desk.run("merge j").expect(1, "3 AC, 2 WA");
    desk.write("j", desk.read("j").replace('\n', "\r\n \n")).run("merge j").expect(1, "3 AC, 2 WA");
    assert!(!desk.run(&format!("{batch} --time-limit 9s")).out.contains("journal"));
    desk.write("echo.sh", "echo no").run(batch).expect(1, "1 AC, 4 WA");
    desk.write("j", "my notes").run(batch).expect(2, "j:1: this is no journal");
    assert_eq!(desk.read("j"), "my notes");
}

#[test]
fn a_batch_that_is_killed_twenty_times_ends_as_one_left_alone() {
    let (desk, mut random) = (desk(400), Random::new(1));
    let batch = "batch t --exec 'sh echo.sh' --json --journal j --resume --out o";
    for _ in 0..20 {
        let size = || std::fs::metadata(desk.path("j")).map_or(0, |found| found.len());
        let goal = size() + random.below(4000) as u64;
        let mut child = desk.command(BINARY, batch).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while size() < goal && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(random.below(2000) as u64));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        let files = std::fs::read_dir(desk.path("o")).into_iter().flatten().map(Result::unwrap);
        for file in files.filter(|file| !file.file_name().to_string_lossy().starts_with(".statewalk-draft-")) {
            assert_eq!(std::fs::read_to_string(file.path()).unwrap().lines().count(), 3000);
        }
    }
    let (resumed, alone) = (desk.run(batch).expect(1, "from the journal"), desk.run("batch t --exec cat --json"));
    assert_eq!((resumed.field("case"), resumed.field("verdict")), (alone.field("case"), alone.field("verdict")));
}

#[test]
fn a_write_that_fails_is_an_error_and_leaves_no_part() {
    let desk = desk(20);
    for option in ["--out o", "--journal j", "--junit o/r.xml"] {
        let script = format!("-c 'ulimit -f 1; exec \"$0\" batch t --exec cat {option}' '{BINARY}'");
        Desk::finish(&mut desk.command("sh", &script)).expect(2, "cannot write");
        assert_eq!(std::fs::read_dir(desk.path("o")).unwrap().count(), 0);
    }
    desk.run("batch t --exec cat --journal j").expect(1, "18 AC, 2 WA");
}

#[test]
fn shards_merge_only_when_whole_and_of_one_run() {
    let desk = desk(10);
    for shard in 1..=3 {
        desk.run(&format!("batch t --exec cat --shard {shard}/3 --journal {shard}"));
    }
    let (merged, single) = (desk.run("merge 3 1 2 --json").expect(1, "WA"), desk.run("batch t --exec cat --json"));
    assert_eq!((merged.field("case"), merged.field("verdict")), (single.field("case"), single.field("verdict")));
    desk.run("merge 1 3").expect(2, "shard 2/3 is missing");
    desk.run("merge 1 1 2 3").expect(2, "both shard 1");
    desk.write("2", desk.read("2").trim_end()).run("merge 1 2 3").expect(2, "1 of 10 cases are missing");
    desk.write("t/0.in", "other").run("batch t --exec cat --shard 2/3 --journal 2");
    desk.run("merge 1 2 3").expect(2, "different runs");
}

#[test]
fn a_resumed_batch_restores_outputs_and_counts_cases_not_names() {
    let desk = desk(2);
    for program in ["cat", "true", "cat"] {
        desk.run(&format!("batch t t/1.in --exec {program} --journal j --resume"));
        desk.run(&format!("batch t --exec {program} --resume --journal k --out o"));
    }
    desk.run("merge j").expect(0, "3 AC");
    assert_eq!(desk.read("o/1.out"), desk.read("t/1.in"));
}

/// A program whose work is in a file that its command does not name.
const IMPORTING: &str = "batch t --exec 'sh main.sh' --jobs 1 --journal j";

fn importing_desk() -> Desk {
    let desk = desk(4);
    desk.write("main.sh", ". ./echo.sh");
    desk
}

#[test]
fn another_programs_verdicts_are_reused_only_when_asked_for() {
    let desk = importing_desk();
    assert_eq!(desk.run(IMPORTING).expect(0, "4 AC").err, "");
    desk.write("echo.sh", "echo no").run(IMPORTING).expect(1, "4 WA").expect(1, "4 finished cases again");
    desk.run(&format!("{IMPORTING} --resume")).expect(1, "(4 from the journal)").expect(1, "4 WA");
    desk.run("batch t --exec cat --resume").expect(2, "--journal");

    desk.write("k/1.in", "1 1\n").write("main.sh", ". ./check.sh").write("check.sh", "exit 0");
    for (flags, second) in [("", "(1 from the journal)"), ("--checker 'sh main.sh'", "--resume would have")] {
        desk.run(&format!("batch kings k --journal p {flags}"));
        desk.run(&format!("batch kings k --journal p {flags}")).expect(0, second);
    }
}

#[test]
fn old_verdicts_outlast_a_run_that_was_cut_short_unless_it_showed_a_change() {
    let keep_one_new_verdict = |desk: &Desk| {
        desk.write("j", String::from_iter(desk.read("j").split_inclusive('\n').take(7)));
        desk.run("merge j").expect(2, "3 of 4 cases are missing");
    };
    for (program, code, summary) in [("cat", 0, "(4 from the journal)"), ("echo no", 1, "(1 from the journal)")] {
        let desk = importing_desk();
        desk.run(IMPORTING);
        desk.write("echo.sh", program).run(IMPORTING);
        keep_one_new_verdict(&desk);
        desk.run(&format!("{IMPORTING} --resume")).expect(code, summary);
        desk.run("merge j").expect(code, if code == 0 { "4 AC" } else { "4 WA" });
    }
}

#[test]
fn a_job_that_slurm_puts_back_resumes_its_own_run_only() {
    let desk = importing_desk();
    for (job, restarts, resumes) in [("7", "0", false), ("7", "1", true), ("8", "1", false), ("8", "0", false)] {
        let mut command = desk.command(BINARY, IMPORTING);
        let ran = Desk::finish(command.env("SLURM_JOB_ID", job).env("SLURM_RESTART_COUNT", restarts));
        assert_eq!(ran.out.contains("(4 from the journal)"), resumes, "{job} {restarts}");
    }
}
