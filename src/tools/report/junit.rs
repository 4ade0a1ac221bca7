//! A batch's reports as JUnit XML, which CI systems display.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::base::printable;
use crate::tools::judge::verdict::{Report, Verdict};

/// XML 1.0 cannot hold control characters or these two, even as references.
fn allowed(text: &str) -> String {
    printable(text).replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}")
}

/// A wrong answer or a limit is a failure; a crash or a malformed input is an error.
fn element(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted | Verdict::Done => None,
        Verdict::RuntimeError | Verdict::Invalid => Some("error"),
        _ => Some("failure"),
    }
}

type Xml<'a> = Writer<&'a mut dyn Write>;

/// Why a case has not passed.
struct Remark {
    element: &'static str,
    verdict: Option<Verdict>,
    details: Vec<String>,
}

fn write_case(xml: &mut Xml, name: &str, seconds: f64, remark: Option<Remark>) -> io::Result<()> {
    let name = allowed(name);
    let time = format!("{seconds:.3}");
    let case =
        xml.create_element("testcase").with_attributes([("classname", "statewalk"), ("name", &name), ("time", &time)]);
    let Some(Remark { element, verdict, details }) = remark else { return case.write_empty().map(drop) };
    let write_remark = |xml: &mut Xml| {
        let remark = xml.create_element(element);
        let Some(verdict) = verdict else {
            return remark.with_attribute(("message", "not run")).write_empty().map(drop);
        };
        let message = format!("{verdict}: {}", details.first().map_or("", String::as_str));
        let remark = remark.with_attributes([("type", &*verdict.to_string()), ("message", &message)]);
        remark.write_text_content(BytesText::new(&details.join("\n"))).map(drop)
    };
    case.write_inner_content(write_remark).map(drop)
}

/// Writes the cases that were judged, and then the names of those that were not run.
pub(crate) fn write(out: &mut impl Write, reports: &[Report], not_run: &[String]) -> io::Result<()> {
    let count = |name: &str| reports.iter().filter(|report| element(report.verdict) == Some(name)).count().to_string();
    let tests = (reports.len() + not_run.len()).to_string();
    let failures = count("failure");
    let errors = count("error");
    let time = format!("{:.3}", reports.iter().fold(0.0, |sum, report| sum + report.seconds));
    let totals =
        [("name", "statewalk"), ("tests", &tests), ("failures", &failures), ("errors", &errors), ("time", &time)];
    let write_cases = |xml: &mut Xml| {
        for report in reports {
            let details = || report.details().iter().map(|line| allowed(line)).collect();
            let remark = element(report.verdict).map(|element| Remark {
                element,
                verdict: Some(report.verdict),
                details: details(),
            });
            write_case(xml, &report.case, report.seconds, remark)?;
        }
        let skipped = || Remark { element: "skipped", verdict: None, details: Vec::new() };
        not_run.iter().try_for_each(|name| write_case(xml, name, 0.0, Some(skipped())))
    };
    let mut xml: Xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals);
        suite.with_attribute(("skipped", &*not_run.len().to_string())).write_inner_content(write_cases).map(drop)
    })?;
    writeln!(xml.get_mut())
}
