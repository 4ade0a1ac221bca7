//! The travelling salesman with time windows: the least travel of a tour that comes to each place in time.
//!
//! Of two routes that have the same places left and end in the same one, the one that is no later and has travelled no
//! farther is at least as good. Who comes early waits, and waiting is no travel.
//! Input: `N`, an N x N matrix of travel times, then each place's earliest and latest arrival. Place 0 is the depot.

mod instances;

use statewalk::plan::Search;
use statewalk::prelude::*;

const MOST_PLACES: usize = 256;
const DEPOT: usize = 0;
const LATEST_TIME: u32 = 1_000_000_000;

/// The plugin, and its case.
pub struct Timetable {
    travel: Vec<Vec<u32>>,
    /// The same by way of other places, since the times need not keep the triangle inequality.
    quickest: Vec<Vec<u32>>,
    earliest: Vec<u32>,
    latest: Vec<u32>,
    /// For each place, the shortest road into it.
    shortest_entry: Vec<u32>,
}

/// A route from the depot.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Route {
    /// A bit for each place that is still to be visited. The depot is the last of them.
    left: [u64; MOST_PLACES / 64],
    at: u8,
    time: u32,
}

impl Route {
    #[inline]
    fn places_left(&self) -> impl Iterator<Item = usize> + '_ {
        self.left.iter().enumerate().flat_map(|(word, &bits)| ones(bits).map(move |bit| 64 * word + bit))
    }
}

impl std::fmt::Debug for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "at {} at time {}, with {:?} left", self.at, self.time, Vec::from_iter(self.places_left()))
    }
}

impl SearchState for Route {
    type Context = Timetable;
    type Move = usize;
    type Cost = u32;

    #[inline]
    fn successors(&self, timetable: &Timetable, mut emit: impl FnMut(usize, Route, u32)) {
        let travel = &timetable.travel[usize::from(self.at)];
        // Most moves come too late for the place that closes first, so that one is tried before the others.
        let most_urgent = self.places_left().min_by_key(|&place| timetable.latest[place]).unwrap_or(DEPOT);
        for to in self.places_left() {
            let time = (self.time + travel[to]).max(timetable.earliest[to]);
            let quickest = &timetable.quickest[to];
            let is_in_reach =
                |later: usize| later == to || to != DEPOT && time + quickest[later] <= timetable.latest[later];
            if time <= timetable.latest[to] && is_in_reach(most_urgent) && self.places_left().all(is_in_reach) {
                let mut next = Route { left: self.left, at: to as u8, time };
                next.left[to / 64] ^= 1 << (to % 64);
                emit(to, next, travel[to]);
            }
        }
    }

    #[inline]
    fn is_goal(&self, _: &Timetable) -> bool {
        self.left == [0; MOST_PLACES / 64]
    }
}

/// Each place that is left must be entered.
fn entries(route: &Route, timetable: &Timetable) -> u64 {
    route.places_left().map(|place| u64::from(timetable.shortest_entry[place])).sum()
}

impl Timetable {
    fn new(travel: Vec<Vec<u32>>, windows: Vec<(u32, u32)>) -> Timetable {
        let places = travel.len();
        let mut quickest = travel.clone();
        for via in 1..places {
            let onward = quickest[via].clone();
            for row in &mut quickest {
                let there = row[via];
                row.iter_mut().zip(&onward).for_each(|(time, onward)| *time = (*time).min(there + onward));
            }
        }
        let shortest_entry = |to: usize| (0..places).filter(|&from| from != to).map(|from| travel[from][to]).min();
        let shortest_entry = (0..places).map(|to| shortest_entry(to).unwrap_or(0)).collect();
        let (earliest, latest) = windows.into_iter().unzip();
        Timetable { travel, quickest, earliest, latest, shortest_entry }
    }

    fn draw(&self, route: &Route) -> Picture {
        let left = Vec::from_iter(route.places_left());
        let places = self.travel.len();
        let cols = places.min(16);
        Picture::new((places + cols - 1) / cols, cols, |at| match at.row * cols + at.col {
            place if place >= places => Paint::Plain.cell(' '),
            place if place == usize::from(route.at) => Paint::Red.cell(format_args!("@{place}")),
            place if left.contains(&place) => Paint::Plain.cell(place),
            place => Paint::Green.cell(format_args!("*{place}")),
        })
        .caption(format_args!("time: {}", route.time))
    }
}

/// A second opinion that neither prunes nor remembers: the least travel from a place at a time, in every order of the rest.
fn every_order(timetable: &Timetable, at: usize, time: u32, left: &[usize]) -> Option<u64> {
    let by_way_of = |to: usize| {
        let travel = timetable.travel[at][to];
        let time = Some((time + travel).max(timetable.earliest[to])).filter(|&time| time <= timetable.latest[to])?;
        let others = Vec::from_iter(left.iter().copied().filter(|&other| other != to));
        Some(u64::from(travel) + if to == DEPOT { 0 } else { every_order(timetable, to, time, &others)? })
    };
    if left.is_empty() { by_way_of(DEPOT) } else { left.iter().copied().filter_map(by_way_of).min() }
}

impl SearchProblem for Timetable {
    type Case = Timetable;
    type State = Route;

    fn about() -> About {
        About::new("time-windows", "The least travel of a tour that keeps to each place's time window")
            .format(
                "`N`, N rows of whole travel times, then for each place its earliest and latest arrival; place 0 is the depot, and a remark after `#` may follow",
                "the least travel time of a tour that leaves the depot at time 0, or -1",
            )
            .samples(samples!["detour", "too-late"])
    }

    fn read(input: &mut impl Source) -> Result<Timetable, InputError> {
        let places = input.len("N", 1..=MOST_PLACES)?;
        input.end_line()?;
        let travel = input.grid(places, places, |input, _| input.int("travel time", 0..=LATEST_TIME))?;
        let windows = input.each("window", places, |input, _| {
            let earliest = input.int("earliest arrival", 0..=LATEST_TIME)?;
            let latest = input.int("latest arrival", 0..=LATEST_TIME)?;
            if latest < earliest {
                return Err(input.error(format!("the window closes at {latest}, before it opens at {earliest}")));
            }
            input.end_line().map(|()| (earliest, latest))
        })?;
        while input.peek() == Some(b'#') {
            input.raw_line()?;
        }
        Ok(Timetable::new(travel.cells().chunks(places.get()).map(Vec::from).collect(), windows))
    }

    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        instances::generate(dice).map(Some)
    }

    fn starts(timetable: &Timetable) -> (Vec<Route>, &Timetable) {
        let left = std::array::from_fn(|word| low_bits(timetable.travel.len().saturating_sub(64 * word)));
        (vec![Route { left, at: DEPOT as u8, time: 0 }], timetable)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        let by_every_order = |timetable: &Timetable, _: &Budget| {
            let travel = every_order(timetable, DEPOT, 0, &Vec::from_iter(1..timetable.travel.len()));
            Ok(travel.map_or(Outcome::Impossible, Outcome::costing))
        };
        plan.dominance(|route| (route.left, route.at), |route| Smaller(route.time))
            .heuristic("entries", entries)
            .engine(
                Engine::<Search<Self>>::new("every-order", by_every_order)
                    .holds("up to 9 places", |case| case.travel.len() <= 9),
            )
            .draw(Timetable::draw)
    }
}
