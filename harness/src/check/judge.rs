//! Takes the three lanes through one scenario, step by step.

use crate::lanes::CheckedPage;
use blocktree_runtime::js::Object;
use blocktree_runtime::{Bump, Eval};

use super::compare::{Comparison, Side};
use super::difference::{Difference, DifferenceKind};
use super::finding::Evidence;
use super::pairing::Pairing;
use super::{Blame, Finding, Report};
use crate::Cause;
use crate::lanes::Programs;
use crate::origin::Origin;
use crate::state::whole_states;
use crate::{Lane, Problem, ProblemKind, Scenario};

#[derive(Default)]
pub(super) struct Outcome {
    pub report: Report,
    pub rejected_steps: Vec<usize>,
    pub first_rejection: Option<Problem>,
}

pub(super) fn judge(
    programs: &mut Programs<'_>,
    arena: &mut Bump,
    scenario: &Scenario,
    origin: Origin,
) -> Outcome {
    arena.reset();
    let arena = &*arena;
    let mut outcome = Outcome::default();
    let apps = programs.link(arena, scenario, Lane::Full.optimizations()).and_then(|plain| {
        Ok((plain, programs.link(arena, scenario, Lane::Block.optimizations())?))
    });
    let is_sound = programs.is_sound();
    let (plain, optimized) = match apps {
        Ok(apps) => apps,
        Err(problems) => {
            outcome.report.problems =
                problems.into_iter().map(|problem| origin.problem(problem, scenario)).collect();
            return outcome;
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
    let (mut lanes, mut start) = (new_lanes(), 0);
    for (step, state) in whole_states(arena, scenario).enumerate() {
        // At its mount, the full lane is a fresh one.
        let mut fresh = lanes.is_mounted.then(|| Lane::Fresh.checked_page(arena, plain, origin));
        let result = match (fresh.as_mut().unwrap_or(&mut lanes.full).show(state), origin) {
            (Err(failure), Origin::Invented { .. }) if failure.is_exception() => {
                if !lanes.is_mounted {
                    lanes = new_lanes();
                }
                outcome.reject(step, origin.problem(failure, scenario));
                continue;
            }
            (mounted, _) => mounted.and_then(|()| lanes.step(state, fresh.as_ref())),
        };
        outcome.report.paths |= lanes.block.paths();
        match (result, origin) {
            (Ok(None), _) => outcome.report.steps += 1,
            (Ok(Some(evidence)), Origin::Given) => {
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
                    // It may also well choose only one.
                    (Cause::TwoChosen, _) => {}
                    // And it may never give such a value.
                    (Cause::StyleRefused, _) | (_, Blame::FullDiffOnly) => {
                        outcome.report.warnings.push(Finding::new(evidence, played))
                    }
                    _ => outcome.report.findings.push(Finding::new(evidence, played)),
                }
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
    outcome
}

impl Outcome {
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

impl<'a> Lanes<'a> {
    /// Updates both lanes, and compares them with each other and with the `fresh` mount of the same state.
    ///
    /// At the first step there is none, and the full lane has been mounted in its place.
    fn step(
        &mut self,
        state: &'a Object<'a>,
        fresh: Option<&CheckedPage<'a>>,
    ) -> Eval<Option<Evidence>> {
        let is_mount = !std::mem::replace(&mut self.is_mounted, true);
        let block_throws = exception(self.block.show(state))?;
        let full_throws = if is_mount { None } else { exception(self.full.show(state))? };
        let (block, full, origin) = (&self.block, &self.full, self.origin);
        let fresh = fresh.unwrap_or(full);

        let full_fault = match full_throws {
            Some(thrown) => Some(thrown),
            None if is_mount => None,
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
