//! A sample of a depth-first search's tree.
//!
//! What such a search visits, and when, depends on its threads. But its tree follows from its bound, so the sample is
//! taken afterwards: level by level, keeping a few nodes of each. That is Chen's heuristic sampling (1992).

use crate::base::sampling::Dice;
use crate::base::{Budget, Stop};

/// A walk through every node holds so many of each level at a time.
const CHUNK: usize = 256;

/// Tests a node, and adds its children.
pub(super) type Expand<'e, N> = &'e mut dyn FnMut(&N, &mut Vec<N>) -> Result<(), Stop>;

#[derive(Default)]
pub(super) struct Walked {
    pub(super) nodes: u64,
    pub(super) levels: u64,
    /// An estimate of the whole tree's nodes.
    pub(super) size: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The nodes of each level; `u64::MAX` for all.
    pub(super) width: u64,
    /// No level is begun after so many nodes.
    pub(super) nodes: u64,
}

pub(super) fn walk_tree<N>(
    roots: Vec<N>,
    extent: Extent,
    dice: &mut Dice,
    expand: Expand<N>,
    budget: &Budget,
) -> Result<Walked, Stop> {
    let mut walked = Walked::default();
    let mut weight = 1.0;
    let mut levels = vec![roots];
    while let Some(mut level) = levels.pop().filter(|_| walked.nodes < extent.nodes) {
        if extent.width == u64::MAX && level.len() > CHUNK {
            let chunk = level.split_off(level.len() - CHUNK);
            levels.push(std::mem::replace(&mut level, chunk));
        }
        walked.size += weight * level.len() as f64;
        if level.len() as u64 > extent.width {
            weight *= level.len() as f64 / extent.width as f64;
            dice.thin(&mut level, extent.width as usize);
        }
        let mut children = Vec::new();
        level.iter().try_for_each(|node| expand(node, &mut children))?;
        if (walked.nodes + level.len() as u64) / CHUNK as u64 > walked.nodes / CHUNK as u64 {
            budget.spend(0)?;
        }
        walked.nodes += level.len() as u64;
        walked.levels += 1;
        if !children.is_empty() {
            levels.push(children);
        }
    }
    Ok(walked)
}
