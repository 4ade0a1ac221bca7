//! A periodic model's transitions, compiled to straight-line code.
//!
//! Each mask's predecessors are split by their highest differing bit, again and again, and equal halves are summed
//! only once. Masks whose rules are local share most halves, so a step takes far fewer sums than it has transitions.

use crate::base::{Budget, HashMap, Lease, LeasedVec, Stop};
use crate::dp::walk::mask_too_wide;
use crate::dp::{Gain, Mask, Periodic, verify};
use crate::kit::low_bits;
use crate::store::Store;

/// The transitions of a [`Periodic`] model between the masks that can be reached, ready for [`row_dp`](crate::dp::row_dp).
///
/// They serve every model that has the same transitions, whatever its number of steps and forbidden bits.
pub struct Transitions {
    pub(crate) bits: u32,
    pub(crate) phases: Vec<Phase>,
    pub(crate) largest_gain: u64,
    pub(crate) prints: verify::Prints,
    _lease: Lease,
}

/// The code of one step. It works on slots: first the value of each mask in `masks`, then one for each sum.
pub(crate) struct Phase {
    /// The masks before this step, in rising order.
    pub(crate) masks: Vec<Mask>,
    /// The two earlier slots that make each further slot.
    pub(crate) sums: Vec<[u32; 2]>,
    /// For each mask of the next phase: the slot that sums its predecessors of one gain, and that gain.
    /// The slot after the last sum holds zero.
    pub(crate) arrivals: Vec<(u32, Gain)>,
    /// The same for a mask's predecessors of other gains, with the mask's place first.
    pub(crate) further_arrivals: Vec<(u32, u32, Gain)>,
}

/// A transition between two masks, which are given by their places.
struct Edge {
    from: u32,
    to: u32,
    gain: Gain,
}

/// Adds the transitions of a step from a mask to the list.
type TransitionsFrom<'a> = &'a dyn Fn(usize, Mask, &mut Vec<(Mask, Gain)>);

/// The masks before one step of the period, and the transitions from them.
struct Explored {
    masks: Vec<Mask>,
    edges: LeasedVec<Edge>,
}

impl Transitions {
    /// Finds every mask that the model can reach, and compiles the transitions between them.
    pub fn compile(model: &impl Periodic, budget: &Budget) -> Result<Self, Stop> {
        let from = |step, mask, found: &mut Vec<_>| model.transitions(step, mask, |to, gain| found.push((to, gain)));
        let mut transitions = Self::of(model.bits(), model.period().max(1), &from, budget)?;
        transitions.prints = verify::Prints::of(model, &transitions.phases, budget)?;
        Ok(transitions)
    }

    #[inline]
    fn of(bits: u32, period: usize, from: TransitionsFrom, budget: &Budget) -> Result<Self, Stop> {
        let explored = explore(bits, period, from, budget)?;
        let gains = explored.iter().flat_map(|phase| phase.edges.iter()).map(|edge| edge.gain.unsigned_abs());
        let largest_gain = gains.max().unwrap_or(0);
        let targets = Vec::from_iter((0..period).map(|phase| explored[(phase + 1) % period].masks.len()));
        let mut phases = Vec::new();
        let mut lease = budget.empty_lease();
        for (Explored { masks, edges }, targets) in explored.into_iter().zip(targets) {
            let phase = factor(masks, &edges, targets, budget)?;
            let words = phase.masks.len() + phase.sums.len() + 2 * targets + 2 * phase.further_arrivals.len();
            lease.grow(8 * words as u64)?;
            phases.push(phase);
        }
        Ok(Transitions { bits, phases, largest_gain, prints: verify::Prints::default(), _lease: lease })
    }

    /// Fails unless these could be the model's transitions.
    pub(crate) fn confirm(&self, model: &impl Periodic) -> Result<(), Stop> {
        if (self.bits, self.phases.len()) == (model.bits(), model.period()) {
            return Ok(());
        }
        Err(Stop::model("the transitions were compiled for another width or period; the key of a shared table must tell them apart, as it also serves earlier inputs".to_string()))
    }
}

/// Each phase, with its masks in rising order.
#[inline]
fn explore(
    bits: u32,
    period: usize,
    transitions_from: TransitionsFrom,
    budget: &Budget,
) -> Result<Vec<Explored>, Stop> {
    let mut stores = Vec::from_iter((0..period).map(|_| Store::of_keys(budget)));
    let mut edges = Vec::from_iter((0..period).map(|_| LeasedVec::new(budget)));
    let mut waiting = vec![(0, 0)];
    let mut found = Vec::new();
    let mut meter = budget.meter();
    stores[0].insert(0)?;
    while let Some((phase, from)) = waiting.pop() {
        let next = (phase + 1) % period;
        transitions_from(phase, stores[phase].states()[from], &mut found);
        meter.tick(1 + found.len() as u64)?;
        for (mask, gain) in found.drain(..) {
            if mask & !low_bits(bits as usize) != 0 {
                return Err(mask_too_wide(mask, bits));
            }
            let (to, is_new) = stores[next].insert(mask)?;
            if is_new {
                waiting.push((next, to));
            }
            edges[phase].push(Edge { from: from as u32, to: to as u32, gain })?;
        }
    }
    let mut explored = Vec::new();
    let mut places: Vec<Vec<u32>> = Vec::new();
    for (store, edges) in stores.iter().zip(edges) {
        let mut masks = store.states().to_vec();
        masks.sort_unstable();
        places.push(store.states().iter().map(|mask| masks.partition_point(|other| other < mask) as u32).collect());
        explored.push(Explored { masks, edges });
    }
    for (phase, Explored { edges, .. }) in explored.iter_mut().enumerate() {
        for edge in edges.iter_mut() {
            edge.from = places[phase][edge.from as usize];
            edge.to = places[(phase + 1) % period][edge.to as usize];
        }
    }
    Ok(explored)
}

fn factor(masks: Vec<Mask>, edges: &[Edge], targets: usize, budget: &Budget) -> Result<Phase, Stop> {
    // A counting sort by target leaves only short sorts, with a look at the clock between them.
    let mut lease = budget.reserve_for::<(Gain, u32)>(edges.len() as u64)?;
    let mut ends = vec![0; targets + 1];
    edges.iter().for_each(|edge| ends[edge.to as usize + 1] += 1);
    (0..targets).for_each(|to| ends[to + 1] += ends[to]);
    let mut sources = vec![(0, 0); edges.len()];
    for &Edge { from, to, gain } in edges {
        sources[ends[to as usize]] = (gain, from);
        ends[to as usize] += 1;
    }

    let mut sums = Sums { masks: &masks, list: Vec::new(), known: HashMap::default() };
    let mut arrivals = vec![(u32::MAX, 0); targets];
    let mut further_arrivals = Vec::new();
    let mut start = 0;
    let mut meter = budget.meter();
    for to in 0..targets {
        let mut rest = &mut sources[start..ends[to]];
        let known = sums.list.len();
        meter.tick(rest.len() as u64)?;
        rest.sort_unstable();
        while let Some(&(gain, _)) = rest.first() {
            let (group, later) = rest.split_at_mut(rest.partition_point(|source| source.0 == gain));
            match (sums.slot_of(group), later.is_empty()) {
                (slot, true) => arrivals[to] = (slot, gain),
                (slot, false) => further_arrivals.push((to as u32, slot, gain)),
            }
            rest = later;
        }
        lease.grow(40 * (sums.list.len() - known) as u64)?;
        start = ends[to];
    }
    let sums = sums.list;
    let zero = (masks.len() + sums.len()) as u32;
    arrivals.iter_mut().for_each(|arrival| arrival.0 = arrival.0.min(zero));
    Ok(Phase { masks, sums, arrivals, further_arrivals })
}

struct Sums<'a> {
    masks: &'a [Mask],
    list: Vec<[u32; 2]>,
    known: HashMap<[u32; 2], u32>,
}

impl Sums<'_> {
    /// The slot that sums these sources, which are in rising order. It recurses once per bit at most, and
    /// once per halving of a repeated source.
    fn slot_of(&mut self, sources: &[(Gain, u32)]) -> u32 {
        let mask = |source: &(Gain, u32)| self.masks[source.1 as usize];
        let split = match sources {
            [first, .., last] if first != last => {
                let bit = 1 << (mask(first) ^ mask(last)).ilog2();
                sources.partition_point(|source| mask(source) & bit == 0)
            }
            [only] => return only.1,
            _ => sources.len() / 2,
        };
        let halves = [self.slot_of(&sources[..split]), self.slot_of(&sources[split..])];
        let new_slot = (self.masks.len() + self.list.len()) as u32;
        let slot = *self.known.entry(halves).or_insert(new_slot);
        if slot == new_slot {
            self.list.push(halves);
        }
        slot
    }
}
