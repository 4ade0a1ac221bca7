//! What each engine expects a case to cost, from a quick look at its model.
//!
//! The constants are nanoseconds, fitted to the bundled problems with `benches/auto.py`. Only their ratios matter.

/// What an engine expects a case to cost. Only the ratios between engines matter.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    pub(crate) nanos: f64,
    /// For an engine that shares a table: the time to build that.
    pub(crate) table_nanos: f64,
    /// Where the time is only a guess: what a state takes, so that the engine can be tried for a while.
    pub(crate) nanos_per_state: Option<f64>,
    pub(crate) bytes: Option<f64>,
    /// Where the time rests on a hope: the states after which that has failed, and the next engine is due.
    pub(crate) trial_states: Option<u64>,
}

impl Estimate {
    pub(crate) fn taking(nanos: f64) -> Estimate {
        Estimate { nanos, ..Estimate::default() }
    }
}

pub(crate) type Cost = fn(&Survey) -> Estimate;

/// What a plan has found out about a case.
#[derive(Default)]
pub(crate) struct Survey {
    pub(super) search: SearchSurvey,
    pub(super) masks: MaskSurvey,
    /// The same for the model that goes cell by cell.
    pub(super) cells: Option<MaskSurvey>,
    pub(super) tour: TourSurvey,
    pub(super) layers: LayerSurvey,
    pub(super) never_repeats: bool,
    /// Whether a recursion's values are best kept by rank.
    pub(super) favours_ranks: bool,
}

#[derive(Default)]
pub(super) struct SearchSurvey {
    /// The moves from the start.
    pub(super) branching: f64,
    /// The fewest ranks that any model of the case has, and those of a shape.
    pub(super) ranks: Option<f64>,
    pub(super) shape_ranks: Option<f64>,
    /// The most moves that a solution may have.
    pub(super) cap: f64,
    /// The best estimate of a heuristic at the start.
    pub(super) guess: Option<f64>,
    pub(super) is_weighted: bool,
    pub(super) has_heuristic: bool,
    pub(super) has_symmetry: bool,
    pub(super) has_dominance: bool,
    /// For a best score: whether the sequences of moves may be many, and whether they were seen to meet.
    pub(super) is_large_tree: bool,
    pub(super) has_repeats: bool,
    /// Whether a state owns some heap. Making it then takes longer than any engine's own work.
    pub(super) owns_heap: bool,
}

#[derive(Default)]
pub(super) struct MaskSurvey {
    pub(super) bits: f64,
    pub(super) steps: f64,
    pub(super) period: f64,
}

#[derive(Default)]
pub(super) struct TourSurvey {
    pub(super) items: usize,
    /// The share of the pairs of items that have a link.
    pub(super) density: f64,
}

#[derive(Default)]
pub(super) struct LayerSurvey {
    pub(super) steps: f64,
    pub(super) ranks: Option<f64>,
}

impl SearchSurvey {
    /// What a search is taken to visit where nothing tells.
    const USUAL_STATES: f64 = 1e8;

    pub(super) fn note_ranks(&mut self, ranks: Option<f64>) {
        self.ranks = self.ranks.into_iter().chain(ranks).reduce(f64::min);
    }

    /// The states within so many moves. Many moves lead back or to states met before, so layers grow slower than
    /// the moves would suggest.
    fn within(&self, moves: f64) -> f64 {
        self.branching.sqrt().max(1.2).powf(moves).min(1e30)
    }

    /// The states that a search without a heuristic visits.
    fn reach(&self) -> f64 {
        let guessed = self.guess.map_or(0.0, |moves| self.within(moves)).max(Self::USUAL_STATES);
        self.ranks.map_or(guessed, |ranks| ranks / 3.0).min(self.within(self.cap))
    }

    /// The time to expand so many states, at so much for each move.
    fn expanding(&self, states: f64, nanos_per_move: f64) -> Estimate {
        let each = self.branching.max(1.0) * nanos_per_move;
        Estimate { nanos_per_state: Some(each), ..Estimate::taking(states * each) }
    }
}

pub(super) fn hash_bfs(Survey { search, .. }: &Survey) -> Estimate {
    search.expanding(search.reach(), 12.0)
}

pub(super) fn dijkstra(Survey { search, .. }: &Survey) -> Estimate {
    search.expanding(search.reach(), 22.0)
}

pub(super) fn bellman_ford(Survey { search, .. }: &Survey) -> Estimate {
    search.expanding(search.reach(), 60.0)
}

/// A large table comes from the system untouched, so clearing it costs at most a page fault for each state.
pub(super) fn bitset_bfs(Survey { search, .. }: &Survey) -> Estimate {
    let bytes = search.ranks.unwrap_or(0.0) / 8.0;
    let walk = search.expanding(search.reach(), 4.0);
    Estimate { nanos: walk.nanos + (bytes * 0.03).min(search.reach() * 250.0), ..walk }
}

/// It packs each state before it ranks it, and runs on one thread.
pub(super) fn shaped_bitset_bfs(Survey { search, .. }: &Survey) -> Estimate {
    let walk = search.expanding(search.reach(), 8.0);
    Estimate { nanos: walk.nanos + SHAPE_NANOS + search.shape_ranks.unwrap_or(1e30) * 0.004, ..walk }
}

/// Making the tables of a shape's symmetries, and starting its engines.
const SHAPE_NANOS: f64 = 2e4;

pub(super) fn packed_bfs(Survey { search, .. }: &Survey) -> Estimate {
    let walk = search.expanding(search.reach(), 6.0);
    Estimate { nanos: walk.nanos + SHAPE_NANOS, ..walk }
}

pub(super) fn dense_dijkstra(survey: &Survey) -> Estimate {
    let bits = bitset_bfs(survey);
    Estimate { nanos: 2.0 * bits.nanos + 2e3, nanos_per_state: bits.nanos_per_state.map(|each| 2.0 * each), ..bits }
}

/// It refuses a shape without ranks.
pub(super) fn shaped_dense_dijkstra(survey: &Survey) -> Estimate {
    let dense = dense_dijkstra(survey);
    Estimate { nanos: survey.search.shape_ranks.map_or(1e30, |_| dense.nanos), ..dense }
}

pub(super) fn dense_a_star(survey: &Survey) -> Estimate {
    let hashed = a_star(survey);
    Estimate { nanos: 0.6 * hashed.nanos + SHAPE_NANOS, ..hashed }
}

pub(super) fn built_dense_a_star(survey: &Survey) -> Estimate {
    with_built_heuristic(dense_a_star(survey), &survey.search)
}

pub(super) fn parallel_bfs(Survey { search, .. }: &Survey) -> Estimate {
    let walk = search.expanding(search.reach(), 10.0);
    Estimate { nanos: walk.nanos + 1e6, ..walk }
}

pub(super) fn bidirectional_bfs(Survey { search, .. }: &Survey) -> Estimate {
    let meeting = search.reach().sqrt();
    // A heuristic that sees past the meeting does better. On a map, where the layers hardly grow, every one does.
    let is_outdone = search.guess.is_some_and(|moves| search.within(moves) >= meeting);
    let walk = search.expanding(if is_outdone { 2.0 * search.reach() } else { 4.0 * meeting }, 12.0);
    Estimate { trial_states: search.has_heuristic.then_some((128.0 * meeting) as u64), ..walk }
}

/// A class stands for at least a few states.
pub(super) fn class_bfs(Survey { search, .. }: &Survey) -> Estimate {
    search.expanding(search.reach() / 4.0, 30.0)
}

pub(super) fn class_dijkstra(Survey { search, .. }: &Survey) -> Estimate {
    let walk = search.expanding(search.reach(), 18.0);
    Estimate { nanos: walk.nanos + SHAPE_NANOS, ..walk }
}

/// A* pays twice as much for a state as breadth-first search, which only a heuristic that sees far makes up for.
pub(super) fn a_star(Survey { search, .. }: &Survey) -> Estimate {
    let foresight = search.within(search.guess.unwrap_or(0.0)) / 1000.0;
    let least_saving = if search.owns_heap {
        4.0
    } else if search.is_weighted {
        2.0
    } else {
        1.0
    };
    let saving = foresight.min(search.reach().sqrt() / 10.0).max(least_saving);
    search.expanding(search.reach() / saving, 25.0)
}

/// An answer that rests on symmetries is held against a plain search, so a case that one would solve is left to it.
pub(super) fn plain_a_star(survey: &Survey) -> Estimate {
    let hashed = a_star(survey);
    if survey.search.has_symmetry {
        Estimate { nanos: hashed.nanos / 2.0, trial_states: Some(2000), ..hashed }
    } else {
        hashed
    }
}

pub(super) fn ida_star(Survey { search, .. }: &Survey) -> Estimate {
    let walk = search.expanding(8.0 * search.reach().sqrt(), 5.0);
    // With weighted moves, each iteration may add only a few states to those of the last.
    // With many moves in a small space, it meets the same states again and again.
    let is_crowded = search.branching > 12.0 && search.ranks.is_some_and(|ranks| ranks < 1e7);
    if search.is_weighted || is_crowded || search.has_dominance {
        search.expanding(search.reach(), 100.0)
    } else {
        walk
    }
}

/// A heuristic is only built because it beats the plain one. Where there is none, a small space has no use for it.
fn with_built_heuristic(plain: Estimate, search: &SearchSurvey) -> Estimate {
    let nanos = plain.nanos / 10.0 + if search.guess.is_some() { 0.0 } else { 1e6 };
    Estimate { nanos, table_nanos: 1e6, ..plain }
}

pub(super) fn built_ida_star(survey: &Survey) -> Estimate {
    with_built_heuristic(ida_star(survey), &survey.search)
}

pub(super) fn built_a_star(survey: &Survey) -> Estimate {
    with_built_heuristic(a_star(survey), &survey.search)
}

pub(super) fn distance_table(Survey { search, .. }: &Survey) -> Estimate {
    let ranks = search.ranks.unwrap_or(0.0);
    Estimate {
        table_nanos: ranks * (10.0 + 3.0 * search.branching),
        bytes: Some(1.25 * ranks),
        ..Estimate::taking(100.0)
    }
}

pub(super) fn best_sequence(Survey { search, .. }: &Survey) -> Estimate {
    Estimate::taking(20.0 * search.branching.max(1.0).powf(search.cap).min(1e30))
}

/// It goes first where it can drop states. Else it would only keep in memory what a depth-first search walks past.
pub(super) fn score_beam(survey: &Survey) -> Estimate {
    let SearchSurvey { is_large_tree, has_repeats, has_dominance, .. } = survey.search;
    let drops_states = is_large_tree && (has_repeats || has_dominance);
    Estimate::taking(if drops_states { 1.0 } else { 4.0 * best_sequence(survey).nanos })
}

/// It comes last, since an engine that needs as little memory proves its answer sooner.
pub(super) fn beam(_: &Survey) -> Estimate {
    Estimate::taking(1e40)
}

/// Dominance is only declared because it leaves few of the states.
const STATES_PER_UNBEATEN: f64 = 1000.0;

pub(super) fn unbeaten_dijkstra(Survey { search, .. }: &Survey) -> Estimate {
    search.expanding(search.reach() / STATES_PER_UNBEATEN, 30.0)
}

pub(super) fn unbeaten_a_star(survey: &Survey) -> Estimate {
    let hashed = a_star(survey);
    Estimate { nanos: hashed.nanos / STATES_PER_UNBEATEN, ..hashed }
}

pub(super) fn built_unbeaten_a_star(survey: &Survey) -> Estimate {
    with_built_heuristic(unbeaten_a_star(survey), &survey.search)
}

pub(super) fn hashed_memo(_: &Survey) -> Estimate {
    Estimate::taking(3.0)
}

pub(super) fn packed_memo(_: &Survey) -> Estimate {
    Estimate::taking(2.0)
}

pub(super) fn ranked_memo(survey: &Survey) -> Estimate {
    Estimate::taking(if survey.favours_ranks { 1.0 } else { 4.0 })
}

/// It meets each state once, but must keep them all, and can prune none.
pub(super) fn reachable(survey: &Survey) -> Estimate {
    Estimate::taking(2.0 * best_sequence(survey).nanos)
}

pub(super) fn cycle(_: &Survey) -> Estimate {
    Estimate::taking(2.0)
}

/// Looking for a cycle costs little, and may save nearly all the steps, unless there is none.
pub(super) fn stepwise(survey: &Survey) -> Estimate {
    Estimate::taking(if survey.never_repeats { 1.0 } else { 1000.0 })
}

impl MaskSurvey {
    /// The transitions of one step. Counting them could take longer than solving, so this is the number for the
    /// commonest rule, that neighbours exclude each other.
    fn transitions(&self) -> f64 {
        2.42f64.powf(self.bits)
    }

    fn all_masks(&self) -> f64 {
        self.bits.exp2()
    }

    fn compiled_step(&self) -> f64 {
        5.0 + 1.2 * self.all_masks()
    }

    fn over_transitions(&self, nanos: f64) -> Estimate {
        let transitions = self.period * self.transitions();
        Estimate { table_nanos: 8e3 + 22.0 * transitions, bytes: Some(24.0 * transitions), ..Estimate::taking(nanos) }
    }
}

pub(super) fn sparse_dp(Survey { masks, .. }: &Survey) -> Estimate {
    Estimate {
        bytes: Some(72.0 * 1.62f64.powf(masks.bits)),
        ..Estimate::taking(masks.steps * 3.0 * masks.transitions())
    }
}

pub(super) fn dense_dp(Survey { masks, .. }: &Survey) -> Estimate {
    let step = 60.0 + 0.6 * masks.transitions() + masks.all_masks();
    Estimate { bytes: Some(16.0 * masks.all_masks()), ..Estimate::taking(masks.steps * step) }
}

pub(super) fn row_dp(Survey { masks, .. }: &Survey) -> Estimate {
    masks.over_transitions(masks.steps * masks.compiled_step())
}

pub(super) fn matrix_power(Survey { masks, .. }: &Survey) -> Estimate {
    let first_period = masks.all_masks() * masks.period * masks.compiled_step();
    masks.over_transitions(first_period + 0.08 * masks.all_masks().powi(3) * masks.steps.max(2.0).log2())
}

pub(super) fn recurrence(Survey { masks, .. }: &Survey) -> Estimate {
    masks.over_transitions(5e4 + 0.6 * masks.all_masks() * masks.period * masks.compiled_step())
}

pub(super) fn profile_dp(Survey { cells, .. }: &Survey) -> Estimate {
    let Some(cells) = cells else { return Estimate::default() };
    Estimate {
        bytes: Some(24.0 * 1.62f64.powf(cells.bits)),
        ..Estimate::taking(cells.steps * 55.0 * 1.51f64.powf(cells.bits))
    }
}

pub(super) fn subset_dp(Survey { tour, .. }: &Survey) -> Estimate {
    let sets = (tour.items as f64).exp2();
    Estimate { bytes: Some(8.0 * sets), ..Estimate::taking(1.5 * tour.items as f64 * sets) }
}

/// It keeps one entry for each set and last item that some walk reaches.
pub(super) fn sparse_tour_dp(Survey { tour, .. }: &Survey) -> Estimate {
    let mut walks = 1.0;
    let mut sets = 1.0;
    let mut entries = 0.0;
    for visited in 0..tour.items {
        let left = (tour.items - visited) as f64;
        walks *= left * tour.density;
        sets *= left / (visited + 1) as f64;
        entries += f64::min(walks, sets * (visited + 1) as f64);
    }
    Estimate { bytes: Some(20.0 * entries), ..Estimate::taking(25.0 * entries) }
}

/// Nothing tells how many states can be reached. They are taken to fill their shape, up to a million in a step.
pub(super) fn hashed_dp(Survey { layers, .. }: &Survey) -> Estimate {
    Estimate::taking(layers.steps * 60.0 * layers.ranks.unwrap_or(1e6).min(1e6))
}

pub(super) fn ranked_dp(Survey { layers, .. }: &Survey) -> Estimate {
    let ranks = layers.ranks.unwrap_or(1e30);
    Estimate { bytes: Some(16.0 * ranks), ..Estimate::taking(layers.steps * 2.0 * ranks) }
}

/// For an engine that beats the other of its kind on every case that it takes.
pub(super) fn only_choice(_: &Survey) -> Estimate {
    Estimate::taking(1.0)
}

pub(super) fn second_opinion(_: &Survey) -> Estimate {
    Estimate::taking(30.0)
}

/// Nothing tells how large a game is, so its engines only have an order.
pub(super) fn shaped_minimax(_: &Survey) -> Estimate {
    Estimate::taking(2.0)
}

pub(super) fn minimax(_: &Survey) -> Estimate {
    Estimate::taking(4.0)
}

pub(super) fn retrograde(_: &Survey) -> Estimate {
    Estimate::taking(8.0)
}

/// It may be far faster than minimax, but with many different scores it searches the game again and again.
pub(super) fn unguided_alpha_beta(_: &Survey) -> Estimate {
    Estimate::taking(16.0)
}
