//! `trace`, and the other ways to see results that need no browser.

use crate::support::{Desk, plugin};

#[test]
fn every_last_frame_agrees_with_solve() {
    let desk = Desk::new();
    for (plugin, seed) in statewalk::problems::all().iter().flat_map(|plugin| (0..4).map(move |seed| (plugin, seed))) {
        let (name, input) = (plugin.name(), plugin.small_input(seed, 2).unwrap());
        let solved = desk.solve(name, &input).out;
        let answer = solved.lines().next().unwrap();
        let lines = desk.run(&format!("trace {name} case.txt --json")).expect(0, "").json();
        let (last, number) = (&lines[lines.len() - 1], answer.rsplit(' ').next().unwrap());
        let traced = lines[0]["answer"].as_str().unwrap();
        assert!(solved.starts_with(&format!("{traced}\n")), "{name}: {traced:?} against {solved:?} on {input}");
        let caption = last["caption"].as_str().unwrap();
        let shown = match name {
            _ if number == "-1" || caption == "there is nothing to draw" => continue,
            "bridge" => lines[2..]
                .iter()
                .map(|frame| frame["event"].as_str().unwrap().rsplit(' ').nth(1).unwrap().parse::<u64>().unwrap())
                .sum::<u64>()
                .to_string(),
            "peg-solitaire" | "cart" => continue,
            // These draw one of the things that they count. A cycle leaves no open cell unused.
            "grid-cycles" if number != "0" => {
                assert!(!last["cells"].to_string().contains("\".\""), "{input}: {last}");
                continue;
            }
            "grid-paths" => continue,
            "bowls" => format!("{:.9}", caption.rsplit(' ').next().unwrap().parse::<f64>().unwrap()),
            // A game's last frame is its end, not its value; `games` tests the best lines.
            "connect-four" | "endgame" | "octal-game" | "removal-game" => continue,
            "pancake" | "key-maze" | "stacking-game" | "stacking-game-2" => last["step"].to_string(),
            _ if caption.is_empty() => last["step"].to_string(),
            _ => caption.rsplit(' ').next().unwrap().to_string(),
        };
        assert_eq!(shown, number, "{name}: {input}");
    }
}

#[test]
fn a_window_far_into_a_cycle_is_reached_and_says_what_it_leaves_out() {
    let desk = Desk::new();
    desk.write("blinker.in", "5 5 1000000000000000000\n.....\n.....\n.###.\n.....\n.....\n");
    let far = desk.run("trace life blinker.in --from 999999999999 --to 999999999999");
    far.expect(0, "step 999999999999: the next generation\n. . . . .\n. . # . .\n")
        .expect(0, "left out: steps 0 to 999999999998 and steps 1000000000000 to");
    desk.run("trace life blinker.in --to 3")
        .expect(0, "alive: 3\nthe cycle closes: this is the state after step 0\n\nstep 3");
    desk.run("trace life blinker.in --html blinker.in").expect(2, "would write over");
}

#[test]
fn a_plugin_that_does_not_draw_still_gets_a_trace() {
    Desk::new().write("k.in", "2 3\n").example("knight", "trace knight k.in").expect(0, "answer: 1");
}

#[test]
fn a_replay_shows_the_path_of_the_engine_that_answered() {
    let desk = Desk::new();
    desk.solve("pancake --explain", "3\n2 3 1\n").expect(0, "moves: flip 2, flip 3");
    // No plain search would get through 30 pancakes, and the first model holds only 16.
    let sizes = String::from_iter((1..=30).map(|size| format!("{} ", (size + 9) % 30 + 1)));
    desk.solve("pancake --explain", format!("30\n{sizes}\n")).expect(0, "moves: flip").expect(0, "gaps: 0");
    desk.solve("merge-tiles --explain -e reachable", "1\n2\n").expect(0, "this engine does not give the moves");
}

#[test]
fn a_baseline_shows_only_changes_beyond_the_noise() {
    let desk = Desk::new();
    desk.write("=1+1.in", plugin("lab").small_input(1, 0).unwrap());
    let bench = "bench lab =1+1.in -e combinations";
    desk.run(&format!("{bench} --csv --save old")).expect(0, "lab,'=1+1.in,combinations,");
    let mut old: serde_json::Value = serde_json::from_str(&desk.read("old")).unwrap();
    old["turns"].as_array_mut().unwrap().iter_mut().for_each(|turn| turn["seconds"] = 1000.0.into());
    desk.write("old", old.to_string())
        .run(&format!("{bench} --baseline old --json"))
        .expect(0, "\"change\":\"faster\"");
    // A result without its turns has only its spread to go by.
    old.as_object_mut().unwrap().remove("turns");
    for (spread, wanted) in [(1.0, "x faster"), (400.0, "no change")] {
        (old["seconds"], old["spread_seconds"]) = (1000.0.into(), spread.into());
        desk.write("old", old.to_string()).run(&format!("{bench} --baseline old")).expect(0, wanted);
    }
    desk.write("old", "{\"version\":2}")
        .run(&format!("{bench} --baseline old"))
        .expect(2, "old:1: expected a result of `bench --save`: it has format version 2");
}
