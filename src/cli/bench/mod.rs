//! `bench`: every engine of a problem on the same inputs.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::Exit;
use super::options::{LimitArgs, ParamArgs, Registry, find_cases, find_engine, parse, protect};
use super::output::{BOLD, Out, amount, duration};
use crate::Plugin;
use crate::bench::results;
use crate::bench::{Measurement, Trial};
use crate::budget::in_units;
use crate::host::files::{read_file, write_file};
use crate::host::signals::{catch_interrupts, interrupted};
use crate::host::{Error, machine};
use crate::input::{Params, printable};
use crate::judge::process::Program;
use crate::judge::verdict::Verdict;
use crate::platform::{threads, with_threads};
use crate::report::pages::{self, Page};

const METHOD: &str = "A time is the median of at least five runs, or of fewer once they take seconds. The spread, and the whisker, \
    is half the interquartile range. An engine's time leaves out reading the input and building shared tables; a program's is its \
    whole wall time. Every answer is checked against the answer file, or else against the first engine's.";

/// Time every engine of a problem on the same inputs, and check that they agree
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk bench eight-puzzle --engine bitset-bfs --engine hash-bfs")]
pub(super) struct Args {
    /// The problem's name or alias
    problem: String,
    /// Files or folders of inputs [default: the problem's samples]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// An engine to run; repeat it for several [default: all]
    #[arg(short, long)]
    engine: Vec<String>,
    /// A program to run beside the engines; repeat it for several
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    exec: Vec<Program>,
    /// Print one JSON object per case and engine
    #[arg(long)]
    json: bool,
    /// Print the same as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write a page of charts; this also times the engines on fewer threads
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

fn print_table(out: &mut Out, measurements: &[Measurement], baseline: Option<&[Measurement]>) -> std::io::Result<()> {
    let mut rows = vec![
        ["engine", "verdict", "time", "spread", "tables", "states", "states/s", "memory"].map(String::from).to_vec(),
    ];
    let or_dash = |known: bool, text: String| if known { text } else { "-".to_string() };
    rows.extend(measurements.iter().map(|row| {
        vec![
            printable(&row.engine),
            row.verdict.to_string(),
            duration(row.seconds),
            or_dash(row.runs > 1, format!("±{:.1}%", 100.0 * row.spread_seconds / row.seconds)),
            or_dash(row.table_seconds > 0.0, duration(row.table_seconds)),
            or_dash(row.states > 0, row.states.to_string()),
            or_dash(row.states > 0, amount(row.states_per_second)),
            or_dash(row.memory_bytes > 0, in_units(row.memory_bytes)),
        ]
    }));
    if let Some(baseline) = baseline {
        let changes = ["against the baseline".to_string()]
            .into_iter()
            .chain(measurements.iter().map(|row| results::change(row, baseline)));
        rows.iter_mut().zip(changes).for_each(|(row, change)| row.push(change));
    }
    out.table(&rows, 2)?;
    for row in measurements {
        row.message
            .iter()
            .try_for_each(|message| writeln!(out, "  {}: {}", printable(&row.engine), printable(message)))?;
    }
    writeln!(out)
}

/// A case's name, its input and its answer.
type Loaded = (String, Vec<u8>, Option<Vec<u8>>);

fn load_inputs(plugin: &Plugin, params: &Params, args: &Args) -> Result<Vec<Loaded>, Error> {
    if args.paths.is_empty() && plugin.about.samples.is_empty() {
        return Err(Error::Usage(format!("{} has no samples: name a file or a folder of inputs", plugin.name())));
    } else if args.paths.is_empty() {
        let has_answers = params == plugin.about.default_params();
        let samples = plugin.about.samples.iter();
        return Ok(samples
            .map(|sample| {
                (format!("samples/{}.in", sample.name), sample.input.into(), has_answers.then(|| sample.answer.into()))
            })
            .collect());
    }
    let found = find_cases(&args.paths, &|_| Some(plugin))?;
    let read = |path: &PathBuf| {
        protect(Some(path), args.html.iter().chain(&args.save))
            .and_then(|()| read_file(path).map_err(Error::on("read", path)))
    };
    found
        .cases
        .iter()
        .map(|case| Ok((case.name(), read(&case.input)?, case.answer.as_ref().map(read).transpose()?)))
        .collect()
}

fn write_page(
    path: &std::path::Path,
    rows: &[Measurement],
    scaling: &[Measurement],
    baseline: Option<&[Measurement]>,
) -> Result<(), Error> {
    let for_page = |row: &Measurement| {
        let mut value = json!(Measurement {
            case: printable(&row.case),
            engine: printable(&row.engine),
            message: row.message.as_deref().map(printable),
            ..row.clone()
        });
        value["change"] = json!(baseline.map(|baseline| results::change(row, baseline)));
        value
    };
    let [rows, scaling] = [rows, scaling].map(|rows| Vec::from_iter(rows.iter().map(for_page)));
    pages::write(
        path,
        Page::Bench,
        &json!({ "problem": rows[0]["problem"], "rows": rows, "scaling": scaling, "machine": machine::description(), "method": METHOD }),
    )
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugin = registry.find(&args.problem)?;
    let params = args.params.values(plugin)?;
    let names: Vec<&str> = if args.engine.is_empty() {
        plugin.engines().chain(["auto"]).collect()
    } else {
        args.engine.iter().map(String::as_str).collect()
    };
    let engines =
        names.iter().map(|&name| Ok((find_engine(plugin, name)?, name))).collect::<Result<Vec<_>, Error>>()?;
    let loaded = load_inputs(plugin, &params, &args)?;
    let baseline = args.baseline.as_deref().map(results::load).transpose()?;
    protect(args.baseline.as_deref(), &args.html)?;
    let inputs = loaded
        .iter()
        .map(|(case, bytes, _)| parse(plugin, bytes, &params, &printable(case)))
        .collect::<Result<Vec<_>, _>>()?;
    let trial = |number: usize| {
        let (case, bytes, answer) = &loaded[number];
        let expected = answer.clone().map(|answer| (answer, "the expected answer".to_string()));
        Trial {
            problem: plugin.name(),
            case,
            bytes,
            input: &*inputs[number],
            expected,
            limits: args.limits.limits_or(10),
        }
    };

    catch_interrupts();
    machine::settle_allocator();
    let mut out = Out::new();
    let mut rows = Vec::new();
    for mut trial in (0..inputs.len()).map(trial) {
        // Ctrl-C costs only the row that it cuts short.
        let mut own = Vec::new();
        for &(engine, name) in engines.iter().take_while(|_| !interrupted()) {
            own.extend(Some(trial.measure(engine, name)).filter(|_| !interrupted()));
        }
        for program in args.exec.iter().take_while(|_| !interrupted()) {
            own.extend(Some(trial.measure_program(program)?).filter(|_| !interrupted()));
        }
        if own.is_empty() {
            break;
        } else if args.json {
            own.iter().try_for_each(|row| out.json(row))?;
        } else if !args.csv {
            writeln!(out, "{}", out.styled(BOLD, printable(trial.case)))?;
            print_table(&mut out, &own, baseline.as_deref())?;
        }
        out.flush()?;
        rows.extend(own);
    }
    if rows.is_empty() {
        return Ok(Exit::Interrupted);
    } else if args.csv {
        results::write_csv(&mut out, &rows).and_then(|()| out.flush())?;
    }
    args.save.iter().try_for_each(|path| write_file(path, results::as_json_lines(&rows).as_bytes()))?;
    if let Some(path) = &args.html {
        let mut scaling = Vec::new();
        let most = threads();
        for (place, &(engine, name)) in engines.iter().enumerate() {
            let solved = rows
                .iter()
                .skip(place)
                .step_by(engines.len() + args.exec.len())
                .enumerate()
                .filter(|row| row.1.verdict.passes());
            let Some((number, _)) = solved.max_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds)) else { continue };
            let counts = (0..).map(|power| 1 << power).take_while(|&count| count < most).chain([most]);
            scaling.extend(counts.map_while(|count| {
                with_threads(count, || trial(number).measure(engine, name))
                    .filter(|row| row.verdict.passes() && !interrupted())
            }));
        }
        write_page(path, &rows, &scaling, baseline.as_deref())?;
    }
    Ok(Exit::passing(!rows.iter().any(|row| matches!(row.verdict, Verdict::WrongAnswer | Verdict::RuntimeError))))
}
