//! The engines' own stores, each beside the same search on the crate that could do its job.

use std::hash::BuildHasher;

use bitvec::vec::BitVec;
use statewalk::kit::{Grid, accelerated};
use statewalk::problems::eight_puzzle::{Board, Frame};
use statewalk::{Budget, Rank, SearchState, search};

/// A board of the 2 x 5 puzzle that is as far from the goal as any, in a space of 1,814,400 states.
fn farthest_board() -> (Board, &'static Frame) {
    let frame = Frame::of(2, 5, true);
    (frame.board(&Grid::from_vec(2, 5, vec![0, 5, 3, 2, 1, 9, 4, 8, 7, 6])), frame)
}

/// The number of layers of a plain search. `keep_new` moves the children that are new to the next layer.
#[inline(always)]
fn layers<S: SearchState>(start: S, cx: &S::Context, mut keep_new: impl FnMut(&mut Vec<S>, &mut Vec<S>)) -> usize {
    let mut children = vec![start];
    let mut layer = Vec::new();
    let mut count = 0;
    keep_new(&mut children, &mut layer);
    while !layer.is_empty() {
        for batch in std::mem::take(&mut layer).chunks(32) {
            batch.iter().for_each(|state| state.successors(cx, |_, child, _| children.push(child)));
            keep_new(&mut children, &mut layer);
        }
        count += 1;
    }
    count
}

/// The multiplication that the engines hash with, so that only the tables differ.
#[derive(Clone, Default)]
struct Folded(u64);

impl std::hash::Hasher for Folded {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }
}

type Hashing = std::hash::BuildHasherDefault<Folded>;

#[divan::bench_group(sample_count = 10)]
mod visited_bits {
    use super::*;

    #[divan::bench]
    fn raw_words() {
        let (start, frame) = farthest_board();
        assert_eq!(search::bitset_bfs([start], frame, &Budget::unlimited()).unwrap().cost(), Some(55));
    }

    #[divan::bench]
    fn bit_by_bit() {
        let (start, frame) = farthest_board();
        let mut seen: BitVec = BitVec::repeat(false, Board::rank_count(frame) as usize);
        let keep_new = |children: &mut Vec<Board>, layer: &mut Vec<Board>| {
            layer.extend(children.drain(..).filter(|child| !seen.replace(child.rank(frame) as usize, true)));
        };
        assert_eq!(accelerated(|| layers(start, frame, keep_new)), 56);
    }
}

#[divan::bench_group(sample_count = 10)]
mod numbering {
    use super::*;

    #[divan::bench]
    fn store() {
        let (start, frame) = farthest_board();
        let budget = Budget::unlimited();
        let mut store = search::Store::new(&budget);
        let keep_new = |children: &mut Vec<Board>, layer: &mut Vec<Board>| {
            let known = store.states().len();
            store.extend(children.drain(..)).unwrap();
            layer.extend_from_slice(&store.states()[known..]);
        };
        assert_eq!(layers(start, frame, keep_new), 56);
    }

    #[divan::bench]
    fn hashbrown_table() {
        let (start, frame) = farthest_board();
        let mut states: Vec<Board> = Vec::new();
        let mut numbers = hashbrown::HashTable::<u32>::new();
        let hash = |board: &Board| Hashing::default().hash_one(board);
        let keep_new = |children: &mut Vec<Board>, layer: &mut Vec<Board>| {
            for child in children.drain(..) {
                let state = |&number: &u32| &states[number as usize];
                let entry = numbers.entry(hash(&child), |number| *state(number) == child, |number| hash(state(number)));
                if let hashbrown::hash_table::Entry::Vacant(free) = entry {
                    free.insert(states.len() as u32);
                    states.push(child);
                    layer.push(child);
                }
            }
        };
        assert_eq!(layers(start, frame, keep_new), 56);
    }
}

/// Four million residues, on one thread. No state is a goal, so every key is kept.
#[divan::bench_group(sample_count = 10)]
mod key_sets {
    use std::ops::RangeInclusive;

    use statewalk::Unit;
    use statewalk::shape::Shaped;

    use super::*;

    const MODULUS: u64 = 4_000_037;

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    struct Residue(u64);

    impl SearchState for Residue {
        type Context = ();
        type Move = ();
        type Cost = Unit;

        #[inline(always)]
        fn successors(&self, _: &(), mut emit: impl FnMut((), Residue, Unit)) {
            for next in [self.0 + 1, 2 * self.0, 3 * self.0 + 1] {
                emit((), Residue(next % MODULUS), Unit);
            }
        }

        fn is_goal(&self, _: &()) -> bool {
            false
        }
    }

    impl Shaped for Residue {
        type Shape = RangeInclusive<u64>;

        fn shape(_: &()) -> Self::Shape {
            0..=MODULUS
        }

        fn parts(&self) -> u64 {
            self.0
        }

        fn from_parts(residue: u64) -> Residue {
            Residue(residue)
        }
    }

    #[divan::bench]
    fn key_tables(bencher: divan::Bencher) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let budget = Budget::unlimited();
        bencher.bench(|| {
            pool.install(|| assert_eq!(search::packed_bfs([Residue(1)], &(), &budget).unwrap().cost(), None))
        });
    }

    #[divan::bench]
    fn hashbrown_set() {
        let mut seen = hashbrown::HashSet::<u64, Hashing>::default();
        let keep_new = |children: &mut Vec<Residue>, layer: &mut Vec<Residue>| {
            layer.extend(children.drain(..).filter(|child| seen.insert(child.0)));
        };
        layers(Residue(1), &(), keep_new);
        assert_eq!(seen.len() as u64, MODULUS);
    }
}
