//! The twin of `stack`: one thread with as large a stack as the judge gives, up to 4 GiB.

use std::marker::PhantomData;

use super::{Budget, Stop};

pub struct Stack<'a>(PhantomData<&'a ()>);

struct Work<'a>(&'a mut dyn FnMut(&Stack));

// SAFETY: the thread that owns the work waits while the other does it.
unsafe impl Send for Work<'_> {}

pub fn unwind(stop: Stop) -> ! { panic!("{}", stop) }

impl Stack<'_> {
    pub fn run(_: &Budget, work: &mut dyn FnMut(&Stack)) -> Result<(), Stop> {
        let mut work = Work(work);
        let is_done = (20..33).rev().any(|power| {
            let work = &mut work;
            let thread = std::thread::Builder::new().stack_size((1u64 << power) as usize);
            std::thread::scope(|scope| thread.spawn_scoped(scope, || work.start_here()).is_ok())
        });
        if is_done { Ok(()) } else { Err(Stop::capacity("no thread")) }
    }
}

impl Work<'_> {
    fn start_here(&mut self) { (self.0)(&Stack(PhantomData)) }
}
