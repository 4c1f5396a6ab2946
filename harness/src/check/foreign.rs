//! Checks code from another compiler, and tells its faults from those that Vue's own output has too.

use std::borrow::Cow;

use blocktree_runtime::Location;

use super::judge::{States, judge};
use super::{Blame, Cause, Checker, Finding, Report};
use crate::external::Refusal;
use crate::lanes::{Programs, Unit};
use crate::{Problem, ProblemKind, Scenario};

impl Checker {
    pub(crate) fn has_compiler(&self) -> bool {
        self.external.is_some()
    }

    /// Runs `work` with Vue's own output in the block lane.
    pub(crate) fn without_compiler<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let external = self.external.take();
        let result = work(self);
        self.external = external;
        result
    }

    /// `scenario` with the other compiler's code for each template that has none yet.
    pub(super) fn with_foreign_code<'s>(
        &mut self,
        scenario: &'s Scenario,
    ) -> Result<Cow<'s, Scenario>, Box<Report>> {
        let Some(external) = &mut self.external else { return Ok(Cow::Borrowed(scenario)) };
        let mut filled = scenario.clone();
        let mut missing =
            scenario.units().zip(filled.renders_mut()).filter(|(_, render)| render.is_none());
        let refused = missing.find_map(|(unit, render)| {
            external.compile(unit).map(|code| *render = Some(code)).err().map(|why| (why, unit))
        });
        drop(missing);
        let Some((refusal, unit)) = refused else { return Ok(Cow::Owned(filled)) };

        let mount = Scenario { states: scenario.states[..1].to_vec(), ..scenario.clone() };
        let mut own = self.check_with_own_code(&mount);
        own.problems.retain(|problem| matches!(problem.kind, ProblemKind::Compile(_)));
        Err(if own.problems.is_empty() {
            refusal_report(refusal, unit, mount)
        } else {
            Report::failed(own.problems)
        }
        .into())
    }

    /// If the finding is about foreign code, says whose fault it is. One that Vue shares is described as Vue's.
    pub(super) fn attribute(&mut self, finding: &mut Finding, states: States) {
        let Cow::Owned(own) = finding.scenario.without_code() else { return };
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        let report = judge(&mut programs, &mut self.pages, &own, states).report;
        let is_as_wrong = |vues: &Finding| {
            (vues.blame == Blame::FullDiffOnly) == (finding.blame == Blame::FullDiffOnly)
        };
        match report.findings.into_iter().chain(report.warnings).find(is_as_wrong) {
            Some(vues) => *finding = vues,
            None => finding.is_compilers_own = true,
        }
    }

    /// `report`, unless it blames the compiler for code that was the answer to another request.
    pub(super) fn confirmed(&mut self, report: Report) -> Report {
        let Some(external) = &mut self.external else { return report };
        for finding in report.findings.iter().chain(&report.warnings) {
            for unit in finding.scenario.units().filter(|_| finding.is_compilers_own) {
                if let Err(refusal) = external.confirm(unit) {
                    let mut failed = refusal_report(refusal, unit, finding.scenario.clone());
                    failed.problems.iter_mut().for_each(|problem| problem.location = None);
                    return failed;
                }
            }
        }
        report
    }

    fn check_with_own_code(&mut self, scenario: &Scenario) -> Report {
        judge(
            &mut Programs::new(&mut self.compiler, &mut self.programs),
            &mut self.pages,
            scenario,
            States::Given,
        )
        .report
    }
}

fn refusal_report(refusal: Refusal, unit: Unit<'_>, scenario: Scenario) -> Report {
    let Unit { number, template, .. } = unit;
    let start = template.len() - template.trim_start().len();
    let location = Location {
        template: number,
        start: start as u32,
        end: template.trim_end().len().max(start) as u32,
    };
    let actual = match refusal {
        Refusal::Error(error) => format!("the compiler refuses it: {error}"),
        Refusal::Failure(what) => format!("the compiler {what}"),
        Refusal::Broken(what) => {
            let hint = Some("it must answer each line on its standard input with one line of JSON");
            let message = format!("the compiler {what}");
            return Report::failed(vec![Problem {
                kind: ProblemKind::Compiler,
                message,
                hint,
                location: Some(location),
            }]);
        }
    };
    let finding = Finding {
        cause: Cause::NoCode,
        blame: Blame::Hints,
        places: vec![(location, String::new())],
        actual,
        expected: "it should give code, as Vue's compiler does".into(),
        is_compilers_own: true,
        shows_in_html: false,
        scenario,
    };
    Report { findings: vec![finding], ..Report::default() }
}
