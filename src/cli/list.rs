//! `list`: the problems, or one problem's format, limits and engines.

use std::io::Write;

use serde_json::{Value, json};

use super::Exit;
use super::options::Registry;
use super::output::{BOLD, Out};
use crate::base::files::Error;
use crate::plugin::Plugin;
use crate::tools::generate::Generator;

/// List the problems, or show one problem's format, limits and engines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk list eight-puzzle")]
pub(super) struct Args {
    /// The problem's name or alias
    problem: Option<String>,
    /// Print one JSON object per problem
    #[arg(long)]
    json: bool,
}

pub(super) fn run(registry: &Registry, args: Args) -> Result<Exit, Error> {
    let mut out = Out::new();
    match (args.problem.map(|name| registry.find(&name)).transpose()?, args.json) {
        (Some(plugin), true) => out.json(&as_json(plugin))?,
        (Some(plugin), false) => describe(&mut out, plugin)?,
        (None, true) => registry.0.iter().try_for_each(|plugin| out.json(&as_json(plugin)))?,
        (None, false) => {
            let mut rows = vec![["problem", "alias", "what it asks"].map(String::from).to_vec()];
            let abouts = registry.0.iter().map(|plugin| &plugin.about);
            rows.extend(abouts.map(|about| vec![about.name.into(), about.aliases.join(", "), about.summary.into()]));
            out.table(&rows, 3)?;
        }
    }
    out.flush()?;
    Ok(Exit::Done)
}

fn as_json(plugin: &Plugin) -> Value {
    let about = &plugin.about;
    let limits = Generator { plugin, params: &about.default_params() }.declared_limits();
    json!({
        "name": about.name,
        "aliases": about.aliases,
        "summary": about.summary,
        "input": about.input,
        "output": about.output,
        "tolerance": about.tolerance,
        "engines": Vec::from_iter(["auto"].into_iter().chain(plugin.engines())),
        "limits": Vec::from_iter(limits.iter().map(|limit| json!({ "name": limit.name, "judge": limit.ranges.judge, "capacity": limit.ranges.capacity }))),
        "params": Vec::from_iter(about.params.iter().map(|param| {
            json!({ "name": param.name, "range": [param.range.start(), param.range.end()], "meaning": param.meaning })
        })),
        "samples": Vec::from_iter(about.samples.iter().map(|sample| sample.name)),
    })
}

fn describe(out: &mut Out, plugin: &Plugin) -> std::io::Result<()> {
    let about = &plugin.about;
    let aliases =
        if about.aliases.is_empty() { String::new() } else { format!(" (alias {})", about.aliases.join(", ")) };
    writeln!(out, "{}{aliases}: {}\n", out.styled(BOLD, about.name), about.summary)?;
    for (heading, text) in
        [("Input: ", about.input), ("Output:", about.output)].iter().filter(|part| !part.1.is_empty())
    {
        writeln!(out, "{heading} {text}")?;
    }
    if let Some(error) = about.tolerance {
        writeln!(out, "Numbers are compared within {error:e}, absolute or relative.")?;
    }

    let range = |(low, high): (i64, i64)| if low == high { low.to_string() } else { format!("{low} to {high}") };
    let mut limits = vec![["value", "judge's limit", "capacity"].map(String::from).to_vec()];
    for limit in (Generator { plugin, params: &about.default_params() }).declared_limits() {
        limits.push(vec![limit.name.into(), range(limit.ranges.judge), range(limit.ranges.capacity)]);
    }
    let mut params = vec![["parameter", "values", "meaning"].map(String::from).to_vec()];
    for param in &about.params {
        params.push(vec![
            param.name.into(),
            format!("{} (default {})", range((*param.range.start(), *param.range.end())), param.default),
            param.meaning.into(),
        ]);
    }
    let mut engines = vec![["engine", "takes", "auto picks it"].map(String::from).to_vec()];
    let is_planned = plugin.blueprint.engines.iter().any(|engine| engine.estimate.is_some());
    let policy = if is_planned { "the fastest by its own estimate" } else { "the first below that suits the case" };
    engines.push(vec!["auto".into(), "every case".into(), format!("(the default: {policy})")]);
    for engine in &plugin.blueprint.engines {
        let has_estimate = engine.estimate.is_some() || engine.costs.is_some();
        let engine = &engine.info;
        let capacity = if engine.capacity.is_empty() { "every case" } else { engine.capacity };
        let occasion = if has_estimate && engine.occasion.is_empty() { "by its estimate" } else { engine.occasion };
        let roles = [occasion, if engine.is_fallback { "when memory is short" } else { "" }];
        let roles: Vec<&str> = roles.into_iter().filter(|role| !role.is_empty()).collect();
        engines.push(vec![engine.name.into(), capacity.into(), roles.join("; ")]);
    }
    for table in [limits, params, engines].iter().filter(|table| table.len() > 1) {
        writeln!(out)?;
        out.table(table, 3)?;
    }
    match about.samples.iter().min_by_key(|sample| sample.input.len()) {
        Some(sample) => write!(
            out,
            "\n{}\n{}\n{}\n{}",
            out.styled(BOLD, "sample input"),
            sample.input,
            out.styled(BOLD, "its answer"),
            sample.answer
        ),
        None => Ok(()),
    }
}
