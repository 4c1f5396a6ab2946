//! The result of measuring a file.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Command, Diagnostic, FileResult, ProblemResult, is_zero};
use crate::input::Input;
use crate::stats::{
    Advice, Counters, Emits, Meter, OPTIMIZATIONS, Stats, Work, declared_emits, imported_components,
};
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
        let measured = match &subject.content {
            Ok(Content::Scenario(scenario)) => self.measure(scenario),
            Ok(Content::Template { range, is_ts }) => self.measure_template(
                &subject.text[range.clone()],
                *is_ts,
                &children_emits(subject),
            ),
            Ok(Content::Nothing) | Err(_) => Ok(Stats::default()),
        };
        let problems = ProblemResult::all(measured.as_ref().err().map_or(&[], |it| it), subject);
        let mut stats = measured.unwrap_or_default();
        let without = OPTIMIZATIONS
            .iter()
            .zip(stats.without)
            .map(|((_, name), counters)| (name.replace(' ', "_"), serde_json::json!(counters)));
        let advice = std::mem::take(&mut stats.advice).into_iter().map(|advice| AdviceResult {
            cause: advice.kind.name(),
            diagnostic: Diagnostic::new(advice.message(|it| subject.label(it)), subject),
            trigger: advice.change.clone(),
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

/// The events of each imported component whose file can be found and spells them out.
fn children_emits(subject: &Subject) -> Emits {
    let read = |(name, specifier): (String, String)| {
        let child = resolve(subject.path.as_ref(), &specifier)?;
        Some((name, declared_emits(&Input::at(child).read().ok()?.text)?))
    };
    imported_components(&subject.text).into_iter().filter_map(read).collect()
}

/// A relative import, or one under `@/` or `~/`, which by custom stand for a folder above the importer.
fn resolve(importer: &Path, specifier: &str) -> Option<PathBuf> {
    let importer = std::path::absolute(importer).ok()?;
    let (folders, rest) = match specifier.strip_prefix("@/").or(specifier.strip_prefix("~/")) {
        Some(rest) => (usize::MAX, rest),
        None => (usize::from(specifier.starts_with('.')), specifier),
    };
    importer
        .ancestors()
        .skip(1)
        .take(folders)
        .map(|folder| folder.join(rest))
        .find(|path| path.is_file())
}
