//! The cheapest round trip through every city.
//!
//! The trip starts and ends in the first city, so that one is the outside of a walk through all the others.
//! Input: `N` and an N x N matrix in which 0 is no road, or a TSPLIB file.

mod tsplib;

use statewalk::prelude::*;

const MOST_CITIES: usize = 26;
const DEAREST_ROAD: Gain = 1_000_000_000;

/// The plugin, and its case: the cost of the road from each city to each other.
pub struct Roads(Grid<Option<Gain>>);

/// The cost, and the order of the cities after the first, counted from the second.
pub type Tour = Solution<Option<i64>, Vec<usize>>;

impl TourDp for Roads {
    fn items(&self) -> usize {
        self.0.rows() - 1
    }

    #[inline]
    fn links(&self, from: Option<usize>, to: Option<usize>, mut emit: impl FnMut(Gain)) {
        let city = |item: Option<usize>| item.map_or(0, |item| item + 1);
        if let Some(cost) = self.0[Point::new(city(from), city(to))] {
            emit(cost);
        }
    }
}

fn replay(roads: &Roads, tour: &Tour, film: &mut Film) {
    let Some(order) = &tour.witness else { return film.note("there is no tour") };
    let cities: Vec<usize> = [0].into_iter().chain(order.iter().map(|item| item + 1)).chain([0]).collect();
    film.list("tour", cities.iter().map(|city| city + 1));
    film.steps(cities.len() - 1, |done| {
        let taken: Vec<Point> = cities[..=done].windows(2).map(|leg| Point::new(leg[0], leg[1])).collect();
        Picture::of(&roads.0, |at, cost| match cost {
            Some(cost) if taken.contains(&at) => Paint::Green.cell(format_args!("*{cost}")),
            Some(cost) => Paint::Plain.cell(cost),
            None => Cell::default(),
        })
        .caption(format_args!("cost: {}", taken.iter().filter_map(|&leg| roads.0[leg]).sum::<Gain>()))
    });
}

impl DpProblem for Roads {
    type Case = Roads;
    type Kind = Tours;
    type Semiring = Min;

    fn about() -> About {
        About::new("salesman", "The cheapest round trip through every city")
            .alias("2098")
            .extension("tsp")
            .extension("atsp")
            .format(
                "`N`, then N rows of costs, 0 for no road; or a TSPLIB file (EXPLICIT, EUC_2D, CEIL_2D, GEO or ATT)",
                "the cost of the cheapest tour, or -1",
            )
            .samples(samples!["dead-end", "one-way"])
    }

    fn read(input: &mut impl Source) -> Result<Roads, InputError> {
        if input.peek().is_some_and(|first| first.is_ascii_alphabetic()) {
            let roads = tsplib::read(input)?;
            return input.require_for_judge(roads.rows() <= 16, "expected at most 16 cities").map(|()| Roads(roads));
        }
        let cities = input.len("N", limit(2..=16).capacity(2..=MOST_CITIES))?;
        input.end_line()?;
        let costs = input.grid(cities, cities, |input, at| {
            let cost = input
                .int("cost", limit(0..=if at.row == at.col { 0 } else { 1_000_000 }).capacity(0..=DEAREST_ROAD))?;
            Ok((cost > 0 && at.row != at.col).then_some(cost))
        })?;
        Ok(Roads(costs))
    }

    fn semiring(_: &Roads) -> Min {
        MIN
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.capacity(&["sparse-dp"], "up to 20 cities", |roads| roads.0.rows() <= 20).replay(replay)
    }
}
