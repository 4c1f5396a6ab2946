//! Walks through the actions of an app, and judges the walks in which a fault of the subject may be at work.

use std::collections::BTreeMap;

use blocktree_runtime::{Bump, Location};
use rustc_hash::FxHashSet;

use super::ComponentTree;
use super::actions::{Action, Step};
use super::explain::{Case, Trigger, explain};
use super::session::with_session;
use super::walk::{Order, Sighting, Walk};
use crate::check::Finding;
use crate::check::judge::judge;
use crate::check::shorten::drop_parts;
use crate::invent::{Invention, Start};
use crate::lanes::Programs;
use crate::origin::Origin;
use crate::scenario::IN_SCRIPT;
use crate::summary::{Declaration, ScriptText};
use crate::{Cause, Problem, Scenario};

/// How many failing declarations and children are done without.
const MAX_RETRIES: usize = 12;
/// How many actions are left out of a walk because something else goes wrong there.
const MAX_DETOURS: usize = 4;
/// How many ways to leave something in a row are tried.
const MAX_ROW_ACTIONS: usize = 6;

/// A cause, with the offset of its place in the subject's file.
pub(super) type Fault = (Cause, usize);

/// Why the steps of a finding can happen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Proof {
    /// The source shows each of them.
    Source,
    /// A prop of the outermost component has to change. With `update:name`, the subject has promised that one does.
    Prop { is_promised: bool },
    /// The source neither shows nor rules out something else.
    Assumed,
}

#[derive(Default)]
pub(super) struct Explored {
    pub findings: Vec<(Fault, Proof, Finding)>,
    /// Whether a fault may be at work once a prop changes.
    pub needs_caller: bool,
    pub steps: usize,
}

pub(super) struct Explorer<'e, 'p> {
    tree: ComponentTree,
    programs: &'e mut Programs<'p>,
    arena: &'e mut Bump,
    /// The faults that need no more proof.
    settled: FxHashSet<Fault>,
    explored: Explored,
}

/// One first state, with all of the subject's suspects marked.
struct Run<'r> {
    start: &'r Start,
    scripts: &'r [ScriptText],
    invention: &'r Invention<'r>,
}

impl<'e, 'p> Explorer<'e, 'p> {
    pub fn run(
        tree: ComponentTree,
        settled: FxHashSet<Fault>,
        programs: &'e mut Programs<'p>,
        arena: &'e mut Bump,
    ) -> Option<Explored> {
        if !tree.may_go_wrong() {
            return None;
        }
        let mut explorer = Self { tree, programs, arena, settled, explored: Explored::default() };
        for _ in 0..MAX_RETRIES {
            let scripts = explorer.tree.scripts(|_| true);
            let mut failures = explorer.explore(&scripts).into_iter();
            if !failures.any(|(at, location)| explorer.tree.give_up(at, location, &scripts)) {
                break;
            }
        }
        Some(explorer.explored)
    }

    /// Gives the places at which a mount has failed, each after the position of its file.
    fn explore(&mut self, scripts: &[ScriptText]) -> Vec<(usize, Location)> {
        let (names, subject) = (self.tree.names(), self.tree.subject);
        let members = self.tree.members(&names, scripts);
        let invention =
            match Invention::of(self.programs, &members, self.tree.is_ts(), Some(subject)) {
                Ok(invention) => invention,
                Err(problems) => {
                    return problems
                        .iter()
                        .filter_map(|it| it.location)
                        .map(|it| (it.template as usize, it))
                        .collect();
                }
            };
        let mut failures = Vec::new();
        let is_copy = |it: &&Declaration| {
            it.suspect.as_ref().is_some_and(|it| !it.sources.is_empty() && !it.is_secondary)
        };
        let copies = self.tree.files[subject].summary.declarations.iter().filter(is_copy).count();
        let spare = invention.spare_starts().map(|start| (start, true));
        for (start, is_spare) in invention.starts().map(|start| (start, false)).chain(spare) {
            let shown =
                self.explored.findings.iter().filter(|(fault, ..)| fault.0 == Cause::StaleCopy);
            if is_spare
                && (subject > 0 || FxHashSet::from_iter(shown.map(|it| it.0)).len() >= copies)
            {
                break;
            }
            if let Err(problem) =
                self.explore_from(&Run { start: &start, scripts, invention: &invention })
            {
                failures.extend(
                    problem
                        .location
                        .and_then(|it| Some((self.tree.file_at(&start.scenario, it)?, it))),
                );
            }
        }
        failures
    }

    fn explore_from(&mut self, run: &Run<'_>) -> Result<(), Problem> {
        let mut banned = FxHashSet::default();
        let with_changes = (!run.start.changes.is_empty()).then_some(Order::WithChanges);
        for order in [Order::Forward, Order::Backward].into_iter().chain(with_changes) {
            let (steps, sightings) = self.walk(run, order, &mut banned)?;
            for (fault, sighting) in sightings {
                self.examine(run, fault, sighting, &steps);
            }
        }
        Ok(())
    }

    /// Performs each action that comes up. Gives those that did anything, and the first sign of each fault.
    fn walk(
        &mut self,
        run: &Run<'_>,
        order: Order,
        banned: &mut FxHashSet<Action>,
    ) -> Result<(Vec<Step>, BTreeMap<Fault, Sighting>), Problem> {
        let subject = self.tree.names().swap_remove(self.tree.subject);
        let mut walk = Walk::new(order, run.start.changes.len(), subject, banned);
        let app = (&run.start.scenario, run.start);
        while !with_session(self.programs, self.arena, app, |session| walk.go_on(session))? {}
        self.explored.steps += walk.count + 1;
        let mut first = BTreeMap::new();
        for sighting in walk.sightings {
            let label =
                self.tree.file_at(app.0, sighting.location).filter(|&at| at == self.tree.subject);
            if let Some(label) =
                label.and_then(|at| self.tree.label(at, sighting.location, run.scripts))
            {
                first.entry((sighting.cause, label.range.start)).or_insert(sighting);
            }
        }
        first.retain(|fault, _| !self.settled.contains(fault));
        Ok((walk.steps, first))
    }

    /// Looks for a wrong page that comes of one fault.
    fn examine(&mut self, run: &Run<'_>, fault: Fault, sighting: Sighting, steps: &[Step]) {
        let subject = self.tree.files[self.tree.subject].clone();
        let declarations = &subject.summary.declarations;
        let declaration =
            run.scripts[self.tree.subject].declaration_at(sighting.location.start as usize);
        let declaration = declaration.filter(|_| sighting.location.template & IN_SCRIPT != 0);
        let is_secondary =
            |index: usize| declarations[index].suspect.as_ref().is_some_and(|it| it.is_secondary);
        let is_assumed = matches!(sighting.cause, Cause::RepeatedKey | Cause::LateTarget)
            && run.invention.is_assumed(sighting.location.start);
        if declaration.is_some_and(is_secondary) || is_assumed {
            return;
        }
        // Only this suspect is held to its meaning, with the copies that are made of it.
        let scripts = self
            .tree
            .scripts(|index| declaration.is_some_and(|it| it == index || is_secondary(index)));
        let scenario = self.with_scripts(run.start, &scripts);
        let trial = Trial { app: (&scenario, run.start), sighting };
        let shown = self
            .prove(&trial, steps.to_vec())
            .or_else(|| self.prove_with_state_in_row(&trial, steps));
        let Some((steps, finding)) = shown.map(|shown| self.shorten(&trial, shown)) else {
            let has_outlet = subject.list_at(sighting.location).is_some_and(|list| list.has_outlet);
            self.explored.needs_caller |=
                sighting.cause == Cause::IndexKey && has_outlet && self.tree.subject == 0;
            return;
        };
        // A suspect explains any difference on its page, so no other fault may be at work without it.
        if declaration.is_some() {
            let usual = self.with_scripts(run.start, &self.tree.scripts(|_| false));
            let usual = Scenario { states: finding.scenario.states.clone(), ..usual };
            let without = judge(self.programs, self.arena, &usual, Origin::Given).report.findings;
            if without.iter().any(|it| it.cause.is_known()) {
                return;
            }
        }
        let trigger = with_session(self.programs, self.arena, trial.app, |session| {
            Trigger::find(session, &steps, sighting)
        });
        let case = trigger.ok().map(|trigger| Case {
            tree: &self.tree,
            scripts: &scripts,
            start: run.start,
            sighting,
            declaration,
            steps: &steps,
            trigger,
        });
        if let Some((proof, finding)) = case.and_then(|case| explain(&case, finding)) {
            self.explored.needs_caller |= matches!(proof, Proof::Prop { .. });
            let shared =
                declaration.and_then(|index| declarations[index].suspect.as_ref()?.value_start);
            self.explored.findings.push(((fault.0, shared.unwrap_or(fault.1)), proof, finding));
            self.settled.extend((proof == Proof::Source).then_some(fault));
        }
    }

    fn with_scripts(&self, start: &Start, scripts: &[ScriptText]) -> Scenario {
        let (mut scenario, at) = (start.scenario.clone(), self.tree.subject);
        if let Some(subject) = scenario.components.get_mut(&self.tree.names()[at]) {
            subject.script = Some(scripts[at].text.clone());
        }
        scenario
    }

    /// The first difference between the lanes, with the steps that lead to it.
    fn judge(&mut self, trial: &Trial<'_>, steps: &[Step]) -> Option<(Vec<Step>, Finding)> {
        let played =
            with_session(self.programs, self.arena, trial.app, |session| session.replay(steps))
                .ok()??;
        let (mut steps, mut scenario) = (Vec::new(), trial.app.0.clone());
        // The full lane keeps such a style too.
        let origin = if trial.sighting.cause == Cause::StyleMutated {
            Origin::Given
        } else {
            Origin::Explored
        };
        played
            .into_iter()
            .for_each(|(step, state)| (steps.push(step), scenario.states.push(state)).0);
        let finding = judge(self.programs, self.arena, &scenario, origin).report.findings.pop()?;
        steps.truncate(finding.step());
        Some((steps, finding))
    }

    /// Leaves out a few steps at which something else goes wrong.
    fn prove(&mut self, trial: &Trial<'_>, mut steps: Vec<Step>) -> Option<(Vec<Step>, Finding)> {
        for _ in 0..MAX_DETOURS {
            let (played, finding) = self.judge(trial, &steps)?;
            if trial.is_shown_by(&finding) {
                return Some((played, finding));
            }
            let culprit = &played.last()?.action;
            steps.retain(|step| step.action != *culprit);
        }
        None
    }

    /// Rows that shift do harm only if one of them holds something.
    fn prove_with_state_in_row(
        &mut self,
        trial: &Trial<'_>,
        walk: &[Step],
    ) -> Option<(Vec<Step>, Finding)> {
        let (shift, before) = walk[..trial.sighting.steps]
            .split_last()
            .filter(|_| trial.sighting.cause == Cause::IndexKey)?;
        let actions = with_session(self.programs, self.arena, trial.app, |session| {
            session.replay(before)?;
            let fitting =
                session.offers.iter().filter(|it| it.action != shift.action && it.is_in_rows());
            let (entering, others): (Vec<_>, Vec<_>) =
                fitting.partition(|it| it.enters(&session.page));
            let all = entering.into_iter().chain(others).map(|it| it.action.clone());
            // One that has done nothing in the walk is left out.
            Some(Vec::from_iter(
                all.filter(|it| walk.iter().any(|step| step.action == *it)).take(MAX_ROW_ACTIONS),
            ))
        });
        actions.ok()??.into_iter().find_map(|action| {
            let fill = Step { action, row: 1, text: "note".into() };
            let found = self.judge(trial, &[before, &[fill, shift.clone()]].concat());
            found.filter(|(_, finding)| trial.is_shown_by(finding))
        })
    }

    fn shorten(
        &mut self,
        trial: &Trial<'_>,
        mut shown: (Vec<Step>, Finding),
    ) -> (Vec<Step>, Finding) {
        drop_parts(shown.0.len(), |dropped| {
            let (steps, count) = (shown.0.iter().enumerate(), shown.0.len());
            let shorter = Vec::from_iter(
                steps.filter(|(at, _)| !dropped.contains(at)).map(|(_, step)| step.clone()),
            );
            let found = (shorter.len() < count).then(|| self.judge(trial, &shorter)).flatten();
            found
                .filter(|(_, finding)| trial.is_shown_by(finding))
                .map(|shorter| shown = shorter)
                .is_some()
        });
        shown
    }
}

/// An app in which one fault is looked for.
struct Trial<'t> {
    app: (&'t Scenario, &'t Start),
    sighting: Sighting,
}

impl Trial<'_> {
    fn is_shown_by(&self, finding: &Finding) -> bool {
        let Sighting { cause, location, .. } = self.sighting;
        finding.cause == cause
            && finding.blame != crate::Blame::FullDiffOnly
            && (location.template & IN_SCRIPT != 0 || finding.location() == Some(location))
    }
}
