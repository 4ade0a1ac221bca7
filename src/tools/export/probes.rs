//! The inputs on which an export's engine is chosen, and its file is tried.

use crate::input::chooser::{Recipe, Scale};
use crate::plugin::cases::Input;
use crate::plugin::solver::Selection;
use crate::tools::generate::Generator;
use crate::tools::judge::limits::Limits;
use crate::tools::stress::oracle::Oracle;

pub(super) struct Probe<'a> {
    /// `None` for a sample.
    pub(super) scale: Option<Scale>,
    pub(super) text: String,
    pub(super) input: Input<'a>,
}

/// The samples, and then inputs within the judge's limits: small ones, the largest, and some of any size.
pub(super) fn probes(generator: Generator<'_>) -> Vec<Probe<'_>> {
    let Generator { plugin, params } = generator;
    let samples = plugin.about.samples.iter().map(|sample| (None, sample.input.to_string()));
    let scales = [[Scale::Within(2); 8], [Scale::Largest; 8], [Scale::Any; 8], [Scale::Any; 8]].concat();
    let draw =
        |(scale, seed)| Some((Some(scale), generator.draw(Recipe { seed, scale, below_limits: false }).ok()?.text));
    let probe = |(scale, text): (_, String)| {
        Some(Probe { scale, input: plugin.parse(text.as_bytes(), false, params).ok()?, text })
    };
    samples.chain(scales.into_iter().zip(0..).filter_map(draw)).filter_map(probe).collect()
}

/// The engines: first those that take every input, and among them first the one that `auto` takes for the largest.
pub(super) fn candidates(generator: Generator, probes: &[Probe]) -> Vec<usize> {
    // Only a run shows that a game has cycles or gains, which some of its engines refuse.
    let oracle = Oracle::new(Some(generator), Limits { states: Some(20_000), ..Limits::default() });
    let takes = |engine: usize, input: &Input| {
        let is_game = input.case_count() > 0 && input.is_game(0);
        input.fits(engine) && !(is_game && oracle.refusal(input, Selection::Engine(engine)).is_some())
    };
    let mut engines = Vec::from_iter(0..generator.plugin.engines().count());
    engines.sort_by_cached_key(|&engine| {
        // The bits of numbers that are not negative are in their order.
        let distances = probes.iter().map(|probe| probe.input.distance_from_choice(engine).to_bits());
        (!probes.iter().all(|probe| takes(engine, &probe.input)), distances.max())
    });
    engines
}
