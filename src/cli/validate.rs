//! `validate`: the strict reader over files and folders.

use std::io::Write;
use std::path::PathBuf;

use super::Exit;
use super::options::{ParamArgs, Registry, find_cases};
use super::output::{Out, plural};
use crate::base::files::{Error, read_file, shown};

/// Check that inputs are in the exact format and within the judge's limits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk validate exam-seating tests")]
pub(super) struct Args {
    /// The problem's name or alias
    problem: String,
    /// Files or folders of inputs; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    params: ParamArgs,
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugin = registry.find(&args.problem)?;
    let params = args.params.values(plugin)?;
    let paths: Vec<PathBuf> =
        args.paths.into_iter().map(|path| if path.as_os_str() == "-" { "/dev/stdin".into() } else { path }).collect();
    let found = find_cases(&paths, &|_| Some(plugin))?;
    let mut out = Out::new();
    let mut invalid = 0;
    for case in &found.cases {
        let bytes = read_file(&case.input).map_err(|error| format!(" cannot be read: {error}"));
        if let Err(fault) =
            bytes.and_then(|bytes| plugin.parse(&bytes, true, &params).map(drop).map_err(|failure| failure.to_string()))
        {
            invalid += 1;
            writeln!(out, "{}:{fault}", shown(case.place()))?;
        }
    }
    writeln!(out, "{}: {} valid, {invalid} invalid", plural(found.cases.len(), "input"), found.cases.len() - invalid)?;
    out.flush()?;
    Ok(Exit::passing(invalid == 0))
}
