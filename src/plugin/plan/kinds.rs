//! The library's engines, as plans list them. A new engine gets a line here, an estimate in `costs`, and a word that
//! offers it, here and in the export's plan.

use super::costs::{self, Cost};
use crate::plugin::engine::{AnyEngine, Solve};

/// Which of two engines of one name a plan keeps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// It comes with a word that is said for another engine's sake.
    Implied,
    /// Every plan of the family has it.
    Plain,
    Said,
    /// It needs more of the model than its namesake does.
    Better,
    /// It is of a second model, which is there for its speed.
    Second,
    /// Its name is made of one that the author chose.
    Named,
    /// The author wrote it.
    Own,
}

impl Standing {
    /// Whether it may take the place of an engine of no higher standing. A name that the author chose may hide only
    /// an engine that nobody asked for.
    pub(super) fn outranks(self, other: Standing) -> bool {
        self < Standing::Named || other == Standing::Implied
    }
}

pub(super) struct Kind {
    /// What the export's plan knows it by.
    pub(super) id: &'static str,
    pub(super) name: &'static str,
    pub(super) standing: Standing,
    /// Whether it answers a search that asks for a score or a count.
    pub(super) gives_scores: bool,
    /// Whether what a stop of its search shows is about the problem's answer.
    pub(super) bounds_its_answer: bool,
    pub(super) heeds_dominance: bool,
    estimate: Option<Cost>,
    /// What `list` says that it takes, where only a run can tell.
    takes: &'static str,
    is_frugal: bool,
    is_anytime: bool,
    is_slow: bool,
    is_cacheable: bool,
    is_lookup: bool,
}

impl Kind {
    const fn new(name: &'static str, estimate: Cost) -> Kind {
        Kind {
            id: name,
            name,
            standing: Standing::Said,
            gives_scores: false,
            bounds_its_answer: true,
            heeds_dominance: false,
            estimate: Some(estimate),
            takes: "",
            is_frugal: false,
            is_anytime: false,
            is_slow: false,
            is_cacheable: false,
            is_lookup: false,
        }
    }

    const fn id(self, id: &'static str) -> Kind {
        Kind { id, ..self }
    }

    const fn standing(self, standing: Standing) -> Kind {
        Kind { standing, ..self }
    }

    const fn taking(self, takes: &'static str) -> Kind {
        Kind { takes, ..self }
    }

    const fn scoring(self) -> Kind {
        Kind { gives_scores: true, ..self }
    }

    const fn counting(self) -> Kind {
        Kind { bounds_its_answer: false, ..self.scoring() }
    }

    const fn pruning(self) -> Kind {
        Kind { heeds_dominance: true, ..self }
    }

    const fn beam(id: &'static str, estimate: Cost) -> Kind {
        Kind { is_anytime: true, ..Kind::new("beam", estimate).id(id).standing(Standing::Implied).pruning().frugal() }
    }

    /// It needs little memory.
    const fn frugal(self) -> Kind {
        Kind { is_frugal: true, ..self }
    }

    /// It is far slower than the other of its family, and needs less memory only on a very easy case.
    const fn slow(self) -> Kind {
        Kind { is_slow: true, ..self }
    }

    /// Its table may be worth keeping on disk.
    const fn cacheable(self) -> Kind {
        Kind { is_cacheable: true, ..self }
    }

    /// Its table holds the answer to every case.
    const fn lookup(self) -> Kind {
        Kind { is_lookup: true, ..self }
    }

    pub(super) fn engine(&self, solve: Solve) -> AnyEngine {
        let mut engine = AnyEngine::new(self.name, solve);
        engine.estimate = self.estimate;
        engine.info.origin.kind = self.id;
        engine.info.origin.label = "";
        engine.info.capacity = self.takes;
        engine.info.is_fallback = self.is_frugal;
        engine.info.is_anytime = self.is_anytime;
        engine.info.fallback_states = self.is_slow.then_some(2_000_000);
        engine.info.is_cacheable = self.is_cacheable;
        engine.info.is_lookup = self.is_lookup;
        engine
    }
}

const FEW_CALLS: &str = "up to a million calls";
const ACYCLIC: &str = "games without cycles";
const DECIDED: &str = "games that end in 1, 0 or -1, without gains";

pub(super) static HASH_BFS: Kind = Kind::new("hash-bfs", costs::hash_bfs).standing(Standing::Plain);
pub(super) static DIJKSTRA: Kind = Kind::new("dijkstra", costs::dijkstra).standing(Standing::Plain);
pub(super) static BELLMAN_FORD: Kind = Kind::new("bellman-ford", costs::bellman_ford).standing(Standing::Plain);
pub(super) static BITSET_BFS: Kind = Kind::new("bitset-bfs", costs::bitset_bfs).frugal();
pub(super) static SHAPED_BITSET_BFS: Kind =
    Kind::new("bitset-bfs", costs::shaped_bitset_bfs).id("shaped-bitset-bfs").standing(Standing::Implied).frugal();
pub(super) static PACKED_BFS: Kind = Kind::new("packed-bfs", costs::packed_bfs).frugal();
pub(super) static RANKED_PACKED_BFS: Kind =
    Kind::new("packed-bfs", costs::packed_bfs).id("ranked-packed-bfs").standing(Standing::Implied);
pub(super) static PARALLEL_BFS: Kind = Kind::new("parallel-bfs", costs::parallel_bfs);
pub(super) static BIDIRECTIONAL_BFS: Kind = Kind::new("bidirectional-bfs", costs::bidirectional_bfs);
pub(super) static CLASS_BIDIRECTIONAL_BFS: Kind =
    Kind::new("bidirectional-bfs", costs::bidirectional_bfs).id("class-bidirectional-bfs").standing(Standing::Better);
pub(super) static CLASS_BFS: Kind = Kind::new("class-bfs", costs::class_bfs).frugal();
pub(super) static CLASS_DIJKSTRA: Kind = Kind::new("class-dijkstra", costs::class_dijkstra).frugal();
pub(super) static PACKED_DIJKSTRA: Kind = Kind::new("packed-dijkstra", costs::class_dijkstra).frugal();
pub(super) static DENSE_DIJKSTRA: Kind = Kind::new("dense-dijkstra", costs::dense_dijkstra).frugal();
pub(super) static SHAPED_DIJKSTRA: Kind = Kind::new("dense-dijkstra", costs::shaped_dense_dijkstra)
    .id("shaped-dense-dijkstra")
    .standing(Standing::Better)
    .frugal();
pub(super) static DISTANCE_TABLE: Kind = Kind::new("table", costs::distance_table).id("distance-table").lookup();
pub(super) static SHAPED_DISTANCE_TABLE: Kind =
    Kind::new("table", costs::distance_table).id("shaped-distance-table").lookup();
pub(super) static A_STAR: Kind = Kind::new("a-star", costs::plain_a_star).standing(Standing::Named);
pub(super) static IDA_STAR: Kind = Kind::new("ida", costs::ida_star).standing(Standing::Named).frugal();
pub(super) static DENSE_A_STAR: Kind = Kind::new("dense-a-star", costs::dense_a_star).standing(Standing::Named);
pub(super) static BUILT_A_STAR: Kind =
    Kind::new("a-star", costs::built_a_star).id("built-a-star").standing(Standing::Named).cacheable();
pub(super) static BUILT_IDA_STAR: Kind =
    Kind::new("ida", costs::built_ida_star).id("built-ida").standing(Standing::Named).frugal().cacheable();
pub(super) static BUILT_DENSE_A_STAR: Kind =
    Kind::new("dense-a-star", costs::built_dense_a_star).id("built-dense-a-star").standing(Standing::Named);
pub(super) static CLASS_A_STAR: Kind = Kind::new("class-a-star", costs::dense_a_star).standing(Standing::Named);
pub(super) static BUILT_CLASS_A_STAR: Kind =
    Kind::new("class-a-star", costs::built_dense_a_star).id("built-class-a-star").standing(Standing::Named);
pub(super) static BEST_SEQUENCE: Kind = Kind::new("best-sequence", costs::best_sequence).scoring().frugal();
pub(super) static SCORE_BEAM: Kind = Kind::beam("score-beam", costs::score_beam).scoring();
pub(super) static BEAM: Kind = Kind::beam("beam", costs::beam);
pub(super) static BUILT_BEAM: Kind = Kind::beam("built-beam", costs::beam);
pub(super) static BLIND_BEAM: Kind = Kind::beam("blind-beam", costs::beam);
pub(super) static UNBEATEN_DIJKSTRA: Kind =
    Kind::new("dijkstra", costs::unbeaten_dijkstra).id("unbeaten-dijkstra").standing(Standing::Better).pruning();
pub(super) static UNBEATEN_A_STAR: Kind =
    Kind::new("a-star", costs::unbeaten_a_star).id("unbeaten-a-star").standing(Standing::Named).pruning();
pub(super) static BUILT_UNBEATEN_A_STAR: Kind = Kind::new("a-star", costs::built_unbeaten_a_star)
    .id("built-unbeaten-a-star")
    .standing(Standing::Named)
    .pruning()
    .cacheable();
pub(super) static REACHABLE: Kind = Kind::new("reachable", costs::reachable);
pub(super) static PACKED_COUNT: Kind = Kind::new("packed-count", costs::packed_bfs).counting();
pub(super) static HASH_COUNT: Kind = Kind::new("hash-count", costs::dijkstra).counting();
pub(super) static METHOD: Kind = Kind {
    estimate: None,
    bounds_its_answer: false,
    ..Kind::new("method", costs::only_choice).standing(Standing::Own)
};

pub(super) static CYCLE: Kind = Kind::new("cycle", costs::cycle).standing(Standing::Plain);
pub(super) static STEPWISE: Kind = Kind::new("stepwise", costs::stepwise).standing(Standing::Plain);

pub(super) static HASHED_MEMO: Kind = Kind::new("hashed-memo", costs::hashed_memo).standing(Standing::Plain);
pub(super) static NO_MEMO: Kind =
    Kind::new("no-memo", costs::second_opinion).standing(Standing::Plain).slow().taking(FEW_CALLS);
pub(super) static PACKED_MEMO: Kind = Kind::new("packed-memo", costs::packed_memo).frugal();
pub(super) static RANKED_MEMO: Kind = Kind::new("ranked-memo", costs::ranked_memo);

pub(super) static SPARSE_DP: Kind = Kind::new("sparse-dp", costs::sparse_dp).standing(Standing::Plain);
pub(super) static DENSE_DP: Kind = Kind::new("dense-dp", costs::dense_dp).standing(Standing::Plain);
pub(super) static ROW_DP: Kind = Kind::new("row-dp", costs::row_dp);
pub(super) static MATRIX_POWER: Kind = Kind::new("matrix-power", costs::matrix_power);
pub(super) static RECURRENCE: Kind = Kind::new("recurrence", costs::recurrence);
pub(super) static PROFILE_DP: Kind = Kind::new("profile-dp", costs::profile_dp);
pub(super) static CELL_PROFILE_DP: Kind =
    Kind::new("profile-dp", costs::profile_dp).id("cell-profile-dp").standing(Standing::Better);
pub(super) static SUBSET_DP: Kind = Kind::new("subset-dp", costs::subset_dp);
pub(super) static TOUR_SPARSE_DP: Kind =
    Kind::new("sparse-dp", costs::sparse_tour_dp).id("tour-sparse-dp").standing(Standing::Plain);
pub(super) static TOUR_SUBSET_DP: Kind =
    Kind::new("subset-dp", costs::subset_dp).id("tour-subset-dp").standing(Standing::Plain).frugal();
pub(super) static HASHED_DP: Kind = Kind::new("hashed-dp", costs::hashed_dp).standing(Standing::Plain).frugal();
pub(super) static RANKED_DP: Kind = Kind::new("ranked-dp", costs::ranked_dp);
pub(super) static PARTITION_DP: Kind = Kind::new("partition-dp", costs::only_choice).standing(Standing::Plain);
pub(super) static PARTITION_HASHED_DP: Kind =
    Kind::new("hashed-dp", costs::second_opinion).id("partition-hashed-dp").standing(Standing::Plain).slow();
pub(super) static CONNECTED_HASHED_DP: Kind =
    Kind::new("hashed-dp", costs::second_opinion).id("connected-hashed-dp").standing(Standing::Plain).slow();
pub(super) static BRACKET_DP: Kind = Kind::new("bracket-dp", costs::only_choice);

pub(super) static MINIMAX: Kind = Kind::new("minimax", costs::minimax).standing(Standing::Plain).taking(ACYCLIC);
pub(super) static ALPHA_BETA: Kind =
    Kind::new("alpha-beta", costs::unguided_alpha_beta).standing(Standing::Plain).frugal().taking(ACYCLIC);
pub(super) static RETROGRADE: Kind =
    Kind::new("retrograde", costs::retrograde).standing(Standing::Plain).taking(DECIDED);
pub(super) static PRUNED_ALPHA_BETA: Kind =
    Kind::new("alpha-beta", costs::only_choice).id("pruned-alpha-beta").frugal().taking(ACYCLIC);
pub(super) static SHAPED_MINIMAX: Kind = Kind::new("shaped-minimax", costs::shaped_minimax).taking(ACYCLIC);
pub(super) static GAME_TABLE: Kind =
    Kind::new("table", costs::only_choice).id("game-table").cacheable().taking(DECIDED);
pub(super) static RETRACTED_TABLE: Kind =
    Kind::new("table", costs::only_choice).id("retracted-table").standing(Standing::Better).cacheable().taking(DECIDED);
pub(super) static GRUNDY: Kind = Kind::new("grundy", costs::minimax);
pub(super) static OCTAL: Kind = Kind::new("periodic", costs::only_choice);
