//! [`exam_seating`] in Code Jam's format, with rooms of up to 80 x 80.

use statewalk::prelude::*;

use super::exam_seating::{self, Room};

/// The plugin.
pub struct NoCheating;

impl DpProblem for NoCheating {
    type Case = Room;
    type Kind = Masks;
    type Semiring = Max;

    fn about() -> About {
        About::new("no-cheating", "Exam seating in Code Jam's format, for large rooms")
            .format(exam_seating::INPUT, "`Case #X: Y` for each room")
            .samples(samples!["rooms"])
    }

    fn read_all(input: &mut impl Source) -> Result<Vec<Room>, InputError> {
        input.cases("rooms", 20, Self::read)
    }

    fn read(input: &mut impl Source) -> Result<Room, InputError> {
        Room::read(input, 80)
    }

    fn write(seating: &DpAnswer<Self>, number: usize) -> String {
        format!("Case #{number}: {seating}")
    }

    fn semiring(_: &Room) -> Max {
        MAX
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        exam_seating::plan(plan)
    }
}
