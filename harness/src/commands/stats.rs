//! `blocktree stats`.

use std::sync::{Mutex, PoisonError};

use blocktree::stats::Meter;

use super::batch::{self, BatchArgs, Output};
use super::checker_args::CheckerArgs;
use super::html::{HtmlArgs, Sheet};
use super::stats_tables::{Summary, tables};
use super::subject::Subject;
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

pub fn run(args: &Args) -> Status {
    if let Err(reason) = args.html.may_write() {
        return batch::fail(&reason);
    }
    let inputs = Vec::from_iter(input::discover(&args.batch.paths));
    let (summaries, report) = (Mutex::new(Vec::new()), args.html.report("stats"));
    let status = batch::run(&args.batch, &inputs, |meter: &mut Meter, input| {
        let subject = Subject::read(input, &args.checker.template.read_options());
        let result = meter.measure_file(&subject);
        let status = if result.problems.is_empty() { Status::Clean } else { Status::Failed };
        report.add(input, || Sheet::new(&result, &result.problems));
        if args.batch.json {
            return Output::json(status, &result);
        }
        if !result.original.outlines.is_empty() {
            let summary = Summary::new(&subject, &result, inputs.len() == 1);
            summaries.lock().unwrap_or_else(PoisonError::into_inner).push(summary);
        }
        let messages = batch::render(&subject, result.problems.iter().map(|it| &it.diagnostic));
        Output { status, messages, ..Output::default() }
    });
    let summaries = summaries.into_inner().unwrap_or_else(PoisonError::into_inner);
    let printed = batch::print(Output { report: tables(summaries), ..Output::default() });
    status.max(printed).max(report.write(&inputs))
}
