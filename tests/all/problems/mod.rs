//! Each plugin's engines against a plain solution that shares no code with them, on generated inputs.

mod best_values;
mod dp;
mod games;
mod search;
mod sim;

use statewalk::{Budget, Reason, Stop};

/// Checks every engine on inputs whose sizes are at most `growth` above the smallest.
#[track_caller]
fn agrees(name: &str, inputs: u64, growth: u32, brute_force: impl Fn(&str) -> String) {
    let plugin = crate::support::plugin(name);
    let mut answers = std::collections::HashSet::new();
    for seed in 0..inputs {
        let input = plugin.small_input(seed, growth).unwrap();
        let wanted = brute_force(&input);
        for engine in plugin.engines().chain(["auto"]) {
            match plugin.solve(input.as_bytes(), engine, &Budget::unlimited()) {
                Ok(found) => assert_eq!(found.trim_end(), wanted, "{engine} on:\n{input}"),
                Err(error) => {
                    let too_large = matches!(error.downcast_ref().map(Stop::reason), Some(Reason::Capacity(_)));
                    assert!(too_large && engine != "auto", "{engine}: {error} on:\n{input}");
                }
            }
        }
        answers.insert(wanted);
    }
    assert!(answers.len() > 2, "the inputs are too alike to show anything");
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

fn or_minus_one(answer: Option<impl ToString>) -> String {
    answer.map_or("-1".to_string(), |answer| answer.to_string())
}
