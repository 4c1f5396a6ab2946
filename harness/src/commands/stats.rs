//! `blocktree stats`.

use std::sync::{Mutex, PoisonError};

use blocktree::results::{Command, StatsResult};
use blocktree::stats::Meter;

use super::Status;
use super::batch::{self, Output};
use super::checker_args::CheckerArgs;
use super::html::{HtmlArgs, Sheet};
use super::review::{Review, ReviewArgs};
use super::stats_tables::{Summary, tables};
use super::subject::Subject;

#[derive(clap::Args)]
pub struct Args {
    /// Also give the advice that saves little, and print all advice and all files
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    html: HtmlArgs,
    #[command(flatten)]
    review: ReviewArgs,
    #[command(flatten)]
    checker: CheckerArgs,
}

pub fn run(args: &Args) -> Status {
    if let Err(reason) = args.html.may_write() {
        return batch::fail(&reason);
    }
    let mut review =
        match Review::new(&args.review, Command::Stats, args.checker.template.read_options()) {
            Ok(review) => review,
            Err(message) => return batch::refuse(&message),
        };
    if args.all {
        review.policy.keep_minor_advice();
    }
    let (summaries, report) = (Mutex::new(Vec::new()), args.html.report("stats", &review.jobs));
    let measure = |meter: &mut Option<Meter>, subject: &Subject| {
        meter.get_or_insert_with(|| args.checker.meter()).measure_file(subject)
    };
    let keep = |_: &mut Option<Meter>, subject: &Subject, result: &mut StatsResult| {
        let (stats, advice) = (&result.original, &result.advice);
        report.add(
            || Sheet::new(subject, result).with_work(stats, advice),
            |sheet| {
                sheet.add_stats(stats, advice);
                result.problems.iter().for_each(|it| sheet.add_problem(&it.diagnostic));
            },
        );
    };
    let status = review.run(measure, keep, |subject, result| {
        if !result.original.outlines.is_empty() {
            let summary = Summary::new(subject, result, review.jobs.len() == 1);
            summaries.lock().unwrap_or_else(PoisonError::into_inner).push(summary);
        }
        let messages = batch::render(subject, result.problems.iter().map(|it| &it.diagnostic));
        Output { messages, ..Output::default() }
    });
    let summaries = summaries.into_inner().unwrap_or_else(PoisonError::into_inner);
    let printed = batch::print(Output { report: tables(summaries, args.all), ..Output::default() });
    status.max(printed).max(review.sum_up("measured", "")).max(report.write())
}
