//! `blocktree run`.

use std::fmt::Write;

use blocktree::message::{printable, printable_path};
use blocktree::{Checker, Lane, Problem, ProblemKind};
use serde::Serialize;

use super::batch::{self, BatchArgs, Output};
use super::checker_args::CheckerArgs;
use super::subject::{Content, ProblemJson, Subject};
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

#[derive(Serialize)]
struct RunJson<'r> {
    path: &'r str,
    steps: Vec<Step<'r>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<ProblemJson<'r>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Step<'r> {
    Html(&'r str),
    Error(&'r str),
}

pub fn run(args: &Args) -> Status {
    let inputs = Vec::from_iter(input::discover(&args.batch.paths));
    batch::run(&args.batch, &inputs, |checker: &mut Option<Checker>, input| {
        let subject = Subject::read(input, &args.checker.template);
        let (steps, problems) =
            play(checker.get_or_insert_with(|| args.checker.checker()), &subject, args.lane);
        let messages = subject.messages(&problems);
        let thrown = problems.iter().find(|problem| problem.kind == ProblemKind::Throws);
        let status = match thrown {
            Some(_) => Status::Finding,
            None if messages.is_empty() => Status::Clean,
            None => Status::Failed,
        };
        if args.batch.json {
            let steps = steps
                .iter()
                .map(|html| Step::Html(html))
                .chain(thrown.map(|thrown| Step::Error(&thrown.message)));
            return Output::json(
                status,
                &RunJson {
                    path: &subject.path,
                    steps: steps.collect(),
                    problems: subject.problems_json(&messages),
                },
            );
        }
        let mut data = if inputs.len() > 1 {
            format!("{}\n", printable_path(&subject.path))
        } else {
            String::new()
        };
        for (step, html) in steps.iter().enumerate() {
            writeln!(data, "step {step}: {}", printable(html)).expect("a String takes any text");
        }
        Output { status, data, messages: subject.render(&messages), ..Output::default() }
    })
}

fn play(checker: &mut Checker, subject: &Subject, lane: Lane) -> (Vec<String>, Vec<Problem>) {
    match &subject.content {
        Ok(Content::Scenario(scenario)) => checker.run(scenario, lane),
        Ok(Content::Template { range, is_ts }) => {
            checker.run_template(&subject.text[range.clone()], *is_ts, lane)
        }
        Ok(Content::Nothing) | Err(_) => Default::default(),
    }
}
