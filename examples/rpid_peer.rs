//! The `rpid` crate's A* and beam search, raced against ours on a folder of `time-windows` inputs, on one thread:
//! `cargo run --release --example rpid_peer -- FOLDER`.
//!
//! Its model has the state, the pruning, the dominance and the bound of the bundled one. Each entrant runs in a process of its
//! own, whose peak memory Linux tells.

use std::cmp::Ordering;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use rpid::DpMut;
use rpid::prelude::*;
use rpid::solvers::{create_astar, create_cabs};
use statewalk::Budget;
use statewalk::kit::{low_bits, ones};

type Failure = Box<dyn Error + Send + Sync>;

struct Timetable {
    travel: Vec<Vec<i32>>,
    quickest: Vec<Vec<i32>>,
    earliest: Vec<i32>,
    latest: Vec<i32>,
    shortest_entry: Vec<i32>,
}

struct Route {
    left: [u64; 4],
    at: u8,
    time: i32,
}

impl Route {
    #[inline]
    fn places_left(&self) -> impl Iterator<Item = usize> + '_ {
        self.left.iter().enumerate().flat_map(|(word, &bits)| ones(bits).map(move |bit| 64 * word + bit))
    }
}

impl Timetable {
    fn read(text: &str) -> Result<Timetable, Failure> {
        let words = text.split('#').next().unwrap_or_default().split_whitespace();
        let numbers = words.map(str::parse).collect::<Result<Vec<i32>, _>>()?;
        let count = *numbers.first().ok_or("the input is empty")? as usize;
        let (matrix, windows) = numbers[1..].split_at_checked(count * count).ok_or("the matrix is short")?;
        let travel = Vec::from_iter(matrix.chunks(count).map(Vec::from));
        let mut quickest = travel.clone();
        for via in 1..count {
            let onward = quickest[via].clone();
            for row in &mut quickest {
                let there = row[via];
                row.iter_mut().zip(&onward).for_each(|(time, onward)| *time = (*time).min(there + onward));
            }
        }
        let shortest_entry = |to: usize| (0..count).filter(|&from| from != to).map(|from| travel[from][to]).min();
        let shortest_entry = (0..count).map(|to| shortest_entry(to).unwrap_or(0)).collect();
        let (earliest, latest) = windows.chunks_exact(2).map(|window| (window[0], window[1])).unzip();
        Ok(Timetable { travel, quickest, earliest, latest, shortest_entry })
    }
}

impl DpMut for Timetable {
    type State = Route;
    type CostType = i32;
    type Label = u8;

    fn get_target(&self) -> Route {
        Route {
            left: std::array::from_fn(|word| low_bits(self.travel.len().saturating_sub(64 * word))),
            at: 0,
            time: 0,
        }
    }

    fn get_successors(&mut self, route: &Route, successors: &mut Vec<(Route, i32, u8)>) {
        let travel = &self.travel[usize::from(route.at)];
        let most_urgent = route.places_left().min_by_key(|&place| self.latest[place]).unwrap_or(0);
        for to in route.places_left() {
            let time = (route.time + travel[to]).max(self.earliest[to]);
            let quickest = &self.quickest[to];
            let is_in_reach = |later: usize| later == to || to != 0 && time + quickest[later] <= self.latest[later];
            if time <= self.latest[to] && is_in_reach(most_urgent) && route.places_left().all(is_in_reach) {
                let mut left = route.left;
                left[to / 64] ^= 1 << (to % 64);
                successors.push((Route { left, at: to as u8, time }, travel[to], to as u8));
            }
        }
    }

    fn get_base_cost(&mut self, route: &Route) -> Option<i32> {
        (route.left == [0; 4]).then_some(0)
    }
}

impl Dominance for Timetable {
    type State = Route;
    type Key = ([u64; 4], u8);

    fn get_key(&self, route: &Route) -> Self::Key {
        (route.left, route.at)
    }

    fn compare(&self, one: &Route, other: &Route) -> Option<Ordering> {
        Some(other.time.cmp(&one.time))
    }
}

impl Bound for Timetable {
    type State = Route;
    type CostType = i32;

    fn get_dual_bound(&self, route: &Route) -> Option<i32> {
        Some(route.places_left().map(|place| self.shortest_entry[place]).sum())
    }
}

fn by_rpid(text: &str, engine: &str) -> Result<String, Failure> {
    let timetable = Timetable::read(text)?;
    let parameters = SearchParameters { quiet: true, ..SearchParameters::default() };
    let solution = match engine {
        "a-star" => create_astar(timetable, parameters).search(),
        _ => create_cabs(timetable, parameters, CabsParameters::default()).search(),
    };
    Ok(format!("{}\n", solution.cost.unwrap_or(-1)))
}

/// Prints the answers, and then the process's peak memory in KiB.
fn run_entrant(folder: &Path, library: &str, engine: &str) -> Result<(), Failure> {
    let plugins = statewalk::problems::all();
    let plugin = plugins.iter().find(|plugin| plugin.name() == "time-windows").ok_or("no such problem")?;
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>, Failure>>()?;
    paths.sort();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "in")) {
        let text = fs::read_to_string(path)?;
        let answer = match library {
            "rpid" => by_rpid(&text, engine)?,
            _ => plugin.solve(text.as_bytes(), engine, &Budget::unlimited())?,
        };
        print!("{answer}");
    }
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    print!("{}", peak.ok_or("the peak memory is unknown")?);
    Ok(())
}

struct Run {
    answers: String,
    seconds: f64,
    mebibytes: f64,
}

fn measure(folder: &str, library: &str, engine: &str) -> Result<Run, Failure> {
    let started = Instant::now();
    let run =
        Command::new(env::current_exe()?).args([folder, library, engine]).env("RAYON_NUM_THREADS", "1").output()?;
    let seconds = started.elapsed().as_secs_f64();
    let output = String::from_utf8(run.stdout)?;
    let complaint = || format!("{library} has solved nothing, or failed: {}", String::from_utf8_lossy(&run.stderr));
    let (answers, peak) = output.rsplit_once('\n').filter(|_| run.status.success()).ok_or_else(complaint)?;
    Ok(Run { answers: answers.to_string(), seconds, mebibytes: peak.parse::<f64>()? / 1024.0 })
}

fn race(folder: &str) -> Result<(), Failure> {
    for engine in ["a-star", "beam"] {
        let ours = measure(folder, "statewalk", engine)?;
        let theirs = measure(folder, "rpid", engine)?;
        if ours.answers != theirs.answers {
            return Err(format!("the answers of `{engine}` differ").into());
        }
        println!(
            "{engine}: statewalk {:.2} s, {:.0} MiB; rpid {:.2} s, {:.0} MiB; ratios {:.2} and {:.2}",
            ours.seconds,
            ours.mebibytes,
            theirs.seconds,
            theirs.mebibytes,
            ours.seconds / theirs.seconds,
            ours.mebibytes / theirs.mebibytes
        );
    }
    Ok(())
}

fn main() -> Result<(), Failure> {
    match &Vec::from_iter(env::args().skip(1))[..] {
        [folder] => race(folder),
        [folder, library, engine] => run_entrant(Path::new(folder), library, engine),
        _ => Err("name a folder of `time-windows` inputs".into()),
    }
}
