//! The profile engine: cell by cell, over a dense table with a vectorised inner loop.

use std::mem::swap;

use crate::base::{Budget, Lease, LeasedVec, Reason, Stop, accelerated};
use crate::dp::sweep::{Method, Sweep, solve};
use crate::dp::verify::TouchWatch;
use crate::dp::walk::{Masked, mask_too_wide, outside};
use crate::dp::{Gain, MAX_32, MIN_32, Mask, Profile, Semiring, Solution};
use crate::kit::ones;
use crate::store::Store;

/// Combines every walk of a cell-by-cell model.
///
/// Needs [`Profile`], and masks of up to 40 bits. The table is a matrix. Its rows are the live patterns of the half of
/// the bits that the next steps touch, and its columns those of the other half. A step then only adds whole rows, and
/// calls the model once per row. When the steps move on to other bits, the matrix is regrouped. It keeps two
/// matrices of at most 2^bits values, and far fewer where many masks are illegal.
///
/// ```
/// use statewalk::dp::{self, Count128};
/// use statewalk::{Budget, Gain, Mask, MaskDp, Profile};
///
/// /// Dominoes on a chessboard. A bit says that its column's next cell is covered already.
/// struct Dominoes;
///
/// impl MaskDp for Dominoes {
///     fn bits(&self) -> u32 { 8 }
///     fn steps(&self) -> usize { 64 }
///     fn transitions(&self, cell: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
///         emit(from ^ 1 << (cell % 8), 0);
///         if cell % 8 < 7 && from >> (cell % 8) & 3 == 0 { emit(from | 2 << (cell % 8), 0) }
///     }
///     fn accepts(&self, last: Mask) -> bool { last == 0 }
/// }
///
/// impl Profile for Dominoes {
///     fn touches(&self, cell: usize) -> Mask { 3 << (cell % 8) }
/// }
///
/// assert_eq!(dp::profile_dp(&Dominoes, &Count128, &Budget::unlimited())?.value, 12_988_816);
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn profile_dp<R: Semiring>(
    model: &impl Profile,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output>, Stop> {
    if model.bits() > 40 {
        return Err(Stop::capacity("the profile engine takes masks of up to 40 bits"));
    }
    solve(&Regrouped(model), &Masked(model), semiring, budget)
}

/// As [`profile_dp`], in 32 bits where the answer is a best total gain that fits in them.
pub(crate) fn narrowest_profile_dp<R: Semiring>(
    model: &impl Profile,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output>, Stop> {
    if R::IS_BEST {
        let narrow = if R::MINIMISES { profile_dp(model, &MIN_32, budget) } else { profile_dp(model, &MAX_32, budget) };
        match narrow {
            Ok(best) => return Ok(Solution::new(semiring.with_best(best.value)?, best.witness)),
            Err(stop) if *stop.reason() != Reason::Overflow => return Err(stop),
            Err(_) => {}
        }
    }
    profile_dp(model, semiring, budget)
}

#[cold]
pub(crate) fn changes_untouched(step: usize, from: Mask, to: Mask) -> Stop {
    let finding =
        format!("step {step} leads from {from:#b} to {to:#b}, and so changes a bit that `touches` leaves out");
    Stop::broken(finding, "`touches` must have every bit that the step reads or changes")
}

struct Regrouped<'m, M>(&'m M);

struct Matrix<'a, M, R: Semiring> {
    /// The bits that tell the rows apart.
    active: Mask,
    rows: Vec<Mask>,
    columns: Vec<Mask>,
    values: LeasedVec<R::Value>,
    next: LeasedVec<R::Value>,
    next_rows: Store<'a, Mask>,
    /// One step's transitions: from a row, to a row, with a gain.
    moves: Vec<(usize, u64, Gain)>,
    model: &'a M,
    semiring: &'a R,
    budget: &'a Budget,
    /// For what the values own.
    heap: Lease,
    watch: TouchWatch,
}

impl<M: Profile> Method<Mask> for Regrouped<'_, M> {
    fn table<'a, R: Semiring>(&'a self, semiring: &'a R, budget: &'a Budget) -> Box<dyn Sweep<Mask, R::Value> + 'a> {
        Box::new(Matrix {
            active: 0,
            rows: Vec::new(),
            columns: Vec::new(),
            values: LeasedVec::new(budget),
            next: LeasedVec::new(budget),
            next_rows: Store::of_keys(budget),
            moves: Vec::new(),
            model: self.0,
            semiring,
            budget,
            heap: budget.empty_lease(),
            watch: TouchWatch::new(budget),
        })
    }

    fn may_lead(&self, step: usize, from: &Mask, to: &Mask) -> bool {
        (from ^ to) & !self.0.touches(step) == 0
    }
}

/// Numbers the patterns of some bits in the order in which they are met.
struct Numbering {
    bits: Mask,
    numbers: Vec<u32>,
    patterns: Vec<Mask>,
}

impl Numbering {
    fn new(bits: Mask) -> Self {
        Numbering { bits, numbers: vec![u32::MAX; 1 << bits.count_ones()], patterns: Vec::new() }
    }

    /// A mask's pattern with the gaps between the bits closed up. Two masks' keys combine by `|`.
    fn key(&self, mask: Mask) -> usize {
        ones(self.bits).enumerate().map(|(place, bit)| (mask as usize >> bit & 1) << place).sum()
    }

    #[inline(always)]
    fn meet(&mut self, key: usize, mask: Mask) {
        if self.numbers[key] == u32::MAX {
            self.numbers[key] = self.patterns.len() as u32;
            self.patterns.push(mask & self.bits);
        }
    }
}

impl<M: Profile, R: Semiring> Matrix<'_, M, R> {
    fn needed(&self, step: usize) -> Mask {
        (self.model.touches(step) | self.model.forbidden(step)) & !outside(self.model)
    }

    /// Makes the bits of as many coming steps as fit in half the mask the active ones, and drops dead patterns.
    fn regroup(&mut self, step: usize) -> Result<(), Stop> {
        let half = self.model.bits() / 2 + 2;
        let mut active = self.needed(step);
        for coming in (step..self.model.steps()).take(256) {
            if (active | self.needed(coming)).count_ones() > half {
                break;
            }
            active |= self.needed(coming);
        }
        let mut passive = !active & !outside(self.model);
        while passive.count_ones() > half {
            (active, passive) = (active | passive & passive.wrapping_neg(), passive & (passive - 1));
        }
        let _lease = self.budget.reserve_for::<[u32; 8]>((1 << active.count_ones()) + (1 << passive.count_ones()))?;
        let mut rows = Numbering::new(active);
        let mut columns = Numbering::new(passive);
        let keyed =
            |masks: &[Mask]| Vec::from_iter(masks.iter().map(|&mask| (mask, rows.key(mask), columns.key(mask))));
        let old_rows = keyed(&self.rows);
        let old_columns = keyed(&self.columns);
        let semiring = self.semiring;
        let width = old_columns.len().max(1);
        for (row, values) in old_rows.iter().zip(self.values.chunks(width)) {
            for (column, _) in old_columns.iter().zip(values).filter(|cell| !semiring.is_zero(cell.1)) {
                rows.meet(row.1 | column.1, row.0 | column.0);
                columns.meet(row.2 | column.2, row.0 | column.0);
            }
        }
        self.next.refill(rows.patterns.len() * columns.patterns.len(), semiring.zero())?;
        for (row, values) in old_rows.iter().zip(self.values.chunks(width)) {
            for (column, value) in old_columns.iter().zip(values).filter(|cell| !semiring.is_zero(cell.1)) {
                let place = rows.numbers[row.1 | column.1] as usize * columns.patterns.len();
                self.next[place + columns.numbers[row.2 | column.2] as usize] = value.clone();
            }
        }
        swap(&mut self.values, &mut self.next);
        (self.active, self.rows, self.columns) = (active, rows.patterns, columns.patterns);
        Ok(())
    }

    /// Asks the model for each row's transitions, and goes on to the rows that they lead to.
    fn find_moves(&mut self, step: usize) -> Result<(), Stop> {
        let touched = self.model.touches(step);
        let forbidden = self.model.forbidden(step);
        let mut stray = None;
        let Self { model, rows, next_rows, moves, .. } = self;
        moves.clear();
        for (from, &mask) in rows.iter().enumerate() {
            model.transitions(step, mask, |to, gain| {
                stray = stray.or(((to ^ mask) & (!touched | outside(*model)) != 0).then_some((mask, to)));
                if to & forbidden == 0 {
                    moves.push((from, to, gain));
                }
            });
        }
        next_rows.clear();
        for (_, to, _) in moves {
            *to = next_rows.insert(*to)?.0 as u64;
        }
        next_rows.states().clone_into(rows);
        match stray {
            Some((_, to)) if to & outside(self.model) != 0 => Err(mask_too_wide(to, self.model.bits())),
            Some((from, to)) => Err(changes_untouched(step, from, to)),
            None => Ok(()),
        }
    }
}

impl<M: Profile, R: Semiring> Sweep<Mask, R::Value> for Matrix<'_, M, R> {
    fn load(&mut self, step: usize, entries: &[(Mask, R::Value)]) -> Result<(), Stop> {
        self.values.clear();
        self.values.with_room(entries.len())?.extend(entries.iter().map(|entry| entry.1.clone()));
        (self.active, self.rows, self.columns) = (Mask::MAX, entries.iter().map(|entry| entry.0).collect(), vec![0]);
        if step < self.model.steps() { self.regroup(step) } else { Ok(()) }
    }

    fn advance(&mut self, step: usize) -> Result<u64, Stop> {
        if self.needed(step) & !self.active != 0 {
            self.regroup(step)?;
        }
        self.budget.spend(self.values.len() as u64)?;
        let Matrix { watch, model, rows, columns, values, semiring, .. } = self;
        watch.visit(*model, step, rows, columns, &|place| !semiring.is_zero(&values[place]))?;
        self.find_moves(step)?;
        let width = self.columns.len();
        let semiring = self.semiring;
        self.next.clear();
        let values = &self.values[..];
        let moves = &self.moves;
        let next = self.next.with_room(self.rows.len() * width)?;
        accelerated(
            #[inline(always)]
            || {
                // Rows are numbered as they are first reached, so a row's first arrival always goes at the end.
                for &(from, to, gain) in moves {
                    let to = to as usize;
                    let arriving = &values[from * width..][..width];
                    if to * width == next.len() {
                        next.extend(arriving.iter().map(|value| semiring.extend(value, gain)));
                    } else {
                        for (sum, value) in next[to * width..][..width].iter_mut().zip(arriving) {
                            *sum = semiring.add(sum, &semiring.extend(value, gain));
                        }
                    }
                }
            },
        );
        swap(&mut self.values, &mut self.next);
        self.heap.raise_to(2 * self.values.iter().map(|value| semiring.heap_bytes(value)).sum::<u64>())?;
        Ok(self.moves.iter().fold(0, |largest, &(_, _, gain)| gain.unsigned_abs().max(largest)))
    }

    fn visit(&self, see: &mut dyn FnMut(&Mask, &R::Value)) {
        for (row, values) in self.rows.iter().zip(self.values.chunks(self.columns.len().max(1))) {
            self.columns.iter().zip(values).for_each(|(column, value)| see(&(row | column), value));
        }
    }
}
