//! The waiting nodes of a depth-first search whose heuristic estimates many children at once.
//!
//! A child is small until its estimate has admitted it, and only then gets a copy of its parent's memo. Nodes stay
//! where they were written: the stack holds their places.

use crate::search::{Cost, SearchState};

#[derive(Clone)]
pub(crate) struct Node<S, M> {
    pub(crate) state: S,
    pub(crate) parent: S,
    pub(crate) memo: M,
    pub(crate) cost: u64,
    pub(crate) estimate: u64,
}

pub(crate) struct Child<S: SearchState> {
    pub(crate) state: S,
    pub(crate) step: S::Move,
    pub(crate) parent: usize,
    pub(crate) cost: u64,
}

/// Children that wait for their estimates, and the nodes that they come from.
pub struct ChildBatch<S: SearchState, M> {
    pub(crate) children: Vec<Child<S>>,
    pub(crate) nodes: Vec<Node<S, M>>,
    pub(crate) bound: u64,
    /// By how much the next bound lies above the least that it could be.
    pub(crate) least_excess: u64,
    stack: Vec<usize>,
    parents: Vec<usize>,
    free: Vec<usize>,
}

impl<S: SearchState, M: Copy> ChildBatch<S, M> {
    pub(crate) fn new(bound: u64, least_excess: u64) -> Self {
        ChildBatch {
            children: Vec::new(),
            nodes: Vec::new(),
            bound,
            least_excess,
            stack: Vec::new(),
            parents: Vec::new(),
            free: Vec::new(),
        }
    }

    pub(crate) fn waiting(&self) -> usize {
        self.stack.len()
    }

    pub(crate) fn push_root(&mut self, root: Node<S, M>) {
        let place = self.free_place(|_| root.clone());
        self.nodes[place] = root;
        self.stack.push(place);
    }

    #[inline(always)]
    fn free_place(&mut self, filler: impl FnOnce(&[Node<S, M>]) -> Node<S, M>) -> usize {
        self.free.pop().unwrap_or_else(|| {
            self.nodes.push(filler(&self.nodes));
            self.nodes.len() - 1
        })
    }

    /// Takes up to `width` nodes off the stack, and lists their children. Gives the cost of a goal among the nodes.
    #[inline(always)]
    pub(crate) fn expand(&mut self, width: usize, cx: &S::Context) -> Option<u64> {
        self.free.append(&mut self.parents);
        self.parents.extend(self.stack.drain(self.stack.len().saturating_sub(width)..));
        self.children.clear();
        let ChildBatch { parents, nodes, children, .. } = self;
        for &parent in parents.iter() {
            let node = &nodes[parent];
            if node.estimate == 0 && node.state.is_goal(cx) {
                return Some(node.cost);
            }
            node.state.successors(
                cx,
                #[inline(always)]
                |step, state, price| {
                    // Which move goes back cannot be predicted, so it is listed too, and cut off again.
                    let len = children.len() + usize::from(state != node.parent);
                    children.push(Child { state, step, parent, cost: node.cost + price.weight() });
                    children.truncate(len);
                },
            );
        }
        None
    }

    /// Puts a child on the stack, and gives its memo, which is still its parent's.
    #[inline(always)]
    pub(crate) fn admit(&mut self, child: usize, estimate: u64) -> &mut M {
        let place = self.free_place(|nodes| nodes[0].clone());
        let child = &self.children[child];
        self.stack.push(place);
        let [node, parent] = self.nodes.get_disjoint_mut([place, child.parent]).expect("a parent's place is not free");
        node.state.clone_from(&child.state);
        node.parent.clone_from(&parent.state);
        node.memo = parent.memo;
        node.cost = child.cost;
        node.estimate = estimate;
        &mut node.memo
    }
}
