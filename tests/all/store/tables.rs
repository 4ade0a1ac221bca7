use std::fs;
use std::process::Stdio;

use crate::support::{BINARY, Desk};

const SOLVE: &str = "solve sliding-puzzle board.in --engine ida-pdb --stats";

/// A 2 x 6 board, whose larger table has over a million states.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("board.in", "1 2 9 3 4 5\n7 8 10 0 11 6\n");
    desk
}

#[test]
fn a_spoilt_table_is_rebuilt_and_never_believed() {
    let desk = desk();
    let answer = desk.run("solve sliding-puzzle board.in --engine hash-bfs").out;
    assert_eq!(desk.run(SOLVE).expect(0, "65-1, built").out, answer);
    assert_eq!(desk.run(SOLVE).expect(0, "65-1, from the cache").out, answer);
    let path = desk.path(".cache/sliding-2x6-by-65-1.table");
    let whole = fs::read(&path).unwrap();
    let edited = |from: &str, to: &str| {
        [String::from_utf8_lossy(&whole[..4096]).replace(from, to).as_bytes(), &whole[4096..]].concat()
    };
    let mut flipped = whole.clone();
    flipped[100_000] ^= 1;
    for (bytes, why) in [
        (whole[..whole.len() - 1].to_vec(), "truncated"),
        (Vec::new(), "truncated"),
        (flipped, "damaged"),
        (edited("modulo 3", "modulo 4"), "other rules"),
        (edited("\"version\":1", "\"version\":9"), "format version 9"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(desk.run(SOLVE).expect(0, why).out, answer);
        assert!(fs::read(&path).unwrap() == whole);
    }
    desk.run("tables list").expect(0, "1 table in");
    desk.run("tables clear").expect(0, "deleted 1 table");
}

#[test]
fn two_processes_may_build_at_once() {
    let desk = desk();
    let builders = [0, 1]
        .map(|_| desk.command(BINARY, "tables build sliding-puzzle board.in").stdout(Stdio::null()).spawn().unwrap());
    assert_eq!(builders.map(|mut builder| builder.wait().unwrap().code()), [Some(0); 2]);
    desk.run(SOLVE).expect(0, "65-1, from the cache");
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let desk = desk();
    desk.write(".cache", "a file, where a folder is wanted").run(SOLVE).expect(0, "built again next time");
    desk.run("tables build sliding-puzzle board.in").expect(2, "cannot write");
}
