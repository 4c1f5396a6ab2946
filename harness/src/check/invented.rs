//! Checks a bare template, on invented scenarios.

use super::judge::{Outcome, judge};
use super::shorten::shorten;
use super::{Checker, Report, Verdict};
use crate::invent::{Invention, Member, subject_number};
use crate::lanes::Programs;
use crate::origin::Origin;
use crate::{Lane, Problem, ProblemKind, Scenario};

/// Shortening plays a scenario many times, so only this many findings of one template get it.
const MOST_SHORTENED: usize = 20;

impl Checker {
    /// Compares the lanes on invented states. Each location in the report is one in `template`.
    pub fn check_template(&mut self, template: &str, is_ts: bool) -> Report {
        let mut code = None;
        if self.external.is_some() {
            let alone = Scenario {
                template: template.into(),
                options: self.compiler.template_options.clone(),
                ts: is_ts,
                states: vec![Default::default()],
                ..Scenario::default()
            };
            match self.with_foreign_code(&alone) {
                Ok(compiled) => code = compiled.into_owned().render,
                Err(report) => return *report,
            }
        }
        let members = [Member::bare(template, self.compiler.template_options.clone())];
        let mut report = self.check_invented(&members, is_ts, code.as_deref());
        self.attribute(&mut report, None, origin_of);
        self.confirmed(report)
    }

    pub(super) fn check_invented(
        &mut self,
        members: &[Member<'_>],
        is_ts: bool,
        code: Option<&str>,
    ) -> Report {
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        let invention = match Invention::of(&mut programs, members, is_ts, None) {
            Ok(invention) => invention,
            Err(problems) => return Report::failed(problems),
        };
        let mut total = Report::default();
        let mut rejection = None;
        for mut scenario in invention.scenarios(self.seed) {
            invention.supply_targets(&mut scenario, &mut programs, &mut self.pages);
            let (subject, origin) = (subject_number(&scenario), origin_of(&scenario));
            scenario
                .renders_mut()
                .nth(subject as usize)
                .into_iter()
                .for_each(|render| *render = code.map(Into::into));
            let Outcome { report, first_rejection, .. } =
                judge(&mut programs, &mut self.pages, &scenario, origin);
            total.steps += report.steps;
            total.rejected += report.rejected;
            rejection = rejection.or(first_rejection);
            for (all, found) in
                [(&mut total.findings, report.findings), (&mut total.warnings, report.warnings)]
            {
                for finding in found {
                    if !all.iter().any(|earlier| earlier.is_like(&finding)) {
                        all.push(match all.len() {
                            ..MOST_SHORTENED => {
                                shorten(&mut programs, &mut self.pages, finding, origin)
                            }
                            _ => finding,
                        });
                    }
                }
            }
            for problem in report.problems {
                if !total.problems.iter().any(|earlier| earlier.message == problem.message) {
                    total.problems.push(problem);
                }
            }
            let is_done = self.stops_at_first && !total.findings.is_empty();
            if is_done
                || total.problems.iter().any(|problem| problem.kind != ProblemKind::Unsupported)
            {
                break;
            }
        }
        if let Some(reason) =
            rejection.filter(|_| total.steps < total.rejected && total.verdict() == Verdict::Ok)
        {
            total.problems.push(Problem {
                kind: ProblemKind::Unsupported,
                message: format!(
                    "cannot invent states that suit this template: {}",
                    reason.message
                ),
                hint: Some("write a scenario with states of your own"),
                ..reason
            });
        }
        total
    }

    /// Like [`run`](Self::run), on the first scenario that [`check_template`](Self::check_template) plays.
    pub fn run_template(
        &mut self,
        template: &str,
        is_ts: bool,
        lane: Lane,
    ) -> (Vec<String>, Vec<Problem>) {
        self.run_invented(
            &[Member::bare(template, self.compiler.template_options.clone())],
            is_ts,
            lane,
        )
    }

    pub(super) fn run_invented(
        &mut self,
        members: &[Member<'_>],
        is_ts: bool,
        lane: Lane,
    ) -> (Vec<String>, Vec<Problem>) {
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        let invention = match Invention::of(&mut programs, members, is_ts, None) {
            Ok(invention) => invention,
            Err(problems) => return (Vec::new(), problems),
        };
        let mut scenario =
            invention.scenarios(self.seed).next().expect("there is always a first state");
        invention.supply_targets(&mut scenario, &mut programs, &mut self.pages);
        let origin = origin_of(&scenario);
        let rejected = judge(&mut programs, &mut self.pages, &scenario, origin).rejected_steps;
        let accepted = scenario.keep_steps(|step| !rejected.contains(&step));
        self.play(if accepted.states.is_empty() { &scenario } else { &accepted }, lane, origin)
    }
}

fn origin_of(invented: &Scenario) -> Origin {
    Origin::Invented { subject: subject_number(invented) }
}
