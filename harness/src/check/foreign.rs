//! Checks code from another compiler, and tells its faults from those that Vue's own output has too.

use std::borrow::Cow;

use blocktree_runtime::Location;

use super::compare::Comparison;
use super::diagnose::explain;
use super::difference::Difference;
use super::finding::Evidence;
use super::judge::{exception, judge};
use super::{Blame, Checker, Finding, Report};
use crate::external::Refusal;
use crate::lanes::{Programs, Unit};
use crate::origin::Origin;
use crate::state::states_of_lanes;
use crate::{Cause, Lane, Problem, ProblemKind, Scenario};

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

    /// Says whose fault each finding about foreign code is. One that Vue shares is described as Vue's, and may hide one
    /// of the compiler's own, in its own scenario or later in the `whole` one.
    pub(super) fn attribute(
        &mut self,
        report: &mut Report,
        whole: Option<&Scenario>,
        origin_of: impl Fn(&Scenario) -> Origin,
    ) {
        let mut hidden = Vec::new();
        for finding in report.findings.iter_mut().chain(&mut report.warnings) {
            let Cow::Owned(own) = finding.scenario.without_code() else { continue };
            let (origin, mut programs) =
                (origin_of(&own), Programs::new(&mut self.compiler, &mut self.programs));
            let vues = judge(&mut programs, &mut self.pages, &own, origin).report;
            match vues
                .findings
                .into_iter()
                .chain(vues.warnings)
                .find(|vues| is_same_fault(finding, vues))
            {
                Some(vues) => {
                    // Before that step the foreign page was right, so where Vue's differs, Vue's is wrong.
                    let other = self.compare_with_vue(whole.unwrap_or(&finding.scenario), origin);
                    hidden.extend(other.filter(|it| it.step() >= finding.step()));
                    *finding = vues;
                }
                None => finding.is_compilers_own = true,
            }
        }
        report.findings.extend(hidden);
    }

    /// The first difference between the foreign code's page and Vue's, unless a known fault is at work there in either.
    fn compare_with_vue(&mut self, scenario: &Scenario, origin: Origin) -> Option<Finding> {
        self.pages.reset();
        let (arena, own) = (&self.pages, scenario.without_code());
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        let mut page = |it| {
            Some(Lane::Block.checked_page(
                arena,
                programs.link(arena, it, Lane::Block.optimizations()).ok()?,
                origin,
            ))
        };
        let (mut foreign, mut vues) = (page(scenario)?, page(&own)?);
        for (step, [state, vues_state]) in states_of_lanes(arena, scenario, 0).enumerate() {
            vues.show(vues_state).ok()?;
            let thrown = exception(foreign.show(state)).ok()?;
            let Some(difference) =
                thrown.or_else(|| Comparison::new(&foreign, &vues, None).run().ok()?)
            else {
                continue;
            };
            let reversed = Difference {
                nodes: (difference.nodes.1, difference.nodes.0),
                ..difference.clone()
            };
            let is_explained = explain(&reversed, &vues, &foreign, true).is_some();
            let evidence = Evidence::gather(Blame::Hints, difference, &foreign, &vues, origin);
            let finding = Finding::new(evidence, scenario.keep_steps(|other| other <= step));
            return (!is_explained && !finding.cause.is_known())
                .then_some(Finding { is_compilers_own: true, ..finding });
        }
        None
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
            Origin::Given,
        )
        .report
    }
}

/// Whether Vue's own output goes wrong just as the foreign code does, or by the same known fault.
fn is_same_fault(foreign: &Finding, vues: &Finding) -> bool {
    let symptom = |it: &Finding| (it.step(), it.difference, it.node);
    (vues.blame == Blame::FullDiffOnly) == (foreign.blame == Blame::FullDiffOnly)
        && (symptom(foreign) == symptom(vues)
            || (foreign.cause == vues.cause && vues.cause.is_known()))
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
        Refusal::Unsupported(why) => {
            let (kind, message) =
                (ProblemKind::Declined, format!("the compiler does not support this: {why}"));
            return Report::failed(vec![Problem {
                kind,
                message,
                hint: None,
                location: Some(location),
            }]);
        }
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
        difference: "throws",
        node: None,
        blame: Blame::Hints,
        places: vec![(location, String::new())],

        chain: None,
        labels: Vec::new(),
        actual,
        expected: "it should give code, as Vue's compiler does".into(),
        is_compilers_own: true,
        is_repaired: false,
        shows_in_html: false,
        scenario,
    };
    Report { findings: vec![finding], ..Report::default() }
}
