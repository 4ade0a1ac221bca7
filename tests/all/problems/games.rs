use std::collections::{HashMap, HashSet};

use statewalk::Budget;

use super::{agrees, numbers};
use crate::support::{Random, plugin};

#[test]
fn removal_game() {
    fn total(numbers: &[i64]) -> i64 {
        let [_, later @ ..] = numbers else { return 0 };
        numbers.iter().sum::<i64>() - total(later).min(total(&numbers[..later.len()]))
    }
    agrees("removal-game", 40, 12, |input| total(&numbers(input)[1..]).to_string());
}

/// Connect Four as a list of stones for each column.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Stacks {
    columns: Vec<Vec<u8>>,
    rows: usize,
    stones: usize,
}

impl Stacks {
    fn new(columns: usize, rows: usize) -> Stacks {
        Stacks { columns: vec![Vec::new(); columns], rows, stones: 0 }
    }

    fn open(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].len() < self.rows).collect()
    }

    fn after(&self, column: usize) -> Stacks {
        let mut next = Stacks { stones: self.stones + 1, ..self.clone() };
        next.columns[column].push(self.stones as u8 % 2);
        next
    }

    fn wins_in(&self, column: usize) -> bool {
        let row = self.columns[column].len() as i32;
        let is_own = |col: i32, at: i32| {
            self.columns.get(col as usize).and_then(|stones| stones.get(at as usize)) == Some(&(self.stones as u8 % 2))
        };
        let run =
            |right: i32, up: i32| (1..).take_while(|far| is_own(column as i32 + far * right, row + far * up)).count();
        [(0, 1), (1, 0), (1, 1), (1, -1)].iter().any(|&(right, up)| run(right, up) + run(-right, -up) >= 3)
    }

    /// A win counts the turns that the winner would still have had on this board, that one included.
    fn score(&self, known: &mut HashMap<Stacks, i64>) -> i64 {
        if self.open().into_iter().any(|column| self.wins_in(column)) {
            return (self.stones..self.columns.len() * self.rows).step_by(2).count() as i64;
        } else if let Some(&score) = known.get(self) {
            return score;
        }
        let score = self.open().into_iter().map(|column| -self.after(column).score(known)).max().unwrap_or(0);
        known.insert(self.clone(), score);
        score
    }
}

#[test]
fn connect_four() {
    agrees("connect-four", 30, 1, |input| {
        let of_line = |line: &str| {
            let position =
                line.bytes().fold(Stacks::new(7, 6), |position, column| position.after(usize::from(column - b'1')));
            position.score(&mut HashMap::new()).to_string()
        };
        Vec::from_iter(input.lines().map(of_line)).join("\n")
    });
}

#[test]
fn connect_four_on_boards_with_odd_and_even_numbers_of_cells() {
    let mut dice = Random::new(4);
    for (columns, rows) in [(4, 4), (4, 5), (5, 4), (5, 5), (7, 5), (7, 9), (9, 7), (8, 8)] {
        let plugin = plugin("connect-four").with_param("columns", columns as i64).with_param("rows", rows as i64);
        let mut known = HashMap::new();
        let mut scores = HashSet::new();
        for _ in 0..200 {
            let mut position = Stacks::new(columns, rows);
            let mut line = String::new();
            for _ in 0..columns * rows - 1 - dice.below(12) {
                let quiet = Vec::from_iter(position.open().into_iter().filter(|&column| !position.wins_in(column)));
                let Some(&column) = quiet.get(dice.below(quiet.len().max(1))) else { break };
                position = position.after(column);
                line += &(column + 1).to_string();
            }
            let score = position.score(&mut known);
            for engine in ["alpha-beta", "minimax"].into_iter().filter(|_| position.stones + 12 >= columns * rows) {
                let found = plugin.solve(line.as_bytes(), engine, &Budget::unlimited()).unwrap();
                assert_eq!(found, format!("{score}\n"), "{engine} on {columns} x {rows}: {line}");
                scores.insert(score);
            }
        }
        assert!(scores.len() > 5, "{columns} x {rows}: {scores:?}");
    }
}
