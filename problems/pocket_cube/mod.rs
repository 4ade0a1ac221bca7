//! Solve a 2x2x2 cube in the fewest face turns.
//!
//! Any orientation counts as solved, so one corner can be held still and only three faces need turning. A position
//! is then two coordinates that turn independently, each by a table. Input: one line of turns, such as `R U2 F' L`.

mod corners;
mod notation;

use std::sync::OnceLock;

use corners::Corners;
use notation::NAMES;
use statewalk::prelude::*;

/// The plugin, and a position: the order of seven corners, and the twist of six.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cube([u16; 2]);

/// For each coordinate's value, its value after each of the nine turns of U, F and R.
pub struct Turns([Vec<[u16; 9]>; 2]);

const TWISTS: u16 = 729;

fn turns() -> &'static Turns {
    static TURNS: OnceLock<Turns> = OnceLock::new();
    let table = |size: u16, quarter_turn: fn(u16, usize) -> u16| {
        let quarters: Vec<[u16; 3]> = (0..size).map(|value| [0, 2, 4].map(|face| quarter_turn(value, face))).collect();
        let after =
            |value: u16, turn: usize| (0..=turn % 3).fold(value, |value, _| quarters[usize::from(value)][turn / 3]);
        (0..size).map(|value| std::array::from_fn(|turn| after(value, turn))).collect()
    };
    TURNS.get_or_init(|| {
        let orders = table(5040, |order, face| Corners::new(order, 0).turned(face).coordinates().0);
        Turns([orders, table(TWISTS, |twist, face| Corners::new(0, twist).turned(face).coordinates().1)])
    })
}

impl SearchState for Cube {
    type Context = Turns;
    type Move = &'static str;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, turns: &Turns, mut emit: impl FnMut(&'static str, Cube, Unit)) {
        let [orders, twists] = [0, 1].map(|coordinate| &turns.0[coordinate][usize::from(self.0[coordinate])]);
        for turn in 0..9 {
            emit(NAMES[turn / 3 * 6 + turn % 3], Cube([orders[turn], twists[turn]]), Unit);
        }
    }

    #[inline(always)]
    fn is_goal(&self, _: &Turns) -> bool {
        self.0 == [0, 0]
    }
}

impl Rank for Cube {
    fn rank_count(_: &Turns) -> u64 {
        5040 * u64::from(TWISTS)
    }

    #[inline(always)]
    fn rank(&self, _: &Turns) -> u64 {
        u64::from(self.0[0]) * u64::from(TWISTS) + u64::from(self.0[1])
    }
}

impl Unrank for Cube {
    #[inline(always)]
    fn unrank(rank: u64, _: &Turns) -> Cube {
        Cube([(rank / u64::from(TWISTS)) as u16, (rank % u64::from(TWISTS)) as u16])
    }
}

impl Undirected for Cube {
    fn goals(_: &Turns, mut emit: impl FnMut(Cube)) {
        emit(Cube([0, 0]));
    }
}

/// Each coordinate alone is a pattern. Every turn changes both, so the greater distance counts.
fn database(_: &(), budget: &Budget) -> Result<Guide<Cube>, Stop> {
    let goals = [Cube([0, 0])];
    let orders =
        PatternTable::projected(0..=5039, |cube: &Cube| cube.0[0], |order| Cube([order, 0]), goals, turns(), budget)?;
    let twists = PatternTable::projected(
        0..=TWISTS - 1,
        |cube: &Cube| cube.0[1],
        |twist| Cube([0, twist]),
        goals,
        turns(),
        budget,
    )?;
    Ok(Box::new(move |cube: &Cube, _: &Turns| orders.distance(cube).max(twists.distance(cube))))
}

impl SearchProblem for Cube {
    type Case = Cube;
    type State = Cube;

    fn about() -> About {
        About::new("pocket-cube", "Fewest face turns that solve a scrambled 2x2x2 cube")
            .format(
                "one line of turns of U, D, F, B, R and L, each plain or with `2` or `'`",
                "the fewest turns, a half turn counting as one",
            )
            .samples(samples!["rotation", "scramble", "three"])
    }

    fn read(input: &mut impl Source) -> Result<Cube, InputError> {
        let quarters = notation::read(input)?;
        let (order, twist) = quarters.into_iter().fold(Corners::new(0, 0), Corners::turned).coordinates();
        Ok(Cube([order, twist]))
    }

    fn starts(cube: &Cube) -> (Vec<Cube>, &Turns) {
        (vec![*cube], turns())
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.solvable(|_| true)
            .unrankable()
            .reversible()
            .table(|_| ())
            .built_heuristic("pdb", |_| (), database)
            .draw(|_, cube| Corners::new(cube.0[0], cube.0[1]).draw())
    }
}
