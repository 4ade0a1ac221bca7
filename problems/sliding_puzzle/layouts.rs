//! The space of a pattern of `k` tiles, among other tiles that all look alike and move for free.
//!
//! A state is the order of the pattern's tiles, read row by row, and a layout: the cells that they occupy, and which
//! of the regions between them holds the blank. What can move depends on the layout alone, so that is tabulated once.

use statewalk::Lease;
use statewalk::kit::{BitBoard, Reordering, combinations};
use statewalk::prelude::*;

/// A state of the pattern, in a form that follows a slide cheaply.
#[derive(Clone, Copy, Default)]
pub struct Placing {
    pub occupied: u32,
    /// The rank of the tiles' order.
    pub order: u16,
    /// Any cell of the blank's region.
    pub blank: u8,
}

/// The sets of half a board's cells.
const HALF_SETS: usize = 1 << 13;

pub struct Layouts {
    pub tiles: usize,
    /// What the low half of the cells and the high half add to the rank of a set of occupied cells.
    set_ranks: Box<[[u32; HALF_SETS]; 2]>,
    low_cells: u32,
    /// For each such set: a nibble for each cell's region, and in the last three bytes the first region's layout.
    regions: Vec<[u8; 16]>,
    /// For each layout's moves: the next layout, and the tile's place in the order before and after.
    moves: Vec<(u32, u8, u8)>,
    first_moves: Vec<u32>,
    reordering: Reordering,
    _lease: Lease,
}

fn binomial(n: usize, k: usize) -> u32 {
    (0..k).fold(1, |product, i| product * n.saturating_sub(i) / (i + 1)) as u32
}

/// A tile's place in reading order: the number of tiles before its cell.
#[inline(always)]
fn place(occupied: u32, cell: u8) -> u8 {
    (occupied & ((1 << cell) - 1)).count_ones() as u8
}

impl Layouts {
    pub fn new(rows: usize, cols: usize, tiles: usize, budget: &Budget) -> Result<Layouts, Stop> {
        let board = BitBoard::new(rows, cols);
        let all = low_bits(rows * cols);
        let lease = budget.reserve(u64::from(binomial(rows * cols, tiles)) * (32 + 40 * tiles as u64))?;
        let term = |bits: u64, cell: usize, before: usize| {
            ones(bits).zip(before + 1..).map(|(bit, nth)| binomial(cell + bit, nth)).sum()
        };
        let low_cells = rows * cols / 2;
        let mut set_ranks = Box::new([[0; HALF_SETS]; 2]);
        for bits in (0..=all >> low_cells).filter(|bits| bits.count_ones() as usize <= tiles) {
            set_ranks[0][bits as usize] = term(bits, 0, 0);
            set_ranks[1][bits as usize] = term(bits, low_cells, tiles - bits.count_ones() as usize);
        }
        let reordering = Reordering::new(tiles, cols - 1);
        let mut layouts = Layouts {
            tiles,
            set_ranks,
            low_cells: low_cells as u32,
            regions: Vec::new(),
            moves: Vec::new(),
            first_moves: vec![0],
            reordering,
            _lease: lease,
        };

        let mut list = Vec::new();
        for occupied in combinations(all, tiles) {
            let mut entry = [0; 16];
            let first = list.len();
            let mut open = all & !occupied;
            entry[13..].copy_from_slice(&(first as u32).to_le_bytes()[..3]);
            while open != 0 {
                let region = board.flood(open & open.wrapping_neg(), open);
                ones(region).for_each(|cell| entry[cell / 2] |= ((list.len() - first) as u8) << (cell % 2 * 4));
                list.push((occupied as u32, region));
                open &= !region;
            }
            layouts.regions.push(entry);
        }
        let mut meter = budget.meter();
        for (occupied, region) in list {
            meter.tick(1)?;
            for from in ones(occupied.into()) {
                for to in ones(board.spread(1 << from) & region) {
                    let after = occupied ^ 1 << from ^ 1 << to;
                    layouts.moves.push((
                        layouts.layout(after, from as u8),
                        place(occupied, from as u8),
                        place(after, to as u8),
                    ));
                }
            }
            layouts.first_moves.push(layouts.moves.len() as u32);
        }
        Ok(layouts)
    }

    #[inline(always)]
    fn layout(&self, occupied: u32, blank: u8) -> u32 {
        let low = (occupied & ((1 << self.low_cells) - 1)) as usize % HALF_SETS;
        let high = (occupied >> self.low_cells) as usize % HALF_SETS;
        let entry = &self.regions[(self.set_ranks[0][low] + self.set_ranks[1][high]) as usize];
        (u32::from_le_bytes(entry[12..].try_into().unwrap_or_default()) >> 8)
            + u32::from(entry[usize::from(blank / 2 % 16)] >> (blank % 2 * 4) & 15)
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        self.first_moves.len() as u32 - 1
    }

    #[inline(always)]
    pub fn size(&self) -> u64 {
        factorial(self.tiles) * u64::from(self.count())
    }

    /// The order comes first, so that a slide that keeps it stays nearby in the table.
    #[inline(always)]
    pub fn index(&self, placing: Placing) -> u64 {
        u64::from(placing.order) * u64::from(self.count()) + u64::from(self.layout(placing.occupied, placing.blank))
    }

    #[inline(always)]
    fn reorder(&self, order: u32, before: u8, after: u8) -> u32 {
        self.reordering.apply(self.reordering.shift(before.into(), after.into()), order)
    }

    #[inline(always)]
    pub fn slide(&self, placing: Placing, from: u8, to: u8) -> Placing {
        let occupied = placing.occupied ^ 1 << from ^ 1 << to;
        Placing {
            occupied,
            order: self.reorder(placing.order.into(), place(placing.occupied, from), place(occupied, to)) as u16,
            blank: from,
        }
    }

    /// Every pattern here has fewer than 2^32 states.
    #[inline(always)]
    pub fn neighbours(&self, index: u64, mut emit: impl FnMut(u64)) {
        let order = index as u32 / self.count();
        let layout = (index as u32 % self.count()) as usize;
        for &(next, before, after) in
            &self.moves[self.first_moves[layout] as usize..self.first_moves[layout + 1] as usize]
        {
            emit(u64::from(self.reorder(order, before, after) * self.count() + next));
        }
    }
}
