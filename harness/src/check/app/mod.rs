//! Looks for the bugs that take a script to show, by running a component as its app would.
//!
//! The component under check is the subject. A [`tree`] holds it, with real callers and children. [`explore`] performs
//! the [`actions`] that its page offers, and judges those after which a fault may be at work. [`explain`] puts what it
//! finds in the app's own words.
//!
//! The search starts with the subject alone. Where a wrong page needs a prop to change, it goes on in each caller, which
//! may show that change or rule it out.

mod actions;
mod explain;
mod explore;
mod session;
mod tree;
mod walk;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::explore::{Explorer, Fault, Proof};
pub(crate) use self::tree::ComponentTree;
use super::report::Unchecked;
use super::{Checker, Finding, Report};
use crate::Cause;
use crate::lanes::Programs;
use crate::workspace::ComponentFile;

/// How many callers above the subject are followed.
const MAX_CALLERS: usize = 3;
/// How many chains of callers are tried for one subject.
const MAX_CHAINS: usize = 16;

impl Checker {
    /// Adds to `report` what goes wrong in `subject` while it runs.
    pub(super) fn check_app(&mut self, subject: &Arc<ComponentFile>, report: &mut Report) {
        let (workspace, options) = (self.workspace.clone(), self.compiler.template_options.clone());
        let load = |path: &_| workspace.component(path, options.as_ref());
        let mut found = Found::default();
        // Each chain comes with the findings that it may show or rule out.
        let mut chains = VecDeque::from([(vec![subject.clone()], Rc::<[_]>::default())]);
        let mut tried = 0;
        while let Some((chain, pending)) = chains.pop_front() {
            tried += 1;
            let explored = (tried <= MAX_CHAINS && chain.len() <= MAX_CALLERS + 1).then(|| {
                let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
                let tree = ComponentTree::around(chain.clone(), &load);
                Explorer::run(tree, found.errors(), &mut programs, &mut self.pages)
            });
            let explored = explored.flatten();
            let has_failed = explored.as_ref().is_some_and(|it| it.steps == 0);
            let explored = match chain.len() {
                // Keys can repeat in a caller's data, though the subject alone has nothing to show.
                1 => Some(explored.unwrap_or_default()),
                _ => explored.filter(|_| !has_failed),
            };
            let Some(explored) = explored else {
                pending.iter().for_each(|(fault, finding): &(Fault, Finding)| {
                    found.add(*fault, false, finding)
                });
                continue;
            };
            report.steps += explored.steps;
            if has_failed {
                report
                    .unchecked
                    .push(Unchecked { location: None, reason: "its script cannot be simulated" });
            }

            let needs_caller = explored.needs_caller || depends_on_callers(subject, chain.len());
            let is_new =
                |caller: &Arc<ComponentFile>| chain.iter().all(|it| it.path != caller.path);
            let callers =
                needs_caller.then(|| workspace.callers(&chain[0], options.as_ref()).filter(is_new));
            let callers = Vec::from_iter(callers.into_iter().flatten().take(MAX_CHAINS));
            let mut pending = Vec::new();
            for (fault, proof, finding) in explored.findings {
                match proof {
                    Proof::Prop { .. } if !callers.is_empty() => pending.push((fault, finding)),
                    Proof::Prop { .. } if workspace.is_keyed_page(&chain[0]) => {}
                    Proof::Prop { is_promised } => found.add(fault, is_promised, &finding),
                    _ => found.add(fault, proof == Proof::Source, &finding),
                }
            }
            let pending = Rc::<[_]>::from(pending);
            chains.extend(
                callers
                    .into_iter()
                    .map(|caller| ([&[caller], &chain[..]].concat(), pending.clone())),
            );
        }
        for (is_error, finding) in found.0.into_values() {
            if is_error { &mut report.findings } else { &mut report.warnings }.push(finding);
        }
    }
}

/// The best finding of each fault, and whether that is an error.
#[derive(Default)]
struct Found(BTreeMap<Fault, (bool, Finding)>);

impl Found {
    fn add(&mut self, fault: Fault, is_error: bool, finding: &Finding) {
        let is_better = |(was_error, old): &(bool, Finding)| {
            (is_error, old.step()) > (*was_error, finding.step())
        };
        if self.0.get(&fault).is_none_or(is_better) {
            self.0.insert(fault, (is_error, finding.clone()));
        }
    }

    fn errors(&self) -> FxHashSet<Fault> {
        self.0.iter().filter(|(_, (is_error, _))| *is_error).map(|(fault, _)| *fault).collect()
    }
}

/// Whether only a caller can bring a fault out, so that the subject alone gives no sign of it.
fn depends_on_callers(subject: &ComponentFile, chain_length: usize) -> bool {
    let structure = &subject.structure;
    let is_given = |name: &String| subject.has_prop(name);
    let may_repeat = structure.lists.iter().any(|it| !it.is_positional && !it.has_id);
    let suspects = subject.summary.declarations.iter().filter_map(|it| it.suspect.as_ref());
    let mut sources = suspects.flat_map(|it| &it.sources);
    structure.teleport_targets.iter().any(|target| target != "body")
        || (chain_length == 1
            && may_repeat
            && subject.summary.types.iter().any(|(name, _)| is_given(name)))
        || (chain_length == 1 && sources.any(|name| name.starts_with('$')))
}

/// The causes that are looked for here. A tour of invented states finds the others.
const CAUSES: [Cause; 10] = [
    Cause::RepeatedKey,
    Cause::IndexKey,
    Cause::KeyEdited,
    Cause::StaleCopy,
    Cause::NotReactive,
    Cause::RefUnreachable,
    Cause::LateTarget,
    Cause::StyleMutated,
    Cause::MemoMisses,
    Cause::OnceOutdated,
];
