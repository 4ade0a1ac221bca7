//! Which files are cases, and what is said of those that are not.

use crate::support::{Desk, zipped};

#[test]
fn an_input_word_pairs_with_an_answer_word_anywhere_in_the_path() {
    for (input, answer) in [
        ("2.in", "2.sol"),
        ("a/input.txt", "a/EXPECTED.TXT"),
        ("in2.txt", "ans2.txt"),
        ("sum.in.4", "sum.out.4"),
        ("input2.in", "output2.out"),
        ("inputs/2.in", "outputs/2.out"),
        ("Test01/sum.inp", "Test01/sum.ok"),
        ("in/large/7", "out/large/7"),
        ("sample-input/x.dat", "sample-output/x.dat"),
        ("input/input1.txt", "output/input1.txt"),
        ("ok/tests/01", "ok/tests/01.a"),
    ] {
        let desk = Desk::new();
        desk.write(format!("t/{input}"), "1\n").write(format!("t/{answer}"), "7\n");
        desk.write("t.kpp", zipped(&[(input, "1\n"), (answer, "7\n")]));
        let folder = format!("t/{}", input.rsplit_once('/').unwrap_or_default().0);
        for path in ["t", "t.kpp", &folder, &format!("t/{input}")] {
            let ran = desk.run(&format!("batch {path} --exec 'echo 7'")).expect(0, "1 case: 1 AC");
            assert!(!ran.err.contains("warning"), "{path}: {ran:#?}");
        }
    }
}

#[test]
fn an_answer_goes_to_the_input_that_it_fits_best() {
    let desk = Desk::new();
    desk.write("t/1.in", "a").write("t/1.expected", "a").write("t/1.out", "the output of an earlier run");
    desk.write("t/in/2.in", "b").write("t/ok/2.in", "c").write("t/ok/2.ans", "c");
    assert_eq!(desk.run("batch t --exec cat --json").field("verdict"), ["AC", "DONE", "AC"]);
}

#[test]
fn files_that_look_like_tests_are_named() {
    let desk = Desk::new();
    for name in ["1.in", "1.ans", "2.txt", "3.sol", "input4.dat", "more.zip", "5.in.gz", "README.txt", "sol.cpp"] {
        desk.write(format!("t/{name}"), "1");
    }
    let ran = desk.run("batch t --exec cat").expect(0, "1 case: 1 AC");
    let named = Vec::from_iter(ran.err.lines().map(|line| line.split(' ').nth(1).unwrap()));
    assert_eq!(named, ["t/2.txt", "t/3.sol", "t/5.in.gz", "t/input4.dat", "t/more.zip"]);
}

#[test]
fn a_case_without_an_answer_is_never_taken_for_judged() {
    let desk = Desk::new();
    desk.write("t/a.in", "1\n").write("t/a.out", b"\x7fELF and so on");
    desk.run("batch t --exec cat").expect(0, "1 DONE").expect(0, "not judged");
    desk.run("batch t/a.in --exec cat --require-answers").expect(1, "no answer file");
    desk.run("batch t --exec cat --checker true").expect(1, "the checker needs an answer file");
    desk.write("t/a.ans", "").run("batch t --exec cat --checker true").expect(0, "1 AC");
    desk.write("k/1.in", "3 3").run("batch kings k --checker false").expect(1, "1 WA");
}

#[test]
fn a_plugin_names_the_extension_of_its_inputs() {
    let desk = Desk::new();
    let cities = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n";
    desk.write("salesman/a.tsp", cities).write("salesman/b.ATSP", cities).write("salesman/b.ans", "10");
    desk.run("batch salesman").expect(0, "1 AC, 1 DONE");
    desk.run("batch kings salesman").expect(2, "found no case");
}

#[test]
fn another_archive_is_refused_by_name() {
    for name in ["t.tar.gz", "t.7z", "t.RAR"] {
        Desk::new()
            .write(name, "1")
            .run(&format!("batch {name} --exec cat"))
            .expect(2, "is an archive that is not a zip");
    }
}

#[test]
fn a_broken_link_in_a_zip_fails_only_the_case_that_needs_it() {
    let desk = Desk::new();
    desk.write("secret", "1");
    let outside = format!("-> {}", desk.path("secret").display());
    let files =
        [("1.in", "1"), ("1.ans", "1"), ("testlib.h", "-> ../../testlib.h"), ("a.h", "-> b.h"), ("b.h", "-> a.h")];
    desk.write("t.zip", zipped(&files)).run("batch t.zip --exec cat").expect(0, "1 case: 1 AC");
    for link in [&outside, "-> ../secret", "-> nowhere"] {
        desk.write("t.zip", zipped(&[&files[..], &[("2.in", link)]].concat()));
        desk.run("batch t.zip --exec cat").expect(1, "cannot read t.zip/2.in").expect(1, "1 AC, 1 INVALID");
    }
}

#[test]
fn answers_of_which_none_is_used_fail_the_batch() {
    let desk = Desk::new();
    desk.write("t/in/1.in", "1\n").write("t/sol", "#!/bin/sh\n").write("t/a.out", b"\x7fELF");
    for _ in 0..2 {
        desk.run("batch t --exec cat --out t/mine").expect(0, "1 DONE");
    }
    desk.write("t/answers/first.ans", "7\n");
    for path in ["t", "t/in"] {
        desk.run(&format!("batch {path} --exec cat")).expect(2, "no case would be judged").expect(2, "first.ans");
    }
    desk.run("batch t/in/1.in --exec cat").expect(0, "1 DONE");
}
