//! Pour coloured water between tubes until each is empty, or full of one colour.
//!
//! The tubes are interchangeable, and a pour joins at most two runs of a colour. Input: `T H`, then each tube on a line,
//! bottom first: a letter for each unit, or `-` if it is empty.

use statewalk::prelude::*;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The plugin, and its case.
pub struct Puzzle {
    start: Rack,
    tubes: usize,
    height: usize,
    /// The letter of each colour.
    letters: Vec<u8>,
    /// The tubes that are full in the end; `None` if some colour cannot fill its own.
    full_tubes: Option<usize>,
}

/// The colours in each tube, bottom first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rack {
    tubes: Vec<Vec<u8>>,
}

impl SearchState for Rack {
    type Context = Puzzle;
    type Move = (usize, usize);
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, puzzle: &Puzzle, mut emit: impl FnMut((usize, usize), Rack, Unit)) {
        for (from, source) in self.tubes.iter().enumerate() {
            let Some(&colour) = source.last() else { continue };
            let run = source.iter().rev().take_while(|&&unit| unit == colour).count();
            for (to, sink) in self.tubes.iter().enumerate() {
                let poured = run.min(puzzle.height - sink.len());
                if from != to && poured > 0 && sink.last().unwrap_or(&colour) == &colour {
                    let mut next = self.clone();
                    next.tubes[from].truncate(source.len() - poured);
                    next.tubes[to].resize(sink.len() + poured, colour);
                    emit((from, to), next, Unit);
                }
            }
        }
    }

    fn is_goal(&self, puzzle: &Puzzle) -> bool {
        let is_sorted = |tube: &Vec<u8>| tube.len() == puzzle.height && tube.iter().all(|&unit| unit == tube[0]);
        self.tubes.iter().all(|tube| tube.is_empty() || is_sorted(tube))
    }
}

shape!(Rack, |puzzle| { tubes: Bag::of(puzzle.tubes, Stacks::of(0..puzzle.letters.len() as u8, puzzle.height)) });

/// The runs of one colour that have yet to be joined to another.
fn spare_runs(rack: &Rack, puzzle: &Puzzle) -> u64 {
    let runs_in =
        |tube: &Vec<u8>| usize::from(!tube.is_empty()) + tube.windows(2).filter(|pair| pair[0] != pair[1]).count();
    puzzle.full_tubes.map_or(u64::MAX, |full| (rack.tubes.iter().map(runs_in).sum::<usize>() - full) as u64)
}

/// Each tube is a column.
fn draw(puzzle: &Puzzle, rack: &Rack) -> Picture {
    Picture::new(puzzle.height, puzzle.tubes, |at| {
        let unit = rack.tubes[at.col].get(puzzle.height - 1 - at.row).map(|&colour| usize::from(colour));
        unit.map_or(Cell::default(), |colour| Paint::nth(colour).cell(char::from(puzzle.letters[colour])))
    })
}

/// A tube's letters.
fn read_tube(input: &mut impl Source, height: usize) -> Result<Vec<u8>, InputError> {
    let letters = if input.peek() == Some(b'-') {
        input.symbol("empty tube", "-").map(|_| Vec::new())?
    } else {
        let units = input.count_symbols("units", 1..=height)?;
        input.each("unit", units, |input, _| input.symbol("colour", LETTERS))?
    };
    input.end_line().map(|()| letters)
}

impl SearchProblem for Puzzle {
    type Case = Puzzle;
    type State = Rack;

    fn about() -> About {
        About::new("water-sort", "Fewest pours that leave every tube empty, or full of one colour")
            .format(
                "`T H`, then T tubes, one on each line, bottom first: a letter for each unit, or `-`",
                "the fewest pours, or -1",
            )
            .samples(samples!["no-room", "three-colours"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        let count = input.len("T", 1..=16)?;
        let height = input.len("H", 1..=8)?.get();
        input.end_line()?;
        let mut tubes = input.each("tube", count, |input, _| read_tube(input, height))?;
        let units = tubes.concat();
        let letters = Vec::from_iter(LETTERS.bytes().filter(|letter| units.contains(letter)));
        tubes.iter_mut().flatten().for_each(|unit| *unit = letters.partition_point(|letter| letter < unit) as u8);
        let fills_tubes = |letter: &u8| units.iter().filter(|&unit| unit == letter).count() % height == 0;
        let full_tubes = letters.iter().all(fills_tubes).then_some(units.len() / height);
        Ok(Puzzle { start: Rack { tubes }, tubes: count.get(), height, letters, full_tubes })
    }

    /// A tube of each colour is dealt out, and one or two stay empty. Larger racks could take hours.
    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        let colours = dice.len("colours", 1..=7)?.get();
        let height = dice.len("H", 1..=4)?.get();
        let empty = 1 + usize::from(!dice.coin("one empty tube"));
        let mut taken = Vec::new();
        let units = dice.each("unit", colours * height, |dice, _| {
            dice.distinct("unit", 0..=colours * height - 1, &mut taken)
                .map(|unit| char::from(b'A' + (unit / height) as u8))
        })?;
        let tubes = String::from_iter(units.chunks(height).flat_map(|tube| tube.iter().chain(&['\n'])));
        Ok(Some(format!("{} {height}\n{tubes}{}", colours + empty, "-\n".repeat(empty))))
    }

    fn starts(puzzle: &Puzzle) -> (Vec<Rack>, &Puzzle) {
        (vec![puzzle.start.clone()], puzzle)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped()
            .heuristic("runs", spare_runs)
            .name_moves(|_, (from, to)| format!("tube {} into tube {}", from + 1, to + 1))
            .draw(draw)
    }
}
