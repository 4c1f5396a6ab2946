//! `blocktree explain`.

use blocktree::policy::Rule;

use super::Status;
use super::batch::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The name in a message's brackets. Without one, all are listed
    cause: Option<Rule>,
}

pub fn run(args: &Args) -> Status {
    let width = Rule::all().map(|rule| rule.name().len()).max().unwrap_or_default();
    let list = || Rule::all().map(|it| format!("{:width$}  {}\n", it.name(), it.title())).collect();
    batch::print(Output { data: args.cause.map_or_else(list, Rule::explain), ..Output::default() })
}
