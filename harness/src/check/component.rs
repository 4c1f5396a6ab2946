//! Checks a `.vue` file, with its script and its project.

use std::sync::Arc;

use super::{Checker, ComponentTree, Report};
use crate::invent::SUBJECT;
use crate::scenario::IN_SCRIPT;
use crate::workspace::ComponentFile;
use crate::{Lane, Problem};

impl Checker {
    /// Tours invented states with the hints that ship, and then runs it as its app would.
    pub(crate) fn check_component(&mut self, file: &Arc<ComponentFile>, is_ts: bool) -> Report {
        let mut tree = ComponentTree::alone(file.clone());
        let names = [SUBJECT.into()];
        let mut report = loop {
            let scripts = tree.scripts(|_| false);
            let mut report =
                self.check_invented(&tree.members(&names, &scripts), is_ts || file.is_ts, None);
            let failures = report.problems.iter().filter_map(|problem| problem.location);
            if failures.filter(|&location| tree.give_up(0, location, &scripts)).count() > 0 {
                continue;
            }
            for finding in report.findings.iter_mut().chain(&mut report.warnings) {
                finding.labels = finding.label_places(|location| tree.label(0, location, &scripts));
                finding.places.retain(|(location, _)| location.template & IN_SCRIPT == 0);
            }
            break report;
        };
        if report.problems.is_empty() {
            self.check_app(file, &mut report);
        }
        report
    }

    /// Like [`run_template`](Self::run_template), with the real children.
    pub(crate) fn run_component(
        &mut self,
        file: &Arc<ComponentFile>,
        is_ts: bool,
        lane: Lane,
    ) -> (Vec<String>, Vec<Problem>) {
        let (workspace, options) = (self.workspace.clone(), self.compiler.template_options.clone());
        let whole =
            ComponentTree::whole(file.clone(), &|path| workspace.component(path, options.as_ref()));
        let mut run = |tree: ComponentTree| {
            let (names, scripts) = (tree.names(), tree.scripts(|_| false));
            self.run_invented(&tree.members(&names, &scripts), is_ts || tree.is_ts(), lane)
        };
        // A broken child must not stop its caller.
        match run(whole) {
            (_, problems) if !problems.is_empty() => run(ComponentTree::alone(file.clone())),
            played => played,
        }
    }
}
