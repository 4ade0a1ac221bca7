//! `batch`: every input below some paths.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::options::{CompareArgs, LimitArgs, ParamArgs, Registry, find_cases, find_engine};
use super::output::{duration, plural};
use super::verdicts::{Listing, ReportArgs};
use super::{Exit, merge};
use crate::base::files::{Error, shown};
use crate::base::in_units;
use crate::plugin::Plugin;
use crate::plugin::solver::Solver;
use crate::tools::host::signals::catch_interrupts;
use crate::tools::judge::cases::{Case, Found};
use crate::tools::judge::checker::{Checker, Convention};
use crate::tools::judge::job::{Batch, Setup};
use crate::tools::judge::journal::{Header, Journal, Reuse, Shard};
use crate::tools::judge::limits::{Limits, parse_size};
use crate::tools::judge::process::Program;
use crate::tools::judge::{fingerprint, slurm};

/// Solve every input below some paths, and judge those that have an expected answer
#[derive(clap::Args)]
#[command(override_usage = "statewalk batch [OPTIONS] [PROBLEM] <PATH>...")]
#[command(
    after_help = "Example:\n  statewalk batch eight-puzzle tests --out results\n  statewalk batch tests.zip --exec 'python3 solution.py' --time-limit 2s"
)]
#[command(group = clap::ArgGroup::new("recorded").multiple(true))]
pub(super) struct Args {
    /// The problem, then files or folders. Without a problem, folder names choose it
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The engine; `list PROBLEM` names them
    #[arg(short, long, default_value = "auto")]
    engine: String,
    /// Judge this program instead; it reads standard input. Its default limits are 10s and 64M of output
    #[arg(long, value_name = "CMD", value_parser = Program::parse, conflicts_with = "engine")]
    exec: Option<Program>,
    /// Write each output to DIR/<relative path>/NAME.out
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop at the first case that fails
    #[arg(long, conflicts_with = "on")]
    fail_fast: bool,
    /// Fail the cases that have no expected answer
    #[arg(long)]
    require_answers: bool,
    #[command(flatten)]
    reports: ReportArgs,
    #[command(flatten)]
    params: ParamArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// Output for each case, such as 8M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
    #[command(flatten)]
    compare: CompareArgs,
    /// Let this program decide each output
    #[arg(long, value_name = "CMD", value_parser = Program::parse, conflicts_with_all = ["compare", "tolerance", "ignore_case"])]
    checker: Option<Program>,
    /// How the checker is called
    #[arg(long, value_name = "STYLE", value_enum, default_value_t, requires = "checker")]
    checker_style: Convention,
    /// A word for the checker after its three paths; repeat it for several
    #[arg(long, value_name = "WORD", requires = "checker", allow_hyphen_values = true)]
    checker_flag: Vec<String>,
    /// Record each finished case; run again, a plugin skips those that are unchanged
    #[arg(long, value_name = "FILE", group = "recorded")]
    journal: Option<PathBuf>,
    /// Take over the journal's verdicts of --exec and --checker too: no file that they read has changed
    #[arg(long, requires = "recorded")]
    resume: bool,
    /// Run only every Nth case, from the Kth; `merge` joins the shards' journals
    #[arg(long, value_name = "K/N", value_parser = Shard::parse, conflicts_with = "on")]
    shard: Option<Shard>,
    /// Run the shards on a cluster, and merge them
    #[arg(long, value_name = "CLUSTER", value_parser = ["slurm"], group = "recorded")]
    on: Option<String>,
    /// The number of shards on the cluster
    #[arg(long, value_name = "N", default_value_t = 4, requires = "on", value_parser = clap::value_parser!(u16).range(1..=1000))]
    shards: u16,
    /// An option for sbatch, such as --sbatch=--partition=short; repeat it for several
    #[arg(long, value_name = "OPTION", requires = "on", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

/// The plugin that the nearest folder above an input is named after.
fn plugin_for<'a>(registry: &'a Registry, input: &Path) -> Result<&'a Plugin, Error> {
    let by_folder =
        |path: &Path| path.ancestors().skip(1).find_map(|folder| registry.lookup(folder.file_name()?.to_str()?));
    let only = if let [only] = &registry.0[..] { Some(only) } else { None };
    only.or_else(|| by_folder(input)).or_else(|| by_folder(&std::path::absolute(input).ok()?)).ok_or_else(|| {
        Error::Usage(format!(
            "no folder above {} is named after a problem; name one (batch PROBLEM PATH), or pass --exec",
            shown(input)
        ))
    })
}

/// Fails if there are answer files and no case has one: the user then believes that cases are judged, and none is.
fn refuse_stray_answers(found: &Found, out: Option<&Path>) -> Result<(), Error> {
    let out = out.and_then(|out| out.canonicalize().ok());
    let is_own_output = |file: &Path| {
        file.extension().is_some_and(|end| end == "out")
            && out.as_ref().is_some_and(|out| file.canonicalize().is_ok_and(|file| file.starts_with(out)))
    };
    match found.stray_answers.iter().filter(|file| !is_own_output(file)).min() {
        Some(stray) if found.cases.iter().all(|case| case.answer.is_none()) => Err(Error::Usage(format!(
            "no case would be judged: answers such as {} pair with no input such as {}. Paths that pair differ only in \
             their words, as 1.in and 1.ans or in/1.txt and out/1.txt do; to go without answers, name the input files",
            shown(stray),
            shown(found.cases[0].place())
        ))),
        _ => Ok(()),
    }
}

fn plan<'a>(
    registry: &'a Registry,
    named: Option<&'a Plugin>,
    cases: Vec<Case>,
    args: &Args,
) -> Result<Batch<'a>, Error> {
    let mut setups: Vec<Setup> = Vec::new();
    let mut assign = |case: Case| {
        let plugin = match (named, &args.exec) {
            (Some(plugin), _) => plugin,
            (None, None) => plugin_for(registry, case.place())?,
            // A program needs a plugin only to stand in for a missing answer.
            (None, Some(_)) => match plugin_for(registry, case.place()) {
                Ok(plugin) if case.answer.is_none() => plugin,
                _ => return Ok((case, None)),
            },
        };
        let place = setups.iter().position(|setup| std::ptr::eq(setup.plugin, plugin)).unwrap_or(setups.len());
        if place == setups.len() {
            let solver = Solver::for_batch(find_engine(plugin, &args.engine)?, 0);
            setups.push(Setup { plugin, params: args.params.values(plugin)?, solver });
        }
        setups[place].solver.inputs += 1;
        Ok::<_, Error>((case, Some(place)))
    };
    let cases = cases.into_iter().map(&mut assign).collect::<Result<_, _>>()?;
    Ok(Batch {
        cases,
        setups,
        program: args.exec.clone(),
        comparison: args.compare.flags()?,
        checker: args.checker.clone().map(|program| Checker {
            program,
            convention: args.checker_style,
            flags: args.checker_flag.clone(),
        }),
        limits: Limits { output: args.output_limit, ..args.limits.limits() },
        out: args.out.clone(),
        fail_fast: args.fail_fast,
        requires_answers: args.require_answers,
    })
}

/// Says in one line for each package what is taken from it. What a flag overrides is not.
fn show_packages(batch: &Batch) {
    let mut lines: Vec<(&str, Vec<String>)> = Vec::new();
    let mut all_rules = Vec::from_iter(batch.cases.iter().filter_map(|(case, _)| case.rules.as_ref()));
    all_rules.dedup_by(|a, b| std::sync::Arc::ptr_eq(a, b));
    for rules in all_rules.into_iter().filter(|rules| rules.refusal.is_none()) {
        let Limits { time, memory, output, .. } = rules.limits;
        let comparison = batch.comparison.over(rules.comparison);
        let is_kattis_checker =
            |checker: &Checker| checker.convention == Convention::Kattis && checker.flags.is_empty();
        let taken = [
            time.filter(|_| batch.limits.time.is_none()).map(|time| format!("a time limit of {time:?}")),
            memory
                .filter(|_| batch.limits.memory.is_none())
                .map(|size| format!("a memory limit of {}", in_units(size))),
            output
                .filter(|_| batch.limits.output.is_none())
                .map(|size| format!("an output limit of {}", in_units(size))),
            (batch.checker.is_none()
                && rules.own_checker.is_none()
                && comparison.to_string() != batch.comparison.over(None).to_string())
            .then(|| comparison.to_string()),
            (batch.checker.as_ref().is_some_and(is_kattis_checker) && !rules.validator_flags.is_empty())
                .then(|| "the validator's flags".to_string()),
            (batch.program.is_some() && !rules.arguments.is_empty()).then(|| "the program's arguments".to_string()),
        ];
        if lines.last().is_none_or(|(source, _)| *source != rules.source) {
            lines.push((&rules.source, Vec::new()));
        }
        if let Some((_, phrases)) = lines.last_mut() {
            let new = Vec::from_iter(taken.into_iter().flatten().filter(|phrase| !phrases.contains(phrase)));
            phrases.extend(new);
        }
    }
    for (source, phrases) in lines.iter().filter(|(_, phrases)| !phrases.is_empty()) {
        say!("from {source}: {}", phrases.join("; "));
    }
}

impl Args {
    /// What the batch takes over from a journal, where another program's verdicts are otherwise held to `doubted`.
    fn reuse(&self, batch: &Batch, doubted: Reuse) -> Reuse {
        if self.resume || !batch.runs_programs() { Reuse::All } else { doubted }
    }
}

fn advise_resuming(work: String, journal: &Path) {
    say!(
        "note: running {work} again, as a file that the program reads may have changed; --resume would have saved \
         that work, and {} keeps each old verdict until a new one replaces it",
        shown(journal)
    );
}

fn open_journal(path: &Path, batch: &Batch, args: &Args, is_task: bool) -> Result<Journal, Error> {
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let (fingerprints, run) = fingerprint::of_batch(batch);
    let (job, doubted) = slurm::own_job(is_task);
    let header = Header::new(run, shard, batch.cases.len(), job);
    let journal = Journal::open(path, &header, fingerprints, args.reuse(batch, doubted))?;
    match journal.withheld(shard) {
        0 => {}
        cases => advise_resuming(plural(cases, "finished case"), path),
    }
    Ok(journal)
}

fn on_slurm(batch: &Batch, args: &Args) -> Result<Exit, Error> {
    let run = fingerprint::of_batch(batch).1;
    let mut folder = args.journal.clone().unwrap_or_else(|| format!(".statewalk-{run:016x}").into()).into_os_string();
    folder.push(".shards");
    let folder = std::path::absolute(&folder).map_err(Error::on("write", folder.as_ref()))?;
    let cases = batch.cases.len();
    let tell = |news: String| say!("{news}");
    let array = slurm::Array {
        folder,
        run,
        submission: slurm::new_submission(),
        reuse: args.reuse(batch, Reuse::OwnJob),
        cases,
        shards: cases.min(args.shards.into()),
        sbatch_options: &args.sbatch,
        tell,
    };
    if array.reuse != Reuse::All && array.folder.exists() {
        advise_resuming("every shard".to_string(), &array.folder);
    }
    let exit = merge::show(&array.complete()?, subject(batch, args), &args.reports)?;
    if args.journal.is_none() {
        std::fs::remove_dir_all(&array.folder).map_err(Error::on("delete", &array.folder))?;
    }
    Ok(exit)
}

/// The problems of a batch, and what solves them.
fn subject(batch: &Batch, args: &Args) -> String {
    let problems = Vec::from_iter(batch.setups.iter().map(|setup| setup.plugin.name()));
    let solver = match &args.exec {
        Some(program) => format!("the program `{}`", program.text),
        None => format!("the engine `{}`", args.engine),
    };
    match problems.len() {
        0 => format!("{}, solved by {solver}", Vec::from_iter(args.paths.iter().map(|path| shown(path))).join(", ")),
        1..=4 => format!("{}, solved by {solver}", problems.join(", ")),
        many => format!("{many} problems, solved by {solver}"),
    }
}

pub(super) fn run(registry: &Registry, mut args: Args) -> Result<Exit, Error> {
    let started = Instant::now();
    let task = std::env::var(slurm::SHARD_VARIABLE).ok().filter(|_| args.on.is_some());
    if let Some(shard) = &task {
        // This is a task of the job array: the submitter merges and reports.
        args.on = None;
        args.reports = ReportArgs::default();
        args.shard = Some(Shard::parse(shard).map_err(Error::Usage)?);
        args.journal = std::env::var_os(slurm::JOURNAL_VARIABLE).map(PathBuf::from);
    }
    let (named, paths) = registry.split(&args.paths)?;
    let found = find_cases(paths, &|path| named.or_else(|| plugin_for(registry, path).ok()))?;
    refuse_stray_answers(&found, args.out.as_deref())?;
    let batch = plan(registry, named, found.cases, &args)?;
    batch.checker.iter().try_for_each(Checker::check_flags)?;
    show_packages(&batch);
    batch.check_outputs(&Vec::from_iter(args.reports.files().chain(&args.journal)))?;
    catch_interrupts();
    if args.on.is_some() {
        return on_slurm(&batch, &args);
    }
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let journal = args.journal.as_deref().map(|path| open_journal(path, &batch, &args, task.is_some())).transpose()?;
    let mut listing = Listing::new(&args.reports, subject(&batch, &args), shard.cases(batch.cases.len()).count());
    let mut is_judged = vec![false; batch.cases.len()];
    let resumed = batch.run(shard, journal, &mut |number, report| {
        is_judged[number] = true;
        listing.add(&batch.cases[number].0.input, report)
    })?;
    let not_run = shard.cases(batch.cases.len()).filter(|&number| !is_judged[number]);
    let not_run = Vec::from_iter(not_run.map(|number| batch.cases[number].0.name()));
    // The process is about to end, and freeing every path would take as long as judging hundreds of small cases.
    std::mem::forget(batch.cases);
    let resumed = if resumed > 0 { format!(" ({resumed} from the journal)") } else { String::new() };
    listing.finish(&not_run, &format!(" in {}{resumed}", duration(started.elapsed().as_secs_f64())))
}
