//! Seating as an independent set: seats in even columns conflict only with seats in odd ones.

use statewalk::kit::Matching;
use statewalk::prelude::*;

use super::{Room, Rows};

pub fn solve(room @ Room(broken): &Room, budget: &Budget) -> Result<Rows, Stop> {
    let mut sides = [0, 1].map(|_| Vec::with_capacity(broken.cells().len()));
    let numbers = Grid::from_fn(broken.rows(), broken.cols(), |at| {
        (!broken[at]).then(|| {
            sides[at.col % 2].push(at);
            sides[at.col % 2].len() - 1
        })
    });
    let mut conflicts = Vec::with_capacity(6 * sides[0].len());
    for (number, at) in sides[0].iter().enumerate() {
        for (down, right) in [(0, -1), (-1, -1), (-1, 1), (0, 1), (1, -1), (1, 1)] {
            let near = Point::new(at.row.wrapping_add_signed(down), at.col.wrapping_add_signed(right));
            if let Some(&Some(other)) = numbers.get(near) {
                conflicts.push((number, other));
            }
        }
    }
    let matching = Matching::maximum(sides[0].len(), sides[1].len(), &conflicts, budget)?;
    let (even, odd) = matching.independent_set();
    let seats = even.map(|seat| sides[0][seat]).chain(odd.map(|seat| sides[1][seat]));
    let rows = budget.wants_witness().then(|| room.rows_of(seats));
    Ok(Solution::new(Some((sides[0].len() + sides[1].len() - matching.size()) as i64), rows))
}
