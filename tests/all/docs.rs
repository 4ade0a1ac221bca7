//! The manual shows only code that is compiled and commands that run.

use std::fs;

use crate::support::{Desk, ROOT};

fn read(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/{name}")).unwrap()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_code_in_the_manual_is_that_of_the_examples_and_scaffolds() {
    for (page, sources) in [
        ("README.md", "examples/knight.rs"),
        ("docs/tutorial.md", "examples/tutorial.rs"),
        (
            "docs/shapes.md",
            "problems/hanoi/mod.rs problems/sokoban/mod.rs problems/water_sort/mod.rs problems/peg_solitaire/mod.rs",
        ),
        ("docs/search.md", "src/tools/scaffold/search/mod.rs"),
        ("docs/best-values.md", "problems/time_windows/mod.rs examples/factory.rs"),
        ("docs/recursion.md", "src/tools/scaffold/recursion/mod.rs"),
        ("docs/simulation.md", "src/tools/scaffold/simulation/mod.rs"),
        ("docs/games.md", "src/tools/scaffold/game/mod.rs"),
        (
            "docs/dp.md",
            "src/tools/scaffold/mask_dp/mod.rs problems/hamiltonian_flights/mod.rs \
             examples/shifts.rs problems/grouping/mod.rs problems/grid_cycles/mod.rs problems/grid_cycles/floor.rs",
        ),
        ("docs/benchmarks.md", "examples/outside_engine.rs"),
    ] {
        let page = read(page);
        let source = String::from_iter(sources.split(' ').map(read));
        assert!(!blocks(&page, "rust").is_empty());
        blocks(&page, "rust").iter().for_each(|block| assert!(source.contains(block), "{block}"));
    }
    Desk::new().example("tutorial", "check").expect(0, "ok");
}

fn shows(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skipped| shows(rest, &printed[skipped..])),
        ([line, rest @ ..], [first, others @ ..]) => {
            line.strip_suffix("...").map_or(line == first, |start| first.starts_with(start)) && shows(rest, others)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

/// In a `console` block, each line after `$ ` is run, and the lines under it must be all that it prints.
/// A line of `...` stands for any lines, and a `...` at the end of a line for its rest.
#[cfg(unix)]
#[test]
fn the_commands_in_the_manual_print_what_it_shows() {
    let mut commands = 0;
    let mut wrong = String::new();
    for page in
        fs::read_dir(format!("{ROOT}/docs")).unwrap().filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok())
    {
        let desk = Desk::new();
        for exchange in
            blocks(&page, "console").iter().flat_map(|block| block.strip_prefix("$ ").unwrap().split("\n$ "))
        {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let ran = desk.shell(&format!("exec 2>&1; {command}"));
            let [shown, printed] = [shown, &ran.out].map(|text| Vec::from_iter(text.lines().map(str::trim_end)));
            if !shows(&shown, &printed) || ran.code != 0 && shown.is_empty() {
                wrong += &format!("$ {command}\n{}\n-- exit {}:\n{}\n", shown.join("\n"), ran.code, ran.out);
            }
            commands += 1;
        }
    }
    assert!(commands > 10 && wrong.is_empty(), "{wrong}");
}
