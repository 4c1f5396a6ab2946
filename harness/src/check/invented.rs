//! Checks a bare template, on invented scenarios.

use super::judge::{Outcome, judge};
use super::shorten::shorten;
use super::{Checker, Finding, Report, Unchecked, Verdict};
use crate::invent::{Coverage, Invention, Member, subject_number};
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
        let (mut total, mut rejection, mut coverage) =
            (Report::default(), None, Coverage::default());
        // Each finding comes with whether its steps had one change each, which makes it the better of two.
        let mut found = [Vec::<(Finding, bool)>::new(), Vec::new()];
        let mut next = Some((invention.plan(self.seed), false));
        'plans: while let Some((plan, is_second)) = next {
            for (index, mut scenario) in invention.scenarios(&plan).enumerate() {
                invention.supply_targets(&mut scenario, &mut programs, &mut self.pages);
                let (subject, origin) = (subject_number(&scenario), origin_of(&scenario));
                scenario
                    .renders_mut()
                    .nth(subject as usize)
                    .into_iter()
                    .for_each(|render| *render = code.map(Into::into));
                let outcome = judge(&mut programs, &mut self.pages, &scenario, origin);
                coverage.note(&plan, index, &outcome.rejected_steps, &outcome.wrong_steps);
                coverage.shown.extend(outcome.shown);
                let Outcome { report, first_rejection, .. } = outcome;
                total.steps += report.steps;
                total.rejected += report.rejected;
                rejection = rejection.or(first_rejection);
                for (all, new) in found.iter_mut().zip([report.findings, report.warnings]) {
                    for finding in new {
                        match all.iter_mut().find(|(earlier, _)| earlier.is_like(&finding)) {
                            Some(earlier) if is_second && !earlier.1 => *earlier = (finding, true),
                            Some(_) => {}
                            None => all.push((finding, is_second)),
                        }
                    }
                }
                for problem in report.problems {
                    if !total.problems.iter().any(|earlier| earlier.message == problem.message) {
                        total.problems.push(problem);
                    }
                }
                let is_done = self.stops_at_first && !found[0].is_empty();
                if is_done
                    || total.problems.iter().any(|problem| problem.kind != ProblemKind::Unsupported)
                {
                    break 'plans;
                }
            }
            if is_second {
                break;
            }
            next = invention.plan_again(&coverage).map(|plan| (plan, true));
        }
        [total.findings, total.warnings] = found.map(|all| {
            let shortened =
                all.into_iter().enumerate().map(|(position, (finding, _))| match position {
                    ..MOST_SHORTENED => {
                        let origin = origin_of(&finding.scenario);
                        shorten(&mut programs, &mut self.pages, finding, origin)
                    }
                    _ => finding,
                });
            shortened.collect()
        });
        if total.problems.is_empty() && !self.stops_at_first {
            let gaps = invention.gaps(&coverage).into_iter();
            total.unchecked.extend(
                gaps.map(|(location, reason)| Unchecked { location: Some(location), reason }),
            );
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

    /// Like [`run`](Self::run), on invented states in which one thing changes at a time.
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
            invention.everyday_scenarios().next().expect("there is always a first state");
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
