//! Why an attempt at a case gave no answer.

use std::fmt;

use crate::base::Stop;
use crate::input::InputError;

#[derive(Clone, Debug)]
pub(crate) enum Halt {
    Stopped(Stop),
    Panicked(String),
    /// The answer has shown that the input cannot be taken.
    Refused(InputError),
    /// It must be repeated when no other case is running. So a verdict never depends on what else was running.
    RunAlone,
}

impl Halt {
    pub(crate) fn stop(&self) -> Option<&Stop> {
        if let Halt::Stopped(stop) = self { Some(stop) } else { None }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Stopped(stop)
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Halt::Stopped(stop) => stop.fmt(f),
            Halt::Panicked(message) => write!(f, "the plugin panicked: {message}"),
            Halt::Refused(error) => error.fmt(f),
            Halt::RunAlone => f.write_str("the case must be run alone"),
        }
    }
}
