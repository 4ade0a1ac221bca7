//! Bring all discs of the Tower of Hanoi to the last of four pegs.
//!
//! The other three pegs are interchangeable. A move shifts one disc, so the distances of two smaller towers add up to a
//! lower bound. Input: `N`, then the peg of each disc, the smallest first.

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Tower {
    start: Discs,
    count: usize,
}

/// The Tower of Hanoi on four pegs: the peg of each disc, the smallest first. The context is the number of discs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Discs(pub [u8; 16]);

impl SearchState for Discs {
    type Context = usize;
    type Move = (usize, usize);
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &count: &usize, mut emit: impl FnMut((usize, usize), Discs, Unit)) {
        let mut top = [usize::MAX; 4];
        for disc in (0..count).rev() {
            top[usize::from(self.0[disc])] = disc;
        }
        for from in 0..4 {
            for to in 0..4 {
                if top[from] < top[to] {
                    let mut next = self.clone();
                    next.0[top[from]] = to as u8;
                    emit((from, to), next, Unit);
                }
            }
        }
    }

    #[inline]
    fn is_goal(&self, &count: &usize) -> bool {
        self.0[..count].iter().all(|&peg| peg == 3)
    }
}

impl Shaped for Discs {
    type Shape = Digits<[u8; 16]>;
    const MOVES: Moves = Moves::Undoable;

    fn shape(&count: &usize) -> Self::Shape {
        Digits::new(count, 4)
    }

    #[inline]
    fn parts(&self) -> [u8; 16] {
        self.0
    }

    #[inline]
    fn from_parts(pegs: [u8; 16]) -> Discs {
        Discs(pegs)
    }

    fn symmetry(_: &usize) -> Symmetry<Discs> {
        Symmetry::values(0..3)
    }
}

impl Discs {
    fn on(pegs: &[u8]) -> Discs {
        let mut discs = Discs([0; 16]);
        discs.0[..pegs.len()].copy_from_slice(pegs);
        discs
    }
}

/// The two smallest discs alone, and all the others alone.
fn two_towers(&count: &usize, budget: &Budget) -> Result<Guide<Discs>, Stop> {
    let split = count.min(2);
    let table = |count: usize| PatternTable::of([Discs::on(&[3; 16][..count])], &count, budget);
    let small = table(split)?;
    let large = table(count - split)?;
    Ok(Box::new(move |discs: &Discs, _: &usize| {
        small.distance(&Discs::on(&discs.0[..split])) + large.distance(&Discs::on(&discs.0[split..]))
    }))
}

/// Each peg is a row, with its largest disc on the left.
fn draw(tower: &Tower, discs: &Discs) -> Picture {
    Picture::new(4, tower.count, |at| {
        let mut on_peg = (0..tower.count).rev().filter(|&disc| usize::from(discs.0[disc]) == at.row);
        on_peg.nth(at.col).map_or(Cell::default(), |disc| Paint::nth(disc).cell(disc + 1))
    })
}

impl SearchProblem for Tower {
    type Case = Tower;
    type State = Discs;

    fn about() -> About {
        About::new("hanoi", "Fewest moves that bring all discs to the last of four pegs")
            .format("`N`, then the peg (1 to 4) of each disc, the smallest first", "the fewest moves")
            .samples(samples!["scattered", "tower"])
    }

    fn read(input: &mut impl Source) -> Result<Tower, InputError> {
        input.ignore_line_breaks();
        let count = input.len("N", limit(1..=16).capacity(0..=16))?;
        input.end_line()?;
        let pegs = input.each("disc", count, |input, _| Ok(input.int("peg", 1..=4u8)? - 1))?;
        Ok(Tower { start: Discs::on(&pegs), count: count.get() })
    }

    fn starts(tower: &Tower) -> (Vec<Discs>, &usize) {
        (vec![tower.start.clone()], &tower.count)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped()
            .built_heuristic("pdb", |tower| tower.count, two_towers)
            .name_moves(|_, (from, to)| format!("peg {} to peg {}", from + 1, to + 1))
            .draw(draw)
    }
}
