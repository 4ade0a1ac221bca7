//! What an export has in place of the command line: one engine over standard input.

use std::io::Read;

use crate::input::{Params, read_whole};
use crate::plugin::table_cache::{Built, TableCache};
use crate::{Budget, Engine, Problem, Stop};

fn fail<T>(error: impl std::fmt::Display, code: i32) -> T {
    eprintln!("error: {}", error);
    std::process::exit(code)
}

fn solve<P: Problem>(engine: &Engine<P>, case: &P::Case, tables: &TableCache) -> Result<P::Answer, Stop> {
    let budget = Budget::unlimited();
    if !(engine.holds)(case) {
        return Err(Stop::capacity(engine.info.capacity));
    } else if let Some(answer) = engine.settle.as_ref().and_then(|settle| settle(case)) {
        return Ok(answer);
    }
    let Some(table) = &engine.table else { return (engine.solve)(&(), case, &budget) };
    let slot = (table.locate)(case, tables);
    let built = slot.built().unwrap_or_else(|| slot.keep(Built { table: (table.build)(case, &budget), bytes: 0 }));
    (engine.solve)(&**built.table.as_ref().map_err(Stop::clone)?, case, &budget)
}

/// Once the other words of a plan are cut out, the engine may have another name; its kind stays.
pub fn answer_standard_input<P: Problem>(name: &str, kind: &str, params: &Params) {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).unwrap_or_else(|error| fail(error, 2));
    let cases = read_whole(&bytes, false, params, |input| P::read_all(input)).unwrap_or_else(|error| fail(error, 2));
    let engines = P::engines();
    let named = engines.iter().find(|engine| engine.info.name == name);
    let engine = named.or(engines.iter().find(|engine| engine.info.origin.kind == kind)).expect("the engine is listed");
    let tables = TableCache::default();
    let mut output = String::new();
    for (case, number) in cases.iter().zip(1..) {
        let answer = solve(engine, case, &tables).unwrap_or_else(|stop| fail(stop, 3));
        P::confirm(case, &answer).unwrap_or_else(|error| fail(error, 2));
        output += &P::write(&answer, number);
        output.push('\n');
    }
    print!("{}", output);
}
