use statewalk::kit::Grid;
use statewalk::problems::eight_puzzle::Frame;
use statewalk::{Budget, search};

use crate::support::Desk;

/// OEIS A089473.
pub const EIGHT_PUZZLE: [u64; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878, 16993, 17110,
    23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];

#[test]
fn both_engines_count_the_published_eight_puzzle_states() {
    let (frame, budget) = (Frame::of(3, 3, true), Budget::unlimited());
    let solved = frame.board(&Grid::from_vec(3, 3, vec![1, 2, 3, 4, 5, 6, 7, 8, 0]));
    assert_eq!(search::bitset_census(solved, frame, &budget).unwrap().counts, EIGHT_PUZZLE);
    assert_eq!(search::hash_census(solved, frame, &budget).unwrap().counts, EIGHT_PUZZLE);
    assert_eq!(budget.states(), 2 * 181_440);
}

#[test]
fn the_two_bit_engine_counts_the_same_from_either_parity() {
    for (solvable, tiles) in [(true, [1, 2, 3, 4, 5, 6, 7, 8, 0]), (false, [2, 1, 3, 4, 5, 6, 7, 8, 0])] {
        let frame = Frame::of(3, 3, solvable);
        let start = frame.board(&Grid::from_vec(3, 3, tiles.to_vec()));
        assert_eq!(search::two_bit_census(start, frame, &Budget::unlimited()).unwrap().counts, EIGHT_PUZZLE);
    }
}

#[test]
fn a_parallel_search_gives_the_same_path_on_any_number_of_threads() {
    let desk = Desk::new();
    let path = |jobs| {
        desk.solve(
            &format!("sliding-puzzle -e ida-manhattan --explain -j {jobs}"),
            "3 1 8 4 13 6 2 12 11 10 15 14 5 0 9 7",
        )
        .expect(0, "moves")
        .out
    };
    assert_eq!(path(1), path(2));
    assert_eq!(path(1), path(8));
}

#[test]
fn auto_says_what_it_chose_and_falls_back_when_memory_is_short() {
    Desk::new()
        .solve("1525 --stats --memory-limit 300K", "8 6 7 2 5 4 3 0 1")
        .expect(0, "engine: table (auto: bidirectional-bfs stopped at the memory limit");
}

#[test]
fn census_prints_one_line_per_distance() {
    let desk = Desk::new();
    assert_eq!(desk.write("p.in", "4\n1 2 3 4\n").run("census pancake p.in").out, "0 1\n1 3\n2 6\n3 11\n4 3\n");
    // A row of three has five ways to hold kings, and each can follow an empty row.
    assert_eq!(desk.write("k.in", "3 3\n").run("census kings k.in").out, "0 1\n1 5\n2 5\n3 5\n");
}

#[test]
fn written_moves_are_followed_or_refused() {
    let frame = Frame::of(3, 3, true);
    let [near, solved] = [[1, 2, 3, 4, 0, 6, 7, 5, 8], [1, 2, 3, 4, 5, 6, 7, 8, 0]]
        .map(|tiles| frame.board(&Grid::from_vec(3, 3, tiles.to_vec())));
    assert_eq!(search::follow(near, frame, ["up", "left"]), Ok((solved, 2)));
    assert_eq!(search::follow(near, frame, ["up", "up"]), Err("move 2, `up`, is not possible".to_string()));
}

#[test]
fn many_small_subtrees_still_meet_the_limit() {
    Desk::new()
        .solve(
            "lab -e best-sequence --state-limit 5000",
            format!("8 8\n2 2 0 0 0 0 0 0\n{}", "0 0 0 0 0 0 0 0\n".repeat(7)),
        )
        .expect(3, "state limit");
}

#[test]
fn every_shape_of_up_to_twelve_cells_has_a_frame_of_its_own() {
    use statewalk::kit::Grid;
    use statewalk::problems::eight_puzzle::Frame;
    for (rows, cols) in (1..=12).flat_map(|rows| (1..=12 / rows).map(move |cols| (rows, cols))) {
        let solved = Grid::from_fn(rows, cols, |at| ((at.row * cols + at.col + 1) % (rows * cols)) as u8);
        let frame = Frame::of(rows, cols, true);
        assert_eq!(frame.tiles(frame.board(&solved)), solved);
        if rows == 1 || cols == 1 {
            let census = statewalk::search::bitset_census(frame.board(&solved), frame, &statewalk::Budget::unlimited());
            assert_eq!(census.unwrap().counts, vec![1; rows * cols]);
        }
    }
}
