//! `gen`: valid inputs.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Exit;
use super::options::{LimitArgs, ParamArgs, Registry, find_engine};
use super::output::{Out, plural, progress_bar, warn};
use crate::base::files::{Error, read_file, shown, write_case};
use crate::base::mix;
use crate::plugin::solver::Solver;
use crate::tools::generate::Generator;
use crate::tools::host::signals::{catch_interrupts, interrupted};
use crate::tools::judge::limits::{Limits, parse_time};

/// Generate valid inputs, the same for a seed on every platform
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk gen stacking-game --seed 7 --count 20 --out tests")]
pub(super) struct Args {
    /// The problem's name or alias
    problem: String,
    /// Chooses the inputs
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many inputs; of several, the first is the smallest and the last the largest
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// Mutate each input toward the most states visited
    #[arg(long)]
    pub(super) hardest: bool,
    /// The longest that --hardest searches for each input
    #[arg(long, value_name = "T", default_value = "20", value_parser = parse_time, requires = "hardest")]
    seconds: Duration,
    /// Write SEED-NUMBER.in and SEED-NUMBER.ans here, instead of printing one input
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The engine that writes the answers, and that --hardest makes work
    #[arg(short, long, default_value = "auto")]
    engine: String,
    #[command(flatten)]
    params: ParamArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugin = registry.find(&args.problem)?;
    let params = args.params.values(plugin)?;
    let engine = find_engine(plugin, &args.engine)?;
    let generator = Generator { plugin, params: &params };
    catch_interrupts();
    let input = |index: u64| {
        if !args.hardest {
            return generator.numbered(args.seed, index, args.count);
        }
        let hardest =
            generator.hardest(mix(args.seed, index), engine, args.limits.limits(), Instant::now() + args.seconds)?;
        if hardest.was_cut {
            warn("the search was cut short, so this is the hardest input so far, and the seed may not repeat it");
        }
        Ok(hardest.input)
    };
    let Some(folder) = &args.out else {
        if args.count > 1 {
            return Err(Error::Usage("several inputs need a folder: pass --out DIR".to_string()));
        }
        let mut out = Out::new();
        out.write_all(input(0)?.text.as_bytes()).and_then(|()| out.flush())?;
        return Ok(Exit::Done);
    };

    let solver = Solver::for_batch(engine, args.count as usize);
    let solver = if args.limits.limits() == Limits::default() { solver } else { solver.limiting_tables() };
    let limits = args.limits.limits_or(10);
    let mut inputs = 0;
    let mut answers = 0;
    let bar = progress_bar(args.count, "[{bar:30}] {pos}/{len} inputs, {elapsed}");
    for index in bar.wrap_iter(0..args.count).take_while(|_| !interrupted()) {
        let text = input(index)?.text;
        let path = folder.join(format!("{}{}-{}.in", if args.hardest { "hard-" } else { "" }, args.seed, index + 1));
        if path.exists() && read_file(&path).ok().as_deref() != Some(text.as_bytes()) {
            return Err(Error::Usage(format!("{} holds another input; choose another folder or seed", shown(&path))));
        }
        write_case(&path, text.as_bytes())?;
        inputs += 1;
        let cases = super::options::parse(plugin, text.as_bytes(), &params, &shown(&path))?;
        match cases.solve(&solver.alone(), &limits.budget()) {
            Ok(answer) => {
                write_case(&path.with_extension("ans"), answer.as_bytes())?;
                answers += 1;
            }
            Err(halt) => bar.suspend(|| warn(format_args!("{} has no answer: {halt}", shown(&path)))),
        }
    }
    bar.finish_and_clear();
    say!("wrote {} and {} to {}", plural(inputs, "input"), plural(answers, "answer"), shown(folder));
    Ok(Exit::Done)
}
