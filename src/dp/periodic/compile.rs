//! A periodic model's transitions, compiled to straight-line code.
//!
//! Each mask's predecessors are split by their highest differing bit, again and again, and equal halves are summed
//! only once. Masks whose rules are local share most halves, so a step takes far fewer sums than it has transitions.

use crate::base::{Budget, HashMap, Lease, Stop};
use crate::dp::sweep::{mask_too_wide, outside};
use crate::dp::{Gain, Mask, Periodic};

/// The transitions of a [`Periodic`] model between the masks that can be reached, ready for [`row_dp`](crate::dp::row_dp).
///
/// They serve every model that has the same transitions, whatever its number of steps and forbidden bits.
pub struct Transitions {
    pub(crate) bits: u32,
    pub(crate) phases: Vec<Phase>,
    pub(crate) largest_gain: u32,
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

/// A transition: to, gain, from. Masks are given by their places.
type Edge = (u32, Gain, u32);

impl Transitions {
    /// Finds every mask that the model can reach, and compiles the transitions between them.
    pub fn compile(model: &impl Periodic, budget: &Budget) -> Result<Self, Stop> {
        let (masks, edges, _scratch) = explore(model, budget)?;
        let largest_gain = edges.iter().flatten().map(|edge| edge.1.unsigned_abs()).max().unwrap_or(0);
        let targets: Vec<usize> = masks.iter().map(Vec::len).cycle().skip(1).take(masks.len()).collect();
        let mut phases = Vec::new();
        let mut lease = budget.empty_lease();
        for ((masks, edges), targets) in masks.into_iter().zip(edges).zip(targets) {
            let phase = factor(masks, &edges, targets, budget)?;
            let words = phase.masks.len() + phase.sums.len() + targets + 2 * phase.further_arrivals.len();
            budget.extend(&mut lease, 8 * words as u64)?;
            phases.push(phase);
        }
        Ok(Transitions { bits: model.bits(), phases, largest_gain, _lease: lease })
    }

    /// Fails unless these could be the model's transitions.
    pub(crate) fn confirm(&self, model: &impl Periodic) -> Result<(), Stop> {
        if (self.bits, self.phases.len()) == (model.bits(), model.period()) {
            return Ok(());
        }
        Err(Stop::model("the transitions were compiled for another width or period; the key of a shared table must tell them apart, as it also serves earlier inputs".to_string()))
    }
}

/// Each phase's masks in rising order, and its edges.
#[allow(clippy::type_complexity)]
fn explore(model: &impl Periodic, budget: &Budget) -> Result<(Vec<Vec<Mask>>, Vec<Vec<Edge>>, Lease), Stop> {
    let period = model.period().max(1);
    let mut masks = vec![Vec::new(); period];
    let mut edges = vec![Vec::<Edge>::new(); period];
    let mut places = vec![HashMap::<Mask, u32>::default(); period];
    let mut queue = vec![(0, 0)];
    let mut pending = Vec::new();
    let mut lease = budget.empty_lease();
    let mut meter = budget.meter();
    masks[0].push(0);
    places[0].insert(0, 0);
    while let Some((phase, from)) = queue.pop() {
        let next = (phase + 1) % period;
        model.transitions(phase, masks[phase][from as usize], |to, gain| pending.push((to, gain)));
        meter.tick(1 + pending.len() as u64)?;
        budget.make_room(&mut edges[phase], pending.len(), &mut lease)?;
        let known = masks[next].len();
        for (to, gain) in pending.drain(..) {
            if to & outside(model) != 0 {
                return Err(mask_too_wide(to, model.bits()));
            }
            let place = *places[next].entry(to).or_insert_with(|| {
                queue.push((next, masks[next].len() as u32));
                masks[next].push(to);
                masks[next].len() as u32 - 1
            });
            edges[phase].push((place, gain, from));
        }
        budget.extend(&mut lease, 72 * (masks[next].len() - known) as u64)?;
    }
    let renumbered: Vec<Vec<u32>> = (masks.iter_mut())
        .map(|masks| {
            let found = masks.clone();
            masks.sort_unstable();
            found.iter().map(|mask| masks.partition_point(|other| other < mask) as u32).collect()
        })
        .collect();
    for (phase, edges) in edges.iter_mut().enumerate() {
        for (to, _, from) in edges {
            (*to, *from) = (renumbered[(phase + 1) % period][*to as usize], renumbered[phase][*from as usize]);
        }
    }
    Ok((masks, edges, lease))
}

fn factor(masks: Vec<Mask>, edges: &[Edge], targets: usize, budget: &Budget) -> Result<Phase, Stop> {
    // A counting sort by target leaves only short sorts, with a look at the clock between them.
    let mut lease = budget.reserve_for::<(Gain, u32)>(edges.len() as u64)?;
    let mut ends = vec![0; targets + 1];
    edges.iter().for_each(|edge| ends[edge.0 as usize + 1] += 1);
    (0..targets).for_each(|to| ends[to + 1] += ends[to]);
    let mut sources = vec![(0, 0); edges.len()];
    for &(to, gain, from) in edges {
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
        budget.extend(&mut lease, 40 * (sums.list.len() - known) as u64)?;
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
