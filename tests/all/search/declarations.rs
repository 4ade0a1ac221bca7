//! A false declaration of a search is caught by the run that relies on it.

use statewalk::prelude::*;
use statewalk::search::DistanceTable;
use statewalk::shape::{Class, Space};
use statewalk::{Reason, WorkFolder};

use crate::support::{Desk, Scale, is_caught, on_threads};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    /// A move with no way back, and no mirror image.
    Slide,
    /// A slide from one place of a large board, which no sample meets.
    LoneSlide,
    Jump,
    /// One move leads from far off the way straight to the goal.
    Tunnel,
    Rank,
    Unrank,
    Estimate,
    /// The goal is off the diagonal.
    Goal,
    UnlistedGoal,
    Solvable,
    SecondModel,
}

const MISTAKES: [Mistake; 4] = [Mistake::None, Mistake::Slide, Mistake::Solvable, Mistake::SecondModel];

#[derive(Clone, Copy)]
struct Board {
    scale: Scale,
    mistake: Mistake,
    is_mirrored: bool,
}

impl Board {
    fn new(scale: Scale, mistake: Mistake) -> Board {
        Board { scale, mistake, is_mirrored: false }
    }

    fn has(&self, mistake: Mistake, x: u32, y: u32) -> bool {
        self.mistake == mistake && self.scale.is_flawed(x, y)
    }
}

const BOTH_WAYS: u8 = 0;
const ONWARD: u8 = 1;

/// A rook's step on a square board, from one corner to the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Spot<const KIND: u8 = BOTH_WAYS>(u32, u32);

const START: Spot = Spot(0, 0);

impl<const KIND: u8> SearchState for Spot<KIND> {
    type Context = Board;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, board: &Board, mut emit: impl FnMut((), Self, Unit)) {
        let Spot(x, y) = *self;
        let mut go = |is_allowed: bool, x: u32, y: u32| {
            if is_allowed && x.max(y) <= board.scale.last() {
                emit((), Spot(x, y), Unit);
            }
        };
        go(true, x + 1, y);
        go(true, x, y + 1);
        go(KIND == BOTH_WAYS, x.wrapping_sub(1), y);
        go(KIND == BOTH_WAYS, x, y.wrapping_sub(1));
        go(board.has(Mistake::Slide, x, y) || (board.mistake, x, y) == (Mistake::LoneSlide, 200, 101), x / 2, y / 2);
        go(board.has(Mistake::Jump, x, y), x + 1, y + 1);
        let tunnel = if board.scale == Scale::Small { (0, 0) } else { (150, 21) };
        go(board.mistake == Mistake::Tunnel && (x, y) == tunnel, board.scale.last(), board.scale.last());
    }

    fn is_goal(&self, board: &Board) -> bool {
        let last = board.scale.last();
        (self.0, self.1) == (last, if board.mistake == Mistake::Goal { 2 } else { last })
            || board.has(Mistake::UnlistedGoal, self.0, self.1)
    }
}

impl<const KIND: u8> Shaped for Spot<KIND> {
    type Shape = (std::ops::RangeInclusive<u32>, std::ops::RangeInclusive<u32>);
    const MOVES: Moves = if KIND == ONWARD { Moves::Onward } else { Moves::Undoable };

    /// That of a large board is loose, so that its keys are hashed and its old layers dropped.
    fn shape(board: &Board) -> Self::Shape {
        let last = if board.scale == Scale::Small { board.scale.last() } else { 1 << 20 };
        (0..=last, 0..=last)
    }

    fn parts(&self) -> (u32, u32) {
        (self.0, self.1)
    }

    fn from_parts((x, y): (u32, u32)) -> Self {
        Spot(x, y)
    }

    fn symmetry(board: &Board) -> Symmetry<Self> {
        if board.is_mirrored { Symmetry::images(|spot, _, emit| emit(Spot(spot.1, spot.0))) } else { Symmetry::none() }
    }
}

impl Undirected for Spot {
    fn goals(board: &Board, mut emit: impl FnMut(Spot)) {
        emit(Spot(board.scale.last(), if board.mistake == Mistake::Goal { 2 } else { board.scale.last() }));
    }
}

impl Rank for Spot {
    fn rank_count(board: &Board) -> u64 {
        u64::from(board.scale.last() + 1).pow(2)
    }

    fn rank(&self, board: &Board) -> u64 {
        u64::from(self.0 * (board.scale.last() + 1) + self.1) - u64::from(board.has(Mistake::Rank, self.0, self.1))
    }
}

impl Unrank for Spot {
    fn unrank(rank: u64, board: &Board) -> Spot {
        let side = board.scale.last() + 1;
        let Spot::<BOTH_WAYS>(x, y) = Spot(rank as u32 / side, rank as u32 % side);
        Spot(x, y - u32::from(board.has(Mistake::Unrank, x, y)))
    }
}

/// It is so weak that A* visits nearly the whole board.
fn estimate(spot: &Spot, board: &Board) -> u64 {
    let steps = 2 * board.scale.last() - spot.0 - spot.1;
    u64::from(steps / 2) + 100_000 * u64::from(board.has(Mistake::Estimate, spot.0, spot.1))
}

fn free() -> Budget {
    Budget::unlimited()
}

#[test]
fn true_declarations_raise_no_alarm_even_when_every_state_is_tested() {
    let board = &Board { is_mirrored: true, ..Board::new(Scale::Small, Mistake::None) };
    for budget in [&free(), &free().with_verify_all().with_witness()] {
        let outcomes = [
            search::packed_bfs([START], board, budget),
            search::bitset_bfs([START], board, budget),
            search::bidirectional_bfs([START], board, budget),
            search::dense_dijkstra([START], board, budget),
            search::a_star([START], board, &estimate, budget),
            search::dense_a_star([START], board, &estimate, budget),
            DistanceTable::build(board, budget).unwrap().solve(START, board, budget),
        ];
        assert_eq!(outcomes.map(|outcome| outcome.unwrap().cost()), [Some(30); 7]);
        assert_eq!(search::packed_census([Spot::<ONWARD>(0, 0)], board, budget).unwrap().counts.len(), 31);
    }
    let large = search::bitset_census(START, &Board::new(Scale::Large, Mistake::None), &free()).unwrap();
    assert!(large.counts.iter().sum::<u64>() > 10_000_000);
}

#[test]
fn a_move_with_no_way_back_is_caught() {
    for scale in Scale::BOTH {
        let board = &Board::new(scale, Mistake::Slide);
        let named = "not `Undoable` or `Undirected`*Moves::Any";
        is_caught(search::packed_bfs([START], board, &free()), named);
        is_caught(search::packed_census([START], board, &free()), named);
        is_caught(search::bidirectional_bfs([START], board, &free()), named);
        is_caught(DistanceTable::<Spot>::build(board, &free()), named);
    }
    let small = &Board::new(Scale::Small, Mistake::Slide);
    is_caught(search::packed_bfs([START], small, &free()), "from Spot(6, 3) to Spot(3, 1)");
    is_caught(search::bidirectional_bfs([START], small, &free()), "from the state (6, 3) to the state (3, 1)");
    is_caught(PatternTable::of([START], small, &free()), "`Undoable`");
}

#[test]
fn a_lone_one_way_move_shows_when_the_search_comes_round_and_is_found_by_testing_every_state() {
    let board = &Board::new(Scale::Large, Mistake::LoneSlide);
    is_caught(search::packed_census([START], board, &free()), "not `Undoable`*and again in*--verify-all");
    is_caught(search::packed_census([START], board, &free().with_verify_all()), "from Spot(200, 101) to Spot(100, 50)");
}

#[test]
fn a_folder_keeps_no_layer_of_a_census_whose_declaration_was_false() {
    for scale in Scale::BOTH {
        let desk = Desk::new();
        let budget =
            free().with_memory(64 << 20).with_work_folder(WorkFolder::open(desk.path("work"), "slides").unwrap());
        is_caught(search::packed_census([START], &Board::new(scale, Mistake::Slide), &budget), "`Undoable`");
        assert!(desk.read("work/statewalk-census.jsonl").contains("\"counts\":[]"));
    }
}

#[test]
fn a_move_that_skips_a_layer_is_caught() {
    for scale in Scale::BOTH {
        let board = &Board::new(scale, Mistake::Jump);
        is_caught(search::packed_census([Spot::<ONWARD>(0, 0)], board, &free()), "not `Onward`*Spot(*and again in");
    }
}

#[test]
fn a_false_symmetry_is_caught_by_every_engine_over_classes() {
    for (scale, mistake, named) in [
        (Scale::Small, Mistake::Jump, "a symmetry maps*Spot(6, 3)*the moves"),
        (Scale::Large, Mistake::Jump, "a symmetry maps*the moves"),
        (Scale::Small, Mistake::Goal, "a symmetry maps*Spot(15, 2)*only one of them is a goal"),
    ] {
        let board = &Board { is_mirrored: true, ..Board::new(scale, mistake) };
        let space = Space::<Spot<ONWARD>>::new(board, &free()).unwrap();
        is_caught(
            space.solve(vec![Spot(0, 0)], |starts: Vec<Class<_>>| search::dijkstra(starts, &space, &free())),
            named,
        );
        if scale == Scale::Small {
            is_caught(search::packed_bfs([Spot::<ONWARD>(0, 0)], board, &free()), named);
        }
    }
    let board = &Board { is_mirrored: true, ..Board::new(Scale::Large, Mistake::UnlistedGoal) };
    is_caught(search::packed_census([START], board, &free()), "a symmetry maps*only one of them is a goal");
}

#[test]
fn ranks_that_collide_or_do_not_come_back_are_caught() {
    for scale in Scale::BOTH {
        let board = &Board::new(scale, Mistake::Rank);
        is_caught(search::bitset_bfs([START], board, &free()), "two ranks collide");
        is_caught(search::bitset_census(START, board, &free()), "two ranks collide");
        is_caught(search::dense_dijkstra([START], board, &free()), "two ranks collide");
        is_caught(search::dense_a_star([START], board, &estimate, &free()), "two ranks collide");
        for mistake in [Mistake::Rank, Mistake::Unrank] {
            is_caught(search::two_bit_census(START, &Board::new(scale, mistake), &free()), "`unrank` is no inverse");
        }
    }
}

#[test]
fn a_goal_that_is_not_listed_is_caught() {
    for scale in Scale::BOTH {
        let board = &Board::new(scale, Mistake::UnlistedGoal);
        is_caught(DistanceTable::<Spot>::build(board, &free()), "`goals` leaves out the goal");
    }
}

#[test]
fn an_estimate_that_is_too_high_off_the_path_is_caught() {
    for scale in Scale::BOTH {
        let board = &Board::new(scale, Mistake::Estimate);
        is_caught(search::dense_a_star([START], board, &estimate, &free()), "the heuristic overestimates");
    }
    let board = &Board::new(Scale::Small, Mistake::Estimate);
    is_caught(search::a_star([START], board, &estimate, &free()), "it is 100010 at the state (6, 3)*costs 21");
    let doubled = |spot: &Spot, _: &Board| u64::from(60 - 2 * spot.0 - 2 * spot.1);
    is_caught(search::a_star([START], board, &doubled, &free()), "overestimates");
    is_caught(search::ida_star([START], board, &doubled, &free()), "overestimates");
    is_caught(search::a_star([START], board, &|_: &Spot, _: &Board| u64::MAX, &free()), "it is u64::MAX");
}

#[test]
fn an_answer_is_held_against_a_plain_search_where_no_visited_state_shows_the_mistake() {
    let steps = |spot: &Spot, _: &Board| u64::from(30 - spot.0 - spot.1);
    let board = &Board::new(Scale::Small, Mistake::Tunnel);
    is_caught(
        search::a_star([Spot(3, 3)], board, &steps, &free()),
        "it is 30 at the state (0, 0), from where a goal costs 1",
    );
    is_caught(search::ida_star([Spot(3, 3)], board, &steps, &free()), "overestimates");
    let board = &Board { is_mirrored: true, ..Board::new(Scale::Large, Mistake::Tunnel) };
    is_caught(search::packed_bfs([START], board, &free()), "a symmetry maps*Spot(150, 21)");
}

#[test]
fn an_inconsistent_heuristic_is_no_mistake() {
    let board = &Board::new(Scale::Small, Mistake::None);
    let patchy =
        |spot: &Spot, _: &Board| u64::from(30 - spot.0 - spot.1) * u64::from(!(spot.0 * spot.1).is_multiple_of(3));
    assert_eq!(search::a_star([START], board, &patchy, &free().with_verify_all()).unwrap().cost(), Some(30));
    assert_eq!(search::ida_star([Spot(10, 11)], board, &patchy, &free().with_verify_all()).unwrap().cost(), Some(9));
}

#[test]
fn a_table_is_held_against_each_case_that_reads_it() {
    let built_for = &Board::new(Scale::Small, Mistake::None);
    let table = DistanceTable::build(built_for, &free()).unwrap();
    is_caught(table.solve(START, &Board::new(Scale::Small, Mistake::Goal), &free()), "the key of `table`");
    is_caught(table.solve(START, &Board::new(Scale::Large, Mistake::None), &free()), "256 ranks*the key of `table`");
}

#[test]
fn the_mistake_that_is_named_does_not_depend_on_the_threads() {
    let board = &Board::new(Scale::Large, Mistake::Unrank);
    let named =
        |threads| on_threads(threads, || search::two_bit_census(START, board, &free()).unwrap_err().reason().clone());
    assert!(matches!(named(1), Reason::Model(_)));
    assert_eq!(named(1), named(8));
}

/// A node of a binary tree whose leaves are the goals, by its number in a heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Fork(u32);

impl Fork {
    fn levels(scale: Scale) -> u32 {
        if scale == Scale::Small { 8 } else { 24 }
    }

    fn is_flawed(&self, scale: Scale) -> bool {
        if scale == Scale::Small { self.0 == 77 } else { self.0 > 1 << 16 && scale.is_flawed(self.0, 1) }
    }
}

impl SearchState for Fork {
    type Context = Scale;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, scale: &Scale, mut emit: impl FnMut((), Fork, Unit)) {
        if !self.is_goal(scale) {
            emit((), Fork(2 * self.0), Unit);
            emit((), Fork(2 * self.0 + 1), Unit);
        }
    }

    fn is_goal(&self, scale: &Scale) -> bool {
        self.0.ilog2() == Fork::levels(*scale)
    }
}

#[test]
fn depth_first_searches_test_their_bounds() {
    for scale in Scale::BOTH {
        let estimate = |fork: &Fork, scale: &Scale| 1000 * u64::from(fork.is_flawed(*scale) && !fork.is_goal(scale));
        is_caught(search::ida_star([Fork(1)], &scale, &estimate, &free()), "overestimates: it is 1000");

        let score = |fork: &Fork| fork.is_goal(&scale).then_some(i64::from(fork.0 % 50));
        let bound = |fork: &Fork, left: usize| if left > 0 && fork.is_flawed(scale) { -1 } else { 100 };
        let choices = Fork::levels(scale) as usize;
        is_caught(
            search::best_sequence(Fork(1), &scale, choices, score, bound, &free()),
            "`best_score` is too low: it is -1",
        );
    }
}

/// Its bound is too low only in trees that no small input has.
impl SearchProblem for Fork {
    type Case = Scale;
    type State = Fork;

    fn about() -> About {
        About::new("forks", "")
    }

    fn read(input: &mut impl Source) -> Result<Scale, InputError> {
        Ok(if input.int("size", 0..=1_000_000)? > 100_000 { Scale::Large } else { Scale::Small })
    }

    fn starts(scale: &Scale) -> (Vec<Fork>, &Scale) {
        (vec![Fork(1)], scale)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.best_score(24, |_, fork| Some(fork.0.ilog2().into()), |_, fork, _| i64::from(fork.0.ilog2()).max(20))
    }
}

#[test]
#[should_panic(expected = "the bound of `best_score` is too low")]
fn check_tests_a_bound_on_inputs_of_real_size() {
    plugin!(Fork).check();
}

/// A corridor with a key at one end and a door at the other, whose rank forgets the key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Corridor(u32, bool);

impl SearchState for Corridor {
    type Context = u32;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, &length: &u32, mut emit: impl FnMut((), Corridor, Unit)) {
        for at in [self.0.saturating_sub(1), length.min(self.0 + 1)] {
            emit((), Corridor(at, self.1 || at == 0), Unit);
        }
    }

    fn is_goal(&self, &length: &u32) -> bool {
        *self == Corridor(length, true)
    }
}

impl Rank for Corridor {
    fn rank_count(&length: &u32) -> u64 {
        u64::from(length) + 1
    }

    fn rank(&self, _: &u32) -> u64 {
        self.0.into()
    }
}

#[test]
fn an_impossible_that_rests_on_one_collision_is_caught() {
    is_caught(search::bitset_bfs([Corridor(30_000, false)], &50_000, &free()), "two ranks collide");
    is_caught(search::dense_dijkstra([Corridor(30_000, false)], &50_000, &free()), "two ranks collide");
}

/// A square of four rooms, with no goal.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Room(u8);

impl SearchState for Room {
    type Context = ();
    type Move = ();
    type Cost = Unit;

    fn successors(&self, _: &(), mut emit: impl FnMut((), Room, Unit)) {
        (1..4).for_each(|turn| emit((), Room((self.0 + turn) % 4), Unit));
    }

    fn is_goal(&self, _: &()) -> bool {
        false
    }
}

#[test]
fn ida_star_does_not_go_round_a_small_space_for_ever() {
    assert_eq!(search::ida_star([Room(0)], &(), &|_: &Room, _: &()| 0, &free()).unwrap().cost(), None);
}

/// The case is a board, and then the same board as its second model sees it.
impl SearchProblem for Spot {
    type Case = [Board; 2];
    type State = Spot;

    fn about() -> About {
        About::new("spots", "")
    }

    fn read(input: &mut impl Source) -> Result<[Board; 2], InputError> {
        let board = Board::new(Scale::BOTH[input.int("scale", 0..=1)?], MISTAKES[input.int("mistake", 0..=3)?]);
        Ok([board, if board.mistake == Mistake::SecondModel { Board::new(board.scale, Mistake::Jump) } else { board }])
    }

    fn starts([board, _]: &[Board; 2]) -> (Vec<Spot>, &Board) {
        (vec![START], board)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.solvable(|[board, _]| board.mistake != Mistake::Solvable).reversible().second_model(
            "every board",
            |[_, board]| Some((vec![START], board)),
            |_, spot| spot.clone(),
            |plan| plan.ranked(),
        )
    }
}

#[test]
fn the_words_of_a_plan_are_tested_and_show_the_state_as_it_debugs() {
    let solve = |input: &str, engine| plugin!(Spot).solve(input.as_bytes(), engine, &free());
    assert_eq!(solve("0 0", "bitset-bfs").unwrap(), "30\n");
    is_caught(solve("0 1", "bidirectional-bfs"), "from Spot(6, 3) to Spot(3, 1)");
    is_caught(solve("0 2", "auto"), "`solvable` denies a case that has a solution of cost 30");
    is_caught(
        solve("0 3", "bitset-bfs"),
        "`second_model`*only the second has a move of cost 1 from Spot(6, 3) to Spot(7, 4)",
    );
    is_caught(solve("1 3", "bitset-bfs"), "`second_model`*only the second has a move");
}
