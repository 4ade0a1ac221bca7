//! What the words of a search plan have said of its models, and the engines that follow from all of it.

use std::any::Any;
use std::sync::{Arc, Mutex};

use crate::base::{Budget, Stop, lock};
use crate::plugin::Blueprint;
use crate::plugin::advice::advise_shape;
use crate::plugin::erased::{AnyAnswer, AnyCase, OfCase};
use crate::plugin::plan::kinds::{self, Kind, Standing};
use crate::plugin::plan::list::{List, Offer};
use crate::plugin::site::Site;
use crate::plugin::table_cache::SharedTable;
use crate::search::verify::count_duels;

/// Where dominance has not kept a search within its memory, one without it gets no more states than this.
const STATES_WITHOUT_DOMINANCE: u64 = 1000;

/// A `Job` before its model is known.
#[derive(Clone, Copy)]
pub(super) struct AnyJob<'a> {
    pub(super) case: &'a AnyCase,
    pub(super) table: &'a dyn Any,
    pub(super) estimator: &'a dyn Any,
    pub(super) argument: &'a dyn Any,
    pub(super) dominance: &'a dyn Any,
    pub(super) is_undirected: bool,
    /// Whether the cases of a batch share `table`.
    pub(super) shares_table: bool,
    pub(super) budget: &'a Budget,
}

impl<'a> AnyJob<'a> {
    fn new(case: &'a AnyCase, budget: &'a Budget) -> Self {
        let nothing = &();
        AnyJob {
            case,
            table: nothing,
            estimator: nothing,
            argument: nothing,
            dominance: nothing,
            is_undirected: false,
            shares_table: false,
            budget,
        }
    }
}

pub(super) type Run = Arc<dyn Fn(AnyJob) -> Result<AnyAnswer, Stop> + Send + Sync>;
pub(super) type Shared = Arc<dyn Any + Send + Sync>;

/// What an engine reads beside the case.
#[derive(Clone)]
pub(super) enum Source {
    Nothing,
    Given(Shared),
    Built(Arc<SharedTable>),
}

/// A search over one model.
#[derive(Clone)]
pub(super) struct Searching {
    kind: &'static Kind,
    name: &'static str,
    /// The name that the author gave it or its heuristic.
    label: &'static str,
    run: Run,
    pub(super) source: Source,
    estimator: Option<Shared>,
    sites: Vec<Site>,
}

pub(super) struct Guide {
    pub(super) name: &'static str,
    pub(super) source: Source,
    pub(super) a_star: Run,
    pub(super) ida_star: Run,
    pub(super) beam: Run,
    /// For the engines that take any heuristic.
    pub(super) estimator: Shared,
    pub(super) sites: Vec<Site>,
}

/// What `dominance` has said, and the searches that heed it, with any heuristic or none.
pub(super) struct Pruning {
    pub(super) dominance: Shared,
    pub(super) best_first: Run,
    pub(super) beam: Run,
    pub(super) sites: Vec<Site>,
}

/// What a model is known by, other than its states. The later goes first, since it knows more symmetries.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Index {
    Rank,
    CanonicalForm,
    Shape,
}

/// A search by such an index, which needs another word too: a heuristic, or `reversible`.
pub(super) struct Companion {
    pub(super) run: Run,
    pub(super) index: Index,
    pub(super) sites: Vec<Site>,
}

impl Companion {
    pub(super) fn offer_to(self, best: &mut Option<Companion>) {
        if best.as_ref().is_none_or(|best| best.index <= self.index) {
            *best = Some(self);
        }
    }
}

#[derive(Default)]
pub(super) struct Facts {
    searches: Vec<Searching>,
    pub(super) guides: Vec<Guide>,
    pub(super) pruning: Option<Pruning>,
    pub(super) guided: Option<Companion>,
    pub(super) two_sided: Option<Companion>,
    /// What `reversible` has said, for `two_sided`.
    pub(super) reversal: Option<(Shared, Vec<Site>)>,
    pub(super) is_undirected: bool,
    /// For a second model: the cases that have it, in words and as a test.
    pub(super) capacity: Option<(&'static str, Arc<OfCase<bool>>)>,
    pub(super) second_models: Vec<Facts>,
}

/// A name that lives as long as the engine. A plan may be made many times in a run, so the names are kept only once.
fn joined(prefix: &str, heuristic: &str) -> &'static str {
    static NAMES: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());
    let name = format!("{prefix}-{heuristic}");
    let mut names = lock(&NAMES);
    if let Some(known) = names.iter().find(|known| **known == name) {
        return known;
    }
    let name = Box::leak(name.into_boxed_str());
    names.push(name);
    name
}

impl Facts {
    pub(super) fn offer(&mut self, kind: &'static Kind, run: Run, sites: Vec<Site>) -> &mut Searching {
        self.searches.push(Searching {
            kind,
            name: kind.name,
            label: "",
            run,
            source: Source::Nothing,
            estimator: None,
            sites,
        });
        self.searches.last_mut().expect("it has just been added")
    }

    pub(super) fn offer_method(&mut self, name: &'static str, run: Run, method: Shared, sites: Vec<Site>) {
        let search = self.offer(&kinds::METHOD, run, sites);
        search.name = name;
        search.label = name;
        search.source = Source::Given(method);
    }

    /// Adds the one beam: by the first heuristic that needs no building, or else by any, or by the costs alone.
    fn offer_beam(&mut self) {
        let guide = self.guides.iter().min_by_key(|guide| matches!(guide.source, Source::Built(_)));
        match (guide, &self.pruning) {
            (Some(guide), _) => {
                let kind = if matches!(guide.source, Source::Built(_)) { &kinds::BUILT_BEAM } else { &kinds::BEAM };
                self.searches.push(Searching {
                    kind,
                    name: kind.name,
                    label: guide.name,
                    run: guide.beam.clone(),
                    source: guide.source.clone(),
                    estimator: Some(guide.estimator.clone()),
                    sites: guide.sites.clone(),
                });
            }
            (None, Some(pruning)) => _ = self.offer(&kinds::BLIND_BEAM, pruning.beam.clone(), Vec::new()),
            (None, None) => {}
        }
    }

    /// Adds the engines of each heuristic. The first that needs no building gives its A* the plain name.
    fn offer_guided(&mut self, may_deepen: bool, is_name_free: &mut bool) {
        for Guide { name, source, a_star, ida_star, estimator, sites, .. } in std::mem::take(&mut self.guides) {
            let is_built = matches!(source, Source::Built(_));
            let [plain, deepening, dense, by_class] = match is_built {
                true => [
                    &kinds::BUILT_A_STAR,
                    &kinds::BUILT_IDA_STAR,
                    &kinds::BUILT_DENSE_A_STAR,
                    &kinds::BUILT_CLASS_A_STAR,
                ],
                false => [&kinds::A_STAR, &kinds::IDA_STAR, &kinds::DENSE_A_STAR, &kinds::CLASS_A_STAR],
            };
            let a_star_name = if !is_built && std::mem::take(is_name_free) { "a-star" } else { joined("a-star", name) };
            let search = Searching {
                kind: plain,
                name: a_star_name,
                label: name,
                run: a_star,
                source,
                estimator: Some(estimator),
                sites,
            };
            // IDA* remembers no states, and so would walk in circles for ever where there is no solution.
            if may_deepen {
                self.searches.push(Searching {
                    kind: deepening,
                    name: joined("ida", name),
                    run: ida_star,
                    ..search.clone()
                });
            }
            if let Some(Companion { run, index, sites }) = &self.guided {
                let (kind, prefix) =
                    if *index == Index::CanonicalForm { (by_class, "class") } else { (dense, "dense") };
                let sites = [&search.sites[..], sites].concat();
                self.searches.push(Searching {
                    kind,
                    name: joined(prefix, a_star_name),
                    run: run.clone(),
                    sites,
                    ..search.clone()
                });
            }
            self.searches.push(match &self.pruning {
                Some(Pruning { best_first, .. }) => {
                    let kind = if is_built { &kinds::BUILT_UNBEATEN_A_STAR } else { &kinds::UNBEATEN_A_STAR };
                    Searching { kind, run: best_first.clone(), ..search }
                }
                None => search,
            });
        }
    }

    /// Lets `check` test the dominance, in a beam that needs no heuristic.
    fn declare_dominance(&self, blueprint: &mut Blueprint) {
        let Some(Pruning { dominance, beam, .. }) = &self.pruning else { return };
        let for_score = self.searches.iter().find(|search| std::ptr::eq(search.kind, &kinds::SCORE_BEAM));
        let beam = for_score.map_or(beam, |search| &search.run).clone();
        let dominance = dominance.clone();
        blueprint.declarations.push(Box::new(move |case, model| {
            let beam = beam.clone();
            let dominance = dominance.clone();
            model.check_at_any_size("the `dominance`", move || {
                count_duels(&|budget| beam(AnyJob { dominance: &*dominance, ..AnyJob::new(case, budget) }).map(drop))
            });
        }));
    }

    fn list(mut self, list: &mut List, is_name_free: &mut bool) {
        self.declare_dominance(&mut list.blueprint);
        self.offer_beam();
        if let Some(best_first) = self.pruning.as_ref().map(|pruning| pruning.best_first.clone()) {
            self.offer(&kinds::UNBEATEN_DIJKSTRA, best_first, Vec::new());
        }
        self.offer_guided(list.blueprint.solvable.is_some(), is_name_free);
        if let Some((Companion { run, .. }, (reversal, sites))) = self.two_sided.take().zip(self.reversal.take()) {
            self.offer(&kinds::CLASS_BIDIRECTIONAL_BFS, run, sites).source = Source::Given(reversal);
        }
        let is_plain = self.guided.is_none() && self.second_models.is_empty();
        let Facts { searches, pruning, is_undirected, capacity, second_models, .. } = self;
        for Searching { kind, name, label, run, source, estimator, mut sites } in searches {
            if list.blueprint.is_scored && !kind.gives_scores {
                continue;
            }
            let given = if let Source::Given(given) = &source { Some(given.clone()) } else { None };
            let shares_table = matches!(source, Source::Built(_));
            let is_outdone = pruning.is_some() && !kind.heeds_dominance;
            let pruning = pruning.as_ref().filter(|_| kind.heeds_dominance);
            let dominance = pruning.map(|pruning| pruning.dominance.clone());
            sites.extend(pruning.iter().flat_map(|pruning| &pruning.sites));
            let mut engine = kind.engine(Box::new(move |table, case, budget| {
                let table = given.as_deref().map_or(table, |given| given);
                let [estimator, dominance] =
                    [&estimator, &dominance].map(|shared| shared.as_deref().map_or(&() as &dyn Any, |shared| shared));
                let answer = run(AnyJob {
                    table,
                    estimator,
                    dominance,
                    is_undirected,
                    shares_table,
                    ..AnyJob::new(case, budget)
                });
                if is_plain && kind.standing == Standing::Plain {
                    advise_shape(budget);
                }
                answer
            }));
            engine.info.name = name;
            if is_outdone && !engine.info.is_fallback {
                engine.info.fallback_states = Some(STATES_WITHOUT_DOMINANCE);
            }
            engine.info.shows_so_far = kind.bounds_its_answer;
            engine.info.origin.label = label;
            engine.info.origin.needed = sites;
            engine.table = if let Source::Built(table) = source { Some(table) } else { None };
            if let Some((words, holds)) = &capacity {
                engine.limit(words, holds.clone());
            }
            let is_second = capacity.is_some() && matches!(kind.standing, Standing::Said | Standing::Better);
            list.offers.push(Offer { engine, standing: if is_second { Standing::Second } else { kind.standing } });
        }
        second_models.into_iter().for_each(|second| second.list(list, is_name_free));
    }

    pub(super) fn finish(self, mut list: List) -> Blueprint {
        self.list(&mut list, &mut true);
        list.finish()
    }
}
