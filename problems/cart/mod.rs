//! Drive a cart across a field at the least cost, where it must go between A and B cells straight before it turns.
//!
//! A state is the cell, the direction and the length of the run. Input: `R C A B`, then R rows of the digits 1 to 9.

use statewalk::prelude::*;

/// A cart that has gone `run` cells straight. It starts in the first cell with a run of 0, facing right or down.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cart {
    pub at: Point,
    pub facing: Direction,
    pub run: u8,
}

pub struct Field {
    pub costs: Grid<u8>,
    pub least: u8,
    pub most: u8,
}

impl SearchState for Cart {
    type Context = Field;
    type Move = Direction;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, field: &Field, mut emit: impl FnMut(Direction, Cart, u32)) {
        for (facing, at) in field.costs.neighbours(self.at) {
            let cost = u32::from(field.costs[at]);
            if facing == self.facing {
                if self.run < field.most {
                    emit(facing, Cart { at, facing, run: self.run + 1 }, cost);
                }
            } else if facing != self.facing.reverse() && self.run >= field.least {
                emit(facing, Cart { at, facing, run: 1 }, cost);
            }
        }
    }

    #[inline]
    fn is_goal(&self, field: &Field) -> bool {
        self.at == Point::new(field.costs.rows() - 1, field.costs.cols() - 1) && self.run >= field.least
    }
}

shape!(Cart, |field| { at: Cells::of(&field.costs), facing: Directions, run: 0..=field.most });

fn draw(field: &Field, cart: &Cart) -> Picture {
    Picture::of(&field.costs, |at, cost| {
        if at == cart.at { Paint::Blue.cell(cost).with_piece('C', cart.facing) } else { Paint::Plain.cell(cost) }
    })
}

impl SearchProblem for Field {
    type Case = Field;
    type State = Cart;

    fn about() -> About {
        About::new("cart", "The cheapest way across a field for a cart that turns reluctantly")
            .format("`R C A B`, then R rows of the digits 1 to 9", "the least sum of the cells entered, or -1")
            .samples(samples!["detour", "too-small"])
    }

    fn read(input: &mut impl Source) -> Result<Field, InputError> {
        let rows = input.len("R", 2..=2000)?;
        let cols = input.len("C", 2..=2000)?;
        let least = input.int("A", 1..=15)?;
        let most = input.int("B", least..=15)?;
        input.end_line()?;
        let costs = input.grid(rows, cols, |input, _| Ok(input.symbol("cost", "123456789")? - b'0'))?;
        Ok(Field { costs, least, most })
    }

    fn starts(field: &Field) -> (Vec<Cart>, &Field) {
        let start = |facing: Direction| Cart { at: Point::new(0, 0), facing, run: 0 };
        (vec![start(Direction::Right), start(Direction::Down)], field)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped().draw(draw)
    }
}
