//! Lays messages out for a terminal, as rustc does.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::{Message, Severity, printable, printable_path, steers, with_newlines};

impl Message {
    /// The message with ANSI colours and a final blank line. `path` and `source` are those of its own file.
    pub fn render(&self, path: &str, source: &str) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut title = level.primary_title(printable(&self.title));
        if let Some(code) = &self.code {
            title = title.id(code);
        }
        let mut files = Vec::new();
        for (path, text) in self.labels.iter().map(|label| label.file_or(path, source)) {
            if files.iter().all(|&(known, _)| known != path) {
                files.push((path, with_newlines(text)));
            }
        }
        let snippets = files.iter().map(|(file, text)| {
            let labels = self.labels.iter().zip(0..);
            let labels = labels.filter(|(label, _)| label.file_or(path, source).0 == *file);
            let annotations = labels.map(|(label, index)| {
                let kind =
                    if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                let [start, end] =
                    [label.range.start, label.range.end].map(|it| text.floor_char_boundary(it));
                let caption = (!label.caption.is_empty()).then(|| printable(&label.caption));
                kind.span(start..end).label(caption)
            });
            Snippet::source(&**text).path(printable_path(file)).annotations(annotations)
        });
        let origin = files.is_empty().then(|| Origin::path(printable_path(path)));
        let notes = self.notes.iter().map(|note| Level::NOTE.no_name().message(printable(note)));
        let help = self.help.iter().map(|help| Level::HELP.message(printable(help)));
        let group = title.elements(origin).elements(snippets).elements(notes).elements(help);
        let text = Renderer::styled().render(&[group]);
        // The renderer shows ASCII's control characters as pictures, but leaves those after it.
        text.replace(|c: char| !c.is_ascii() && steers(c), "\u{fffd}") + "\n\n"
    }
}

/// The first of `messages` as [`Message::render`] gives them, and a count of the rest.
pub fn render_all<'m>(
    messages: impl IntoIterator<Item = &'m Message>,
    path: &str,
    source: &str,
) -> String {
    const MOST_SHOWN: usize = 20;
    let mut messages = messages.into_iter();
    let text: String =
        messages.by_ref().take(MOST_SHOWN).map(|it| it.render(path, source)).collect();
    match messages.count() {
        0 => text,
        rest => format!("{text}{} has {rest} more, which --json lists\n\n", printable_path(path)),
    }
}
