//! Printing: streams, colours, units and tables.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use crate::base::files::Error;
use crate::tools::judge::verdict::Verdict;

/// Prints a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        if !$crate::cli::output::is_silent() {
            let _ = writeln!(anstream::stderr(), $($text)*);
        }
    }};
}

static IS_SILENT: AtomicBool = AtomicBool::new(false);

/// From now on nothing is said: of several ranks, only the first speaks.
pub(super) fn fall_silent() {
    IS_SILENT.store(true, Relaxed);
}

pub(super) fn is_silent() -> bool {
    IS_SILENT.load(Relaxed)
}

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();

pub(super) fn complain(error: impl Display) {
    say!("{BAD}error{BAD:#}: {error}");
}

pub(super) fn warn(message: impl Display) {
    say!("{BOLD}warning{BOLD:#}: {message}");
}

/// Standard output, buffered.
pub(super) struct Out {
    stream: BufWriter<io::Stdout>,
    coloured: bool,
}

impl Out {
    pub(super) fn new() -> Self {
        let coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // On Windows this switches the console to ANSI codes.
        let _ = coloured.then(anstream::stdout);
        Out { stream: BufWriter::with_capacity(1 << 16, io::stdout()), coloured }
    }

    /// The text in a style, where colour is wanted.
    pub(super) fn styled(&self, style: Style, text: impl Display) -> String {
        if self.coloured { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub(super) fn verdict(&self, verdict: Verdict) -> String {
        self.styled(if verdict.passes() { GOOD } else { BAD }, format_args!("{verdict:7}"))
    }

    pub(super) fn json(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.stream, value)?;
        writeln!(self)
    }

    /// Prints rows in aligned columns, the first `left` of them flush left. The first row is the heading.
    pub(super) fn table(&mut self, rows: &[Vec<String>], left: usize) -> io::Result<()> {
        let width =
            |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        for (number, row) in rows.iter().enumerate() {
            let cells = row.iter().zip(&widths).enumerate();
            let cells = cells.map(
                |(column, (cell, width))| {
                    if column < left { format!("{cell:width$}") } else { format!("{cell:>width$}") }
                },
            );
            let line = cells.collect::<Vec<_>>().join("  ");
            let line = self.styled(if number == 0 { BOLD } else { Style::new() }, line.trim_end());
            writeln!(self, "{line}")?;
        }
        Ok(())
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// Fails if standard output is a file whose system refuses the data at its close. Closing a copy of it shows that.
pub(super) fn close() -> Result<(), Error> {
    #[cfg(unix)]
    if let Ok(copy) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        crate::base::files::close(copy.into())?;
    }
    Ok(())
}

/// A bar on standard error, hidden unless that is a terminal.
pub(super) fn progress_bar(len: u64, template: &str) -> ProgressBar {
    match ProgressStyle::with_template(template) {
        Ok(style) if io::stderr().is_terminal() && !is_silent() => {
            ProgressBar::new(len).with_style(style.progress_chars("=> "))
        }
        _ => ProgressBar::hidden(),
    }
}

/// A number with three significant digits.
fn three_digits(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 99.95) + usize::from(value < 9.995))
}

pub(super) fn duration(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1e3, "ms"), (1e6, "us")]
        .into_iter()
        .find(|unit| seconds * unit.0 >= 0.9995)
        .unwrap_or((1e9, "ns"));
    format!("{} {unit}", three_digits(seconds * scale))
}

/// A large count or rate: `12.3M`.
pub(super) fn amount(value: f64) -> String {
    match [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|unit| value >= unit.0) {
        Some((scale, unit)) => format!("{}{unit}", three_digits(value / scale)),
        None => format!("{value:.0}"),
    }
}

/// `1 case` or `2 cases`.
pub(super) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
