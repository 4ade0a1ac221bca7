//! `batch --exec`: layouts, verdicts and checkers.

use std::ffi::OsStr;
use std::os::unix::{ffi::OsStrExt, fs::symlink};

use crate::support::{Desk, zipped};

#[test]
fn every_layout_is_found_in_a_folder_and_in_a_zip() {
    let companion = r#"{"timeLimit":9000,"tests":[{"input":"a\n","output":"a\n"},{"input":"b\n","output":"c\n"}]}"#;
    let layouts: [&[(&str, &str)]; 7] = [
        &[
            ("1.in", "a"),
            ("1.ans", "a"),
            ("1.out", "z"),
            ("2.in", "b"),
            ("2.out", "c"),
            ("2.in~", ""),
            (".3.in", ""),
            ("__MACOSX/1.in", ""),
        ],
        &[
            ("problem.yaml", ""),
            ("data/sample/1.in", "a"),
            ("data/sample/1.ans", "a"),
            ("data/secret/g/1.in", "-> ../../sample/1.in"),
            ("data/secret/g/1.ans", "c"),
            ("data/invalid_input/1.in", ""),
            ("attachments/1.in", ""),
        ],
        &[("tests/01", "a"), ("tests/01.a", "a"), ("tests/02", "b"), ("tests/02.a", "c")],
        &[("input2.txt", "a"), ("output2.txt", "a"), ("input10.txt", "b"), ("output10.txt", "c")],
        &[
            ("test_set_1/ts1_input.txt", "a"),
            ("test_set_1/ts1_output.txt", "a"),
            ("test_set_2/ts2_input.txt", "b"),
            ("test_set_2/ts2_output.txt", "c"),
        ],
        &[("in/a.txt", "a"), ("out/a.txt", "a"), ("in/b.txt", "b"), ("out/b.txt", "c")],
        &[("problem.json", companion), ("settings.json", "[]")],
    ];
    for files in layouts {
        let desk = Desk::new();
        for (name, text) in files.iter().map(|(name, text)| (format!("t/{name}"), text)) {
            desk.write(&name, text);
            if let Some(target) = text.strip_prefix("-> ") {
                std::fs::remove_file(desk.path(&name)).and_then(|()| symlink(target, desk.path(&name))).unwrap();
            }
        }
        for path in ["t", "t.zip"] {
            let ran = desk.write("t.zip", zipped(files)).run(&format!("batch {path} --exec cat --json"));
            assert!(
                ran.field("verdict") == ["AC", "WA"]
                    && ran.field("case")[0].starts_with(&format!("{path}/"))
                    && !ran.err.contains("warning"),
                "{files:?}: {ran:#?}"
            );
        }
        if let Some(first) =
            desk.run("batch t --exec cat --json").field("case").first().filter(|case| !case.contains("json"))
        {
            desk.run(&format!("batch {first} --exec cat")).expect(0, "1 AC");
        }
    }
}

#[test]
fn a_program_gets_every_verdict_and_cannot_hang_the_batch() {
    let desk = Desk::new();
    let scripts = [
        ("echo ok", "AC"),
        ("sleep 100 & echo ok", "AC"),
        ("exec >&- 2>&-; sleep 100", "TLE"),
        ("yes >&2", "TLE"),
        ("echo no", "WA"),
        ("yes", "OLE"),
        ("echo ok; echo oops >&2; exit 3", "RE"),
        ("kill -SEGV $$", "RE"),
    ];
    for (number, (script, _)) in scripts.iter().enumerate() {
        desk.write(format!("t/{number}.in"), format!("{script}\n")).write(format!("t/{number}.ans"), "ok\n");
    }
    let ran = desk
        .write("t/9.in", "echo 1")
        .run("batch t --exec sh --time-limit 1s --output-limit 1M --json --junit r.xml -j8")
        .expect(1, "oops");
    assert_eq!(ran.field("verdict"), Vec::from_iter(scripts.iter().map(|script| script.1).chain(["DONE"])));
    assert!(desk.read("r.xml").contains(r#"tests="9" failures="4" errors="2""#));
    desk.run("batch t/0.in --exec 'dd if=/dev/zero of=/dev/null bs=200M count=9' --memory-limit 64M")
        .expect(1, "1 MLE");
    desk.run("batch t --exec no-such-program").expect(2, "cannot run `no-such-program`");
    desk.write("big.in", vec![b'x'; 1 << 20]).run("batch big.in --exec true").expect(0, "1 DONE");
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_is_seen_under_a_parent_that_ignores_its_children() {
    let desk = Desk::new();
    let words = format!("--ignore-signal=CHLD '{}' batch 1.in --exec false", crate::support::BINARY);
    Desk::finish(&mut desk.write("1.in", "").command("env", &words)).expect(1, "1 RE");
}

#[test]
#[cfg(target_os = "linux")]
fn a_family_counts_its_own_pages_once_each() {
    let desk = Desk::new();
    // A shell that holds 20 to 60 MB, and eight copies of it that share those pages.
    desk.write(
        "shared.in",
        "x=$(head -c 20000000 /dev/zero | tr '\\0' x); for i in 1 2 3 4 5 6 7 8; do (sleep 0.3; :) & done; wait",
    );
    desk.run("batch shared.in --exec sh --memory-limit 128M").expect(0, "1 DONE");
    desk.write("apart.in", "for i in 1 2 3 4; do dd if=/dev/zero bs=50M count=1 | sleep 100 & done; wait");
    desk.run("batch apart.in --exec sh --memory-limit 128M").expect(1, "1 MLE");
}

#[test]
fn a_plugin_supplies_the_missing_answers() {
    let desk = Desk::new();
    desk.write("t/1.in", "1 2 3 4 5 6 7 0 8").write("t/2.in", "1 2 3 4 5 6 7 8 0").write("t/3.in", "1");
    assert_eq!(desk.run("batch 1525 t --exec 'echo 1' --json").field("verdict"), ["AC", "WA", "INVALID"]);
    desk.run("batch 1525 t --exec 'echo 1' --fail-fast").expect(1, "1 AC, 1 WA, 1 not run");
}

#[test]
fn checkers_are_called_by_their_own_conventions() {
    let desk = Desk::new();
    desk.write("t/1.in", "a").write("t/1.ans", "answer").write("t/2.in", "b").write("t/2.ans", "answer");
    desk.write(
        "testlib.sh",
        r#"[ $(cat "$3") = answer ] || exit 3; [ $(cat "$1")$(cat "$2") = aA ] || { echo not A >&2; exit 1; }"#,
    );
    desk.write("kattis.sh", r#"[ $(cat "$2")$4 = answerflag ] || exit 1; [ $(cat "$1")$(cat) = aA ] && exit 42; echo not A > "$3"judgemessage.txt; exit 43"#);
    for checker in ["'sh testlib.sh'", "'sh kattis.sh' --checker-style kattis --checker-flag flag"] {
        assert_eq!(
            desk.run(&format!("batch t --exec 'tr a A' --json --checker {checker}"))
                .expect(1, "not A")
                .field("verdict"),
            ["AC", "WA"]
        );
    }
    desk.run("batch t --exec cat --checker true --checker-style kattis").expect(1, "the checker failed");
}

#[test]
fn odd_names_and_links_get_the_right_result() {
    let desk = Desk::new();
    for name in [&b"a b"[..], b"it's \"$(x)\"", "시험".as_bytes(), b"\xff\x1b[31m", b"<&>"] {
        desk.write(OsStr::from_bytes(&[b"t/", name, b".in"].concat()), "1")
            .write(OsStr::from_bytes(&[b"t/", name, b".ans"].concat()), "1");
    }
    symlink("..", desk.write("t/sub/lonely.ans", "").path("t/sub/loop")).unwrap();
    let ran = desk
        .run("batch t --exec cat --out o --junit r.xml")
        .expect(0, "5 AC")
        .expect(0, "lonely.ans is an answer without")
        .expect(0, "leads back");
    assert!(
        ran.out.contains(r"\xff\u{1b}[31m.in")
            && desk.read("r.xml").contains("t/&lt;&amp;&gt;.in")
            && desk.read("o/시험.out") == "1"
    );
    symlink("nowhere", desk.path("t/broken.in")).unwrap();
    desk.run("batch t --exec cat").expect(1, "cannot read t/broken.in");
    desk.run("batch t --exec cat --junit 't/a b.ans'").expect(2, "over the expected answer");
}

#[test]
fn a_zip_cannot_reach_outside_or_expand_without_bound() {
    let desk = Desk::new();
    for entry in [("../1.in", "a"), ("/1.in", "a")] {
        desk.write("t.zip", zipped(&[entry])).run("batch t.zip --exec cat").expect(2, "points outside its folder");
    }
    for (declared, cause) in [(3u32 << 30, "limit of 2 GiB"), (5, "1.in")] {
        let mut bytes = zipped(&[("1.in", &"a".repeat(9999))]);
        let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        bytes[directory + 24..][..4].copy_from_slice(&declared.to_le_bytes());
        desk.write("t.zip", bytes).run("batch t.zip --exec cat").expect(2, cause);
    }
    let count = 250_001u64.to_le_bytes();
    let end: [&[u8]; 9] =
        [b"PK\x06\x06", &[0; 20], &count, &count, &[0; 16], b"PK\x06\x07", &[0; 16], b"PK\x05\x06", &[0; 18]];
    desk.write("t.zip", end.concat()).run("batch t.zip --exec cat").expect(2, "limit of 250000 entries");
}
