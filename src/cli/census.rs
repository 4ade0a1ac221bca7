//! `census`: the number of states at each distance.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::Exit;
use super::options::{InputArgs, LimitArgs, Registry, halted, protect};
use super::output::Out;
use super::progress::{progress_line, watching_on};
use super::ranks::{halt_together, refusal, refuse_together, warn_of_copies};
use super::solve::print_stats;
use crate::base::files::{Error, hash_of_this_program, shown};
use crate::base::{Budget, in_units};
use crate::input::Params;
use crate::plugin::Plugin;
use crate::plugin::cases::Input;
use crate::plugin::halt::Halt;
use crate::plugin::model::Counted;
use crate::plugin::solver::{Selection, Solver};
use crate::store::WorkFolder;
use crate::store::cluster::Cluster;
use crate::tools::host::machine;
use crate::tools::host::signals::INTERRUPTED;
use crate::tools::judge::verdict::Verdict;
use crate::tools::report::pages::{self, Page};

/// Count the states at each number of moves from the given one, or a game's won, drawn and lost positions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  echo 1 2 3 4 5 6 7 8 0 | statewalk census eight-puzzle --stats\n  \
                        statewalk census sliding-puzzle goal.in --depth 28 --work fifteen --memory-limit 256M\n  \
                        mpirun -n 8 statewalk census sliding-puzzle goal.in --depth 32 --work fifteen --on mpi")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Which case of a file that holds several, from 1
    #[arg(long, value_name = "N")]
    case: Option<usize>,
    /// Count states up to those symmetries of the model that keep the start
    #[arg(long)]
    classes: bool,
    /// Stop after this distance
    #[arg(long, value_name = "N")]
    depth: Option<u64>,
    /// Keep the layers in this folder, and go on from those that it holds
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Go on in a folder that another build has begun: you vouch that the rules have not changed
    #[arg(long, requires = "work")]
    same_rules: bool,
    /// Share the census among the ranks that `mpirun` or `srun` has started; all of them must see the work folder
    #[arg(long, value_name = "CLUSTER", value_parser = ["mpi"], requires = "work")]
    on: Option<String>,
    /// Where children wait that do not fit in memory, such as a node's own disk [default: the work folder]
    #[arg(long, value_name = "DIR", requires = "work")]
    scratch: Option<PathBuf>,
    /// Also write a page with a chart and a table
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a bar chart, a farthest state, the engine, time and memory on standard error
    #[arg(long)]
    stats: bool,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

/// The layers that are finished, which are printed as they come.
struct Layers {
    counts: Vec<u64>,
    /// `None` if they are to be printed at the end.
    out: Option<Out>,
    failure: Option<io::Error>,
}

impl Layers {
    fn add(&mut self, distance: u64, count: u64, progress: &ProgressBar) {
        // An engine that takes over from another begins again.
        if distance != self.counts.len() as u64 {
            return;
        }
        self.counts.push(count);
        let Some(out) = &mut self.out else { return };
        // A simulation may have millions of layers, which are not worth a write each.
        let is_urgent = distance < 1000 || count >= 100;
        let printed = writeln!(out, "{distance} {count}")
            .and_then(|()| if is_urgent { progress.suspend(|| out.flush()) } else { Ok(()) });
        if let Err(error) = printed {
            self.failure = Some(error);
            INTERRUPTED.store(true, Relaxed);
        }
    }
}

type Ending = Result<Counted, Halt>;

const RESULTS: [&str; 3] = ["won", "drawn", "lost"];

/// What one rank has done in this run.
#[derive(Serialize, Deserialize)]
struct Share {
    sent_bytes: u64,
    stored_keys: u64,
    memory_bytes: u64,
}

/// A census that is ready to begin.
struct Prepared<'a> {
    plugin: &'a Plugin,
    input: Input<'a>,
    /// Counted from 0.
    case: usize,
    budget: Budget,
    /// Where it keeps files.
    folders: Vec<PathBuf>,
}

impl Args {
    pub(super) fn is_on_mpi(&self) -> bool {
        self.on.is_some()
    }

    fn unit(&self) -> &'static str {
        if self.classes { "classes" } else { "states" }
    }

    /// What tells this census from every other, in words.
    fn identity(&self, plugin: &Plugin, input: &[u8], params: &Params, case: usize) -> String {
        let params = String::from_iter(params.iter().map(|(name, value)| format!(", {name}={value}")));
        let hash = xxh3_64(input.trim_ascii_end());
        format!("the {} of {} (input {hash:016x}, case {case}{params})", self.unit(), plugin.name())
    }

    /// A launcher gives standard input to the first rank alone, or a copy to each.
    fn read(&self, cluster: &Cluster) -> Result<Vec<u8>, Error> {
        if self.input.path().is_some() {
            return self.input.read();
        }
        cluster.follow_first(if cluster.is_first() { self.input.read()? } else { Vec::new() }).map_err(refusal)
    }

    /// Fails unless all ranks are about to do the same.
    fn compare_with_first(&self, identity: &str, cluster: &Cluster) -> Result<(), Error> {
        let depth = self.depth.map_or(String::new(), |depth| format!(" to distance {depth}"));
        let task = format!("{identity}{depth}");
        let (build, first_task) = cluster.follow_first((hash_of_this_program(), task.clone())).map_err(refusal)?;
        if build != hash_of_this_program() {
            Err(Error::Usage("the ranks do not run the same build of the program".to_string()))
        } else if first_task != task {
            Err(Error::Usage(format!("the ranks differ: the first is to count {first_task}, and another {task}")))
        } else {
            Ok(())
        }
    }

    fn open_folder(&self, path: &Path, identity: &str, cluster: &Arc<Cluster>) -> Result<WorkFolder, Error> {
        machine::return_freed_memory();
        let folder = WorkFolder::open_together(path.into(), identity, self.scratch.as_deref(), cluster.clone());
        let folder = folder.map_err(refusal)?;
        if let Some(distance) = folder.finished_layers().checked_sub(1) {
            say!("resuming: {} holds the census up to distance {distance}", shown(path));
        }
        Ok(if self.same_rules { folder.with_same_rules() } else { folder })
    }

    fn prepare<'a>(&self, registry: &'a Registry, cluster: &Arc<Cluster>) -> Result<Prepared<'a>, Error> {
        let plugin = registry.find(&self.input.problem)?;
        protect(self.input.path(), &self.html)?;
        let params = self.input.params.values(plugin)?;
        let bytes = self.read(cluster)?;
        let input = self.input.parse(plugin, &bytes, &params)?;
        let case =
            self.case.or((input.case_count() == 1).then_some(1)).filter(|case| (1..=input.case_count()).contains(case));
        let case = case.ok_or_else(|| {
            Error::Usage(format!("a census is of one case: expected --case from 1 to {}", input.case_count()))
        })?;
        if input.is_game(case - 1) && (self.depth.is_some() || self.work.is_some() || self.html.is_some()) {
            return Err(Error::Usage("a game's census has no layers, and so no --depth, --work or --html".to_string()));
        }
        let identity = self.identity(plugin, &bytes, &params, case);
        if cluster.ranks() > 1 {
            self.compare_with_first(&identity, cluster)?;
            cluster.wait_for_all().map_err(refusal)?;
        }
        let budget = self.limits.limits().budget().with_notes().with_census_depth(self.depth.unwrap_or(u64::MAX));
        let folder = self.work.as_ref().map(|path| self.open_folder(path, &identity, cluster)).transpose()?;
        let folders = folder.as_ref().map_or(Vec::new(), WorkFolder::paths);
        Ok(Prepared {
            plugin,
            input,
            case: case - 1,
            budget: folder.into_iter().fold(budget, Budget::with_work_folder),
            folders,
        })
    }

    /// Whether the census has come to the end of its space, rather than to a depth or a limit.
    fn is_whole(&self, counts: &[u64], ending: &Ending) -> bool {
        ending.is_ok() && self.depth.is_none_or(|depth| counts.len() as u64 <= depth)
    }

    fn json(&self, counts: &[u64], ending: &Ending, budget: &Budget) -> Value {
        let mut report = json!({
            "case": self.input.name(),
            "verdict": ending.as_ref().map_or_else(Verdict::of, |_| Verdict::Done),
            "seconds": budget.elapsed().as_secs_f64(),
            "counts": counts,
            "states": counts.iter().sum::<u64>(),
            "whole": self.is_whole(counts, ending),
        });
        match ending {
            Ok(Counted::Layers(farthest)) => report["farthest"] = farthest.to_string().into(),
            Ok(Counted::Game(counts)) => {
                RESULTS.iter().zip(counts).for_each(|(&result, &count)| report[result] = count.into());
                report["states"] = counts.iter().sum::<u64>().into();
            }
            Err(halt) => report["message"] = halt.to_string().into(),
        }
        report
    }

    fn page(&self, plugin: &Plugin, counts: &[u64], ending: &Ending) -> Value {
        let words = match ending {
            Ok(_) if self.is_whole(counts, ending) => "That is all that can be reached.".to_string(),
            Ok(_) => "The census was asked to go no farther.".to_string(),
            Err(halt) => format!("The census is not finished: {halt}."),
        };
        json!({
            "problem": plugin.name(),
            "case": self.input.name(),
            "unit": self.unit(),
            "counts": Vec::from_iter(counts.iter().map(u64::to_string)),
            "ending": words,
            "farthest": if let Ok(Counted::Layers(farthest)) = ending { Some(farthest.to_string()) } else { None },
        })
    }
}

fn print_chart(counts: &[u64]) {
    let most = counts.iter().copied().max().unwrap_or(1);
    let digits = most.to_string().len();
    for (distance, count) in counts.iter().enumerate() {
        say!("{distance:4} {count:digits$} {}", "#".repeat((count * 50).div_ceil(most) as usize));
    }
}

fn print_shares(shares: &[Share]) {
    for (rank, Share { sent_bytes, stored_keys, memory_bytes }) in shares.iter().enumerate() {
        say!(
            "rank {rank}: {} sent, {stored_keys} keys stored, {} of memory",
            in_units(*sent_bytes),
            in_units(*memory_bytes)
        );
    }
}

pub(super) fn run(registry: &Registry, args: Args, cluster: &Arc<Cluster>) -> Result<Exit, Error> {
    if !args.is_on_mpi() {
        warn_of_copies();
    }
    let Prepared { plugin, input, case, budget, folders } = refuse_together(cluster, args.prepare(registry, cluster))?;
    let progress = progress_line();
    let out = (!args.json && cluster.is_first()).then(Out::new);
    let layers = Arc::new(Mutex::new(Layers { counts: Vec::new(), out, failure: None }));
    let budget = budget.with_layer_listener({
        let layers = layers.clone();
        let progress = progress.clone();
        move |distance, count| layers.lock().unwrap_or_else(PoisonError::into_inner).add(distance, count, &progress)
    });
    let ending = watching_on(&progress, &budget, &folders, || input.census(case, args.classes, &budget))
        .ok_or_else(|| Error::Usage(format!("a census needs a model; {} has none for this input", plugin.name())))?;
    let ending = halt_together(cluster, ending);
    let share = Share {
        sent_bytes: cluster.sent_bytes.load(Relaxed),
        stored_keys: cluster.stored_keys.load(Relaxed),
        memory_bytes: budget.peak_memory(),
    };
    let shares = cluster.gather(share).ok().filter(|_| args.is_on_mpi()).unwrap_or_default();
    if !cluster.is_first() {
        return Ok(ending.map_or_else(|halt| halted(&halt, &args.input), |_| Exit::Done));
    }

    let Layers { counts, out, failure } = &mut *layers.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(error) = failure.take() {
        return Err(error.into());
    }
    let out = out.get_or_insert_with(Out::new);
    if args.json {
        let mut report = args.json(counts, &ending, &budget);
        if !shares.is_empty() {
            report["ranks"] = json!(shares);
        }
        out.json(&report)?;
    } else if let Ok(Counted::Game(counts)) = &ending {
        RESULTS.iter().zip(counts).try_for_each(|(result, count)| writeln!(out, "{result} {count}"))?;
    }
    out.flush()?;
    if let Some(path) = args.html.as_ref().filter(|_| !counts.is_empty()) {
        pages::write(path, Page::Census, &args.page(plugin, counts, &ending))?;
    }
    match ending {
        Ok(Counted::Layers(farthest)) if args.stats => {
            print_chart(counts);
            say!("a farthest state:\n{}", farthest.to_string().trim_end());
        }
        Ok(_) => {}
        Err(halt) => return Ok(halted(&halt, &args.input)),
    }
    if args.stats {
        print_stats(&budget, &Solver::single(Selection::Auto));
        print_shares(&shares);
    }
    Ok(Exit::Done)
}
