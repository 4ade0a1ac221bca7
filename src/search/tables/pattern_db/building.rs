//! Getting the tables of a pattern database: from the cache, or by a search of each pattern's space.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::{Abstraction, PatternDb};
use crate::base::{Budget, Reason, Stop, accelerated};
use crate::search::SearchState;
use crate::search::codec::Moves;
use crate::search::codec::graph::{Children, Graph};
use crate::search::tables::distances::{fill, moves_hash, probes};
use crate::store::{Label, RankTable};

struct PatternSpace<'a, S, A> {
    abstraction: &'a A,
    pattern: usize,
    of: PhantomData<fn(S)>,
}

impl<S: SearchState, A: Abstraction<S>> Graph<u64> for PatternSpace<'_, S, A> {
    fn expand(&self, parents: &[u64], children: &mut Children<u64>) -> Result<(), Stop> {
        children.clear();
        accelerated(
            #[inline(always)]
            || {
                for &parent in parents {
                    self.abstraction.neighbours(
                        self.pattern,
                        parent,
                        #[inline(always)]
                        |near| children.push_rank(near),
                    );
                    children.end_parent();
                }
            },
        );
        Ok(())
    }

    fn is_goal(&self, _: u64) -> bool {
        false
    }

    #[cfg(not(export))]
    fn verify(&self, index: u64, _: Moves) -> Result<(), Stop> {
        let mut neighbours = Children::default();
        self.expand(&[index], &mut neighbours)?;
        let mut back = Children::default();
        for &near in neighbours.keys.iter().filter(|&&near| near < self.abstraction.size(self.pattern)) {
            self.expand(&[near], &mut back)?;
            if !back.keys.contains(&index) {
                let finding = format!(
                    "a move of the `Abstraction` leads from {} to {near}, but none leads back",
                    self.shown(index)
                );
                return Err(Stop::broken(finding, "`neighbours` must give every move in both directions"));
            }
        }
        Ok(())
    }

    #[cfg(not(export))]
    fn shown(&self, index: u64) -> String {
        format!("index {index} of pattern {}", self.pattern)
    }
}

/// One pattern, whatever its abstraction is.
struct Pattern<'a> {
    file: String,
    size: u64,
    goals: Vec<u64>,
    graph: Box<dyn Graph<u64> + 'a>,
}

impl Pattern<'_> {
    fn identity(&self) -> Result<String, Stop> {
        let hash = moves_hash(&self.goals, &*self.graph, &Vec::from_iter(probes(1024, self.size)))?;
        Ok(format!("distances modulo 3 of {} states, moves {hash:016x}", self.size))
    }

    #[inline]
    fn build(&self, budget: &Budget) -> Result<RankTable, Stop> {
        let record = |table: &[AtomicU8], index: u64, depth: usize| {
            let byte = &table[(index / 4) as usize];
            byte.store(byte.load(Relaxed) | ((depth % 3 + 1) as u8) << (index % 4 * 2), Relaxed);
        };
        match fill(self.goals.clone(), &*self.graph, Moves::Any, self.size, self.size / 4 + 1, record, budget)? {
            (_, 256..) => Err(Stop::capacity("a pattern database holds distances up to 254")),
            (table, _) => Ok(table),
        }
    }
}

/// The table of each pattern. Without `builds`, one that the cache lacks is past the capacity.
#[inline]
fn tables_of(patterns: &[Pattern], builds: bool, budget: &Budget) -> Result<Vec<RankTable>, Stop> {
    if builds {
        let missing = patterns.iter().filter(|pattern| !budget.has_table(&pattern.file));
        budget.ask_for_tables(missing.map(|pattern| pattern.size).sum())?;
    }
    let mut tables = Vec::new();
    for pattern in patterns {
        let label = Label { name: Some(&pattern.file), ranks: pattern.size, identity: &|| pattern.identity() };
        let mut build = || if builds { pattern.build(budget) } else { Err(Stop::capacity("a table is missing")) };
        tables.push(label.load_or_build(&mut build, budget)?);
    }
    Ok(tables)
}

impl<A, const SLOTS: usize> PatternDb<A, SLOTS> {
    /// Builds the tables. Those of a million states or more are kept in the budget's cache, under `name`.
    ///
    /// The name must tell this abstraction from all others that the program builds.
    pub fn build<S: SearchState>(name: &str, abstraction: A, budget: &Budget) -> Result<Self, Stop>
    where
        A: Abstraction<S>,
    {
        Self::gather(name, abstraction, true, budget)
    }

    /// Tables that take too long to build in passing: `None` unless `tables build` has built them, or is running.
    /// It is `None` too where they do not fit in memory.
    pub fn large<S: SearchState>(
        name: &str,
        abstraction: impl FnOnce() -> Result<A, Stop>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop>
    where
        A: Abstraction<S>,
    {
        if budget.builds_large_tables() {
            return Self::gather(name, abstraction()?, true, budget).map(Some);
        } else if budget.has_table(&format!("{name}-1")) {
            match Self::gather(name, abstraction()?, false, budget) {
                Err(stop) if stop.lacks_memory() => return Ok(None),
                Err(stop) if matches!(stop.reason(), Reason::Capacity(_)) => {}
                tables => return tables.map(Some),
            }
        }
        budget.miss_large_tables();
        Ok(None)
    }

    fn gather<S: SearchState>(name: &str, abstraction: A, builds: bool, budget: &Budget) -> Result<Self, Stop>
    where
        A: Abstraction<S>,
    {
        let views = abstraction.views();
        if !(1..=4).contains(&views) || views * abstraction.patterns() > SLOTS.min(256) {
            return Err(Stop::model(format!(
                "a pattern database takes 1 to 4 views, and here {SLOTS} patterns over all views"
            )));
        }
        let mut patterns = Vec::new();
        for pattern in 0..abstraction.patterns() {
            let mut goals = Vec::new();
            abstraction.goals(pattern, |goal| goals.push(goal));
            let graph = Box::new(PatternSpace { abstraction: &abstraction, pattern, of: PhantomData });
            patterns.push(Pattern {
                file: format!("{name}-{}", pattern + 1),
                size: abstraction.size(pattern),
                goals,
                graph,
            });
        }
        let tables = tables_of(&patterns, builds, budget)?;
        drop(patterns);
        Ok(PatternDb { abstraction, tables, views })
    }
}
