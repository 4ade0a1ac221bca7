//! Tuples of shapes. The first part is the most significant, in the key and in the rank. For more parts, nest them.

use super::{Fields, Key, Shape};

#[inline(always)]
fn append_key<K: Key, S: Shape>(key: K, shape: &S, part: &S::Parts) -> Option<K> {
    Some(key.up(shape.bits()) | shape.pack(part)?)
}

#[inline(always)]
fn take_key<K: Key, S: Shape>(key: &mut K, shape: &S) -> S::Parts {
    shape.unpack(std::mem::replace(key, key.down(shape.bits())))
}

#[inline(always)]
fn append_rank<S: Shape>(rank: u64, shape: &S, part: &S::Parts) -> Option<u64> {
    Some(rank * shape.count()? + shape.rank(part)?)
}

#[inline(always)]
fn take_rank<S: Shape>(rank: &mut u64, shape: &S) -> S::Parts {
    let count = shape.count().unwrap_or(1);
    shape.unrank(std::mem::replace(rank, *rank / count) % count)
}

/// The fields of a tuple's last part, which has the lowest bits.
fn last_fields(shape: &impl Shape) -> Option<Fields> {
    shape.fields().map(|fields| Fields { end: fields.end.min(shape.bits()), ..fields })
}

impl<A: Shape, B: Shape> Shape for (A, B) {
    type Parts = (A::Parts, B::Parts);

    fn fields(&self) -> Option<Fields> {
        last_fields(&self.1)
    }

    fn is_ranked_by_key(&self) -> bool {
        self.0.is_ranked_by_key() && self.1.is_ranked_by_key() && self.1.count() == 1u64.checked_shl(self.1.bits())
    }

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.0.count()?.checked_mul(self.1.count()?)
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.0.bits() + self.1.bits()
    }

    #[inline(always)]
    fn pack<K: Key>(&self, parts: &Self::Parts) -> Option<K> {
        let key = self.0.pack(&parts.0)?;
        append_key(key, &self.1, &parts.1)
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, mut key: K) -> Self::Parts {
        let second = take_key(&mut key, &self.1);
        (self.0.unpack(key), second)
    }

    #[inline(always)]
    fn rank(&self, parts: &Self::Parts) -> Option<u64> {
        let rank = self.0.rank(&parts.0)?;
        append_rank(rank, &self.1, &parts.1)
    }

    #[inline(always)]
    fn unrank(&self, mut rank: u64) -> Self::Parts {
        let second = take_rank(&mut rank, &self.1);
        (self.0.unrank(rank), second)
    }
}

impl<A: Shape, B: Shape, C: Shape> Shape for (A, B, C) {
    type Parts = (A::Parts, B::Parts, C::Parts);

    fn fields(&self) -> Option<Fields> {
        last_fields(&self.2)
    }

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.0.count()?.checked_mul(self.1.count()?)?.checked_mul(self.2.count()?)
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.0.bits() + self.1.bits() + self.2.bits()
    }

    #[inline(always)]
    fn pack<K: Key>(&self, parts: &Self::Parts) -> Option<K> {
        let key = self.0.pack(&parts.0)?;
        let key = append_key(key, &self.1, &parts.1)?;
        append_key(key, &self.2, &parts.2)
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, mut key: K) -> Self::Parts {
        let third = take_key(&mut key, &self.2);
        let second = take_key(&mut key, &self.1);
        (self.0.unpack(key), second, third)
    }

    #[inline(always)]
    fn rank(&self, parts: &Self::Parts) -> Option<u64> {
        let rank = self.0.rank(&parts.0)?;
        let rank = append_rank(rank, &self.1, &parts.1)?;
        append_rank(rank, &self.2, &parts.2)
    }

    #[inline(always)]
    fn unrank(&self, mut rank: u64) -> Self::Parts {
        let third = take_rank(&mut rank, &self.2);
        let second = take_rank(&mut rank, &self.1);
        (self.0.unrank(rank), second, third)
    }
}
