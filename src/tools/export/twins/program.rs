//! What an export has in place of the command line: one engine over standard input.
//! `export` adds the constants `ENGINE` and `LABEL`.

use std::io::Read;

use crate::input::{Params, read_whole};
use crate::{Budget, Problem};

fn fail<T>(error: impl std::fmt::Display, code: i32) -> T {
    eprintln!("error: {}", error);
    std::process::exit(code)
}

pub fn answer_standard_input<P: Problem>(params: &Params) {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).unwrap_or_else(|error| fail(error, 2));
    let cases = read_whole(&bytes, false, params, |input| P::read_all(input)).unwrap_or_else(|error| fail(error, 2));
    let engine = P::engines().into_iter().find(|engine| engine.label == LABEL).unwrap();
    let mut output = String::new();
    for (case, number) in cases.iter().zip(1..) {
        let answer = (engine.solve)(case, &Budget::unlimited()).unwrap_or_else(|stop| fail(stop, 3));
        P::confirm(case, &answer).unwrap_or_else(|error| fail(error, 2));
        output += &P::write(&answer, number);
        output.push('\n');
    }
    print!("{}", output);
}
