//! `census`: the number of states at each distance.

use std::io::Write;

use serde_json::json;

use super::Exit;
use super::options::{InputArgs, LimitArgs, Registry, halted};
use super::output::Out;
use super::progress::watching;
use super::solve::print_stats;
use crate::host::Error;
use crate::judge::verdict::Verdict;
use crate::problem::solver::{Selection, Solver};

/// Count the states at each number of moves from the given one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 1 2 3 4 5 6 7 8 0 | statewalk census eight-puzzle --stats")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Which case of a file that holds several, from 1
    #[arg(long, value_name = "N")]
    case: Option<usize>,
    /// Count states up to those symmetries of the model that keep the start
    #[arg(long)]
    classes: bool,
    /// Print a bar chart, a farthest state, the engine, time and memory on standard error
    #[arg(long)]
    stats: bool,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugin = registry.find(&args.input.problem)?;
    let input = args.input.load(plugin)?;
    let budget = args.limits.limits().budget().with_notes();
    let case =
        args.case.or((input.case_count() == 1).then_some(1)).filter(|case| (1..=input.case_count()).contains(case));
    let case = case.ok_or_else(|| {
        Error::Usage(format!("a census is of one case: expected --case from 1 to {}", input.case_count()))
    })?;
    let counted = watching(&budget, || input.census(case - 1, args.classes, &budget))
        .ok_or_else(|| Error::Usage(format!("a census needs a model; {} has none for this input", plugin.name())))?;
    let counts = counted.as_ref().map_or_else(|_| budget.finished_layers(), |(counts, _)| counts.clone());
    let mut out = Out::new();
    if args.json {
        let mut report = json!({
            "case": args.input.name(),
            "verdict": counted.as_ref().map_or_else(Verdict::of, |_| Verdict::Done),
            "seconds": budget.elapsed().as_secs_f64(),
            "counts": counts,
            "states": counts.iter().sum::<u64>(),
        });
        match &counted {
            Ok((_, farthest)) => report["farthest"] = farthest.to_string().into(),
            Err(halt) => report["message"] = halt.to_string().into(),
        }
        out.json(&report)?;
    } else {
        counts.iter().enumerate().try_for_each(|(distance, count)| writeln!(out, "{distance} {count}"))?;
    }
    out.flush()?;
    let farthest = match counted {
        Ok((_, farthest)) => farthest,
        Err(halt) => return Ok(halted(&halt)),
    };
    if args.stats {
        let most = counts.iter().copied().max().unwrap_or(1);
        let digits = most.to_string().len();
        for (distance, count) in counts.iter().enumerate() {
            say!("{distance:4} {count:digits$} {}", "#".repeat((count * 50).div_ceil(most) as usize));
        }
        say!("a farthest state:\n{}", farthest.to_string().trim_end());
        print_stats(&budget, &Solver::single(Selection::Auto));
    }
    Ok(Exit::Done)
}
