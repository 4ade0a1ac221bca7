//! The suite's inputs: two for each bundled problem, the same on every machine.
//!
//! They are as large as the slowest engines allow in the suite's time, which is often beyond the judge's limits. Their
//! seeds were chosen for that, and so that no case is settled without a search.

use oorandom::Rand64;

use crate::base::files::Error;
use crate::input::Params;
use crate::plugin::Plugin;
use crate::tools::generate::Generator;

/// The default time limit of one run, with its tables.
pub(crate) const SECONDS_FOR_A_RUN: u64 = 1;

struct Dice(Rand64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0.rand_range(0..end as u64) as usize
    }

    /// A line of numbers from 1 to `most`.
    fn numbers(&mut self, count: usize, most: usize) -> String {
        joined((0..count).map(|_| 1 + self.below(most)), " ")
    }

    /// The numbers of a range in any order.
    fn shuffled(&mut self, range: std::ops::Range<usize>) -> Vec<usize> {
        let mut items = Vec::from_iter(range);
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
        items
    }

    /// Rows of symbols, each of which is as likely as it is frequent in `symbols`.
    fn cells(&mut self, rows: usize, cols: usize, symbols: &str) -> Vec<Vec<char>> {
        let mut row = || Vec::from_iter((0..cols).map(|_| char::from(symbols.as_bytes()[self.below(symbols.len())])));
        (0..rows).map(|_| row()).collect()
    }

    fn grid(&mut self, rows: usize, cols: usize, symbols: &str) -> String {
        lines(&self.cells(rows, cols, symbols), "")
    }

    /// A square with a wall around it, and with each of `marks` somewhere inside.
    fn room(&mut self, side: usize, symbols: &str, wall: char, marks: &str) -> Vec<Vec<char>> {
        let mut cells = self.cells(side, side, symbols);
        for place in 0..side {
            for (row, col) in [(0, place), (side - 1, place), (place, 0), (place, side - 1)] {
                cells[row][col] = wall;
            }
        }
        let inside = side - 2;
        for (mark, place) in marks.chars().zip(self.shuffled(0..inside * inside)) {
            cells[1 + place / inside][1 + place % inside] = mark;
        }
        cells
    }

    /// A board of the sliding puzzle that so many random moves lead to.
    fn slid(&mut self, rows: usize, cols: usize, moves: usize) -> String {
        let mut tiles = Vec::from_iter((1..rows * cols).chain([0]));
        let mut blank = rows * cols - 1;
        for _ in 0..moves {
            let is_beside =
                |cell: &usize| (cell / cols).abs_diff(blank / cols) + (cell % cols).abs_diff(blank % cols) == 1;
            let neighbours = Vec::from_iter((0..rows * cols).filter(is_beside));
            let next = neighbours[self.below(neighbours.len())];
            tiles.swap(blank, next);
            blank = next;
        }
        joined(tiles.chunks(cols).map(|row| joined(row, " ")), "\n")
    }

    /// A symmetric matrix with zeros on its diagonal, and elsewhere a million numbers from `least` on.
    fn matrix(&mut self, count: usize, least: i64) -> String {
        let drawn = Vec::from_iter((0..count * count).map(|_| least + self.below(1_000_000) as i64));
        let entry = |row: usize, col: usize| if row == col { 0 } else { drawn[row.min(col) * count + row.max(col)] };
        format!("{count}\n{}", joined((0..count).map(|row| joined((0..count).map(|col| entry(row, col)), " ")), "\n"))
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

fn lines(cells: &[Vec<char>], separator: &str) -> String {
    joined(cells.iter().map(|row| joined(row, separator)), "\n")
}

fn dust(dice: &mut Dice, seconds: usize) -> String {
    let row = |row: usize| format!("{} {}", if row / 2 == 10 { -1 } else { 0 }, dice.numbers(49, 1000));
    format!("50 50 {seconds}\n{}", joined((0..50).map(row), "\n"))
}

fn flights(dice: &mut Dice, cities: usize) -> String {
    let flights = (0..8 * cities).map(|_| dice.numbers(2, cities));
    format!("{cities} {}\n{}", 8 * cities, joined(flights, "\n"))
}

fn robot(dice: &mut Dice, side: usize) -> String {
    let mut room = dice.room(side, &format!("{}1", "0".repeat(200)), '1', "");
    room[side / 2][side / 2] = '0';
    format!("{side} {side}\n{0} {0} 0\n{1}", side / 2, lines(&room, " "))
}

/// A snake that runs along the walls, and eats the apples of the top row.
fn snake(_: &mut Dice, turns: usize) -> String {
    let apples = joined((2..=50).map(|col| format!("1 {col}")), "\n");
    format!("100\n49\n{apples}\n{turns}\n{}", joined((1..=turns).map(|turn| format!("{} D", 99 * turn)), "\n"))
}

/// How a problem's two inputs are made.
enum Recipe {
    /// By `gen` with these seeds.
    Generated([u64; 2]),
    /// By a function with these sizes, each of which is its own seed too.
    Sized([usize; 2], fn(&mut Dice, usize) -> String),
}

fn recipe(problem: &str) -> Option<Recipe> {
    use Recipe::{Generated, Sized};
    Some(match problem {
        "bowls" => Sized([60, 150], |dice, count| format!("{count}\n{}", dice.numbers(count, 3))),
        "bridge" => Sized([13, 15], |dice, count| format!("{count}\n{}", dice.numbers(count, 1000))),
        "burnt-pancake" => Sized([6, 7], |dice, count| {
            let sizes = dice.shuffled(1..count + 1).into_iter();
            format!("{count}\n{}", joined(sizes.map(|size| format!("{}{size}", ["", "-"][dice.below(2)])), " "))
        }),
        "cart" => Sized([40, 100], |dice, side| format!("{side} {side} 4 10\n{}", dice.grid(side, side, "123456789"))),
        "connect-four" => Generated([14, 23]),
        "counting-tilings" => Sized([6, 8], |_, rows| format!("{rows} 1000")),
        "domino-tilings" => Sized([8, 10], |_, rows| format!("{rows} 14")),
        "dust" => Sized([300, 1000], dust),
        "eight-puzzle" => Sized([200, 1000], |dice, moves| dice.slid(3, 3, moves)),
        "elevator-rides" => Sized([14, 16], |dice, count| format!("{count} 1000\n{}", dice.numbers(count, 600))),
        "endgame" => Generated([2, 3]),
        "exam-seating" => Sized([10, 14], |dice, cols| format!("1\n30 {cols}\n{}", dice.grid(30, cols, ".......x"))),
        "grid-cycles" => Sized([9, 11], |dice, side| format!("{side} {side}\n{}", dice.grid(side, side, "."))),
        "grid-paths" => Sized([7, 9], |dice, side| format!("{side} {side}\n{}", dice.grid(side, side, "."))),
        "grouping" => Sized([13, 14], |dice, count| dice.matrix(count, -500_000)),
        "hamiltonian-flights" => Sized([14, 17], flights),
        "hanoi" => Sized([8, 9], |dice, count| format!("{count}\n{}", dice.numbers(count, 3))),
        "key-maze" => Sized([91, 94], |dice, side| {
            format!("{side} {side}\n{}", lines(&dice.room(side, "......#", '#', "01abcdefABCDEF"), ""))
        }),
        "kings" => Sized([11, 14], |_, side| format!("{side} {side}")),
        "lab" => Generated([330, 1]),
        "life" => Sized([32, 64], |dice, side| format!("{side} {side} 10000\n{}", dice.grid(side, side, "..#"))),
        "lights-out" => Sized([6, 8], |dice, cols| dice.grid(300, cols, "#O")),
        "marble-escape" => Sized([56, 89], |dice, side| {
            format!("{side} {side}\n{}", lines(&dice.room(side, "......#", '#', "ORB"), ""))
        }),
        "merge-piles" => Sized([60, 150], |dice, count| format!("{count}\n{}", dice.numbers(count, 1_000_000))),
        "merge-tiles" => Generated([10, 30]),
        "no-cheating" => Sized([12, 14], |dice, cols| format!("1\n80 {cols}\n{}", dice.grid(80, cols, "....x"))),
        "octal-game" => Sized([500, 1500], |dice, most| format!("0.77\n20\n{}", dice.numbers(20, most))),
        "pancake" => Sized([8, 9], |dice, count| format!("{count}\n{}", joined(dice.shuffled(1..count + 1), " "))),
        "peg-solitaire" => Generated([334, 116]),
        "pocket-cube" => Sized([8, 15], |dice, turns| {
            joined(
                (0..turns).map(|turn| format!("{}{}", ["U", "R", "F"][turn % 3], ["", "'", "2"][dice.below(3)])),
                " ",
            )
        }),
        "removal-game" => Sized([60, 500], |dice, count| format!("{count}\n{}", dice.numbers(count, 1000))),
        "robot-vacuum" => Sized([991, 998], robot),
        "rush-hour" => Generated([161, 964]),
        "salesman" => Sized([14, 16], |dice, cities| dice.matrix(cities, 1)),
        "sliding-puzzle" => Sized([169, 241], |dice, moves| dice.slid(2, 5, moves)),
        "snake" => Sized([1000, 5000], snake),
        "sokoban" => Generated([199, 166]),
        "stacking-game" => Generated([58, 103]),
        "stacking-game-2" => Generated([22, 58]),
        "swap-game" => {
            Sized([1, 2], |dice, _| joined(dice.shuffled(1..10).chunks(3).map(|row| joined(row, " ")), "\n"))
        }
        "time-windows" => Generated([17, 21]),
        "water-sort" => Sized([4, 5], |dice, colours| {
            let units =
                Vec::from_iter(dice.shuffled(0..4 * colours).into_iter().map(|unit| char::from(b'A' + unit as u8 / 4)));
            format!("{} 4\n{}\n-\n-", colours + 2, joined(units.chunks(4).map(String::from_iter), "\n"))
        }),
        _ => return None,
    })
}

/// The names and the texts of a problem's inputs. One that is not bundled gets two of the largest that `gen` makes.
pub(crate) fn inputs(plugin: &Plugin, params: &Params) -> Result<Vec<(String, String)>, Error> {
    let generator = Generator { plugin, params };
    let is_bundled = plugin.blueprint.rules_version.is_some();
    let mut inputs = Vec::new();
    for place in 0..2 {
        let text = match recipe(plugin.name()).filter(|_| is_bundled) {
            Some(Recipe::Generated(seeds)) => generator.numbered(seeds[place], 0, 1)?.text,
            Some(Recipe::Sized(sizes, make)) => make(&mut Dice(Rand64::new(sizes[place] as u128)), sizes[place]) + "\n",
            None => generator.numbered(1 + place as u64, 1, 2)?.text,
        };
        inputs.push((format!("suite/{}", place + 1), text));
    }
    Ok(inputs)
}
