//! The words that hold a packed state.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitOr, BitXor, Not};

/// `u64` or `u128`.
pub trait Key:
    sealed::Word
    + Copy
    + Default
    + Debug
    + Ord
    + Hash
    + Send
    + Sync
    + From<u64>
    + Into<u128>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + 'static
{
}

impl Key for u64 {}
impl Key for u128 {}

mod sealed {
    /// A shift by the whole width is only ever of a field without bits, so it may wrap.
    pub trait Word {
        const WIDTH: u32;
        fn up(self, bits: u32) -> Self;
        fn down(self, bits: u32) -> Self;
        fn low(self) -> u64;
        fn narrowed(wide: u128) -> Self;
    }

    impl Word for u64 {
        const WIDTH: u32 = 64;

        #[inline(always)]
        fn up(self, bits: u32) -> u64 {
            self.wrapping_shl(bits)
        }

        #[inline(always)]
        fn down(self, bits: u32) -> u64 {
            self.wrapping_shr(bits)
        }

        #[inline(always)]
        fn low(self) -> u64 {
            self
        }

        #[inline(always)]
        fn narrowed(wide: u128) -> u64 {
            wide as u64
        }
    }

    impl Word for u128 {
        const WIDTH: u32 = 128;

        #[inline(always)]
        fn up(self, bits: u32) -> u128 {
            self.wrapping_shl(bits)
        }

        #[inline(always)]
        fn down(self, bits: u32) -> u128 {
            self.wrapping_shr(bits)
        }

        #[inline(always)]
        fn low(self) -> u64 {
            self as u64
        }

        #[inline(always)]
        fn narrowed(wide: u128) -> u128 {
            wide
        }
    }
}

/// The bits that tell so many values apart.
#[inline(always)]
pub(super) fn bits_for(count: u64) -> u32 {
    64 - count.saturating_sub(1).leading_zeros()
}

/// The lowest `bits` of a key, which must be fewer than 64.
#[inline(always)]
pub(super) fn field<K: Key>(key: K, bits: u32) -> u64 {
    key.low() & !(u64::MAX << (bits % 64))
}
