//! The progress line of a long search.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use super::output::{amount, is_silent, progress_bar};
use crate::base::{Budget, Pace, in_units};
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

fn bytes_in(folders: &[PathBuf]) -> u64 {
    let entries = folders.iter().filter_map(|folder| std::fs::read_dir(folder).ok()).flatten();
    entries.filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len())).sum()
}

/// The line of a census on disk.
fn layer_line(pace: Pace, rate: f64, disk_bytes: u64) -> String {
    let Pace { distance, share_done, started } = pace;
    let left = started.elapsed().as_secs_f64() * (1.0 - share_done) / share_done;
    let left = Duration::try_from_secs_f64(left.ceil()).map_or("?".to_string(), |left| HumanDuration(left).to_string());
    let percent = (100.0 * share_done).floor();
    format!(
        "layer {distance}: {percent}%, about {left} left; {} states/s; {} on disk",
        amount(rate),
        in_units(disk_bytes)
    )
}

/// Runs `work`, which Ctrl-C can stop. On a terminal, shows what it has spent once it has taken half a second.
pub(super) fn watching<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    watching_on(&progress_line(), budget, &[], work)
}

/// For a command that prints while it works, and must take the line away for that.
pub(super) fn progress_line() -> ProgressBar {
    progress_bar(0, "{elapsed:>4} {wide_msg}")
}

/// Work that keeps files in `folders` is likely to be a batch job. So without a terminal it writes a line now and then.
pub(super) fn watching_on<T>(bar: &ProgressBar, budget: &Budget, folders: &[PathBuf], work: impl FnOnce() -> T) -> T {
    const PAUSE: Duration = Duration::from_millis(500);
    const FIRST_LOG_PAUSE: Duration = Duration::from_secs(5);
    const LONGEST_LOG_PAUSE: Duration = Duration::from_secs(60);
    const PAUSES_PER_LOOK_AT_DISK: u64 = 8;
    catch_interrupts();
    let is_log = !std::io::stderr().is_terminal();
    if is_silent() || is_log && folders.is_empty() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_running, finished) = channel::<()>();
        scope.spawn(move || {
            let started = Instant::now();
            let mut pause = if is_log { FIRST_LOG_PAUSE } else { PAUSE };
            let mut before = 0;
            let mut disk_bytes = 0;
            for round in 0.. {
                if finished.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                    break;
                } else if is_log || round % PAUSES_PER_LOOK_AT_DISK == 0 {
                    disk_bytes = bytes_in(folders);
                }
                let since = budget.states().saturating_sub(std::mem::replace(&mut before, budget.states()));
                let text = match budget.pace() {
                    // No state is visited while a layer is sorted, so the rate is that of the whole run.
                    Some(pace) => layer_line(pace, before as f64 / started.elapsed().as_secs_f64(), disk_bytes),
                    None => line(budget, since as f64 / pause.as_secs_f64()),
                };
                if is_log {
                    say!("{text}");
                    pause = LONGEST_LOG_PAUSE.min(2 * pause);
                } else {
                    bar.set_message(text);
                }
            }
            bar.finish_and_clear();
        });
        work()
    })
}
