//! Where in a plugin's source each engine was declared, so that `export` can cut the others out.

use std::panic::Location;

/// One call of a plan's word, or of a method of `Engine`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub(crate) word: &'static str,
    pub(crate) location: &'static Location<'static>,
}

impl Site {
    /// The call of `word`, which must be marked `#[track_caller]` too.
    #[track_caller]
    pub(crate) fn of(word: &'static str) -> Site {
        Site { word, location: Location::caller() }
    }
}

/// How an engine came into its list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// The calls that make the engine.
    pub(crate) needed: Vec<Site>,
    /// Calls that it can do without, such as its hints for `auto`.
    pub(crate) spare: Vec<Site>,
    /// What the export's plan knows it by; empty for an engine that is listed by hand.
    pub(crate) kind: &'static str,
    /// What tells it from the others of its kind: its own name, or that of its heuristic.
    pub(crate) label: &'static str,
    /// Whether it comes from outside the problem's own list.
    pub(crate) is_added: bool,
}
