//! The words of a DP's plan.

mod masks;
mod others;
mod problem;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use problem::Step;
pub use problem::{Connected, Dp, DpAnswer, DpKind, DpProblem, Layers, Masks, Partitions, Tours};

use super::{Plan, kinds};
use crate::dp::walk::Walk;
use crate::dp::{self, Mask};
use crate::kit::Picture;
use crate::plugin::erased::typed;
use crate::plugin::site::Site;
use crate::plugin::table_cache::SharedTable;
use crate::plugin::{Blueprint, Engine, Film, Model};

/// The plan of a [`DpProblem`].
pub type DpPlan<P> = Plan<Dp<P>, DpDetails>;

/// What a [`DpPlan`] knows beyond its engines.
#[derive(Default)]
pub struct DpDetails {
    /// The compiled transitions of a periodic model, and the word that said so.
    transitions: Option<(Arc<SharedTable>, Vec<Site>)>,
}

const NOTHING_TO_SHOW: &str = "there is no arrangement, or it is too long to show";

impl<P: DpProblem> DpPlan<P> {
    fn replay_by(mut self, replay: impl Fn(&P::Case, &DpAnswer<P>, &mut Film) + Send + Sync + 'static) -> Self {
        self.list.blueprint.replay = Some(Box::new(move |case, answer, film| replay(typed(case), typed(answer), film)));
        self
    }

    /// How to draw the arrangement that the first steps of the witness make. Each step is a frame.
    #[track_caller]
    pub fn draw(self, draw: fn(&P::Case, &[Step<P>]) -> Picture) -> Self {
        if self.list.blueprint.words.iter().any(|site| site.word == "replay") {
            return self.word("draw");
        }
        self.word("draw").replay_by(move |case, answer, film| match &answer.witness {
            Some(steps) => film.steps(steps.len(), |done| draw(case, &steps[..done])),
            None => film.note(NOTHING_TO_SHOW),
        })
    }

    /// In place of [`draw`](Self::draw), for a replay that needs the whole answer, or has notes.
    #[track_caller]
    pub fn replay(self, replay: fn(&P::Case, &DpAnswer<P>, &mut Film)) -> Self {
        self.word("replay").replay_by(replay)
    }
}

/// A step of a witness, or a state; in binary if it is a mask.
fn spelled<T: Debug + 'static>(step: &T) -> String {
    match (step as &dyn Any).downcast_ref::<Mask>() {
        Some(mask) => format!("{mask:#b}"),
        None => format!("{step:?}"),
    }
}

/// Shows a witness as it is.
fn show_plainly(steps: Option<Vec<String>>, film: &mut Film) {
    let Some(steps) = steps else { return film.note(NOTHING_TO_SHOW) };
    film.list("witness", &steps);
    film.steps(steps.len(), |done| Picture::text(steps[..done].last().map_or("", String::as_str)));
}

/// Declares the check of a walk, and its census: the states that can be reached after each step.
fn declare_walk<'a, W>(walk: W, engine: &'static str, model: &mut Model<'a>)
where
    W: Walk<State: Send + Sync + 'static> + Sync + 'a,
{
    let walk = std::rc::Rc::new(walk);
    let checked = walk.clone();
    model.check("`transitions`", move || dp::check::layers(&*checked));
    model.count_by(engine, move |budget| Ok(Picture::text(spelled(&dp::states_by_step(&*walk, budget)?))));
}

fn blueprint<P: DpProblem>() -> Blueprint {
    let plan = DpPlan::<P>::new(DpDetails::default()).replay_by(|_, answer, film| {
        show_plainly(answer.witness.as_ref().map(|steps| steps.iter().map(spelled).collect()), film)
    });
    let Plan { mut list, details, .. } = P::plan(P::Kind::with_plain_engines(plan));
    details.give_transitions(&mut list);
    list.finish()
}

fn engines<P: DpProblem>() -> Vec<Engine<Dp<P>>> {
    super::engines_of(blueprint::<P>())
}

impl DpDetails {
    fn give_transitions(self, list: &mut super::List) {
        for engine in list.offers.iter_mut().map(|offer| &mut offer.engine) {
            if [&kinds::ROW_DP, &kinds::MATRIX_POWER, &kinds::RECURRENCE]
                .iter()
                .any(|kind| kind.id == engine.info.origin.kind)
            {
                let name = engine.info.name;
                let (table, sites) = self
                    .transitions
                    .clone()
                    .unwrap_or_else(|| panic!("`{name}` needs the word `periodic` in the plan"));
                engine.table = Some(table);
                engine.info.origin.needed.extend(sites);
            }
        }
    }
}
