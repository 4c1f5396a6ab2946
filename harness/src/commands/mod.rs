//! The command line. Each command has a file of its own.

mod batch;
mod compile;
mod input;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Finds Vue templates that update wrongly, with no browser and no Node.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 nothing wrong, 1 a finding, 2 some input could not be handled."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compile templates to JavaScript, or show an earlier stage
    Compile(compile::Args),
}

/// How a command ended. Over several files, the greatest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Clean = 0,
    Failed = 2,
}

pub fn main() -> ExitCode {
    let status = match Cli::parse().command {
        Command::Compile(args) => compile::run(&args),
    };
    ExitCode::from(status as u8)
}
