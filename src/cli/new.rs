//! `new`: a plugin to start from.

use std::path::Path;

use super::Exit;
use super::options::Registry;
use crate::host::{Error, shown};
use crate::scaffold::{Kind, Scaffold};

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
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let (name, scaffold) = (&args.name, Scaffold::new(&args.name, args.kind)?);
    let (file, first_step) = match Scaffold::repository().filter(|_| args.source.is_none()) {
        Some(_) if registry.lookup(name).is_some() => {
            return Err(Error::Usage(format!("there is a problem named `{name}` already")));
        }
        Some(root) => (scaffold.add_to(&root)?, String::new()),
        None => (scaffold.create_crate(Path::new(name), args.source.as_deref())?, format!("  cd {name}\n")),
    };
    say!(
        "The rules go in {}. Next:\n{first_step}  cargo run -- check {name}\n  cargo run -- list {name}",
        shown(&file)
    );
    Ok(Exit::Done)
}
