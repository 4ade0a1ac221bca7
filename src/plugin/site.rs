//! Where in a plugin's source each engine was declared, so that `export` can cut the others out.

use std::panic::Location;

/// One call of a plan's word, or of a method of `Engine`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Site {
    #[cfg(not(export))]
    pub(crate) word: &'static str,
    #[cfg(not(export))]
    pub(crate) location: &'static Location<'static>,
}

impl Site {
    /// The call of `word`, which must be marked `#[track_caller]` too.
    #[track_caller]
    pub(crate) fn of(word: &'static str) -> Site {
        Site {
            #[cfg(not(export))]
            word,
            #[cfg(not(export))]
            location: Location::caller(),
        }
    }
}

/// How an engine came into its list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// The calls that make the engine.
    pub(crate) needed: Vec<Site>,
    /// Calls that it can do without, such as its hints for `auto`.
    pub(crate) spare: Vec<Site>,
    /// The name under which a plan's word offered it.
    pub(crate) kind: &'static str,
    /// Whether it comes from outside the problem's own list.
    #[cfg(not(export))]
    pub(crate) is_added: bool,
}
