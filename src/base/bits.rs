//! The visited set of the engines that go by ranks.

/// A fixed number of bits, all clear at first.
pub(crate) struct Bits(Vec<usize>);

impl Bits {
    pub(crate) fn new(len: usize) -> Self {
        // Zeroed words come from the system untouched, so only the pages in use cost anything.
        Bits(vec![0; len / usize::BITS as usize + 1])
    }

    /// The raw words, for inner loops: bit `i` is in word `i / usize::BITS`.
    #[inline(always)]
    pub(crate) fn words_mut(&mut self) -> &mut [usize] {
        &mut self.0
    }

    /// Sets a bit, and tells whether it was clear.
    #[inline]
    pub(crate) fn insert(&mut self, index: usize) -> bool {
        let word = &mut self.0[index / usize::BITS as usize];
        let before = *word;
        *word |= 1 << (index % usize::BITS as usize);
        *word != before
    }
}
