//! A program and its checker run as on a real judge.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::support::{BINARY, Desk, wait_until};

fn one_case() -> Desk {
    let desk = Desk::new();
    desk.write("t/1.in", "1\n").write("t/1.ans", "0\n");
    desk
}

fn write_program(desk: &Desk, name: &str, text: &str) {
    std::fs::set_permissions(desk.write(name, text).path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn the_stack_may_grow_to_the_memory_limit() {
    let desk = one_case();
    desk.write("t/1.ans", "524288").write("stack.sh", "ulimit -s");
    desk.shell("ulimit -S -s 8192; statewalk batch t --exec 'sh stack.sh' --memory-limit 512M").expect(0, "1 AC");
}

#[test]
fn a_wrong_answer_shows_the_standard_error_and_the_flag_that_would_help() {
    let desk = one_case();
    desk.write("t/1.ans", "YES").write("s.sh", "echo carry=7 >&2; echo Yes");
    desk.run("batch t --exec 'sh s.sh'").expect(1, "carry=7").expect(1, "--ignore-case");
    assert!(!desk.run("batch t --exec 'sh s.sh' --ignore-case").expect(0, "1 AC").out.contains("carry"));
    desk.run("batch t --exec cat --tolerance 1e6").expect(2, "did you mean 1e-6?");
    desk.run("batch t --exec cat --tolerance 4").expect(2, "did you mean 1e-4?");
}

#[test]
fn a_script_with_crlf_line_ends_is_told_so() {
    let desk = one_case();
    write_program(&desk, "direct", "#!/bin/sh\r\necho 0\r\n");
    write_program(&desk, "through-env", "#!/usr/bin/env sh\r\necho 0\r\n");
    desk.run("batch t --exec ./direct").expect(2, "CRLF");
    desk.run("batch t --exec ./through-env").expect(1, "CRLF");
}

#[test]
fn a_checker_is_believed_only_when_it_has_judged() {
    for (script, verdict, says) in [
        (r#"grep -q 0 "$2" || { echo too few seats; exit 1; }"#, "1 WA", "too few seats"),
        ("echo \"python3: can't open file 'misspelt.py'\" >&2; exit 2", "1 RE", "the checker failed"),
        ("echo 'Traceback (most recent call last):' >&2; exit 1", "1 RE", "Traceback"),
        ("echo 'wrong answer found Traceback (most recent call last)' >&2; exit 1", "1 WA", "wrong answer"),
        ("exit 1", "1 WA", "also rejects the expected answer"),
        ("echo 'partially correct (0) nothing' >&2; exit 0", "1 WA", "nothing"),
        ("echo 'partially correct (42) some' >&2; exit 42", "1 WA", "some"),
        ("echo 'points 0.5' >&2; exit 7", "1 AC", ""),
        (r#"cmp -s "$2" "$3" && echo points 2 >&2 || echo points 1 >&2; exit 7"#, "1 WA", "answer gets 2 points"),
        (r#"cmp -s "$2" "$3" && exit 1; echo points 1 >&2; exit 7"#, "1 INVALID", "full score is unknown"),
        ("echo 'partially correct (100) all' >&2; exit 100", "1 AC", ""),
    ] {
        let ran = one_case().write("check.sh", script).run("batch t --exec 'echo 5' --checker 'sh check.sh'");
        assert!(ran.out.contains(verdict) && ran.out.contains(says), "{script}: {ran:#?}");
    }
}

#[test]
fn a_checker_flag_cannot_make_testlib_overwrite_a_file() {
    let desk = one_case();
    desk.write("notes", "kept").write("check.sh", r#"grep -q kept "$4" && echo report > "$4""#);
    desk.run("batch t --exec cat --checker 'sh check.sh' --checker-flag notes").expect(0, "1 AC");
    assert_eq!(desk.read("notes"), "kept");
    write_program(&desk, "testlib", "#!/bin/sh\n# <input-file> <output-file> <answer-file>\n");
    desk.run("batch t --exec cat --checker ./testlib --checker-flag 1e-6").expect(2, "write its report over");
    desk.run("batch t --exec cat --checker ./testlib --checker-flag --group --checker-flag 1").expect(0, "1 AC");
}

#[test]
fn a_case_during_which_we_were_suspended_is_run_again() {
    let desk = one_case();
    desk.write("s.sh", "[ -e ran ] || { touch ran; kill -STOP $PPID; sleep 1.2; kill -CONT $PPID; }; echo 0");
    desk.run("batch t --exec 'sh s.sh' --time-limit 1s").expect(0, "1 AC");
}

#[test]
fn quitting_ends_the_children_too() {
    let desk = one_case();
    desk.write("s.sh", "echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 100");
    let mut batch = desk.command(BINARY, "batch t --exec 'sh s.sh'").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| desk.path("pid").exists());
    Command::new("kill").args(["-QUIT", &batch.id().to_string()]).status().unwrap();
    assert_eq!(batch.wait().unwrap().code(), Some(130));
    assert_ne!(desk.shell("kill -0 $(cat pid)").code, 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_flood_of_output_is_a_verdict_even_where_memory_is_short() {
    one_case().shell("ulimit -v 150000; statewalk batch t --exec yes").expect(1, "1 OLE");
}

#[test]
fn junit_marks_the_cases_that_were_not_run_as_skipped() {
    let desk = one_case();
    desk.write("t/2.in", "").run("batch t --exec cat --fail-fast --junit r.xml -j1").expect(1, "1 not run");
    let report = desk.read("r.xml");
    assert!(report.contains(r#"tests="2" failures="1""#) && report.contains(r#"skipped="1""#), "{report}");
    assert!(report.contains("name=\"t/2.in\" time=\"0.000\">\n      <skipped"), "{report}");
}
