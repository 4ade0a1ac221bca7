//! Keys and ranks on random shapes, against the list of all their values.

use std::collections::HashSet;
use std::fmt::Debug;

use statewalk::prelude::*;
use statewalk::shape::Shape;

use crate::support::Random;

/// Of the candidates, the shape must hold just those that `fits` takes, and number them without a gap.
#[track_caller]
fn holds_exactly<S: Shape<Parts: Debug + PartialEq>>(
    shape: S,
    candidates: Vec<S::Parts>,
    fits: impl Fn(&S::Parts) -> bool,
) {
    let mut ranks = Vec::new();
    let mut keys = HashSet::new();
    for value in candidates {
        let key = shape.pack::<u128>(&value);
        assert_eq!([key.is_some(), shape.rank(&value).is_some()], [fits(&value); 2], "{value:?}");
        let Some(key) = key else { continue };
        assert!(key >> shape.bits() == 0 && keys.insert(key), "{value:?}");
        assert_eq!(shape.pack::<u64>(&value), Some(key as u64));
        assert_eq!(shape.unpack(key | u128::MAX << shape.bits()), value);
        assert_eq!(shape.to_bytes(&value).unwrap().len() as u32, shape.bits().div_ceil(8));
        ranks.push(shape.rank(&value).unwrap());
        assert_eq!(shape.unrank(ranks[ranks.len() - 1]), value);
    }
    ranks.sort();
    assert!(ranks.into_iter().eq(0..shape.count().unwrap()));
}

fn lists(len: usize, base: usize) -> Vec<Vec<u8>> {
    (0..base.pow(len as u32))
        .map(|number| (0..len).map(|at| (number / base.pow(at as u32) % base) as u8).collect())
        .collect()
}

fn occurrences(list: &[u8], value: usize) -> usize {
    list.iter().filter(|&&item| usize::from(item) == value).count()
}

#[test]
fn every_shape_numbers_its_values_densely_and_refuses_all_others() {
    let mut dice = Random::new(14);
    for _ in 0..40 {
        let [len, base] = [dice.below(6), 1 + dice.below(5)];
        holds_exactly(Digits::new(len, base), lists(len, base + 1), |list| {
            list.iter().all(|&digit| usize::from(digit) < base)
        });
        let arrays = lists(6, 4).into_iter().map(|list| <[u8; 6]>::try_from(list).unwrap()).collect();
        let fits = |list: &[u8; 6]| (0..6).all(|at| usize::from(list[at]) < if at < len { base.min(4) } else { 1 });
        holds_exactly(Digits::new(len, base.min(4)), arrays, fits);

        let is_order = |list: &Vec<u8>| (0..len).all(|value| occurrences(list, value) == 1);
        let inversions = |list: &Vec<u8>| {
            (0..len).map(|at| list[at..].iter().filter(|&&later| later < list[at]).count()).sum::<usize>()
        };
        let parity = dice.below(2);
        holds_exactly(Permutations::new(len), lists(len, len + 1), is_order);
        holds_exactly(Permutations::new(len).of_parity(parity == 1), lists(len, len + 1), |list| {
            is_order(list) && inversions(list) % 2 == parity
        });

        let pieces = [0; 3].map(|_| dice.below(3) as u16);
        let has_pieces = |list: &Vec<u8>| (0..3).all(|kind| occurrences(list, kind) == usize::from(pieces[kind]));
        holds_exactly(Arrangements::new(&pieces), lists(pieces.iter().sum::<u16>().into(), 4), has_pieces);

        let members = if parity == 0 { low_bits(len) } else { dice.below(1024) as u64 };
        holds_exactly(Subsets::of(members), (0..1024).collect(), |set| set & !members == 0);
        holds_exactly(Subsets::of(members).of_size(len), (0..1024).collect(), |set| {
            set & !members == 0 && set.count_ones() as usize == len
        });

        let grid = Grid::from_fn(1 + dice.below(4), base, |_| ());
        let numbers = -(len as i32)..=base as i32 - 1;
        let points = Vec::from_iter(Grid::from_fn(6, 6, |_| ()).points());
        let tuples = points.into_iter().flat_map(|at| {
            (-7..7).flat_map(move |number| Direction::ALL.map(|way| (at, (number, way), vec![way as u8 % 2])))
        });
        let tuples = tuples.flat_map(|(at, pair, list)| [(at, pair, vec![1 - list[0]]), (at, pair, list)]);
        let shape = (Cells::of(&grid), (numbers.clone(), Directions), Digits::<Vec<u8>>::new(1, 2));
        holds_exactly(shape, tuples.collect(), |(at, (number, _), _)| {
            grid.get(*at).is_some() && numbers.contains(number)
        });
    }
}

#[track_caller]
fn comes_back<S: Shape<Parts: Debug + PartialEq>>(shape: S, dice: &mut Random) {
    for _ in 0..300 {
        let rank = (0..4).fold(0, |rank: u64, _| rank << 16 | dice.below(1 << 16) as u64) % shape.count().unwrap();
        let value = shape.unrank(rank);
        assert_eq!(shape.rank(&value), Some(rank), "{value:?}");
        assert_eq!(shape.unpack(shape.pack::<u128>(&value).unwrap()), value);
    }
}

#[test]
fn large_shapes_come_back_from_their_keys_and_ranks() {
    let dice = &mut Random::new(15);
    comes_back(Permutations::<[u8; 12]>::new(12).of_parity(true), dice);
    comes_back(Permutations::<[u8; 16]>::new(16), dice);
    comes_back(Permutations::<[u8; 24]>::new(20), dice);
    comes_back(Digits::<Vec<u8>>::new(39, 3), dice);
    comes_back(Digits::<[u8; 9]>::new(9, 128), dice);
    comes_back(Arrangements::<Vec<u8>>::new(&[12, 1, 12, 5]), dice);
    comes_back(Subsets::of(u64::MAX).of_size(32), dice);
    assert_eq!(Permutations::<Vec<u8>>::new(21).count(), None);
    assert_eq!((Subsets::of(low_bits(40)), Subsets::of(low_bits(40))).count(), None);
}
