//! The sparse row engine: a hash table of the masks that can be reached.

use std::mem::{size_of, swap};

use crate::base::{Budget, HashMap, Lease, Meter, Stop};
use crate::dp::sweep::{Method, Sweep, mask_too_wide, outside, solve};
use crate::dp::{MAX, Mask, MaskDp, Semiring, Solution};

/// Combines every walk of the model.
///
/// Needs nothing, and takes masks of up to 64 bits. Visits only the masks that some walk reaches and the
/// transitions from them. Keeps two steps' masks, at about 50 bytes each.
///
/// ```
/// use statewalk::dp::{self, CountMod};
/// use statewalk::kit::spaced_subsets;
/// use statewalk::{Budget, Gain, Mask, MaskDp};
///
/// /// Kings on a 3 x 3 board, row by row.
/// struct Kings;
///
/// impl MaskDp for Kings {
///     fn bits(&self) -> u32 { 3 }
///     fn steps(&self) -> usize { 3 }
///     fn transitions(&self, _: usize, above: Mask, mut emit: impl FnMut(Mask, Gain)) {
///         let safe = 0b111 & !(above | above << 1 | above >> 1);
///         spaced_subsets(safe).for_each(|row| emit(row, row.count_ones() as Gain));
///     }
///     fn accepts(&self, _: Mask) -> bool { true }
/// }
///
/// let budget = Budget::unlimited().with_witness();
/// assert_eq!(dp::sparse_dp(&Kings, &CountMod(1000), &budget)?.value, 35);
/// let most = dp::sparse_dp(&Kings, &dp::MAX, &budget)?;
/// assert_eq!((most.value, most.witness), (Some(4), Some(vec![0b101, 0, 0b101])));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn sparse_dp<R: Semiring>(model: &impl MaskDp, semiring: &R, budget: &Budget) -> Result<Solution<R::Output>, Stop> {
    solve(&Hashed, model, semiring, budget)
}

/// Tells the budget how many masks each number of steps can reach, as long as there are any, and gives a last one.
pub(crate) fn masks_by_step(model: &impl MaskDp, budget: &Budget) -> Result<Mask, Stop> {
    let mut table = Hashed.table(model, &MAX, budget);
    table.load(0, &[(0, 0)])?;
    let mut last = 0;
    for step in 0..=model.steps() {
        let Some(&(mask, _)) = table.entries.first() else { break };
        last = mask;
        if !budget.finish_layer(step, table.entries.len() as u64) || step == model.steps() {
            break;
        }
        table.advance(step)?;
    }
    Ok(last)
}

struct Hashed;

struct HashedTable<'a, M, R: Semiring> {
    /// In the order of their discovery, so that a witness never depends on the hash function.
    entries: Vec<(Mask, R::Value)>,
    next: Vec<(Mask, R::Value)>,
    places: HashMap<Mask, u32>,
    pending: Vec<(Mask, crate::dp::Gain)>,
    /// The entries that are paid for.
    room: usize,
    /// The heap that each value is taken to own.
    paid_heap: u64,
    largest_gain: u32,
    model: &'a M,
    semiring: &'a R,
    budget: &'a Budget,
    meter: Meter<'a>,
    lease: Lease,
}

impl<M: MaskDp> Method<M> for Hashed {
    type Table<'a, R: Semiring + 'a>
        = HashedTable<'a, M, R>
    where
        M: 'a;

    fn table<'a, R: Semiring>(&'a self, model: &'a M, semiring: &'a R, budget: &'a Budget) -> Self::Table<'a, R> {
        HashedTable {
            entries: Vec::new(),
            next: Vec::new(),
            places: HashMap::default(),
            pending: Vec::new(),
            room: 0,
            paid_heap: 0,
            largest_gain: 0,
            model,
            semiring,
            budget,
            meter: budget.meter(),
            lease: budget.empty_lease(),
        }
    }
}

impl<M: MaskDp, R: Semiring> Sweep<R::Value> for HashedTable<'_, M, R> {
    fn load(&mut self, _: usize, entries: &[(Mask, R::Value)]) -> Result<(), Stop> {
        self.entries = entries.to_vec();
        Ok(())
    }

    fn advance(&mut self, step: usize) -> Result<(), Stop> {
        let HashedTable {
            entries,
            next,
            places,
            pending,
            room,
            paid_heap,
            largest_gain,
            model,
            semiring,
            budget,
            meter,
            lease,
        } = self;
        let heap = entries.last().map_or(0, |entry| semiring.heap_bytes(&entry.1));
        if heap > *paid_heap {
            budget.extend(lease, 2 * (heap - *paid_heap) * *room as u64)?;
            *paid_heap = heap;
        }
        let forbidden = model.forbidden(step);
        let outside = outside(*model);
        next.clear();
        places.clear();
        meter.tick(u64::from(entries.is_empty()))?;
        for (from, value) in entries.iter() {
            pending.clear();
            model.transitions(step, *from, |to, gain| pending.extend((to & forbidden == 0).then_some((to, gain))));
            meter.tick(1)?;
            while next.len() + pending.len() > *room {
                // Two lists, and a hash table that is at least 7/16 full and briefly holds its old self too.
                let each = 2 * (size_of::<(Mask, R::Value)>() as u64 + *paid_heap) + 40;
                let more = (*room).max(14);
                budget.extend(lease, more as u64 * each)?;
                *room += more;
            }
            for &(to, gain) in pending.iter() {
                if to & outside != 0 {
                    return Err(mask_too_wide(to, model.bits()));
                }
                *largest_gain = gain.unsigned_abs().max(*largest_gain);
                let arriving = semiring.extend(value, gain);
                let place = *places.entry(to).or_insert(next.len() as u32) as usize;
                match next.get_mut(place) {
                    Some(entry) => entry.1 = semiring.add(&entry.1, &arriving),
                    None => next.push((to, arriving)),
                }
            }
        }
        swap(entries, next);
        Ok(())
    }

    fn visit(&self, mut see: impl FnMut(Mask, &R::Value)) {
        self.entries.iter().for_each(|(mask, value)| see(*mask, value));
    }

    fn largest_gain(&self) -> u32 {
        self.largest_gain
    }
}
