//! From a key to the least key of its class.
//!
//! Interchangeable items and values are sorted, however many there are. The other symmetries are few, and are applied by
//! tables: a key's class is then the least of its sorted images.

mod group;
mod like;

use group::{Elements, Group, Relabelling};
use like::Like;

use super::{AnyKey, is_less, words_for};
use crate::base::{Budget, Stop};

/// A table has at most so many symmetries. Up to [`group::LANES`] of them are applied faster than a sort.
const MOST_SYMMETRIES: usize = 5040;

/// Tells whether a change to keys is wanted.
type Allows<'a> = dyn Fn(&dyn Fn(&mut [u64])) -> bool + 'a;

/// Equally wide fields of a key, one for each item of a list.
#[doc(hidden)]
#[derive(Clone)]
pub struct Row {
    /// The name of the field that it lies in, or its number in a tuple.
    pub(super) part: &'static str,
    pub(super) at: u32,
    pub(super) width: u32,
    pub(super) len: usize,
    /// The key of each value that a symmetry names, if an item may have it.
    pub(super) codes: Vec<Option<u64>>,
    pub(crate) is_bag: bool,
}

impl Row {
    pub(super) fn of_bits(at: u32, bits: u32) -> Row {
        Row { part: "", at, width: 1, len: bits as usize, codes: vec![Some(0), Some(1)], is_bag: false }
    }

    pub(super) fn of_part(part: &'static str, mut rows: Vec<Row>) -> Vec<Row> {
        rows.iter_mut().for_each(|row| row.part = part);
        rows
    }

    /// What stands in a key for an item or a value that a symmetry names.
    fn member(&self, named: usize, is_value: bool) -> Option<usize> {
        if is_value { Some((*self.codes.get(named)?)? as usize) } else { (named < self.len).then_some(named) }
    }
}

/// What a symmetry does to the items or the values that it names.
pub(crate) enum Change {
    /// Each goes to the one at its place in this list.
    Mapping(Vec<usize>),
    /// These go in any order.
    Shuffling(Vec<usize>),
}

pub(crate) struct Declaration {
    /// Without one, it is about the last list.
    pub(crate) part: Option<String>,
    pub(crate) is_of_values: bool,
    pub(crate) change: Change,
}

impl Declaration {
    /// One more than the greatest value that it names.
    pub(crate) fn named_values(&self) -> usize {
        let (Change::Mapping(named) | Change::Shuffling(named)) = &self.change;
        named.iter().max().filter(|_| self.is_of_values).map_or(0, |most| most + 1)
    }

    fn row(&self, rows: &[Row]) -> Result<usize, Stop> {
        let row = rows.iter().rposition(|row| !self.part.as_ref().is_some_and(|part| part != row.part));
        let remedy = "a board, values and items are of a list or of bits; else write `Symmetry::canonical`";
        let row =
            row.ok_or_else(|| Stop::broken("a symmetry is of a part that the shape does not have".into(), remedy))?;
        if rows[row].width > if self.is_of_values { 12 } else { 64 } {
            return Err(too_wide());
        }
        Ok(row)
    }
}

fn too_wide() -> Stop {
    Stop::capacity("a symmetry takes items of up to 64 bits, and values of up to 12")
}

fn unknown() -> Stop {
    Stop::model("a symmetry names an item or a value that the shape does not have")
}

/// The symmetries of a shape's keys.
pub(crate) struct Reduction {
    words: usize,
    /// Those of inner lists go first. The group maps each of them to another, or to itself.
    likes: Vec<Like>,
    group: Option<Group>,
}

/// The declarations in terms of a key's rows.
struct Generators {
    relabellings: Vec<Relabelling>,
    likes: Vec<Like>,
}

impl Generators {
    fn of(declarations: &[Declaration], rows: &[Row]) -> Result<Generators, Stop> {
        let mut relabellings = Vec::new();
        let mut likes: Vec<Like> = Vec::new();
        for declaration in declarations {
            let row = declaration.row(rows)?;
            let is_of_values = declaration.is_of_values;
            let member = |named: usize| rows[row].member(named, is_of_values);
            match &declaration.change {
                Change::Mapping(targets) => {
                    let mut pairs = Vec::new();
                    for (source, &target) in targets.iter().enumerate() {
                        if let Some(source) = member(source) {
                            pairs.push((source, member(target).ok_or_else(unknown)?));
                        }
                    }
                    relabellings.push(Relabelling { row, is_of_values, pairs });
                }
                Change::Shuffling(named) => {
                    let mut members =
                        named.iter().map(|&named| member(named)).collect::<Option<Vec<_>>>().ok_or_else(unknown)?;
                    // Two sets that overlap make all their members interchangeable.
                    likes.retain(|like| {
                        let is_joined =
                            like.is_in(row, is_of_values) && members.iter().any(|member| like.members.contains(member));
                        if is_joined {
                            members.extend(&like.members);
                        }
                        !is_joined
                    });
                    likes.push(Like::new(row, &rows[row], is_of_values, members));
                }
            }
        }
        Ok(Generators { relabellings, likes })
    }

    /// Hands the sets that `is_due` takes to the table, as swaps.
    fn tabulate(&mut self, is_due: &dyn Fn(&Like, &Generators) -> bool) {
        while let Some(place) = self.likes.iter().position(|like| is_due(like, self)) {
            let Like { row, is_of_values, members, .. } = self.likes.remove(place);
            let swap =
                |pair: &[usize]| Relabelling { row, is_of_values, pairs: vec![(pair[0], pair[1]), (pair[1], pair[0])] };
            self.relabellings.extend(members.windows(2).map(swap));
        }
    }

    /// Whether a sort would miss some images: its members are moved out of the set, or its values among sorted items.
    fn resists_sorting(&self, like: &Like, rows: &[Row]) -> bool {
        let leaves = |pair: &(usize, usize)| like.members.contains(&pair.0) != like.members.contains(&pair.1);
        let is_moved =
            |other: &Relabelling| like.is_in(other.row, other.is_of_values) && other.pairs.iter().any(leaves);
        let has_sorted_items = rows[like.row].is_bag || self.likes.iter().any(|other| other.is_in(like.row, false));
        self.relabellings.iter().any(is_moved) || like.is_of_values && has_sorted_items
    }
}

/// The sets that are to be sorted, and the symmetries of the table. That takes all declared ones if they are at most `few`.
fn sort_out(declarations: &[Declaration], rows: &[Row], few: usize) -> Result<(Vec<Like>, Elements), Stop> {
    let mut generators = Generators::of(declarations, rows)?;
    generators.tabulate(&|_, _| true);
    let mut elements = group::closure(&generators.relabellings, rows, few);
    if elements.is_none() {
        generators = Generators::of(declarations, rows)?;
        generators.tabulate(&|like, generators| generators.resists_sorting(like, rows));
        elements = group::closure(&generators.relabellings, rows, MOST_SYMMETRIES);
    }
    let mut likes = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        if row.is_bag && row.width > 64 {
            return Err(too_wide());
        }
        likes.extend(row.is_bag.then(|| Like::new(number, row, false, Vec::from_iter(0..row.len))));
        likes.extend(generators.likes.iter().filter(|like| like.row == number && !row.is_bag).cloned());
    }
    let why = "more than 5040 symmetries cannot be sorted out; declare fewer, or write `Symmetry::canonical`";
    Ok((likes, elements.ok_or_else(|| Stop::capacity(why))?))
}

impl Reduction {
    /// `None` if nothing changes any key.
    pub(crate) fn new(
        declarations: &[Declaration],
        rows: &[Row],
        bits: u32,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (likes, elements) = sort_out(declarations, rows, if bits <= 64 { group::LANES } else { 1 })?;
        Reduction::of(likes, &elements, bits, budget)
    }

    /// Only symmetries that map these sorted keys among themselves: all such, unless over 5040 are declared.
    pub(crate) fn keeping(
        starts: &[AnyKey],
        declarations: &[Declaration],
        rows: &[Row],
        bits: u32,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        // Swaps alone make up those that keep one start, where only one set is declared.
        let is_plain = matches!((starts, declarations), ([_], [Declaration { change: Change::Shuffling(_), .. }]));
        let (likes, mut elements) =
            sort_out(declarations, rows, if is_plain { group::LANES } else { MOST_SYMMETRIES })?;
        let keeps_starts = |change: &dyn Fn(&mut [u64])| {
            starts.iter().cloned().all(|mut image| {
                change(&mut image);
                starts.binary_search(&image).is_ok()
            })
        };
        elements.keep_allowed(&keeps_starts);
        Reduction::of(likes.iter().flat_map(|like| like.refined(&keeps_starts)).collect(), &elements, bits, budget)
    }

    fn of(mut likes: Vec<Like>, elements: &Elements, bits: u32, budget: &Budget) -> Result<Option<Self>, Stop> {
        likes.retain(|like| like.members.len() > 1);
        let group = Group::of(elements, bits, budget)?;
        Ok((group.is_some() || !likes.is_empty()).then_some(Reduction { words: words_for(bits), likes, group }))
    }

    /// The number of symmetries, or `u64::MAX` if that is less.
    pub(crate) fn order(&self) -> u64 {
        let factors = self.likes.iter().flat_map(|like| 1..=like.members.len() as u64);
        factors.fold(self.group.as_ref().map_or(1, |group| group.order as u64), u64::saturating_mul)
    }

    #[inline]
    fn sort(&self, key: &mut [u64], room: &mut Vec<u64>) {
        for like in &self.likes {
            match key {
                [word] => like.sort(word, room),
                _ => like.sort(key, room),
            }
        }
    }

    /// Replaces each key by the least of its class. The keys lie one after another.
    #[inline]
    pub(crate) fn reduce(&self, keys: &mut [u64]) {
        if self.likes.is_empty() && self.group.as_ref().is_some_and(|group| group.reduce_in_lanes(keys)) {
            return;
        }
        let mut room = Vec::new();
        let mut images = Vec::new();
        for key in keys.chunks_exact_mut(self.words) {
            let Some(group) = &self.group else {
                self.sort(key, &mut room);
                continue;
            };
            group.images(key, &mut images);
            for image in images.chunks_exact_mut(self.words) {
                self.sort(image, &mut room);
                if is_less(image, key) {
                    key.copy_from_slice(image);
                }
            }
        }
    }

    /// The number of keys in the classes of these least ones, or `u64::MAX` if that is less.
    #[inline]
    pub(crate) fn members(&self, keys: &[u64]) -> u64 {
        if let Some(members) =
            self.group.as_ref().filter(|_| self.likes.is_empty()).and_then(|group| group.members_in_lanes(keys))
        {
            return members;
        }
        let mut room = Vec::new();
        let mut images = Vec::new();
        let members_of = |key: &[u64]| {
            let turns = self.group.as_ref().map_or(1, |group| {
                group.images(key, &mut images);
                images.chunks_exact_mut(self.words).for_each(|image| self.sort(image, &mut room));
                group.order / images.chunks_exact(self.words).filter(|&image| image == key).count().max(1)
            });
            self.likes.iter().fold(turns as u64, |members, like| members.saturating_mul(like.orders_of(key)))
        };
        keys.chunks_exact(self.words).map(members_of).fold(0, u64::saturating_add)
    }

    /// Images of a key, for a test: under each symmetry of the table, and under some shuffles that `seed` chooses.
    #[cfg(not(export))]
    pub(crate) fn images(&self, key: &[u64], seed: u64) -> Vec<AnyKey> {
        let mut words = Vec::new();
        if let Some(group) = &self.group {
            group.images(key, &mut words);
        }
        let mut images = Vec::from_iter(words.chunks_exact(self.words).skip(1).map(AnyKey::from_slice));
        let mut dice = crate::base::sampling::Dice(seed);
        for like in &self.likes {
            for swaps in [1, like.members.len()] {
                let mut image = AnyKey::from_slice(key);
                for _ in 0..swaps {
                    let first = dice.below(like.members.len() as u64) as usize;
                    let second = (first + 1 + dice.below(like.members.len() as u64 - 1) as usize) % like.members.len();
                    like.swap(&mut image, like.members[first], like.members[second]);
                }
                images.push(image);
            }
        }
        images
    }
}
