//! What a batch is to do.

use std::path::PathBuf;

use super::cases::Case;
use super::checker::Checker;
use super::compare::ComparisonFlags;
use super::limits::Limits;
use super::process::Program;
use crate::plugin::Plugin;
use crate::plugin::solver::Solver;

/// A plugin, set up for a run.
pub(crate) struct Setup<'a> {
    pub(crate) plugin: &'a Plugin,
    pub(crate) params: Vec<(&'static str, i64)>,
    pub(crate) solver: Solver,
}

pub(crate) struct Batch<'a> {
    /// Each case of every shard, with the place of its setup if it has a plugin.
    pub(crate) cases: Vec<(Case, Option<usize>)>,
    pub(crate) setups: Vec<Setup<'a>>,
    /// What solves the cases instead of a plugin.
    pub(crate) program: Option<Program>,
    pub(crate) comparison: ComparisonFlags,
    pub(crate) checker: Option<Checker>,
    pub(crate) limits: Limits,
    pub(crate) out: Option<PathBuf>,
    pub(crate) fail_fast: bool,
    pub(crate) requires_answers: bool,
}

impl Batch<'_> {
    /// Whether another program has a part in the verdicts.
    pub(crate) fn runs_programs(&self) -> bool {
        self.program.is_some() || self.checker.is_some()
    }
}
