//! Maximum matching in a bipartite graph, by Hopcroft and Karp's algorithm.

use crate::base::{Budget, Stop};

const NONE: u32 = u32::MAX;

/// A largest set of edges that share no end, found in `O(edges * sqrt(vertices))` time.
///
/// ```
/// use statewalk::{Budget, kit::Matching};
///
/// let matching = Matching::maximum(2, 3, &[(0, 0), (1, 0), (1, 1), (1, 2)], &Budget::unlimited())?;
/// assert_eq!((matching.size(), matching.partner(0)), (2, Some(0)));
/// let (left, right) = matching.independent_set();
/// assert_eq!(left.count() + right.count(), 5 - 2);
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub struct Matching {
    /// The edges' right ends, grouped by their left ends, and where each group begins.
    targets: Vec<u32>,
    firsts: Vec<u32>,
    left_partners: Vec<u32>,
    right_partners: Vec<u32>,
    /// How far each left vertex is from an unmatched one, along alternating paths.
    levels: Vec<u32>,
}

impl Matching {
    /// Matches `left` vertices to `right` ones along these edges, each a left end and a right end.
    ///
    /// # Panics
    /// If an edge has an end that does not exist.
    pub fn maximum(left: usize, right: usize, edges: &[(usize, usize)], budget: &Budget) -> Result<Matching, Stop> {
        let _lease = budget.reserve_for::<u32>((edges.len() + 6 * left + right) as u64)?;
        let mut firsts = vec![0; left + 1];
        let mut targets = vec![0; edges.len()];
        edges.iter().for_each(|&(from, _)| firsts[..left][from] += 1);
        (0..left).for_each(|vertex| firsts[vertex + 1] += firsts[vertex]);
        for &(from, to) in edges.iter().rev() {
            firsts[from] -= 1;
            targets[firsts[from] as usize] = to as u32;
        }
        let mut matching = Matching {
            targets,
            firsts,
            left_partners: vec![NONE; left],
            right_partners: vec![NONE; right],
            levels: vec![0; left],
        };
        let mut scratch = Vec::with_capacity(left);
        let mut next_edges = Vec::new();
        let mut meter = budget.meter();
        while matching.find_levels(&mut scratch) {
            meter.tick(scratch.len() as u64)?;
            next_edges.clone_from(&matching.firsts);
            for start in 0..left {
                if matching.left_partners[start] == NONE {
                    matching.augment(start as u32, &mut next_edges, &mut scratch);
                }
            }
        }
        Ok(matching)
    }

    fn edges_of(&self, vertex: usize) -> std::ops::Range<usize> {
        self.firsts[vertex] as usize..self.firsts[vertex + 1] as usize
    }

    /// Searches breadth first from the unmatched left vertices, and tells whether it met an unmatched right one.
    fn find_levels(&mut self, queue: &mut Vec<u32>) -> bool {
        queue.clear();
        queue.extend((0..self.levels.len() as u32).filter(|&vertex| self.left_partners[vertex as usize] == NONE));
        self.levels.fill(NONE);
        queue.iter().for_each(|&vertex| self.levels[vertex as usize] = 0);
        let mut next = 0;
        let mut met = false;
        while let Some(&vertex) = queue.get(next) {
            for edge in self.edges_of(vertex as usize) {
                match self.right_partners[self.targets[edge] as usize] {
                    NONE => met = true,
                    onward if self.levels[onward as usize] == NONE => {
                        self.levels[onward as usize] = self.levels[vertex as usize] + 1;
                        queue.push(onward);
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        met
    }

    /// Searches depth first down the levels, without recursion, and flips the path if it ends unmatched.
    fn augment(&mut self, start: u32, next_edges: &mut [u32], path: &mut Vec<u32>) {
        path.clear();
        path.push(start);
        while let Some(vertex) = path.last().map(|&vertex| vertex as usize) {
            if next_edges[vertex] == self.firsts[vertex + 1] {
                path.pop();
                continue;
            }
            next_edges[vertex] += 1;
            match self.right_partners[self.targets[next_edges[vertex] as usize - 1] as usize] {
                NONE => break,
                onward if self.levels[onward as usize] == self.levels[vertex] + 1 => path.push(onward),
                _ => {}
            }
        }
        for &vertex in path.iter() {
            let partner = self.targets[next_edges[vertex as usize] as usize - 1];
            self.left_partners[vertex as usize] = partner;
            self.right_partners[partner as usize] = vertex;
        }
    }

    /// The number of matched pairs.
    pub fn size(&self) -> usize {
        self.left_partners.iter().filter(|&&partner| partner != NONE).count()
    }

    /// The right vertex that a left one is matched to.
    pub fn partner(&self, left: usize) -> Option<usize> {
        Some(self.left_partners[left]).filter(|&partner| partner != NONE).map(|partner| partner as usize)
    }

    /// The left and the right vertices of a largest set with no edge in it. By König's theorem, they are the left
    /// ones that alternating paths reach from an unmatched left one, and the right ones that they do not.
    pub fn independent_set(&self) -> (impl Iterator<Item = usize> + '_, impl Iterator<Item = usize> + '_) {
        let reached = move |left: u32| self.levels.get(left as usize).is_some_and(|&level| level != NONE);
        let left = (0..self.levels.len()).filter(move |&vertex| reached(vertex as u32));
        (left, (0..self.right_partners.len()).filter(move |&vertex| !reached(self.right_partners[vertex])))
    }
}
