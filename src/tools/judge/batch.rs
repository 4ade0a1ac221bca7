//! Judging many cases in parallel, and reporting them in order.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::case::{Cut, output_hash};
use super::job::Batch;
use super::journal::{Journal, Recalled, Shard};
use super::verdict::Report;
use crate::base::files::{Error, read_file};
use crate::base::on_every_thread;
use crate::plugin::fan_out::{Flow, fan_out};
use crate::tools::host::signals::interrupted;

/// Takes each case's number and report.
pub(crate) type Emit<'a> = dyn FnMut(usize, Report) -> Result<(), Error> + Send + 'a;

/// A case's report, and where it comes from.
struct Finished {
    number: usize,
    report: Report,
    is_from_journal: bool,
    /// Whether the journal holds it under the present run.
    is_recorded: bool,
}

/// Records reports as they come, and puts them back in order.
struct Queue<'a, 'b> {
    /// The place in the shard of the report that is due.
    next: usize,
    waiting: BTreeMap<usize, Finished>,
    emit: &'a mut Emit<'b>,
    journal: Option<Journal>,
    fail_fast: bool,
    resumed: usize,
    error: Option<Error>,
}

impl Queue<'_, '_> {
    fn accept(&mut self, place: usize, finished: Finished) -> Result<Flow, Error> {
        let halts = |report: &Report| self.fail_fast && !report.verdict.passes();
        if let Some(journal) = self.journal.as_mut().filter(|_| !finished.is_recorded) {
            journal.record(finished.number, &finished.report)?;
        }
        self.resumed += usize::from(finished.is_from_journal);
        let flow = if halts(&finished.report) { Flow::Abort } else { Flow::Done };
        if place != self.next {
            self.waiting.insert(place, finished);
            return Ok(flow);
        }
        let mut due = Some(finished);
        while let Some(Finished { number, report, .. }) = due {
            self.next += usize::from(!halts(&report));
            (self.emit)(number, report)?;
            due = self.waiting.remove(&self.next);
        }
        Ok(flow)
    }
}

impl Batch<'_> {
    /// The journal's report of a case that is unchanged, and whose output is still there.
    fn recall(&self, number: usize, recalled: Option<Recalled>) -> Option<Finished> {
        let Recalled { report, is_recorded } = recalled?;
        let written = || read_file(&self.out.as_ref()?.join(self.cases[number].0.output_name())).ok();
        let is_whole = report.output_hash.is_none() || report.output_hash == written().as_deref().map(output_hash);
        is_whole.then_some(Finished { number, report, is_from_journal: true, is_recorded })
    }

    /// Judges a shard's cases, and gives each report to `emit` in input order. Returns how many came from the journal.
    pub(crate) fn run(&self, shard: Shard, journal: Option<Journal>, emit: &mut Emit) -> Result<usize, Error> {
        let has_journal = journal.is_some();
        let numbers: Vec<usize> = shard.cases(self.cases.len()).collect();
        let waiting = BTreeMap::new();
        let queue =
            Mutex::new(Queue { next: 0, waiting, emit, journal, fail_fast: self.fail_fast, resumed: 0, error: None });
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = |place: usize, alone: bool| {
            let number = numbers[place];
            let recalled =
                if has_journal { lock().journal.as_mut().and_then(|journal| journal.recall(number)) } else { None };
            if let Some(finished) = self.recall(number, recalled) {
                return lock().accept(place, finished);
            }
            let mut report = Report::new(self.cases[number].0.name());
            match self.judge(number, alone, &mut report) {
                // What Ctrl-C cut short has no verdict.
                _ if interrupted() => return Ok(Flow::Abort),
                Ok(()) => {}
                Err(Cut::Failed(fault)) => {
                    report.verdict = fault.verdict;
                    report.remark(fault.why);
                }
                Err(Cut::RunAlone) => return Ok(Flow::RunAlone),
                Err(Cut::Fatal(error)) => return Err(error),
            }
            lock().accept(place, Finished { number, report, is_from_journal: false, is_recorded: false })
        };
        fan_out(numbers.len(), on_every_thread, &|place, alone| {
            attempt(place, alone).unwrap_or_else(|error| {
                lock().error.get_or_insert(error);
                Flow::Abort
            })
        });
        let queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(error) = queue.error {
            return Err(error);
        }
        queue.journal.map_or(Ok(()), Journal::close)?;
        // These were waiting for an earlier case that Ctrl-C has cut short.
        if interrupted() {
            for finished in queue.waiting.into_values() {
                (queue.emit)(finished.number, finished.report)?;
            }
        }
        Ok(queue.resumed)
    }
}
