//! Sets of values of a shape. A key is a bit for each value, or where that is shorter, the list of the members' ranks.

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::{Row, Shape, Words, bits_for};
use crate::base::ShortVec;
use crate::kit::ones;

/// Sets among more values than this have no rank.
const MOST_RANKED_VALUES: usize = 1 << 16;

/// Bits are quicker than a list, so sets among up to so many values always have them. The word still has room for more.
const MOST_SURE_BITS: usize = 48;

/// A set: a `BTreeSet`, or a `Vec` in rising order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no set, but its shape is that of one",
    note = "a set is a `BTreeSet`, or a `Vec` that is kept sorted; for the bits of a `u64`, write `Subsets`"
)]
pub trait Collection: Default + 'static {
    /// What it holds.
    type Item;

    /// Shows each member to `see`, and gives their number. `None` if `see` does, or the set is not in order.
    #[doc(hidden)]
    fn each_member(&self, see: impl FnMut(&Self::Item) -> Option<()>) -> Option<usize>;

    #[doc(hidden)]
    fn add_member(&mut self, item: Self::Item);

    #[doc(hidden)]
    fn drop_members(&mut self);
}

impl<T: Ord + 'static> Collection for BTreeSet<T> {
    type Item = T;

    #[inline(always)]
    fn each_member(&self, mut see: impl FnMut(&T) -> Option<()>) -> Option<usize> {
        for item in self {
            see(item)?;
        }
        Some(self.len())
    }

    #[inline(always)]
    fn add_member(&mut self, item: T) {
        self.insert(item);
    }

    fn drop_members(&mut self) {
        self.clear();
    }
}

impl<T: Ord + 'static> Collection for Vec<T> {
    type Item = T;

    #[inline(always)]
    fn each_member(&self, see: impl FnMut(&T) -> Option<()>) -> Option<usize> {
        self.iter().try_for_each(see)?;
        self.windows(2).all(|pair| pair[0] < pair[1]).then_some(self.len())
    }

    #[inline(always)]
    fn add_member(&mut self, item: T) {
        self.insert(self.iter().rposition(|other| *other < item).map_or(0, |place| place + 1), item);
    }

    fn drop_members(&mut self) {
        self.clear();
    }
}

/// Sets of values of one shape, such as the cells on which boxes stand.
pub struct Sets<S, C> {
    member: S,
    layout: Layout,
    set: PhantomData<fn() -> C>,
}

/// How the sets of some numbers lie in a key.
struct Layout {
    values: usize,
    sizes: RangeInclusive<usize>,
    /// For a list: the bits of a slot, which holds one more than its member, and 0 past the last.
    slot_bits: Option<u32>,
    count: Option<u64>,
    /// For sets of some sizes only: `choose[k][n]` is the number of ways to choose k of n.
    choose: Vec<Vec<u64>>,
}

/// `None` if it is too large.
fn binomial(among: usize, chosen: usize) -> Option<u64> {
    let Some(left) = among.checked_sub(chosen) else { return Some(0) };
    let next =
        |ways: u64, taken: usize| u64::try_from(u128::from(ways) * (among - taken) as u128 / (taken as u128 + 1)).ok();
    (0..chosen.min(left)).try_fold(1, next)
}

impl Layout {
    fn new(values: Option<u64>, least: usize, most: usize) -> Layout {
        let values =
            values.filter(|&values| values < 1 << 31).expect("a set's members have fewer than 2^31 values") as usize;
        let sizes = least..=most.min(values);
        let slot_bits = Some(bits_for(values as u64 + 1))
            .filter(|&bits| (bits as usize * sizes.end()).max(MOST_SURE_BITS) < values);
        let count = sizes.clone().try_fold(0u64, |count, size| count.checked_add(binomial(values, size)?));
        let count = count.filter(|_| values <= MOST_RANKED_VALUES);
        let mut layout = Layout { values, sizes, slot_bits, count, choose: Vec::new() };
        if count.is_some() && !layout.takes_all() {
            let mut row = vec![1u64; values + 1];
            for _ in 0..=*layout.sizes.end() {
                let sums = row.iter().scan(0u64, |sum, &ways| Some(std::mem::replace(sum, sum.saturating_add(ways))));
                let next = sums.collect();
                layout.choose.push(std::mem::replace(&mut row, next));
            }
        }
        layout
    }

    #[inline(always)]
    fn takes_all(&self) -> bool {
        self.sizes == (0..=self.values)
    }

    /// Shows the members to `see`, in rising order.
    #[inline(always)]
    fn each<W: Words + ?Sized>(&self, key: &W, at: u32, mut see: impl FnMut(usize)) {
        if let Some(bits) = self.slot_bits {
            let slots = (0..*self.sizes.end() as u32).map(|slot| key.field(at + slot * bits, bits) as usize);
            return slots.take_while(|&slot| slot > 0).for_each(|slot| see(slot - 1));
        }
        for first in (0..self.values).step_by(64) {
            for bit in ones(key.field(at + first as u32, (self.values - first).min(64) as u32)) {
                see(first + bit);
            }
        }
    }

    /// Writes the member that has so many smaller ones.
    #[inline(always)]
    fn put<W: Words + ?Sized>(&self, member: usize, smaller: usize, key: &mut W, at: u32) {
        match self.slot_bits {
            Some(bits) => key.put(at + smaller as u32 * bits, member as u64 + 1),
            None => key.put(at + member as u32, 1),
        }
    }

    /// Smaller sets go first. Among those of a size, the rank is that of the combinatorial number system.
    #[inline(always)]
    fn rank<W: Words + ?Sized>(&self, key: &W, at: u32) -> u64 {
        if self.takes_all() {
            return key.field(at, self.values as u32);
        }
        let mut rank = 0;
        let mut size = 0;
        self.each(key, at, |member| {
            size += 1;
            rank += self.choose[size][member];
        });
        rank + (*self.sizes.start()..size).map(|smaller| self.choose[smaller][self.values]).sum::<u64>()
    }

    #[inline]
    fn unrank<W: Words + ?Sized>(&self, mut rank: u64, key: &mut W, at: u32) {
        if self.takes_all() {
            return key.put(at, rank);
        }
        let mut size = *self.sizes.start();
        while rank >= self.choose[size][self.values] {
            rank -= self.choose[size][self.values];
            size += 1;
        }
        for smaller in (0..size).rev() {
            let row = &self.choose[smaller + 1];
            let member = row.partition_point(|&ways| ways <= rank) - 1;
            rank -= row[member];
            self.put(member, smaller, key, at);
        }
    }
}

impl<S: Shape, C: Collection<Item = S::Parts>> Sets<S, C> {
    fn sized(member: S, least: usize, most: usize) -> Self {
        Sets { layout: Layout::new(member.count(), least, most), member, set: PhantomData }
    }

    /// Sets of just `size` members.
    ///
    /// # Panics
    /// Unless the members' shape has fewer than 2^31 values.
    pub fn of(member: S, size: usize) -> Self {
        Sets::sized(member, size, size)
    }

    /// Sets of up to `most` members. It panics as [`of`](Self::of) does.
    pub fn up_to(member: S, most: usize) -> Self {
        Sets::sized(member, 0, most)
    }

    /// Sets of any size. For a symmetry, each value is an item. It panics as [`of`](Self::of) does.
    pub fn any(member: S) -> Self {
        Sets::up_to(member, usize::MAX)
    }

    #[inline(always)]
    fn add_members<W: Words + ?Sized>(&self, key: &W, at: u32, set: &mut C) {
        self.layout.each(key, at, |member| set.add_member(self.member.unrank(member as u64)));
    }
}

impl<S: Shape, C: Collection<Item = S::Parts>> Shape for Sets<S, C> {
    type Parts = C;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.layout.count
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.layout.slot_bits.map_or(self.layout.values as u32, |bits| bits * *self.layout.sizes.end() as u32)
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, set: &C, key: &mut W, at: u32) -> Option<()> {
        let size = if self.layout.slot_bits.is_none() {
            set.each_member(
                #[inline(always)]
                |item| self.member.rank(item).map(|member| key.put(at + member as u32, 1)),
            )?
        } else {
            let mut members = ShortVec::<u64, 16>::new();
            set.each_member(|item| self.member.rank(item).map(|member| members.push(member)))?;
            members.sort_unstable();
            for (smaller, &member) in members.iter().enumerate() {
                self.layout.put(member as usize, smaller, key, at);
            }
            members.len()
        };
        self.layout.sizes.contains(&size).then_some(())
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> C {
        let mut set = C::default();
        self.add_members(key, at, &mut set);
        set
    }

    #[inline(always)]
    fn decode_into(&self, key: u64, _: u64, at: u32, set: &mut C) {
        set.drop_members();
        self.add_members(&key, at, set);
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        Some(self.layout.rank(key, at))
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        self.layout.unrank(rank, key, at);
    }

    /// A set is the weightiest field of a struct, so ranks in a row mostly have the same one.
    #[inline(always)]
    fn add_keys(&self, ranks: &[u64], at: u32, keys: &mut [u64]) {
        let mut last_rank = u64::MAX;
        let mut set = 0;
        for (&rank, key) in ranks.iter().zip(keys) {
            if rank != last_rank {
                last_rank = rank;
                set = 0;
                self.layout.unrank(rank, &mut set, at);
            }
            *key |= set;
        }
    }

    #[inline(always)]
    fn is_ranked_by_key(&self) -> bool {
        self.layout.takes_all()
    }

    fn rows(&self, at: u32, _: usize) -> Vec<Row> {
        Vec::from_iter(self.layout.takes_all().then(|| Row::of_bits(at, self.bits())))
    }
}
