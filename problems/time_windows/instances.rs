//! Generated inputs. Windows that are drawn at random allow no tour, so these lie around the times of a hidden one.

use statewalk::prelude::*;

struct Place {
    at: Point,
    /// The time that is spent there, which makes the matrix lopsided.
    service: usize,
    /// By how much its window opens before the hidden tour comes, and closes after that.
    early: usize,
    late: usize,
    /// Its turn in the hidden tour.
    turn: usize,
}

pub(super) fn generate(dice: &mut impl Source) -> Result<String, InputError> {
    let count = dice.len("N", 1..=40)?;
    let places = dice.each("place", count, |dice, _| {
        Ok(Place {
            at: Point::new(dice.int("row", 0..=30)?, dice.int("column", 0..=30)?),
            service: dice.int("service", 0..=5)?,
            early: dice.int("early", 0..=120)?,
            late: dice.int("late", 0..=120)?,
            turn: dice.int("turn", 0..=99)?,
        })
    })?;
    let travel = |from: usize, to: usize| {
        usize::from(from != to) * (places[from].service + places[from].at.distance(places[to].at))
    };
    let mut order = Vec::from_iter(1..places.len());
    order.sort_by_key(|&place| places[place].turn);

    // With some haste, the hidden tour is too late, and there may be no other.
    let haste = dice.int("haste", 0..=10)?;
    let mut windows = vec![String::new(); places.len()];
    let mut time = 0;
    let mut at = 0;
    for to in order.into_iter().chain([0]) {
        time += travel(at, to).saturating_sub(haste);
        let opening = if to == 0 { 0 } else { time.saturating_sub(places[to].early) };
        windows[to] = format!("{opening} {}", time + places[to].late);
        at = to;
    }
    let row = |from: usize| Vec::from_iter((0..places.len()).map(|to| travel(from, to).to_string())).join(" ");
    let rows = Vec::from_iter((0..places.len()).map(row));
    Ok(format!("{}\n{}\n{}\n", places.len(), rows.join("\n"), windows.join("\n")))
}
