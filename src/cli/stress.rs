//! `stress`: generated inputs until one shows a fault.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::Exit;
use super::options::{CompareArgs, LimitArgs, ParamArgs, Registry};
use super::output::{BAD, BOLD, Out, plural, progress_bar};
use crate::base::files::{Error, read_file, spelled, write_file};
use crate::base::printable;
use crate::tools::generate::Generator;
use crate::tools::host::signals::{catch_interrupts, interrupted};
use crate::tools::judge::limits::parse_time;
use crate::tools::judge::process::Program;
use crate::tools::stress::oracle::{Failure, Oracle};
use crate::tools::stress::{Stress, Tally};

/// Test a program against the plugin, or the plugin's engines against each other, and shrink the first failure
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  statewalk stress exam-seating --exec 'python3 mine.py'\n  statewalk stress --exec ./fast --reference ./slow --gen 'python3 gen.py'"
)]
pub(super) struct Args {
    /// The problem's name or alias [default: every problem in turn]
    problem: Option<String>,
    /// The program to test
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    exec: Option<Program>,
    /// A program that prints an input, given a seed as its last argument
    #[arg(long = "gen", value_name = "CMD", value_parser = Program::parse)]
    generator: Option<Program>,
    /// A program to trust instead of the plugin
    #[arg(long, value_name = "CMD", value_parser = Program::parse, requires = "exec")]
    reference: Option<Program>,
    /// Chooses the inputs
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How long to look for a failure; shrinking it takes up to 20 seconds more
    #[arg(long, value_name = "T", default_value = "10", value_parser = parse_time)]
    seconds: Duration,
    /// Where the smallest failing input goes, with its expected answer
    #[arg(long, value_name = "DIR", default_value = "stress-failures")]
    out: PathBuf,
    #[command(flatten)]
    params: ParamArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    compare: CompareArgs,
}

/// Saves the failure under a name that no other input has, and prints it.
fn report(out: &mut Out, failure: &Failure, problem: Option<&str>, args: &Args) -> Result<(), Error> {
    let path = |copy: usize| args.out.join(format!("{}-{copy}.in", problem.unwrap_or("failure")));
    let path = (1..)
        .map(path)
        .find(|path| !path.exists() || read_file(path).is_ok_and(|text| text == failure.input))
        .unwrap_or_default();
    write_file(&path, &failure.input)?;
    if !failure.reference.is_empty() {
        write_file(&path.with_extension("ans"), &failure.expected)?;
    }
    writeln!(out, "{} from {}", out.styled(BAD, failure.verdict), printable(&failure.culprit))?;
    let expected = format!("expected, from {}", printable(&failure.reference));
    for (heading, text) in [
        ("input", &failure.input[..]),
        (&expected, &failure.expected),
        ("found", &failure.found),
        ("details", failure.details.as_bytes()),
    ] {
        // The first engine to run has failed, so there is nothing to compare.
        if failure.reference.is_empty() && [&expected[..], "found"].contains(&heading) {
            continue;
        }
        let text = String::from_utf8_lossy(text);
        writeln!(out, "{}:", out.styled(BOLD, heading))?;
        text.lines().take(60).try_for_each(|line| writeln!(out, "  {:.300}", printable(line)))?;
        if text.lines().count() > 60 {
            writeln!(out, "  ...")?;
        }
    }
    let program = std::env::args_os().next().map_or("statewalk".to_string(), |name| spelled(name.as_ref()));
    let mut words: Vec<String> = [program, "batch".into()].into_iter().chain(problem.map(String::from)).collect();
    words.extend([
        spelled(&path),
        if args.exec.is_some() { "--exec" } else { "--engine" }.into(),
        failure.culprit.clone(),
    ]);
    words.extend(
        args.params
            .param
            .iter()
            .map(|param| format!("--param={param}"))
            .chain(args.limits.words())
            .chain(args.compare.words()),
    );
    Ok(writeln!(out, "{}\n  {}", out.styled(BOLD, "to repeat it:"), printable(&shell_words::join(words)))?)
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugins = match (&args.problem, args.generator.is_some() && args.reference.is_some()) {
        (Some(name), _) => vec![Some(registry.find(name)?)],
        (None, true) => vec![None],
        (None, _) if registry.0.len() == 1 || (args.exec.is_none() && args.generator.is_none()) => {
            registry.0.iter().map(Some).collect()
        }
        (None, _) => {
            return Err(Error::Usage("name a problem, or pass --exec, --gen and --reference together".to_string()));
        }
    };
    catch_interrupts();
    let comparison = args.compare.flags()?.over(None);
    let mut out = Out::new();
    let mut passed = true;
    for &plugin in &plugins {
        let params = plugin.map(|plugin| args.params.values(plugin)).transpose()?.unwrap_or_default();
        let own = plugin.map(|plugin| Generator { plugin, params: &params });
        let name = plugin.map(|plugin| plugin.name());
        let mut oracle = Oracle::new(own, args.limits.limits());
        oracle.suspect = args.exec.as_ref();
        oracle.reference = args.reference.as_ref();
        oracle.comparison = comparison;
        let bar = progress_bar(0, "{elapsed:>4} {pos} inputs compared");
        let progress = |tally: &Tally| bar.set_position(tally.compared);
        let stress = Stress { oracle, seed: args.seed, time: args.seconds / plugins.len() as u32, progress: &progress };
        let tally = match (&args.generator, own) {
            (Some(program), _) => stress.with_program(program),
            (None, Some(generator)) => stress.with_plugin(generator),
            (None, None) => continue,
        };
        bar.finish_and_clear();
        let tally = tally?;
        let extras = [
            (tally.unchecked, "more skipped, as too few engines could solve them"),
            (tally.explored, "explored for rare answers"),
            (tally.shrink_runs as u64, "tried in shrinking"),
        ];
        let extras: String =
            extras.iter().filter(|extra| extra.0 > 0).map(|(count, what)| format!(", {count} {what}")).collect();
        if tally.compared == 0 && plugins.len() == 1 && !interrupted() {
            return Err(Error::Usage(format!(
                "nothing was compared: that takes two engines that can solve the same input, or --exec{extras}"
            )));
        }
        let result = if tally.failure.is_some() { "a failure" } else { "no failure" };
        let inputs = plural(tally.compared as usize, "input");
        writeln!(out, "{}: {result} in {inputs}{extras} (seed {})", name.unwrap_or("stress"), args.seed)?;
        if let Some(failure) = &tally.failure {
            passed = false;
            if tally.shrink_was_cut {
                writeln!(out, "the time for shrinking ran out, so a smaller input may fail too")?;
            }
            report(&mut out, failure, name, &args)?;
        }
        out.flush()?;
    }
    Ok(Exit::passing(passed))
}
