//! Files that an earlier build stored still open. Add files to `tests/stored`; never change one.

use crate::support::{Desk, ROOT};

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(format!("{ROOT}/tests/stored/{name}")).unwrap()
}

#[test]
fn a_journal_merges() {
    let ran = Desk::new().write("j", stored("batch.journal")).run("merge j --json").expect(1, "expected");
    assert_eq!(ran.field("verdict"), ["AC", "WA", "INVALID", "DONE"]);
}

#[test]
fn a_table_is_used() {
    let (desk, name) = (Desk::new(), "sliding-2x6-by-65-1.table");
    desk.write(format!(".cache/{name}"), stored(name));
    assert_eq!(
        desk.solve("sliding-puzzle -e ida-pdb --stats", "0 1 2 3 4 5\n7 8 9 10 11 6\n")
            .expect(0, "sliding-2x6-by-65-1, from the cache")
            .out,
        "6\n"
    );
}

#[test]
fn a_benchmark_result_serves_as_a_baseline() {
    let ran = Desk::new()
        .write("old", stored("bench.jsonl"))
        .run("bench kings -e row-dp --jobs 1 --baseline old")
        .expect(0, "against the baseline");
    assert!(!ran.out.contains("not in the baseline"));
}

#[test]
fn a_trace_keeps_every_field() {
    let now = Desk::new().write("board.in", "1 2 3 4 5 6 7 0 8\n").run("trace eight-puzzle board.in --json").json();
    let then = String::from_utf8(stored("trace.jsonl")).unwrap();
    assert_eq!(then.lines().count(), now.len());
    for (old, new) in then.lines().zip(now) {
        let old: serde_json::Map<String, serde_json::Value> = serde_json::from_str(old).unwrap();
        old.iter().for_each(|(field, value)| assert_eq!(&new[field], value, "{field}"));
    }
}

#[test]
fn a_census_goes_on() {
    let desk = Desk::new();
    for file in std::fs::read_dir(format!("{ROOT}/tests/stored/census")).unwrap().map(Result::unwrap) {
        desk.write(std::path::Path::new("w").join(file.file_name()), std::fs::read(file.path()).unwrap());
    }
    desk.write("goal.in", "1 2 3 4 5 6 7 8 0\n");
    let resumed = desk.run("census sliding-puzzle goal.in --work w").expect(0, "up to distance 12");
    assert_eq!(resumed.out, desk.run("census eight-puzzle goal.in").out);
}

#[test]
fn a_census_of_classes_goes_on() {
    let desk = Desk::new();
    for file in std::fs::read_dir(format!("{ROOT}/tests/stored/census-of-classes")).unwrap().map(Result::unwrap) {
        desk.write(std::path::Path::new("w").join(file.file_name()), std::fs::read(file.path()).unwrap());
    }
    desk.write("tower.in", "6\n1 1 1 1 1 1\n");
    let resumed = desk.run("census hanoi tower.in --classes --work w").expect(0, "up to distance 9");
    assert_eq!(resumed.out, desk.run("census hanoi tower.in --classes").out);
}
