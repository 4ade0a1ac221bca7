//! Cases and answers without their types.

use std::any::Any;

use super::cases::Ruling;
use super::{Film, Problem};
use crate::input::chooser::Chooser;
use crate::input::{InputError, Reader};

pub(crate) type AnyCase = dyn Any + Send + Sync;
pub(crate) type AnyAnswer = Box<dyn Any>;

/// A function of a case.
pub(crate) type OfCase<T> = Box<dyn Fn(&AnyCase) -> T + Send + Sync>;

/// A value with its type again.
#[inline]
pub(crate) fn typed<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a problem is only given its own cases, answers and tables")
}

pub(crate) fn of_case<C: 'static, T>(function: impl Fn(&C) -> T + Send + Sync + 'static) -> OfCase<T> {
    Box::new(move |case| function(typed(case)))
}

pub(crate) trait CaseList: Send + Sync {
    fn len(&self) -> usize;
    fn get(&self, index: usize) -> &AnyCase;
}

impl<C: Send + Sync + 'static> CaseList for Vec<C> {
    fn len(&self) -> usize {
        self.as_slice().len()
    }

    fn get(&self, index: usize) -> &AnyCase {
        &self[index]
    }
}

/// The methods of a [`Problem`] that read and write.
pub(crate) struct Format {
    pub(crate) read: fn(&mut Reader) -> Result<Box<dyn CaseList>, InputError>,
    /// Runs the reader on a generator.
    pub(crate) draw: fn(&mut Chooser) -> Result<(), InputError>,
    pub(crate) generate: fn(&mut Chooser) -> Result<Option<String>, InputError>,
    /// Confirms the answer of the case of this number, and writes it.
    pub(crate) write: fn(&AnyCase, &dyn Any, usize) -> Result<String, InputError>,
    pub(crate) judge: fn(&AnyCase, &str, &str) -> Ruling,
    pub(crate) stated_answer: fn(&AnyCase) -> Option<String>,
}

impl Format {
    pub(crate) fn of<P: Problem>() -> Format {
        Format {
            read: |input| Ok(Box::new(P::read_all(input)?)),
            draw: |chooser| P::read_all(chooser).map(drop),
            generate: |chooser| P::generate(chooser),
            write: |case, answer, number| {
                P::confirm(typed(case), typed(answer))?;
                Ok(P::write(typed(answer), number))
            },
            judge: |case, expected, found| P::judge(typed(case), expected, found),
            stated_answer: |case| P::stated_answer(typed(case)),
        }
    }
}

/// Shows how a case's answer comes about.
pub(crate) type Replay = Box<dyn Fn(&AnyCase, &dyn Any, &mut Film) + Send + Sync>;
