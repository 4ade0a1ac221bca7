//! What DOMjudge adds to a Kattis package.

use super::package::{Location, Rules};
use crate::tools::judge::limits::parse_time;

pub(super) const DESCRIPTION: &str = "domjudge-problem.ini";

/// Adds what the package's `domjudge-problem.ini` says, if it has one. A time limit that is known already stays.
pub(super) fn amend(rules: &mut Rules, location: &Location) -> Result<(), String> {
    for (line, number) in location.read(DESCRIPTION)?.unwrap_or_default().lines().zip(1..) {
        let Some((key, value)) = line.split(';').next().and_then(|setting| setting.split_once('=')) else { continue };
        match (key.trim(), value.trim().trim_matches(['\'', '"'])) {
            ("timelimit", seconds) => {
                let time =
                    parse_time(seconds).map_err(|why| format!("{}:{number}: {why}", location.shown(DESCRIPTION)))?;
                rules.limits.time.get_or_insert(time);
            }
            // DOMjudge's own scripts are called `run` and `compare`.
            ("special_run", script) if !["", "run"].contains(&script) => rules.refuse("interactive (`special_run`)"),
            ("special_compare", script) if !["", "compare"].contains(&script) => {
                rules.need_checker(&format!("the validator `{script}`"), super::kattis::CHECKER_FLAGS);
            }
            _ => {}
        }
    }
    Ok(())
}
