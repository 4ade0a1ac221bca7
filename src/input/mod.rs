//! An input format, described once by a `read` function that works on any [`Source`].
//!
//! The same function drives the forgiving reader, the strict reader and the generator, so they cannot drift apart.
//!
//! ```
//! use statewalk::input::{self, InputError, Source, limit};
//!
//! fn read(input: &mut impl Source) -> Result<Vec<i32>, InputError> {
//!     let count = input.len("N", limit(1..=10).capacity(0..=1000))?;
//!     input.end_line()?;
//!     input.line("height", count, -50..=50)
//! }
//!
//! assert_eq!(input::parse(b"3\r\n4, -5, 6", |input| read(input))?, [4, -5, 6]);
//! assert_eq!(input::parse(b"3\n4 99 6\n", |input| read(input)).unwrap_err().column(), 3);
//! assert!(input::parse_strictly(b"3\n4  5 6\n", |input| read(input)).is_err());
//! # Ok::<(), InputError>(())
//! ```

mod bounds;
pub(crate) mod choices;
pub(crate) mod chooser;
#[clippy::msrv = "1.89"]
pub(crate) mod decode;
mod error;
#[clippy::msrv = "1.89"]
pub(crate) mod heading;
mod legend;
mod primitives;
mod reader;
mod source;
mod spellings;

pub(crate) use bounds::Ranges;
pub use bounds::{Bounds, Int, Len, limit};
pub use error::InputError;
pub use legend::Legend;
pub use reader::Reader;
pub use source::Source;

/// The values of a plugin's parameters, by name.
pub(crate) type Params = [(&'static str, i64)];

/// Reads a whole input as `solve` does: it forgives how the file was saved, and allows sizes up to their capacity.
pub fn parse<T>(bytes: &[u8], read: impl FnOnce(&mut Reader) -> Result<T, InputError>) -> Result<T, InputError> {
    reader::read_whole(bytes, false, &[], read)
}

/// Reads a whole input as `validate` does: it forgives nothing, and holds to the judge's limits.
pub fn parse_strictly<T>(
    bytes: &[u8],
    read: impl FnOnce(&mut Reader) -> Result<T, InputError>,
) -> Result<T, InputError> {
    reader::read_whole(bytes, true, &[], read)
}

pub(crate) use reader::read_whole;
