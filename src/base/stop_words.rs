//! A stop as users read it.

use std::fmt;

use super::{Reason, Stop, in_units};

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reason() {
            Reason::Time { limit } => write!(f, "stopped at the time limit of {limit:?}"),
            Reason::Memory { needed, limit } => {
                write!(
                    f,
                    "stopped at the memory limit of {} (it needs {} or more)",
                    in_units(*limit),
                    in_units(*needed)
                )
            }
            Reason::MachineMemory { needed, limit: u64::MAX } => {
                write!(f, "stopped since this machine has no {} of memory", in_units(*needed))
            }
            Reason::MachineMemory { needed, limit } => {
                let [limit, needed] = [*limit, *needed].map(in_units);
                write!(f, "stopped at this machine's memory limit of {limit} (it needs {needed} or more)")
            }
            Reason::States { limit } => write!(f, "stopped at the state limit of {limit}"),
            Reason::Interrupted => write!(f, "interrupted"),
            Reason::Capacity(why) => write!(f, "past the engine's capacity: {why}"),
            Reason::Overflow => write!(f, "overflow: a value does not fit the engine's number type"),
            Reason::Model(mistake) => write!(f, "the model is wrong: {mistake}"),
            Reason::DiskFull(why) => write!(f, "stopped at a full disk ({why})"),
            Reason::WorkFolder(why) => return f.write_str(why),
        }?;
        let (states, depth, advice) = self.progress();
        if states > 0 {
            write!(f, " after {states} states")?;
        }
        if let Some(depth) = depth.filter(|_| self.bound().is_none()) {
            write!(f, ", at depth {depth}")?;
        }
        self.so_far().fmt(f)?;
        advice.iter().try_for_each(|advice| write!(f, "; {advice}"))
    }
}
