//! The arguments of the commands that play templates.

use std::sync::Arc;

use blocktree::stats::Meter;
use blocktree::workspace::Workspace;
use blocktree::{Checker, ExternalCompiler};

use super::compiler_args::CompilerArgs;

#[derive(clap::Args)]
pub struct CheckerArgs {
    /// Which states to invent for a .vue or .html file
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Play the code that `blocktree compile` gives, and not Vue's
    #[arg(long)]
    pub sound: bool,
    #[command(flatten)]
    pub template: CompilerArgs,

    #[arg(skip)]
    workspace: Arc<Workspace>,
}

impl CheckerArgs {
    pub fn meter(&self) -> Meter {
        let mut meter = Meter::default().with_workspace(self.workspace.clone());
        meter.set_sound_code(self.sound);
        meter
    }

    pub fn checker(&self) -> Checker {
        Checker::default()
            .with_seed(self.seed)
            .with_sound_code(self.sound)
            .with_workspace(self.workspace.clone())
    }
}

#[derive(clap::Args)]
pub struct ExternalArgs {
    /// Run this compiler's code in the block lane. The command answers {"template", "ts"} lines with {"code"}, {"error"} or {"unsupported"}
    #[arg(long, value_name = "CMD")]
    pub compiler: Option<String>,
}

impl ExternalArgs {
    /// `checker` with a process of its own, if there is a command.
    pub fn add_to(&self, checker: Checker) -> Checker {
        self.compiler
            .iter()
            .fold(checker, |checker, command| checker.with_compiler(ExternalCompiler::new(command)))
    }
}
