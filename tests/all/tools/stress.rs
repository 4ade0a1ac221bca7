//! `gen`, `validate` and `stress`.

use crate::support::Desk;

#[test]
fn generated_inputs_are_valid_repeatable_and_cover_the_extremes() {
    let desk = Desk::new();
    desk.run("gen exam-seating --count 60 --out t").expect(0, "60 answers");
    desk.run("validate exam-seating t").expect(0, "60 valid");
    assert_eq!(desk.read("t/1-1.in"), "1\n1 1\n.\n");
    assert!(desk.read("t/1-60.in").starts_with("100\n10 10\n"));
    let inputs =
        Vec::from_iter((2..=60).map(|number| desk.read(&format!("t/1-{number}.in"))).filter(|text| text.len() > 200));
    assert!(inputs.iter().any(|text| !text.contains('x')) && inputs.iter().any(|text| !text.contains('.')));
    assert_eq!(desk.run("gen lab --seed 5").out, desk.run("gen lab --seed 5 -j1").out);
    desk.write("t/1-2.in", "1\n11 1\n")
        .run("validate exam-seating t")
        .expect(1, "t/1-2.in:2:1: expected N, a number from 1 to 10");
    desk.run("gen exam-seating --count 60 --out t").expect(2, "holds another input");
}

#[test]
fn the_hardest_stacking_game_lasts_all_its_turns() {
    let desk = Desk::new();
    desk.solve("17780 --stats", desk.run("gen 17780 --hardest").out).expect(0, "states: 1000 ");
}

#[test]
fn a_failure_shrinks_to_the_smallest_input_and_its_command_repeats_it() {
    let desk = Desk::new();
    desk.example("faulty", "stress faulty --out f").expect(1, "WA from off-by-one");
    assert_eq!((desk.read("f/faulty-1.in"), desk.read("f/faulty-1.ans")), ("7\n".into(), "7\n".into()));

    // It takes every other column, which is wrong once broken seats let the columns' parity change.
    desk.write("columns.awk", "function put() { print (a[0] > a[1] ? a[0] : a[1]) + 0; a[0] = a[1] = 0 }
        NR > 2 && / / { put() } /[.x]/ { for (i = 1; i <= length; i++) a[i % 2] += substr($0, i, 1) == \".\" } END { put() }");
    let ran =
        desk.run("stress exam-seating --exec 'awk -f columns.awk' --seconds 60 --out f").expect(1, "to repeat it");
    assert_eq!(desk.read("f/exam-seating-1.in"), "1\n1 4\n.xx.\n");
    Desk::finish(desk.command("sh", "-c").arg(ran.out.lines().last().unwrap())).expect(1, "1 WA");
}

#[test]
fn programs_alone_can_be_stressed_and_a_broken_reference_stops_the_run() {
    let desk = Desk::new();
    desk.run("stress --gen seq --reference cat --exec 'head -n 3' --seconds 0.5 --out f").expect(1, "WA from head");
    assert_eq!(desk.read("f/failure-1.in"), "1\n2\n3\n4\n");
    desk.run("stress --gen seq --reference cat --exec cat --seconds 0.2").expect(0, "no failure");
    desk.run("stress --gen seq --reference false --exec cat").expect(2, "the reference (false) failed");
}
