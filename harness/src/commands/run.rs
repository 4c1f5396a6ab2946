//! `blocktree run`.

use std::fmt::Write;

use blocktree::message::{printable, printable_path};
use blocktree::results::Step;
use blocktree::{Checker, Lane};

use super::batch::{self, BatchArgs, Output};
use super::checker_args::CheckerArgs;
use super::subject::Subject;
use super::{Status, input};

#[derive(clap::Args)]
pub struct Args {
    /// How to get from state to state
    #[arg(long, value_enum, default_value_t)]
    lane: Lane,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    checker: CheckerArgs,
}

pub fn run(args: &Args) -> Status {
    let inputs = Vec::from_iter(input::discover(&args.batch.paths));
    batch::run(&args.batch, &inputs, |checker: &mut Option<Checker>, input| {
        let subject = Subject::read(input, &args.checker.template.read_options());
        let result =
            checker.get_or_insert_with(|| args.checker.checker()).run_file(&subject, args.lane);
        let status = match result.steps.last() {
            Some(Step::Error(_)) => Status::Finding,
            _ if result.problems.is_empty() => Status::Clean,
            _ => Status::Failed,
        };
        if args.batch.json {
            return Output::json(status, &result);
        }
        let mut data = if inputs.len() > 1 {
            format!("{}\n", printable_path(&subject.path))
        } else {
            String::new()
        };
        for (number, step) in result.steps.iter().enumerate() {
            if let Step::Html(html) = step {
                writeln!(data, "step {number}: {}", printable(html))
                    .expect("a String takes any text");
            }
        }
        let messages = batch::render(&subject, result.problems.iter().map(|it| &it.diagnostic));
        Output { status, data, messages, ..Output::default() }
    })
}
