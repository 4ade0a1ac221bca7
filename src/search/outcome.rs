//! What a search returns.

use std::fmt;

use super::SearchState;
use super::model::{Cost, unrepeatable};
use crate::base::Stop;

/// The answer of a search. It prints as judges expect: the cost, or `-1`.
#[derive(Clone)]
pub enum Outcome<S: SearchState> {
    /// A cheapest path to a goal.
    Solved(Path<S>),
    /// No goal can be reached.
    Impossible,
}

/// A path's cost and, where the budget [asked for a witness](crate::Budget::with_witness), its states and moves.
#[derive(Clone)]
pub struct Path<S: SearchState> {
    cost: u64,
    score: Option<i64>,
    states: Vec<S>,
    moves: Vec<S::Move>,
}

impl<S: SearchState> Outcome<S> {
    /// Solved at this cost, with no moves to show.
    pub fn costing(cost: u64) -> Self {
        Outcome::Solved(Path { cost, score: None, states: Vec::new(), moves: Vec::new() })
    }

    /// Solved by the cheapest moves that lead through these states: the path of an engine of your own.
    pub fn through(states: Vec<S>, cx: &S::Context) -> Result<Self, Stop> {
        let mut cost = 0;
        let mut moves = Vec::new();
        for pair in states.windows(2) {
            let mut best: Option<(S::Move, u64)> = None;
            pair[0].successors(cx, |step, next, price| {
                if next == pair[1] && !best.is_some_and(|best| best.1 <= price.weight()) {
                    best = Some((step, price.weight()));
                }
            });
            let (step, price) = best.ok_or_else(unrepeatable)?;
            moves.push(step);
            cost += price;
        }
        Ok(Outcome::Solved(Path { cost, score: None, states, moves }))
    }

    /// Solved from the start of the first number, by the moves of the other numbers.
    pub(crate) fn by_choices(choices: &[u32], starts: &[S], cx: &S::Context) -> Result<Self, Stop> {
        let start = choices.first().and_then(|&start| starts.get(start as usize)).ok_or_else(unrepeatable)?;
        let mut states = vec![start.clone()];
        for &choice in &choices[1..] {
            let mut children = Vec::new();
            states[states.len() - 1].successors(cx, |_, child, _| children.push(child));
            states.push(children.into_iter().nth(choice as usize).ok_or_else(unrepeatable)?);
        }
        Outcome::through(states, cx)
    }

    /// The same outcome in another model of the same puzzle, so that engines over both can share an answer type.
    pub fn translate<T: SearchState>(self, cx: &T::Context, state: impl Fn(S) -> T) -> Result<Outcome<T>, Stop> {
        let Outcome::Solved(path) = self else { return Ok(Outcome::Impossible) };
        let mut states = Vec::new();
        for own in path.states {
            states.push(state(own));
        }
        let outcome = if states.is_empty() { Outcome::costing(path.cost) } else { Outcome::through(states, cx)? };
        Ok(match path.score {
            Some(score) => outcome.scored(score),
            None => outcome,
        })
    }

    /// The same path as the way to a best score, which it then prints in place of its cost.
    pub(crate) fn scored(mut self, score: i64) -> Self {
        if let Outcome::Solved(path) = &mut self {
            path.score = Some(score);
        }
        self
    }

    /// The score, for an outcome that was made from a [`BestSequence`](super::BestSequence); for one of
    /// [`count_paths`](super::count_paths), the number of paths.
    pub fn score(&self) -> Option<i64> {
        self.path()?.score
    }

    /// The path, if there is one.
    pub fn path(&self) -> Option<&Path<S>> {
        match self {
            Outcome::Solved(path) => Some(path),
            Outcome::Impossible => None,
        }
    }

    /// The least cost of a path, if there is one.
    pub fn cost(&self) -> Option<u64> {
        self.path().map(|path| path.cost)
    }
}

/// The numbers by which [`Outcome::by_choices`] comes to these states.
#[cfg(not(export))]
pub(crate) fn choices_of<S: SearchState>(states: &[S], starts: &[S], cx: &S::Context) -> Option<Vec<u32>> {
    let mut choices = Vec::new();
    let mut options = starts.to_vec();
    for state in states {
        choices.push(options.iter().position(|option| option == state)? as u32);
        options.clear();
        state.successors(cx, |_, child, _| options.push(child));
    }
    Some(choices)
}

#[cfg(not(export))]
impl Stop {
    /// The path of the [best](Stop::best) answer so far. It needs the starts and the context of the search that was stopped.
    pub fn witness<S: SearchState>(&self, starts: impl IntoIterator<Item = S>, cx: &S::Context) -> Option<Outcome<S>> {
        let best = self.so_far().best.as_ref()?;
        let outcome = Outcome::by_choices(&best.choices, &Vec::from_iter(starts), cx).ok()?;
        Some(if self.so_far().is_score { outcome.scored(best.value as i64) } else { outcome })
    }
}

impl<S: SearchState> Path<S> {
    /// The total cost.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The states from the start to the goal; none if no witness was asked for.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The moves between those states.
    pub fn moves(&self) -> &[S::Move] {
        &self.moves
    }
}

impl<S: SearchState> fmt::Display for Outcome<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.score(), self.cost()) {
            (Some(score), _) => write!(f, "{score}"),
            (None, Some(cost)) => write!(f, "{cost}"),
            (None, None) => f.write_str("-1"),
        }
    }
}

impl<S: SearchState> fmt::Debug for Outcome<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome").field("cost", &self.cost()).finish_non_exhaustive()
    }
}
