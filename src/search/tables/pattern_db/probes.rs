//! Additive pattern look-ups for a batch of children, so that the cache misses overlap and no branch depends on them.
//!
//! Each view is asked only about the children that the views before it have left within the bound.

use super::{Abstraction, Images, NEARBY, PatternDb, entry};
use crate::base::prefetch;
use crate::search::SearchState;
use crate::search::depth_first::child_batch::ChildBatch;

const CHUNK: usize = 128;

/// What a move makes of the paying pattern in one view.
#[derive(Clone, Copy, Default)]
struct Probe<K> {
    key: K,
    pattern: u8,
    distance: u8,
    /// The sum of the view's other patterns.
    rest: u16,
}

impl<K> Probe<K> {
    #[inline(always)]
    fn sum(&self) -> u16 {
        self.rest + u16::from(self.distance)
    }
}

impl<A, const SLOTS: usize> PatternDb<A, SLOTS> {
    #[inline(always)]
    pub(crate) fn probe<S: SearchState>(&self, batch: &mut ChildBatch<S, Images<A::Key, SLOTS>>)
    where
        A: Abstraction<S>,
    {
        match self.views {
            1 => self.probe_views::<S, 1>(batch),
            2 => self.probe_views::<S, 2>(batch),
            _ => self.probe_views::<S, 4>(batch),
        }
    }

    #[inline(always)]
    fn probe_views<S: SearchState, const VIEWS: usize>(&self, batch: &mut ChildBatch<S, Images<A::Key, SLOTS>>)
    where
        A: Abstraction<S>,
    {
        let patterns = self.tables.len();
        let tables: [&[u8]; SLOTS] =
            std::array::from_fn(|pattern| self.tables.get(pattern).map_or(&[][..], |table| table));
        let views = if VIEWS < 4 { VIEWS } else { self.views.min(4) };
        let mut probes = [[Probe::<A::Key>::default(); CHUNK]; VIEWS];
        let mut within = [0u8; CHUNK];
        let mut indices = [0; CHUNK];
        let past_bound = batch.bound + 1;
        for first in (0..batch.children.len()).step_by(CHUNK) {
            let children = &batch.children[first..];
            let mut count = children.len().min(CHUNK);
            within.iter_mut().enumerate().for_each(|(number, slot)| *slot = number as u8);
            let mut least_excess = batch.least_excess;
            for (view, probes) in probes[..views].iter_mut().enumerate() {
                for &number in &within[..count] {
                    let child = &children[usize::from(number)];
                    let images = &batch.nodes[child.parent].memo;
                    let pattern = self.abstraction.payer(child.step, view);
                    let slot = view * patterns + pattern;
                    let key = self.abstraction.follow(images.keys[slot], child.step, &child.state, view, pattern);
                    let distance = images.distances[slot];
                    let rest = images.sums[view] - u16::from(distance);
                    probes[usize::from(number) % CHUNK] = Probe { key, pattern: pattern as u8, distance, rest };
                }
                for (&number, index) in within[..count].iter().zip(&mut indices) {
                    let probe = &probes[usize::from(number) % CHUNK];
                    *index = self.abstraction.index(probe.pattern.into(), probe.key);
                    prefetch(tables[usize::from(probe.pattern)], (*index / 4) as usize);
                }
                let asked = within;
                for (&number, &index) in asked[..std::mem::take(&mut count)].iter().zip(&indices) {
                    let probe = &mut probes[usize::from(number) % CHUNK];
                    probe.distance =
                        NEARBY[usize::from(probe.distance)][entry(tables[usize::from(probe.pattern)], index)];
                    let total = children[usize::from(number)].cost + u64::from(probe.sum());
                    // Measured from just past the bound, totals within it wrap to huge numbers.
                    least_excess = least_excess.min(total.wrapping_sub(past_bound));
                    within[count % CHUNK] = number;
                    count += usize::from(total < past_bound);
                }
            }
            batch.least_excess = least_excess;
            for &number in &within[..count] {
                let probes = probes[..views].iter().map(|probes| &probes[usize::from(number) % CHUNK]);
                let estimate = probes.clone().map(Probe::sum).fold(0, u16::max);
                let images = batch.admit(first + usize::from(number), estimate.into());
                for (view, probe) in probes.enumerate() {
                    let slot = view * patterns + usize::from(probe.pattern);
                    images.keys[slot] = probe.key;
                    images.distances[slot] = probe.distance;
                    images.sums[view] = probe.sum();
                }
            }
        }
    }
}
