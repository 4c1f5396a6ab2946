//! Takes the three lanes through one scenario, step by step.

use crate::lanes::CheckedPage;
use blocktree_runtime::dom::NodeKind;
use blocktree_runtime::js::Object;
use blocktree_runtime::{Bump, Eval, FailureKind, Location, NodeId};

use super::compare::{Comparison, Side};
use super::difference::{Difference, DifferenceKind};
use super::finding::Evidence;
use super::pairing::Pairing;
use super::{Blame, Finding, Report, Unchecked};
use crate::Cause;
use crate::lanes::Programs;
use crate::origin::Origin;
use crate::player::Stage;
use crate::state::states_of_lanes;
use crate::{Lane, Problem, ProblemKind, Scenario};

#[derive(Default)]
pub(super) struct Outcome {
    pub report: Report,
    pub rejected_steps: Vec<usize>,
    pub first_rejection: Option<Problem>,
    /// The steps at which the lanes differ, whether or not that is a finding.
    pub wrong_steps: Vec<usize>,
    /// With invented states, the offsets of the subject's elements and components that have been on screen.
    pub shown: Vec<u32>,
}

/// Once the pages take this many bytes, most of which are those of earlier steps, they are mounted anew.
const MAX_HISTORY: usize = 192 << 20;

pub(super) fn judge(
    programs: &mut Programs<'_>,
    arena: &mut Bump,
    scenario: &Scenario,
    origin: Origin,
) -> Outcome {
    let (mut outcome, mut first) = (Outcome::default(), Some(0));
    while let Some(start) = first {
        first = judge_from(programs, arena, scenario, origin, start, &mut outcome);
        if first.is_some() && start == 0 && matches!(origin, Origin::Given) {
            let reason = "its pages were mounted anew on the way, so a fault that needs all the steps is missed";
            outcome.report.unchecked.push(Unchecked { location: None, reason });
        }
    }
    outcome
}

/// Mounts the state of step `first`, and goes on. Gives the step to mount next, if it stops for want of memory.
fn judge_from<'a, 'p: 'a>(
    programs: &mut Programs<'p>,
    arena: &'a mut Bump,
    scenario: &'a Scenario,
    origin: Origin,
    first: usize,
    outcome: &mut Outcome,
) -> Option<usize> {
    arena.reset();
    let arena = &*arena;
    let apps = programs.link(arena, scenario, Lane::Full.optimizations()).and_then(|plain| {
        Ok((plain, programs.link(arena, scenario, Lane::Block.optimizations())?))
    });
    let is_sound = programs.is_sound();
    let (plain, optimized) = match apps {
        Ok(apps) => apps,
        Err(problems) => {
            outcome.report.problems =
                problems.into_iter().map(|problem| origin.problem(problem, scenario)).collect();
            return None;
        }
    };
    let new_lanes = || Lanes {
        block: Lane::Block.checked_page(arena, optimized, origin),
        full: Lane::Full.checked_page(arena, plain, origin),
        is_mounted: false,
        pairing: Pairing::default(),
        is_sound,
        is_foreign: scenario.units().any(|unit| unit.render.is_some()),
        origin,
    };
    let (mut lanes, mut start) = (new_lanes(), first);
    let mut resumed = None;
    for (step, states @ [_, state]) in (first..).zip(states_of_lanes(arena, scenario, first)) {
        // A page that has state of its own cannot be mounted anew, and runs into the runtime's limit.
        if step > first + 1
            && !plain.is_live
            && arena.allocated_bytes() - arena.chunk_capacity() > MAX_HISTORY
        {
            outcome.report.steps = outcome.report.steps.saturating_sub(1);
            resumed = Some(step - 1);
            break;
        }
        let is_mount = !lanes.is_mounted;
        let mount_anew = |full: &CheckedPage<'a>| {
            let donors = if plain.is_live { full.components_with_scripts() } else { Vec::new() };
            let mut fresh =
                CheckedPage::new(Stage { arena, app: plain, lane: Lane::Fresh, origin, donors });
            fresh.show(state)?;
            plain.is_live.then(|| fresh.take_input_from(full)).transpose().map(|_| fresh)
        };
        let result = match lanes.show_expected(state, plain.is_live, mount_anew) {
            Ok(expected) => lanes.step(states, expected),
            Err(failure) if failure.kind == FailureKind::ChangesState => {
                let (difference, page) = (Difference::thrown(*failure), &lanes.full);
                let evidence = Evidence::gather(Blame::Diffing, difference, page, page, origin);
                let played = scenario.keep_steps(|it| it == step || (plain.is_live && it < step));
                outcome.report.findings.push(Finding::new(evidence, played));
                break;
            }
            Err(failure) if failure.is_exception() && matches!(origin, Origin::Invented { .. }) => {
                if is_mount {
                    lanes = new_lanes();
                }
                outcome.reject(step, origin.problem(failure, scenario));
                continue;
            }
            Err(failure) => Err(failure),
        };
        outcome.report.paths |= lanes.block.paths();
        match (result, origin) {
            (Ok(None), _) => outcome.report.steps += 1,
            (Ok(Some(evidence)), Origin::Given | Origin::Explored) => {
                outcome.report.steps += 1;
                let played =
                    Scenario { states: scenario.states[..=step].to_vec(), ..scenario.clone() };
                outcome.report.findings.push(Finding::new(evidence, played));
                break;
            }
            // The lanes start again, so that the remaining states are checked too.
            (Ok(Some(evidence)), Origin::Invented { .. }) => {
                let played = scenario.keep_steps(|it| {
                    (start..=step).contains(&it) && !outcome.rejected_steps.contains(&it)
                });
                outcome.report.steps += 1;
                match (evidence.cause, evidence.blame) {
                    // The real data may well have distinct keys.
                    (Cause::RepeatedKey, _) if repeats_a_key(&lanes.full) => {}
                    // It may also well change the key with the component, as a router does.
                    (Cause::KeptAliveUnderOneKey, _)
                        if has_invented_key(&lanes.block, scenario) => {}
                    // It may also well choose only one.
                    (Cause::TwoChosen, _) => {}
                    // And it may never give such a value.
                    (Cause::StyleRefused, _) | (_, Blame::FullDiffOnly) => {
                        outcome.report.warnings.push(Finding::new(evidence, played))
                    }
                    _ => outcome.report.findings.push(Finding::new(evidence, played)),
                }
                outcome.wrong_steps.push(step);
                outcome.note_shown(&lanes.full, origin);
                (lanes, start) = (new_lanes(), step + 1);
            }
            (Err(failure), _) => {
                let mut problem = origin.problem(failure, scenario);
                if problem.kind == ProblemKind::Throws {
                    problem.message = format!(
                        "the template throws at step {step}, even when it is mounted anew: {}",
                        problem.message
                    );
                }
                outcome.report.problems.push(problem);
                break;
            }
        }
    }
    outcome.note_shown(&lanes.full, origin);
    resumed
}

impl Outcome {
    fn note_shown(&mut self, page: &CheckedPage<'_>, origin: Origin) {
        let count =
            if matches!(origin, Origin::Invented { .. }) { page.dom().node_count() } else { 0 };
        // The comment that stands for a hidden branch has the place of its element.
        let locations = (0..count).map(NodeId::new).flat_map(|node| {
            let is_element = matches!(page.dom().kind(node), NodeKind::Element { .. });
            page.info(node).locations().take(2).skip(usize::from(!is_element))
        });
        self.shown.extend(locations.filter_map(|it| origin.users(it)).map(|it| it.start));
    }

    fn reject(&mut self, step: usize, reason: Problem) {
        self.report.rejected += 1;
        self.rejected_steps.push(step);
        self.first_rejection.get_or_insert(reason);
    }
}

/// The two lanes that are updated.
struct Lanes<'a> {
    block: CheckedPage<'a>,
    full: CheckedPage<'a>,
    is_mounted: bool,
    pairing: Pairing,
    /// Whether the block lane runs another compiler's code.
    is_foreign: bool,
    /// Whether it runs the sound compiler's.
    is_sound: bool,
    origin: Origin,
}

/// What a step is held against.
struct Expected<'a> {
    /// At the first step there is none, and the full lane has been mounted in its place.
    fresh: Option<CheckedPage<'a>>,
    /// What the full lane has thrown, if it has been updated already.
    full_throws: Option<Option<Difference>>,
}

impl<'a> Lanes<'a> {
    /// Mounts `state` anew. A live page has state of its own, which the full lane has to work out first.
    fn show_expected(
        &mut self,
        state: &'a Object<'a>,
        is_live: bool,
        mount_anew: impl FnOnce(&CheckedPage<'a>) -> Eval<CheckedPage<'a>>,
    ) -> Eval<Expected<'a>> {
        let full_throws = match (is_live || !self.is_mounted).then(|| self.full.show(state)) {
            // A script or a listener that throws is no fault of an update.
            Some(Err(failure))
                if failure.is_exception() && self.is_mounted && !failure.trail.is_empty() =>
            {
                Some(Some(Difference::thrown(*failure)))
            }
            shown => shown.transpose()?.map(|()| None),
        };
        let fresh = (self.is_mounted && !matches!(self.origin, Origin::Explored))
            .then(|| mount_anew(&self.full))
            .transpose()?;
        Ok(Expected { fresh, full_throws })
    }

    /// Updates both lanes, and compares them with each other and with the fresh mount of the same state.
    fn step(
        &mut self,
        [block_state, full_state]: [&'a Object<'a>; 2],
        Expected { fresh, full_throws }: Expected<'a>,
    ) -> Eval<Option<Evidence>> {
        self.is_mounted = true;
        let has_fresh = fresh.is_some();
        let block_throws = exception(self.block.show(block_state))?;
        let full_throws = full_throws.map_or_else(|| exception(self.full.show(full_state)), Ok)?;
        let (block, full, origin) = (&self.block, &self.full, self.origin);
        let fresh = fresh.as_ref().unwrap_or(full);
        if let Some(difference) = missed_target(block).filter(|_| block_throws.is_none()) {
            return Ok(Some(Evidence::gather(Blame::Diffing, difference, block, fresh, origin)));
        }

        let full_fault = match full_throws {
            Some(thrown) => Some(thrown),
            None if !has_fresh => None,
            None => Comparison::new(full, fresh, Some(Side::Actual)).run()?,
        };
        let block_fault = match block_throws {
            Some(thrown) => Some(thrown),
            None if full_fault.is_some() => Comparison::new(block, fresh, None).run()?,
            // The full lane has Vue's keys. Where those are at fault, the nodes that it keeps are no measure.
            None if self.is_sound && has_equal_keys(full) => {
                Comparison::new(block, full, Some(Side::Expected)).run()?
            }
            None => Comparison::new(block, full, Some(Side::Expected))
                .following(&mut self.pairing)
                .run()?,
        };
        // Another compiler may cache other parts, which then do not line up. Equal pages are still equal.
        let is_in_line = |difference: &Difference| {
            matches!(difference.kind, DifferenceKind::Throws { .. } | DifferenceKind::Identity(_))
        };
        if self.is_foreign
            && full_fault.is_none()
            && block_fault.as_ref().is_some_and(|difference| !is_in_line(difference))
            && Comparison::new(block, full, None).strictly().run()?.is_none()
        {
            return Ok(None);
        }
        Ok(match (block_fault, full_fault) {
            (Some(difference), None) => {
                Some(Evidence::gather(Blame::Hints, difference, block, full, origin))
            }
            (Some(difference), Some(_)) => {
                Some(Evidence::gather(Blame::Diffing, difference, block, fresh, origin))
            }
            (None, Some(difference)) => {
                Some(Evidence::gather(Blame::FullDiffOnly, difference, full, fresh, origin))
            }
            (None, None) => None,
        })
    }
}

fn has_equal_keys(page: &CheckedPage<'_>) -> bool {
    let mut recent = page.listener().0.iter().rev().take_while(|it| it.step == page.step());
    recent.any(|it| it.cause == Cause::OutletKeyHidesSlot || it.subject.pair.is_some())
}

/// On a strict page, the content of a Teleport whose target has come too late for it. Every lane lacks it.
fn missed_target(page: &CheckedPage<'_>) -> Option<Difference> {
    let mut missed = page.listener().0.iter().filter(|it| it.cause == Cause::LateTarget);
    let incident = missed.find(|it| it.step == page.step())?;
    let kind = DifferenceKind::Nodes([None, Some("the content of the Teleport".into())]);
    Some(Difference { location: Some(incident.subject.location), ..kind.into() })
}

/// Whether the key that a KeepAlive has found taken is bound to a name.
fn has_invented_key(page: &CheckedPage<'_>, scenario: &Scenario) -> bool {
    let mut incidents =
        page.listener().0.iter().filter(|it| it.cause == Cause::KeptAliveUnderOneKey);
    incidents.any(|incident| {
        let Location { template, start, end } = incident.subject.location;
        let source = scenario
            .units()
            .nth(template as usize)
            .and_then(|it| it.template.get(start as usize..end as usize));
        let key = source.and_then(|it| it.split_once(":key=")?.1.chars().nth(1));
        key.is_some_and(|first| first.is_alphabetic() || matches!(first, '$' | '`'))
    })
}

fn repeats_a_key(page: &CheckedPage<'_>) -> bool {
    page.listener().0.iter().any(|incident| incident.cause == Cause::RepeatedKey)
}

/// Sets apart a failure that real Vue has too.
pub(super) fn exception(result: Eval<()>) -> Eval<Option<Difference>> {
    match result {
        Err(failure) if failure.is_exception() => Ok(Some(Difference::thrown(*failure))),
        other => other.map(|()| None),
    }
}
