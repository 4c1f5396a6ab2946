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
use std::sync::Arc;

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
        let mut found = BTreeMap::<Fault, (bool, Finding)>::new();
        let mut chains = VecDeque::from([vec![subject.clone()]]);
        for _ in 0..MAX_CHAINS {
            let Some(chain) = chains.pop_front() else { break };
            let tree = ComponentTree::around(chain.clone(), &load);
            if !tree.may_go_wrong() {
                continue;
            }
            let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
            let settled =
                found.iter().filter(|(_, (is_error, _))| *is_error).map(|(fault, _)| *fault);
            let explored = Explorer::run(tree, settled.collect(), &mut programs, &mut self.pages);
            report.steps += explored.steps;
            if chain.len() == 1 && explored.steps == 0 {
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
            for (fault, proof, finding) in explored.findings {
                let is_error = match proof {
                    Proof::Source => true,
                    Proof::Prop { .. }
                        if !callers.is_empty() || workspace.is_keyed_page(&chain[0]) =>
                    {
                        continue;
                    }
                    Proof::Prop { is_promised } => is_promised,
                    Proof::Assumed => false,
                };
                if found.get(&fault).is_none_or(|&(was_error, _)| is_error && !was_error) {
                    found.insert(fault, (is_error, finding));
                }
            }
            if chain.len() <= MAX_CALLERS {
                chains.extend(callers.into_iter().map(|caller| [&[caller], &chain[..]].concat()));
            }
        }
        for (is_error, finding) in found.into_values() {
            if is_error { &mut report.findings } else { &mut report.warnings }.push(finding);
        }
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
        || (chain_length == 1 && sources.any(|name| matches!(&**name, "$slots" | "$attrs")))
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
