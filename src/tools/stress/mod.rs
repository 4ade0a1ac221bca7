//! Stress testing: generated inputs until one shows a fault, which is then shrunk.

pub(crate) mod check;
mod explore;
pub(crate) mod oracle;
mod shrink;

use std::time::{Duration, Instant};

use explore::Explorer;
use oracle::{Failure, Finding, Oracle};
pub(crate) use shrink::shrink;

use super::generate::Generator;
use super::host::signals::interrupted;
use super::judge::limits::Limits;
use super::judge::process::Program;
use crate::base::files::Error;
use crate::base::mix;
use crate::input::chooser::{Recipe, Scale};

/// The longest that shrinking takes.
const SHRINK_TIME: Duration = Duration::from_secs(20);

const GRACE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Tally {
    /// Inputs that were compared, and those that too few engines could solve.
    pub(crate) compared: u64,
    pub(crate) unchecked: u64,
    /// Inputs that only the plugin ran, in search of rare answers.
    pub(crate) explored: u64,
    pub(crate) shrink_runs: usize,
    /// Whether shrinking ended because its time ran out.
    pub(crate) shrink_was_cut: bool,
    pub(crate) failure: Option<Failure>,
}

pub(crate) struct Stress<'a> {
    pub(crate) oracle: Oracle<'a>,
    pub(crate) seed: u64,
    pub(crate) time: Duration,
    /// Told of the tally after each input.
    pub(crate) progress: &'a dyn Fn(&Tally),
}

impl Stress<'_> {
    fn test(&self, text: &[u8], tally: &mut Tally) -> Result<Option<Failure>, Error> {
        let finding = self.oracle.test(text);
        if interrupted() {
            return Ok(None);
        }
        let finding = finding?;
        match finding {
            Finding::Unchecked => tally.unchecked += 1,
            _ => tally.compared += 1,
        }
        (self.progress)(tally);
        Ok(if let Finding::Fault(failure) = finding { Some(*failure) } else { None })
    }

    fn rounds(&self, time: Duration) -> impl Iterator<Item = u64> {
        let started = Instant::now();
        // The last input gets a moment to finish, so that even a very short run compares one.
        self.oracle.deadline.set(Some(started + time + GRACE));
        (0..).take_while(move |&round| (round == 0 || started.elapsed() < time) && !interrupted())
    }

    /// Draws inputs through the plugin's reader.
    pub(crate) fn with_plugin(&self, generator: Generator) -> Result<Tally, Error> {
        // Engines may differ on sizes that a judge never asks for; another program need not take those.
        let below_limits = self.oracle.suspect.is_none();
        let mut tally = Tally::default();
        let mut explorer = Explorer::new(generator, self.seed);
        for round in self.rounds(self.time) {
            let novel = if below_limits || round % 2 == 0 {
                None
            } else {
                explorer.explore(&self.oracle);
                tally.explored = explorer.runs;
                explorer.offer()
            };
            // Small inputs come first and most often: they are quick, and their failures are easy to read.
            let seed = mix(self.seed, round);
            let scale =
                if round > 40 && seed.is_multiple_of(3) { Scale::Any } else { Scale::Within((seed >> 8) as u32 % 8) };
            let input = novel.map_or_else(|| generator.draw(Recipe { seed, scale, below_limits }), Ok)?;
            if let Some(failure) = self.test(input.text.as_bytes(), &mut tally)? {
                let shrunk = shrink(&self.oracle, generator, input, failure, SHRINK_TIME)?;
                tally.failure = Some(shrunk.failure);
                tally.shrink_runs = shrunk.runs;
                tally.shrink_was_cut = shrunk.was_cut;
                break;
            }
        }
        Ok(tally)
    }

    /// Takes inputs from a program, which gets a seed as its last word. After a failure it goes on for a while, and
    /// keeps the shortest.
    pub(crate) fn with_program(&self, program: &Program) -> Result<Tally, Error> {
        let mut tally = Tally::default();
        let mut last_round = u64::MAX;
        for round in self.rounds(self.time) {
            let seed = self.seed.wrapping_add(round).to_string();
            let run = program.run_on(&[seed.as_ref()], b"", &Limits::default())?;
            if let Some(fault) = run.failure().filter(|_| !interrupted()) {
                return Err(Error::Usage(format!(
                    "the generator failed on seed {seed}: {}",
                    crate::base::printable(&fault.why)
                )));
            } else if tally.failure.as_ref().is_none_or(|failure| run.output.len() < failure.input.len())
                && let Some(failure) = self.test(&run.output, &mut tally)?
            {
                tally.failure = Some(failure);
                last_round = last_round.min(round + 1000);
            }
            if round >= last_round {
                break;
            }
        }
        Ok(tally)
    }
}
