//! An export compiles with a bare `rustc`, and answers as the plugin does.

use crate::support::{Desk, ROOT, Ran};

fn export_outside(desk: &Desk, words: &str) -> Ran {
    desk.example("exported", &format!("export {words} --source '{ROOT}/tests/fixtures/exported.rs'"))
}

fn output_of(desk: &Desk, exported: Ran, input: &str) -> String {
    desk.write("main.rs", exported.expect(0, "exported").out).write("case.txt", input);
    desk.shell("rustc --edition 2018 main.rs && ./main < case.txt").expect(0, "").out
}

#[test]
fn exports_of_each_family_give_the_samples_answers() {
    let desk = Desk::new();
    for (problem, engine, sample) in [
        ("merge-tiles", "reachable", "chain"),
        ("sliding-puzzle", "table", "two-by-three"),
        ("hanoi", "auto", "tower"),
        ("life", "auto", "glider"),
        ("kings", "row-dp", "three-by-three"),
    ] {
        let folder = format!("{ROOT}/problems/{}/samples", problem.replace('-', "_"));
        let [input, answer] =
            ["in", "ans"].map(|end| std::fs::read_to_string(format!("{folder}/{sample}.{end}")).unwrap());
        assert_eq!(output_of(&desk, desk.run(&format!("export {problem} -e {engine}")), &input), answer, "{problem}");
    }
}

#[test]
fn features_raw_lines_and_the_budget_work_as_in_the_crate() {
    let desk = Desk::new();
    assert_eq!(output_of(&desk, export_outside(&desk, "commas -e plain"), ",a, b;c,\r\n"), "3\n");
}

#[test]
fn the_words_of_other_engines_are_cut_out_of_a_plan() {
    let desk = Desk::new();
    assert_eq!(output_of(&desk, export_outside(&desk, "countdown -e a-star-thirds"), "9"), "Some([3, 3, 3])\n");
}

#[test]
fn an_engine_that_cannot_be_exported_names_one_that_can() {
    export_outside(&Desk::new(), "commas -e big")
        .expect(2, "needs the crate `num_bigint`, and a judge has only `std`; --engine plain can be");
}

#[test]
fn a_file_that_its_own_compile_line_would_fail_on_is_not_passed_off_as_good() {
    let desk = Desk::new();
    export_outside(&desk, "commas -e chained").expect(0, "compiles only with --edition 2024");
    let mut bare = desk.command(crate::support::example("exported"), "export commas -e built-in --source");
    bare.arg(format!("{ROOT}/tests/fixtures/exported.rs")).env_remove("CARGO_PKG_NAME");
    assert_eq!(Desk::finish(&mut bare).expect(2, "does not compile").out, "");
    Desk::finish(bare.arg("--unchecked")).expect(0, "fn main");
    Desk::finish(
        desk.command(crate::support::example("knight"), "export knight")
            .current_dir(ROOT)
            .env("RUSTC", "no-such-rustc"),
    )
    .expect(0, "the file is untried");
}

#[test]
fn a_game_with_cycles_is_exported_with_the_engine_that_takes_it_and_without_the_plans_of_others() {
    let desk = Desk::new();
    let exported = export_outside(&desk, "bare").expect(0, "with retrograde");
    assert_eq!(output_of(&desk, exported, "3\n"), "1\n");
}

#[test]
fn the_engine_is_one_that_holds_the_inputs_under_the_chosen_parameters() {
    let desk = Desk::new();
    let exported = export_outside(&desk, "wide --param bits=40").expect(0, "a-star");
    assert_eq!(output_of(&desk, exported, "4\n"), "11\n");
    export_outside(&desk, "wide --param bits=40 -e dense-dijkstra").expect(2, "takes none of the inputs");
}

#[test]
fn a_plugin_that_a_macro_defines_is_refused_for_that() {
    export_outside(&Desk::new(), "stamped").expect(2, "the macro `stamp!` defines this plugin");
}

#[test]
fn a_model_that_fails_its_check_is_not_exported() {
    assert_eq!(Desk::new().example("faulty", "export faulty").expect(1, "faulty fails `check`").out, "");
}
