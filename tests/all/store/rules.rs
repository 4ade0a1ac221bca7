//! Stored results belong to the rules that made them.

use std::fs;
use std::path::Path;

use statewalk::DiskCache;
use statewalk::prelude::*;

use crate::support::{BINARY, Desk, ROOT};

/// The source of a problem's folder, without its comments and its white space.
fn code_of(folder: &Path) -> String {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let sources = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs"));
    let text = String::from_iter(sources.map(|file| fs::read_to_string(file.path()).unwrap()));
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(str::split_whitespace).collect()
}

#[test]
fn no_bundled_problem_that_stores_results_changes_unnoticed() {
    let mut lines = String::new();
    for folder in walkdir::WalkDir::new(Path::new(ROOT).join("problems")).min_depth(1).max_depth(1).sort_by_file_name()
    {
        let folder = folder.unwrap();
        let code = code_of(folder.path());
        if [".shaped()", ".unrankable()", ".built_heuristic("].iter().any(|word| code.contains(word)) {
            let version = code.split_once(".rules_version(").map_or("1", |(_, rest)| rest.split(')').next().unwrap());
            let hash = xxhash_rust::xxh3::xxh3_64(code.as_bytes());
            lines += &format!("{} {version} {hash:016x}\n", folder.file_name().display());
        }
    }
    assert!(
        lines == include_str!("../../stored/rules.txt"),
        "The code of a problem has changed. If its moves, goals, shape or ranks have, raise its `About::rules_version`. \
         Then put this in tests/stored/rules.txt:\n{lines}"
    );
}

/// A program with one byte more at its end stands for another build with the same rules.
#[test]
fn a_folder_of_another_build_goes_on_only_with_same_rules_unless_its_problem_is_bundled() {
    let desk = Desk::new();
    let program = crate::support::example("plain_slide");
    desk.write("goal.in", "1 2 3 4\n5 6 7 8\n9 10 11 0\n");
    desk.shell(&format!("cp {} other && echo >> other", program.display())).expect(0, "");
    let other = |words: &str| Desk::finish(&mut desk.command(desk.path("other"), words));
    let census = "census plain-slide goal.in --work work";
    desk.example("plain_slide", &format!("{census} --depth 5")).expect(0, "5 37");
    other(census).expect(2, "another build");
    other(&format!("{census} --same-rules --depth 9")).expect(0, "resuming");
    other(&format!("{census} --depth 10")).expect(0, "\n10 ");
    desk.example("plain_slide", census).expect(2, "--same-rules");

    desk.run("census sliding-puzzle goal.in --work bundled --depth 5").expect(0, "5 37");
    desk.shell(&format!("cp {} later && echo >> later", BINARY)).expect(0, "");
    Desk::finish(&mut desk.command(desk.path("later"), "census sliding-puzzle goal.in --work bundled --depth 7"))
        .expect(0, "resuming");
}

#[test]
fn a_cached_table_of_another_build_is_built_again() {
    let desk = Desk::new();
    let program = crate::support::example("outside_engine");
    desk.write("board.in", "1 2 3 4 5 0\n7 8 9 10 11 6\n");
    let solve = "solve sliding-puzzle board.in --engine ida-pdb --stats";
    desk.run(solve).expect(0, ", built");
    // A bundled problem has the same rules in every program.
    Desk::finish(&mut desk.command(program, solve)).expect(0, "from the cache");

    let cache = desk.path("library");
    let build = || {
        let budget = Budget::unlimited().with_cache(DiskCache::new(&cache)).with_table_name("switches");
        PatternTable::of([Switches(0)], &(), &budget).unwrap();
        budget.states()
    };
    assert!(build() > 0);
    assert_eq!(build(), 0);
    let mut bytes = fs::read(cache.join("switches-1.table")).unwrap();
    let stamp = bytes.windows(6).position(|word| word == b"build ").unwrap();
    bytes[stamp + 6] = b'x';
    fs::write(cache.join("switches-1.table"), bytes).unwrap();
    assert!(build() > 0);
}

/// Twenty switches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Switches(u32);

impl SearchState for Switches {
    type Context = ();
    type Move = ();
    type Cost = Unit;

    fn successors(&self, _: &(), mut emit: impl FnMut((), Switches, Unit)) {
        (0..20).for_each(|switch| emit((), Switches(self.0 ^ 1 << switch), Unit));
    }

    fn is_goal(&self, _: &()) -> bool {
        self.0 == 0
    }
}

impl Shaped for Switches {
    type Shape = std::ops::RangeInclusive<u32>;
    const MOVES: Moves = Moves::Undoable;

    fn shape(_: &()) -> Self::Shape {
        0..=(1 << 20) - 1
    }

    fn parts(&self) -> u32 {
        self.0
    }

    fn from_parts(bits: u32) -> Switches {
        Switches(bits)
    }
}
