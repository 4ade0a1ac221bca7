//! The engines that a plan's words have offered, and which of them it ends up with.

use std::sync::Arc;

use super::kinds::{Kind, Standing};
use crate::plugin::Blueprint;
use crate::plugin::blueprint::name_clash;
use crate::plugin::engine::{AnyEngine, Solve};
use crate::plugin::erased::OfCase;
use crate::plugin::site::Site;

pub(super) struct Offer {
    pub(super) engine: AnyEngine,
    pub(super) standing: Standing,
}

/// The cases that the engines of some names can take.
pub(super) struct Capacity {
    pub(super) engines: Vec<&'static str>,
    pub(super) words: &'static str,
    pub(super) holds: Arc<OfCase<bool>>,
    pub(super) site: Option<Site>,
}

/// The part of a plan that is the same in every family.
#[derive(Default)]
pub(super) struct List {
    /// All but the engines, which it gets at the end.
    pub(super) blueprint: Blueprint,
    pub(super) offers: Vec<Offer>,
    capacities: Vec<Capacity>,
    /// The kinds of engine that cannot give this problem's answer.
    unfit: Vec<&'static str>,
    /// The word that is being said.
    word: Option<Site>,
    /// The `second_model` within which it is said.
    pub(super) enclosing_word: Option<Site>,
}

impl List {
    pub(super) fn begin_word(&mut self, word: Site) {
        self.blueprint.words.push(word);
        self.word = Some(word);
    }

    /// The calls that an engine of the present word needs.
    pub(super) fn sites(&self) -> Vec<Site> {
        self.enclosing_word.into_iter().chain(self.word).collect()
    }

    pub(super) fn offer(&mut self, kind: &'static Kind, solve: Solve) {
        let mut engine = kind.engine(solve);
        engine.info.origin.needed = self.sites();
        self.offers.push(Offer { engine, standing: kind.standing });
    }

    pub(super) fn offer_own(&mut self, mut engine: AnyEngine) {
        engine.info.origin.kind = "engine";
        engine.info.origin.needed.extend(self.sites());
        self.offers.push(Offer { engine, standing: Standing::Own });
    }

    pub(super) fn last_engine(&mut self) -> &mut AnyEngine {
        &mut self.offers.last_mut().expect("an engine has just been offered").engine
    }

    pub(super) fn limit(&mut self, capacity: Capacity) {
        self.blueprint.words.extend(capacity.site);
        self.capacities.push(capacity);
    }

    pub(super) fn leave_out(&mut self, kinds: &[&'static Kind]) {
        self.unfit.extend(kinds.iter().map(|kind| kind.id));
    }

    /// Of the library's engines of one name, the one of the highest standing stays. The plain ones are listed first, and
    /// the author's own last, in their order.
    pub(super) fn finish(self) -> Blueprint {
        let List { mut blueprint, mut offers, capacities, unfit, .. } = self;
        offers.retain(|offer| !unfit.contains(&offer.engine.info.origin.kind));
        offers.sort_by_key(|offer| std::cmp::Reverse(offer.standing));
        let mut kept: Vec<Offer> = Vec::new();
        for offer in offers {
            let name = offer.engine.info.name;
            match kept.iter().find(|other| other.engine.info.name == name) {
                None => kept.push(offer),
                Some(other) => assert!(other.standing.outranks(offer.standing), "{}", name_clash(name)),
            }
        }
        kept.sort_by_key(|offer| match offer.standing {
            Standing::Plain => (0, ""),
            Standing::Own => (2, ""),
            _ => (1, offer.engine.info.name),
        });
        blueprint.engines = kept.into_iter().map(|offer| offer.engine).collect();
        capacities.into_iter().for_each(|capacity| capacity.apply_to(&mut blueprint));
        blueprint
    }
}

impl Capacity {
    fn apply_to(self, blueprint: &mut Blueprint) {
        let Capacity { engines, words, holds, site } = self;
        let names = Vec::from_iter(blueprint.engines.iter().map(|engine| engine.info.name));
        for name in &engines {
            let place = names.iter().position(|other| other == name);
            let place = place.unwrap_or_else(|| {
                panic!("the plan names an engine `{name}`, but its engines are {}", names.join(", "))
            });
            blueprint.engines[place].limit(words, holds.clone());
            blueprint.engines[place].info.origin.needed.extend(site);
        }
        // The census of masks is that engine's work, and one call of `transitions` cannot be stopped.
        if engines.contains(&"sparse-dp") {
            blueprint.declarations.push(Box::new(move |case, model| {
                if !holds(case) {
                    model.refuse_census(words);
                }
            }));
        }
    }
}
