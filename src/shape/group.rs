//! A group of symmetries as tables over packed keys.
//!
//! A key is cut into chunks of whole fields. For each value of each chunk, a table holds what it becomes under every
//! symmetry, side by side. So all images of a key are the union of a few rows, which is a few vector instructions.

use super::{Fields, Key};
use crate::base::{Budget, HashSet, Lease, Stop, accelerated};

/// Where each item goes, and what each value becomes. Those past the end of a list stay as they are.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Relabelling {
    pub(crate) places: Vec<usize>,
    pub(crate) values: Vec<usize>,
}

const MOST_SYMMETRIES: usize = 5040;
const LANES: usize = 8;

pub(crate) struct Group {
    elements: Vec<Relabelling>,
    fields: Fields,
    chunk_bits: u32,
    key_bits: u32,
    rows: Rows,
    _lease: Lease,
}

/// Lanes that a small group leaves over repeat the identity.
enum Rows {
    Narrow(Vec<[[u32; LANES]; 256]>),
    Wide(Vec<[[u64; LANES]; 256]>),
    /// For each chunk and each of its values, an image for every element.
    Any(Vec<u128>),
}

/// All combinations of the generators, the identity first.
fn closure(generators: &[Relabelling], fields: Fields) -> Result<Vec<Relabelling>, Stop> {
    if generators
        .iter()
        .any(|generator| generator.places.len() > fields.items || generator.values.len() > fields.values)
    {
        return Err(Stop::model("a symmetry names an item or a value that the shape does not have"));
    }
    let then =
        |first: &[usize], second: &[usize]| first.iter().map(|&at| second.get(at).copied().unwrap_or(at)).collect();
    let mut elements = vec![Relabelling { places: (0..fields.items).collect(), values: (0..fields.values).collect() }];
    let mut known: HashSet<Relabelling> = elements.iter().cloned().collect();
    let mut done = 0;
    while let Some(Relabelling { places, values }) = elements.get(done).cloned() {
        for generator in generators {
            let product =
                Relabelling { places: then(&places, &generator.places), values: then(&values, &generator.values) };
            if known.insert(product.clone()) {
                elements.push(product);
            }
        }
        if elements.len() > MOST_SYMMETRIES {
            return Err(Stop::capacity("the model has more than 5040 symmetries; declare fewer"));
        }
        done += 1;
    }
    Ok(elements)
}

/// The union of a key's rows.
#[inline(always)]
fn lanes<T: Copy + Default + std::ops::BitOr<Output = T>>(
    rows: &[[[T; LANES]; 256]],
    chunk_bits: u32,
    mut key: u64,
) -> [T; LANES] {
    let mut images = [T::default(); LANES];
    for chunk in rows {
        // A row depends on the chunk's own bits alone, so the others in this byte do no harm.
        let row = &chunk[key as u8 as usize];
        images = std::array::from_fn(|lane| images[lane] | row[lane]);
        key >>= chunk_bits;
    }
    images
}

/// The least of eight, by halves, so that it stays in vectors.
#[inline(always)]
fn least<T: Copy + Ord>(lanes: [T; LANES]) -> T {
    let half: [T; 4] = std::array::from_fn(|lane| lanes[lane].min(lanes[lane + 4]));
    half[0].min(half[2]).min(half[1].min(half[3]))
}

impl Group {
    /// `None` if the generators change nothing.
    pub(crate) fn new(
        generators: &[Relabelling],
        fields: Option<Fields>,
        key_bits: u32,
        budget: &Budget,
    ) -> Result<Option<Group>, Stop> {
        if generators.is_empty() {
            return Ok(None);
        }
        let fields = fields.ok_or_else(|| {
            Stop::model(
                "only a shape that ends in a list or a subset has a board, values or items; use `Symmetry::images`",
            )
        })?;
        Group::of(closure(generators, fields)?, fields, key_bits, budget)
    }

    fn of(elements: Vec<Relabelling>, fields: Fields, key_bits: u32, budget: &Budget) -> Result<Option<Group>, Stop> {
        if elements.len() == 1 {
            return Ok(None);
        }
        let width = fields.width;
        let is_small = elements.len() <= LANES && key_bits <= 64;
        let per_chunk = (if is_small { 8 } else { 4 } / width).max(1);
        let chunk_bits = per_chunk * width;
        let chunks = (0..key_bits).step_by(chunk_bits as usize);
        // This gives what an element makes of the chunk that begins at a bit.
        let image = |element: &Relabelling, first_bit: u32, chunk: usize| {
            let bits = (first_bit..key_bits).step_by(width as usize).take(per_chunk as usize);
            bits.fold(0u128, |image, bit| {
                let field = chunk >> (bit - first_bit) & ((1 << width) - 1);
                if bit >= fields.end {
                    return image | (field as u128) << bit;
                }
                let value = element.values.get(field).copied().unwrap_or(0);
                image | (value as u128) << (element.places[(bit / width) as usize] as u32 * width)
            })
        };
        let lane = |lane: usize, first_bit: u32, chunk: usize| {
            image(elements.get(lane).unwrap_or(&elements[0]), first_bit, chunk)
        };
        let _lease = budget
            .reserve_for::<u128>((chunks.len() * if is_small { 1024 } else { elements.len() << chunk_bits }) as u64)?;
        let rows = if !is_small {
            let all_chunks = chunks.flat_map(|first_bit| (0..1 << chunk_bits).map(move |chunk| (first_bit, chunk)));
            Rows::Any(
                all_chunks
                    .flat_map(|(first_bit, chunk)| elements.iter().map(move |element| image(element, first_bit, chunk)))
                    .collect(),
            )
        } else if key_bits <= 32 {
            Rows::Narrow(
                chunks
                    .map(|bit| std::array::from_fn(|chunk| std::array::from_fn(|at| lane(at, bit, chunk) as u32)))
                    .collect(),
            )
        } else {
            Rows::Wide(
                chunks
                    .map(|bit| std::array::from_fn(|chunk| std::array::from_fn(|at| lane(at, bit, chunk) as u64)))
                    .collect(),
            )
        };
        Ok(Some(Group { elements, fields, chunk_bits, key_bits, rows, _lease }))
    }

    pub(crate) fn order(&self) -> usize {
        self.elements.len()
    }

    /// The subgroup of the elements at the places that `is_kept` takes.
    pub(crate) fn subgroup(self, is_kept: &[bool], budget: &Budget) -> Result<Option<Group>, Stop> {
        if !is_kept.contains(&false) {
            return Ok(Some(self));
        }
        let kept = self.elements.into_iter().zip(is_kept).filter(|&(_, &is_kept)| is_kept);
        Group::of(kept.map(|(element, _)| element).collect(), self.fields, self.key_bits, budget)
    }

    /// A key's image under each element.
    pub(crate) fn images(&self, key: u128) -> Vec<u128> {
        let order = self.order();
        match &self.rows {
            Rows::Narrow(rows) => lanes(rows, self.chunk_bits, key as u64).map(u128::from)[..order].to_vec(),
            Rows::Wide(rows) => lanes(rows, self.chunk_bits, key as u64).map(u128::from)[..order].to_vec(),
            Rows::Any(rows) => {
                let mut images = vec![0; order];
                for (rows, first_bit) in
                    rows.chunks(order << self.chunk_bits).zip((0..).step_by(self.chunk_bits as usize))
                {
                    let row = &rows[((key >> first_bit) as usize & ((1 << self.chunk_bits) - 1)) * order..];
                    images.iter_mut().zip(row).for_each(|(image, part)| *image |= part);
                }
                images
            }
        }
    }

    /// Replaces each key by its least image.
    #[inline(never)]
    pub(crate) fn reduce<K: Key>(&self, keys: &mut [K]) {
        let chunk_bits = self.chunk_bits;
        accelerated(
            #[inline(always)]
            || match &self.rows {
                Rows::Narrow(rows) => {
                    for key in keys {
                        *key = K::from(least(lanes(rows, chunk_bits, key.low())).into());
                    }
                }
                Rows::Wide(rows) => {
                    for key in keys {
                        *key = K::from(least(lanes(rows, chunk_bits, key.low())));
                    }
                }
                Rows::Any(_) => {
                    for key in keys {
                        *key = K::narrowed(self.images((*key).into()).into_iter().min().unwrap_or(0));
                    }
                }
            },
        )
    }

    /// The number of keys in the classes of these: for each, the order over the number of elements that fix it.
    #[inline(never)]
    pub(crate) fn members<K: Key>(&self, keys: &[K]) -> u64 {
        let order = self.order();
        // The spare lanes repeat the identity, and so must not count among the elements that fix a key.
        let by_fixing_lanes: [u64; LANES + 1] =
            std::array::from_fn(|lanes| (order / (lanes + order).saturating_sub(LANES).max(1)) as u64);
        accelerated(
            #[inline(always)]
            || {
                let mut members = 0;
                for &key in keys {
                    members += match &self.rows {
                        Rows::Narrow(rows) => {
                            by_fixing_lanes[lanes(rows, self.chunk_bits, key.low())
                                .iter()
                                .filter(|&&image| image == key.low() as u32)
                                .count()]
                        }
                        Rows::Wide(rows) => {
                            by_fixing_lanes[lanes(rows, self.chunk_bits, key.low())
                                .iter()
                                .filter(|&&image| image == key.low())
                                .count()]
                        }
                        Rows::Any(_) => {
                            (order / self.images(key.into()).iter().filter(|&&image| image == key.into()).count())
                                as u64
                        }
                    };
                }
                members
            },
        )
    }
}
