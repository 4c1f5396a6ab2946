//! The result of playing a file in one lane.

use serde::Serialize;

use super::ProblemResult;
use crate::subject::{Content, Subject};
use crate::{Checker, Lane, ProblemKind};

/// What one lane showed.
#[derive(Clone, Debug, Serialize)]
pub struct RunResult {
    /// The file.
    pub path: String,
    /// One for each state that was reached.
    pub steps: Vec<Step>,
    /// What stopped the lane.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<ProblemResult>,
}

/// What one state gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    /// The page.
    Html(String),
    /// What was thrown. No step follows.
    Error(String),
}

impl Checker {
    /// Plays a scenario's own states, or the first that are invented for a template.
    pub fn run_file(&mut self, subject: &Subject, lane: Lane) -> RunResult {
        self.set_template_options(subject.options.clone());
        let (pages, problems) = match &subject.content {
            Ok(Content::Scenario(scenario)) => self.run(scenario, lane),
            Ok(Content::Template { is_ts, .. }) if subject.is_component() => match self
                .workspace
                .open(subject)
            {
                Ok(file) => self.run_component(&file, *is_ts, lane),
                Err(messages) => {
                    let problems =
                        messages.into_iter().map(|it| ProblemResult::new(it, subject)).collect();
                    return RunResult { path: subject.path.clone(), steps: Vec::new(), problems };
                }
            },
            Ok(Content::Template { range, is_ts }) => {
                self.run_template(&subject.text[range.clone()], *is_ts, lane)
            }
            Ok(Content::Nothing) | Err(_) => Default::default(),
        };
        let thrown = problems.iter().find(|problem| problem.kind == ProblemKind::Throws);
        let thrown = thrown.map(|thrown| Step::Error(thrown.message.clone()));
        RunResult {
            path: subject.path.clone(),
            steps: pages.into_iter().map(Step::Html).chain(thrown).collect(),
            problems: ProblemResult::all(&problems, subject),
        }
    }
}
