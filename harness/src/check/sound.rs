//! Tells which findings the sound compiler would have avoided.

use super::judge::judge;
use super::{Blame, Checker, Report};
use crate::lanes::Programs;
use crate::origin::Origin;

impl Checker {
    pub(crate) fn is_sound(&self) -> bool {
        self.compiler.is_sound
    }

    /// Plays each finding about Vue's code again with ours.
    pub(crate) fn mark_repaired(&mut self, report: &mut Report) {
        if std::mem::replace(&mut self.compiler.is_sound, true) {
            return;
        }
        let findings = report.findings.iter_mut().chain(&mut report.warnings);
        for finding in
            findings.filter(|it| it.cause.repair().is_some() && it.blame != Blame::FullDiffOnly)
        {
            let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
            let again =
                judge(&mut programs, &mut self.pages, &finding.scenario, Origin::Given).report;
            finding.is_repaired = again.steps > finding.step()
                && again.findings.iter().all(|it| it.blame == Blame::FullDiffOnly);
        }
        self.compiler.is_sound = false;
    }
}
