//! `bench`: engines on the same inputs, for one problem or for all.

mod page;
mod tables;

use std::io::Write;
use std::path::PathBuf;

use super::Exit;
use super::options::{LimitArgs, ParamArgs, Registry, find_cases, find_engine, parse, protect, unknown};
use super::output::{Out, progress_bar, warn};
use crate::base::files::{Error, read_file, write_file};
use crate::base::printable;
use crate::input::Params;
use crate::plugin::Plugin;
use crate::plugin::cases::Input;
use crate::plugin::solver::Selection;
use crate::tools::bench::race::{Course, Entrant, ROUNDS, Race};
use crate::tools::bench::{Measurement, baseline, results, suite};
use crate::tools::host::machine;
use crate::tools::host::signals::{catch_interrupts, interrupted};
use crate::tools::judge::process::Program;
use crate::tools::judge::verdict::Verdict;

/// Time engines on the same inputs, and check that they agree
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk bench eight-puzzle --engine bitset-bfs --engine hash-bfs\n  \
    statewalk bench --save before.jsonl")]
pub(super) struct Args {
    /// The problem's name or alias [default: the suite, which is every problem]
    problem: Option<String>,
    /// Files or folders of inputs [default: the problem's samples]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take the suite's inputs for the problem, on the suite's terms: one thread by default, and no table cache
    #[arg(long, conflicts_with_all = ["paths", "param"])]
    suite: bool,
    /// An engine to run; repeat it for several [default: all]
    #[arg(short, long)]
    engine: Vec<String>,
    /// A program to run beside the engines; repeat it for several
    #[arg(long, value_name = "CMD", value_parser = Program::parse, requires = "problem")]
    exec: Vec<Program>,
    /// Print one JSON object per case and engine
    #[arg(long)]
    json: bool,
    /// Print the same as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write a page of charts; for one problem, this also times the engines on fewer threads
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Keep the results, for a later --baseline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare with saved results
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    params: ParamArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub(super) fn is_suite(&self) -> bool {
        self.suite || self.problem.is_none()
    }

    fn prints_tables(&self) -> bool {
        !self.json && !self.csv
    }
}

/// An input as it was read or made.
struct Text {
    name: String,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

/// An input as it was parsed, with who is to race on it.
struct Heat<'a> {
    plugin: &'a Plugin,
    text: Text,
    input: Input<'a>,
    entrants: Vec<Entrant<'a>>,
}

impl Heat<'_> {
    fn course(&self, args: &Args) -> Course<'_> {
        Course {
            problem: self.plugin.name(),
            case: &self.text.name,
            bytes: &self.text.input,
            input: &self.input,
            answer: self.text.answer.as_deref(),
            limits: args.limits.limits_or(if args.is_suite() { suite::SECONDS_FOR_A_RUN } else { 10 }),
        }
    }
}

fn load_texts(plugin: &Plugin, params: &Params, args: &Args) -> Result<Vec<Text>, Error> {
    if args.is_suite() {
        let text = |(name, input): (String, String)| Text { name, input: input.into_bytes(), answer: None };
        return Ok(suite::inputs(plugin, params)?.into_iter().map(text).collect());
    } else if args.paths.is_empty() && plugin.about.samples.is_empty() {
        let name = plugin.name();
        return Err(Error::Usage(format!("{name} has no samples: name a file or a folder of inputs, or pass --suite")));
    } else if args.paths.is_empty() {
        let has_answers = params == plugin.about.default_params();
        let texts = plugin.about.samples.iter().map(|sample| Text {
            name: format!("samples/{}.in", sample.name),
            input: sample.input.into(),
            answer: has_answers.then(|| sample.answer.into()),
        });
        return Ok(texts.collect());
    }
    let read = |path: &PathBuf| {
        protect(Some(path), args.html.iter().chain(&args.save))?;
        read_file(path).map_err(Error::on("read", path))
    };
    let mut texts = Vec::new();
    for case in find_cases(&args.paths, &|_| Some(plugin))?.cases {
        let answer = case.answer.as_ref().map(read).transpose()?;
        texts.push(Text { name: case.name(), input: read(&case.input)?, answer });
    }
    Ok(texts)
}

/// The problem's inputs, each with the engines of these names and the programs. The suite leaves an engine out where
/// the input is past its stated capacity.
fn heats_of<'a>(plugin: &'a Plugin, names: &[&'a str], args: &'a Args) -> Result<Vec<Heat<'a>>, Error> {
    let params = args.params.values(plugin)?;
    let mut entrants = Vec::new();
    for &name in names {
        entrants.push(Entrant::Engine { name, selection: find_engine(plugin, name)? });
    }
    entrants.extend(args.exec.iter().map(Entrant::Program));
    let mut heats = Vec::new();
    for text in load_texts(plugin, &params, args)? {
        let input = parse(plugin, &text.input, &params, &printable(&text.name))?;
        let mut entrants = entrants.clone();
        if args.is_suite() {
            entrants.retain(|entrant| match entrant {
                Entrant::Engine { selection: Selection::Engine(engine), .. } => input.fits(*engine),
                _ => true,
            });
        }
        heats.push(Heat { plugin, text, input, entrants });
    }
    Ok(heats)
}

fn all_engines(plugin: &Plugin) -> impl Iterator<Item = &'static str> {
    plugin.engines().chain(["auto"])
}

fn plan_heats<'a>(registry: &'a Registry, args: &'a Args) -> Result<Vec<Heat<'a>>, Error> {
    let chosen = Vec::from_iter(args.engine.iter().map(String::as_str));
    if let Some(problem) = &args.problem {
        let plugin = registry.find(problem)?;
        return heats_of(plugin, &if chosen.is_empty() { all_engines(plugin).collect() } else { chosen }, args);
    } else if !args.params.param.is_empty() {
        return Err(Error::Usage("--param needs a problem: the suite runs each with its defaults".to_string()));
    }
    let mut known = Vec::from_iter(registry.0.iter().flat_map(all_engines));
    known.sort_unstable();
    known.dedup();
    if let Some(name) = chosen.iter().find(|name| !known.contains(name)) {
        return Err(unknown("engine", name, known.into_iter()));
    }
    let mut heats = Vec::new();
    for plugin in &registry.0 {
        let names = Vec::from_iter(all_engines(plugin).filter(|name| chosen.is_empty() || chosen.contains(name)));
        match heats_of(plugin, &names, args) {
            Ok(own) => heats.extend(own.into_iter().filter(|heat| !heat.entrants.is_empty())),
            Err(error) => warn(format_args!("{} is left out: {error}", plugin.name())),
        }
    }
    if heats.is_empty() {
        return Err(Error::Usage("no problem has an input to race on".to_string()));
    }
    Ok(heats)
}

/// Runs each round on all of these inputs before the next, so that a slow spell of the machine spoils only one turn of
/// each row. It gives the rows of each input.
fn race(heats: &[Heat], args: &Args) -> Result<Vec<Vec<Measurement>>, Error> {
    let bar = progress_bar((ROUNDS * heats.len()) as u64, "[{bar:30}] {percent}%, {elapsed}");
    let mut races = Vec::new();
    for heat in bar.wrap_iter(heats.iter()) {
        races.push(Race::start(heat.course(args), &heat.entrants)?);
    }
    for round in 1..ROUNDS {
        for race in bar.wrap_iter(races.iter_mut()) {
            race.run_round(round)?;
        }
    }
    bar.finish_and_clear();
    Ok(races.into_iter().map(Race::finish).filter(|rows| !rows.is_empty()).collect())
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let heats = plan_heats(registry, &args)?;
    let baseline = args.baseline.as_deref().map(results::load).transpose()?;
    protect(args.baseline.as_deref(), &args.html)?;

    catch_interrupts();
    machine::settle_allocator();
    let mut out = Out::new();
    let mut rows = Vec::new();
    // A user's own inputs may be many and slow, so each is shown as soon as it is done.
    for together in heats.chunks(if args.is_suite() { heats.len() } else { 1 }).take_while(|_| !interrupted()) {
        for mut own in race(together, &args)? {
            if let Some(baseline) = &baseline {
                own.iter_mut().for_each(|row| baseline::compare(row, baseline));
            }
            if args.json {
                own.iter().try_for_each(|row| out.json(row))?;
            } else if args.prints_tables() && args.problem.is_some() {
                tables::print_case(&mut out, &own, baseline.is_some())?;
            }
            rows.extend(own);
        }
        out.flush()?;
    }
    if rows.is_empty() {
        return Ok(Exit::Interrupted);
    }
    if let Some(path) = &args.save {
        write_file(path, results::as_json_lines(&rows).as_bytes())?;
    }
    if args.csv {
        results::write_csv(&mut out, &rows)?;
    } else if args.prints_tables() && heats.len() > 1 {
        if args.problem.is_none() {
            tables::print_findings(&mut out, &rows, baseline.is_some())?;
        }
        tables::print_summary(&mut out, &rows)?;
    }
    out.flush()?;
    if let Some(path) = &args.html {
        page::write(path, &rows, &heats, &args)?;
    }
    Ok(Exit::passing(!rows.iter().any(|row| matches!(row.verdict, Verdict::WrongAnswer | Verdict::RuntimeError))))
}
