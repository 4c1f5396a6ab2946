//! Plays scenarios with each set of optimisations, and adds up the work.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use blocktree_compiler::Optimizations;
use blocktree_runtime::program::Site;
use blocktree_runtime::{Bump, Counters, Failure, FailureKind, Page};
use rustc_hash::FxHashMap;

use super::ledger::{Entry, entries};
use super::trace::{Trace, Tracer, rendered_sites};
use super::{NodeStatus, OPTIMIZATIONS, Outline, Stats, Update, Work};
use crate::changes::{Change, Motion, changes, clause, invented_clause};
use crate::lanes::Programs;
use crate::origin::Origin;
use crate::scenario::EVENT;
use crate::state::whole_states;
use crate::{Lane, Location, Problem, Scenario};

/// A lane of a scenario that takes this long to mount is timed [`MORE_PLAYS`] more times.
const LONG_MOUNT: Duration = Duration::from_micros(100);
const MORE_PLAYS: usize = 2;
/// A play that takes this long averages out its own noise, and is not repeated.
const LONG_PLAY: Duration = Duration::from_millis(30);

/// The measurements of one input so far.
pub(super) struct Session<'s> {
    pub stats: Stats,
    /// The scenarios that have wasteful updates.
    pub played: Vec<Played<'s>>,
    pub wasteful: Vec<WastefulUpdate>,
    /// The index among all outlines' nodes, by a node's place and whether it is a list.
    node_indices: FxHashMap<(Location, bool), usize>,
    node_count: usize,
    is_brief: bool,
}

/// One scenario of an input.
pub(super) struct Played<'s> {
    pub scenario: Cow<'s, Scenario>,
    pub origin: Origin,
    /// For each of its templates that the user wrote, the number by which the user's locations know it.
    pub users: Vec<Option<u32>>,
}

/// An update that did needless work.
pub(super) struct WastefulUpdate {
    /// Its index in [`Stats::updates`].
    pub index: usize,
    /// The index of its scenario in [`Session::played`], and its step there.
    pub played: usize,
    pub step: usize,
    /// The first key that it assigns, and how that changes.
    pub key: String,
    pub motion: Motion,
    pub entries: BTreeMap<Location, Entry>,
}

/// What scenarios are played with.
pub(super) struct Stage<'s, 'p> {
    pub programs: &'s mut Programs<'p>,
    pub arena: &'s mut Bump,
}

/// What stopped a lane.
pub(super) enum Stop {
    Problems(Vec<Problem>),
    Failed { step: usize, failure: Box<Failure> },
}

impl Played<'_> {
    /// The number in the scenario of one of the user's templates.
    pub fn number_of(&self, users: u32) -> Option<u32> {
        self.users.iter().position(|it| *it == Some(users)).map(|it| it as u32)
    }

    fn users(&self, location: Location) -> Option<Location> {
        Some(Location { template: (*self.users.get(location.template as usize)?)?, ..location })
    }

    /// For each step, whether it is an update that an app makes. An invented one may only lead to the next part of the tour.
    fn everyday_steps(&self) -> Vec<bool> {
        let steps = self.scenario.states.iter().zip(changes(&self.scenario.states)).enumerate();
        steps
            .map(|(step, (state, changes))| {
                let is_own = state.len() == 1 && state.keys().all(|key| !key.contains(['$', '.']));
                step > 0
                    && (matches!(self.origin, Origin::Given)
                        || (is_own && !changes.iter().any(Change::is_of_function)))
            })
            .collect()
    }
}

impl<'s> Session<'s> {
    pub fn new(outlines: Vec<Outline>, is_brief: bool) -> Self {
        let nodes = outlines.iter().zip(0..).flat_map(|(outline, template)| {
            outline.nodes.iter().map(move |node| (node.location(template), node.is_list))
        });
        let node_indices = nodes.zip(0..).collect();
        let node_count = outlines.iter().map(|outline| outline.nodes.len()).sum();
        let (stats, played, wasteful) =
            (Stats { outlines, ..Stats::default() }, Vec::new(), Vec::new());
        Self { stats, played, wasteful, node_indices, node_count, is_brief }
    }

    /// Measures the steps of `played`. Nothing is added unless every lane reaches the end.
    pub fn measure(&mut self, stage: &mut Stage<'_, '_>, played: &Played<'_>) -> Result<(), Stop> {
        // The plays that are not timed go first, and wait for the system to hand over the memory.
        let (mut without, counted) = (self.stats.without, &played.everyday_steps());
        let switched_off = if self.is_brief { &[][..] } else { &OPTIMIZATIONS };
        let untimed =
            without.iter_mut().zip(switched_off).try_for_each(|(total, &(optimization, _))| {
                stage
                    .count(played, counted, Optimizations::all() - optimization)
                    .map(|(work, _)| *total += work.counters)
            });
        if matches!(&untimed, Err(Stop::Failed { failure, .. }) if failure.kind == FailureKind::Limit)
        {
            return untimed;
        }
        let (mut full, full_steps) = stage.count(played, counted, Optimizations::empty())?;
        let (mut block, block_steps) = stage.count(played, counted, Optimizations::all())?;
        // Short of a limit, what stops one of the two lanes says more.
        untimed?;
        if !self.is_brief {
            stage.time_again(played, counted, Optimizations::empty(), &mut full)?;
            stage.time_again(played, counted, Optimizations::all(), &mut block)?;
        }
        let Played { scenario, origin, .. } = played;
        let mut updates = changes(&scenario.states).zip(block_steps.into_iter().zip(full_steps));
        stage.run(scenario, *origin, Optimizations::all(), true, |step, page, trace, _| {
            let Some((changes, (block, full))) = updates.next().filter(|_| counted[step]) else {
                return;
            };
            let node = |site: &Site| {
                self.node_indices.get(&(played.users(site.location)?, site.is_list)).copied()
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
            let entries = entries(&trace.waste, |it| played.users(it));
            if !entries.is_empty() {
                let key = scenario.states[step].keys().next().cloned().unwrap_or_default();
                let motion = changes.first().map_or(Motion::Other, Change::motion);
                self.wasteful.push(WastefulUpdate {
                    index: self.stats.updates.len(),
                    played: self.played.len(),
                    step,
                    key,
                    motion,
                    entries,
                });
            }
            let change = match (
                origin,
                scenario.states[step].get(EVENT).and_then(|it| it["label"].as_str()),
            ) {
                (_, Some(label)) => label.into(),
                (Origin::Given | Origin::Explored, None) => clause(&changes),
                (Origin::Invented { .. }, None) => invented_clause(&changes),
            };
            let paths = changes.into_iter().map(|it| it.path).collect();
            self.stats.updates.push(Update { paths, change, block, full, statuses });
        })?;
        self.stats.block += block;
        self.stats.full += full;
        self.stats.without = without;
        Ok(())
    }

    /// Keeps the scenario that was just measured, if its rewrites may have to be played.
    pub fn keep(&mut self, played: Played<'s>) {
        if self.wasteful.last().is_some_and(|it| it.played == self.played.len()) {
            self.played.push(played);
        }
    }
}

impl Stage<'_, '_> {
    /// The work of the last update in the block lane, and the HTML of each step.
    pub fn replay(
        &mut self,
        scenario: &Scenario,
        origin: Origin,
    ) -> Option<(Counters, Vec<String>)> {
        let (mut totals, mut pages) = ([Counters::default(); 2], Vec::new());
        let played = self.run(scenario, origin, Optimizations::all(), false, |_, page, _, _| {
            totals = [totals[1], page.counters()];
            pages.push(page.dom().page_html());
        });
        played.ok().map(|()| (totals[1] - totals[0], pages))
    }

    /// The work of one lane in the steps that are `counted`, and that of each step.
    fn count(
        &mut self,
        played: &Played<'_>,
        counted: &[bool],
        optimizations: Optimizations,
    ) -> Result<(Work, Vec<Counters>), Stop> {
        let (mut work, mut steps, mut before) = (Work::default(), Vec::new(), Counters::default());
        self.run(
            &played.scenario,
            played.origin,
            optimizations,
            false,
            |step, page, _, started| {
                let took = started.elapsed();
                let counters = page.counters() - std::mem::replace(&mut before, page.counters());
                steps.push(counters);
                if step == 0 {
                    work.mount = took;
                } else if counted[step] {
                    work += Work { counters, update: took, ..Work::default() };
                }
            },
        )?;
        Ok((work, steps))
    }

    /// Takes the best of some more plays, unless the page is too small to matter or slow enough to be steady.
    fn time_again(
        &mut self,
        played: &Played<'_>,
        counted: &[bool],
        optimizations: Optimizations,
        work: &mut Work,
    ) -> Result<(), Stop> {
        let is_large = matches!(played.origin, Origin::Given) && work.mount >= LONG_MOUNT;
        let plays = if is_large && work.mount + work.update < LONG_PLAY { MORE_PLAYS } else { 0 };
        for _ in 0..plays {
            let (again, _) = self.count(played, counted, optimizations)?;
            (work.mount, work.update) =
                (work.mount.min(again.mount), work.update.min(again.update));
        }
        Ok(())
    }

    /// Shows each state, and then calls `after` with its number and the moment at which it was begun.
    fn run(
        &mut self,
        scenario: &Scenario,
        origin: Origin,
        optimizations: Optimizations,
        is_traced: bool,
        mut after: impl for<'a> FnMut(usize, &Page<'a>, Trace<'a>, Instant),
    ) -> Result<(), Stop> {
        self.arena.reset();
        let arena = &*self.arena;
        let app = self.programs.link(arena, scenario, optimizations).map_err(Stop::Problems)?;
        let lane = if optimizations.is_empty() { Lane::Full } else { Lane::Block };
        let tracer = Rc::new(Tracer::default());
        let mut page = lane.page(arena, app, origin, is_traced.then(|| tracer.clone() as _));
        for (step, state) in whole_states(arena, scenario).enumerate() {
            let started = Instant::now();
            page.show(state).map_err(|failure| Stop::Failed { step, failure })?;
            after(step, &page, tracer.trace.take(), started);
        }
        Ok(())
    }
}
