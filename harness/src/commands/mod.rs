//! The command line. Each command has a file of its own.

mod batch;
mod check;
mod checker_args;
mod compile;
mod compiler_args;
mod explain;
mod formats;
mod fuzz;
mod html;
mod review;
mod run;
mod stats;
mod stats_tables;
mod write;

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};

use blocktree::{ExternalCompiler, input, subject};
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
    /// Find updates that leave a page wrong
    Check(check::Args),
    /// Compile templates to JavaScript, or show an earlier stage
    Compile(Box<compile::Args>),
    /// Explain a cause, and show its rewrite
    Explain(explain::Args),
    /// Generate templates, and shrink those that update wrongly
    Fuzz(fuzz::Args),
    /// Play states in one lane, and print the HTML after each
    Run(run::Args),
    /// Show how much patching skips, and which lines waste work
    Stats(stats::Args),
}

/// How a command ended. Over several files, the greatest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Clean = 0,
    Finding = 1,
    Failed = 2,
    Interrupted = 130,
}

/// Ctrl-C has been pressed.
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs the command whose name and arguments are `args`, and gives its exit status. It takes over Ctrl-C, and may end
/// the process.
pub fn main(args: impl IntoIterator<Item: Into<OsString> + Clone>) -> u8 {
    let command = Cli::parse_from(args).command;
    // At the first Ctrl-C, a campaign finishes the cases that it is shrinking, and reports.
    let winds_down = matches!(&command, Command::Fuzz(args) if !args.print);
    let on_interrupt = move || {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) || !winds_down {
            let _no_more_writes = write::WRITING.write();
            ExternalCompiler::stop_all_and_exit(Status::Interrupted as i32)
        }
    };
    // Without a handler, Ctrl-C still ends the process.
    ctrlc::set_handler(on_interrupt).ok();
    let status = match command {
        Command::Check(args) => check::run(&args),
        Command::Compile(args) => compile::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Fuzz(args) => fuzz::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Stats(args) => stats::run(&args),
    };
    status as u8
}
