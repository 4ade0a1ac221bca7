//! `new`: a plugin to start from.

use std::path::Path;

use super::Exit;
use super::options::Registry;
use crate::base::files::{Error, shown};
use crate::tools::scaffold::{Kind, Scaffold};

/// Write a small plugin that already runs: a crate of its own, or in statewalk's repository a bundled problem
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk new knight-moves --kind search")]
pub(super) struct Args {
    /// The problem's name: lower-case words and dashes
    name: String,
    /// The trait that the model implements
    #[arg(long, value_enum)]
    kind: Kind,
    /// Where the crate finds statewalk [default: the source that this program was built from]
    #[arg(long, value_name = "FOLDER|GIT_URL")]
    source: Option<String>,
    /// Add it to the crate of plugins that the current folder lies in, which is built already
    #[arg(long, conflicts_with = "source")]
    here: bool,
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let name = &args.name;
    let scaffold = Scaffold::new(name, args.kind)?;
    let plugin_crate = Scaffold::plugin_crate();
    let (file, first_step) = match Scaffold::repository().filter(|_| args.source.is_none()) {
        Some(_) if registry.lookup(name).is_some() => {
            return Err(Error::Usage(format!("there is a problem named `{name}` already")));
        }
        Some(root) => (scaffold.add_to(&root)?, String::new()),
        None if args.here => {
            let main = plugin_crate.as_ref().ok_or_else(|| {
                Error::Usage(
                    "--here needs a crate that depends on statewalk and has a src/main.rs; without it, `new` makes one"
                        .into(),
                )
            })?;
            (scaffold.add_beside(main)?, String::new())
        }
        None => (scaffold.create_crate(Path::new(name), args.source.as_deref())?, format!("  cd {name}\n")),
    };
    say!(
        "The rules go in {}. Next:\n{first_step}  cargo run -- check {name}\n  cargo run -- list {name}",
        shown(&file)
    );
    if plugin_crate.is_some() && !args.here {
        say!("This is a second crate, with a first build of its own. With --here, `new` adds to the crate around it.");
    }
    Ok(Exit::Done)
}
