//! Giving each input the answer that fits it best.

use super::layout::{Fit, Role, TestFile};

/// What became of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// It is the input of a case, whose answer is the file at this place.
    Case { answer: Option<usize> },
    /// It is the answer of a case, or a less trusted answer of one.
    Answer,
    /// It has no partner, and is no case by itself.
    Unused,
}

/// The fate of each file. Of answers that fit equally well, the one that `precedes` the other wins.
pub(super) fn pair(files: &[&TestFile], precedes: &dyn Fn(usize, usize) -> bool) -> Vec<Fate> {
    let mut by_key = Vec::from_iter(files.iter().enumerate().map(|(place, file)| (file.key, place)));
    by_key.sort_unstable();
    let mut fates = vec![Fate::Unused; files.len()];
    let mut inputs = Vec::new();
    let mut answers = Vec::new();
    for group in by_key.chunk_by(|a, b| a.0 == b.0) {
        let places = || group.iter().map(|&(_, place)| place);
        let fit = |input: usize, answer: usize| files[input].fit(files[answer]);
        let has_answer =
            |input: usize| places().any(|other| files[other].role == Role::Answer && fit(input, other).is_some());
        inputs.clear();
        answers.clear();
        for place in places() {
            match files[place].role {
                Role::Input => inputs.push(place),
                Role::Either if has_answer(place) => inputs.push(place),
                Role::Either | Role::Answer => answers.push(place),
            }
        }
        for &input in &inputs {
            let mut best: Option<(Fit, usize)> = None;
            for &answer in &answers {
                let Some(own) = fit(input, answer) else { continue };
                // `a.ans` belongs to `a.in`, and so not to an `A.in` beside it.
                if inputs.iter().any(|&rival| fit(rival, answer).is_some_and(|closer| closer < own)) {
                    continue;
                }
                fates[answer] = Fate::Answer;
                if best.is_none_or(|(least, other)| own < least || (own == least && precedes(answer, other))) {
                    best = Some((own, answer));
                }
            }
            if best.is_some() || files[input].is_certain {
                fates[input] = Fate::Case { answer: best.map(|(_, answer)| answer) };
            }
        }
        for &place in &answers {
            if files[place].role == Role::Either && files[place].is_certain && fates[place] == Fate::Unused {
                fates[place] = Fate::Case { answer: None };
            }
        }
    }
    fates
}
