//! Games: the trait, and the [`Problem`] that it gives.

use std::fmt;
use std::marker::PhantomData;

use super::GamePlan;
use crate::game::{GameState, Play};
use crate::input::{InputError, Source};
use crate::plugin::{About, Blueprint, Engine, Model, Problem};

/// A problem that asks what a position of a game is worth under best play.
///
/// ```
/// use statewalk::prelude::*;
///
/// /// Take one to three matches. Whoever cannot has lost.
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Matches(u32);
///
/// impl GameState for Matches {
///     type Context = ();
///     type Move = u32;
///     fn moves(&self, _: &(), mut emit: impl FnMut(u32, Matches, Turn)) {
///         (1..=self.0.min(3)).for_each(|taken| emit(taken, Matches(self.0 - taken), Turn::OTHER));
///     }
///     fn score(&self, _: &()) -> i64 { -1 }
/// }
///
/// impl GameProblem for Matches {
///     type Case = Matches;
///     type State = Matches;
///
///     fn about() -> About {
///         About::new("matches", "Who takes the last match")
///     }
///
///     fn read(input: &mut impl Source) -> Result<Matches, InputError> {
///         input.int("matches", 0..=1_000_000).map(Matches)
///     }
///
///     fn start(matches: &Matches) -> (Matches, &()) {
///         (matches.clone(), &())
///     }
///
///     fn answer(_: &Matches, play: &Play<Matches>) -> String {
///         if play.value.score > 0 { "first" } else { "second" }.to_string()
///     }
/// }
///
/// assert_eq!(plugin!(Matches).solve(b"100000", "auto", &Budget::unlimited())?, "second\n");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
pub trait GameProblem: Sized + 'static {
    /// One instance, as read.
    type Case: Send + Sync;
    /// The model.
    type State: GameState + Send + Sync + 'static;

    /// The name, the format and the samples.
    fn about() -> About;

    /// Reads one case. The same function validates, generates and shrinks inputs.
    fn read(input: &mut impl Source) -> Result<Self::Case, InputError>;

    /// The position to solve, and the context.
    fn start(case: &Self::Case) -> (Self::State, &<Self::State as GameState>::Context);

    /// The answer in the judge's format, without the last line end. The default is the score.
    fn answer(_case: &Self::Case, play: &Play<Self::State>) -> String {
        play.value.score.to_string()
    }

    /// Adds a word for each further thing that is known of the game.
    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        plan
    }

    /// Reads a whole input. Override it where a file holds many cases: see [`Source::cases`].
    fn read_all(input: &mut impl Source) -> Result<Vec<Self::Case>, InputError> {
        Ok(vec![Self::read(input)?])
    }

    /// The answer with its case's number, from 1, where the format has that.
    fn write(answer: &str, _number: usize) -> String {
        answer.to_string()
    }

    /// Decides an output that differs from the expected one: see [`Problem::judge`].
    fn judge(_case: &Self::Case, _expected: &str, _found: &str) -> Option<Result<(), String>> {
        None
    }

    /// The answer that the input itself gives: see [`Problem::stated_answer`].
    fn stated_answer(_case: &Self::Case) -> Option<String> {
        None
    }

    /// Refuses a case for a cause that only its value shows: see [`Problem::confirm`].
    fn confirm(_case: &Self::Case, _play: &Play<Self::State>) -> Result<(), InputError> {
        Ok(())
    }

    /// Writes a whole input, where drawing through `read` would not do: see [`Problem::generate`].
    fn generate(_dice: &mut impl Source) -> Result<Option<String>, InputError> {
        Ok(None)
    }
}

/// A case's [`Play`], with its answer in words.
pub struct GameAnswer<G: GameState> {
    pub(super) play: Play<G>,
    text: String,
}

impl<G: GameState> fmt::Display for GameAnswer<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A [`GameProblem`] as a [`Problem`], for what takes one: `Engine::<Played<Mine>>::new(..)`.
pub struct Played<P>(PhantomData<P>);

impl<P: GameProblem> Played<P> {
    /// The answer of an engine that has found this play.
    pub fn answer(case: &P::Case, play: Play<P::State>) -> GameAnswer<P::State> {
        GameAnswer { text: P::answer(case, &play), play }
    }
}

impl<P: GameProblem> Problem for Played<P> {
    type Case = P::Case;
    type Answer = GameAnswer<P::State>;

    fn about() -> About {
        P::about()
    }

    fn read(input: &mut impl Source) -> Result<P::Case, InputError> {
        P::read(input)
    }

    fn read_all(input: &mut impl Source) -> Result<Vec<P::Case>, InputError> {
        P::read_all(input)
    }

    fn write(answer: &Self::Answer, number: usize) -> String {
        P::write(&answer.text, number)
    }

    fn judge(case: &P::Case, expected: &str, found: &str) -> Option<Result<(), String>> {
        P::judge(case, expected, found)
    }

    fn stated_answer(case: &P::Case) -> Option<String> {
        P::stated_answer(case)
    }

    fn confirm(case: &P::Case, answer: &Self::Answer) -> Result<(), InputError> {
        P::confirm(case, &answer.play)
    }

    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        P::generate(dice)
    }

    fn engines() -> Vec<Engine<Self>> {
        super::engines::<P>()
    }

    fn blueprint() -> Blueprint {
        super::blueprint::<P>()
    }

    fn model<'a>(case: &'a P::Case, model: &mut Model<'a>) {
        Self::blueprint().declare(case, model);
    }
}
