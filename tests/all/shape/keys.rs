//! Keys and ranks on random shapes, against the list of all their values.

use std::collections::{BTreeSet, HashSet, VecDeque};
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
        assert!(shape.bits() > 64 || shape.pack::<u64>(&value) == Some(key as u64));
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

        let grids = lists(4, base + 1).into_iter().map(|cells| Grid::from_vec(2, 2, cells)).collect();
        holds_exactly(Grids::like(&Grid::from_fn(2, 2, |_| ()), 0..base as u8), grids, |grid| {
            grid.cells().iter().all(|&cell| usize::from(cell) < base)
        });
        let evens = Converted::new(0..base, |number: &usize| number / 2, |half| 2 * half);
        holds_exactly(evens, (0..20).collect(), |number| number % 2 == 0 && *number < 2 * base);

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

/// Every list of up to `most` of these items.
fn words<T: Clone>(items: &[T], most: usize) -> Vec<Vec<T>> {
    let lists = (0..=most).flat_map(|len| lists(len, items.len()));
    lists.map(|list| list.iter().map(|&item| items[usize::from(item)].clone()).collect()).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lamp {
    Off,
    Dim,
    Bright,
    Broken,
}

#[test]
fn single_values_are_numbered_densely() {
    holds_exactly(Booleans, vec![false, true], |_| true);
    holds_exactly('b'..='y', ('A'..='~').collect(), |letter| ('b'..='y').contains(letter));
    holds_exactly(-128..=127i8, (-128..=127).collect(), |_| true);
    holds_exactly(
        u64::MAX - 3..u64::MAX,
        vec![0, u64::MAX - 4, u64::MAX - 3, u64::MAX - 2, u64::MAX - 1, u64::MAX],
        |number| (u64::MAX - 3..u64::MAX).contains(number),
    );
    let lamps = vec![Lamp::Off, Lamp::Dim, Lamp::Bright, Lamp::Broken];
    holds_exactly(OneOf::new([Lamp::Bright, Lamp::Off, Lamp::Bright, Lamp::Dim]), lamps, |&lamp| lamp != Lamp::Broken);
    let mut dice = Random::new(25);
    for _ in 0..40 {
        let range = -(dice.below(5) as i16)..1 + dice.below(5) as i16;
        let options = (-6..6).map(Some).chain([None]).collect();
        holds_exactly(Options::of(range.clone()), options, |option| {
            option.is_none_or(|number| range.contains(&number))
        });
        let is_open = Grid::from_fn(1 + dice.below(4), 1 + dice.below(4), |_| dice.below(3) > 0);
        let points = Grid::from_fn(5, 5, |_| ()).points().collect();
        holds_exactly(Cells::where_true(&is_open), points, |&at| is_open.get(at) == Some(&true));
    }
}

#[test]
fn lists_of_every_type_are_numbered_densely() {
    let mut dice = Random::new(26);
    for _ in 0..20 {
        let len = dice.below(4);
        let range = -(dice.below(3) as i8)..=dice.below(3) as i8;
        let all = words(&[-128, -3, -2, -1, 0, 1, 2, 3, 127], 4);
        let in_range = |list: &[i8]| list.iter().all(|item| range.contains(item));
        holds_exactly(Lists::of(len, range.clone()), all.clone(), |list| list.len() == len && in_range(list));
        holds_exactly(Bag::of(len, range.clone()), all.clone(), |list| list.len() == len && in_range(list));
        holds_exactly(Stacks::of(range.clone(), len), all.clone(), |list| list.len() <= len && in_range(list));
        let small = all.iter().map(|list| smallvec::SmallVec::<[i8; 2]>::from_slice(list)).collect();
        holds_exactly(Stacks::of(range.clone(), len), small, |list| list.len() <= len && in_range(list));
        // Filled from the front, a queue wraps round the end of its room.
        let queue = |list: &Vec<i8>| {
            list.iter().rev().fold(VecDeque::with_capacity(4), |mut queue, &item| {
                queue.push_front(item);
                queue
            })
        };
        holds_exactly(Stacks::of(range.clone(), len), all.iter().map(queue).collect(), |queue| {
            queue.len() <= len && queue.iter().all(|item| range.contains(item))
        });
        let arrays = all.iter().filter_map(|list| <[i8; 4]>::try_from(&list[..]).ok());
        let fits = |list: &[i8; 4]| in_range(list) && list[len..].iter().all(|item| item == range.start());
        holds_exactly(Lists::of(len, range.clone()), arrays.clone().collect(), fits);
        let wider = i32::from(*range.start())..=i32::from(*range.end());
        holds_exactly(Lists::of(len, wider), arrays.map(|list| list.map(i32::from)).collect(), |list| {
            fits(&list.map(|item| item as i8))
        });

        let texts = words(&['a', 'b', 'c', 'é'], 4).iter().map(String::from_iter).collect();
        holds_exactly(Stacks::of(OneOf::new("éa".chars()), len), texts, |text| {
            text.chars().count() <= len && !text.contains(['b', 'c'])
        });
        let nested = words(&words(&[false, true], 2), 3);
        holds_exactly(Lists::of(len, Stacks::of(Booleans, 1)), nested, |lists| {
            lists.len() == len && lists.iter().all(|list| list.len() <= 1)
        });

        let has_each = |list: &Vec<i8>, size: fn(i8) -> i8| {
            list.len() == len && (1..=len as i8).all(|wanted| list.iter().any(|&item| size(item) == wanted))
        };
        holds_exactly(SignedPermutations::new(len), all.clone(), |list| has_each(list, i8::wrapping_abs));
        holds_exactly(Permutations::new(len).counted_from(1), all.clone(), |list| has_each(list, |item| item));
    }
}

#[test]
fn sets_are_numbered_densely_as_bits_and_as_lists() {
    let mut dice = Random::new(27);
    for values in [1, 2, 5, 9, 50, 66] {
        let size = dice.below(3).min(values as usize);
        let all = words(&Vec::from_iter(0..=values), 2);
        let is_set = |list: &Vec<u8>| list.is_sorted_by(|a, b| a < b) && !list.contains(&values);
        holds_exactly(Sets::of(0..values, size), all.clone(), |list| is_set(list) && list.len() == size);
        holds_exactly(Sets::up_to(0..values, 2), all.clone(), is_set);
        // The members' ranks need not be in the order of the set.
        let sets = Vec::from_iter(all.into_iter().filter(is_set).map(BTreeSet::from_iter));
        holds_exactly(Sets::of(OneOf::new((0..values).rev()), size), sets, |set| set.len() == size);
    }
    let subsets = (0..128u64).map(|bits| BTreeSet::from_iter(ones(bits))).collect();
    holds_exactly(Sets::any(0..6), subsets, |set| !set.contains(&6));
}

#[derive(Clone, Debug, PartialEq)]
struct Crate(u8, Vec<bool>, Option<Direction>);

#[test]
fn structs_and_long_tuples_are_numbered_densely() {
    let ways = || Direction::ALL.map(Some).into_iter().chain([None]);
    let of_size = |size| {
        words(&[false, true], 3).into_iter().flat_map(move |list| ways().map(move |way| Crate(size, list.clone(), way)))
    };
    let shape = shape!(Crate { 0: 1..=3, 1: Stacks::of(Booleans, 2), 2: Options::of(Directions) });
    holds_exactly(shape, (0..5).flat_map(of_size).collect(), |Crate(size, list, _)| {
        (1..=3).contains(size) && list.len() <= 2
    });

    let eights = lists(8, 3).into_iter().map(|list| <[u8; 8]>::try_from(list).unwrap().into()).collect();
    holds_exactly(
        (0..2, 0..3, 0..1, 0..3, 1..3, 0..2, 0..3, 0..3),
        eights,
        |parts: &(u8, u8, u8, u8, u8, u8, u8, u8)| parts.0 < 2 && parts.2 < 1 && parts.4 > 0 && parts.5 < 2,
    );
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
    comes_back(SignedPermutations::<Vec<i8>>::new(16), dice);
    comes_back(SignedPermutations::<[i32; 12]>::new(9), dice);
    comes_back(Lists::<_, Vec<i8>>::of(19, -5..=3), dice);
    comes_back(Sets::<_, BTreeSet<u16>>::of(0..400, 8), dice);
    comes_back(Sets::<_, Vec<u8>>::of(0..100, 97), dice);
    assert_eq!(Permutations::<Vec<u8>>::new(21).count(), None);
    assert_eq!((Subsets::of(low_bits(40)), Subsets::of(low_bits(40))).count(), None);
}
