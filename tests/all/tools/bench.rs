//! The suite, and engines from outside.

use std::collections::BTreeSet;

use crate::support::Desk;

#[test]
fn an_outside_engine_is_entered_where_its_bounds_hold_and_nowhere_else() {
    let desk = Desk::new();
    let entered = |example: &str, engine: &str| -> BTreeSet<String> {
        let ran = desk.example(example, "list --json").expect(0, "");
        let names = ran.field("name").into_iter().zip(ran.out.lines());
        names.filter(|(_, line)| line.contains(&format!("\"{engine}\""))).map(|(name, _)| name).collect()
    };
    let has_all = |problems: &BTreeSet<String>, names: &str| names.split(' ').all(|name| problems.contains(name));
    let has_none = |problems: &BTreeSet<String>, names: &str| !names.split(' ').any(|name| problems.contains(name));
    let sorting = entered("outside_engine", "sorting-bfs");
    assert!(
        has_all(&sorting, "eight-puzzle key-maze swap-game") && has_none(&sorting, "bridge kings life"),
        "{sorting:?}"
    );
    let bfs = entered("pathfinding_peer", "pathfinding-bfs");
    assert!(bfs.is_superset(&sorting) && has_none(&bfs, "bridge cart merge-tiles connect-four"), "{bfs:?}");
    let dijkstra = entered("pathfinding_peer", "pathfinding-dijkstra");
    assert!(dijkstra.is_superset(&bfs) && has_all(&dijkstra, "bridge cart"), "{dijkstra:?}");
    let guided = entered("pathfinding_peer", "pathfinding-a-star");
    assert!(has_all(&guided, "bridge sliding-puzzle") && has_none(&guided, "cart"), "{guided:?}");
}

#[test]
fn outside_engines_agree_with_the_bundled_ones() {
    let desk = Desk::new();
    for example in ["outside_engine", "pathfinding_peer"] {
        for problem in ["bridge", "key-maze", "marble-escape"] {
            desk.example(example, &format!("check {problem}")).expect(0, "ok");
        }
    }
}

#[test]
fn the_suite_races_the_chosen_engines_wherever_they_exist_and_sums_them_up() {
    let desk = Desk::new();
    let bench = "bench -e combinations -e reachable --time-limit 0.01";
    let ran = desk.run(&format!("{bench} --json")).expect(0, "\"case\":\"suite/2\"");
    assert_eq!(ran.field("problem"), ["lab", "lab", "lab", "lab", "merge-tiles", "merge-tiles"]);
    desk.run(bench).expect(0, "4 cases, on 1 thread").expect(0, "reachable");
    desk.run("bench -e combination").expect(2, "combinations");
    desk.run("bench --param rows=3").expect(2, "--param needs a problem");
}

#[test]
fn every_bundled_problem_has_inputs_of_its_own_in_the_suite_that_it_can_read() {
    let verdicts = Desk::new().run("bench -e auto --time-limit 0.001 --json").field("verdict");
    assert_eq!(verdicts.len(), 2 * statewalk::problems::all().len());
    assert!(verdicts.iter().all(|verdict| verdict == "DONE" || verdict == "TLE"), "{verdicts:?}");
}

#[test]
fn engines_that_walk_the_same_states_report_the_same_number() {
    let desk = Desk::new();
    for (problem, input, engines) in [
        ("kings", "5 4\n", "-e row-dp -e dense-dp -e sparse-dp"),
        ("exam-seating", "1\n3 4\n.x..\n..x.\nx...\n", "-e row-dp -e dense-dp -e sparse-dp"),
        ("salesman", "4\n0 1 2 3\n1 0 4 5\n2 4 0 6\n3 5 6 0\n", "-e subset-dp -e sparse-dp"),
    ] {
        let ran = desk.write("case.in", input).run(&format!("bench {problem} case.in --json {engines}")).expect(0, "");
        let states = BTreeSet::from_iter(ran.json().iter().map(|row| row["states"].as_u64().unwrap()));
        assert!(states.len() == 1 && !states.contains(&0), "{problem}: {states:?}");
    }
}
