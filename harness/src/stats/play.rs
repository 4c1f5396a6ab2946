//! Plays scenarios with each set of optimisations, and adds up the work.

use std::borrow::Cow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use blocktree_compiler::Optimizations;
use blocktree_runtime::program::Site;
use blocktree_runtime::{Bump, Counters, Failure, FailureKind, Page};
use rustc_hash::FxHashMap;

use super::advice::Ledger;
use super::trace::{Trace, Tracer, rendered_sites};
use super::{NodeStatus, OPTIMIZATIONS, Outline, Stats, Update, Work};
use crate::changes::{changes, clause};
use crate::lanes::Programs;
use crate::origin::Origin;
use crate::state::whole_states;
use crate::{Lane, Location, Problem, Scenario};

/// A lane of a scenario that takes this long to mount is timed [`MORE_PLAYS`] more times.
const LONG_MOUNT: Duration = Duration::from_micros(100);
const MORE_PLAYS: usize = 2;
/// A play that takes this long averages out its own noise, and is not repeated.
const LONG_PLAY: Duration = Duration::from_millis(30);

/// The measurements of one input so far.
pub(super) struct Session {
    stats: Stats,
    ledger: Ledger,
    /// The index among all outlines' nodes, by a node's place and whether it is a list.
    node_indices: FxHashMap<(Location, bool), usize>,
    node_count: usize,
    is_brief: bool,
}

/// One scenario, and what it is played with.
struct Stage<'s, 'p> {
    programs: &'s mut Programs<'p>,
    arena: &'s mut Bump,
    scenario: &'s Scenario,
    origin: Origin,
}

/// What stopped a lane.
enum Stop {
    Problems(Vec<Problem>),
    Failed { step: usize, failure: Box<Failure> },
}

impl Session {
    pub fn new(outlines: Vec<Outline>, is_brief: bool) -> Self {
        let nodes = outlines.iter().zip(0..).flat_map(|(outline, template)| {
            outline.nodes.iter().map(move |node| (node.location(template), node.is_list))
        });
        let node_indices = nodes.zip(0..).collect();
        let node_count = outlines.iter().map(|outline| outline.nodes.len()).sum();
        Self {
            stats: Stats { outlines, ..Stats::default() },
            ledger: Ledger::default(),
            node_indices,
            node_count,
            is_brief,
        }
    }

    pub fn play(
        &mut self,
        programs: &mut Programs<'_>,
        arena: &mut Bump,
        scenario: &Scenario,
        origin: Origin,
    ) -> Result<(), Vec<Problem>> {
        let mut scenario = Cow::Borrowed(scenario);
        loop {
            match self.measure(Stage { programs, arena, scenario: &scenario, origin }) {
                Ok(()) => return Ok(()),
                // An invented state on which the template throws is left out.
                Err(Stop::Failed { step, failure })
                    if failure.is_exception() && matches!(origin, Origin::Invented { .. }) =>
                {
                    scenario = Cow::Owned(scenario.keep_steps(|other| other != step));
                }
                Err(Stop::Failed { failure, .. }) => {
                    return Err(vec![origin.problem(failure, &scenario)]);
                }
                Err(Stop::Problems(problems)) => {
                    return Err(problems
                        .into_iter()
                        .map(|problem| origin.problem(problem, &scenario))
                        .collect());
                }
            }
        }
    }

    /// Nothing is added unless every lane reaches the end.
    fn measure(&mut self, mut stage: Stage<'_, '_>) -> Result<(), Stop> {
        // The plays that are not timed go first, and wait for the system to hand over the memory.
        let mut without = self.stats.without;
        let switched_off = if self.is_brief { &[][..] } else { &OPTIMIZATIONS };
        let untimed =
            without.iter_mut().zip(switched_off).try_for_each(|(total, &(optimization, _))| {
                stage
                    .count(Optimizations::all() - optimization)
                    .map(|(work, _)| *total += work.counters)
            });
        if matches!(&untimed, Err(Stop::Failed { failure, .. }) if failure.kind == FailureKind::Limit)
        {
            return untimed;
        }
        let (mut full, full_steps) = stage.count(Optimizations::empty())?;
        let (mut block, block_steps) = stage.count(Optimizations::all())?;
        // Short of a limit, what stops one of the two lanes says more.
        untimed?;
        if !self.is_brief {
            stage.time_again(Optimizations::empty(), &mut full)?;
            stage.time_again(Optimizations::all(), &mut block)?;
        }
        let (scenario, origin) = (stage.scenario, stage.origin);
        let mut updates =
            changes(&scenario.states).skip(1).zip(block_steps.into_iter().zip(full_steps));
        stage.run(Optimizations::all(), true, |step, page, trace, _| {
            let Some((changes, (block, full))) = (step > 0).then(|| updates.next()).flatten()
            else {
                return;
            };
            let node = |site: &Site| {
                self.node_indices.get(&(origin.users(site.location)?, site.is_list)).copied()
            };
            let mut statuses = vec![NodeStatus::Absent; self.node_count];
            for (sites, status) in [
                (rendered_sites(page.root()).collect(), NodeStatus::Skipped),
                (trace.visited, NodeStatus::Visited),
                (trace.changed, NodeStatus::Changed),
                (trace.stale, NodeStatus::Stale),
            ] {
                sites.into_iter().filter_map(node).for_each(|index| statuses[index] = status);
            }
            self.ledger.add(
                self.stats.updates.len(),
                trace.waste.iter().filter_map(|waste| Some((node(waste.site)?, waste))),
            );
            let change = clause(&changes);
            self.stats.updates.push(Update {
                paths: changes.into_iter().map(|it| it.path).collect(),
                change,
                block,
                full,
                statuses,
            });
        })?;
        self.stats.block += block;
        self.stats.full += full;
        self.stats.without = without;
        Ok(())
    }

    /// `knows_emits` says whether a component's declared events were known.
    pub fn finish(self, knows_emits: impl Fn(&str) -> bool) -> Stats {
        Stats { advice: self.ledger.advice(&self.stats, knows_emits), ..self.stats }
    }
}

impl Stage<'_, '_> {
    /// The work of one lane, and that of each update.
    fn count(&mut self, optimizations: Optimizations) -> Result<(Work, Vec<Counters>), Stop> {
        let (mut work, mut updates, mut before) =
            (Work::default(), Vec::new(), Counters::default());
        self.run(optimizations, false, |step, page, _, started| {
            let took = started.elapsed();
            let counters = page.counters() - std::mem::replace(&mut before, page.counters());
            if step == 0 {
                work.mount = took;
            } else {
                work += Work { counters, update: took, ..Work::default() };
                updates.push(counters);
            }
        })?;
        Ok((work, updates))
    }

    /// Takes the best of some more plays, unless the page is too small to matter or slow enough to be steady.
    fn time_again(&mut self, optimizations: Optimizations, work: &mut Work) -> Result<(), Stop> {
        let is_large = matches!(self.origin, Origin::Given) && work.mount >= LONG_MOUNT;
        let plays = if is_large && work.mount + work.update < LONG_PLAY { MORE_PLAYS } else { 0 };
        for _ in 0..plays {
            let (again, _) = self.count(optimizations)?;
            (work.mount, work.update) =
                (work.mount.min(again.mount), work.update.min(again.update));
        }
        Ok(())
    }

    /// Shows each state, and then calls `after` with its number and the moment at which it was begun.
    fn run(
        &mut self,
        optimizations: Optimizations,
        is_traced: bool,
        mut after: impl for<'a> FnMut(usize, &Page<'a>, Trace<'a>, Instant),
    ) -> Result<(), Stop> {
        self.arena.reset();
        let arena = &*self.arena;
        let app =
            self.programs.link(arena, self.scenario, optimizations).map_err(Stop::Problems)?;
        let lane = if optimizations.is_empty() { Lane::Full } else { Lane::Block };
        let tracer = Rc::new(Tracer::default());
        let mut page = lane.page(arena, app, self.origin, is_traced.then(|| tracer.clone() as _));
        for (step, state) in whole_states(arena, self.scenario).enumerate() {
            let started = Instant::now();
            page.show(state).map_err(|failure| Stop::Failed { step, failure })?;
            after(step, &page, tracer.trace.take(), started);
        }
        Ok(())
    }
}
