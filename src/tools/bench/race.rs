//! Engines and programs on one input. They take turns, so that whatever the machine does meanwhile, it does to all.

use std::time::{Duration, Instant};

use super::quantiles::{Sorted, quantile};
use super::{Measurement, TimedFind, Turn, VERSION, reference};
use crate::base::files::Error;
use crate::plugin::cases::Input;
use crate::plugin::solver::{Selection, Solver};
use crate::tools::host::machine::with_resident_growth;
use crate::tools::host::signals::interrupted;
use crate::tools::judge::compare::Comparison;
use crate::tools::judge::limits::Limits;
use crate::tools::judge::process::Program;
use crate::tools::judge::verdict::Verdict;

/// The rounds of a race, with the first. It is a power of two.
pub(crate) const ROUNDS: usize = 32;
/// An entrant that would need longer for all rounds sits some of them out.
const TIME_FOR_ROUNDS: Duration = Duration::from_secs(2);
/// An interval takes this many turns, and is worth a longer wait.
const TURNS_FOR_AN_INTERVAL: usize = 6;
const TIME_FOR_AN_INTERVAL: Duration = Duration::from_secs(6);
/// A quick entrant runs again and again in its turn, for this long.
const TURN: Duration = Duration::from_millis(3);
/// The growth of the process that is taken for an engine's own memory.
const LEAST_GROWTH: u64 = 128 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Entrant<'a> {
    Engine {
        name: &'a str,
        selection: Selection,
    },
    /// Its time includes its start and its reading, which an engine's does not.
    Program(&'a Program),
}

/// An input to race on.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub(crate) problem: &'static str,
    pub(crate) case: &'a str,
    pub(crate) bytes: &'a [u8],
    pub(crate) input: &'a Input<'a>,
    pub(crate) answer: Option<&'a [u8]>,
    pub(crate) limits: Limits,
}

/// Why an entrant has no right answer.
struct Failure {
    verdict: Verdict,
    message: String,
}

/// What one run gave.
struct Run {
    time: Duration,
    output: Result<Vec<u8>, Failure>,
    states: u64,
    memory: Option<u64>,
    finds: Vec<TimedFind>,
}

/// An entrant with its tables, which last for one turn.
enum Runner<'a> {
    Engine(Solver),
    Program(&'a Program),
}

impl<'a> Runner<'a> {
    fn new(entrant: Entrant<'a>) -> Self {
        match entrant {
            Entrant::Engine { selection, .. } => Runner::Engine(Solver::for_trials(selection)),
            Entrant::Program(program) => Runner::Program(program),
        }
    }

    fn run(&self, course: &Course) -> Result<Run, Error> {
        match self {
            Runner::Engine(solver) => {
                let budget = course.limits.budget();
                let result = course.input.solve(&solver.alone(), &budget);
                let timed =
                    |(time, best): (Duration, i128)| TimedFind { seconds: time.as_secs_f64(), best: best as f64 };
                Ok(Run {
                    time: budget.elapsed(),
                    output: result
                        .map(String::into_bytes)
                        .map_err(|halt| Failure { verdict: Verdict::of(&halt), message: halt.to_string() }),
                    states: budget.states(),
                    memory: Some(budget.peak_memory().max(solver.table_cost().peak_memory)),
                    finds: budget.headway().history.into_iter().map(timed).collect(),
                })
            }
            Runner::Program(program) => {
                let execution = program.run_on(&[], course.bytes, &course.limits)?;
                let failure = execution.failure().map(|fault| Failure { verdict: fault.verdict, message: fault.why });
                Ok(Run {
                    time: execution.wall,
                    memory: execution.memory.filter(|_| execution.wall >= crate::tools::judge::process::SAMPLED_WELL),
                    output: failure.map_or(Ok(execution.output), Err),
                    states: 0,
                    finds: Vec::new(),
                })
            }
        }
    }

    fn table_seconds(&self) -> f64 {
        match self {
            Runner::Engine(solver) => solver.table_cost().time.as_secs_f64(),
            Runner::Program(_) => 0.0,
        }
    }
}

/// An entrant in a race.
struct Lane<'a> {
    entrant: Entrant<'a>,
    /// The number of rounds in which it takes a turn.
    turns: usize,
    row: Measurement,
}

impl Lane<'_> {
    /// The rounds are ranked by their reversed bits. So an entrant's turns spread evenly over the race, and a quicker
    /// one runs in all of those rounds too.
    fn runs_in(&self, round: usize) -> bool {
        round.reverse_bits() >> (usize::BITS - ROUNDS.ilog2()) < self.turns
    }

    /// Takes a turn, and gives its first run: the one that builds the tables.
    fn take_turn(&mut self, round: usize, course: &Course) -> Result<Run, Error> {
        let reference_seconds = reference::measure();
        let runner = Runner::new(self.entrant);
        let first = runner.run(course)?;
        let table_seconds = runner.table_seconds();
        let mut times = vec![first.time.as_secs_f64()];
        let started = Instant::now();
        while first.output.is_ok() && started.elapsed() + first.time < TURN && times.len() < 200 {
            let again = runner.run(course)?;
            // An engine that learns, as alpha-beta does in its table, has less to do the second time.
            if again.states < first.states {
                break;
            }
            times.push(again.time.as_secs_f64());
        }
        if !interrupted() {
            self.row.runs += times.len();
            let seconds = Sorted::new(times).map_or(0.0, |times| times.median());
            self.row.turns.push(Turn { round, seconds, table_seconds, reference_seconds });
        }
        Ok(first)
    }
}

pub(crate) struct Race<'a> {
    course: Course<'a>,
    /// The answer file, or else the first answer that an entrant gave, with where it comes from.
    expected: Option<(Vec<u8>, String)>,
    lanes: Vec<Lane<'a>>,
}

impl<'a> Race<'a> {
    /// Runs round 0, which decides the verdicts and measures the memory. Ctrl-C costs only the rows that it cuts short.
    pub(crate) fn start(course: Course<'a>, entrants: &[Entrant<'a>]) -> Result<Self, Error> {
        let expected = course.answer.map(|answer| (answer.to_vec(), "the expected answer".to_string()));
        let mut race = Race { course, expected, lanes: Vec::new() };
        for &entrant in entrants.iter().take_while(|_| !interrupted()) {
            let lane = race.enter(entrant)?;
            race.lanes.extend(Some(lane).filter(|lane| !lane.row.turns.is_empty()));
        }
        Ok(race)
    }

    fn enter(&mut self, entrant: Entrant<'a>) -> Result<Lane<'a>, Error> {
        let mut lane = Lane { entrant, turns: 1, row: self.blank_row(entrant) };
        let started = Instant::now();
        let (first, growth) = with_resident_growth(|| lane.take_turn(0, &self.course));
        let taken = started.elapsed();
        let Run { output, states, mut memory, finds, .. } = first?;
        match output.and_then(|output| self.verdict_on(output, &lane.row.engine)) {
            Ok(verdict) => {
                lane.row.verdict = verdict;
                let turns_within = |time: Duration| time.div_duration_f64(taken) as usize;
                let least = turns_within(TIME_FOR_AN_INTERVAL).min(TURNS_FOR_AN_INTERVAL);
                lane.turns = turns_within(TIME_FOR_ROUNDS).max(least);
            }
            Err(Failure { verdict, message }) => {
                lane.row.verdict = verdict;
                lane.row.message = Some(message);
            }
        }
        // An engine that reserves nothing is measured from outside: by a second run, once its code is paged in.
        if matches!(entrant, Entrant::Engine { .. }) && memory == Some(0) {
            let again = || with_resident_growth(|| Runner::new(entrant).run(&self.course)).1;
            let growth = if lane.turns > 1 { again() } else { growth };
            memory = growth.map(|bytes| if bytes < LEAST_GROWTH { 0 } else { bytes });
        }
        lane.row.states = states;
        lane.row.finds = finds;
        lane.row.memory_bytes = memory.unwrap_or(0);
        lane.row.memory_is_measured = memory.is_some();
        Ok(lane)
    }

    /// Runs one of the later rounds. Each begins with another entrant.
    pub(crate) fn run_round(&mut self, round: usize) -> Result<(), Error> {
        let count = self.lanes.len();
        for place in (0..count).take_while(|_| !interrupted()) {
            let lane = &mut self.lanes[(place + round) % count];
            if lane.runs_in(round) {
                lane.take_turn(round, &self.course)?;
            }
        }
        Ok(())
    }

    /// A row for each entrant, with its ratio to the best from the rounds that both ran in.
    pub(crate) fn finish(self) -> Vec<Measurement> {
        let typical = |lane: &&Lane| quantile(&lane.row.turns, 0.5, Turn::seconds_with_tables);
        let passing = self.lanes.iter().filter(|lane| lane.row.verdict.passes());
        let best = passing.min_by(|a, b| typical(a).total_cmp(&typical(b)));
        let best_turns = best.map_or(Vec::new(), |lane| lane.row.turns.clone());
        let finish = |lane: Lane| {
            let paired = |turn: &Turn| {
                let best = best_turns.iter().find(|other| other.round == turn.round)?;
                lane.row.verdict.passes().then(|| turn.seconds_with_tables() / best.seconds_with_tables())
            };
            let ratios = Sorted::new(lane.row.turns.iter().filter_map(paired));
            let [first_quartile, seconds, third_quartile] =
                [0.25, 0.5, 0.75].map(|share| quantile(&lane.row.turns, share, |turn| turn.seconds));
            Measurement {
                seconds,
                spread_seconds: (third_quartile - first_quartile) / 2.0,
                table_seconds: quantile(&lane.row.turns, 0.5, |turn| turn.table_seconds),
                ratio: ratios.as_ref().map(Sorted::median),
                ratio_interval: ratios.and_then(|ratios| ratios.median_interval()),
                states_per_second: lane.row.states as f64 / seconds.max(1e-9),
                ..lane.row
            }
        };
        self.lanes.into_iter().map(finish).collect()
    }

    fn blank_row(&self, entrant: Entrant) -> Measurement {
        let Course { problem, case, bytes, .. } = self.course;
        Measurement {
            version: VERSION,
            problem: problem.to_string(),
            case: case.to_string(),
            input_bytes: bytes.len(),
            input_hash: Some(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))),
            threads: crate::base::threads(),
            engine: match entrant {
                Entrant::Engine { name, .. } => name.to_string(),
                Entrant::Program(program) => program.text.clone(),
            },
            verdict: Verdict::Done,
            seconds: 0.0,
            spread_seconds: 0.0,
            runs: 0,
            table_seconds: 0.0,
            ratio: None,
            ratio_interval: None,
            states: 0,
            states_per_second: 0.0,
            memory_bytes: 0,
            memory_is_measured: false,
            message: None,
            baseline_verdict: None,
            change: None,
            change_ratio: None,
            turns: Vec::new(),
            finds: Vec::new(),
        }
    }

    fn verdict_on(&mut self, output: Vec<u8>, name: &str) -> Result<Verdict, Failure> {
        let Some((expected, source)) = &self.expected else {
            self.expected = Some((output, name.to_string()));
            return Ok(Verdict::Done);
        };
        match Comparison::default().judge(expected, &output, Some(self.course.input)) {
            Ok(()) => Ok(Verdict::Accepted),
            Err(wrong) => {
                let message = format!("disagrees with {source} in {}", wrong.difference);
                Err(Failure { verdict: Verdict::WrongAnswer, message })
            }
        }
    }
}
