//! The command line: arguments and printing. The work is done elsewhere.

#[macro_use]
mod output;

mod batch;
mod bench;
mod census;
mod check;
mod export;
mod generate;
mod list;
mod manual;
mod merge;
mod new;
mod options;
mod progress;
mod ranks;
mod solve;
mod stress;
mod tables;
mod trace;
mod validate;
mod verdicts;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::files::Error;
use crate::base::{Budget, MemoryPool};
use crate::plugin::Plugin;
use crate::tools::host::{machine, signals};
use options::Registry;

/// Shortest-path search, simulation, bitmask DP, recursion and games: solve, judge and benchmark.
#[derive(Parser)]
#[command(name = "statewalk", version, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use, those inside an engine too [default: every core]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Test the model's declarations in every state that is visited, and not only in a sample
    #[arg(long, global = true)]
    verify_all: bool,
}

#[derive(Subcommand)]
enum Command {
    List(list::Args),
    Solve(solve::Args),
    Batch(Box<batch::Args>),
    Merge(merge::Args),
    Bench(bench::Args),
    Census(census::Args),
    Tables(tables::Args),
    Trace(trace::Args),
    Validate(validate::Args),
    Gen(generate::Args),
    Stress(Box<stress::Args>),
    Check(check::Args),
    New(new::Args),
    Export(export::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    /// A judged case failed, engines disagree, or a check found a fault.
    Failed = 1,
    /// The call is wrong, or its one input is malformed.
    Refused = 2,
    Limit = 3,
    /// What a shell reports for Ctrl-C.
    Interrupted = 130,
    /// What a shell reports for a closed pipe.
    PipeClosed = 141,
}

impl Exit {
    fn passing(passed: bool) -> Exit {
        if passed { Exit::Done } else { Exit::Failed }
    }
}

/// Runs the command on the process's command line over these plugins.
///
/// A later plugin replaces an earlier one of the same name.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     statewalk::cli::main(statewalk::problems::all())
/// }
/// ```
pub fn main(plugins: impl IntoIterator<Item = Plugin>) -> ExitCode {
    let cli = Cli::parse();
    let registry = Registry::new(plugins);
    signals::survive_file_size_limit();
    let mut place = ranks::Place::default();
    if matches!(&cli.command, Command::Census(args) if args.is_on_mpi())
        && let Err(error) = place.join_mpi()
    {
        output::complain(error);
        return ExitCode::from(Exit::Refused as u8);
    }
    // How many states a search visits must not depend on the threads or the cache, if it decides which input is made.
    let is_repeatable = matches!(&cli.command, Command::Gen(args) if args.hardest);
    // Nor must the suite's times depend on the cache or, unless the user asks for threads, on a second core being free.
    let is_suite = matches!(&cli.command, Command::Bench(args) if args.is_suite());
    let jobs = if is_repeatable { Some(1) } else { cli.jobs.map(usize::from).or(is_suite.then_some(1)) };
    crate::base::choose_threads(jobs.or(place.threads));
    crate::plugin::guard::silence_guarded_panics();
    let cache = tables::open_cache(if let Command::Tables(args) = &cli.command { Some(args) } else { None });
    let pool = place.pool.take().unwrap_or_else(|| MemoryPool::measured_by(machine::memory_share));
    let services = Budget::unlimited().with_cancel(signals::INTERRUPTED.clone()).with_pool(pool);
    let services = if cli.verify_all { services.with_verify_all() } else { services };
    match cache {
        Ok(cache) if !is_repeatable && !is_suite => services.with_cache(cache).serve_by_default(),
        _ => services.serve_by_default(),
    }
    let judges = matches!(
        cli.command,
        Command::Batch(_) | Command::Merge(_) | Command::Validate(_) | Command::Stress(_) | Command::Check(_)
    );
    let result = match cli.command {
        Command::List(args) => list::run(&registry, args),
        Command::Solve(args) => solve::run(&registry, args),
        Command::Batch(args) => batch::run(&registry, *args),
        Command::Merge(args) => merge::run(args),
        Command::Census(args) => census::run(&registry, args, &place.cluster),
        Command::Tables(args) => tables::run(&registry, args),
        Command::Validate(args) => validate::run(&registry, args),
        Command::Gen(args) => generate::run(&registry, args),
        Command::Stress(args) => stress::run(&registry, *args),
        Command::Check(args) => check::run(&registry, args),
        Command::New(args) => new::run(&registry, args),
        Command::Export(args) => export::run(&registry, args),
        Command::Trace(args) => trace::run(&registry, args),
        Command::Completions(args) => manual::completions(Cli::command(), args),
        Command::Man(_) => manual::man(Cli::command()),
        Command::Bench(args) => bench::run(&registry, args),
    };
    if crate::base::THREADS_REFUSED.load(std::sync::atomic::Ordering::Relaxed) {
        output::warn("the system refused more threads, so all work was done on one");
    }
    if matches!(result, Ok(Exit::Limit)) {
        tables::advise_building();
    }
    let result = result.and_then(|exit| tables::report_loss().and(output::close()).map(|()| exit));
    let exit = match result {
        Ok(_) if signals::interrupted() => Exit::Interrupted,
        Ok(exit) => exit,
        // The reader has all that it wants. But a judgement that was cut short is no success.
        Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {
            if judges {
                Exit::PipeClosed
            } else {
                Exit::Done
            }
        }
        Err(error) => {
            output::complain(error);
            Exit::Refused
        }
    };
    ExitCode::from(exit as u8)
}
