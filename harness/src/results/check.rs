//! The result of checking a file.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Command, Diagnostic, FileResult, ProblemResult, is_zero};
use crate::invent::component_name;
use crate::message::{Message, Position, Severity};
use crate::subject::{Content, Subject};
use crate::{Checker, Finding, Report, SIMULATED_VUE, Verdict};

/// What a check of one file found.
#[derive(Clone, Debug, Serialize)]
pub struct CheckResult {
    /// The file.
    pub path: String,
    /// The result in one word.
    pub verdict: Verdict,
    /// The findings that are errors.
    pub findings: Vec<FindingResult>,
    /// Those that are warnings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<FindingResult>,
    /// What kept the check from its end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<ProblemResult>,
    /// What the check has left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<UncheckedResult>,
    /// How many of the components that it uses were found in its project.
    #[serde(skip_serializing_if = "is_zero")]
    pub children_resolved: usize,
    /// The names of the others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stand_ins: Vec<String>,
    /// The release of Vue that its project has installed or locked, if that is not the simulated one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_vue: Option<String>,
    /// See [`Report::steps`].
    pub states_compared: usize,
    /// See [`Report::rejected`].
    pub states_rejected: usize,
    /// Why no check ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<&'static str>,
    /// How many findings and problems a comment, a baseline or the level `off` has taken out.
    #[serde(skip_serializing_if = "is_zero")]
    pub accepted: usize,
    /// The verdict once no finding is an error.
    #[serde(skip)]
    otherwise: Verdict,
}

/// An [`Unchecked`](crate::Unchecked) part, placed in its file.
#[derive(Clone, Debug, Serialize)]
pub struct UncheckedResult {
    /// Its line, unless it is the script.
    pub line: Option<usize>,
    /// Why, as a clause.
    pub reason: &'static str,
}

/// A [`Finding`], placed in its files.
#[derive(Clone, Debug, Serialize)]
pub struct FindingResult {
    /// The name of its [`Cause`](crate::Cause).
    pub cause: &'static str,
    /// What and where.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// See [`Finding::step`].
    pub step: usize,
    /// See [`Finding::difference`].
    pub difference: &'static str,
    /// See [`Finding::trigger`].
    pub trigger: String,
    /// See [`Finding::actual`].
    pub actual: String,
    /// See [`Finding::expected`].
    pub expected: String,
    /// See [`Finding::is_compilers_own`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub compilers_own: bool,
    /// See [`Finding::is_repaired`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sound_code_avoids: bool,
    /// The file in which the caller has saved its scenario.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<String>,
    /// What it was made from, with its scenario.
    #[serde(skip)]
    pub original: Finding,
}

impl Checker {
    /// Checks a scenario on its own states, or a template on invented ones.
    pub fn check_file(&mut self, subject: &Subject) -> CheckResult {
        self.set_template_options(subject.options.clone());
        let mut report = match &subject.content {
            Ok(Content::Scenario(scenario)) => self.check(scenario),
            // Another compiler is given the template alone.
            Ok(Content::Template { is_ts, .. })
                if subject.is_component() && !self.has_compiler() =>
            {
                return self.check_in_project(subject, *is_ts);
            }
            Ok(Content::Template { range, is_ts }) => {
                self.check_template(&subject.text[range.clone()], *is_ts)
            }
            Ok(Content::Nothing) | Err(_) => Report::default(),
        };
        self.mark_repaired(&mut report);
        CheckResult::new(report, subject)
    }

    fn check_in_project(&mut self, subject: &Subject, is_ts: bool) -> CheckResult {
        let file = match self.workspace.open(subject) {
            Ok(file) => file,
            Err(messages) => {
                let problems =
                    messages.into_iter().map(|it| ProblemResult::new(it, subject)).collect();
                let (verdict, otherwise) = (Verdict::Error, Verdict::Error);
                return CheckResult {
                    verdict,
                    otherwise,
                    problems,
                    ..CheckResult::new(Report::default(), subject)
                };
            }
        };
        let tags =
            file.structure.tags.iter().map(|tag| (component_name(&tag.name), tag.file.is_some()));
        let (real, others): (Vec<_>, Vec<_>) =
            BTreeMap::from_iter(tags).into_iter().partition(|it| it.1);
        let project = self.workspace.project(&file.path);
        let other_vue = project.vue_version().filter(|it| it.is_exact && it.text != SIMULATED_VUE);
        CheckResult {
            children_resolved: real.len(),
            stand_ins: others.into_iter().map(|(name, _)| name).collect(),
            other_vue: other_vue.map(|it| it.text.clone()),
            ..CheckResult::new(self.check_component(&file, is_ts), subject)
        }
    }
}

impl CheckResult {
    fn new(mut report: Report, subject: &Subject) -> Self {
        let findings = std::mem::take(&mut report.findings);
        let otherwise = match subject.content {
            Ok(Content::Nothing) => Verdict::Skipped,
            Ok(_) => report.verdict(),
            Err(_) => Verdict::Error,
        };
        let place = |findings: Vec<Finding>, severity| {
            findings.into_iter().map(|it| FindingResult::new(it, severity, subject)).collect()
        };
        Self {
            path: subject.path.clone(),
            verdict: if findings.is_empty() { otherwise } else { Verdict::Mismatch },
            findings: place(findings, Severity::Error),
            warnings: place(report.warnings, Severity::Warning),
            problems: ProblemResult::all(&report.problems, subject),
            unchecked: report
                .unchecked
                .iter()
                .map(|it| UncheckedResult {
                    line: it
                        .location
                        .and_then(|it| subject.locate(it))
                        .map(|it| Position::of(&subject.text, it.start).line),
                    reason: it.reason,
                })
                .collect(),
            children_resolved: 0,
            stand_ins: Vec::new(),
            other_vue: None,
            states_compared: report.steps,
            states_rejected: report.rejected,
            skipped: (otherwise == Verdict::Skipped).then_some("no template"),
            accepted: 0,
            otherwise,
        }
    }
}

impl FileResult for CheckResult {
    const COMMAND: Command = Command::Check;

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let findings = self.findings.iter().chain(&self.warnings).map(|it| &it.diagnostic);
        findings.chain(self.problems.iter().map(|it| &it.diagnostic))
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut Diagnostic) -> bool) {
        let before = self.diagnostics().count();
        self.findings.append(&mut self.warnings);
        self.findings.retain_mut(|it| keep(&mut it.diagnostic));
        self.problems.retain_mut(|it| keep(&mut it.diagnostic));
        self.warnings
            .extend(self.findings.extract_if(.., |it| it.diagnostic.severity == Severity::Warning));
        self.accepted += before - self.diagnostics().count();
        self.verdict = if self.findings.is_empty() { self.otherwise } else { Verdict::Mismatch };
    }

    fn accepted(&self) -> usize {
        self.accepted
    }

    fn is_whole(&self) -> bool {
        matches!(self.otherwise, Verdict::Ok | Verdict::Skipped)
    }

    fn add_problem(&mut self, problem: ProblemResult) {
        self.problems.push(problem);
    }
}

impl FindingResult {
    fn new(finding: Finding, severity: Severity, subject: &Subject) -> Self {
        let message = Message { severity, ..finding.message(|location| subject.label(location)) };
        Self {
            cause: finding.cause.name(),
            diagnostic: Diagnostic::new(message, subject),
            step: finding.step(),
            difference: finding.difference,
            trigger: finding.trigger(),
            actual: finding.actual.clone(),
            expected: finding.expected.clone(),
            compilers_own: finding.is_compilers_own,
            sound_code_avoids: finding.is_repaired,
            saved: None,
            original: finding,
        }
    }
}
