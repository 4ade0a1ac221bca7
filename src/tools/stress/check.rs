//! Finding modelling mistakes on a plugin's samples and on small generated inputs.

use std::time::Duration;

use super::oracle::{Failure, Finding, Oracle};
use super::shrink;
use crate::base::Budget;
use crate::input::Params;
use crate::input::chooser::{Recipe, Scale};
use crate::plugin::Plugin;
use crate::plugin::model::Coverage;
use crate::plugin::solver::Selection;
use crate::tools::generate::Generator;
use crate::tools::judge::limits::Limits;

const SMALL_INPUTS: u64 = 40;
const VALIDATED_INPUTS: u64 = 60;

/// Of the validated inputs, which have every size, one in so many is also tested.
const LARGE_INPUT_STRIDE: u64 = 5;

/// What `check` has seen of a plugin in which it found no mistake.
pub(crate) struct Report {
    pub(crate) tested: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

fn on_input(fault: impl std::fmt::Display, input: &str) -> String {
    format!("{fault}\non this input:\n{}", input.trim_end())
}

fn describe(failure: &Failure) -> String {
    let Failure { culprit, reference, details, .. } = failure;
    let fault = match failure.verdict {
        crate::tools::judge::verdict::Verdict::WrongAnswer => {
            format!("`{culprit}` disagrees with {reference}: {details}")
        }
        _ => format!("`{culprit}` fails: {details}"),
    };
    on_input(fault, &String::from_utf8_lossy(&failure.input))
}

/// The first mistake that shows under these parameters.
fn check_with(plugin: &Plugin, params: &Params, coverage: &mut Coverage) -> Result<(), String> {
    let generator = Generator { plugin, params };
    let oracle = Oracle::new(
        Some(generator),
        Limits { time: Some(Duration::from_secs(10)), states: Some(400_000), ..Limits::default() },
    );
    let mut models = |text: &str, is_large: bool| {
        let input = plugin.parse(text.as_bytes(), false, params).map_err(|failure| on_input(failure, text))?;
        let budget = Budget::unlimited().with_states(100_000);
        input.check_models(coverage, is_large, &budget).map_err(|fault| on_input(fault, text))?;
        Ok::<_, String>(input)
    };

    // A broken promise explains a wrong answer, so the models go first.
    let mut small = Vec::new();
    let draw = |seed: u64| generator.draw(Recipe { seed, scale: Scale::Within(seed as u32 / 6), below_limits: true });
    let smallest = generator.numbered(0, 0, VALIDATED_INPUTS);
    for input in [smallest].into_iter().chain((0..SMALL_INPUTS).map(draw)) {
        let input = input.map_err(|error| error.to_string())?;
        if small.iter().all(|(other, _): &(crate::tools::generate::Generated, _)| other.text != input.text) {
            let parsed = models(&input.text, false)?;
            small.push((input, parsed));
        }
    }
    let mut unsolved = Vec::new();
    for sample in plugin.about.samples.iter().filter(|_| params == plugin.about.default_params()) {
        let input = models(sample.input, false)?;
        match oracle.test_engines(sample.input.as_bytes(), &input, Some(sample.answer.as_bytes())) {
            Finding::Fault(failure) => {
                return Err(format!("the sample `{}` fails: {}", sample.name, describe(&failure)));
            }
            Finding::Unchecked => unsolved.extend(oracle.stop_of_auto(&input).map(|stop| (sample.name, stop))),
            Finding::Sound => {}
        }
    }
    let mut compared = false;
    let mut refusal = None;
    for (input, parsed) in small {
        let finding = oracle.test_engines(input.text.as_bytes(), &parsed, None);
        compared |= matches!(finding, Finding::Sound);
        if matches!(finding, Finding::Unchecked) && refusal.is_none() {
            refusal = oracle.refusal(&parsed, Selection::Auto);
        }
        if let Finding::Fault(failure) = finding {
            let shrunk = shrink(&oracle, generator, input, *failure, Duration::from_secs(3));
            return Err(describe(&shrunk.map_err(|error| error.to_string())?.failure));
        }
    }
    for index in 0..VALIDATED_INPUTS {
        let text = generator.numbered(0, index, VALIDATED_INPUTS).map_err(|error| error.to_string())?.text;
        if let Err(failure) = plugin.parse(text.as_bytes(), true, params) {
            return Err(format!("a generated input does not pass `validate`: {failure}"));
        } else if (index + 1) % LARGE_INPUT_STRIDE == 0 {
            models(&text, true)?;
        }
    }
    coverage
        .gaps
        .extend(unsolved.iter().map(|(name, stop)| format!("no engine has solved the sample `{name}`: {stop}")));
    coverage.gaps.extend(refusal.map(|stop| format!("no engine takes one of the small inputs: {stop}")));
    if !compared {
        coverage.gaps.insert("no two engines solved the same input, so no generated answer was checked".to_string());
    }
    Ok(())
}

/// The first mistake, under the default parameters and under the first few values of each.
pub(crate) fn first_mistake(plugin: &Plugin) -> Result<Report, String> {
    let mut settings = vec![(String::new(), plugin.about.default_params())];
    for (place, param) in plugin.about.params.iter().enumerate() {
        for value in param.range.clone().filter(|&value| value != param.default).take(3) {
            let mut params = plugin.about.default_params();
            params[place].1 = value;
            settings.push((format!("with --param {}={value}, ", param.name), params));
        }
    }
    let mut warnings = Vec::new();
    let mut coverage = Coverage::default();
    for (setting, params) in settings {
        check_with(plugin, &params, &mut coverage).map_err(|mistake| format!("{setting}{mistake}"))?;
        warnings.extend(std::mem::take(&mut coverage.gaps).iter().map(|what| format!("{setting}{what}")));
    }
    warnings.extend(coverage.barely_tested());
    Ok(Report { tested: coverage.tested().collect(), warnings })
}

impl Plugin {
    /// What the `check` command does, for the plugin's own tests: `Plugin::of::<Mine>().check();`
    ///
    /// # Panics
    /// With the first modelling mistake that it finds, and the state or the input that shows it.
    #[track_caller]
    pub fn check(&self) {
        if let Err(mistake) = first_mistake(self) {
            panic!("{}: {mistake}", self.name());
        }
    }
}
