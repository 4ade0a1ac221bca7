//! Tuples of up to eight shapes. The first part is the most significant, in the key and in the rank.

use super::{Row, Shape, Words};

/// Each tuple is given by its parts, and then by their numbers from the last to the first.
macro_rules! tuples {
    ($(($($shape:ident $part:tt)+; $($back:tt)+))+) => {$(
        impl<$($shape: Shape),+> Shape for ($($shape,)+) {
            type Parts = ($($shape::Parts,)+);

            #[inline(always)]
            fn count(&self) -> Option<u64> {
                [$(self.$part.count()?),+].iter().copied().try_fold(1, u64::checked_mul)
            }

            #[inline(always)]
            fn bits(&self) -> u32 {
                0 $(+ self.$part.bits())+
            }

            #[inline(always)]
            fn encode<W: Words + ?Sized>(&self, parts: &Self::Parts, key: &mut W, at: u32) -> Option<()> {
                let mut end = at + self.bits();
                $(self.$part.encode(&parts.$part, key, next(&mut end, &self.$part))?;)+
                Some(())
            }

            #[inline(always)]
            fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> Self::Parts {
                let mut end = at + self.bits();
                ($(self.$part.decode(key, next(&mut end, &self.$part)),)+)
            }

            #[inline(always)]
            fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
                let mut end = at + self.bits();
                $(self.$part.fits(key, next(&mut end, &self.$part)))&&+
            }

            #[inline(always)]
            fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
                let mut end = at + self.bits();
                let rank = 0;
                $(let rank = rank * self.$part.count()? + self.$part.rank_key(key, next(&mut end, &self.$part))?;)+
                Some(rank)
            }

            #[inline(always)]
            fn unrank_key<W: Words + ?Sized>(&self, mut rank: u64, key: &mut W, mut at: u32) {
                $(unrank_last(&self.$back, &mut rank, key, &mut at);)+
            }

            #[cfg(not(export))]
            fn misfit(&self, parts: &Self::Parts) -> Option<String> {
                None$(.or_else(|| super::blame(stringify!($part), &self.$part, &parts.$part)))+
            }

            fn rows(&self, at: u32, values: usize) -> Vec<Row> {
                let mut end = at + self.bits();
                [$(Row::of_part(stringify!($part), self.$part.rows(next(&mut end, &self.$part), values))),+].concat()
            }
        }
    )+};
}

/// Where a part begins, if it lies just below `end`. The next part will lie below that.
#[inline(always)]
fn next(end: &mut u32, shape: &impl Shape) -> u32 {
    *end -= shape.bits();
    *end
}

/// Takes the last part out of a rank, and writes it at the next free place.
#[inline(always)]
fn unrank_last<W: Words + ?Sized>(shape: &impl Shape, rank: &mut u64, key: &mut W, at: &mut u32) {
    let count = shape.count().unwrap_or(1);
    shape.unrank_key(*rank % count, key, *at);
    *rank /= count;
    *at += shape.bits();
}

tuples! {
    (A 0 B 1; 1 0)
    (A 0 B 1 C 2; 2 1 0)
    (A 0 B 1 C 2 D 3; 3 2 1 0)
    (A 0 B 1 C 2 D 3 E 4; 4 3 2 1 0)
    (A 0 B 1 C 2 D 3 E 4 F 5; 5 4 3 2 1 0)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6; 6 5 4 3 2 1 0)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7; 7 6 5 4 3 2 1 0)
}
