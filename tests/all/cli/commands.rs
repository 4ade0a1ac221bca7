use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::support::{BINARY, Desk, ROOT};

#[test]
fn every_plugin_folder_is_listed_with_all_its_samples() {
    let listed = Desk::new().run("list --json").json();
    let folders = fs::read_dir(format!("{ROOT}/problems"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir());
    for folder in folders {
        let name = folder.file_name().unwrap().to_str().unwrap().replace('_', "-");
        let entry = listed
            .iter()
            .find(|entry| entry["name"] == *name)
            .unwrap_or_else(|| panic!("{name} is not in problems/mod.rs"));
        assert_eq!(
            fs::read_dir(folder.join("samples")).unwrap().count(),
            2 * entry["samples"].as_array().unwrap().len(),
            "{name}"
        );
        assert!(entry["engines"].as_array().unwrap().len() >= 3, "{name} needs a second engine");
    }
}

#[test]
fn every_bundled_sample_is_accepted() {
    let ran = Desk::new().run(&format!("batch '{ROOT}/problems' --json"));
    assert!(ran.code == 0 && ran.field("verdict").iter().all(|verdict| verdict == "AC"), "{ran:#?}");
}

#[test]
fn list_shows_the_limits_that_the_reader_declares() {
    let limits = &Desk::new().run("list 17780 --json").json()[0]["limits"];
    assert_eq!(limits[0], serde_json::json!({ "name": "N", "judge": [4, 12], "capacity": [2, 14] }));
}

#[test]
fn mistyped_names_get_a_suggestion() {
    let desk = Desk::new();
    desk.run("solve eigth-puzzle").expect(2, "did you mean `eight-puzzle`?");
    desk.run("batch seating .").expect(2, "did you mean `exam-seating`?");
    desk.run("solve 1525 --engine bitset").expect(2, "did you mean `bitset-bfs`?");
}

#[test]
fn an_error_names_the_place_and_quotes_the_line() {
    let ran = Desk::new().solve("eight-puzzle", "1 2 3\n4 five 6\n7 8 0\n");
    let wanted = "error: case.txt:2:3: expected tile, a number from 0 to 8, found `five` (in row 2, column 2)\n  2 | 4 five 6\n    |   ^\n";
    assert_eq!((ran.code, ran.out.as_str(), ran.err.as_str()), (2, "", wanted));
}

#[test]
fn explain_shows_how_the_answer_comes_about() {
    let desk = Desk::new();
    desk.solve("eight-puzzle --explain", "1 2 3 4 0 6 7 5 8").expect(0, "2\nmoves: up, left\n");
    desk.solve("exam-seating --explain", "1\n2 3\n...\n.x.\n").expect(0, "4\nS . S\nS x S\n");
    desk.solve("lights-out --explain", "#O#\nOOO\n#O#\n").expect(0, "1\npress: (2, 2)\n");
    let in_a_row = "4 4\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n1 1 1\n1 2 1\n1 3 1\n1 4 1\n";
    desk.solve("stacking-game-2 --explain", in_a_row).expect(0, "[4>,3>,2>,1>]");
}

#[test]
fn a_limit_exits_3_and_says_how_far_the_search_got() {
    let desk = Desk::new();
    desk.solve("1525 -e hash-bfs --state-limit 5000", "8 6 7 2 5 4 3 0 1").expect(3, "state limit of 5000 after");
    desk.solve("1525 -e hash-bfs --memory-limit 100K", "8 6 7 2 5 4 3 0 1").expect(3, "memory limit of 100 KiB");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let desk = Desk::new();
    fs::File::create(desk.path("huge.in")).unwrap().set_len(200 << 20).unwrap();
    desk.run("solve 1525 huge.in").expect(2, "limit of 128 MiB");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    desk.write("many.in", format!("100000\n{}", "1 1\n.\n".repeat(100_000)));
    let mut child =
        desk.command(BINARY, "solve 1014 many.in").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_program_outside_the_library_gets_the_commands() {
    let desk = Desk::new();
    desk.write("far.in", "8 8\n").example("knight", "solve knight far.in").expect(0, "6\n");
    desk.write("n.in", "7\n").example("faulty", "solve faulty n.in --param factor=3").expect(0, "21\n");
    desk.example("faulty", "solve faulty n.in --param factor=30").expect(2, "from 1 to 9");
    desk.write("board.in", "1 2 3 4 0 6 7 5 8");
    let engines = desk.example("faulty", "bench eight-puzzle board.in --json").expect(0, "").field("engine");
    assert!(engines.contains(&"textbook".into()) && engines.contains(&"bitset-bfs".into()));
}

#[test]
fn bench_fails_when_engines_disagree() {
    Desk::new()
        .write("n.in", "7\n")
        .example("faulty", "bench faulty n.in -e plain -e off-by-one")
        .expect(1, "disagrees with plain");
}

#[test]
fn every_command_has_an_example_a_completion_and_a_section_of_the_man_page() {
    let desk = Desk::new();
    let (help, script, page) = (desk.run("--help").out, desk.run("completions bash").out, desk.run("man").out);
    let commands = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .filter(|line| !line.starts_with("   "))
        .map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        desk.run(&format!("{command} --help")).expect(0, &format!("statewalk {command}")).expect(0, "Example");
        assert!(script.contains(command) && page.contains(&format!(".SH {}\n", command.to_uppercase())), "{command}");
    }
}
