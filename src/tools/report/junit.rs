//! A batch's reports as JUnit XML, which CI systems display.

use std::io::{self, Write};

use crate::base::printable;
use crate::tools::judge::verdict::{Report, Verdict};

/// Text for an attribute or an element. XML 1.0 cannot hold control characters even as references.
fn escaped(text: &str) -> String {
    let pairs = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
        ("\u{fffe}", "\\u{fffe}"),
        ("\u{ffff}", "\\u{ffff}"),
    ];
    pairs.iter().fold(printable(text), |text, (plain, reference)| text.replace(plain, reference))
}

/// A wrong answer or a limit is a failure; a crash or a malformed input is an error.
fn element(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted | Verdict::Done => None,
        Verdict::RuntimeError | Verdict::Invalid => Some("error"),
        _ => Some("failure"),
    }
}

/// Writes the cases that were judged, and then the names of those that were not run.
pub(crate) fn write(out: &mut impl Write, reports: &[Report], not_run: &[String]) -> io::Result<()> {
    let count = |name: &str| reports.iter().filter(|report| element(report.verdict) == Some(name)).count();
    let seconds = reports.iter().fold(0.0, |sum, report| sum + report.seconds);
    let totals = format!(
        r#"name="statewalk" tests="{}" failures="{}" errors="{}" time="{seconds:.3}""#,
        reports.len() + not_run.len(),
        count("failure"),
        count("error")
    );
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals} skipped=\"{}\">",
        not_run.len()
    )?;
    for report in reports {
        write!(
            out,
            r#"    <testcase classname="statewalk" name="{}" time="{:.3}""#,
            escaped(&report.case),
            report.seconds
        )?;
        let details: Vec<String> = report.details().iter().map(|line| escaped(line)).collect();
        match element(report.verdict) {
            Some(name) => {
                let verdict = report.verdict;
                let first = details.first().map_or("", String::as_str);
                let all = details.join("\n");
                writeln!(
                    out,
                    ">\n      <{name} type=\"{verdict}\" message=\"{verdict}: {first}\">{all}</{name}>\n    </testcase>"
                )?;
            }
            None => writeln!(out, "/>")?,
        }
    }
    for name in not_run.iter().map(|name| escaped(name)) {
        writeln!(out, r#"    <testcase classname="statewalk" name="{name}" time="0.000">"#)?;
        writeln!(out, "      <skipped message=\"not run\"/>\n    </testcase>")?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}
