//! `trace`: a replay, frame by frame.

use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::{Ansi256Color, AnsiColor, Style};

use super::Exit;
use super::options::{InputArgs, LimitArgs, Registry, find_engine, halted, protect};
use super::output::{BOLD, Out};
use super::progress::watching;
use crate::base::files::{Error, shown};
use crate::base::printable;
use crate::kit::{Paint, Point};
use crate::plugin::Film;
use crate::plugin::film::Window;
use crate::plugin::solver::Solver;
use crate::tools::report::pages::{self, Page};
use crate::tools::report::trace::Trace;

/// Replay a solution or a simulation, frame by frame
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk gen stacking-game | statewalk trace stacking-game --html replay.html")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The engine; `list PROBLEM` names them
    #[arg(short, long, default_value = "auto")]
    engine: String,
    /// Which case of a file that holds several, from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    case: usize,
    /// The first step to show; 0 is the start
    #[arg(long, value_name = "STEP", default_value_t = 0)]
    from: u64,
    /// The last step to show [default: as many as make a small page, and then the end]
    #[arg(long, value_name = "STEP")]
    to: Option<u64>,
    /// The cell around which a picture is shown that is too large to show whole, counted from 1
    #[arg(long, value_name = "ROW,COL", default_value = "1,1", value_parser = parse_cell)]
    centre: Point,
    /// Print a header and then one JSON object per frame
    #[arg(long)]
    json: bool,
    /// Write one self-contained page instead
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

fn parse_cell(text: &str) -> Result<Point, String> {
    let index = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
    let cell = text.split_once(',').and_then(|(row, col)| Some(Point::new(index(row)?, index(col)?)));
    cell.ok_or("expected a row and a column from 1, such as 1000,250".to_string())
}

fn style_of(paint: Paint) -> Style {
    let background = match paint {
        Paint::Plain => return Style::new(),
        Paint::Wall => 245,
        Paint::Red => 210,
        Paint::Orange => 215,
        Paint::Yellow => 228,
        Paint::Green => 114,
        Paint::Teal => 80,
        Paint::Blue => 111,
        Paint::Purple => 183,
        Paint::White => 231,
    };
    AnsiColor::Black.on(Ansi256Color(background))
}

/// Prints each frame. On a terminal, what changed is underlined.
fn print_frames(out: &mut Out, trace: &Trace) -> io::Result<()> {
    let deltas = &trace.film.deltas;
    let texts: Vec<String> = deltas.palette.iter().map(|cell| printable(&cell.to_string())).collect();
    deltas.play(|frame, cells| {
        let title =
            format!("step {}{}{}", frame.step, if frame.event.is_empty() { "" } else { ": " }, printable(&frame.event));
        writeln!(out, "{}", out.styled(BOLD, title))?;
        let cols = frame.shape.1.max(1);
        let width = |col: usize| {
            cells.iter().skip(col).step_by(cols).map(|&cell| texts[cell as usize].chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..cols).map(width).collect();
        for (row, line) in cells.chunks(cols).enumerate() {
            let drawn = line.iter().zip(&widths).enumerate().map(|(col, (&cell, width))| {
                let is_changed = frame.changes.len() < cells.len()
                    && frame.changes.binary_search_by_key(&(row * cols + col), |change| change.0 as usize).is_ok();
                let style = style_of(deltas.palette[cell as usize].paint);
                out.styled(
                    if is_changed { style.bold().underline() } else { style },
                    format_args!("{:>width$}", texts[cell as usize]),
                )
            });
            let line = Vec::from_iter(drawn).join(" ");
            writeln!(out, "{line}")?;
        }
        frame.caption.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        if let Some(step) = frame.repeats {
            writeln!(out, "the cycle closes: this is the state after step {step}")?;
        }
        writeln!(out)
    })?;
    trace.notes().iter().try_for_each(|note| writeln!(out, "{note}"))?;
    writeln!(out, "{} {}", out.styled(BOLD, "answer:"), trace.answer)
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugin = registry.find(&args.input.problem)?;
    let solver = Solver::single(find_engine(plugin, &args.engine)?);
    let input = args.input.load(plugin)?;
    protect(args.input.path(), &args.html)?;
    if !(1..=input.case_count()).contains(&args.case) {
        return Err(Error::Usage(format!("expected --case from 1 to {}, found {}", input.case_count(), args.case)));
    } else if args.to.is_some_and(|to| to < args.from) {
        return Err(Error::Usage("--to lies before --from".to_string()));
    }
    let budget = args.limits.limits().budget();
    let mut film = Film::new(Some(Window { from: args.from, to: args.to, centre: args.centre }), &budget);
    let answer = match watching(&budget, || input.answer(args.case - 1, &solver.alone(), &budget, Some(&mut film))) {
        Ok(answer) => answer.trim_end().to_string(),
        Err(halt) => return Ok(halted(&halt, &args.input)),
    };
    if args.from > film.length {
        return Err(Error::Usage(format!("--from {} lies past the last step, {}", args.from, film.length)));
    } else if input.case_count() > 1 {
        film.note(format_args!("this is case {} of {}; --case chooses another", args.case, input.case_count()));
    }
    let trace = Trace { problem: plugin.name(), case: args.input.name(), answer, film };
    let mut out = Out::new();
    if let Some(path) = &args.html {
        pages::write(path, Page::Replay, &trace.page_data())?;
        say!("wrote {}", shown(path));
    }
    match (args.json, &args.html) {
        (true, _) => trace.write_json(&mut out)?,
        (false, None) => print_frames(&mut out, &trace)?,
        (false, Some(_)) => {}
    }
    out.flush()?;
    Ok(Exit::Done)
}
