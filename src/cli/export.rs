//! `export`: one file for an online judge.

use std::io::Write;
use std::path::PathBuf;

use super::Exit;
use super::options::{ParamArgs, Registry, find_engine};
use super::output::{Out, complain, warn};
use crate::base::files::Error;
use crate::base::in_units;
use crate::tools::export::{Export, File};
use crate::tools::generate::Generator;
use crate::tools::stress::check::first_mistake;

/// Print a plugin and one engine as a single Rust file that needs only std and Rust 1.70
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk export eight-puzzle > main.rs && rustc -O --edition 2021 main.rs")]
pub(super) struct Args {
    /// The problem's name or alias
    problem: String,
    /// The engine; `auto` takes the one for the judge's largest inputs
    #[arg(short, long, default_value = "auto")]
    engine: String,
    /// The root file of the plugin's crate, such as src/main.rs [default: found from the current folder]
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// Print the file even if the model fails `check`, or the file does not compile or fails its trial runs
    #[arg(long)]
    unchecked: bool,
    #[command(flatten)]
    params: ParamArgs,
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let plugin = registry.find(&args.problem)?;
    // An export tests no declaration as it runs. The bundled problems are checked by the project's own tests.
    if let Some(Err(mistake)) = plugin.blueprint.rules_version.is_none().then(|| first_mistake(plugin)) {
        let fault = format!("{} fails `check`: {mistake}", plugin.name());
        if !args.unchecked {
            complain(format_args!("{fault}\n--unchecked exports it all the same"));
            return Ok(Exit::Failed);
        }
        warn(fault);
    }
    let generator = Generator { plugin, params: &args.params.values(plugin)? };
    let export = Export { generator, plugins: &registry.0, root: args.source.as_deref() };
    let File { code: text, engine, trial } = export.file(find_engine(plugin, &args.engine)?)?;
    match trial.fault {
        Some(fault) if args.unchecked => warn(format_args!("the file {fault}")),
        Some(fault) => {
            return Err(Error::Usage(format!(
                "the export with `{engine}` {fault}\n--unchecked prints it all the same"
            )));
        }
        None => {}
    }
    let mut out = Out::new();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())?;
    say!("exported {} with {engine}: {}", plugin.name(), in_units(text.len() as u64));
    trial.warnings.iter().for_each(warn);
    Ok(Exit::Done)
}
