//! The workflow commands with which GitHub Actions annotates a pull request.

use blocktree::message::{Severity, printable};
use blocktree::results::Diagnostic;

use super::{in_checkout, text};

/// The line for a diagnostic of the file at `path`.
pub fn annotation(diagnostic: &Diagnostic, path: &str) -> String {
    let level = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
    let label = diagnostic.labels.first();
    let mut place = format!("file={}", property(&in_checkout(label.map_or(path, |it| &it.path))));
    if let Some(label) = label {
        place += &format!(",line={},endLine={}", label.line, label.end_line);
        // GitHub takes columns only within one line.
        if label.line == label.end_line {
            place += &format!(",col={},endColumn={}", label.column, label.end_column);
        }
    }
    let title = diagnostic
        .original
        .code
        .as_ref()
        .map_or("blocktree".into(), |it| format!("blocktree({it})"));
    format!("::{level} {place},title={}::{}\n", property(&title), data(&text(diagnostic)))
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
