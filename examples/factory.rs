//! The most gold that a factory of robots can mine before a deadline: the manual's example of a best score.
//! `echo 30  3 0 0  3 0 0  2 11 0  4 0 9 | cargo run --release --example factory -- solve factory`

use statewalk::prelude::*;

const KINDS: [&str; 4] = ["wood", "stone", "iron", "gold"];
const GOLD: usize = 3;

/// The case: the minutes, and for each kind of robot its price in wood, stone and iron.
struct Order {
    minutes: usize,
    prices: Vec<Vec<u16>>,
}

/// Each robot brings in one unit of its kind a minute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Factory {
    robots: [u16; 4],
    stock: [u16; 4],
}

impl SearchState for Factory {
    type Context = Order;
    type Move = &'static str;
    type Cost = Unit;

    /// A move is a minute, in which one robot may be built.
    fn successors(&self, order: &Order, mut emit: impl FnMut(&'static str, Factory, Unit)) {
        let stock: [u16; 4] = std::array::from_fn(|kind| self.stock[kind] + self.robots[kind]);
        emit("wait", Factory { robots: self.robots, stock }, Unit);
        for (kind, price) in order.prices.iter().enumerate() {
            if price.iter().zip(self.stock).all(|(&price, held)| price <= held) {
                let mut next = Factory { robots: self.robots, stock };
                next.robots[kind] += 1;
                next.stock.iter_mut().zip(price).for_each(|(held, price)| *held -= price);
                emit(KINDS[kind], next, Unit);
            }
        }
    }

    fn is_goal(&self, _: &Order) -> bool {
        false
    }
}

fn gold(_: &Order, factory: &Factory) -> Option<i64> {
    Some(factory.stock[GOLD].into())
}

/// At best, a robot for gold is built in every minute that is left.
fn most_gold(_: &Order, factory: &Factory, minutes_left: usize) -> i64 {
    let minutes = minutes_left as i64;
    i64::from(factory.stock[GOLD]) + i64::from(factory.robots[GOLD]) * minutes + minutes * (minutes - 1) / 2
}

impl SearchProblem for Order {
    type Case = Order;
    type State = Factory;

    fn about() -> About {
        About::new("factory", "The most gold before a deadline")
    }

    fn read(input: &mut impl Source) -> Result<Order, InputError> {
        let minutes = input.int("minutes", 0..=40)?;
        let prices =
            input.each("robot", 4, |input, _| input.each("price", 3, |input, _| input.int("price", 0..=20)))?;
        Ok(Order { minutes, prices })
    }

    fn starts(order: &Order) -> (Vec<Factory>, &Order) {
        (vec![Factory { robots: [1, 0, 0, 0], stock: [0; 4] }], order)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.best_score(|order: &Order| order.minutes, gold, most_gold)
            .dominance(|factory| factory.robots, |factory| Larger(factory.stock))
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main([plugin!(Order)])
}
