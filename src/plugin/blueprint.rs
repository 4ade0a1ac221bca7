//! All that the commands know of a problem beside its format.

use std::any::Any;
use std::sync::Arc;

use super::engine::{AnyEngine, GUIDED};
use super::erased::{AnyAnswer, AnyCase, OfCase, Replay, typed};
use super::plan::costs::Survey;
use super::site::Site;
use super::{Model, Problem};
use crate::base::{Budget, Stop};
use crate::store::RulesVersion;

/// Adds to what `check`, `census` and `trace` know of a case's models.
pub(crate) type Declaration = Box<dyn for<'a> Fn(&'a AnyCase, &mut Model<'a>) + Send + Sync>;

/// Adds to what the engines' estimates go by.
pub(crate) type Surveyor = Box<dyn Fn(&AnyCase, &mut Survey) + Send + Sync>;

type Deny = fn(&AnyCase, Option<&dyn Any>, &Budget) -> Result<AnyAnswer, Stop>;

/// What tells the cases that need no search, and so no table.
pub(crate) struct Solvable {
    pub(crate) holds: OfCase<bool>,
    /// Gives "impossible", once that has been held against a table's answer or else a short search.
    pub(crate) deny: Deny,
}

/// A problem's engines and declarations, without its types.
#[derive(Default)]
pub struct Blueprint {
    pub(crate) engines: Vec<AnyEngine>,
    pub(crate) surveyors: Vec<Surveyor>,
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) replay: Option<Replay>,
    pub(crate) solvable: Option<Solvable>,
    /// The best answer that a stop holds.
    pub(crate) best_so_far: Option<fn(&AnyCase, &Stop) -> Option<AnyAnswer>>,
    /// For a bundled problem. What another stores belongs to the build that made it.
    pub(crate) rules_version: Option<u32>,
    /// Whether every answer holds its witness.
    pub(crate) wants_witness: bool,
    /// Whether the problem asks for a score or a count, which an engine for its whole family does not give.
    pub(crate) is_scored: bool,
    /// The first heuristic, for an outside engine that asks for one.
    pub(crate) guide: Option<Arc<dyn Any + Send + Sync>>,
    /// The words of its plan that an export can do without, unless its engine comes from them.
    pub(crate) words: Vec<Site>,
}

impl Blueprint {
    pub(crate) fn by_hand<P: Problem>() -> Self {
        Blueprint {
            engines: P::engines().into_iter().map(|engine| engine.erased).collect(),
            declarations: vec![Box::new(|case, model| P::model(typed(case), model))],
            replay: Some(Box::new(|case, answer, film| P::replay(typed(case), typed(answer), film))),
            ..Blueprint::default()
        }
    }

    pub(crate) fn declare<'a>(&self, case: &'a AnyCase, model: &mut Model<'a>) {
        self.declarations.iter().for_each(|declaration| declaration(case, model));
    }

    /// The same budget, but what is stored under it belongs to this problem's rules.
    pub(crate) fn storing(&self, budget: Budget) -> Budget {
        match self.rules_version {
            Some(version) => budget.with_service(RulesVersion(version)),
            None => budget,
        }
    }

    /// Whether an engine that was written for the problem's whole family can take part.
    pub(crate) fn admits(&self, engine: &AnyEngine) -> bool {
        !self.is_scored && (engine.info.origin.kind != GUIDED || self.guide.is_some())
    }

    /// Adds an engine from outside the problem's own list. It is held to the same terms as those.
    pub(crate) fn add(&mut self, mut engine: AnyEngine) {
        let name = engine.info.name;
        // The plan's beam has come unasked, so it makes way for another.
        self.engines.retain(|other| !other.info.is_anytime || other.info.name != name);
        assert!(self.engines.iter().all(|other| other.info.name != name), "{}", name_clash(name));
        engine.info.origin.is_added = true;
        if let Some(guide) = self.guide.clone().filter(|_| engine.info.origin.kind == GUIDED) {
            let solve = engine.solve;
            engine.solve = Box::new(move |_, case, budget| solve(&*guide, case, budget));
        }
        self.engines.push(engine);
    }
}

pub(crate) fn name_clash(name: &str) -> String {
    format!("the problem has two engines named `{name}`; give yours, or its heuristic, another name")
}
