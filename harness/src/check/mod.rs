//! Plays scenarios in the three lanes, and judges them.

mod cause;
mod compare;
mod finding;
mod judge;
mod shorten;
mod siblings;

use blocktree_compiler::Options;
use blocktree_runtime::Bump;

pub use self::cause::Cause;
pub use self::finding::{Blame, Finding};
use self::judge::{States, judge};
use crate::invent::{self, Invention};
use crate::lanes::{Compiler, Programs, whole_states};
use crate::{Lane, Problem, ProblemKind, Scenario, Tamper};

/// The most findings that one template gives.
const MAX_FINDINGS: usize = 20;

/// Checks one input after another. It reuses its memory, so keep one for each thread.
#[derive(Default)]
pub struct Checker {
    compiler: Compiler,
    seed: u64,
    programs: Bump,
    pages: Bump,
}

/// What a check found.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The ways in which the lanes differ.
    pub findings: Vec<Finding>,
    /// With invented states, what goes wrong in the full lane alone. The page that ships is right.
    pub warnings: Vec<Finding>,
    /// What kept the check from running to its end.
    pub problems: Vec<Problem>,
    /// How many states were compared.
    pub steps: usize,
    /// How many invented states were left out, because the template throws on them.
    pub rejected: usize,
}

/// A [`Report`] in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The check ran to its end and found nothing.
    Ok,
    /// There is a finding.
    Mismatch,
    /// The template does something that cannot be simulated.
    Unsupported,
    /// The input is wrong, or over a limit.
    Error,
}

impl Report {
    /// The report in one word.
    pub fn verdict(&self) -> Verdict {
        if !self.findings.is_empty() {
            Verdict::Mismatch
        } else if self.problems.iter().any(|problem| problem.kind != ProblemKind::Unsupported) {
            Verdict::Error
        } else if self.problems.is_empty() {
            Verdict::Ok
        } else {
            Verdict::Unsupported
        }
    }

    fn failed(problems: Vec<Problem>) -> Self {
        Self { problems, ..Self::default() }
    }
}

impl Checker {
    /// Compiles with `options`, plugins included. The full and fresh lanes switch their optimisations off.
    #[must_use]
    pub fn with_options(mut self, options: Options) -> Self {
        self.compiler.options = options;
        self
    }

    /// Invents other states. The default seed is 0.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Damages the block lane's IR, to test that a check can fail.
    #[must_use]
    pub fn with_tamper(mut self, tamper: Tamper) -> Self {
        self.compiler.tamper = Some(tamper);
        self
    }

    /// Compares the lanes on the scenario's own states, up to the first difference.
    pub fn check(&mut self, scenario: &Scenario) -> Report {
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        judge(&mut programs, &mut self.pages, scenario, States::Given).report
    }

    /// Compares the lanes on invented states. Each location in the report is one in `template`.
    pub fn check_template(&mut self, template: &str, is_ts: bool) -> Report {
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        let invention = match Invention::new(&mut programs, template, is_ts) {
            Ok(invention) => invention,
            Err(problems) => return Report::failed(problems),
        };
        let mut total = Report::default();
        let mut first_rejection = None;
        for scenario in invention.scenarios(self.seed) {
            let states = States::Invented { subject: invent::subject_number(&scenario) };
            let outcome = judge(&mut programs, &mut self.pages, &scenario, states);
            total.steps += outcome.report.steps;
            total.rejected += outcome.report.rejected;
            first_rejection = first_rejection.or(outcome.first_rejection);
            for (all, found) in [
                (&mut total.findings, outcome.report.findings),
                (&mut total.warnings, outcome.report.warnings),
            ] {
                for finding in found {
                    if all.len() < MAX_FINDINGS
                        && !all.iter().any(|earlier| earlier.is_like(&finding))
                    {
                        all.push(shorten::shorten(&mut programs, &mut self.pages, finding, states));
                    }
                }
            }
            for problem in outcome.report.problems {
                if !total.problems.iter().any(|earlier| earlier.message == problem.message) {
                    total.problems.push(problem);
                }
            }
            if total.problems.iter().any(|problem| problem.kind != ProblemKind::Unsupported) {
                break;
            }
        }
        if let Some(reason) = first_rejection
            .filter(|_| total.steps < total.rejected && total.verdict() == Verdict::Ok)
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

    /// The HTML after each state in one lane, and what stopped the lane if it did not reach the end.
    pub fn run(&mut self, scenario: &Scenario, lane: Lane) -> (Vec<String>, Vec<Problem>) {
        self.pages.reset();
        let arena = &self.pages;
        let app = match Programs::new(&mut self.compiler, &mut self.programs)
            .link(arena, scenario, lane)
        {
            Ok(app) => app,
            Err(problems) => return (Vec::new(), problems),
        };
        let mut steps = Vec::new();
        let mut page = lane.page(arena, app, false);
        for state in whole_states(arena, scenario) {
            if lane == Lane::Fresh {
                page = lane.page(arena, app, false);
            }
            match page.show(state) {
                Ok(()) => steps.push(page.dom().page_html()),
                Err(failure) => return (steps, vec![failure.into()]),
            }
        }
        (steps, Vec::new())
    }

    /// Like [`run`](Self::run), on the first scenario that [`check_template`](Self::check_template) plays.
    pub fn run_template(
        &mut self,
        template: &str,
        is_ts: bool,
        lane: Lane,
    ) -> (Vec<String>, Vec<Problem>) {
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        let scenario = match Invention::new(&mut programs, template, is_ts) {
            Ok(invention) => {
                invention.scenarios(self.seed).next().expect("there is always a first state")
            }
            Err(problems) => return (Vec::new(), problems),
        };
        let states = States::Invented { subject: invent::subject_number(&scenario) };
        let rejected = judge(&mut programs, &mut self.pages, &scenario, states).rejected_steps;
        let accepted = shorten::keep_steps(&scenario, |step| !rejected.contains(&step));
        let (steps, problems) =
            self.run(if accepted.states.is_empty() { &scenario } else { &accepted }, lane);
        (steps, problems.into_iter().map(|problem| states.problem(problem)).collect())
    }
}
