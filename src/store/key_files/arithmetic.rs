//! Keys as numbers. All of this wraps, and for a key of one word each loop is one instruction.

use crate::shapes::Key;

#[inline(always)]
pub(super) fn plus<K: Key>(first: K, second: K) -> K {
    let mut carry = 0;
    K::with_words(|place| {
        let sum = u128::from(first.word(place)) + u128::from(second.word(place)) + carry;
        carry = sum >> 64;
        sum as u64
    })
}

#[inline(always)]
pub(super) fn minus<K: Key>(first: K, second: K) -> K {
    !plus(!first, second)
}

#[inline(always)]
pub(super) fn times<K: Key>(first: K, second: K) -> K {
    let mut product = K::default();
    for shift in 0..K::WORDS {
        let mut carry = 0;
        let row = K::with_words(|place| {
            let word = place.checked_sub(shift).map_or(0, |place| second.word(place));
            let sum = u128::from(first.word(shift)) * u128::from(word) + carry;
            carry = sum >> 64;
            sum as u64
        });
        product = plus(product, row);
    }
    product
}

#[inline(always)]
pub(super) fn shifted_down<K: Key>(key: K, bits: u32) -> K {
    let words = if K::WORDS == 1 { 0 } else { bits as usize / 64 };
    K::with_words(|place| key.word(place + words) >> (bits % 64) | key.word(place + words + 1) << 1 << (63 - bits % 64))
}

/// The bits up to the highest that is set.
#[inline(always)]
pub(super) fn length<K: Key>(key: K) -> u32 {
    let highest = (0..K::WORDS).rev().find(|&place| key.word(place) != 0);
    highest.map_or(0, |place| 64 * place as u32 + key.word(place).ilog2() + 1)
}
