//! Checks code from another compiler, and tells its faults from those that Vue's own output has too.

use std::borrow::Cow;

use blocktree_runtime::Location;

use super::judge::{States, judge};
use super::{Blame, Cause, Checker, Finding, Report};
use crate::external::Refusal;
use crate::lanes::Programs;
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
        let mut missing = filled.renders_mut().zip(0..).filter(|((_, render), _)| render.is_none());
        let refused = missing.find_map(|((template, render), number)| {
            let answer = external.compile(template, scenario.ts);
            answer
                .map(|code| *render = Some(code))
                .err()
                .map(|refusal| (refusal, number, template.to_owned()))
        });
        drop(missing);
        let Some((refusal, number, template)) = refused else { return Ok(Cow::Owned(filled)) };

        let mount = Scenario { states: scenario.states[..1].to_vec(), ..scenario.clone() };
        let mut own = self.check_with_own_code(&mount);
        own.problems.retain(|problem| matches!(problem.kind, ProblemKind::Compile(_)));
        Err(if own.problems.is_empty() {
            refusal_report(refusal, number, &template, mount)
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

fn refusal_report(refusal: Refusal, number: u32, template: &str, scenario: Scenario) -> Report {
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
