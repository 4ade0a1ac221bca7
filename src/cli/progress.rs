//! The progress line of a long search.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::ProgressBar;

use super::output::{amount, progress_bar};
use crate::base::{Budget, in_units};
use crate::tools::host::signals::catch_interrupts;

fn line(budget: &Budget, rate: f64) -> String {
    let bar = budget
        .fraction_done()
        .map_or(String::new(), |done| format!("[{:20}] {:3.0}%  ", "=".repeat((done * 20.0) as usize), done * 100.0));
    let so_far = budget.headway().so_far;
    let figures = match (so_far.value(), so_far.bound) {
        (None, None) => vec![("depth", budget.depth().map(i128::from))],
        (best, bound) => vec![("best", best), ("bound", bound)],
    };
    let figures = String::from_iter(figures.iter().filter_map(|&(name, value)| Some(format!("{name} {}, ", value?))));
    format!(
        "{bar}{figures}{} states, {}/s, {}",
        amount(budget.states() as f64),
        amount(rate),
        in_units(budget.memory_in_pool())
    )
}

/// Runs `work`, which Ctrl-C can stop. On a terminal, shows what it has spent once it has taken half a second.
pub(super) fn watching<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    watching_on(&progress_line(), budget, work)
}

/// For a command that prints while it works, and must take the line away for that.
pub(super) fn progress_line() -> ProgressBar {
    progress_bar(0, "{elapsed:>4} {wide_msg}")
}

pub(super) fn watching_on<T>(bar: &ProgressBar, budget: &Budget, work: impl FnOnce() -> T) -> T {
    const PAUSE: Duration = Duration::from_millis(500);
    catch_interrupts();
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_running, finished) = channel::<()>();
        scope.spawn(move || {
            let mut before = 0;
            while finished.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                bar.set_message(line(budget, budget.states().saturating_sub(before) as f64 / PAUSE.as_secs_f64()));
                before = budget.states();
            }
            bar.finish_and_clear();
        });
        work()
    })
}
