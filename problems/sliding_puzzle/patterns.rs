//! Additive pattern databases (Korf and Felner, 2002): each group of tiles pays only for its own slides.
//!
//! A square board is also looked up mirrored in its main diagonal.

use std::sync::Arc;

use statewalk::prelude::*;
use statewalk::search::{Abstraction, PatternDb};

use super::layouts::{Layouts, Placing};
use super::tiles::{Slide, Tiles};

/// Groups of tiles that together hold every tile.
pub struct Partition {
    groups: Vec<(Vec<u8>, Arc<Layouts>)>,
    cells: u8,
    views: usize,
    /// For each view: where each cell is seen, and which group each tile is seen to belong to.
    seen_at: [[u8; 32]; 2],
    seen_in: [[u8; 32]; 2],
}

const FIFTEEN_SMALL: &[&[u8]] = &[&[1, 5, 6, 9, 10, 13], &[7, 8, 11, 12, 14, 15], &[2, 3, 4]];
const FIFTEEN_LARGE: &[&[u8]] = &[&[1, 2, 3, 4, 5, 6, 7, 8], &[9, 10, 11, 12, 13, 14, 15]];
const TWENTY_FOUR_SMALL: &[&[u8]] =
    &[&[1, 2, 3, 6, 7], &[4, 5, 9, 10, 15], &[11, 16, 17, 21, 22], &[8, 12, 13, 14, 18], &[19, 20, 23, 24]];
const TWENTY_FOUR_LARGE: &[&[u8]] =
    &[&[1, 2, 3, 6, 7, 8], &[4, 5, 9, 10, 14, 15], &[11, 12, 16, 17, 21, 22], &[13, 18, 19, 20, 23, 24]];

/// The large tables for this shape if they have been built, or else small ones.
pub fn database(rows: usize, cols: usize, budget: &Budget) -> Result<PatternDb<Partition, 10>, Stop> {
    // Any other shape is cut into blocks along its long side.
    let mut tiles: Vec<u8> = (1..(rows * cols) as u8).collect();
    tiles.sort_by_key(|tile| if cols > rows { usize::from(tile - 1) % cols } else { 0 });
    let blocks: Vec<&[u8]> = tiles
        .rchunks(match rows * cols {
            0..=9 => 4,
            10..=16 => 6,
            _ => 5,
        })
        .collect();
    let (small, large) = match (rows, cols) {
        (4, 4) => (FIFTEEN_SMALL, Some(FIFTEEN_LARGE)),
        (5, 5) => (TWENTY_FOUR_SMALL, Some(TWENTY_FOUR_LARGE)),
        _ => (&blocks[..], None),
    };
    let name = |groups: &[&[u8]]| {
        groups.iter().fold(format!("sliding-{rows}x{cols}-by-"), |name, group| name + &group.len().to_string())
    };
    let large =
        large.map(|groups| PatternDb::large(&name(groups), || Partition::new(rows, cols, groups, budget), budget));
    match large.transpose()?.flatten() {
        Some(tables) => Ok(tables),
        None => PatternDb::build(&name(small), Partition::new(rows, cols, small, budget)?, budget),
    }
}

impl Partition {
    fn new(rows: usize, cols: usize, groups: &[&[u8]], budget: &Budget) -> Result<Partition, Stop> {
        let views = if rows == cols { 2 } else { 1 };
        let mut partition = Partition {
            groups: Vec::new(),
            cells: (rows * cols) as u8,
            views,
            seen_at: [[0; 32]; 2],
            seen_in: [[0; 32]; 2],
        };
        for tiles in groups {
            let layouts = match partition.groups.iter().find(|group| group.1.tiles == tiles.len()) {
                Some(group) => group.1.clone(),
                None => Arc::new(Layouts::new(rows, cols, tiles.len(), budget)?),
            };
            partition.groups.push((tiles.to_vec(), layouts));
        }
        for view in 0..views {
            for cell in 0..rows * cols {
                let seen = if view == 0 { cell } else { cell % cols * cols + cell / cols } as u8;
                partition.seen_at[view][cell] = seen;
                partition.seen_in[view][cell + 1] =
                    groups.iter().position(|tiles| tiles.contains(&(seen + 1))).unwrap_or(0) as u8;
            }
        }
        Ok(partition)
    }

    /// A group's placing on a board that has `tile_at(cell)` on each cell.
    fn placing(&self, pattern: usize, tile_at: impl Fn(u8) -> u8) -> Placing {
        let mut placing = Placing::default();
        let mut order = Vec::new();
        for cell in 0..self.cells {
            match self.groups[pattern].0.iter().position(|&tile| tile == tile_at(cell)) {
                Some(member) => {
                    placing.occupied |= 1 << cell;
                    order.push(member as u8);
                }
                None if tile_at(cell) == 0 => placing.blank = cell,
                None => {}
            }
        }
        Placing { order: Permutation::from_items(&order).rank(order.len()) as u16, ..placing }
    }
}

impl Abstraction<Tiles> for Partition {
    type Key = Placing;
    const ADDITIVE: bool = true;

    fn patterns(&self) -> usize {
        self.groups.len()
    }

    fn views(&self) -> usize {
        self.views
    }

    #[inline(always)]
    fn size(&self, pattern: usize) -> u64 {
        self.groups[pattern].1.size()
    }

    fn goals(&self, pattern: usize, mut emit: impl FnMut(u64)) {
        emit(self.index(pattern, self.placing(pattern, |cell| (cell + 1) % self.cells)));
    }

    #[inline(always)]
    fn neighbours(&self, pattern: usize, index: u64, emit: impl FnMut(u64)) {
        self.groups[pattern].1.neighbours(index, emit);
    }

    fn key(&self, tiles: &Tiles, view: usize, pattern: usize) -> Placing {
        let seen = |cell: u8| self.seen_at[view][usize::from(cell)];
        self.placing(pattern, |cell| tiles.at(seen(cell)).checked_sub(1).map_or(0, |home| seen(home) + 1))
    }

    #[inline(always)]
    fn index(&self, pattern: usize, placing: Placing) -> u64 {
        self.groups[pattern].1.index(placing)
    }

    #[inline(always)]
    fn payer(&self, slide: Slide, view: usize) -> usize {
        self.seen_in[view & 1][usize::from(slide.tile & 31)].into()
    }

    #[inline(always)]
    fn follow(&self, placing: Placing, slide: Slide, _: &Tiles, view: usize, pattern: usize) -> Placing {
        let seen = |cell: u8| self.seen_at[view & 1][usize::from(cell & 31)];
        self.groups[pattern].1.slide(placing, seen(slide.from), seen(slide.to))
    }
}
