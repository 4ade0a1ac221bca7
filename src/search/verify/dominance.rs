//! Dominance: a state must do at least as well as each that it beats.
//!
//! That is sure if it can answer each move of the other with one that costs no more, and leaves it ahead again. A true
//! dominance need not work that way, so a pair that fails this is only a suspect. After the run, plain searches from both
//! states settle it, if they end soon. A beam without the dominance also looks for a better answer.

use std::cmp::Reverse;

use super::plain::THOROUGH_SEARCH;
use super::suspects::Suspects;
use crate::base::sampling::{Dice, KeySampler, Threshold};
use crate::base::{Budget, Stop, mix};
use crate::search::pruned::{Dominance, Objective, Task};
use crate::search::{self, SearchState};

const REMEDY: &str = "a state that is no worse in its resources must do at least as well as any other with its key";

/// A mistake may show only near the end, where it is also quickest to prove. So one test in so many goes on that far.
const TESTS_PER_WALK: u64 = 128;
const LONGEST_WALK: u64 = 1000;

/// The states that the probes of a short run may take.
const LEAST_PROBED: u64 = 200_000;

/// Chooses the children whose duels are tested.
#[derive(Clone, Copy)]
pub(crate) struct Picker(Option<Threshold>);

impl Picker {
    pub(super) const NONE: Picker = Picker(None);

    #[inline(always)]
    pub(crate) fn picks(self, child: u64) -> bool {
        self.0.is_some_and(|threshold| Threshold::of_key(mix(0, child)) <= threshold)
    }
}

#[derive(PartialEq)]
struct Duel<S> {
    winner: S,
    loser: S,
    /// What the way to the loser has cost.
    cost: u64,
}

pub(super) struct DominanceWatch<'a, S: SearchState> {
    task: &'a Task<'a, S>,
    dominance: &'a dyn Dominance<S>,
    sampler: KeySampler,
    pub(super) tested: u64,
    dice: Dice,
    suspects: Suspects<Duel<S>>,
}

impl<'a, S: SearchState> DominanceWatch<'a, S> {
    pub(super) fn new(task: &'a Task<'a, S>, budget: &Budget) -> Option<Self> {
        Some(DominanceWatch {
            task,
            dominance: task.dominance?,
            sampler: KeySampler::new(budget.first_tests()),
            tested: 0,
            dice: Dice::default(),
            suspects: Suspects::new(),
        })
    }

    pub(super) fn picker(&self) -> Picker {
        Picker(Some(self.sampler.threshold()))
    }

    fn is_ahead(&self, one: &S, other: &S) -> bool {
        self.dominance.share_key(one, other) && self.dominance.weigh(one, other)[0]
    }

    /// The duels after each of the loser's moves and the winner's answer; `None` if the winner lacks one.
    fn after_each_move(&self, duel: &Duel<S>) -> Option<Vec<Duel<S>>> {
        let inspector = self.task.inspector;
        match &self.task.objective {
            Objective::Cheapest(_) if duel.winner.is_goal(inspector.cx) => return Some(Vec::new()),
            Objective::Cheapest(_) if duel.loser.is_goal(inspector.cx) => return None,
            Objective::Highest { score, .. } if score(&duel.winner) < score(&duel.loser) => return None,
            Objective::Highest { moves, .. } if duel.cost >= *moves as u64 => return Some(Vec::new()),
            _ => {}
        }
        let children = |state: &S| {
            let mut children = inspector.children(state);
            children.iter_mut().filter(|_| self.task.is_score()).for_each(|child| child.1 = 1);
            children
        };
        let mut answers = children(&duel.winner);
        answers.push((duel.winner.clone(), 0));
        let mut last = 0;
        let answered = |(loser, price): (S, u64)| {
            // The answers mostly come in the order of the moves.
            let mut places = (last..answers.len()).chain(0..last);
            last = places.find(|&place| answers[place].1 <= price && self.is_ahead(&answers[place].0, &loser))?;
            Some(Duel { winner: answers[last].0.clone(), loser, cost: duel.cost.saturating_add(price) })
        };
        children(&duel.loser).into_iter().map(answered).collect()
    }

    pub(super) fn test(&mut self, winner: S, loser: S, cost: u64) {
        if winner == loser {
            return;
        }
        self.sampler.note_test();
        let steps = if self.tested % TESTS_PER_WALK == 0 { LONGEST_WALK } else { 1 };
        self.tested += 1;
        let mut duel = Duel { winner, loser, cost };
        for _ in 0..steps {
            let Some(mut later) = self.after_each_move(&duel) else {
                return self.suspects.add((Reverse(duel.cost), 0), || duel);
            };
            later.retain(|duel| duel.winner != duel.loser);
            if later.is_empty() {
                return;
            }
            duel = later.swap_remove(self.dice.below(later.len() as u64) as usize);
        }
    }

    /// What the plain rules make of a state that has cost so much: less is better, and `None` is nothing at all.
    fn prospect(&self, state: &S, cost: u64, budget: &Budget) -> Result<Option<i128>, Stop> {
        let cx = self.task.inspector.cx;
        match &self.task.objective {
            Objective::Cheapest(_) => Ok(search::dijkstra(vec![state.clone()], cx, budget)?.cost().map(i128::from)),
            Objective::Highest { moves, score, .. } => {
                let reached = search::within(vec![state.clone()], cx, *moves as u64 - cost, budget)?;
                Ok(reached.iter().filter_map(score).max().map(|score| -i128::from(score)))
            }
        }
    }

    fn refute(&self, Duel { winner, loser, cost }: &Duel<S>, budget: &Budget) -> Result<(), Stop> {
        let Some(of_loser) = self.prospect(loser, *cost, budget)? else { return Ok(()) };
        let of_winner = self.prospect(winner, *cost, budget)?;
        if of_winner.is_some_and(|of_winner| of_winner <= of_loser) {
            return Ok(());
        }
        let in_words = |prospect: Option<i128>| match (&self.task.objective, prospect) {
            (Objective::Cheapest(_), Some(cost)) => format!("reaches a goal at a cost of {cost}"),
            (Objective::Cheapest(_), None) => "reaches no goal".to_string(),
            (Objective::Highest { moves, .. }, _) => {
                let score = prospect.map_or("nothing".to_string(), |loss| (-loss).to_string());
                format!("scores {score} within {} moves", *moves as u64 - cost)
            }
        };
        let [winner, loser] = [winner, loser].map(|state| self.task.inspector.shown(state));
        let [first, second] = [of_winner, Some(of_loser)].map(in_words);
        let finding = format!(
            "the `dominance` is false: by it {winner} beats {loser}, but the first {first}, and the second {second}"
        );
        Err(Stop::broken(finding, REMEDY))
    }

    /// The states that a further test may take; none if there is no suspect.
    pub(super) fn allowance(&self, visited: u64, budget: &Budget) -> u64 {
        let least = if budget.verifies_all() { THOROUGH_SEARCH } else { budget.share_of(LEAST_PROBED) };
        if self.suspects.is_empty() { 0 } else { least + visited / 4 }
    }

    pub(super) fn probe_suspects(&self, states: u64, budget: &Budget) -> Result<(), Stop> {
        self.suspects.probe(states, budget, &|duel, allowance| self.refute(duel, allowance))
    }
}
