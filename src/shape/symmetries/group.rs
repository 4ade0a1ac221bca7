//! A group of symmetries as tables over packed keys.
//!
//! A key is cut into chunks. For each value of each chunk, a table holds what it becomes under every symmetry, side by
//! side. So all images of a key are the union of a few rows, which is a few vector instructions.

use super::Row;
use crate::base::{Budget, HashSet, Lease, Stop, accelerated, accelerated_into};
use crate::shapes::{Words, words_for};

/// So many images fit a vector.
pub(super) const LANES: usize = 8;

/// A symmetry that changes one row: each pair is an item's place or a value's code, and what that becomes.
pub(super) struct Relabelling {
    pub(super) row: usize,
    pub(super) is_of_values: bool,
    pub(super) pairs: Vec<(usize, usize)>,
}

/// A row that some symmetry changes.
struct Domain {
    row: Row,
    /// Where its places lie in an element, and its codes if those change.
    places: usize,
    codes: Option<usize>,
}

/// Symmetries, the identity first. Each is one permutation of the places and the codes of all the domains.
pub(super) struct Elements {
    domains: Vec<Domain>,
    permutations: Vec<Vec<usize>>,
}

/// All combinations of the generators; `None` if they are more than `most`.
pub(super) fn closure(generators: &[Relabelling], rows: &[Row], most: usize) -> Option<Elements> {
    let mut domains = Vec::new();
    let mut swaps = Vec::new();
    let mut len = 0;
    for (number, row) in rows.iter().enumerate() {
        let own = Vec::from_iter(generators.iter().filter(|generator| generator.row == number));
        if own.is_empty() {
            continue;
        }
        let codes = own.iter().any(|generator| generator.is_of_values).then_some(len + row.len);
        swaps.extend(
            own.iter().map(|generator| (&generator.pairs, if generator.is_of_values { len + row.len } else { len })),
        );
        domains.push(Domain { row: row.clone(), places: len, codes });
        len += row.len + codes.map_or(0, |_| 1 << row.width);
    }
    let mut permutations = vec![Vec::from_iter(0..len)];
    let mut known: HashSet<Vec<usize>> = permutations.iter().cloned().collect();
    let mut done = 0;
    while let Some(element) = permutations.get(done).cloned() {
        for &(pairs, first) in &swaps {
            let mut product = element.clone();
            pairs.iter().for_each(|&(from, to)| product[first + from] = element[first + to]);
            if known.insert(product.clone()) {
                permutations.push(product);
            }
        }
        if permutations.len() > most {
            return None;
        }
        done += 1;
    }
    Some(Elements { domains, permutations })
}

impl Elements {
    fn domain_at(&self, bit: u32) -> Option<&Domain> {
        self.domains.iter().find(|Domain { row, .. }| (row.at..row.at + row.width * row.len as u32).contains(&bit))
    }

    /// The bits from this one on that must stay together: a field whose value may change, or else one.
    fn atom_at(&self, bit: u32) -> u32 {
        self.domain_at(bit).filter(|domain| domain.codes.is_some()).map_or(1, |domain| domain.row.width)
    }

    /// Adds to `image` what an element makes of the bits of `chunk`, which lie from `first` to `end` in a key.
    fn apply(&self, element: &[usize], chunk: u64, first: u32, end: u32, image: &mut [u64]) {
        let mut bit = first;
        while bit < end {
            let bits = self.atom_at(bit);
            let atom = chunk.field(bit - first, bits);
            match self.domain_at(bit) {
                None => image.put(bit, atom),
                Some(Domain { row, places, codes }) => {
                    let place = element[places + ((bit - row.at) / row.width) as usize] - places;
                    let atom = codes.map_or(atom, |codes| (element[codes + atom as usize] - codes) as u64);
                    image.put(row.at + place as u32 * row.width + (bit - row.at) % row.width, atom);
                }
            }
            bit += bits;
        }
    }

    /// Keeps the elements whose change to keys is wanted.
    pub(super) fn keep_allowed(&mut self, allows: &super::Allows) {
        let change = |element: &[usize], key: &mut [u64]| {
            let old = key.to_vec();
            key.fill(0);
            let mut bit = 0;
            while bit < 64 * old.len() as u32 {
                let bits = self.atom_at(bit);
                self.apply(element, old[..].field(bit, bits), bit, bit + bits, key);
                bit += bits;
            }
        };
        let kept = self.permutations.iter().filter(|element| allows(&|key| change(element, key)));
        self.permutations = kept.cloned().collect();
    }
}

pub(super) struct Group {
    pub(super) order: usize,
    words: usize,
    chunks: Vec<Chunk>,
    lanes: Lanes,
    _lease: Lease,
}

struct Chunk {
    at: u32,
    bits: u32,
    /// For each of its values, the words of an image for every element.
    images: Vec<u64>,
}

/// A chunk's images for every byte from its first bit on. A small group repeats the identity.
#[repr(C, align(64))]
struct Table<T> {
    rows: [[T; LANES]; 256],
    at: u32,
}

enum Lanes {
    Narrow(Vec<Table<u32>>),
    /// For keys of up to 62 bits.
    Wide(Vec<Table<u64>>),
    None,
}

/// The union of a key's rows.
#[inline(always)]
fn lanes<T: Copy + Default + std::ops::BitOr<Output = T>>(tables: &[Table<T>], key: u64) -> [T; LANES] {
    let mut images = [T::default(); LANES];
    for table in tables {
        // A row depends on the chunk's own bits alone, so the others in this byte do no harm.
        let row = &table.rows[key.wrapping_shr(table.at) as u8 as usize];
        images = std::array::from_fn(|lane| images[lane] | row[lane]);
    }
    images
}

/// The least of eight, by halves, so that it stays in vectors.
#[inline(always)]
fn least<T: Copy + PartialOrd>(lanes: [T; LANES]) -> T {
    let lesser = |first: T, second: T| if first < second { first } else { second };
    let half: [T; 4] = std::array::from_fn(|lane| lesser(lanes[lane], lanes[lane + 4]));
    lesser(lesser(half[0], half[2]), lesser(half[1], half[3]))
}

/// Replaces each key by the `least` of its images.
#[inline(always)]
fn reduce_by<T: Copy + Default + std::ops::BitOr<Output = T>>(
    tables: &[Table<T>],
    keys: &mut [u64],
    least: impl Fn([T; LANES]) -> u64,
) {
    for key in keys {
        // The usual numbers of tables get a loop without an inner one.
        *key = least(match tables.len() {
            3 => lanes(&tables[..3], *key),
            4 => lanes(&tables[..4], *key),
            5 => lanes(&tables[..5], *key),
            _ => lanes(tables, *key),
        });
    }
}

#[inline(always)]
fn occurrences<T: PartialEq>(lanes: [T; LANES], key: T) -> usize {
    lanes.iter().filter(|&image| *image == key).count()
}

fn tables<T>(chunks: &[Chunk], order: usize, narrowed: fn(u64) -> T) -> Vec<Table<T>> {
    let rows = |chunk: &Chunk| {
        std::array::from_fn(|byte| {
            let images = &chunk.images[byte % (1 << chunk.bits) * order..];
            std::array::from_fn(|lane| narrowed(images[if lane < order { lane } else { 0 }]))
        })
    };
    chunks.iter().map(|chunk| Table { rows: rows(chunk), at: chunk.at }).collect()
}

impl Group {
    /// `None` if the identity is alone.
    pub(super) fn of(elements: &Elements, key_bits: u32, budget: &Budget) -> Result<Option<Group>, Stop> {
        let order = elements.permutations.len();
        if order == 1 {
            return Ok(None);
        }
        let words = words_for(key_bits);
        let mut lease = budget.empty_lease();
        let mut chunks = Vec::new();
        let mut at = 0;
        while at < key_bits {
            let mut bits = elements.atom_at(at);
            while at + bits < key_bits && bits + elements.atom_at(at + bits) <= if order <= LANES { 8 } else { 4 } {
                bits += elements.atom_at(at + bits);
            }
            lease.grow(8 * ((order * words) << bits) as u64 + if order <= LANES { 1 << 14 } else { 0 })?;
            let mut images = vec![0; (order * words) << bits];
            for (number, image) in images.chunks_exact_mut(words).enumerate() {
                elements.apply(&elements.permutations[number % order], (number / order) as u64, at, at + bits, image);
            }
            chunks.push(Chunk { at, bits, images });
            at += bits;
        }
        let lanes = match key_bits {
            _ if order > LANES || chunks.iter().any(|chunk| chunk.bits > 8) => Lanes::None,
            0..=32 => Lanes::Narrow(tables(&chunks, order, |image| image as u32)),
            33..=62 => Lanes::Wide(tables(&chunks, order, |image| image)),
            _ => Lanes::None,
        };
        Ok(Some(Group { order, words, chunks, lanes, _lease: lease }))
    }

    /// Gives a key's image under each element, one after another.
    #[inline]
    pub(super) fn images(&self, key: &[u64], images: &mut Vec<u64>) {
        images.clear();
        images.resize(self.order * self.words, 0);
        for chunk in &self.chunks {
            let row = &chunk.images[key.field(chunk.at, chunk.bits) as usize * images.len()..];
            images.iter_mut().zip(row).for_each(|(image, part)| *image |= part);
        }
    }

    /// Replaces each key by its least image, if the group has lanes.
    #[inline]
    pub(super) fn reduce_in_lanes(&self, keys: &mut [u64]) -> bool {
        accelerated_into(
            keys,
            #[inline(always)]
            |keys| {
                match &self.lanes {
                    Lanes::Narrow(tables) => reduce_by(tables, keys, |images| least(images).into()),
                    // Such numbers have the order of the floats with the same bits, whose minimum is one instruction.
                    Lanes::Wide(tables) => {
                        reduce_by(tables, keys, |images| least(images.map(f64::from_bits)).to_bits())
                    }
                    Lanes::None => return false,
                }
                true
            },
        )
    }

    /// The number of keys in the classes of these: for each, the order over the number of elements that fix it.
    #[inline]
    pub(super) fn members_in_lanes(&self, keys: &[u64]) -> Option<u64> {
        // The spare lanes repeat the identity, and so must not count among the elements that fix a key.
        let by_fixing_lanes: [u64; LANES + 1] =
            std::array::from_fn(|lanes| (self.order / (lanes + self.order).saturating_sub(LANES).max(1)) as u64);
        accelerated(
            #[inline(always)]
            || {
                let mut members = 0;
                for &key in keys {
                    members += by_fixing_lanes[match &self.lanes {
                        Lanes::Narrow(tables) => occurrences(lanes(tables, key), key as u32),
                        Lanes::Wide(tables) => occurrences(lanes(tables, key), key),
                        Lanes::None => return None,
                    }];
                }
                Some(members)
            },
        )
    }
}
