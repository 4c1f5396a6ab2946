//! `blocktree stats`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use blocktree::message::Message;
use blocktree::stats::{
    Counters, Emits, Meter, OPTIMIZATIONS, Stats, Work, declared_emits, imported_components,
};
use serde::Serialize;

use super::batch::{self, BatchArgs, Output};
use super::checker_args::CheckerArgs;
use super::html::{HtmlArgs, Sheet};
use super::input::Input;
use super::stats_tables::{Summary, tables};
use super::subject::{Content, Place, ProblemJson, Subject};
use super::{Status, input};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    html: HtmlArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    checker: CheckerArgs,
}

#[derive(Serialize)]
struct StatsJson<'s> {
    path: &'s str,
    block: WorkJson,
    full: WorkJson,
    skipped: f64,
    without: serde_json::Map<String, serde_json::Value>,
    updates: usize,
    advice: Vec<AdviceJson<'s>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<ProblemJson<'s>>,
}

#[derive(Serialize)]
struct WorkJson {
    #[serde(flatten)]
    counters: Counters,
    mount_ms: f64,
    update_ms: f64,
}

#[derive(Serialize)]
struct AdviceJson<'s> {
    cause: &'static str,
    message: String,
    #[serde(flatten)]
    place: Place,
    trigger: &'s str,
    waste: Counters,
    per_100_rows: Counters,
    help: &'s str,
}

pub fn run(args: &Args) -> Status {
    if let Err(reason) = args.html.may_write() {
        return batch::fail(&reason);
    }
    let inputs = Vec::from_iter(input::discover(&args.batch.paths));
    let (summaries, report) = (Mutex::new(Vec::new()), args.html.report("stats"));
    let status = batch::run(&args.batch, &inputs, |meter: &mut Option<Meter>, input| {
        let subject = Subject::read(input, &args.checker.template);
        let (stats, problems) =
            measure(meter.get_or_insert_with(|| args.checker.meter()), &subject, input);
        let status = if problems.is_empty() { Status::Clean } else { Status::Failed };
        report.add(input, || Sheet::new(&subject, &stats, &problems));
        if args.batch.json {
            return Output::json(status, &json(&subject, &stats, &problems));
        }
        if !stats.outlines.is_empty() {
            summaries.lock().unwrap_or_else(PoisonError::into_inner).push(Summary::new(
                &subject,
                stats,
                inputs.len() == 1,
            ));
        }
        Output { status, messages: subject.render(&problems), ..Output::default() }
    });
    let summaries = summaries.into_inner().unwrap_or_else(PoisonError::into_inner);
    let printed = batch::print(Output { report: tables(summaries), ..Output::default() });
    status.max(printed).max(report.write(&inputs))
}

/// The stats of a file, which are empty if there are problems.
pub fn measure(meter: &mut Meter, subject: &Subject, input: &Input) -> (Stats, Vec<Message>) {
    let measured = match &subject.content {
        Ok(Content::Scenario(scenario)) => meter.measure(scenario),
        Ok(Content::Template { range, is_ts }) => meter.measure_template(
            &subject.text[range.clone()],
            *is_ts,
            &children_emits(subject, &input.path),
        ),
        Ok(Content::Nothing) | Err(_) => Ok(Stats::default()),
    };
    match measured {
        Ok(stats) => (stats, subject.messages(&[])),
        Err(problems) => (Stats::default(), subject.messages(&problems)),
    }
}

/// The events of each imported component whose file can be found and spells them out.
fn children_emits(subject: &Subject, path: &Path) -> Emits {
    let read = |(name, specifier): (String, String)| {
        let child = resolve(path, &specifier)?;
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

fn json<'s>(subject: &'s Subject, stats: &'s Stats, problems: &'s [Message]) -> StatsJson<'s> {
    let work = |work: Work| WorkJson {
        counters: work.counters,
        mount_ms: work.mount.as_secs_f64() * 1e3,
        update_ms: work.update.as_secs_f64() * 1e3,
    };
    let without = OPTIMIZATIONS
        .iter()
        .zip(stats.without)
        .map(|((_, name), counters)| (name.replace(' ', "_"), serde_json::json!(counters)));
    let advice = stats.advice.iter().map(|advice| {
        let message = advice.message(|location| subject.locate(location));
        AdviceJson {
            cause: advice.kind.name(),
            message: format!("{}; {}", message.in_one_line(), advice.rewrite),
            place: subject.position(&message),
            trigger: &advice.change,
            waste: advice.waste,
            per_100_rows: advice.per_100_rows,
            help: &advice.rewrite,
        }
    });
    StatsJson {
        path: &subject.path,
        block: work(stats.block),
        full: work(stats.full),
        skipped: stats.skipped(),
        without: without.collect(),
        updates: stats.updates.len(),
        advice: advice.collect(),
        problems: subject.problems_json(problems),
    }
}
