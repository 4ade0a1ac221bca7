//! How a model declares its symmetries.

use crate::kit::Grid;
use crate::search::SearchState;
use crate::shapes::{Change, Declaration};

/// Gives the one state that stands for a state's class.
pub(crate) type Canonical<S> = fn(&S, &<S as SearchState>::Context) -> S;

/// Emits a state's image under each symmetry.
type Images<S> = fn(&S, &<S as SearchState>::Context, &mut dyn FnMut(S));

/// The changes to a state that keep its moves, their costs and whether it is a goal. Engines keep one state of each class.
///
/// All but [`images`](Self::images) and [`canonical`](Self::canonical) change one list or one set of bits, and leave the
/// rest of the state as it is. That is the last one of the shape, unless [`on`](Self::on) names another.
pub struct Symmetry<S: SearchState> {
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) images: Option<Images<S>>,
    pub(crate) canonical: Option<Canonical<S>>,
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
    fn making(changes: impl IntoIterator<Item = Change>, is_of_values: bool) -> Self {
        let declarations = changes.into_iter().map(|change| Declaration { part: None, is_of_values, change });
        Symmetry { declarations: declarations.collect(), ..Symmetry::none() }
    }

    /// No symmetry.
    pub fn none() -> Self {
        Symmetry { declarations: Vec::new(), images: None, canonical: None }
    }

    pub(crate) fn is_trivial(&self) -> bool {
        self.declarations.is_empty() && self.images.is_none() && self.canonical.is_none()
    }

    /// Those turns and mirrors that leave this grid as it is. The items are its cells, in reading order.
    ///
    /// The grid should show all that tells cells apart, such as walls and goals.
    pub fn board<T: Clone + PartialEq>(grid: &Grid<T>) -> Self {
        Self::making(turns_and_mirrors(grid).map(Change::Mapping), false)
    }

    /// As [`board`](Self::board), where the items are only the cells that are `true`, in reading order.
    pub fn open_cells(is_open: &Grid<bool>) -> Self {
        let open = Vec::from_iter((0..is_open.cells().len()).filter(|&cell| is_open.cells()[cell]));
        let item = |cell: usize| open.partition_point(|&earlier| earlier < cell);
        let among_open = |cells: Vec<usize>| Change::Mapping(open.iter().map(|&cell| item(cells[cell])).collect());
        Self::making(turns_and_mirrors(is_open).map(among_open), false)
    }

    /// As [`board`](Self::board), for a list of the cells on which pieces stand: points, or places in reading order.
    pub fn cells<T: Clone + PartialEq>(grid: &Grid<T>) -> Self {
        Self::making(turns_and_mirrors(grid).map(Change::Mapping), true)
    }

    /// These values are interchangeable, as the spare pegs of Hanoi are.
    pub fn values(like: impl IntoIterator<Item = usize>) -> Self {
        Self::making([Change::Shuffling(Vec::from_iter(like))], true)
    }

    /// The items at these places of the list are interchangeable. Where all are, write a [`Bag`](crate::shape::Bag).
    pub fn items(like: impl IntoIterator<Item = usize>) -> Self {
        Self::making([Change::Shuffling(Vec::from_iter(like))], false)
    }

    /// Symmetries of your own, for any shape. `images` emits the state's image under every one, combinations included,
    /// always in the same order. It may leave out the state itself.
    pub fn images(images: fn(&S, &S::Context, &mut dyn FnMut(S))) -> Self {
        Symmetry { images: Some(images), ..Symmetry::none() }
    }

    /// Symmetries of your own, as a function that gives the same state for all states of a class. It needs no shape: see
    /// [`SearchPlan::symmetry`](crate::SearchPlan::symmetry).
    ///
    /// The size of such a class is unknown, so a census uses it only to count classes.
    pub fn canonical(canonical: fn(&S, &S::Context) -> S) -> Self {
        Symmetry { canonical: Some(canonical), ..Symmetry::none() }
    }

    /// The same symmetries, of the field that has this name, or of the part of a tuple that has this number.
    pub fn on(mut self, part: impl ToString) -> Self {
        self.declarations.iter_mut().for_each(|declaration| declaration.part = Some(part.to_string()));
        self
    }

    /// These symmetries and the others, with all their combinations.
    ///
    /// # Panics
    /// If either is made by [`images`](Self::images) or [`canonical`](Self::canonical).
    pub fn and(mut self, others: Self) -> Self {
        let is_own = |symmetry: &Self| symmetry.images.is_some() || symmetry.canonical.is_some();
        assert!(!is_own(&self) && !is_own(&others), "a function of your own must give all symmetries by itself");
        self.declarations.extend(others.declarations);
        self
    }
}
