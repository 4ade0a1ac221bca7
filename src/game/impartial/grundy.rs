//! Impartial games, by the Sprague-Grundy theorem: each position plays like a heap of Nim, and a sum like their xor.

use std::fmt::Debug;
use std::hash::Hash;
use std::mem::size_of;

use crate::base::{Budget, HashMap, Lease, LeasedVec, Stop, hashed_heap_bytes};
use crate::game::model::cycle_at;
use crate::game::{GameState, Play, Turn, Value};

/// A game in which both players have the same moves, and whoever has none has lost.
///
/// ```
/// use statewalk::prelude::*;
/// use statewalk::game::Grundy;
///
/// /// Split a heap into two of different sizes.
/// #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
/// struct Coins(u32);
///
/// impl Impartial for Coins {
///     type Context = ();
///     type Move = u32;
///     fn options(&self, _: &(), mut emit: impl FnMut(u32, &[Coins])) {
///         (1..(self.0 + 1) / 2).for_each(|few| emit(few, &[Coins(few), Coins(self.0 - few)]));
///     }
/// }
///
/// let budget = Budget::unlimited();
/// let mut grundy = Grundy::new(&(), &budget);
/// assert_eq!(grundy.value(&Coins(5))?, 2);
/// assert_eq!(grundy.winning_move(&[Coins(3), Coins(5)])?, Some((1, 2)));
/// assert_eq!(grundy.winning_move(&[Coins(3), Coins(6)])?, None);
/// # Ok::<(), Stop>(())
/// ```
pub trait Impartial: Clone + Ord + Hash + Debug {
    /// What never changes.
    type Context;
    /// A move's name.
    type Move: Copy;

    /// Emits each move, with the separate games that it leaves: none, one or several.
    fn options(&self, cx: &Self::Context, emit: impl FnMut(Self::Move, &[Self]));
}

/// Impartial games side by side. A move is made in any one of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum<G>(pub Vec<G>);

impl<G: Impartial> Sum<G> {
    /// The parts are sorted, so that equal sums are the same position.
    pub(crate) fn replacing(&self, place: usize, parts: &[G]) -> Sum<G> {
        let mut all = [&self.0[..place], parts, &self.0[place + 1..]].concat();
        all.sort_unstable();
        Sum(all)
    }
}

impl<G: Impartial> GameState for Sum<G> {
    type Context = G::Context;
    type Move = G::Move;

    fn moves(&self, cx: &G::Context, mut emit: impl FnMut(G::Move, Self, Turn)) {
        for (place, part) in self.0.iter().enumerate() {
            part.options(cx, |step, parts| emit(step, self.replacing(place, parts), Turn::OTHER));
        }
    }

    fn score(&self, _: &G::Context) -> i64 {
        -1
    }
}

/// What a sum with this Grundy value is worth.
pub(crate) fn worth(grundy_value: u64) -> Value {
    Value::from(if grundy_value == 0 { -1 } else { 1 })
}

/// The least number that is not in the list.
fn least_excluded(values: &[u64]) -> u64 {
    let mut is_listed = vec![false; values.len() + 1];
    values.iter().for_each(|&value| is_listed[values.len().min(value as usize)] = true);
    is_listed[..values.len()].iter().take_while(|&&is_listed| is_listed).count() as u64
}

/// The Grundy values of an [`Impartial`] game, which it finds as they are asked for, and keeps.
///
/// The game must not come back to a position. No depth can overflow its stack.
pub struct Grundy<'a, G: Impartial> {
    /// `None` while the values of a position's options are being found.
    values: HashMap<G, Option<u64>>,
    cx: &'a G::Context,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a, G: Impartial> Grundy<'a, G> {
    /// Nothing is known yet.
    pub fn new(cx: &'a G::Context, budget: &'a Budget) -> Self {
        Grundy { values: HashMap::default(), cx, budget, lease: budget.empty_lease() }
    }

    /// The size of the heap of Nim that plays like this position. It is 0 if the player to move loses.
    pub fn value(&mut self, start: &G) -> Result<u64, Stop> {
        let found = self.find(start);
        if found.is_err() {
            self.values.retain(|_, value| value.is_some());
        }
        found
    }

    fn find(&mut self, start: &G) -> Result<u64, Stop> {
        if let Some(&Some(value)) = self.values.get(start) {
            return Ok(value);
        }
        let mut waiting = LeasedVec::filled(1, start.clone(), self.budget)?;
        let mut meter = self.budget.meter();
        let mut options = Vec::new();
        let mut unknown = Vec::new();
        while let Some(position) = waiting.last().cloned() {
            if let Some(Some(_)) = self.values.get(&position) {
                waiting.pop();
                continue;
            } else if self.values.insert(position.clone(), None).is_none() {
                let bytes = 2 * size_of::<(G, Option<u64>)>() as u64 + hashed_heap_bytes(&position);
                self.lease.grow(bytes)?;
            }
            let mut repeated = None;
            options.clear();
            position.options(self.cx, |_, parts| {
                let mut sum = 0;
                for part in parts {
                    match self.values.get(part) {
                        Some(Some(value)) => sum ^= value,
                        Some(None) => repeated = Some(part.clone()),
                        // One at a time, since a heap's options name all lesser heaps, and so would each of those.
                        None if unknown.len() < 1 + options.len() / 64 => unknown.push(part.clone()),
                        None => {}
                    }
                }
                options.push(sum);
            });
            // A position counts once, when it gets its value.
            if unknown.is_empty() { meter.tick(1) } else { self.budget.spend(0) }?;
            if let Some(part) = repeated {
                return Err(cycle_at(&part));
            } else if unknown.is_empty() {
                self.values.insert(position, Some(least_excluded(&options)));
            }
            waiting.with_room(unknown.len())?.append(&mut unknown);
        }
        Ok(self.values[start].unwrap_or(0))
    }

    fn sum(&mut self, parts: &[G]) -> Result<u64, Stop> {
        parts.iter().try_fold(0, |sum, part| Ok(sum ^ self.value(part)?))
    }

    /// A move that wins a sum, if there is one, and the place of the part in which it is made.
    pub fn winning_move(&mut self, parts: &[G]) -> Result<Option<(usize, G::Move)>, Stop> {
        let total = self.sum(parts)?;
        for (place, part) in parts.iter().enumerate().filter(|_| total != 0) {
            let wanted = total ^ self.value(part)?;
            let mut options = Vec::new();
            part.options(self.cx, |step, left| options.push((step, left.to_vec())));
            for (step, left) in options {
                if self.sum(&left)? == wanted {
                    return Ok(Some((place, step)));
                }
            }
        }
        Ok(None)
    }

    /// Who wins a sum, with the value of each part.
    pub fn play(&mut self, start: Sum<G>) -> Result<Play<Sum<G>>, Stop> {
        let grundy_values = start.0.iter().map(|part| self.value(part)).collect::<Result<_, _>>()?;
        let Grundy { cx, budget, .. } = *self;
        Ok(Play { grundy_values, ..Play::new(start, cx, &mut |sum| self.sum(&sum.0).map(worth), budget)? })
    }
}
