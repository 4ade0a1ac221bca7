//! A file system that fails each write, sync, close and rename in turn.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{BINARY, Desk, ROOT, Ran};

/// Runs the command once for each call below `kept` that can fail, and returns how many of each kind there were.
fn with_each_failure(desk: &Desk, words: &str, prepare: impl Fn(), inspect: impl Fn(Ran)) -> [usize; 4] {
    desk.shell(&format!("cc -shared -fPIC {ROOT}/tests/fixtures/failing_disk.c -o disk.so -ldl")).expect(0, "");
    ["write", "sync", "close", "rename"].map(|call| {
        for number in 1.. {
            let _ = fs::remove_dir_all(desk.path("kept"));
            let _ = fs::remove_file(desk.path("failed"));
            prepare();
            let mut command = desk.command(BINARY, words);
            command.env("LD_PRELOAD", desk.path("disk.so")).env("STATEWALK_CACHE", desk.path("kept/cache"));
            command.env("FAIL_UNDER", desk.path("kept")).env("FAIL_LOG", desk.path("failed"));
            let ran = Desk::finish(command.env("FAIL_CALL", call).env("FAIL_AT", number.to_string()));
            if !desk.path("failed").exists() {
                ran.expect(0, "");
                return number - 1;
            }
            assert!(ran.code == 2 && ran.err.contains("kept"), "{call} {number} of {}: {ran:?}", desk.read("failed"));
            inspect(ran);
        }
        unreachable!()
    })
}

#[test]
fn whichever_call_of_a_census_fails_the_next_run_gives_the_published_counts() {
    // The 15-puzzle's first layers, from Korf and Schultze (2005).
    let published = [1, 2, 4, 10, 24, 54, 107, 212, 446, 946, 1948, 3938, 7808, 15544, 30821, 60842];
    let lines =
        String::from_iter(published.iter().enumerate().map(|(distance, count)| format!("{distance} {count}\n")));
    let desk = Desk::new();
    desk.write("goal.in", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0\n");
    let census =
        |depth| format!("census sliding-puzzle goal.in --work kept --jobs 1 --memory-limit 900K --depth {depth}");
    desk.run(&format!("{} --stats", census(15))).expect(0, "spilled to disk");
    for is_begun in [false, true] {
        let prepare = || drop(is_begun.then(|| desk.run(&census(12))));
        let calls = with_each_failure(&desk, &census(if is_begun { 15 } else { 3 }), prepare, |_| {
            assert_eq!(desk.run(&census(15)).expect(0, if is_begun { "resuming" } else { "" }).out, lines);
        });
        assert!(calls.iter().all(|&count| count > 0), "{calls:?}");
    }
}

#[test]
fn a_batch_fails_for_each_file_that_it_writes_and_damages_none() {
    let desk = Desk::new();
    desk.write("t/1.in", "1 1\n").write("t/2.in", "1 2\n");
    let files = [("kept/out/1.out", "2\n"), ("kept/r.xml", "</testsuites>"), ("kept/r.html", "</html>")];
    let words = "batch kings t --jobs 1 --out kept/out --junit kept/r.xml --html kept/r.html --journal kept/j";
    let prepare = || files.iter().for_each(|(name, _)| _ = desk.write(name, "old"));
    let calls = with_each_failure(&desk, words, prepare, |_| {
        for (name, ending) in files {
            assert!(desk.read(name) == "old" || desk.read(name).contains(ending), "{name}");
        }
        assert!(!desk.shell("ls -AR kept").out.contains("draft"));
    });
    // An output that replaces nothing is not synced, and the journal is not renamed.
    assert_eq!(calls[1..], [4, 5, 4]);
}

#[test]
fn so_does_every_other_command() {
    let desk = Desk::new();
    desk.write("board.in", "1 2 3 4 5 0\n7 8 9 10 11 6\n").write("stack.in", "3 3 1 2\n");
    for words in [
        "gen kings --out kept",
        "trace pancake stack.in --html kept/t.html",
        "census pancake stack.in --html kept/c.html",
        "solve sliding-puzzle board.in --engine ida-pdb",
    ] {
        let [writes, _, closes, renames] = with_each_failure(&desk, words, || (), drop);
        assert!(writes > 0 && closes > 0 && renames > 0, "{words}");
    }
}

#[test]
fn a_link_is_written_through_and_permissions_are_kept() {
    let desk = Desk::new();
    desk.write("t/1.in", "1 1\n").write("site/r.xml", "");
    fs::set_permissions(desk.path("site/r.xml"), PermissionsExt::from_mode(0o640)).unwrap();
    for (link, target) in [("r.xml", "site/r.xml"), ("r.html", "site/new.html"), ("loop", "loop")] {
        symlink(target, desk.path(link)).unwrap();
    }
    desk.run("batch kings t --junit r.xml --html r.html").expect(0, "");
    assert!(desk.path("r.xml").is_symlink() && desk.path("r.html").is_symlink());
    assert!(desk.read("site/r.xml").contains("testsuite") && desk.read("site/new.html").contains("<html"));
    assert_eq!(fs::metadata(desk.path("site/r.xml")).unwrap().permissions().mode() & 0o777, 0o640);
    desk.run("batch kings t --junit loop").expect(2, "cannot write loop");
    desk.shell("statewalk batch kings t --junit /dev/stdout >all; cat all").expect(0, "1 DONE").expect(0, "testsuite");
}
