//! What a check found.

use blocktree_runtime::{Location, PatchPaths};

use super::Finding;
use crate::{Problem, ProblemKind};

/// What a check found.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The ways in which the lanes differ.
    pub findings: Vec<Finding>,
    /// With invented states, what goes wrong in the full lane alone. The page that ships is right.
    pub warnings: Vec<Finding>,
    /// What kept the check from running to its end.
    pub problems: Vec<Problem>,
    /// What the check has left out.
    pub unchecked: Vec<Unchecked>,
    /// How many states were compared.
    pub steps: usize,
    /// How many invented states were left out, because the template throws on them.
    pub rejected: usize,
    /// The branches of the renderer that the block lane took.
    pub paths: PatchPaths,
}

/// A part of a component that was not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unchecked {
    /// Its place, unless it is the script or the whole input.
    pub location: Option<Location>,
    /// Why, as a clause.
    pub reason: &'static str,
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
    /// The file has no template, so no check ran. A [`Report`] never says this.
    Skipped,
}

impl Report {
    /// The report in one word.
    pub fn verdict(&self) -> Verdict {
        if !self.findings.is_empty() {
            Verdict::Mismatch
        } else if self.problems.iter().any(|problem| {
            !matches!(problem.kind, ProblemKind::Unsupported | ProblemKind::Declined)
        }) {
            Verdict::Error
        } else if self.problems.is_empty() {
            Verdict::Ok
        } else {
            Verdict::Unsupported
        }
    }

    pub(super) fn failed(problems: Vec<Problem>) -> Self {
        Self { problems, ..Self::default() }
    }
}
