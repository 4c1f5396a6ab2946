//! The forms of output that CI systems read.

pub mod github;
pub mod sarif;

use std::path::PathBuf;

use blocktree::message::printable_path;
use blocktree::results::Diagnostic;

/// How `check` and `stats` print.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source, for people
    #[default]
    Terminal,
    /// One object a line, for each file
    Json,
    /// Annotations of GitHub Actions
    Github,
    /// One SARIF 2.1.0 log
    Sarif,
}

/// A path as a CI system takes it: from the checkout, even if the step runs in a folder below that.
fn in_checkout(path: &str) -> String {
    let checkout = std::env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
    blocktree::policy::relative(&checkout, path)
}

/// All that a diagnostic says, for a reader who sees only its first place.
fn text(diagnostic: &Diagnostic) -> String {
    let message = &diagnostic.original;
    let captions = diagnostic.labels.iter().filter(|it| !it.caption.is_empty());
    let captions = captions
        .map(|it| format!("{}:{}: {}", printable_path(in_checkout(&it.path)), it.line, it.caption));
    let lines =
        [message.title.clone()].into_iter().chain(captions).chain(message.notes.iter().cloned());
    Vec::from_iter(lines.chain(message.help.iter().map(|help| format!("help: {help}")))).join("\n")
}
