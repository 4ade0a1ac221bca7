//! `check`: modelling mistakes.

use std::io::Write;

use super::Exit;
use super::options::Registry;
use super::output::{BAD, GOOD, Out};
use crate::base::files::Error;
use crate::base::printable;
use crate::tools::stress::check::{Report, first_mistake};

/// Look for modelling mistakes on small inputs, and name the state that shows each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk check pancake")]
pub(super) struct Args {
    /// The problem's name or alias [default: every problem]
    problem: Option<String>,
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugins =
        args.problem.map_or(Ok(registry.0.iter().collect()), |name| registry.find(&name).map(|plugin| vec![plugin]))?;
    let mut out = Out::new();
    let mut passed = true;
    for plugin in plugins {
        match first_mistake(plugin) {
            Ok(Report { tested, warnings }) => {
                writeln!(out, "{} {}", out.styled(GOOD, "ok    "), plugin.name())?;
                tested.iter().try_for_each(|line| writeln!(out, "    tested {line}"))?;
                warnings.iter().try_for_each(|warning| writeln!(out, "    warning: {warning}"))?;
            }
            Err(mistake) => {
                passed = false;
                writeln!(out, "{} {}", out.styled(BAD, "FAILED"), plugin.name())?;
                mistake.lines().try_for_each(|line| writeln!(out, "    {}", printable(line)))?;
            }
        }
        out.flush()?;
    }
    Ok(Exit::passing(passed))
}
