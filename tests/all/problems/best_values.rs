//! The problems of tours with time windows and of recursions.

use statewalk::Budget;

use super::{agrees, numbers, or_minus_one};
use crate::support::{Desk, plugin};

#[test]
fn time_windows_agrees_with_all_orders() {
    agrees("time-windows", 150, 7, |input| {
        let numbers = numbers(input);
        let places = numbers[0] as usize;
        let (travel, windows) = numbers[1..].split_at(places * places);
        let mut tours = vec![vec![0]];
        for place in 1..places {
            let with_place =
                |tour: &Vec<usize>| Vec::from_iter((1..=place).map(|at| [&tour[..at], &[place], &tour[at..]].concat()));
            tours = tours.iter().flat_map(with_place).collect();
        }
        let travel_of = |tour: &Vec<usize>| {
            let mut legs = tour.iter().zip(tour[1..].iter().chain([&0]));
            let end = legs.try_fold((0, 0), |(time, sum), (from, to)| {
                let leg = travel[from * places + to];
                (time + leg <= windows[2 * to + 1]).then_some(((time + leg).max(windows[2 * to]), sum + leg))
            });
            end.map(|(_, sum)| sum)
        };
        or_minus_one(tours.iter().filter_map(travel_of).min())
    });
}

#[test]
fn time_windows_names_the_line_of_a_mistake_and_takes_a_remark() {
    let desk = Desk::new();
    let solve = |text: &str| desk.solve("time-windows", text);
    solve("2\n0 3\n4 0\n0 9\n0 5\n# Sum of service times: 0\n").expect(0, "7");
    solve("2\n0 3\n4 0\n0 9\n5 4\n").expect(2, "case.txt:5:3: the window closes at 4, before it opens at 5");
    solve("3\n0 1 1\n1 0 1\n0 9\n0 9\n0 9\n").expect(2, "case.txt:4:");
    solve("2\n0 3.5\n4 0\n0 9\n0 5\n").expect(2, "case.txt:2:3:");
}

#[test]
fn merge_piles_agrees_with_all_orders_of_moves() {
    fn cheapest(piles: &[i64]) -> i64 {
        let join = |at: usize| {
            let joined = piles[at] + piles[at + 1];
            joined + cheapest(&[&piles[..at], &[joined], &piles[at + 2..]].concat())
        };
        (0..piles.len() - 1).map(join).min().unwrap_or(0)
    }
    agrees("merge-piles", 100, 7, |input| cheapest(&numbers(input)[1..]).to_string());
}

/// Plays all games at once, turn by turn, and sums the chances that they are still going on.
fn expected_turns(sweets: &[i64]) -> f64 {
    let mut chances = std::collections::BTreeMap::from([(sweets.to_vec(), 1.0)]);
    let mut turns = 0.0;
    for _ in 0..200 {
        chances.retain(|bowls, _| bowls.iter().any(|&held| held > 0));
        turns += chances.values().sum::<f64>();
        for (bowls, chance) in std::mem::take(&mut chances) {
            for picked in 0..bowls.len() {
                let mut after = bowls.clone();
                after[picked] = (after[picked] - 1).max(0);
                *chances.entry(after).or_default() += chance / bowls.len() as f64;
            }
        }
    }
    turns
}

#[test]
fn bowls_agrees_with_a_game_that_is_played_out() {
    let plugin = plugin("bowls");
    for seed in 0..20 {
        let input = plugin.small_input(seed, 3).unwrap();
        let wanted = expected_turns(&numbers(&input)[1..]);
        for engine in plugin.engines() {
            let found: f64 =
                plugin.solve(input.as_bytes(), engine, &Budget::unlimited()).unwrap().trim().parse().unwrap();
            assert!((found - wanted).abs() < 1e-9 * wanted, "{engine} gives {found} for {wanted} on:\n{input}");
        }
    }
}
