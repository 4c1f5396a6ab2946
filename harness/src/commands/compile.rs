//! `blocktree compile`.

use super::batch::{self, BatchArgs, Output};
use super::{Status, input};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &Args) -> Status {
    batch::run(&args.batch, &input::discover(&args.batch.paths), |(): &mut (), input| {
        match input.read() {
            Ok(source) => Output::json(
                Status::Failed,
                &format!("{:?} {} {:?}", source.kind, source.text, input.found_in),
            ),
            Err(message) => Output {
                status: Status::Failed,
                messages: message.render(&input.name(), ""),
                ..Output::default()
            },
        }
    })
}
