//! What a team has decided about its findings and its advice: levels, ignore comments and a baseline.
//!
//! `docs/configuration.md` is the manual.

mod baseline;
mod comments;
mod config;
mod rules;

use std::path::{Path, PathBuf};

use oxc_resolver::PathUtil;

pub use self::baseline::Baseline;
use self::comments::Comments;
pub use self::config::{Config, Configs, Excludes, Level};
pub use self::rules::Rule;
use crate::message::Severity;
use crate::results::{Command, FileResult, ProblemResult};
use crate::subject::Subject;

/// Applies the decisions to each result of one run. Share it between threads.
#[derive(Default)]
pub struct Policy {
    baseline: Option<Baseline>,
    comments: Comments,
    keeps_minor_advice: bool,
}

impl Policy {
    /// A policy that also accepts what `baseline` lists.
    pub fn new(baseline: Option<Baseline>) -> Self {
        Self { baseline, ..Self::default() }
    }

    /// Also keeps the advice that saves little.
    pub fn keep_minor_advice(&mut self) {
        self.keeps_minor_advice = true;
    }

    /// Its baseline.
    pub fn baseline(&self) -> Option<&Baseline> {
        self.baseline.as_ref()
    }

    /// Gives each diagnostic its level, and takes out those that are switched off or accepted.
    pub fn apply<R: FileResult>(&self, config: &Config, subject: &Subject, result: &mut R) {
        result.retain(|diagnostic| {
            let Some(rule) = Rule::of(diagnostic) else { return true };
            let is_ignored = self.comments.accept(rule, diagnostic, subject);
            !is_ignored && config.apply_level(rule, diagnostic)
        });
        // A comment may accept minor advice, but a baseline is not filled with it.
        if !self.keeps_minor_advice {
            result.leave_out_minor();
        }
        if let Some(baseline) = &self.baseline {
            let mut is_listed = baseline.lists(subject, result).into_iter();
            result.retain(|_| is_listed.next() == Some(false));
        }
    }

    /// Whether the file has ignore comments to report. The work on another file may still use one.
    pub fn has_idle_comments<R: FileResult>(&self, subject: &Subject, result: &R) -> bool {
        !self.comments.idle(subject, judged(result)).is_empty()
    }

    /// Adds a problem for each ignore comment that is wrong or has accepted nothing.
    pub fn report_idle_comments<R: FileResult>(
        &self,
        config: &Config,
        subject: &Subject,
        result: &mut R,
    ) {
        for (rule, message) in self.comments.idle(subject, judged(result)) {
            let mut problem = ProblemResult::new(message, subject);
            if config.apply_level(rule, &mut problem.diagnostic) {
                result.add_problem(problem);
            }
        }
    }
}

/// The command whose comments `result` can show to be needless. Work that stopped early shows nothing.
fn judged<R: FileResult>(result: &R) -> Option<Command> {
    result.is_whole().then_some(R::COMMAND)
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Off => None,
        }
    }
}

/// `path` from the root and without `..`. Links stay as they are.
pub fn absolute(path: impl AsRef<Path>) -> PathBuf {
    std::path::absolute(&path).map_or_else(|_| path.as_ref().into(), |it| it.normalize())
}

/// The way from `folder` to `path`, with `/` on every system.
pub fn relative(folder: &Path, path: impl AsRef<Path>) -> String {
    let path = absolute(path);
    let path = pathdiff::diff_paths(&path, absolute(folder)).unwrap_or(path);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
