//! Cycles, paths, trees and regions, against trying every set of links or cells.

use statewalk::dp::{Natural, WithCount};
use statewalk::prelude::*;

use super::layered::{agrees, gain_of};
use crate::support::{Desk, Random, on_threads};

/// A grid whose cells, links and bends have random gains, or are refused.
#[derive(Clone, Copy, Debug)]
struct Yard {
    seed: u64,
    rows: usize,
    cols: usize,
    figure: Figure,
    /// How many in ten of the uses, the omissions, and the links and bends.
    refusals: [usize; 3],
}

fn number(at: Point) -> u64 {
    (at.row * 64 + at.col) as u64
}

impl Yard {
    fn bend_gain(&self, at: Point, sides: [bool; 4]) -> Option<Gain> {
        let sides = sides.iter().fold(0, |bits, &has| 2 * bits + u64::from(has));
        gain_of(self.seed, 3 << 30 | number(at) << 4 | sides, self.refusals[2])
    }
}

impl ConnectedDp for Yard {
    fn size(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    fn figure(&self) -> Figure {
        self.figure
    }

    fn cell(&self, at: Point, is_used: bool) -> Option<Gain> {
        assert!(at.row < self.rows && at.col < self.cols);
        let used = gain_of(self.seed, number(at), self.refusals[0]);
        // A hole can always be left out.
        if is_used {
            used
        } else {
            used.map_or(Some(0), |_| gain_of(self.seed, 1 << 30 | number(at), self.refusals[1]))
        }
    }

    fn link(&self, from: Point, to: Point) -> Option<Gain> {
        assert!([Direction::Right, Direction::Down].iter().any(|&way| from.step(way) == to));
        gain_of(self.seed, 2 << 30 | number(from) << 12 | number(to), self.refusals[2])
    }

    fn bend(&self, at: Point, piece: Piece) -> Option<Gain> {
        self.bend_gain(at, Direction::ALL.map(|side| piece.has(side)))
    }
}

impl Yard {
    fn grid(&self) -> Grid<()> {
        Grid::from_fn(self.rows, self.cols, |_| ())
    }

    /// The links that no wall refuses, between cells that may be used.
    fn links(&self) -> Vec<[Point; 2]> {
        let grid = self.grid();
        let pairs = grid.points().flat_map(|at| grid.neighbours(at).map(move |(_, near)| [at, near]));
        let is_open = |at: &Point| self.cell(*at, true).is_some();
        pairs
            .filter(|pair| {
                number(pair[0]) < number(pair[1]) && pair.iter().all(is_open) && self.link(pair[0], pair[1]).is_some()
            })
            .collect()
    }

    /// The gain of these cells and links, if they are the figure.
    fn gain(&self, used: &[Point], links: &[[Point; 2]]) -> Option<Gain> {
        let has = |at: Point, side| links.contains(&[at, at.step(side)]) || links.contains(&[at.step(side), at]);
        let degree = |at: Point| links.iter().filter(|link| link.contains(&at)).count();
        let ends = |at: Point| match self.figure {
            Figure::Path(first, last) => usize::from(at == first) + usize::from(at == last),
            _ => 0,
        };
        let is_line = matches!(self.figure, Figure::Cycle | Figure::Path(..));
        let has_its_form = match self.figure {
            Figure::Tree => links.len() + 1 == used.len(),
            Figure::Region => {
                self.links().iter().all(|link| links.contains(link) == link.iter().all(|at| used.contains(at)))
            }
            _ => self.grid().points().all(|at| degree(at) + ends(at) == 2 * usize::from(used.contains(&at))),
        };
        let mut reached = vec![*used.first().filter(|_| has_its_form)?];
        while let Some(link) = links.iter().find(|link| reached.contains(&link[0]) != reached.contains(&link[1])) {
            reached.push(link[usize::from(reached.contains(&link[0]))]);
        }
        let grid = self.grid();
        let cells = grid.points().map(|at| self.cell(at, used.contains(&at)));
        let bends = used.iter().filter(|&&at| is_line && ends(at) == 0);
        let bends = bends.map(|&at| self.bend_gain(at, Direction::ALL.map(|side| has(at, side))));
        let total: Option<Gain> = cells.chain(bends).chain(links.iter().map(|link| self.link(link[0], link[1]))).sum();
        total.filter(|_| reached.len() == used.len() && reached.iter().all(|at| used.contains(at)))
    }

    fn totals(&self) -> Vec<Gain> {
        let grid = self.grid();
        let all = self.links();
        let of_cells = |cells: u64| {
            let used = Vec::from_iter(ones(cells).map(|cell| grid.point_of(cell)));
            self.gain(
                &used,
                &Vec::from_iter(all.iter().copied().filter(|link| link.iter().all(|at| used.contains(at)))),
            )
        };
        let of_links = |links: u64| {
            let links = Vec::from_iter(ones(links).map(|link| all[link]));
            self.gain(&Vec::from_iter(grid.points().filter(|at| links.iter().any(|link| link.contains(at)))), &links)
        };
        if self.figure == Figure::Region {
            return (0..1 << grid.cells().len()).filter_map(of_cells).collect();
        }
        let single_cells = (0..grid.cells().len()).filter_map(|cell| of_cells(1 << cell));
        (1..1 << all.len()).filter_map(of_links).chain(single_cells).collect()
    }

    fn gain_of_pieces(&self, pieces: &[Piece]) -> Gain {
        let pieces = Grid::from_vec(self.rows, self.cols, pieces.to_vec());
        let mut links = Vec::new();
        for (at, side) in pieces.points().flat_map(|at| Direction::ALL.map(|side| (at, side))) {
            assert_eq!(pieces[at].has(side), pieces.get(at.step(side)).is_some_and(|near| near.has(side.reverse())));
            links.extend((pieces[at].has(side) && number(at) < number(at.step(side))).then_some([at, at.step(side)]));
        }
        self.gain(&Vec::from_iter(pieces.points().filter(|&at| pieces[at].is_used())), &links).unwrap()
    }
}

#[test]
fn every_figure_agrees_with_trying_all_on_small_grids_with_holes() {
    let mut with_figures = [0; 4];
    for seed in 0..160 {
        let mut dice = Random::new(seed);
        let (rows, cols) = [(1, 1), (1, 4), (2, 2), (2, 5), (5, 2), (3, 3), (3, 3), (3, 4), (4, 3)][dice.below(9)];
        let [first, last] = [(); 2].map(|()| Point::new(dice.below(rows), dice.below(cols)));
        let kind = seed as usize % 4;
        let figure = [Figure::Cycle, Figure::Path(first, last), Figure::Tree, Figure::Region][kind];
        let yard = Yard { seed, rows, cols, figure, refusals: [dice.below(2), dice.below(3), dice.below(2)] };
        if yard.links().len() > 14 && figure != Figure::Region {
            continue;
        }
        let totals = yard.totals();
        with_figures[kind] += usize::from(totals.len() > 1);
        agrees!(dp::connected_dp, &yard, &totals, |pieces| yard.gain_of_pieces(pieces));
        if let Ok(ranked) = dp::bracket_dp(&yard, &Count::EXACT, &Budget::unlimited().with_witness()) {
            assert_eq!(ranked.value, Natural::from(totals.len() as u128), "{yard:?}");
            assert_eq!(ranked.witness.map(|pieces| yard.gain_of_pieces(&pieces)), totals.iter().copied().max());
        }
    }
    assert!(with_figures.iter().all(|&count| count >= 5), "{with_figures:?}");
}

#[test]
fn ranked_brackets_agree_with_hashed_ones_by_any_modulus_and_on_any_number_of_threads() {
    let mut zeros = 0;
    for seed in 0..36 {
        let mut dice = Random::new(seed);
        // From a side of 12, the array is cut into chunks.
        let short = if seed < 30 { 2 + dice.below(6) } else { 13 };
        let long = short + dice.below(if seed < 30 { 30 } else { 2 });
        let [first, last] = [0, long - 1].map(|row| Point::new(row, dice.below(short)));
        let across = |at: Point| Point::new(at.col, at.row);
        let figure =
            [Figure::Cycle, Figure::Path(last, first), Figure::Path(across(first), across(last))][seed as usize % 3];
        let (rows, cols) = if seed % 3 == 2 { (short, long) } else { (long, short) };
        let refusals = [seed as usize / 3 % 2, 0, usize::from(seed % 5 == 0 || seed >= 30)];
        let yard = Yard { seed, rows, cols, figure, refusals };
        let budget = Budget::unlimited();
        let exact = dp::connected_dp(&yard, &dp::CountExact, &budget).unwrap().value;
        zeros += usize::from(exact.bits() == 0);
        for (modulus, threads) in [(0, 8), (1, 1), (1 << 31, 2), (1_000_000_007, 1), (1 << 63, 2)] {
            let found = on_threads(threads, || dp::bracket_dp(&yard, &Count::modulo(modulus), &budget)).unwrap();
            let wanted = if modulus == 0 { exact.clone() } else { &exact % modulus };
            assert_eq!(found.value.to_string(), wanted.to_string(), "{yard:?} modulo {modulus}");
        }
    }
    assert!(zeros < 12, "{zeros}");
}

/// A minor of the Laplacian, by Bareiss's elimination.
fn kirchhoff(yard: &Yard) -> i128 {
    let cells = Vec::from_iter(yard.grid().points().filter(|&at| yard.cell(at, true).is_some()));
    let mut matrix = vec![vec![0i128; cells.len()]; cells.len()];
    for link in yard.links() {
        let [a, b] = link.map(|at| cells.iter().position(|&cell| cell == at).unwrap());
        for (row, col, change) in [(a, a, 1), (b, b, 1), (a, b, -1), (b, a, -1)] {
            matrix[row][col] += change;
        }
    }
    let mut pivot = 1;
    for done in 0..cells.len() - 1 {
        // The matrix is positive semidefinite, so one minor of 0 makes the whole 0.
        if matrix[done][done] == 0 {
            return 0;
        }
        for (row, col) in (done + 1..cells.len()).flat_map(|row| (done + 1..cells.len()).map(move |col| (row, col))) {
            matrix[row][col] = (matrix[row][col] * matrix[done][done] - matrix[row][done] * matrix[done][col]) / pivot;
        }
        pivot = matrix[done][done];
    }
    pivot
}

#[test]
fn spanning_trees_agree_with_kirchhoffs_determinant() {
    let mut counts = Vec::new();
    for seed in 0..24 {
        let (rows, cols) = [(6, 6), (5, 7), (9, 4), (2, 15)][seed as usize % 4];
        let yard =
            Yard { seed, rows, cols, figure: Figure::Tree, refusals: [seed as usize % 3, 10, seed as usize / 12] };
        let count = dp::connected_dp(&yard, &Count128, &Budget::unlimited()).unwrap().value;
        assert_eq!(count as i128, kirchhoff(&yard), "{yard:?}");
        counts.push(count);
    }
    assert!(counts.contains(&32_565_539_635_200) && counts.iter().filter(|&&count| count > 1000).count() > 10);
}

#[test]
fn a_width_that_cannot_fit_is_refused_with_its_need() {
    let desk = Desk::new();
    let open = |rows: usize, cols: usize| format!("{rows} {cols}\n{}", format!("{}\n", ".".repeat(cols)).repeat(rows));
    desk.solve("grid-cycles --memory-limit 64M", open(20, 30)).expect(3, "it needs 1.1 GiB");
    let ring = format!("20 20\n{0}\n{1}{0}\n", ".".repeat(20), format!(".{}.\n", "*".repeat(18)).repeat(18));
    assert_eq!(desk.solve("grid-cycles --memory-limit 64M", ring).out, "1\n");
    desk.solve("grid-cycles", open(21, 21)).expect(2, "short side is at most 20");
    desk.solve("grid-paths", open(19, 40)).expect(2, "short side is at most 18");
}

#[test]
fn most_generated_grids_have_a_figure() {
    for name in ["grid-cycles", "grid-paths"] {
        let desk = Desk::new();
        desk.run(&format!("gen {name} --count 20 --out made")).expect(0, "20 answers");
        let files =
            std::fs::read_dir(desk.path("made")).unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
        assert!(files.filter(|text| text == b"0\n").count() < 7, "{name}");
    }
}
