//! How `auto` goes through engines that are listed by hand.

use statewalk::prelude::*;
use statewalk::{Problem, Reason};

/// Each engine answers with its name, after as many states as the case says, or as many bytes.
struct Listed;

fn working(name: &'static str) -> Engine<Listed> {
    Engine::new(name, move |&states: &u64, budget| budget.spend(states).map(|()| name))
}

impl Problem for Listed {
    type Case = u64;
    type Answer = &'static str;

    fn about() -> About {
        About::new("listed", "The name of the engine")
    }

    fn read(input: &mut impl Source) -> Result<u64, InputError> {
        Ok(input.line("size", 1, 0..=1_000_000)?[0])
    }

    fn read_all(input: &mut impl Source) -> Result<Vec<u64>, InputError> {
        input.cases("cases", 10, Self::read)
    }

    fn engines() -> Vec<Engine<Self>> {
        vec![
            working("tiny").holds("sizes below 10", |&size| size < 10).needs(|&size| size as f64 * 1024.0),
            working("batched").when("in batches of three or more", |_, cases| cases >= 3),
            working("hopeful").try_for(100),
            Engine::new("greedy", |&bytes: &u64, budget| budget.reserve(bytes).map(|_| "greedy")),
            working("spare"),
            working("frugal").when("never", |_, _| false).fallback(),
        ]
    }
}

fn answer(input: &str, engine: &str, budget: Budget) -> Result<String, Stop> {
    plugin!(Listed).solve(input.as_bytes(), engine, &budget).map_err(|error| *error.downcast().unwrap())
}

#[test]
fn the_first_engine_that_holds_and_suits_a_case_is_taken() {
    let by_auto = |input| answer(input, "auto", Budget::unlimited()).unwrap();
    assert_eq!(by_auto("1\n9"), "tiny\n");
    assert_eq!(by_auto("2\n9\n10"), "tiny\nhopeful\n");
    assert_eq!(by_auto("3\n9\n10\n500"), "tiny\nbatched\nbatched\n");
}

#[test]
fn a_trial_that_runs_out_leads_to_the_next_engine() {
    assert_eq!(answer("1\n100", "auto", Budget::unlimited()).unwrap(), "hopeful\n");
    assert_eq!(answer("1\n101", "auto", Budget::unlimited()).unwrap(), "greedy\n");
    assert_eq!(answer("1\n101", "hopeful", Budget::unlimited()).unwrap(), "hopeful\n");
}

#[test]
fn a_lack_of_memory_leads_to_the_fallback_and_not_to_the_next_engine() {
    assert_eq!(answer("1\n5000", "auto", Budget::unlimited().with_memory(4999)).unwrap(), "frugal\n");
}

#[test]
fn a_refusal_quotes_the_capacity_and_the_need() {
    let stop = answer("1\n2048", "tiny", Budget::unlimited()).unwrap_err();
    let why = "`tiny` takes sizes below 10, and would need 2 MiB for this case";
    assert_eq!(stop.reason(), &Reason::Capacity(why.to_string()));
}

#[test]
fn an_added_engine_is_held_to_its_capacity_and_goes_by_its_estimate() {
    let quick = working("quick").holds("odd sizes", |size| size % 2 == 1).costs(|_| 1.0);
    let plugin = Plugin::with_engines([quick]);
    assert_eq!(plugin.solve(b"2\n3\n4", "auto", &Budget::unlimited()).unwrap(), "quick\ntiny\n");
    assert!(plugin.solve(b"1\n4", "quick", &Budget::unlimited()).unwrap_err().to_string().contains("odd sizes"));
}

#[test]
#[should_panic = "two engines named `tiny`"]
fn an_added_engine_may_not_take_a_name() {
    let _ = Plugin::with_engines([working("tiny")]);
}
