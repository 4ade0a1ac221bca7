//! What a Kattis, Polygon or Competitive Companion package says about judging its cases.

use crate::support::{Desk, zipped};

fn kattis(yaml: &str, answer: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", yaml).write("p/data/secret/g/1.in", "1\n").write("p/data/secret/g/1.ans", answer);
    desk
}

fn polygon(judging: &str, testset: &str, assets: &str) -> Desk {
    let desk = Desk::new();
    let judging = format!(r#"<judging {judging}><testset name="tests">{testset}</testset></judging>"#);
    desk.write("p/problem.xml", format!("<problem>\n{judging}<assets>{assets}</assets></problem>"));
    desk.write("p/tests/01", "1\n").write("p/tests/01.a", "1\n");
    desk
}

fn domjudge(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/domjudge-problem.ini", settings)
        .write("p/data/secret/1.in", "1\n")
        .write("p/data/secret/1.ans", "1\n");
    desk
}

fn companion(fields: &str) -> String {
    format!(r#"{{{fields} "tests": [{{"input": "1\n", "output": "1\n"}}]}}"#)
}

#[test]
fn the_default_validator_follows_its_flags_wherever_the_path_starts() {
    for (flags, answer, output, verdict) in [
        ("", "NO WAY\n", r"no\nway", "AC"),
        ("case_sensitive", "NO\n", "no", "WA"),
        ("space_change_sensitive", "a b\n", r"A b\n", "AC"),
        ("space_change_sensitive", "a b\n", r"a  b\n", "WA"),
        ("", "0.5", "0.50", "WA"),
        ("float_tolerance 1e-4", "0.333333", "0.33334", "AC"),
        ("float_absolute_tolerance 1e-2", "1000", "1001", "WA"),
        ("float_relative_tolerance 1e-2", "1000", "1001", "AC"),
        ("float_relative_tolerance 1e-2", "0.001", "0.002", "WA"),
    ] {
        let desk = kattis(&format!("validator_flags: {flags}\n"), answer);
        for path in ["p", "p/data/secret/g", "p/data/secret/g/1.in"] {
            let ran = desk.run(&format!("batch {path} --json --exec 'printf \"{output}\"'"));
            assert_eq!(ran.field("verdict"), [verdict], "{flags} on {path}");
        }
    }
}

#[test]
fn a_group_and_a_case_may_have_flags_of_their_own() {
    let desk = kattis("problem_format_version: 2025-09\n", "1.04");
    desk.run("batch p --exec cat").expect(1, "1 WA");
    desk.write("p/data/secret/test_group.yaml", "output_validator_args: [float_tolerance, 0.1]");
    desk.run("batch p --exec cat").expect(0, "from p/problem.yaml: comparison by words in any letter case within 1e-1");
    desk.run("batch p --exec cat --tolerance 0.01").expect(1, "1 WA");
    desk.write("p/data/secret/g/1.yaml", "output_validator_args: []\nargs: ['1.04']");
    desk.run("batch p --exec 'sh -c cat'").expect(1, "1 WA");
    desk.run("batch p --exec echo").expect(0, "1 AC");
    kattis("", "1.04")
        .write("p/data/testdata.yaml", "output_validator_flags: float_tolerance 0.1")
        .run("batch p --exec cat")
        .expect(0, "1 AC");
}

#[test]
fn limits_come_from_the_package_unless_a_flag_sets_them() {
    let task = Desk::new();
    task.write("p/a.json", companion(r#""timeLimit": 50, "memoryLimit": 256,"#));
    let legacy = kattis("limits: {memory: 256}", "1");
    legacy.write("p/.timelimit", "0.05\n");
    let judged = domjudge("name = \"A\"\r\ntimelimit='0.05'\r\n");
    judged.write("p/problem.yaml", "limits: {memory: 256}");
    for desk in [
        kattis("limits:\n  time_limit: 0.05\n  memory: 256\n", "1"),
        legacy,
        judged,
        polygon("", "<time-limit>50</time-limit><memory-limit>268435456</memory-limit>", ""),
        task,
    ] {
        let slow = r#"batch p --exec 'sh -c "sleep 0.2; cat"'"#;
        desk.run(slow).expect(1, "1 TLE").expect(1, "a time limit of 50ms; a memory limit of 256 MiB");
        assert!(!desk.run(&format!("{slow} --time-limit 9s")).expect(0, "1 AC").err.contains("time limit"));
    }
    kattis("limits: {output: 1}", "1").run("batch p --exec yes").expect(1, "output limit of 1 MiB");
}

#[test]
fn only_the_folders_that_the_format_exempts_are_skipped() {
    let desk = kattis("", "1");
    for folder in ["bad", "invalid_input", "invalid_output", "valid_output", "secret/g/1.files", "../attachments"] {
        desk.write(format!("p/data/{folder}/x.in"), "x");
    }
    for file in ["1.in.statement", "1.ans.statement", "2.in.download", "2.out", "statement/3.in"] {
        desk.write(format!("p/data/sample/{file}"), "x");
    }
    assert!(!desk.run("batch p --exec cat").expect(0, "1 case").err.contains("warning"));
    for folder in ["secret/invalid_moves", "secret/bad", "secret/invalid_input"] {
        desk.write(format!("p/data/{folder}/2.in"), "1").write(format!("p/data/{folder}/2.ans"), "7");
    }
    desk.run("batch p --exec cat").expect(1, "1 AC, 3 WA");
}

#[test]
fn a_case_whose_checker_was_not_run_has_no_verdict() {
    let newer = kattis("problem_format_version: 2025-09", "2");
    newer.write("p/output_validator/check.py", "");
    let legacy = kattis("validation: custom\nvalidator_flags: anything", "2");
    for desk in [&newer, &legacy, &polygon("", "", r#"<checker name="check.cpp"/>"#)] {
        for program in ["cat", "'echo 2'", "'echo 3' --compare tokens"] {
            desk.run(&format!("batch p --exec {program}")).expect(1, "pass --checker CMD").expect(1, "1 INVALID");
        }
    }
    legacy.write("check.sh", r#"[ "$4" = anything ] && exit 42"#);
    legacy.run("batch p --exec cat --checker 'sh check.sh' --checker-style kattis").expect(0, "1 AC");
    polygon("", "", r#"<checker name="std::rcmp6.cpp"/>"#).run("batch p --exec 'echo 1.0000001'").expect(0, "1 AC");
}

#[test]
fn what_cannot_be_judged_fails_by_name_and_the_other_problems_go_on() {
    let task = |text: String| {
        let desk = Desk::new();
        desk.write("p/a.json", text);
        desk
    };
    let without_tests = Desk::new();
    without_tests.write("p/problem.yaml", "type: interactive").write("p/data/sample/1.interaction", "");
    for (desk, feature) in [
        (kattis("validation: custom interactive", "1"), "interactive"),
        (kattis("type: [scoring, multi-pass]", "1"), "multi-pass"),
        (kattis("type: submit-answer", "1"), "submit-answer"),
        (without_tests, "interactive"),
        (polygon("", "", r#"<checker name="std::uncmp.cpp"/>"#), "the checker `std::uncmp.cpp`"),
        (task(companion(r#""customCheckerPath": "check.py","#)), "the checker `check.py`"),
        (domjudge("special_run = 'talk'"), "interactive"),
        (domjudge("special_compare=float"), "the validator `float`"),
        (domjudge("name=A\ntimelimit=soon"), "p/domjudge-problem.ini:2: expected a time"),
        (polygon("", "", "<interactor/>"), "interactive"),
        (polygon(r#"input-file="cow.in" output-file="cow.out""#, "", ""), "read `cow.in` and write `cow.out`"),
        (task(companion(r#""interactive": true,"#)), "interactive"),
        (task(r#"{"interactive": true, "tests": []}"#.into()), "interactive"),
        (task(companion(r#""input": {"type": "file", "fileName": "cow.in"},"#)), "read `cow.in`"),
        (kattis("name: A\nlimits: [\n", "1"), "p/problem.yaml:3: "),
        (kattis("limits: {memory: lots}", "1"), "a positive number for the limit `memory`"),
        (kattis("validator_flags: float_tolerence 1", "1"), "found `float_tolerence`"),
        (kattis(&format!("a: &a [1]\nb: [{}]", "*a, ".repeat(99)), "1"), "12 aliases"),
        (kattis(&"- ".repeat(100_000), "1"), "32 levels"),
        (polygon("", "<time-limit>soon</time-limit>", ""), "p/problem.xml:2: expected a whole number"),
        (polygon("", &"<a>".repeat(100_000), ""), "p/problem.xml:"),
    ] {
        desk.write("q/1.in", "1").write("q/1.ans", "1");
        desk.run("batch p q --exec cat").expect(1, feature).expect(1, "2 cases: 1 AC, 1 INVALID");
    }
}

#[test]
fn a_package_in_a_zip_keeps_its_settings() {
    let files = [("p/problem.yaml", "type: interactive"), ("p/data/secret/1.in", ""), ("p/data/secret/1.ans", "")];
    Desk::new()
        .write("p.kpp", zipped(&files))
        .run("batch p.kpp --exec true")
        .expect(1, "p.kpp/p/problem.yaml: interactive");
}

#[test]
fn polygon_tests_that_are_still_to_be_generated_get_a_warning() {
    polygon("", "<test-count>3</test-count>", "").run("batch p --exec cat").expect(0, "lists 3 tests, of which 2 lack");
    assert_eq!(polygon("", "<test-count>1</test-count>", "").run("batch p --exec cat").err, "");
}

#[test]
fn constants_are_substituted_in_a_groups_settings() {
    for (constants, args) in [("eps: 0.01", r#""{{eps}}""#), ("eps: {value: 1e-2, tex: x}", "{{eps.value}}")] {
        let desk = kattis(&format!("problem_format_version: 2025-09\nconstants: {{{constants}}}"), "1.001");
        desk.write("p/data/secret/test_group.yaml", format!("output_validator_args: [float_tolerance, {args}]"));
        desk.run("batch p --exec cat").expect(0, "within 1e-2");
    }
}

#[test]
fn each_standard_checker_accepts_what_testlibs_does() {
    for (checker, answer, accepted, rejected) in [
        ("lcmp", "1 2\n3\n", " 1   2 \r\n3\n\n", "1\n2 3\n"),
        ("fcmp", "1 2\n3\n", "1 2\r\n3\n \n", "1 2 \n3\n"),
        ("wcmp", "a b", "a\nb\n", "A b"),
        ("icmp", "7", " 7\n", "07"),
        ("nyesno", "YES NO", "yes\nNo", "yes yes"),
        ("casencmp", "Case 1: 4 5", "Case 1:\n4 5", "Case 2: 4 5"),
        ("dcmp", "1000", "1000.001", "1000.002"),
        ("acmp", "1000", "1000.0000015", "1000.001"),
        ("rncmp", "1 1000", "1.00001 1000", "1 1000.0001"),
    ] {
        let desk = polygon("", "", &format!(r#"<checker name="std::{checker}.cpp"/>"#));
        desk.write("p/tests/01.a", answer).write("good", accepted).write("bad", rejected);
        desk.run("batch p --exec 'cat good'").expect(0, "1 AC");
        desk.run("batch p --exec 'cat bad'").expect(1, "1 WA");
    }
}

#[test]
fn a_byte_order_mark_passes_only_outside_a_package() {
    for desk in [kattis("", "1\n"), polygon("", "", "")] {
        desk.write("t/1.in", "").write("t/1.ans", "1\n");
        for output in [&b"\xef\xbb\xbf1\n"[..], b"\xff\xfe1\0\n\0"] {
            desk.write("marked", output).run("batch t --exec 'cat marked'").expect(0, "1 AC");
            desk.run("batch p --exec 'cat marked'").expect(1, "1 WA").expect(1, "byte order mark");
        }
    }
}

#[test]
fn a_program_finds_its_cases_files_and_is_told_of_included_ones() {
    let desk = kattis("", "7 8\n");
    desk.write("p/data/secret/g/1.files/deep/given", "7").write("p/include/default/a.h", "").write("own", " 8");
    desk.run("batch p --exec 'cat deep/given own'").expect(0, "1 AC").expect(0, "p/include holds files");
    desk.write("p/data/secret/g/2.in", "").run("batch p --exec true").expect(1, "lacks this case's answer");
}

#[test]
fn cphs_hidden_files_are_read() {
    let desk = Desk::new();
    let tests = r#"[{"id": 1, "input": "1\n", "output": "7\n"}, {"id": 2, "input": "2\n", "output": ""}]"#;
    desk.write("a/.cph/.a.cpp_0f3.prob", format!(r#"{{"timeLimit": 3000, "tests": {tests}}}"#));
    for path in ["a", "a/.cph", "a/.cph/.a.cpp_0f3.prob"] {
        desk.run(&format!("batch {path} --exec cat")).expect(1, "1 DONE, 1 WA");
    }
}
