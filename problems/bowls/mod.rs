//! The expected number of turns that empty all bowls, if each turn eats a sweet from a random one, unless that is empty.
//!
//! Only the numbers of bowls with one, two and three sweets matter. Of N bowls with F not yet empty, it takes N / F turns to
//! pick such a one, which leaves the empty bowls out of the recursion. Input: `N`, then each bowl's sweets.

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Table {
    bowls: u32,
    start: Bowls,
}

/// How many bowls hold three sweets, two and one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bowls {
    threes: u32,
    twos: u32,
    ones: u32,
}

impl Recursion for Bowls {
    type Context = u32;
    type Value = f64;

    #[inline]
    fn value(&self, &bowls: &u32, mut of: impl FnMut(Bowls) -> f64) -> f64 {
        let Bowls { threes, twos, ones } = *self;
        if ones + twos + threes == 0 {
            return 0.0;
        }
        let mut sum = f64::from(bowls);
        if ones > 0 {
            sum += f64::from(ones) * of(Bowls { threes, twos, ones: ones - 1 });
        }
        if twos > 0 {
            sum += f64::from(twos) * of(Bowls { threes, twos: twos - 1, ones: ones + 1 });
        }
        if threes > 0 {
            sum += f64::from(threes) * of(Bowls { threes: threes - 1, twos: twos + 1, ones });
        }
        sum / f64::from(ones + twos + threes)
    }
}

/// A second opinion. If each bowl is picked at a rate of one, they empty independently, and N turns pass in a unit of time.
/// The expected time is the integral of the chance that some bowl is not yet empty, here by Simpson's rule.
fn by_integral(table: &Table) -> f64 {
    const STEPS: u32 = 30_000;
    const STEP: f64 = 0.002;
    let Bowls { threes, twos, ones } = table.start;
    let unfinished = |time: f64| {
        let is_empty = |fewer_picks: f64, bowls: u32| (1.0 - fewer_picks * (-time).exp()).powf(bowls.into());
        1.0 - is_empty(1.0, ones) * is_empty(1.0 + time, twos) * is_empty(1.0 + time + time * time / 2.0, threes)
    };
    let weight = |step: u32| if step == 0 { 1.0 } else { f64::from(2 + 2 * (step % 2)) };
    let sum: f64 = (0..STEPS).map(|step| weight(step) * unfinished(f64::from(step) * STEP)).sum();
    f64::from(table.bowls) * sum * STEP / 3.0
}

impl RecursionProblem for Table {
    type Case = Table;
    type State = Bowls;
    type Answer = f64;

    fn about() -> About {
        About::new("bowls", "The expected number of turns that empty all bowls of sweets")
            .format("`N`, then each bowl's sweets, 1 to 3", "the expected number of turns, to nine places")
            .tolerance(1e-9)
            .samples(samples!["one-each", "uneven"])
    }

    fn read(input: &mut impl Source) -> Result<Table, InputError> {
        let bowls = input.len("N", 1..=500)?;
        input.end_line()?;
        let sweets = input.line("sweets", bowls, 1..=3)?;
        let [ones, twos, threes] = [1, 2, 3].map(|held| sweets.iter().filter(|&&other| other == held).count() as u32);
        Ok(Table { bowls: bowls.get() as u32, start: Bowls { threes, twos, ones } })
    }

    fn context(table: &Table) -> &u32 {
        &table.bowls
    }

    fn answer(table: &Table, mut of: impl FnMut(Bowls) -> f64) -> f64 {
        of(table.start.clone())
    }

    fn write(turns: &f64, _: usize) -> String {
        format!("{turns:.9}")
    }

    fn plan(plan: RecursionPlan<Self>) -> RecursionPlan<Self> {
        plan.shaped(|&bowls| shape!(Bowls { threes: 0..=bowls, twos: 0..=bowls, ones: 0..=bowls }))
            .engine(Engine::new("integral", |table, _| Ok(by_integral(table))))
    }
}
