//! An engine of your own, raced on every bundled problem that suits it:
//! `cargo run --release --example outside_engine -- bench`.
//!
//! It is a breadth-first search that needs no hashing: it sorts each new layer by rank, and merges it with the sorted
//! ranks that it has seen.

use statewalk::plan::Search;
use statewalk::{Budget, Engine, EngineFor, Outcome, Rank, SearchProblem, Stop, Unit, bundled_with};

fn sorting_bfs<S: Rank<Cost = Unit>>(mut layer: Vec<S>, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop> {
    let mut seen: Vec<u64> = Vec::new();
    let mut distance = 0;
    while !layer.is_empty() && distance <= S::cost_cap(cx) {
        if layer.iter().any(|state| state.is_goal(cx)) {
            return Ok(Outcome::costing(distance));
        }
        let _lease = budget.reserve((8 * seen.len() + size_of::<(u64, S)>() * layer.len()) as u64)?;
        let mut ranked = Vec::from_iter(layer.drain(..).map(|state| (state.rank(cx), state)));
        ranked.sort_unstable_by_key(|&(rank, _)| rank);
        ranked.dedup_by_key(|&mut (rank, _)| rank);
        ranked.retain(|(rank, _)| seen.binary_search(rank).is_err());
        budget.spend(ranked.len() as u64)?;
        for (rank, state) in ranked {
            seen.push(rank);
            state.successors(cx, |_, next, _| layer.push(next));
        }
        // The stable sort finds the two sorted runs, and only merges them.
        seen.sort();
        distance += 1;
    }
    Ok(Outcome::Impossible)
}

struct SortingBfs;

// These bounds choose the problems: those whose states have a rank, and whose moves all cost one.
impl<P: SearchProblem<State: Rank<Cost = Unit>>> EngineFor<Search<P>> for SortingBfs {
    fn engine() -> Engine<Search<P>> {
        Engine::searching("sorting-bfs", sorting_bfs)
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main(bundled_with!(SortingBfs))
}
