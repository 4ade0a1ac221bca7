//! A stack that grows in segments which are leased from a budget, and the way out of it.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use corosensei::stack::{DefaultStack, Stack as _};

use super::{Budget, Lease, Reason, Stop};

/// The room that is left for one level of a recursion. Its pages are touched only by a level that needs them.
const RED_ZONE: usize = 1 << 20;

const LEAST_SEGMENT: usize = 1 << 18;

struct Segment {
    memory: DefaultStack,
    /// The lowest address at which a level may begin.
    floor: usize,
    _lease: Lease,
}

pub(crate) struct Stack<'a> {
    floor: Cell<usize>,
    /// The segments that have been left, the next one last. So going to and fro at a border allocates nothing.
    spare: RefCell<Vec<Segment>>,
    bytes: Cell<usize>,
    budget: &'a Budget,
}

/// Ends the work of [`Stack::run`] with a stop, from a callback that cannot fail.
#[cold]
pub(crate) fn unwind(stop: Stop) -> ! {
    resume_unwind(Box::new(stop))
}

impl Stack<'_> {
    /// Runs `work` on a new stack, until it ends or [`unwind`]s.
    pub(crate) fn run(budget: &Budget, work: &mut dyn FnMut(&Stack)) -> Result<(), Stop> {
        let stack = Stack { floor: Cell::new(0), spare: RefCell::default(), bytes: Cell::new(0), budget };
        stack.grow()?;
        let result = catch_unwind(AssertUnwindSafe(|| stack.on_next_segment(&mut || work(&stack))));
        result.map_err(|payload| payload.downcast().map_or_else(|panic| resume_unwind(panic), |stop| *stop))
    }

    /// Whether the next level needs the next segment.
    #[inline(always)]
    pub(crate) fn is_low(&self) -> bool {
        let marker = 0u8;
        (std::ptr::addr_of!(marker) as usize) < self.floor.get()
    }

    /// Whether the stack has never been deeper.
    pub(crate) fn must_grow(&self) -> bool {
        self.spare.borrow().is_empty()
    }

    /// Makes the next segment.
    pub(crate) fn grow(&self) -> Result<(), Stop> {
        let bytes = (self.bytes.get() / 4).max(LEAST_SEGMENT);
        let lease = self.budget.reserve(bytes as u64)?;
        let refused = |_| self.budget.stop(Reason::MachineMemory { needed: bytes as u64, limit: u64::MAX });
        let memory = DefaultStack::new(bytes + RED_ZONE).map_err(refused)?;
        self.bytes.set(self.bytes.get() + bytes);
        self.spare.borrow_mut().push(Segment { floor: memory.base().get() - bytes, memory, _lease: lease });
        Ok(())
    }

    pub(crate) fn on_next_segment(&self, work: &mut dyn FnMut()) {
        let mut segment = self.spare.borrow_mut().pop().expect("the stack has been grown");
        let floor = self.floor.replace(segment.floor);
        corosensei::on_stack(&mut segment.memory, work);
        self.floor.set(floor);
        self.spare.borrow_mut().push(segment);
    }
}
