//! The result of measuring a file.

use serde::Serialize;

use super::{Command, Diagnostic, FileResult, ProblemResult, is_zero};
use crate::Location;
use crate::message::Label;
use crate::stats::{Advice, Counters, Meter, OPTIMIZATIONS, Stats, Work};
use crate::subject::{Content, Subject};

/// What was measured on one file. If there are problems, the figures are zero.
#[derive(Clone, Debug, Serialize)]
pub struct StatsResult {
    /// The file.
    pub path: String,
    /// The work with all hints.
    pub block: WorkResult,
    /// The work with none.
    pub full: WorkResult,
    /// See [`Stats::skipped`].
    pub skipped: f64,
    /// The counters without each optimisation in turn, by its name.
    pub without: serde_json::Map<String, serde_json::Value>,
    /// How many updates were played.
    pub updates: usize,
    /// What to rewrite, the greatest waste first.
    pub advice: Vec<AdviceResult>,
    /// How many pieces of advice [`leave_out_minor`](FileResult::leave_out_minor) has taken out.
    #[serde(skip_serializing_if = "is_zero")]
    pub minor_advice: usize,
    /// What kept it from being measured.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<ProblemResult>,
    /// How many pieces of advice and problems a comment, a baseline or the level `off` has taken out.
    #[serde(skip_serializing_if = "is_zero")]
    pub accepted: usize,
    #[serde(skip)]
    is_whole: bool,
    /// What it was made from, with each update.
    #[serde(skip)]
    pub original: Stats,
}

/// The [`Work`] of one lane.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WorkResult {
    /// The counts, summed over the updates.
    #[serde(flatten)]
    pub counters: Counters,
    /// The time to mount.
    pub mount_ms: f64,
    /// The time for all updates.
    pub update_ms: f64,
}

/// A piece of [`Advice`], placed in its files.
#[derive(Clone, Debug, Serialize)]
pub struct AdviceResult {
    /// The name of its [`WasteKind`](crate::stats::WasteKind).
    pub cause: &'static str,
    /// What and where.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// See [`Advice::change`].
    pub trigger: String,
    /// See [`Advice::before`].
    pub before: Counters,
    /// See [`Advice::after`].
    pub after: Counters,
    /// See [`Advice::saving`].
    pub saving: u64,
    /// See [`Advice::is_minor`].
    pub minor: bool,
    /// See [`Advice::waste`].
    pub waste: Counters,
    /// See [`Advice::per_100_rows`].
    pub per_100_rows: Counters,
    /// What it was made from.
    #[serde(skip)]
    pub original: Advice,
}

impl Meter {
    /// Measures a scenario on its own states, or a template on invented ones.
    pub fn measure_file(&mut self, subject: &Subject) -> StatsResult {
        self.set_template_options(subject.options.clone());
        let mut unread = Vec::new();
        let measured = match &subject.content {
            Ok(Content::Scenario(scenario)) => self.measure(scenario),
            Ok(Content::Template { is_ts, .. }) if subject.is_component() => {
                match self.workspace.open(subject) {
                    Ok(file) => self.measure_component(&file, *is_ts),
                    Err(messages) => {
                        unread = messages;
                        Ok(Stats::default())
                    }
                }
            }
            Ok(Content::Template { range, is_ts }) => {
                self.measure_template(&subject.text[range.clone()], *is_ts)
            }
            Ok(Content::Nothing) | Err(_) => Ok(Stats::default()),
        };
        let mut problems =
            ProblemResult::all(measured.as_ref().err().map_or(&[], |it| it), subject);
        problems.extend(unread.into_iter().map(|it| ProblemResult::new(it, subject)));
        let mut stats = measured.unwrap_or_default();
        let without = OPTIMIZATIONS
            .iter()
            .zip(stats.without)
            .map(|((_, name), counters)| (name.replace(' ', "_"), serde_json::json!(counters)));
        let advice = std::mem::take(&mut stats.advice);
        let label = |it: Location| match stats
            .files
            .get(it.template as usize)
            .filter(|_| it.template > 0)
        {
            Some((file, offset)) => Some(Label {
                file: Some(file.clone()),
                ..(offset + it.start as usize..offset + it.end as usize).into()
            }),
            None => subject.label(it),
        };
        let advice = advice.into_iter().map(|advice| AdviceResult {
            cause: advice.kind.name(),
            diagnostic: Diagnostic::new(advice.message(label), subject),
            trigger: advice.change.clone(),
            before: advice.before,
            after: advice.after,
            saving: advice.saving,
            minor: advice.is_minor,
            waste: advice.waste,
            per_100_rows: advice.per_100_rows,
            original: advice,
        });
        StatsResult {
            path: subject.path.clone(),
            block: stats.block.into(),
            full: stats.full.into(),
            skipped: stats.skipped(),
            without: without.collect(),
            updates: stats.updates.len(),
            advice: advice.collect(),
            minor_advice: 0,
            accepted: 0,
            is_whole: problems.is_empty(),
            problems,
            original: stats,
        }
    }
}

impl FileResult for StatsResult {
    const COMMAND: Command = Command::Stats;

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let advice = self.advice.iter().map(|it| &it.diagnostic);
        advice.chain(self.problems.iter().map(|it| &it.diagnostic))
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut Diagnostic) -> bool) {
        let before = self.diagnostics().count();
        self.advice.retain_mut(|it| keep(&mut it.diagnostic));
        self.problems.retain_mut(|it| keep(&mut it.diagnostic));
        self.accepted += before - self.diagnostics().count();
    }

    fn leave_out_minor(&mut self) {
        self.minor_advice += self.advice.extract_if(.., |it| it.minor).count();
    }

    fn accepted(&self) -> usize {
        self.accepted
    }

    fn is_whole(&self) -> bool {
        self.is_whole
    }

    fn add_problem(&mut self, problem: ProblemResult) {
        self.problems.push(problem);
    }
}

impl From<Work> for WorkResult {
    fn from(Work { counters, mount, update }: Work) -> Self {
        let [mount_ms, update_ms] = [mount, update].map(|time| time.as_secs_f64() * 1e3);
        Self { counters, mount_ms, update_ms }
    }
}
