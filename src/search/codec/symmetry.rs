//! How a model declares its symmetries.

use crate::kit::Grid;
use crate::search::SearchState;
use crate::shapes::Relabelling;

/// Emits a state's image under each symmetry.
pub(crate) type OwnImages<S> = fn(&S, &<S as SearchState>::Context, &mut dyn FnMut(S));

/// The changes to a state that keep its moves, their costs and whether it is a goal. Engines keep one state of each class.
///
/// All but [`images`](Self::images) are for a shape that is one list or one subset, or a tuple that ends in one and
/// whose other parts stay as they are. With all their combinations they may make up to 5040 symmetries; the time
/// for each move grows with that number once it passes 8.
pub struct Symmetry<S: SearchState> {
    pub(crate) generators: Vec<Relabelling>,
    pub(crate) own: Option<OwnImages<S>>,
}

/// The swaps of the first of these with each other one, from which all their orders follow.
fn swaps(like: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Vec<usize>> {
    let mut like = like.into_iter();
    let first = like.next().unwrap_or(0);
    like.map(move |other| {
        let mut swap = Vec::from_iter(0..=first.max(other));
        swap.swap(first, other);
        swap
    })
}

/// Where each cell goes, under each turn and mirror that leaves a grid as it is.
fn turns_and_mirrors<T: Clone + PartialEq>(grid: &Grid<T>) -> impl Iterator<Item = Vec<usize>> + '_ {
    let mut numbers = Grid::from_fn(grid.rows(), grid.cols(), |at| grid.index_of(at));
    (0..8).filter_map(move |step| {
        numbers = if step % 2 == 0 { numbers.transposed() } else { numbers.mirrored() };
        let keeps_cells = numbers.cells().iter().zip(grid.cells()).all(|(&from, cell)| grid.cells()[from] == *cell);
        (numbers.rows() == grid.rows() && keeps_cells).then(|| numbers.cells().to_vec())
    })
}

impl<S: SearchState> Symmetry<S> {
    fn generated_by(generators: impl Iterator<Item = Relabelling>) -> Self {
        Symmetry { generators: generators.collect(), own: None }
    }

    /// No symmetry.
    pub fn none() -> Self {
        Symmetry { generators: Vec::new(), own: None }
    }

    /// Those turns and mirrors that leave this grid as it is. The items are its cells, in reading order.
    ///
    /// The grid should show all that tells cells apart, such as walls and goals.
    pub fn board<T: Clone + PartialEq>(grid: &Grid<T>) -> Self {
        Self::generated_by(turns_and_mirrors(grid).map(|places| Relabelling { places, values: Vec::new() }))
    }

    /// As [`board`](Self::board), where the items are only the cells that are `true`, in reading order.
    pub fn open_cells(is_open: &Grid<bool>) -> Self {
        let open = Vec::from_iter((0..is_open.cells().len()).filter(|&cell| is_open.cells()[cell]));
        let item = |cell: usize| open.partition_point(|&earlier| earlier < cell);
        let among_open = |cells: Vec<usize>| open.iter().map(|&cell| item(cells[cell])).collect();
        Self::generated_by(
            turns_and_mirrors(is_open).map(among_open).map(|places| Relabelling { places, values: Vec::new() }),
        )
    }

    /// As [`board`](Self::board), for a list of the cells on which pieces stand: the values are the grid's cells.
    pub fn cells<T: Clone + PartialEq>(grid: &Grid<T>) -> Self {
        Self::generated_by(turns_and_mirrors(grid).map(|values| Relabelling { values, places: Vec::new() }))
    }

    /// These values are interchangeable, as the spare pegs of Hanoi are.
    pub fn values(like: impl IntoIterator<Item = usize>) -> Self {
        Self::generated_by(swaps(like).map(|values| Relabelling { values, places: Vec::new() }))
    }

    /// The items at these places of the list are interchangeable, as the positions of equal robots are.
    pub fn items(like: impl IntoIterator<Item = usize>) -> Self {
        Self::generated_by(swaps(like).map(|places| Relabelling { places, values: Vec::new() }))
    }

    /// Symmetries of your own, for any shape. `images` emits the state's image under every one, combinations included,
    /// always in the same order. It may leave out the state itself.
    pub fn images(images: fn(&S, &S::Context, &mut dyn FnMut(S))) -> Self {
        Symmetry { generators: Vec::new(), own: Some(images) }
    }

    /// These symmetries and the others, with all their combinations.
    ///
    /// # Panics
    /// If either is made by [`images`](Self::images).
    pub fn and(self, others: Self) -> Self {
        assert!(self.own.is_none() && others.own.is_none(), "`Symmetry::images` must give all symmetries by itself");
        Self::generated_by(self.generators.into_iter().chain(others.generators))
    }
}
