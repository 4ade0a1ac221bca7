//! `solve`: one input.

use std::io::Write;

use serde_json::{Value, json};

use super::Exit;
use super::options::{InputArgs, LimitArgs, Registry, find_engine, halted};
use super::output::{Out, amount, duration, warn};
use super::progress::watching;
use crate::base::files::Error;
use crate::base::{Budget, in_units, printable};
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
    /// If a limit stops the search, print its best answer so far. The exit code is still 3
    #[arg(long)]
    best_so_far: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

/// A case's answer, and how it comes about.
struct Explained {
    answer: String,
    explanation: String,
}

impl Explained {
    fn new(answer: String, film: &Film) -> Self {
        let notes = film.notes.iter().map(|note| format!("{note}\n"));
        Explained { answer, explanation: notes.chain(film.last.iter().map(ToString::to_string)).collect() }
    }
}

/// What has become of an input.
#[derive(Default)]
struct Results {
    solved: Vec<Explained>,
    halt: Option<Halt>,
    /// The best answer so far to the case that was stopped.
    unproven: Option<Explained>,
    /// Its notes, which name its moves.
    witness: Vec<String>,
}

impl Results {
    fn halted(&mut self, halt: Halt, input: &Input) {
        let mut film = Film::new(None, &Budget::unlimited());
        let best = halt.stop().and_then(|stop| input.best_so_far(self.solved.len(), stop, &mut film));
        self.unproven = best.map(|answer| Explained::new(answer, &film));
        self.witness = film.notes;
        self.halt = Some(halt);
    }
}

fn solve_together(input: &Input, solver: &Solver, budget: &Budget) -> Results {
    let mut results = Results::default();
    match input.solve(&solver.alone(), budget) {
        Ok(answer) => results.solved.push(Explained { answer, explanation: String::new() }),
        Err(halt) => results.halted(halt, input),
    }
    results
}

/// Solves the cases one after another, up to the first that is stopped.
fn solve_in_turn(input: &Input, explains: bool, solver: &Solver, budget: &Budget) -> Results {
    let mut results = Results::default();
    for case in 0..input.case_count() {
        let mut film = Film::new(None, budget);
        match input.answer(case, &solver.alone(), budget, explains.then_some(&mut film)) {
            Ok(answer) => results.solved.push(Explained::new(answer, &film)),
            Err(halt) => {
                results.halted(halt, input);
                break;
            }
        }
        if explains && film.notes.is_empty() && film.last.is_none() && case == 0 {
            warn("there is nothing to explain: the plugin has no plan, and implements neither `replay` nor `model`");
        }
    }
    results
}

fn as_json(results: &Results, args: &Args, solver: &Solver, budget: &Budget) -> Value {
    let solved = results.halt.is_none().then_some(&results.solved);
    let joined = |parts: &mut dyn Iterator<Item = &Explained>| {
        String::from_iter(parts.map(|part| part.answer.as_str())).trim_end().to_string()
    };
    let mut object = json!({
        "case": args.input.name(),
        "verdict": results.halt.as_ref().map_or(Verdict::Done, Verdict::of),
        "seconds": budget.elapsed().as_secs_f64(),
        "answer": solved.map(|parts| joined(&mut parts.iter())),
        "explanations": solved.filter(|_| args.explain).map(|parts| Vec::from_iter(parts.iter().map(|part| &part.explanation))),
        "message": results.halt.as_ref().map(Halt::to_string),
        "states": budget.states(),
        "memory_bytes": budget.peak_memory().max(solver.table_cost().peak_memory),
        "notes": Vec::from_iter(budget.notes().iter().map(|(name, value)| format!("{name}: {value}"))),
    });
    if let Some(stop) = results.halt.as_ref().and_then(Halt::stop) {
        let unproven = results.unproven.as_ref();
        object["best"] = json!(stop.best());
        object["bound"] = json!(stop.bound());
        object["best_answer"] = json!(unproven.map(|last| joined(&mut results.solved.iter().chain([last]))));
        object["witness"] = json!(unproven.map(|_| &results.witness));
    }
    object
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
    let budget = if args.best_so_far { budget.with_best_so_far() } else { budget };
    let results = watching(&budget, || match args.explain || args.best_so_far {
        true => solve_in_turn(&input, args.explain, &solver, &budget),
        false => solve_together(&input, &solver, &budget),
    });

    if args.json {
        out.json(&as_json(&results, &args, &solver, &budget))?;
    } else if results.halt.is_none() || args.best_so_far {
        for Explained { answer, explanation } in results.solved.iter().chain(&results.unproven) {
            write!(out, "{answer}{}", if args.explain { explanation } else { "" })?;
        }
    }
    out.flush()?;
    if args.stats {
        print_stats(&budget, &solver);
    }
    let exit = results.halt.as_ref().map_or(Exit::Done, |halt| halted(halt, &args.input));
    let is_witness_shown = args.json || args.explain && args.best_so_far;
    results.witness.iter().filter(|_| !is_witness_shown).for_each(|note| say!("{}", printable(note)));
    Ok(exit)
}
