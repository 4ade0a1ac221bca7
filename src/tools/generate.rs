//! Valid inputs, from a plugin's own `read` function.

use std::time::Instant;

use super::host::signals::interrupted;
use super::judge::limits::Limits;
use crate::base::files::Error;
use crate::base::mix;
use crate::input::choices::Choice;
use crate::input::chooser::{Chooser, End, Probe, Recipe, Scale};
use crate::input::{Params, Ranges};
use crate::plugin::Plugin;
use crate::plugin::handle::ParseFailure;
use crate::plugin::solver::{Selection, Solver};

/// The bounds that a reader declares for the numbers of one name.
pub(crate) struct DeclaredLimit {
    pub(crate) name: &'static str,
    pub(crate) ranges: Ranges,
}

/// The hardest input that was found.
pub(crate) struct Hardest {
    pub(crate) input: Generated,
    /// Whether the time ran out or Ctrl-C came before the effort was spent.
    pub(crate) was_cut: bool,
}

/// An input, and the choices that make it.
#[derive(Clone, Debug)]
pub(crate) struct Generated {
    pub(crate) text: String,
    /// Of a large input, only the first ones.
    pub(crate) choices: Vec<Choice>,
    /// The number of all its choices.
    pub(crate) drawn: usize,
    recipe: Recipe,
}

impl Generated {
    /// About the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + self.choices.len() * size_of::<Choice>()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Generator<'a> {
    pub(crate) plugin: &'a Plugin,
    pub(crate) params: &'a Params,
}

impl Generator<'_> {
    /// One run of the reader, which takes the choices in `replay` where they fit.
    pub(crate) fn attempt(&self, recipe: Recipe, replay: &[Choice]) -> Result<Generated, ParseFailure> {
        let mut chooser = Chooser::new(recipe, self.params, replay);
        self.plugin.generate(&mut chooser)?;
        Ok(Generated { text: chooser.text, choices: chooser.choices, drawn: chooser.drawn, recipe })
    }

    /// The input with these edited choices. `recipe` draws any new ones, unless the input has more than were recorded.
    pub(crate) fn edit(&self, input: &Generated, choices: &[Choice], recipe: Recipe) -> Option<Generated> {
        self.attempt(if input.drawn > input.choices.len() { input.recipe } else { recipe }, choices).ok()
    }

    /// A fresh input. Where the reader refuses a draw, it draws again, and in the end at any size.
    pub(crate) fn draw(&self, mut recipe: Recipe) -> Result<Generated, Error> {
        let mut cause = String::new();
        for attempt in 0..2000 {
            match self.attempt(recipe, &[]) {
                Ok(generated) => return Ok(generated),
                Err(ParseFailure::Malformed(error)) => cause = error.cause(),
                Err(ParseFailure::Panicked(panic)) => {
                    return Err(Error::Usage(format!("the plugin's reader panicked: {panic}")));
                }
            }
            recipe.seed = mix(recipe.seed, attempt);
            recipe.scale = match recipe.scale {
                Scale::Smallest => Scale::Within(0),
                Scale::Within(more) if attempt % 20 == 19 => Scale::Within(more + 1),
                Scale::Largest if attempt >= 200 => Scale::Any,
                scale => scale,
            };
        }
        let name = self.plugin.name();
        Err(Error::Usage(format!(
            "cannot generate an input for {name}: its reader refused 2000 draws, the last with: {cause}"
        )))
    }

    /// Input `index` of a set of `count`, within the judge's limits: the smallest first and the largest last.
    pub(crate) fn numbered(&self, seed: u64, index: u64, count: u64) -> Result<Generated, Error> {
        let scale = match index {
            0 if count > 1 => Scale::Smallest,
            _ if count > 1 && (index + 1 == count || index % 16 == 15) => Scale::Largest,
            _ => Scale::Any,
        };
        self.draw(Recipe { seed: mix(mix(seed, 2), index), scale, below_limits: false })
    }

    /// The input with a few choices changed, unless the reader refuses that.
    pub(crate) fn mutate(&self, parent: &Generated, recipe: Recipe) -> Option<Generated> {
        let mut choices = parent.choices.clone();
        let mut random = oorandom::Rand64::new(recipe.seed.into());
        let mut below = |end: u64| random.rand_range(0..end.max(1));
        for _ in 0..[1, 1, 2, 2, 3, 4, 6, 1 + choices.len() / 20][below(8) as usize] {
            let at = below(choices.len() as u64) as usize;
            let Choice { value, range: (low, high), .. } = choices.get_mut(at)?;
            *value = match below(8) {
                0 => value.saturating_add(1),
                1 => value.saturating_sub(1),
                2 if high.abs_diff(*low) > 3 => [*low, *high][below(2) as usize],
                _ => low.wrapping_add_unsigned(below(high.abs_diff(*low).saturating_add(1))),
            };
        }
        self.edit(parent, &choices, recipe)
    }

    /// Climbs from the largest inputs toward the one on which the engine visits the most states. The effort is
    /// counted in states too, so that on one thread a seed gives the same input on any machine that is in time.
    pub(crate) fn hardest(
        &self,
        seed: u64,
        engine: Selection,
        limits: Limits,
        deadline: Instant,
    ) -> Result<Hardest, Error> {
        const EFFORT: u64 = 60_000_000;
        const MEMORY: u64 = 1 << 30;
        let solver = Solver::for_trials(engine);
        let recipe = |round: u64| Recipe { seed: mix(seed, round), scale: Scale::Largest, below_limits: false };
        let mut hardest = self.draw(recipe(0))?;
        let mut most_states = 0;
        let mut spent = 0;
        for round in 0..20_000 {
            let is_fresh = round < 8 || round % 8 == 0;
            let candidate = if is_fresh { self.draw(recipe(round)).ok() } else { self.mutate(&hardest, recipe(round)) };
            let Some(candidate) = candidate else { continue };
            let time_left = deadline.saturating_duration_since(Instant::now());
            let time = Some(limits.time.map_or(time_left, |limit| limit.min(time_left)));
            let allowance = Limits { states: Some(EFFORT / 2), memory: Some(MEMORY), ..Limits::default() };
            let budget = Limits { time, ..limits.or(allowance) }.budget();
            if let Ok(input) = self.plugin.parse(candidate.text.as_bytes(), false, self.params) {
                // A run that passes the allowance has only shown how hard it is.
                let _ = input.solve(&solver.alone(), &budget);
            }
            spent += budget.states() + 10 * candidate.drawn as u64;
            if budget.states() >= most_states {
                most_states = budget.states();
                hardest = candidate;
            }
            if Instant::now() >= deadline || interrupted() {
                return Ok(Hardest { input: hardest, was_cut: true });
            } else if spent > EFFORT {
                break;
            }
        }
        Ok(Hardest { input: hardest, was_cut: false })
    }

    /// The widest bounds that the reader declares for each name, in the order of their first appearance.
    ///
    /// A bound may depend on the numbers before it, so those are drawn at each end of their own ranges.
    pub(crate) fn declared_limits(&self) -> Vec<DeclaredLimit> {
        let widen = |a: (i64, i64), b: (i64, i64)| (a.0.min(b.0), a.1.max(b.1));
        let mut limits: Vec<DeclaredLimit> = Vec::new();
        let mut absorb = |choices: &[Choice], is_past_judge: bool| {
            for choice in choices {
                let Some(ranges) = choice.declared else { continue };
                match limits.iter_mut().find(|limit| limit.name == choice.name) {
                    Some(limit) if is_past_judge => {
                        limit.ranges.capacity = widen(limit.ranges.capacity, ranges.capacity)
                    }
                    Some(limit) => {
                        limit.ranges.judge = widen(limit.ranges.judge, ranges.judge);
                        limit.ranges.capacity = widen(limit.ranges.capacity, ranges.capacity);
                    }
                    None => limits.push(DeclaredLimit { name: choice.name, ranges }),
                }
            }
        };
        let recipe = |scale: Scale, seed: u64| Recipe { seed, scale, below_limits: false };
        for (scale, seed) in [Scale::Largest, Scale::Smallest, Scale::Any, Scale::Any].into_iter().zip(0..) {
            let mut chooser = Chooser::new(recipe(scale, seed), self.params, &[]);
            self.plugin.probe(&mut chooser);
            absorb(&chooser.choices, false);
        }
        for at_capacity in [false, true] {
            for (sizes, values) in [(End::High, End::High), (End::High, End::Low), (End::Low, End::High)] {
                let mut chooser = Chooser::new(recipe(Scale::Largest, 0), self.params, &[]);
                chooser.probe = Some(Probe { sizes, values, at_capacity });
                self.plugin.probe(&mut chooser);
                absorb(&chooser.choices, at_capacity);
            }
        }
        limits
    }
}

impl Plugin {
    /// A valid input for a test of your own, the same for a seed on every platform. Its sizes lie at most `growth`
    /// above the smallest that the plugin takes, which may be below the judge's limits.
    pub fn small_input(&self, seed: u64, growth: u32) -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
        let generator = Generator { plugin: self, params: &self.about.default_params() };
        Ok(generator.draw(Recipe { seed, scale: Scale::Within(growth), below_limits: true })?.text)
    }
}
