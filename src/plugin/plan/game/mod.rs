//! Games: the trait, and the [`Problem`] that it gives.

#[cfg(not(export))]
mod looks;
mod words;

use std::fmt;
use std::marker::PhantomData;

use super::{Offer, Plan, costs};
use crate::base::{Budget, Stop};
use crate::game::{self, GameState, Play, Transpositions};
use crate::input::{InputError, Source};
use crate::plugin::{About, Engine, Model, Problem};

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
    #[cfg(not(export))]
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
    #[cfg(not(export))]
    fn judge(_case: &Self::Case, _expected: &str, _found: &str) -> Option<Result<(), String>> {
        None
    }

    /// The answer that the input itself gives: see [`Problem::stated_answer`].
    #[cfg(not(export))]
    fn stated_answer(_case: &Self::Case) -> Option<String> {
        None
    }

    /// Refuses a case for a cause that only its value shows: see [`Problem::confirm`].
    fn confirm(_case: &Self::Case, _play: &Play<Self::State>) -> Result<(), InputError> {
        Ok(())
    }

    /// Writes a whole input, where drawing through `read` would not do: see [`Problem::generate`].
    #[cfg(not(export))]
    fn generate(_dice: &mut impl Source) -> Result<Option<String>, InputError> {
        Ok(None)
    }
}

/// The plan of a [`GameProblem`].
pub type GamePlan<P> = Plan<Played<P>, GameDetails<P>>;

type Context<P> = <<P as GameProblem>::State as GameState>::Context;

/// What a [`GamePlan`] knows beyond its engines.
#[doc(hidden)]
pub struct GameDetails<P: GameProblem> {
    /// The kinds of engine that cannot give this problem's answer.
    unfit: Vec<&'static str>,
    #[cfg(not(export))]
    looks: looks::Looks<P>,
    problem: PhantomData<P>,
}

/// A case's [`Play`], with its answer in words.
pub struct GameAnswer<G: GameState> {
    play: Play<G>,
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

    fn engine(
        name: &'static str,
        solve: impl Fn(P::State, &Context<P>, &Budget) -> Result<Play<P::State>, Stop> + Send + Sync + 'static,
    ) -> Offer<Self> {
        Offer::new(Engine::new(name, move |case, budget| {
            let (start, cx) = P::start(case);
            Ok(Self::answer(case, solve(start, cx, budget)?))
        }))
    }

    pub(crate) fn plan() -> GamePlan<P> {
        let details = GameDetails {
            unfit: Vec::new(),
            #[cfg(not(export))]
            looks: looks::Looks::default(),
            problem: PhantomData,
        };
        P::plan(
            Plan::new(details)
                .offer("minimax", Self::engine("minimax", game::minimax).estimated(costs::minimax))
                .offer(
                    "alpha-beta",
                    Self::engine("alpha-beta", |start, cx, budget| {
                        game::alpha_beta(start, cx, &Transpositions::new(budget), budget)
                    })
                    .estimated(costs::unguided_alpha_beta)
                    .for_fallback(),
                )
                .offer("retrograde", Self::engine("retrograde", game::retrograde).estimated(costs::retrograde)),
        )
    }
}

/// What `list` says of the games that an engine of this kind takes.
#[cfg(not(export))]
fn games_taken_by(kind: &str) -> &'static str {
    match kind {
        "minimax" | "shaped-minimax" | "alpha-beta" => "games without cycles",
        "retrograde" | "table" => "games that end in 1, 0 or -1, without gains",
        _ => "",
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
        let Plan { mut list, details } = Self::plan();
        list.offers.retain(|offer| !details.unfit.contains(&offer.engine.info.origin.kind));
        #[cfg(not(export))]
        for info in list.offers.iter_mut().map(|offer| &mut offer.engine.info).filter(|info| info.capacity.is_empty()) {
            info.capacity = games_taken_by(info.origin.kind);
        }
        list.into_engines()
    }

    fn model<'a>(case: &'a P::Case, model: &mut Model<'a>) {
        Self::plan().declare_to(case, model);
    }
}
