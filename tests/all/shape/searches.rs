//! Searches over each shape against those over the plain model, on random graphs of its values.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;

use statewalk::WorkFolder;
use statewalk::prelude::*;

use crate::support::{Desk, Random, is_caught};

/// Random moves between random values.
struct Maze<T> {
    moves: HashMap<T, Vec<T>>,
    goal: T,
    /// What the shape is sized by.
    size: usize,
}

macro_rules! walks {
    ($($state:ident)*) => {$(
        impl SearchState for $state {
            type Context = Maze<$state>;
            type Move = usize;
            type Cost = Unit;

            fn successors(&self, maze: &Maze<$state>, mut emit: impl FnMut(usize, $state, Unit)) {
                maze.moves[self].iter().enumerate().for_each(|(number, next)| emit(number, next.clone(), Unit));
            }

            fn is_goal(&self, maze: &Maze<$state>) -> bool {
                *self == maze.goal
            }
        }
    )*};
}

walks!(Single Listed Ordered Wide Mixed);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Hand {
    Empty,
    Key(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Mixed {
    board: Grid<u8>,
    hand: Hand,
}

shape!(Mixed, |maze| {
    board: Grids::like(&floor(), 0..maze.size as u8),
    hand: Converted::new(
        Options::of(0..3u8),
        |hand: &Hand| if let Hand::Key(key) = hand { Some(key % 3) } else { None },
        |key| key.map_or(Hand::Empty, Hand::Key),
    ),
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Single {
    truth: bool,
    debt: i32,
    choice: Option<&'static str>,
    cell: Point,
    boxes: BTreeSet<Point>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Listed {
    text: String,
    queue: VecDeque<(u8, bool)>,
    piles: Vec<Vec<u8>>,
    set: Vec<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Ordered(Vec<i8>, [usize; 4]);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Wide(Vec<u32>);

fn floor() -> Grid<bool> {
    Grid::from_fn(3, 3, |at| at != Point::new(1, 1))
}

shape!(Single, |maze| {
    truth: Booleans,
    debt: -2..=1,
    choice: Options::of(OneOf::new(["this", "that"])),
    cell: Cells::where_true(&floor()),
    boxes: Sets::up_to(Cells::where_true(&floor()), maze.size),
});
shape!(Listed, |maze| {
    text: Stacks::of('a'..='b', 2),
    queue: Stacks::of((0..2, Booleans), 2),
    piles: Lists::of(2, Stacks::of(1..=2, 2)),
    set: Sets::of(0..maze.size as u16, 1),
});
shape!(Ordered, |maze| { 0: SignedPermutations::new(maze.size), 1: Permutations::new(4).counted_from(1) });
shape!(Wide, |maze| { 0: Lists::of(maze.size, 0..1 << 20) });

fn maze_of<T: Clone + Eq + Hash>(
    size: usize,
    values: usize,
    dice: &mut Random,
    draw: fn(&mut Random, usize) -> T,
) -> (T, Maze<T>) {
    let values = Vec::from_iter((0..values).map(|_| draw(dice, size)));
    let mut pick = || values[dice.below(values.len())].clone();
    let moves = values.iter().map(|value| (value.clone(), vec![pick(), pick()])).collect();
    (pick(), Maze { moves, goal: pick(), size })
}

fn agrees<T: Shaped<Context = Maze<T>, Cost = Unit> + Sync + Debug>(
    size: usize,
    values: usize,
    draw: fn(&mut Random, usize) -> T,
) {
    let (start, maze) = maze_of(size, values, &mut Random::new(size as u64), draw);
    let budget = Budget::unlimited().with_witness();
    let packed = search::packed_bfs([start.clone()], &maze, &budget).unwrap();
    assert_eq!(packed.cost(), search::hash_bfs([start.clone()], &maze, &budget).unwrap().cost());
    assert!(packed.path().is_none_or(|path| path.states()[0] == start && path.states().last() == Some(&maze.goal)));
    let counts = search::hash_census(start.clone(), &maze, &budget).unwrap().counts;
    assert_eq!(search::packed_census([start.clone()], &maze, &budget).unwrap().counts, counts);

    let desk = Desk::new();
    let in_folder = |depth: u64| {
        let folder = WorkFolder::open(desk.path("work"), "maze").unwrap();
        let budget = Budget::unlimited().with_census_depth(depth).with_work_folder(folder);
        search::packed_census([start.clone()], &maze, &budget).unwrap()
    };
    assert_eq!(in_folder(0).farthest, start);
    assert_eq!(in_folder(6).counts, counts[..7]);
    assert_eq!(in_folder(0).farthest, start);
    assert_eq!(in_folder(u64::MAX).counts, counts);
}

fn shuffled(dice: &mut Random, len: usize) -> Vec<usize> {
    let mut items = Vec::from_iter(1..=len);
    (1..len).for_each(|last| items.swap(last, dice.below(last + 1)));
    items
}

fn single(dice: &mut Random, size: usize) -> Single {
    let mut cell = || floor().point_of([0, 1, 2, 3, 5, 6, 7, 8][dice.below(8)]);
    Single {
        cell: cell(),
        boxes: (0..size).map(|_| cell()).collect(),
        truth: dice.below(2) == 0,
        debt: dice.below(4) as i32 - 2,
        choice: [None, Some("this"), Some("that")][dice.below(3)],
    }
}

fn mixed(dice: &mut Random, size: usize) -> Mixed {
    let hand = [Hand::Empty, Hand::Key(0), Hand::Key(2)][dice.below(3)];
    Mixed { board: Grid::from_fn(3, 3, |_| dice.below(size) as u8), hand }
}

/// The graphs are large enough for a census to go over to ranks.
#[test]
fn a_search_over_each_shape_agrees_with_the_plain_one() {
    agrees(3, 12_000, single);
    agrees(3, 12_000, mixed);
    agrees(200, 500, mixed);
    for size in [3, 200] {
        agrees(size, 12_000, |dice, size| Listed {
            text: (0..dice.below(3)).map(|_| ['a', 'b'][dice.below(2)]).collect(),
            queue: (0..dice.below(3)).map(|_| (dice.below(2) as u8, dice.below(2) == 0)).collect(),
            piles: (0..2).map(|_| (0..dice.below(3)).map(|_| 1 + dice.below(2) as u8).collect()).collect(),
            set: vec![dice.below(size) as u16],
        });
    }
    for (size, values) in [(4, 12_000), (11, 500), (30, 500)] {
        agrees(size, values, |dice, size| {
            let signed = shuffled(dice, size).into_iter().map(|item| item as i8 * [1, -1][dice.below(2)]).collect();
            Ordered(signed, shuffled(dice, 4).try_into().unwrap())
        });
    }
}

#[test]
fn keys_of_every_width_are_packed_in_memory_and_on_disk() {
    let draw = |dice: &mut Random, size: usize| Wide((0..size).map(|_| dice.below(1 << 20) as u32).collect());
    for size in [3, 6, 7, 13, 26, 51] {
        agrees(size, 700, draw);
    }
    let (start, maze) = maze_of(52, 5, &mut Random::new(1), draw);
    let refusal = search::packed_bfs([start], &maze, &Budget::unlimited()).unwrap_err();
    assert!(refusal.to_string().contains("more than 1023 bits"));
}

#[test]
fn a_state_that_does_not_fit_is_an_error_that_names_the_field() {
    let (start, mut maze) = maze_of(3, 50, &mut Random::new(2), single);
    let stray = Single { debt: 2, ..start.clone() };
    maze.moves.insert(start.clone(), vec![stray]);
    is_caught(search::packed_census([start.clone()], &maze, &Budget::unlimited()), "in the field `debt`");
    let walled = Single { boxes: [Point::new(1, 1)].into(), ..start };
    is_caught(search::packed_census([walled], &maze, &Budget::unlimited()), "in the field `boxes`");

    let (start, maze) = maze_of(3, 5, &mut Random::new(3), mixed);
    let lossy = Mixed { hand: Hand::Key(3), ..start.clone() };
    is_caught(search::packed_census([lossy], &maze, &Budget::unlimited()), "in the field `hand`");
    let flat = Mixed { board: Grid::from_fn(1, 9, |_| 0), ..start };
    is_caught(search::packed_census([flat], &maze, &Budget::unlimited()), "in the field `board`");

    // A repeated item has a key, so it is found only when that is checked or ranked.
    let sound = Ordered(vec![1, 2], [1, 2, 3, 4]);
    let moves = HashMap::from([(sound.clone(), vec![Ordered(vec![1, -1], sound.1)])]);
    let maze = Maze { moves, goal: sound.clone(), size: 2 };
    let desk = Desk::new();
    for budget in [
        Budget::unlimited(),
        Budget::unlimited().with_work_folder(WorkFolder::open(desk.path("work"), "maze").unwrap()),
    ] {
        is_caught(search::packed_census([sound.clone()], &maze, &budget), "in the field `0`");
    }
}
