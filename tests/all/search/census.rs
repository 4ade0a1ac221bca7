//! A census of limited depth, and one in a work folder.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use crate::support::{BINARY, Desk, ROOT, Random};

/// In memory, this board is counted by another model and another engine than in a folder.
const TWO_BY_FIVE: &str = "1 2 3 4 5\n6 7 8 9 0\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("goal.in", TWO_BY_FIVE);
    desk
}

fn files(desk: &Desk) -> Vec<String> {
    let names = fs::read_dir(desk.path("w")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

#[test]
fn a_depth_gives_the_first_lines_of_the_whole_census_for_every_engine() {
    let desk = desk();
    desk.write("cube.in", "\n").write("tower.in", format!("9 {}", "1 ".repeat(9))).write("kings.in", "4 6\n");
    let glider = format!("life {ROOT}/problems/life/samples/glider.in");
    let jam = format!("rush-hour {ROOT}/problems/rush_hour/samples/jam.in");
    for input in ["sliding-puzzle goal.in", "pocket-cube cube.in", "hanoi tower.in", "kings kings.in", &glider, &jam] {
        let whole = desk.run(&format!("census {input}")).expect(0, "0 1\n").out;
        for depth in [0, 3, 22] {
            let part = desk.run(&format!("census {input} --depth {depth}")).expect(0, "").out;
            assert!(part.lines().eq(whole.lines().take(depth + 1)), "{input} to {depth}: {part}");
        }
    }
    let whole = |depth| desk.run(&format!("census kings kings.in --json --depth {depth}")).json()[0]["whole"].clone();
    assert_eq!([whole(2), whole(99)], [false, true]);
}

#[test]
fn a_census_resumes_with_other_threads_limits_and_depths() {
    let desk = desk();
    let whole = desk.run("census sliding-puzzle goal.in").out;
    desk.write("w/notes.txt", "mine").write("w/statewalk-census-layer-1.keys", "mine too");
    for (flags, depth, words) in [
        ("--jobs 1 --memory-limit 1M", 30, "spilled to disk"),
        ("--jobs 8", 34, "up to distance 30"),
        ("--jobs 2", 5, "up to distance 34"),
        ("--jobs 2 --memory-limit 2M", 99, "spilled to disk"),
        ("", 99, "states: 0"),
    ] {
        let ran = desk.run(&format!("census sliding-puzzle goal.in --work w --stats --depth {depth} {flags}"));
        assert!(ran.expect(0, words).out.lines().eq(whole.lines().take(depth + 1)), "{flags}");
    }
    let left = ["notes.txt", "statewalk-census-layer-1.keys", "statewalk-census.jsonl", "statewalk-census.lock"];
    assert_eq!(files(&desk), left);
}

#[test]
fn every_kind_of_moves_and_of_key_counts_as_it_does_in_memory() {
    let desk = Desk::new();
    desk.write("tower.in", format!("9 {}", "1 ".repeat(9)));
    desk.write("pegs.in", "##ooo##\n".repeat(2) + "ooooooo\nooo.ooo\nooooooo\n" + &"##ooo##\n".repeat(2));
    desk.write("wide.in", format!("oooo.ooo\noooooooo\n{}", "........\n".repeat(6)));
    desk.write("large.in", String::from_iter((1..=25).map(|tile| format!("{} ", tile % 25))));
    desk.write("field.in", format!("60 60 1 9\n{}", format!("{}\n", "1".repeat(60)).repeat(60)));
    for (number, input) in [
        "hanoi tower.in",
        "hanoi tower.in --classes",
        "peg-solitaire pegs.in --depth 9",
        "peg-solitaire wide.in",
        "sliding-puzzle large.in --depth 14",
        "cart field.in",
    ]
    .into_iter()
    .enumerate()
    {
        let on_disk = desk.run(&format!("census {input} --work w{number} --jobs 2 --memory-limit 4M")).expect(0, "1 ");
        assert_eq!(on_disk.out, desk.run(&format!("census {input}")).out, "{input}");
    }
}

#[test]
fn killed_at_twenty_random_moments_it_gives_the_same_counts() {
    let desk = Desk::new();
    desk.write("goal.in", "1 2 3 4\n5 6 7 8\n9 10 11 0\n");
    let mut dice = Random::new(15);
    for kill in 0..20 {
        let words = format!("census sliding-puzzle goal.in --work w --jobs {} --memory-limit 4M", 1 + dice.below(3));
        let mut child = desk.command(BINARY, &words).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.nth(kill * 5 / 4).is_some());
        std::thread::sleep(Duration::from_micros(dice.below(60_000) as u64));
        child.kill().unwrap();
        assert!(child.wait().unwrap().code().is_none(), "it must still have been running");
    }
    let resumed = desk.run("census sliding-puzzle goal.in --work w --depth 27").expect(0, "resuming");
    assert_eq!(resumed.out, desk.run("census sliding-puzzle goal.in --depth 27").out);
}

#[test]
fn a_damaged_missing_or_misplaced_file_is_named_and_gives_no_count() {
    let desk = desk();
    let begun = desk.run("census sliding-puzzle goal.in --work w --depth 24").out;
    let names = Vec::from_iter(files(&desk).into_iter().filter(|name| !name.ends_with(".lock")));
    assert_eq!(names.len(), 3);
    for name in &names {
        let path = desk.path("w").join(name);
        let whole = fs::read(&path).unwrap();
        let other = fs::read(desk.path("w").join(names.iter().find(|&other| other != name).unwrap())).unwrap();
        let flipped =
            |at: usize| Vec::from_iter(whole.iter().enumerate().map(|(place, byte)| byte ^ u8::from(place == at)));
        let faults =
            [flipped(2), flipped(40), flipped(whole.len() - 2), whole[..whole.len() / 2].to_vec(), Vec::new(), other];
        for bytes in faults.into_iter().map(Some).chain([None]) {
            bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
            let ran = desk.run("census sliding-puzzle goal.in --work w --depth 25").expect(2, name);
            assert!(begun.starts_with(&ran.out));
        }
        fs::write(path, whole).unwrap();
    }
    let mended = desk.run("census sliding-puzzle goal.in --work w --depth 25").expect(0, "up to distance 24");
    assert_eq!(mended.out, desk.run("census sliding-puzzle goal.in --depth 25").out);
}

#[test]
fn a_folder_of_another_census_or_in_use_is_refused_by_name() {
    let desk = desk();
    desk.write("other.in", "1 2 3 4 5\n6 7 8 0 9\n").write("stack.in", "3 1 2 3\n");
    desk.run("census sliding-puzzle goal.in --work w --depth 3");
    let before = files(&desk);
    for other in ["sliding-puzzle other.in", "sliding-puzzle goal.in --classes", "pancake stack.in"] {
        desk.run(&format!("census {other} --work w"))
            .expect(2, "cannot use w: it belongs to the census of the states of");
    }
    desk.write("maze.in", "1 2\n01\n").run("census key-maze maze.in --work p").expect(2, "only a model with a shape");
    desk.run("census sliding-puzzle goal.in --work goal.in").expect(2, "cannot use goal.in");
    let lock = fs::File::open(desk.path("w/statewalk-census.lock")).unwrap();
    lock.lock().unwrap();
    desk.run("census sliding-puzzle goal.in --work w").expect(2, "cannot use w: another process");
    assert_eq!(files(&desk), before);
    drop(lock);

    let record = desk.read("w/statewalk-census.jsonl").replace("\"version\":1", "\"version\":2");
    desk.write("w/statewalk-census.jsonl", record);
    desk.run("census sliding-puzzle goal.in --work w").expect(2, "format version 2");
}

#[cfg(unix)]
#[test]
fn a_full_disk_says_what_it_needs_and_the_run_resumes() {
    let desk = desk();
    let stopped = desk.shell("ulimit -f 40; statewalk census sliding-puzzle goal.in --work w").expect(3, "full disk");
    let distance = stopped.out.lines().count();
    stopped.expect(3, &format!("distance {distance} needs up to"));
    let resumed = desk.run("census sliding-puzzle goal.in --work w").expect(0, &format!("distance {}", distance - 1));
    assert_eq!(resumed.out, desk.run("census sliding-puzzle goal.in").out);
}

#[test]
fn a_census_that_runs_out_of_memory_suggests_a_folder() {
    let desk = Desk::new();
    desk.write("goal.in", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0\n");
    desk.run("census sliding-puzzle goal.in --memory-limit 2M").expect(3, "--work DIR").expect(3, "\n5 54\n");
}

#[test]
fn children_wait_in_a_scratch_folder_that_is_left_as_it_was() {
    let desk = desk();
    desk.write("local/notes.txt", "mine");
    let spilled = desk.run("census sliding-puzzle goal.in --work w --scratch local -j 1 --memory-limit 1M --stats");
    assert_eq!(spilled.expect(0, "spilled to disk").out, desk.run("census sliding-puzzle goal.in").out);
    assert_eq!(fs::read_dir(desk.path("local")).unwrap().count(), 1);
}

#[cfg(all(unix, not(feature = "mpi")))]
#[test]
fn without_mpi_the_flag_says_how_to_get_it_and_copies_are_told_of_it() {
    let desk = desk();
    let census = "statewalk census sliding-puzzle goal.in --work w --depth 3";
    desk.shell(&format!("{census} --on mpi")).expect(2, "--features mpi");
    assert!(!desk.path("w").exists());
    desk.shell(&format!("PMI_SIZE=4 PMI_RANK=0 {census}")).expect(0, "4 copies were started");
    assert!(!desk.shell(&format!("PMI_SIZE=4 PMI_RANK=1 {census}")).expect(0, "").err.contains("copies"));
}
