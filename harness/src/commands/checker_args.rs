//! The arguments of the commands that play templates.

use blocktree::Checker;

#[derive(clap::Args)]
pub struct CheckerArgs {
    /// Which states to invent for a .vue or .html file
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Take expressions as TypeScript. A .vue file with a TypeScript script implies it
    #[arg(long)]
    pub ts: bool,
}

impl CheckerArgs {
    pub fn checker(&self) -> Checker {
        Checker::default().with_seed(self.seed)
    }
}
