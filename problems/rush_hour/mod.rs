//! Slide cars along their lanes in a 6 x 6 lot until car `A` touches the right edge.
//!
//! A car never leaves its lane, so a state is three bits for each car's place in it, and the lot is one word.
//! Input: 36 characters on one line or six: `.` or `o` empty, `x` a wall, and a capital for each car.

use std::fmt;

use statewalk::prelude::*;

const SYMBOLS: &str = ".oxABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The cell after the third row.
const EXIT: usize = 18;
const THIRD_ROW: u64 = 0b11_1111 << 12;

/// The plugin, and its case. Cell `(row, col)` is bit `6 * row + col`, and car 0 is `A`.
pub struct Lot {
    walls: u64,
    cars: Vec<Car>,
    start: Places,
}

struct Car {
    name: char,
    /// Its cells at the start of its lane.
    body: u64,
    /// From one cell of the lane to the next: 1 or 6.
    stride: u64,
    last_place: u64,
}

/// How far along its lane each car is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Places(u64);

#[derive(Clone, Copy)]
pub struct Drive {
    car: char,
    way: Direction,
    far: u64,
}

impl Places {
    #[inline(always)]
    fn cells(self, lot: &Lot) -> impl Iterator<Item = u64> + '_ {
        lot.cars.iter().enumerate().map(move |(index, car)| car.body << (car.stride * (self.0 >> (3 * index) & 7)))
    }
}

impl SearchState for Places {
    type Context = Lot;
    type Move = Drive;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, lot: &Lot, mut emit: impl FnMut(Drive, Places, Unit)) {
        let taken = self.cells(lot).fold(lot.walls, |taken, cells| taken | cells);
        for (index, (car, cells)) in lot.cars.iter().zip(self.cells(lot)).enumerate() {
            let place = self.0 >> (3 * index) & 7;
            let others = taken ^ cells;
            let forwards = if car.stride == 1 { Direction::Right } else { Direction::Down };
            for far in (1..place + 1).take_while(|far| cells >> (far * car.stride) & others == 0) {
                let drive = Drive { car: car.name, way: forwards.reverse(), far };
                emit(drive, Places(self.0 - (far << (3 * index))), Unit);
            }
            for far in (1..car.last_place - place + 1).take_while(|far| cells << (far * car.stride) & others == 0) {
                emit(Drive { car: car.name, way: forwards, far }, Places(self.0 + (far << (3 * index))), Unit);
            }
        }
    }

    #[inline(always)]
    fn is_goal(&self, lot: &Lot) -> bool {
        self.0 & 7 == lot.cars[0].last_place
    }
}

/// The cells after the last of `car`, and before the cell `end`.
fn cells_between(car: u64, end: usize) -> u64 {
    low_bits(end) & !low_bits(64 - car.leading_zeros() as usize)
}

/// Each car between `A` and the exit must move, and then `A`.
fn blockers(places: &Places, lot: &Lot) -> u64 {
    let own = places.cells(lot).next().unwrap_or(0);
    let way_out = cells_between(own, EXIT);
    places.cells(lot).filter(|cells| cells & way_out != 0).count() as u64 + u64::from(way_out != 0)
}

impl fmt::Display for Drive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.car, self.way, self.far)
    }
}

impl Lot {
    fn draw(&self, places: &Places) -> Picture {
        Picture::new(6, 6, |at| match places.cells(self).position(|cells| cells >> (6 * at.row + at.col) & 1 == 1) {
            Some(0) => Paint::Red.cell('A'),
            Some(car) => Paint::nth(car % 6).cell(self.cars[car].name),
            None if self.walls >> (6 * at.row + at.col) & 1 == 1 => Paint::Wall.cell('x'),
            None => Cell::default(),
        })
    }
}

/// The cells of a car that starts at `first`, unless it would leave the lot.
fn body(first: u64, len: u64, stride: u64) -> Option<u64> {
    (first / stride % 6 + len <= 6).then(|| (0..len).map(|step| 1 << (first + step * stride)).sum())
}

/// The 36 symbols, in reading order.
fn read_cells(input: &mut impl Source) -> Result<Grid<u8>, InputError> {
    let lines = input.count_lines("lines", 1..=6)?.get();
    input.require(lines == 1 || lines == 6, "expected the lot on one line or on six")?;
    // A row of the Rush Hour database has the fewest moves before the board, and its number of states after it.
    let is_at_number = |next: Option<u8>| lines == 1 && next.is_some_and(|next| next.is_ascii_digit());
    let is_row = input.forgives() && is_at_number(input.peek());
    if is_row {
        input.int("moves", 0..=u32::MAX)?;
        let cells = input.each("cell", 36, |input, _| input.symbol("cell", SYMBOLS))?;
        if is_at_number(input.peek()) {
            input.int("states", 0..=u32::MAX)?;
        }
        Ok(Grid::from_vec(6, 6, cells))
    } else {
        input.grid(lines, 36 / lines, |input, _| input.symbol("cell", SYMBOLS))
    }
}

impl SearchProblem for Lot {
    type Case = Lot;
    type State = Places;

    fn about() -> About {
        About::new("rush-hour", "Fewest slides that get a car out of a 6 x 6 jam")
            .format("36 characters on one line or six: `.` or `o` empty, `x` a wall, `A` the car in the third row, other capitals cars of 2 or 3 cells", "the fewest moves until `A` touches the right edge, or -1")
            .samples(samples!["jam", "walled-in"])
    }

    fn read(input: &mut impl Source) -> Result<Lot, InputError> {
        let grid = read_cells(input)?;
        let cells_of = |symbol: u8| grid.bits(|&cell| cell == symbol);
        let mut lot = Lot { walls: cells_of(b'x'), cars: Vec::new(), start: Places(0) };
        for (name, cells) in ('A'..='Z').map(|name| (name, cells_of(name as u8))).filter(|&(_, cells)| cells != 0) {
            let first = u64::from(cells.trailing_zeros());
            let len = u64::from(cells.count_ones());
            let Some(stride) =
                [1, 6].into_iter().find(|&stride| (2..=3).contains(&len) && body(first, len, stride) == Some(cells))
            else {
                let row = first / 6 + 1;
                let col = first % 6 + 1;
                return Err(input.error(format!(
                    "expected car `{name}`, which starts in row {row}, column {col}, to be 2 or 3 cells in a line"
                )));
            };
            let place = first / stride % 6;
            lot.start.0 |= place << (3 * lot.cars.len());
            lot.cars.push(Car { name, body: cells >> (place * stride), stride, last_place: 6 - len });
        }
        input.require(
            cells_of(b'A') != 0 && cells_of(b'A') & !THIRD_ROW == 0,
            "expected car `A` to lie along the third row",
        )?;
        Ok(lot)
    }

    /// Random letters would never form cars, so this parks cars one by one, and skips those that do not fit.
    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        let mut lot = [b'.'; 36];
        let mut names = b'B'..;
        let first = 12 + dice.int("A's column", 0..=4)?;
        lot[first..first + 2].fill(b'A');
        let scale = dice.len("tenths full", 0..=10)?;
        dice.each("tenth", scale, |dice, _| {
            dice.each("car", 4, |dice, _| {
                let first = dice.int("cell", 0..=35)?;
                let len = dice.int("length", 1..=6)?;
                let stride = if dice.coin("across") { 1 } else { 6 };
                let cells = body(first, [2, 2, 2, 3, 3, 1][len as usize - 1], stride)
                    .filter(|&cells| ones(cells).all(|cell| lot[cell] == b'.'));
                let name = cells.and_then(|_| if len == 6 { Some(b'x') } else { names.next() });
                ones(cells.unwrap_or(0)).for_each(|cell| lot[cell] = name.unwrap_or(b'.'));
                Ok::<i32, InputError>(len)
            })
        })?;
        Ok(Some(lot.chunks(6).map(|row| String::from_utf8_lossy(row) + "\n").collect()))
    }

    fn starts(lot: &Lot) -> (Vec<Places>, &Lot) {
        (vec![lot.start], lot)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.heuristic("blockers", blockers).draw(Lot::draw)
    }
}
