//! The `blocktree` command.

fn main() -> std::process::ExitCode {
    blocktree::commands::main(std::env::args_os()).into()
}
