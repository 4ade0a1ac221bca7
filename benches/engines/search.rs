use statewalk::kit::Grid;
use statewalk::problems::eight_puzzle::{Board, Frame};
use statewalk::{Budget, SearchState, search};

/// A state's successors as `pathfinding` takes them, without an allocation.
fn children<S: SearchState>(state: &S, cx: &S::Context) -> smallvec::SmallVec<[S; 4]> {
    let mut children = smallvec::SmallVec::new();
    state.successors(cx, |_, child, _| children.push(child));
    children
}

#[divan::bench_group(sample_count = 30)]
mod eight_puzzle_in_31_moves {
    use super::*;

    fn start() -> (Board, &'static Frame) {
        let frame = Frame::of(3, 3, true);
        (frame.board(&Grid::from_vec(3, 3, vec![8, 6, 7, 2, 5, 4, 3, 0, 1])), frame)
    }

    #[divan::bench]
    fn bitset_bfs() {
        let (board, frame) = start();
        assert_eq!(search::bitset_bfs([board], frame, &Budget::unlimited()).unwrap().cost(), Some(31));
    }

    #[divan::bench]
    fn hash_bfs() {
        let (board, frame) = start();
        assert_eq!(search::hash_bfs([board], frame, &Budget::unlimited()).unwrap().cost(), Some(31));
    }

    #[divan::bench]
    fn pathfinding_bfs() {
        let (board, frame) = start();
        assert_eq!(
            pathfinding::prelude::bfs(&board, |at| children(at, frame), |at| at.is_goal(frame)).unwrap().len(),
            32
        );
    }
}

#[divan::bench_group(sample_count = 10)]
mod unranked_sliding_puzzles {
    use statewalk::Heuristic;
    use statewalk::problems::sliding_puzzle::{Manhattan, Shape, Tiles};

    use super::*;

    fn two_by_five() -> (Tiles, Shape) {
        (Tiles::new(&Grid::from_vec(2, 5, vec![0, 5, 3, 2, 1, 9, 4, 8, 7, 6])), Shape::new(2, 5))
    }

    #[divan::bench]
    fn two_by_five_hash_bfs() {
        let (start, shape) = two_by_five();
        assert_eq!(search::hash_bfs([start], &shape, &Budget::unlimited()).unwrap().cost(), Some(55));
    }

    #[divan::bench]
    fn two_by_five_pathfinding_bfs() {
        let (start, shape) = two_by_five();
        assert_eq!(
            pathfinding::prelude::bfs(&start, |at| children(at, &shape), |at| at.is_goal(&shape)).unwrap().len(),
            56
        );
    }

    #[divan::bench]
    fn two_by_five_bidirectional_bfs() {
        let (start, shape) = two_by_five();
        assert_eq!(search::bidirectional_bfs([start], &shape, &Budget::unlimited()).unwrap().cost(), Some(55));
    }

    #[divan::bench(sample_count = 3)]
    fn two_by_five_dijkstra() {
        let (start, shape) = two_by_five();
        assert_eq!(search::dijkstra([start], &shape, &Budget::unlimited()).unwrap().cost(), Some(55));
    }

    #[divan::bench(sample_count = 3)]
    fn two_by_five_pathfinding_dijkstra() {
        let (start, shape) = two_by_five();
        assert_eq!(
            pathfinding::prelude::dijkstra(&start, |at| priced(at, &shape), |at| at.is_goal(&shape)).unwrap().1,
            55
        );
    }

    fn priced(tiles: &Tiles, shape: &Shape) -> impl Iterator<Item = (Tiles, u64)> + use<> {
        children(tiles, shape).into_iter().map(|child| (child, 1))
    }

    /// The total cost of eight seeded scrambles. One board would measure little but the luck of the move order.
    fn scrambles(solve: impl Fn(Tiles, &Shape) -> Option<u64>) -> u64 {
        let shape = Shape::new(4, 4);
        let mut random = oorandom::Rand32::new(15);
        let solved = Tiles::new(&Grid::from_vec(4, 4, (1..16).chain([0]).collect()));
        let mut step = |at: Tiles| {
            let onward = children(&at, &shape);
            onward[random.rand_range(0..onward.len() as u32) as usize]
        };
        (0..8).map(|_| solve((0..150).fold(solved, |at, _| step(at)), &shape).unwrap()).sum()
    }

    #[divan::bench(sample_count = 3)]
    fn fifteen_a_star() -> u64 {
        scrambles(|start, shape| search::a_star([start], shape, &Manhattan, &Budget::unlimited()).unwrap().cost())
    }

    #[divan::bench(sample_count = 3)]
    fn fifteen_pathfinding_a_star() -> u64 {
        scrambles(|start, shape| {
            let estimate = |at: &Tiles| Manhattan.estimate(at, shape).0;
            pathfinding::prelude::astar(&start, |at| priced(at, shape), estimate, |at| at.is_goal(shape))
                .map(|path| path.1)
        })
    }

    #[divan::bench(sample_count = 3)]
    fn fifteen_ida_star_on_one_thread(bencher: divan::Bencher) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let solve =
            |start, shape: &Shape| search::ida_star([start], shape, &Manhattan, &Budget::unlimited()).unwrap().cost();
        bencher.bench(|| pool.install(|| scrambles(solve)));
    }

    #[divan::bench(sample_count = 3)]
    fn fifteen_pathfinding_ida_star() -> u64 {
        scrambles(|start, shape| {
            let estimate = |at: &Tiles| Manhattan.estimate(at, shape).0;
            pathfinding::prelude::idastar(&start, |at| priced(at, shape), estimate, |at| at.is_goal(shape))
                .map(|path| path.1)
        })
    }
}

#[divan::bench(sample_count = 10)]
fn two_bit_census_of_two_by_five() {
    let frame = Frame::of(2, 5, true);
    let solved = frame.board(&Grid::from_vec(2, 5, vec![1, 2, 3, 4, 5, 6, 7, 8, 9, 0]));
    assert_eq!(search::two_bit_census(solved, frame, &Budget::unlimited()).unwrap().counts.len(), 56);
}
