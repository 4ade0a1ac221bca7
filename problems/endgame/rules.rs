//! Chess with a king and one or two more men, against a bare king.
//!
//! Without pawns the colours are alike, so the stronger side is called White here, whichever it is.
//!
//! Squares are numbered from a1 along the ranks, and a set of them is a word.

use std::fmt;
use std::ops::RangeInclusive;

use statewalk::prelude::*;

const WHITE_KING: usize = 0;
const BLACK_KING: usize = 1;

/// The men on the board.
pub struct Material {
    /// Their letters: both kings, and then White's others.
    pub men: Vec<u8>,
}

/// A man that has been taken shares the white king's square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub squares: [u8; 4],
    pub is_whites_turn: bool,
}

#[derive(Clone, Copy)]
pub struct Move {
    man: u8,
    from: u8,
    to: u8,
}

/// `Qd1-d8`
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |square: u8| format!("{}{}", char::from(b'a' + square % 8), square / 8 + 1);
        write!(f, "{}{}-{}", char::from(self.man.to_ascii_uppercase()), name(self.from), name(self.to))
    }
}

/// Each of these squares, moved by so many files and ranks, unless that leaves the board.
#[inline(always)]
fn shifted(squares: u64, (files, ranks): (i32, i32)) -> u64 {
    const A_FILE: u64 = 0x0101_0101_0101_0101;
    let staying = A_FILE * u64::from(if files > 0 { 0xff >> files } else { 0xffu8 << -files });
    let distance = 8 * ranks + files;
    if distance > 0 { (squares & staying) << distance } else { (squares & staying) >> -distance }
}

/// The squares that a man attacks, up to and with the first that is occupied.
#[inline(always)]
fn attacks(man: u8, from: u8, occupied: u64) -> u64 {
    const STRAIGHT: [(i32, i32); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
    const DIAGONAL: [(i32, i32); 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
    let step = |ways: [(i32, i32); 4]| ways.iter().fold(0, |all, &way| all | shifted(1 << from, way));
    let ray = |way| shifted((0..6).fold(1 << from, |free, _| free | shifted(free, way) & !occupied), way);
    let slide = |ways: [(i32, i32); 4]| ray(ways[0]) | ray(ways[1]) | ray(ways[2]) | ray(ways[3]);
    match man {
        b'Q' => slide(STRAIGHT) | slide(DIAGONAL),
        b'R' => slide(STRAIGHT),
        b'B' => slide(DIAGONAL),
        b'N' => step([(1, 2), (2, 1), (-1, 2), (-2, 1)]) | step([(1, -2), (2, -1), (-1, -2), (-2, -1)]),
        _ => step(STRAIGHT) | step(DIAGONAL),
    }
}

impl Position {
    #[inline(always)]
    pub fn is_on_board(&self, man: usize) -> bool {
        man <= BLACK_KING || self.squares[man] != self.squares[WHITE_KING]
    }

    #[inline(always)]
    fn white_men(self, material: &Material) -> impl Iterator<Item = usize> {
        (0..material.men.len()).filter(move |&man| man != BLACK_KING && self.is_on_board(man))
    }

    #[inline(always)]
    fn white_squares(&self, material: &Material) -> u64 {
        self.white_men(material).fold(0, |all, man| all | 1 << self.squares[man])
    }

    /// The black king blocks nothing, so that it cannot retreat along a line of attack.
    #[inline(always)]
    fn attacked(&self, material: &Material) -> u64 {
        let white = self.white_squares(material);
        self.white_men(material).fold(0, |all, man| all | attacks(material.men[man], self.squares[man], white))
    }

    #[inline(always)]
    pub fn is_check(&self, material: &Material) -> bool {
        self.attacked(material) >> self.squares[BLACK_KING] & 1 == 1
    }

    /// Whether the kings stand apart, and no two men share a square.
    #[inline(always)]
    pub fn has_room(&self, material: &Material) -> bool {
        let [white_king, black_king, ..] = self.squares;
        let occupied = self.white_squares(material) | 1 << black_king;
        occupied.count_ones() as usize == self.white_men(material).count() + 1
            && attacks(b'K', white_king, 0) >> black_king & 1 == 0
    }

    /// The position after a man has moved. Those on the black king's new square are taken.
    #[inline(always)]
    fn moving(&self, man: usize, to: u8, material: &Material) -> Position {
        let mut squares = self.squares;
        squares[man] = to;
        for other in 2..material.men.len() {
            if !self.is_on_board(other) || man == BLACK_KING && squares[other] == to {
                squares[other] = squares[WHITE_KING];
            }
        }
        Position { squares, is_whites_turn: !self.is_whites_turn }
    }

    /// Each white man, and each free square that it can go to. A move of White's looks the same backwards.
    #[inline(always)]
    fn white_steps(&self, material: &Material, mut emit: impl FnMut(usize, u8)) {
        let occupied = self.white_squares(material) | 1 << self.squares[BLACK_KING];
        for man in self.white_men(material) {
            let guarded = if man == WHITE_KING { attacks(b'k', self.squares[BLACK_KING], 0) } else { 0 };
            let targets = attacks(material.men[man], self.squares[man], occupied) & !occupied & !guarded;
            ones(targets).for_each(|to| emit(man, to as u8));
        }
    }
}

impl GameState for Position {
    type Context = Material;
    type Move = Move;

    /// A position that cannot arise has no moves.
    #[inline(always)]
    fn moves(&self, material: &Material, mut emit: impl FnMut(Move, Position, Turn)) {
        let mut play = |man: usize, to: u8| {
            emit(
                Move { man: material.men[man], from: self.squares[man], to },
                self.moving(man, to, material),
                Turn::OTHER,
            );
        };
        if !self.has_room(material) {
            return;
        }
        if !self.is_whites_turn {
            let escapes = attacks(b'k', self.squares[BLACK_KING], 0) & !self.attacked(material);
            ones(escapes).for_each(|to| play(BLACK_KING, to as u8));
        } else if !self.is_check(material) {
            self.white_steps(material, play);
        }
    }

    fn score(&self, material: &Material) -> i64 {
        -i64::from(!self.is_whites_turn && self.has_room(material) && self.is_check(material))
    }
}

impl Retractable for Position {
    #[inline(always)]
    fn retractions(&self, material: &Material, mut emit: impl FnMut(Position)) {
        if !self.is_whites_turn {
            return self.white_steps(material, |man, from| emit(self.moving(man, from, material)));
        }
        let black_king = self.squares[BLACK_KING];
        for from in ones(attacks(b'k', black_king, 0) & !self.white_squares(material)) {
            let earlier = self.moving(BLACK_KING, from as u8, material);
            emit(earlier);
            for taken in (2..material.men.len()).filter(|&man| !self.is_on_board(man)) {
                let mut squares = earlier.squares;
                squares[taken] = black_king;
                emit(Position { squares, ..earlier });
            }
        }
    }
}

impl Shaped for Position {
    type Shape = (RangeInclusive<u8>, Digits<[u8; 4]>);

    fn shape(material: &Material) -> Self::Shape {
        (0..=1, Digits::new(material.men.len(), 64))
    }

    #[inline(always)]
    fn parts(&self) -> (u8, [u8; 4]) {
        (self.is_whites_turn.into(), self.squares)
    }

    #[inline(always)]
    fn from_parts((turn, squares): (u8, [u8; 4])) -> Position {
        Position { squares, is_whites_turn: turn == 1 }
    }

    fn symmetry(_: &Material) -> Symmetry<Position> {
        Symmetry::cells(&Grid::from_fn(8, 8, |_| ()))
    }
}
