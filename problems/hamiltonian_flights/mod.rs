//! Count the routes from the first city to the last that visit every city once.
//!
//! The two ends are the outside of a walk through the other cities. Input: `n m`, then m one-way flights `a b`.

use statewalk::prelude::*;

/// The plugin, and its case: the number of flights from each city to each.
pub struct Flights(Grid<u32>);

impl TourDp for Flights {
    fn items(&self) -> usize {
        self.0.rows() - 2
    }

    #[inline]
    fn links(&self, from: Option<usize>, to: Option<usize>, mut emit: impl FnMut(Gain)) {
        let leg = Point::new(from.map_or(0, |item| item + 1), to.unwrap_or(self.items()) + 1);
        (0..self.0[leg]).for_each(|_| emit(0));
    }
}

fn replay(flights: &Flights, routes: &Solution<u32, Vec<usize>>, film: &mut Film) {
    let Some(order) = &routes.witness else { return film.note("there is no route") };
    let cities: Vec<usize> =
        [0].into_iter().chain(order.iter().map(|item| item + 1)).chain([order.len() + 1]).collect();
    film.list("one route", cities.iter().map(|city| city + 1));
    film.steps(cities.len() - 1, |done| {
        Picture::of(&flights.0, |at, &count| match count {
            0 => Cell::default(),
            _ if cities[..=done].windows(2).any(|leg| leg == [at.row, at.col]) => {
                Paint::Green.cell(format_args!("*{count}"))
            }
            _ => Paint::Plain.cell(count),
        })
        .caption(format_args!("flights from row to column; routes: {routes}"))
    });
}

impl DpProblem for Flights {
    type Case = Flights;
    type Kind = Tours;
    type Semiring = CountMod;

    fn about() -> About {
        About::new("hamiltonian-flights", "The routes from city 1 to city n through every city")
            .alias("1690")
            .format("`n m`, then m lines `a b`, each a one-way flight", "the count modulo 1,000,000,007")
            .samples(samples!["cut-off", "twins"])
    }

    fn read(input: &mut impl Source) -> Result<Flights, InputError> {
        let cities = input.len("n", limit(2..=20).capacity(2..=26))?;
        let count = input.len("m", limit(1..=cities.get().pow(2)).capacity(0..=1_000_000))?;
        input.end_line()?;
        let mut flights = Grid::from_fn(cities.get(), cities.get(), |_| 0);
        input.each("flight", count, |input, _| {
            flights[Point::new(input.index("a", cities, 1)?, input.index("b", cities, 1)?)] += 1;
            input.end_line()
        })?;
        Ok(Flights(flights))
    }

    fn semiring(_: &Flights) -> CountMod {
        CountMod(1_000_000_007)
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.replay(replay)
    }
}
