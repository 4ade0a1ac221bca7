use crate::support::{Desk, plugin};

#[test]
fn a_failing_case_fails_alone_and_cases_keep_their_natural_order() {
    let desk = Desk::new();
    let cases = [
        ("1", "5", "5"),
        ("2", "5", "6"),
        ("3", "501", "0"),
        ("4", "502", "0"),
        ("5", "503", "0"),
        ("6", "x", "0"),
        ("10", "5", "-5"),
    ];
    for (name, input, answer) in cases {
        desk.write(format!("t/{name}.in"), input).write(format!("t/{name}.ans"), answer);
    }
    desk.write("t/deep/er/1.in", "8").write("t/deep/er/1.out", "8 \r\n\r\n").write("t/deep/er/2.in", "9");
    let ran = desk.example("faulty", "batch faulty t --json --time-limit 200ms").expect(1, "panicked: on request");
    assert_eq!(ran.field("verdict"), ["AC", "WA", "RE", "TLE", "MLE", "INVALID", "AC", "AC", "DONE"]);
    assert!(!ran.err.contains("panicked"));
    desk.example("faulty", "batch faulty t/2.in").expect(1, "line 1: expected \"6\", found \"5\"");
}

#[test]
fn out_mirrors_the_folders_and_replaces_no_answer() {
    let desk = Desk::new();
    desk.write("t/a/1.in", "1 2 3 4 5 6 7 0 8").run("batch 1525 t --out o").expect(0, "1 DONE");
    assert_eq!(desk.read("o/a/1.out"), "1\n");
    desk.write("t/a/1.out", "kept").run("batch 1525 t --out ./t/a/..").expect(2, "over the expected answer");
    assert_eq!(desk.read("t/a/1.out"), "kept");
    desk.write("u/a/1.in", "1 2 3 4 5 6 7 8 0").run("batch 1525 t u --out o").expect(2, "over the output of");
}

#[test]
fn a_call_that_finds_no_case_exits_2() {
    let desk = Desk::new();
    desk.run("batch 1525 .").expect(2, "found no case");
    desk.run("batch 1525 nowhere").expect(2, "cannot read nowhere");
    desk.write("t/1.in", "").run("batch t").expect(2, "named after a problem");
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let desk = Desk::new();
    for name in ["eight-puzzle", "exam-seating", "lights-out", "stacking-game", "stacking-game-2"] {
        for seed in 0..20 {
            desk.write(format!("t/{name}/{seed}.in"), plugin(name).small_input(seed, 9).unwrap());
        }
    }
    let results = |jobs| {
        let ran = desk.run(&format!("batch t --json --jobs {jobs}")).expect(0, "100 DONE");
        (ran.field("case"), ran.field("answer"))
    };
    assert_eq!(results(1), results(2));
    assert_eq!(results(1), results(8));
}

#[test]
fn shared_tables_are_built_once_and_never_hang_a_batch() {
    let desk = Desk::new();
    for n in 0..200 {
        desk.write(format!("t/{n}.in"), n.to_string()).write(format!("t/{n}.ans"), n.to_string());
    }
    for _ in 0..30 {
        desk.example("faulty", "batch faulty t --engine table --jobs 8").expect(0, "200 AC");
    }
}

#[test]
fn answers_in_a_sibling_folder_are_found_and_protected() {
    let desk = Desk::new();
    desk.write("t/in/1.in", "3 3").write("t/out/1.out", "35").run("batch kings t/in").expect(0, "1 AC");
    desk.run("batch kings t/in --out t/out").expect(2, "over the expected answer");
}
