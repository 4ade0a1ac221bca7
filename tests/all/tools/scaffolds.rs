//! What `new` writes compiles, and passes its sample and its check.

#[path = "../../../src/tools/scaffold/game/mod.rs"]
mod game;
#[path = "../../../src/tools/scaffold/mask_dp/mod.rs"]
mod mask_dp;
#[path = "../../../src/tools/scaffold/recursion/mod.rs"]
mod recursion;
#[path = "../../../src/tools/scaffold/search/mod.rs"]
mod search;
#[path = "../../../src/tools/scaffold/simulation/mod.rs"]
mod simulation;

use statewalk::plugin;

use crate::support::Desk;

#[test]
fn every_kind_passes_its_check() {
    plugin!(game::Puzzle).check();
    plugin!(mask_dp::Puzzle).check();
    plugin!(recursion::Puzzle).check();
    plugin!(search::Puzzle).check();
    plugin!(simulation::Puzzle).check();
}

#[cfg(unix)]
#[test]
fn here_adds_a_module_and_its_entry() {
    let desk = Desk::new();
    desk.run("new second --kind search --here").expect(2, "needs a crate that depends on statewalk");
    desk.run("new first --kind search").expect(0, "cd first");
    desk.shell("cd first/src && statewalk new the-dial --kind simulation --here").expect(0, "the_dial/mod.rs");
    let main = desk.read("first/src/main.rs");
    assert!(main.starts_with("mod first;\nmod the_dial;\n"), "{main}");
    assert!(main.contains("vec![plugin!(the_dial::Puzzle), plugin!(first::Puzzle)]"), "{main}");
    desk.shell("cd first && statewalk new the-dial --kind search --here").expect(2, "module `the_dial` already");
    desk.shell("cd first && statewalk new third --kind search").expect(0, "With --here");
    assert_eq!(desk.read("first/src/main.rs"), main);

    desk.write("first/src/main.rs", "fn main() {}\n");
    desk.shell("cd first && statewalk new fourth --kind search --here").expect(2, "has no list");
    assert!(!desk.path("first/src/fourth").exists());
}

#[test]
fn a_new_crate_has_the_release_settings_of_the_project() {
    let desk = Desk::new();
    desk.run("new first --kind search").expect(0, "cd first");
    let settings = |manifest: &str| -> Vec<String> {
        let lines = manifest.lines().skip_while(|line| *line != "[profile.release]");
        lines.filter(|line| line.contains("-level") || line.contains("-units")).map(String::from).collect()
    };
    let mut wanted = settings(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")));
    // Only the bundled plugins need big numbers.
    wanted.retain(|line| !line.starts_with("num-bigint"));
    assert!(wanted.len() > 10);
    assert_eq!(settings(&desk.read("first/Cargo.toml")), wanted);
}
