//! `tables`: the cache of pattern databases and game tables.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Duration;

use super::Exit;
use super::options::{InputArgs, LimitArgs, Registry, halted};
use super::output::{Out, plural, warn};
use super::progress::watching;
use crate::base::files::{Error, shown};
use crate::base::{in_units, printable};
use crate::plugin::solver::{Selection, Solver};
use crate::store::cache::{self, DiskCache, Notice};

/// List, clear or build the cached tables
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0 | statewalk tables build sliding-puzzle"
)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show each table, and check it
    List,
    /// Delete every table
    Clear,
    /// Build the large tables for inputs shaped like FILE; `auto` then uses them
    Build {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        limits: LimitArgs,
    },
}

/// The cache in `STATEWALK_CACHE`, or else in `statewalk` in the user's cache folder.
pub(super) fn open_cache(args: Option<&Args>) -> Result<DiskCache, Error> {
    let chosen = std::env::var_os("STATEWALK_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("statewalk")));
    let mut cache = DiskCache::new(folder.ok_or(Error::Usage("there is no cache folder; set STATEWALK_CACHE".into()))?);
    cache.notify = notify;
    let builds = matches!(args, Some(Args { action: Action::Build { .. } }));
    Ok(if builds { cache.building_large_tables() } else { cache })
}

/// Whether this process has loaded or saved a table.
static KEPT: AtomicBool = AtomicBool::new(false);

/// The first write of a table that failed.
static LOSS: Mutex<Option<Error>> = Mutex::new(None);

/// Fails if the write of a table did. The answers that the table gave are right, so this waits for the command's end.
pub(super) fn report_loss() -> Result<(), Error> {
    LOSS.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
}

fn notify(notice: Notice) {
    match notice {
        Notice::Kept => KEPT.store(true, Relaxed),
        Notice::Ignored(why) => warn(format_args!("not using {why}")),
        Notice::Unwritable(why) => warn(format_args!("the table will be built again next time: {why}")),
        Notice::Lost(error) => _ = LOSS.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error),
        Notice::LargeTablesMissing => on_missing_large_tables(),
    }
}

/// Whether a search has gone without its large tables.
static LARGE_TABLES_MISSED: AtomicBool = AtomicBool::new(false);

/// The search may be over in a moment, so the advice waits until it has proved long.
fn on_missing_large_tables() {
    if !LARGE_TABLES_MISSED.swap(true, Relaxed) {
        // Without a thread, only the advice is lost.
        let _ = std::thread::Builder::new().spawn(|| {
            std::thread::sleep(Duration::from_secs(5));
            advise_building();
        });
    }
}

/// Says once that there are larger tables, if a search has gone without them.
pub(super) fn advise_building() {
    static SAID: Once = Once::new();
    if LARGE_TABLES_MISSED.load(Relaxed) {
        SAID.call_once(|| {
            say!("note: `tables build PROBLEM FILE` builds larger tables once, for a much faster search")
        });
    }
}

fn list(cache: &DiskCache, out: &mut Out) -> Result<(), Error> {
    let mut rows = vec![["table", "holds", "size"].map(String::from).to_vec()];
    for path in cache.files(false)? {
        let holds =
            cache::inspect(&path).map_or_else(|why| format!("nothing: {why}"), |header| printable(&header.identity));
        rows.push(vec![
            shown(path.file_name().unwrap_or_default().as_ref()),
            holds,
            in_units(path.metadata().map_or(0, |found| found.len())),
        ]);
    }
    if rows.len() > 1 {
        out.table(&rows, 2)?;
    }
    Ok(writeln!(out, "{} in {}", plural(rows.len() - 1, "table"), shown(&cache.folder))?)
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let cache = open_cache(Some(&args))?;
    let mut out = Out::new();
    match args.action {
        Action::List => list(&cache, &mut out)?,
        Action::Clear => {
            let files = cache.files(true)?;
            files.iter().try_for_each(|path| std::fs::remove_file(path).map_err(Error::on("delete", path)))?;
            writeln!(out, "deleted {}", plural(files.len(), "table"))?;
        }
        Action::Build { input, limits } => {
            let plugin = registry.find(&input.problem)?;
            let cases = input.load(plugin)?;
            let folder = &cache.folder;
            // Find out now, and not after minutes of work, whether the result can be kept.
            std::fs::create_dir_all(folder)
                .and_then(|()| tempfile::tempfile_in(folder))
                .map_err(Error::on("write to", folder))?;
            let budget = limits.limits().budget();
            let solver = Solver::single(Selection::Auto);
            if let Err(halt) = watching(&budget, || cases.prepare(&solver.alone(), &budget)) {
                return Ok(halted(&halt, &input));
            }
            report_loss()?;
            if !KEPT.load(Relaxed) {
                say!("{} keeps no tables for this input", plugin.name());
            }
            list(&cache, &mut out)?;
        }
    }
    out.flush()?;
    Ok(Exit::Done)
}
