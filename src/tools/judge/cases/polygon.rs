//! Polygon's packages, which `problem.xml` describes.

use std::time::Duration;

use roxmltree::{Document, Node, ParsingOptions};

use super::package::{Location, Rules};
use crate::tools::judge::compare::{Comparison, Mode};
use crate::tools::judge::tolerance::Tolerance;

pub(super) const DESCRIPTION: &str = "problem.xml";

/// The parser recurses once for each level, so the size bounds its stack too.
const MAX_NODES: u32 = 10_000;

fn element<'a>(within: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    within.descendants().find(|node| node.has_tag_name(name))
}

/// The comparison that one of testlib's standard checkers makes.
///
/// The others must be run: `uncmp` sorts, `pointscmp` and `pointsinfo` score, and `rcmp`'s error depends on its release.
fn standard_comparison(checker: &str) -> Option<Comparison> {
    let words = Comparison { mode: Mode::Tokens, ..Comparison::default() };
    let within = |error: f64| Comparison { tolerance: Some(Tolerance::either(error)), ..words };
    let within_absolute =
        |error: f64| Comparison { tolerance: Some(Tolerance { absolute: error, relative: 0.0 }), ..words };
    Some(match checker.strip_prefix("std::")?.strip_suffix(".cpp")? {
        "wcmp" | "ncmp" | "hcmp" | "icmp" | "caseicmp" | "casencmp" | "casewcmp" => words,
        "lcmp" => Comparison { mode: Mode::WordsInLines, ..words },
        "fcmp" => Comparison { mode: Mode::WholeLines, ..words },
        "acmp" => within_absolute(1.5e-6),
        "rncmp" => within_absolute(1.5e-5),
        "yesno" | "nyesno" => Comparison { ignores_case: true, ..words },
        "rcmp4" => within(1e-4),
        "rcmp6" | "dcmp" => within(1e-6),
        "rcmp9" => within(1e-9),
        _ => return None,
    })
}

/// Whether test `number` has its input, and its answer. Their paths are patterns such as `tests/%02d.a`.
fn test_files(location: &Location, tests: Node, number: u64) -> [bool; 2] {
    [("input-path-pattern", "tests/%02d"), ("answer-path-pattern", "tests/%02d.a")].map(|(name, usual)| {
        let pattern = element(tests, name).and_then(|node| node.text()).unwrap_or(usual).trim();
        let (before, rest) = pattern.split_once('%').unwrap_or((pattern, ""));
        let (width, after) = rest.split_once('d').unwrap_or_default();
        let width = width.parse::<u8>().map_or(0, usize::from);
        location.folder.join(format!("{before}{number:0width$}{after}")).is_file()
    })
}

pub(super) fn read(location: &Location, warnings: &mut Vec<String>) -> Result<Rules, String> {
    let source = location.shown(DESCRIPTION);
    let text = location.read(DESCRIPTION)?.unwrap_or_default();
    let document = Document::parse_with_options(&text, ParsingOptions { nodes_limit: MAX_NODES, ..Default::default() });
    let document = document.map_err(|error| format!("{source}:{}: {error}", error.pos().row))?;
    let mut rules = Rules::of(source.clone());
    let Some(judging) = element(document.root(), "judging") else { return Ok(rules) };

    let named_file = |key: &str| judging.attribute(key).filter(|name| !["", "stdin", "stdout"].contains(name));
    rules.use_files(named_file("input-file"), named_file("output-file"));
    if element(document.root(), "interactor").is_some() {
        rules.refuse("interactive");
    } else if judging.attribute("run-count").is_some_and(|count| count != "1") {
        rules.refuse("multi-pass");
    }
    if let Some(checker) = element(document.root(), "assets").and_then(|assets| element(assets, "checker")) {
        let file = element(checker, "source").and_then(|source| source.attribute("path"));
        let name = checker.attribute("name").or(file).unwrap_or("check.cpp");
        match standard_comparison(name) {
            Some(comparison) => rules.comparison = Some(comparison),
            None => rules.need_checker(&format!("the checker `{name}`"), "--checker CMD"),
        }
    }

    let is_main = |node: &Node| node.has_tag_name("testset") && node.attribute("name") == Some("tests");
    let Some(tests) = judging.children().find(is_main) else { return Ok(rules) };
    let number = |name: &str| {
        let Some(node) = element(tests, name) else { return Ok(None) };
        node.text().and_then(|text| text.trim().parse::<u64>().ok()).map(Some).ok_or_else(|| {
            format!("{source}:{}: expected a whole number in <{name}>", document.text_pos_at(node.range().start).row)
        })
    };
    rules.limits.time = number("time-limit")?.filter(|&millis| millis > 0).map(Duration::from_millis);
    rules.limits.memory = number("memory-limit")?.filter(|&bytes| bytes > 0);
    let count = number("test-count")?.unwrap_or(0);
    let whole = (1..=count.min(MAX_NODES.into())).filter(|&number| test_files(location, tests, number) == [true; 2]);
    let missing = count - whole.count() as u64;
    if missing > 0 {
        warnings.push(format!(
            "{source} lists {count} tests, of which {missing} lack an input or an answer: run the package's doall.sh, \
             or download the full package"
        ));
    }
    Ok(rules)
}
