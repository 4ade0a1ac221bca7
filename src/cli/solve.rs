//! `solve`: one input.

use std::io::Write;

use serde_json::json;

use super::Exit;
use super::options::{InputArgs, LimitArgs, Registry, find_engine, halted};
use super::output::{Out, amount, duration, warn};
use super::progress::watching;
use crate::base::files::Error;
use crate::base::{Budget, in_units};
use crate::plugin::Film;
use crate::plugin::cases::Input;
use crate::plugin::halt::Halt;
use crate::plugin::solver::Solver;
use crate::tools::judge::verdict::Verdict;

/// Solve one input, and print the answer in the judge's format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 8 6 7 2 5 4 3 0 1 | statewalk solve eight-puzzle --explain")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The engine; `list PROBLEM` names them
    #[arg(short, long, default_value = "auto")]
    engine: String,
    /// Also show how the answer comes about: the moves, the arrangement or the last state
    #[arg(long)]
    explain: bool,
    /// Print the engine, time, states and memory on standard error
    #[arg(long)]
    stats: bool,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

/// Each case's answer and its explanation.
fn explain(input: &Input, solver: &Solver, budget: &Budget) -> Result<Vec<(String, String)>, Halt> {
    let explained = (0..input.case_count()).map(|case| {
        let mut film = Film::new(None, budget);
        let answer = input.replay(case, &solver.alone(), budget, &mut film)?;
        if film.notes.is_empty() && film.last.is_none() && case == 0 {
            warn("there is nothing to explain: the plugin has no plan, and implements neither `replay` nor `model`");
        }
        let notes = film.notes.iter().map(|note| format!("{note}\n"));
        Ok((answer, notes.chain(film.last.iter().map(ToString::to_string)).collect()))
    });
    explained.collect()
}

pub(super) fn print_stats(budget: &Budget, solver: &Solver) {
    let tables = solver.table_cost();
    let seconds = budget.elapsed().saturating_sub(tables.time).as_secs_f64();
    budget.notes().iter().for_each(|(name, value)| say!("{name}: {value}"));
    if !tables.time.is_zero() {
        say!("tables: {}", duration(tables.time.as_secs_f64()));
    }
    say!("time: {}", duration(seconds));
    say!("states: {} ({} per second)", budget.states(), amount(budget.states() as f64 / seconds.max(1e-9)));
    say!("memory: {}", in_units(budget.peak_memory().max(tables.peak_memory)));
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugin = registry.find(&args.input.problem)?;
    let solver = Solver::single(find_engine(plugin, &args.engine)?);
    let limits = args.limits.limits();
    let mut out = Out::new();
    let input = match args.input.load(plugin) {
        Err(error) if args.json => {
            out.json(&json!({ "case": args.input.name(), "verdict": Verdict::Invalid, "seconds": 0.0, "message": error.to_string() }))?;
            return Err(error);
        }
        loaded => loaded?,
    };
    let budget = if args.stats || args.json { limits.budget().with_notes() } else { limits.budget() };
    let result = watching(&budget, || match args.explain {
        true => explain(&input, &solver, &budget),
        false => input.solve(&solver.alone(), &budget).map(|output| vec![(output, String::new())]),
    });

    if args.json {
        let parts = result.as_ref().ok();
        out.json(&json!({
            "case": args.input.name(),
            "verdict": result.as_ref().map_or_else(Verdict::of, |_| Verdict::Done),
            "seconds": budget.elapsed().as_secs_f64(),
            "answer": parts.map(|parts| String::from_iter(parts.iter().map(|part| part.0.as_str())).trim_end().to_string()),
            "explanations": parts.filter(|_| args.explain).map(|parts| Vec::from_iter(parts.iter().map(|part| &part.1))),
            "message": result.as_ref().err().map(Halt::to_string),
            "states": budget.states(),
            "memory_bytes": budget.peak_memory().max(solver.table_cost().peak_memory),
            "notes": Vec::from_iter(budget.notes().iter().map(|(name, value)| format!("{name}: {value}"))),
        }))?;
    } else {
        for (answer, explanation) in result.iter().flatten() {
            write!(out, "{answer}{explanation}")?;
        }
    }
    out.flush()?;
    if args.stats {
        print_stats(&budget, &solver);
    }
    Ok(result.map_or_else(|halt| halted(&halt, &args.input), |_| Exit::Done))
}
